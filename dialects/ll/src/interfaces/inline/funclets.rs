//! Funclets, in which Windows and WebAssembly handle exceptions. They nest, and all edges that
//! unwind out of one must lead to the same place.

use std::iter::successors;

use phiral_sdk::{Attr, Block, HandleSet, Ir, Op, name};

use super::Site;
use super::calls::bundle;
use super::unwinding::{Handler, pad_of};
use crate::prelude::*;

/// The pad of the funclet that `call` is in.
pub(super) fn around(ir: &Ir, call: CallOp) -> Option<Op> {
    ir.defining_op(*bundle(ir, call, name!("funclet"))?.first()?)
}

/// The pad that a pad is nested in, or that a `cleanupret` leaves.
fn parent(ir: &Ir, op: Op) -> Option<Op> {
    ir.defining_op(*ir.operands(op).first()?)
}

fn pads(ir: &Ir, site: &Site) -> Vec<Op> {
    let opcodes = [Opcode::CatchSwitch, Opcode::CatchPad, Opcode::CleanupPad];
    opcodes.into_iter().flat_map(|opcode| site.each(ir, opcode)).collect()
}

pub(super) fn has_any(ir: &Ir, site: &Site) -> bool {
    !pads(ir, site).is_empty()
}

fn unwind_target(ir: &Ir, op: Op) -> Option<Block> {
    match ir.opcode(op)? {
        Opcode::Invoke | Opcode::CleanupRet => ir.block_refs(op).last().copied(),
        Opcode::CatchSwitch => ir.attr(op, &keys::UNWINDS).and(ir.block_refs(op).last().copied()),
        _ => None,
    }
}

/// Whether the callee's funclets can nest in the one that holds the call.
pub(super) fn fits(ir: &Ir, site: &Site) -> bool {
    let Some(outer) = around(ir, site.call).filter(|_| has_any(ir, site)) else { return true };
    let personality =
        site.callee.field(&keys::PERSONALITY).and_then(|it| Constant::from_attr(it)?.as_global());
    let is_structured = personality.is_none_or(|it| {
        matches!(it.text(), b"_except_handler3" | b"_except_handler4" | b"__C_specific_handler")
    });
    let catches_in_cleanup =
        ir.opcode(outer) == Some(Opcode::CleanupPad) && site.has(ir, Opcode::CatchSwitch);
    // It would leave the outer funclet too, whose other edges may lead elsewhere.
    let escapes = site.call.opcode(ir) == Opcode::Call
        && site.each(ir, Opcode::CleanupRet).any(|it| unwind_target(ir, it).is_none());
    !is_structured && !catches_in_cleanup && !escapes
}

/// Nests the callee's outermost funclets in the one that holds the call.
pub(super) fn adopt(ir: &mut Ir, site: &Site) {
    let Some(outer) = around(ir, site.call).map(|pad| ir.result(pad)) else { return };
    for pad in pads(ir, site) {
        if parent(ir, pad).is_none() {
            ir.set_operand(pad, 0, outer);
        }
    }
}

/// The callee's pads that unwind to another of its pads, with those nested in them. A plain call
/// in one of these cannot unwind, and must not be given a second target.
pub(super) fn with_own_handler(ir: &Ir, site: &Site) -> HandleSet<Op> {
    let (pads, mut exited) = (pads(ir, site), HandleSet::default());
    let outwards = |first: Option<Op>| successors(first, |&pad| parent(ir, pad));
    for &op in site.ops.iter().filter(|&&op| !pads.is_empty() && !ir.is_erased(op)) {
        let Some(target) = unwind_target(ir, op).and_then(|block| pad_of(ir, block)) else {
            continue;
        };
        let innermost = match ir.view::<CallOp>(op) {
            Some(invoke) => around(ir, invoke),
            None if ir.opcode(op) == Some(Opcode::CatchSwitch) => Some(op),
            None => parent(ir, op),
        };
        let left = outwards(innermost).take_while(|&pad| Some(pad) != parent(ir, target));
        left.filter(|pad| pads.contains(pad)).for_each(|pad| _ = exited.insert(pad));
    }
    let mut handled = HandleSet::default();
    for &pad in pads.iter().filter(|&&pad| outwards(Some(pad)).any(|it| exited.contains(it))) {
        handled.insert(pad);
    }
    handled
}

/// Makes each `cleanupret` and `catchswitch` that unwinds to the caller unwind to `handler`.
pub(super) fn unwind_to(ir: &mut Ir, site: &Site, handler: &Handler, handled: &HandleSet<Op>) {
    let switches = site.each(ir, Opcode::CatchSwitch).filter(|&it| !handled.contains(it));
    let exits = site.each(ir, Opcode::CleanupRet).chain(switches);
    for op in exits.filter(|&it| unwind_target(ir, it).is_none()).collect::<Vec<_>>() {
        let targets = [ir.block_refs(op), &[handler.block]].concat();
        ir.set_block_refs(op, &targets);
        if ir.opcode(op) == Some(Opcode::CatchSwitch) {
            ir.set_attr(op, &keys::UNWINDS, Attr::unit());
        }
        ir.block_of(op).into_iter().for_each(|from| handler.add_edge(ir, from));
    }
}
