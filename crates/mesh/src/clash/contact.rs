//! How two triangles meet, when what is within a tolerance of a plane counts as in it.
//!
//! Rounding tilts the plane of a thin triangle, which far from that triangle is then off by much
//! more. So a crossing is confirmed where it happens.

use glam::DVec3;
use pluck_model::geometry::{Frustum, Plane, mean_of};

pub(crate) use super::body::Triangle;

pub(crate) enum Contact {
    /// Each passes through the other, along this segment.
    Crossing([DVec3; 2]),
    /// An edge of one lies in the other, along this segment.
    Edge([DVec3; 2]),
    /// They lie on each other round this point.
    Flat(DVec3),
    /// They only graze each other, if they meet at all.
    Slight,
}

/// `None` if they are surely apart.
pub(crate) fn between(one: &Triangle, other: &Triangle, tolerance: f64) -> Option<Contact> {
    if one.normal == DVec3::ZERO || other.normal == DVec3::ZERO {
        return None;
    }
    let (our_heights, their_heights) = (heights(one, other, tolerance)?, heights(other, one, tolerance)?);
    let is_in_one_plane = our_heights == DVec3::ZERO || their_heights == DVec3::ZERO;
    if is_in_one_plane || one.normal.dot(other.normal).abs() > 0.99 {
        let shared = Frustum::new(inner_sides(other, 2.0 * tolerance)).clip(&one.corners);
        if is_in_one_plane || shared.iter().all(|&point| other.height_of(point).abs() <= tolerance) {
            return Some(if shared.len() >= 3 { Contact::Flat(mean_of(&shared)) } else { Contact::Slight });
        }
    }
    let Some(way) = one.normal.cross(other.normal).try_normalize() else { return Some(Contact::Slight) };
    let place = |point: DVec3| (point - one.corners[0]).dot(way);
    let [ours, theirs] = [(one, our_heights), (other, their_heights)].map(|(triangle, heights)| {
        let [from, to] = in_the_plane(triangle, heights);
        if place(from) <= place(to) { [from, to] } else { [to, from] }
    });
    let start = if place(ours[0]) > place(theirs[0]) { ours[0] } else { theirs[0] };
    let end = if place(ours[1]) < place(theirs[1]) { ours[1] } else { theirs[1] };
    let passes = |heights: DVec3| heights.min_element() < 0.0 && heights.max_element() > 0.0;
    let is_well_within =
        |triangle| inner_sides(triangle, tolerance).all(|side| side.side(start.midpoint(end)) > 0.0);
    match place(end) - place(start) {
        length if length < -tolerance => None,
        length if length <= 2.0 * tolerance => Some(Contact::Slight),
        _ if passes(our_heights) && passes(their_heights) && is_well_within(one) && is_well_within(other) => {
            Some(Contact::Crossing([start, end]))
        }
        _ => Some(Contact::Edge([start, end])),
    }
}

/// The heights of a triangle's corners over another's plane. `None` if all are on one side.
fn heights(triangle: &Triangle, base: &Triangle, tolerance: f64) -> Option<DVec3> {
    let heights = DVec3::from(triangle.corners.map(|corner| base.height_of(corner)));
    let meets = heights.min_element() <= tolerance && heights.max_element() >= -tolerance;
    meets.then(|| heights.map(|height| if height.abs() <= tolerance { 0.0 } else { height }))
}

/// The ends of what a triangle has in the plane over which its corners have these heights.
fn in_the_plane(triangle: &Triangle, heights: DVec3) -> [DVec3; 2] {
    let mut points = (0..3).filter_map(|corner| {
        let next = (corner + 1) % 3;
        let share = heights[corner] / (heights[corner] - heights[next]);
        match heights[corner] * heights[next] {
            _ if heights[corner] == 0.0 => Some(triangle.corners[corner]),
            ..0.0 => {
                Some(triangle.corners[corner] + (triangle.corners[next] - triangle.corners[corner]) * share)
            }
            _ => None,
        }
    });
    let first = points.next().unwrap_or(triangle.corners[0]);
    [first, points.next().unwrap_or(first)]
}

/// The planes that stand on a triangle, this far within its edges.
fn inner_sides(triangle: &Triangle, margin: f64) -> impl Iterator<Item = Plane> {
    (0..3).map(move |corner| {
        let (from, to) = (triangle.corners[corner], triangle.corners[(corner + 1) % 3]);
        let inward = triangle.normal.cross(to - from).normalize_or_zero();
        Plane::through(from + inward * margin, inward)
    })
}
