//! [`Needs`]: a running guess at which functions a pass on symbols will keep.
//!
//! It depends on the order in which threads come, and decides only which work is done early.

use phiral_sdk::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

/// Symbols go by their names from the root.
#[derive(Default)]
pub(crate) struct Needs {
    needed: FxHashSet<Symbol>,
    /// What each of the others names.
    undecided: FxHashMap<Symbol, Vec<Symbol>>,
}

impl Needs {
    /// Takes note of a definition that names `uses`, and says whether it is needed so far.
    /// `discardable` is its symbol, if it may go once nothing names it.
    pub(crate) fn meet(&mut self, discardable: Option<Symbol>, mut uses: Vec<Symbol>) -> bool {
        if let Some(symbol) = discardable.filter(|symbol| !self.needed.contains(symbol)) {
            self.undecided.insert(symbol, uses);
            return false;
        }
        while let Some(used) = uses.pop() {
            if self.needed.insert(used) {
                uses.extend(self.undecided.remove(&used).unwrap_or_default());
            }
        }
        true
    }

    /// Whether `symbol` has been met, and nothing is known to need it.
    pub(crate) fn is_undecided(&self, symbol: Symbol) -> bool {
        self.undecided.contains_key(&symbol)
    }
}
