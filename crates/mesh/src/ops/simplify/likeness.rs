//! Whether a simplified mesh is still the same thing.
//!
//! The simplifier's error is a mean, so it takes little notice of a thin wall that folds flat or of a
//! tear. The less is asked of it, the less change is allowed.

use glam::DVec3;
use pluck_model::asset::Mesh;
use pluck_model::geometry::{Aabb, distance_to_triangle};
use pluck_model::hash::hash_point;
use rustc_hash::FxHashSet;

const SAMPLES: usize = 1000;
/// Specks and spikes may vanish.
const MOST_STRAY_SAMPLES: usize = 5;

pub(super) struct Likeness {
    /// Spread evenly over the old surface. The new one must come within `reach` of them. Each is the
    /// middle of a triangle.
    samples: Vec<DVec3>,
    reach: f64,
    /// `None` if the mesh is open.
    volume: Option<f64>,
    volume_tolerance: f64,
    middle: DVec3,
}

impl Likeness {
    /// For keeping `share` of the triangles.
    pub fn of(mesh: &Mesh, share: f64) -> Self {
        let area_of = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let area: f64 = triangles(mesh).map(area_of).sum();
        let (mut samples, mut passed) = (Vec::new(), 0.0);
        for corners in triangles(mesh) {
            passed += area_of(corners);
            let due = ((passed / area * SAMPLES as f64) as usize).max(samples.len());
            samples.resize(due, middle_of(corners));
        }
        let middle = mesh.bounds().center();
        let volume = is_closed(mesh).then(|| signed_volume(triangles(mesh), middle));
        Self {
            samples,
            reach: mesh.bounds().size().max_element() * (0.008 / share).min(0.15),
            volume,
            volume_tolerance: volume.unwrap_or(0.0).abs() * (0.03 / share).min(0.4) + 1e-6 * area.powf(1.5),
            middle,
        }
    }

    /// How many times its tolerance the volume of these triangles is off.
    pub fn volume_miss(&self, triangles: impl Iterator<Item = [DVec3; 3]>) -> f64 {
        self.volume.map_or(0.0, |volume| {
            (signed_volume(triangles, self.middle) - volume).abs() / self.volume_tolerance
        })
    }

    pub fn holds_for(&self, mesh: &Mesh) -> bool {
        let keeps_volume =
            self.volume.is_none() || (self.volume_miss(triangles(mesh)) <= 1.0 && is_closed(mesh));
        keeps_volume && self.strays(mesh).nth(MOST_STRAY_SAMPLES).is_none()
    }

    fn strays(&self, mesh: &Mesh) -> impl Iterator<Item = &DVec3> {
        // A search among long, slanting triangles is slow, and a sample whose triangle has stayed needs none.
        let mut doubtful: FxHashSet<_> = self.samples.iter().map(|&sample| hash_point(sample)).collect();
        for corners in triangles(mesh) {
            doubtful.remove(&hash_point(middle_of(corners)));
        }
        if doubtful.len() > MOST_STRAY_SAMPLES {
            mesh.prepare_for_rays();
        }
        // A short reach is quick, and mostly enough.
        self.samples.iter().filter(move |&&point| {
            doubtful.contains(&hash_point(point))
                && !comes_near(mesh, point, self.reach / 100.0)
                && !comes_near(mesh, point, self.reach)
        })
    }
}

fn middle_of(corners: [DVec3; 3]) -> DVec3 {
    corners.iter().sum::<DVec3>() / 3.0
}

fn comes_near(mesh: &Mesh, point: DVec3, reach: f64) -> bool {
    let mut is_near = false;
    mesh.for_triangles_in(&Aabb::of_points([point]).grown(reach), |triangle| {
        is_near = distance_to_triangle(point, mesh.primitive_positions(triangle)) <= reach;
        !is_near
    });
    is_near
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    (0..mesh.triangle_count()).map(|triangle| mesh.primitive_positions(triangle))
}

fn is_closed(mesh: &Mesh) -> bool {
    mesh.topology().open_edges().next().is_none()
}

fn signed_volume(triangles: impl Iterator<Item = [DVec3; 3]>, middle: DVec3) -> f64 {
    triangles.map(|[a, b, c]| (a - middle).dot((b - a).cross(c - a)) / 6.0).sum()
}
