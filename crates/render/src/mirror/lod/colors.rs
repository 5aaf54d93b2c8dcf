//! The colour that an object has from far away.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3};
use pluck_model::asset::{MapSlot, Material, Mesh, Part, Primitive, linear_from_srgb, srgb_from_linear};
use rustc_hash::FxHasher;

use crate::mirror::textures::Thumbnail;
use crate::mirror::{Materials, Mirror, Object};

const SAMPLES: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Color {
    pub srgb: [u8; 3],
    /// One of the constants below. `passes/splats.wgsl` has the same.
    pub kind: u8,
}

impl Color {
    pub const LIT: u8 = 0;
    pub const UNLIT: u8 = 1;
    pub const STROKE: u8 = 2;
    pub const DENSE_POINT: u8 = 3;
}

/// Differs when [`mean_of`] may, and is never 0.
pub(super) fn key_of(object: &Object, materials: &Materials) -> u32 {
    let mut hasher = FxHasher::default();
    materials.revision.hash(&mut hasher);
    object.materials.iter().for_each(|material| Arc::as_ptr(material).hash(&mut hasher));
    hasher.finish() as u32 | 1
}

/// In sRGB.
pub(super) fn of_vertex(mesh: &Mesh, position: usize) -> Option<[u8; 3]> {
    let color = mesh.data().colors.get(position).filter(|color| color[3] >= 0.0)?;
    Some([0, 1, 2].map(|channel| (color[channel] * 255.0 + 0.5) as u8))
}

/// Of all of the object, or of one of its material slots.
pub(super) fn mean_of(mirror: &Mirror, object: &Object, only_slot: Option<u32>) -> Color {
    let mesh = &*object.mesh;
    let painted = mean_vertex_color(mesh);
    let (mut sum, mut weights, mut is_unlit) = (Vec3::ZERO, 0.0, true);
    let pieces = object.pieces.iter().map(|&piece| &mirror.pieces[piece as usize]);
    for piece in pieces.filter(|piece| only_slot.is_none_or(|slot| slot == piece.part.material)) {
        let material = &object.materials[piece.part.material as usize];
        let own = Vec3::from(material.color.linear()).min(Vec3::ONE);
        // The plain material's grey stands in for a colour, and must not dim a real one.
        let mut color =
            painted.map_or(own, |paint| if material.name.is_empty() { paint } else { paint * own });
        if let Some(thumbnail) = mirror.materials.color_thumbnail(piece.style.material) {
            color *= mean_texel(mesh, piece.part.material, material, thumbnail);
        }
        let weight =
            if object.pieces.len() == 1 || only_slot.is_some() { 1.0 } else { weight_of(mesh, &piece.part) };
        sum += color * weight;
        weights += weight;
        is_unlit &= mirror.materials.get(piece.style.material).features.unlit;
    }
    let kind = match mesh.triangle_count() {
        0 => Color::STROKE,
        _ if is_unlit => Color::UNLIT,
        _ => Color::LIT,
    };
    Color { srgb: (sum / weights).to_array().map(|part| (srgb_from_linear(part) * 255.0 + 0.5) as u8), kind }
}

/// A part's share of what is seen. A large part's area is judged by its first triangles.
fn weight_of(mesh: &Mesh, part: &Part) -> f32 {
    let sampled = part.range.start..part.range.end.min(part.range.start + 256);
    let area = mesh.area_of(sampled.clone(), &DAffine3::IDENTITY) / mesh.bounds().diagonal().powi(2);
    let least = if part.primitive == Primitive::Triangle { 1e-6 } else { 1e-9 };
    (area as f32 * part.range.len() as f32 / sampled.len() as f32).max(least)
}

fn mean_vertex_color(mesh: &Mesh) -> Option<Vec3> {
    let colors = &mesh.data().colors;
    let samples = colors.iter().step_by(colors.len().div_ceil(SAMPLES).max(1));
    mean(samples.filter(|color| color[3] >= 0.0).map(|color| Vec3::from_slice(color).map(linear_from_srgb)))
}

/// At the middle of some of the faces, since objects that share an atlas each use a part of it.
fn mean_texel(mesh: &Mesh, material_slot: u32, material: &Material, thumbnail: &Thumbnail) -> Vec3 {
    let data = mesh.data();
    let image_from_uv =
        material.map(MapSlot::Color).map(|found| found.map.layout.image_from_mesh()).unwrap_or_default();
    let texel_of = |face: usize| {
        let corners = data.face(face);
        let sum: Vec2 = corners.clone().flat_map(|corner| data.corner_uv(corner)).sum();
        thumbnail.at(image_from_uv.transform_point2(sum / corners.len() as f32))
    };
    let runs = data.runs().filter(|(run, _)| run.material == material_slot).take(SAMPLES);
    let faces = runs.flat_map(|(_, faces)| faces.clone().step_by(faces.len().div_ceil(SAMPLES).max(1)));
    mean(faces.map(texel_of)).unwrap_or(Vec3::ONE)
}

fn mean(colors: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = colors.fold((Vec3::ZERO, 0.0), |(sum, count), color| (sum + color, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
