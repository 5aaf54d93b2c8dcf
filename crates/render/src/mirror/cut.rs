//! The fills and lines of a section, on the GPU.

use std::ops::Range;

use glam::DVec3;
use pluck_model::camera::Cut;
use pluck_scene::scene::{NodeId, Revision, Scene};
use rustc_hash::FxHashMap;

use super::Mirror;
use crate::Gpu;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct FillVertex {
    position: [f32; 3],
    slot: u32,
    precedence: f32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct CutLine {
    ends: [[f32; 3]; 2],
    /// 1 if it has no fill beside it.
    is_alone: f32,
}

/// All that the buffers depend on.
#[derive(PartialEq)]
struct Key {
    cut: Cut,
    revision: Revision,
    origin: DVec3,
    layout: u64,
}

pub(crate) struct CutBuffers {
    key: Key,
    pub fills: Vec<Chunk>,
    pub lines: Vec<Chunk>,
    /// Each object's vertices, counted over all of `fills`.
    pub fill_of: FxHashMap<NodeId, Range<usize>>,
}

/// As many elements as fit a buffer.
pub(crate) struct Chunk {
    pub buffer: wgpu::Buffer,
    pub elements: Range<usize>,
}

impl CutBuffers {
    /// `old` itself, if nothing has changed.
    pub fn updated(old: Option<Self>, gpu: &Gpu, mirror: &Mirror, scene: &Scene, cut: Cut) -> Self {
        let key =
            Key { cut, revision: scene.revision(), origin: mirror.origin, layout: mirror.layout_revision };
        if let Some(old) = old.filter(|old| old.key == key) {
            return old;
        }
        let slices = scene.slices(&cut);
        let place = |point: DVec3| (point - mirror.origin).as_vec3().to_array();
        let (mut fills, mut lines, mut fill_of) = (Vec::new(), Vec::new(), FxHashMap::default());
        for node in slices.objects() {
            let Some(slot) = mirror.slot_of(node) else { continue };
            let (start, precedence) = (fills.len(), mirror.object(slot).mesh.precedence() as f32);
            for slice in slices.of(node) {
                let corners = slice.triangles.iter().flatten();
                fills.extend(corners.map(|&corner| FillVertex { position: place(corner), slot, precedence }));
                let outline_count: usize = slice.outlines.iter().map(Vec::len).sum();
                for (index, segment) in slice.segments().enumerate() {
                    let is_alone = index >= outline_count || !cut.is_filled;
                    lines.push(CutLine { ends: segment.map(place), is_alone: f32::from(is_alone) });
                }
            }
            fill_of.insert(node, start..fills.len());
        }
        Self { key, fills: chunks(gpu, &fills), lines: chunks(gpu, &lines), fill_of }
    }
}

fn chunks<T: bytemuck::Pod>(gpu: &Gpu, elements: &[T]) -> Vec<Chunk> {
    // Whole triangles.
    let length = gpu.page_bytes() / size_of::<T>() / 3 * 3;
    let chunk = |(index, part): (usize, &[T])| Chunk {
        buffer: gpu.buffer_with("section", bytemuck::cast_slice(part), wgpu::BufferUsages::VERTEX),
        elements: index * length..index * length + part.len(),
    };
    elements.chunks(length).enumerate().map(chunk).collect()
}
