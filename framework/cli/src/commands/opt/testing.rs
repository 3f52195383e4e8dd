//! The options for plugin authors' tests: `--split-input-file`, `--verify-diagnostics` and
//! `--verify-roundtrip`.

use std::ops::Range;
use std::process::ExitCode;

use clap::Args;
use phiral_engine::{Diagnostic, Document, Job, Options, Registry};

use super::{Opt, expectations};
use crate::failure::{Failure, Outcome};
use crate::output::{self, say};
use crate::passes::idle_notes;

const MARKERS: [&[u8]; 3] = [b"// -----", b"; -----", b"# -----"];

#[derive(Args)]
pub(super) struct Testing {
    /// Treat each part between `// -----` lines (or `; -----`, `# -----`) as a file of its own
    #[arg(long, help_heading = "Checks")]
    split_input_file: bool,

    /// Succeed if the diagnostics are those that `expected-error {{text}}` comments announce
    #[arg(long, help_heading = "Checks")]
    verify_diagnostics: bool,

    /// Check that the input, printed in its own and in the generic syntax, reads back the same
    #[arg(long, help_heading = "Checks")]
    verify_roundtrip: bool,
}

impl Testing {
    pub(super) fn is_wanted(&self) -> bool {
        self.split_input_file || self.verify_diagnostics || self.verify_roundtrip
    }

    /// Each part of `text`, with the marker line that ends it.
    fn parts<'a>(&self, text: &'a [u8]) -> Vec<(Range<usize>, &'a [u8])> {
        let (mut parts, mut start, mut position) = (Vec::new(), 0, 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if self.split_input_file && MARKERS.contains(&line.trim_ascii()) {
                parts.push((start..position, line.trim_ascii()));
                start = position + line.len();
            }
            position += line.len();
        }
        parts.push((start..text.len(), &[]));
        parts
    }
}

impl Opt {
    pub(super) fn test(&self, registry: &Registry, job: &Job) -> Outcome {
        let (text, mut options) = (self.input.read()?, self.input.options());
        let language = self.input.language(registry, &text)?;
        let (mut printed, mut shown, mut afterword) = (Vec::new(), Vec::new(), String::new());
        let (mut idle, mut has_output) = (None, false);
        for (range, marker) in self.testing.parts(&text) {
            let mut document =
                Document::new(registry, language, text[range.clone()].to_vec(), &options)?;
            if let Some((_, line)) = &mut options.source {
                *line += 1 + text[range.clone()].iter().filter(|&&byte| byte == b'\n').count();
            }
            document.set_job(job.clone()).map_err(Failure::usage)?;
            let build = document.build();
            say(self.transform.passes.observations(&build));
            let idle = idle.get_or_insert_with(|| build.idle_passes.clone());
            idle.retain(|pass| build.idle_passes.contains(pass));
            afterword += &self.transform.verdicts(&document, &build);
            let (counts, prints) = (document.take_query_counts(), !self.disable_output);
            afterword += &self.transform.measurements(&document, &build, counts, prints);
            let mut diagnostics = build.diagnostics.clone();
            if self.testing.verify_diagnostics {
                diagnostics = expectations::unmet(document.text(), diagnostics, |found| {
                    self.transform.shows(found)
                });
            }
            diagnostics.retain(|found| self.transform.shows(found));
            if self.testing.verify_roundtrip && build.succeeded() {
                diagnostics.extend(
                    roundtrip_fault(&document, &options)
                        .map(|cause| Diagnostic::error(0..0, cause)),
                );
            }
            shown.extend(diagnostics.into_iter().map(|found| found.moved_by(range.start)));
            let output = build.output();
            has_output |= !output.is_empty();
            printed.extend(output);
            printed.extend(marker.iter().chain(marker.first().map(|_| &b'\n')));
        }
        let report = Diagnostic::render(&shown, &self.input.name(), &text)
            + &idle_notes(&idle.unwrap_or_default())
            + &afterword;
        let succeeded = !shown.iter().any(Diagnostic::is_error);
        if !succeeded
            && has_output
            && self.testing.split_input_file
            && self.output.is_none()
            && !self.disable_output
        {
            // Each part is a file of its own, which another's error does not hold back.
            output::write(None, |out| out.write_all(&printed))?;
        }
        self.conclude(report, succeeded, |out| out.write_all(&printed))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// What goes wrong when the document is printed and read again, if anything does.
fn roundtrip_fault(document: &Document, options: &Options) -> Option<String> {
    // Places that a reader makes up would differ from one text to the next.
    let mut options = options.clone();
    options.settings.retain(|(key, _)| key != "mlir-print-debuginfo");
    // A syntax need not keep the names of values, blocks and aliases, nor the order of attributes.
    let mut canonical = options.clone();
    canonical.settings.push(("print-canonically".to_owned(), "true".to_owned()));
    let convert = |text: &[u8], from: &str, to: &str, options: &Options| {
        let mut copy = Document::new(document.registry(), from, text.to_vec(), options)
            .map_err(|it| it.to_string())?;
        let mut job = Job::default();
        job.emit = Some(to.to_owned());
        copy.set_job(job).map_err(|error| error.to_string())?;
        let build = copy.build();
        if build.succeeded() {
            Ok(build.output())
        } else {
            Err(copy.render("<printed>", &build.diagnostics))
        }
    };
    // Custom syntax could hide a difference. Other formats renumber, which the generic form shows.
    let (text, own) = (document.text(), document.language());
    let exact = if own == "mlir" { "generic" } else { own };
    [own, "generic"].into_iter().find_map(|syntax| {
        let both = || {
            Ok::<_, String>((
                convert(text, own, exact, &canonical)?,
                convert(&convert(text, own, syntax, &options)?, syntax, exact, &canonical)?,
            ))
        };
        let cause =
            both().map_or_else(Some, |(before, after)| first_difference(&before, &after))?;
        Some(format!(
            "printed as {syntax}, this does not read back the same:\n{}",
            cause.trim_end()
        ))
    })
}

fn first_difference(before: &[u8], after: &[u8]) -> Option<String> {
    let (before, after) = (String::from_utf8_lossy(before), String::from_utf8_lossy(after));
    let same = before.lines().zip(after.lines()).take_while(|(left, right)| left == right).count();
    let line = |text: &str| text.lines().nth(same).unwrap_or("(nothing)").trim().to_owned();
    (before != after).then(|| format!("  before: {}\n  after:  {}", line(&before), line(&after)))
}
