//! Asking a solver. Each query has a process of its own, which ends with it.

mod model;
mod script;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use easy_smt::{ContextBuilder, Response};
pub(crate) use model::Model;
use phiral_sdk::semantics::arithmetic::{Int, Term};
pub(crate) use script::approximation;

use crate::Prover;
use crate::run::Outcome;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Kind {
    Z3,
    Cvc5,
    Bitwuzla,
}

/// A program that speaks SMT-LIB.
#[derive(Clone, Debug)]
pub struct Solver {
    kind: Kind,
    program: PathBuf,
    launcher: Vec<OsString>,
}

impl Solver {
    /// z3, cvc5 or Bitwuzla, by a name on the `PATH` or by a path. None if the name of the file starts
    /// with none of those.
    pub fn new(program: impl AsRef<Path>) -> Option<Self> {
        let name = program.as_ref().file_name()?.to_string_lossy().to_lowercase();
        let kinds = [("z3", Kind::Z3), ("cvc5", Kind::Cvc5), ("bitwuzla", Kind::Bitwuzla)];
        let (_, kind) = kinds.into_iter().find(|kind| name.starts_with(kind.0))?;
        Some(Self { kind, program: program.as_ref().to_owned(), launcher: Vec::new() })
    }

    /// The same solver, started by a command that has these words before its own.
    #[must_use]
    pub fn launched_by(self, launcher: Vec<OsString>) -> Self {
        Self { launcher, ..self }
    }

    /// Checks that it starts. The error says how to install it.
    pub fn check(&self) -> Result<(), String> {
        self.start(10_000).map(drop).map_err(|error| {
            let advice = match self.kind {
                Kind::Z3 => "`apt-get install z3` or `brew install z3`",
                Kind::Cvc5 => "`apt-get install cvc5`",
                Kind::Bitwuzla => "your package manager, or `brew install bitwuzla`",
            };
            format!(
                "cannot start the solver `{}`: {error}; install it with {advice}",
                self.program.display()
            )
        })
    }

    /// The process also ends by itself at its limit, should this one be killed.
    fn start(&self, milliseconds: u128) -> std::io::Result<easy_smt::Context> {
        let arguments = match self.kind {
            Kind::Z3 => {
                format!("-smt2 -in -t:{milliseconds} -T:{}", milliseconds.div_ceil(1000) + 1)
            }
            Kind::Cvc5 => format!(
                "--quiet --lang=smt2 --fp-exp --tlimit-per={milliseconds} --tlimit={}",
                milliseconds + 1000
            ),
            Kind::Bitwuzla => format!("--lang smt2 --time-limit {milliseconds}"),
        };
        let own =
            [self.program.clone().into()].into_iter().chain(arguments.split(' ').map(Into::into));
        let mut words = self.launcher.iter().cloned().chain(own);
        ContextBuilder::new().solver(words.next().unwrap_or_default()).solver_args(words).build()
    }
}

/// z3.
impl Default for Solver {
    fn default() -> Self {
        Self { kind: Kind::Z3, program: "z3".into(), launcher: Vec::new() }
    }
}

/// Values for which `goal` holds, whatever the choices for which `is_bound` holds are.
pub(crate) fn solve<'t>(
    prover: &Prover,
    goal: Term<'t>,
    is_bound: &dyn Fn(Term<'t>) -> bool,
) -> Outcome<Option<Model>> {
    if let Some(value) = goal.as_constant() {
        return Ok((!value.is_zero()).then(Model::default));
    }
    let (script, started) =
        (script::Script::new(goal, is_bound, prover.solver.kind == Kind::Z3), Instant::now());
    let ask = || {
        let mut context = prover.solver.start(prover.timeout.as_millis().max(1))?;
        for command in &script.commands {
            context.raw_send(context.atom(command))?;
            let answer = context.raw_recv()?;
            if context.get_atom(answer) != Some("success") {
                return Err(std::io::Error::other(context.display(answer).to_string()));
            }
        }
        let response = context.check()?;
        let mut model = Model::default();
        if response == Response::Sat && !script.leaves.is_empty() {
            let names =
                script.leaves.iter().map(|&leaf| context.atom(script::name(leaf))).collect();
            for (leaf, (_, value)) in script.leaves.iter().zip(context.get_value(names)?) {
                let value = context.get_atom(value).and_then(|text| number(text, leaf.width()));
                model.set(
                    *leaf,
                    value.ok_or_else(|| std::io::Error::other("a value is no number"))?,
                );
            }
        }
        Ok((response, model))
    };
    match ask() {
        Ok((Response::Sat, model)) => Ok(Some(model)),
        Ok((Response::Unsat, _)) => Ok(None),
        _ if started.elapsed() >= prover.timeout => {
            Err(format!("the solver found no answer in {} s", prover.timeout.as_secs_f64()))
        }
        Ok((Response::Unknown, _)) => Err("the solver gave up".to_owned()),
        Err(error) => Err(format!("the solver failed: {error}")),
    }
}

fn number(text: &str, width: u32) -> Option<Int> {
    let (digits, radix, per_digit) = match (text, text.split_at_checked(2)?) {
        ("true" | "false", _) => return Some((text == "true").into()),
        (_, ("#b", digits)) => (digits, 2, 64),
        (_, ("#x", digits)) => (digits, 16, 16),
        _ => return None,
    };
    let digit = |chunk| u64::from_str_radix(std::str::from_utf8(chunk).ok()?, radix).ok();
    let digits: Option<Vec<_>> = digits.as_bytes().rchunks(per_digit).map(digit).collect();
    Some(Int::from_digits(width, digits?))
}
