//! One row of an element, whatever its encoding.

use std::ops::Range;

use glam::DVec3;
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use smallvec::SmallVec;

/// The values of one row. A text row stops at the first column that it lacks.
#[derive(Default)]
pub(super) struct Row {
    values: SmallVec<[f64; 16]>,
    /// Where in `values` each column ends.
    ends: SmallVec<[u32; 16]>,
}

impl Row {
    /// The items of a list, or the one value of a scalar.
    pub(super) fn list(&self, column: usize) -> Option<&[f64]> {
        Some(&self.values[self.range(column)?])
    }

    /// NaN if it is missing.
    pub(super) fn scalar(&self, column: usize) -> f64 {
        self.list(column).and_then(<[f64]>::first).copied().unwrap_or(f64::NAN)
    }

    pub(super) fn vector(&self, columns: [usize; 3]) -> DVec3 {
        DVec3::from(columns.map(|column| self.scalar(column)))
    }

    /// How many columns are complete.
    pub(super) fn columns(&self) -> usize {
        self.ends.len()
    }

    /// Adds a value to the column that [`Self::end_column`] will end.
    pub(super) fn push_value(&mut self, value: f64) {
        self.values.push(value);
    }

    pub(super) fn end_column(&mut self) {
        self.ends.push(self.values.len() as u32);
    }

    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.ends.clear();
    }

    /// Replaces each value of a complete column.
    pub(super) fn convert(&mut self, column: usize, convert: impl Fn(f64) -> f64) {
        let range = self.range(column).unwrap_or_default();
        self.values[range].iter_mut().for_each(|value| *value = convert(*value));
    }

    fn range(&self, column: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(column)? as usize;
        Some(column.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..end)
    }

    fn push<T: Into<f64>>(&mut self, column: impl IntoIterator<Item = T>) {
        self.values.extend(column.into_iter().map(Into::into));
        self.end_column();
    }
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn set_property(&mut self, _name: &str, property: Property) -> PropertyAccessResult {
        match property {
            Property::Char(value) => self.push([value]),
            Property::UChar(value) => self.push([value]),
            Property::Short(value) => self.push([value]),
            Property::UShort(value) => self.push([value]),
            Property::Int(value) => self.push([value]),
            Property::UInt(value) => self.push([value]),
            Property::Float(value) => self.push([value]),
            Property::Double(value) => self.push([value]),
            Property::ListChar(list) => self.push(list),
            Property::ListUChar(list) => self.push(list),
            Property::ListShort(list) => self.push(list),
            Property::ListUShort(list) => self.push(list),
            Property::ListInt(list) => self.push(list),
            Property::ListUInt(list) => self.push(list),
            Property::ListFloat(list) => self.push(list),
            Property::ListDouble(list) => self.push(list),
        }
        PropertyAccessResult::Set
    }
}
