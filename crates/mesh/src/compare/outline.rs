//! A few figures of an object that no division of its faces changes.

use glam::DVec3;
use pluck_model::geometry::area_of;
use pluck_model::model::Candidate;

#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub area: f64,
    /// The centre of its surface, or of its vertices if it has no area.
    pub centroid: DVec3,
    /// The root of the mean square distance from the centroid.
    pub radius: f64,
}

impl Outline {
    pub fn of(candidate: &Candidate) -> Self {
        let middle = candidate.bounds.center();
        let Some(mesh) = &candidate.mesh else {
            return Self { area: 0.0, centroid: middle, radius: candidate.bounds.diagonal() / 2.0 };
        };
        let from_middle = |position: DVec3| candidate.world.transform_point3(position) - middle;
        let (mut area, mut first, mut second) = (0.0, DVec3::ZERO, 0.0);
        for corners @ [a, b, c] in mesh.triangles().map(|corners| corners.map(from_middle)) {
            let (own, sum) = (area_of(corners), a + b + c);
            area += own;
            first += sum * own / 3.0;
            let squares = sum.length_squared() + a.length_squared() + b.length_squared() + c.length_squared();
            second += squares * own / 12.0;
        }
        let mut weight = area;
        if area == 0.0 {
            for position in mesh.data().positions.iter().copied().map(from_middle) {
                weight += 1.0;
                first += position;
                second += position.length_squared();
            }
        }
        let mean = first / weight;
        let radius = (second / weight - mean.length_squared()).max(0.0).sqrt();
        Self { area, centroid: middle + mean, radius }
    }

    /// Whether the two could be one shape, of which each point may be `reach` out.
    pub fn is_like(&self, other: &Self, reach: f64) -> bool {
        (self.radius - other.radius).abs() <= 2.0 * reach + 1e-3 * self.radius
            && (self.area - other.area).abs() <= 0.01 * self.area + 32.0 * reach * self.radius
    }

    /// A point that is nearly the same for all copies of a shape.
    pub fn signature(&self) -> DVec3 {
        DVec3::new(self.radius.max(1e-30).ln(), self.area.max(1e-60).ln() / 2.0, 0.0)
    }
}
