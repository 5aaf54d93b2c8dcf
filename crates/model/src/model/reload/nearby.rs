//! Pairs up boxes that are in nearly the same place.

use glam::DVec3;

use crate::geometry::Aabb;

/// Each box is compared with this many on either side of it in sorted order.
const WINDOW: usize = 48;
/// Along no row of a regular grid, so that the boxes of one spread out.
const SORT_AXIS: DVec3 = DVec3::new(0.754_877_666, 0.569_840_291, 0.324_717_957);

/// Within this share of their size, two boxes are the same but for the rounding of another exporter.
pub(super) const SAME: f64 = 1e-3;

/// How far two boxes' corners are apart, as a share of the larger one's size.
pub(super) fn mismatch(a: &Aabb, b: &Aabb) -> f64 {
    let gap = a.min.distance(b.min).max(a.max.distance(b.max));
    if gap == 0.0 { 0.0 } else { gap / a.diagonal().max(b.diagonal()) }
}

/// Pairs of numbers from `left` and `right` whose boxes' mismatch is within `limit` and which
/// `suit` each other. The best pairs are made first, and no number is in two.
pub(super) fn pairs(
    left: impl Iterator<Item = (usize, Aabb)>,
    right: impl Iterator<Item = (usize, Aabb)>,
    limit: f64,
    suit: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let along = |bounds: &Aabb| bounds.center().dot(SORT_AXIS);
    let mut left: Vec<_> = left.map(|(number, bounds)| (along(&bounds), number, bounds)).collect();
    left.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut candidates = Vec::new();
    for (number, bounds) in right {
        let middle = left.partition_point(|other| other.0 < along(&bounds));
        for (_, other, other_bounds) in &left[middle.saturating_sub(WINDOW)..left.len().min(middle + WINDOW)]
        {
            let mismatch = mismatch(&bounds, other_bounds);
            if mismatch <= limit && suit(*other, number) {
                candidates.push((mismatch, *other, number));
            }
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut left_taken, mut right_taken) =
        (rustc_hash::FxHashSet::default(), rustc_hash::FxHashSet::default());
    let free = candidates.into_iter().map(|(_, left, right)| (left, right)).filter(|&(left, right)| {
        !left_taken.contains(&left) && right_taken.insert(right) && left_taken.insert(left)
    });
    free.collect()
}
