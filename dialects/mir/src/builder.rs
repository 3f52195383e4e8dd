//! [`Builder`]: makes one instruction.

use phiral_sdk::{Field, InsertPoint, Ir, Name, Op, OpSpec, Type, Value};
use smallvec::SmallVec;

use crate::slots::{DEFS, Encoded, OPERANDS, PlainSlots, RegisterSlot};
use crate::{Flags, Instruction, Operand, Register};

#[derive(Clone, Copy)]
enum Def {
    New(Type),
    Existing(Register),
}

/// An instruction in the making. Give every operand that `llc` would print, implicit ones too.
///
/// ```no_run
/// # use phiral_mir::*; use phiral_sdk::*;
/// # fn example(ir: &mut Ir, here: Op, mask: Value) {
/// let inverse = Builder::new("S_XOR_B32")
///     .result(register_type("sreg_32"))
///     .operand(mask)
///     .operand(-1)
///     .implicit_def("scc")
///     .insert_value(ir, InsertPoint::Before(here));
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    name: Name,
    defs: SmallVec<[Def; 2]>,
    operands: SmallVec<[Operand; 6]>,
    origin: Option<Op>,
}

impl Builder {
    /// An instruction of this opcode, with no operands yet.
    pub fn new(opcode: &str) -> Self {
        let mut name = SmallVec::<[u8; 64]>::from_slice(b"mir.");
        name.extend_from_slice(opcode.as_bytes());
        Self {
            name: Name::new(name),
            defs: SmallVec::new(),
            operands: SmallVec::new(),
            origin: None,
        }
    }

    /// Defines a new virtual register of type `ty`, before the `=`.
    pub fn result(mut self, ty: Type) -> Self {
        self.defs.push(Def::New(ty));
        self
    }

    /// Writes a physical register, or a virtual one that is no SSA value, before the `=`.
    pub fn assign(mut self, register: impl Into<Register>) -> Self {
        self.defs.push(Def::Existing(register.into().with(Flags::DEF)));
        self
    }

    /// Adds an operand after the opcode: a [`Value`], a [`Register`], an integer or a block.
    pub fn operand(mut self, operand: impl Into<Operand>) -> Self {
        self.operands.push(operand.into());
        self
    }

    /// Adds `implicit $physical`.
    pub fn implicit(self, physical: impl Into<Name>) -> Self {
        self.operand(Register::physical(physical).with(Flags::IMPLICIT))
    }

    /// Adds `implicit-def $physical`.
    pub fn implicit_def(self, physical: impl Into<Name>) -> Self {
        self.operand(Register::physical(physical).with(Flags::IMPLICIT | Flags::DEF))
    }

    /// Takes the debug location, and the place in the source, from `origin`.
    pub fn located_at(self, origin: impl Into<Op>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// Creates the instruction. Panics if an operand would define an SSA value a second time.
    #[track_caller]
    pub fn insert(self, ir: &mut Ir, point: InsertPoint) -> Instruction {
        let (mut encoded, mut types) = (Encoded::default(), SmallVec::<[Type; 2]>::new());
        for &def in &self.defs {
            match def {
                Def::Existing(register) => encoded.push(ir, register.into()),
                Def::New(ty) => {
                    types.push(ty);
                    let slot = RegisterSlot { flags: Flags::DEF, ..RegisterSlot::default() };
                    encoded.slots.push(slot.term());
                }
            }
        }
        self.operands.iter().for_each(|&operand| encoded.push(ir, operand));
        assert!(encoded.results.is_empty(), "an SSA value has only one definition");

        let (plain, (defs, operands)) =
            (PlainSlots::new(), encoded.slots.split_at(self.defs.len()));
        let mut attrs = SmallVec::<[Field; 2]>::new();
        attrs.extend(plain.defs(defs, types.len()).map(|list| Field::new(&DEFS, list)));
        attrs.extend(plain.operands(operands).map(|list| Field::new(&OPERANDS, list)));
        let spec = OpSpec::new(self.name).results(&types).attrs(&attrs);
        let spec = spec.operands(&encoded.values).blocks(&encoded.blocks);
        Instruction(ir.create_op(point, self.origin.map_or(spec, |origin| spec.located_at(origin))))
    }

    /// Creates the instruction, and returns its first [`result`](Self::result).
    #[track_caller]
    pub fn insert_value(self, ir: &mut Ir, point: InsertPoint) -> Value {
        self.insert(ir, point).result(ir)
    }
}
