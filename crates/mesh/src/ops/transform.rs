//! Moving a mesh's coordinates, and turning its faces over.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use pluck_model::asset::{Attribute, CornerIndices, MeshData, Shape, splats};
use pluck_model::geometry::normal_matrix;

/// Turns every face over: its corners run the other way round and its normals point the other way.
pub fn flip_faces(shape: &Shape) -> Shape {
    let mut data = shape.mesh.at_rest().data().clone();
    reverse_faces(&mut data);
    data.normals.iter_mut().for_each(|normal| *normal = 0.0 - *normal);
    for offsets in data.morph_targets.iter_mut().filter_map(|target| Attribute::find_mut(target, "NORMAL")) {
        offsets.present_mut().flatten().for_each(|part| *part = 0.0 - *part);
    }
    tangents(&mut data).for_each(|tangent| tangent[3] = -tangent[3]);
    super::reshaped(shape, data)
}

/// `shape` with `transform` in its coordinates. It loses morph targets and joint weights.
pub fn transformed(shape: &Shape, transform: &DAffine3) -> Shape {
    super::reshaped(shape, baked(shape.mesh.data(), transform))
}

fn tangents(data: &mut MeshData) -> impl Iterator<Item = &mut [f32]> {
    data.tangents_mut().into_iter().flat_map(|array| array.present_mut())
}

/// `data` with `transform` in its coordinates, and without what could deform it. Faces that looked
/// outward still do after a mirror, and the identity changes no bit.
pub(super) fn baked(data: &MeshData, transform: &DAffine3) -> MeshData {
    let mut data = data.without_deformers();
    if *transform != DAffine3::IDENTITY {
        data.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        data.exact = data.exact.map(|exact| exact.transformed(transform).into());
    }
    if transform.matrix3 != DMat3::IDENTITY {
        splats::transform(&mut data.attributes, &transform.matrix3);
        let matrix = normal_matrix(&transform.matrix3);
        for normal in &mut data.normals {
            *normal = (matrix * normal.as_dvec3()).normalize_or_zero().as_vec3();
        }
        for tangent in tangents(&mut data) {
            let turned = transform.matrix3 * Vec3::from_slice(tangent).as_dvec3();
            turned.normalize_or(DVec3::X).as_vec3().write_to_slice(tangent);
        }
        if transform.matrix3.determinant() < 0.0 {
            tangents(&mut data).for_each(|tangent| tangent[3] = -tangent[3]);
            reverse_faces(&mut data);
        }
    }
    data
}

/// Each face keeps its first corner, so that a quad is still cut along the same diagonal.
fn reverse_faces(data: &mut MeshData) {
    for face in 0..data.face_count() {
        let face = data.face(face);
        let rest = face.start + 1..face.end;
        data.corners[rest.clone()].reverse();
        for indices in [&mut data.corner_uvs, &mut data.corner_normals] {
            if let CornerIndices::Own(indices) = indices {
                indices[rest.clone()].reverse();
            }
        }
    }
}
