//! What `canonicalize` does to `affine` ops: it brings each map and its operands to their simplest
//! form, and drops ops that only pass a value on.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Canonicalize;
use phiral_sdk::{Attr, Ir, Op, OpView, Type, name};

use super::syntax::is_disjoint;
use super::*;
use crate::common::{absorb_constants, constant, replace};
use crate::memref::{load_constant, look_through_casts};

pub(super) struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        apply(ir, op).is_some()
    }
}

fn apply(ir: &mut Ir, op: Op) -> Option<()> {
    match ir.op_name(op).as_str().strip_prefix("affine.")? {
        "apply" | "min" | "max" => evaluation(ir, ir.view(op)?).or_else(|| last_operands(ir, op)),
        "load" | "store" | "vector_load" | "vector_store" | "prefetch" => {
            look_through_casts(ir, op).or_else(|| last_operands(ir, op)).or_else(|| load(ir, op))
        }
        "dma_start" | "dma_wait" => look_through_casts(ir, op),
        "for" => bounds(ir, ir.view(op)?),
        "if" => condition(ir, ir.view(op)?),
        "linearize_index" => linearize(ir, ir.view(op)?),
        "delinearize_index" => delinearize(ir, ir.view(op)?),
        _ => None,
    }
}

/// For an op whose last operands are the inputs of its `map`.
fn last_operands(ir: &mut Ir, op: Op) -> Option<()> {
    let (map, operands) = (ir.attr(op, name!("map"))?, ir.operands(op));
    let (leading, inputs) = operands.split_at(operands.len() - map.as_affine_map()?.input_count());
    let simplest = Application::new(map, inputs)?.simplest(ir, op)?;
    let operands = [leading, &simplest.inputs].concat();
    ir.set_operands(op, &operands);
    ir.set_attr(op, name!("map"), simplest.map);
    Some(())
}

fn load(ir: &mut Ir, op: Op) -> Option<()> {
    let results = ir.view::<LoadOp>(op)?.map(ir).as_affine_map()?.results();
    load_constant(ir, op, results.into_iter().map(AffineExpr::as_constant).collect())
}

/// `map` without the results that cannot be the least, or the greatest: of those that differ by
/// a number, one is enough. None if there are no such results.
fn without_redundant(map: AffineMap, keeps_least: bool) -> Option<AffineMap> {
    let mut positions = std::collections::HashMap::new();
    let mut kept: Vec<(AffineExpr, i64)> = Vec::new();
    for result in map.results() {
        let (base, number) = match (result.as_binary(AffineOp::Add), result.as_constant()) {
            (_, Some(number)) => (0.into(), number),
            (Some((base, last)), _) => last.as_constant().map_or((result, 0), |it| (base, it)),
            _ => (result, 0),
        };
        let position = *positions.entry(base).or_insert(kept.len());
        match kept.get_mut(position) {
            Some((_, known)) => {
                *known = if keeps_least { number.min(*known) } else { number.max(*known) }
            }
            None => kept.push((base, number)),
        }
    }
    let results: Vec<_> = kept.into_iter().map(|(base, number)| base + number).collect();
    (results.len() < map.result_count()).then(|| map.with_results(&results))
}

fn evaluation(ir: &mut Ir, op: EvaluationOp) -> Option<()> {
    let map = op.map(ir).as_affine_map()?;
    if let Some(number) = map.as_constant() {
        let number = constant(ir, op.op(), Type::index(), Attr::index(number))?;
        return replace(ir, op, number);
    } else if let [only] = map.results()[..] {
        let position =
            only.as_dimension().or(only.as_symbol().map(|it| map.dimension_count() + it))?;
        return replace(ir, op, op.inputs(ir)[position]);
    }
    op.set_map(ir, without_redundant(map, ir.view::<MinOp>(op.op()).is_some())?);
    Some(())
}

fn bounds(ir: &mut Ir, op: ForOp) -> Option<()> {
    let simplest = |ir: &Ir, old: Application, keeps_least: bool| {
        let fewer =
            || Some(Application { map: without_redundant(old.map, keeps_least)?, ..old.clone() });
        old.simplest(ir, op.op()).or_else(fewer)
    };
    if let Some(lower) =
        simplest(ir, Application::new(op.lower_bound_map(ir), op.lower_inputs(ir))?, false)
    {
        op.set_lower_bound_map(ir, lower.map);
        op.set_lower_inputs(ir, &lower.inputs);
        return Some(());
    }
    let upper = simplest(ir, Application::new(op.upper_bound_map(ir), op.upper_inputs(ir))?, true)?;
    op.set_upper_bound_map(ir, upper.map);
    op.set_upper_inputs(ir, &upper.inputs);
    Some(())
}

fn condition(ir: &mut Ir, op: IfOp) -> Option<()> {
    let set = op.condition(ir).as_integer_set()?;
    let simplest = Application::new(set.into(), op.inputs(ir))?.simplest(ir, op.op())?;
    op.set_condition(ir, set.with_map(simplest.map));
    op.set_inputs(ir, &simplest.inputs);
    Some(())
}

fn linearize(ir: &mut Ir, op: LinearizeIndexOp) -> Option<()> {
    let (indices, mut sizes) = (op.indices(ir), op.static_basis(ir));
    let split = ir.producer::<DelinearizeIndexOp>(*indices.first()?).filter(|split| {
        split.indices(ir) == indices
            && split.static_basis(ir) == sizes
            && split.basis(ir) == op.basis(ir)
    });
    if let Some(whole) = split.map(|it| it.linear(ir)).or((indices.len() == 1).then(|| indices[0]))
    {
        return replace(ir, op, whole);
    }
    let basis = absorb_constants(ir, &mut sizes, op.basis(ir), 1);
    (basis.len() < op.basis(ir).len()).then(|| {
        op.set_static_basis(ir, &sizes);
        op.set_basis(ir, &basis);
    })
}

fn delinearize(ir: &mut Ir, op: DelinearizeIndexOp) -> Option<()> {
    let (results, mut sizes) = (op.indices(ir).to_vec(), op.static_basis(ir));
    if results.len() == 1 {
        return replace(ir, op, op.linear(ir));
    }
    // Only `disjoint` promises that no index spills into the next.
    let joined = ir.producer::<LinearizeIndexOp>(op.linear(ir)).filter(|joined| {
        is_disjoint(joined.disjoint(ir))
            && joined.indices(ir).len() == results.len()
            && joined.static_basis(ir) == sizes
            && joined.basis(ir) == op.basis(ir)
    });
    if let Some(indices) = joined.map(|joined| joined.indices(ir).to_vec()) {
        results.into_iter().zip(indices).for_each(|(result, index)| ir.replace_uses(result, index));
        ir.erase(op.op());
        return Some(());
    }
    let basis = absorb_constants(ir, &mut sizes, op.basis(ir), 1);
    (basis.len() < op.basis(ir).len()).then(|| {
        op.set_static_basis(ir, &sizes);
        op.set_basis(ir, &basis);
    })
}
