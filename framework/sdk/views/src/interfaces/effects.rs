//! What an op does besides giving its results. Whether it may run early is a
//! [trait](Traits::SPECULATABLE).

use smallvec::SmallVec;

use crate::{Ir, Op, Traits, Value};

/// What happens to a piece of memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum EffectKind {
    /// It may change.
    Write,
    /// The op depends on what it holds.
    Read,
    /// It comes into being.
    Allocate,
    /// It ends.
    Free,
}

crate::impl_wire!(
    enum EffectKind {
        Write,
        Read,
        Allocate,
        Free,
    }
);

/// One thing that an op may do to memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Effect {
    /// What it does.
    pub kind: EffectKind,
    /// The operand or result that points to the memory; none for any memory.
    pub on: Option<Value>,
}

crate::impl_wire!(struct Effect { kind, on });

crate::define_interface! {
    /// An op that touches memory.
    pub trait MemoryEffects = "phiral.effects" {
        /// All that `op` itself may do. None if it may do more, such as print, unwind or never end.
        fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> { None }
    }
}

impl Ir {
    /// All that `op` may do, with the ops inside it; none if that is not known.
    ///
    /// It comes from [`MemoryEffects`], and else from the traits: a pure op has no effect, and a
    /// removable one may read and allocate. A terminator inside `op` has none unless it states some.
    pub fn effects(&self, op: Op) -> Option<Vec<Effect>> {
        let (mut effects, mut pending) = (Vec::new(), SmallVec::<[Op; 8]>::from_slice(&[op]));
        while let Some(next) = pending.pop() {
            let traits = self.traits(next);
            if traits.contains(Traits::PURE) || traits.contains(Traits::DEBUG) {
                continue;
            }
            let is_recursive = traits.contains(Traits::RECURSIVE_EFFECTS);
            match self.op_interface::<dyn MemoryEffects>(next).and_then(|it| it.effects(self, next))
            {
                Some(stated) => effects.extend(stated),
                None if is_recursive || next != op && traits.contains(Traits::TERMINATOR) => {}
                None if traits.contains(Traits::REMOVABLE) => {
                    let kinds = [EffectKind::Read, EffectKind::Allocate];
                    effects.extend(kinds.map(|kind| Effect { kind, on: None }));
                }
                None => return None,
            }
            if is_recursive {
                let blocks = self.regions(next).iter().flat_map(|&region| self.blocks(region));
                pending.extend(blocks.flat_map(|block| self.ops(block)));
            }
        }
        Some(effects)
    }

    /// Whether `op` may be erased once its results are unused: it is no terminator, and is
    /// [`REMOVABLE`](Traits::REMOVABLE) or only reads and allocates.
    pub fn is_removable(&self, op: Op) -> bool {
        let traits = self.traits(op);
        let is_harmless = |it: &Effect| matches!(it.kind, EffectKind::Read | EffectKind::Allocate);
        !traits.contains(Traits::TERMINATOR)
            && (traits.contains(Traits::REMOVABLE)
                || !traits.contains(Traits::DEBUG)
                    && self.effects(op).is_some_and(|effects| effects.iter().all(is_harmless)))
    }
}
