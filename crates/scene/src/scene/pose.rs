//! Keeps each mesh in the pose that its joints and morph weights give it.

use std::sync::Arc;

use pluck_model::asset::Poser;
use pluck_model::component::{Animation, MorphWeights, Skin};
use pluck_model::geometry::Aabb;
use rayon::prelude::*;

use super::{NodeId, Scene};

/// A joint of a skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    pub joint: NodeId,
    pub parent: Option<NodeId>,
}

impl Scene {
    /// As [`Self::derive`], with the meshes then following their joints. It takes time in line with the
    /// scene's joints too, and unless a clip plays with the meshes whose pose has changed.
    /// A pose is derived, so undo has no record of it.
    pub(super) fn derive_and_pose(&mut self, dirty: Vec<NodeId>) {
        self.work_out_vertices(dirty.iter().copied().filter(|id| self.posed.contains(id)));
        self.derive(dirty);
        let mut ids: Vec<_> = self.posed.iter().copied().chain(self.morphed_by_clip()).collect();
        self.for_components::<Skin>(|id, _, _| ids.push(id));
        self.for_components::<MorphWeights>(|id, _, _| ids.push(id));
        ids.sort();
        ids.dedup();

        let (mut poser, mut changes) = (Poser::default(), Vec::new());
        let world_of = |joint: NodeId| self.contains(joint).then(|| self.placement(joint).world);
        self.for_objects(ids, |id, shape, placement| {
            let skin = self.component::<Skin>(id);
            let pose = Skin::pose(skin.as_deref(), self.shown_weights(id), &placement.world, world_of);
            let mesh = pose.and_then(|pose| poser.pose(&shape.mesh, pose));
            changes.extend(
                mesh.filter(|mesh| !Arc::ptr_eq(mesh, &shape.mesh)).map(|mesh| (id, shape.with_mesh(mesh))),
            );
        });
        if changes.is_empty() {
            return;
        }
        let dirty: Vec<_> = changes.iter().map(|&(id, _)| id).collect();
        for (id, shape) in changes {
            self.swap_shape(id, Some(shape));
        }
        self.work_out_vertices(dirty.iter().copied());
        self.derive(dirty);
    }

    /// Exact bounds would have them worked out one mesh after another. This uses all cores.
    fn work_out_vertices(&self, objects: impl Iterator<Item = NodeId>) {
        if self.posed.is_empty() || self.is_moving() {
            return;
        }
        let mut meshes = Vec::new();
        self.for_objects(objects, |_, shape, _| meshes.push(shape.mesh.clone()));
        meshes.retain(|mesh| !mesh.has_vertices());
        meshes.par_iter().with_min_len(2).for_each(|mesh| _ = mesh.bounds());
    }

    /// Each joint, with the one that it hangs from. In a scene of only clips, all that they move counts.
    pub fn bones(&self) -> Vec<Bone> {
        let mut nodes: Vec<_> = self.skins().iter().flat_map(|(_, skin)| skin.joints.clone()).collect();
        nodes.retain(|&joint| self.has_joint(joint) && self.shape(joint).is_none());
        if self.totals.objects == 0 {
            self.for_components::<Animation>(|id, _, _| nodes.push(id));
        }
        if nodes.is_empty() {
            return Vec::new();
        }
        // The tips of fingers and toes move no vertex, and still end a bone.
        let mut is_bone: super::IdSet = nodes.iter().copied().collect();
        nodes = self.subtrees(&self.outermost(&is_bone));
        nodes.retain(|&id| self.shape(id).is_none() && !self.components(id).is_annotation());
        nodes.iter().for_each(|&id| _ = is_bone.insert(id));
        let bone =
            |joint| Bone { joint, parent: self.parent(joint).filter(|&parent| is_bone.contains(parent)) };
        nodes.into_iter().map(bone).collect()
    }

    /// What a camera should frame: all that is visible, or without that any bones.
    pub fn framed_bounds(&self) -> Aabb {
        if self.totals.objects > 0 {
            return self.bounds();
        }
        Aabb::of_points(self.bones().iter().map(|bone| self.placement(bone.joint).world.translation))
    }

    /// Each skinned node, with its skin.
    pub fn skins(&self) -> Vec<(NodeId, Arc<Skin>)> {
        let mut query = self.world.query::<(&NodeId, &Arc<Skin>)>();
        let mut skins: Vec<_> = query.iter().map(|(id, skin)| (*id, skin.clone())).collect();
        skins.sort_by_key(|&(id, _)| id);
        skins
    }

    /// Whether a skin names this node as a joint, and it is there.
    pub(crate) fn has_joint(&self, joint: NodeId) -> bool {
        joint != Skin::MISSING && self.contains(joint)
    }

    /// Those of a skin's joints that are there.
    pub(crate) fn joints_of(&self, skin: &Skin) -> impl Iterator<Item = NodeId> {
        skin.joints().iter().copied().filter(|&joint| self.has_joint(joint))
    }

    /// The nodes that are joints of a skin.
    pub fn joints(&self) -> super::IdSet {
        self.skins().iter().flat_map(|(_, skin)| self.joints_of(skin)).collect()
    }

    /// The outermost of `nodes` and of the joints that place what they contain, in hierarchy order.
    /// A skinned mesh is nothing without its joints, so it is copied with them.
    pub(crate) fn with_joints(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let chosen: super::IdSet = nodes.iter().copied().collect();
        let mut all = chosen.clone();
        for (id, skin) in self.skins() {
            if self.self_and_ancestors(id).any(|id| chosen.contains(id)) {
                self.joints_of(&skin).for_each(|joint| _ = all.insert(joint));
            }
        }
        self.outermost(&all)
    }
}
