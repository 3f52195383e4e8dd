//! Calls into plugins' hooks.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Arc;

use phiral_sdk::abi::{Context as Raw, Data, Slice};
use phiral_sdk::{
    Attr, Block, Field, Name, Op, Part, Piece, Placement, SYM_NAME, Span, Symbol, Traits, Type,
    Use, Value,
};
use rustc_hash::FxHashMap;

use super::activity::Activity;
use crate::{
    AnalysisEntry, Body, Context, DialectEntry, FormatEntry, Output, PassEntry, Report, Uncached,
};

/// A plugin's own pointer.
#[derive(Clone, Copy)]
pub(crate) struct Shared(pub(super) *const c_void);

// SAFETY: the records' contract lets hooks run on any thread, several at a time.
unsafe impl Send for Shared {}
// SAFETY: as above.
unsafe impl Sync for Shared {}

#[derive(Clone)]
pub(crate) struct PassHooks {
    pub(super) data: Shared,
    pub(super) run: Option<unsafe extern "C" fn(Data, *mut Raw, Op)>,
    pub(super) survey: Option<unsafe extern "C" fn(Data, *mut Raw)>,
}

#[derive(Clone)]
pub(crate) struct AnalysisHooks {
    pub(super) data: Shared,
    pub(super) run: Option<unsafe extern "C" fn(Data, *mut Raw, Op)>,
    pub(super) describe: Option<unsafe extern "C" fn(Data, *mut Raw, Op, Slice<'_, u8>)>,
}

#[derive(Clone)]
pub(crate) struct DialectHooks {
    pub(super) data: Shared,
    pub(super) verify: Option<unsafe extern "C" fn(Data, *mut Raw, Slice<'_, Op>)>,
    pub(super) traits: Option<unsafe extern "C" fn(Data, *mut Raw, Op) -> Traits>,
    pub(super) fold: Option<unsafe extern "C" fn(Data, *mut Raw, Op) -> Value>,
    pub(super) undefined: Option<unsafe extern "C" fn(Data, *mut Raw, Type, Block) -> Value>,
    pub(super) drop_debug_use: Option<unsafe extern "C" fn(Data, *mut Raw, Use)>,
    pub(super) describe_type: Option<unsafe extern "C" fn(Data, *mut Raw, Type)>,
    pub(super) reference: Option<unsafe extern "C" fn(Data) -> Slice<'static, u8>>,
}

/// The table of an interface, and the library that attached it.
#[derive(Clone)]
pub(crate) struct Attached {
    pub(crate) table: Shared,
    pub(super) origin: &'static str,
}

#[derive(Clone)]
pub(crate) struct FormatHooks {
    pub(super) data: Shared,
    pub(super) detect: Option<unsafe extern "C" fn(Data, Slice<'_, u8>) -> u32>,
    pub(super) split: Option<unsafe extern "C" fn(Data, Slice<'_, u8>, u32) -> Piece>,
    pub(super) parse: Option<unsafe extern "C" fn(Data, *mut Raw, Slice<'_, u8>, u32, bool)>,
    pub(super) print: Option<unsafe extern "C" fn(Data, *mut Raw, Slice<'_, Op>, u32)>,
    pub(super) separator: Option<unsafe extern "C" fn(Data, Name, Name) -> Slice<'static, u8>>,
    pub(super) part: Option<unsafe extern "C" fn(Data, u32) -> Part>,
}

/// Calls a hook if the plugin has it.
macro_rules! call {
    ($hooks:expr, $hook:ident($($argument:expr),*)) => {
        $hooks.$hook.map(|hook| {
            #[allow(clippy::macro_metavars_in_unsafe)]
            // SAFETY: the hook gets the data of its own record, and arguments that outlive the call.
            unsafe { hook($hooks.data.0, $($argument),*) }
        })
    };
}

/// Runs `call` as work of `entry` on `subject`, which a crash report then names.
macro_rules! as_activity {
    ($kind:literal, $entry:expr, $subject:expr, $call:expr) => {{
        let (name, origin) = ($entry.name.as_str(), Some(&*$entry.origin));
        Activity { kind: $kind, name, origin, subject: $subject }.during(|| $call)
    }};
}

impl DialectEntry {
    /// Its reference page; a bare title if it offers none.
    pub fn reference(&self) -> String {
        let page = call!(self.hooks, reference()).map(Slice::get).filter(|page| !page.is_empty());
        let title = || format!("# The `{}` dialect\n\n{}.\n", self.name, self.summary);
        page.map_or_else(title, |page| String::from_utf8_lossy(page).into_owned())
    }
}

impl FormatEntry {
    /// How much `text` looks like this format.
    pub fn detect(&self, text: &[u8]) -> u32 {
        call!(self.hooks, detect(Slice::new(text))).unwrap_or(0)
    }

    /// The entity at the start of `rest`. If the format gives no answer, that is all of it.
    pub fn split(&self, rest: &[u8], previous_kind: u32) -> Piece {
        let piece = as_activity!(
            "format",
            self,
            None,
            call!(self.hooks, split(Slice::new(rest), previous_kind))
        );
        let whole = Piece { length: rest.len(), kind: 0, has_body: true };
        piece.filter(|piece| (1..=rest.len()).contains(&piece.length)).unwrap_or(whole)
    }

    /// Whether an entity of this kind begins or ends a container.
    pub fn part(&self, kind: u32) -> Part {
        call!(self.hooks, part(kind)).unwrap_or_default()
    }

    /// What goes between two entities.
    pub fn separator(&self, above: Name, below: Name) -> &'static [u8] {
        call!(self.hooks, separator(above, below)).map_or(&[], Slice::get)
    }

    fn culprit(&self) -> String {
        format!("the format `{}` ({})", self.name, self.origin)
    }
}

thread_local! {
    static RUNNING_ANALYSES: RefCell<Vec<Name>> = const { RefCell::new(Vec::new()) };
}

/// Marks an analysis as running on this thread, until it is dropped.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING_ANALYSES.with_borrow_mut(Vec::pop);
    }
}

impl<'a> Context<'a> {
    /// What `hook` gives to `output`. Hooks nest, so an outer one's output waits.
    fn capture(&self, empty: Output, hook: impl FnOnce()) -> Output {
        let outer = self.output.replace(empty);
        hook();
        self.output.replace(outer)
    }

    /// Runs `pass` on `function`, or on the module if there is none.
    pub fn run_pass(&mut self, pass: &PassEntry, options: &[(Name, Name)], function: Option<Op>) {
        let function = function.unwrap_or(Op::NONE);
        *self.options.get_mut() = options.to_vec();
        let subject = self.body().symbol_of(function);
        as_activity!("pass", pass, subject, call!(pass.hooks, run(self.as_raw(), function)));
        self.edit("run", |_| true, |body| body.journal = None);
        self.settle(self.body().span(function), || {
            format!("the pass `{}` ({})", pass.name, pass.origin)
        });
    }

    /// Runs the survey of `pass` on the module, and returns what that lists.
    pub fn run_survey(&mut self, pass: &PassEntry, options: &[(Name, Name)]) -> Vec<(Op, Field)> {
        *self.options.get_mut() = options.to_vec();
        as_activity!("pass", pass, None, call!(pass.hooks, survey(self.as_raw())));
        self.settle(Span::default(), || format!("the pass `{}` ({})", pass.name, pass.origin));
        self.survey.found.take()
    }

    /// Parses one entity into the body.
    pub fn parse(&mut self, format: &FormatEntry, text: &[u8], kind: u32, outline: bool) {
        as_activity!(
            "format",
            format,
            None,
            call!(format.hooks, parse(self.as_raw(), Slice::new(text), kind, outline))
        );
        self.settle(Span::default(), || format.culprit());
    }

    /// The text of top-level ops.
    pub fn print(&self, format: &FormatEntry, ops: &[Op], kind: u32) -> Output {
        self.print_to(Output::default(), format, ops, kind)
    }

    fn print_to(&self, empty: Output, format: &FormatEntry, ops: &[Op], kind: u32) -> Output {
        let was_printing = self.is_printing.replace(true);
        let text = self.capture(empty, || {
            let subject = ops.first().and_then(|&op| self.body().symbol_of(op));
            as_activity!(
                "format",
                format,
                subject,
                call!(format.hooks, print(self.as_raw(), Slice::new(ops), kind))
            );
        });
        self.settle(ops.first().map_or_else(Span::default, |&op| self.body().span(op)), || {
            format.culprit()
        });
        self.is_printing.set(was_printing);
        text
    }

    /// The same into `empty` and at `placement`, with the first symbol of each of `names` spelled as the second.
    pub fn print_renamed(
        &self,
        empty: Output,
        format: &FormatEntry,
        ops: &[Op],
        kind: u32,
        placement: Placement,
        names: &[(Symbol, Symbol)],
    ) -> Output {
        if names.is_empty() {
            let outer = self.placement.replace(placement);
            let text = self.print_to(empty, format, ops, kind);
            self.placement.set(outer);
            return text;
        }
        let renamed_summary = |&(old, new): &(Symbol, Symbol)| {
            let summary = self.symbol(old)?;
            let renamed = |field: &Field| match field.name == SYM_NAME.get() {
                true => Field::new(field.name, new),
                false => *field,
            };
            Some(Attr::record(
                summary.head()?,
                &Vec::from_iter(summary.fields().iter().map(renamed)),
            ))
        };
        let mut summaries = self.visible_declarations();
        summaries.extend(names.iter().filter_map(renamed_summary));
        let (mut body, services) = (self.body().clone(), Uncached(self.services()));
        let copy = Context::editing(&mut body, self.catalog, &services);
        let mut copy = copy.in_table(self.scope.outer_table).with_declarations(&summaries);
        let names: FxHashMap<Symbol, Symbol> = names.iter().copied().collect();
        copy.with_ir_mut(|ir| ir.replace_symbols(ops, |symbol| names.get(&symbol).copied()));
        let text = copy.print_renamed(empty, format, ops, kind, placement, &[]);
        self.report.borrow_mut().findings.extend(copy.take_report().findings);
        text
    }

    pub(crate) fn verify_dialect(&self, dialect: &DialectEntry, ops: &[Op]) {
        let outermost = std::iter::successors(Some(ops[0]), |&op| {
            self.body().owner_of(self.body().op(op).block).some()
        })
        .last();
        let subject = outermost.and_then(|op| self.body().symbol_of(op));
        as_activity!(
            "dialect",
            dialect,
            subject,
            call!(dialect.hooks, verify(self.as_raw(), Slice::new(ops)))
        );
        self.settle(self.body().span(ops[0]), || {
            format!("the dialect `{}` ({})", dialect.name, dialect.origin)
        });
    }

    /// Computes an analysis, with no cache.
    pub fn run_analysis(&self, analysis: &AnalysisEntry, function: Op) -> Vec<u8> {
        if !self.is_in_dialect(function, analysis.dialect.as_deref()) {
            return Vec::new();
        }
        RUNNING_ANALYSES.with_borrow_mut(|running| running.push(analysis.name));
        let _running = Running;
        let result = self
            .capture(Output::default(), || {
                let subject = self.body().symbol_of(function);
                as_activity!(
                    "analysis",
                    analysis,
                    subject,
                    call!(analysis.hooks, run(self.as_raw(), function))
                );
            })
            .into_bytes();
        self.settle(self.body().span(function), || analysis.culprit());
        result
    }

    /// Has every analysis explain its result on `function`, and takes the report.
    pub fn describe_all(&self, function: Op) -> Report {
        for analysis in self.catalog.analyses.values() {
            if self.is_in_dialect(function, analysis.dialect.as_deref()) {
                let result = self.analysis(analysis.name, function);
                if !self.has_errors() {
                    let subject = self.body().symbol_of(function);
                    as_activity!(
                        "analysis",
                        analysis,
                        subject,
                        call!(
                            analysis.hooks,
                            describe(self.as_raw(), function, Slice::new(&result))
                        )
                    );
                }
                self.settle(self.body().span(function), || analysis.culprit());
            }
        }
        self.take_report()
    }

    /// Whether `op` belongs to `dialect`, if one is given.
    pub fn is_in_dialect(&self, op: Op, dialect: Option<&str>) -> bool {
        dialect.is_none_or(|dialect| self.body().name(op).dialect() == dialect)
    }

    pub(super) fn analysis(&self, name: Name, function: Op) -> Arc<[u8]> {
        let edits = self.body().edits();
        if let Some((_, known)) =
            self.analyses.borrow().get(&(name, function)).filter(|(at, _)| *at == edits)
        {
            return Arc::clone(known);
        }
        let result = match self.catalog.analyses.get(name.as_str()) {
            None => Err(format!("asked for the analysis `{name}`, which is not loaded")),
            Some(_) if RUNNING_ANALYSES.with_borrow(|running| running.contains(&name)) => {
                Err(format!("asked for `{name}` while computing it"))
            }
            Some(analysis) => {
                Ok(match (edits == 0).then(|| self.services().analysis(name, function)).flatten() {
                    Some((result, findings)) => {
                        self.report.borrow_mut().findings.extend(findings);
                        result
                    }
                    None => self.run_analysis(analysis, function).into(),
                })
            }
        };
        let result = result.inspect_err(|cause| self.fail(cause)).unwrap_or_default();
        self.analyses.borrow_mut().insert((name, function), (edits, Arc::clone(&result)));
        result
    }

    #[inline]
    fn dialect_of(&self, op: Op) -> Option<&'a DialectEntry> {
        self.catalog.dialect_of(self.body().name(op))
    }

    /// The dialect of the function that holds `block`.
    pub(super) fn dialect_around(&self, block: Block) -> Option<&'a DialectEntry> {
        let body: &Body = self.body();
        let outward = |&op: &Op| body.owner_of(body.op(op).block).some();
        let mut owners = std::iter::successors(body.owner_of(block).some(), outward);
        self.dialect_of(owners.find(|&op| body.traits(op).contains(Traits::FUNCTION))?)
    }

    /// All that holds of `op`.
    #[inline]
    pub fn traits(&self, op: Op) -> Traits {
        let declared = self.body().traits(op);
        if !declared.contains(Traits::DYNAMIC) {
            return declared;
        }
        let more =
            self.dialect_of(op).and_then(|dialect| call!(dialect.hooks, traits(self.as_raw(), op)));
        declared | more.unwrap_or_default()
    }

    pub(super) fn fold(&self, op: Op) -> Value {
        let folded =
            self.dialect_of(op).and_then(|dialect| call!(dialect.hooks, fold(self.as_raw(), op)));
        folded.unwrap_or(Value::NONE)
    }

    pub(super) fn undefined(&self, ty: Type, block: Block) -> Value {
        let dialect = self.dialect_around(block);
        dialect
            .and_then(|dialect| call!(dialect.hooks, undefined(self.as_raw(), ty, block)))
            .unwrap_or(Value::NONE)
    }

    pub(super) fn drop_debug_use(&self, site: Use) {
        let dialect = self.dialect_of(site.op);
        if dialect
            .and_then(|dialect| call!(dialect.hooks, drop_debug_use(self.as_raw(), site)))
            .is_none()
        {
            self.edit(
                "drop_debug_use",
                |body| !body.is_erased(site.op),
                |body| body.erase_op(site.op),
            );
        }
    }

    pub(super) fn describe_type(&self, ty: Type) -> Vec<u8> {
        let spelled = self
            .capture(Output::default(), || {
                if let Some(dialect) = self.catalog.dialect_of(ty.head()) {
                    call!(dialect.hooks, describe_type(self.as_raw(), ty));
                }
            })
            .into_bytes();
        if !spelled.is_empty() {
            return spelled;
        }
        // SAFETY: the wrapper does not outlive this call, and `&Ir` cannot edit.
        unsafe { phiral_sdk::Ir::from_raw(self.as_raw()) }.describe_attribute(ty.into()).into()
    }
}

impl AnalysisEntry {
    fn culprit(&self) -> String {
        format!("the analysis `{}` ({})", self.name, self.origin)
    }
}
