//! Points get no light, so a preview's is painted on. A point faces the way in which its
//! neighbours are spread least.

use glam::{DMat3, DVec3, IVec3};
use rustc_hash::FxHashMap;

use crate::camera::Camera;
use crate::geometry::{Aabb, outer_product};

/// Neighbours share a cell of a grid that has this many along the scene's diagonal.
const CELLS: f64 = 100.0;
/// Near to what the studio gives a surface in shade, and what its sun adds.
const AMBIENT: f32 = 0.55;
const SUN: f32 = 0.7;

/// How much of its colour each point shows, with a sun above the camera's left.
pub(super) fn brightness(positions: &[DVec3], bounds: Aabb, camera: &Camera) -> Vec<f32> {
    let scale = CELLS / bounds.diagonal().max(f64::MIN_POSITIVE.sqrt());
    let in_grid = |position: DVec3| (position - bounds.min) * scale;
    let mut cells = FxHashMap::<IVec3, Moments>::default();
    for &position in positions {
        let place = in_grid(position);
        cells.entry(place.as_ivec3()).or_default().add(place.fract());
    }

    let [right, up, _] = camera.axes();
    let to_eye = (camera.eye - camera.target).normalize_or_zero();
    let to_sun = (0.75 * up - 0.55 * right + 0.4 * to_eye).normalize_or_zero();
    let light_on = |moments: &Moments| {
        let normal = moments.normal().unwrap_or(to_eye);
        let facing = normal * normal.dot(to_eye).signum();
        AMBIENT + SUN * facing.dot(to_sun).max(0.0) as f32
    };
    let lights: FxHashMap<_, _> = cells.iter().map(|(&cell, moments)| (cell, light_on(moments))).collect();
    positions.iter().map(|&position| lights[&in_grid(position).as_ivec3()]).collect()
}

struct Moments {
    count: f64,
    sum: DVec3,
    products: DMat3,
}

impl Default for Moments {
    fn default() -> Self {
        Self { count: 0.0, sum: DVec3::ZERO, products: DMat3::ZERO }
    }
}

impl Moments {
    fn add(&mut self, point: DVec3) {
        self.count += 1.0;
        self.sum += point;
        self.products += outer_product(point);
    }

    /// `None` for fewer than three points, or for points in a line.
    fn normal(&self) -> Option<DVec3> {
        let covariance = self.products - outer_product(self.sum) / self.count;
        // Its columns lie nearly in the points' plane.
        let [x, y, z] = [0, 1, 2].map(|axis| covariance.col(axis));
        let candidates = [x.cross(y), y.cross(z), z.cross(x)].into_iter();
        let longest = candidates.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        (longest.length() > 1e-9).then(|| longest.normalize())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roof_is_brighter_on_the_side_of_the_sun() {
        let mut random = fastrand::Rng::with_seed(1);
        let on_roof = |x: f64, z| DVec3::new(x, 1.0 - x.abs(), z);
        let points: Vec<_> = (0..50_000).map(|_| on_roof(random.f64() * 2.0 - 1.0, random.f64())).collect();
        let camera = Camera::looking_at(DVec3::new(0.0, 4.0, 6.0), DVec3::ZERO);
        let light = brightness(&points, Aabb::of_points(points.iter().copied()), &camera);
        let mean_on = |side: f64| {
            let lights = light.iter().zip(&points).filter(|(_, point)| point.x * side > 0.0);
            lights.clone().map(|(light, _)| light).sum::<f32>() / lights.count() as f32
        };
        assert!(mean_on(-1.0) > 1.1 && mean_on(1.0) < 0.8, "{} {}", mean_on(-1.0), mean_on(1.0));
    }
}
