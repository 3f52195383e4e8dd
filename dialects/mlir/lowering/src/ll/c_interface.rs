//! `llvm.emit_c_interface`. The twin `_mlir_ciface_NAME` of a function takes each memref as a pointer
//! to its descriptor. Unless it returns one plain value, it stores its results through a first pointer.

use phiral_ll::prelude::*;
use phiral_mlir::func::{self, FuncOp};
use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::{
    Attr, Field, InsertPoint, Ir, OpSpec, OpView, Rewriter, Symbol, Type, Value, cast,
};

use super::converted_types;
use crate::build::block_with;

/// Marks a function that only calls its twin, and that each module has for itself.
pub(super) const IS_ADAPTER: &str = "phiral.adapter";

pub(super) fn add_wrappers(ir: &mut Ir) {
    let functions = ir.ops(ir.top()).filter_map(|op| ir.view::<FuncOp>(op));
    let wanted = functions.filter(|it| ir.attr(it.op(), "llvm.emit_c_interface").is_some());
    for function in wanted.collect::<Vec<_>>() {
        if add_twin(ir, function).is_none() {
            ir.error(function, "the name that its C interface needs is taken");
        }
    }
}

/// The type of a struct of all parts of `types`.
fn record(ir: &Ir, types: &[Type]) -> Type {
    types::structure(
        &Vec::from_iter(types.iter().flat_map(|&ty| converted_types(ir, ty)).flatten()),
        false,
    )
}

pub(super) fn store_parts(rw: &mut Rewriter<'_>, parts: &[Value], pointer: Value) {
    let ty = types::structure(&rw.types_of(parts), false);
    let start = rw.poison(ty);
    let all =
        parts.iter().zip(0..).fold(start, |all, (&part, index)| rw.insert_value(all, part, index));
    rw.store(all, pointer, 1);
}

pub(super) fn load_parts(rw: &mut Rewriter<'_>, types: &[Type], pointer: Value) -> Vec<Value> {
    let all = rw.load(types::structure(types, false), pointer, 1);
    (0..types.len() as u32).map(|index| rw.extract_value(all, index)).collect()
}

fn store(rw: &mut Rewriter<'_>, values: &[Value], pointer: Value) {
    let mut parts = Vec::new();
    for &value in values {
        let types = converted_types(rw, rw.type_of(value)).unwrap_or_default();
        parts.extend(cast(rw, &[value], &types));
    }
    store_parts(rw, &parts, pointer);
}

fn load(rw: &mut Rewriter<'_>, types: &[Type], pointer: Value) -> Vec<Value> {
    let each: Vec<Vec<Type>> =
        types.iter().map(|&ty| converted_types(rw, ty).unwrap_or_default()).collect();
    let mut parts = load_parts(rw, &each.concat(), pointer).into_iter();
    let join = |(&ty, own): (&Type, &Vec<Type>)| {
        cast(rw, &Vec::from_iter(parts.by_ref().take(own.len())), &[ty])[0]
    };
    types.iter().zip(&each).map(join).collect()
}

fn add_twin(ir: &mut Ir, function: FuncOp) -> Option<()> {
    let (symbol, (inputs, results)) =
        (ir.symbol_of(function.op())?, function.function_type(ir).as_type()?.as_function()?);
    let twin = Symbol::new([b"_mlir_ciface_", symbol.text()].concat());
    ir.symbol(twin).is_none().then_some(())?;
    let is_memref = |ty: &Type| ty.as_memref().is_some();
    let stores_results = results.len() > 1 || results.iter().any(is_memref);
    let by_pointer = inputs.iter().map(|ty| if is_memref(ty) { types::ptr() } else { *ty });
    let parameters: Vec<Type> =
        stores_results.then(types::ptr).into_iter().chain(by_pointer).collect();
    let returned = if stores_results { &[] } else { results };
    let mut fields = vec![
        Field::new("sym_name", Attr::string(twin.text())),
        Field::new("function_type", Type::function(&parameters, returned)),
    ];
    // They say how a narrow integer is extended, which C relies on.
    fields.extend(function.arg_attrs(ir).map(|each| {
        let first = stores_results.then(|| Attr::dict(&[]));
        let all = first.into_iter().chain(each.items().iter().copied());
        Field::new("arg_attrs", Attr::list(&Vec::from_iter(all)))
    }));
    let of_result = function.res_attrs(ir).filter(|_| !stores_results);
    fields.extend(of_result.map(|each| Field::new("res_attrs", each)));
    let new = ir.after(function).create(OpSpec::new(FuncOp::name()).attrs(&fields).regions(1));
    let is_defined = ir.entry_block(function.body(ir)).is_some();
    let (region, types) =
        if is_defined { (ir.body(new), &parameters[..]) } else { (function.body(ir), inputs) };
    let (block, given) = block_with(ir, region, types);
    let rw = &mut ir.at(InsertPoint::End(block));
    rw.locate_at(function.op());
    let values = if is_defined {
        let (place, given) = given.split_at(usize::from(stores_results));
        let take = |(&value, ty): (&Value, &Type)| {
            if is_memref(ty) { load(rw, &[*ty], value)[0] } else { value }
        };
        let arguments: Vec<Value> = given.iter().zip(inputs).map(take).collect();
        let outputs =
            func::CallOp::build(rw, &arguments, results, symbol.as_attr()).outputs(rw).to_vec();
        place.iter().for_each(|&place| store(rw, &outputs, place));
        if stores_results { Vec::new() } else { outputs }
    } else {
        rw.set_attr(function.op(), IS_ADAPTER, Attr::unit());
        let room = |rw: &mut Rewriter<'_>, types: &[Type]| {
            let ty = record(rw, types);
            rw.alloca(ty, 16)
        };
        let place = stores_results.then(|| room(rw, results));
        let mut arguments = Vec::from_iter(place);
        for (&value, ty) in given.iter().zip(inputs) {
            let pointer = is_memref(ty).then(|| room(rw, &[*ty]));
            pointer.into_iter().for_each(|pointer| store(rw, &[value], pointer));
            arguments.push(pointer.unwrap_or(value));
        }
        let outputs =
            func::CallOp::build(rw, &arguments, returned, twin.as_attr()).outputs(rw).to_vec();
        place.map_or(outputs, |place| load(rw, results, place))
    };
    func::ReturnOp::build(rw, &values);
    Some(())
}
