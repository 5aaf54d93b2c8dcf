//! Units and up axes, and bringing a model from one pair into another.

use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::camera::UpAxis;

/// What a scene's coordinates mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Convention {
    /// The length of one unit.
    pub metres_per_unit: f64,
    /// The axis to the sky.
    pub up: UpAxis,
}

impl Convention {
    /// Metres, with Y up.
    pub const GLTF: Self = Self::new(1.0, UpAxis::Y);

    /// A unit and an up axis together.
    pub const fn new(metres_per_unit: f64, up: UpAxis) -> Self {
        Self { metres_per_unit, up }
    }

    /// Scales about the origin, and turns one up axis into the other. The turn is exact.
    pub fn transform_to(self, other: Self) -> DAffine3 {
        let z_to_y = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
        let turn = match (self.up, other.up) {
            (UpAxis::Z, UpAxis::Y) => z_to_y,
            (UpAxis::Y, UpAxis::Z) => z_to_y.transpose(),
            _ => DMat3::IDENTITY,
        };
        DAffine3::from_mat3(turn * (self.metres_per_unit / other.metres_per_unit))
    }

    /// Whether a unit of this length can be worked with.
    pub fn is_sound_unit(metres: f64) -> bool {
        (1e-12..=1e18).contains(&metres)
    }
}

impl Model {
    /// Its unit and up axis, if the unit is known. Without one, the up axis is a guess too.
    pub fn convention(&self) -> Option<Convention> {
        self.metres_per_unit.map(|metres| Convention::new(metres, self.up_axis()))
    }

    /// The up axis that it is shown with, be it stated or guessed.
    pub fn up_axis(&self) -> UpAxis {
        self.viewpoint.map(|viewpoint| viewpoint.up).or(self.up).unwrap_or_default()
    }

    /// Brings it into another unit and up axis by its roots' transforms, and drops its saved view.
    /// A model whose unit is not known stays as it is.
    pub fn convert_to(&mut self, target: Convention) {
        let Some(own) = self.convention().filter(|&own| own != target) else { return };
        self.transform_roots(own.transform_to(target));
        self.set_convention(target);
    }

    /// Says what the coordinates mean, without changing them. A saved view is dropped.
    pub fn set_convention(&mut self, convention: Convention) {
        self.metres_per_unit = Some(convention.metres_per_unit);
        self.up = Some(convention.up);
        self.viewpoint = None;
    }

    /// Moves everything in the world.
    pub fn transform_roots(&mut self, transform: DAffine3) {
        for root in self.nodes.iter_mut().filter(|node| node.parent.is_none()) {
            root.local = transform * root.local;
        }
    }
}
