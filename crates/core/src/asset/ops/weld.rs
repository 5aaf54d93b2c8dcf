use glam::DVec3;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

/// For each position, the first one with the same coordinates. Exporters repeat positions at seams.
pub(super) fn first_twins(positions: &[DVec3]) -> Vec<u32> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let twins = positions.iter().zip(0..).map(|(&position, index)| {
        // Adding zero turns -0 into 0. Round coordinates differ in too few bits for Fx alone.
        *firsts.entry(xxh3_128(bytemuck::bytes_of(&(position + 0.0)))).or_insert(index)
    });
    twins.collect()
}
