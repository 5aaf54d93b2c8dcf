//! Measures of triangles, rings and other sets of points.

use glam::{DMat3, DVec3};

/// Along the triangle's normal, and twice as long as the triangle is large.
#[inline]
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// A unit vector, or zero if the triangle has no area.
#[inline]
pub fn normal_of(triangle: [DVec3; 3]) -> DVec3 {
    area_vector(triangle).normalize_or_zero()
}

#[inline]
pub fn area_of(triangle: [DVec3; 3]) -> f64 {
    area_vector(triangle).length() / 2.0
}

/// Each corner of a ring with the one after it, and the last with the first.
pub fn sides_of<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The mean of the points. It is no number if there are none.
#[inline]
pub fn mean_of(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// A vector times its own transpose.
#[inline]
pub fn outer_product(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The middle value, or the greater of the two in the middle.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
