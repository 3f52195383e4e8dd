//! Testing that a pass kept a function's meaning.
//!
//! A trial makes up an input and runs both versions on it. It counts only if the first version
//! ends well. Trials depend on the function alone, so a failure comes back in a smaller file.

mod environment;
mod inputs;
mod refine;
mod report;

use std::collections::BTreeMap;
use std::rc::Rc;

use phiral_sdk::semantics::{Scalar, ScalarKind, Storage, Word};
use phiral_sdk::{Ir, Op};

pub(crate) use environment::{Environment, UnknownCall};
use environment::{Snapshot, Trace, snapshot};
use inputs::Inputs;
use refine::{Comparison, Difference};
use report::Report;

use crate::code::Code;
use crate::machine::Machine;
use crate::module::{Module, Unit};
use crate::state::{Outside, State};
use crate::{Halt, Limits};

const MOST_TRIALS: usize = 320;
/// What setting up a trial counts for against the budget.
const TRIAL_STEPS: u64 = 60;
/// No trial starts once the first version has run this many steps in all.
const STEP_BUDGET: u64 = 60_000;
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
    agrees: bool,
    wrong: Option<Counterexample>,
    undecided: Option<String>,
    /// How many told nothing, by reason.
    idle: BTreeMap<String, usize>,
    first_too_long: Option<usize>,
}

impl Tally {
    fn add(&mut self, index: usize, trial: Trial) {
        match trial {
            Trial::Agrees => self.agrees = true,
            Trial::Wrong(counterexample) => self.wrong = Some(counterexample),
            Trial::Undecided(reason) => self.undecided = self.undecided.take().or(Some(reason)),
            Trial::Idle(reason) => {
                self.first_too_long = self.first_too_long.or((reason == TOO_LONG).then_some(index));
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
    // The second trial of every three makes other choices for undef.
    [0, 2].into_iter().find_map(|index| {
        match validation.trial(index, Some(arguments), LONG_TRIAL) {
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
    found.sort_by_key(|&(scalar, bits)| (scalar.kind as u8, scalar.bits, bits));
    found.dedup();
    found
}

struct Validation<'a> {
    machine: Machine<'a>,
    codes: [Rc<Code<'a>>; 2],
    parameters: Vec<Scalar>,
    constants: Vec<(Scalar, u64)>,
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
        let outside = Outside::Simulated(Box::new(Environment::new(Inputs::new(0, &[]), false)));
        let mut machine = Machine::new(State::new(Module::Around(after.0), outside, TRIAL_LIMITS));
        machine.state.has_weak_symbols = has_weak_symbols;
        let (constants, parameters) = (constants(&mut machine, &old), old.parameter_scalars());
        Ok(Self { machine, codes: [Rc::new(old), Rc::new(new)], parameters, constants, steps: 0 })
    }

    fn judge(&mut self) -> Judgement {
        let mut tally = Tally::default();
        for index in 0..MOST_TRIALS {
            tally.add(index, self.trial(index, None, TRIAL_LIMITS.steps));
            // A function that no input has suited yet gets more time.
            if tally.wrong.is_some() || self.steps > STEP_BUDGET * if tally.agrees { 1 } else { 3 }
            {
                break;
            }
        }
        if let (false, None, Some(index)) = (tally.agrees, &tally.wrong, tally.first_too_long) {
            tally.add(index, self.trial(index, None, LONG_TRIAL));
        }
        tally.judgement()
    }

    fn trial(&mut self, index: usize, given: Option<&[Word]>, most_steps: u64) -> Trial {
        let state = &mut self.machine.state;
        state.memory.rewind();
        state.memory.forget_inputs();
        let mut inputs = Inputs::new(index, &self.constants);
        let arguments = match given.map_or_else(
            || inputs.value(&mut state.memory, &self.parameters, 0),
            |it| Ok(it.to_vec()),
        ) {
            Ok(arguments) => arguments,
            Err(halt) => return Trial::Idle(halt.to_string()),
        };
        state.outside = Outside::Simulated(Box::new(Environment::new(inputs, index % 5 == 3)));

        let before = self.run(0, &arguments, 0, most_steps);
        let steps = self.machine.state.steps.min(most_steps);
        self.steps += TRIAL_STEPS + steps;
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
        let filler = if index % 3 == 2 { 0xa5a5_a5a5_a5a5_a5a5 } else { 0 };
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
        let end = self.machine.run(&self.codes[side], arguments);
        let last_op = self.machine.call_stack().next();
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
            Err(Halt::Steps(_) | Halt::Depth(_) | Halt::Memory(_)) => {
                return Trial::Undecided(
                    "it runs much longer after the pass, perhaps for ever".into(),
                );
            }
            Err(halt) => return Trial::Undecided(halt.to_string()),
        }
        let State { memory, outside: Outside::Simulated(environment), .. } =
            &mut self.machine.state
        else {
            unreachable!("validation always simulates the outside");
        };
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
        let report = Report { codes: [&self.codes[0], &self.codes[1]], memory, environment };
        Trial::Wrong(report.counterexample(arguments, [before, after], fault))
    }
}
