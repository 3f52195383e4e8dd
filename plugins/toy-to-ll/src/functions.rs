//! Lowers functions, calls and printing.

use phiral_ll::prelude::*;
use phiral_sdk::{Attr, Field, Ir, Lowering, OpSpec, Symbol, Type, Value};
use phiral_toy as toy;

fn types_of(ir: &Ir, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| ir.type_of(value)).collect()
}

fn function_type(inputs: &[Type], results: &[Type]) -> Type {
    types::function(results.first().copied().unwrap_or_else(types::void), inputs, false)
}

fn address(ir: &mut Ir, symbol: Symbol) -> Value {
    Constant::global(types::ptr(), symbol).value(ir)
}

pub(crate) fn func(lowering: &mut Lowering<'_>, op: toy::FuncOp) -> Option<()> {
    let (inputs, results) = op.signature(lowering)?;
    let [inputs, results] = [inputs, results]
        .map(|types| types.iter().map(|&ty| lowering.converted(ty)).collect::<Vec<_>>());
    let attrs = [
        Field::new(&keys::SYM_NAME, lowering.symbol_of(op.into())?),
        Field::new(&keys::FUNCTION_TYPE, function_type(&inputs, &results)),
    ];
    let new = lowering.create(OpSpec::new(Opcode::Func).attrs(&attrs).regions(1));
    let (from, to) = (op.body(lowering), lowering.body(new));
    lowering.move_region(from, to);
    lowering.erase(op.into());
    Some(())
}

pub(crate) fn call(lowering: &mut Lowering<'_>, op: toy::CallOp) -> Option<()> {
    let (callee, arguments) = (op.callee(lowering).as_symbol()?, op.arguments(lowering).to_vec());
    let ty =
        function_type(&types_of(lowering, &arguments), &types_of(lowering, op.outputs(lowering)));
    let callee = address(lowering, callee);
    let new = lowering.call(ty, callee, &arguments);
    let results = lowering.results(new).to_vec();
    lowering.replace_with(op, &results);
    Some(())
}

pub(crate) fn ret(lowering: &mut Lowering<'_>, op: toy::ReturnOp) -> bool {
    let value = op.values(lowering).first().copied();
    lowering.ret(value);
    lowering.erase(op.into());
    true
}

fn declares_function(summary: Attr) -> bool {
    summary.head() == Some(Opcode::Func.name())
        && summary.field(&keys::DECLARATION).is_some()
        && summary.field(&keys::ADDRSPACE).is_none()
}

/// Calls `printf`.
pub(crate) fn print(lowering: &mut Lowering<'_>, op: toy::PrintOp) -> bool {
    let number = op.number(lowering);
    let (name, text): (_, &[u8]) = match lowering.type_of(number).int_width() {
        Some(32) => ("toy.format.i32", b"%d\n\0"),
        _ => ("toy.format.i64", b"%lld\n\0"),
    };
    let (format, printf) = (Symbol::new(name), Symbol::new("printf"));
    let text_type = types::array(text.len() as u64, types::i8());
    let printf_type = types::function(types::i32(), &[types::ptr()], true);
    let global = [
        Field::new(&keys::SYM_NAME, format),
        Field::new(&keys::LINKAGE, "private"),
        Field::new(&keys::CONSTANT, Attr::unit()),
        Field::new(&keys::ELEMENT_TYPE, text_type),
        Field::new(&keys::VALUE, Constant::string(text_type, text).as_attr()),
    ];
    let function = [
        Field::new(&keys::SYM_NAME, printf),
        Field::new(&keys::FUNCTION_TYPE, printf_type),
        Field::new(&keys::DECLARATION, Attr::unit()),
    ];
    for (symbol, summary) in [
        (format, Attr::record(Opcode::Global, &global)),
        (printf, Attr::record(Opcode::Func, &function)),
    ] {
        let serves = |held: Attr| held == summary || symbol == printf && declares_function(held);
        if !lowering.symbol(symbol).is_none_or(serves) {
            lowering.error(op, format_args!("printing needs the name `{symbol}` for itself"));
        }
        lowering.declare(summary);
    }
    let [printf, format] = [printf, format].map(|symbol| address(lowering, symbol));
    lowering.call(printf_type, printf, &[format, number]);
    lowering.erase(op.into());
    true
}
