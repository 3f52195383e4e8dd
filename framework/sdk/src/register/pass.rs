//! Passes.

use super::entry::{to_data, trampoline};
use super::{Plugin, slices};
use crate::abi::{PassRecord, Registrar, Slice, host};
use crate::{Ir, Op};

#[derive(Clone, Copy)]
enum Run {
    Function(fn(&mut Ir, Op)),
    Module(fn(&mut Ir)),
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
    run: Run,
}

impl Pass {
    /// A pass over each function with a body. Functions run in parallel, and the pass edits only
    /// inside the one that it is given.
    pub const fn on_functions(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut Ir, Op),
    ) -> Self {
        Self { name, summary, dialect: "", options: &[], run: Run::Function(run) }
    }

    /// A pass over the whole module, which is in [`Ir::top`]. It may add, change and erase
    /// top-level ops; [`Ir::symbol`] describes the module as it was before the pass.
    pub const fn on_module(name: &'static str, summary: &'static str, run: fn(&mut Ir)) -> Self {
        Self { name, summary, dialect: "", options: &[], run: Run::Module(run) }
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
        let options = slices(self.options);
        let record = PassRecord {
            size: size_of::<PassRecord<'_>>(),
            data: to_data(self),
            name: Slice::of_str(self.name),
            summary: Slice::of_str(self.summary),
            dialect: Slice::of_str(self.dialect),
            options: Slice::new(&options),
            on_module: matches!(self.run, Run::Module(_)),
            run: Some(run),
        };
        host!(register_pass(registrar, &record));
    }
}

trampoline! {
    fn run(pass: Pass, ir, function: Op) {
        match pass.run {
            Run::Function(run) => run(ir, function),
            Run::Module(run) => run(ir),
        }
    }
}
