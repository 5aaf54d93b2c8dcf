//! Numbers and names as people read them.

use std::path::Path;

use glam::DVec3;

use crate::asset::Material;
use crate::format::printable;

/// `1234567` as `1,234,567`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn material_label(material: &Material) -> String {
    if material.name.is_empty() { "No material".into() } else { printable(&material.name).into_owned() }
}

/// With a capital and a full stop.
pub fn sentence(note: &str) -> String {
    let mut letters = note.trim_end_matches('.').chars();
    let first = if note.starts_with("glTF") { None } else { letters.next() };
    first.into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub fn bytes_of_colour(srgb: [f32; 3]) -> [u8; 3] {
    srgb.map(|channel| (channel * 255.0).round() as u8)
}

/// `1 object`, `2,000 objects`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `3 faces`, `20 points`, or both.
pub fn faces_and_points(faces: usize, points: usize) -> String {
    let counts = [(faces, "face"), (points, "point")].into_iter().filter(|&(count, _)| count > 0);
    counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ")
}

/// Three decimals, or as many more as a small number needs for four digits, without trailing zeros.
pub fn decimal(value: f64) -> String {
    if value.abs() < 5e-10 {
        return "0".into();
    }
    let decimals = (3.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

pub fn triple(vector: DVec3, separator: &str) -> String {
    vector.to_array().map(decimal).join(separator)
}

/// Width, height and depth. A side that is mere rounding beside the others shows as 0.
pub fn extent(size: DVec3) -> String {
    triple(size.map(|side| if side < size.max_element() * 1e-6 { 0.0 } else { side }), " × ")
}

/// A path through the hierarchy, safe for a terminal and for one line.
pub fn lineage(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| printable(name.as_ref())).collect::<Vec<_>>().join(" / ")
}

pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).into_owned()
}

/// In powers of 1000, as file managers and size budgets count.
pub fn byte_size(bytes: u64) -> String {
    match bytes as f64 {
        small @ ..1e3 => format!("{small} B"),
        bytes @ ..1e6 => format!("{:.1} kB", bytes / 1e3),
        bytes @ ..1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        let values = [-0.0, 1e-17, 100.0, 0.000_123_456, 5_412_345.123_4, -1.5];
        assert_eq!(values.map(decimal), ["0", "0", "100", "0.0001235", "5412345.123", "-1.5"]);
    }
}
