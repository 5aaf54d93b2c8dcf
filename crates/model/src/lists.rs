//! Small operations on lists, which std lacks.

use crate::hash::hash_number;

/// Appends `item`, and returns its index.
#[inline]
pub fn push_indexed<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

/// The item with the greatest `measure`, or the last of several such.
pub fn greatest_by<T: Copy>(items: impl IntoIterator<Item = T>, measure: impl Fn(T) -> f64) -> Option<T> {
    let measured = items.into_iter().map(|item| (measure(item), item));
    measured.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// One item of each run of `step`. Scanners write row by row, so even steps could stay in one column.
pub fn one_in_each<T: Copy>(items: &[T], step: usize) -> impl Iterator<Item = T> {
    items.chunks(step).zip(0_u64..).map(|(run, number)| run[hash_number(number) as usize % run.len()])
}
