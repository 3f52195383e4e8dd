//! What is valid toy, and yet has no form in LLVM IR.

use phiral_ll::DataLayout;
use phiral_sdk::{Ir, Op, OpView, Traits, Type};
use phiral_toy as toy;

const WIDEST_INTEGER: u32 = 1 << 23;

/// Reports each toy op that cannot be lowered, and says whether there is none.
pub(crate) fn all_fit(ir: &Ir) -> bool {
    let ops = ir.ops(ir.top()).flat_map(|op| std::iter::once(op).chain(ir.walk(op)));
    let mut fits = true;
    for op in ops.filter(|&op| is_toy(ir, op)) {
        if let Some(cause) = misplacement(ir, op).or_else(|| foreign_type(ir, op)) {
            ir.error(op, format_args!("cannot lower this `{}`: {cause}", ir.op_name(op)));
            fits = false;
        }
    }
    fits
}

fn is_toy(ir: &Ir, op: Op) -> bool {
    ir.op_name(op).dialect() == "toy"
}

fn misplacement(ir: &Ir, op: Op) -> Option<String> {
    let parent = ir.parent_op(op);
    let cause = if toy::FuncOp::of(ir, op).is_none() {
        let is_in_function = parent.is_some_and(|parent| is_toy(ir, parent));
        (!is_in_function).then_some("it must stand in a `toy.func`, with only toy ops between them")
    } else if parent.is_some_and(|parent| !ir.has(parent, Traits::SYMBOL_TABLE)) {
        Some("a function must stand directly in a module")
    } else {
        match ir.symbol_of(op)?.text() {
            [] => Some("LLVM takes an empty name for none"),
            name if name.contains(&0) => Some("LLVM's names cannot hold a NUL character"),
            name if name.starts_with(b"llvm.") => {
                Some("names that start with `llvm.` belong to intrinsics")
            }
            _ if DataLayout::of(ir).program_space() != 0 => {
                Some("the data layout puts functions outside address space 0")
            }
            _ => None,
        }
    };
    cause.map(str::to_owned)
}

fn foreign_type(ir: &Ir, op: Op) -> Option<String> {
    let is_known = |ty: Type| {
        toy::Bool::is(ty) || ty.int_width().is_some_and(|bits| (1..=WIDEST_INTEGER).contains(&bits))
    };
    let signature = toy::FuncOp::of(ir, op).and_then(|function| function.signature(ir));
    let (inputs, outputs) = signature.unwrap_or_default();
    let values = ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.type_of(value));
    let foreign = values.chain(inputs.iter().chain(outputs).copied()).find(|&ty| !is_known(ty))?;
    Some(format!("`{}` is neither an integer nor `!toy.bool`", ir.describe_type(foreign)))
}
