//! The exact surfaces that a mesh from a CAD model stands for.
//!
//! Each CAD face is a smoothing group, because edits, projects and OBJ already keep those. A surface is
//! checked against its face when it is used, so no edit needs to know of it.

use crate::geometry::scales_of;
use glam::{DAffine3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// With this, each smoothing group of a mesh is one face of the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExactShape {
    /// The surface of each smoothing group, from group 1 on.
    pub surfaces: Vec<ExactSurface>,
    /// About how far the triangles may lie from the surfaces.
    pub chord: f64,
}

/// Axes have unit length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExactSurface {
    Plane,
    Cylinder {
        origin: DVec3,
        axis: DVec3,
        radius: f64,
    },
    /// `slope` is the angle between its side and its axis, in radians.
    Cone {
        tip: DVec3,
        axis: DVec3,
        slope: f64,
    },
    Sphere {
        centre: DVec3,
        radius: f64,
    },
    Torus {
        centre: DVec3,
        axis: DVec3,
        radius: f64,
        tube_radius: f64,
    },
    Freeform,
}

impl ExactShape {
    /// The shape after `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let surfaces = self.surfaces.iter().map(|surface| surface.transformed(transform)).collect();
        let stretch = scales_of(&transform.matrix3).max_element();
        Self { surfaces, chord: self.chord * stretch }
    }
}

impl ExactSurface {
    /// What is round is freeform after an uneven scale.
    pub fn transformed(self, transform: &DAffine3) -> Self {
        let scale = transform.matrix3.x_axis.length();
        let products = transform.matrix3.transpose() * transform.matrix3 / (scale * scale);
        let place = |point: DVec3| transform.transform_point3(point);
        let turn = |axis: DVec3| transform.transform_vector3(axis) / scale;
        match self {
            Self::Plane => self,
            _ if !products.abs_diff_eq(glam::DMat3::IDENTITY, 1e-6) => Self::Freeform,
            Self::Cylinder { origin, axis, radius } => {
                Self::Cylinder { origin: place(origin), axis: turn(axis), radius: radius * scale }
            }
            Self::Cone { tip, axis, slope } => Self::Cone { tip: place(tip), axis: turn(axis), slope },
            Self::Sphere { centre, radius } => Self::Sphere { centre: place(centre), radius: radius * scale },
            Self::Torus { centre, axis, radius, tube_radius } => Self::Torus {
                centre: place(centre),
                axis: turn(axis),
                radius: radius * scale,
                tube_radius: tube_radius * scale,
            },
            Self::Freeform => self,
        }
    }

    /// A point on its axis, and the direction of that.
    pub fn axis(self) -> Option<[DVec3; 2]> {
        match self {
            Self::Cylinder { origin: point, axis, .. }
            | Self::Cone { tip: point, axis, .. }
            | Self::Torus { centre: point, axis, .. } => Some([point, axis]),
            Self::Plane | Self::Sphere { .. } | Self::Freeform => None,
        }
    }

    /// How far a point lies outside a round surface. It is negative within, and 0 for any other surface.
    pub fn height_of(self, point: DVec3) -> f64 {
        // Out from the axis, and along it.
        let in_section = |origin: DVec3, axis: DVec3| {
            let offset = point - origin;
            DVec2::new(offset.reject_from_normalized(axis).length(), offset.dot(axis).abs())
        };
        match self {
            Self::Cylinder { origin, axis, radius } => in_section(origin, axis).x - radius,
            Self::Cone { tip, axis, slope } => in_section(tip, axis).dot(DVec2::from_angle(-slope)),
            Self::Sphere { centre, radius } => point.distance(centre) - radius,
            Self::Torus { centre, axis, radius, tube_radius } => {
                in_section(centre, axis).distance(DVec2::X * radius) - tube_radius
            }
            Self::Plane | Self::Freeform => 0.0,
        }
    }
}
