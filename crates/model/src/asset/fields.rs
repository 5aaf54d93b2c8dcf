//! A point's further fields, such as its intensity or the time of its scan.
//!
//! Each is an [`Attribute`] of single numbers, so it follows its points through every edit. Its name
//! is the field's after an underscore, which is how glTF marks a custom attribute.

use super::array::widened;
use super::{Array, Attribute, ComponentType, Storage};

/// So many `f32`s add up to any `f64` exactly.
const PARTS_OF_A_DOUBLE: usize = 3;

impl Attribute {
    /// A field without numbers yet.
    pub fn field(name: &str, component_type: ComponentType) -> Self {
        let array = Array { width: 1, storage: Storage::plain(component_type), values: Vec::new() };
        Self { name: format!("_{name}"), array }
    }

    /// `None` if it is one of glTF's own attributes.
    pub fn field_name(&self) -> Option<&str> {
        self.name.strip_prefix('_')
    }
}

impl Array {
    /// Appends one number, or for NaN a gap. An array of a wide type keeps every digit: once a number
    /// needs it, each is held as a vector of parts that add up to it.
    #[inline]
    pub fn push_number(&mut self, number: f64) {
        let first = if number.is_nan() { Self::ABSENT } else { number as f32 };
        let rest = Some(number - f64::from(first)).filter(|rest| rest.is_finite()).unwrap_or(0.0);
        if self.width == 1 && rest != 0.0 && self.storage.component_type.is_wide() {
            self.values = widened(self, PARTS_OF_A_DOUBLE);
            self.width = PARTS_OF_A_DOUBLE;
        }
        self.values.push(first);
        if self.width == PARTS_OF_A_DOUBLE {
            self.values.extend([rest as f32, (rest - f64::from(rest as f32)) as f32]);
        }
    }

    /// How many numbers each position has.
    pub fn numbers_per_position(&self) -> usize {
        if self.storage.component_type.is_wide() { 1 } else { self.width }
    }

    /// One of a position's numbers, unless it has none.
    #[inline]
    pub fn number(&self, position: usize, which: usize) -> Option<f64> {
        let vector = self.get(position)?;
        if self.storage.component_type.is_wide() {
            return Some(vector.iter().rev().copied().map(f64::from).sum());
        }
        vector.get(which).copied().map(f64::from)
    }

    /// Whether single precision would round some of its numbers.
    pub fn needs_more_than_floats(&self) -> bool {
        self.width > self.numbers_per_position()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_field_keeps_every_digit() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut numbers = vec![7.0, f64::from(u32::MAX), 0.1, -245_379.398_436_825_14, f64::INFINITY];
        numbers.extend((0..1000).map(|_| (random.f64() - 0.5) * 10_f64.powi(random.i32(-12..19))));
        let mut array = Attribute::field("time", ComponentType::F64).array;
        array.push_number(f64::NAN);
        numbers.iter().for_each(|&number| array.push_number(number));
        assert_eq!(array.number(0, 0), None);
        assert_eq!(
            (1..array.len()).filter_map(|position| array.number(position, 0)).collect::<Vec<_>>(),
            numbers
        );
    }
}
