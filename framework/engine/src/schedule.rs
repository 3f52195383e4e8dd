//! [`Schedule`]: a job, with its pipeline cut into stages.

use phiral_sdk::abi::PassKind;
use phiral_sdk::{Name, Traits};

use crate::db::Constants;
use crate::job::Job;
use crate::pipeline::{Action, OutsideStep, Pipeline, Step};

pub(crate) enum Stage {
    /// Passes that take each function on its own. The first may survey the module before that.
    Functions(Vec<Step>),
    /// The same, with callees before their callers.
    CallGraph(Vec<Step>),
    /// One pass that sees the whole module, or its outline.
    Module(Box<Step>),
}

impl Stage {
    /// The step that surveys the module before the stage starts.
    pub(crate) fn surveyor(&self) -> Option<&Step> {
        self.steps().first().filter(|step| step.surveys)
    }

    pub(crate) fn steps(&self) -> &[Step] {
        match self {
            Self::Functions(steps) | Self::CallGraph(steps) => steps,
            Self::Module(step) => std::slice::from_ref(&**step),
        }
    }
}

#[derive(Default)]
pub(crate) struct Schedule {
    pub(crate) job: Job,
    /// All before the first outside pass. The first is always of functions, even with no step:
    /// it erases what no pass may see.
    pub(crate) stages: Vec<Stage>,
    /// That outside pass, and all after it.
    pub(crate) later: Option<(OutsideStep, Pipeline)>,
    /// How many runs were numbered for bisecting before this schedule's first.
    pub(crate) earlier_runs: usize,
}

impl Schedule {
    pub(crate) fn new(job: Job, earlier_runs: usize, constants: &Constants) -> Self {
        let (mut stages, mut later) = (Vec::new(), None);
        for (index, action) in job.pipeline.actions.iter().enumerate() {
            match action {
                Action::Pass(step) => {
                    add(&mut stages, Step { surveys: surveys(step, constants), ..step.clone() })
                }
                Action::Outside(step) => {
                    let actions = job.pipeline.actions[index + 1..].to_vec();
                    later = Some((step.clone(), Pipeline { actions }));
                    break;
                }
            }
        }
        Self { job, stages, later, earlier_runs }
    }

    /// How many stages come before a pass on symbols that only one stage of functions, or none, parts
    /// from the printer. None if units cannot go ahead of it.
    pub(crate) fn last_wait(&self) -> Option<usize> {
        let job = &self.job;
        let earlier = match self.stages.split_last()? {
            (last @ Stage::Functions(_), earlier) if last.surveyor().is_none() => earlier,
            _ => &self.stages,
        };
        // What a walk of the call graph has left is never released.
        let [.., Stage::Functions(_) | Stage::Module(_), Stage::Module(step)] = earlier else {
            return None;
        };
        let is_plain = job.bisect_limit.is_none() && job.checker.is_none() && !job.disable_output;
        (is_plain && self.later.is_none() && step.pass.kind == PassKind::SYMBOLS)
            .then(|| earlier.len() - 1)
    }
}

fn surveys(step: &Step, constants: &Constants) -> bool {
    let catalog = &constants.registry.catalog;
    let is_table =
        |name: Name| catalog.op(name).is_some_and(|op| op.traits.contains(Traits::SYMBOL_TABLE));
    step.pass.surveyed_format.as_ref() == Some(&constants.format.family)
        && matches!(step.pass.kind, PassKind::FUNCTIONS | PassKind::CONTAINERS)
        && step.cgscc.is_none()
        && step.anchors.iter().all(|anchor| anchor.is_none_or(is_table))
}

fn add(stages: &mut Vec<Stage>, step: Step) {
    if stages.is_empty() {
        stages.push(Stage::Functions(Vec::new()));
    }
    let is_bottom_up = step.pass.kind == PassKind::CALL_GRAPH || step.cgscc.is_some();
    match stages.last_mut() {
        _ if matches!(step.pass.kind, PassKind::MODULE | PassKind::SYMBOLS) => {
            stages.push(Stage::Module(Box::new(step)));
        }
        Some(Stage::CallGraph(steps)) if step.cgscc.is_some() && steps[0].cgscc == step.cgscc => {
            steps.push(step);
        }
        _ if is_bottom_up => stages.push(Stage::CallGraph(vec![step])),
        Some(Stage::Functions(steps)) if !step.surveys => steps.push(step),
        _ => stages.push(Stage::Functions(vec![step])),
    }
}
