//! The rules that `func.pest` cannot state.

use phiral_sdk::{Attr, Ir, Traits, Type};

use super::{CallOp, ConstantOp, FuncOp};
use crate::common::{Checked, check, describe_types, ensure};

pub(super) fn function(ir: &Ir, op: FuncOp) {
    check(ir, op, || {
        let visibility = op.sym_visibility(ir).map_or(Some("public"), Attr::as_str);
        ensure!(
            matches!(visibility, Some("public" | "private" | "nested")),
            "the visibility must be `public`, `private` or `nested`"
        );
        ensure!(
            visibility != Some("public") || ir.entry_block(op.body(ir)).is_some(),
            "a function without a body cannot be public; write `func.func private`"
        );
        let holds_symbols = Traits::SYMBOL_TABLE | Traits::UNREGISTERED;
        ensure!(
            ir.parent_op(op.into()).is_none_or(|it| ir.traits(it).intersects(holds_symbols)),
            "a function must stand directly in a module"
        );
        let signature = op.function_type(ir).as_type().and_then(Type::as_function);
        let (inputs, results) = signature.unwrap_or_default();
        dictionaries(op.arg_attrs(ir), inputs.len(), "argument")?;
        dictionaries(op.res_attrs(ir), results.len(), "result")
    });
}

fn dictionaries(all: Option<Attr>, count: usize, noun: &str) -> Checked {
    let Some(all) = all.map(Attr::items) else { return Ok(()) };
    ensure!(all.len() == count, "it has {count} {noun}s, but attributes for {}", all.len());
    for field in all.iter().flat_map(|one| one.fields()) {
        let name = field.name;
        ensure!(
            name.as_bytes().contains(&b'.'),
            "the {noun} attribute `{name}` needs a dialect's prefix"
        );
    }
    Ok(())
}

/// The type of the function that `reference` names.
fn type_of_function(ir: &Ir, reference: Attr) -> Result<Type, String> {
    let name = || ir.describe_attribute(reference);
    let symbol = reference.as_symbol().filter(|symbol| symbol.table().is_none());
    let symbol = symbol.ok_or_else(|| format!("`{}` must be a name without `::`", name()))?;
    let summary = ir.symbol(symbol).ok_or_else(|| format!("`{}` is not defined", name()))?;
    let ty = summary.field("function_type").filter(|_| summary.head() == Some(FuncOp::name()));
    ty.and_then(Attr::as_type).ok_or_else(|| format!("`{}` is not a `func.func`", name()))
}

pub(super) fn call(ir: &Ir, op: CallOp) {
    check(ir, op, || {
        let callee = op.callee(ir);
        let (inputs, results) = type_of_function(ir, callee)?.as_function().unwrap_or_default();
        for (verb, wanted, values) in
            [("takes", inputs, op.arguments(ir)), ("returns", results, op.outputs(ir))]
        {
            ensure!(
                values.iter().map(|&value| ir.type_of(value)).eq(wanted.iter().copied()),
                "`{}` {verb} {}, not {}",
                ir.describe_attribute(callee),
                describe_types(ir, wanted),
                describe_types(ir, &ir.types_of(values))
            );
        }
        Ok(())
    });
}

pub(super) fn constant(ir: &Ir, op: ConstantOp) {
    check(ir, op, || {
        let ty = type_of_function(ir, op.value(ir))?;
        ensure!(ty == ir.type_of(op.result(ir)), "the function is a `{}`", ir.describe_type(ty));
        Ok(())
    });
}
