//! `phiral opt --watch`.

use std::time::Instant;

use phiral_engine::Document;

use super::Opt;
use super::changes::Changes;
use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::output::say;

impl Opt {
    /// Ends only on bad usage, or if the first start fails.
    pub(super) fn watch(&self, plugins: &Plugins) -> Outcome {
        if self.input.is_stdin() {
            return Err(Failure::usage("--watch needs a file to watch, not standard input"));
        }
        let output = self.output.as_ref().and_then(|output| output.canonicalize().ok());
        if output.is_some() && output == self.input.path.canonicalize().ok() {
            return Err(Failure::usage("--watch cannot write to the file that it watches"));
        }
        // Watch first, so that no change between reading and waiting is missed.
        let mut changes = Changes::watch(&self.input.path, plugins.libraries());
        let mut started = Instant::now();
        let mut document = self.start(plugins)?;
        let mut update = Ok(());
        loop {
            if let Err(failure) = update.and_then(|()| self.rebuild(&document, started)) {
                failure.report();
                say("not rebuilt: the last good output stays; waiting for a change\n");
            }
            let changed = changes.wait();
            started = Instant::now();
            update = match changed.plugins.then(|| self.start(plugins)) {
                Some(Ok(restarted)) => {
                    document = restarted;
                    Ok(())
                }
                Some(Err(failure)) if !changed.input => Err(failure),
                broken_plugin => {
                    broken_plugin.and_then(Result::err).map(Failure::report);
                    self.input.read().and_then(|text| Ok(document.set_text(text)?))
                }
            };
        }
    }

    /// Nothing that the old plugins computed holds for new ones, so they start from nothing.
    fn start(&self, plugins: &Plugins) -> Outcome<Document> {
        let registry = plugins.registry()?;
        let job = self.job(&registry)?;
        let mut document = self.input.open(&registry)?;
        document.set_job(job).map_err(Failure::usage)?;
        Ok(document)
    }

    fn rebuild(&self, document: &Document, started: Instant) -> Outcome<()> {
        let build = document.build();
        let counts = document.take_query_counts();
        self.deliver(document, &build, counts)?;
        let (total, redone) =
            (document.entity_count(), counts.verified.max(counts.transformed).max(counts.printed));
        let (name, time) = (self.input.name(), started.elapsed().as_millis());
        say(format!(
            "rebuilt {name} in {time} ms: reused {} of {total} entities\n",
            total.saturating_sub(redone)
        ));
        Ok(())
    }
}
