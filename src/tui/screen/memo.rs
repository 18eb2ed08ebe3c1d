//! A single-entry cache whose value is recomputed when its key changes.

use std::sync::Arc;

pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    /// Returns the value for `key`, calling `compute_value` on a cache miss.
    pub fn get(&mut self, key: K, compute_value: impl FnOnce() -> V) -> &mut V {
        self.0.take_if(|(cached_key, _)| *cached_key != key);
        &mut self.0.get_or_insert_with(|| (key, compute_value())).1
    }
}

/// A key that is compared by pointer identity.
pub struct ByAddress<T>(pub Arc<T>);

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
