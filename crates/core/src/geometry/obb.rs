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
    /// The tightest box round `points` among the axes and the frames of the given triangles.
    pub(crate) fn fit(points: &[DVec3], bounds: Aabb, triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let center = bounds.center();
        let surface = |b: &Aabb| b.size().dot(DVec3::new(b.size().y, b.size().z, b.size().x));
        let mut best = Self { frame: DAffine3::IDENTITY, bounds };
        // Round things fit any frame about equally, and look right only in the upright one.
        let mut to_beat = surface(&bounds) * 0.85;
        for [a, b, c] in triangles {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for edge in [b - a, c - b, a - c] {
                let along = edge.normalize();
                let turn = DMat3::from_cols(along, normal.cross(along), normal);
                let back = turn.transpose();
                let bounds = Aabb::of_points(points.iter().map(|&point| back * (point - center)));
                if surface(&bounds) < to_beat {
                    to_beat = surface(&bounds) * 0.999;
                    best = Self { frame: DAffine3::from_mat3_translation(turn, center), bounds };
                }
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
        self.bounds.size() * DVec3::from_array([0, 1, 2].map(|axis| self.frame.matrix3.col(axis).length()))
    }

    /// The slab test: where the line of `ray` enters and leaves the box.
    pub fn ray_span(&self, ray: &Ray) -> Option<(f64, f64)> {
        self.bounds.ray_span(&ray.transformed(&inverse_of(&self.frame)?))
    }
}
