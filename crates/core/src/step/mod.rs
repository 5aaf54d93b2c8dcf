//! Steps: every edit as plain data, which prints and parses as one line.
//!
//! The window, the palette and `pluck edit` all change a scene by handing steps to the workspace.

mod annotations;
mod arguments;
mod material_edit;
mod material_name;
mod meshes;
mod numbering;
mod parsers;
mod placing;
mod print;
mod table;
#[cfg(test)]
mod tests;

pub use annotations::{Annotation, MeasuredPoint, ViewSettings, kind_name, parse_cut};
pub use material_edit::{MaterialEdit, MaterialScope};
pub use material_name::MaterialName;
pub use meshes::{FLAT_DEGREES, FaceNumbers, FaceStep, MeshStep};
pub use numbering::NamePattern;
pub use parsers::parse_json;
pub use placing::{About, BoxSide, PivotPlace, Placing};
pub use table::{STEPS, StepSyntax};

use std::path::PathBuf;

use glam::DVec3;

use crate::camera::UpAxis;
use crate::document::{Change, Field, MeshOperation, Select};
use crate::geometry::Axis;
use crate::ops::Solid;
use crate::query::Query;
use crate::units::{Convention, Unit};

/// One undo step, or a change of the selection. [`STEPS`] says what each does.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Select(Query),
    SelectBy(Select),
    SelectUsers(MaterialName),

    Delete,
    Duplicate,
    Copy,
    Paste,
    Rename(NamePattern),
    Group(Option<String>),
    Ungroup,
    /// `parent` is `None` for the top of the hierarchy, and `before` for the end.
    Reparent {
        parent: Option<Query>,
        before: Option<Query>,
    },

    Move(DVec3),
    Rotate {
        axis: DVec3,
        degrees: f64,
        about: About,
    },
    /// With `local`, the factors are along the active node's axes.
    Scale {
        factors: DVec3,
        local: bool,
        about: About,
    },
    Adjust {
        field: Field,
        axis: Axis,
        change: Change,
    },
    Place(Placing),
    Annotate(Annotation),
    /// Without an axis, it is the scene's.
    Drop(Option<UpAxis>),
    Convert {
        from: Convention,
        to: Convention,
    },
    /// States the scene's unit, or that it is not known.
    Unit(Option<Unit>),

    Add {
        solid: Solid,
        at: DVec3,
        size: f64,
        up: Option<UpAxis>,
    },
    Join,
    Remesh(MeshOperation),
    Mesh(MeshStep),

    EditMaterial(MaterialEdit, MaterialScope),
    Material(MaterialName),
    NewMaterial(String),
    MergeMaterials,
    /// Without a name, the file's default.
    Variant(Option<String>),

    /// Without a value, the property is taken away.
    Property {
        name: String,
        value: Option<serde_json::Value>,
    },

    Hide,
    Show,
    ShowAll,
    Lock,
    Unlock,
    UnlockAll,

    Import(Vec<PathBuf>),
    /// With a file name, only the sources of that name.
    Reload(Option<String>),
    LocateTextures(PathBuf),
}

impl Step {
    /// Whether it adds what `copy` has kept.
    pub fn uses_the_copy(&self) -> bool {
        matches!(self, Self::Paste | Self::Place(Placing::Replace { by: None, .. }))
    }

    /// Most do.
    pub fn acts_on_selection(&self) -> bool {
        if let Self::Annotate(annotation) = self {
            return annotation.acts_on_selection();
        }
        !matches!(
            self,
            Self::Select(_)
                | Self::SelectUsers(_)
                | Self::EditMaterial(_, MaterialScope { everywhere: true, of: Some(_) })
                | Self::MergeMaterials
                | Self::Variant(_)
                | Self::Paste
                | Self::Unit(_)
                | Self::Add { .. }
                | Self::ShowAll
                | Self::UnlockAll
                | Self::Import(_)
                | Self::Reload(_)
                | Self::LocateTextures(_)
        )
    }
}
