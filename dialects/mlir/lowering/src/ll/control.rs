//! `cf`, and the ops that end the program or print.

use phiral_ll::FloatKind;
use phiral_ll::prelude::*;
use phiral_mlir::cf::*;
use phiral_mlir::ub::UnreachableOp;
use phiral_mlir::vector::{PrintOp, is_printed_signed};
use phiral_sdk::builtin::{BuiltinAttr, BuiltinType};
use phiral_sdk::{Block, Conversion, InsertPoint, Lowering, Op, OpSpec, OpView, Value};
use rustc_hash::FxHashSet;

use super::arithmetic::resize;
use super::libc::{Library, call};
use super::types::number;

pub(super) fn patterns<'a>(conversion: Conversion<'a>, library: &'a Library) -> Conversion<'a> {
    conversion
        .with(|lowering, op: BrOp| branch(lowering, op.op(), Opcode::Br, &[]))
        .with(|lowering, op: CondBrOp| {
            let condition = op.condition(lowering);
            branch(lowering, op.op(), Opcode::Br, &[condition])
        })
        .with(switch)
        .with(|lowering, op: UnreachableOp| branch(lowering, op.op(), Opcode::Unreachable, &[]))
        .with(|lowering, op| assert(lowering, op, library))
        .with(|lowering, op| print(lowering, op, library))
}

/// A new block, just after the one that holds `op`.
pub(super) fn block_after(lowering: &mut Lowering<'_>, op: Op) -> Option<Block> {
    let from = lowering.block_of(op)?;
    let (region, next, new) =
        (lowering.region_of(from)?, lowering.next_block(from), lowering.create_block());
    lowering.move_block(new, region, next);
    Some(new)
}

/// Replaces `op` by an instruction with the same successors.
fn branch(lowering: &mut Lowering<'_>, op: Op, opcode: Opcode, operands: &[Value]) -> Option<()> {
    let (targets, ranges) = (lowering.block_refs(op).to_vec(), lowering.successor_operands(op));
    let new = lowering.create(OpSpec::new(opcode).operands(operands).blocks(&targets));
    let mut seen = FxHashSet::default();
    for (position, (target, range)) in targets.into_iter().zip(ranges).enumerate() {
        let (values, mut edge) = (lowering.operands(op)[range?].to_vec(), new);
        // A phi has one value for all edges from one block.
        if !values.is_empty() && !seen.insert(target) {
            let middle = block_after(lowering, op)?;
            lowering.set_block_ref(new, position, middle);
            lowering.move_to(InsertPoint::End(middle));
            edge = lowering.br(target);
        }
        lowering.pass_arguments(edge, target, &values);
    }
    lowering.erase(op);
    Some(())
}

fn switch(lowering: &mut Lowering<'_>, op: phiral_mlir::cf::SwitchOp) -> Option<()> {
    let (flag, mut seen) = (op.flag(lowering), FxHashSet::default());
    let (ty, mut operands) = (lowering.type_of(flag), vec![flag]);
    for value in op
        .case_values(lowering)
        .and_then(|it| it.as_dense())
        .into_iter()
        .flat_map(|it| it.elements())
    {
        if !seen.insert(value) {
            return lowering.decline("it has two cases for one number");
        }
        operands.push(number(ty, value)?.value(lowering));
    }
    branch(lowering, op.op(), Opcode::Switch, &operands)
}

fn assert(lowering: &mut Lowering<'_>, op: AssertOp, library: &Library) -> Option<()> {
    library.reserve(lowering, &["puts", "fflush", "abort"])?;
    let (condition, message) = (op.condition(lowering), op.msg(lowering).as_bytes()?);
    let (rest, failure) = (lowering.split_after(op), block_after(lowering, op.op())?);
    lowering.cond_br(condition, rest, failure);
    lowering.move_to(InsertPoint::End(failure));
    let (message, all_streams) =
        (library.string(lowering, message), Constant::null(types::ptr()).value(lowering));
    call(lowering, "puts", types::i32(), &[message]);
    call(lowering, "fflush", types::i32(), &[all_streams]);
    call(lowering, "abort", types::void(), &[]);
    lowering.unreachable();
    lowering.erase(op.op());
    Some(())
}

fn print(lowering: &mut Lowering<'_>, op: PrintOp, library: &Library) -> Option<()> {
    library.reserve(lowering, &["printf"])?;
    let source = op.source(lowering).map(|value| (value, lowering.original_type(value)));
    let format = op.format(lowering, source.map(|it| it.1));
    let format = format.or_else(|| lowering.decline("`printf` cannot print such a value"))?;
    let mut arguments = vec![library.string(lowering, &format)];
    if let Some((value, stated)) = source {
        let (ty, double) = (lowering.type_of(value), types::float(FloatKind::Double));
        let lanes = if let TypeKind::Vector { lanes, .. } = ty.kind() { Some(lanes) } else { None };
        for lane in 0..lanes.unwrap_or(1) {
            let position = lowering.int(types::i64(), lane);
            let element =
                if lanes.is_some() { lowering.extract_element(value, position) } else { value };
            arguments.push(match ty.scalar().int_width() {
                None if ty.scalar() == double => element,
                None => lowering.cast(Opcode::FPExt, Flags::NONE, element, double),
                Some(width) => {
                    let promoted = types::int(width.next_multiple_of(32));
                    resize(lowering, element, promoted, is_printed_signed(stated.element_or_self()))
                }
            });
        }
    }
    lowering.call_function(
        "printf",
        types::function(types::i32(), &[types::ptr()], true),
        &arguments,
    );
    lowering.erase(op.op());
    Some(())
}
