//! What is fitted to, as a plane near any point.

use glam::{DMat3, DVec3};
use pluck_model::geometry::{Aabb, mean_of, median, outer_product};
use pluck_model::lists::greatest_by;
use rayon::prelude::*;

use crate::measure::PlacedMesh;
use crate::surface::{Surface, samples};

/// A cloud is thinned to about this many points.
const MOST_POINTS: usize = 150_000;

pub(super) struct Target {
    surface: Surface,
    /// For each primitive. Those of triangles look outwards.
    normals: Vec<DVec3>,
    /// The typical distance between the points of a cloud, and 0 for triangles.
    pub spacing: f64,
}

pub(super) struct Contact {
    /// The point that was asked about.
    pub point: DVec3,
    /// The way in which `distance` grows.
    pub normal: DVec3,
    pub distance: f64,
    /// Where the face there looks. It is zero for a cloud.
    pub outward: DVec3,
}

impl Target {
    /// A target of the triangles within `bounds`, or of the points if the meshes have no triangles.
    pub fn of(meshes: &[PlacedMesh], bounds: &Aabb) -> Self {
        if meshes.iter().all(|placed| placed.mesh.triangle_count() == 0) {
            return Self::of_cloud(samples(meshes, MOST_POINTS));
        }
        let near = meshes.par_iter().filter(|placed| placed.bounds().overlaps(bounds));
        let faces = near.flat_map_iter(|placed| {
            (0..placed.mesh.triangle_count())
                .map(|triangle| (placed.corners(triangle), placed.outward(triangle)))
        });
        let (triangles, normals) = faces
            .filter(|&(corners, normal)| normal != DVec3::ZERO && Aabb::of_points(corners).overlaps(bounds))
            .unzip();
        Self { surface: Surface::new(triangles), normals, spacing: 0.0 }
    }

    /// Each point stands for the plane through its neighbours.
    fn of_cloud(points: Vec<DVec3>) -> Self {
        let surface = Surface::new(points.iter().map(|&point| [point; 3]).collect());
        let gap_at = |&point: &DVec3| {
            let mut gap = f64::INFINITY;
            surface.for_each_within(point, gap, |found| {
                gap = if found.distance > 0.0 { found.distance } else { gap };
                gap
            });
            gap
        };
        let gaps = points.iter().step_by(points.len() / 500 + 1).map(gap_at).filter(|gap| gap.is_finite());
        let spacing = median(gaps).unwrap_or(0.0);
        let normal_at = |&point: &DVec3| {
            let (mut arms, reach) = (Vec::new(), 6.0 * spacing);
            surface.for_each_within(point, reach, |found| {
                arms.push(found.point - point);
                if arms.len() < 64 { reach } else { f64::NAN }
            });
            normal_of_points(&arms)
        };
        Self { normals: points.par_iter().map(normal_at).collect(), surface, spacing }
    }

    pub fn contact(&self, point: DVec3, reach: f64) -> Option<Contact> {
        let nearest = self.surface.nearest(point, reach)?;
        let (stated, arm) = (self.normals[nearest.triangle as usize], point - nearest.point);
        let is_cloud = self.spacing > 0.0;
        // Beside a face, it is its edge that draws the point.
        let is_beside = !is_cloud && arm.dot(stated).abs() < 0.99 * nearest.distance;
        let normal = if is_beside { arm.normalize_or(stated) } else { stated };
        let outward = if is_cloud { DVec3::ZERO } else { stated };
        (normal != DVec3::ZERO).then(|| Contact { point, normal, distance: arm.dot(normal), outward })
    }
}

/// The direction in which the points spread least, or zero if they are too few to tell.
fn normal_of_points(points: &[DVec3]) -> DVec3 {
    if points.len() < 5 {
        return DVec3::ZERO;
    }
    let mean = mean_of(points);

    let spread: DMat3 = points.iter().map(|&point| outer_product(point - mean)).sum();
    let [x, y, z] = spread.to_cols_array_2d().map(DVec3::from);
    // The columns of the inverse are all but along that direction, and the longest is the surest.
    let longest = greatest_by([y.cross(z), z.cross(x), x.cross(y)], DVec3::length_squared);
    longest.unwrap_or_default().normalize_or_zero()
}
