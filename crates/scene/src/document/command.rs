use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use pluck_mesh::ops::Solid;
use pluck_model::asset::{Material, MaterialChange};
use pluck_model::camera::UpAxis;
use pluck_model::component::{Component, Components, Measurement, Pivot, Properties, SavedView};
use pluck_model::geometry::Axis;
use pluck_model::model::{Model, Reloaded};

use super::{Computed, Remeshed};
use crate::scene::{NodeId, Revision};

/// A change to a document. Those that name no nodes act on the selection.
#[derive(Clone, Debug)]
pub enum Command {
    /// Adds a model at the top of the hierarchy, and selects it.
    Import(Model),
    /// The same, for a copy made by [`Scene::copy`](crate::scene::Scene::copy).
    Paste(Model),
    /// Takes on the result of [`reload`](pluck_model::model::reload()) for the file at this path. It is
    /// refused unless the scene is still at the revision from which that result was worked out.
    Reload(Box<Reloaded>, Vec<PathBuf>, Revision),
    /// Adds a simple solid, upright for the given axis, with the given transform.
    Add(Solid, UpAxis, DAffine3),
    /// Applies a transform in world space.
    Transform(DAffine3),
    /// The same, under the name of a change of units or of up axis.
    Convert(DAffine3),
    /// Changes one component of each selected node's position, rotation or scale.
    Adjust(Field, Axis, Change),
    /// Lowers each selected node until it rests on a surface.
    Drop(UpAxis),
    /// Gives nodes a name.
    Rename(Vec<NodeId>, String),
    /// Removes the selection and all that it contains, unless any of that is locked.
    Delete,
    /// Copies the selection in place, sharing meshes, and selects the copies.
    Duplicate,
    /// Puts the selection in a new group.
    Group,
    /// Replaces each selected group by its children.
    Ungroup,
    /// Moves nodes in the hierarchy, and leaves them where they are in the world.
    Reparent {
        /// What moves.
        nodes: Vec<NodeId>,
        /// The new parent, or `None` for the top.
        parent: Option<NodeId>,
        /// The child in front of which they go, or `None` for the end.
        before: Option<NodeId>,
    },
    /// Takes on the result of [`Document::remesh`](super::Document::remesh).
    Remesh(Remeshed),
    /// Merges the selected objects into the active one, unless any is locked.
    Join,
    /// Gives the selection one material.
    AssignMaterial(Arc<Material>),
    /// Sets the colour of one material, or of all, on the selected objects only.
    SetColor(Option<Arc<Material>>, [f32; 3]),
    /// Sets the opacity of one material, or of all, on the selected objects only.
    SetOpacity(Option<Arc<Material>>, f32),
    /// Swaps old materials for new ones throughout the scene, after textures were located.
    RepairMaterials(Vec<(Arc<Material>, Arc<Material>)>),
    /// Closes or opens the eye of nodes.
    SetHidden(Vec<NodeId>, bool),
    /// Opens every eye, but for those of what a glTF file itself hid, such as its other scenes.
    ShowAll,
    /// Closes or opens the lock of nodes.
    SetLocked(Vec<NodeId>, bool),
    /// Gives each node a name of its own.
    RenameEach(Vec<(NodeId, String)>),
    /// Puts the selection in a new group of this name.
    GroupAs(String),
    /// [`Self::Convert`] for these nodes, none of which contains another.
    ConvertNodes(Vec<NodeId>, DAffine3),
    /// The same for all top-level nodes, after which a unit has this many metres.
    ConvertScene(DAffine3, f64),
    /// States how many metres a unit has, or that this is not known. No coordinate changes.
    SetUnit(Option<f64>),
    /// Changes these materials, on the selected objects only.
    EditMaterials(Vec<Arc<Material>>, MaterialChange),
    /// Changes these materials on all objects that use them.
    EditSharedMaterials(Vec<Arc<Material>>, MaterialChange),
    /// Makes one of the materials that differ only in their names.
    MergeMaterials,
    /// Switches the whole scene to the material variant of this name, or with `None` to its default.
    SwitchVariant(Option<String>),
    /// Sets or removes an optional component of nodes. [`Self::set_component`] makes it.
    SetComponent(Vec<NodeId>, ComponentChange),
    /// Sets one custom property of nodes, or with `None` takes it away.
    SetProperty(Vec<NodeId>, String, Option<serde_json::Value>),
    /// Takes on the result of slow work, such as that of [`Document::join`](super::Document::join).
    Computed(Computed),
    /// Applies a transform in world space to each node, under this name. None may contain another.
    Place(&'static str, Vec<(NodeId, DAffine3)>),
    /// Makes a copy of the selection for each of these transforms in world space, and selects all.
    Array(Vec<DAffine3>),
    /// Puts a copy of a model in place of each node, after a transform in world space, and selects the
    /// copies. None of the nodes may contain another.
    Replace(Model, Vec<(NodeId, DAffine3)>),
    /// Sets each node's pivot, in its own space, or with `None` takes it away.
    SetPivots(Vec<(NodeId, Option<DVec3>)>),
    /// Adds a measurement, under a name that is made unique, to the group of measurements.
    AddMeasurement(String, Measurement),
    /// Adds a view of the world to the group of views, in place of any of that name.
    SaveView(String, SavedView),
    /// Closes the eyes of these nodes, as far as they exist, and opens all others.
    HideOnly(Vec<NodeId>),
}

/// The new value of one type of component, or its removal.
#[derive(Clone, Debug)]
pub struct ComponentChange {
    pub(super) key: &'static str,
    label: &'static str,
    /// Empty for a removal.
    pub(super) value: Components,
}

/// A part of a [`Trs`](pluck_model::geometry::Trs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The position.
    Position,
    /// The rotation, in degrees.
    Rotation,
    /// The scale along one axis.
    Scale,
    /// The same, with the other two axes kept in proportion.
    EvenScale,
}

/// How a number changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It becomes this.
    To(f64),
    /// This is added to it.
    By(f64),
}

impl Command {
    /// Gives `nodes` a component, or with `None` takes it away.
    pub fn set_component<C: Component>(nodes: Vec<NodeId>, component: Option<C>) -> Self {
        let mut value = Components::default();
        if let Some(component) = component {
            value.insert(component);
        }
        Self::SetComponent(nodes, ComponentChange { key: C::KEY, label: C::LABEL, value })
    }

    /// The name of its undo step.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Import(_) => "Import",
            Self::Paste(_) => "Paste",
            Self::Reload(..) => "Reload",
            Self::Add(..) => "Add",
            Self::Transform(delta) if delta.matrix3 == DMat3::IDENTITY => "Move",
            Self::Transform(DAffine3 { matrix3: turn, .. })
                if (turn.transpose() * *turn).abs_diff_eq(DMat3::IDENTITY, 1e-9) =>
            {
                "Rotate"
            }
            Self::Adjust(Field::Position, ..) => "Move",
            Self::Adjust(Field::Rotation, ..) => "Rotate",
            Self::Transform(_) | Self::Adjust(Field::Scale | Field::EvenScale, ..) => "Scale",
            Self::Convert(_) | Self::ConvertNodes(..) | Self::ConvertScene(..) => "Convert",
            Self::SetUnit(_) => "Unit",
            Self::Drop(_) => "Drop",
            Self::Rename(..) | Self::RenameEach(_) => "Rename",
            Self::Delete => "Delete",
            Self::Duplicate => "Duplicate",
            Self::Group | Self::GroupAs(_) => "Group",
            Self::Ungroup => "Ungroup",
            Self::Reparent { .. } => "Rearrange",
            Self::Remesh(remeshed) => remeshed.operation.label(),
            Self::Join => "Join",
            Self::AssignMaterial(_) => "Assign material",
            Self::SetColor(..) => "Colour",
            Self::SetOpacity(..) => "Opacity",
            Self::EditMaterials(_, change) | Self::EditSharedMaterials(_, change) => change.label(),
            Self::MergeMaterials => "Merge materials",
            Self::SwitchVariant(_) => "Switch variant",
            Self::RepairMaterials(_) => "Locate textures",
            Self::SetHidden(_, true) => "Hide",
            Self::SetHidden(_, false) | Self::ShowAll => "Show",
            Self::SetLocked(_, true) => "Lock",
            Self::SetLocked(_, false) => "Unlock",
            Self::SetComponent(_, change) => change.label,
            Self::SetProperty(..) => Properties::LABEL,
            Self::Computed(computed) => computed.label(),
            Self::Place(label, _) => label,
            Self::Array(_) => "Array",
            Self::Replace(..) => "Replace",
            Self::SetPivots(_) => Pivot::LABEL,
            Self::AddMeasurement(..) => Measurement::LABEL,
            Self::SaveView(..) => SavedView::LABEL,
            Self::HideOnly(_) => "View",
        }
    }
}

/// Why a command was not carried out, in words for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Select something first.")]
    NothingSelected,
    #[error("That object is no longer in the scene.")]
    Gone,
    #[error("The scene has changed in the meantime.")]
    Outdated,
    #[error("A group can't be moved into itself.")]
    Cycle,
    #[error("That would flatten an object or send it out of range.")]
    Degenerate,
    #[error("A name can't be empty.")]
    EmptyName,
    #[error("The selection holds no group.")]
    NoGroup,
    #[error("There is nothing to split: each object is in one piece.")]
    OnePiece,
    #[error("Select at least two objects to join.")]
    TooFewToJoin,
    #[error("There is no surface below the selection.")]
    NothingBelow,
    #[error("Something in the selection is locked. Unlock it first.")]
    Locked,
    #[error("No two materials are the same.")]
    NothingToMerge,
    #[error("That would make more than 4,000,000 nodes.")]
    TooMany,
    #[error("The selection has no faces.")]
    NoFaces,
    #[error("That would leave nothing of the selection.")]
    NothingLeft,
    #[error("The selected faces are whole objects already.")]
    WholeObjects,
    #[error("This build of Pluck can't simplify: it lacks the feature meshopt.")]
    NoSimplifier,
    #[error("The work was cancelled.")]
    Cancelled,
}
