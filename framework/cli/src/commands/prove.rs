//! `phiral prove`.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use phiral_prover::{Counterexample, Prover, Solver, Verdict};
use phiral_sdk::{Ir, Op, Symbol, Traits};

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;

const REFUTED: u8 = 3;
const UNDECIDED: u8 = 4;

/// Which solver to ask, and for how long.
#[derive(Args, Clone)]
pub(crate) struct Solving {
    /// z3, cvc5 or bitwuzla, or a path to one of them
    #[arg(long, value_name = "PROGRAM", default_value = "z3", help_heading = "Proving")]
    solver: PathBuf,

    /// How long one query may take
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, help_heading = "Proving")]
    timeout: Duration,

    /// How many times a loop may go round
    #[arg(long, value_name = "N", default_value_t = 8, help_heading = "Proving")]
    unroll: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0.001 to 1000000")
}

impl Solving {
    /// Fails unless the solver starts.
    pub(crate) fn prover(&self) -> Outcome<Prover> {
        let solver = Solver::new(&self.solver).ok_or_else(|| {
            Failure::usage(format!(
                "the solver `{}` is not z3, cvc5 or bitwuzla",
                self.solver.display()
            ))
        })?;
        solver.check().map_err(Failure::Error)?;
        let mut prover = Prover::new(solver);
        (prover.timeout, prover.unroll) = (self.timeout, self.unroll);
        Ok(prover)
    }
}

#[derive(Args)]
#[command(
    after_help = "The exit status is 0 if all are proved, 3 for a counterexample, and else 4."
)]
pub(crate) struct Prove {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    solving: Solving,
}

/// What was found of one pair of functions, ready to print.
struct Finding {
    status: u8,
    text: String,
}

impl Prove {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let document = self.input.open(&plugins.registry()?)?;
        let prover = self.solving.prover()?;
        let (findings, _) = document
            .inspect(|ir| within(&prover, ir))
            .map_err(|errors| self.input.failure(&document, &errors))?;
        let findings =
            findings.map_err(|cause| Failure::Error(format!("`{}` {cause}", self.input.name())))?;
        output::write(None, |out| {
            findings.iter().try_for_each(|it| out.write_all(it.text.as_bytes()))
        })?;
        let has = |status| findings.iter().any(|finding| finding.status == status);
        Ok(ExitCode::from(
            [REFUTED, UNDECIDED].into_iter().find(|&status| has(status)).unwrap_or(0),
        ))
    }
}

/// The functions that have a body, in their order, with their names from the top of the module.
fn functions(ir: &Ir) -> Vec<(Symbol, Op)> {
    let (mut found, mut pending) =
        (Vec::new(), Vec::from_iter(ir.ops(ir.top()).map(|op| (None, op))));
    pending.reverse();
    while let Some((table, op)) = pending.pop() {
        let name = ir.symbol_of(op).map(|name| table.map_or(name, |table| name.inside(table)));
        let body = ir.regions(op).first().and_then(|&body| ir.entry_block(body));
        if ir.declared_traits(op).contains(Traits::FUNCTION) {
            found.extend(body.and(name).map(|name| (name, op)));
        } else if let Some(body) = body {
            let inner: Vec<_> = ir.ops(body).map(|op| (name.or(table), op)).collect();
            pending.extend(inner.into_iter().rev());
        }
    }
    found
}

/// Proves each `@tgtX` against its `@srcX`.
fn within(prover: &Prover, ir: &Ir) -> Result<Vec<Finding>, String> {
    let functions = functions(ir);
    let key = |name: Symbol, prefix: &[u8]| {
        Some((name.table(), name.leaf().text().strip_prefix(prefix)?))
    };
    let targets: std::collections::HashMap<_, _> =
        functions.iter().filter_map(|&(name, op)| Some((key(name, b"tgt")?, (name, op)))).collect();
    let mut findings = Vec::new();
    for &(name, op) in &functions {
        let Some(key) = key(name, b"src") else { continue };
        let (other, target) = *targets.get(&key).ok_or_else(|| {
            format!("defines `{name}`, but no `@tgt{}` to go with it", key.1.escape_ascii())
        })?;
        findings.push(judge(
            prover,
            [&name.to_string(), &other.to_string()],
            (ir, op),
            (ir, target),
        ));
    }
    if findings.is_empty() {
        return Err("defines no function whose name starts with `@src`".to_owned());
    }
    Ok(findings)
}

fn judge(prover: &Prover, [old, new]: [&str; 2], before: (&Ir, Op), after: (&Ir, Op)) -> Finding {
    let (status, text) = match prover.prove(before, after) {
        Verdict::Proved => (0, format!("proved: {new} refines {old}\n")),
        Verdict::Undecided(reason) => {
            (UNDECIDED, format!("undecided: whether {new} refines {old}: {reason}\n"))
        }
        Verdict::Refuted(found) => {
            let text =
                format!("wrong: {new} does not refine {old}: {}\n", explain(&found, before, after));
            (REFUTED, text)
        }
    };
    Finding { status, text: text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}") }
}

/// A counterexample with every value, and what the interpreter makes of it.
pub(crate) fn explain(found: &Counterexample, before: (&Ir, Op), after: (&Ir, Op)) -> String {
    let mut text = found.difference.clone();
    for (heading, lines) in
        [("input:", &found.input), ("before:", &found.before), ("after:", &found.after)]
    {
        let lines = if lines.is_empty() { "none".to_owned() } else { lines.join("\n          ") };
        let _ = write!(text, "\n  {heading:<8}{lines}");
    }
    if let Some(replayed) =
        found.arguments.as_ref().and_then(|it| phiral_interp::replay(before, after, it))
    {
        let _ = write!(
            text,
            "\n  replayed in the interpreter\n    before: {}\n    after:  {}",
            replayed.before, replayed.after
        );
    }
    text
}
