//! Compressed Gaussian splats, as SuperSplat writes them. Each run of 256 vertices has a `chunk`
//! row with its bounds, and a vertex holds fractions of those, packed into 32-bit words.

use glam::DVec3;

use super::row::Row;

const VERTICES_PER_CHUNK: usize = 256;

/// The columns of a lowest and a highest vector.
#[derive(Clone, Copy)]
pub(super) struct BoundsColumns {
    pub(super) min: [usize; 3],
    pub(super) max: [usize; 3],
}

/// The centre and the base colour of one splat.
pub(super) struct Splat {
    pub(super) position: DVec3,
    pub(super) color: Option<[f32; 4]>,
}

#[derive(Default)]
pub(super) struct Chunks(Vec<Chunk>);

struct Chunk {
    position: Bounds,
    color: Bounds,
}

impl Chunks {
    /// Files of the first version have no bounds for colour.
    pub(super) fn push(&mut self, row: &Row, position: BoundsColumns, color: Option<BoundsColumns>) {
        let bounds =
            |columns: BoundsColumns| Bounds { min: row.vector(columns.min), max: row.vector(columns.max) };
        let color = color.map_or(Bounds { min: DVec3::ZERO, max: DVec3::ONE }, bounds);
        self.0.push(Chunk { position: bounds(position), color });
    }

    /// `None` if the vertex has no chunk.
    pub(super) fn unpack(&self, vertex: usize, position: u32, color: Option<u32>) -> Option<Splat> {
        let chunk = self.0.get(vertex / VERTICES_PER_CHUNK)?;
        let color = color.map(|word| chunk.color.at(fractions(word, [8, 8, 8])));
        let color = color.filter(|color| color.is_finite()).map(|color| color.clamp(DVec3::ZERO, DVec3::ONE));
        Some(Splat {
            position: chunk.position.at(fractions(position, [11, 10, 11])),
            color: color.map(|color| color.as_vec3().extend(1.0).to_array()),
        })
    }
}

struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    fn at(&self, fractions: DVec3) -> DVec3 {
        self.min + (self.max - self.min) * fractions
    }
}

/// Three fields of the given widths, from the highest bit down, each from 0 to 1.
fn fractions(word: u32, widths: [u32; 3]) -> DVec3 {
    let mut shift = u32::BITS;
    DVec3::from(widths.map(|width| {
        shift -= width;
        let highest = (1 << width) - 1;
        f64::from((word >> shift) & highest) / f64::from(highest)
    }))
}
