//! `phiral view`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use phiral_engine::{Diagnostic, Document, Job, Pipeline, Registry};
use phiral_view::{Drawing, Histories, Stage};

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;
use crate::progress::Progress;

/// How many functions a message lists.
const MOST_NAMES: usize = 8;

#[derive(Args)]
#[command(
    after_help = "Example:\n  phiral view x.ll --function main -passes=mem2reg,dce -o x.html"
)]
pub(crate) struct View {
    #[command(flatten)]
    input: Input,

    /// Show this function alone [default: every function]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,

    /// The passes, as for `opt`. A page shows the IR after each, and a graph after the last
    #[arg(short, long, value_name = "PIPELINE")]
    passes: Vec<String>,

    /// Write here, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// What to write [default: by the extension of OUT, else html]
    #[arg(long)]
    format: Option<Format>,

    /// In an SVG or DOT file, draw the dominator tree instead of the control flow
    #[arg(long)]
    dominators: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "htm")]
    Html,
    Svg,
    #[value(alias = "gv")]
    Dot,
}

impl View {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let (format, registry) = (self.format()?, self.input.registry(plugins)?);
        let pipeline =
            Pipeline::parse(&self.passes.join(","), &registry).map_err(Failure::usage)?;
        let document = self.input.open(&registry)?;
        let mut run = Run { view: self, registry, pipeline, document, progress: Progress::start() };
        let drawing = if self.dominators { Drawing::DominatorTree } else { Drawing::ControlFlow };
        let picture = match format {
            Format::Html => run.page()?,
            Format::Svg => run.only_function()?.svg(drawing),
            Format::Dot => run.only_function()?.dot(drawing),
        };
        drop(run);
        output::write(self.output.as_deref(), |out| out.write_all(picture.as_bytes()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn format(&self) -> Outcome<Format> {
        let extension = self.output.as_deref().and_then(|path| path.extension());
        match (self.format, extension.map(|extension| extension.to_string_lossy())) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Html),
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                Failure::Usage(format!(
                    "cannot write a `.{extension}` file: use .html, .svg or .dot, or give --format"
                ))
            }),
        }
    }

    fn shows(&self, name: &str) -> bool {
        let is_it = |wanted: &str| wanted == name || wanted.strip_prefix('@') == Some(name);
        self.function.as_deref().is_none_or(is_it)
    }
}

struct Run<'a> {
    view: &'a View,
    registry: Registry,
    pipeline: Pipeline,
    document: Document,
    progress: Progress,
}

impl Run<'_> {
    fn page(&mut self) -> Outcome<String> {
        let titles: Vec<String> =
            ["input"].into_iter().chain(self.pipeline.names()).map(str::to_owned).collect();
        let mut histories = Histories::default();
        for (passes, title) in titles.iter().enumerate() {
            self.progress.now(format!("[{}/{}] {title}", passes + 1, titles.len()));
            histories.record(title, self.functions_after(passes)?);
        }
        if histories.is_empty() {
            return Err(self.nothing_to_show());
        }
        self.progress.now("drawing");
        Ok(phiral_view::page(&self.view.input.name(), &histories))
    }

    fn only_function(&mut self) -> Outcome<Stage> {
        self.progress.now("drawing");
        let mut functions = self.functions_after(self.pipeline.names().count())?;
        if functions.len() > 1 && self.view.function.is_none() {
            let names = list(&functions);
            return Err(Failure::Usage(format!(
                "a graph shows one function; choose it with --function from {names}"
            )));
        }
        functions.truncate(1);
        functions.pop().ok_or_else(|| self.nothing_to_show())
    }

    /// The functions as `opt` would print them after the first `passes`. The text is read again,
    /// because only a parser knows where each name is.
    fn functions_after(&mut self, passes: usize) -> Outcome<Vec<Stage>> {
        let mut job = Job::default();
        job.pipeline = self.pipeline.prefix(passes);
        self.document.set_job(job)?;
        let (build, input) = (self.document.build(), &self.view.input);
        if !build.succeeded() {
            return Err(input.failure(&self.document, &errors(build.diagnostics)));
        }
        let (language, options) = (self.document.language(), input.reading.options());
        let printed = Document::new(&self.registry, language, build.output(), &options)?;
        let faults = errors(printed.diagnostics());
        if !faults.is_empty() {
            return Err(Failure::Diagnostics(printed.render("<printed IR>", &faults)));
        }
        Ok(Stage::read(&printed, |name| self.view.shows(name)))
    }

    fn nothing_to_show(&self) -> Failure {
        let (file, all) = (self.view.input.name(), Stage::read(&self.document, |_| true));
        Failure::Error(match &self.view.function {
            Some(wanted) if !all.is_empty() => {
                format!("`{file}` defines no function `{wanted}`; it has {}", list(&all))
            }
            _ => format!("`{file}` has no function with a body"),
        })
    }
}

fn errors(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.into_iter().filter(Diagnostic::is_error).collect()
}

fn list(functions: &[Stage]) -> String {
    let quoted = |function: &Stage| format!("`{}`", function.name().escape_debug());
    let names = functions.iter().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", ");
    match functions.len().saturating_sub(MOST_NAMES) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}
