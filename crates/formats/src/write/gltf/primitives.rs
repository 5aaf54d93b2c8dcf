//! One part of a mesh as a glTF primitive, with only the vertices that it uses.

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};
use pluck_model::asset::{
    Array, Attribute, ComponentType, Deformers, Material, Mesh, MeshData, Part, Primitive, ShadedMesh,
    ShadedVertex, Storage, linear_from_srgb,
};
use pluck_model::geometry::normal_matrix;
use smallvec::SmallVec;

use super::rounding::Rounding;
use super::tangents;
use super::vertices::{Column, UNUSED, Vertices};
use crate::read::number::finite_vector;

/// A mesh with a transform in its vertices.
pub(super) struct Geometry<'a> {
    pub mesh: &'a Mesh,
    pub baked: &'a DAffine3,
    /// For each material slot.
    pub needs: SmallVec<[Needs; 4]>,
}

/// What glTF wants of a primitive for its materials' sake, even if the mesh lacks it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    uv_sets: u8,
    /// The set of texture coordinates that they follow.
    tangents: Option<u8>,
}

impl Needs {
    pub(super) fn of(material: &Material) -> Self {
        let all =
            || std::iter::once(material).chain(material.variants.iter().map(|variant| &*variant.material));
        let maps = all().flat_map(|material| &material.maps).filter(|map| map.image.is_some());
        Self {
            uv_sets: maps.map(|map| map.uv_set() as u8 + 1).max().unwrap_or(0),
            tangents: all().find_map(tangents::set_needed_by).map(|set| set as u8),
        }
    }
}

impl Vertices {
    /// One for each of the mesh's parts.
    pub(super) fn of(geometry: &Geometry, is_compressed: bool) -> Vec<Self> {
        let shaded = ShadedMesh::new(geometry.mesh, true);
        let mut places = vec![UNUSED; shaded.vertices.len()];
        let of_part = |part: &Part| {
            let (mut vertices, mut indices) = gather(geometry, &shaded, part, &mut places);
            let tangents = missing_tangents(geometry, part, &mut vertices, &mut indices);
            let mut this =
                Self { kind: part.primitive, attributes: Vec::new(), targets: Vec::new(), indices };
            this.attributes.extend(tangents.map(|array| Column::new("TANGENT", array)));
            this.add_attributes(geometry, part, &vertices);
            this.normalize_weights();
            this.add_targets(geometry, &vertices);
            if is_compressed {
                // One step for all parts, so that no crack opens between them.
                let size = geometry.mesh.bounds().transformed(geometry.baked).size();
                this.compress(Rounding::for_range(size.max_element() as f32));
            }
            this
        };
        geometry.mesh.parts().iter().map(of_part).collect()
    }

    fn add_attributes(&mut self, geometry: &Geometry, part: &Part, vertices: &[ShadedVertex]) {
        let (data, baked) = (geometry.mesh.data(), geometry.baked);
        let position = |vertex: &ShadedVertex| {
            baked.transform_point3(data.positions[vertex.position as usize]).as_vec3().to_array()
        };
        self.attributes.push(Column::new("POSITION", collect(vertices, position)));
        if vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO) {
            let turn = normal_matrix(&baked.matrix3);
            let normal = |vertex: &ShadedVertex| {
                (turn * vertex.normal.as_dvec3()).normalize_or(DVec3::Y).as_vec3().to_array()
            };
            self.attributes.push(Column::new("NORMAL", collect(vertices, normal)));
        }
        let colors = || vertices.iter().filter_map(|vertex| data.colors.get(vertex.position as usize));
        if colors().any(|&color| color != MeshData::NO_COLOR) {
            let color = |vertex: &ShadedVertex| linear_color(data.colors[vertex.position as usize]);
            let has_alpha = geometry.mesh.has_vertex_alpha();
            let array = if has_alpha {
                collect(vertices, color)
            } else {
                collect(vertices, |vertex| [0, 1, 2].map(|part| color(vertex)[part]))
            };
            self.attributes.push(Column::new("COLOR_0", array));
        }
        for Attribute { name, array } in &data.attributes {
            if !self.has(name)
                && name != Deformers::DUAL_SHARE
                && let Some(array) = further_attribute(name, array, vertices, &baked.matrix3)
            {
                self.attributes.push(Column::new(name, array));
            }
        }

        // The sets of a kind must be numbered without a gap.
        let highest = |columns: &[Column], stem: &str| {
            columns.iter().filter_map(|column| column.name.strip_prefix(stem)?.parse::<u8>().ok()).max()
        };
        let needed_sets = geometry.needs[part.material as usize].uv_sets;
        let has_uvs = vertices.iter().any(|vertex| vertex.uv != Vec2::ZERO);
        let uv_sets = highest(&self.attributes, "TEXCOORD_").unwrap_or(0).max(needed_sets.saturating_sub(1));
        if has_uvs || uv_sets > 0 || needed_sets > 0 {
            self.fill_sets("TEXCOORD_", uv_sets, || collect(vertices, |vertex| from_top(vertex.uv)));
        }
        if let Some(last) = highest(&self.attributes, "COLOR_") {
            self.fill_sets("COLOR_", last, || collect(vertices, |_| [1.0; 3]));
        }
    }

    fn fill_sets(&mut self, stem: &str, last: u8, filler: impl Fn() -> Array) {
        for name in (0..=last).map(|set| format!("{stem}{set}")) {
            if !self.has(&name) {
                self.attributes.push(Column::new(name, filler()));
            }
        }
    }

    /// Draco's rounding, and some exporters, leave joint weights that don't add up to one.
    fn normalize_weights(&mut self) {
        let sets = self.attributes.iter_mut().filter(|column| column.name.starts_with("WEIGHTS_"));
        let mut sets: Vec<_> = sets.map(|column| &mut column.array).collect();
        if sets.iter().any(|array| array.storage != Storage::FLOAT) {
            return;
        }
        for vertex in 0..sets.first().map_or(0, |array| array.len()) {
            let total: f32 = sets.iter().flat_map(|array| array.get(vertex)).flatten().sum();
            if total.is_normal() && (total - 1.0).abs() > f32::EPSILON {
                for array in &mut sets {
                    for weight in &mut array.values[vertex * array.width..][..array.width] {
                        *weight /= total;
                    }
                }
            }
        }
    }

    fn add_targets(&mut self, geometry: &Geometry, vertices: &[ShadedVertex]) {
        let linear = geometry.baked.matrix3;
        for target in &geometry.mesh.data().morph_targets {
            let mut columns = Vec::new();
            for Attribute { name, array } in target.iter().filter(|attribute| self.has(&attribute.name)) {
                let Some(mut offsets) = present(array, vertices) else { continue };
                offsets.storage = Storage::FLOAT;
                if linear != DMat3::IDENTITY
                    && offsets.width == 3
                    && ["POSITION", "NORMAL", "TANGENT"].contains(&&**name)
                {
                    let size = linear.determinant().abs().cbrt();
                    let matrix = match &**name {
                        "POSITION" => linear,
                        "NORMAL" => normal_matrix(&linear) / (size * size),
                        _ => linear / size,
                    };
                    for offset in offsets.values.chunks_exact_mut(3) {
                        finite_vector(matrix * Vec3::from_slice(offset).as_dvec3()).write_to_slice(offset);
                    }
                }
                columns.push(Column::new(name, offsets));
            }
            // Every primitive must have every target, and none may be empty.
            if columns.is_empty() {
                columns.push(Column::new("POSITION", collect(vertices, |_| [0.0; 3])));
            }
            self.targets.push(columns);
        }
    }
}

/// The vertices of a part in order of first use, and its indices. `places` is scratch space, all
/// [`UNUSED`] before and after.
fn gather(
    geometry: &Geometry,
    shaded: &ShadedMesh,
    part: &Part,
    places: &mut [u32],
) -> (Vec<ShadedVertex>, Vec<u32>) {
    let mesh = geometry.mesh;
    let is_flat = |vertex: u32| shaded.vertices[vertex as usize].normal == Vec3::ZERO;
    // Without normals a glTF surface is flat, so they are left out if all of it is.
    let with_normals = part.primitive == Primitive::Triangle
        && (geometry.needs[part.material as usize].tangents.is_some()
            || part.range.clone().flat_map(|t| shaded.primitive_vertices(mesh, t)).any(|v| !is_flat(v)));
    let order: &[usize] = match part.primitive {
        Primitive::Triangle if geometry.baked.matrix3.determinant() < 0.0 => &[0, 2, 1],
        Primitive::Triangle => &[0, 1, 2],
        Primitive::Line => &[0, 1],
        Primitive::Point => &[0],
    };
    let (mut vertices, mut used) = (Vec::<ShadedVertex>::new(), Vec::new());
    let mut indices = Vec::with_capacity(part.range.len() * order.len());
    for primitive in part.range.clone() {
        let corners = shaded.primitive_vertices(mesh, primitive);
        for number in order.iter().map(|&corner| corners[corner]) {
            let mut vertex = shaded.vertices[number as usize];
            if with_normals && is_flat(number) {
                let [a, b, c] = mesh.primitive_positions(primitive);
                vertex.normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
            }
            let place = &mut places[number as usize];
            if vertices.get(*place as usize).is_none_or(|known| known.normal != vertex.normal) {
                *place = vertices.len() as u32;
                vertices.push(vertex);
                used.push(number);
            }
            indices.push(*place);
        }
    }
    used.into_iter().for_each(|number| places[number as usize] = UNUSED);
    (vertices, indices)
}

fn missing_tangents(
    geometry: &Geometry,
    part: &Part,
    vertices: &mut Vec<ShadedVertex>,
    indices: &mut [u32],
) -> Option<Array> {
    let set =
        geometry.needs[part.material as usize].tangents.filter(|_| part.primitive == Primitive::Triangle)?;
    let (data, linear) = (geometry.mesh.data(), &geometry.baked.matrix3);
    if Attribute::find(&data.attributes, "TANGENT")
        .and_then(|stated| further_attribute("TANGENT", stated, vertices, linear))
        .is_some()
    {
        return None;
    }
    let mut array =
        Array::of_floats(4, tangents::generate(data, set.into(), vertices, indices).into_flattened());
    // The corners of a mirrored mesh have been reversed, which has turned the signs already.
    turn_tangents(&mut array, linear, 1.0);
    Some(array)
}

fn turn_tangents(array: &mut Array, linear: &DMat3, sign: f32) {
    for tangent in array.values.chunks_exact_mut(4) {
        (*linear * Vec3::from_slice(tangent).as_dvec3())
            .normalize_or(DVec3::X)
            .as_vec3()
            .write_to_slice(tangent);
        tangent[3] = tangent[3].signum() * sign;
    }
}

fn collect<const N: usize>(vertices: &[ShadedVertex], vector: impl Fn(&ShadedVertex) -> [f32; N]) -> Array {
    Array::of_vectors::<N>(vertices.iter().map(vector))
}

/// The vectors of `vertices`, with zeros for those that have none. `None` if none has one.
fn present(array: &Array, vertices: &[ShadedVertex]) -> Option<Array> {
    vertices.iter().find_map(|vertex| array.get(vertex.position as usize))?;
    let mut selected = array.select(vertices.iter().map(|vertex| vertex.position as usize));
    for vector in selected.values.chunks_exact_mut(array.width).filter(|vector| vector[0] == Array::ABSENT) {
        vector.fill(0.0);
    }
    Some(selected)
}

fn further_attribute(name: &str, array: &Array, vertices: &[ShadedVertex], linear: &DMat3) -> Option<Array> {
    let mut array = present(array, vertices)?;
    if array.storage.component_type.is_wide() {
        array = Array::of_floats(1, array.values.into_iter().step_by(array.width).collect());
    }
    // A point's fields may be infinite, and glTF's numbers may not.
    for value in &mut array.values {
        *value = value.clamp(f32::MIN, f32::MAX);
    }
    let Storage { component_type, normalized } = array.storage;
    let is_unsigned = matches!(component_type, ComponentType::U8 | ComponentType::U16);
    // Other types would need `KHR_mesh_quantization`.
    let is_allowed = name.starts_with('_')
        || (is_unsigned && normalized != name.starts_with("JOINTS_") && name != "TANGENT");
    if name.starts_with("JOINTS_") && !is_allowed {
        array.storage = Storage::plain(ComponentType::U16);
    } else if !is_allowed || !array.fits(array.storage) {
        array.storage = Storage::FLOAT;
    }
    if name == "TANGENT" {
        // Where only some vertices have one, a reader had better make its own.
        if array.width != 4 || array.values.chunks_exact(4).any(|tangent| tangent == [0.0; 4]) {
            return None;
        }
        turn_tangents(&mut array, linear, linear.determinant().signum() as f32);
    }
    Some(array)
}

/// glTF counts rows from the top of the image.
fn from_top(uv: Vec2) -> [f32; 2] {
    if uv.is_finite() { [uv.x, 1.0 - uv.y] } else { [0.0, 1.0] }
}

fn linear_color(color: [f32; 4]) -> [f32; 4] {
    if color == MeshData::NO_COLOR || color.iter().any(|part| part.is_nan()) {
        return [1.0; 4];
    }
    let [red, green, blue, alpha] = color;
    [linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), alpha.clamp(0.0, 1.0)]
}
