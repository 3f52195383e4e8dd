//! `phiral reduce`: the smallest file on which a test still passes, or passes still fail.

mod candidates;
mod failure;
mod search;
mod trial;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{ArgGroup, Args};
use phiral_engine::Pipeline;

use self::candidates::{Best, Size};
use self::failure::Failing;
use self::search::Search;
use self::trial::{Test, Trials};
use crate::arguments::{Plugins, seconds};
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::say;

#[derive(Args)]
#[command(group = ArgGroup::new("goal").required(true).args(["test", "crash", "validate"]))]
#[command(after_help = "Examples:\n  phiral reduce big.ll --test=./still-wrong.sh -o small.ll\n  \
    phiral reduce big.ll -passes=mem2reg,mine --load-pass-plugin=./mine.so --validate -o small.ll")]
pub(crate) struct Reduce {
    #[command(flatten)]
    input: Input,

    /// Where the best result so far is kept
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Keep what this command, given the file's path, exits with 0 on
    #[arg(long, value_name = "COMMAND", conflicts_with = "passes")]
    test: Option<String>,

    /// The passes for `--crash` or `--validate`, which are reduced too
    #[arg(short, long, value_name = "PIPELINE", visible_alias = "pass-pipeline")]
    passes: Vec<String>,

    /// Keep the way in which the passes crash, panic, fail or leave invalid IR
    #[arg(long, requires = "passes")]
    crash: bool,

    /// Keep the pass that changes a function's meaning
    #[arg(long, requires = "passes")]
    validate: bool,

    /// How long one try may take [default: ten times the first, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Reduce {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let document = self.input.open(&self.input.registry(plugins)?)?;
        let errors = document.diagnostics();
        if errors.iter().any(|it| it.is_error()) {
            return Err(self.input.failure(&document, &errors));
        }
        let test = match &self.test {
            Some(command) => Test::Succeeds(words_of(command)?),
            None => {
                let pipeline = Pipeline::parse(&self.passes.join(","), document.registry());
                let pipeline = pipeline.map_err(Failure::usage)?;
                Test::Fails(Failing::new(self.own_command(plugins, document.language())?, pipeline))
            }
        };
        let options = self.input.options();
        let trials = Trials::start(test, &document, options.threads, self.timeout)?;
        let before = Size::of(document.text());
        let (after, trials) =
            Search::new(Best::new(document, options), trials, &self.output)?.run()?;
        say(format!(
            "reduced {} lines to {} in {} tries\n",
            before.lines, after.lines, trials.count
        ));
        if let Test::Fails(failing) = &trials.test {
            say(format!("the pipeline that still fails: {}\n", failing.pipeline));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// `phiral opt`, reading as this command does. It is a process of its own, since it may crash.
    fn own_command(&self, plugins: &Plugins, language: &str) -> Outcome<Vec<OsString>> {
        let program = std::env::current_exe();
        let program =
            program.map_err(|error| Failure::Error(format!("cannot find phiral: {error}")))?;
        let mut words = vec![program.into()];
        words.extend(["opt", "-j1", "--disable-output", "-x", language].map(OsString::from));
        words.extend(plugins.words(&self.input.project()?));
        let setting = |(key, value): &(String, String)| match key.as_str() {
            "allow-unregistered-dialect" => format!("--{key}").into(),
            _ => format!("--{key}={value}").into(),
        };
        words.extend(self.input.options().settings.iter().map(setting));
        if self.validate {
            words.extend(["--validate", "--reproducer=-"].map(OsString::from));
        }
        Ok(words)
    }
}

/// The path of a program, or else words as a shell would part them. No shell runs them.
fn words_of(command: &str) -> Outcome<Vec<OsString>> {
    if Path::new(command).is_file() {
        return Ok(vec![Path::new(".").join(command).into()]);
    }
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words =
        words.ok_or_else(|| Failure::usage("--test needs a command, with its quotes closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}
