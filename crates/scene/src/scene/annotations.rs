//! Measurements, saved views and findings: nodes that say something about the scene, and are no part of it.

use glam::DVec3;
use pluck_model::component::{Anchor, Measurement};
use pluck_model::geometry::inverse_of;

use super::{NodeId, Scene};

/// The groups at the top that annotations are added to.
const GROUPS: [&str; 3] = ["Measurements", "Views", "Findings"];

impl Scene {
    /// Whether the node is one of those, or a group made here that holds nothing else.
    pub fn is_annotation(&self, id: NodeId) -> bool {
        let is_one = |id| self.components(id).is_annotation();
        let is_bare = |id| self.shape(id).is_none() && self.origin(id).is_none();
        let children = self.children(Some(id));
        // Any other group with nothing in it is an empty node.
        let is_theirs =
            !children.is_empty() || (self.parent(id).is_none() && GROUPS.contains(&&*self.name(id)));
        is_one(id) || (is_theirs && is_bare(id) && children.iter().all(|&child| is_one(child)))
    }

    /// An anchor at a point of the world that follows `node`. Without one, it stays in the world.
    pub fn anchor(&self, point: DVec3, node: Option<NodeId>) -> Anchor {
        match node.and_then(|node| inverse_of(&self.placement(node).world)) {
            Some(node_from_world) => Anchor { node, point: node_from_world.transform_point3(point) },
            None => Anchor { node: None, point },
        }
    }

    /// Where the anchors of the measurement at node `id` are in the world.
    pub fn anchor_points(&self, id: NodeId, measurement: &Measurement) -> Vec<DVec3> {
        let in_world = |anchor: &Anchor| {
            let node = anchor.node.filter(|&node| self.contains(node)).unwrap_or(id);
            self.placement(node).world.transform_point3(anchor.point)
        };
        measurement.anchors.iter().map(in_world).collect()
    }

    /// The measurement at node `id`, with those anchors fixed where they are whose nodes are leaving.
    /// `None` if it has none such.
    pub(crate) fn measurement_without(
        &self,
        id: NodeId,
        is_leaving: impl Fn(NodeId) -> bool,
    ) -> Option<Measurement> {
        let before = self.component::<Measurement>(id)?;
        let own_from_world = inverse_of(&self.placement(id).world).unwrap_or_default();
        let mut after = Measurement::clone(&before);
        for (anchor, point) in after.anchors.iter_mut().zip(self.anchor_points(id, &before)) {
            if anchor.node.is_some_and(&is_leaving) {
                *anchor = Anchor { node: None, point: own_from_world.transform_point3(point) };
            }
        }
        (after != *before).then_some(after)
    }
}
