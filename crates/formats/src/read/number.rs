//! Numbers as exporters spell them.
//!
//! That includes decimal commas and Fortran's `1.5D+02`. `nan` and `1.#QNAN` are read as unusable values.

use glam::{DVec3, Vec3};
use pluck_model::asset::MeshData;

/// A number, and whether it was spelled with a comma.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub(super) value: f64,
    pub(super) has_comma: bool,
}

/// Reads one word. All the ways in which C runtimes print "not a number" give NaN.
pub(super) fn parse(word: &[u8]) -> Option<Number> {
    if let Ok(value) = fast_float2::parse(word) {
        return Some(Number { value, has_comma: false });
    }
    let word = str::from_utf8(word).ok()?.trim_end_matches([',', ';']).to_ascii_lowercase();
    let unsigned = word.trim_start_matches(['-', '+']);
    if ["1.#", "1,#", "nan", "inf", "∞"].iter().any(|start| unsigned.starts_with(start)) {
        return Some(Number { value: f64::NAN, has_comma: false });
    }
    // With both signs, as in 1,234.5 and 1.234,5, the last is the decimal one.
    let plain = match (word.rfind(','), word.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => without_grouping(&word, ',', point)?,
        (Some(comma), Some(_)) => without_grouping(&word, '.', comma)?.replace(',', "."),
        _ => word.replace(',', "."),
    };
    // A typographic minus, Fortran's exponent and C's suffix.
    let plain = plain.replace('\u{2212}', "-").replace('d', "e");
    let value = fast_float2::parse(plain.strip_suffix('f').unwrap_or(&plain)).ok()?;
    Some(Number { value, has_comma: word.contains(',') })
}

/// Reads one word. One that is no number gives NaN.
#[inline]
pub(super) fn parse_or_nan(word: &[u8]) -> f64 {
    parse(word).map_or(f64::NAN, |number| number.value)
}

/// Reads one word as a finite `f32`.
pub(super) fn parse_finite(word: &str) -> Option<f32> {
    let value = word.parse().ok().or_else(|| Some(parse(word.as_bytes())?.value as f32))?;
    value.is_finite().then_some(value)
}

/// Whether a mesh can hold this position.
#[inline]
pub(super) fn is_usable(position: DVec3) -> bool {
    position.abs().cmple(DVec3::splat(MeshData::MAX_COORDINATE)).all()
}

/// `number` as an `f32`, or 0 if that can't hold it.
#[inline]
pub(super) fn finite(number: f64) -> f32 {
    if (number as f32).is_finite() { number as f32 } else { 0.0 }
}

/// `vector` in single precision, or zero if that can't hold it.
#[inline]
pub(crate) fn finite_vector(vector: DVec3) -> Vec3 {
    if vector.as_vec3().is_finite() { vector.as_vec3() } else { Vec3::ZERO }
}

/// An amount of light that is usable, and may be brighter than white.
pub(super) fn brightness(number: f32) -> f32 {
    if number > 0.0 { number.min(1e9) } else { 0.0 }
}

pub(super) fn unit_interval(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}

pub(super) fn positive_or(value: f64, otherwise: f64) -> f64 {
    if (1e-12..1e15).contains(&value) { value } else { otherwise }
}

fn without_grouping(word: &str, separator: char, decimal_sign: usize) -> Option<String> {
    let in_thousands = word[..decimal_sign].split(separator).skip(1).all(|group| group.len() == 3);
    in_thousands.then(|| word.replace(separator, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_local_and_old_spellings() {
        let spellings = [
            ("+1.5", 1.5),
            ("-.5e1", -5.0),
            ("2.", 2.0),
            ("2,5", 2.5),
            ("2.5,", 2.5),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("−2,5E-01", -0.25),
            ("1.5D+02", 150.0),
            ("0.5f", 0.5),
        ];
        for (word, value) in spellings {
            assert_eq!(parse(word.as_bytes()).map(|number| number.value), Some(value), "{word}");
        }
        for word in ["1.#QNAN", "-1.#IND00", "1,#INF", "-nan(ind)", "NaN"] {
            assert!(parse(word.as_bytes()).unwrap().value.is_nan(), "{word}");
        }
        for word in ["", "-", "1,2,3", "1,2.5", "1.2.3", "12abc", "0x10"] {
            assert_eq!(parse(word.as_bytes()), None, "{word}");
        }
    }
}
