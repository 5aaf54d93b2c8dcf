//! Lays meshes out as GPU vertices and indices.

use std::ops::Range;

use glam::Vec3;
use pluck_core::asset::{Mesh, Part, Primitive, ShadedMesh};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    /// From the centre of the mesh's bounds, which keeps single precision enough.
    position: [f32; 3],
    /// The object's slot in the table. It lets one draw cover many objects.
    slot: u32,
    /// Ten bits an axis. The top two bits are clear for "flat".
    normal: u32,
    color: [u8; 4],
    precedence: f32,
    /// For a point, the first value is its size.
    uv: [f32; 2],
}

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm10_10_10_2, 3 => Unorm8x4, 4 => Float32, 5 => Float32x2];
}

/// A mesh, or as much of one as fits a buffer.
#[derive(Default)]
pub(super) struct Packed {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Each part with its indices; for points, with its vertices.
    pub parts: SmallVec<[(Part, Range<u32>); 1]>,
}

pub(crate) fn elements_per(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Triangle => 3,
        Primitive::Line => 2,
        Primitive::Point => 1,
    }
}

pub(super) fn pack(mesh: &Mesh, slot: u32, page_bytes: usize) -> SmallVec<[Packed; 1]> {
    let packer = Packer {
        mesh,
        shaded: ShadedMesh::new(mesh, true),
        center: mesh.bounds().center(),
        precedence: mesh.precedence() as f32,
        slot,
    };
    let points = mesh.count(Primitive::Point);
    let shared = if points < mesh.primitive_count() as usize { packer.shaded.vertices.len() } else { 0 };
    let index_count = mesh.triangle_count() as usize * 3 + mesh.count(Primitive::Line) * 2;
    if (shared + points) * size_of::<Vertex>() <= page_bytes && index_count * 4 <= page_bytes {
        let vertices = (0..shared as u32).map(|index| packer.vertex(index)).collect();
        let whole = Packed { vertices, indices: Vec::with_capacity(index_count), parts: SmallVec::new() };
        return smallvec![packer.fill(whole, 0..mesh.primitive_count(), |_, index| index)];
    }
    // Even if no vertex is shared, this many primitives fit.
    let step = (page_bytes / (3 * size_of::<Vertex>())) as u32;
    let count = mesh.primitive_count();
    let segment = |index: u32| packer.segment(index * step..(index * step).saturating_add(step).min(count));
    (0..count.div_ceil(step)).into_par_iter().map(segment).collect::<Vec<_>>().into()
}

struct Packer<'a> {
    mesh: &'a Mesh,
    shaded: ShadedMesh,
    center: glam::DVec3,
    precedence: f32,
    slot: u32,
}

impl Packer<'_> {
    /// Some primitives, with only the vertices that they need.
    fn segment(&self, primitives: Range<u32>) -> Packed {
        let corners =
            primitives.clone().flat_map(|primitive| self.shaded.primitive_vertices(self.mesh, primitive));
        let (low, high) = corners.fold((u32::MAX, 0), |(low, high), index| (low.min(index), high.max(index)));
        // Mostly they lie together, and can be taken as a block.
        if self.mesh.count(Primitive::Point) == 0 && ((high - low) as usize) < primitives.len() * 2 {
            let block = Packed {
                vertices: (low..=high).map(|index| self.vertex(index)).collect(),
                ..Packed::default()
            };
            return self.fill(block, primitives, |_, index| index - low);
        }
        let mut renumbered = FxHashMap::default();
        self.fill(Packed::default(), primitives, |vertices, index| {
            *renumbered.entry(index).or_insert_with(|| {
                vertices.push(self.vertex(index));
                vertices.len() as u32 - 1
            })
        })
    }

    fn fill(
        &self,
        mut packed: Packed,
        primitives: Range<u32>,
        mut number: impl FnMut(&mut Vec<Vertex>, u32) -> u32,
    ) -> Packed {
        let Packed { vertices, indices, parts } = &mut packed;
        for part in self.mesh.parts() {
            let range = part.range.start.max(primitives.start)..part.range.end.min(primitives.end);
            if range.is_empty() {
                continue;
            }
            let corners = range.clone().map(|primitive| self.shaded.primitive_vertices(self.mesh, primitive));
            let start =
                if part.primitive == Primitive::Point { vertices.len() } else { indices.len() } as u32;
            match part.primitive {
                Primitive::Triangle => {
                    corners.for_each(|corners| indices.extend(corners.map(|i| number(vertices, i))))
                }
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
        packed
    }

    #[inline]
    fn vertex(&self, index: u32) -> Vertex {
        let (vertex, data) = (&self.shaded.vertices[index as usize], self.mesh.data());
        let bits = (vertex.normal * 511.0 + 512.0).as_uvec3();
        let color = data.colors.get(vertex.position as usize).filter(|color| color[3] >= 0.0);
        Vertex {
            position: (data.positions[vertex.position as usize] - self.center).as_vec3().to_array(),
            slot: self.slot,
            precedence: self.precedence,
            normal: if vertex.normal == Vec3::ZERO {
                0
            } else {
                bits.x | bits.y << 10 | bits.z << 20 | 3 << 30
            },
            color: color.map_or([255; 4], |color| color.map(|channel| (channel * 255.0 + 0.5) as u8)),
            uv: vertex.uv.to_array(),
        }
    }
}
