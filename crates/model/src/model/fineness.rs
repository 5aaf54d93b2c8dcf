//! How finely exact shapes are divided into triangles.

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
}
