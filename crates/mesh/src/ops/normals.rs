//! Normals from the geometry alone.
//!
//! A corner's normal is the mean of the faces that meet there and lean less than the crease angle
//! from its own, each weighted by its angle at that point, so that triangulation doesn't show.

use glam::Vec3;
use pluck_model::asset::shading::CREASE_COSINE;
use pluck_model::asset::{CornerIndices, MeshData, Shape};
use pluck_model::lists::push_indexed;

use pluck_model::asset::weld::first_occurrences;

/// At most this many faces round a point are averaged, which keeps a huge fan's hub linear.
const NEIGHBOURS: usize = 32;

/// Replaces the normals with ones that are smooth except at creases, across seams too.
pub fn recompute_normals(shape: &Shape) -> Shape {
    if shape.mesh.triangle_count() == 0 {
        return shape.clone();
    }
    let mut data = shape.mesh.at_rest().data().clone();
    // Tangents, and what morph targets add to normals, only fit the old ones.
    data.attributes.retain(|attribute| attribute.name != "TANGENT");
    for target in &mut data.morph_targets {
        target.retain(|offsets| offsets.name != "NORMAL" && offsets.name != "TANGENT");
    }
    (data.normals, data.corner_normals) = creased_normals(&data);
    super::reshaped(shape, data)
}

/// A face where it touches a point.
struct Wedge {
    point: u32,
    corner: u32,
    normal: Vec3,
    angle: f32,
}

/// The normals, and which of them each corner has. Faces without area get none.
pub(super) fn creased_normals(data: &MeshData) -> (Vec<Vec3>, CornerIndices) {
    let mut wedges = wedges(data);
    if wedges.is_empty() {
        return (Vec::new(), CornerIndices::None);
    }
    wedges.sort_by_key(|wedge| wedge.point);
    let mut normals: Vec<Vec3> = Vec::new();
    let mut indices = vec![CornerIndices::ABSENT; data.corners.len()];
    for fan in wedges.chunk_by(|a, b| a.point == b.point) {
        for wedge in fan {
            let neighbours = fan.iter().step_by(fan.len().div_ceil(NEIGHBOURS));
            let smooth = neighbours.filter(|other| other.normal.dot(wedge.normal) >= CREASE_COSINE);
            let sum: Vec3 = smooth.map(|other| other.normal * other.angle).sum();
            let normal = sum.normalize_or(wedge.normal);
            let mut recent = (0..normals.len() as u32).rev().take(NEIGHBOURS);
            let known = recent.find(|&index| normals[index as usize] == normal);
            indices[wedge.corner as usize] = known.unwrap_or_else(|| push_indexed(&mut normals, normal));
        }
    }
    (normals, CornerIndices::Own(indices))
}

fn wedges(data: &MeshData) -> Vec<Wedge> {
    let point_of = first_occurrences(&data.positions);
    let mut wedges = Vec::with_capacity(data.corners.len());
    for face in (0..data.face_count()).map(|face| data.face(face)) {
        let Some(normal) = data.face_normal(face.clone()).try_normalize() else { continue };
        let at = |step: usize| data.corner_position(face.start + step % face.len());
        wedges.extend(face.clone().enumerate().map(|(step, corner)| {
            let (back, ahead) = (at(step + face.len() - 1) - at(step), at(step + 1) - at(step));
            Wedge {
                point: point_of[data.corners[corner] as usize],
                corner: corner as u32,
                normal: normal.as_vec3(),
                angle: back.cross(ahead).length().atan2(back.dot(ahead)) as f32,
            }
        }));
    }
    wedges
}
