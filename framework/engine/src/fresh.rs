//! Fresh symbols: the stand-in names of what passes define.
//!
//! A pass on one function cannot know which names the others take. It gets a stand-in that is its
//! own, and the same whenever it runs again. Which one depends on the order of threads, so none is
//! ever printed: they get their final names at the end, in the order of the module.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use phiral_ir::Body;
use phiral_sdk::{Op, Symbol};
use rustc_hash::FxHashMap;

use crate::version::{Unit, Version};

/// Far above the numbers that files have.
const FIRST_NUMBER: u32 = 0xe000_0000;

/// Who asked for a fresh symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    /// The version that the asking stage leaves.
    pub(crate) version: Version,
    /// None for a module pass.
    pub(crate) unit: Option<Unit>,
    /// How many it had asked for before.
    pub(crate) ordinal: u32,
    pub(crate) like: Symbol,
}

#[derive(Default)]
pub(crate) struct FreshSymbols {
    table: RwLock<Table>,
    /// Spares most builds the lock, for which the threads would contend.
    is_used: AtomicBool,
}

#[derive(Default)]
struct Table {
    symbols: FxHashMap<Request, Symbol>,
    requests: FxHashMap<Symbol, Request>,
    tried: u32,
}

impl FreshSymbols {
    fn read(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether no pass has ever asked for one, so that no IR needs searching.
    pub(crate) fn is_empty(&self) -> bool {
        !self.is_used.load(Ordering::Acquire)
    }

    /// Those that `ops` define or name.
    pub(crate) fn among(&self, body: &Body, ops: &[Op]) -> Vec<Symbol> {
        if self.is_empty() {
            return Vec::new();
        }
        let defined = ops.iter().filter_map(|&op| body.symbol_of(op));
        let mut symbols: Vec<Symbol> = defined.collect();
        symbols.extend(body.symbols_used_by(ops.iter().copied()));
        let table = self.read();
        symbols.retain(|symbol| table.requests.contains_key(symbol));
        symbols
    }

    /// The request that `symbol` answered, if it is fresh.
    pub(crate) fn request(&self, symbol: Symbol) -> Option<Request> {
        (!self.is_empty()).then(|| self.read().requests.get(&symbol).copied())?
    }

    /// The answer to `request`, which the text does not define.
    pub(crate) fn answer(&self, request: Request, is_defined: impl Fn(Symbol) -> bool) -> Symbol {
        self.is_used.store(true, Ordering::Release);
        let table = &mut *self.table.write().unwrap_or_else(PoisonError::into_inner);
        *table.symbols.entry(request).or_insert_with(|| {
            loop {
                table.tried += 1;
                let symbol = variant(request.like, FIRST_NUMBER + table.tried);
                if !is_defined(symbol) {
                    table.requests.insert(symbol, request);
                    return symbol;
                }
            }
        })
    }
}

/// `number` in the space of `like` if that has a number, else its name with `number` after a dot.
pub(crate) fn variant(like: Symbol, number: u32) -> Symbol {
    match like.number() {
        Some(_) => Symbol::numbered(like.space(), number),
        None => {
            Symbol::named(like.space(), [like.text(), format!(".{number}").as_bytes()].concat())
        }
    }
}
