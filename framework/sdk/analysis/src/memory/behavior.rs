//! All that one op may do to memory and to the flow of control.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use phiral_views::interfaces::{EffectKind, MemoryEffects};
use phiral_views::{Attr, Ir, Op, Traits, Use};

use super::Memory;

/// How many accesses in the regions of one op are told apart.
const MOST_INNER_ACCESSES: usize = 64;

/// Whether some memory may be read, and whether it may be written.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct ModRef {
    pub reads: bool,
    pub writes: bool,
}

phiral_views::impl_wire!(struct ModRef { reads, writes });

#[allow(missing_docs)]
impl ModRef {
    pub const NONE: Self = Self { reads: false, writes: false };
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };
    pub const BOTH: Self = Self { reads: true, writes: true };
}

impl BitOr for ModRef {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

impl BitOrAssign for ModRef {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for ModRef {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { reads: self.reads && other.reads, writes: self.writes && other.writes }
    }
}

/// Promises by which a dialect [tells accesses apart](Memory::are_disjoint).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Tags {
    /// The type of what is accessed.
    pub ty: Option<Attr>,
    /// The scopes that the access belongs to. They hold until they are declared anew.
    pub scopes: Option<Attr>,
    /// The scopes whose memory it leaves alone.
    pub disjoint_scopes: Option<Attr>,
}

phiral_views::impl_wire!(struct Tags { ty, scopes, disjoint_scopes });

/// A use of memory through one operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Access {
    /// The operand that points to it.
    pub site: Use,
    /// What happens to it.
    pub mod_ref: ModRef,
    /// How many bytes are touched from there on; none for any part of the object.
    pub size: Option<u64>,
    /// What the op promises of it.
    pub tags: Tags,
    /// Whether the op promises that this memory never changes.
    pub is_invariant: bool,
}

phiral_views::impl_wire!(struct Access { site, mod_ref, size, tags, is_invariant });

impl Access {
    /// An access to any part of what operand `index` of `op` points into.
    pub fn through(op: Op, index: usize, mod_ref: ModRef) -> Self {
        let site = Use { op, index: index as u32 };
        Self { site, mod_ref, size: None, tags: Tags::default(), is_invariant: false }
    }
}

/// All that an op may do. The default does nothing.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Behavior {
    /// What it does through its operands.
    pub accesses: Vec<Access>,
    /// What it does to any memory that other functions or threads can reach.
    pub shared: ModRef,
    /// What it promises of the shared memory that it touches.
    pub tags: Tags,
    /// What it does to state that no pointer reaches.
    pub hidden: ModRef,
    /// What it does to any memory, even where no pointer has escaped.
    pub anywhere: ModRef,
    /// Whether it may leave the function by unwinding.
    pub may_unwind: bool,
    /// Whether it may stop the program or never end.
    pub may_stop: bool,
    /// Whether it may end the life of shared memory, or let another thread do so.
    pub may_free: bool,
    /// Whether it writes nothing, and its results follow from its operands and what it reads.
    pub is_repeatable: bool,
    /// Whether it only checks its operands, and reads memory only on its way out if they fail.
    pub is_guard: bool,
    /// Whether the scopes of some [`Tags`] begin anew here.
    pub declares_scopes: bool,
}

phiral_views::impl_wire!(struct Behavior {
    accesses, shared, tags, hidden, anywhere, may_unwind, may_stop, may_free, is_repeatable,
    is_guard, declares_scopes
});

impl Behavior {
    /// That of a call of which nothing is known.
    pub fn unknown() -> Self {
        let (shared, hidden) = (ModRef::BOTH, ModRef::BOTH);
        Self { shared, hidden, may_unwind: true, may_stop: true, may_free: true, ..Self::default() }
    }

    /// What it does to memory of any kind.
    pub fn mod_ref(&self) -> ModRef {
        let elsewhere = self.shared | self.hidden | self.anywhere;
        self.accesses.iter().fold(elsewhere, |all, access| all | access.mod_ref)
    }

    /// Whether control is sure to come out of the op in the usual way.
    pub fn completes(&self) -> bool {
        !self.may_unwind && !self.may_stop
    }

    /// That of `op` without the ops inside it.
    pub(super) fn of(ir: &Ir, op: Op) -> Self {
        let stated = ir.op_interface::<dyn Memory>(op).and_then(|it| it.behavior(ir, op));
        stated.unwrap_or_else(|| Self::from_effects(ir, op))
    }

    fn from_effects(ir: &Ir, op: Op) -> Self {
        let stated = ir.op_interface::<dyn MemoryEffects>(op).and_then(|it| it.effects(ir, op));
        let has_regions = !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED);
        let is_stated = stated.is_some() && !has_regions;
        let effects = match stated {
            _ if has_regions && !ir.has(op, Traits::RECURSIVE_EFFECTS) => ir.effects(op),
            None if has_regions || only_passes_control(ir, op) => Some(Vec::new()),
            None => ir.effects(op),
            stated => stated,
        };
        let Some(effects) = effects else { return Self::unknown() };
        let mut behavior = Self { is_repeatable: is_stated, ..Self::default() };
        for effect in effects {
            behavior.is_repeatable &= effect.kind == EffectKind::Read;
            behavior.may_free |= effect.kind == EffectKind::Free;
            let mod_ref = match effect.kind {
                EffectKind::Allocate => continue,
                EffectKind::Read => ModRef::READ,
                _ => ModRef::WRITE,
            };
            match ir.operands(op).iter().position(|&operand| Some(operand) == effect.on) {
                Some(index) => behavior.accesses.push(Access::through(op, index, mod_ref)),
                None => {
                    behavior.shared |= mod_ref;
                    behavior.hidden |= mod_ref;
                }
            }
        }
        behavior
    }

    /// Adds what an op in its regions may do.
    pub(super) fn include(&mut self, inner: &Self) {
        if self.accesses.len() + inner.accesses.len() <= MOST_INNER_ACCESSES {
            self.accesses.extend(&inner.accesses);
        } else {
            inner.accesses.iter().for_each(|access| self.anywhere |= access.mod_ref);
        }
        self.tags = Tags::default();
        self.shared |= inner.shared;
        self.hidden |= inner.hidden;
        self.anywhere |= inner.anywhere;
        self.may_unwind |= inner.may_unwind;
        self.may_stop |= inner.may_stop;
        self.may_free |= inner.may_free;
        self.declares_scopes |= inner.declares_scopes;
    }
}

/// A branch that hands over all its edges, or the end of a region of an op with no effect of its own.
fn only_passes_control(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::TERMINATOR)
        && match ir.block_refs(op) {
            [] => ir.parent_op(op).is_some_and(|owner| ir.has(owner, Traits::RECURSIVE_EFFECTS)),
            _ => ir.successor_operands(op).iter().all(Option::is_some),
        }
}
