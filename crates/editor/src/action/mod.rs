//! What a user can ask for. Panels and the viewport only read state, and queue these.

mod shortcuts;
mod table;
mod widgets;

pub use shortcuts::read_shortcuts;
pub use table::{MENUS, entry};
pub use widgets::{Standing, keys_text};

use pluck_core::asset::ops::Solid;
use pluck_core::camera::{Camera, Section, Side, UpAxis};
use pluck_core::document::{Combine, Command, MeshOperation, Select};
use pluck_core::pick::Method;
use pluck_core::scene::NodeId;
use pluck_render::Overlay;

use crate::files::FileRequest;
use crate::settings::Switch;
use crate::viewport::Tool;

pub enum Action {
    Verb(Verb),
    File(FileRequest),
    Execute(Command),
    /// The current state of a drag, which ends with `Commit` or `Abort`.
    Preview(Command),
    Commit,
    Abort,
    Select(Vec<NodeId>, Combine),
    /// Opens the hierarchy down to a node, and scrolls to its row.
    Reveal(NodeId),
    Frame(Vec<NodeId>),
    SetCamera(Camera),
    SetSection(Section),
    SetPickRadius(f64),
}

/// An action that needs no further detail, and so has a place in a menu and perhaps a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    New,
    Open,
    Import,
    Save,
    SaveAs,
    Export,
    ExportSelection,
    SavePicture,
    Reload,
    LocateTextures,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    CopyNames,
    CopyPoint,
    Select(Select),
    Search,
    Tool(Tool),
    Method(Method),
    Switch(Switch),
    Add(Solid),
    Group,
    Ungroup,
    Drop,
    ConvertUnits,
    Remesh(MeshOperation),
    Join,
    AssignMaterial,
    Hide,
    ShowAll,
    Isolate,
    Lock,
    UnlockAll,
    FrameSelection,
    FrameAll,
    LookFrom(Side),
    Orthographic,
    Up(UpAxis),
    Section,
    Overlay(Overlay),
    Shortcuts,
    About,
}

impl From<Verb> for Action {
    fn from(verb: Verb) -> Self {
        Self::Verb(verb)
    }
}
