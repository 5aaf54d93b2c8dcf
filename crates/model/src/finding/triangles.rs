use glam::{DAffine3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::asset::Array;
use crate::geometry::Aabb;

/// Loose triangles, in single precision from an origin near them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triangles {
    origin: DVec3,
    corners: Array,
}

impl Triangles {
    pub fn of(triangles: &[[DVec3; 3]]) -> Self {
        let corners = triangles.as_flattened();
        let origin = Aabb::of_points(corners.iter().copied()).center();
        let values = corners.iter().flat_map(|&corner| (corner - origin).as_vec3().to_array()).collect();
        Self { origin, corners: Array::of_floats(3, values) }
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// Where they are after `transform`.
    pub fn placed(&self, transform: DAffine3) -> impl Iterator<Item = [DVec3; 3]> {
        let place = move |corner| transform.transform_point3(self.origin + Vec3::from(corner).as_dvec3());
        let corners = self.corners.values.as_chunks::<3>().0;
        corners.as_chunks::<3>().0.iter().map(move |triangle| triangle.map(place))
    }
}

impl Default for Triangles {
    fn default() -> Self {
        Self::of(&[])
    }
}
