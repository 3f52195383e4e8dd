//! Local rewrites, keyed by op and run to a fixed point.

mod driver;
mod worklist;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use driver::Sweeps;
use phiral_views::{Ir, Name, Op, OpView, Rewriter, Value};

/// What a pattern did. A pattern may return anything that converts to it, so that `?` declines.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It does not apply: `None` or `false`. Unused ops that it built on the way are erased.
    Declined,
    /// It has edited, moved or erased the op itself: `Some(())` or `true`.
    Edited,
    /// The driver is to replace the op's only result by this, and erase the op: `Some(value)`.
    Replace(Value),
}

impl From<Option<Value>> for Outcome {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Declined, Self::Replace)
    }
}

impl From<Option<()>> for Outcome {
    fn from(edited: Option<()>) -> Self {
        edited.is_some().into()
    }
}

impl From<bool> for Outcome {
    fn from(edited: bool) -> Self {
        if edited { Self::Edited } else { Self::Declined }
    }
}

type Rewrite<'a> = dyn Fn(&mut Rewriter<'_>, Op) -> Outcome + 'a;

type Rules<'a> = dyn Fn(&mut Ir, Op) -> Option<Name> + 'a;

struct Pattern<'a> {
    name: &'static str,
    rewrite: Box<Rewrite<'a>>,
}

/// A set of local rewrites. [`apply`](Self::apply) runs them until none applies, and on the way
/// folds constants and erases dead ops.
///
/// ```no_run
/// # use phiral_sdk::*;
/// # define_ops! { const OPS;
/// #     /// Negates.
/// #     NegOp = "calc.neg" { operands(input) results(output) traits(PURE) }
/// # }
/// fn double_negation(rw: &mut Rewriter<'_>, outer: NegOp) -> Option<Value> {
///     let inner: NegOp = rw.producer(outer.input(rw))?;
///     Some(inner.input(rw))
/// }
///
/// fn run(ir: &mut Ir, function: Op) {
///     Patterns::new().with("double-negation", double_negation).apply(ir, function);
/// }
/// ```
#[derive(Default)]
#[must_use]
pub struct Patterns<'a> {
    patterns: Vec<Pattern<'a>>,
    by_op: FxHashMap<Name, SmallVec<[u32; 4]>>,
    /// The patterns whose views list no names. Each list in `by_op` has them too.
    for_any_op: SmallVec<[u32; 4]>,
    rules: Option<Box<Rules<'a>>>,
    bottom_up: bool,
}

impl<'a> Patterns<'a> {
    /// No patterns: applied as it is, it only folds constants and erases dead ops.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pattern for the ops that the view `V` accepts. Patterns are tried in the order
    /// given, with a rewriter that builds just before the op. `--stats` counts each by `name`.
    /// A view that lists no names is offered every op.
    pub fn with<V: OpView, R: Into<Outcome>>(
        mut self,
        name: &'static str,
        pattern: impl Fn(&mut Rewriter<'_>, V) -> R + 'a,
    ) -> Self {
        let (index, op_names) = (self.patterns.len() as u32, V::names());
        if op_names.is_empty() {
            self.for_any_op.push(index);
            self.by_op.values_mut().for_each(|patterns| patterns.push(index));
        }
        for op_name in op_names {
            self.by_op.entry(op_name).or_insert_with(|| self.for_any_op.clone()).push(index);
        }
        let rewrite = move |rw: &mut Rewriter<'_>, op: Op| match V::of(rw, op) {
            Some(view) => pattern(rw, view).into(),
            None => Outcome::Declined,
        };
        self.patterns.push(Pattern { name, rewrite: Box::new(rewrite) });
        self
    }

    /// Has `rewrite` try a set of rules on each op first, and name the one that it has applied.
    pub fn with_rules(self, rewrite: impl Fn(&mut Ir, Op) -> Option<Name> + 'a) -> Self {
        Self { rules: Some(Box::new(rewrite)), ..self }
    }

    /// Visits users before what they use. That suits patterns that push an op up into its
    /// operands: a chain is then crossed once, not once for each link.
    pub fn bottom_up(self) -> Self {
        Self { bottom_up: true, ..self }
    }

    /// Rewrites the reachable ops inside `root`, and returns whether anything changed.
    ///
    /// The number of rewrites is limited, in proportion to the number of ops. At the limit it
    /// stops, with a warning that names the patterns that were still firing.
    pub fn apply(&self, ir: &mut Ir, root: Op) -> bool {
        driver::run(self, ir, root, Sweeps::UntilIdle).has_changed
    }

    /// Visits each op once, and follows up each rewrite. Returns whether [`apply`](Self::apply)
    /// may find more, so a caller with other edits to make can put off that last look.
    pub fn sweep(&self, ir: &mut Ir, root: Op) -> bool {
        let progress = driver::run(self, ir, root, Sweeps::One);
        progress.has_changed && !progress.is_at_limit
    }
}
