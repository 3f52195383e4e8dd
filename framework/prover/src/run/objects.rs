//! Objects, and where they lie.
//!
//! An object is a number. Zero is none, the next few thousand are constant, as many more are other
//! globals, and bit 16 marks one on the function's own stack. Where each lies is unknown.

use phiral_sdk::Symbol;
use phiral_sdk::Traits;
use phiral_sdk::semantics::arithmetic::{Lane, Primitive, Term};
use phiral_sdk::semantics::{Bounds, Global, SemanticsTable};
use rustc_hash::FxHashSet;

use super::{Outcome, Run};

/// How many bits an object from outside the function has.
pub(crate) const OUTER_BITS: u32 = 16;
const FIRST_VARIABLE: u32 = 1 << 13;

pub(crate) struct Local<'t> {
    pub(crate) object: Term<'t>,
    pub(crate) alive: Term<'t>,
    /// Whether anything but the function's own accesses may know of it.
    pub(crate) has_escaped: bool,
    name: String,
}

pub(crate) fn is_local(object: Term<'_>) -> Term<'_> {
    object.extract(OUTER_BITS, 1)
}

pub(super) fn is_constant(object: Term<'_>) -> Term<'_> {
    object.less(object.like(FIRST_VARIABLE), false)
}

pub(super) fn is_global(object: Term<'_>) -> Term<'_> {
    object.less(object.like(2 * FIRST_VARIABLE), false)
}

/// The objects that `object` is chosen from.
pub(super) fn candidates(object: Term<'_>) -> Vec<Term<'_>> {
    let (mut pending, mut seen, mut found) = (vec![object], FxHashSet::default(), Vec::new());
    while let Some(term) = pending.pop() {
        match term.matches(Primitive::Select) {
            _ if !seen.insert(term.position()) => {}
            Some([_, first, second]) => pending.extend([first, second]),
            None => found.push(term),
        }
    }
    found
}

impl<'t> Run<'_, 't> {
    pub(crate) fn place(&self, object: Term<'t>) -> Bounds<'t> {
        let part = |name| {
            object
                .is_zero()
                .select(self.world.terms.int(64, 0), self.world.unknown(name, 64, &[object]))
        };
        Bounds { base: part("base"), size: part("size") }
    }

    pub(super) fn bounds(&mut self, object: Term<'t>, width: u32) -> Bounds<'t> {
        let whole = self.place(object);
        let [base, size] = [whole.base, whole.size].map(|term| term.resize(width, false));
        if !self.objects.contains(&(object, width)) {
            self.objects.push((object, width));
            let fits = whole.base.fits(width, false) & whole.size.fits(width, false);
            self.axioms.push(fits & !size.sign() & !base.add_overflows(size, false));
        }
        Bounds { base, size }
    }

    /// A pointer to the start of `object`, whose alignment has the logarithm `align`.
    fn establish(&mut self, object: u32, size: Term<'t>, align: u32, guard: Term<'t>) -> Lane<'t> {
        let object = self.world.terms.int(32, object);
        let bounds = self.bounds(object, size.width());
        let is_aligned = (bounds.base & size.like((1_u64 << align.min(63)) - 1)).is_zero();
        self.axioms.push(!guard | !bounds.base.is_zero() & is_aligned & bounds.size.equals(size));
        Lane { object, ..bounds.base.into() }
    }

    fn global(&self, symbol: Symbol) -> Option<Global> {
        let ir = self.ir.definition(symbol)?;
        if ir.declared_traits(ir.op()).contains(Traits::FUNCTION) {
            return Some(Global { size: 1, align: 1, constant: true, initialized: false });
        }
        ir.interface::<SemanticsTable>(ir.op_name(ir.op()).dialect())?.global(&ir, ir.op())
    }

    pub(super) fn address_of(
        &mut self,
        symbol: Symbol,
        width: u32,
        align: u32,
    ) -> Outcome<Lane<'t>> {
        let global =
            self.global(symbol).ok_or_else(|| format!("the symbol {symbol} is not modelled"))?;
        // Two modules share a global only if they agree on what it is.
        let serial =
            self.world.serial("global", format!("{symbol} {} {}", global.size, global.constant));
        let total = self.globals.iter().fold(global.size, |sum, it| sum.saturating_add(it.2));
        if serial >= FIRST_VARIABLE || total >> width.saturating_sub(3).min(63) != 0 {
            return Err("its globals are too many or too large".to_owned());
        }
        let object = if global.constant { serial } else { FIRST_VARIABLE + serial };
        let size = self.world.terms.int(width, global.size);
        let pointer = self.establish(object, size, align, self.world.truth(true));
        if !self.globals.iter().any(|known| known.0 == pointer.object) {
            self.globals.push((pointer.object, symbol, global.size));
        }
        Ok(pointer)
    }

    /// Stack objects that are alike in both functions are taken to be the same, in their order.
    pub(super) fn allocate(&mut self, size: Term<'t>, align: u32) -> Outcome<Lane<'t>> {
        if self.world.terms.cone([size]).into_iter().any(|it| self.world.chooser(it).is_some()) {
            return Err("the size of a stack object depends on a choice".to_owned());
        }
        let op = if self.prover.shares_handles { self.op.raw() } else { 0 };
        let name = format!("{op} {} {align}", size.position());
        let earlier = self.locals.iter().filter(|local| local.name == name).count();
        let serial = self.world.serial("local", format!("{name} {earlier}"));
        // No object is as large as half of all memory.
        self.undefined_if(size.sign(), "a stack object is too large");
        let pointer =
            self.establish(1 << OUTER_BITS | serial, size, align, self.guard & !size.sign());
        let alive = self.world.truth(true);
        self.locals.push(Local { object: pointer.object, alive, has_escaped: false, name });
        Ok(pointer)
    }

    /// Lets callees and numbers reach the stack object that `lane` may point to.
    pub(super) fn escape(&mut self, lane: Lane<'t>) {
        let (candidates, mut any) = (candidates(lane.object), false);
        for local in self.locals.iter_mut().filter(|local| candidates.contains(&local.object)) {
            (local.has_escaped, any) = (true, true);
        }
        if any {
            self.doubt("the outcome may depend on where stack objects lie");
        }
    }

    pub(super) fn escaped(&self) -> Vec<Term<'t>> {
        self.locals.iter().filter(|local| local.has_escaped).map(|local| local.object).collect()
    }

    /// Any object that the outside may know of, as the 32 bits of `unknown` say.
    pub(super) fn outer(&self, unknown: Term<'t>, escaped: &[Term<'t>]) -> Term<'t> {
        let outer = unknown.resize(OUTER_BITS, false).resize(32, false);
        escaped.iter().fold(outer, |other, &local| unknown.equals(local).select(local, other))
    }

    /// The object at `address`, which is asked for if `condition` holds.
    pub(super) fn locate(&mut self, condition: Term<'t>, address: Term<'t>) -> Term<'t> {
        let owner = self.world.unknown("owner", 32, &[address.resize(64, false)]);
        let object = address.is_zero().select(owner.like(0), self.outer(owner, &self.escaped()));
        if !condition.is(0) {
            self.located.push((self.guard & condition & !address.is_zero(), object));
        }
        object
    }

    /// Whether `object` may be only a guess from a number.
    pub(crate) fn is_located(&self, object: Term<'t>) -> Term<'t> {
        self.world.any(self.located.iter().map(|&(guard, located)| guard & located.equals(object)))
    }

    pub(super) fn doubt_located(&mut self, pointer: Lane<'t>) {
        if pointer.object.as_constant().is_none() {
            self.doubt_if(
                self.is_located(pointer.object),
                "it uses a pointer that was made from a number",
            );
        }
    }
}
