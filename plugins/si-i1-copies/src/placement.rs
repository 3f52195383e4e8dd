//! Finds room for a merge, which overwrites `$scc`, where a later branch may still read that.
//!
//! The merge goes above the compare if its input is ready there. If not, the compare moves below
//! the merge, or failing that `$scc` is saved in a register and set again afterwards.

use std::iter::successors;

use phiral_mir::{
    Builder, End, Instruction, Register, RegisterId, amdgpu, first_terminator, register_type,
};
use phiral_sdk::{Block, InsertPoint, Ir, Name, Op, OpView, Value, name};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// The register that the merge takes new bits from.
    pub(crate) input: Option<RegisterId>,
    pub(crate) overwrites_condition: bool,
}

pub(crate) enum Place {
    Before(Op),
    /// Before `compare`, once that is moved down to `until`.
    BeforeDelayed {
        compare: Op,
        until: Op,
    },
    SavingConditionBefore(Op),
}

fn scc() -> Name {
    name!("scc")
}

/// The place for a merge that is to be last in `block`.
pub(crate) fn at_end(ir: &Ir, block: Block, needs: Needs) -> Place {
    let first = first_terminator(ir, block);
    let mut terminators =
        successors(Some(first), |&op| ir.next_op(op)).filter_map(|op| ir.view::<Instruction>(op));
    let is_condition = |register: Register| register.name() == Some(scc());
    let (is_named, is_live) = match terminators.find(|at| at.registers(ir).any(is_condition)) {
        Some(at) => (at.registers(ir).any(|r| is_condition(r) && !r.is_def()), at.reads(ir, scc())),
        None => (false, is_live_out(ir, block)),
    };
    let above = (is_named || is_live).then(|| above_compare(ir, first, needs)).flatten();
    above.map_or_else(|| in_place(ir, first, is_live, needs), Place::Before)
}

/// The place for a merge that is to come just before `op`.
pub(crate) fn at(ir: &Ir, op: Op, is_condition_live: bool, needs: Needs) -> Place {
    let above = (is_condition_live && needs.overwrites_condition)
        .then(|| above_compare(ir, op, needs))
        .flatten();
    above.map_or_else(|| in_place(ir, op, is_condition_live, needs), Place::Before)
}

fn in_place(ir: &Ir, op: Op, is_condition_live: bool, needs: Needs) -> Place {
    if !is_condition_live || !needs.overwrites_condition {
        return Place::Before(op);
    }
    match movable_compare(ir, op) {
        Some(compare) => Place::BeforeDelayed { compare, until: op },
        None => Place::SavingConditionBefore(op),
    }
}

fn upwards(ir: &Ir, from: Op) -> impl Iterator<Item = Instruction> + '_ {
    successors(ir.previous_op(from), |&op| ir.previous_op(op)).filter_map(|op| ir.view(op))
}

/// The instruction that starts computing the `$scc` of `op`, if the merge means the same there.
fn above_compare(ir: &Ir, op: Op, needs: Needs) -> Option<Op> {
    let is_in_the_way = |register: Register| {
        let is_input = match needs.input {
            // Physical registers overlap, so a write to any of them may be a write to this one.
            Some(RegisterId::Physical(_)) => register.name().is_some_and(|name| name != scc()),
            input => input == Some(register.id),
        };
        register.is_def() && (is_input || register.name().is_some_and(amdgpu::is_exec))
    };
    let mut passable = upwards(ir, op).take_while(|at| !at.registers(ir).any(is_in_the_way));
    passable
        .find(|at| at.writes(ir, scc()) && !at.reads(ir, scc()) && !at.is_inside_bundle(ir))
        .map(Op::from)
}

/// The compare that sets the `$scc` of `op`, if nothing between the two would notice it move.
fn movable_compare(ir: &Ir, op: Op) -> Option<Op> {
    let compare = upwards(ir, op).find(|at| at.writes(ir, scc()) || at.reads(ir, scc()))?;
    let is_fixed = |register: Register| match register.value() {
        Some(value) => !register.is_def() && ir.defining_op(value).is_some(),
        None => register.is_def() && register.name() == Some(scc()),
    };
    let is_compare =
        ["S_CMP", "S_BITCMP"].iter().any(|family| compare.opcode(ir).starts_with(family));
    (is_compare && !compare.is_inside_bundle(ir) && compare.registers(ir).all(is_fixed))
        .then_some(compare.op())
}

pub(crate) fn save_condition(ir: &mut Ir, before: Op) -> Value {
    let select = Builder::new("S_CSELECT_B32").result(register_type("sreg_32"));
    select.operand(-1).operand(0).implicit(scc()).insert_value(ir, InsertPoint::Before(before))
}

pub(crate) fn restore_condition(ir: &mut Ir, before: Op, saved: Value) {
    let compare = Builder::new("S_CMP_LG_U32").operand(saved).operand(0).implicit_def(scc());
    compare.insert(ir, InsertPoint::Before(before));
}

fn is_live_out(ir: &Ir, block: Block) -> bool {
    ir.successors(block)
        .iter()
        .any(|&next| End::of_block(ir, next).live_ins(ir).any(|name| name == scc()))
}

/// Where `$scc` is live in one block. A merge changes that for none of the block's own ops below it.
#[derive(Default)]
pub(crate) struct ConditionLiveness {
    block: Option<Block>,
    live_before: FxHashSet<Op>,
}

impl ConditionLiveness {
    pub(crate) fn is_live_before(&mut self, ir: &Ir, op: Op) -> bool {
        if let Some(block) = ir.block_of(op).filter(|&block| self.block != Some(block)) {
            *self = Self { block: Some(block), live_before: FxHashSet::default() };
            let mut is_live = is_live_out(ir, block);
            for at in upwards(ir, End::of_block(ir, block).op()) {
                is_live = at.reads(ir, scc()) || is_live && !at.writes(ir, scc());
                self.live_before.extend(is_live.then_some(at.op()));
            }
        }
        self.live_before.contains(&op)
    }
}
