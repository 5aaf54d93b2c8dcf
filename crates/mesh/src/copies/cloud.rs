//! A mesh as the set of its vertices, with figures that no move or turn changes.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};
use pluck_model::geometry::{Aabb, PointGrid, mean_of, outer_product};

use crate::measure::PlacedMesh;

/// The limits of the tolerance are shares of the radius.
const LEAST_TOLERANCE: f64 = 1e-4;
const MOST_TOLERANCE: f64 = 4e-3;

/// How far apart two points of a shape may be and still be the same.
pub(super) fn tolerance(rounding: f64, radius: f64) -> f64 {
    (2.5 * rounding).max(radius * LEAST_TOLERANCE).min(radius * MOST_TOLERANCE)
}

pub(super) struct Cloud<'a> {
    pub placed: &'a PlacedMesh,
    /// In the world.
    pub centroid: DVec3,
    /// Along the world's axes, from the centroid. Positions that differ only by rounding are one.
    pub points: Vec<DVec3>,
    /// For each position, its point.
    pub point_of: Vec<u32>,
    /// How far rounding may have moved a point.
    pub tolerance: f64,
    /// The root of the points' mean square distance from the centroid.
    pub radius: f64,
    /// The shares of the squared radius along the longest and the shortest principal axis.
    spread: [f64; 2],
}

impl<'a> Cloud<'a> {
    pub fn of(placed: &'a PlacedMesh) -> Self {
        Self::of_positions(placed, placed.mesh.data().positions.iter().copied())
    }

    /// The vertices that a mesh would have however its faces were divided. `None` for a fine mesh, of
    /// which nearly all are such, and for one that has lines or points.
    pub fn of_salient(placed: &'a PlacedMesh) -> Option<Self> {
        const MOST_TRIANGLES: u32 = 5000;
        let mesh = &placed.mesh;
        if mesh.primitive_count() > mesh.triangle_count().min(MOST_TRIANGLES) {
            return None;
        }
        let size = mesh.bounds().diagonal();
        let salient = mesh.salient_positions((4.0 * mesh.rounding()).max(size * 2e-5).min(size * 1e-3));
        let positions = salient.iter().map(|&position| mesh.data().positions[position as usize]);
        (salient.len() >= 3).then(|| Self::of_positions(placed, positions))
    }

    fn of_positions(placed: &'a PlacedMesh, positions: impl Iterator<Item = DVec3>) -> Self {
        let (mesh, rounding) = (&placed.mesh, placed.rounding());
        let (middle, size) = (mesh.bounds().center(), (placed.world.matrix3 * mesh.bounds().size()).length());
        let mut grid = PointGrid::new((1.8 * rounding).min(size * 1e-4).max(size * 1e-6));
        let number = |position: DVec3| grid.find_or_push(placed.world.matrix3 * (position - middle)) as u32;
        let point_of = positions.map(number).collect();
        let mut points = grid.into_points();

        let mean = mean_of(&points);
        points.iter_mut().for_each(|point| *point -= mean);
        let moments = second_moments(&points);
        let radius = (trace(&moments) / points.len() as f64).sqrt();
        Self {
            placed,
            centroid: placed.world.transform_point3(middle) + mean,
            points,
            point_of,
            tolerance: tolerance(rounding, radius),
            radius,
            spread: if radius > 0.0 { extreme_eigenvalues(moments / trace(&moments)) } else { [0.0; 2] },
        }
    }

    /// A box in a space of radius and spread. Those of two copies overlap.
    pub fn signature(&self) -> Aabb {
        let radius = self.radius.max(1e-30);
        let middle = DVec3::new(radius.ln(), self.spread[0], self.spread[1]);
        Aabb::around(middle, DVec3::new(1.0, 2.0, 2.0) * (self.tolerance / radius) + 1e-7)
    }

    pub fn may_be_like(&self, other: &Self) -> bool {
        self.points.len() == other.points.len() && self.signature().overlaps(&other.signature())
    }

    /// The motion in the world that takes it to `other`, with this turn.
    pub fn motion_to(&self, other: &Self, rotation: DMat3) -> DAffine3 {
        DAffine3::from_mat3_translation(rotation, other.centroid - rotation * self.centroid)
    }
}

/// The sum of each point times its own transpose.
pub(super) fn second_moments(points: &[DVec3]) -> DMat3 {
    points.iter().copied().map(outer_product).sum()
}

pub(super) fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// The largest and the smallest of a symmetric matrix whose trace is 1, by the trigonometric solution
/// of its cubic.
fn extreme_eigenvalues(matrix: DMat3) -> [f64; 2] {
    let deviation = matrix - DMat3::IDENTITY / 3.0;
    let scale = (trace(&(deviation * deviation)) / 6.0).sqrt();
    if scale < 1e-12 {
        return [1.0 / 3.0; 2];
    }
    let angle = ((deviation / scale).determinant() / 2.0).clamp(-1.0, 1.0).acos() / 3.0;
    [angle, angle + TAU / 3.0].map(|angle| 1.0 / 3.0 + 2.0 * scale * angle.cos())
}
