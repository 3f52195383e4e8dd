//! A map together with its operands, and the simplest form of the two.

use std::collections::HashMap;

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, Value};

use super::ApplyOp;
use super::scope::{Role, may_be};
use super::simplify::simplified;
use super::syntax::map_of;
use crate::common::constant_index;

/// How many operators a result may grow to by taking in an `affine.apply`.
const LARGEST_COMPOSED: usize = 32;

/// A map, and the values of its dimensions and then its symbols.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Application {
    /// The map, or that of a set.
    pub map: AffineMap,
    /// One for each input.
    pub inputs: Vec<Value>,
}

impl Application {
    /// Of an `affine_map` or an `affine_set`, if that takes so many inputs.
    pub fn new(attr: Attr, inputs: &[Value]) -> Option<Self> {
        let map = map_of(attr).filter(|map| map.input_count() == inputs.len())?;
        Some(Self { map, inputs: inputs.to_vec() })
    }

    /// The same function, with constants and the maps of `affine.apply` operands written into it.
    /// Each input that is left occurs once, in the order of its first use. None if that is `self`.
    pub(super) fn simplest(&self, ir: &Ir, user: Op) -> Option<Self> {
        let is_small = |it: &Self| it.map.results().iter().all(|it| it.size() <= LARGEST_COMPOSED);
        let composed = is_small(self).then(|| self.rebuilt(ir, Some(user))).filter(is_small);
        Some(composed.unwrap_or_else(|| self.rebuilt(ir, None)).renumbered())
            .filter(|it| it != self)
    }

    /// With a `user`, it takes in the `affine.apply` ops whose inputs that op may use.
    fn rebuilt(&self, ir: &Ir, user: Option<Op>) -> Self {
        let mut inputs = Numbering::default();
        let replacement = |(position, &value): (usize, &Value)| {
            let is_symbol = position >= self.map.dimension_count();
            if let Some(number) = constant_index(ir, value).filter(|&number| number != DYNAMIC) {
                return number.into();
            }
            let Some(inner) = user.and_then(|user| absorbable(ir, user, value, is_symbol)) else {
                return inputs.expr(value, is_symbol);
            };
            let split = inner.map.dimension_count();
            let inner_input = |(at, &value)| inputs.expr(value, is_symbol || at >= split);
            let exprs: Vec<_> = inner.inputs.iter().enumerate().map(inner_input).collect();
            inner.map.results()[0].replace(&exprs[..split], &exprs[split..])
        };
        let exprs: Vec<AffineExpr> = self.inputs.iter().enumerate().map(replacement).collect();
        let (dimensions, symbols) = exprs.split_at(self.map.dimension_count());
        let result = |result: AffineExpr| simplified(result.replace(dimensions, symbols));
        inputs.finish(&self.map.results().into_iter().map(result).collect::<Vec<_>>())
    }

    fn renumbered(self) -> Self {
        let (mut inputs, split) = (Numbering::default(), self.map.dimension_count());
        let mut exprs = vec![AffineExpr::constant(0); self.inputs.len()];
        let mut visit = |expr: AffineExpr| {
            if let Some(at) = expr.as_dimension().or(expr.as_symbol().map(|at| split + at)) {
                exprs[at] = inputs.expr(self.inputs[at], at >= split);
            }
            false
        };
        let results = self.map.results();
        results.iter().for_each(|result| _ = result.any(&mut visit));
        let (dimensions, symbols) = exprs.split_at(split);
        inputs.finish(&results.iter().map(|it| it.replace(dimensions, symbols)).collect::<Vec<_>>())
    }
}

/// The `affine.apply` that gives `value`, unless that would make a symbol of what is none.
fn absorbable(ir: &Ir, user: Op, value: Value, is_symbol: bool) -> Option<Application> {
    let apply = ir.producer::<ApplyOp>(value)?;
    let inner = Application::new(apply.map(ir), apply.inputs(ir))?;
    let symbols = &inner.inputs[if is_symbol { 0 } else { inner.map.dimension_count() }..];
    let fits = symbols.iter().all(|&it| may_be(ir, user, it, Role::Symbol) == Some(true))
        && matches!(inner.map.results()[..], [only] if only.size() <= LARGEST_COMPOSED)
        && !inner.inputs.contains(&value);
    fits.then_some(inner)
}

/// Gives each value a dimension or a symbol when it is first asked for.
#[derive(Default)]
struct Numbering {
    values: [Vec<Value>; 2],
    known: HashMap<(Value, bool), AffineExpr>,
}

impl Numbering {
    fn expr(&mut self, value: Value, is_symbol: bool) -> AffineExpr {
        let values = &mut self.values[usize::from(is_symbol)];
        *self.known.entry((value, is_symbol)).or_insert_with(|| {
            values.push(value);
            let input = if is_symbol { AffineExpr::symbol } else { AffineExpr::dimension };
            input(values.len() - 1)
        })
    }

    fn finish(self, results: &[AffineExpr]) -> Application {
        let map = AffineMap::new(self.values[0].len(), self.values[1].len(), results);
        Application { map, inputs: self.values.concat() }
    }
}
