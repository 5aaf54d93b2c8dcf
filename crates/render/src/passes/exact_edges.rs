//! The edges of CAD models, within a fixed amount of memory.

use rayon::prelude::*;
use wgpu::PrimitiveTopology::LineList;

use super::lines::{Pen, Sketch};
use crate::Gpu;
use crate::mirror::Mirror;

/// Past this many, the smallest objects go without their edges. A segment takes 32 bytes.
const MAX_SEGMENTS: usize = 1 << 20;
const COLOR: [u8; 4] = [14, 16, 20, 190];

pub(crate) fn sketch(gpu: &Gpu, mirror: &Mirror) -> Sketch {
    let mut objects: Vec<_> = mirror.live_objects().filter(|(_, object)| object.mesh.is_exact()).collect();
    objects.sort_by(|(_, one), (_, other)| {
        other.mesh.bounds().diagonal().total_cmp(&one.mesh.bounds().diagonal())
    });
    let (mut sketch, mut segments) = (Sketch::new(gpu, LineList), 0);
    for some in objects.chunks(64) {
        let meshes: Vec<_> = some.iter().map(|(_, object)| &object.mesh).collect();
        meshes.par_iter().for_each(|mesh| _ = mesh.exact_edges());
        for &(slot, object) in some {
            let (pen, positions) = (Pen::on_object(slot, object, COLOR), &object.mesh.data().positions);
            for edge in object.mesh.exact_edges() {
                let points: Vec<_> =
                    edge.positions.iter().map(|&position| positions[position as usize]).collect();
                let indices: Vec<_> = (1..points.len() as u32).flat_map(|end| [end - 1, end]).collect();
                sketch.shape(pen, &points, &indices);
                segments += points.len() - 1;
            }
            if segments > MAX_SEGMENTS {
                return sketch.finish();
            }
        }
    }
    sketch.finish()
}
