//! The box round some points, and splitting them in space.

use glam::Vec3;
use pluck_model::geometry::longest_axis;

/// Splits `items` at their median, across the longest side of the box round them.
pub(super) fn halves<T>(items: &mut [T], place: impl Fn(&T) -> Vec3) -> [&mut [T]; 2] {
    let (axis, half) = (longest_axis(items.iter().step_by(61).map(&place)), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    items.split_at_mut(half).into()
}

/// The lowest and the highest corner.
pub(super) fn bounds_of(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
