//! Inlining through an `invoke`: whatever would have unwound out of the callee goes to the
//! `invoke`'s handler, and the `invoke` itself becomes a plain call.

use phiral_sdk::control_flow::split_after;
use phiral_sdk::{Block, Field, InsertPoint, Ir, Op, OpSpec, OpView, Type, Use, Value, name};
use rustc_hash::FxHashSet;

use super::{Site, funclets};
use crate::prelude::*;

/// The block that the `invoke` unwinds to.
pub(super) struct Handler {
    pub(super) block: Block,
    pad: Op,
    /// The operands of its phis that arrive from the `invoke`.
    incomings: Vec<Use>,
}

impl Handler {
    fn of(ir: &Ir, invoke: Op) -> Option<Self> {
        let block = *ir.block_refs(invoke).get(1)?;
        let is_incoming = |site: &Use| ir.is_phi(site.op) && ir.block_of(site.op) == Some(block);
        let incomings = ir.block_uses(ir.block_of(invoke)?).filter(is_incoming).collect();
        Some(Self { block, pad: pad_of(ir, block)?, incomings })
    }

    /// Gives the phis, for a new edge from `from`, what they got from the `invoke`.
    pub(super) fn add_edge(&self, ir: &mut Ir, from: Block) {
        for site in &self.incomings {
            let value = ir.operand(site.op, site.index as usize);
            ir.add_incoming(site.op, value, from);
        }
    }
}

pub(super) fn pad_of(ir: &Ir, block: Block) -> Option<Op> {
    ir.ops(block).find(|&op| !ir.is_phi(op) && !ir.is_debug(op))
}

pub(super) fn may_unwind(ir: &Ir, call: CallOp) -> bool {
    if let Some(ConstantKind::InlineAsm(asm)) = ir.constant_of(call.callee(ir)).map(Constant::kind)
    {
        return asm.unwind;
    }
    // No other intrinsic can be invoked.
    let invoked = [
        "experimental.gc.statepoint",
        "experimental.patchpoint",
        "coro.resume",
        "coro.destroy",
        "coro.await.suspend",
        "wasm.throw",
        "wasm.rethrow",
    ];
    call.intrinsic(ir).is_none_or(|name| invoked.iter().any(|start| name.starts_with(start)))
        && !call.has_function_attr(ir, name!("nounwind"))
}

/// All landing pads of a function have one type. `copy` has the blocks of the callee.
pub(super) fn pads_agree(ir: &Ir, site: &Site, copy: &[Block]) -> bool {
    let Some(inner) = site.each(ir, Opcode::LandingPad).next() else { return true };
    let copy: FxHashSet<Block> = copy.iter().copied().collect();
    let own = ir.blocks(ir.body(site.caller)).filter(|block| !copy.contains(block));
    let mut pads = own.filter_map(|block| pad_of(ir, block));
    let outer = pads.find(|&pad| ir.opcode(pad) == Some(Opcode::LandingPad));
    outer.is_none_or(|outer| ir.type_of(ir.result(outer)) == ir.type_of(ir.result(inner)))
}

pub(super) fn fits(ir: &Ir, site: &Site) -> bool {
    let Some(&block) = ir.block_refs(site.call.op()).get(1) else {
        return funclets::fits(ir, site);
    };
    let Some(pad) = pad_of(ir, block).filter(|_| ir.block_of(site.call.op()) != Some(block)) else {
        return false;
    };
    let pads = site.each(ir, Opcode::LandingPad).map(|pad| ir.result(pad));
    let mut exceptions = pads.chain(site.each(ir, Opcode::Resume).map(|it| ir.operand(it, 0)));
    if ir.opcode(pad) == Some(Opcode::LandingPad) {
        exceptions.all(|it| ir.type_of(it) == ir.type_of(ir.result(pad)))
            && !funclets::has_any(ir, site)
    } else {
        exceptions.next().is_none() && funclets::fits(ir, site)
    }
}

/// Returns the plain call that the body is to replace.
pub(super) fn connect(ir: &mut Ir, site: &Site) -> Option<Op> {
    let invoke = site.call.op();
    let Some(handler) = Handler::of(ir, invoke) else {
        funclets::adopt(ir, site);
        return Some(invoke);
    };
    let handled_inside = funclets::with_own_handler(ir, site);
    let leaves = |&call: &CallOp| {
        call.opcode(ir) == Opcode::Call
            && may_unwind(ir, call)
            && !funclets::around(ir, call).is_some_and(|pad| handled_inside.contains(pad))
    };
    let calls: Vec<CallOp> = site.calls(ir).into_iter().filter(leaves).collect();
    if ir.opcode(handler.pad) == Some(Opcode::LandingPad) {
        extend_landing_pads(ir, site, handler.pad);
        forward_resumes(ir, site, &handler)?;
    } else {
        funclets::unwind_to(ir, site, &handler, &handled_inside);
    }
    funclets::adopt(ir, site);
    // The last first, so that no op moves twice.
    for call in calls.into_iter().rev() {
        let (from, rest) = (ir.block_of(call.op())?, split_after(ir, call.op())?);
        rebuild(ir, call.op(), Opcode::Invoke, &[rest, handler.block]);
        handler.add_edge(ir, from);
    }
    let normal = ir.block_refs(invoke)[0];
    ir.after(invoke).br(normal);
    Some(rebuild(ir, invoke, Opcode::Call, &[]))
}

/// Replaces a `call` by an `invoke`, or the other way round.
fn rebuild(ir: &mut Ir, old: Op, opcode: Opcode, targets: &[Block]) -> Op {
    let is_kept = |field: &Field| field.name != keys::TAIL.get();
    let attrs: Vec<Field> = ir.attrs(old).iter().copied().filter(is_kept).collect();
    let types: Vec<Type> = ir.types_of(ir.results(old));
    let operands = ir.operands(old).to_vec();
    let spec =
        OpSpec::new(opcode).operands(&operands).results(&types).attrs(&attrs).blocks(targets);
    let new = ir.before(old).create(spec);
    if let (&[old], &[new]) = (ir.results(old), ir.results(new)) {
        ir.name_after(new, old, "");
        ir.replace_uses(old, new);
    }
    ir.erase(old);
    new
}

/// The unwinder reads one pad for each frame, so the callee's must also say what the caller catches.
fn extend_landing_pads(ir: &mut Ir, site: &Site, outer: Op) {
    for pad in site.each(ir, Opcode::LandingPad).collect::<Vec<_>>() {
        let own = ir.operands(pad);
        let added = ir.operands(outer).iter().filter(|clause| !own.contains(clause));
        let clauses: Vec<Value> = own.iter().chain(added).copied().collect();
        ir.set_operands(pad, &clauses);
        if let Some(mark) = ir.attr(outer, &keys::CLEANUP) {
            ir.set_attr(pad, &keys::CLEANUP, mark);
        }
    }
}

/// Turns each `resume` into a jump to just after the handler's pad.
fn forward_resumes(ir: &mut Ir, site: &Site, handler: &Handler) -> Option<()> {
    let resumes: Vec<Op> = site.each(ir, Opcode::Resume).collect();
    if resumes.is_empty() {
        return Some(());
    }
    let body = split_after(ir, handler.pad)?;
    ir.after(handler.pad).br(body);
    let mut merge = |old: Op| {
        let (old, ty) = (ir.result(old), ir.type_of(ir.result(old)));
        let new = ir.at(InsertPoint::AfterPhis(body)).phi(ty, &[]);
        ir.name_after(new, old, ".merged");
        ir.replace_uses(old, new);
        let phi = ir.defining_op(new)?;
        ir.add_incoming(phi, old, handler.block);
        Some(phi)
    };
    let phis: Vec<Op> = handler.incomings.iter().map(|it| merge(it.op)).collect::<Option<_>>()?;
    let exception = merge(handler.pad)?;
    for resume in resumes {
        let from = ir.block_of(resume)?;
        let sources = handler.incomings.iter().copied().chain([Use { op: resume, index: 0 }]);
        for (&phi, source) in phis.iter().chain([&exception]).zip(sources) {
            let value = ir.operand(source.op, source.index as usize);
            ir.add_incoming(phi, value, from);
        }
        ir.before(resume).br(body);
        ir.erase(resume);
    }
    Some(())
}
