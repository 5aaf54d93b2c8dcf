//! Gives new objects their slots and pieces.

use std::sync::Arc;

use pluck_model::asset::Primitive;
use pluck_model::geometry::Aabb;
use pluck_scene::scene::{NodeId, Scene};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::deform::{self, Deformer};
use super::pages::{self, Placed};
use super::{Mirror, Object, Piece, Style, VerticesKey, pack};
use crate::Gpu;

/// A shared mesh is instanced once its users together have this many primitives. Below that, a
/// copy in the pool is cheaper than the extra draw.
const WORTH_INSTANCING: usize = 1024;

/// Meshes are packed this many primitives at a time, so that the scratch memory is used again.
const BATCH_PRIMITIVES: usize = 1 << 19;

struct Newcomer {
    object: Object,
    /// The GPU material in each of the mesh's slots.
    materials: SmallVec<[u32; 4]>,
    is_instance: bool,
}

impl Mirror {
    /// `nodes` may include groups.
    pub(super) fn adopt(&mut self, gpu: &Gpu, scene: &Scene, nodes: &[NodeId]) {
        let mut newcomers = Vec::with_capacity(nodes.len());
        scene.for_objects(nodes.iter().copied(), |node, shape, placement| {
            let object = Object {
                node,
                mesh: self.mesh_of(node, &shape.mesh).clone(),
                center: glam::DVec3::ZERO,
                deformer: None,
                materials: shape.materials.clone(),
                visible: placement.visible,
                tangent_uv_set: self.tangent_uv_set(&shape.materials),
                in_scene: true,
                world: placement.world,
                bounds: placement.bounds,
                pieces: SmallVec::new(),
            };
            let materials =
                shape.materials.iter().map(|material| self.materials.index_of(material)).collect();
            newcomers.push(Newcomer { object, materials, is_instance: false });
        });
        if newcomers.is_empty() {
            return;
        }
        if scene.moment().is_some() {
            self.add_deformers(&mut newcomers);
        }
        for Newcomer { object: Object { center, mesh, deformer, .. }, .. } in &mut newcomers {
            *center = if deformer.is_some() { mesh.loose_bounds() } else { mesh.bounds() }.center();
        }
        self.mark_instances(&mut newcomers);
        // Slots keep the hierarchy's order, so that an edit of many objects runs through memory in
        // order. Instances of one mesh get consecutive slots, which one draw can cover.
        newcomers.sort_by_cached_key(|new| new.is_instance.then(|| new.object.vertices_key()));
        let region: Aabb = newcomers.iter().map(|newcomer| newcomer.object.bounds).collect();
        let first_slot = self.objects.len() as u32 + 1;
        let (mut materials, mut instances, mut owners) =
            (Vec::with_capacity(newcomers.len()), Vec::new(), Vec::new());
        for (new, slot) in newcomers.into_iter().zip(first_slot..) {
            if new.is_instance {
                instances.push(slot);
            } else {
                if new.object.deformer.is_none() {
                    self.shareable.insert(new.object.vertices_key(), slot);
                }
                owners.push((new.materials[0], region.z_order(new.object.bounds.center()), slot));
            }
            self.slots.resize(self.slots.len().max(new.object.node.index() + 1), 0);
            self.slots[new.object.node.index()] = slot;
            if new.object.mesh.is_cloud() {
                self.clouds.push(slot);
            }
            self.objects.push(new.object);
            materials.push(new.materials);
            self.publish(slot);
            self.publish_pose(slot);
        }
        let material_of =
            |slot: u32, material_slot: u32| materials[(slot - first_slot) as usize][material_slot as usize];
        // Neighbours in space become neighbours in the pool, so that culling leaves long runs.
        owners.par_sort_unstable();
        let mut rest = &owners[..];
        while !rest.is_empty() {
            let mut primitives = 0;
            let fitting = rest.iter().take_while(|&&(.., slot)| {
                primitives += self.object(slot).mesh.primitive_count() as usize + 16;
                primitives <= BATCH_PRIMITIVES
            });
            let (batch, after) = rest.split_at(fitting.count().max(1));
            self.upload_meshes(gpu, batch.iter().map(|&(.., slot)| slot).collect(), material_of);
            rest = after;
        }
        self.add_instances(&instances, material_of);
        self.layout_revision += 1;
    }

    /// A mesh that the heap has no room for is drawn as the scene has posed it.
    fn add_deformers(&mut self, newcomers: &mut [Newcomer]) {
        let mut objects: Vec<_> = newcomers.iter_mut().map(|new| &mut new.object).collect();
        objects.retain(|object| deform::can_deform(&object.mesh));
        if !objects.is_empty() && self.live_objects().all(|(_, object)| object.deformer.is_none()) {
            self.clear_heap();
        }
        // The blocks come after all the records, so that a new pose is one stretch of the heap.
        let records: Vec<_> =
            objects.iter().map(|object| self.records.of(&object.mesh, &mut self.table)).collect();
        for (object, records) in objects.into_iter().zip(records) {
            object.deformer =
                records.and_then(|records| Deformer::new(&object.mesh, records, &mut self.table));
        }
    }

    fn mark_instances(&self, newcomers: &mut [Newcomer]) {
        // The scene and the newcomer hold a mesh; a third holder may be another user.
        let mut candidates: Vec<_> = newcomers
            .iter_mut()
            .filter(|new| new.object.deformer.is_none() && Arc::strong_count(&new.object.mesh) > 2)
            .collect();
        let mut users = FxHashMap::<VerticesKey, (usize, bool)>::default();
        for new in &candidates {
            let key = new.object.vertices_key();
            users.entry(key).or_insert((0, self.shareable.contains_key(&key))).0 += 1;
        }
        for new in &mut candidates {
            let (count, has_vertices) = users.entry(new.object.vertices_key()).or_default();
            let mesh = &new.object.mesh;
            // Dots are themselves drawn as instances, so they can't be instanced again.
            let suits = *count * mesh.primitive_count() as usize >= WORTH_INSTANCING
                && mesh.count(Primitive::Point) == 0;
            new.is_instance = std::mem::replace(has_vertices, true) && suits;
        }
    }

    fn upload_meshes(&mut self, gpu: &Gpu, slots: Vec<u32>, material_of: impl Fn(u32, u32) -> u32) {
        let (objects, page_bytes) = (&self.objects, gpu.page_bytes());
        let pack = |slot: u32| {
            let object = &objects[slot as usize - 1];
            let (mesh, deformer) = (object.packed_mesh(), object.deformer.as_ref());
            let parts = pack::pack(mesh, slot, deformer, object.tangent_uv_set, page_bytes);
            parts.into_iter().map(move |packed| (slot, packed))
        };
        let meshes: Vec<_> = slots.into_par_iter().flat_map_iter(pack).collect();
        for (_, mesh) in &meshes {
            self.uploaded_bytes += size_of_val(&mesh.vertices[..]) + size_of_val(&mesh.indices[..]);
        }
        let placed = pages::upload(gpu, &mut self.pages, &mut self.problems, &meshes, |slot, part| {
            (part.primitive, material_of(slot, part.material))
        });
        self.pieces.reserve(placed.len());
        for Placed { slot, page, part, elements } in placed {
            let material = material_of(slot, part.material);
            let style = Style::new(self.object(slot), &part, page, material, self.widens_points);
            self.add_piece(Piece { slot, part, style, elements, is_instance: false });
        }
    }

    fn add_instances(&mut self, slots: &[u32], material_of: impl Fn(u32, u32) -> u32) {
        let original = |slot: u32| self.shareable[&self.object(slot).vertices_key()];
        let mut pieces = Vec::new();
        for users in slots.chunk_by(|&a, &b| original(a) == original(b)) {
            for piece @ Piece { part, style, .. } in self.pieces_at(original(users[0])) {
                pieces.extend(users.iter().map(|&slot| {
                    let material = material_of(slot, part.material);
                    let style = Style::new(self.object(slot), part, style.page, material, self.widens_points);
                    Piece { slot, style, is_instance: true, ..piece.clone() }
                }));
            }
        }
        pieces.into_iter().for_each(|piece| self.add_piece(piece));
    }

    fn add_piece(&mut self, piece: Piece) {
        self.objects[piece.slot as usize - 1].pieces.push(self.pieces.len() as u32);
        self.pieces.push(piece);
    }
}

/// How many of `nodes` a gradual upload takes in one call.
pub(super) fn first_batch(scene: &Scene, nodes: &[NodeId]) -> usize {
    let mut primitives = 0;
    let fits = |&&node: &&NodeId| {
        let shape = scene.contains(node).then(|| scene.shape(node)).flatten();
        primitives += shape.map_or(0, |shape| shape.mesh.primitive_count() as usize + 16);
        primitives <= BATCH_PRIMITIVES / 4
    };
    nodes.iter().take_while(fits).count().max(1).min(nodes.len())
}
