//! Moving a mesh's coordinates, and turning its faces over.

use glam::{DAffine3, DMat3};

use crate::asset::{CornerIndices, MeshData, Shape};

/// Turns every face over: its corners run the other way round and its normals point the other way.
pub fn flip_faces(shape: &Shape) -> Shape {
    let mut data = shape.mesh.data().clone();
    reverse_faces(&mut data);
    data.normals.iter_mut().for_each(|normal| *normal = 0.0 - *normal);
    super::reshaped(shape, data)
}

/// `data` with `transform` in its coordinates. Faces that looked outward still do after a mirror,
/// and the identity changes no bit.
pub(super) fn baked(data: &MeshData, transform: &DAffine3) -> MeshData {
    let mut data = data.clone();
    if *transform != DAffine3::IDENTITY {
        data.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
    }
    if transform.matrix3 != DMat3::IDENTITY {
        let matrix = normal_matrix(&transform.matrix3);
        for normal in &mut data.normals {
            *normal = (matrix * normal.as_dvec3()).normalize_or_zero().as_vec3();
        }
        if transform.matrix3.determinant() < 0.0 {
            reverse_faces(&mut data);
        }
    }
    data
}

/// The inverse transpose up to a positive factor. Unlike it, this exists for a flattened object too.
pub(crate) fn normal_matrix(linear: &DMat3) -> DMat3 {
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness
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
