//! Giving nodes colliders, and taking them away.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_mesh::collider::{self, ColliderKind};
use pluck_mesh::measure::PlacedMesh;
use pluck_model::camera::UpAxis;
use pluck_model::component::{Collider, Component, Skin};
use pluck_model::geometry::{Trs, inverse_of};
use pluck_model::model::Node;
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Planned, fresh_ids, in_range, unlocked, with_component};
use crate::document::{Document, Refusal};
use crate::scene::{Edit, IdSet, NodeId, Record, Scene, Slot};

/// The meshes that a node holds, in a space that has the node's place and turn but the world's scale.
/// A sphere is then round however the node is stretched.
struct Contents {
    own_from_space: DAffine3,
    meshes: Vec<PlacedMesh>,
    /// The way to the sky, if they are a character's.
    up: Option<DVec3>,
}

impl Contents {
    fn of(scene: &Scene, id: NodeId, up: UpAxis) -> Option<Self> {
        let world = scene.placement(id).world;
        let space =
            DAffine3::from_rotation_translation(Trs::of(&world, DVec3::ZERO).rotation(), world.translation);
        let (space_from_world, mut meshes) = (space.inverse(), Vec::new());
        scene.for_objects(scene.subtrees(&[id]), |_, shape, placement| {
            if !placement.flags.hidden || scene.placement(id).flags.hidden {
                meshes
                    .push(PlacedMesh { mesh: shape.mesh.clone(), world: space_from_world * placement.world });
            }
        });
        let has_a_skin = scene.subtrees(&[id]).into_iter().any(|id| scene.has::<Skin>(id));
        let up = has_a_skin.then(|| space_from_world.transform_vector3(up.unit()).normalize());
        Some(Self { own_from_space: inverse_of(&world)? * space, meshes, up })
    }

    /// The same for copies of a piece, wherever they stand.
    fn key(&self) -> Vec<i64> {
        let rounded = |part: f64| (part * 1e8).round() as i64;
        let mut key = Vec::from(self.up.unwrap_or_default().to_array().map(rounded));
        for PlacedMesh { mesh, world } in &self.meshes {
            key.push(Arc::as_ptr(mesh).addr() as i64);
            key.extend(world.to_cols_array().map(rounded));
        }
        key
    }
}

impl Document {
    /// Fits a collider round each selected node and all that it holds, as a child in place of any that it has.
    /// A selected collider stands for its parent.
    pub fn plan_colliders(&self, kind: ColliderKind, up: UpAxis, progress: &Progress) -> Planned {
        let scene = self.scene();
        let owner = |id| scene.parent(id).filter(|_| is_only_a_collider(scene, id)).unwrap_or(id);
        let owners = scene.outermost(&self.tops()?.into_iter().map(owner).collect::<IdSet>());
        let contents: Vec<_> =
            owners.into_iter().filter_map(|id| Some((id, Contents::of(scene, id, up)?))).collect();
        let distinct: FxHashMap<_, _> = contents.iter().map(|(_, own)| (own.key(), own)).collect();
        let fit = |(key, own): (_, &Contents)| {
            let fitted = collider::fit(kind, &own.meshes, own.up).filter(|_| !progress.is_cancelled())?;
            Some((key, (Arc::new(fitted.collider), fitted.place)))
        };
        let fitted: FxHashMap<_, _> =
            distinct.into_par_iter().filter(|_| !progress.is_cancelled()).filter_map(fit).collect();
        if fitted.is_empty() || progress.is_cancelled() {
            return Err(if progress.is_cancelled() { Refusal::Cancelled } else { Refusal::NothingToFit });
        }

        let (mut fresh_id, mut records, mut slots, mut old) =
            (fresh_ids(scene), Vec::new(), Vec::new(), Vec::new());
        for (owner, own) in &contents {
            let Some((collider, place)) = fitted.get(&own.key()) else { continue };
            let (id, mut node) = (fresh_id(), Node::new(Collider::LABEL, None, None));
            node.local = in_range(own.own_from_space * *place)?;
            node.components.insert_shared(collider.clone());
            records.push(Record::of(node, id, None));
            let (replaced, others): (Vec<NodeId>, Vec<_>) =
                scene.children(Some(*owner)).iter().partition(|&&child| is_only_a_collider(scene, child));
            slots.push(Slot { id, parent: *owner, index: others.len() });
            old.extend(replaced);
        }
        let owners: Vec<_> = slots.iter().map(|slot| slot.parent).collect();
        let edits =
            removal(scene, old, &owners)?.into_iter().chain([Edit::Spawn(records), Edit::Attach(slots)]);
        Ok(self.plan(Collider::LABEL, edits).selecting(owners))
    }

    /// Removes the colliders in the selection.
    pub fn plan_no_colliders(&self) -> Planned {
        let (scene, mut found) = (self.scene(), self.selected_subtrees());
        found.retain(|&id| scene.has::<Collider>(id));
        if found.is_empty() {
            return Err(Refusal::NoCollider);
        }
        let (whole, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|&id| is_only_a_collider(scene, id));
        let gone: IdSet = whole.iter().copied().collect();
        let left = self.selection.ids().iter().copied().filter(|&id| !gone.contains(id)).collect();
        Ok(self.plan(Collider::LABEL, removal(scene, whole, &others)?).selecting(left))
    }
}

fn is_only_a_collider(scene: &Scene, id: NodeId) -> bool {
    scene.has::<Collider>(id) && scene.shape(id).is_none() && scene.children(Some(id)).is_empty()
}

/// Removes the nodes in `whole`, and takes any collider from the `others`.
fn removal(scene: &Scene, whole: Vec<NodeId>, others: &[NodeId]) -> Result<[Edit; 3], Refusal> {
    unlocked(scene, &whole)?;
    let stripped = others.iter().filter_map(|&id| with_component(scene, id, None::<Collider>));
    Ok([Edit::Components(stripped.collect()), Edit::Detach(whole.clone()), Edit::Despawn(whole)])
}
