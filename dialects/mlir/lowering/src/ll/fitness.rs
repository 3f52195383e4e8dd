//! What is valid, and yet has no form in LLVM IR. It is found before anything is changed.

use phiral_ll::DataLayout;
use phiral_mlir::func::FuncOp;
use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::{Ir, Op, OpView, Traits, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DIRECT, converted_types};

const VECTOR_OPS: [&str; 3] = ["vector.print", "vector.load", "vector.store"];

/// Reports each op that cannot be lowered, and says whether there is none.
pub(super) fn all_fit(ir: &Ir, is_complete: bool) -> bool {
    let (mut fits, mut is_ours, mut good_types) =
        (true, FxHashMap::default(), FxHashSet::default());
    for op in ir.module_ops() {
        let name = ir.op_name(op);
        let cause = if *is_ours.entry(name).or_insert_with(|| is_core(name.as_str())) {
            misplacement(ir, op)
                .map(str::to_owned)
                .or_else(|| foreign_type(ir, op, &mut good_types))
        } else if is_complete && name.as_str() == "builtin.module" && !may_stay(ir, op) {
            Some("LLVM IR has no module inside a module".to_owned())
        } else {
            (is_complete && !may_stay(ir, op))
                .then(|| format!("the `{}` dialect offers no lowering for it", name.dialect()))
        };
        if let Some(cause) = cause {
            ir.error(op, format_args!("cannot lower this `{name}` to LLVM IR: {cause}"));
            fits = false;
        }
    }
    fits
}

fn is_core(name: &str) -> bool {
    match name.split('.').next().unwrap_or_default() {
        "vector" => VECTOR_OPS.contains(&name),
        dialect => DIRECT.contains(&dialect) || ["affine", "scf"].contains(&dialect),
    }
}

fn may_stay(ir: &Ir, op: Op) -> bool {
    let name = ir.op_name(op);
    name.dialect() == "ll"
        || name.as_str() == "builtin.unrealized_conversion_cast"
        || ir.has(op, Traits::FRAMING)
}

fn misplacement(ir: &Ir, op: Op) -> Option<&'static str> {
    let is_outermost = ir.block_of(op) == Some(ir.top());
    let Some(symbol) = ir
        .symbol_of(op)
        .filter(|_| matches!(ir.op_name(op).as_str(), "func.func" | "memref.global"))
    else {
        let is_in_table = ir
            .parent_op(op)
            .is_some_and(|it| ir.declared_traits(it).contains(Traits::SYMBOL_TABLE));
        return (is_outermost || is_in_table).then_some("it must stand in a function");
    };
    match symbol.text() {
        _ if !is_outermost => Some("it must stand directly in the outermost module"),
        [] => Some("LLVM takes an empty name for none"),
        name if name.contains(&0) => Some("LLVM's names cannot hold a NUL character"),
        name if name.starts_with(b"llvm.")
            && ir.regions(op).iter().any(|&it| ir.entry_block(it).is_some()) =>
        {
            Some("names that start with `llvm.` belong to intrinsics")
        }
        _ if DataLayout::of(ir).program_space() != 0 => {
            Some("the data layout puts functions outside address space 0")
        }
        _ => None,
    }
}

fn foreign_type(ir: &Ir, op: Op, good: &mut FxHashSet<Type>) -> Option<String> {
    let signature = FuncOp::of(ir, op).and_then(|it| it.function_type(ir).as_type()?.as_function());
    let (inputs, outputs) = signature.unwrap_or_default();
    if outputs.iter().any(|ty| ty.as_memref().is_some_and(|it| !it.has_rank())) {
        return Some("it returns a memref without a rank".to_owned());
    }
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let values = ir.results(op).iter().chain(blocks.flat_map(|block| ir.arguments(block)));
    let mut types =
        values.map(|&value| ir.type_of(value)).chain(inputs.iter().chain(outputs).copied());
    let foreign = types.find(|&ty| {
        !(good.contains(&ty) || converted_types(ir, ty).is_some() && good.insert(ty))
    })?;
    Some(format!("the type `{}` has no form there", ir.describe_type(foreign)))
}
