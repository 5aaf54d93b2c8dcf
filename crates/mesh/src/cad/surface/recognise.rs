//! Finding the plane or the cylinder that a free surface is. Several programs write every hole as a spline.

use glam::{DVec2, DVec3};
use pluck_model::asset::ExactSurface;

use super::{Surface, corners_of};
use crate::cad::Precision;

impl Surface {
    pub fn recognised(&self, precision: Precision) -> ExactSurface {
        let [low, high] = corners_of(self.ranges);
        let station =
            |u: f64, v: f64| self.point_and_normal(low + (high - low) * DVec2::new(u, v), low.midpoint(high));
        let shares = [0.03, 0.21, 0.44, 0.68, 0.97];
        let mut all = shares.into_iter().flat_map(|u| shares.map(|v| [u, v])).map(|[u, v]| station(u, v));

        let [[first, first_normal], [second, second_normal], [third, _]] =
            [0.1, 0.4, 0.7].map(|share| station(share, share));
        let across = first_normal.cross(second_normal);
        let Some(axis) = (across.length() > 1e-6).then(|| across.normalize()) else {
            let is_flat = all.all(|[point, _]| (point - first).dot(first_normal).abs() <= precision.gap);
            return if is_flat { ExactSurface::Plane } else { ExactSurface::Freeform };
        };
        let [one, other] = [second, third].map(|point| (point - first).reject_from_normalized(axis));
        let origin = first + pluck_model::geometry::circle_centre(one, other);
        let cylinder = ExactSurface::Cylinder { origin, axis, radius: origin.distance(first) };
        let fits = |[point, normal]: [DVec3; 2]| {
            cylinder.height_of(point).abs() <= precision.gap && normal.dot(axis).abs() < 1e-4
        };
        if all.all(fits) { cylinder } else { ExactSurface::Freeform }
    }
}
