//! What the body of a loop does, besides computing values.

use phiral_ll::Metadata;
use phiral_ll::prelude::*;
use phiral_sdk::{HandleSet, Ir, Loop, Op, Traits, name};

use crate::LoopNest;

/// The most that some code may do, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum Effects {
    /// It only computes and reads.
    None,
    /// It writes memory, neither volatile nor atomic.
    Writes,
    /// Others may see it run, but control always goes on to a successor.
    Visible,
    /// It may also unwind out of the function, stop the program or never finish.
    Any,
}

impl LoopNest {
    /// Whether one iteration of the loop, apart from the loops inside it, does no more than `most`.
    pub fn does_at_most(&self, ir: &Ir, of: Loop, most: Effects) -> bool {
        let mut ops = self.loops().own_blocks(of).iter().flat_map(|&block| ir.ops(block));
        most == Effects::Any
            || ops.all(|op| effects_of(ir, op) <= most)
                && *self.is_reducible.get_or_init(|| self.has_only_loops(ir))
    }

    /// Whether every cycle of the function is a loop.
    fn has_only_loops(&self, ir: &Ir) -> bool {
        let mut seen = HandleSet::default();
        ir.reverse_postorder(self.region()).into_iter().all(|from| {
            seen.insert(from);
            let is_fine = |&to| !seen.contains(to) || self.dominators().dominates(to, from);
            ir.successors(from).iter().all(is_fine)
        })
    }

    /// Whether it is undefined for the loop to run for ever without a visible effect.
    pub fn must_progress(&self, ir: &Ir, of: Loop) -> bool {
        let function = ir.owner(self.region()).and_then(|op| ir.view::<FuncOp>(op));
        let has = |key| function.is_some_and(|found| found.function_attrs(ir).has(ir, key));
        let items = |node| match Metadata::resolved(ir, node) {
            Metadata::Tuple(items) => items,
            _ => &[],
        };
        let branch = self.latch(of).and_then(|latch| ir.last_op(latch));
        let hints = branch.and_then(|op| ir.attr(op, name!("!llvm.loop"))).map_or(&[][..], items);
        let wanted = name!("llvm.loop.mustprogress").as_attr();
        has(name!("mustprogress"))
            || has(name!("willreturn"))
            || hints.iter().any(|&hint| items(hint).first() == Some(&wanted))
    }
}

/// Whether `op` may show how often its loop went round, other than through a phi at an exit: to
/// other threads, or by a value that leaves the loop without one.
fn tells_iteration(ir: &Ir, op: Op) -> bool {
    ir.view::<CallOp>(op).is_some_and(|call| call.is_convergent(ir))
        || ir.results(op).iter().any(|&value| !phiral_ll::can_pass_through_phi(ir, value))
}

fn effects_of(ir: &Ir, op: Op) -> Effects {
    match ir.opcode(op) {
        Some(Opcode::Br | Opcode::Switch) => Effects::None,
        _ if ir.is_debug(op) => Effects::None,
        _ if ir.has(op, Traits::REMOVABLE) => {
            if tells_iteration(ir, op) {
                Effects::Visible
            } else {
                Effects::None
            }
        }
        Some(Opcode::Store) if ir.view::<StoreOp>(op).is_some_and(|it| it.is_simple(ir)) => {
            Effects::Writes
        }
        Some(Opcode::Load | Opcode::Store) if ir.attr(op, &keys::VOLATILE).is_none() => {
            Effects::Visible
        }
        _ => Effects::Any,
    }
}
