//! `scf` to `cf`: the regions of an op become blocks of the region around it.

use phiral_mlir::arith::{AddiOp, IndexCastOp, IntPredicate, Overflow};
use phiral_mlir::cf::{BrOp, CondBrOp, SwitchOp};
use phiral_mlir::scf::*;
use phiral_sdk::builtin::*;
use phiral_sdk::control_flow::can_splice_blocks;
use phiral_sdk::{Attr, Block, Conversion, InsertPoint, Lowering, Op, OpView, Region, Type, Value};

use crate::build::compare;
use crate::expansions;

/// Adds the lowering of `scf` to `conversion`.
pub fn scf(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion
        .illegal_dialect("scf")
        .with(if_else)
        .with(for_loop)
        .with(while_loop)
        .with(switch)
        .with(execute_region)
        .with(expansions::parallel)
        .with(expansions::forall)
}

/// Moves what follows `op` to a new block, whose arguments stand for its results.
fn split(lowering: &mut Lowering<'_>, op: impl OpView, label: &str) -> Option<Block> {
    let is_in_scf = |outer: Op| lowering.view::<ExecuteRegionOp>(outer).is_some();
    if !can_splice_blocks(lowering, op.op()) && !lowering.parent_op(op.op()).is_some_and(is_in_scf)
    {
        let outer = lowering.parent_op(op.op()).map_or("file", |it| lowering.op_name(it).as_str());
        return lowering
            .decline(format_args!("the `{outer}` around it cannot hold several blocks"));
    }
    let end = lowering.split_after(op);
    lowering.set_block_label(end, label);
    Some(end)
}

/// Replaces `op`, the last of its block, by a jump that gives `values` to `target`.
fn jump(lowering: &mut Lowering<'_>, op: Op, target: Block, values: &[Value]) {
    BrOp::build(&mut lowering.before(op), values, target);
    lowering.erase(op);
}

/// Inlines a region that ends by going to `end`, and returns where to jump to run it.
fn arm(lowering: &mut Lowering<'_>, region: Region, label: &str, end: Block) -> Block {
    let blocks = lowering.inline_region(region, end);
    for &block in &blocks {
        if let Some(exit) = lowering.last_op(block).and_then(|op| lowering.view::<YieldOp>(op)) {
            let values = exit.values(lowering).to_vec();
            jump(lowering, exit.op(), end, &values);
        }
    }
    blocks.first().inspect(|&&first| lowering.set_block_label(first, label)).copied().unwrap_or(end)
}

fn if_else(lowering: &mut Lowering<'_>, op: IfOp) -> Option<()> {
    let (end, condition) = (split(lowering, op, "if.end")?, op.condition(lowering));
    let arms = [(op.then_region(lowering), "if.then"), (op.else_region(lowering), "if.else")];
    let [then, otherwise] = arms.map(|(region, label)| arm(lowering, region, label, end));
    CondBrOp::build(lowering, condition, &[], &[], then, otherwise);
    lowering.erase(op.op());
    Some(())
}

fn execute_region(lowering: &mut Lowering<'_>, op: ExecuteRegionOp) -> Option<()> {
    let (end, region) = (split(lowering, op, "region.end")?, op.body(lowering));
    let start = arm(lowering, region, "region", end);
    jump(lowering, op.op(), start, &[]);
    Some(())
}

fn switch(lowering: &mut Lowering<'_>, op: IndexSwitchOp) -> Option<()> {
    let (end, flag, numbers) =
        (split(lowering, op, "switch.end")?, op.flag(lowering), op.cases(lowering));
    let (regions, default) = (op.case_regions(lowering).to_vec(), op.default_region(lowering));
    let cases: Vec<Block> =
        regions.into_iter().map(|it| arm(lowering, it, "switch.case", end)).collect();
    let default = arm(lowering, default, "switch.default", end);
    let flag = IndexCastOp::build(lowering, flag, Type::int(64)).output(lowering);
    let new = SwitchOp::build(lowering, flag, &[], &[], &vec![0; cases.len()], default, &cases);
    let values: Vec<Attr> =
        numbers.into_iter().map(|it| Attr::integer(it, Type::int(64))).collect();
    let values = values
        .first()
        .and_then(|_| Dense::new(Type::vector(&[values.len() as i64], Type::int(64)), &values));
    new.set_case_values(lowering, values.map(Attr::from));
    lowering.erase(op.op());
    Some(())
}

// ANCHOR: for
fn for_loop(lowering: &mut Lowering<'_>, op: ForOp) -> Option<()> {
    let (end, region) = (split(lowering, op, "for.end")?, op.body(lowering));
    let (upper, step, is_unsigned) =
        (op.upper(lowering), op.step(lowering), op.unsigned_cmp(lowering));
    // The region's block keeps its arguments and becomes the header; its ops become the body.
    let header = *lowering.inline_region(region, end).first()?;
    let arguments = lowering.arguments(header).to_vec();
    lowering.move_to(InsertPoint::Start(header));
    let less = if is_unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
    let goes_on = compare(lowering, less, arguments[0], upper);
    let test = CondBrOp::build(lowering, goes_on, &[], &arguments[1..], end, end).op();
    let body = lowering.split_after(test);
    lowering.set_block_ref(test, 0, body);

    let exit = lowering.last_op(body)?;
    lowering.move_to(InsertPoint::Before(exit));
    let next = AddiOp::build(lowering, arguments[0], step);
    // The counter is below `upper`, so one more cannot overflow.
    if lowering.constant_value(step).and_then(Attr::integer_value) == Some(1) {
        next.set_overflow_flags(lowering, if is_unsigned { Overflow::NUW } else { Overflow::NSW });
    }
    let again = [&[next.result(lowering)], lowering.operands(exit)].concat();
    jump(lowering, exit, header, &again);

    let first = [&[op.lower(lowering)], op.inits(lowering)].concat();
    jump(lowering, op.op(), header, &first);
    lowering.set_block_label(header, "for.test");
    lowering.set_block_label(body, "for.body");
    Some(())
}
// ANCHOR_END: for

fn while_loop(lowering: &mut Lowering<'_>, op: WhileOp) -> Option<()> {
    let end = split(lowering, op, "while.end")?;
    let (before, after) = (op.before(lowering), op.after(lowering));
    let (header, body) = (
        *lowering.inline_region(before, end).first()?,
        *lowering.inline_region(after, end).first()?,
    );
    let (test, exit) =
        (lowering.view::<ConditionOp>(lowering.last_op(header)?)?, lowering.last_op(body)?);
    let (condition, passed) = (test.condition(lowering), test.values(lowering).to_vec());
    CondBrOp::build(&mut lowering.before(test), condition, &passed, &passed, body, end);
    lowering.erase(test.op());
    for from in [exit, op.op()] {
        let values = lowering.operands(from).to_vec();
        jump(lowering, from, header, &values);
    }
    lowering.set_block_label(header, "while.test");
    lowering.set_block_label(body, "while.body");
    Some(())
}
