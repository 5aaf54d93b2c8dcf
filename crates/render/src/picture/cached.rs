/// A value, with the key from which it was made.
pub(super) struct Cached<K, V>(Option<(K, V)>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(old, _)| *old != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }

    /// The value for `key`, which `make` gives if it is new. Without a key, the value is let go.
    pub fn get_if(&mut self, key: Option<K>, make: impl FnOnce() -> V) -> Option<&V> {
        self.0.take_if(|_| key.is_none());
        Some(self.get(key?, make))
    }
}

impl<K: PartialEq> Cached<K, ()> {
    pub fn changes_to(&mut self, key: K) -> bool {
        let mut changed = false;
        self.get(key, || changed = true);
        changed
    }
}
