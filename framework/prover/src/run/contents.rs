//! What memory holds: at first anything, and then what a list of guarded writes leaves.

use phiral_sdk::semantics::arithmetic::{Lane, Primitive, Term};
use phiral_sdk::semantics::{Conduct, Scalar, ScalarKind};
use rustc_hash::FxHashSet;

use super::blocks::Values;
use super::objects::{candidates, is_constant, is_global, is_local};
use super::ops::Subject;
use super::{Outcome, Run};

/// A longer fill or copy is one write, and a shorter one a write for each byte.
const MOST_SPELLED: u64 = 64;
/// Reading a long copy reads what came before it, so their number bounds a recursion.
const MOST_COPIES: usize = 8;
const MOST_WRITES: usize = 2_000;

/// A byte, which may be a part of a pointer.
const BYTE: Scalar = Scalar { kind: ScalarKind::Pointer, ..Scalar::integer(8) };

/// Addresses and lengths have 64 bits here.
#[derive(Clone)]
pub(crate) enum Write<'t> {
    Byte {
        guard: Term<'t>,
        object: Term<'t>,
        address: Term<'t>,
        byte: Lane<'t>,
    },
    Range {
        guard: Term<'t>,
        object: Term<'t>,
        start: Term<'t>,
        length: Term<'t>,
        source: Source<'t>,
    },
    /// What the call at this position in [`Run::calls`] writes.
    Call(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'t> {
    Byte(Lane<'t>),
    Undef,
    Copy { object: Term<'t>, start: Term<'t> },
}

fn address(pointer: Lane<'_>, offset: usize) -> Term<'_> {
    let start = pointer.bits.resize(64, false);
    start + start.like(offset as u64)
}

impl<'t> Run<'_, 't> {
    /// Checks an access, and tells whether its object is outside its lifetime.
    fn access(&mut self, pointer: Lane<'t>, length: Term<'t>, writes: bool) -> Term<'t> {
        let (world, object, width) = (self.world, pointer.object, pointer.bits.width());
        let (happens, bounds) = (!length.is_zero(), self.bounds(object, width));
        let fits =
            length.fits(width, false) & bounds.holds(pointer.bits, length.resize(width, false));
        self.undefined_if(happens & !fits, "an access is out of bounds");
        self.doubt_located(pointer);

        let freed_by = |call: &super::Call<'t>| {
            call.does(Conduct::FREES) & world.unknown("freed", 1, &[call.index, object])
        };
        let is_freed =
            world.any(self.calls.iter().map(freed_by)) & !is_global(object) & !is_local(object);
        self.undefined_if(happens & is_freed, "an access to memory that was freed");
        self.doubt_if(happens & is_freed, "a callee may free memory that is accessed after it");

        let (of_arguments, of_others) = match writes {
            true => (Conduct::WRITES_ARGUMENTS, Conduct::WRITES_OTHER),
            false => (Conduct::READS_ARGUMENTS, Conduct::READS_OTHER),
        };
        let passed = self.arguments.iter().filter(|_| object.as_constant().is_none());
        let is_passed = world.any(passed.map(|argument| argument.object.equals(object)));
        let may = |flag| world.truth(self.conduct.contains(flag));
        let is_allowed = is_passed.select(may(of_arguments), may(of_others)) | is_local(object);
        let is_forbidden = happens & !is_allowed & !is_constant(object);
        if writes {
            self.undefined_if(is_forbidden, "a write breaks the function's promise");
        } else if !(self.guard & is_forbidden).is(0) {
            // Such a read is harmless in itself, and gives poison unless it follows a write.
            let reason = "a read that the function promises not to observe is not modelled";
            self.promises.push((self.guard & is_forbidden, reason.to_owned()));
        }

        let is_dead = world.any(self.locals.iter().map(|it| !it.alive & it.object.equals(object)));
        if writes {
            self.undefined_if(happens & is_constant(object), "writing to a constant");
            self.undefined_if(happens & is_dead, "writing a stack object outside its lifetime");
        }
        is_dead
    }

    /// Finds what the constant globals among the candidates for `object` hold.
    fn learn_constants(&mut self, object: Term<'t>) -> Outcome<()> {
        let candidates = candidates(object);
        for (global, symbol, size) in self.globals.clone() {
            if !is_constant(global).is(1) {
                continue;
            }
            if candidates.contains(&global) && !self.constants.contains_key(&global.position()) {
                let (guard, cuts) = (self.guard, self.cuts.len());
                let bytes = self.perform(Subject::Global(symbol), &[], &Values::default())?.results;
                self.guard = guard;
                self.cuts.truncate(cuts);
                self.constants.insert(
                    global.position(),
                    (bytes.len() as u64 <= size && !bytes.is_empty()).then_some(bytes),
                );
            }
            let is_known =
                candidates.contains(&global) && self.constants[&global.position()].is_some();
            if !is_known {
                self.doubt_if(
                    object.equals(global),
                    format!("the contents of {symbol} are not modelled"),
                );
            }
        }
        Ok(())
    }

    pub(super) fn load(&mut self, pointer: Lane<'t>, bytes: &mut [Lane<'t>]) -> Outcome<()> {
        let is_dead = self.access(pointer, self.world.terms.int(64, bytes.len() as u64), false);
        self.learn_constants(pointer.object)?;
        let implied = conjuncts(self.guard);
        for (offset, byte) in bytes.iter_mut().enumerate() {
            self.check_writes()?;
            let place = (pointer.object, address(pointer, offset));
            let (found, is_blank) = self.read_under(&implied, place, self.writes.len());
            self.doubt_if(is_blank, "it reads a stack object before it is written");
            *byte = found.poison_if(is_dead);
        }
        Ok(())
    }

    pub(crate) fn check_writes(&self) -> Outcome<()> {
        if self.writes.len() > MOST_WRITES {
            Err("it is too large to prove".to_owned())
        } else {
            self.check_size()
        }
    }

    pub(super) fn store(&mut self, pointer: Lane<'t>, bytes: &[Lane<'t>]) {
        self.access(pointer, self.world.terms.int(64, bytes.len() as u64), true);
        for (offset, &byte) in bytes.iter().enumerate() {
            self.escape(byte);
            let (guard, object) = (self.guard, pointer.object);
            self.writes.push(Write::Byte {
                guard,
                object,
                address: address(pointer, offset),
                byte,
            });
        }
    }

    fn spelled(length: Term<'t>) -> Option<usize> {
        Some(length.as_constant()?.to_u64().filter(|&length| length <= MOST_SPELLED)? as usize)
    }

    fn write_range(&mut self, pointer: Lane<'t>, length: Term<'t>, source: Source<'t>) {
        let (guard, object, start) = (self.guard, pointer.object, address(pointer, 0));
        self.writes.push(Write::Range {
            guard,
            object,
            start,
            length: length.resize(64, false),
            source,
        });
    }

    pub(super) fn fill(&mut self, pointer: Lane<'t>, length: Term<'t>, byte: Lane<'t>) {
        if let Some(length) = Self::spelled(length) {
            return self.store(pointer, &vec![byte; length]);
        }
        self.access(pointer, length, true);
        self.write_range(pointer, length, Source::Byte(byte));
    }

    pub(super) fn copy(&mut self, to: Lane<'t>, length: Term<'t>, from: Lane<'t>) -> Outcome<()> {
        if let Some(length) = Self::spelled(length) {
            let mut bytes = vec![from; length];
            self.load(from, &mut bytes)?;
            self.store(to, &bytes);
            return Ok(());
        }
        let is_copy =
            |write: &&Write<'t>| matches!(write, Write::Range { source: Source::Copy { .. }, .. });
        if self.writes.iter().filter(is_copy).count() == MOST_COPIES {
            return Err("it has too many long copies".to_owned());
        }
        let is_dead = self.access(from, length, false);
        self.promises
            .push((self.guard & is_dead, "a copy from a dead object is not modelled".to_owned()));
        self.doubt_if(is_local(from.object), "it may copy a stack object before it is written");
        self.learn_constants(from.object)?;
        self.access(to, length, true);
        self.write_range(to, length, Source::Copy { object: from.object, start: address(from, 0) });
        Ok(())
    }

    pub(super) fn set_alive(&mut self, pointer: Lane<'t>, alive: bool) {
        for local in &mut self.locals {
            let applies = self.guard & !pointer.poison & local.object.equals(pointer.object);
            local.alive = applies.select(self.world.truth(alive), local.alive);
        }
        let (guard, object) =
            (self.guard & !pointer.poison & is_local(pointer.object), pointer.object);
        let (start, length) = (self.world.terms.int(64, 0), self.world.terms.int(64, -1));
        self.writes.push(Write::Range { guard, object, start, length, source: Source::Undef });
    }

    /// The byte at an address of an object, after the first `count` writes.
    pub(crate) fn read(&self, place: (Term<'t>, Term<'t>), count: usize) -> Lane<'t> {
        self.read_under(&FxHashSet::default(), place, count).0
    }

    /// The same where the guards at the positions in `implied` hold, and whether it was never set.
    fn read_under(
        &self,
        implied: &FxHashSet<u32>,
        (object, address): (Term<'t>, Term<'t>),
        count: usize,
    ) -> (Lane<'t>, Term<'t>) {
        let world = self.world;
        let holds = |guard: Term<'t>| {
            if implied.contains(&guard.position()) { world.truth(true) } else { guard }
        };
        let undef = || Lane::from(world.choose(self.role, ("blank", address.position()), 8, true));
        let mut layers = Vec::new();
        for (position, write) in self.writes[..count].iter().enumerate().rev() {
            let hits = match *write {
                Write::Byte { object: other, .. } | Write::Range { object: other, .. }
                    if object.equals(other).is(0) =>
                {
                    continue;
                }
                Write::Byte { guard, object: other, address: at, .. } => {
                    holds(guard) & object.equals(other) & address.equals(at)
                }
                Write::Range { guard, object: other, start, length, .. } => {
                    let is_within =
                        length.equals(length.like(-1)) | (address - start).less(length, false);
                    holds(guard) & object.equals(other) & is_within
                }
                Write::Call(call) => {
                    self.calls[call].reaches(world, object, true) & !is_constant(object)
                }
            };
            let byte = match *write {
                _ if hits.is(0) => continue,
                Write::Byte { byte, .. } | Write::Range { source: Source::Byte(byte), .. } => byte,
                Write::Range { source: Source::Undef, .. } => undef(),
                Write::Range { start, source: Source::Copy { object, start: from }, .. } => {
                    self.read((object, from + (address - start)), position)
                }
                Write::Call(call) => {
                    let call = &self.calls[call];
                    let byte =
                        world.lane("written memory", BYTE, &[call.index, object, address], 32);
                    Lane { object: self.outer(byte.object, &call.escaped), ..byte }
                }
            };
            layers.push((hits, byte, matches!(write, Write::Range { source: Source::Undef, .. })));
            if hits.is(1) {
                break;
            }
        }
        let is_covered = layers.last().is_some_and(|last| last.0.is(1));
        let first = match is_local(object) {
            is_local if is_covered => (layers[0].1, is_local),
            is_local if is_local.is(0) => (self.initial(object, address), is_local),
            is_local => (Lane::either(is_local, undef(), self.initial(object, address)), is_local),
        };
        layers.into_iter().rev().fold(first, |(older, was_blank), (hits, byte, is_blank)| {
            (Lane::either(hits, byte, older), hits.select(world.truth(is_blank), was_blank))
        })
    }

    /// What an object from outside holds on entry.
    fn initial(&self, object: Term<'t>, address: Term<'t>) -> Lane<'t> {
        let mut byte =
            self.world.lane("memory", BYTE, &[object, address], super::objects::OUTER_BITS);
        for global in candidates(object) {
            let Some(Some(bytes)) = self.constants.get(&global.position()) else { continue };
            let offset = address - self.place(global).base;
            let known =
                offset.as_constant().and_then(|offset| bytes.get(offset.to_u64()? as usize));
            let pick = |other, (at, &byte): (usize, &Lane<'t>)| {
                Lane::either(offset.equals(offset.like(at as u64)), byte, other)
            };
            let held =
                known.copied().unwrap_or_else(|| bytes.iter().enumerate().fold(bytes[0], pick));
            byte = Lane::either(object.equals(global), held, byte);
        }
        byte
    }

    /// A number that is the same only where memory is, as far as anything else can see.
    pub(super) fn version(&self) -> Term<'t> {
        let is_hidden =
            |object| self.locals.iter().any(|it| it.object == object && !it.has_escaped);
        self.writes.iter().fold(self.world.terms.int(64, 0), |version, write| {
            let byte = |byte: Lane<'t>| vec![byte.bits, byte.poison, byte.object];
            let parts = match *write {
                Write::Byte { object, .. } | Write::Range { object, .. } if is_hidden(object) => {
                    return version;
                }
                Write::Byte { guard, object, address, byte: it } => {
                    [vec![guard, object, address], byte(it)].concat()
                }
                Write::Range { guard, object, start, length, source } => {
                    let source = match source {
                        Source::Byte(it) => byte(it),
                        Source::Undef => Vec::new(),
                        // What a copy brings is not described, so no other run shares this version.
                        Source::Copy { .. } => {
                            vec![self.world.unknown(&format!("{:?}", self.role), 64, &[])]
                        }
                    };
                    [vec![guard, object, start, length], source].concat()
                }
                Write::Call(call) => vec![self.calls[call].guard, self.calls[call].index],
            };
            self.world.unknown("version", 64, &[parts.into_iter().fold(version, Term::concat)])
        })
    }
}

/// The positions of some truths that hold wherever `guard` does.
fn conjuncts(guard: Term<'_>) -> FxHashSet<u32> {
    let (mut pending, mut found) = (vec![guard], FxHashSet::default());
    while let Some(truth) = pending.pop() {
        if found.insert(truth.position()) {
            pending.extend(truth.matches::<2>(Primitive::And).into_iter().flatten());
        }
    }
    found
}
