//! Lays meshes out as GPU vertices and indices.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec3;
use pluck_model::asset::{Mesh, Part, Primitive, ShadedMesh};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::deform::Deformer;
use crate::passes::pipeline::buffer_of;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    /// From the centre of the mesh's bounds, which keeps single precision enough.
    position: [f32; 3],
    /// The object's slot in the table. It lets one draw cover many objects.
    /// A [deformed](super::deform) vertex has its object's block here, and its own record for its precedence.
    slot: u32,
    /// Ten bits an axis. The top two bits are clear for "flat".
    normal: u32,
    /// An alpha of 0 stands for no colour.
    color: [u8; 4],
    precedence: f32,
    /// For a point, the first value is its size.
    uv: [f32; 2],
}

/// Further sets of texture coordinates than this are not drawn.
const MAX_UV_SET: u32 = 7;

/// With the handedness. All zero for none.
pub(super) type Tangent = [i16; 4];

/// What a pipeline reads beside a [`Vertex`], from buffers that follow in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ExtraAttributes {
    pub further_uvs: bool,
    pub tangents: bool,
}

impl Vertex {
    /// The layouts of the vertex buffers. An attribute without a buffer reads the first set of
    /// texture coordinates.
    pub fn layouts(
        step_mode: wgpu::VertexStepMode,
        extra: ExtraAttributes,
    ) -> Vec<wgpu::VertexBufferLayout<'static>> {
        const OWN: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm10_10_10_2, 3 => Unorm8x4, 4 => Float32, 5 => Float32x2];
        const FURTHER_UVS: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![6 => Float32x2];
        const TANGENTS: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![7 => Snorm16x4];
        static WITH_STAND_INS: [wgpu::VertexAttribute; 8] = [
            wgpu::VertexAttribute { shader_location: 6, ..OWN[5] },
            OWN[0],
            OWN[1],
            OWN[2],
            OWN[3],
            OWN[4],
            OWN[5],
            wgpu::VertexAttribute { shader_location: 7, ..OWN[5] },
        ];
        let own = &WITH_STAND_INS[usize::from(extra.further_uvs)..8 - usize::from(extra.tangents)];
        let mut layouts = vec![buffer_of::<Self>(step_mode, own)];
        if extra.further_uvs {
            layouts.push(buffer_of::<[f32; 2]>(step_mode, &FURTHER_UVS));
        }
        if extra.tangents {
            layouts.push(buffer_of::<Tangent>(step_mode, &TANGENTS));
        }
        layouts
    }
}

/// A mesh, or as much of one as fits a buffer.
#[derive(Default)]
pub(super) struct Packed {
    pub vertices: Vec<Vertex>,
    /// The sets of texture coordinates after the first, each with one for every vertex.
    pub further_uvs: Vec<Vec<[f32; 2]>>,
    /// Empty, or one for every vertex.
    pub tangents: Vec<Tangent>,
    pub indices: Vec<u32>,
    /// Each part with its indices; for points, with its vertices.
    pub parts: SmallVec<[(Part, Range<u32>); 1]>,
}

impl Packed {
    pub fn tangents_or_zeros(&self) -> Cow<'_, [Tangent]> {
        if self.tangents.is_empty() {
            vec![[0; 4]; self.vertices.len()].into()
        } else {
            (&self.tangents).into()
        }
    }

    /// The first set stands in for one that the mesh lacks.
    pub fn uvs_of_set(&self, set: usize) -> Cow<'_, [[f32; 2]]> {
        self.further_uvs
            .get(set - 1)
            .map_or_else(|| self.vertices.iter().map(|vertex| vertex.uv).collect(), Cow::from)
    }
}

pub(crate) fn elements_per(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Triangle => 3,
        Primitive::Line => 2,
        Primitive::Point => 1,
    }
}

pub(super) fn pack(
    mesh: &Mesh,
    slot: u32,
    deformer: Option<&Deformer>,
    tangent_uv_set: Option<u32>,
    page_bytes: usize,
) -> SmallVec<[Packed; 1]> {
    // Worked out here, on all cores, and not when the draws first ask.
    mesh.has_backs(0);
    let mut shaded = ShadedMesh::new(mesh, true);
    let tangents = tangent_uv_set.map(|set| shaded.add_tangents(mesh, set)).unwrap_or_default();
    let packer = Packer { tangents, slot, deformer, ..Packer::new(mesh, &shaded) };
    let points = mesh.count(Primitive::Point);
    let shared = if points < mesh.primitive_count() as usize { packer.shaded.vertices.len() } else { 0 };
    let index_count = mesh.triangle_count() as usize * 3 + mesh.count(Primitive::Line) * 2;
    if (shared + points) * size_of::<Vertex>() <= page_bytes && index_count * 4 <= page_bytes {
        let vertices = (0..shared as u32).map(|index| packer.vertex(index)).collect();
        let whole = Packed { vertices, indices: Vec::with_capacity(index_count), ..Packed::default() };
        return smallvec![packer.fill(whole, 0..mesh.primitive_count(), |_, index| index)];
    }
    // Even if no vertex is shared, this many primitives fit.
    let step = (page_bytes / (3 * size_of::<Vertex>())) as u32;
    let count = mesh.primitive_count();
    let segment = |index: u32| packer.segment(index * step..(index * step).saturating_add(step).min(count));
    (0..count.div_ceil(step)).into_par_iter().map(segment).collect::<Vec<_>>().into()
}

/// One of a level of detail.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Those of a [`ShadedMesh`].
    pub vertices: [u32; 3],
    pub material: u32,
}

/// Sorts `triangles` by material, and packs them to be drawn as instances.
pub(super) fn pack_triangles(mesh: &Mesh, shaded: &ShadedMesh, triangles: &mut [Triangle]) -> Packed {
    triangles.sort_by_key(|triangle| triangle.material);
    let (packer, mut renumbered) = (Packer::new(mesh, shaded), FxHashMap::default());
    let mut packed = Packed { indices: Vec::with_capacity(triangles.len() * 3), ..Packed::default() };
    for run in triangles.chunk_by(|a, b| a.material == b.material) {
        let start = packed.indices.len() as u32;
        for index in run.iter().flat_map(|triangle| triangle.vertices) {
            packed.indices.push(packer.number_of(index, &mut packed.vertices, &mut renumbered));
        }
        let end = packed.indices.len() as u32;
        let part =
            Part { primitive: Primitive::Triangle, material: run[0].material, range: start / 3..end / 3 };
        packed.parts.push((part, start..end));
    }
    packed.vertices.shrink_to_fit();
    // These are drawn as instances, which name the slot. A deformed one needs to know each vertex's position.
    let position_of = |vertex: &Vertex| shaded.vertices[vertex.slot as usize].position;
    let positions: Vec<_> = packed.vertices.iter().map(position_of).collect();
    packed = packer.finish(packed);
    packed.vertices.iter_mut().zip(positions).for_each(|(vertex, position)| vertex.slot = position);
    packed
}

struct Packer<'a> {
    mesh: &'a Mesh,
    shaded: &'a ShadedMesh,
    tangents: Vec<glam::Vec4>,
    center: glam::DVec3,
    precedence: f32,
    slot: u32,
    deformer: Option<&'a Deformer>,
}

impl<'a> Packer<'a> {
    fn new(mesh: &'a Mesh, shaded: &'a ShadedMesh) -> Self {
        let (center, precedence) = (mesh.bounds().center(), mesh.precedence() as f32);
        Self { mesh, shaded, tangents: Vec::new(), center, precedence, slot: 0, deformer: None }
    }

    /// Some primitives, with only the vertices that they need.
    fn segment(&self, primitives: Range<u32>) -> Packed {
        let corners =
            primitives.clone().flat_map(|primitive| self.shaded.primitive_vertices(self.mesh, primitive));
        let (low, high) = corners.fold((u32::MAX, 0), |(low, high), index| (low.min(index), high.max(index)));
        // Mostly they lie together, and can be taken as a block.
        if self.mesh.count(Primitive::Point) == 0 && ((high - low) as usize) < primitives.len() * 2 {
            let vertices = (low..=high).map(|index| self.vertex(index)).collect();
            return self.fill(Packed { vertices, ..Packed::default() }, primitives, |_, index| index - low);
        }
        let mut renumbered = FxHashMap::default();
        self.fill(Packed::default(), primitives, |vertices, index| {
            self.number_of(index, vertices, &mut renumbered)
        })
    }

    /// A vertex's place among `vertices`, to which it is added if it is new.
    fn number_of(&self, index: u32, vertices: &mut Vec<Vertex>, numbers: &mut FxHashMap<u32, u32>) -> u32 {
        *numbers.entry(index).or_insert_with(|| {
            vertices.push(self.vertex(index));
            vertices.len() as u32 - 1
        })
    }

    fn fill(
        &self,
        mut packed: Packed,
        primitives: Range<u32>,
        mut number: impl FnMut(&mut Vec<Vertex>, u32) -> u32,
    ) -> Packed {
        let Packed { vertices, indices, parts, .. } = &mut packed;
        for part in self.mesh.parts() {
            let range = part.range.start.max(primitives.start)..part.range.end.min(primitives.end);
            if range.is_empty() {
                continue;
            }
            let corners = range.clone().map(|primitive| self.shaded.primitive_vertices(self.mesh, primitive));
            let start =
                if part.primitive == Primitive::Point { vertices.len() } else { indices.len() } as u32;
            match part.primitive {
                Primitive::Triangle => corners
                    .for_each(|corners| indices.extend(corners.into_iter().map(|i| number(vertices, i)))),
                Primitive::Line => {
                    corners.for_each(|[a, b, _]| indices.extend([a, b].map(|i| number(vertices, i))))
                }
                Primitive::Point => {
                    let uv = [self.mesh.point_size() as f32, 0.0];
                    vertices.extend(corners.map(|[index, ..]| Vertex { uv, ..self.vertex(index) }));
                }
            }
            let elements = start..start + range.len() as u32 * elements_per(part.primitive);
            parts.push((Part { range, ..part.clone() }, elements));
        }
        self.finish(packed)
    }

    /// Adds the further attributes, and gives the vertices their slot.
    fn finish(&self, mut packed: Packed) -> Packed {
        let Packed { vertices, further_uvs, tangents, .. } = &mut packed;
        for uvs in (1..=MAX_UV_SET).map_while(|set| self.mesh.data().further_uvs(set)) {
            let position = |vertex: &Vertex| self.shaded.vertices[vertex.slot as usize].position;
            further_uvs.push(vertices.iter().map(|vertex| uvs(position(vertex)).to_array()).collect());
        }
        if !self.tangents.is_empty() {
            let rounded = |vertex: &Vertex| {
                self.tangents[vertex.slot as usize].to_array().map(|part| (part * 32_767.0) as i16)
            };
            tangents.extend(vertices.iter().map(rounded));
        }
        match self.deformer {
            Some(Deformer { block, records, .. }) => vertices.iter_mut().for_each(|vertex| {
                vertex.precedence =
                    records[self.shaded.vertices[vertex.slot as usize].position as usize] as f32;
                vertex.slot = *block;
            }),
            None => vertices.iter_mut().for_each(|vertex| vertex.slot = self.slot),
        }
        packed
    }

    /// Until [`Self::finish`] is done with it, its slot holds `index`.
    #[inline]
    fn vertex(&self, index: u32) -> Vertex {
        let (vertex, data) = (&self.shaded.vertices[index as usize], self.mesh.data());
        let bits = (vertex.normal * 511.0 + 512.0).as_uvec3();
        let color = data.colors.get(vertex.position as usize).filter(|color| color[3] >= 0.0);
        Vertex {
            position: (data.positions[vertex.position as usize] - self.center).as_vec3().to_array(),
            slot: index,
            precedence: self.precedence,
            normal: if vertex.normal == Vec3::ZERO {
                0
            } else {
                bits.x | bits.y << 10 | bits.z << 20 | 3 << 30
            },
            color: color.map_or([255, 255, 255, 0], |color| {
                let [red, green, blue, alpha] = color.map(|channel| (channel * 255.0 + 0.5) as u8);
                [red, green, blue, alpha.max(1)]
            }),
            uv: vertex.uv.to_array(),
        }
    }
}
