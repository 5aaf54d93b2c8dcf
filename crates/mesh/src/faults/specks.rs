//! Small loose parts, such as the noise round a scan.

use pluck_model::asset::topology::{Topology, islands_of_faces};
use pluck_model::asset::{Mesh, MeshData};
use pluck_model::geometry::{Aabb, BoxTree, Frustum};
use rustc_hash::FxHashMap;

/// The size of the largest speck, as a share of the largest part's.
pub(crate) const SPECK_SHARE: f64 = 0.02;

/// The faces of each part that is at most `limit` across, and touches no larger one. A handle that
/// is sunk into its door is no speck, though they share no vertex. Nor is the largest part ever one.
pub fn specks(mesh: &Mesh, topology: &Topology, limit: Option<f64>) -> Vec<Vec<u32>> {
    let data = mesh.data();
    let island_of = islands_of_faces(data, topology);
    let bounds = bounds_of_islands(data, &island_of);
    let largest = bounds.iter().map(Aabb::diagonal).fold(0.0, f64::max);
    let limit = limit.unwrap_or(largest * SPECK_SHARE);
    let is_small: Vec<_> =
        bounds.iter().map(|bounds| bounds.diagonal() <= limit && bounds.diagonal() < largest).collect();
    let small: Vec<_> = (0..bounds.len()).filter(|&island| is_small[island]).collect();
    if small.is_empty() {
        return Vec::new();
    }

    let boxes: Vec<_> = small.iter().map(|&island| bounds[island].grown(largest * 1e-5)).collect();
    let (tree, mut is_loose) = (BoxTree::of(&boxes), is_small.clone());
    let is_of_a_large_part = |&triangle: &u32| !is_small[island_of[mesh.face_of(triangle)] as usize];
    for triangle in (0..mesh.triangle_count()).filter(is_of_a_large_part) {
        let corners = mesh.primitive_positions(triangle);
        tree.for_each_near(&Aabb::of_points(corners), |near| {
            let is_loose = &mut is_loose[small[near as usize]];
            *is_loose = *is_loose && Frustum::of_box(&boxes[near as usize]).clip(&corners).is_empty();
            true
        });
    }

    let mut faces = FxHashMap::<u32, Vec<u32>>::default();
    for (&island, face) in island_of.iter().zip(0..) {
        // A face that has collapsed is another kind of fault.
        if is_loose[island as usize] && bounds[island as usize].diagonal() > 0.0 {
            faces.entry(island).or_default().push(face);
        }
    }
    let mut specks: Vec<_> = faces.into_values().collect();
    specks.sort_unstable();
    specks
}

/// The box of each loose part. `island_of` has each face's.
pub fn bounds_of_islands(data: &MeshData, island_of: &[u32]) -> Vec<Aabb> {
    let mut bounds = Vec::new();
    for (face, &island) in island_of.iter().enumerate() {
        bounds.resize(bounds.len().max(island as usize + 1), Aabb::EMPTY);
        bounds[island as usize] = bounds[island as usize].union(data.face_bounds(face));
    }
    bounds
}
