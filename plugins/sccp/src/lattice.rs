//! The lattice: a value is one constant, lies in a range of integers, or may be anything.

use phiral_sdk::dataflow::{Dataflow, IntRange, IntRanges};
use phiral_sdk::interfaces::Constants;
use phiral_sdk::{Attr, Dispatch, HandleMap, Ir, Methods, Name, Op, Type, Use, Value};
use rustc_hash::FxHashMap;

/// How often the range of a phi or an argument may grow, and that of any other value. The first is
/// less, so that what is computed from a loop's counter is still bounded once that is not.
const MOST_STEPS: (u32, u32) = (6, 24);

#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Fact {
    pub(crate) constant: Option<Constant>,
    range: Option<IntRange>,
}

#[derive(Clone, Copy)]
pub(crate) struct Constant {
    content: Attr,
    /// Who made it, and so can build it again.
    dialect: &'static dyn Constants,
    /// The op that has that interface.
    maker: Name,
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Constant {
    /// The constant as a term, for another function to [`decode`](Self::decode).
    pub(crate) fn encode(self) -> Attr {
        Attr::node(self.maker, &[self.content])
    }

    pub(crate) fn decode(ir: &Ir, term: Attr) -> Option<Self> {
        Dialect::named(ir, term.head()?).wrap(term.items().first().copied())
    }

    pub(crate) fn materialize(self, ir: &mut Ir, before: Op, ty: Type) -> Option<Value> {
        self.dialect.materialize(ir, before, ty, self.content)
    }
}

/// Makes facts in the dialect of one op.
#[derive(Clone, Copy, Default)]
struct Dialect {
    constants: Option<(&'static dyn Constants, Name)>,
    ranges: Option<&'static dyn IntRanges>,
}

impl Dialect {
    fn of(ir: &Ir, op: Op) -> Self {
        Self::named(ir, ir.op_name(op))
    }

    fn named(ir: &Ir, op: Name) -> Self {
        let constants = ir.interface::<Methods<dyn Constants>>(op).map(Dispatch::caller);
        let ranges = ir.interface::<Methods<dyn IntRanges>>(op).map(Dispatch::caller);
        Self { constants: constants.map(|it| (it, op)), ranges }
    }

    fn wrap(self, content: Option<Attr>) -> Option<Constant> {
        let (dialect, maker) = self.constants?;
        Some(Constant { content: content?, dialect, maker })
    }

    fn constant(self, ir: &Ir, value: Value, content: Option<Attr>) -> Fact {
        let range = || self.ranges?.of_constant(ir, ir.type_of(value), content?);
        Fact { constant: self.wrap(content), range: range() }
    }

    fn range(self, ir: &Ir, value: Value, range: Option<IntRange>) -> Fact {
        let content = || self.ranges?.constant(ir, ir.type_of(value), range?.single()?);
        Fact { constant: self.wrap(content()), range }
    }
}

/// The default is for a whole module, and knows no pooled constant.
#[derive(Default)]
pub(crate) struct Propagation {
    /// Pooled constants and parameters have no op, and belong to the dialect of the function.
    outer: Dialect,
    parameters: FxHashMap<Value, IntRange>,
    /// The parameters and the results of calls that other functions make constant.
    given: FxHashMap<Value, Constant>,
    assumed: FxHashMap<Use, IntRange>,
    steps: HandleMap<Value, u32>,
}

impl Propagation {
    pub(crate) fn new(
        ir: &Ir,
        root: Op,
        given: FxHashMap<Value, Constant>,
        assumed: &[(Use, IntRange)],
    ) -> Self {
        let outer = Dialect::of(ir, root);
        let entry = ir.regions(root).first().and_then(|&body| ir.entry_block(body));
        let ranges = outer.ranges.map(|it| it.of_parameters(ir, root)).unwrap_or_default();
        let parameters = entry.map_or(&[][..], |entry| ir.arguments(entry)).iter().zip(ranges);
        let parameters = parameters.filter_map(|(&value, range)| Some((value, range?))).collect();
        Self {
            outer,
            parameters,
            given,
            assumed: assumed.iter().copied().collect(),
            steps: HandleMap::default(),
        }
    }

    /// Counts one growth of the range of `value`, and returns whether that is still allowed.
    fn may_grow(&mut self, ir: &Ir, value: Value) -> bool {
        let merges = ir.defining_op(value).is_none_or(|op| ir.is_phi(op));
        let steps = self.steps.slot(value).get_or_insert(0);
        *steps += 1;
        *steps <= if merges { MOST_STEPS.0 } else { MOST_STEPS.1 }
    }
}

// ANCHOR: dataflow
impl Dataflow for Propagation {
    type Fact = Fact;

    fn boundary(&mut self, ir: &Ir, value: Value) -> Fact {
        if let Some(constant) = self.given.get(&value) {
            return Dialect::named(ir, constant.maker).constant(ir, value, Some(constant.content));
        }
        match self.parameters.get(&value) {
            Some(&range) => self.outer.range(ir, value, Some(range)),
            None => self.outer.constant(ir, value, ir.as_constant(value)),
        }
    }

    fn transfer(&mut self, ir: &Ir, op: Op, operands: &[Fact]) -> Vec<Fact> {
        let (dialect, results) = (Dialect::of(ir, op), ir.results(op));
        if results.iter().any(|result| self.given.contains_key(result)) {
            return Vec::new();
        }
        let known = operands.iter().map(|fact| self.constant(fact)).collect();
        let constants =
            dialect.constants.map(|(it, _)| it.evaluate(ir, op, known)).unwrap_or_default();
        if let (&[result], None | Some(None), Some(ranges)) =
            (results, constants.first(), dialect.ranges)
        {
            let range = ranges.of_result(ir, op, operands.iter().map(|fact| fact.range).collect());
            return vec![dialect.range(ir, result, range)];
        }
        results
            .iter()
            .zip(constants)
            .map(|(&result, it)| dialect.constant(ir, result, it))
            .collect()
    }

    fn join(&mut self, ir: &Ir, value: Value, old: &Fact, new: &Fact) -> Fact {
        if let (Some(first), Some(second)) = (old.constant, new.constant) {
            let ask = |it: Constant| {
                it.dialect.common(ir, ir.type_of(value), first.content, second.content)
            };
            // Only one of the two will do, so that a value rises a bounded number of times.
            match ask(first).or_else(|| ask(second)) {
                Some(content) if content == first.content => return *old,
                Some(content) if content == second.content => return *new,
                _ => {}
            }
        }
        let range = old.range.zip(new.range).map(|(old, new)| old.union(new));
        Fact {
            constant: None,
            range: range.filter(|_| range == old.range || self.may_grow(ir, value)),
        }
    }

    fn constant(&self, fact: &Fact) -> Option<Attr> {
        Some(fact.constant?.content)
    }
    // ANCHOR_END: dataflow

    fn at_use(&self, ir: &Ir, site: Use, fact: Fact) -> Fact {
        let Some(&assumed) = self.assumed.get(&site).filter(|_| fact.constant.is_none()) else {
            return fact;
        };
        let range = fact.range.and_then(|range| range.intersection(assumed)).unwrap_or(assumed);
        Dialect::of(ir, site.op).range(ir, ir.operand(site.op, site.index as usize), Some(range))
    }
}
