//! [`Instruction`]: the view of any machine instruction.

use phiral_sdk::{Attr, Ir, Name, Op, OpView, StaticName, Value};
use smallvec::SmallVec;

use crate::opcodes::{self, Facts};
use crate::slots::{DEFS, Decoder, Encoded, OPERANDS, PlainSlots};
use crate::{Flags, Operand, Register};

/// The words before the opcode, such as `nsw`.
pub(crate) static FLAGS: StaticName = StaticName::new("flags");
/// What follows the operands, such as `pre-instr-symbol`.
pub(crate) static ANNOTATIONS: StaticName = StaticName::new("annotations");
pub(crate) static DEBUG_LOCATION: StaticName = StaticName::new("debug_location");
pub(crate) static MEMORY: StaticName = StaticName::new("memory");
/// It is in one bundle with the instruction before it.
pub(crate) static BUNDLED: StaticName = StaticName::new("bundled");

/// A machine instruction of any opcode, known or not.
///
/// Operands are counted as LLVM counts them: those before the `=` come first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Instruction(pub(crate) Op);

impl From<Instruction> for Op {
    fn from(instruction: Instruction) -> Self {
        instruction.0
    }
}

impl OpView for Instruction {
    #[inline]
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        opcodes::facts(ir.op_name(op)).contains(Facts::INSTRUCTION).then_some(Self(op))
    }

    /// Opcodes are open, so any op may be one.
    fn names() -> Vec<Name> {
        Vec::new()
    }
}

impl Instruction {
    /// The opcode, such as `S_AND_B32`.
    #[inline]
    pub fn opcode(self, ir: &Ir) -> &'static str {
        opcodes::opcode_of(ir.op_name(self.0))
    }

    /// All operands, in order.
    #[inline]
    pub fn operands(self, ir: &Ir) -> impl Iterator<Item = Operand> + '_ {
        Decoder::new(ir, self.0)
    }

    /// One operand.
    pub fn operand(self, ir: &Ir, index: usize) -> Option<Operand> {
        self.operands(ir).nth(index)
    }

    /// The operands that are registers, read or written.
    pub fn registers(self, ir: &Ir) -> impl Iterator<Item = Register> + '_ {
        self.operands(ir).filter_map(Operand::as_register)
    }

    /// How many operands stand before the `=`.
    pub fn def_count(self, ir: &Ir) -> usize {
        Decoder::new(ir, self.0).def_count()
    }

    /// The first SSA value that it defines. Panics if there is none.
    #[track_caller]
    pub fn result(self, ir: &Ir) -> Value {
        ir.result(self.0)
    }

    /// Whether it reads the physical register of exactly this name, other than as `undef`.
    pub fn reads(self, ir: &Ir, physical: impl Into<Name>) -> bool {
        let name = Some(physical.into());
        self.registers(ir)
            .any(|r| r.name() == name && !r.flags.intersects(Flags::DEF | Flags::UNDEF))
    }

    /// Whether an operand writes the physical register of exactly this name.
    pub fn writes(self, ir: &Ir, physical: impl Into<Name>) -> bool {
        let name = Some(physical.into());
        self.registers(ir).any(|register| register.name() == name && register.is_def())
    }

    /// Whether `flag`, such as `nsw`, stands before the opcode.
    pub fn has_flag(self, ir: &Ir, flag: impl Into<Name>) -> bool {
        ir.attr(self.0, &FLAGS).is_some_and(|flags| flags.items().contains(&flag.into().as_attr()))
    }

    /// The `mir.memory` nodes that follow its `::`.
    pub fn memory_operands(self, ir: &Ir) -> &'static [Attr] {
        ir.attr(self.0, &MEMORY).map_or(&[], Attr::items)
    }

    /// Whether it is inside the braces of a bundle.
    pub fn is_inside_bundle(self, ir: &Ir) -> bool {
        ir.attr(self.0, &BUNDLED).is_some()
    }

    /// Whether it belongs to the branches and returns that end a block. An unknown opcode does if
    /// it names a block.
    pub fn is_terminator(self, ir: &Ir) -> bool {
        let facts = opcodes::facts(ir.op_name(self.0));
        facts.contains(Facts::TERMINATOR)
            || !facts.contains(Facts::PHI) && !ir.block_refs(self.0).is_empty()
    }

    /// Replaces one operand. Panics as [`edit_operands`](Self::edit_operands) does.
    #[track_caller]
    pub fn set_operand(self, ir: &mut Ir, index: usize, new: impl Into<Operand>) {
        let (new, mut position) = (new.into(), 0);
        self.edit_operands(ir, |operand| {
            if position == index {
                *operand = new;
            }
            position += 1;
        });
        assert!(index < position, "`{}` has no operand {index}", self.opcode(ir));
    }

    /// Lets `edit` change each operand. Panics if that changes which SSA values it defines.
    #[track_caller]
    pub fn edit_operands(self, ir: &mut Ir, edit: impl FnMut(&mut Operand)) {
        let before: SmallVec<[Operand; 8]> = self.operands(ir).collect();
        let mut after = before.clone();
        after.iter_mut().for_each(edit);
        if after == before {
            return;
        }
        let mut encoded = Encoded::default();
        after.into_iter().for_each(|operand| encoded.push(ir, operand));
        assert!(*encoded.results == *ir.results(self.0), "an instruction keeps its results");

        let (plain, (defs, operands)) =
            (PlainSlots::new(), encoded.slots.split_at(self.def_count(ir)));
        self.set_list(ir, &DEFS, plain.defs(defs, encoded.results.len()));
        self.set_list(ir, &OPERANDS, plain.operands(operands));
        if *encoded.values != *ir.operands(self.0) {
            ir.set_operands(self.0, &encoded.values);
        }
        if *encoded.blocks != *ir.block_refs(self.0) {
            ir.set_block_refs(self.0, &encoded.blocks);
        }
    }

    fn set_list(self, ir: &mut Ir, name: &StaticName, list: Option<Attr>) {
        match list {
            Some(list) => ir.set_attr(self.0, name, list),
            None => ir.remove_attr(self.0, name),
        }
    }
}
