//! One part of a mesh as a glTF primitive, with only the vertices that it uses.

use bytemuck::cast_slice;
use glam::{DVec3, Vec2, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::Geometry;
use super::document::Document;
use super::materials::linear;
use crate::asset::ops::normal_matrix;
use crate::asset::{CornerIndices, MeshData, Part, Primitive, ShadedMesh};

const UNUSED: u32 = u32::MAX;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Attributes that the part doesn't have are empty.
pub(super) struct Primitives {
    kind: Primitive,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Primitives {
    /// One for each of the mesh's parts.
    pub(super) fn of(geometry: &Geometry) -> Vec<Self> {
        let shaded = ShadedMesh::new(geometry.mesh, true);
        let mut places = vec![UNUSED; shaded.vertices.len()];
        geometry.mesh.parts().iter().map(|part| Self::of_part(geometry, &shaded, part, &mut places)).collect()
    }

    /// `places` is scratch space, all [`UNUSED`] before and after.
    fn of_part(geometry: &Geometry, shaded: &ShadedMesh, part: &Part, places: &mut [u32]) -> Self {
        let (mesh, data) = (geometry.mesh, geometry.mesh.data());
        let is_flat = |vertex: u32| shaded.vertices[vertex as usize].normal == Vec3::ZERO;
        let is_surface = part.primitive == Primitive::Triangle;
        // Without normals a glTF surface is flat, so they are left out if all of it is.
        let with_normals = is_surface
            && part.range.clone().flat_map(|t| shaded.primitive_vertices(mesh, t)).any(|v| !is_flat(v));
        let order: &[usize] = match part.primitive {
            Primitive::Triangle if geometry.baked.matrix3.determinant() < 0.0 => &[0, 2, 1],
            Primitive::Triangle => &[0, 1, 2],
            Primitive::Line => &[0, 1],
            Primitive::Point => &[0],
        };

        let (mut vertices, mut indices) = (Vec::new(), Vec::with_capacity(part.range.len() * order.len()));
        for primitive in part.range.clone() {
            let corners = shaded.primitive_vertices(mesh, primitive);
            for vertex in order.iter().map(|&corner| corners[corner]) {
                let mut normal = shaded.vertices[vertex as usize].normal;
                if with_normals && is_flat(vertex) {
                    let [a, b, c] = mesh.primitive_positions(primitive);
                    normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
                }
                let place = &mut places[vertex as usize];
                if vertices.get(*place as usize) != Some(&(vertex, normal)) {
                    *place = vertices.len() as u32;
                    vertices.push((vertex, normal));
                }
                indices.push(*place);
            }
        }
        vertices.iter().for_each(|&(vertex, _)| places[vertex as usize] = UNUSED);

        let with_uvs = geometry.is_textured || (is_surface && data.corner_uvs != CornerIndices::None);
        let wanted = |wanted: bool| if wanted { &vertices[..] } else { &[] }.iter();
        let position = |vertex: u32| shaded.vertices[vertex as usize].position as usize;
        let turn = normal_matrix(&geometry.baked.matrix3);
        Self {
            kind: part.primitive,
            positions: (wanted(true))
                .map(|&(vertex, _)| {
                    geometry.baked.transform_point3(data.positions[position(vertex)]).as_vec3()
                })
                .collect(),
            normals: (wanted(with_normals))
                .map(|&(_, normal)| (turn * normal.as_dvec3()).normalize_or(DVec3::Y).as_vec3())
                .collect(),
            uvs: wanted(with_uvs).map(|&(vertex, _)| from_top(shaded.vertices[vertex as usize].uv)).collect(),
            colors: wanted(!data.colors.is_empty())
                .map(|&(vertex, _)| color(data.colors[position(vertex)]))
                .collect(),
            indices,
        }
    }

    pub(super) fn add_to(&self, document: &mut Document) -> Accessors {
        let bounds =
            self.positions.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], &position| {
                [min.min(position), max.max(position)]
            });
        let mut attribute = |kind, width: usize, floats: &[f32], bounds: Option<[Vec3; 2]>| {
            let (buffer_view, byte_offset) =
                (!floats.is_empty()).then(|| document.add_array(width, cast_slice(floats)))?;
            let [min, max] = [0, 1].map(|end| bounds.map(|bounds| bounds[end].as_dvec3().to_array()));
            let count = floats.len() / width;
            Some(document.accessors.push(&Accessor {
                buffer_view,
                byte_offset,
                component_type: FLOAT,
                count,
                kind,
                min,
                max,
            }))
        };
        Accessors {
            kind: self.kind,
            attributes: [
                ("POSITION", attribute("VEC3", 3, cast_slice(&self.positions), Some(bounds))),
                ("NORMAL", attribute("VEC3", 3, cast_slice(&self.normals), None)),
                ("TEXCOORD_0", attribute("VEC2", 2, cast_slice(&self.uvs), None)),
                ("COLOR_0", attribute("VEC4", 4, cast_slice(&self.colors), None)),
            ],
            indices: self.add_indices(document),
        }
    }

    fn add_indices(&self, document: &mut Document) -> usize {
        // The largest value of each type is reserved for restarting strips.
        let (component_type, (buffer_view, byte_offset)) = if self.positions.len() <= usize::from(u16::MAX) {
            let short: Vec<_> = self.indices.iter().map(|&index| index as u16).collect();
            (UNSIGNED_SHORT, document.add_array(0, cast_slice(&short)))
        } else {
            (UNSIGNED_INT, document.add_array(0, cast_slice(&self.indices)))
        };
        let count = self.indices.len();
        let accessor = Accessor {
            buffer_view,
            byte_offset,
            component_type,
            count,
            kind: "SCALAR",
            min: None,
            max: None,
        };
        document.accessors.push(&accessor)
    }
}

/// glTF counts rows from the top of the image.
fn from_top(uv: Vec2) -> Vec2 {
    if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::Y }
}

fn color(color: [f32; 4]) -> [f32; 4] {
    if color == MeshData::NO_COLOR || color.iter().any(|part| part.is_nan()) {
        return [1.0; 4];
    }
    let [red, green, blue, alpha] = color;
    [linear(red), linear(green), linear(blue), alpha.clamp(0.0, 1.0)]
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    byte_offset: usize,
    component_type: u32,
    count: usize,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<[f64; 3]>,
}

/// Where a part's data is. Meshes that differ only in their materials share it.
pub(super) struct Accessors {
    kind: Primitive,
    attributes: [(&'static str, Option<usize>); 4],
    indices: usize,
}

impl Accessors {
    pub(super) fn primitive(&self, material: usize) -> Value {
        let attributes: Value =
            self.attributes.iter().filter_map(|&(name, accessor)| Some((name, accessor?))).collect();
        let mode = match self.kind {
            Primitive::Point => 0,
            Primitive::Line => 1,
            Primitive::Triangle => 4,
        };
        json!({ "attributes": attributes, "indices": self.indices, "material": material, "mode": mode })
    }
}
