//! Taking a wide switch without a look at each of its cases.

use std::ops::Range;

use phiral_sdk::interfaces::Branch;
use phiral_sdk::semantics::Word;
use phiral_sdk::{Ir, Op};
use rustc_hash::FxHashMap;

const FEWEST_SUCCESSORS: usize = 16;

pub(crate) struct JumpTable {
    successors: FxHashMap<u64, u32>,
    /// For each successor, the positions of the operands that it is given.
    passed: Vec<Range<usize>>,
}

impl JumpTable {
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        if ir.block_refs(op).len() < FEWEST_SUCCESSORS {
            return None;
        }
        let cases = ir.op_interface::<dyn Branch>(op)?.cases(ir, op)?;
        let mut successors = FxHashMap::default();
        cases.into_iter().zip(1..).for_each(|(case, to)| _ = successors.entry(case).or_insert(to));
        Some(Self {
            successors,
            passed: ir.successor_operands(op).into_iter().collect::<Option<_>>()?,
        })
    }

    /// The successor and its operands, if the selector is a plain number.
    pub(crate) fn look_up(&self, selector: &[Word]) -> Option<(u32, Range<usize>)> {
        let bits = selector.first()?.bits;
        let successor = self.successors.get(&bits).copied().unwrap_or(0);
        let passed = self.passed.get(successor as usize)?;
        (selector == [Word::new(bits)]).then(|| (successor, passed.clone()))
    }
}
