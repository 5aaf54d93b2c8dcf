//! Which of a mesh's positions are one vertex.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use crate::geometry::Aabb;

/// For each position, the first one with the same coordinates. Exporters repeat positions at seams.
pub(super) fn first_twins(positions: &[DVec3]) -> Vec<u32> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let twins = positions.iter().zip(0..).map(|(&position, index)| {
        // Adding zero turns -0 into 0. Round coordinates differ in too few bits for Fx alone.
        *firsts.entry(xxh3_128(bytemuck::bytes_of(&(position + 0.0)))).or_insert(index)
    });
    twins.collect()
}

/// How far apart rounding may have put two copies of a vertex in a mesh with these bounds.
pub(super) fn rounding_in(bounds: &Aabb) -> f64 {
    // Six decimals, or single precision far from the origin.
    let of_the_file = (bounds.min.abs().max(bounds.max.abs()).max_element() * 2.5e-7).max(2e-6);
    of_the_file.clamp(bounds.diagonal() * 2e-6, bounds.diagonal() * 2e-4)
}

/// For each of `vertices` that lies within `tolerance` of an earlier one, that one.
pub(super) fn near_twins(positions: &[DVec3], vertices: &[u32], tolerance: f64) -> FxHashMap<u32, u32> {
    let origin = vertices.first().map_or(DVec3::ZERO, |&first| positions[first as usize]);
    let cell_of = |point: DVec3| ((point - origin) / (8.0 * tolerance) + 0.5).floor().as_ivec3();
    let mut cells = FxHashMap::<_, SmallVec<[u32; 2]>>::default();
    let mut twins = FxHashMap::default();
    for &vertex in vertices {
        let position = positions[vertex as usize];
        let (low, high) = (cell_of(position - tolerance), cell_of(position + tolerance));
        let near_cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z])));
        let mut neighbours = near_cells.filter_map(|cell| cells.get(&cell)).flatten().copied();
        match neighbours.find(|&other| positions[other as usize].distance(position) <= tolerance) {
            Some(twin) => _ = twins.insert(vertex, twin),
            None => cells.entry(cell_of(position).to_array()).or_default().push(vertex),
        }
    }
    twins
}

/// A union-find forest over positions.
pub(super) struct Islands(pub Vec<u32>);

impl Islands {
    pub fn root(&mut self, mut position: u32) -> u32 {
        loop {
            let parent = self.0[position as usize];
            if parent == position {
                return position;
            }
            self.0[position as usize] = self.0[parent as usize];
            position = self.0[position as usize];
        }
    }

    pub fn connect(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
