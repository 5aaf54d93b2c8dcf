//! Keeps each mesh in the pose that its joints and morph weights give it.

use std::sync::Arc;

use pluck_model::asset::Poser;
use pluck_model::component::{MorphWeights, Skin};

use super::{NodeId, Scene};

impl Scene {
    /// Takes time in line with the scene's joints, and with the meshes whose pose has changed.
    /// A pose is derived, so undo has no record of it.
    pub(super) fn pose_meshes(&mut self) {
        let mut ids: Vec<_> = self.posed.iter().copied().collect();
        self.for_components::<Skin>(|id, _, _| ids.push(id));
        self.for_components::<MorphWeights>(|id, _, _| ids.push(id));
        ids.sort();
        ids.dedup();

        let (mut poser, mut changes) = (Poser::default(), Vec::new());
        let world_of = |joint: NodeId| self.contains(joint).then(|| self.placement(joint).world);
        self.for_objects(ids, |id, shape, placement| {
            let (skin, weights) = (self.component::<Skin>(id), self.component::<MorphWeights>(id));
            let pose = Skin::pose(skin.as_deref(), weights.as_deref(), &placement.world, world_of);
            let mesh = pose.and_then(|pose| poser.pose(&shape.mesh, pose));
            changes.extend(
                mesh.filter(|mesh| !Arc::ptr_eq(mesh, &shape.mesh)).map(|mesh| (id, shape.with_mesh(mesh))),
            );
        });
        if changes.is_empty() {
            return;
        }
        let dirty = changes.iter().map(|&(id, _)| id).collect();
        for (id, shape) in changes {
            self.swap_shape(id, Some(shape));
        }
        self.derive(dirty);
    }

    /// Each skinned node, with its skin.
    pub(crate) fn skins(&self) -> Vec<(NodeId, Arc<Skin>)> {
        let mut query = self.world.query::<(&NodeId, &Arc<Skin>)>();
        let mut skins: Vec<_> = query.iter().map(|(id, skin)| (*id, skin.clone())).collect();
        skins.sort_by_key(|&(id, _)| id);
        skins
    }

    /// Whether a skin names this node as a joint, and it is there.
    pub(crate) fn has_joint(&self, joint: NodeId) -> bool {
        joint != Skin::MISSING && self.contains(joint)
    }

    /// The nodes that are joints of a skin.
    pub fn joints(&self) -> super::IdSet {
        let skins = self.skins();
        skins
            .iter()
            .flat_map(|(_, skin)| skin.joints())
            .copied()
            .filter(|&joint| self.has_joint(joint))
            .collect()
    }

    /// The outermost of `nodes` and of the joints that place what they contain, in hierarchy order.
    /// A skinned mesh is nothing without its joints, so it is copied with them.
    pub(crate) fn with_joints(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let chosen: super::IdSet = nodes.iter().copied().collect();
        let mut all = chosen.clone();
        for (id, skin) in self.skins() {
            if self.self_and_ancestors(id).any(|id| chosen.contains(id)) {
                skin.joints()
                    .iter()
                    .filter(|&&joint| self.has_joint(joint))
                    .for_each(|&joint| _ = all.insert(joint));
            }
        }
        self.outermost(&all)
    }
}
