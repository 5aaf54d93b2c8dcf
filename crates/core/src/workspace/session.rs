//! The open document, how it is being looked at, and where it is saved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::analysis::Analysis;
use super::checks::Checks;
use super::faces::{FaceHover, FaceSelection};
use super::findings::ShownFindings;
use super::history::{History, Recording};
use super::playback::Playback;
use super::searches::Searches;
use super::selected::Selected;
use super::shown::Shown;
use crate::camera::{Camera, UpAxis, Viewpoint};
use crate::document::{Document, State};
use crate::format::Originals;
use crate::kit::KitPiece;
use crate::measurement::Readings;
use crate::model::{Convention, Model, Stamp};
use crate::node_kind::NodeKind;
use crate::scene::{NodeId, Scene};
use crate::step::Step;
use crate::text::file_name;
use crate::units::{Lengths, System};

pub struct Session {
    /// Only the workspace changes it, so that the history misses nothing.
    pub(super) document: Document,
    pub(super) history: History,
    pub viewpoint: Viewpoint,
    /// Whether the camera is a stand-in, which is yet to be fitted to a viewport and is not saved.
    pub needs_framing: bool,
    /// The height of the grid. It stays put while objects move.
    pub ground: f64,
    /// The column of the list by which the view colours objects.
    pub colour_by: Option<String>,
    /// The window's setting.
    pub length_system: System,
    /// The share of the viewport, from the left, that shows the other version of a comparison.
    pub other_share: f32,
    /// The window's setting for the side of a cloud's dots. Without one, it follows the zoom.
    pub point_size: Option<f64>,
    /// The file that was opened or last saved. Save writes to it only if it is a project.
    pub(super) file: Option<KnownFile>,
    /// All that has been read into it, be it still in the scene or not.
    pub(super) originals: Originals,
    /// The state that is safe on disk, if any is.
    pub(super) saved: Option<State>,
    pub(super) gesture: Option<Gesture>,
    pub(super) last_step: Option<LastStep>,
    pub(super) playback: Playback,
    /// How far the exploded view pulls the parts apart, while it is on. The scene shows that when nothing else is going on.
    pub(super) explosion: Option<f64>,
    pub(super) readings: Readings,
    pub(super) analysis: Analysis,
    pub(super) faces: FaceSelection,
    pub(super) face_hover: FaceHover,
    pub(super) checks: Checks,
    pub(super) findings: ShownFindings,
    pub(super) shown: Shown,
    pub(super) searches: Searches,
    pub(super) selected: Selected,
    /// Those that have been read for stamping, by their absolute paths.
    pub(super) pieces: HashMap<PathBuf, Arc<KitPiece>>,
    pub(super) held_piece: Option<PathBuf>,
    pub(super) last_export: Option<super::files::LastExport>,
}

/// The newest edit, whose amounts can still be changed.
pub(super) struct LastStep {
    pub step: Step,
    pub before: State,
    pub after: State,
    /// The revision of the selection afterwards.
    pub selection: u64,
}

/// A step that is being dragged.
pub(super) struct Gesture {
    pub step: Step,
    pub recording: Recording,
    /// The document's state before it.
    pub undo_state: State,
}

#[derive(Clone)]
pub(super) struct KnownFile {
    /// Absolute.
    pub path: PathBuf,
    /// The version that was read or written, if that is known.
    pub stamp: Option<Stamp>,
}

impl Default for Session {
    fn default() -> Self {
        Self::new(Model::default(), None)
    }
}

impl Session {
    pub(super) fn new(model: Model, file: Option<KnownFile>) -> Self {
        let (saved_view, up, colour_by) = (model.viewpoint, model.up_axis(), model.colour_by.clone());
        let mut originals = Originals::default();
        originals.add_files(&model);
        let document = Document::new(model);
        let scene = document.scene();
        let mut viewpoint = saved_view.unwrap_or_default();
        let needs_framing = saved_view.is_none() && !scene.is_empty();
        if needs_framing {
            viewpoint.up = up;
            viewpoint.camera = Camera::framing(scene.framed_bounds(), up, 1.0);
        }
        let start =
            file.as_ref().map_or("New scene".into(), |file| format!("Opened {}", file_name(&file.path)));
        let mut selected = Selected::default();
        selected.refresh(&document);
        let mut readings = Readings::default();
        readings.refresh(scene);
        let mut session = Self {
            pieces: HashMap::new(),
            held_piece: None,
            last_export: None,
            history: History::new(start),
            ground: ground_height(scene, viewpoint.up),
            saved: Some(document.state()),
            length_system: System::default(),
            colour_by,
            gesture: None,
            last_step: None,
            playback: Playback::new(scene),
            explosion: None,
            readings,
            analysis: Analysis::default(),
            faces: FaceSelection::default(),
            face_hover: FaceHover::default(),
            checks: Checks::default(),
            findings: Default::default(),
            point_size: None,
            other_share: 0.0,
            shown: Shown::default(),
            searches: Searches::default(),
            selected,
            document,
            viewpoint,
            needs_framing,
            file,
            originals,
        };
        session.refresh_findings();
        session
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn kind_of(&self, id: NodeId) -> NodeKind {
        NodeKind::of(self.scene(), id, &self.selected().joints)
    }

    pub fn selected(&self) -> &Selected {
        &self.selected
    }

    pub fn explosion(&self) -> Option<f64> {
        self.explosion
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    /// The newest edit, if nothing has been changed or selected since.
    pub fn last_step(&self) -> Option<&Step> {
        let last = self.last_step.as_ref()?;
        let is_newest =
            last.after == self.document.state() && last.selection == self.document.selection().revision();
        is_newest.then_some(&last.step)
    }

    pub fn last_step_had_an_effect(&self) -> bool {
        self.last_step.as_ref().is_some_and(|last| last.before != last.after)
    }

    /// The newest edit stays as it is.
    pub fn keep_last_step(&mut self) {
        self.last_step = None;
    }

    pub(super) fn note_step(&mut self, step: Step, before: State) {
        let (after, selection) = (self.document.state(), self.document.selection().revision());
        self.last_step = Some(LastStep { step, before, after, selection });
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    pub fn name(&self) -> String {
        self.path().map_or("Untitled".into(), file_name)
    }

    pub fn is_previewing(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved != Some(self.document.state())
    }

    /// The scene's unit and up axis, if the unit is known.
    pub fn convention(&self) -> Option<Convention> {
        self.document.metres_per_unit().map(|metres| Convention::new(metres, self.viewpoint.up))
    }

    pub fn lengths(&self) -> Lengths {
        Lengths::new(self.document.metres_per_unit(), self.length_system)
    }

    /// Says of a part of the scene what its coordinates mean.
    pub(super) fn with_convention(&self, mut model: Model) -> Model {
        model.up = Some(self.viewpoint.up);
        model.metres_per_unit = self.document.metres_per_unit();
        model
    }

    /// Changes no coordinates, and leaves the camera alone.
    pub fn set_up_axis(&mut self, up: UpAxis) {
        self.viewpoint.up = up;
        self.ground = ground_height(self.scene(), up);
    }

    /// All that a project file holds. Meshes are shared, so this is quick enough for the UI thread.
    pub(super) fn snapshot(&self) -> Model {
        let mut model = self.with_convention(self.scene().to_model());
        model.colour_by = self.colour_by.clone();
        model.viewpoint = Some(self.viewpoint).filter(|_| !self.needs_framing);
        model
    }

    /// The files that no output may replace at a loss.
    pub fn originals(&self) -> Originals {
        let mut originals = self.originals.clone();
        originals.add(&self.scene().to_model());
        originals
    }

    /// Call after anything that may have changed the scene or the selection.
    pub(super) fn refresh(&mut self) {
        self.selected.refresh(&self.document);
        self.faces.refresh(&self.document, &self.selected.objects);
        self.readings.refresh(self.document.scene());
        self.playback.refresh(self.document.scene());
        self.shown.refresh(self.document.scene());
        self.refresh_findings();
    }
}

/// The grid lies under the scene, so that it cuts through nothing.
pub fn ground_height(scene: &Scene, up: UpAxis) -> f64 {
    let bounds = scene.standing_bounds();
    if bounds.is_empty() { 0.0 } else { bounds.min[up.axis().index()] }
}
