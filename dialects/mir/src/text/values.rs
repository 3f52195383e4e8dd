//! Decides which virtual registers are SSA values.
//!
//! A function is in SSA form, as `llc` sees it, unless it says `isSSA: false` or writes some
//! register twice or in parts. There a read that its definition does not dominate is a mistake, so
//! the register stays a value and the verifier reports it. Anywhere else, and for a read that is
//! `undef`, such a register is merely no SSA value. Nor is one that its own definition reads, which
//! `llc` allows where liveness is not tracked.

use phiral_sdk::{Block, Ir, Region, name};

use super::registers::VirtualRegister;
use super::scan::{Body, InstructionText, Mention, part};
use super::yaml::Document;
use super::{Result, fault};
use crate::opcodes::Facts;
use crate::slots::Slot;
use crate::{Flags, property};

/// For each register, whether it is an SSA value. `region` has its blocks and edges already.
pub(super) fn choose(
    ir: &Ir,
    region: Region,
    document: &Document,
    body: &Body<'_>,
) -> Result<Vec<bool>> {
    let stated = |key| document.entry(key).and_then(|entry| property::truth(entry.value));
    let is_reassigned =
        |register: &VirtualRegister<'_>| register.defs > 1 || register.is_written_in_parts;
    let registers = &body.registers.all;
    let mut is_value: Vec<bool> =
        registers.iter().map(|r| r.defs == 1 && !is_reassigned(r)).collect();
    let in_ssa_form = stated(name!("isSSA")) != Some(false) && !registers.iter().any(is_reassigned);
    if stated(name!("isSSA")) == Some(true) && !in_ssa_form {
        let is_at_fault = |m: &&Mention| {
            m.flags.contains(Flags::DEF) && is_reassigned(&registers[m.register as usize])
        };
        let mention = body.mentions.iter().rfind(is_at_fault).copied();
        if let Some(Mention { register, span, .. }) = mention {
            let label = registers[register as usize].label;
            return fault(
                span,
                format_args!("`isSSA` is true, but `%{label}` is written twice or in parts"),
            );
        }
    }

    let mut definitions = vec![None; registers.len()];
    for (block, index, instruction) in instructions(body) {
        if instruction.facts.contains(Facts::PHI) {
            check_phi(body, instruction)?;
        }
        for mention in part(&body.mentions, &instruction.mentions) {
            if mention.flags.contains(Flags::DEF) {
                definitions[mention.register as usize] = Some((block, index));
                is_value[mention.register as usize] &= !instruction.facts.contains(Facts::DEBUG);
            }
        }
    }

    let tracks_liveness = stated(name!("tracksRegLiveness")) == Some(true);
    let mut dominators = None;
    for (block, index, instruction) in
        instructions(body).filter(|found| !found.2.facts.contains(Facts::DEBUG))
    {
        let mentions = part(&body.mentions, &instruction.mentions);
        for (position, read) in
            mentions.iter().enumerate().filter(|(_, m)| !m.flags.contains(Flags::DEF))
        {
            let (register, is_undef) = (read.register as usize, read.flags.contains(Flags::UNDEF));
            let Some((def_block, def_index)) = definitions[register] else {
                if tracks_liveness && !is_undef {
                    return fault(
                        read.span,
                        format_args!("`%{}` is not defined", registers[register].label),
                    );
                }
                continue;
            };
            let updates_in_place = def_index == index && !tracks_liveness;
            if !is_value[register] || in_ssa_form && !is_undef && !updates_in_place {
                continue;
            }
            let is_phi = instruction.facts.contains(Facts::PHI);
            let from = if is_phi {
                part(&body.targets, &instruction.targets)[position - 1]
            } else {
                block
            };
            is_value[register] = if from == def_block {
                is_phi || def_index < index
            } else {
                dominators.get_or_insert_with(|| ir.dominators(region)).dominates(def_block, from)
            };
        }
    }

    // A phi with no result is no phi to the framework, and must not stand among those that are.
    let mut phis =
        body.instructions.iter().filter(|instruction| instruction.facts.contains(Facts::PHI));
    if phis.any(|phi| !is_value[body.mentions[phi.mentions.start as usize].register as usize]) {
        is_value.fill(false);
    }
    Ok(is_value)
}

fn instructions<'a>(
    body: &'a Body<'_>,
) -> impl Iterator<Item = (Block, usize, &'a InstructionText)> {
    body.blocks.iter().flat_map(|(block, text)| {
        text.instructions.clone().map(|index| (*block, index, &body.instructions[index]))
    })
}

fn check_phi(body: &Body<'_>, phi: &InstructionText) -> Result<()> {
    let is_virtual = |term, writes: bool| matches!(Slot::of(term), Slot::Register(slot) if slot.physical.is_none() && slot.flags.contains(Flags::DEF) == writes);
    let is_incoming = |pair: &[_]| matches!(*pair, [value, block] if is_virtual(value, false) && Slot::of(block) == Slot::Block(None));
    match part(&body.slots, &phi.slots) {
        [result, rest @ ..]
            if phi.def_count == 1
                && is_virtual(*result, true)
                && rest.chunks(2).all(is_incoming) =>
        {
            Ok(())
        }
        _ => fault(
            phi.span,
            "a phi defines one virtual register, from pairs of a virtual register and a block",
        ),
    }
}
