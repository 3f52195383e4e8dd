//! Passes.

use super::entry::{to_data, trampoline};
use super::{Plugin, slices};
use crate::abi::{PassKind, PassRecord, Registrar, Slice, host};
use crate::rules::{Purpose, RuleSet};
use crate::{Field, Ir, Op};

type Survey = fn(&Ir) -> Vec<(Op, Field)>;

#[derive(Clone, Copy)]
enum Run {
    Function(fn(&mut Ir, Op)),
    Module(fn(&mut Ir)),
    Rules(&'static RuleSet),
}

/// A transform that `-passes=` can name.
///
/// The host caches results, so a pass must depend on nothing but what it asks of its [`Ir`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Pass {
    name: &'static str,
    summary: &'static str,
    dialect: &'static str,
    options: &'static [&'static str],
    other_names: &'static [&'static str],
    kind: PassKind,
    is_required: bool,
    run: Run,
    survey: Option<(&'static str, Survey)>,
}

impl Pass {
    const fn new(name: &'static str, summary: &'static str, kind: PassKind, run: Run) -> Self {
        let (dialect, options, other_names, is_required, survey) = ("", &[], &[], false, None);
        Self { name, summary, dialect, options, other_names, kind, is_required, run, survey }
    }

    /// A pass over each function with a body. Functions run in parallel, and the pass edits only
    /// inside the one that it is given.
    pub const fn on_functions(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut Ir, Op),
    ) -> Self {
        Self::new(name, summary, PassKind::FUNCTIONS, Run::Function(run))
    }

    /// The same, with callees before their callers: [`Ir::definition`] gives a callee as this pass
    /// has left it. Functions on one cycle of calls see each other as they were before.
    pub const fn on_call_graph(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut Ir, Op),
    ) -> Self {
        Self::new(name, summary, PassKind::CALL_GRAPH, Run::Function(run))
    }

    /// A pass over the regions of each function and of each other op that is isolated from above.
    /// Ops that compute directly in a module or a file come in a stand-in op with one graph region.
    /// The pass does not enter the isolated ops that it meets, since each has its own turn.
    pub const fn on_containers(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut Ir, Op),
    ) -> Self {
        Self::new(name, summary, PassKind::CONTAINERS, Run::Function(run))
    }

    /// A pass over the whole module, which is in [`Ir::top`]. It may add, change and erase
    /// top-level ops; [`Ir::symbol`] describes the module as it was before the pass.
    pub const fn on_module(name: &'static str, summary: &'static str, run: fn(&mut Ir)) -> Self {
        Self::new(name, summary, PassKind::MODULE, Run::Module(run))
    }

    /// A much cheaper pass over the module, which sees only its outline: the ops of each symbol
    /// table without their values, and with one empty block in place of a body. It may erase those
    /// ops, set their attributes, and add whole ops beside them. [`Ir::symbols_used_by`] knows what
    /// the bodies name, and an edit that keeps all this does not run the pass again.
    pub const fn on_symbols(name: &'static str, summary: &'static str, run: fn(&mut Ir)) -> Self {
        Self::new(name, summary, PassKind::SYMBOLS, Run::Module(run))
    }

    /// Has a pass on functions or containers first read the whole module, in a file of `format`.
    /// `survey` lists fields for the ops that define symbols, and [`Ir::surveyed`] gives them to
    /// the pass. After an edit the survey runs again, but the pass only where an answer differs.
    ///
    /// There is no survey inside `cgscc(..)`, nor under an anchor that is no symbol table.
    pub const fn with_survey(self, format: &'static str, survey: Survey) -> Self {
        Self { survey: Some((format, survey)), ..self }
    }

    /// The pass of a rule file.
    pub(super) fn of_rules(
        name: &'static str,
        summary: &'static str,
        rules: &'static RuleSet,
    ) -> Self {
        match rules.purpose() {
            Purpose::Lower(_) => {
                Self::new(name, summary, PassKind::MODULE, Run::Rules(rules)).required()
            }
            _ => Self::new(name, summary, PassKind::CONTAINERS, Run::Rules(rules)),
        }
    }

    /// What else a pipeline may call it.
    pub const fn also_named(self, other_names: &'static [&'static str]) -> Self {
        Self { other_names, ..self }
    }

    /// Says that what follows cannot do without it, as with a lowering. It then also runs on
    /// functions that ask not to be optimized, and past the limit of a bisection.
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Leaves the functions of other dialects alone.
    pub const fn for_dialect(self, dialect: &'static str) -> Self {
        Self { dialect, ..self }
    }

    /// The keys that `name<key=value>` may give; [`Ir::option`] reads them.
    pub const fn options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    /// What [`register!`](crate::register) submits.
    #[doc(hidden)]
    pub const fn into_plugin(self) -> Plugin {
        Plugin::Pass(self)
    }

    pub(super) fn register(&'static self, registrar: *mut Registrar) {
        let (options, other_names) = (slices(self.options), slices(self.other_names));
        let record = PassRecord {
            size: size_of::<PassRecord<'_>>(),
            data: to_data(self),
            name: Slice::of_str(self.name),
            summary: Slice::of_str(self.summary),
            dialect: Slice::of_str(self.dialect),
            options: Slice::new(&options),
            on_module: self.kind == PassKind::MODULE,
            run: Some(run),
            other_names: Slice::new(&other_names),
            kind: self.kind,
            is_required: self.is_required,
            reserved: [0; 3],
            survey: self.survey.map(|_| survey as _),
            surveyed_format: Slice::of_str(self.survey.map_or("", |(format, _)| format)),
        };
        host!(register_pass(registrar, &record));
    }
}

trampoline! {
    fn run(pass: Pass, ir, function: Op) {
        match pass.run {
            Run::Function(run) => run(ir, function),
            Run::Module(run) => run(ir),
            Run::Rules(rules) if pass.kind == PassKind::MODULE => _ = rules.lower_module(ir, true),
            Run::Rules(rules) => _ = rules.apply(ir, function),
        }
    }
}

trampoline! {
    fn survey(pass: Pass, ir) {
        let found = pass.survey.map(|(_, survey)| survey(ir)).unwrap_or_default();
        found.into_iter().for_each(|(op, field)| ir.record_survey(op, field));
    }
}
