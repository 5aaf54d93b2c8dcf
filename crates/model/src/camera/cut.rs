//! What a section cuts away from the view.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::Section;
use crate::geometry::{Aabb, Axis, Plane, inverse_of};
use crate::lists::greatest_by;

/// A section of any shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    /// What stays in view.
    pub shape: CutShape,
    /// Whether closed surfaces are filled where they are cut. A fill is drawn, and picked as its object.
    pub is_filled: bool,
}

/// What a [`Cut`] leaves in view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CutShape {
    /// One side of a plane across an axis.
    Axis(Section),
    /// One side of any plane.
    Plane {
        /// A point of the plane.
        point: DVec3,
        /// Points to the side that stays.
        normal: DVec3,
    },
    /// The inside of a box along the world's axes.
    Box {
        /// The lowest corner.
        min: DVec3,
        /// The highest corner.
        max: DVec3,
    },
}

impl Cut {
    /// A cut that fills closed surfaces.
    pub fn filled(shape: CutShape) -> Self {
        Self { shape, is_filled: true }
    }

    /// This cut with another shape.
    pub fn with_shape(self, shape: CutShape) -> Self {
        Self { shape, ..self }
    }

    /// Its planes, with unit normals. What is inside all of them stays.
    pub fn planes(&self) -> SmallVec<[Plane; 6]> {
        match self.shape {
            CutShape::Axis(section) => smallvec![section.plane()],
            CutShape::Plane { point, normal } => {
                smallvec![Plane::through(point, normal.normalize_or(DVec3::NEG_Y))]
            }
            CutShape::Box { min, max } => Plane::sides_of(Aabb { min, max }).collect(),
        }
    }

    /// Its plane, or the side of its box, through which one looks most squarely in this direction.
    pub fn plane_facing(&self, forward: DVec3) -> Plane {
        greatest_by(self.planes(), |plane| plane.normal.dot(forward)).expect("every cut has a plane")
    }

    /// Its box, or a sheet of its plane that spans `bounds`, in the order of [`Aabb::corners`].
    pub fn frame(&self, bounds: Aabb) -> [DVec3; 8] {
        if let CutShape::Box { min, max } = self.shape {
            return Aabb { min, max }.corners();
        }
        let plane = self.planes()[0];
        let middle = bounds.center() - plane.normal * plane.side(bounds.center());
        let across = plane.normal.cross(DVec3::AXES[plane.normal.abs().min_position()]).normalize();
        let [across, along] =
            [across, plane.normal.cross(across)].map(|way| way * way.abs().dot(bounds.size()) * 0.53);
        Aabb::around(DVec3::ZERO, DVec3::ONE)
            .corners()
            .map(|signs| middle + across * signs.x + along * signs.y)
    }

    /// The plane, if it is one across an axis.
    pub fn section(&self) -> Option<Section> {
        if let CutShape::Axis(section) = self.shape { Some(section) } else { None }
    }

    /// This cut after the scene has been through `transform`. A box that is turned grows.
    pub fn transformed(self, transform: &DAffine3) -> Self {
        let Some(inverse) = inverse_of(transform).filter(|_| *transform != DAffine3::IDENTITY) else {
            return self;
        };
        self.with_shape(match self.shape {
            CutShape::Box { min, max } => {
                let Aabb { min, max } = Aabb { min, max }.transformed(transform);
                CutShape::Box { min, max }
            }
            _ => {
                let plane = self.planes()[0].in_local(&inverse);
                CutShape::plane(plane.normal * -plane.offset / plane.normal.length_squared(), plane.normal)
            }
        })
    }
}

impl CutShape {
    /// The side of a plane towards which `normal` points. It is [`Self::Axis`] if that can say it.
    pub fn plane(point: DVec3, normal: DVec3) -> Self {
        let normal = normal.normalize_or(DVec3::NEG_Y);
        let axis = normal.abs().max_position();
        if normal[axis].abs() < 1.0 - 1e-12 {
            return Self::Plane { point, normal };
        }
        Self::Axis(Section { axis: Axis::ALL[axis], position: point[axis], keep_above: normal[axis] > 0.0 })
    }
}
