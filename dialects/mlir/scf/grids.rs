//! Simpler forms of `scf.parallel` and `scf.forall`: a dimension with one point goes, and so does a
//! loop that has none.

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::{Attr, Ir, Op, OpSpec, Type, Value};

use super::regions::*;
use super::trips::count_trips;
use super::{ForallOp, ParallelOp};
use crate::common::*;

fn trips([lower, upper, step]: [Option<i64>; 3]) -> Option<u64> {
    let index = |number| Int::new(WIDE_INDEX, number);
    count_trips(Type::index(), [index(lower?), index(upper?)], step.map(index), true)
}

pub(super) fn simplify_parallel(ir: &mut Ir, op: ParallelOp) -> Option<()> {
    let (block, end) = contents(ir, op.body(ir))?;
    let mut bounds = [op.lower(ir), op.upper(ir), op.steps(ir)].map(<[Value]>::to_vec);
    let count = |at: usize| trips(bounds.each_ref().map(|it| constant_index(ir, it[at])));
    let counts: Vec<Option<u64>> = (0..bounds[0].len()).map(count).collect();
    let mut results = op.inits(ir).to_vec();
    if counts.contains(&Some(0)) {
        replace_results(ir, op, results);
    } else if counts.iter().all(|&count| count == Some(1)) {
        let values = unwrap_block(ir, block, &bounds[0], op.into());
        for (position, region) in ir.regions(end).to_vec().into_iter().enumerate() {
            let pair = [results[position], values[position]];
            results[position] = unwrap_block(ir, ir.entry_block(region)?, &pair, op.into())[0];
        }
        replace_results(ir, op, results);
    } else if let Some(single) = counts.iter().position(|&count| count == Some(1)) {
        let [lower, ..] = bounds.each_mut().map(|list| list.remove(single));
        ir.replace_uses(ir.arguments(block)[single], lower);
        ir.remove_argument(block, single);
        set_bounds(ir, op, &bounds);
    } else {
        merge_with_nested(ir, op)?;
    }
    Some(())
}

fn set_bounds(ir: &mut Ir, op: ParallelOp, [lower, upper, steps]: &[Vec<Value>; 3]) {
    op.set_lower(ir, lower);
    op.set_upper(ir, upper);
    op.set_steps(ir, steps);
}

/// A loop that holds only another, whose bounds are fixed, takes over its dimensions.
fn merge_with_nested(ir: &mut Ir, op: ParallelOp) -> Option<()> {
    let (block, end) = contents(ir, op.body(ir))?;
    let only = ir.first_op(block).filter(|&first| ir.next_op(first) == Some(end))?;
    let inner = ir.view::<ParallelOp>(only)?;
    let is_fixed = ir.operands(only).iter().all(|&it| ir.defining_block(it) != Some(block));
    (is_fixed && op.inits(ir).is_empty() && inner.inits(ir).is_empty()).then_some(())?;
    let lists = [ParallelOp::lower, ParallelOp::upper, ParallelOp::steps];
    let bounds = lists.map(|list| [list(op, ir), list(inner, ir)].concat());
    let (body, rank) = (ir.entry_block(inner.body(ir))?, inner.steps(ir).len());
    let counters: Vec<Value> = (0..rank).map(|_| ir.add_argument(block, Type::index())).collect();
    unwrap_block(ir, body, &counters, only);
    ir.erase(only);
    set_bounds(ir, op, &bounds);
    Some(())
}

/// A bound or a step of an `scf.forall`.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Fixed(i64),
    Computed(Value),
}

impl Bound {
    fn all(ir: &Ir, numbers: Vec<i64>, operands: &[Value]) -> Option<Vec<Self>> {
        let mut operands = operands.iter();
        let bound = |number| match number {
            DYNAMIC => operands.next().map(|&value| {
                let known = constant_index(ir, value).filter(|&number| number != DYNAMIC);
                known.map_or(Self::Computed(value), Self::Fixed)
            }),
            _ => Some(Self::Fixed(number)),
        };
        numbers.into_iter().map(bound).collect()
    }

    fn number(self) -> Option<i64> {
        if let Self::Fixed(number) = self { Some(number) } else { None }
    }

    fn value(self) -> Option<Value> {
        if let Self::Computed(value) = self { Some(value) } else { None }
    }
}

pub(super) fn simplify_forall(ir: &mut Ir, op: ForallOp) -> Option<()> {
    let (block, _) = contents(ir, op.body(ir))?;
    let mut bounds = [
        Bound::all(ir, op.static_lower_bound(ir), op.lower(ir))?,
        Bound::all(ir, op.static_upper_bound(ir), op.upper(ir))?,
        Bound::all(ir, op.static_step(ir), op.steps(ir))?,
    ];
    let count = |at: usize| trips(bounds.each_ref().map(|list| list[at].number()));
    let counts: Vec<Option<u64>> = (0..bounds[0].len()).map(count).collect();
    // A dimension that is mapped to processors stays, whatever its size.
    let is_mapped = op.mapping(ir).is_some_and(|mapping| !mapping.items().is_empty());
    if counts.contains(&Some(0)) {
        replace_results(ir, op, op.inits(ir).to_vec());
        return Some(());
    } else if counts.is_empty() && !is_mapped {
        return run_once(ir, op);
    }
    let mut has_changed = false;
    for at in (0..counts.len()).rev().filter(|&at| counts[at] == Some(1)) {
        let counter = ir.arguments(block)[at];
        if ir.is_used(counter) {
            let lower = Attr::index(bounds[0][at].number()?);
            let lower = constant(ir, op.into(), Type::index(), lower)?;
            has_changed |= bypass(ir, counter, lower);
        }
        if !is_mapped {
            bounds.iter_mut().for_each(|list| _ = list.remove(at));
            ir.remove_argument(block, at);
            has_changed = true;
        }
    }
    let [lower, upper, steps] = bounds.each_ref().map(|list| {
        let numbers: Vec<i64> = list.iter().map(|it| it.number().unwrap_or(DYNAMIC)).collect();
        (numbers, list.iter().filter_map(|it| it.value()).collect::<Vec<Value>>())
    });
    let kept = lower.1.len() + upper.1.len() + steps.1.len() + op.inits(ir).len();
    (has_changed || kept < ir.operands(op.into()).len()).then_some(())?;
    op.set_static_lower_bound(ir, &lower.0);
    op.set_static_upper_bound(ir, &upper.0);
    op.set_static_step(ir, &steps.0);
    op.set_lower(ir, &lower.1);
    op.set_upper(ir, &upper.1);
    op.set_steps(ir, &steps.1);
    Some(())
}

/// Puts the body of a loop without dimensions in its place, with plain insertions of slices.
fn run_once(ir: &mut Ir, op: ForallOp) -> Option<()> {
    let (block, end) = contents(ir, op.body(ir))?;
    let (shared, mut results) = (ir.arguments(block).to_vec(), op.inits(ir).to_vec());
    let target = |write: Op| {
        (ir.op_name(write).as_str() == "tensor.parallel_insert_slice").then_some(())?;
        Some((write, shared.iter().position(|&tensor| tensor == ir.operand(write, 1))?))
    };
    let writes: Vec<_> =
        ir.ops(ir.entry_block(ir.body(end))?).map(target).collect::<Option<_>>()?;
    unwrap_block(ir, block, &results, op.into());
    for (write, position) in writes {
        let (mut operands, fields) = (ir.operands(write).to_vec(), ir.attrs(write).to_vec());
        operands[1] = results[position];
        let types = [ir.type_of(operands[1])];
        let spec = OpSpec::new("tensor.insert_slice").operands(&operands).attrs(&fields);
        results[position] = ir.before(op).create_value(spec.results(&types).located_at(write));
    }
    replace_results(ir, op, results);
    Some(())
}
