//! Side tables by handle.
//!
//! Invariant: `sparse` holds only keys past the end of `dense`. A small function in a module that
//! is one body has few handles, but high ones, and must not pay for all those below.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::Handle;

/// A table starts with so many bytes, which spares most functions any growth.
const FEWEST_BYTES: usize = 1 << 10;
/// Handles below this always get a slot.
const ALWAYS_DENSE: usize = 1 << 10;
/// How many slots an entry is worth.
const SLOTS_PER_ENTRY: usize = 64;

/// A side table that grows on demand.
#[derive(Clone, Debug)]
pub struct HandleMap<K, V> {
    dense: Vec<Option<V>>,
    sparse: FxHashMap<usize, Option<V>>,
    key: PhantomData<K>,
}

impl<K, V> Default for HandleMap<K, V> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default(), key: PhantomData }
    }
}

impl<K: Handle, V> HandleMap<K, V> {
    /// The entry of `key`.
    #[inline(always)]
    pub fn get(&self, key: K) -> Option<&V> {
        match self.dense.get(key.index()) {
            Some(slot) => slot.as_ref(),
            None if self.sparse.is_empty() => None,
            None => self.get_sparse(key),
        }
    }

    #[cold]
    fn get_sparse(&self, key: K) -> Option<&V> {
        self.sparse.get(&key.index())?.as_ref()
    }

    /// The entry of `key`, to change.
    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.existing_slot(key)?.as_mut()
    }

    /// The place for `key`, filled or not.
    #[inline]
    pub fn slot(&mut self, key: K) -> &mut Option<V> {
        if key.index() < self.dense.len() {
            &mut self.dense[key.index()]
        } else {
            self.new_slot(key.index())
        }
    }

    #[cold]
    fn new_slot(&mut self, index: usize) -> &mut Option<V> {
        if index >= ALWAYS_DENSE.max(2 * self.dense.len()) + SLOTS_PER_ENTRY * self.sparse.len() {
            return self.sparse.entry(index).or_default();
        }
        let length =
            (index + 1).next_power_of_two().max(FEWEST_BYTES / size_of::<Option<V>>().max(1));
        self.dense.resize_with(length, || None);
        if !self.sparse.is_empty() {
            for (moved, entry) in self.sparse.extract_if(|&held, _| held < length) {
                self.dense[moved] = entry;
            }
        }
        &mut self.dense[index]
    }

    #[inline]
    fn existing_slot(&mut self, key: K) -> Option<&mut Option<V>> {
        self.dense.get_mut(key.index()).or_else(|| self.sparse.get_mut(&key.index()))
    }

    /// Sets the entry of `key`, and returns the old one.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.slot(key).replace(value)
    }

    /// Takes all entries out, and keeps the memory.
    pub fn clear(&mut self) {
        self.dense.clear();
        self.sparse.clear();
    }

    /// Takes the entry of `key` out.
    #[inline]
    pub fn remove(&mut self, key: K) -> Option<V> {
        self.existing_slot(key)?.take()
    }
}

/// A set of handles that grows on demand.
#[derive(Clone, Debug)]
pub struct HandleSet<K>(HandleMap<K, ()>);

impl<K> Default for HandleSet<K> {
    fn default() -> Self {
        Self(HandleMap::default())
    }
}

impl<K: Handle> HandleSet<K> {
    /// Whether `key` is in the set.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.0.get(key).is_some()
    }

    /// Adds `key`; true if it is new.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }

    /// Removes `key`; true if it was there.
    #[inline]
    pub fn remove(&mut self, key: K) -> bool {
        self.0.remove(key).is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::HandleMap;
    use crate::Op;

    #[test]
    fn it_agrees_with_a_hash_map_and_stays_small_for_a_few_high_handles() {
        let mut random = fastrand::Rng::with_seed(1);
        for limit in [100, 5_000, 100_000, u32::MAX] {
            let (mut map, mut model) = (HandleMap::default(), HashMap::new());
            let keys: Vec<_> = (0..3000).map(|_| Op::from_raw(random.u32(..limit))).collect();
            for step in 0..20_000 {
                let key = keys[random.usize(..keys.len())];
                match random.u8(..3) {
                    0 => assert_eq!(map.insert(key, step), model.insert(key, step)),
                    1 => assert_eq!(map.remove(key), model.remove(&key)),
                    _ => assert_eq!(map.get(key), model.get(&key)),
                }
            }
            assert!(map.dense.len() <= 1 << 19);
        }
    }
}
