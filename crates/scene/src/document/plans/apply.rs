//! Moving transforms into the meshes. Nothing moves in the world.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_mesh::ops;
use pluck_model::asset::Shape;
use pluck_model::component::{Animation, Piece, Pivot, ScaleSigns, Skin};
use pluck_model::geometry::inverse_of;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::annotations::follow_anchors;
use super::{Planned, in_range};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, NodeId, Scene};

impl Document {
    /// Leaves the objects and groups of the selection with no turn and no scale, and with their origins at
    /// their pivots, or `with_position` at their parents' origins. Other nodes, such as lights, keep their axes.
    pub fn plan_apply_transforms(&self, with_position: bool) -> Planned {
        let (scene, joints) = (self.scene(), self.scene.joints());
        let (mut worlds, mut locals, mut components) = (FxHashMap::default(), Vec::new(), Vec::new());
        // For each node whose space changes, from the old one to the new.
        let mut changes = FxHashMap::default();
        for id in scene.subtrees(&self.tops()?) {
            let (before, world) = (scene.components(id), scene.placement(id).world);
            let has_morphs =
                scene.shape(id).is_some_and(|shape| !shape.mesh.at_rest().data().morph_targets.is_empty());
            if has_morphs || joints.contains(id) || scene.has::<Animation>(id) || scene.has::<Skin>(id) {
                return Err(Refusal::Animated);
            }
            let parent = scene.parent(id);
            let parent_world =
                parent.and_then(|parent| worlds.get(&parent).copied()).unwrap_or(scene.world_of(parent));
            let mut local = in_range(inverse_of(&parent_world).ok_or(Refusal::Degenerate)? * world)?;
            if has_free_axes(scene, id) {
                let pivot = before.get::<Pivot>().map(|pivot| pivot.0);
                let origin = if with_position {
                    DVec3::ZERO
                } else {
                    local.transform_point3(pivot.unwrap_or_default())
                };
                let change = DAffine3::from_translation(-origin) * local;
                local = DAffine3::from_translation(origin);
                if !change.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
                    let mut after = before.clone();
                    after.remove::<ScaleSigns>();
                    if let Some(pivot) =
                        pivot.or(before.get::<Piece>().filter(|_| with_position).map(|_| DVec3::ZERO))
                    {
                        let pivot = if with_position { change.transform_point3(pivot) } else { DVec3::ZERO };
                        after.insert(Pivot(pivot));
                    }
                    components.push((id, after));
                    changes.insert(id, change);
                }
            }
            worlds.insert(id, parent_world * local);
            if !local.abs_diff_eq(scene.local(id), 1e-12) {
                locals.push((id, local));
            }
        }
        components.extend(follow_anchors(scene, &changes));
        let shapes = Edit::Shapes(changed_shapes(scene, &changes));
        Ok(self.plan("Apply transforms", [shapes, Edit::Locals(locals), Edit::Components(components)]))
    }
}

/// Whether its axes mean nothing beyond placing what it holds.
fn has_free_axes(scene: &Scene, id: NodeId) -> bool {
    let holds_something = scene.shape(id).is_some() || !scene.children(Some(id)).is_empty();
    holds_something && !scene.components(id).has_a_direction()
}

/// Objects that shared a mesh still do, if it changes in the same way for them.
fn changed_shapes(scene: &Scene, changes: &FxHashMap<NodeId, DAffine3>) -> Vec<(NodeId, Option<Shape>)> {
    let mut users = Vec::new();
    scene.for_objects(changes.keys().copied(), |id, shape, _| {
        let rounded = changes[&id].to_cols_array().map(|part| (part * 1e10).round() as i128);
        users.push((id, shape.clone(), (Arc::as_ptr(&shape.mesh).addr(), rounded)));
    });
    let distinct: FxHashMap<_, _> =
        users.iter().map(|(id, shape, key)| (key, (shape, &changes[id]))).collect();
    let meshes: FxHashMap<_, _> = distinct
        .into_par_iter()
        .map(|(key, (shape, change))| (key, ops::transformed(shape, change).mesh))
        .collect();
    users.iter().map(|(id, shape, key)| (*id, Some(shape.with_mesh(meshes[key].clone())))).collect()
}
