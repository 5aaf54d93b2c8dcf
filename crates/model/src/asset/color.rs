//! Pluck's colours are sRGB. Those of glTF and of Blender's MTL files are linear light.

use serde::{Deserialize, Serialize};

/// A material's colours as its file stated them, since converting there and back changes digits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearColors {
    pub color: [f32; 3],
    pub emission: [f32; 3],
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

/// `color` in linear light: as it was `stated`, unless it has been changed since.
pub(super) fn linear_as_stated(color: [f32; 3], stated: Option<[f32; 3]>) -> [f32; 3] {
    stated
        .filter(|stated| stated.map(srgb_from_linear) == color)
        .unwrap_or_else(|| color.map(linear_from_srgb))
}
