//! What is known of each opcode. Nothing is assumed of one that no table lists.

mod other_targets;
mod shared;

use phiral_sdk::{Name, memo};

use crate::{Register, amdgpu};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub(crate) struct Facts: u8 {
        /// The op is a machine instruction, and not part of the frame around them.
        const INSTRUCTION = 1;
        const TERMINATOR = 1 << 1;
        /// Control never goes on to what follows.
        const BARRIER = 1 << 2;
        /// It does nothing but write the registers that it names.
        const EFFECT_FREE = 1 << 3;
        /// It may raise a floating-point exception.
        const MAY_RAISE = 1 << 4;
        const PHI = 1 << 5;
        const DEBUG = 1 << 6;

        const EXIT = Self::TERMINATOR.bits() | Self::BARRIER.bits();
    }
}

/// Ends the op name of a phi whose register is assigned elsewhere too, so that it has no result.
pub(crate) const ASSIGNING: &str = ".assigning";

/// The opcode in the name of an op.
#[inline]
pub(crate) fn opcode_of(op_name: Name) -> &'static str {
    let opcode = op_name.as_str().strip_prefix("mir.").unwrap_or_default();
    opcode.strip_suffix(ASSIGNING).unwrap_or(opcode)
}

#[inline]
pub(crate) fn facts(op_name: Name) -> Facts {
    memo!(KNOWN: Name => Facts);
    KNOWN.get_or(op_name, || look_up(opcode_of(op_name)))
}

fn look_up(opcode: &str) -> Facts {
    if matches!(opcode, "" | "function" | "module" | "targets" | "end") {
        return Facts::empty();
    }
    Facts::INSTRUCTION
        | shared::facts(opcode)
        | amdgpu::facts(opcode)
        | other_targets::facts(opcode)
}

/// Whether writing this physical register matters even where the write is marked `dead`.
pub(crate) fn is_always_live(register: Register) -> bool {
    register.name().is_some_and(amdgpu::is_exec)
}

/// Whether `word` is one of the words of `list`.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}
