//! Making copies of a shape share one mesh. Each node's transform takes up the difference.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_mesh::copies::{self, Instance};
use pluck_mesh::measure::PlacedMesh;
use pluck_mesh::ops::{Derived, Tally};
use pluck_model::asset::{Mesh, Shape};
use pluck_model::component::{Animation, GltfNode, Pivot};
use pluck_model::geometry::inverse_of;
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Reshaped;
use super::annotations::follow_anchors;
use super::hierarchy::has_a_role;
use super::pieces::with_slots;
use crate::document::{Document, Refusal};
use crate::scene::{Edit, NodeId, Scene};

impl Document {
    /// Makes the selected copies of each shape share one mesh, about its own centre. Nothing moves, and
    /// each keeps its materials. Those that differ in texture coordinates, normals or colours stay
    /// apart, as do those that are animated or deformed.
    pub fn plan_instances(&self, progress: &Progress) -> Result<Reshaped, Refusal> {
        let (replacements, tally) = Candidates::of(self).replacements(progress);
        if progress.is_cancelled() {
            return Err(Refusal::Cancelled);
        }
        Ok(Reshaped { plan: self.plan("Instance", edits(self.scene(), replacements)), tally })
    }
}

struct Candidates {
    /// Each distinct mesh, where its first user has it.
    meshes: Vec<PlacedMesh>,
    users: Vec<User>,
}

struct User {
    id: NodeId,
    shape: Shape,
    mesh: usize,
}

struct Replacement {
    id: NodeId,
    shape: Derived,
    /// Takes the shared mesh's space to that of the node's old mesh.
    old_from_new: DAffine3,
}

impl Candidates {
    /// A node's own space must stay as it is if anything but its mesh depends on that.
    fn of(document: &Document) -> Self {
        let (scene, joints) = (document.scene(), document.scene().joints());
        let (mut meshes, mut users, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        scene.for_objects(document.selected_subtrees(), |id, shape, placement| {
            let data = shape.mesh.at_rest().data();
            let can_bend = !data.morph_targets.is_empty()
                || data.attributes.iter().any(|attribute| attribute.is_for_skin());
            let holds_animation = scene.children(Some(id)).iter().any(|&child| scene.has::<Animation>(child));
            if !(can_bend || holds_animation || has_a_role(scene, id, &joints))
                && inverse_of(&placement.world).is_some()
            {
                let mesh = *numbers.entry(Arc::as_ptr(&shape.mesh)).or_insert_with(|| {
                    meshes.push(PlacedMesh { mesh: shape.mesh.clone(), world: placement.world });
                    meshes.len() - 1
                });
                users.push(User { id, shape: shape.clone(), mesh });
            }
        });
        Self { meshes, users }
    }

    fn replacements(self, progress: &Progress) -> (Vec<Replacement>, Tally) {
        let instances = copies::instances(&self.meshes, progress);
        let mut has_copies = vec![false; self.meshes.len()];
        instances.iter().flatten().for_each(|instance| has_copies[instance.original] = true);
        let centred: Vec<_> = (self.meshes.par_iter().zip(has_copies))
            .map(|(placed, has_copies)| has_copies.then(|| Centred::of(&placed.mesh))?)
            .collect();

        let replacement = |User { id, shape, mesh }: &User| {
            let own = || Instance {
                original: *mesh,
                transform: DAffine3::IDENTITY,
                slots: (0..shape.materials.len() as u32).collect(),
            };
            let Instance { original, transform, slots } =
                instances[*mesh].clone().or_else(|| centred[*mesh].is_some().then(own))?;
            let Centred { mesh, centre } = centred[original].as_ref()?;
            let shape = Derived { shape: Shape::new(mesh.clone(), []), slots }.in_materials_of(shape);
            let old_from_new = transform * DAffine3::from_translation(*centre);
            Some(Replacement { id: *id, shape, old_from_new })
        };
        let replacements: Vec<_> = self.users.iter().filter_map(replacement).collect();

        let kept = || {
            self.meshes
                .iter()
                .zip(&instances)
                .filter(|(_, instance)| instance.is_none())
                .map(|(placed, _)| placed)
        };
        let bytes = |placed: &PlacedMesh| placed.mesh.byte_size();
        let tally = Tally {
            changed_objects: replacements.len(),
            meshes: [self.meshes.len(), kept().count()],
            bytes: [self.meshes.iter().map(bytes).sum(), kept().map(bytes).sum()],
            ..Tally::default()
        };
        (replacements, tally)
    }
}

struct Centred {
    mesh: Arc<Mesh>,
    /// Where its origin was.
    centre: DVec3,
}

impl Centred {
    fn of(mesh: &Mesh) -> Option<Self> {
        let (mut data, centre) = (mesh.data().clone(), mesh.bounds().center());
        data.positions.iter_mut().for_each(|position| *position -= centre);
        Some(Self { mesh: Arc::new(Mesh::new(data).ok()?), centre })
    }
}

/// Children, pivots and measured points stay where they are in the world.
fn edits(scene: &Scene, replacements: Vec<Replacement>) -> [Edit; 3] {
    let (mut locals, mut shapes, mut components) = (FxHashMap::default(), Vec::new(), Vec::new());
    let mut new_from_old = FxHashMap::default();
    for Replacement { id, shape, old_from_new } in replacements {
        let inverse = *new_from_old.entry(id).or_insert(old_from_new.inverse());
        *locals.entry(id).or_insert_with(|| scene.local(id)) *= old_from_new;
        for &child in scene.children(Some(id)).iter() {
            let local = locals.entry(child).or_insert_with(|| scene.local(child));
            *local = inverse * *local;
        }

        let old = scene.components(id);
        let mut new = with_slots(old.clone(), &shape);
        if scene.has_own_pivot(id) {
            let pivot = inverse.transform_point3(scene.pivot(id));
            // A file's pivot that is still the origin needs no record, which an export would report as lost.
            let is_origin = pivot.length() <= shape.shape.mesh.bounds().diagonal() * 1e-6;
            if !is_origin || old.has::<Pivot>() {
                new.insert(Pivot(pivot));
            }
        }
        // An export would write the mesh once for each of its names.
        if let Some(details) = new.get::<GltfNode>().filter(|details| details.mesh.contains_key("name")) {
            let mut details = details.clone();
            details.mesh.remove("name");
            new.insert(details);
        }
        if new != old {
            components.push((id, new));
        }
        shapes.push((id, Some(shape.shape)));
    }
    components.extend(follow_anchors(scene, &new_from_old));
    let mut locals = Vec::from_iter(locals);
    locals.sort_unstable_by_key(|&(id, _)| id);
    [Edit::Shapes(shapes), Edit::Locals(locals), Edit::Components(components)]
}
