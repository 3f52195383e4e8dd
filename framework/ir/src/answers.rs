//! [`Answers`]: what the catalog has lately said to one context. A pass asks the same of op after op.

use std::cell::Cell;

use phiral_sdk::Name;

const SLOTS: usize = 32;

type Slot<T> = Cell<Option<((Name, Name), T)>>;

/// By two names. Each pair has one slot, which it shares with others.
pub(crate) struct Answers<T>([Slot<T>; SLOTS]);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self([const { Cell::new(None) }; _])
    }
}

impl<T: Copy> Answers<T> {
    #[inline(always)]
    pub(crate) fn get_or(&self, key: (Name, Name), ask: impl FnOnce() -> T) -> T {
        let mixed = (key.0.raw() ^ key.1.raw() << 12).wrapping_mul(0x9e37_79b9);
        let slot = &self.0[(mixed >> (u32::BITS - SLOTS.ilog2())) as usize];
        match slot.get() {
            Some((held, answer)) if held == key => answer,
            _ => fill(slot, key, ask),
        }
    }
}

#[inline(never)]
fn fill<T: Copy>(slot: &Slot<T>, key: (Name, Name), ask: impl FnOnce() -> T) -> T {
    let answer = ask();
    slot.set(Some((key, answer)));
    answer
}
