//! Testing that a pass kept a function's meaning.
//!
//! A trial makes up an input and runs both versions on it. It counts only if the first version
//! ends well. Trials depend on the function alone, so a failure comes back in a smaller file.

mod environment;
mod inputs;
mod plans;
mod refine;
mod report;

use std::collections::BTreeMap;
use std::rc::Rc;

use phiral_sdk::semantics::{Scalar, ScalarKind, Storage, Word};
use phiral_sdk::{Ir, Op};

pub(crate) use environment::{Environment, UnknownCall};
use environment::{Snapshot, Trace, snapshot};
use inputs::Inputs;
use plans::{Needs, Plan};
use refine::{Comparison, Difference};
use report::Report;

use crate::code::{Code, Constant};
use crate::endless::is_trapped;
use crate::machine::Machine;
use crate::memory::Memory;
use crate::module::{Module, Unit};
use crate::state::{Outside, State};
use crate::{Halt, Limits};

/// What setting up a trial counts for against the budget.
const TRIAL_STEPS: u64 = 60;
/// No random trial starts once the first version has run this many steps in all. Directed trials
/// have half as many.
const STEP_BUDGET: u64 = 60_000;
/// A sweep that fits this many steps is made in full, and any other is like the directed trials.
const SWEEP_BUDGET: u64 = 500_000;
const TRIAL_LIMITS: Limits = Limits { steps: 8_000, depth: 200, memory: 16 << 20 };
/// The steps of one last trial, for a function that has run too long on every input.
const LONG_TRIAL: u64 = 400_000;
const TOO_LONG: &str = "it runs too long";
/// How many times longer than its first version a function may run.
const SLOWDOWN: u64 = 20;

/// What testing found.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Judgement {
    /// The second version refined the first on some inputs, and differed on none.
    Agrees,
    /// Nothing can be said, for this reason.
    NotJudged(String),
    /// The pass changed the meaning.
    Wrong(Counterexample),
}

/// An input on which the second version does what the first could not.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The arguments, the memory that was read and the answers of unknown callees, one a line.
    pub input: Vec<String>,
    /// What the first version does.
    pub before: String,
    /// What the second version does.
    pub after: String,
}

/// All that one run did.
struct Outcome {
    end: Result<Vec<Word>, Halt>,
    /// Where the function itself stood at the end.
    last_op: Option<Op>,
    trace: Trace,
    memory: Snapshot,
}

enum Trial {
    Agrees,
    /// The input tells nothing.
    Idle(String),
    /// The versions differ, perhaps rightly.
    Undecided(String),
    Wrong(Counterexample),
}

/// What the trials so far have shown.
#[derive(Default)]
struct Tally {
    count: usize,
    agrees: bool,
    wrong: Option<Counterexample>,
    undecided: Option<String>,
    /// How many told nothing, by reason.
    idle: BTreeMap<String, usize>,
    first_too_long: Option<Plan>,
}

impl Tally {
    fn add(&mut self, plan: Plan, trial: Trial) {
        self.count += 1;
        match trial {
            Trial::Agrees => self.agrees = true,
            Trial::Wrong(counterexample) => self.wrong = Some(counterexample),
            Trial::Undecided(reason) => self.undecided = self.undecided.take().or(Some(reason)),
            Trial::Idle(reason) => {
                self.first_too_long = self.first_too_long.or((reason == TOO_LONG).then_some(plan));
                *self.idle.entry(reason).or_default() += 1;
            }
        }
    }

    /// One difference that is not explained outweighs any number of agreements.
    fn judgement(self) -> Judgement {
        let commonest = self.idle.into_iter().max_by_key(|&(_, count)| count);
        let idle = commonest.map(|(reason, _)| reason).filter(|_| !self.agrees);
        match (self.wrong, self.undecided.or(idle)) {
            (Some(counterexample), _) => Judgement::Wrong(counterexample),
            (None, Some(reason)) => Judgement::NotJudged(reason),
            (None, None) => Judgement::Agrees,
        }
    }
}

/// Tests whether the function `after` refines the function `before`. Callees and globals are
/// those of the module around `after`.
pub fn validate(before: (&Ir, Op), after: (&Ir, Op)) -> Judgement {
    let (judgement, names_weak_symbols) = test(before, after, true);
    if names_weak_symbols
        && !matches!(judgement, Judgement::Wrong(_))
        && let (Judgement::Wrong(mut counterexample), _) = test(before, after, false)
    {
        counterexample.input.push("weak symbols are null".to_owned());
        return Judgement::Wrong(counterexample);
    }
    judgement
}

/// Runs both functions on `arguments`, which hold no pointer, and tells how they differ if they do.
pub fn replay(before: (&Ir, Op), after: (&Ir, Op), arguments: &[Word]) -> Option<Counterexample> {
    let mut validation = Validation::new(before, after, true).ok()?;
    // The last of every three trials makes other choices for undef.
    let plans = [(0, None), (2, None), (0, Some(0))];
    plans.into_iter().find_map(|(index, leaves)| {
        match validation.trial(
            Plan { index, leaves, ..Plan::default() },
            Some(arguments),
            LONG_TRIAL,
        ) {
            Trial::Wrong(counterexample) => Some(counterexample),
            _ => None,
        }
    })
}

/// Also tells whether `has_weak_symbols` mattered.
fn test(before: (&Ir, Op), after: (&Ir, Op), has_weak_symbols: bool) -> (Judgement, bool) {
    match Validation::new(before, after, has_weak_symbols) {
        Ok(mut validation) => (validation.judge(), validation.machine.state.names_weak_symbols),
        Err(reason) => (Judgement::NotJudged(reason.to_owned()), false),
    }
}

/// The variables that a function mentions.
fn globals<'a>(machine: &mut Machine<'a>, code: &Code<'a>) -> Vec<Word> {
    let is_pointer = |it: &&Constant| {
        matches!(code.scalars(it.ty)[..], [Scalar { kind: ScalarKind::Pointer, .. }])
    };
    let pointers = code.constants.iter().filter(is_pointer);
    let mut found =
        Vec::from_iter(pointers.filter_map(|it| machine.constant(code, it).ok()?.first().copied()));
    found.retain(|it| {
        it.is_exact() && machine.state.memory.get(it.object).is_some_and(|it| !it.constant)
    });
    found
}

/// The numbers that a function mentions, as pooled constants or as the attributes of ops that
/// stand for a constant or choose a successor.
fn constants<'a>(machine: &mut Machine<'a>, code: &Code<'a>) -> Vec<(Scalar, u64)> {
    let mut found = Vec::new();
    for constant in &code.constants {
        let scalars = code.scalars(constant.ty);
        if scalars.iter().all(|scalar| scalar.kind != ScalarKind::Pointer && scalar.words() == 1)
            && let Ok(words) = machine.constant(code, constant)
        {
            let pairs = scalars.into_iter().zip(words).filter(|(_, word)| word.is_exact());
            found.extend(pairs.map(|(scalar, word)| (scalar, word.bits)));
        }
    }
    let is_literal = |op| code.ir.operands(op).is_empty() || !code.ir.block_refs(op).is_empty();
    for op in
        code.instructions[1..].iter().map(|instruction| instruction.op).filter(|&op| is_literal(op))
    {
        let values = code
            .ir
            .attrs(op)
            .iter()
            .flat_map(|field| field.value.items().iter().chain([&field.value]));
        found
            .extend(values.filter_map(|value| Some((Scalar::integer(64), value.as_int()? as u64))));
    }
    found
}

struct Validation<'a> {
    machine: Machine<'a>,
    codes: [Rc<Code<'a>>; 2],
    parameters: Vec<Scalar>,
    constants: Vec<(Scalar, u64)>,
    globals: Vec<Word>,
    needs: Needs,
    /// The most steps that the first version has taken in one trial.
    longest: u64,
    /// Those of the first version, in all trials.
    steps: u64,
}

impl<'a> Validation<'a> {
    fn new(
        before: (&'a Ir, Op),
        after: (&'a Ir, Op),
        has_weak_symbols: bool,
    ) -> Result<Self, &'static str> {
        let [Some(old), Some(new)] =
            [before, after].map(|(ir, op)| Code::new(Unit::Shared(ir), op))
        else {
            return Err("it has no body");
        };
        if old.parameter_scalars() != new.parameter_scalars() {
            return Err("its parameters changed");
        }
        let environment = Environment::new(Inputs::new(Plan::default(), &[], &[]), Plan::default());
        let outside = Outside::Simulated(Box::new(environment));
        let mut machine = Machine::new(State::new(Module::Around(after.0), outside, TRIAL_LIMITS));
        machine.state.has_weak_symbols = has_weak_symbols;
        let mut constants = [&old, &new].map(|code| constants(&mut machine, code)).concat();
        constants.sort_by_key(|&(scalar, bits)| (scalar.kind as u8, scalar.bits, bits));
        constants.dedup();
        let globals = [&old, &new].map(|code| globals(&mut machine, code)).concat();
        let (parameters, codes) = (old.parameter_scalars(), [Rc::new(old), Rc::new(new)]);
        Ok(Self {
            machine,
            codes,
            parameters,
            constants,
            globals,
            needs: Needs::default(),
            longest: 0,
            steps: 0,
        })
    }

    fn judge(&mut self) -> Judgement {
        let mut tally = Tally::default();
        self.try_all(&mut tally, plans::random(), STEP_BUDGET, TRIAL_STEPS);
        if !tally.agrees {
            // A function that no input has suited yet gets more time.
            let rest = plans::random().skip(tally.count);
            self.try_all(&mut tally, rest, 2 * STEP_BUDGET, TRIAL_STEPS);
        }
        if let (false, None, Some(plan)) = (tally.agrees, &tally.wrong, tally.first_too_long) {
            tally.add(plan, self.trial(plan, None, LONG_TRIAL));
        }
        let directed = plans::directed(self.needs, &self.constants);
        self.try_all(&mut tally, directed.into_iter(), STEP_BUDGET / 2, TRIAL_STEPS);
        let sweep = plans::sweep(self.needs, &self.parameters);
        let is_affordable = sweep.size_hint().0 as u64 * self.longest <= SWEEP_BUDGET;
        let (budget, overhead) =
            if is_affordable { (SWEEP_BUDGET, 0) } else { (STEP_BUDGET / 2, TRIAL_STEPS) };
        self.try_all(&mut tally, sweep, budget, overhead);
        tally.judgement()
    }

    /// Makes trials until one shows a fault, or they have taken `budget` steps with their `overhead`.
    fn try_all(
        &mut self,
        tally: &mut Tally,
        plans: impl Iterator<Item = Plan>,
        budget: u64,
        overhead: u64,
    ) {
        self.steps = 0;
        for plan in plans {
            if tally.wrong.is_some() || self.steps > budget {
                break;
            }
            tally.add(plan, self.trial(plan, None, TRIAL_LIMITS.steps));
            self.steps += overhead;
        }
    }

    fn environment(&mut self) -> (&mut Memory, &mut Environment) {
        let State { memory, outside: Outside::Simulated(environment), .. } =
            &mut self.machine.state
        else {
            unreachable!("validation always simulates the outside");
        };
        (memory, environment)
    }

    fn trial(&mut self, plan: Plan, given: Option<&[Word]>, most_steps: u64) -> Trial {
        let state = &mut self.machine.state;
        state.memory.rewind();
        state.memory.forget_inputs();
        let mut inputs = Inputs::new(plan, &self.constants, &self.globals);
        let made = || inputs.value(&mut state.memory, &self.parameters, 0);
        let arguments = match given.map_or_else(made, |given| Ok(given.to_vec())) {
            Ok(arguments) => arguments,
            Err(halt) => return Trial::Idle(halt.to_string()),
        };
        state.outside = Outside::Simulated(Box::new(Environment::new(inputs, plan)));

        let mut before = self.run(0, &arguments, 0, most_steps);
        let (memory, environment) = self.environment();
        let needs = environment.inputs.needs;
        environment.leaves = None;
        if environment.find_clobbered(memory) {
            before = self.run(0, &arguments, 0, most_steps);
        }
        self.needs.add(needs);
        let steps = self.machine.state.steps.min(most_steps);
        (self.steps, self.longest) = (self.steps + steps, self.longest.max(steps));
        match &before.end {
            Ok(_) | Err(Halt::Exit(_) | Halt::Abort(_) | Halt::Left) => {}
            Err(Halt::Undefined(_)) => {
                return Trial::Idle("every input tried has undefined behaviour".into());
            }
            Err(Halt::Steps(_) | Halt::Depth(_) | Halt::Memory(_)) => {
                return Trial::Idle(TOO_LONG.into());
            }
            Err(halt) => return Trial::Idle(halt.to_string()),
        }
        // Other choices for undef and freeze show a pass that has made the outcome depend on them.
        let filler = if plan.index % 3 == 2 { 0xa5a5_a5a5_a5a5_a5a5 } else { 0 };
        let after = self.run(1, &arguments, filler, TRIAL_LIMITS.steps + steps * SLOWDOWN);
        match self.compare(&arguments, &before, &after) {
            Trial::Undecided(reason) if filler != 0 => Trial::Idle(reason),
            trial => trial,
        }
    }

    fn run(&mut self, side: usize, arguments: &[Word], filler: u64, steps: u64) -> Outcome {
        let state = &mut self.machine.state;
        state.memory.rewind();
        (state.steps, state.limits.steps, state.filler) = (0, steps, filler);
        state.patience = if side == 1 { steps / 2 } else { u64::MAX };
        let mut end = self.machine.run(&self.codes[side], arguments);
        let last_op = self.machine.call_stack().next();
        if let (1, Err(Halt::Steps(_)), Some(op)) = (side, &end, last_op)
            && is_trapped(&self.codes[side].ir, op)
        {
            end = Err(Halt::Endless);
        }
        let State { memory, outside, .. } = &mut self.machine.state;
        let trace = match outside {
            Outside::Simulated(environment) => std::mem::take(&mut environment.trace),
            Outside::Host(_) => Trace::default(),
        };
        Outcome {
            end,
            last_op,
            trace,
            memory: snapshot(memory, memory.all(Storage::Heap).into_iter()),
        }
    }

    fn compare(&mut self, arguments: &[Word], before: &Outcome, after: &Outcome) -> Trial {
        match &after.end {
            Ok(_) | Err(Halt::Exit(_) | Halt::Abort(_) | Halt::Left | Halt::Undefined(_)) => {}
            Err(Halt::Endless) if before.end.is_ok() => {}
            Err(Halt::Endless | Halt::Steps(_) | Halt::Depth(_) | Halt::Memory(_)) => {
                return Trial::Undecided(
                    "it runs much longer after the pass, perhaps for ever".into(),
                );
            }
            Err(halt) => return Trial::Undecided(halt.to_string()),
        }
        let codes = self.codes.clone();
        let (memory, environment) = self.environment();
        let fault = match Comparison::new(memory, &mut environment.inputs).runs(before, after) {
            Ok(()) => return Trial::Agrees,
            Err(Difference::Undecided(reason)) => return Trial::Undecided(reason.into()),
            Err(Difference::Wrong(fault)) => fault,
        };
        if environment.inputs.has_aliases && before.trace.trusts_no_aliasing {
            return Trial::Idle("the input breaks a promise that pointers do not alias".into());
        }
        if let Some(reason) = before.trace.doubt.as_ref().or(after.trace.distrust.as_ref()) {
            return Trial::Undecided(reason.clone());
        }
        let report = Report { codes: [&codes[0], &codes[1]], memory, environment };
        Trial::Wrong(report.counterexample(arguments, [before, after], fault))
    }
}
