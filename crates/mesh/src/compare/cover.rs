//! The pieces of one surface that don't lie on another.
//!
//! A polygon is probed at a point. If the other surface is there, the part over the triangle that it
//! has there is cut off, and the rest is probed in turn. So a hole of any size is found, in time that
//! follows the number of triangles and not the tolerance.

use glam::DVec3;
use pluck_model::geometry::{distance_to_triangle, mean_of, normal_of, sides_of};
use pluck_model::progress::Progress;
use smallvec::SmallVec;

use crate::surface::Surface;

/// A convex polygon.
pub(super) type Polygon = SmallVec<[DVec3; 8]>;

/// Hands `visit` each piece of `one` that is further than `reach` from `other`, until that returns false.
/// Returns whether it has come to the end.
pub(super) fn for_pieces_off(
    one: &Surface,
    other: &Surface,
    reach: f64,
    progress: &Progress,
    mut visit: impl FnMut(&[DVec3]) -> bool,
) -> bool {
    // Slivers could go on dividing each other. Past this many cuts, a piece counts by its probe.
    let mut cuts_left = 1000 + 40 * (one.triangles.len() + other.triangles.len());
    let mut pending = Vec::new();
    for triangle in &one.triangles {
        pending.push(Polygon::from_slice(triangle));
        while let Some(polygon) = pending.pop() {
            let is_off = match probe(&polygon, other, reach) {
                None => true,
                Some(under) if polygon.iter().all(|&corner| distance_to_triangle(corner, under) <= reach) => {
                    false
                }
                Some(_) if cuts_left == 0 => false,
                Some(under) => {
                    cuts_left -= 1;
                    let over = cut_round(polygon, under, reach, &mut pending);
                    let is_near = |&corner: &DVec3| {
                        distance_to_triangle(corner, under) <= reach || other.nearest(corner, reach).is_some()
                    };
                    if !over.iter().all(is_near) && !visit(&over) {
                        return false;
                    }
                    continue;
                }
            };
            if is_off && !visit(&polygon) {
                return false;
            }
        }
        if progress.is_cancelled() {
            return false;
        }
    }
    true
}

/// A triangle of `other` that some of `polygon` lies on.
fn probe(polygon: &[DVec3], other: &Surface, reach: f64) -> Option<[DVec3; 3]> {
    let middle = mean_of(polygon);
    let near_corners =
        || polygon.iter().find_map(|corner| other.nearest(corner.lerp(middle, 0.05), reach / 4.0));
    let found = other.nearest(middle, reach).or_else(near_corners)?;
    Some(other.triangles[found.triangle as usize])
}

/// Returns the part of `polygon` over `under` and half of `reach` beyond its edges, and adds the other
/// parts to `rest`. If nothing is over it, that is all of `polygon`.
fn cut_round(polygon: Polygon, under: [DVec3; 3], reach: f64, rest: &mut Vec<Polygon>) -> Polygon {
    let (normal, before, mut over) = (normal_of(under), rest.len(), polygon.clone());
    for corner in 0..3 {
        let outward = (under[(corner + 1) % 3] - under[corner]).cross(normal).normalize_or_zero();
        let height = |point: DVec3| (point - under[corner]).dot(outward) - reach / 2.0;
        if over.iter().any(|&point| height(point) > reach / 8.0) {
            rest.push(above(&over, height));
            over = above(&over, |point| -height(point));
        }
    }
    if over.is_empty() {
        rest.truncate(before);
        return polygon;
    }
    over
}

pub(crate) fn above(polygon: &[DVec3], height: impl Fn(DVec3) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for [from, to] in sides_of(polygon) {
        let (start, end) = (height(from), height(to));
        if start > 0.0 {
            kept.push(from);
        }
        if (start > 0.0) != (end > 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
