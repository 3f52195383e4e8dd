//! Rule files, and the IR that is built to prove them.

use std::sync::Arc;

use phiral_ir::{Body, Context, Nowhere};
use phiral_sdk::rules::{Mistake, RuleSet};
use phiral_sdk::semantics::lacks_meaning;
use phiral_sdk::{Dialect, Ir, LoadedRules, lower_dialects};

use crate::{Diagnostic, Error, Registry};

impl Registry {
    /// The rules of a file, or its mistakes.
    pub fn read_rules(&self, text: &str) -> Result<RuleSet, Vec<Diagnostic>> {
        let body = Body::with_capacity(0);
        let read =
            Context::reading(&body, &self.catalog, &Nowhere).with_ir(|ir| RuleSet::read(ir, text));
        let diagnose = |Mistake { range, message, .. }| Diagnostic::error(range, message);
        read.map_err(|mistakes| mistakes.into_iter().map(diagnose).collect())
    }

    /// Adds a rule file as the pass `name`, or on an error nothing. It runs no native code.
    /// `origin` is what listings call the file, and the diagnostics are about `text`.
    pub fn load_rules(
        &mut self,
        name: &str,
        origin: &str,
        text: &str,
    ) -> Result<(), Vec<Diagnostic>> {
        let rules = LoadedRules::new(name, self.read_rules(text)?);
        Arc::make_mut(&mut self.catalog)
            .add_rules(rules, origin)
            .map_err(|cause| vec![Diagnostic::error(0..0, cause)])
    }

    /// Adds a dialect that only some work needs.
    #[doc(hidden)]
    pub fn add_dialect(&mut self, dialect: &'static Dialect) -> Result<(), Error> {
        Arc::make_mut(&mut self.catalog).add_loaded(dialect, "bundled").map_err(Error)
    }

    /// Has `build` make IR outside any module, verifies that, lowers what has no meaning, and shows
    /// it to `look`. Fails with the first error; none if `build` gives up.
    #[doc(hidden)]
    pub fn with_scratch<T, R>(
        &self,
        build: impl FnOnce(&mut Ir) -> Option<T>,
        look: impl FnOnce(&Ir, T) -> R,
    ) -> Option<Result<R, String>> {
        let mut body = Body::with_capacity(0);
        let mut context = Context::editing(&mut body, &self.catalog, &Nowhere);
        let built = context.with_ir_mut(build)?;
        if phiral_ir::verify(&context) {
            context.with_ir_mut(|ir| lower_dialects(ir, lacks_meaning));
        }
        let error = context.take_report().findings.into_iter().find(|it| it.is_error());
        Some(error.map_or_else(|| Ok(context.with_ir(|ir| look(ir, built))), |it| Err(it.message)))
    }
}
