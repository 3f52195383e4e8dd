//! [`Memo`]: the answers of a pure function, kept from one entity to the next.
//!
//! Invariant: an answer follows from its key alone. One that depends on a module or a setting has
//! the module's stamp in its key. So what a thread has met before never shows.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::Hash;
use std::thread::LocalKey;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A full table starts afresh, so that none grows with the size of a file.
const MOST_ENTRIES: usize = 1 << 14;

/// One thread's share of a [`Memo`].
pub struct Table<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Table<K, V> {
    /// One with no answers.
    pub const fn empty() -> Self {
        Self(RefCell::new(FxHashMap::with_hasher(FxBuildHasher)))
    }
}

/// A bounded table for each thread, which [`memo!`](crate::memo!) declares.
pub struct Memo<K: 'static, V: 'static>(pub &'static LocalKey<Table<K, V>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The answer for `key`, if this thread has it.
    #[inline]
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.with(|table| table.0.borrow().get(key).cloned())
    }

    /// Keeps `answer` for a while.
    #[inline(never)]
    pub fn insert(&self, key: K, answer: V) {
        self.0.with(|table| {
            let mut table = table.0.borrow_mut();
            if table.len() == MOST_ENTRIES {
                table.clear();
            }
            table.insert(key, answer);
        });
    }

    /// The answer for `key`, by `compute` if need be. That may use this table too.
    #[inline]
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let answer = compute();
            self.insert(key, answer.clone());
            answer
        })
    }
}

/// Declares a [`Memo`], as in `memo!(SIZES: Type => u64)`.
#[doc(hidden)]
#[macro_export]
macro_rules! memo {
    ($(#[$about:meta])* $name:ident: $key:ty => $answer:ty $(,)?) => {
        $(#[$about])*
        const $name: $crate::memo::Memo<$key, $answer> = {
            use $crate::memo::{Memo, Table};
            ::std::thread_local!(static TABLE: Table<$key, $answer> = const { Table::empty() });
            Memo(&TABLE)
        };
    };
}

#[cfg(test)]
mod tests {
    use super::MOST_ENTRIES;

    #[test]
    fn it_computes_once_may_recurse_and_stays_bounded() {
        memo!(FIBONACCI: usize => u64);
        fn fibonacci(n: usize) -> u64 {
            FIBONACCI.get_or(n, || if n < 2 { 1 } else { fibonacci(n - 1) + fibonacci(n - 2) })
        }
        assert_eq!(fibonacci(80), 37_889_062_373_143_906);
        (100..100 + MOST_ENTRIES).for_each(|n| FIBONACCI.insert(n, 0));
        assert_eq!(FIBONACCI.get(&80), None);
    }
}
