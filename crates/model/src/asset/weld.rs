//! Which of a mesh's positions are one vertex.

use crate::asset::Mesh;
use crate::geometry::PointGrid;
use crate::hash::hash_point;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// For each position, the first one with the same coordinates. Exporters repeat positions at seams.
pub fn first_occurrences(positions: &[DVec3]) -> Vec<u32> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let numbered = positions.iter().zip(0..);
    numbered.map(|(&position, index)| *firsts.entry(hash_point(position)).or_insert(index)).collect()
}

/// How far apart rounding may have put two copies of one of a mesh's vertices.
pub fn rounding_in(mesh: &Mesh) -> f64 {
    let (bounds, size) = (mesh.bounds(), mesh.bounds().diagonal());
    // Six decimals, or single precision far from the origin.
    let usual = (bounds.min.abs().max(bounds.max.abs()).max_element() * 2.5e-7).max(2e-6);
    usual.max(2.0 * mesh.rounding()).clamp(size * 2e-6, size * 2e-4)
}

/// Gives each of `vertices` that lies within `tolerance` of another vertex that one's number in
/// `vertex_of`. Returns whether there was any.
pub fn join_near(positions: &[DVec3], vertex_of: &mut [u32], vertices: &[u32], tolerance: f64) -> bool {
    let (mut grid, mut kept, mut merged_into) = (PointGrid::new(tolerance), Vec::new(), FxHashMap::default());
    for &vertex in vertices {
        match grid.nearest(positions[vertex as usize]) {
            Some(target) => _ = merged_into.insert(vertex, kept[target]),
            None => {
                grid.push(positions[vertex as usize]);
                kept.push(vertex);
            }
        }
    }
    // The rest of the mesh keeps its own vertices, but may have the original of a stray face's.
    let mut is_other: Vec<_> = vertex_of.iter().zip(0..).map(|(&vertex, own)| vertex == own).collect();
    vertices.iter().for_each(|&vertex| is_other[vertex as usize] = false);
    let mut originals = FxHashMap::default();
    for other in (0..positions.len()).filter(|&position| is_other[position]) {
        originals.extend(grid.nearest(positions[other]).map(|stray| (kept[stray], other as u32)));
    }
    if merged_into.is_empty() && originals.is_empty() {
        return false;
    }
    for vertex in vertex_of {
        let target = merged_into.get(vertex).unwrap_or(vertex);
        *vertex = *originals.get(target).unwrap_or(target);
    }
    true
}
