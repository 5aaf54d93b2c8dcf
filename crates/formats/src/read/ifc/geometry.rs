//! The bodies of elements, with their openings cut.
//!
//! The library gives each element's triangles in the world. They are taken back into the element's
//! own placement, where the copies of a mapped item come out alike and can share a mesh.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DAffine3, DMat4, DVec3, Vec2, Vec3};
use ifc_lite_core::EntityIndex;
use ifc_lite_processing::{
    Batching, Features, FrameEvent, MeshData as Piece, MeshTextureData, ModelMetadata, ProcessingRequest,
    ProcessingSink, ProductGeometryAudit,
};
use pluck_model::asset::{
    CornerIndices, Image, MapSlot, Material, MeshData, Phong, Smoothing, TextureMap, Wrap,
};
use pluck_model::geometry::{inverse_of, normal_matrix};
use rustc_hash::{FxHashMap, FxHasher};

use super::elements;
use crate::Error;
use crate::material::phong;
use crate::read::builder::{MeshId, ModelBuilder, PendingShape, ROOT};
use crate::read::number::{self, unit_interval};

/// Elements between two reports of progress.
const BATCH: usize = 1000;
/// Meshes with the same faces that a new one is compared with.
const COMPARED: usize = 16;
/// In metres. The library's vertices have single precision.
const TOLERANCE: f64 = 2e-5;

pub(super) struct Geometry {
    /// By the element's id.
    pub bodies: BTreeMap<u32, Body>,
    pub metadata: ModelMetadata,
    audit: ProductGeometryAudit,
}

pub(super) struct Body {
    pub placement: DAffine3,
    pub shape: PendingShape,
    pub layer: Option<String>,
}

impl Geometry {
    pub(super) fn read(
        bytes: &[u8],
        index: Arc<EntityIndex>,
        builder: &mut ModelBuilder,
    ) -> Result<Self, Error> {
        // Each mesh then has an origin of its own in double precision.
        ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
        let cancel = Arc::new(AtomicBool::new(false));
        let request = ProcessingRequest::default()
            .batching(Batching::new(BATCH, BATCH))
            .features(Features::default().properties(false))
            .retain_meshes(false)
            .index(index)
            .cancel(cancel.clone());
        let mut sink = Collector {
            builder,
            cancel,
            audit: ProductGeometryAudit::default(),
            world_from_frame: DAffine3::IDENTITY,
            bodies: BTreeMap::new(),
            alike: FxHashMap::default(),
            materials: FxHashMap::default(),
        };
        let metadata = ifc_lite_processing::process(bytes, &request, &mut sink).metadata;
        sink.builder.source.check_cancelled()?;
        Ok(Self { bodies: sink.bodies, metadata, audit: sink.audit })
    }

    /// Completes "an IfcWall ", if its body is not all that the file describes.
    pub(super) fn fault_of(&self, id: u32) -> Option<&'static str> {
        let receipt = self.audit.require_complete(id).err()?;
        if receipt.contains("dropped representation items") || receipt.contains("refused geometry") {
            return Some("has a part that can't be read, and is shown without it");
        }
        receipt.contains("CSG").then_some("has an opening or a cut that may not be exact")
    }
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    name: String,
    color: [u32; 4],
    texture: Option<u32>,
}

struct Collector<'a, 'b> {
    builder: &'a mut ModelBuilder<'b>,
    cancel: Arc<AtomicBool>,
    audit: ProductGeometryAudit,
    world_from_frame: DAffine3,
    bodies: BTreeMap<u32, Body>,
    /// By a hash of their faces and of the item that they come from.
    alike: FxHashMap<u64, Vec<MeshId>>,
    materials: FxHashMap<MaterialKey, Arc<Material>>,
}

impl ProcessingSink for Collector<'_, '_> {
    fn product_geometry_audit(&self) -> Option<ProductGeometryAudit> {
        Some(self.audit.clone())
    }

    fn on_frame(&mut self, event: &FrameEvent) {
        self.world_from_frame = DAffine3::from_mat4(DMat4::from_cols_array(&event.frame.world_matrix()));
    }

    fn on_batch(&mut self, pieces: &[Piece], done: usize, total: usize) {
        /// The shapes of types, which stand in no place.
        const TYPE_GEOMETRY: [u8; 2] = [1, 2];
        let mut by_element = BTreeMap::<u32, Vec<&Piece>>::new();
        for piece in pieces.iter().filter(|piece| !TYPE_GEOMETRY.contains(&piece.geometry_class)) {
            if !elements::is_opening(&piece.ifc_type) && !elements::is_space(&piece.ifc_type) {
                by_element.entry(piece.express_id).or_default().push(piece);
            }
        }
        for (id, pieces) in by_element {
            if let Some(body) = self.body(&pieces) {
                self.bodies.insert(id, body);
            }
        }
        let progress = self.builder.source.report_progress(0.1 + 0.7 * done as f32 / total.max(1) as f32);
        self.cancel.store(progress.is_err(), Ordering::Relaxed);
    }
}

impl Collector<'_, '_> {
    fn body(&mut self, pieces: &[&Piece]) -> Option<Body> {
        let placement = self.placement(pieces[0]);
        let local_from_frame = inverse_of(&placement)? * self.world_from_frame;
        let (mut data, mut materials) = (MeshData::default(), smallvec::SmallVec::<[_; 2]>::new());
        for piece in pieces {
            let material = self.material(piece);
            let slot =
                materials.iter().position(|known| Arc::ptr_eq(known, &material)).unwrap_or_else(|| {
                    materials.push(material);
                    materials.len() - 1
                });
            append(&mut data, piece, slot as u32, &local_from_frame);
        }
        if data.corners.is_empty() {
            return None;
        }
        data.corner_normals = CornerIndices::SameAsPosition;
        if !data.uvs.is_empty() {
            data.uvs.resize(data.positions.len(), Vec2::ZERO);
            data.corner_uvs = CornerIndices::SameAsPosition;
        }
        let shape = PendingShape { mesh: self.shared_mesh(data), materials };
        Some(Body { placement, shape, layer: pieces[0].presentation_layer.clone() })
    }

    /// With its mapped item's transform, if it has one.
    fn placement(&self, piece: &Piece) -> DAffine3 {
        let from_rows = |rows: [f64; 16]| DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose());
        let stated = match &piece.instance {
            Some(instance) => Some(
                from_rows(instance.transform)
                    * instance.local_transform.map_or(DAffine3::IDENTITY, from_rows),
            ),
            None => piece.local_to_world.map(from_rows),
        };
        let at_origin = || self.world_from_frame * DAffine3::from_translation(piece.origin.into());
        stated.filter(|placement| inverse_of(placement).is_some()).unwrap_or_else(at_origin)
    }

    fn shared_mesh(&mut self, data: MeshData) -> MeshId {
        let mut hasher = FxHasher::default();
        // Whole centimetres keep the boxes of different sizes apart.
        let reach = data.positions.iter().fold(DVec3::ZERO, |reach, position| reach.max(position.abs()));
        (&data.corners, (reach * 100.0 + 0.37).to_array().map(|side| side as u64)).hash(&mut hasher);
        let candidates = self.alike.entry(hasher.finish()).or_default();
        let is_same = |id: &&MeshId| {
            let known = self.builder.mesh(**id);
            (&known.corners, &known.face_runs, &known.uvs) == (&data.corners, &data.face_runs, &data.uvs)
                && known.positions.len() == data.positions.len()
                && known.positions.iter().zip(&data.positions).all(|(a, b)| a.abs_diff_eq(*b, TOLERANCE))
        };
        if let Some(&known) = candidates.iter().rev().take(COMPARED).find(is_same) {
            return known;
        }
        let id = self.builder.add_mesh(data);
        candidates.push(id);
        id
    }

    fn material(&mut self, piece: &Piece) -> Arc<Material> {
        let [red, green, blue, alpha] = piece.color.map(unit_interval);
        let texture = piece.texture.as_ref().filter(|_| piece.uvs.is_some());
        let key = MaterialKey {
            name: material_name(piece).into(),
            color: piece.color.map(f32::to_bits),
            texture: texture.map(|texture| texture.texture_id),
        };
        let make = |key: &MaterialKey| {
            let color_map = texture.and_then(|texture| texture_map(texture, self.builder));
            let terms = Phong { color: [red, green, blue], ..Phong::default() };
            let mut material = phong::read(&key.name, terms, color_map.into_iter().collect());
            phong::follow_habits(&mut material);
            // Glass that is stated as wholly clear must still be seen.
            Arc::new(Material { opacity: alpha.max(0.1), ..material })
        };
        self.materials.entry(key).or_insert_with_key(make).clone()
    }
}

/// Its style's name, or else its class.
fn material_name(piece: &Piece) -> &str {
    let name = piece.material_name.as_deref().filter(|name| !name.is_empty()).unwrap_or(&piece.ifc_type);
    // The library numbers the names that it makes up, which would give each door a material of its own.
    ["Door_Frame", "Window_Frame"]
        .into_iter()
        .find(|made_up| name.starts_with(&format!("{made_up}_")))
        .unwrap_or(name)
}

/// Takes only the vertices that sound triangles use.
fn append(data: &mut MeshData, piece: &Piece, slot: u32, local_from_frame: &DAffine3) {
    let (positions, normals) = (piece.positions.as_chunks::<3>().0, piece.normals.as_chunks::<3>().0);
    let uvs = piece.uvs.as_deref().unwrap_or_default().as_chunks::<2>().0;
    let transform = *local_from_frame * DAffine3::from_translation(piece.origin.into());
    let place =
        |index: u32| Some(transform.transform_point3(Vec3::from(*positions.get(index as usize)?).as_dvec3()));
    let (turn, is_mirrored) = (normal_matrix(&transform.matrix3), transform.matrix3.determinant() < 0.0);
    let mut taken = vec![None; positions.len()];
    for &[a, b, c] in piece.indices.as_chunks().0 {
        if ![a, b, c].into_iter().all(|index| place(index).is_some_and(number::is_usable)) {
            continue;
        }
        let triangle = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| {
            *taken[index as usize].get_or_insert_with(|| {
                let normal = normals.get(index as usize).map_or(Vec3::Z, |&normal| normal.into());
                data.normals.push((turn * normal.as_dvec3()).as_vec3().normalize_or(Vec3::Z));
                if let Some(&[u, v]) = uvs.get(index as usize) {
                    // The library counts from the top of the image.
                    data.uvs.resize(data.positions.len(), Vec2::ZERO);
                    data.uvs.push(Vec2::new(u, 1.0 - v));
                }
                data.positions.extend(place(index));
                data.positions.len() as u32 - 1
            })
        });
        data.push_face(&triangle, slot, Smoothing::Unstated);
    }
}

fn texture_map(texture: &MeshTextureData, builder: &mut ModelBuilder) -> Option<TextureMap> {
    let mut map = match (&texture.url, &texture.rgba) {
        (Some(url), _) => builder.map(MapSlot::Color, url, builder.source.path, ROOT),
        (None, rgba) => {
            let pixels = image::RgbaImage::from_raw(texture.width, texture.height, rgba.as_deref()?.clone())?;
            let mut png = std::io::Cursor::new(Vec::new());
            pixels.write_to(&mut png, image::ImageFormat::Png).ok()?;
            let name = format!("texture-{}.png", texture.texture_id);
            TextureMap::new(MapSlot::Color, &name, Some(Arc::new(Image::new(&name, png.into_inner()))))
        }
    };
    map.layout.wraps =
        [texture.repeat_s, texture.repeat_t].map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Clamp });
    builder.will_draw(&map, ROOT);
    Some(map)
}
