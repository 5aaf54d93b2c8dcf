//! How the new version of an object stands to the old one.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use pluck_model::geometry::{Aabb, inverse_of};
use pluck_model::lists::greatest_by;
use pluck_model::model::Candidate;
use pluck_model::progress::Progress;

use super::cover::for_pieces_off;
use super::outline::Outline;
use super::placed;
use crate::copies;
use crate::measure::PlacedMesh;
use crate::surface::Surface;

/// Larger clouds are compared by their outlines, unless their points are in the same order.
pub(super) const MOST_POINTS: u32 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Same,
    /// It has kept its shape.
    Moved {
        /// How far its centre has moved.
        by: DVec3,
        degrees: f64,
    },
    Reshaped,
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    /// The old and the new.
    pub versions: [&'a [Candidate]; 2],
    pub outlines: [&'a [Outline]; 2],
    pub tolerance: f64,
    /// Is added to all old places.
    pub shift: DVec3,
    pub progress: &'a Progress,
}

impl Judge<'_> {
    pub fn old_bounds(&self, old: usize) -> Aabb {
        let Aabb { min, max } = self.versions[0][old].bounds;
        Aabb { min: min + self.shift, max: max + self.shift }
    }

    /// How far apart two boxes may be whose objects are worth a closer look. It allows for coarse rounding.
    pub fn box_reach(&self, bounds: &Aabb) -> f64 {
        2.0 * self.tolerance + 2e-3 * bounds.diagonal()
    }

    pub fn relation(&self, old: usize, new: usize) -> Relation {
        let [before, after] = [self.outlines[0][old], self.outlines[1][new]];
        let by = after.centroid - before.centroid - self.shift;
        let (old_bounds, new_bounds) = (self.old_bounds(old), self.versions[1][new].bounds);
        let (Some(mut one), Some(other)) = (placed(&self.versions[0][old]), placed(&self.versions[1][new]))
        else {
            return self.relation_of_boxes(old, new);
        };
        one.world.translation += self.shift;
        if has_the_same_vertices(&one, &other, self.tolerance) {
            return Relation::Same;
        }
        let is_in_its_box = corner_gap(&old_bounds, &new_bounds) <= self.box_reach(&new_bounds);
        if !is_in_its_box && !before.is_like(&after, self.box_reach(&new_bounds)) {
            return Relation::Reshaped;
        }
        // Equal numbers are rounded alike, and those of an object that has moved are not.
        let roundings = [one.rounding(), other.rounding()];
        let when_moved = self.tolerance.max(roundings[0] + roundings[1]);
        let in_place = if self.shift == DVec3::ZERO {
            self.tolerance.max((roundings[0] - roundings[1]).abs())
        } else {
            when_moved
        };
        let fits = |motion: DAffine3, reach: f64| {
            let moved = PlacedMesh { mesh: one.mesh.clone(), world: motion * one.world };
            self.are_one_surface(&moved, &other, reach).unwrap_or_else(|| {
                let centroid = motion.transform_point3(before.centroid + self.shift);
                moved.mesh.primitive_count() == other.mesh.primitive_count()
                    && centroid.distance(after.centroid) <= reach
                    && (before.radius - after.radius).abs() <= reach
            })
        };
        if is_in_its_box && fits(DAffine3::IDENTITY, in_place) {
            return Relation::Same;
        }
        if !before.is_like(&after, when_moved) {
            return Relation::Reshaped;
        }
        if by.length() > in_place / 2.0 && fits(DAffine3::from_translation(by), when_moved) {
            return Relation::Moved { by, degrees: 0.0 };
        }
        let turn = stated_turn(&one, &other).into_iter().chain(turn_by_vertices(&one, &other));
        let mut turns = turn.chain(std::iter::once_with(|| copies::least_motion(&one, &other)).flatten());
        match turns.find(|&motion| fits(motion, when_moved)) {
            Some(motion) => {
                let turn = DQuat::from_mat3(&motion.matrix3).normalize();
                Relation::Moved { by, degrees: turn.angle_between(DQuat::IDENTITY).to_degrees() }
            }
            None => Relation::Reshaped,
        }
    }

    /// For lights, empty nodes, and meshes that are no longer at hand.
    fn relation_of_boxes(&self, old: usize, new: usize) -> Relation {
        let (before, after) = (&self.versions[0][old], &self.versions[1][new]);
        let by = after.bounds.center() - self.old_bounds(old).center();
        let turns =
            [before, after].map(|candidate| candidate.world.to_scale_rotation_translation().1.normalize());
        let degrees = turns[0].angle_between(turns[1]).to_degrees();
        let degrees = if degrees > 0.01 { degrees } else { 0.0 };
        if !before.bounds.size().abs_diff_eq(after.bounds.size(), 2.0 * self.tolerance) {
            Relation::Reshaped
        } else if by.length() > self.tolerance || degrees > 0.0 {
            Relation::Moved { by, degrees }
        } else {
            Relation::Same
        }
    }

    /// `None` for large clouds.
    fn are_one_surface(&self, one: &PlacedMesh, other: &PlacedMesh, reach: f64) -> Option<bool> {
        if has_the_same_vertices(one, other, reach) {
            return Some(true);
        }
        if corner_gap(&one.bounds(), &other.bounds()) > reach {
            return Some(false);
        }
        if is_a_large_cloud(one) || is_a_large_cloud(other) {
            return None;
        }
        let [one, other] = [one, other].map(Surface::of);
        let lies_on = |one, other| for_pieces_off(one, other, reach, self.progress, |_| false);
        Some(lies_on(&one, &other) && lies_on(&other, &one))
    }
}

pub(super) fn is_a_large_cloud(placed: &PlacedMesh) -> bool {
    placed.mesh.primitive_count() - placed.mesh.triangle_count() > MOST_POINTS
}

/// The most by which two boxes' sides differ.
pub(super) fn corner_gap(one: &Aabb, other: &Aabb) -> f64 {
    (one.min - other.min).abs().max((one.max - other.max).abs()).max_element()
}

/// Whether the two have the same primitives in the same order.
fn has_the_same_vertices(one: &PlacedMesh, other: &PlacedMesh, reach: f64) -> bool {
    let is_the_same = |primitive: u32| {
        let mut pairs = one.corners(primitive).into_iter().zip(other.corners(primitive));
        pairs.all(|(ours, theirs)| ours.distance_squared(theirs) <= reach * reach)
    };
    (Arc::ptr_eq(&one.mesh, &other.mesh) && one.world == other.world)
        || (one.mesh.primitive_count() == other.mesh.primitive_count()
            && (0..one.mesh.primitive_count()).all(is_the_same))
}

/// The turn between the two transforms, if they differ by nothing else.
fn stated_turn(one: &PlacedMesh, other: &PlacedMesh) -> Option<DAffine3> {
    let motion = other.world * inverse_of(&one.world)?;
    (copies::is_a_turn(motion.matrix3) && one.world != other.world).then_some(motion)
}

/// The turn that takes three far-apart vertices to those with the same numbers.
fn turn_by_vertices(one: &PlacedMesh, other: &PlacedMesh) -> Option<DAffine3> {
    let positions = &one.mesh.data().positions;
    if positions.len() != other.mesh.data().positions.len() {
        return None;
    }
    let arm = |index: usize| positions[index] - positions[0];
    let second = greatest_by(0..positions.len(), |index| arm(index).length_squared())?;
    let third = greatest_by(0..positions.len(), |index| arm(index).cross(arm(second)).length_squared())?;
    let frame = |placed: &PlacedMesh| {
        let [a, b, c] = [0, second, third]
            .map(|index| placed.world.transform_point3(placed.mesh.data().positions[index]));
        let (x, z) = ((b - a).try_normalize()?, (b - a).cross(c - a).try_normalize()?);
        Some(DAffine3::from_cols(x, z.cross(x), z, (a + b + c) / 3.0))
    };
    Some(frame(other)? * frame(one)?.inverse())
}
