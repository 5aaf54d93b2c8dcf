//! Boxes, rays, frusta and transforms, all in double precision.

mod aabb;
mod box_tree;
mod closest;
mod corners;
mod frustum;
mod obb;
mod point_grid;
mod ray;
mod transform;

pub use aabb::{Aabb, longest_axis};
pub use box_tree::BoxTree;
pub use closest::{closest, distance_to_triangle, nearer, nearest_on_triangle};
pub use corners::{area_of, area_vector, mean_of, median, normal_of, outer_product, sides_of};
pub use frustum::{Containment, Frustum, Plane};
pub use obb::Obb;
pub use point_grid::PointGrid;
pub use ray::Ray;
pub use transform::{Trs, about, inverse_of, normal_matrix, scales_of};

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// One of the three coordinate axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// X, Y and Z, in that order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The position of this axis in a vector.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The unit vector along this axis.
    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }
}

/// The centre of the circle through the origin and two points. It is no number if the three are in a row.
pub fn circle_centre(one: DVec3, other: DVec3) -> DVec3 {
    let normal = one.cross(other);
    (other * one.length_squared() - one * other.length_squared()).cross(normal)
        / (2.0 * normal.length_squared())
}
