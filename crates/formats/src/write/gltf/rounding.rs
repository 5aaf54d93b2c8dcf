//! Rounds numbers so that they compress. They keep their units, so no node needs to change.

use glam::Vec3;
use pluck_model::asset::{Array, ComponentType, Storage};

use super::buffers::Filter;

/// The bits that are kept across a mesh, and across the values of a channel.
const BITS: i32 = 14;
/// The exponential filter has this many for a number, beside its sign.
const MANTISSA_BITS: i32 = 23;
const UV_STEP_EXPONENT: i32 = -12;

/// How the numbers of an array are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounding {
    None,
    /// To multiples of two to this power.
    Step(i32),
    /// A unit vector, and perhaps a sign, in four bytes.
    Direction,
}

impl Rounding {
    /// For numbers that lie within `range` of each other.
    pub fn for_range(range: f32) -> Self {
        Self::Step((range.max(f32::MIN_POSITIVE).log2().floor() as i32 - BITS).max(-100))
    }

    pub fn for_keyframes(array: &Array) -> Self {
        let range = |column: usize| {
            let parts = array.values.iter().skip(column).step_by(array.width);
            parts.clone().fold(f32::MIN, |most, &part| most.max(part))
                - parts.fold(f32::MAX, |least, &part| least.min(part))
        };
        let widest = (0..array.width).map(range).fold(0.0, f32::max).min(f32::MAX);
        if array.storage == Storage::FLOAT { Self::for_range(widest) } else { Self::None }
    }

    /// Rounds a vertex attribute in place, and says how to store it.
    pub fn of_attribute(name: &str, array: &mut Array, of_positions: Self) -> Self {
        let rounding = match name {
            "POSITION" => of_positions,
            "NORMAL" | "TANGENT" => Self::Direction,
            _ if name.starts_with("TEXCOORD_") && array.storage == Storage::FLOAT => {
                Self::Step(UV_STEP_EXPONENT)
            }
            _ if name.starts_with("COLOR_") => {
                array.storage = Storage::normalized(ComponentType::U8);
                Self::None
            }
            _ => Self::None,
        };
        rounding.apply(array)
    }

    /// Rounds the offsets of a morph target.
    pub fn of_offsets(name: &str, array: &mut Array, of_positions: Self) -> Self {
        if name == "POSITION" { of_positions } else { Self::Step(-8) }.apply(array)
    }

    /// Returns a coarser step if the numbers are too large for this one.
    pub fn apply(self, array: &mut Array) -> Self {
        match self {
            Self::None => self,
            Self::Step(exponent) => {
                let needed =
                    largest(&array.values).max(f32::MIN_POSITIVE).log2().ceil() as i32 + 1 - MANTISSA_BITS;
                let step = 2_f32.powi(exponent.max(needed));
                array.values.iter_mut().for_each(|value| *value = (*value / step).round() * step + 0.0);
                Self::Step(exponent.max(needed))
            }
            Self::Direction => {
                array.storage = Storage::normalized(ComponentType::I8);
                self
            }
        }
    }

    pub fn filter(self) -> Filter {
        match self {
            Self::None => Filter::None,
            Self::Step(_) => Filter::Exponential,
            Self::Direction => Filter::Octahedral,
        }
    }
}

fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// A multiple of two to the power `exponent`, as the exponential filter holds it.
pub(super) fn exponential(value: f32, exponent: i32) -> [u8; 4] {
    let mantissa = (value / 2_f32.powi(exponent)).round() as i32;
    (mantissa & 0xff_ffff | exponent << 24).to_le_bytes()
}

/// A unit vector, and perhaps a sign, as the octahedral filter holds them.
pub(super) fn octahedral(vector: &[f32]) -> [u8; 4] {
    let direction = Vec3::from_slice(vector);
    let Vec3 { x, y, z } = direction / direction.abs().element_sum();
    let [u, v] = if z >= 0.0 { [x, y] } else { [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)] };
    [u, v, 1.0, vector.get(3).copied().unwrap_or(0.0)].map(|part| (part * 127.0).round() as i8 as u8)
}

/// Rounds each vertex's four joint weights to bytes that add up to one exactly.
pub(super) fn round_weights(array: &mut Array) {
    for weights in array.values.as_chunks_mut::<4>().0 {
        let mut bytes = weights.map(|weight| (weight.clamp(0.0, 1.0) * 255.0).round());
        let heaviest = (0..4).max_by(|&a, &b| bytes[a].total_cmp(&bytes[b])).unwrap_or(0);
        bytes[heaviest] += 255.0 - bytes.iter().sum::<f32>();
        *weights = bytes.map(|byte| byte / 255.0);
    }
    array.storage = Storage::normalized(ComponentType::U8);
}
