//! Dialect conversion: replaces every illegal op, or names those that are left.
//!
//! Types are converted first, so a pattern finds its operands and results at their new types.
//! An op is then lowered before the ops inside it and after those that follow it. In that order,
//! splitting a block at each op takes linear time. Nothing is rolled back: a pattern that declines
//! must do so before it edits.

mod casts;
mod lowering;
mod offers;
mod signatures;
mod types;

use std::cmp::Reverse;
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use casts::{Parts, cast};
pub use lowering::Lowering;
pub use offers::{Offer, lower_dialects};

use phiral_views::{HandleMap, Ir, Name, Op, OpView, Traits, Type};

use crate::Outcome;
use lowering::Merges;
use types::Types;

/// How many times in a row an op may be lowered to another illegal op.
const MOST_STEPS: u32 = 32;

type Lower<'a> = dyn Fn(&mut Lowering<'_>, Op) -> Outcome + 'a;

type Test<'a> = dyn Fn(&Ir, Op) -> bool + 'a;

struct Pattern<'a> {
    /// The path of its function.
    path: &'static str,
    lower: Box<Lower<'a>>,
}

/// Which ops must go, and how. Ops that it says nothing of are legal.
#[derive(Default)]
#[must_use]
pub struct Conversion<'a> {
    illegal_dialects: Vec<&'a str>,
    /// Whether an op is legal, whatever its dialect.
    legality: FxHashMap<Name, bool>,
    /// Whether an op is illegal, where that takes more than its name.
    tests: FxHashMap<Name, Box<Test<'a>>>,
    patterns: Vec<Pattern<'a>>,
    by_op: FxHashMap<Name, Vec<usize>>,
    types: Types<'a>,
    converts_signatures: bool,
}

impl<'a> Conversion<'a> {
    /// A conversion under which everything is legal.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes all ops of `dialect` illegal.
    pub fn illegal_dialect(mut self, dialect: &'a str) -> Self {
        self.illegal_dialects.push(dialect);
        self
    }

    /// Makes the ops of one view illegal.
    pub fn illegal<V: OpView>(mut self) -> Self {
        self.legality.extend(V::names().into_iter().map(|name| (name, false)));
        self
    }

    /// Makes those ops of one view illegal that pass `test`.
    pub fn illegal_if<V: OpView>(mut self, test: impl Fn(&Ir, V) -> bool + Copy + 'a) -> Self {
        let of_op = move |ir: &Ir, op: Op| V::of(ir, op).is_some_and(|view| test(ir, view));
        self.tests
            .extend(V::names().into_iter().map(|name| (name, Box::new(of_op) as Box<Test<'a>>)));
        self
    }

    /// Lets the ops of one view stay, though their dialect is illegal.
    pub fn legal<V: OpView>(mut self) -> Self {
        self.legality.extend(V::names().into_iter().map(|name| (name, true)));
        self
    }

    /// Converts the types of illegal ops' results and of their blocks' arguments; `None` keeps a
    /// type. Where such a value meets a legal op, a `builtin.unrealized_conversion_cast` goes
    /// between them, and the conversion that lowers the other side removes it.
    pub fn convert_types(self, convert: impl Fn(Type) -> Option<Type> + 'a) -> Self {
        self.expand_types(move |_, ty| Some(vec![convert(ty)?]))
    }

    /// The same, where a type may become several. Such a value keeps its old type until a pattern
    /// asks for its [`parts`](Lowering::parts), or replaces it by a [`join`](Lowering::join). Of
    /// several converters, the first that answers counts.
    pub fn expand_types(mut self, convert: impl Fn(&Ir, Type) -> Option<Vec<Type>> + 'a) -> Self {
        self.types.converters.push(Box::new(convert));
        self
    }

    /// Also converts the arguments of blocks and regions, with the branches and the structured
    /// control flow that pass values to them. On a module, it converts functions and calls too.
    pub fn convert_signatures(self) -> Self {
        Self { converts_signatures: true, ..self }
    }

    /// Adds a pattern for the illegal ops that the view `V` accepts. It builds just before the op,
    /// and returns an [`Outcome`] as in [`Patterns`](crate::Patterns). They are tried in order.
    pub fn with<V: OpView, R: Into<Outcome>>(
        mut self,
        pattern: impl Fn(&mut Lowering<'_>, V) -> R + 'a,
    ) -> Self {
        for name in V::names() {
            self.by_op.entry(name).or_default().push(self.patterns.len());
        }
        let path = std::any::type_name_of_val(&pattern);
        let lower = move |lowering: &mut Lowering<'_>, op: Op| match V::of(lowering, op) {
            Some(view) => pattern(lowering, view).into(),
            None => Outcome::Declined,
        };
        self.patterns.push(Pattern { path, lower: Box::new(lower) });
        self
    }

    /// Adds the pattern for ops that only change their name, as by [`Lowering::rename`].
    pub fn rename<V: OpView>(self, name: Name) -> Self {
        self.with(move |lowering, op: V| {
            lowering.rename(op, name);
            true
        })
    }

    /// Converts all that is inside `function`. Reports each illegal op that is left, and returns
    /// whether there is none.
    pub fn apply(&self, ir: &mut Ir, function: Op) -> bool {
        self.run(ir, Some(function))
    }

    /// Likewise for the whole module, from a module pass.
    pub fn apply_to_module(&self, ir: &mut Ir) -> bool {
        self.run(ir, None)
    }

    fn is_illegal(&self, name: Name) -> bool {
        let by_dialect = || self.illegal_dialects.contains(&name.dialect());
        self.legality.get(&name).map_or_else(by_dialect, |legal| !legal)
    }

    fn run(&self, ir: &mut Ir, function: Option<Op>) -> bool {
        let all_ops = |ir: &Ir| function.map_or_else(|| ir.module_ops(), |it| ir.walk(it));
        let mut verdicts = FxHashMap::default();
        let mut is_illegal = |ir: &Ir, op: Op| {
            let of_name = |&name: &Name| (self.is_illegal(name), self.tests.get(&name));
            let (by_name, test) = *verdicts.entry(ir.op_name(op)).or_insert_with_key(of_name);
            test.map_or(by_name, |test| test(ir, op))
        };
        let mut converted = Vec::new();
        let mut pending = lowering_order(ir, &all_ops(ir));
        for op in &mut pending {
            let is_carrier =
                self.converts_signatures && signatures::carries(ir, *op, function.is_none());
            if is_carrier {
                *op = signatures::expand(ir, &self.types, *op);
            }
            converted.extend((is_carrier || is_illegal(ir, *op)).then_some(*op));
        }
        if let Some(function) = function.filter(|_| self.converts_signatures) {
            signatures::expand_inner_blocks(ir, &self.types, function);
        } else if converted.is_empty() {
            return true;
        }
        let inner_blocks = function.filter(|_| self.converts_signatures);
        let original = self.types.convert_all(ir, &converted, inner_blocks);
        let (mut merges, mut refusals) = (Merges::default(), FxHashMap::default());
        let mut steps: HandleMap<Op, u32> = HandleMap::default();
        pending.retain(|&op| is_illegal(ir, op));
        pending.iter().for_each(|&op| _ = steps.insert(op, 0));
        ir.watch_changes(true);
        while let Some(op) = pending.pop() {
            let Some(&step @ ..MOST_STEPS) = steps.get(op).filter(|_| !ir.is_erased(op)) else {
                continue;
            };
            let mut lowering = Lowering::new(ir, op, &self.types, &original, &mut merges);
            if let Err(reasons) = self.lower(&mut lowering, op) {
                refusals.insert(op, reasons);
            }
            let changed = SmallVec::<[Op; 16]>::from_slice(ir.take_changes());
            ir.locate_new_ops(&changed, op);
            let first_new = pending.len();
            for new in changed {
                if steps.get(new).is_none() && !ir.is_erased(new) && is_illegal(ir, new) {
                    steps.insert(new, step + 1);
                    pending.push(new);
                }
            }
            let is_new = |op: &Op| steps.get(*op) == Some(&(step + 1));
            let outer = |&op: &Op| ir.parent_op(op).filter(is_new);
            pending[first_new..].sort_by_key(|&op| Reverse(successors(Some(op), outer).count()));
        }
        ir.watch_changes(false);
        let mut ops = all_ops(ir);
        merges.finish(ir, &ops);
        casts::remove_needless(ir, &ops);
        ops.retain(|&op| !ir.is_erased(op) && is_illegal(ir, op));
        let left: FxHashSet<Op> = ops.iter().copied().collect();
        for &op in &ops {
            // A terminator goes with the op around it, whose error says why both stay.
            let around = ir.parent_op(op).filter(|_| ir.has(op, Traits::TERMINATOR));
            if around.is_some_and(|outer| left.contains(&outer)) {
                continue;
            }
            ir.error(op, format_args!("no pattern has lowered this `{}`", ir.op_name(op)));
            refusals.remove(&op).into_iter().flatten().for_each(|reason| ir.attach_note(reason));
        }
        ops.is_empty()
    }

    /// Fails with what each pattern for `op` had to say.
    fn lower(&self, lowering: &mut Lowering<'_>, op: Op) -> Result<(), Vec<String>> {
        let mut reasons = Vec::new();
        for &index in self.by_op.get(&lowering.op_name(op)).into_iter().flatten() {
            let Pattern { path, lower } = &self.patterns[index];
            match lower(lowering, op) {
                Outcome::Edited => return Ok(()),
                Outcome::Replace(value) => {
                    lowering.replace_with(op, &[value]);
                    return Ok(());
                }
                Outcome::Declined => {}
            }
            let pattern = describe(path);
            reasons.push(match lowering.take_reason() {
                Some(reason) => format!("{pattern} declined: {reason}"),
                None => format!("{pattern} declined"),
            });
        }
        Err(reasons)
    }
}

/// What a message calls the pattern whose function has this path.
fn describe(path: &str) -> String {
    let name = path.split('<').next().and_then(|plain| plain.rsplit("::").next());
    match name.filter(|name| !name.is_empty() && !path.ends_with('}')) {
        Some(name) => format!("the pattern `{name}`"),
        None => "a pattern".to_owned(),
    }
}

/// `ops`, which are in the written order, with each moved behind the ops inside it.
fn lowering_order(ir: &Ir, ops: &[Op]) -> Vec<Op> {
    let (mut order, mut open) = (Vec::with_capacity(ops.len()), Vec::new());
    for &op in ops {
        let parent = ir.parent_op(op);
        while let Some(finished) = open.pop_if(|outer| Some(*outer) != parent) {
            order.push(finished);
        }
        open.push(op);
    }
    order.extend(open.into_iter().rev());
    order
}
