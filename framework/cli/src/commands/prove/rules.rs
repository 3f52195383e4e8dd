//! `phiral prove NAME.rules`.

use std::process::ExitCode;

use phiral_engine::Diagnostic;
use phiral_prover::{RuleProver, RuleVerdict};

use super::{REFUTED, Solving, UNDECIDED};
use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;

pub(super) fn prove(input: &Input, plugins: &Plugins, solving: &Solving) -> Outcome {
    let (registry, text) =
        (input.registry(plugins)?, String::from_utf8_lossy(&input.read()?).into_owned());
    let render = |diagnostics: &[Diagnostic]| {
        Diagnostic::render(diagnostics, &input.name(), text.as_bytes())
    };
    let rules =
        registry.read_rules(&text).map_err(|mistakes| Failure::Diagnostics(render(&mistakes)))?;
    if rules.names().next().is_none() {
        return Err(Failure::Error(format!("`{}` has no rule", input.name())));
    }
    let prover = solving.prover()?;
    let (prover, mut statuses) = (RuleProver::new(&prover, &registry, &rules)?, Vec::new());
    for (position, (name, place)) in rules.names().enumerate() {
        let (status, said) = match prover.prove(position) {
            RuleVerdict::Proved(1) => (0, format!("proved: {name}\n")),
            RuleVerdict::Proved(count) => {
                (0, format!("proved: {name}, at {count} choices of types\n"))
            }
            RuleVerdict::Defines => {
                (0, format!("nothing to prove: {name} says what its op means\n"))
            }
            RuleVerdict::Undecided(reason) => (UNDECIDED, format!("undecided: {name}: {reason}\n")),
            RuleVerdict::Wrong(how) => (
                REFUTED,
                render(&[Diagnostic::error(place, format!("the rule `{name}` is wrong: {how}"))]),
            ),
        };
        output::write(None, |out| out.write_all(said.as_bytes()))?;
        statuses.push(status);
    }
    Ok(ExitCode::from(
        [REFUTED, UNDECIDED].into_iter().find(|it| statuses.contains(it)).unwrap_or(0),
    ))
}
