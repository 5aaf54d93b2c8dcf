//! Merging objects into one.

use glam::DAffine3;
use pluck_mesh::ops;
use pluck_model::asset::Shape;
use pluck_model::component::{Components, GltfNode};
use pluck_model::geometry::inverse_of;

use super::hierarchy::has_a_role;
use super::{Plan, Planned, skins, unlocked};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, IdSet, NodeId, Scene};

impl Document {
    /// Merges the selected objects into the active one, unless any is locked. Hidden objects in a
    /// selected group stay apart, since joining them would bring them into view.
    pub fn plan_join(&self) -> Planned {
        let merger =
            self.merger(|_| true)?.filter(|merger| merger.parts.len() > 1).ok_or(Refusal::TooFewToJoin)?;
        let shape = ops::join(&merger.parts).ok_or(Refusal::Degenerate)?;
        Ok(self.plan_merged("Join", &merger, shape))
    }

    /// The selected objects that show and that `takes_part` holds for. `None` if there are none.
    pub(super) fn merger(&self, takes_part: impl Fn(&Shape) -> bool) -> Result<Option<Merger>, Refusal> {
        let scene = self.scene();
        let selected = scene.subtrees(&self.tops()?);
        let (mut objects, mut parts) = (Vec::new(), Vec::new());
        scene.for_objects(selected.iter().copied(), |id, shape, placement| {
            if placement.visible && takes_part(shape) {
                objects.push(id);
                parts.push((shape.clone(), placement.world));
            }
        });
        let Some(target) = target_among(self, &objects).or(objects.first().copied()) else { return Ok(None) };
        unlocked(scene, &objects)?;
        let parts = in_space_of(&scene.placement(target).world, parts)?;
        Ok(Some(Merger { selected, objects, target, parts }))
    }

    pub(super) fn plan_merged(&self, label: &'static str, merger: &Merger, shape: Shape) -> Plan {
        let Merger { selected, objects, target, .. } = merger;
        let merged = objects.iter().copied().filter(|id| id != target).collect();
        self.plan(label, edits(self.scene(), selected, &merged, *target, shape)).selecting(vec![*target])
    }
}

/// Objects that are to become one.
pub(super) struct Merger {
    /// With all that the selected nodes hold.
    selected: Vec<NodeId>,
    objects: Vec<NodeId>,
    /// The one that takes in the others.
    pub target: NodeId,
    /// One for each object, in the target's space.
    pub parts: Vec<(Shape, DAffine3)>,
}

/// `parts` have their places in the world.
pub(super) fn in_space_of(
    target: &DAffine3,
    mut parts: Vec<(Shape, DAffine3)>,
) -> Result<Vec<(Shape, DAffine3)>, Refusal> {
    let target_from_world = inverse_of(target).ok_or(Refusal::Degenerate)?;
    for (_, world) in &mut parts {
        *world = if world == target { DAffine3::IDENTITY } else { target_from_world * *world };
    }
    Ok(parts)
}

/// What was merged goes, with the groups that this empties. Joints, cameras and lights stay.
fn edits(scene: &Scene, selected: &[NodeId], merged: &IdSet, target: NodeId, shape: Shape) -> [Edit; 4] {
    let (mut gone, mut changes) = (IdSet::default(), vec![(target, Some(shape))]);
    let (joints, mut components) = (scene.joints(), Vec::new());
    // Children are seen before their parents.
    for &id in selected.iter().rev() {
        let children = scene.children(Some(id));
        let is_spent = merged.contains(id) || (scene.shape(id).is_none() && !children.is_empty());
        if is_spent && !has_a_role(scene, id, &joints) && children.iter().all(|&child| gone.contains(child)) {
            gone.insert(id);
        } else if merged.contains(id) || id == target {
            if id != target {
                changes.push((id, None));
            }
            components.extend(after_join(scene, id).map(|changed| (id, changed)));
        }
    }
    let gone = scene.outermost(&gone);
    [Edit::Shapes(changes), Edit::Components(components), Edit::Detach(gone.clone()), Edit::Despawn(gone)]
}

/// The object that takes in the others: the active one, or else the first. `None` for fewer than two.
pub(super) fn target_among(document: &Document, objects: &[NodeId]) -> Option<NodeId> {
    let [first, _, ..] = objects[..] else { return None };
    Some(document.selection().active().filter(|active| objects.contains(active)).unwrap_or(first))
}

/// A node's components without those that were about its own mesh, unless it had none such.
fn after_join(scene: &Scene, id: NodeId) -> Option<Components> {
    let mut components = skins::without_deformers(scene, id);
    if let Some(details) = components.get::<GltfNode>() {
        let mut details = GltfNode { primitives: Vec::new(), ..details.clone() };
        details.forget_target_names();
        components.insert(details);
    }
    (components != scene.components(id)).then_some(components)
}
