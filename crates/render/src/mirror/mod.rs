//! The GPU's copy of a scene, kept up to date from the scene's journal.
//!
//! Every object has a slot in the transform table and some pieces: ranges of a pooled buffer with
//! one material each. A deleted object only collapses, so undo uploads nothing. When much is dead, the
//! buffers that hold nothing else are freed. Only when edits of many objects have left the rest dead or
//! scattered is the whole mirror packed afresh.

mod adopt;
mod chunks;
mod cut;
mod decoders;
mod deform;
mod draws;
mod lod;
mod material_maps;
mod material_uniform;
mod materials;
mod mipmaps;
mod pack;
mod pages;
mod table;
mod textures;

pub(crate) use cut::{CutBuffers, CutLine, FillVertex};
pub(crate) use draws::{DOT_COST, Deformation, Draw, Style};
pub(crate) use lod::{Lod, Splats};
pub(crate) use material_maps::MapLayout;
pub(crate) use material_uniform::Features;
pub(crate) use materials::{GpuMaterial, Materials};
pub(crate) use pack::{ExtraAttributes, Vertex};
pub(crate) use pages::Page;
pub(crate) use textures::DEFAULT_BUDGET as DEFAULT_TEXTURE_BUDGET;

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use pluck_model::asset::{Material, Mesh, Part, Primitive};
use pluck_model::camera::{ObjectColors, Painted, View};
use pluck_model::geometry::Aabb;
use pluck_scene::scene::{IdSet, NodeId, Revision, Scene};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use table::Table;

use crate::layouts::Layouts;
use crate::{DrawingProblem, Gpu};

/// Dead primitives are left alone up to this many. An object with more has buffers of its own.
const TOLERATED_DEAD: i64 = 1 << 20;
/// An edit of fewer objects than this never packs the mirror afresh.
const MANY_OBJECTS: usize = 32;

/// How soon new objects must be on the GPU.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Upload {
    AtOnce,
    /// Some with each call, so that no frame takes long.
    Gradually,
}

#[derive(Default)]
pub(crate) struct Mirror {
    pub materials: Materials,
    /// `None` for one that was freed, or that the device refused.
    pub pages: Vec<Option<Page>>,
    /// What its owner has yet to hear of.
    pub problems: Vec<DrawingProblem>,
    /// GPU positions are measured from here, so that they stay small near the camera.
    pub origin: DVec3,
    /// Changes whenever objects get new slots.
    pub layout_revision: u64,
    /// Changes whenever objects are deleted or come back.
    pub membership_revision: u64,
    /// Changes whenever a deformed object gets a new pose.
    pose_revision: u64,
    pub uploaded_bytes: usize,
    /// The object in slot `i + 1`. Slot 0 is the identity, for geometry that is not an object's.
    objects: chunks::Chunks<Object>,
    /// By node index; 0 for a node without a slot.
    slots: Vec<u32>,
    /// Objects that are still to get a slot, in the order of their ids.
    waiting: Vec<NodeId>,
    /// In drawing order.
    pieces: Vec<Piece>,
    /// The slot whose pieces a mesh's further users can draw as instances.
    shareable: FxHashMap<VerticesKey, u32>,
    table: Table,
    records: deform::Records,
    /// The colours that the table has, and the layout that they were written for.
    colored: Option<(ObjectColors, u64)>,
    /// The meshes that the view's colours put in the place of the scene's.
    painted: Vec<Painted>,
    /// The slots of the objects that are clouds.
    clouds: Vec<u32>,
    /// Whether the view makes every point a dot.
    widens_points: bool,
    /// By slot: whether the object has changed since the levels of detail last followed it.
    touched: Vec<bool>,
    /// How often all has been packed afresh.
    packing: u64,
    revision: Revision,
    /// How many draws and materials there were when all was last tidy.
    packed_draws: usize,
    swept_materials: usize,
}

pub(crate) struct Object {
    pub node: NodeId,
    pub mesh: Arc<Mesh>,
    /// The point of the mesh from which its GPU vertices are measured.
    pub center: DVec3,
    pub visible: bool,
    pub deformer: Option<deform::Deformer>,
    materials: SmallVec<[Arc<Material>; 2]>,
    /// The set of texture coordinates along which its vertices have tangents.
    tangent_uv_set: Option<u32>,
    in_scene: bool,
    world: DAffine3,
    bounds: Aabb,
    pieces: SmallVec<[u32; 2]>,
}

/// Equal for objects that can use the same vertices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct VerticesKey {
    mesh_address: usize,
    tangent_uv_set: Option<u32>,
}

impl Object {
    fn vertices_key(&self) -> VerticesKey {
        VerticesKey { mesh_address: Arc::as_ptr(&self.mesh).addr(), tangent_uv_set: self.tangent_uv_set }
    }

    /// Whether its vertices on the GPU serve for `mesh`.
    fn can_show(&self, mesh: &Arc<Mesh>, scene: &Scene) -> bool {
        match &self.deformer {
            None => Arc::ptr_eq(&self.mesh, mesh),
            // The heap may have been cleared since it was deleted. Without a clip, plain vertices are quicker.
            Some(deformer) => {
                self.in_scene && scene.moment().is_some() && deformer.can_show(&self.mesh, mesh)
            }
        }
    }

    /// The mesh whose vertices are on the GPU.
    fn packed_mesh(&self) -> &Arc<Mesh> {
        if self.deformer.is_some() { self.mesh.at_rest() } else { &self.mesh }
    }

    fn is_mirrored(&self) -> bool {
        self.world.matrix3.determinant() < 0.0
    }
}

#[derive(Clone)]
struct Piece {
    slot: u32,
    part: Part,
    style: Style,
    elements: Range<u32>,
    /// Whether the vertices belong to another object's slot.
    is_instance: bool,
}

impl Mirror {
    pub fn new(gpu: &Gpu, texture_budget: usize) -> Self {
        Self { materials: Materials::new(gpu, texture_budget), table: Table::new(gpu), ..Self::default() }
    }

    /// Does no work for any object unless the scene has changed or the camera has gone far.
    pub fn sync(&mut self, gpu: &Gpu, layouts: &Layouts, scene: &Scene, view: &View, upload: Upload) {
        self.follow_camera(view);
        self.follow_point_size(view);
        if self.revision != scene.revision() || self.is_uploading() {
            let in_good_order =
                scene.changes_since(self.revision).is_some_and(|ids| self.apply(gpu, scene, ids, upload));
            if !in_good_order {
                self.repack(gpu, scene);
            }
            // A texture that has been replaced must not keep its share of the budget.
            if !in_good_order
                || self.materials.textures.has_new()
                || self.materials.len() > 2 * self.swept_materials + 32
            {
                self.materials.sweep(self.pieces.iter().map(|piece| piece.style.material));
                self.swept_materials = self.materials.len();
            }
            self.revision = scene.revision();
        }
        self.materials.follow_clip(scene);
        self.materials.upload(gpu, layouts, &mut self.problems);
        self.table.set(0, Some(DAffine3::IDENTITY), DVec3::ZERO);
        self.uploaded_bytes += self.table.upload(gpu);
    }

    /// Call it before [`Self::sync`], so that no mesh is uploaded only to be replaced.
    pub fn set_painted(&mut self, gpu: &Gpu, scene: &Scene, colors: Option<&ObjectColors>) {
        let wanted = colors.map_or(&[][..], ObjectColors::painted);
        let address = |painted: &Painted| Arc::as_ptr(&painted.mesh);
        if self.painted.iter().map(address).eq(wanted.iter().map(address)) {
            return;
        }
        let before = std::mem::replace(&mut self.painted, wanted.to_vec());
        let mut changed: Vec<_> = before.iter().chain(wanted).map(|painted| painted.object).collect();
        changed.retain(|&node| self.slot_of(node).is_some());
        if !changed.is_empty() && !self.apply(gpu, scene, &changed, Upload::AtOnce) {
            self.repack(gpu, scene);
        }
    }

    fn mesh_of<'a>(&'a self, node: NodeId, own: &'a Arc<Mesh>) -> &'a Arc<Mesh> {
        let painted =
            self.painted.iter().find(|painted| painted.object == node && Arc::ptr_eq(&painted.original, own));
        painted.map_or(own, |painted| &painted.mesh)
    }

    /// Whether any cloud is in sight.
    pub fn shows_a_cloud(&self) -> bool {
        self.clouds.iter().any(|&slot| self.object(slot).visible)
    }

    fn follow_point_size(&mut self, view: &View) {
        if std::mem::replace(&mut self.widens_points, view.point_size() > 1.0) == self.widens_points {
            return;
        }
        for &slot in &self.clouds {
            let object = &self.objects[slot as usize - 1];
            for &piece in &object.pieces {
                let style = &mut self.pieces[piece as usize].style;
                style.as_dots =
                    style.primitive == Primitive::Point && (self.widens_points || !style.is_dense);
            }
        }
    }

    /// Call it after [`Self::sync`].
    pub fn set_colors(&mut self, gpu: &Gpu, colors: Option<&ObjectColors>) {
        let wanted = colors.map(|colors| (colors.clone(), self.layout_revision));
        if std::mem::replace(&mut self.colored, wanted) == self.colored {
            return;
        }
        let texel = |color: Option<[u8; 3]>| {
            color.map_or([0.0, 0.0, 0.0, 0.5], |[r, g, b]| [r, g, b, 255].map(|part| f32::from(part) / 255.0))
        };
        let is_painted =
            |object: &Object| self.painted.iter().any(|painted| Arc::ptr_eq(&painted.mesh, &object.mesh));
        let of_slots = |colors: &ObjectColors| {
            let own = |object: &Object| {
                if is_painted(object) { [0.0, 0.0, 0.0, 0.25] } else { texel(colors.of(object.node)) }
            };
            [texel(None)].into_iter().chain(self.objects.iter().map(own)).collect()
        };
        self.table.set_colors(colors.map(of_slots).unwrap_or_default());
        self.uploaded_bytes += self.table.upload(gpu);
    }

    /// Changes whenever objects get new slots or new poses.
    pub fn shapes_revision(&self) -> u64 {
        self.layout_revision + self.pose_revision
    }

    pub fn is_uploading(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn table(&self) -> &wgpu::TextureView {
        self.table.view.as_ref().expect("sync comes first")
    }

    pub fn slot_of(&self, node: NodeId) -> Option<u32> {
        self.slots.get(node.index()).copied().filter(|&slot| slot != 0)
    }

    pub fn slot_count(&self) -> usize {
        self.objects.len() + 1
    }

    pub fn object(&self, slot: u32) -> &Object {
        &self.objects[slot as usize - 1]
    }

    fn pieces_at(&self, slot: u32) -> impl Iterator<Item = &Piece> {
        self.object(slot).pieces.iter().map(|&piece| &self.pieces[piece as usize])
    }

    /// Every slot with its object, dead and hidden ones too.
    pub fn objects(&self) -> impl Iterator<Item = (u32, &Object)> {
        (1..).zip(self.objects.iter())
    }

    /// The objects that have not been deleted, with their indices.
    pub fn live_objects(&self) -> impl Iterator<Item = (u32, &Object)> {
        self.objects().filter(|(_, object)| object.in_scene)
    }

    /// Moves the origin only when single precision is about to show, so an orbit uploads nothing.
    fn follow_camera(&mut self, view: &View) {
        let camera = view.camera();
        let anchor = if camera.is_orthographic() { camera.target } else { camera.eye };
        if anchor.distance(self.origin) > 64.0 * camera.height_at(camera.focus_distance()) {
            self.origin = anchor;
            (1..=self.objects.len() as u32).for_each(|slot| self.publish(slot));
        }
    }

    /// Returns false if the mirror should be packed afresh.
    fn apply(&mut self, gpu: &Gpu, scene: &Scene, changed: &[NodeId], upload: Upload) -> bool {
        let was_uploading = self.is_uploading();
        let (mut newcomers, mut present, mut restyled) =
            (std::mem::take(&mut self.waiting), IdSet::default(), 0);
        scene.for_objects(changed.iter().copied(), |node, shape, placement| {
            let mesh = self.mesh_of(node, &shape.mesh);
            let slot = self.slot_of(node).filter(|&slot| self.object(slot).can_show(mesh, scene));
            let Some(slot) = slot else { return newcomers.push(node) };
            let has_same_materials = self
                .object(slot)
                .materials
                .iter()
                .zip(&shape.materials)
                .all(|(old, new)| Arc::ptr_eq(old, new));
            if !has_same_materials
                && let Some(set) = self.tangent_uv_set(&shape.materials)
                && self.object(slot).tangent_uv_set != Some(set)
            {
                return newcomers.push(node);
            }
            present.insert(node);
            if self.object(slot).deformer.is_some() && !Arc::ptr_eq(&self.object(slot).mesh, &shape.mesh) {
                self.objects[slot as usize - 1].mesh = shape.mesh.clone();
                self.pose_revision += 1;
                self.publish_pose(slot);
            }
            let object = &mut self.objects[slot as usize - 1];
            let was_mirrored = object.is_mirrored();
            object.world = placement.world;
            object.bounds = placement.bounds;
            self.membership_revision += u64::from(!object.in_scene);
            object.in_scene = true;
            object.visible = placement.visible;
            if !has_same_materials || object.is_mirrored() != was_mirrored {
                object.materials.clone_from(&shape.materials);
                for &piece in &object.pieces {
                    let piece = &mut self.pieces[piece as usize];
                    let material = self.materials.index_of(shape.material(piece.part.material));
                    piece.style =
                        Style::new(object, &piece.part, piece.style.page, material, self.widens_points);
                }
                restyled += 1;
            }
            self.publish(slot);
        });
        let mut buried = false;
        for &node in changed.iter().filter(|&&node| !present.contains(node)) {
            if let Some(slot) = self.slot_of(node) {
                let object = &mut self.objects[slot as usize - 1];
                object.in_scene = false;
                object.visible = false;
                self.publish(slot);
                buried = true;
            }
        }
        self.membership_revision += u64::from(buried);
        if buried && self.is_mostly_dead() {
            self.free_dead_pages();
            if self.is_mostly_dead() {
                return false;
            }
        }
        newcomers.sort_unstable();
        newcomers.dedup();
        if upload == Upload::Gradually {
            let mut batch = adopt::first_batch(scene, &newcomers);
            // Growing the lists of a large scene takes as long as a batch, so it gets a call to itself.
            if batch < newcomers.len() && !was_uploading && self.objects.len() >= MANY_OBJECTS {
                self.pieces.reserve(newcomers.len());
                self.shareable.reserve(newcomers.len());
                batch = 0;
            }
            self.waiting = newcomers.split_off(batch);
        }
        let known_pieces = self.pieces.len();
        self.adopt(gpu, scene, &newcomers);
        // Each batch adds draws, but packing all afresh would be the very stall that batches avoid.
        if self.is_uploading() || was_uploading {
            self.packed_draws += draws::count_for(&self.pieces[known_pieces..]);
            return true;
        }
        newcomers.len() + restyled < MANY_OBJECTS || self.draws(None).len() <= 2 * self.packed_draws + 256
    }

    /// The set of texture coordinates along which these materials need tangents.
    fn tangent_uv_set(&mut self, materials: &[Arc<Material>]) -> Option<u32> {
        materials.iter().find_map(|material| {
            let index = self.materials.index_of(material);
            self.materials.get(index).maps.tangent_uv_set
        })
    }

    /// The objects that were in them are forgotten, and are uploaded again if they come back.
    fn free_dead_pages(&mut self) {
        let mut is_used = vec![false; self.pages.len()];
        for piece in self.pieces.iter().filter(|piece| self.object(piece.slot).in_scene) {
            is_used[piece.style.page as usize] = true;
        }
        for (page, _) in self.pages.iter_mut().zip(&is_used).filter(|(_, is_used)| !**is_used) {
            *page = None;
        }
        for (object, slot) in self.objects.iter_mut().zip(1..) {
            if object.pieces.iter().any(|&piece| !is_used[self.pieces[piece as usize].style.page as usize]) {
                object.pieces.clear();
                if self.slots[object.node.index()] == slot {
                    self.slots[object.node.index()] = 0;
                }
            }
        }
        self.shareable.retain(|_, slot| !self.objects[*slot as usize - 1].pieces.is_empty());
    }

    fn is_mostly_dead(&self) -> bool {
        let weight = |object: &Object| i64::from(object.mesh.primitive_count()) + 16;
        let held = self.objects.iter().filter(|object| !object.pieces.is_empty());
        let dead = held.map(|object| if object.in_scene { -weight(object) } else { weight(object) });
        dead.sum::<i64>() > TOLERATED_DEAD
    }

    fn repack(&mut self, gpu: &Gpu, scene: &Scene) {
        self.pages.clear();
        self.objects.clear();
        self.slots.clear();
        self.clouds.clear();
        self.pieces.clear();
        self.waiting.clear();
        self.shareable.clear();
        self.clear_heap();
        self.packing += 1;
        self.layout_revision += 1;
        self.adopt(gpu, scene, &scene.nodes());
        self.packed_draws = self.draws(None).len();
    }

    fn clear_heap(&mut self) {
        self.table.clear_heap();
        self.records = Default::default();
    }

    fn publish_pose(&mut self, slot: u32) {
        let object = &self.objects[slot as usize - 1];
        if let Some(deformer) = &object.deformer {
            deformer.write_pose(object, slot, &mut self.table);
        }
    }

    /// Puts an object's transform in the table.
    fn publish(&mut self, slot: u32) {
        let Object { world, center, visible, .. } = self.object(slot);
        let from_center = DAffine3 { translation: world.transform_point3(*center), ..*world };
        self.table.set(slot, visible.then_some(from_center), self.origin);
        self.touched.resize(self.touched.len().max(self.objects.len() + 1), false);
        self.touched[slot as usize] = true;
    }
}
