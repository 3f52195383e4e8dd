//! `phiral prove`.

mod rules;

use std::collections::HashMap;
use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use phiral_engine::{Document, Registry};
use phiral_project::is_rule_file;
use phiral_prover::{Counterexample, Prover, Solver, Verdict};
use phiral_sdk::semantics::{Meaning, lacks_meaning};
use phiral_sdk::{Ir, Op, Symbol, Traits};

use crate::arguments::{Plugins, seconds};
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;

const REFUTED: u8 = 3;
const UNDECIDED: u8 = 4;

/// Which solver to ask, and for how long.
#[derive(Args, Clone)]
pub(crate) struct Solving {
    /// z3, cvc5 or bitwuzla, or a path to one of them; `none` makes --validate only test [default: z3]
    #[arg(long, value_name = "PROGRAM", help_heading = "Proving")]
    solver: Option<PathBuf>,

    /// How long one query may take [default: 10, or 1 for --validate]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Proving")]
    timeout: Option<Duration>,

    /// How many times a loop may go round [default: 8, or 2 for --validate]
    #[arg(long, value_name = "N", help_heading = "Proving")]
    unroll: Option<u32>,
}

impl Solving {
    /// Fails unless the solver starts.
    pub(crate) fn prover(&self) -> Outcome<Prover> {
        let solver = match &self.solver {
            None => Solver::default(),
            Some(program) => Solver::new(program).ok_or_else(|| {
                Failure::usage(format!(
                    "the solver `{}` is not z3, cvc5 or bitwuzla",
                    program.display()
                ))
            })?,
        };
        solver.check().map_err(Failure::Error)?;
        #[cfg(target_os = "linux")]
        let solver = solver.launched_by(crate::tether::prefix());
        let mut prover = Prover::new(solver);
        prover.timeout = self.timeout.unwrap_or(prover.timeout);
        prover.unroll = self.unroll.unwrap_or(prover.unroll);
        Ok(prover)
    }

    /// A prover, unless there is no solver and none was asked for.
    pub(crate) fn if_any(&self) -> Outcome<Option<Prover>> {
        Ok(match &self.solver {
            Some(program) if program.as_os_str() == "none" => None,
            Some(_) => Some(self.prover()?),
            None => self.prover().ok(),
        })
    }

    /// The same for `--validate`, with shorter limits.
    pub(crate) fn validator(&self) -> Outcome<Option<Prover>> {
        let (timeout, unroll) =
            (self.timeout.or(Some(Duration::from_secs(1))), self.unroll.or(Some(2)));
        let mut found = Self { solver: self.solver.clone(), timeout, unroll }.if_any()?;
        found.iter_mut().for_each(|prover| prover.shares_handles = true);
        Ok(found)
    }
}

#[derive(Args)]
#[command(
    after_help = "The exit status is 0 if all are proved, 3 for a counterexample, and else 4."
)]
pub(crate) struct Prove {
    #[command(flatten)]
    input: Input,

    /// A second file, whose functions must refine those of the same names in the first
    #[arg(value_name = "AFTER")]
    after: Option<PathBuf>,

    #[command(flatten)]
    solving: Solving,
}

/// What was found of one pair of functions, ready to print.
struct Finding {
    status: u8,
    text: String,
}

impl Prove {
    /// The module in `input`, which has no errors and can be lowered where it must be.
    fn open(&self, input: &Input, registry: &Registry) -> Outcome<Document> {
        let document = input.open(registry)?;
        document
            .inspect_lowered(lacks_formula, |_| ())
            .map_err(|errors| input.failure(&document, &errors))?;
        Ok(document)
    }

    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        if is_rule_file(&self.input.path) && self.after.is_none() {
            return rules::prove(&self.input, plugins, &self.solving);
        }
        let registry = self.input.registry(plugins)?;
        let mut inputs = vec![self.input.clone(); 1 + usize::from(self.after.is_some())];
        if let Some(path) = &self.after {
            inputs[1].path.clone_from(path);
        }
        let open = |input: &Input| self.open(input, &registry);
        let documents = inputs.iter().map(open).collect::<Outcome<Vec<_>>>()?;
        let prover = self.solving.prover()?;
        let findings = match &documents[..] {
            [first, second] => first
                .inspect_beside(second, lacks_formula, |old, new| between(&prover, old, new))
                .unwrap_or(Err("cannot be lowered".to_owned())),
            all => {
                all[0]
                    .inspect_lowered(lacks_formula, |ir| within(&prover, ir))
                    .map_err(|it| inputs[0].failure(&all[0], &it))?
                    .0
            }
        };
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
    let targets: HashMap<_, _> =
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

/// Proves each function of `after` against the one of its name in `before`.
fn between(prover: &Prover, before: &Ir, after: &Ir) -> Result<Vec<Finding>, String> {
    let targets: HashMap<_, _> = functions(after).into_iter().collect();
    let finding = |(name, op): (Symbol, Op)| {
        let names = [format!("the first {name}"), format!("the second {name}")];
        Some(judge(prover, [&names[0], &names[1]], (before, op), (after, *targets.get(&name)?)))
    };
    let findings: Vec<_> = functions(before).into_iter().filter_map(finding).collect();
    if findings.is_empty() {
        return Err("defines no function that the second file defines too".to_owned());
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

/// Actions serve only the interpreter, so an op that has nothing else is proved by its lowering.
fn lacks_formula(ir: &Ir, op: Op) -> bool {
    lacks_meaning(ir, op) || ir.op_interface::<dyn Meaning>(op).is_none()
}
