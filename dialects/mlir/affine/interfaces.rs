//! What generic passes ask of `affine` ops.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Constants, Inline, LoopLike, RegionBranch, RegionEdge};
use phiral_sdk::{Attr, Ir, Op, Region, Type, Value};

use super::scope::{is_at_top_level, is_counter};
use super::syntax::map_of;
use super::*;
use crate::common::materialize;

/// The numbers in `constants`, if there is one for each operand of `op`.
fn numbers(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Option<Vec<i64>> {
    (0..ir.operands(op).len()).map(|at| (*constants.get(at)?)?.integer_value()).collect()
}

pub(super) struct Folds;

impl Constants for Folds {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        // An op without operands would count as a constant op, and stay. A pattern replaces it.
        let inputs = numbers(ir, op, &constants).filter(|inputs| !inputs.is_empty());
        let results = inputs.and_then(|inputs| evaluate(ir, op, &inputs));
        results.into_iter().flatten().map(|result| Some(Attr::index(result))).collect()
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }
}

/// The sizes of all but the outermost of `count` indices, which never matters.
fn inner_sizes(basis: Vec<i64>, operands: &[i64], count: usize) -> Option<Vec<i64>> {
    let mut operands = operands.iter().copied();
    let size = |size: i64| if size == DYNAMIC { operands.next() } else { Some(size) };
    let sizes: Vec<i64> = basis.into_iter().map(size).collect::<Option<_>>()?;
    Some(sizes.get((sizes.len() + 1).checked_sub(count)?..)?.to_vec())
}

fn evaluate(ir: &Ir, op: Op, inputs: &[i64]) -> Option<Vec<i64>> {
    if let Some(split) = ir.view::<DelinearizeIndexOp>(op) {
        let mut indices = vec![inputs[0]];
        for size in inner_sizes(split.static_basis(ir), &inputs[1..], split.indices(ir).len())?
            .into_iter()
            .rev()
        {
            let rest = indices.pop()?;
            indices
                .extend([AffineOp::Mod.apply(rest, size)?, AffineOp::FloorDiv.apply(rest, size)?]);
        }
        indices.reverse();
        return Some(indices);
    } else if let Some(join) = ir.view::<LinearizeIndexOp>(op) {
        let (indices, operands) = inputs.split_at(join.indices(ir).len());
        let sizes = inner_sizes(join.static_basis(ir), operands, indices.len())?;
        let step =
            |sum: i64, (&index, size): (&i64, i64)| sum.checked_mul(size)?.checked_add(index);
        return Some(vec![indices.iter().skip(1).zip(sizes).try_fold(*indices.first()?, step)?]);
    }
    let results =
        ir.view::<EvaluationOp>(op)?.map(ir).as_affine_map()?.evaluate(inputs)?.into_iter();
    Some(vec![if ir.view::<MaxOp>(op).is_some() { results.max()? } else { results.min()? }])
}

/// The symbols of a callee are symbols of the caller only at its top level.
pub(super) struct Inlining;

impl Inline for Inlining {
    fn can_inline(&self, ir: &Ir, op: Op, call: Op) -> bool {
        if is_at_top_level(ir, call) {
            return true;
        }
        let is_constant = |&input: &Value| ir.constant_value(input).is_some();
        let is_plain = |input: &Value| is_counter(ir, *input) || is_constant(input);
        let is_dimension = |input: &Value| {
            let apply = ir.producer::<ApplyOp>(*input);
            is_plain(input) || apply.is_some_and(|apply| apply.inputs(ir).iter().all(is_plain))
        };
        let map = |key: &str| ir.attr(op, key).and_then(map_of);
        let mut rest = ir.operands(op);
        let keys: &[&str] = match ir.op_name(op).as_str() {
            "affine.apply" => {
                return rest[map("map").map_or(0, AffineMap::dimension_count)..]
                    .iter()
                    .all(is_constant);
            }
            "affine.load" | "affine.vector_load" | "affine.prefetch" => {
                return rest[1..].iter().all(is_dimension);
            }
            "affine.store" | "affine.vector_store" => return rest[2..].iter().all(is_dimension),
            "affine.dma_start" | "affine.dma_wait" => return false,
            "affine.for" => &["lowerBoundMap", "upperBoundMap"],
            "affine.parallel" => &["lowerBoundsMap", "upperBoundsMap"],
            "affine.if" => &["condition"],
            _ => &[],
        };
        keys.iter().filter_map(|key| map(key)).all(|map| {
            let mut take = |count: usize| rest.split_off(..count).unwrap_or_default();
            take(map.dimension_count()).iter().all(is_dimension)
                && take(map.symbol_count()).iter().all(is_constant)
        })
    }
}

pub(super) struct Loop;

impl LoopLike for Loop {
    fn loop_regions(&self, ir: &Ir, op: Op) -> Vec<Region> {
        ir.regions(op).to_vec()
    }

    fn trip_count(&self, ir: &Ir, op: Op) -> Option<u64> {
        let op = ir.view::<ForOp>(op)?;
        let lower = op.lower_bound_map(ir).as_affine_map()?.as_constant()?;
        let upper = op.upper_bound_map(ir).as_affine_map()?.as_constant()?;
        let step = u64::try_from(op.step(ir)).ok().filter(|&step| step > 0)?;
        Some(if lower < upper { upper.abs_diff(lower).div_ceil(step) } else { 0 })
    }
}

impl RegionBranch for Loop {
    fn edges(
        &self,
        ir: &Ir,
        op: Op,
        from: Op,
        constants: Vec<Option<Attr>>,
    ) -> Option<Vec<RegionEdge>> {
        let count = ir.operands(from).len();
        let operands = count.checked_sub(ir.results(op).len())?..count;
        let enter =
            RegionEdge { to: Some(ir.regions(op)[0]), operands: operands.clone(), first_input: 1 };
        let leave = RegionEdge { to: None, operands, first_input: 0 };
        // An op with operands that is given no constants must list every edge.
        Some(match self.trip_count(ir, op).filter(|_| from == op && constants.len() == count) {
            Some(0) => vec![leave],
            Some(_) => vec![enter],
            None => vec![enter, leave],
        })
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }

    fn drop_operands(&self, ir: &mut Ir, op: Op, positions: Vec<usize>) -> bool {
        let Some(view) = ir.view::<ForOp>(op) else { return false };
        let first = ir.operands(op).len() - view.inits(ir).len();
        let mut inits: Vec<Option<Value>> = view.inits(ir).iter().copied().map(Some).collect();
        positions.into_iter().for_each(|position| inits[position - first] = None);
        view.set_inits(ir, &inits.into_iter().flatten().collect::<Vec<_>>());
        true
    }
}

pub(super) struct Condition;

impl RegionBranch for Condition {
    fn edges(
        &self,
        ir: &Ir,
        op: Op,
        from: Op,
        constants: Vec<Option<Attr>>,
    ) -> Option<Vec<RegionEdge>> {
        if from != op {
            let operands = 0..ir.operands(from).len();
            return Some(vec![RegionEdge { to: None, operands, first_input: 0 }]);
        }
        let set = ir.view::<IfOp>(op)?.condition(ir).as_integer_set()?;
        let regions = match numbers(ir, op, &constants).and_then(|inputs| set.holds(&inputs)) {
            Some(true) => &ir.regions(op)[..1],
            Some(false) => &ir.regions(op)[1..],
            None => ir.regions(op),
        };
        let edge = |&region: &Region| {
            let to = ir.entry_block(region).map(|_| region);
            RegionEdge { to, operands: 0..0, first_input: 0 }
        };
        Some(regions.iter().map(edge).collect())
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }
}
