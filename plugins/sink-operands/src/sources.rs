//! Looking through phis, and cycles of phis, whose inputs are all the same instruction.
//!
//! Such inputs share their operands. Those dominate every input, so they dominate the phi, and
//! none of them can run again between an input and the phi's user. A copy at the user therefore
//! computes what the phi holds. That needs every edge that can run to carry an input: `undef` is
//! not skipped.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// One of the identical instructions, and the flags that all of them have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Source {
    pub(crate) op: Op,
    pub(crate) flags: Flags,
}

impl Source {
    pub(crate) fn direct(ir: &Ir, op: Op) -> Self {
        Self { op, flags: ir.flags(op) }
    }
}

/// What flows into a phi. It only ever moves down this list, or loses flags.
#[derive(Clone, Copy, PartialEq)]
enum Inflow {
    Nothing,
    Same(Source),
    Mixed,
}

impl Inflow {
    fn meet(self, ir: &Ir, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (Self::Same(a), Self::Same(b)) if a.op == b.op || ir.computes_same(a.op, b.op) => {
                Self::Same(Source { op: a.op, flags: a.flags & b.flags })
            }
            _ => Self::Mixed,
        }
    }
}

/// Remembers every phi that it has passed, so all questions together take linear time.
pub(crate) struct Sources {
    body: Region,
    inflows: FxHashMap<Op, Inflow>,
}

impl Sources {
    pub(crate) fn new(body: Region) -> Self {
        Self { body, inflows: FxHashMap::default() }
    }

    pub(crate) fn is_reachable(&self, ir: &Ir, op: Op) -> bool {
        ir.block_of(op).is_some_and(|block| ir.dominators(self.body).contains(block))
    }

    /// The instruction that every input of `phi` is identical to.
    pub(crate) fn behind(&mut self, ir: &Ir, phi: Op) -> Option<Source> {
        if !self.inflows.contains_key(&phi) {
            let readers = self.explore(ir, phi);
            self.propagate(ir, &readers);
        }
        if let Inflow::Same(source) = self.inflows[&phi] { Some(source) } else { None }
    }

    /// Gives each new phi behind `first` the meet of its other inputs. Returns the edges between
    /// phis, as (input, reader), sorted.
    fn explore(&mut self, ir: &Ir, first: Op) -> Vec<(Op, Op)> {
        let tree = ir.dominators(self.body);
        let (mut pending, mut readers) = (vec![first], Vec::new());
        while let Some(phi) = pending.pop() {
            if self.inflows.contains_key(&phi) {
                continue;
            }
            let mut inflow = Inflow::Nothing;
            for (value, _) in ir.incomings(phi).filter(|&(_, from)| tree.contains(from)) {
                match ir.defining_op(value) {
                    Some(input) if ir.is_phi(input) => {
                        pending.push(input);
                        readers.push((input, phi));
                    }
                    Some(op) => inflow = inflow.meet(ir, Inflow::Same(Source::direct(ir, op))),
                    None => inflow = Inflow::Mixed,
                }
            }
            self.inflows.insert(phi, inflow);
        }
        readers.sort_unstable();
        readers
    }

    fn propagate(&mut self, ir: &Ir, readers: &[(Op, Op)]) {
        let mut pending: Vec<Op> = readers.iter().map(|&(input, _)| input).collect();
        pending.dedup();
        while let Some(input) = pending.pop() {
            let edges = &readers[readers.partition_point(|edge| edge.0 < input)..];
            for &(_, reader) in edges.iter().take_while(|edge| edge.0 == input) {
                let inflow = self.inflows[&reader].meet(ir, self.inflows[&input]);
                if self.inflows.insert(reader, inflow) != Some(inflow) {
                    pending.push(reader);
                }
            }
        }
    }
}

/// Erases the ops in `replaced`, and the phis and inputs behind them, as far as nothing else
/// reads them.
pub(crate) fn erase_unused(ir: &mut Ir, replaced: &[Op]) {
    let (mut behind, mut unused) = (Vec::new(), FxHashSet::default());
    let mut pending = replaced.to_vec();
    while let Some(op) = pending.pop() {
        if !unused.contains(&op) && (ir.is_phi(op) || crate::can_repeat(ir, op)) {
            unused.insert(op);
            behind.push(op);
            pending.extend(inputs(ir, op).filter(|_| ir.is_phi(op)));
        }
    }
    let is_read = |&op: &Op| ir.users(ir.result(op)).any(|user| !unused.contains(&user));
    pending.extend(behind.iter().copied().filter(is_read));
    while let Some(op) = pending.pop() {
        if unused.remove(&op) {
            pending.extend(inputs(ir, op));
        }
    }
    for op in behind.into_iter().filter(|op| unused.contains(op)) {
        ir.erase(op);
    }
}

fn inputs(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    ir.operands(op).iter().filter_map(|&value: &Value| ir.defining_op(value))
}
