//! Converts the signatures of functions, blocks and regions, with the ops that only *carry* values
//! to them: calls, branches, terminators and structured control flow.

use phiral_builtin_terms::BuiltinAttr;
use phiral_views::interfaces::{Call, RegionBranch};
use phiral_views::{Attr, Block, InsertPoint, Ir, Op, OpSpec, Traits, Type, Value, name};

use super::casts::{cast, is_cast};
use super::types::Types;

/// Whether `op` only carries values. Across functions, that takes the whole module.
pub(super) fn carries(ir: &Ir, op: Op, has_module: bool) -> bool {
    let owns_flow = |op: Op| match ir.declared_traits(op).contains(Traits::FUNCTION) {
        true => has_module,
        false => !ir.regions(op).is_empty() && ir.op_interface::<dyn RegionBranch>(op).is_some(),
    };
    if ir.declared_traits(op).contains(Traits::TERMINATOR) {
        return !ir.block_refs(op).is_empty() || ir.parent_op(op).is_some_and(owns_flow);
    }
    let is_call =
        || ir.op_interface::<dyn Call>(op).is_some_and(|it| it.arguments(ir, op).is_some());
    let names_function = || match *ir.results(op) {
        [only] => ir.operands(op).is_empty() && ir.type_of(only).as_function().is_some(),
        _ => false,
    };
    is_cast(ir, op) || owns_flow(op) || has_module && (is_call() || names_function())
}

/// Gives each value of `op` that becomes several a place for each. Returns the op that it now is.
pub(super) fn expand(ir: &mut Ir, types: &Types<'_>, op: Op) -> Op {
    expand_operands(ir, types, op);
    for region in ir.regions(op).to_vec() {
        for block in ir.blocks(region).collect::<Vec<_>>() {
            expand_arguments(ir, types, op, block);
        }
    }
    if let Some(old) = ir.attr(op, name!("function_type")).and_then(Attr::as_type)
        && let Some(((inputs, results), new)) = old.as_function().zip(types.signature(ir, old))
    {
        ir.set_attr(op, name!("function_type"), new);
        repeat_dictionaries(ir, types, op, "arg_attrs", inputs);
        repeat_dictionaries(ir, types, op, "res_attrs", results);
    }
    expand_results(ir, types, op)
}

/// The same for the blocks of `function` but its first, whose arguments its callers know.
pub(super) fn expand_inner_blocks(ir: &mut Ir, types: &Types<'_>, function: Op) {
    for block in ir.blocks(ir.body(function)).skip(1).collect::<Vec<_>>() {
        expand_arguments(ir, types, function, block);
    }
}

fn count(ir: &Ir, types: &Types<'_>, value: Value) -> usize {
    types.parts(ir, ir.type_of(value)).len()
}

fn any_expands(ir: &Ir, types: &Types<'_>, values: &[Value]) -> bool {
    values.iter().any(|&value| count(ir, types, value) > 1)
}

/// The types of the places that a value of type `ty` takes. One type is converted later.
fn places(ir: &Ir, types: &Types<'_>, ty: Type) -> Vec<Type> {
    let parts = types.parts(ir, ty);
    if parts.len() > 1 { parts.to_vec() } else { vec![ty] }
}

fn expand_operands(ir: &mut Ir, types: &Types<'_>, op: Op) {
    if !any_expands(ir, types, ir.operands(op)) {
        return;
    }
    let old = ir.operands(op).to_vec();
    let mut new = Vec::new();
    for &value in &old {
        let places = places(ir, types, ir.type_of(value));
        new.extend(cast(&mut ir.before(op), &[value], &places));
    }
    // Such a property counts the operands of each group. The second is about the last ones.
    for key in [name!("operandSegmentSizes"), name!("case_operand_segments")] {
        let Some(sizes) = ir.attr(op, key).and_then(Attr::as_int_array) else { continue };
        let mut rest = &old[old.len().saturating_sub(sizes.iter().sum::<i64>() as usize)..];
        let grown = |&size: &i64| {
            let group = rest.split_off(..size as usize).unwrap_or_default();
            group.iter().map(|&value| count(ir, types, value) as i64).sum()
        };
        let sizes: Vec<i64> = sizes.iter().map(grown).collect();
        ir.set_attr(op, key, Attr::int_array(32, &sizes));
    }
    ir.set_operands(op, &new);
}

/// Has `parts` stand for `old`, through a cast at `point` if they are several.
fn substitute(ir: &mut Ir, old: Value, parts: &[Value], point: InsertPoint, origin: Op) {
    for (index, &part) in parts.iter().enumerate() {
        ir.name_after(
            part,
            old,
            &if parts.len() > 1 { format!(".{index}") } else { String::new() },
        );
    }
    let (ty, mut rewriter) = (ir.type_of(old), ir.at(point));
    rewriter.locate_at(origin);
    let new = cast(&mut rewriter, parts, &[ty])[0];
    ir.replace_uses(old, new);
}

fn expand_arguments(ir: &mut Ir, types: &Types<'_>, owner: Op, block: Block) {
    if !any_expands(ir, types, ir.arguments(block)) {
        return;
    }
    let old = ir.arguments(block).to_vec();
    for &argument in &old {
        let places = places(ir, types, ir.type_of(argument));
        let parts: Vec<Value> = places.into_iter().map(|ty| ir.add_argument(block, ty)).collect();
        substitute(ir, argument, &parts, InsertPoint::Start(block), owner);
    }
    (0..old.len()).rev().for_each(|index| ir.remove_argument(block, index));
    ir.remove_attr(owner, name!("builtin.argument_locs"));
}

fn expand_results(ir: &mut Ir, types: &Types<'_>, op: Op) -> Op {
    if !any_expands(ir, types, ir.results(op)) {
        return op;
    }
    let old = ir.results(op).to_vec();
    let each: Vec<Vec<Type>> = old.iter().map(|&it| places(ir, types, ir.type_of(it))).collect();
    let (operands, attrs, all) = (ir.operands(op).to_vec(), ir.attrs(op).to_vec(), each.concat());
    let spec = OpSpec::new(ir.op_name(op)).operands(&operands).attrs(&attrs).results(&all);
    let regions = ir.regions(op).to_vec();
    let new = ir.before(op).create(spec.regions(regions.len() as u32));
    for (from, to) in regions.into_iter().zip(ir.regions(new).to_vec()) {
        ir.blocks(from).collect::<Vec<_>>().into_iter().for_each(|it| ir.move_block(it, to, None));
    }
    let mut results = ir.results(new).to_vec().into_iter();
    for (result, places) in old.into_iter().zip(each) {
        let parts: Vec<Value> = results.by_ref().take(places.len()).collect();
        substitute(ir, result, &parts, InsertPoint::Before(op), op);
    }
    ir.erase(op);
    new
}

/// Gives each part of a parameter or a result the attributes of the whole.
fn repeat_dictionaries(ir: &mut Ir, types: &Types<'_>, op: Op, key: &str, old: &[Type]) {
    let Some(dictionaries) = ir.attr(op, key) else { return };
    let repeated = |(&it, &ty): (&Attr, &Type)| vec![it; types.parts(ir, ty).len()];
    let all: Vec<Attr> = dictionaries.items().iter().zip(old).flat_map(repeated).collect();
    ir.set_attr(op, key, Attr::list(&all));
}
