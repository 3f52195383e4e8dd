//! Which ops of a body each pass runs on.

use std::cell::Cell;

use phiral_ir::{Body, Context};
use phiral_sdk::abi::PassKind;
use phiral_sdk::{Attr, Field, Name, Op, SYM_NAME, Symbol, Traits};

use crate::entity::Place;
use crate::pipeline::Step;
use crate::record::{Counts, Reach, Record};

/// For each step of a stage, found before the first runs. None stands for the top-level ops.
pub(crate) struct Targets(Vec<(Vec<Option<Op>>, Reach)>);

impl Targets {
    pub(crate) fn new(context: &Context<'_>, body: &Body, place: Place, steps: &[Step]) -> Self {
        if steps.is_empty() {
            return Self(Vec::new());
        }
        let functions: Vec<_> = functions(body).into_iter().map(Some).collect();
        let wants_all = steps.iter().any(|step| step.pass.kind == PassKind::CONTAINERS);
        let containers = if wants_all { containers(body, &functions) } else { Vec::new() };
        // Asking takes a call of the dialect, and every step asks of the same function.
        let latest = Cell::new(None);
        let is_spared = |op: Op| {
            let known = latest.get().filter(|&(asked, _)| asked == op);
            let ask = || (op, context.traits(op).contains(Traits::NO_OPTIMIZE));
            let answer = known.unwrap_or_else(ask);
            latest.set(Some(answer));
            answer.1
        };
        let of_step = |step: &Step| {
            let is_meant = |target: &Option<Op>| {
                let dialect = step.pass.dialect.as_deref();
                target.map_or(dialect.is_none(), |op| context.is_in_dialect(op, dialect))
                    && (step.anchors.is_empty() || step.is_anchored_on(&path(body, place, *target)))
            };
            let all = if step.pass.kind == PassKind::CONTAINERS { &containers } else { &functions };
            let mut meant: Vec<_> = all.iter().copied().filter(is_meant).collect();
            let targets = meant.len();
            meant.retain(|target| step.pass.is_required || !target.is_some_and(is_spared));
            let spared = targets - meant.len();
            (meant, Reach { targets, spared })
        };
        Self(steps.iter().map(of_step).collect())
    }

    pub(super) fn of_step(&self, index: usize) -> &[Option<Op>] {
        &self.0[index].0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|(targets, _)| targets.is_empty())
    }

    pub(crate) fn has_spared(&self) -> bool {
        self.0.iter().any(|(_, reach)| reach.spared > 0)
    }

    /// How many runs bisecting numbers.
    pub(crate) fn optional_runs(&self, steps: &[Step]) -> usize {
        let optional = self.0.iter().zip(steps).filter(|(_, step)| !step.pass.is_required);
        optional.map(|((targets, _), _)| targets.len()).sum()
    }

    /// The record before any pass has run.
    pub(crate) fn record(&self) -> Record {
        let reach = self.0.iter().map(|&(_, reach)| reach).collect();
        Record { counts: Counts { reach, ..Counts::default() }, ..Record::default() }
    }
}

/// The names of the ops that lead from the root to `target`, its own included.
fn path(body: &Body, place: Place, target: Option<Op>) -> Vec<Name> {
    let outward: Vec<Op> = std::iter::successors(target, |&op| body.parent_op(op)).collect();
    let mut path = place.container_names();
    path.extend(outward.into_iter().rev().map(|op| body.name(op)));
    path
}

/// The functions, the other isolated ops that hold something, and last the top-level ops if any of
/// them computes.
fn containers(body: &Body, functions: &[Option<Op>]) -> Vec<Option<Op>> {
    let is_function =
        |op: Op| body.traits(op).contains(Traits::FUNCTION) || is_like_function(body, op);
    let mut others = body.isolated_ops();
    others.retain(|&op| !is_function(op) && body.has_nested_ops(op));
    others.sort_by_key(|&op| body.span(op).start);
    let computes = body.ops_in(Body::TOP).any(|op| body.may_share_values(op) && !is_function(op));
    let others = others.into_iter().map(Some).chain(computes.then_some(None));
    functions.iter().copied().chain(others).collect()
}

/// The functions with a body, at the top level or in symbol tables there.
pub(crate) fn functions(body: &Body) -> Vec<Op> {
    let mut pending: Vec<Op> =
        body.ops_in(Body::TOP).filter(|&op| !body.regions(op).is_empty()).collect();
    pending.reverse();
    let mut found = Vec::new();
    while let Some(op) = pending.pop() {
        let traits = body.traits(op);
        if traits.contains(Traits::FUNCTION) || is_like_function(body, op) {
            found.extend(body.blocks_in(body.regions(op)[0]).next().map(|_| op));
        } else if traits.contains(Traits::UNREGISTERED) || traits.contains(Traits::SYMBOL_TABLE) {
            let start = pending.len();
            let blocks = body.regions(op).iter().flat_map(|&region| body.blocks_in(region));
            pending.extend(
                blocks
                    .flat_map(|block| body.ops_in(block))
                    .filter(|&op| !body.regions(op).is_empty()),
            );
            pending[start..].reverse();
        }
    }
    found
}

/// An op that no dialect knows is taken for a function if it has a region, a name and a type.
fn is_like_function(body: &Body, op: Op) -> bool {
    body.traits(op).contains(Traits::UNREGISTERED)
        && !body.regions(op).is_empty()
        && name_of(body, op).is_some()
        && properties(body, op).any(|field| field.value.as_type().is_some())
}

/// The attributes of `op`, and the fields of dictionaries there, where its properties may be.
fn properties(body: &Body, op: Op) -> impl Iterator<Item = &Field> {
    let attrs = body.attrs(op);
    attrs.iter().chain(attrs.iter().flat_map(|field| Attr::fields(field.value)))
}

fn name_of(body: &Body, op: Op) -> Option<Symbol> {
    Symbol::defined_by(properties(body, op).find(|field| field.name == SYM_NAME.get())?.value)
}

/// Without its sigil. An op that defines no symbol goes by its kind.
pub(crate) fn function_name(body: &Body, function: Op) -> String {
    match name_of(body, function) {
        Some(symbol) => symbol
            .number()
            .map_or_else(|| String::from_utf8_lossy(symbol.text()).into_owned(), |n| n.to_string()),
        None => body.name(function).to_string(),
    }
}
