//! The options that choose passes and watch them run, and what is shown for them.

use std::collections::BTreeSet;
use std::ffi::OsString;

use clap::{Args, ValueEnum};
use phiral_engine::{Build, IdlePass, Job, Passes, Pipeline, PluginKind, Registry};
use similar::{Algorithm, ChangeTag};

use crate::failure::{Failure, Outcome};

const HEADING: &str = "Finding the pass at fault, on standard error";

/// Adds a command's own options, which an unknown `--name` may be a slip for.
pub(crate) type OwnOptions = fn(clap::Command) -> clap::Command;

#[derive(Args)]
pub(crate) struct PassOptions {
    /// The passes, such as `mem2reg,loop(indvars)` or `builtin.module(func.func(cse))`;
    /// `name<key=value>` gives options, and `--name` is short for one pass
    #[arg(short, long, value_name = "PIPELINE", visible_alias = "pass-pipeline")]
    passes: Vec<String>,

    /// Verify after each pass, not only after the last
    #[arg(long, help_heading = "Checks")]
    verify_each: bool,

    /// Show each function after each pass that changed it
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "whole", help_heading = HEADING)]
    print_changed: Option<ChangeStyle>,

    /// Show each function before these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', help_heading = HEADING)]
    #[arg(alias = "mlir-print-ir-before")]
    print_before: Vec<String>,

    /// Show each function after these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', help_heading = HEADING)]
    #[arg(alias = "mlir-print-ir-after")]
    print_after: Vec<String>,

    /// Show each function before each pass
    #[arg(long, alias = "mlir-print-ir-before-all", help_heading = HEADING)]
    print_before_all: bool,

    /// Show each function after each pass
    #[arg(long, visible_alias = "mlir-print-ir-after-all", help_heading = HEADING)]
    print_after_all: bool,

    /// Show only these functions
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = HEADING)]
    filter_print_funcs: Vec<String>,

    /// Number each run of a pass on a function, and skip those after the Nth; -1 skips none
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(i64).range(-1..))]
    opt_bisect_limit: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ChangeStyle {
    /// All of its text
    #[value(alias = "quiet")]
    Whole,
    /// The same, with `-` and `+` before the lines that went and came
    #[value(alias = "diff-quiet")]
    Diff,
}

impl PassOptions {
    pub(crate) fn job(&self, registry: &Registry, options: OwnOptions) -> Outcome<Job> {
        let spelled = |text: &String| match text.strip_prefix("--") {
            Some(flag) => pass_of_flag(flag, registry, options),
            None => Ok(text.clone()),
        };
        let passes: Vec<String> = self.passes.iter().map(spelled).collect::<Outcome<_>>()?;
        let mut job = Job::default();
        job.pipeline = Pipeline::parse(&passes.join(","), registry).map_err(Failure::usage)?;
        job.verify_each = self.verify_each;
        job.print_changed = self.print_changed.is_some();
        let select = |all: bool, names: &[String]| {
            for name in names.iter().filter(|name| !job.pipeline.names().any(|it| it == *name)) {
                Pipeline::parse(name, registry).map_err(Failure::usage)?;
            }
            Outcome::Ok(match names {
                _ if all => Passes::All,
                [] => Passes::None,
                names => Passes::Named(names.to_vec()),
            })
        };
        let before = select(self.print_before_all, &self.print_before)?;
        (job.print_before, job.print_after) =
            (before, select(self.print_after_all, &self.print_after)?);
        let bare = |name: &String| name.strip_prefix('@').unwrap_or(name).to_owned();
        job.printed_functions = self.filter_print_funcs.iter().map(bare).collect();
        job.bisect_limit = self.opt_bisect_limit.map(|it| it.try_into().unwrap_or(usize::MAX));
        Ok(job)
    }

    /// What these options have asked to see of `build`.
    pub(crate) fn observations(&self, build: &Build) -> Vec<u8> {
        let mut out = Vec::new();
        for run in &build.numbered_runs {
            let not = if run.is_skipped { "NOT " } else { "" };
            let (number, pass, subject) = (run.number, &run.pass, subject(&run.function));
            out.extend(
                format!("BISECT: {not}running pass ({number}) {pass} on {subject}\n").bytes(),
            );
        }
        let title = |when: &str, pass: &str, function: &Option<String>| {
            format!("*** IR Dump {when} {pass} on {} ***\n", subject(function)).into_bytes()
        };
        for dump in &build.dumps {
            out.extend(title(
                if dump.is_after { "After" } else { "Before" },
                &dump.pass,
                &dump.function,
            ));
            out.extend(&dump.text);
        }
        for change in &build.changes {
            out.extend(title("After", &change.pass, &change.function));
            match self.print_changed {
                Some(ChangeStyle::Diff) => push_diff(&mut out, &change.before, &change.text),
                _ => out.extend(&change.text),
            }
        }
        out
    }
}

fn subject(function: &Option<String>) -> String {
    function.as_ref().map_or("the module".to_owned(), |name| name.escape_debug().to_string())
}

fn push_diff(out: &mut Vec<u8>, before: &[u8], after: &[u8]) {
    let [old, new] =
        [before, after].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    for stretch in similar::capture_diff_slices(Algorithm::Patience, &old, &new) {
        for line in stretch.iter_changes(&old, &new) {
            out.push(match line.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            out.extend(line.value());
        }
    }
}

/// Says which passes had nothing to run on, and why.
pub(crate) fn idle_notes(idle: &[IdlePass]) -> String {
    let (spared, lacking): (Vec<_>, Vec<_>) = idle.iter().partition(|pass| pass.spared > 0);
    let note = |it: &IdlePass| format!("note: `{}` found no {}\n", it.pass, it.looked_for);
    let mut notes: String = lacking.into_iter().map(note).collect();
    if !spared.is_empty() {
        let names: BTreeSet<_> = spared.iter().map(|it| format!("`{}`", it.pass)).collect();
        notes += &format!(
            "note: every function is `optnone`, so {} did nothing; clang leaves that mark off with \
             `-Xclang -disable-O0-optnone`\n",
            Vec::from_iter(names).join(", ")
        );
    }
    notes
}

/// mlir-opt's `--name=key=value` as a pipeline has it.
fn pass_of_flag(flag: &str, registry: &Registry, options: OwnOptions) -> Outcome<String> {
    let (name, settings) = flag.split_once('=').unwrap_or((flag, ""));
    if Pipeline::parse(name, registry).is_ok() {
        return Ok(format!("{name}{{{settings}}}"));
    }
    let options = options(clap::Command::default());
    let passes = registry.list().into_iter().filter(|it| it.kind == PluginKind::Pass);
    let known =
        options.get_arguments().filter_map(clap::Arg::get_long).chain(passes.map(|it| it.name));
    let nearest = known.map(|it| (strsim::damerau_levenshtein(name, it), it)).min();
    let advice = match nearest.filter(|&(distance, _)| distance <= name.len().div_ceil(3)) {
        Some((_, nearest)) => format!("did you mean `--{nearest}`?"),
        None => "`--help` shows the options, and `phiral list` the passes".to_owned(),
    };
    Err(Failure::Usage(format!("unknown option or pass `--{name}`; {advice}")))
}

/// Makes each `--name` that is no option of `subcommand` a value of `--passes`, in its place. Only
/// the loaded plugins can tell whether it is a pass.
pub(crate) fn take_flags_for_passes(
    command: &clap::Command,
    subcommand: &str,
    words: &mut [OsString],
) {
    let is_subcommand = |word: &OsString| command.find_subcommand(word).is_some();
    let start = words.iter().position(is_subcommand).filter(|&at| words[at] == subcommand);
    let options = || command.find_subcommand(subcommand).into_iter().chain([command]);
    let is_option = |name: &str| {
        let is_it = |option: &clap::Arg| {
            option.get_long() == Some(name)
                || option.get_all_aliases().is_some_and(|all| all.contains(&name))
        };
        matches!(name, "help" | "version")
            || options().flat_map(clap::Command::get_arguments).any(is_it)
    };
    for word in words.iter_mut().skip(start.unwrap_or(usize::MAX)).take_while(|word| *word != "--")
    {
        let name = word.to_str().and_then(|text| text.strip_prefix("--")?.split('=').next());
        if name.is_some_and(|name| !is_option(name)) {
            *word = format!("--passes={}", word.display()).into();
        }
    }
}
