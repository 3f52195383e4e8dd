//! Finding what a symbol stands for, and which semantics an op has.

use std::ops::Deref;
use std::rc::Rc;

use phiral_sdk::semantics::{Scalar, SemanticsTable};
use phiral_sdk::{Definition, Ir, Op, Symbol, Traits};
use rustc_hash::FxHashMap;

/// The IR that holds a top-level op.
#[derive(Clone)]
pub(crate) enum Unit<'a> {
    Shared(&'a Ir),
    Own(Rc<Definition<'a>>),
}

impl Deref for Unit<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        match self {
            Self::Shared(ir) => ir,
            Self::Own(definition) => definition,
        }
    }
}

/// Where symbols are looked up.
pub(crate) enum Module<'a> {
    /// All of it is in one IR.
    Whole(&'a Ir, FxHashMap<Symbol, Op>),
    /// It is seen from one function.
    Around(&'a Ir),
}

impl<'a> Module<'a> {
    /// The module in `ir.top()`. Of two symbols with one name, the outer one counts.
    pub(crate) fn whole(ir: &'a Ir) -> Self {
        let mut symbols = FxHashMap::default();
        let mut pending: std::collections::VecDeque<_> = ir.ops(ir.top()).collect();
        while let Some(op) = pending.pop_front() {
            if ir.declared_traits(op).contains(Traits::SYMBOL_TABLE) {
                let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                pending.extend(blocks.flat_map(|block| ir.ops(block)));
            } else if let Some(symbol) = ir.symbol_of(op) {
                symbols.entry(symbol).or_insert(op);
            }
        }
        Self::Whole(ir, symbols)
    }

    pub(crate) fn find(&self, symbol: Symbol) -> Option<(Unit<'a>, Op)> {
        match *self {
            Self::Whole(ir, ref symbols) => Some((Unit::Shared(ir), *symbols.get(&symbol)?)),
            Self::Around(ir) => {
                let definition = ir.definition(symbol)?;
                let op = definition.op();
                Some((Unit::Own(Rc::new(definition)), op))
            }
        }
    }
}

/// The semantics of the dialect of `op`.
pub(crate) fn semantics(ir: &Ir, op: Op) -> Option<&'static SemanticsTable> {
    ir.interface(ir.op_name(op).dialect())
}

pub(crate) fn word_count(scalars: &[Scalar]) -> usize {
    scalars.iter().map(|scalar| scalar.words()).sum()
}
