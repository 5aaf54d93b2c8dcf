//! What a user can ask for. Panels and the viewport only read state, and queue these.

mod context;
mod shortcuts;
mod table;

pub use context::{ActionContext, keys_text, with_local_keys};
pub use shortcuts::{Keys, take_shortcuts};
pub use table::{MENUS, entries, entry};

use glam::DVec3;
use pluck_core::camera::{Camera, Cut, Side, UpAxis};
use pluck_core::component::MeasurementKind;
use pluck_core::document::Combine;
use pluck_core::film::Film;
use pluck_core::findings::List;
use pluck_core::geometry::Aabb;
use pluck_core::ops::Solid;
use pluck_core::pick::Method;
use pluck_core::query::Query;
use pluck_core::scene::NodeId;
use pluck_core::step::Step;
use pluck_core::steps::{EditFinding, LevelObject};
use pluck_core::units::{System, Unit};
use pluck_core::workspace::{
    Answer, ExportOptions, FaceHoverRequest, FacePick, FileRequest, ListRequest, Playback, Transport,
};
use pluck_render::{Overlay, ViewMode};

use crate::settings::{Level, PictureSettings, Settings, Snapping, Switch};

pub enum Action {
    Verb(Verb),
    File(FileRequest),
    Answer(Answer),
    CancelJob,
    Run(Step),
    /// Runs a step without a question, since the user has agreed to what it drops.
    RunAnyway(Step),
    /// In place of the last step.
    Amend(Step),
    /// Ends the offer to change the last step's amounts.
    KeepLastStep,
    /// The thickness below which the list of faults calls a wall thin.
    LeastWall(Option<f64>),
    PreviewExport(ExportOptions),
    /// Remembers the format, and asks for a path.
    Export(ExportOptions),
    /// For a step that names its nodes, on rows that need not be selected.
    RunOn(Vec<NodeId>, Step),
    /// The current state of a drag. The input commits or aborts it when the drag ends.
    Preview(Step),
    Commit,
    Abort,
    /// Undoes or redoes until this many of the history's entries are in effect.
    GoTo(usize),
    Select(Vec<NodeId>, Combine),
    PickFaces(FacePick),
    HoverFaces(Option<FaceHoverRequest>),
    /// Opens the hierarchy down to a node, and scrolls to its row.
    Reveal(NodeId),
    Frame(Vec<NodeId>),
    /// Frames a box of the world, from the side that `from` points to unless that is zero.
    LookAt {
        bounds: Aabb,
        from: DVec3,
    },
    /// Goes back from a tool that takes a few clicks to the one before.
    LeaveTool,
    /// Ends the section, and walks from where this camera is.
    StartWalking(Camera),
    Transport(Transport),
    /// How far the exploded view pulls the parts apart.
    Explode(f64),
    /// Opens a job's sample, and takes the job up.
    OpenSample(crate::job::Job),
    SetCamera(Camera),
    SetCut(Cut),
    SetSnapping(Snapping),
    /// Has a list kept up to date, or with `None` no longer.
    WantList(Option<ListRequest>),
    /// Has a job run a query that compares shapes.
    WantSearch(Query),
    WantFaults(bool),
    /// Goes to the finding with this id. With `isolates`, what would cover it is set aside.
    ShowFinding {
        id: String,
        isolates: bool,
    },
    /// Stops looking at a finding, and brings back what that had set aside.
    LeaveFinding,
    /// For a step on a finding, which may be of a list that is not kept yet.
    EditFinding(EditFinding),
    /// Asks for a path, and writes these as BCF or as a page.
    SendFindings {
        ending: &'static str,
        lists: Vec<List>,
    },
    /// Colours the view by findings, or with `None` no longer.
    ColourByFindings(Option<&'static str>),
    SetOtherShare(f32),
    SetAuthor(String),
    SetPointSize(Option<f64>),
    SetFlatDegrees(f64),
    SetBrushRadius(f32),
    SetPickRadius(f64),
    SetExposure(f32),
    SetLightTurn(f32),
    SetSunHeight(f32),
    SetSurroundings(f32),
    /// Reads a piece of the shelf, and takes up the stamp with it.
    TakePiece(std::path::PathBuf),
    /// A nudge key that is held down. It adds to the move before it.
    NudgeOn(NudgeDirection),
    /// Remembers the settings, and asks for a path or draws for the clipboard.
    TakePicture(PictureRequest),
    CopyText {
        text: String,
        notice: String,
    },
    Notify(String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct PictureRequest {
    pub settings: PictureSettings,
    pub mode: ViewMode,
    pub occlusion: bool,
    pub shadows: bool,
    pub contours: bool,
    /// With the axes, and the frame of a section plane.
    pub grid: bool,
    pub selection: bool,
    pub overlays: bool,
    pub measurements: bool,
    pub to_clipboard: bool,
    /// For a row of pictures.
    pub film: Option<FilmRequest>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct FilmRequest {
    /// The one that is shown, or else the first.
    pub plays_clip: bool,
    pub turn_seconds: Option<f64>,
    pub rate: f64,
    /// Otherwise it is numbered PNGs.
    pub is_gif: bool,
}

impl FilmRequest {
    pub fn film(self, playback: &Playback) -> Film {
        let clip = playback.clip().or(playback.clips().first()).filter(|_| self.plays_clip).cloned();
        Film { clip, turn_seconds: self.turn_seconds, rate: self.rate }
    }
}

impl PictureRequest {
    /// The scene as the viewport shows it, without what is there only for editing.
    pub fn of(settings: &Settings) -> Self {
        Self {
            settings: settings.picture,
            mode: settings.mode,
            occlusion: settings.occlusion,
            shadows: settings.shadows,
            contours: settings.contours,
            grid: false,
            selection: false,
            overlays: false,
            measurements: true,
            to_clipboard: false,
            film: None,
        }
    }
}

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Box,
    Lasso,
    Brush,
    Move,
    Rotate,
    Scale,
    Measure,
    /// Places the piece that was taken from the shelf.
    Stamp,
    /// Clicks select, and a drag looks round.
    Walking,
    /// These take a click or a few, and then give way to the tool before.
    MatchPoints,
    LayFlat,
    SetPivot,
    SectionAtFace,
    ArraySpacing,
    ArrayCentre,
    Add(LevelObject),
    /// Takes the point at which a walk starts.
    Walk,
}

impl Tool {
    /// Whether a click marks a point, and selects nothing.
    pub fn takes_points(self) -> bool {
        !(self.only_selects() || self.has_handles() || self == Self::Walking)
    }

    pub fn only_selects(self) -> bool {
        matches!(self, Self::Box | Self::Lasso | Self::Brush)
    }

    pub fn has_handles(self) -> bool {
        matches!(self, Self::Move | Self::Rotate | Self::Scale)
    }

    pub fn is_one_shot(self) -> bool {
        self.takes_points() && !matches!(self, Self::Measure | Self::Stamp)
    }
}

/// A way to nudge, as the screen shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NudgeDirection {
    Left,
    Right,
    /// Along the ground, unless the view is level.
    Up,
    Down,
    /// Along the axis that is left.
    Higher,
    Lower,
}

/// An action that needs no further detail, and so has a place in a menu and perhaps a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    /// A menu item that a step's own file declares, by its [`MenuItem::step`](pluck_core::step::MenuItem).
    Step(&'static str),
    /// Opens or closes the panel of this name.
    Panel(&'static str),
    New,
    Open,
    Import,
    Compare,
    Save,
    SaveAs,
    Export,
    ExportSelection,
    ExportAgain,
    SavePicture,
    CopyPicture,
    Reload,
    LocateTextures,
    TrustFolder,
    Fineness(pluck_core::format::Fineness),
    Explode,
    /// Shows the commands for one kind of work, or for none.
    Job(Option<crate::job::Job>),
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Rename,
    CopyNames,
    CopyPoint,
    CopyScript,
    Palette,
    SelectAll,
    SelectNone,
    Level(Level),
    Search,
    Tool(Tool),
    Method(Method),
    Switch(Switch),
    Add(Solid),
    AddCamera,
    Nudge(NudgeDirection),
    /// Anticlockwise from above, in degrees.
    Turn(f64),
    LinearArray,
    Measure(MeasurementKind),
    ConvertUnits,
    SceneUnit(Option<Unit>),
    Lengths(System),
    Crop,
    Halve,
    AssignMaterial,
    Play,
    Loop,
    StepFrames(i32),
    ImportClips,
    EditClip,
    DeleteClip,
    Isolate,
    FrameSelection,
    FrameAll,
    LookFrom(Side),
    Orthographic,
    Up(UpAxis),
    Section,
    SectionBox,
    FillSection,
    LookAtSection,
    ExportSection,
    SaveView,
    ColourBy,
    Rooms,
    Mode(ViewMode),
    LoadEnvironment,
    StudioLight,
    Overlay(Overlay),
    Shortcuts,
    About,
}

impl Action {
    pub fn run(step: impl Into<Step>) -> Self {
        Self::Run(step.into())
    }
}

impl From<Verb> for Action {
    fn from(verb: Verb) -> Self {
        Self::Verb(verb)
    }
}
