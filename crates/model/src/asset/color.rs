use serde::{Deserialize, Serialize};

/// A colour in the space in which it was stated, since converting there and back changes digits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// As users type colours, from 0 to 1.
    Srgb([f32; 3]),
    /// Amounts of light.
    Linear([f32; 3]),
}

impl Color {
    pub const BLACK: Self = Self::Srgb([0.0; 3]);
    pub const WHITE: Self = Self::Srgb([1.0; 3]);

    /// Its sRGB parts, from 0 to 1.
    pub fn srgb(self) -> [f32; 3] {
        match self {
            Self::Srgb(parts) => parts,
            Self::Linear(parts) => parts.map(srgb_from_linear),
        }
    }

    /// Never negative, and always finite.
    pub fn linear(self) -> [f32; 3] {
        let parts = match self {
            Self::Srgb(parts) => parts.map(linear_from_srgb),
            Self::Linear(parts) => parts,
        };
        parts.map(|part| if part.is_finite() && part > 0.0 { part } else { 0.0 })
    }
}

/// Colours that give the same light are equal, however they were stated.
impl PartialEq for Color {
    fn eq(&self, other: &Self) -> bool {
        self.linear() == other.linear()
    }
}

/// From 0 to 1.
pub fn srgb_from_linear(linear: f32) -> f32 {
    match linear {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        0.0.. => 12.92 * linear,
        _ => 0.0,
    }
}

/// From 0 to 1.
pub fn linear_from_srgb(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }.clamp(0.0, 1.0)
}
