//! The world around a function under validation: it answers unknown calls, and records all that
//! can be seen from outside.

use std::collections::BTreeMap;

use phiral_sdk::Type;
use phiral_sdk::semantics::raw::CHOICE;
use phiral_sdk::semantics::{Argument, Cell, Effects, Object, Scalar, Storage, Word};
use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use crate::Halt;
use crate::memory::{Allocation, Blank, Memory};
use crate::pages::Pages;

/// Each event holds a view of memory, so a run may have only so many.
const MOST_EVENTS: usize = 400;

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
    /// For each event, the arguments that the callee writes through. The first run decides.
    written_arguments: FxHashMap<usize, Vec<usize>>,
}

impl Environment {
    pub(super) fn new(inputs: Inputs, meddles: bool) -> Self {
        Self {
            inputs,
            trace: Trace::default(),
            answers: Vec::new(),
            questions: FxHashMap::default(),
            meddles,
            written_arguments: FxHashMap::default(),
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
        if call.effects.writes || !call.effects.returns {
            question.extend([0, self.trace.events.len() as u64]);
            self.record(memory, call.name, call.arguments, call.effects.reads_globals)?;
            self.meddle(memory, call.arguments);
        } else {
            question.push(u64::MAX);
            for argument in call.arguments {
                self.describe(memory, argument, &mut question)?;
            }
        }
        if !call.effects.returns {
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

    /// Changes the first byte behind each argument that the callee may write through.
    fn meddle(&mut self, memory: &mut Memory, arguments: &[Argument<'_>]) {
        if !self.meddles {
            return;
        }
        let event = self.trace.events.len();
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
        let decide = || (0..arguments.len()).filter(may_write).collect();
        for &index in self.written_arguments.entry(event).or_insert_with(decide).iter() {
            if let Some((object, offset, _)) = target(memory, index) {
                memory.write(object, offset, &[Cell::new(event as u8)]);
            }
        }
    }
}
