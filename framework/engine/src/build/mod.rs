//! A document through a job: the one runner of pipelines, and what it gives.

mod findings;
mod leg;
mod outside;
mod result;
mod run;
mod text;

use std::sync::{Arc, PoisonError};

pub use result::{Build, IdlePass};

use crate::db::Db;
use crate::diagnostic::Diagnostic;
use crate::document::Snapshot;
use crate::job::Job;
use crate::pipeline::Pipeline;
use crate::queries::source::source_body;
use crate::runner::functions;
use crate::schedule::Schedule;
use crate::version::Plan;
use run::Run;

impl Snapshot {
    /// Verifies, runs the job's pipeline, verifies again and prints.
    pub fn build(&self) -> Build {
        // An outside pass runs under a lock.
        if self.plan().schedule(&self.db).later.is_some() {
            return self.build_with(self.plan(), None);
        }
        let snapshot = self.clone();
        self.workers.enter(move || snapshot.build_with(snapshot.plan(), None))
    }

    /// The text of the function at `offset` after `pipeline`, or the errors that stand in the way.
    /// Errors in other functions do not, unless a pass looks beyond one function.
    pub fn preview(&self, offset: usize, pipeline: &Pipeline) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let no_function = || vec![Diagnostic::error(offset..offset, "there is no function here")];
        let entity = self.entities[self.entity_at(offset).ok_or_else(no_function)?].entity;
        let mut build = self.build_with(self.plan_to_preview(pipeline), Some(entity));
        if !build.succeeded() {
            build.diagnostics.retain(Diagnostic::is_error);
            return Err(build.diagnostics);
        }
        let is_function =
            self.workers.run(&self.db, |db| !functions(&source_body(db, entity)).is_empty());
        if is_function { Ok(build.output()) } else { Err(no_function()) }
    }

    fn build_with(&self, plan: Plan, only: Option<crate::entity::Entity>) -> Build {
        let mut run = Run::new(self, plan, only);
        if let Some(version) = run.stages() {
            match &run.schedule.later {
                Some((step, rest)) => outside::go_on(&mut run, version, step, rest),
                None => run.print(version),
            }
        }
        run.finish()
    }

    /// Each pipeline keeps its plan, and with it what the last preview computed.
    fn plan_to_preview(&self, pipeline: &Pipeline) -> Plan {
        let new_plan = || {
            let job = Job { pipeline: pipeline.clone(), ..Job::default() };
            Plan::new(&self.db, Arc::new(Schedule::new(job, 0, self.db.constants())))
        };
        let mut plans = self.side.previews.lock().unwrap_or_else(PoisonError::into_inner);
        *plans.entry(pipeline.to_string()).or_insert_with(new_plan)
    }
}
