//! Renumbers indices so that they skip the entries which nothing uses, without hashing.

use pluck_model::asset::CornerIndices;

const ABSENT: u32 = CornerIndices::ABSENT;

/// Remembers which entries the latest list of indices used. At first that is none.
#[derive(Default)]
pub(super) struct Renumbering {
    /// The entries in use are this stretch, if `scattered` is empty.
    stretch: std::ops::Range<usize>,
    scattered: Vec<u32>,
    /// For each index from the lowest on: whether it is used, and later its new number.
    used: Vec<bool>,
    numbers: Vec<u32>,
}

impl Renumbering {
    /// Numbers the entries that `indices` use from 0, in their order. Absent indices stay so.
    pub(super) fn apply(&mut self, indices: &mut [u32]) {
        let (low, end) = indices
            .iter()
            .fold((ABSENT, 0), |(low, end), &index| (low.min(index), end.max(index.wrapping_add(1))));
        self.scattered.clear();
        self.stretch = low.min(end) as usize..end as usize;
        if self.stretch.len() > 16 * indices.len() {
            // A table would cost more than the mesh, and many such meshes quadratic time.
            self.scattered.extend(indices.iter().filter(|&&index| index != ABSENT));
            self.scattered.sort_unstable();
            self.scattered.dedup();
            return replace(indices, |index| self.scattered.partition_point(|&used| used < index) as u32);
        }
        self.used.clear();
        self.used.resize(self.stretch.len(), false);
        for &index in &*indices {
            if let Some(used) = self.used.get_mut(index.wrapping_sub(low) as usize) {
                *used = true;
            }
        }
        if self.used.contains(&false) {
            self.numbers.clear();
            for (index, &used) in (low..).zip(&self.used) {
                self.numbers.push(self.scattered.len() as u32);
                if used {
                    self.scattered.push(index);
                }
            }
            replace(indices, |index| self.numbers[(index - low) as usize]);
        } else if low > 0 {
            replace(indices, |index| index - low);
        }
    }

    /// The old numbers of the entries in use.
    pub(super) fn in_use(&self) -> impl Iterator<Item = usize> {
        let stretch = if self.scattered.is_empty() { self.stretch.clone() } else { 0..0 };
        stretch.chain(self.scattered.iter().map(|&index| index as usize))
    }

    /// The entries in use. An empty list stays empty.
    pub(super) fn select<T: Copy>(&self, entries: &[T]) -> Vec<T> {
        match entries {
            [] => Vec::new(),
            _ if self.scattered.is_empty() => entries[self.stretch.clone()].to_vec(),
            _ => self.scattered.iter().map(|&index| entries[index as usize]).collect(),
        }
    }

    /// Leaves only the entries in use, and copies nothing if that is all of them.
    pub(super) fn retain<T: Copy>(&self, entries: &mut Vec<T>) {
        if !(self.scattered.is_empty() && self.stretch == (0..entries.len())) {
            *entries = self.select(entries);
        }
    }
}

fn replace(indices: &mut [u32], new: impl Fn(u32) -> u32) {
    indices.iter_mut().for_each(|index| *index = if *index == ABSENT { ABSENT } else { new(*index) });
}
