//! Making smaller files of the best so far, by the passes of `shrink`. Each has been verified.

use std::ops::Range;

use phiral_engine::{Build, Document, Job, Options, Pipeline};

use crate::failure::{Failure, Outcome};

/// Threads cost more than they save on a file of less than this.
const SMALL_BYTES: usize = 128 << 10;

/// A kind of part: the pass that takes it out, and its number there.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) pass: &'static str,
    pub(super) number: usize,
}

/// Each result must be less than the one before, so the search ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    pub(super) lines: usize,
    pub(super) bytes: usize,
}

impl Size {
    pub(super) fn of(text: &[u8]) -> Self {
        let starts = text.iter().zip(&text[text.len().min(1)..]);
        let later = starts.filter(|&(&before, &byte)| (before == b'\n') & (byte != b'\n')).count();
        let first = text.first().is_some_and(|&byte| byte != b'\n');
        Self { lines: later + usize::from(first), bytes: text.len() }
    }
}

/// What came of taking some parts out.
pub(super) struct Attempt {
    /// How many kinds the pass has, and how many parts there were of this one.
    pub(super) kinds: usize,
    pub(super) parts: usize,
    /// None unless it is valid and smaller.
    pub(super) text: Option<Vec<u8>>,
    /// Whether the file came out as it was.
    pub(super) is_same: bool,
}

pub(super) struct Best {
    document: Document,
    /// That of its text as it is printed, which all candidates are.
    pub(super) size: Size,
    options: Options,
}

impl Best {
    pub(super) fn new(document: Document, options: Options) -> Self {
        Self { size: Size::of(&document.build().output()), document, options }
    }

    pub(super) fn text(&self) -> &[u8] {
        self.document.text()
    }

    pub(super) fn count(&mut self, kind: Kind) -> Outcome<usize> {
        Ok(statistic(&self.shrink(kind, 0..0)?, kind, "parts"))
    }

    pub(super) fn without(&mut self, kind: Kind, parts: Range<usize>) -> Outcome<Attempt> {
        let build = self.shrink(kind, parts)?;
        let text = build.succeeded().then(|| build.output());
        let size = text.as_deref().map(Size::of);
        Ok(Attempt {
            kinds: statistic(&build, kind, "kinds"),
            parts: statistic(&build, kind, "parts"),
            is_same: text.as_deref() == Some(self.text()),
            text: text.filter(|_| size < Some(self.size)),
        })
    }

    /// A reader may have rules that no verifier has. A large text is read only once it has won.
    pub(super) fn is_readable(&self, text: &[u8]) -> Outcome<bool> {
        Ok(text.len() > SMALL_BYTES || self.read(text.to_vec())?.is_some())
    }

    /// Says whether `text` has become the best.
    pub(super) fn adopt(&mut self, text: Vec<u8>) -> Outcome<bool> {
        let Some(next) = self.read(text)? else { return Ok(false) };
        (self.size, self.document) = (Size::of(next.text()), next);
        Ok(true)
    }

    fn read(&self, text: Vec<u8>) -> Outcome<Option<Document>> {
        let mut options = self.options.clone();
        if text.len() <= SMALL_BYTES {
            options.threads = 1;
        }
        let read =
            Document::new(self.document.registry(), self.document.language(), text, &options)?;
        Ok((!read.diagnostics().iter().any(|it| it.is_error())).then_some(read))
    }

    fn shrink(&mut self, Kind { pass, number }: Kind, parts: Range<usize>) -> Outcome<Build> {
        let pipeline = format!("{pass}<kind={number};from={};to={}>", parts.start, parts.end);
        let mut job = Job::default();
        job.pipeline =
            Pipeline::parse(&pipeline, self.document.registry()).map_err(Failure::usage)?;
        job.disable_output = parts.is_empty();
        self.document.set_job(job)?;
        Ok(self.document.build())
    }
}

fn statistic(build: &Build, kind: Kind, name: &str) -> usize {
    build
        .statistics
        .get(&(kind.pass.to_owned(), name.to_owned()))
        .map_or(0, |&count| count as usize)
}
