//! `sink-operands`: copies an operand's instruction next to its user, where instruction selection,
//! which sees one block at a time, can fold the two together.
//!
//! A `Policy` says what its target gains from. This file does the copying, `sources` looks
//! through phis, and neither knows any target.

mod sources;
mod x86;

use phiral_ll::Target;
use phiral_ll::prelude::*;
use phiral_sdk::{InsertPoint, Ir, Op, Pass, Traits, Value};

use sources::{Source, Sources};

phiral_sdk::register!(
    Pass::on_functions("sink-operands", "Copies operands next to users that can fold them", run)
        .for_dialect("ll")
);

/// What one target's instruction selection can fold.
trait Policy {
    /// The operand of `user` that it might fold.
    fn foldable_operand(&self, ir: &Ir, user: Op) -> Option<usize>;

    /// Whether `user` gets cheaper when that operand is computed by `producer` in its own block.
    fn gains_from(&self, ir: &Ir, user: Op, producer: Op) -> bool;
}

fn run(ir: &mut Ir, function: Op) {
    let target = Target::of(ir, function);
    if target.is_x86() {
        sink_operands(ir, function, &x86::X86::of(&target));
    }
}

fn sink_operands(ir: &mut Ir, function: Op, policy: &dyn Policy) {
    let mut sources = Sources::new(ir.body(function));
    let mut replaced: Vec<Op> = Vec::new();
    for user in ir.walk(function) {
        let Some(index) = policy.foldable_operand(ir, user) else { continue };
        let Some(producer) = ir.defining_op(ir.operand(user, index)) else { continue };
        let source = match ir.is_phi(producer) {
            true => sources.behind(ir, producer),
            false if ir.block_of(producer) == ir.block_of(user) => None,
            false => Some(Source::direct(ir, producer)),
        };
        if let Some(source) = source
            && can_repeat(ir, source.op)
            && phiral_ll::can_insert_before(ir, user)
            && policy.gains_from(ir, user, source.op)
            && sources.is_reachable(ir, user)
        {
            let copy = copy_before(ir, source, user, ir.is_phi(producer));
            ir.name_after(copy, ir.result(producer), ".sunk");
            ir.set_operand(user, index, copy);
            replaced.push(producer);
        }
    }
    ir.count("operands sunk", replaced.len());
    ir.count("phis looked through", replaced.iter().filter(|&&op| ir.is_phi(op)).count());
    sources::erase_unused(ir, &replaced);
}

/// Whether running `op` again, later, gives the same value. Each `freeze` chooses its own.
fn can_repeat(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::PURE) && !matches!(ir.opcode(op), Some(Opcode::Freeze | Opcode::Call))
}

fn copy_before(ir: &mut Ir, source: Source, user: Op, stands_for_several: bool) -> Value {
    let copy = ir.clone_op(source.op, InsertPoint::Before(user));
    if stands_for_several {
        ir.set_flags(copy, source.flags);
        let names = ir.attrs(copy).iter().map(|field| field.name);
        for name in names.filter(|&n| keys::attachment_kind(n).is_some()).collect::<Vec<_>>() {
            ir.remove_attr(copy, name);
        }
        if let Some(location) = ir.attr(user, &keys::DBG) {
            ir.set_attr(copy, &keys::DBG, location);
        }
    }
    ir.result(copy)
}
