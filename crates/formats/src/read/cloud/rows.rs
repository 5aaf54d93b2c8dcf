//! A line of a text cloud as numbers, and what its columns mean.
//!
//! Numbers stand between blanks, semicolons or commas, and may have decimal commas. Without a heading,
//! intensity, colour and normal are told apart by their ranges.

use glam::DVec3;
use smallvec::SmallVec;

use super::Scan;
use crate::read::{number, text};

pub(super) type Row = SmallVec<[f64; 12]>;

/// How the numbers of a line are told apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Blanks or semicolons, so that a comma is a decimal sign.
    Blanks,
    Commas,
}

impl Separator {
    /// Judges by a line of three numbers or more.
    pub(super) fn of(line: &[u8]) -> Option<Self> {
        [Self::Blanks, Self::Commas]
            .into_iter()
            .find(|separator| separator.row(line).is_some_and(|row| row.len() >= 3))
    }

    pub(super) fn words(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        let is_separator =
            move |&byte: &u8| matches!(byte, b';' | b'"') || (byte == b',' && self == Self::Commas);
        text::trim(line).split(is_separator).flat_map(text::words)
    }

    /// `None` if a word is no number.
    pub(super) fn row(self, line: &[u8]) -> Option<Row> {
        self.words(line).map(|word| Some(number::parse(word)?.value)).collect()
    }
}

/// Where in a row each value starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Columns {
    pub count: usize,
    position: [usize; 3],
    intensity: Option<usize>,
    color: Option<usize>,
    normal: Option<usize>,
}

impl Columns {
    /// By a line of headings, such as `//X Y Z R G B`, if it names the coordinates.
    pub(super) fn named(heading: &[u8], separator: Separator) -> Option<Self> {
        let plain = |word: &[u8]| {
            String::from_utf8_lossy(word)
                .trim_matches(|letter: char| !letter.is_alphanumeric())
                .to_lowercase()
        };
        let names: Vec<_> = separator.words(heading).map(plain).filter(|name| !name.is_empty()).collect();
        let find = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&&**name));
        let triple = |wanted: &[&str]| find(wanted).filter(|first| first + 3 <= names.len());
        Some(Self {
            count: names.len(),
            position: [
                find(&["x", "easting", "e"])?,
                find(&["y", "northing", "n"])?,
                find(&["z", "elevation", "height", "h"])?,
            ],
            intensity: find(&["intensity", "i", "scalar_intensity", "reflectance"]),
            color: triple(&["r", "red", "rf"]),
            normal: triple(&["nx"]),
        })
    }

    /// By the values in the first rows, which have equally many. The coordinates come first.
    pub(super) fn guessed(rows: &[Row]) -> Self {
        let count = rows.first().map_or(3, Row::len);
        let mut columns = Self { count, position: [0, 1, 2], ..Self::default() };
        let triples = |first: usize| rows.iter().map(move |row| DVec3::from_slice(&row[first..]));
        let is_normal = |first| triples(first).all(|vector| (vector.length() - 1.0).abs() < 0.01);
        let is_color = |first| {
            let is_byte = |color: DVec3| color == color.round().clamp(DVec3::ZERO, DVec3::splat(255.0));
            triples(first).all(is_byte)
                || triples(first).all(|color| color == color.clamp(DVec3::ZERO, DVec3::ONE))
        };
        let mut next = 3;
        // Leica's order, which most programs follow, has the intensity before the colour.
        if count % 3 == 1 && (count == 4 || is_color(4) || !is_color(3)) {
            columns.intensity = Some(3);
            next = 4;
        }
        while next + 3 <= count {
            if columns.normal.is_none() && is_normal(next) {
                columns.normal = Some(next);
            } else if columns.color.is_none() && is_color(next) {
                columns.color = Some(next);
            } else {
                break;
            }
            next += 3;
        }
        if next < count {
            columns.intensity.get_or_insert(next);
        }
        columns
    }

    pub(super) fn are_all_used(&self) -> bool {
        let triples = [self.color, self.normal].iter().flatten().count();
        self.count == 3 + usize::from(self.intensity.is_some()) + 3 * triples
    }

    pub(super) fn position(&self, row: &[f64]) -> DVec3 {
        self.position.map(|column| row[column]).into()
    }

    /// `row` has [`Self::count`] numbers.
    pub(super) fn add(&self, row: &[f64], scan: &mut Scan) {
        let triple = |first: usize| number::finite_vector(DVec3::from_slice(&row[first..]));
        scan.positions.push(self.position(row));
        if let Some(column) = self.intensity {
            scan.intensities.push(number::finite(row[column]));
        }
        if let Some(first) = self.color {
            scan.colors.push(triple(first).extend(1.0).to_array());
        }
        if let Some(first) = self.normal {
            scan.normals.push(triple(first));
        }
    }
}
