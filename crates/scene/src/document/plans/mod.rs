//! Working out the edits that make a change. Nothing here changes a document, so any thread can plan.
//!
//! The methods that name no nodes are about the selection.

mod add;
mod annotations;
mod appearance;
mod apply;
mod clips;
mod colliders;
mod copies;
mod drop;
mod face_edits;
mod fixes;
mod freeze;
mod hierarchy;
mod instance;
mod join;
mod losses;
mod materials;
mod new_shapes;
mod pieces;
mod reload;
mod remesh;
mod skins;
mod solids;
mod transform;

pub(super) use annotations::fix_anchors;
pub use clips::NodeBetween;
pub use face_edits::FaceEdit;
pub use fixes::{MeshFix, Reshaped, TriangleBudget};
pub use remesh::MeshOperation;
pub(super) use skins::freeze_broken;
pub use transform::{Change, Field};

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::MeshData;
use pluck_model::component::{Component, Components};
use pluck_model::geometry::inverse_of;
use pluck_model::model::Convention;

use super::{Document, Refusal, SceneProblem};
use crate::scene::{Edit, NodeId, Revision, Scene};

/// The edits of one undo step. They hold only for the scene as it was when they were planned.
pub struct Plan {
    pub(super) label: &'static str,
    pub(super) revision: Revision,
    pub(super) edits: Vec<Edit>,
    /// The selection afterwards, if it changes.
    pub(super) selection: Option<Vec<NodeId>>,
    /// The problems afterwards, if they change.
    pub(super) problems: Option<Arc<[SceneProblem]>>,
    pub(super) metres_per_unit: Option<f64>,
}

pub type Planned = Result<Plan, Refusal>;

impl Plan {
    /// Also states how many metres a unit has, or that this is not known.
    pub fn with_unit(self, metres_per_unit: Option<f64>) -> Planned {
        let is_sound = metres_per_unit.is_none_or(Convention::is_sound_unit);
        if is_sound { Ok(Self { metres_per_unit, ..self }) } else { Err(Refusal::Degenerate) }
    }

    fn selecting(self, ids: Vec<NodeId>) -> Self {
        Self { selection: Some(ids), ..self }
    }
}

impl Document {
    /// States the scene's unit. No coordinate changes.
    pub fn plan_unit(&self, metres_per_unit: Option<f64>) -> Planned {
        self.plan("Unit", []).with_unit(metres_per_unit)
    }

    fn plan(&self, label: &'static str, edits: impl IntoIterator<Item = Edit>) -> Plan {
        Plan {
            label,
            revision: self.scene.revision(),
            edits: edits.into_iter().collect(),
            selection: None,
            problems: None,
            metres_per_unit: self.metres_per_unit,
        }
    }

    /// The outermost selected nodes, of which there is at least one.
    fn tops(&self) -> Result<Vec<NodeId>, Refusal> {
        Some(self.selected_tops()).filter(|tops| !tops.is_empty()).ok_or(Refusal::NothingSelected)
    }
}

/// Refuses an edit of `nodes` if any of them is locked.
fn unlocked(scene: &Scene, nodes: &[NodeId]) -> Result<(), Refusal> {
    if scene.is_any_locked(nodes) { Err(Refusal::Locked) } else { Ok(()) }
}

/// `ids` without repeats, if all are in the scene.
fn existing(scene: &Scene, mut ids: Vec<NodeId>) -> Result<Vec<NodeId>, Refusal> {
    let mut seen = crate::scene::IdSet::default();
    ids.retain(|&id| seen.insert(id));
    if ids.iter().all(|&id| scene.contains(id)) { Ok(ids) } else { Err(Refusal::Gone) }
}

/// `values` with only the first for each node, if all those nodes are in the scene.
fn each_existing<T>(scene: &Scene, mut values: Vec<(NodeId, T)>) -> Result<Vec<(NodeId, T)>, Refusal> {
    let mut seen = crate::scene::IdSet::default();
    values.retain(|&(id, _)| seen.insert(id));
    if values.iter().all(|&(id, _)| scene.contains(id)) { Ok(values) } else { Err(Refusal::Gone) }
}

/// Ids that no node has had.
fn fresh_ids(scene: &Scene) -> impl FnMut() -> NodeId + use<> {
    let mut next = scene.next_id().0;
    move || {
        next += 1;
        NodeId(next - 1)
    }
}

/// The node with its components once it has `value`, or with `None` has no `C`. `None` if that changes nothing.
fn with_component<C: Component>(scene: &Scene, id: NodeId, value: Option<C>) -> Option<(NodeId, Components)> {
    if scene.component::<C>(id).as_deref() == value.as_ref() {
        return None;
    }
    let mut components = scene.components(id);
    match value {
        Some(value) => components.insert(value),
        None => components.remove::<C>(),
    }
    Some((id, components))
}

/// Lets through only transforms that can be inverted, drawn and saved.
fn sound(transform: DAffine3) -> Result<DAffine3, Refusal> {
    if transform.matrix3.determinant().is_normal() { in_range(transform) } else { Err(Refusal::Degenerate) }
}

fn in_range(transform: DAffine3) -> Result<DAffine3, Refusal> {
    let fits = transform.to_cols_array().iter().all(|value| value.abs() <= MeshData::MAX_COORDINATE);
    if fits { Ok(transform) } else { Err(Refusal::Degenerate) }
}

/// The local transform that keeps a node where it is under a parent with this world transform.
fn local_under(scene: &Scene, id: NodeId, parent_world: &DAffine3) -> Result<DAffine3, Refusal> {
    if scene.world_of(scene.parent(id)) == *parent_world {
        return Ok(scene.local(id));
    }
    in_range(inverse_of(parent_world).ok_or(Refusal::Degenerate)? * scene.world_before_motion(id))
}
