//! Calls to functions that are known only by what they promise.
//!
//! A call with side effects is an *event*. Both functions must have the same events, so what the
//! callee does is an unknown function of the event's index. Any other call may be merged or removed,
//! and answers by its arguments.

use phiral_sdk::Name;
use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::semantics::{Conduct, Scalar, ScalarKind, Statement, scalars_of};

use super::{Run, Shown, Write, is_local};
use crate::world::World;

pub(crate) struct Call<'t> {
    pub(crate) name: &'static str,
    pub(crate) promises: Vec<Name>,
    pub(crate) conduct: Conduct,
    pub(crate) is_event: bool,
    pub(crate) guard: Term<'t>,
    /// How many events came before it.
    pub(crate) index: Term<'t>,
    pub(crate) arguments: Vec<Lane<'t>>,
    /// How many writes came before it.
    pub(crate) writes: usize,
    /// The stack objects that it may know of, and whether each is alive.
    pub(crate) escaped: Vec<Term<'t>>,
    pub(crate) alive: Vec<Term<'t>>,
    /// Whether the callee does each thing that it may.
    deeds: Vec<(Conduct, Term<'t>)>,
}

impl<'t> Call<'t> {
    /// Whether the call is made, and the callee does one of `deeds`.
    pub(crate) fn does(&self, deeds: Conduct) -> Term<'t> {
        let wanted = self.deeds.iter().filter(|deed| deeds.contains(deed.0));
        self.guard & wanted.fold(self.guard.like(0), |any, deed| any | deed.1)
    }

    /// Whether the callee writes, or else reads, some of `object`.
    pub(crate) fn reaches(&self, world: &World<'t>, object: Term<'t>, writes: bool) -> Term<'t> {
        let (arguments, other) = match writes {
            true => (Conduct::WRITES_ARGUMENTS, Conduct::WRITES_OTHER),
            false => (Conduct::READS_ARGUMENTS, Conduct::READS_OTHER),
        };
        let is_known =
            !is_local(object) | world.any(self.escaped.iter().map(|it| it.equals(object)));
        let pointers = self.arguments.iter().filter(|lane| !lane.object.is(0));
        let is_passed = world.any(pointers.map(|lane| lane.object.equals(object)));
        is_known & (self.does(other) | self.does(arguments) & is_passed)
    }
}

impl<'t> Run<'_, 't> {
    pub(super) fn call(
        &mut self,
        statement: &Statement,
        arguments: &[Lane<'t>],
        results: &mut [Lane<'t>],
    ) {
        let conduct = Conduct::from_bits_truncate(statement.number);
        arguments.iter().for_each(|&argument| self.escape(argument));
        let has_effects = Conduct::WRITES | Conduct::UNWINDS | Conduct::DIVERGES;
        let mut call = Call {
            name: statement.text(),
            promises: statement.texts.iter().skip(1).copied().collect(),
            conduct,
            is_event: conduct.intersects(has_effects) || !conduct.contains(Conduct::RETURNS),
            guard: self.guard,
            index: self.events,
            arguments: arguments.to_vec(),
            writes: self.writes.len(),
            escaped: self.escaped(),
            alive: self.locals.iter().filter(|it| it.has_escaped).map(|it| it.alive).collect(),
            deeds: Vec::new(),
        };
        self.shown.push((self.guard, Shown::Call(self.calls.len())));
        if !self.conduct.contains(Conduct::READS | Conduct::WRITES) {
            self.doubt("what the function promises of memory is not held against its callees");
        }
        let (name, key) = if call.is_event { self.event(&mut call) } else { self.question(&call) };
        let types = self.ir.results(self.op).iter().map(|&result| self.ir.type_of(result));
        let scalars =
            Vec::from_iter(types.filter_map(|ty| scalars_of(self.ir, self.op, ty)).flatten());
        for (position, result) in results.iter_mut().enumerate() {
            let kind = scalars.get(position).map_or(ScalarKind::Pointer, |scalar| scalar.kind);
            let scalar = Scalar { kind, ..Scalar::integer(result.bits.width()) };
            *result = self.world.lane(&format!("result {position} of {name}"), scalar, &[key], 32);
            if kind == ScalarKind::Pointer {
                result.object = self.outer(result.object, &call.escaped);
            }
        }
        self.calls.push(call);
    }

    /// Gives the name and the key of the answer.
    fn event(&mut self, call: &mut Call<'t>) -> (String, Term<'t>) {
        let passed_on = Conduct::FREES | Conduct::UNWINDS | Conduct::DIVERGES;
        let allowed = call.conduct & (self.conduct | !passed_on);
        for deed in (Conduct::READS | Conduct::WRITES | passed_on).iter() {
            let is_done = self.world.unknown(&format!("deed {}", deed.bits()), 1, &[call.index]);
            match allowed.contains(deed) {
                true => call.deeds.push((deed, is_done)),
                false => self.undefined_if(is_done, "a callee does what is promised not to happen"),
            }
        }
        if call.conduct.intersects(Conduct::WRITES) {
            self.writes.push(Write::Call(self.calls.len()));
        } else {
            self.doubt("a callee that writes nothing may be called less often");
        }
        self.events = self.events + self.guard.resize(self.events.width(), false);
        let leaves =
            call.deeds.iter().filter(|it| (Conduct::UNWINDS | Conduct::DIVERGES).contains(it.0));
        self.guard = self.guard & !self.world.any(leaves.map(|deed| deed.1));
        if !call.conduct.contains(Conduct::RETURNS) {
            self.undefined_if(self.world.truth(true), "a `noreturn` call returns");
        }
        ("an event".to_owned(), call.index)
    }

    /// The same for a call without side effects.
    fn question(&mut self, call: &Call<'t>) -> (String, Term<'t>) {
        let reads = call.conduct.intersects(Conduct::READS);
        let mut key = if reads { self.version() } else { self.world.truth(false) };
        for &Lane { bits, poison, object } in &call.arguments {
            let whole = bits.concat(object);
            key = key.concat(poison).concat(poison.select(whole.like(0), whole));
            let is_vague = poison | self.world.truth(self.world.has_undef(bits));
            self.doubt_if(is_vague, "a callee may answer otherwise for a refined argument");
        }
        if reads {
            self.doubt("which memory a callee reads is not modelled");
        }
        let name = format!("{} {}", call.name, (call.conduct & Conduct::READS).bits());
        if call.conduct.contains(Conduct::FAILS) {
            let fails = self.world.unknown(&format!("failure of {name}"), 1, &[key]);
            self.undefined_if(fails, "a callee has undefined behaviour");
        }
        (name, key)
    }
}
