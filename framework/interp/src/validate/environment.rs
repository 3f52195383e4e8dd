//! The world around a function under validation: it answers unknown calls, and records all that
//! can be seen from outside.

use std::collections::BTreeMap;

use phiral_sdk::Type;
use phiral_sdk::semantics::raw::CHOICE;
use phiral_sdk::semantics::{
    Argument, Cell, Conduct, Effects, Object, Scalar, ScalarKind, Storage, Word,
};
use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use super::plans::Plan;
use crate::Halt;
use crate::memory::{Allocation, Blank, Memory};
use crate::pages::Pages;

/// Each event holds a view of memory, so a run may have only so many.
const MOST_EVENTS: usize = 400;
/// How many bytes a callee changes that it is not passed.
const MOST_CLOBBERED: usize = 12;

/// Some objects as they were at one moment. A global or an input that is absent was unchanged.
pub(super) type Snapshot = BTreeMap<Object, Allocation>;

pub(super) fn snapshot(memory: &Memory, locals: impl Iterator<Item = Object>) -> Snapshot {
    let copy = |object| {
        let found = memory.get(object)?;
        Some((
            object,
            Allocation { initial: Pages::default(), written: found.written.clone(), ..*found },
        ))
    };
    memory.changed().iter().copied().chain(locals).filter_map(copy).collect()
}

pub(super) struct Passed {
    pub(super) ty: Type,
    pub(super) words: Vec<Word>,
    pub(super) read: bool,
}

/// An unknown call or a volatile access.
pub(super) struct Event {
    pub(super) name: String,
    pub(super) arguments: Vec<Passed>,
    pub(super) sees_globals: bool,
    pub(super) sees_inputs: bool,
    /// How much had been printed before it.
    pub(super) printed: usize,
    pub(super) memory: Snapshot,
}

/// What one run did on its way.
#[derive(Default)]
pub(crate) struct Trace {
    pub(super) events: Vec<Event>,
    pub(crate) output: Vec<u8>,
    /// Why a difference from this run would prove nothing.
    pub(super) doubt: Option<String>,
    /// Why it may not even be a real execution. A choice is no such reason.
    pub(super) distrust: Option<String>,
    pub(crate) trusts_no_aliasing: bool,
}

pub(crate) struct UnknownCall<'a> {
    pub(crate) name: &'a str,
    pub(crate) effects: Effects,
    pub(crate) arguments: &'a [Argument<'a>],
    pub(crate) returns: &'a [Scalar],
}

/// What an unknown callee returned.
pub(super) struct Answer {
    pub(super) name: String,
    pub(super) scalars: Vec<Scalar>,
    pub(super) words: Vec<Word>,
}

/// It lasts for one trial, so both runs get the same answers.
pub(crate) struct Environment {
    pub(crate) inputs: Inputs,
    pub(crate) trace: Trace,
    pub(super) answers: Vec<Answer>,
    /// A position in `answers`, by callee and by what the answer may depend on.
    questions: FxHashMap<(String, Vec<u64>), usize>,
    /// Whether callees use the memory behind their arguments.
    meddles: bool,
    /// For each event, the arguments that the callee writes through, and whether it writes
    /// elsewhere. The first run decides.
    written: FxHashMap<usize, (Vec<usize>, bool)>,
    /// The bytes of globals and inputs that such a callee changes.
    pub(super) clobbered: Vec<(Object, u64)>,
    /// What the next callee may do beyond its [`Effects`].
    pub(crate) allowed: Conduct,
    /// How many more callees that might not return do so. It counts in the first run only.
    pub(super) leaves: Option<usize>,
    /// The callee that does not return, with its place among the events if it is one.
    pub(super) leaver: Option<(String, Option<usize>)>,
}

impl Environment {
    pub(super) fn new(inputs: Inputs, plan: Plan) -> Self {
        Self {
            inputs,
            trace: Trace::default(),
            answers: Vec::new(),
            questions: FxHashMap::default(),
            meddles: plan.meddles,
            written: FxHashMap::default(),
            clobbered: Vec::new(),
            allowed: Conduct::empty(),
            leaves: plan.leaves,
            leaver: None,
        }
    }

    pub(crate) fn doubt(&mut self, reason: &str) {
        self.trace.doubt.get_or_insert_with(|| reason.to_owned());
        if reason != CHOICE {
            self.trace.distrust.get_or_insert_with(|| reason.to_owned());
        }
    }

    pub(crate) fn record(
        &mut self,
        memory: &Memory,
        name: &str,
        arguments: &[Argument<'_>],
        sees_globals: bool,
    ) -> Result<(), Halt> {
        if self.trace.events.len() == MOST_EVENTS {
            return Err(Halt::Steps(MOST_EVENTS as u64));
        }
        let objects = arguments.iter().flat_map(Argument::words).map(|word| word.object);
        let passed = |given: &Argument<'_>| Passed {
            ty: given.ty,
            words: given.words().to_vec(),
            read: given.read,
        };
        self.trace.events.push(Event {
            name: name.to_owned(),
            arguments: arguments.iter().map(passed).collect(),
            sees_globals,
            sees_inputs: false,
            printed: self.trace.output.len(),
            memory: snapshot(memory, objects.filter(|object| object.is_local())),
        });
        Ok(())
    }

    /// A callee with side effects is an event, and answers by its place among the events. Any
    /// other may be merged or removed, and answers by its arguments.
    pub(crate) fn call(
        &mut self,
        memory: &mut Memory,
        call: &UnknownCall<'_>,
    ) -> Result<Vec<Word>, Halt> {
        let mut question: Vec<u64> = call.returns.iter().map(|scalar| scalar.bits.into()).collect();
        let allowed = std::mem::replace(&mut self.allowed, Conduct::empty());
        let event =
            (call.effects.writes || !call.effects.returns).then_some(self.trace.events.len());
        self.inputs.needs.callees = true;
        if event.is_some() {
            question.extend([0, self.trace.events.len() as u64]);
            self.record(memory, call.name, call.arguments, call.effects.reads_globals)?;
            self.meddle(memory, call, allowed);
        } else {
            question.push(u64::MAX);
            for argument in call.arguments {
                self.describe(memory, argument, &mut question)?;
            }
        }
        if allowed.intersects(Conduct::UNWINDS | Conduct::DIVERGES) {
            let is_its_turn = self.leaves == Some(0);
            // One without side effects never returns, or always does.
            if is_its_turn
                && (event.is_some() || self.answers.iter().all(|it| it.name != call.name))
            {
                self.leaver = Some((call.name.to_owned(), event));
            }
            self.leaves = self.leaves.and_then(|count| count.checked_sub(1));
        }
        let leaves = self.leaver.as_ref().is_some_and(|it| it.0 == call.name && it.1 == event);
        if leaves || !call.effects.returns {
            return Err(Halt::Left);
        }
        let question = (call.name.to_owned(), question);
        if let Some(&known) = self.questions.get(&question) {
            return Ok(self.answers[known].words.clone());
        }
        let words = self.inputs.value(memory, call.returns, 0)?;
        self.questions.insert(question, self.answers.len());
        self.answers.push(Answer {
            name: call.name.to_owned(),
            scalars: call.returns.to_vec(),
            words: words.clone(),
        });
        Ok(words)
    }

    /// Adds to `question` what a callee without side effects learns from `argument`.
    fn describe(
        &mut self,
        memory: &mut Memory,
        argument: &Argument<'_>,
        question: &mut Vec<u64>,
    ) -> Result<(), Halt> {
        for &word in argument.words() {
            // A pass may refine such an argument, and the answer would change with it.
            if !word.is_exact() || word.object.is_local() {
                self.doubt(CHOICE);
            }
            let base = memory
                .get(word.object)
                .filter(|_| word.object.is_local())
                .map_or(0, |found| found.base);
            question.push(word.bits.wrapping_sub(base));
            if self.meddles
                && argument.read
                && let Ok((object, allocation, offset)) = memory.locate("", word, 1, 1)
            {
                let mut first = [Cell::UNDEF];
                if allocation.blank == Blank::Input {
                    self.inputs.read(memory, (object, offset), Scalar::integer(8), &mut first)?;
                } else {
                    allocation.read(offset, &mut first);
                }
                if !first[0].word().is_exact() || first[0].object.is_local() {
                    self.doubt(CHOICE);
                }
                question.push(first[0].bits.into());
            }
        }
        Ok(())
    }

    /// Finds the bytes that a callee could change without being passed them: those that the last
    /// run has used. Tells whether there are any, and a callee that may.
    pub(super) fn find_clobbered(&mut self, memory: &Memory) -> bool {
        if !self.written.values().any(|written| written.1) {
            return false;
        }
        let numbers =
            self.inputs.contents.iter().filter(|it| it.scalar.kind != ScalarKind::Pointer);
        let mut places = Vec::from_iter(numbers.map(|content| (content.object, content.offset)));
        for (&object, found) in
            memory.changed().iter().filter_map(|it| Some((it, memory.get(*it)?)))
        {
            let is_start = |&at: &u64| {
                found.written.get(at.wrapping_sub(1)).is_none()
                    && found.written.get(at).is_some_and(|cell| cell.object == Object::NONE)
            };
            places.extend(
                found
                    .written
                    .offsets_unlike(&Pages::default())
                    .filter(is_start)
                    .map(|at| (object, at)),
            );
        }
        places.sort_unstable();
        places.dedup();
        places.retain(|&(object, _)| {
            memory.get(object).is_some_and(|it| !it.constant && !it.trusted_unchanged)
        });
        places.truncate(MOST_CLOBBERED);
        self.clobbered = places;
        !self.clobbered.is_empty()
    }

    /// Changes the first byte behind each argument that the callee may write through, and the
    /// clobbered ones if it may write anywhere.
    fn meddle(&mut self, memory: &mut Memory, call: &UnknownCall<'_>, allowed: Conduct) {
        if !self.meddles {
            return;
        }
        let (event, arguments) = (self.trace.events.len(), call.arguments);
        // A callee that cannot call back has no way to the module's own variables.
        let allowed = if call.effects.reads_globals { allowed } else { Conduct::empty() };
        if allowed.contains(Conduct::READS_OTHER) {
            // Whatever else leads the callee to an input is an alias.
            (self.trace.events[event - 1].sees_inputs, self.inputs.has_aliases) = (true, true);
        }
        let target = |memory: &Memory, index: usize| {
            let pointer = *arguments.get(index)?.words().first().filter(|word| word.is_exact())?;
            let (object, allocation, offset) = memory.locate("", pointer, 1, 1).ok()?;
            (!allocation.constant).then_some((object, offset, allocation.trusted_unchanged))
        };
        let may_write = |&index: &usize| {
            let is_free = |(object, _, trusted): (Object, u64, bool)| {
                !trusted && object.storage() != Storage::Global
            };
            arguments[index].written && target(memory, index).is_some_and(is_free)
        };
        let decide = || {
            (
                (0..arguments.len()).filter(may_write).collect(),
                allowed.contains(Conduct::WRITES_OTHER),
            )
        };
        let (passed, writes_elsewhere) = self.written.entry(event).or_insert_with(decide);
        for &index in passed.iter() {
            if let Some((object, offset, _)) = target(memory, index) {
                memory.write(object, offset, &[Cell::new(event as u8)]);
            }
        }
        for &(object, offset) in self.clobbered.iter().filter(|_| *writes_elsewhere) {
            memory.write(object, offset, &[Cell::new(clobber(event))]);
        }
    }
}

/// What the callee of the event with this number, from 1 up, writes.
pub(super) fn clobber(event: usize) -> u8 {
    10 + (event % 7) as u8
}
