//! Pooled vertex and index buffers.
//!
//! Each batch of new meshes fills pages of its own. Within a page the indices are sorted by
//! material, so the objects that share one lie end to end and take one draw.

use std::borrow::Cow;
use std::ops::Range;

use pluck_model::asset::{Part, Primitive};

use super::pack::Packed;
use crate::{DrawingProblem, Gpu};

pub(crate) struct Page {
    pub vertices: wgpu::Buffer,
    /// The sets of texture coordinates after the first, as far as any of its meshes has them.
    pub further_uvs: Vec<wgpu::Buffer>,
    /// If any of its meshes has them.
    pub tangents: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
}

/// Where a part of the mesh in `slot` went.
pub(super) struct Placed {
    pub slot: u32,
    pub page: u32,
    pub part: Part,
    pub elements: Range<u32>,
}

/// Uploads meshes, and returns their parts in drawing order. `rank` sorts parts within a page.
pub(super) fn upload<K: Ord>(
    gpu: &Gpu,
    pages: &mut Vec<Option<Page>>,
    problems: &mut Vec<DrawingProblem>,
    meshes: &[(u32, Packed)],
    rank: impl Fn(u32, &Part) -> K,
) -> Vec<Placed> {
    let mut placed = Vec::with_capacity(meshes.len());
    let mut rest = meshes;
    while !rest.is_empty() {
        let (mut vertex_bytes, mut index_bytes) = (0, 0);
        let fitting = rest.iter().take_while(|(_, mesh)| {
            vertex_bytes += size_of_val(&mesh.vertices[..]);
            index_bytes += size_of_val(&mesh.indices[..]);
            vertex_bytes.max(index_bytes) <= gpu.page_bytes()
        });
        let (batch, after) = rest.split_at(fitting.count().max(1));
        let placed_before = placed.len();
        let mut attempt = || {
            placed.truncate(placed_before);
            gpu.attempt(|| fill_page(gpu, batch, pages.len() as u32, &rank, &mut placed))
        };
        let page = attempt().or_else(|_| attempt());
        pages.push(page.map_err(|error| problems.push(DrawingProblem::GeometryLost(error))).ok());
        rest = after;
    }
    placed
}

/// A part of a mesh, on its way into a page.
struct PendingPart<'a> {
    slot: u32,
    mesh: &'a Packed,
    /// Where the mesh starts in the page.
    first_vertex: u32,
    part: &'a Part,
    /// Its elements within the mesh.
    own: Range<u32>,
}

fn fill_page<K: Ord>(
    gpu: &Gpu,
    meshes: &[(u32, Packed)],
    page: u32,
    rank: impl Fn(u32, &Part) -> K,
    placed: &mut Vec<Placed>,
) -> Page {
    let mut parts = Vec::with_capacity(meshes.len());
    let (mut vertex_count, mut index_count) = (0, 0);
    for (slot, mesh) in meshes {
        for (part, own) in &mesh.parts {
            parts.push(PendingPart { slot: *slot, mesh, first_vertex: vertex_count, part, own: own.clone() });
        }
        vertex_count += mesh.vertices.len() as u32;
        index_count += mesh.indices.len();
    }
    parts.sort_by_cached_key(|pending| rank(pending.slot, pending.part));

    let vertices = vertex_buffer(gpu, "pooled vertices", meshes, |mesh| Cow::from(&mesh.vertices));
    let uv_sets = meshes.iter().map(|(_, mesh)| mesh.further_uvs.len()).max().unwrap_or(0);
    let uvs_of = |set| vertex_buffer(gpu, "pooled texture coordinates", meshes, |mesh| mesh.uvs_of_set(set));
    let further_uvs = (1..=uv_sets).map(uvs_of).collect();
    let has_tangents = meshes.iter().any(|(_, mesh)| !mesh.tangents.is_empty());
    let tangents =
        has_tangents.then(|| vertex_buffer(gpu, "pooled tangents", meshes, Packed::tangents_or_zeros));
    let mut indices = Filler::new(gpu, "pooled indices", index_count * 4, wgpu::BufferUsages::INDEX);
    let mut scratch = Vec::new();
    for PendingPart { slot, mesh, first_vertex, part, own } in parts {
        let start = if part.primitive == Primitive::Point {
            first_vertex + own.start
        } else {
            let start = (indices.filled / 4) as u32;
            for block in mesh.indices[own.start as usize..own.end as usize].chunks(1 << 14) {
                scratch.clear();
                scratch.extend(block.iter().map(|index| index + first_vertex));
                indices.push(bytemuck::cast_slice(&scratch));
            }
            start
        };
        placed.push(Placed { slot, page, part: part.clone(), elements: start..start + own.len() as u32 });
    }
    Page { vertices, further_uvs, tangents, indices: indices.finish() }
}

/// One attribute of all the meshes' vertices, end to end.
fn vertex_buffer<T: bytemuck::Pod>(
    gpu: &Gpu,
    label: &str,
    meshes: &[(u32, Packed)],
    values_of: impl Fn(&Packed) -> Cow<'_, [T]>,
) -> wgpu::Buffer {
    let count: usize = meshes.iter().map(|(_, mesh)| mesh.vertices.len()).sum();
    let mut filler = Filler::new(gpu, label, count * size_of::<T>(), wgpu::BufferUsages::VERTEX);
    meshes.iter().for_each(|(_, mesh)| filler.push(bytemuck::cast_slice(&values_of(mesh))));
    filler.finish()
}

/// Writes a new buffer from front to back, through its mapping.
struct Filler {
    buffer: wgpu::Buffer,
    /// `None` if the device has refused the buffer.
    mapped: Option<wgpu::BufferViewMut>,
    filled: usize,
}

impl Filler {
    fn new(gpu: &Gpu, label: &str, bytes: usize, usage: wgpu::BufferUsages) -> Self {
        let buffer = gpu.mapped_buffer(label, bytes, usage);
        Self { mapped: buffer.get_mapped_range_mut(..).ok(), buffer, filled: 0 }
    }

    fn push(&mut self, bytes: &[u8]) {
        if let Some(mapped) = &mut self.mapped {
            mapped.slice(self.filled..self.filled + bytes.len()).copy_from_slice(bytes);
        }
        self.filled += bytes.len();
    }

    fn finish(self) -> wgpu::Buffer {
        if self.mapped.map(drop).is_some() {
            self.buffer.unmap();
        }
        self.buffer
    }
}
