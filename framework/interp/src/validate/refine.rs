//! Whether one run refines another.
//!
//! The run before the pass knows which of its bits another execution could have changed. The run
//! after the pass is one real execution. So a difference in any other bit is a true fault.

use std::collections::BTreeSet;

use phiral_sdk::semantics::raw::CHOICE;
use phiral_sdk::semantics::{Cell, Object, Quality, Storage, Word};

use super::Outcome;
use super::environment::{Event, Snapshot};
use super::inputs::Inputs;
use crate::Halt;
use crate::memory::{Allocation, Memory};
use crate::pages::Pages;

const IDENTITY: &str = "the outcome depends on where objects are allocated";

/// What a fault is in.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    /// How the function ends.
    End,
    /// The event at this position.
    Event(usize),
    Output,
    /// A byte, at an event or else at the end.
    Memory {
        event: Option<usize>,
        object: Object,
        offset: u64,
        before: Cell,
        after: Cell,
    },
    /// An object that only the second run has freed.
    Freed(Object),
}

pub(super) enum Difference {
    Wrong(Fault),
    /// It may be no fault, for this reason.
    Undecided(&'static str),
}

pub(super) struct Comparison<'a> {
    memory: &'a mut Memory,
    inputs: &'a mut Inputs,
    /// Set by a difference in loose bits, after which the search for a true fault goes on.
    differs_by_choice: bool,
    /// The objects whose contents are still to be compared, and all that ever were.
    pending: Vec<(Object, Object)>,
    paired: BTreeSet<(Object, Object)>,
}

type Snapshots<'a> = (&'a Snapshot, &'a Snapshot);

impl<'a> Comparison<'a> {
    pub(super) fn new(memory: &'a mut Memory, inputs: &'a mut Inputs) -> Self {
        Self {
            memory,
            inputs,
            differs_by_choice: false,
            pending: Vec::new(),
            paired: BTreeSet::new(),
        }
    }

    /// The first run must have ended well, and the second well, in undefined behaviour or never.
    pub(super) fn runs(mut self, before: &Outcome, after: &Outcome) -> Result<(), Difference> {
        let (expected, actual) = (&before.trace.events, &after.trace.events);
        for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
            self.event(index, expected, actual)?;
        }
        let wrong = |fault| Err(Difference::Wrong(fault));
        if matches!(after.end, Err(Halt::Undefined(_) | Halt::Endless)) {
            return wrong(Fault::End);
        }
        if expected.len() != actual.len() {
            return wrong(Fault::Event(expected.len().min(actual.len())));
        }
        if before.trace.output != after.trace.output {
            return wrong(Fault::Output);
        }
        match (&before.end, &after.end) {
            (Ok(expected), Ok(actual)) => {
                let memories = (&before.memory, &after.memory);
                self.values(expected, actual, memories, true, Fault::End)?;
                self.pair_changed(memories, |_| true);
                self.contents(memories, None)?;
            }
            (expected, actual) if expected != actual => return wrong(Fault::End),
            _ => {}
        }
        if self.differs_by_choice { Err(Difference::Undecided(CHOICE)) } else { Ok(()) }
    }

    fn event(&mut self, index: usize, before: &Event, after: &Event) -> Result<(), Difference> {
        if before.name != after.name || before.arguments.len() != after.arguments.len() {
            return Err(Difference::Wrong(Fault::Event(index)));
        }
        if before.printed != after.printed {
            return Err(Difference::Wrong(Fault::Output));
        }
        let memories = (&before.memory, &after.memory);
        for (expected, actual) in before.arguments.iter().zip(&after.arguments) {
            self.values(
                &expected.words,
                &actual.words,
                memories,
                expected.read,
                Fault::Event(index),
            )?;
        }
        self.pair_changed(memories, |object| {
            if object.storage() == Storage::Global {
                before.sees_globals
            } else {
                before.sees_inputs
            }
        });
        self.contents(memories, Some(index))
    }

    fn pair(&mut self, before: Object, after: Object) {
        if before != Object::NONE && self.paired.insert((before, after)) {
            self.pending.push((before, after));
        }
    }

    fn pair_changed(&mut self, (before, after): Snapshots<'_>, is_seen: impl Fn(Object) -> bool) {
        for &object in before.keys().chain(after.keys()).rev() {
            if !object.is_local() && is_seen(object) {
                self.pair(object, object);
            }
        }
    }

    /// Compares two values, and if `followed`, pairs the objects that they point to.
    fn values(
        &mut self,
        before: &[Word],
        after: &[Word],
        memories: Snapshots<'_>,
        followed: bool,
        fault: Fault,
    ) -> Result<(), Difference> {
        if before.len() != after.len() {
            return Err(Difference::Wrong(fault));
        }
        for (&expected, &actual) in before.iter().zip(after) {
            let (old, new) = (relative(expected, memories.0), relative(actual, memories.1));
            if self.word(old, new, fault)? && followed {
                self.pair(
                    expected.object,
                    if expected.object.is_local() { actual.object } else { expected.object },
                );
            }
        }
        Ok(())
    }

    /// Whether both are definite and alike, so that what they point to must be alike too.
    fn word(&mut self, before: Word, after: Word, fault: Fault) -> Result<bool, Difference> {
        if before.quality == Quality::Poison {
            return Ok(false);
        }
        let undef = |word: Word| if word.quality == Quality::Undef { word.loose } else { 0 };
        let differing = match after.quality {
            Quality::Poison if before.quality == Quality::MaybePoison => u64::MAX,
            Quality::Poison => return Err(Difference::Wrong(fault)),
            _ => ((before.bits ^ after.bits) | undef(after)) & !undef(before),
        };
        if before.is_exact() && (before.object.is_local() || after.object.is_local()) {
            let alike = before.object.is_local() && after.object.is_local() && differing == 0;
            return if alike { Ok(true) } else { Err(Difference::Undecided(IDENTITY)) };
        }
        if differing & !before.loose != 0 && before.quality != Quality::MaybePoison {
            return Err(Difference::Wrong(fault));
        }
        self.differs_by_choice |= differing != 0;
        Ok(before.is_exact())
    }

    /// Compares the objects that are paired, and the local ones that they point to.
    fn contents(
        &mut self,
        memories: Snapshots<'_>,
        event: Option<usize>,
    ) -> Result<(), Difference> {
        while let Some((old, new)) = self.pending.pop() {
            let (before, after) = (memories.0.get(&old), memories.1.get(&new));
            if before.map_or(old.is_local(), |found| !found.alive) {
                continue;
            }
            if old.is_local() && before.map(|found| found.size) != after.map(|found| found.size) {
                return Err(Difference::Undecided(IDENTITY));
            }
            if after.is_some_and(|found| !found.alive) {
                return Err(Difference::Wrong(Fault::Freed(old)));
            }
            for offset in written_offsets(before, after) {
                let (before, after) =
                    (self.cell(old, before, offset), self.cell(new, after, offset));
                self.byte(
                    before,
                    after,
                    Fault::Memory { event, object: old, offset, before, after },
                )?;
            }
        }
        self.paired.clear();
        Ok(())
    }

    fn cell(&mut self, object: Object, image: Option<&Allocation>, offset: u64) -> Cell {
        match image {
            Some(image) if let Some(cell) = image.written.get(offset) => cell,
            Some(image) if object.is_local() => image.blank_cell(),
            _ => self.inputs.initial(self.memory, object, offset),
        }
    }

    fn byte(&mut self, before: Cell, mut after: Cell, fault: Fault) -> Result<(), Difference> {
        if before.poison == 0xff {
            return Ok(());
        }
        if before.object.is_local() && after.object.is_local() && after.poison == 0 {
            // One byte of an arbitrary address says nothing, but what it points to does.
            if before.word().is_exact() && before.object.storage() == Storage::Heap {
                self.pair(before.object, after.object);
            }
            return Ok(());
        }
        // Where the first has poison, the second may have anything.
        let kept = !before.poison;
        (after.poison, after.loose) = (after.poison & kept, after.loose & kept);
        after.bits = after.bits & kept | before.bits & !kept;
        self.word(Cell { poison: 0, ..before }.word(), after.word(), fault).map(drop)
    }
}

/// `word`, counted from the start of its object if that has an arbitrary address.
fn relative(word: Word, memory: &Snapshot) -> Word {
    if !word.object.is_local() {
        return word;
    }
    let offset = memory.get(&word.object).map_or(0, |found| word.bits.wrapping_sub(found.base));
    Word { bits: offset, ..word }
}

fn written_offsets(before: Option<&Allocation>, after: Option<&Allocation>) -> BTreeSet<u64> {
    let nothing = Pages::default();
    let [before, after] =
        [before, after].map(|image| image.map_or(&nothing, |image| &image.written));
    before.offsets_unlike(after).chain(after.offsets_unlike(before)).collect()
}
