//! Tangents for normal maps: the file's own, or else by MikkTSpace, as glTF asks.

use glam::{Vec2, Vec3, Vec4};

use super::{Attribute, MeshData, ShadedVertex};

/// The tangent that the file gave to a position, with the handedness in `w`.
pub(super) fn stated_tangents(data: &MeshData) -> Option<impl Fn(u32) -> Vec4> {
    let tangents = Attribute::find(&data.attributes, "TANGENT").filter(|tangents| tangents.width == 4)?;
    Some(|position: u32| tangents.get(position as usize).map_or(Vec4::ZERO, Vec4::from_slice))
}

/// A tangent for each of `indices`, which are triangles, along one set of texture coordinates.
pub fn corner_tangents(
    data: &MeshData,
    set: u32,
    vertices: &[ShadedVertex],
    indices: &[u32],
) -> Vec<[f32; 4]> {
    let further = data.further_uvs(set);
    let uv = |vertex: &ShadedVertex| further.as_ref().map_or(vertex.uv, |uvs| uvs(vertex.position));
    let uvs = vertices.iter().map(uv).collect();
    let mut triangles =
        Triangles { data, vertices, indices, uvs, tangents: vec![[1.0, 0.0, 0.0, 1.0]; indices.len()] };
    _ = bevy_mikktspace::generate_tangents(&mut triangles);
    triangles.tangents
}

struct Triangles<'a> {
    data: &'a MeshData,
    vertices: &'a [ShadedVertex],
    indices: &'a [u32],
    uvs: Vec<Vec2>,
    /// One for each corner.
    tangents: Vec<[f32; 4]>,
}

impl Triangles<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Triangles<'_> {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        let position = self.data.positions[self.vertices[self.vertex(face, corner)].position as usize];
        (position - self.data.positions[0]).as_vec3().to_array()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let normal = self.vertices[self.vertex(face, corner)].normal;
        if normal != Vec3::ZERO {
            return normal.to_array();
        }
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(self.position(face, corner)));
        (b - a).cross(c - a).normalize_or_zero().to_array()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.vertex(face, corner)].to_array()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[face * 3 + corner] = space.tangent_encoded();
        }
    }
}
