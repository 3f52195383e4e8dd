//! Dialect conversion: replaces every illegal op, or names those that are left.
//!
//! Types are converted first, so a pattern finds its operands and results at their new types.
//! An op is then lowered before the ops inside it and after those that follow it. In that order,
//! splitting a block at each op takes linear time. Nothing is rolled back: a pattern that declines
//! must do so before it edits.

mod lowering;
mod types;

use rustc_hash::FxHashMap;

pub use lowering::Lowering;

use phiral_views::{HandleMap, Ir, Name, Op, OpView, Type};

use crate::Outcome;
use lowering::Merges;
use types::Types;

/// How many times in a row an op may be lowered to another illegal op.
const MOST_STEPS: u32 = 32;

type Pattern<'a> = dyn Fn(&mut Lowering<'_>, Op) -> Outcome + 'a;

/// Which ops must go, and how. Ops that it says nothing of are legal.
#[derive(Default)]
#[must_use]
pub struct Conversion<'a> {
    illegal_dialects: Vec<&'a str>,
    /// Whether an op is legal, whatever its dialect.
    legality: FxHashMap<Name, bool>,
    patterns: Vec<Box<Pattern<'a>>>,
    by_op: FxHashMap<Name, Vec<usize>>,
    types: Types<'a>,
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

    /// Lets the ops of one view stay, though their dialect is illegal.
    pub fn legal<V: OpView>(mut self) -> Self {
        self.legality.extend(V::names().into_iter().map(|name| (name, true)));
        self
    }

    /// Converts the types of illegal ops' results and of their blocks' arguments; `None` keeps a
    /// type. Where such a value meets a legal op, a `builtin.unrealized_conversion_cast` goes
    /// between them, and the conversion that lowers the other side removes it.
    pub fn convert_types(mut self, convert: impl Fn(Type) -> Option<Type> + 'a) -> Self {
        self.types.convert = Some(Box::new(convert));
        self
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
        self.patterns.push(Box::new(move |lowering, op| match V::of(lowering, op) {
            Some(view) => pattern(lowering, view).into(),
            None => Outcome::Declined,
        }));
        self
    }

    /// Converts all that is inside `function`. Reports each illegal op that is left, and returns
    /// whether there is none.
    pub fn apply(&self, ir: &mut Ir, function: Op) -> bool {
        self.run(ir, |ir| ir.walk(function))
    }

    /// Likewise for the whole module, from a module pass.
    pub fn apply_to_module(&self, ir: &mut Ir) -> bool {
        self.run(ir, |ir| {
            ir.ops(ir.top()).flat_map(|op| std::iter::once(op).chain(ir.walk(op))).collect()
        })
    }

    fn is_illegal(&self, ir: &Ir, op: Op) -> bool {
        let name = ir.op_name(op);
        let by_dialect = || self.illegal_dialects.contains(&name.dialect());
        self.legality.get(&name).map_or_else(by_dialect, |legal| !legal)
    }

    fn run(&self, ir: &mut Ir, all_ops: impl Fn(&Ir) -> Vec<Op>) -> bool {
        let illegal = |ir: &Ir| -> Vec<Op> {
            all_ops(ir).into_iter().filter(|&op| self.is_illegal(ir, op)).collect()
        };
        let doomed = illegal(ir);
        if doomed.is_empty() {
            return true;
        }
        let original = self.types.convert_all(ir, &doomed);
        let mut merges = Merges::default();
        let mut steps: HandleMap<Op, u32> = HandleMap::default();
        doomed.iter().for_each(|&op| _ = steps.insert(op, 0));
        let mut pending = lowering_order(ir, &all_ops(ir));
        ir.watch_changes(true);
        while let Some(op) = pending.pop() {
            let Some(&step @ ..MOST_STEPS) = steps.get(op).filter(|_| !ir.is_erased(op)) else {
                continue;
            };
            self.lower(&mut Lowering::new(ir, op, &self.types, &original, &mut merges), op);
            let changed = ir.take_changes().to_vec();
            ir.locate_new_ops(&changed, op);
            for new in changed {
                if steps.get(new).is_none() && !ir.is_erased(new) && self.is_illegal(ir, new) {
                    steps.insert(new, step + 1);
                    pending.push(new);
                }
            }
        }
        ir.watch_changes(false);
        let ops = all_ops(ir);
        merges.finish(ir, &ops);
        types::remove_round_trips(ir, &ops);
        let left = illegal(ir);
        for &op in &left {
            ir.error(op, format_args!("no pattern has lowered this `{}`", ir.op_name(op)));
        }
        left.is_empty()
    }

    fn lower(&self, lowering: &mut Lowering<'_>, op: Op) {
        for &index in self.by_op.get(&lowering.op_name(op)).into_iter().flatten() {
            match self.patterns[index](lowering, op) {
                Outcome::Declined => continue,
                Outcome::Edited => {}
                Outcome::Replace(value) => lowering.replace_with(op, &[value]),
            }
            return;
        }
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
