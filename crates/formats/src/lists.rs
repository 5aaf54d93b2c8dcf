//! Ways to fill and to divide lists, for readers and writers alike.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// One value for each key, in the order in which the keys were first seen.
pub(crate) struct KeyedList<K, V = K> {
    pub values: Vec<V>,
    indices: FxHashMap<K, usize>,
}

impl<K, V> Default for KeyedList<K, V> {
    fn default() -> Self {
        Self { values: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<K: Eq + Hash, V> KeyedList<K, V> {
    /// The index of the key's value, which `make` gives if the key is new.
    #[inline]
    pub(crate) fn index_with(&mut self, key: K, make: impl FnOnce(&K) -> V) -> usize {
        *self.indices.entry(key).or_insert_with_key(|key| {
            self.values.push(make(key));
            self.values.len() - 1
        })
    }
}

impl<K: Clone + Eq + Hash> KeyedList<K> {
    /// The index of a value that is its own key.
    #[inline]
    pub(crate) fn index_of(&mut self, value: K) -> usize {
        self.index_with(value, K::clone)
    }
}

/// Cuts `items` into runs. Each ends with the item that brings its size to `full`.
pub(crate) fn batches<T>(items: &[T], full: usize, size_of: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut size = 0;
    let closes_batch = |item: &T| {
        size = if size >= full { 0 } else { size } + size_of(item);
        size >= full
    };
    items.split_inclusive(closes_batch).collect()
}
