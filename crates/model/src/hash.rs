//! Well-mixed hashes, for keys and sums that must not collide in practice.

use glam::DVec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// Sums of these are equal only for the same numbers, in whatever order.
#[inline]
pub fn hash_number(number: impl Into<u64>) -> u64 {
    xxh3_64(&number.into().to_le_bytes())
}

/// A key for a point. Round coordinates differ in too few bits for Fx alone.
#[inline]
pub fn hash_point(point: DVec3) -> u128 {
    // Adding zero turns -0 into 0.
    xxh3_128(bytemuck::bytes_of(&(point + 0.0)))
}
