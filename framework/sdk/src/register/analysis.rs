//! Analyses that the host caches.

use super::Plugin;
use super::entry::{to_data, trampoline};
use crate::abi::{AnalysisRecord, Registrar, Slice, host};
use crate::{Ir, Op};

/// A fact about a function, computed once for each version of it. [`Ir::analysis`] asks for it.
///
/// The result is bytes, so that plugins built apart can share it. It may hold handles.
#[derive(Clone, Copy)]
#[must_use]
pub struct Analysis {
    name: &'static str,
    summary: &'static str,
    dialect: &'static str,
    run: fn(&Ir, Op) -> Vec<u8>,
    describe: fn(&Ir, Op, &[u8]),
}

impl Analysis {
    /// An analysis that `run` computes.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        run: fn(&Ir, Op) -> Vec<u8>,
    ) -> Self {
        Self { name, summary, dialect: "", run, describe: |_, _, _| {} }
    }

    /// Leaves the functions of other dialects alone; their result is empty.
    pub const fn for_dialect(self, dialect: &'static str) -> Self {
        Self { dialect, ..self }
    }

    /// Explains a result through [`Ir::note`], for `phiral analyze` and editors.
    pub const fn describe(self, describe: fn(&Ir, Op, &[u8])) -> Self {
        Self { describe, ..self }
    }

    /// What [`register!`](crate::register) submits.
    #[doc(hidden)]
    pub const fn into_plugin(self) -> Plugin {
        Plugin::Analysis(self)
    }

    pub(super) fn register(&'static self, registrar: *mut Registrar) {
        let record = AnalysisRecord {
            size: size_of::<AnalysisRecord<'_>>(),
            data: to_data(self),
            name: Slice::of_str(self.name),
            summary: Slice::of_str(self.summary),
            dialect: Slice::of_str(self.dialect),
            run: Some(run),
            describe: Some(describe),
        };
        host!(register_analysis(registrar, &record));
    }
}

trampoline! {
    fn run(analysis: Analysis, ir, function: Op) {
        ir.output(&(analysis.run)(ir, function));
    }
}

trampoline! {
    fn describe(analysis: Analysis, ir, function: Op, result: Slice<'_, u8>) {
        (analysis.describe)(ir, function, result.get());
    }
}
