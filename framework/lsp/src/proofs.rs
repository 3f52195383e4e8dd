//! Proves the rules of an open rule file, on a thread that the next edit abandons.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use phiral_engine::{Diagnostic, Registry, Severity};
use phiral_prover::{Prover, RuleProver, RuleVerdict};
use phiral_sdk::rules::RuleSet;

/// What is known so far of one version of a file.
#[derive(Default)]
pub(crate) struct Proofs(Arc<Mutex<Vec<Diagnostic>>>);

impl Proofs {
    /// Mistakes in `text` are known at once. Without a prover, nothing else is.
    pub(crate) fn start(text: &str, registry: &Registry, prover: Option<&Prover>) -> Self {
        let (rules, prover) = match (registry.read_rules(text), prover) {
            (Err(mistakes), _) => return Self(Arc::new(Mutex::new(mistakes))),
            (Ok(rules), Some(prover)) => (rules, prover.clone()),
            (Ok(_), None) => return Self::default(),
        };
        let (this, registry) = (Self::default(), registry.clone());
        let found = Arc::downgrade(&this.0);
        // Without a thread the rules stay unproved, as they do without a solver.
        drop(std::thread::Builder::new().spawn(move || prove(&prover, &registry, &rules, &found)));
        this
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn prove(
    prover: &Prover,
    registry: &Registry,
    rules: &RuleSet,
    found: &Weak<Mutex<Vec<Diagnostic>>>,
) -> Option<()> {
    let prover = RuleProver::new(prover, registry, rules).ok()?;
    for (position, (name, place)) in rules.names().enumerate() {
        found.upgrade()?;
        let (severity, message) = match prover.prove(position) {
            RuleVerdict::Wrong(how) => {
                (Severity::Error, format!("the rule `{name}` is wrong: {how}"))
            }
            RuleVerdict::Undecided(reason) => {
                (Severity::Warning, format!("the rule `{name}` is not proved: {reason}"))
            }
            RuleVerdict::Proved(_) | RuleVerdict::Defines => continue,
        };
        let mut diagnostic = Diagnostic::error(place, message);
        diagnostic.severity = severity;
        found.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner).push(diagnostic);
    }
    Some(())
}
