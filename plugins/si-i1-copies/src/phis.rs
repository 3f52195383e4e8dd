//! Lowers a `vreg_1` phi: its incomings become writes to one mask, which is put into SSA form.

use phiral_mir::{
    Builder, Flags, Instruction, Register, class_of, first_terminator, register_type, set_class,
};
use phiral_sdk::{Block, InsertPoint, Label, OpView, SsaUpdater, Use, Value, name};
use rustc_hash::FxHashMap;

use crate::waves::Passage;
use crate::{Lowering, as_copy, i1_class, is_i1, is_i1_operand};

struct Incoming {
    block: Block,
    register: Register,
}

impl<'a> Lowering<'a> {
    pub(crate) fn lower_phi(&mut self, phi: Instruction) {
        let (old, flow) = (phi.result(self.ir), self.flow);
        let Some(join) = self.ir.block_of(phi.op()) else { return };
        self.ir.set_type(old, self.mask_type);
        self.ir.count("phis lowered", 1);
        if !flow.dominators.contains(join) {
            return;
        }
        let incomings = self.incomings(phi);
        let blocks: Vec<Block> = incomings.iter().map(|incoming| incoming.block).collect();

        let (entries, passage) = match self.cycles.entries(self.ir, join, old, &blocks) {
            Some(entries) => (entries, None),
            None => {
                let passage = Passage::new(self.ir, flow, join, &blocks);
                (passage.side_entries(), Some(passage))
            }
        };
        let mut mask = self.mask_variable(&entries);
        let mut merged = Vec::new();
        for incoming in incomings {
            let is_first =
                passage.as_ref().is_some_and(|passage| passage.starts_at(incoming.block));
            match self.whole_value(incoming.register).filter(|_| is_first) {
                Some(value) => mask.define(incoming.block, value),
                None => {
                    let stand_in = self.ir.placeholder(self.mask_type);
                    mask.define(incoming.block, stand_in);
                    merged.push((incoming, stand_in));
                }
            }
        }

        let before: Vec<Value> =
            merged.iter().map(|entry| mask.value_at_start(self.ir, entry.0.block)).collect();
        let new = if blocks.is_empty() {
            self.undefined_mask(InsertPoint::AfterPhis(join))
        } else {
            mask.value_at_start(self.ir, join)
        };
        self.adopt_phis(&mask);
        let mut built = FxHashMap::default();
        for ((incoming, stand_in), before) in merged.into_iter().zip(before) {
            let before = built.get(&before).copied().unwrap_or(before);
            let after = self.merge_at_end(incoming.block, before, incoming.register);
            self.ir.replace_uses(stand_in, after);
            built.insert(stand_in, after);
        }
        self.replace_phi(phi, built.get(&new).copied().unwrap_or(new));
    }

    /// A lane that leaves a loop from a latch has written the next round's bit by then. So those
    /// who read the header's phi after the loop get a copy of it, which is returned.
    pub(crate) fn copy_for_late_readers(&mut self, phi: Instruction) -> Option<Instruction> {
        let (flow, old, join) = (self.flow, phi.result(self.ir), self.ir.block_of(phi.op())?);
        let around =
            flow.loops.innermost(join).filter(|&around| flow.loops.header(around) == join)?;
        let is_inside = |block: &Block| flow.loops.contains(around, *block);
        let mut latches = self.ir.block_refs(phi.op()).iter().copied().filter(is_inside);
        latches.find(|&latch| !self.ir.successors(latch).iter().all(is_inside))?;

        let is_late = |&site: &Use| {
            !self.ir.is_debug(site.op)
                && flow.divergent_loop_left(join, self.ir.use_block(site)).is_some()
        };
        let late: Vec<Use> = self.ir.uses(old).filter(is_late).collect();
        late.first()?;
        let copy = Builder::new("COPY").result(register_type(i1_class())).operand(old);
        let copy = copy.insert(self.ir, InsertPoint::AfterPhis(join));
        let new = copy.result(self.ir);
        late.into_iter().for_each(|site| self.ir.set_use(site, new));
        self.copies_to_i1.insert(copy.op());
        Some(copy)
    }

    /// Those that matter, each after all that dominate it: a merge then sees whether the mask
    /// before it is a constant, in whatever order the phi lists them.
    fn incomings(&self, phi: Instruction) -> Vec<Incoming> {
        let reads = phi.registers(self.ir).skip(1).zip(self.ir.block_refs(phi.op()));
        let matters = |&(register, &block): &(Register, &Block)| {
            let definer = register.value().and_then(|value| self.ir.defining_op(value));
            self.flow.dominators.contains(block)
                && !register.flags.contains(Flags::UNDEF)
                && definer.is_none_or(|op| self.ir.op_name(op) != name!("mir.IMPLICIT_DEF"))
        };
        let incoming = |(register, &block): (Register, &Block)| {
            let register = self.copied_from(register, block).unwrap_or(register);
            Incoming { block, register: register.without(Flags::all()) }
        };
        let mut incomings: Vec<Incoming> = reads.filter(matters).map(incoming).collect();
        incomings.sort_by_key(|incoming| self.flow.dominators.position(incoming.block));
        incomings
    }

    /// The mask that `register` is a copy of, if that still has the same bits in `block`.
    fn copied_from(&self, register: Register, block: Block) -> Option<Register> {
        let copy = self.ir.producer::<Instruction>(register.value()?)?;
        let (_, source) = as_copy(self.ir, copy)?;
        let is_same = self.whole_value(source).is_some()
            && !source.flags.contains(Flags::UNDEF)
            && (self.is_mask(source) || is_i1_operand(self.ir, source));
        let leaves_loop =
            self.flow.divergent_loop_left(self.ir.block_of(copy.op())?, [block]).is_some();
        let will_merge =
            leaves_loop && self.copies_to_i1.contains(copy.op()) && !self.is_constant(source);
        (is_same && !will_merge).then_some(source)
    }

    fn whole_value(&self, register: Register) -> Option<Value> {
        register
            .value()
            .filter(|&value| register.subregister.is_none() && self.ir.defining_op(value).is_some())
    }

    /// A mask that holds nothing at the end of each of `entries`.
    pub(crate) fn mask_variable(&mut self, entries: &[Block]) -> SsaUpdater<'a> {
        let mut mask = SsaUpdater::new(&self.flow.merge_points, self.mask_type);
        for &block in entries {
            mask.define(
                block,
                self.undefined_mask(InsertPoint::Before(first_terminator(self.ir, block))),
            );
        }
        mask
    }

    fn undefined_mask(&mut self, point: InsertPoint) -> Value {
        Builder::new("IMPLICIT_DEF").result(self.mask_type).insert_value(self.ir, point)
    }

    /// Lists the incomings of the new phis from the top down, and notes that they read.
    pub(crate) fn adopt_phis(&mut self, mask: &SsaUpdater<'_>) {
        for &result in mask.inserted() {
            let Some(phi) = self.ir.defining_op(result) else { continue };
            let mut incomings: Vec<(Value, Block)> = self.ir.incomings(phi).collect();
            incomings.sort_by_key(|&(_, block)| self.flow.dominators.position(block));
            self.ir.set_incomings(phi, &incomings);
            self.new_readers.push(phi);
        }
    }

    fn replace_phi(&mut self, phi: Instruction, new: Value) {
        let old = phi.result(self.ir);
        if self.ir.label(new) == Label::None {
            self.take_name(old, new);
        } else {
            self.new_readers.extend(self.ir.users(old));
        }
        if class_of(self.ir, new) != self.wave.mask_class() && self.may_be_any_mask(new) {
            set_class(self.ir, new, self.wave.mask_class());
        }
        self.ir.replace(phi, new);
    }

    /// Whether no instruction needs `value` to stay in the narrower class that it has.
    fn may_be_any_mask(&self, value: Value) -> bool {
        let takes_any = |op| {
            self.ir.view::<Instruction>(op).is_some_and(|instruction| {
                let opcode = instruction.opcode(self.ir);
                let is_scalar_logic = opcode.starts_with("S_") && !opcode.contains("LOAD");
                matches!(opcode, "COPY" | "PHI" | "IMPLICIT_DEF")
                    || is_scalar_logic
                    || opcode.starts_with("V_CMP_")
                    || opcode.starts_with("SI_IF")
            })
        };
        is_i1(self.ir, value)
            || self.ir.users(value).chain(self.ir.defining_op(value)).all(takes_any)
    }

    pub(crate) fn take_name(&mut self, old: Value, new: Value) {
        match self.ir.label(old) {
            Label::Number(number) => self.ir.set_label(new, Label::Number(number)),
            _ => self.ir.name_after(new, old, ""),
        }
    }
}
