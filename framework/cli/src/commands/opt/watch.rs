//! `phiral opt --watch`.
//!
//! One thread builds, and another waits for changes. A plugin that never returns cannot be
//! stopped, so if a change is not taken up in time, the second thread starts the process afresh.
//! So does the first, once old versions have left much behind.

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use phiral_engine::{Document, Growth};
use phiral_project::Project;

use super::Opt;
use super::changes::{Changed, Changes};
use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::say;
use crate::restart::restart;

/// How long an outdated build may go on, beyond the time of the slowest that has finished.
const PATIENCE: Duration = Duration::from_secs(2);

/// What the two threads share.
#[derive(Default)]
struct Mailbox {
    state: Mutex<State>,
    has_changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The changes that no build has taken up yet.
    pending: Option<Changed>,
    slowest_build: Duration,
}

impl Mailbox {
    /// While this is held, the process is not started afresh.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Changed {
        let waited = self.has_changed.wait_while(self.lock(), |state| state.pending.is_none());
        let changed = waited.unwrap_or_else(PoisonError::into_inner).pending.take();
        self.has_changed.notify_all();
        changed.unwrap_or_default()
    }

    /// Hands over each change, and gives up on a build that keeps one waiting.
    fn serve(&self, mut changes: Changes, input: &Input, plugins: &Plugins) {
        loop {
            let changed = changes.wait();
            if changed.plugins {
                changes.add(loaded_files(input, plugins));
            }
            let mut state = self.lock();
            let pending = state.pending.get_or_insert_default();
            pending.input |= changed.input;
            pending.plugins |= changed.plugins;
            self.has_changed.notify_all();
            let patience = PATIENCE + state.slowest_build;
            let waited =
                self.has_changed.wait_timeout_while(state, patience, |it| it.pending.is_some());
            let (_state, waited) = waited.unwrap_or_else(PoisonError::into_inner);
            if !waited.timed_out() {
                continue;
            }
            // A new process would end if its first start failed.
            let failure =
                input.registry(plugins).and_then(|_| input.read()).err().unwrap_or_else(|| {
                    say("the last build has not finished: starting afresh\n");
                    Failure::Error(format!("cannot start afresh: {}", restart()))
                });
            failure.report();
        }
    }
}

/// The libraries, the dialect and rule files, and the `phiral.toml` that may name more of them.
fn loaded_files(input: &Input, plugins: &Plugins) -> Vec<PathBuf> {
    let projects = [plugins.files(), input.project().unwrap_or_default()];
    let named = plugins.libraries().chain(projects.iter().flat_map(Project::files));
    named.cloned().chain(Project::manifest_of(&input.path)).collect()
}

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
        let changes = Changes::watch(&self.input.path, loaded_files(&self.input, plugins));
        let mailbox: &Mailbox = Box::leak(Box::default());
        let (input, libraries) = (self.input.clone(), plugins.clone());
        std::thread::Builder::new()
            .spawn(move || mailbox.serve(changes, &input, &libraries))
            .map_err(|error| Failure::Error(format!("cannot start a thread: {error}")))?;

        let mut started = Instant::now();
        let mut document = self.start(plugins)?;
        let (mut update, mut plugins_are_stale, mut growth) = (Ok(()), false, None);
        loop {
            if let Err(failure) = update.and_then(|()| self.rebuild(&document, started, mailbox)) {
                failure.report();
                say("not rebuilt: the last good output stays; waiting for a change\n");
            }
            let grown = *growth.get_or_insert_with(Growth::from_now);
            let changed = mailbox.take();
            // A new process would end if its first start failed.
            if grown.calls_for_restart(document.text().len()) && self.start(plugins).is_ok() {
                say(format!("warning: cannot start afresh to free memory: {}\n", restart()));
                growth = None;
            }
            started = Instant::now();
            // They stay stale until a start succeeds, whatever made the last one fail.
            plugins_are_stale |= changed.plugins;
            update = match plugins_are_stale.then(|| self.start(plugins)) {
                Some(Ok(restarted)) => {
                    (document, plugins_are_stale) = (restarted, false);
                    Ok(())
                }
                Some(Err(failure)) if !changed.input => Err(failure),
                failed_start => self.input.read().and_then(|text| {
                    failed_start.and_then(Result::err).map(Failure::report);
                    Ok(document.set_text(text)?)
                }),
            };
        }
    }

    /// Nothing that the old plugins computed holds for new ones, so they start from nothing.
    fn start(&self, plugins: &Plugins) -> Outcome<Document> {
        let registry = self.input.registry(plugins)?;
        let job = self.job(&registry)?;
        let mut document = self.input.open(&registry)?;
        document.set_job(job).map_err(Failure::usage)?;
        Ok(document)
    }

    fn rebuild(&self, document: &Document, started: Instant, mailbox: &Mailbox) -> Outcome<()> {
        let build = document.build();
        let counts = document.take_query_counts();
        let mut state = mailbox.lock();
        state.slowest_build = state.slowest_build.max(started.elapsed());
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
