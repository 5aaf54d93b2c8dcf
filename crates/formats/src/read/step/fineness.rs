//! How finely exact shapes are divided into triangles.

use std::f64::consts::TAU;

use pluck_mesh::cad::Precision;
use serde::{Deserialize, Serialize};

/// How finely the curved faces of a STEP model are divided. Each has twice the sides of the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fineness {
    Coarse,
    /// A circle has at least 32 sides, and none strays by more than 1/4000 of its body's diagonal.
    #[default]
    Normal,
    Fine,
    Finest,
}

impl Fineness {
    pub const ALL: [Self; 4] = [Self::Coarse, Self::Normal, Self::Fine, Self::Finest];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["coarse", "normal", "fine", "finest"][self as usize]
    }

    /// For a body with this diagonal.
    pub(super) fn precision(self, size: f64) -> Precision {
        let (finer, size) = ([0.5, 1.0, 2.0, 4.0][self as usize], if size > 1e-9 { size } else { 1e-9 });
        Precision {
            chord: size / 4000.0 / (finer * finer),
            gap: size * 1e-6,
            turn: TAU / 32.0 / finer,
            keeps_areas: false,
        }
    }
}
