//! Closer bounds for long, thin triangles.
//!
//! The upright boxes of slanting rods all overlap, and so do those of a fan, so every pair would be looked
//! at. A box that is turned along the triangles parts the rods. The ways that lead out of its hub part a fan.

use glam::{DMat3, DVec3};
use pluck_model::geometry::{Aabb, area_vector, distance_to_triangle};
use pluck_model::lists::greatest_by;

use super::tree::{Cube, Item};

/// In the cube, well above the rounding of an `f64`.
const PADDING: f64 = 1e-13;

pub(super) struct CloseBounds {
    /// The first is the way in which the triangles are long.
    axes: [DVec3; 3],
    center: DVec3,
    half_size: DVec3,
    fan: Option<Fan>,
}

/// Triangles that all have one vertex.
struct Fan {
    hub: u32,
    /// Holds each unit vector that leads from the hub to one of them.
    ways: Aabb,
}

impl CloseBounds {
    /// `None` if the longest of the triangles is a point.
    pub fn of(items: &[Item], cube: &Cube) -> Option<Self> {
        let longest = greatest_by(items, |item| item.bounds.aabb().size().length_squared())?;
        let corners @ [a, b, c] = cube.corners(longest.vertices);
        let along = greatest_by([b - a, c - b, a - c], DVec3::length_squared)?.try_normalize()?;
        let across = along.cross(area_vector(corners)).try_normalize();
        let across = across.unwrap_or_else(|| along.any_orthonormal_vector());
        // A sliver's normal is mostly rounding, so the axes are squared up again.
        let normal = along.cross(across).normalize();
        let axes = [along, normal.cross(along), normal];

        let box_from_cube = DMat3::from_cols(axes[0], axes[1], axes[2]).transpose();
        let points = items.iter().flat_map(|item| cube.corners(item.vertices));
        let bounds = Aabb::of_points(points.map(|point| box_from_cube * point)).grown(cube.reach + PADDING);
        let center = box_from_cube.transpose() * bounds.center();
        Some(Self { axes, center, half_size: bounds.size() / 2.0, fan: Fan::of(items, cube) })
    }

    /// Whether their triangles may have more in common than the hub of a fan.
    pub fn meets(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (&self.fan, &other.fan)
            && ours.hub == theirs.hub
        {
            return ours.ways.overlaps(&theirs.ways);
        }
        let between = other.center - self.center;
        let parts = |way: DVec3| between.dot(way).abs() > self.reach_along(way) + other.reach_along(way);
        let across_both = self.axes[0].cross(other.axes[0]);
        !(self.axes.into_iter().chain(other.axes).any(parts) || parts(across_both))
    }

    fn reach_along(&self, way: DVec3) -> f64 {
        let [x, y, z] = self.axes;
        DVec3::new(x.dot(way), y.dot(way), z.dot(way)).abs().dot(self.half_size)
    }
}

impl From<Aabb> for CloseBounds {
    fn from(bounds: Aabb) -> Self {
        Self { axes: DVec3::AXES, center: bounds.center(), half_size: bounds.size() / 2.0, fan: None }
    }
}

impl Fan {
    fn of(items: &[Item], cube: &Cube) -> Option<Self> {
        let is_hub = |vertex: &u32| items.iter().all(|item| item.vertices.contains(vertex));
        let hub = items.first()?.vertices.into_iter().find(is_hub)?;
        let ways_of = |item: &Item| {
            let mut vertices = item.vertices;
            vertices.rotate_left(item.vertices.iter().position(|&vertex| vertex == hub).unwrap_or(0));
            let [hub, one, other] = cube.corners(vertices);
            let ends = [one, other].map(|end| (end - hub).normalize_or_zero());
            // The ways between the two lie on an arc, which bulges beyond its chord.
            let bulge = ends[0].distance_squared(ends[1]) / 4.0;
            let margin = (cube.reach + PADDING) / distance_to_triangle(hub, [one, other, other]).max(PADDING);
            Aabb::of_points(ends).grown(bulge + margin)
        };
        Some(Self { hub, ways: items.iter().map(ways_of).collect() })
    }
}
