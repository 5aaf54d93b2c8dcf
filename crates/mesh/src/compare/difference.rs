//! Where two versions of an object differ, and by how much.

use glam::DVec3;
use pluck_model::geometry::{Aabb, area_of, normal_of};
use pluck_model::lists::greatest_by;
use pluck_model::progress::Progress;

use super::cover::for_pieces_off;
use super::relation::is_a_large_cloud;
use crate::measure::PlacedMesh;
use crate::surface::Surface;

/// Up to this many triangles are searched without a tree, since most points are settled by the first few.
const SMALL: usize = 400;

pub struct Difference {
    /// The furthest that a point of either surface is from the other. It is found among vertices and
    /// the middles of pieces, so it may be a little more.
    pub distance: f64,
    /// The point that is furthest from the other surface.
    pub point: DVec3,
    /// The pieces of the old surface that the new one lacks, and the other way round.
    pub pieces: [Vec<[DVec3; 3]>; 2],
}

impl Difference {
    /// Without `with_pieces` it is much quicker, and has pieces only if no vertex is off.
    pub fn between(
        versions: [&PlacedMesh; 2],
        tolerance: f64,
        with_pieces: bool,
        progress: &Progress,
    ) -> Self {
        let [old_bounds, new_bounds] = versions.map(PlacedMesh::bounds);
        let mut found = Self { distance: 0.0, point: new_bounds.center(), pieces: Default::default() };
        if versions.into_iter().any(is_a_large_cloud) {
            found.distance = super::relation::corner_gap(&old_bounds, &new_bounds);
            return found;
        }
        let surfaces = versions.map(Surface::of);
        for (placed, other) in [(versions[0], &surfaces[1]), (versions[1], &surfaces[0])] {
            found.look_at(placed.positions().rev(), other);
        }
        if !with_pieces && found.distance > tolerance {
            return found;
        }
        let reach = tolerance.max((versions[0].rounding() - versions[1].rounding()).abs());
        for side in 0..2 {
            let (mut pieces, other) = (Vec::new(), &surfaces[1 - side]);
            for_pieces_off(&surfaces[side], other, reach, progress, |polygon| {
                pieces.extend(polygon[1..].array_windows().map(|&[b, c]| [polygon[0], b, c]));
                true
            });
            let middles =
                |&[a, b, c]: &[DVec3; 3]| [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)];
            found.look_at(pieces.iter().flat_map(middles), other);
            found.pieces[side] = pieces;
        }
        found
    }

    /// The box round the pieces.
    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.pieces.iter().flatten().flatten().copied())
    }

    /// Towards the side that the largest piece faces.
    pub fn facing(&self) -> DVec3 {
        greatest_by(self.pieces.iter().flatten().copied(), area_of).map_or(DVec3::ZERO, normal_of)
    }

    fn look_at(&mut self, points: impl Iterator<Item = DVec3>, other: &Surface) {
        let (count, mut last) = (other.triangles.len(), 0);
        for point in points {
            // A point is of no interest once any triangle is nearer than the record, and the last such often is.
            let mut nearest = other.on_triangle(last, point);
            if nearest.distance <= self.distance {
                continue;
            }
            if count > SMALL {
                nearest = other.nearest(point, nearest.distance).unwrap_or(nearest);
            } else {
                for triangle in (0..count as u32).rev() {
                    let is_far = Aabb::of_points(other.triangles[triangle as usize]).distance_to(point)
                        >= nearest.distance;
                    if !is_far
                        && let found = other.on_triangle(triangle, point)
                        && found.distance < nearest.distance
                    {
                        nearest = found;
                        if nearest.distance <= self.distance {
                            break;
                        }
                    }
                }
            }
            last = nearest.triangle;
            if nearest.distance > self.distance {
                self.distance = nearest.distance;
                self.point = point;
            }
        }
    }
}
