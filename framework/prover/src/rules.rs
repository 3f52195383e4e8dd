//! Proves a rule, by proving each of its instances.

use phiral_engine::{Error, Registry};
use phiral_sdk::rules::claims::{ClaimMeaning, Instance, is_vacuous};
use phiral_sdk::rules::{Purpose, RuleSet};
use phiral_sdk::semantics::{Meaning, SemanticsTable};
use phiral_sdk::{Arity, Attachment, Dialect, Ir, Methods, Op, OpDef, Traits};

use crate::{Counterexample, Prover, Verdict};

const ANY: Arity = Arity { least: 0, most: u32::MAX };

/// The ops that stand around those of a rule.
static CLAIMS: Dialect = Dialect::new(
    "rule",
    "What a rule claims",
    &[
        OpDef::new("rule.function", "")
            .regions(Arity::exactly(1))
            .traits(Traits::FUNCTION.union(Traits::ISOLATED)),
        OpDef::new("rule.return", "").operands(ANY).traits(Traits::TERMINATOR),
        OpDef::new("rule.evaluate", "").operands(ANY).results(ANY),
        OpDef::new("rule.know", "").operands(ANY),
        OpDef::new("rule.spoil", "").operands(ANY).results(ANY),
    ],
)
.interfaces(&[Attachment::new("rule", &Methods::<dyn Meaning>::of(&ClaimMeaning))]);

/// What was found of one rule.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum RuleVerdict {
    /// It holds at each of so many choices of types.
    Proved(usize),
    /// It says what an op means, so there is nothing that it could contradict.
    Defines,
    /// It does not hold. This says for what, and how it fails.
    Wrong(String),
    /// Neither was shown, for this reason.
    Undecided(String),
}

/// A [`Prover`], with the dialects that the rules of a file are about.
pub struct RuleProver<'a> {
    prover: &'a Prover,
    registry: Registry,
    rules: &'a RuleSet,
}

impl<'a> RuleProver<'a> {
    /// Fails if a loaded dialect is called `rule`.
    pub fn new(prover: &'a Prover, registry: &Registry, rules: &'a RuleSet) -> Result<Self, Error> {
        let mut registry = registry.clone();
        registry.add_dialect(&CLAIMS).map(|()| Self { prover, registry, rules })
    }

    /// Decides the rule at `position`.
    pub fn prove(&self, position: usize) -> RuleVerdict {
        if self.is_definition() {
            return RuleVerdict::Defines;
        }
        let Some(instances) = self.rules.instances(position) else {
            return RuleVerdict::Undecided(
                "it has too many variables to try each choice".to_owned(),
            );
        };
        let (mut proved, mut undecided, mut misfit) = (0, None, None);
        for instance in &instances {
            let build = |ir: &mut Ir| self.rules.claim(ir, position, instance, false);
            match self
                .registry
                .with_scratch(build, |ir, op| self.judge(position, instance, (ir, op)))
            {
                Some(Ok(Some(RuleVerdict::Proved(_)))) => proved += 1,
                Some(Ok(Some(wrong @ RuleVerdict::Wrong(_)))) => return wrong,
                Some(Ok(verdict)) => undecided = undecided.or(verdict),
                // No valid IR has these types.
                Some(Err(error)) => misfit = misfit.or(Some(error)),
                None => {}
            }
        }
        undecided.unwrap_or_else(|| match misfit {
            Some(error) if proved == 0 => {
                RuleVerdict::Undecided(format!("it matches no valid IR: {error}"))
            }
            _ if proved == 0 => {
                RuleVerdict::Undecided("it applies at none of the types that are tried".to_owned())
            }
            _ if instances.iter().any(Instance::is_sample) => RuleVerdict::Undecided(
                "it holds for each number that was tried, but an attribute cannot be left open"
                    .to_owned(),
            ),
            _ if self.rules.has_open_list(position) => RuleVerdict::Undecided(
                "it holds for each type that it lists, but `..` admits others".to_owned(),
            ),
            _ => RuleVerdict::Proved(proved),
        })
    }

    fn is_definition(&self) -> bool {
        let Purpose::Lower(dialect) = self.rules.purpose() else { return false };
        let has_meaning = |ir: &Ir, ()| {
            ir.interface::<Methods<dyn Meaning>>(dialect).is_some()
                || ir.interface::<SemanticsTable>(dialect).is_some()
        };
        self.registry.with_scratch(|_| Some(()), has_meaning) == Some(Ok(false))
    }

    /// None if the rule never applies to this instance.
    fn judge(
        &self,
        position: usize,
        instance: &Instance,
        before: (&Ir, Op),
    ) -> Option<RuleVerdict> {
        (!is_vacuous(before.0, before.1)).then_some(())?;
        let choice = match self.rules.describe(before.0, position, instance) {
            choice if choice.is_empty() => choice,
            choice => format!("with {choice}, "),
        };
        let build = |ir: &mut Ir| {
            self.rules.claim(ir, position, instance, true).filter(|&op| !is_vacuous(ir, op))
        };
        Some(
            match self.registry.with_scratch(build, |ir, op| self.prover.prove(before, (ir, op)))? {
                Ok(Verdict::Proved) => RuleVerdict::Proved(1),
                Ok(Verdict::Undecided(reason)) => RuleVerdict::Undecided(choice + &reason),
                Ok(Verdict::Refuted(found)) => RuleVerdict::Wrong(choice + &explain(&found)),
                Err(error) => RuleVerdict::Wrong(format!("{choice}it builds invalid IR: {error}")),
            },
        )
    }
}

fn explain(found: &Counterexample) -> String {
    let constant =
        |line: &String| line.strip_prefix("%$").map_or(line.clone(), |it| format!("${it}"));
    let input: Vec<String> = found.input.iter().map(constant).collect();
    let [before, after] =
        [&found.before, &found.after].map(|lines| lines.last().map_or("", String::as_str));
    format!(
        "{}\n  input:  {}\n  before: {before}\n  after:  {after}",
        found.difference,
        input.join(", ")
    )
}
