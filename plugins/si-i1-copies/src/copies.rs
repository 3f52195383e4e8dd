//! Lowers copies from and to `vreg_1`, and its undefined values.

use phiral_mir::{Builder, Flags, Instruction, Register, amdgpu, class_of, set_class};
use phiral_sdk::{InsertPoint, OpView, name};

use crate::placement::ConditionLiveness;
use crate::{Lowering, as_copy, is_i1_operand};

impl Lowering<'_> {
    /// A copy to a vector register becomes a choice between 0 and -1, which is returned.
    pub(crate) fn lower_copy_from_i1(&mut self, copy: Instruction) -> Option<Instruction> {
        let (to, from) = as_copy(self.ir, copy).filter(|&(to, _)| !self.is_mask(to))?;
        let old = self.ir.results(copy.op()).first().copied();
        let select = Builder::new("V_CNDMASK_B32_e64").located_at(copy);
        let select = match old {
            Some(old) => select.result(self.ir.type_of(old)),
            None => select.assign(to.without(Flags::DEAD)),
        };
        // Each of the two choices comes after its modifiers.
        let select = [0, 0, 0, -1].into_iter().fold(select, Builder::operand);
        let select = select.operand(from.without(Flags::KILLED)).implicit("exec");
        let select = select.insert(self.ir, InsertPoint::Before(copy.op()));
        if let Some(old) = old {
            let new = select.result(self.ir);
            self.take_name(old, new);
            self.ir.replace_uses(old, new);
        }
        self.ir.erase(copy.op());
        self.ir.count("copies from i1 lowered", 1);
        Some(select)
    }

    pub(crate) fn constrain_selector(&mut self, select: Instruction) {
        let Some(&selector) = self.ir.operands(select.op()).last() else { return };
        let class = class_of(self.ir, selector).as_str();
        if !class.contains("sgpr") && !class.ends_with("xnull") {
            set_class(self.ir, selector, self.wave.selector_class());
        }
    }

    pub(crate) fn lower_copies_to_i1(&mut self, definitions: &[Instruction]) {
        let mut liveness = ConditionLiveness::default();
        for &definition in definitions {
            let (result, copy) = (definition.result(self.ir), as_copy(self.ir, definition));
            if copy.is_none() && self.ir.op_name(definition.op()) != name!("mir.IMPLICIT_DEF") {
                continue;
            }
            if self.ir.uses(result).next().is_none() {
                self.ir.erase(definition.op());
                continue;
            }
            if crate::is_i1(self.ir, result) {
                self.ir.set_type(result, self.mask_type);
            }
            if let Some((_, source)) = copy {
                self.lower_copy_to_i1(definition, source, &mut liveness);
            }
        }
    }

    fn lower_copy_to_i1(
        &mut self,
        copy: Instruction,
        source: Register,
        liveness: &mut ConditionLiveness,
    ) {
        let source = self.as_mask(copy, source);
        copy.set_operand(self.ir, 1, source);
        self.ir.count("copies to i1 lowered", 1);

        let (old, Some(block)) = (copy.result(self.ir), self.ir.block_of(copy.op())) else {
            return;
        };
        let Some(entries) = self.cycles.entries(self.ir, block, old, &[]) else { return };
        let mut mask = self.mask_variable(&entries);
        mask.define(block, old);
        let before = mask.value_at_start(self.ir, block);
        self.adopt_phis(&mask);
        let is_condition_live = liveness.is_live_before(self.ir, copy.op());
        let new = self.merge_for_copy(copy, is_condition_live, before, source);
        self.take_name(old, new);
        self.ir.set_type(new, self.ir.type_of(old));
        self.ir.replace(copy, new);
    }

    /// The source of `copy` as a lane mask. Any other register holds a number, true unless zero.
    fn as_mask(&mut self, copy: Instruction, source: Register) -> Register {
        // Like `llc`, this takes a physical register of 32 bits for a number.
        let is_wide_pair = amdgpu::scalar_width(self.ir, source) == Some(64);
        if is_i1_operand(self.ir, source)
            || self.is_mask(source) && (source.value().is_some() || is_wide_pair)
        {
            return source.without(Flags::KILLED);
        }
        let compare = Builder::new("V_CMP_NE_U32_e64").result(self.mask_type).located_at(copy);
        let compare = compare.operand(source.without(Flags::KILLED)).operand(0).implicit("exec");
        let mask = Register::from(compare.insert_value(self.ir, InsertPoint::Before(copy.op())));
        mask.with(source.flags & Flags::KILLED)
    }
}
