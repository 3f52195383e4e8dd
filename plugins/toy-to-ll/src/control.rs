//! Turns the regions of `if` and `for` into blocks and branches.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, InsertPoint, Lowering, Op, Region, Value};
use phiral_toy::{ForOp, IfOp};

/// Replaces `op`, the last of its block, by a jump that gives `values` to `target`.
fn jump(lowering: &mut Lowering<'_>, op: Op, target: Block, values: &[Value]) {
    lowering.move_to(InsertPoint::Before(op));
    let branch = lowering.br(target);
    lowering.pass_arguments(branch, target, values);
    lowering.erase(op);
}

/// Inlines one arm of an `if`, and returns where to jump to run it.
fn arm(lowering: &mut Lowering<'_>, region: Region, label: &str, end: Block) -> Option<Block> {
    let block = *lowering.inline_region(region, end).first()?;
    lowering.set_block_label(block, label);
    let yield_op = lowering.last_op(block)?;
    let yielded = lowering.operands(yield_op).to_vec();
    jump(lowering, yield_op, end, &yielded);
    Some(block)
}

pub(crate) fn if_else(lowering: &mut Lowering<'_>, op: IfOp) -> bool {
    let end = lowering.split_after(op);
    lowering.set_block_label(end, "if.end");
    let [then, otherwise] = [(op.then(lowering), "if.then"), (op.otherwise(lowering), "if.else")]
        .map(|(region, label)| arm(lowering, region, label, end).unwrap_or(end));
    let condition = op.condition(lowering);
    lowering.move_to(InsertPoint::Before(op.into()));
    lowering.cond_br(condition, then, otherwise);
    lowering.erase(op.into());
    true
}

// ANCHOR: for
pub(crate) fn for_loop(lowering: &mut Lowering<'_>, op: ForOp) -> Option<()> {
    let end = lowering.split_after(op);
    // The region's block keeps its arguments and becomes the header; its ops become the body.
    let region = op.body(lowering);
    let header = *lowering.inline_region(region, end).first()?;
    let arguments = lowering.arguments(header).to_vec();
    let (index, upper) = (arguments[0], op.upper(lowering));
    lowering.move_to(InsertPoint::Start(header));
    let goes_on = lowering.icmp(IntPredicate::Slt, index, upper);
    let test = lowering.cond_br(goes_on, end, end);
    let body = lowering.split_after(test);
    lowering.set_block_ref(test, 0, body);
    lowering.pass_arguments(test, end, &arguments[1..]);

    let yield_op = lowering.last_op(body)?;
    lowering.move_to(InsertPoint::Before(yield_op));
    let one = Constant::int(lowering.type_of(index), 1).value(lowering);
    // The index is below `upper`, so this cannot overflow.
    let next = lowering.binary(Opcode::Add, Flags::NSW, index, one);
    let again = [&[next], lowering.operands(yield_op)].concat();
    jump(lowering, yield_op, header, &again);

    let first = [&[op.lower(lowering)], op.initial(lowering)].concat();
    jump(lowering, op.into(), header, &first);
    for (block, label) in [(header, "for.test"), (body, "for.body"), (end, "for.end")] {
        lowering.set_block_label(block, label);
    }
    Some(())
}
// ANCHOR_END: for
