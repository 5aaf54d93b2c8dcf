//! Puts a model's meshes in the pose that their joints and morph weights give them.

use rustc_hash::FxHashMap;

use super::{Model, Node};
use crate::asset::{Moment, Owner, Poser};
use crate::component::{Animation, Light, MorphWeights, SceneCamera, Skin};

impl Node {
    /// Gives it for good what its keyframes say at `moment`. They no longer hold then, and its mesh is yet to follow.
    pub fn fix_at(&mut self, moment: Moment) {
        let Some(animation) = self.components.get::<Animation>().cloned() else { return };
        let (motion, components) = (animation.motion_at(moment), &mut self.components);
        self.local = motion.local(&animation, &self.local).unwrap_or(self.local);
        self.hidden = motion.is_hidden(self.hidden, components.is_hidden_by_file());
        if !motion.weights.is_empty() {
            let own = components.get::<MorphWeights>().cloned().unwrap_or_default();
            components.insert(MorphWeights { node: motion.weights(own.weights()), ..own });
        }
        if let Some(light) = components.get::<Light>() {
            components.insert(animation.applied_to(light, Owner::Light, moment));
        }
        if let Some(camera) = components.get::<SceneCamera>() {
            components.insert(animation.applied_to(camera, Owner::Camera, moment));
        }
    }
}

impl Model {
    pub fn pose_meshes(&mut self) {
        let is_deformed = |Node { shape, components, .. }: &Node| {
            shape.as_ref().is_some_and(|shape| shape.mesh.is_posed())
                || components.has::<Skin>()
                || components.has::<MorphWeights>()
        };
        if !self.nodes.iter().any(is_deformed) {
            return;
        }
        let worlds = self.world_transforms();
        let places: FxHashMap<_, _> =
            self.nodes.iter().zip(0..).filter_map(|(node, place)| Some((node.id?, place))).collect();
        let world_of = |id| places.get(&id).map(|&place: &usize| worlds[place]);
        let mut poser = Poser::default();
        for (Node { shape, components, .. }, world) in self.nodes.iter_mut().zip(&worlds) {
            let weights = components.get::<MorphWeights>().map_or(Vec::new(), |own| own.weights().to_vec());
            if let Some(shape) = shape
                && let Some(pose) = Skin::pose(components.get(), weights, world, world_of)
                && let Some(mesh) = poser.pose(&shape.mesh, pose)
            {
                shape.mesh = mesh;
            }
        }
    }
}
