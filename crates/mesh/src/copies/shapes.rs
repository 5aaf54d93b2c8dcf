//! Whether two meshes have the same shape, whatever their faces.
//!
//! Most copies have the same vertices. But a CAD program meshes each copy anew, and may put further
//! vertices on one's flat faces and straight edges. Then their salient vertices are matched, and each
//! surface must lie on the other.

use glam::{DAffine3, DMat3, DVec3};
use pluck_model::geometry::{Aabb, distance_to_triangle, inverse_of};

use super::cloud::{Cloud, trace};
use super::{counts, fit};
use crate::measure::PlacedMesh;

/// Which vertices are compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vertices {
    All,
    Salient,
}

impl Vertices {
    pub const BOTH: [Self; 2] = [Self::All, Self::Salient];

    pub fn of(self, placed: &PlacedMesh) -> Option<Cloud<'_>> {
        if self == Self::All { Some(Cloud::of(placed)) } else { Cloud::of_salient(placed) }
    }

    pub fn are_alike(self, one: &Cloud, other: &Cloud) -> bool {
        self.may_be_alike(one, other)
            && fit::any(one, other, |fit| self.confirms(one, other, fit.rotation)).is_some()
    }

    /// A symmetric shape fits in several ways, of which some dozens are looked at.
    pub fn least_motion(self, one: &Cloud, other: &Cloud) -> Option<DAffine3> {
        let mut turns = Vec::new();
        if self.may_be_alike(one, other) {
            fit::any(one, other, |fit| {
                turns.push(fit.rotation);
                turns.len() * one.points.len() > 5_000 || turns.len() >= 48
            });
        }
        turns.sort_by(|a, b| trace(b).total_cmp(&trace(a)));
        let turn = turns.into_iter().find(|&turn| self.confirms(one, other, turn))?;
        Some(one.motion_to(other, turn))
    }

    pub fn are_in_one_place(self, one: &Cloud, other: &Cloud) -> bool {
        self.may_be_alike(one, other)
            && fit::is_in_place(one, other)
            && self.confirms(one, other, DMat3::IDENTITY)
    }

    /// The same vertices can be joined by other faces, which then have another area.
    fn may_be_alike(self, one: &Cloud, other: &Cloud) -> bool {
        let has_the_same_area = || {
            let [ours, theirs] = [one, other].map(|cloud| area(cloud.placed));
            (ours - theirs).abs() <= 0.015 * ours + 8.0 * one.radius * one.tolerance.max(other.tolerance)
        };
        (self == Self::Salient || counts(one.placed) == counts(other.placed))
            && one.may_be_like(other)
            && has_the_same_area()
    }

    fn confirms(self, one: &Cloud, other: &Cloud, rotation: DMat3) -> bool {
        let (motion, reach) = (one.motion_to(other, rotation), 2.0 * one.tolerance.max(other.tolerance));
        self == Self::All
            || (lies_on(one.placed, &motion, other.placed, reach)
                && lies_on(other.placed, &motion.inverse(), one.placed, reach))
    }
}

pub(super) fn area(placed: &PlacedMesh) -> f64 {
    placed.mesh.area(&placed.world)
}

/// Whether the corners and the middles of one's triangles are within `reach` of the other, after `motion`.
fn lies_on(one: &PlacedMesh, motion: &DAffine3, other: &PlacedMesh, reach: f64) -> bool {
    let Some(other_from_world) = inverse_of(&other.world) else { return false };
    let is_on_other = |point: DVec3| {
        let near = Aabb::of_points([point]).grown(reach);
        other.mesh.any_triangle_in(&near.transformed(&other_from_world), |triangle| {
            let corners = other.corners(triangle);
            Aabb::of_points(corners).overlaps(&near) && distance_to_triangle(point, corners) <= reach
        })
    };
    let moved = *motion * one.world;
    one.mesh.triangles().all(|corners| {
        let [a, b, c] = corners.map(|corner| moved.transform_point3(corner));
        [(a + b + c) / 3.0, a, b, c].into_iter().all(is_on_other)
    })
}
