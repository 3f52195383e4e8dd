//! An outside pass, and all after it. The text that it gives back is a document of its own, which
//! the next build edits, so the later passes are as parallel and as cached as the earlier ones.

use std::sync::{Arc, PoisonError};
use std::time::Instant;

use phiral_sdk::Name;

use super::result::text_of;
use super::run::Run;
use crate::diagnostic::Diagnostic;
use crate::document::{Document, Downstream};
use crate::job::Job;
use crate::pipeline::{OutsideStep, Pipeline};
use crate::queries::bisect::runs_until;
use crate::record::{Change, Dump, Record};
use crate::version::Version;

/// Hands `version` to the pass of `step`, and takes the result through `rest`.
pub(super) fn go_on(run: &mut Run<'_>, version: Version, step: &OutsideStep, rest: &Pipeline) {
    if let Err(cause) = try_to_go_on(run, version, step, rest) {
        let message = format!("`{}({})` failed: {}", step.name, step.argument, cause.trim_end());
        run.build.diagnostics.push(Diagnostic::error(0..0, message));
    }
}

fn try_to_go_on(
    run: &mut Run<'_>,
    version: Version,
    step: &OutsideStep,
    rest: &Pipeline,
) -> Result<(), String> {
    let (snapshot, job, language) = (run.snapshot, &run.schedule.job, step.pass.language());
    snapshot.registry().check_language(language).map_err(|error| error.to_string())?;
    run.print_in(version, Name::new(language), None);
    if !run.build.succeeded() {
        return Ok(());
    }
    let (input, mut record) = (text_of(&run.build.pieces), Record::default());
    let number = job.bisect_limit.map_or(0, |_| run.ask(|db| runs_until(db, version)) + 1);
    let runs = job.bisect_limit.is_none_or(|limit| record.admit(number, limit, &step.name, None));

    let mut kept = snapshot.side.downstream.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same_job =
        |it: &Downstream| Arc::ptr_eq(&it.upstream, run.schedule) && it.number == number;
    let downstream = match kept.take().filter(is_same_job) {
        Some(downstream) if downstream.input == input => downstream,
        earlier => {
            let started = Instant::now();
            let output = if runs { step.pass.run(&step.argument, &input)? } else { input.clone() };
            record.times.extend(job.time_passes.then(|| (step.name.clone(), started.elapsed())));
            let document = match earlier {
                Some(Downstream { mut document, .. }) => {
                    document.set_text(output).map(|()| document)
                }
                None => {
                    let emit = job.emit.clone().or_else(|| Some(snapshot.language().to_owned()));
                    let job = Job { pipeline: rest.clone(), emit, ..job.clone() };
                    let new = Document::new(
                        snapshot.registry(),
                        language,
                        output,
                        &snapshot.side.options,
                    );
                    new.map(|mut document| {
                        document.schedule(job, number);
                        document
                    })
                }
            };
            let (document, upstream) =
                (document.map_err(|it| it.to_string())?, Arc::clone(run.schedule));
            Downstream { upstream, number, input, document }
        }
    };
    let Downstream { input, document, .. } = kept.insert(downstream);

    observe(job, step, input, document.text(), &mut record);
    run.build.add_record(&record);
    let mut later = document.build();
    // Their places are in a text that the user does not have, so each shows its own excerpt.
    let name = format!("<after {}>", step.name);
    for diagnostic in &mut later.diagnostics {
        let excerpt = document.render(&name, std::slice::from_ref(diagnostic));
        (diagnostic.range, diagnostic.notes) = (0..0, Vec::new());
        *diagnostic = diagnostic.clone().with_note(None, excerpt.trim_end());
    }
    run.build.append(later);
    Ok(())
}

fn observe(job: &Job, step: &OutsideStep, before: &[u8], after: &[u8], record: &mut Record) {
    for (wanted, is_after, text) in
        [(&job.print_before, false, before), (&job.print_after, true, after)]
    {
        if wanted.has(|name| name == step.name) {
            let (pass, text) = (step.name.clone(), text.to_vec());
            record.dumps.push(Dump { pass, is_after, function: None, text });
        }
    }
    if job.print_changed && before != after {
        let (pass, text, before) = (step.name.clone(), after.to_vec(), before.to_vec());
        record.changes.push(Change { step: step.position, pass, function: None, text, before });
    }
}
