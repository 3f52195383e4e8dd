//! How funclets nest, and which of them an exception may leave and enter.

use phiral_sdk::{Block, Ir, NESTING_LIMIT, Op, OpView, name};

use super::{Check, Site, Verifier};
use crate::prelude::*;

/// The pad around the pad `op`; none at the function's own level.
fn parent(ir: &Ir, op: Op) -> Option<Op> {
    ir.defining_op(*ir.operands(op).first()?)
}

/// `pad` and the pads around it, as far as nesting is followed.
fn outwards(ir: &Ir, pad: Option<Op>) -> impl Iterator<Item = Op> {
    std::iter::successors(pad, |&pad| parent(ir, pad)).take(NESTING_LIMIT)
}

/// The pad in which the terminator `op` raises or passes on an exception.
fn raising_pad(ir: &Ir, op: Op) -> Option<Op> {
    match ir.opcode(op)? {
        Opcode::CatchSwitch => Some(op),
        Opcode::CleanupRet => parent(ir, op),
        _ => {
            let mut bundles = CallOp::of(ir, op)?.bundles(ir);
            ir.defining_op(*bundles.find(|(tag, _)| *tag == name!("funclet"))?.1.first()?)
        }
    }
}

/// Where `op` unwinds to, if it says so: a block, or else the caller.
fn unwind_edge(ir: &Ir, op: Op) -> Option<Option<Block>> {
    let last = ir.block_refs(op).last().copied();
    match ir.opcode(op)? {
        Opcode::Invoke | Opcode::CleanupRet => Some(last),
        Opcode::CatchSwitch => ir.attr(op, &keys::UNWINDS).map(|_| last),
        _ => None,
    }
}

impl Verifier<'_> {
    /// `site` is a `catchswitch`, a `catchpad` or a `cleanuppad`.
    pub(super) fn check_funclet(&self, site: &Site<'_>) -> Check {
        let (ir, pad) = (self.ir, site.op);
        let around = parent(ir, pad);
        ensure!(outwards(ir, around).all(|outer| outer != pad), "this pad is within itself");
        if site.opcode != Opcode::CatchSwitch {
            self.check_exits(site)?;
        }
        let Some(block) = ir.block_of(pad).filter(|_| site.opcode != Opcode::CatchPad) else {
            return Ok(());
        };
        for from in ir.predecessors(block).filter_map(|from| ir.last_op(from)) {
            // An intrinsic that cannot unwind may be invoked from anywhere.
            if CallOp::of(ir, from).is_some_and(|call| call.intrinsic(ir).is_some()) {
                continue;
            }
            let raising = raising_pad(ir, from);
            let stays = ir.opcode(from) == Some(Opcode::CleanupRet) && raising == around;
            ensure!(!stays, "a `cleanupret` must leave its cleanup");
            let mut left = outwards(ir, raising).take_while(|&it| Some(it) != around);
            ensure!(left.all(|it| it != pad), "a pad cannot handle what is raised within it");
            let reaches = around.is_none() || outwards(ir, raising).any(|it| Some(it) == around);
            ensure!(reaches, "one edge may unwind into only one pad");
        }
        Ok(())
    }

    /// Whatever unwinds out of a funclet goes to one place, which is also its `catchswitch`'s.
    fn check_exits(&self, site: &Site<'_>) -> Check {
        let ir = self.ir;
        let leaves = |target: &Option<Block>| {
            let first = target.and_then(|block| self.first_instruction(block));
            first.is_none_or(|it| parent(ir, it) != Some(site.op))
        };
        let users = ir.results(site.op).iter().flat_map(|&token| ir.users(token));
        let mut exits = users.filter_map(|user| unwind_edge(ir, user)).filter(leaves);
        let switch = parent(ir, site.op).filter(|_| site.opcode == Opcode::CatchPad);
        let usual = switch.map(|it| unwind_edge(ir, it).flatten()).or_else(|| exits.next());
        let agree = exits.all(|exit| Some(exit) == usual);
        ensure!(agree, "all that unwinds out of this `{}` must go to one place", site.opcode);
        Ok(())
    }
}
