//! Merging objects into one.

use glam::DAffine3;
use pluck_mesh::ops;
use pluck_model::asset::Shape;
use pluck_model::component::{Components, GltfNode};
use pluck_model::geometry::inverse_of;

use super::hierarchy::has_a_role;
use super::{Plan, selected_tops, skins};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, IdSet, NodeId, Scene};

/// All that a join needs from the document.
pub(in crate::document) struct JoinInput {
    nodes: JoinNodes,
    /// Each shape, with its transform into the target's space.
    parts: Vec<(Shape, DAffine3)>,
}

#[derive(Clone, Debug)]
struct JoinNodes {
    /// The selection and all that it contains, in hierarchy order.
    selected: Vec<NodeId>,
    target: NodeId,
    /// The objects whose geometry goes into the target.
    merged: IdSet,
}

#[derive(Clone, Debug)]
pub(in crate::document) struct Joined {
    nodes: JoinNodes,
    shape: Shape,
}

impl JoinInput {
    /// Hidden objects in a selected group stay apart, since joining them would bring them into view.
    pub fn of(document: &Document) -> Result<Self, Refusal> {
        let scene = document.scene();
        let selected = scene.subtrees(&selected_tops(document)?);
        let (mut objects, mut parts, mut any_locked) = (Vec::new(), Vec::new(), false);
        scene.for_objects(selected.iter().copied(), |id, shape, placement| {
            if placement.visible {
                objects.push(id);
                parts.push((shape.clone(), placement.world));
                any_locked |= placement.flags.locked;
            }
        });
        let target = target_among(document, &objects).ok_or(Refusal::TooFewToJoin)?;
        if any_locked {
            return Err(Refusal::Locked);
        }
        let target_world = scene.placement(target).world;
        let target_from_world = inverse_of(&target_world).ok_or(Refusal::Degenerate)?;
        for (_, world) in &mut parts {
            *world = if *world == target_world { DAffine3::IDENTITY } else { target_from_world * *world };
        }
        let merged = objects.into_iter().filter(|&id| id != target).collect();
        Ok(Self { nodes: JoinNodes { selected, target, merged }, parts })
    }

    pub fn compute(self) -> Result<Joined, Refusal> {
        Ok(Joined { shape: ops::join(&self.parts).ok_or(Refusal::Degenerate)?, nodes: self.nodes })
    }
}

impl Joined {
    /// What was merged goes, with the groups that this empties. Joints, cameras and lights stay.
    pub(super) fn plan(self, scene: &Scene) -> Plan {
        let JoinNodes { selected, target, merged } = self.nodes;
        let (mut gone, mut changes) = (IdSet::default(), vec![(target, Some(self.shape))]);
        let (joints, mut components) = (scene.joints(), Vec::new());
        // Children are seen before their parents.
        for &id in selected.iter().rev() {
            let children = scene.children(Some(id));
            let is_spent = merged.contains(id) || (scene.shape(id).is_none() && !children.is_empty());
            if is_spent
                && !has_a_role(scene, id, &joints)
                && children.iter().all(|&child| gone.contains(child))
            {
                gone.insert(id);
            } else if merged.contains(id) || id == target {
                changes.extend((id != target).then_some((id, None)));
                components.extend(after_join(scene, id).map(|changed| (id, changed)));
            }
        }
        let gone = scene.outermost(&gone);
        Plan::of([
            Edit::Shapes(changes),
            Edit::Components(components),
            Edit::Detach(gone.clone()),
            Edit::Despawn(gone),
        ])
        .selecting(vec![target])
    }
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
