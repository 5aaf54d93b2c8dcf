//! What each fineness means for a body's triangles.

use std::f64::consts::TAU;

use pluck_mesh::cad::Precision;
use pluck_model::model::Fineness;

/// The precision for a body whose diagonal is `size`.
pub(super) fn precision_of(fineness: Fineness, size: f64) -> Precision {
    let (finer, size) = ([0.5, 1.0, 2.0, 4.0][fineness as usize], if size > 1e-9 { size } else { 1e-9 });
    Precision {
        chord: size / 4000.0 / (finer * finer),
        gap: size * 1e-6,
        turn: TAU / 32.0 / finer,
        keeps_areas: false,
    }
}
