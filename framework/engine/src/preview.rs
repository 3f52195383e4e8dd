//! One function after a pipeline, apart from the document's job and its caches.

use phiral_ir::{Body, Context, Finding, Services};
use phiral_sdk::Op;

use crate::db::Db;
use crate::document::Placed;
use crate::queries::read::{source_body, verified};
use crate::queries::services::{Queries, Stage};
use crate::runner::{Record, Runner, function_name, functions};
use crate::whole_module::WholeModule;
use crate::{Diagnostic, Job, Pipeline, Snapshot};

type Preview = Result<Vec<u8>, Vec<Diagnostic>>;

impl Snapshot {
    /// The text of the function at `offset` after `pipeline`, or the errors that stand in the way.
    /// Errors in other functions do not, unless the pipeline has a module pass.
    pub fn preview(&self, offset: usize, pipeline: &Pipeline) -> Preview {
        let no_function = || vec![Diagnostic::error(offset..offset, "there is no function here")];
        let placed = &self.entities[self.entity_at(offset).ok_or_else(no_function)?];
        let needs_all = !pipeline.stages().1.is_empty();
        let job = Job { pipeline: pipeline.clone(), ..Job::default() };
        let (entities, everywhere) = (self.entities.as_slice(), 0..self.text().len());
        self.workers.run(&self.db, |db| {
            for other in
                entities.iter().filter(|it| needs_all || !it.has_body || it.entity == placed.entity)
            {
                errors(&verified(db, other.entity).findings.0, &other.range())?;
            }
            let source = source_body(db, placed.entity);
            let starts_above =
                |&function: &Op| placed.start + source.span(function).start as usize <= offset;
            let all = functions(&source);
            let function = all
                .iter()
                .copied()
                .rfind(starts_above)
                .or(all.first().copied())
                .ok_or_else(no_function)?;
            if !needs_all {
                return one_entity(db, placed, &job, function);
            }
            let (module, records) = WholeModule::join(db, entities, source_body, &[]).run(
                db,
                &job,
                &job.pipeline.steps,
            );
            records.iter().try_for_each(|record| errors(&record.findings, &everywhere))?;
            let mut same_name = functions(&module.body);
            same_name
                .retain(|&it| function_name(&module.body, it) == function_name(&source, function));
            Ok(text_of(db, &module.body, &module, &same_name, &Record::default()))
        })
    }
}

fn one_entity(db: &dyn Db, placed: &Placed, job: &Job, function: Op) -> Preview {
    let services = Queries::of_module(db, Stage::Print);
    let runner = Runner { constants: db.constants(), job, services: &services, kind: 0 };
    let (body, record) =
        runner.run(|| Body::clone(&source_body(db, placed.entity)), &job.pipeline.steps);
    errors(&record.findings, &placed.range())?;
    Ok(text_of(db, &body, &services, &[function], &record))
}

fn text_of(
    db: &dyn Db,
    body: &Body,
    services: &dyn Services,
    ops: &[Op],
    record: &Record,
) -> Vec<u8> {
    let context =
        Context::reading(body, db.catalog(), services).with_declarations(&record.declarations);
    context.print(&db.constants().format, ops, 0)
}

fn errors(findings: &[Finding], within: &std::ops::Range<usize>) -> Result<(), Vec<Diagnostic>> {
    let errors: Vec<_> =
        findings.iter().filter(|it| it.is_error()).map(|it| Diagnostic::new(it, within)).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
