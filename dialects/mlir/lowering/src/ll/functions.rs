//! `func`. Several results are returned as one struct.

use phiral_ll::Attribute;
use phiral_ll::prelude::*;
use phiral_mlir::func;
use phiral_sdk::{Attr, Conversion, Field, Lowering, Op, OpSpec, OpView, Type, Value};

pub(super) fn patterns(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion.with(function).with(direct_call).with(indirect_call).with(address).with(leave)
}

fn signature(inputs: &[Type], results: &[Type]) -> Type {
    let result = match *results {
        [] => types::void(),
        [only] => only,
        _ => types::structure(results, false),
    };
    types::function(result, inputs, false)
}

/// The attributes of one parameter or result that say how it is passed.
fn extension(dictionary: &Attr) -> Attr {
    let stated = ["signext", "zeroext"]
        .into_iter()
        .filter(|it| dictionary.field(&*format!("llvm.{it}")).is_some());
    Attr::list(&Vec::from_iter(stated.map(|keyword| Attribute::keyword(keyword, &[]))))
}

fn function(lowering: &mut Lowering<'_>, op: func::FuncOp) -> Option<()> {
    let ((inputs, results), body) =
        (op.function_type(lowering).as_type()?.as_function()?, op.body(lowering));
    let mut fields = vec![
        Field::new(&keys::SYM_NAME, lowering.symbol_of(op.op())?),
        Field::new(&keys::FUNCTION_TYPE, signature(inputs, results)),
    ];
    fields.extend(
        lowering.entry_block(body).is_none().then(|| Field::new(&keys::DECLARATION, Attr::unit())),
    );
    fields.extend(
        lowering
            .attr(op.op(), super::c_interface::IS_ADAPTER)
            .map(|_| Field::new(&keys::LINKAGE, "private")),
    );
    let noinline =
        || Field::new(&keys::FUNCTION_ATTRS, Attr::list(&[Attribute::keyword("noinline", &[])]));
    fields.extend(op.no_inline(lowering).then(noinline));
    let [parameters, returned] = [op.arg_attrs(lowering), op.res_attrs(lowering)]
        .map(|all| Vec::from_iter(all.into_iter().flat_map(Attr::items).map(extension)));
    if parameters.iter().any(|set| !set.items().is_empty()) {
        fields.push(Field::new(&keys::PARAM_ATTRS, Attr::list(&parameters)));
    }
    if let [set] = returned[..]
        && !set.items().is_empty()
    {
        fields.push(Field::new(&keys::RESULT_ATTRS, set));
    }
    let new = lowering.create(OpSpec::new(Opcode::Func).attrs(&fields).regions(1));
    let to = lowering.body(new);
    lowering.move_region(body, to);
    lowering.erase(op.op());
    Some(())
}

fn call(lowering: &mut Lowering<'_>, op: Op, callee: Value, arguments: &[Value]) {
    let outputs = lowering.types_of(lowering.results(op));
    let ty = signature(&lowering.types_of(arguments), &outputs);
    let new = lowering.call(ty, callee, arguments);
    let mut results = lowering.results(new).to_vec();
    if let (&[all], 2..) = (&results[..], outputs.len()) {
        results =
            (0..outputs.len() as u32).map(|index| lowering.extract_value(all, index)).collect();
    }
    lowering.replace_with(op, &results);
}

fn direct_call(lowering: &mut Lowering<'_>, op: func::CallOp) -> Option<()> {
    let (symbol, arguments) = (op.callee(lowering).as_symbol()?, op.arguments(lowering).to_vec());
    let callee = Constant::global(types::ptr(), symbol).value(lowering);
    call(lowering, op.op(), callee, &arguments);
    Some(())
}

fn indirect_call(lowering: &mut Lowering<'_>, op: func::CallIndirectOp) -> bool {
    let (callee, arguments) = (op.callee(lowering), op.arguments(lowering).to_vec());
    call(lowering, op.op(), callee, &arguments);
    true
}

fn address(lowering: &mut Lowering<'_>, op: func::ConstantOp) -> Option<Value> {
    Some(Constant::global(types::ptr(), op.value(lowering).as_symbol()?).value(lowering))
}

fn leave(lowering: &mut Lowering<'_>, op: func::ReturnOp) -> bool {
    let mut values = op.values(lowering).to_vec();
    if values.len() > 1 {
        let ty = types::structure(&lowering.types_of(&values), false);
        let start = lowering.poison(ty);
        values = vec![
            values
                .iter()
                .zip(0..)
                .fold(start, |all, (&value, index)| lowering.insert_value(all, value, index)),
        ];
    }
    lowering.ret(values.pop());
    lowering.erase(op.op());
    true
}
