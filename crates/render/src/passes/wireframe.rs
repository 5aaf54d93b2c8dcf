//! The edges of polygons, within a fixed amount of memory.

use rayon::prelude::*;
use wgpu::PrimitiveTopology::LineList;

use super::lines::{Pen, Sketch};
use crate::Gpu;
use crate::mirror::Mirror;

/// Past this many corners, faces are skipped evenly. A corner takes at most 28 bytes, and about 8
/// where faces share their vertices.
const MAX_CORNERS: usize = 8 << 20;

/// One face in this many has its edges drawn.
pub(crate) fn stride(mirror: &Mirror) -> usize {
    let corners: usize = mirror.live_objects().map(|(_, object)| object.mesh.data().corners.len()).sum();
    corners.div_ceil(MAX_CORNERS).max(1)
}

pub(crate) fn sketch(gpu: &Gpu, mirror: &Mirror, color: [u8; 4]) -> Sketch {
    let (mut sketch, stride, mut faces_before) = (Sketch::new(gpu, LineList), stride(mirror), 0_usize);
    for (slot, object) in mirror.live_objects() {
        let (pen, data) = (Pen::on_object(slot, object, color), object.mesh.data());
        let first_face = faces_before.next_multiple_of(stride) - faces_before;
        let mut edges: Vec<_> = data.sides_of((first_face..data.face_count()).step_by(stride)).collect();
        edges.par_sort_unstable();
        edges.dedup();
        sketch.indexed(pen, &data.positions, &edges);
        faces_before += data.face_count();
    }
    sketch.finish()
}
