use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat3, DVec3};

use super::{Aabb, Ray, inverse_of};

/// An oriented box: an axis-aligned box in a frame of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    /// Takes the frame to the space in which the box is wanted.
    pub frame: DAffine3,
    /// The box within the frame.
    pub bounds: Aabb,
}

impl Obb {
    /// A tight box round `points`. It tries the axes, then a turn about each axis that follows the
    /// points' spread, then the frames of the given triangles.
    pub fn fit(points: &[DVec3], bounds: Aabb, triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let center = bounds.center();
        let mean = points.iter().map(|&point| point - center).sum::<DVec3>() / points.len() as f64;
        let next = |vector: DVec3| DVec3::new(vector.y, vector.z, vector.x);
        let spread = points.iter().map(|&point| point - center - mean);
        let (squares, products) =
            spread.fold((DVec3::ZERO, DVec3::ZERO), |sums, p| (sums.0 + p * p, sums.1 + p * next(p)));
        let upright = (0..3).map(|i| {
            let angle = (2.0 * products[i]).atan2(squares[i] - next(squares)[i]) / 2.0;
            // A turn of more than an eighth would only trade the box's sides with each other.
            let angle = angle - (angle / FRAC_PI_2).round() * FRAC_PI_2;
            DMat3::from_axis_angle(DVec3::AXES[(i + 2) % 3], angle)
        });
        let of_triangles = triangles.flat_map(|[a, b, c]| {
            let frames = |normal: DVec3| {
                [b - a, c - b, a - c]
                    .map(DVec3::normalize)
                    .map(|along| DMat3::from_cols(along, normal.cross(along), normal))
            };
            (b - a).cross(c - a).try_normalize().map(frames).into_iter().flatten()
        });

        let surface = |bounds: &Aabb| bounds.size().dot(next(bounds.size()));
        let mut best = Self { frame: DAffine3::IDENTITY, bounds };
        // Round things fit many frames about equally, and look right only in the most upright.
        let mut to_beat = surface(&bounds) * 0.9;
        for (turn, margin) in upright.map(|turn| (turn, 0.97)).chain(of_triangles.map(|turn| (turn, 0.999))) {
            let back = turn.transpose();
            let bounds = Aabb::of_points(points.iter().map(|&point| back * (point - center)));
            if surface(&bounds) < to_beat {
                to_beat = surface(&bounds) * margin;
                best = Self { frame: DAffine3::from_mat3_translation(turn, center), bounds };
            }
        }
        best
    }

    /// The same box after `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self { frame: *transform * self.frame, bounds: self.bounds }
    }

    /// The corners, in the order of [`Aabb::corners`].
    pub fn corners(&self) -> [DVec3; 8] {
        self.bounds.corners().map(|corner| self.frame.transform_point3(corner))
    }

    /// The length of each side.
    pub fn size(&self) -> DVec3 {
        self.bounds.size() * super::scales_of(&self.frame.matrix3)
    }

    /// The slab test: where the line of `ray` enters and leaves the box.
    pub fn ray_span(&self, ray: &Ray) -> Option<(f64, f64)> {
        self.bounds.ray_span(&ray.transformed(&inverse_of(&self.frame)?))
    }
}
