//! Putting a counterexample into words.

use std::fmt::Write;

use phiral_sdk::semantics::arithmetic::{Float, FloatFormat};
use phiral_sdk::semantics::{Object, Quality, Scalar, ScalarKind, Storage, Word};
use phiral_sdk::{Label, Op, Type};

use super::environment::{Environment, Event, clobber};
use super::refine::Fault;
use super::{Counterexample, Outcome};
use crate::Halt;
use crate::code::Code;
use crate::memory::Memory;
use crate::module::word_count;

/// How many scalars of memory, and how many answers, are listed.
const MOST_LISTED: usize = 16;

pub(super) struct Report<'a> {
    pub(super) codes: [&'a Code<'a>; 2],
    pub(super) memory: &'a Memory,
    pub(super) environment: &'a Environment,
}

impl Report<'_> {
    pub(super) fn counterexample(
        &self,
        arguments: &[Word],
        outcomes: [&Outcome; 2],
        fault: Fault,
    ) -> Counterexample {
        let [before, after] = [0, 1].map(|side| self.outcome(side, outcomes[side], fault));
        Counterexample { input: self.input(arguments), before, after }
    }

    fn input(&self, mut arguments: &[Word]) -> Vec<String> {
        let (code, mut lines) = (self.codes[0], Vec::new());
        for (position, &parameter) in code.parameter_values().iter().enumerate() {
            let ty = code.ir.type_of(parameter);
            let words = arguments.split_off(..word_count(&code.scalars(ty))).unwrap_or_default();
            let label = match code.ir.label(parameter) {
                Label::None => format!("argument {}", position + 1),
                label => format!("%{label}"),
            };
            lines.push(format!("{label} = {}", self.typed(ty, words)));
        }
        let contents = self.environment.inputs.contents.iter().map(|content| {
            let value = self.scalar(content.scalar, &content.words);
            let place = self.place(content.object, content.offset);
            format!("{place} holds {value} ({} bits)", content.scalar.bits)
        });
        list(&mut lines, contents);
        let answers = self.environment.answers.iter().filter(|answer| !answer.words.is_empty());
        list(
            &mut lines,
            answers.map(|answer| {
                format!("{} returns {}", answer.name, self.value(&answer.scalars, &answer.words))
            }),
        );
        let clobbered = self.environment.clobbered.iter().map(|&(object, offset)| {
            let (place, first) = (self.place(object, offset), clobber(1));
            format!("callees write the byte at {place}, the first of them with {first}")
        });
        list(&mut lines, clobbered);
        lines.extend(
            self.environment.leaver.iter().map(|(name, _)| format!("{name} does not return")),
        );
        lines
    }

    fn outcome(&self, side: usize, outcome: &Outcome, fault: Fault) -> String {
        match fault {
            Fault::End => self.end(self.codes[side], outcome),
            Fault::Output => format!("prints \"{}\"", outcome.trace.output.escape_ascii()),
            Fault::Event(index) => match outcome.trace.events.get(index) {
                Some(event) => format!("side effect {} is {}", index + 1, self.event(event)),
                None => format!(
                    "has no side effect {}, and {}",
                    index + 1,
                    self.end(self.codes[side], outcome)
                ),
            },
            Fault::Memory { event, object, offset, before, after } => {
                let byte = self.scalar(Scalar::integer(8), &[[before, after][side].word()]);
                let moment = match event.and_then(|index| outcome.trace.events.get(index)) {
                    Some(event) => format!("at {}", self.event(event)),
                    None => "on return".to_owned(),
                };
                format!("{moment}, the byte at {} is {byte}", self.place(object, offset))
            }
            Fault::Freed(object) => format!("{} {}", ["keeps", "frees"][side], self.name(object)),
        }
    }

    fn end(&self, code: &Code<'_>, outcome: &Outcome) -> String {
        match (&outcome.end, outcome.last_op) {
            (Ok(words), Some(op)) if !words.is_empty() => match *code.ir.operands(op) {
                [value] => format!("returns {}", self.typed(code.ir.type_of(value), words)),
                _ => format!(
                    "returns {}",
                    self.value(&vec![Scalar::integer(64); words.len()], words)
                ),
            },
            (Ok(_), _) => "returns".to_owned(),
            (Err(halt @ Halt::Undefined(_)), Some(op)) => {
                format!("{halt}, at {}", describe_op(code, op))
            }
            (Err(halt), _) => halt.to_string(),
        }
    }

    fn event(&self, event: &Event) -> String {
        let arguments: Vec<_> =
            event.arguments.iter().map(|given| self.typed(given.ty, &given.words)).collect();
        format!("{}({})", event.name, arguments.join(", "))
    }

    fn typed(&self, ty: Type, words: &[Word]) -> String {
        let code = self.codes[0];
        format!("{} {}", code.ir.describe_type(ty), self.value(&code.scalars(ty), words))
    }

    fn value(&self, scalars: &[Scalar], mut words: &[Word]) -> String {
        let next = |&scalar: &Scalar| Some(self.scalar(scalar, words.split_off(..scalar.words())?));
        let parts: Vec<_> = scalars.iter().map_while(next).collect();
        if let [only] = &parts[..] { only.clone() } else { format!("<{}>", parts.join(", ")) }
    }

    fn scalar(&self, scalar: Scalar, words: &[Word]) -> String {
        if words.iter().any(|word| word.quality == Quality::Poison) {
            return "poison".to_owned();
        }
        if words.iter().any(|word| word.has_undef()) {
            return "undef".to_owned();
        }
        match (scalar.kind, scalar.bits, words) {
            (ScalarKind::Pointer, _, &[pointer]) => self.pointer(pointer),
            (ScalarKind::Integer, 1, [word]) => (word.bits != 0).to_string(),
            (ScalarKind::Integer, bits, [word]) => {
                ((word.bits << (64 - bits)) as i64 >> (64 - bits)).to_string()
            }
            (ScalarKind::Float, 32, [word]) => {
                Float::from_bits(FloatFormat::Single, word.bits.into()).to_string()
            }
            (ScalarKind::Float, 64, [word]) => {
                Float::from_bits(FloatFormat::Double, word.bits.into()).to_string()
            }
            _ => words.iter().rev().fold("0x".to_owned(), |mut text, word| {
                let _ = write!(text, "{:016x}", word.bits);
                text
            }),
        }
    }

    fn pointer(&self, pointer: Word) -> String {
        match self.memory.resolve(pointer).filter(|_| !pointer.object.is_local()) {
            Some((object, found)) if object.storage() == Storage::Input && found.origin == 0 => {
                format!(
                    "{} (of {} bytes)",
                    self.place(object, pointer.bits.wrapping_sub(found.base)),
                    found.size
                )
            }
            Some((object, found)) => self.place(object, pointer.bits.wrapping_sub(found.base)),
            None if pointer.object.is_local() => self.name(pointer.object),
            None if pointer.bits == 0 => "null".to_owned(),
            None => format!("{:#x}", pointer.bits),
        }
    }

    fn place(&self, object: Object, offset: u64) -> String {
        let origin =
            self.memory.get(object).filter(|_| !object.is_local()).map_or(0, |found| found.origin);
        match offset.wrapping_sub(origin) as i64 {
            0 => self.name(object),
            distance => format!("{}{distance:+}", self.name(object)),
        }
    }

    fn name(&self, object: Object) -> String {
        match (object.storage(), self.memory.get(object).and_then(|found| found.symbol)) {
            (Storage::Stack, _) => "a stack object".to_owned(),
            (Storage::Heap, _) => "a heap object".to_owned(),
            (_, Some(symbol)) => symbol.to_string(),
            _ => format!(
                "buffer{}",
                self.memory.all(Storage::Input).iter().filter(|&&other| other <= object).count()
            ),
        }
    }
}

fn list(lines: &mut Vec<String>, mut items: impl Iterator<Item = String>) {
    lines.extend(items.by_ref().take(MOST_LISTED));
    if let more @ 1.. = items.count() {
        lines.push(format!("and {more} more"));
    }
}

fn describe_op(code: &Code<'_>, op: Op) -> String {
    let name = code.ir.op_name(op);
    match code.ir.results(op).first().map(|&result| code.ir.label(result)) {
        None | Some(Label::None) => format!("`{name}`"),
        Some(label) => format!("`%{label} = {name}`"),
    }
}
