//! Objects as slow work needs them: with their meshes and places, and without the scene.

use pluck_core::measure::PlacedMesh;
use pluck_core::scene::{IdSet, NodeId, Placement, Scene};

#[derive(Default)]
pub struct Objects {
    pub ids: Vec<NodeId>,
    /// One for each id.
    pub meshes: Vec<PlacedMesh>,
}

impl Objects {
    /// Those of `nodes` that are objects.
    pub fn of(scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self::filtered(scene, nodes, |_| true)
    }

    pub fn filtered(
        scene: &Scene,
        nodes: impl IntoIterator<Item = NodeId>,
        keeps: impl Fn(&Placement) -> bool,
    ) -> Self {
        let mut objects = Self::default();
        scene.for_objects(nodes, |id, shape, placement| {
            if keeps(placement) {
                objects.ids.push(id);
                objects.meshes.push(PlacedMesh { mesh: shape.mesh.clone(), world: placement.world });
            }
        });
        objects
    }

    /// The ids for which `answers` says yes.
    pub fn those(&self, answers: &[bool]) -> impl Iterator<Item = NodeId> {
        self.ids.iter().zip(answers).filter(|(_, is_one)| **is_one).map(|(&id, _)| id)
    }
}

/// Each of `nodes` once.
pub fn in_hierarchy_order(scene: &Scene, nodes: &[NodeId]) -> Vec<NodeId> {
    let wanted: IdSet = nodes.iter().copied().collect();
    scene.nodes().into_iter().filter(|&id| wanted.contains(id)).collect()
}
