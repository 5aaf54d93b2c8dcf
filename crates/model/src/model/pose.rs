//! Puts a model's meshes in the pose that their joints and morph weights give them.

use rustc_hash::FxHashMap;

use super::{Model, Node};
use crate::asset::Poser;
use crate::component::{MorphWeights, Skin};

impl Model {
    pub fn pose_meshes(&mut self) {
        let is_deformed = |Node { components, .. }: &Node| {
            components.get::<Skin>().is_some() || components.get::<MorphWeights>().is_some()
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
            if let Some(shape) = shape
                && let Some(pose) = Skin::pose(components.get(), components.get(), world, world_of)
                && let Some(mesh) = poser.pose(&shape.mesh, pose)
            {
                shape.mesh = mesh;
            }
        }
    }
}
