//! One budget for the decoded images of the whole process. The oldest go first.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use crate::sync::lock;

const BUDGET_BYTES: usize = 256 << 20;

static CACHE: Mutex<Cache> = Mutex::new(Cache { held: VecDeque::new(), bytes: 0 });

struct Cache {
    held: VecDeque<Held>,
    bytes: usize,
}

struct Held {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

/// An owner's way to its value, for as long as the cache or anyone else holds that.
pub(super) struct CacheEntry<T>(Mutex<Weak<T>>);

impl<T: Send + Sync + 'static> CacheEntry<T> {
    pub fn get(&self) -> Option<Arc<T>> {
        lock(&self.0).upgrade()
    }

    /// Makes room if need be. The newest value is kept even if it exceeds the budget by itself.
    pub fn keep(&self, value: &Arc<T>, bytes: usize) {
        self.clear();
        let mut cache = lock(&CACHE);
        while cache.bytes + bytes > BUDGET_BYTES
            && let Some(oldest) = cache.held.pop_front()
        {
            cache.bytes -= oldest.bytes;
        }
        cache.held.push_back(Held { value: value.clone(), bytes });
        cache.bytes += bytes;
        *lock(&self.0) = Arc::downgrade(value);
    }

    /// For a value that may never be asked for. Such get only half of the budget.
    pub fn keep_if_there_is_room(&self, value: &Arc<T>, bytes: usize) {
        let has_room = lock(&CACHE).bytes + bytes <= BUDGET_BYTES / 2;
        if has_room {
            self.keep(value, bytes);
        }
    }
}

impl<T> CacheEntry<T> {
    pub fn clear(&self) {
        let Some(value) = std::mem::take(&mut *lock(&self.0)).upgrade() else { return };
        let mut cache = lock(&CACHE);
        let is_ours = |held: &Held| std::ptr::addr_eq(Arc::as_ptr(&held.value), Arc::as_ptr(&value));
        if let Some(held) = cache.held.iter().position(is_ours).and_then(|index| cache.held.remove(index)) {
            cache.bytes -= held.bytes;
        }
    }
}

impl<T> Default for CacheEntry<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Drop for CacheEntry<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_values_make_room_and_an_owner_takes_its_own_along() {
        let entries: [CacheEntry<u8>; 4] = Default::default();
        for entry in &entries[..3] {
            entry.keep(&Arc::new(0), BUDGET_BYTES * 2 / 5);
        }
        entries[3].keep_if_there_is_room(&Arc::new(0), BUDGET_BYTES * 2 / 5);
        assert_eq!(entries.each_ref().map(|entry| entry.get().is_some()), [false, true, true, false]);
        let last = Arc::downgrade(&entries[2].get().unwrap());
        drop(entries);
        assert!(last.upgrade().is_none());
    }
}
