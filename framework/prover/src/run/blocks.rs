//! The order of blocks, and the values that reach each.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use phiral_sdk::semantics::arithmetic::{Lane, Primitive, Term};
use phiral_sdk::semantics::scalars_of;
use phiral_sdk::{Block, Op, Region, Role, Value};
use rustc_hash::FxHashMap;

use super::ops::{Operand, Subject};
use super::{Outcome, Run, Shown};
use crate::world::{merge, widths};

const MOST_OPS: usize = 4_000;
const MOST_TERMS: u32 = 200_000;

pub(super) type Values<'t> = FxHashMap<Value, Rc<[Lane<'t>]>>;

/// The ways out of a region, each with its guard and what it yields.
type Yields<'t> = Vec<(Term<'t>, Vec<Lane<'t>>)>;

/// A way into a block.
struct Edge<'t> {
    guard: Term<'t>,
    from: Option<Block>,
    arguments: Vec<Lane<'t>>,
    values: Rc<Values<'t>>,
}

/// Whether either guard holds. Those of the two arms of a branch give that of the branch.
fn either<'t>(a: Term<'t>, b: Term<'t>) -> Term<'t> {
    let factors = |guard: Term<'t>| {
        guard.matches(Primitive::And).into_iter().flat_map(|[x, y]| [[x, y], [y, x]])
    };
    let common = factors(a).find(|&[shared, own]| factors(b).any(|other| other == [shared, !own]));
    common.map_or_else(|| a | b, |[shared, _]| shared)
}

impl<'t> Run<'_, 't> {
    pub(super) fn body(&mut self) -> Outcome<()> {
        let (ir, function, arguments) = (self.ir, self.function, self.arguments);
        let entered =
            self.perform(Subject::Entry, &[Operand::Lanes(arguments)], &Values::default())?;
        let yields = self.region(ir.body(function), entered.results, Values::default())?;
        self.returns.extend(yields);
        Ok(())
    }

    pub(super) fn check_size(&self) -> Outcome<()> {
        let is_small = self.ops_run <= MOST_OPS && self.world.terms.count() <= MOST_TERMS;
        if is_small { Ok(()) } else { Err("it is too large to prove".to_owned()) }
    }

    pub(super) fn region(
        &mut self,
        region: Region,
        arguments: Vec<Lane<'t>>,
        values: Values<'t>,
    ) -> Outcome<Yields<'t>> {
        let (ir, order) = (self.ir, self.ir.reverse_postorder(region));
        if order.is_empty() {
            return Ok(vec![(self.guard, Vec::new())]);
        }
        let ranks: FxHashMap<_, _> = order.iter().copied().zip(0_usize..).collect();
        // A loop runs to its end before anything that follows it.
        let loops = (order.len() > 1).then(|| ir.loops(region));
        let key = |block| {
            (
                Reverse(loops.as_ref().and_then(|it| Some(it.depth(it.innermost(block)?)))),
                ranks[&block],
            )
        };
        let entry = Edge { guard: self.guard, from: None, arguments, values: values.into() };
        let mut pending = BTreeMap::from([(key(order[0]), vec![entry])]);
        let (mut rounds, mut yields) = (vec![0; order.len()], Vec::new());
        while let Some(((_, rank), mut edges)) = pending.pop_first() {
            let goes_back = |edge: &Edge<'t>| edge.from.is_some_and(|from| ranks[&from] >= rank);
            rounds[rank] = if edges.iter().any(goes_back) { rounds[rank] + 1 } else { 0 };
            if rounds[rank] > self.prover.unroll {
                for edge in edges.extract_if(.., |edge| goes_back(edge)) {
                    self.guard = edge.guard;
                    self.cut(format!("a loop may go round more than {} times", self.prover.unroll));
                }
            }
            let (block, mut values) = (order[rank], self.join(order[rank], edges)?);
            let mut jumps = Vec::new();
            for op in ir.ops(block).filter(|&op| !ir.is_phi(op) && !ir.is_debug(op)) {
                if self.guard.is(0) {
                    break;
                }
                let operands: Vec<_> =
                    ir.operands(op).iter().map(|&it| Operand::Value(it)).collect();
                let done = self.perform(Subject::Op(op), &operands, &values)?;
                self.bind(ir.results(op), &done.results, &mut values)?;
                yields.extend(done.yields);
                for (guard, successor, arguments) in done.jumps {
                    let target = ir.block_refs(op).get(successor);
                    jumps.push((guard, *target.ok_or("an op jumps to no block")?, arguments));
                }
            }
            if !self.guard.is(0) {
                yields.push((self.guard, Vec::new()));
            }
            let values = Rc::new(values);
            for (guard, target, arguments) in jumps {
                let edge = Edge { guard, from: Some(block), arguments, values: Rc::clone(&values) };
                pending.entry(key(target)).or_default().push(edge);
            }
        }
        Ok(yields)
    }

    /// Sets the guard of `block`, and gives the values at its start.
    fn join(&mut self, block: Block, mut edges: Vec<Edge<'t>>) -> Outcome<Values<'t>> {
        let ir = self.ir;
        for edge in &mut edges {
            self.guard = edge.guard;
            for phi in ir.phis(block) {
                let incoming = edge.from.and_then(|from| ir.incoming_from(phi, from));
                let lanes = self.value(incoming.ok_or("a phi lacks a value")?, &edge.values)?;
                edge.arguments.extend_from_slice(&lanes);
            }
            edge.guard = self.guard;
        }
        edges.retain(|edge| !edge.guard.is(0));
        let guard = edges.iter().map(|edge| edge.guard).rev().reduce(either);
        self.guard = guard.unwrap_or(self.world.truth(false));
        let Some((first, others)) = edges.split_first() else { return Ok(Values::default()) };
        if others.iter().any(|edge| widths(&edge.arguments) != widths(&first.arguments)) {
            return Err("values do not fit the block they go to".to_owned());
        }
        let mut values = Values::clone(&first.values);
        let mut differing = Vec::new();
        values.retain(|value, lanes| {
            let others = others.iter().map(|edge| edge.values.get(value));
            if others.clone().flatten().any(|other| !Rc::ptr_eq(other, lanes)) {
                differing.push((lanes.first().map(|lane| lane.bits.position()), *value));
            }
            others.clone().all(|other| other.is_some())
        });
        differing.sort_by_key(|&(position, _)| position);
        for (_, value) in differing {
            if let Some(lanes) = values.get_mut(&value) {
                *lanes = merge(edges.iter().map(|edge| (edge.guard, &edge.values[&value]))).into();
            }
        }
        let phis = ir.phis(block).map(|phi| ir.result(phi));
        let incoming: Vec<_> = ir.arguments(block).iter().copied().chain(phis).collect();
        let shown = self.shown.len();
        self.bind(
            &incoming,
            &merge(edges.iter().map(|edge| (edge.guard, &edge.arguments))),
            &mut values,
        )?;
        // The arguments of the function are shown as its input.
        if first.from.is_none() && ir.region_of(block) == Some(ir.body(self.function)) {
            self.shown.truncate(shown);
        }
        for phi in ir.phis(block).filter(|&phi| has_hints(ir, phi)) {
            let done =
                self.perform(Subject::Op(phi), &[Operand::Value(ir.result(phi))], &values)?;
            self.bind(ir.results(phi), &done.results, &mut values)?;
        }
        Ok(values)
    }

    fn bind(
        &mut self,
        names: &[Value],
        mut lanes: &[Lane<'t>],
        values: &mut Values<'t>,
    ) -> Outcome<()> {
        for &name in names.iter().filter(|_| !self.guard.is(0)) {
            let ty = self.ir.type_of(name);
            let scalars = scalars_of(self.ir, self.function, ty)
                .ok_or_else(|| format!("the type {} is not modelled", self.ir.describe_type(ty)))?;
            let own = lanes.split_off(..scalars.len()).ok_or("an op gives too few values")?;
            let own = Rc::<[Lane<'t>]>::from(own);
            self.shown.push((self.guard, Shown::Value(name, Rc::clone(&own))));
            values.insert(name, own);
        }
        Ok(())
    }
}

fn has_hints(ir: &phiral_sdk::Ir, op: Op) -> bool {
    ir.attrs(op).iter().any(|field| ir.attr_role(op, field.name) == Role::Hint)
}
