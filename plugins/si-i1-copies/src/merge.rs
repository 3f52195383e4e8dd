//! Builds `(before & !exec) | (value & exec)`, in as few instructions as constants allow.

use phiral_mir::{Builder, Flags, Instruction, Operand, Register};
use phiral_sdk::{Block, InsertPoint, Op, OpView, Value};

use crate::placement::{self, Needs, Place};
use crate::{Lowering, as_copy};

/// Copies are followed this far, which also ends a ring of them in code that never runs.
const LONGEST_COPY_CHAIN: usize = 256;

/// What is known of a mask's bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bits {
    Undefined,
    Zeros,
    Ones,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Recipe {
    /// Both are the same constant.
    Value,
    /// The value is undefined, and may as well be the constant before it.
    Before,
    /// Ones over zeros.
    Exec,
    /// Zeros over ones.
    NotExec,
    ValueOverZeros,
    ValueOverOnes,
    ZerosOverBefore,
    OnesOverBefore,
    General,
}

impl Recipe {
    fn of(before: Bits, value: Bits) -> Self {
        use Bits::{Ones, Undefined, Unknown, Zeros};
        match (before, value) {
            (Zeros, Undefined) => Self::Before,
            (Undefined | Zeros, Undefined | Zeros) | (Ones, Ones) => Self::Value,
            (Undefined | Zeros, Ones) => Self::Exec,
            (Ones, Undefined | Zeros) => Self::NotExec,
            (Undefined | Zeros, Unknown) => Self::ValueOverZeros,
            (Ones, Unknown) => Self::ValueOverOnes,
            (Unknown, Undefined | Zeros) => Self::ZerosOverBefore,
            (Unknown, Ones) => Self::OnesOverBefore,
            (Unknown, Unknown) => Self::General,
        }
    }

    fn needs(self, value: Register) -> Needs {
        let reads_value = matches!(
            self,
            Self::Value | Self::ValueOverZeros | Self::ValueOverOnes | Self::General
        );
        let overwrites_condition = !matches!(self, Self::Value | Self::Before | Self::Exec);
        Needs { input: reads_value.then_some(value.id), overwrites_condition }
    }
}

/// Where instructions go, and whose debug location they take.
#[derive(Clone, Copy)]
struct Site {
    before: Op,
    origin: Option<Op>,
}

impl Lowering<'_> {
    /// The mask that has `value` for the lanes that run `block` to its end, and else `before`.
    pub(crate) fn merge_at_end(&mut self, block: Block, before: Value, value: Register) -> Value {
        let recipe = Recipe::of(self.bits(before.into()), self.bits(value));
        let place = placement::at_end(self.ir, block, recipe.needs(value));
        self.merge(place, None, recipe, before, value)
    }

    /// The same for the lanes that run `copy`.
    pub(crate) fn merge_for_copy(
        &mut self,
        copy: Instruction,
        is_condition_live: bool,
        before: Value,
        value: Register,
    ) -> Value {
        let recipe = Recipe::of(self.bits(before.into()), self.bits(value));
        let place = placement::at(self.ir, copy.op(), is_condition_live, recipe.needs(value));
        self.merge(place, Some(copy.op()), recipe, before, value.without(Flags::KILLED))
    }

    pub(crate) fn is_constant(&self, mask: Register) -> bool {
        self.bits(mask) != Bits::Unknown
    }

    fn bits(&self, mut mask: Register) -> Bits {
        for copies in 0.. {
            let whole = mask.value().filter(|_| mask.subregister.is_none());
            let Some(definer) = whole.and_then(|value| self.ir.producer::<Instruction>(value))
            else {
                break;
            };
            let is_move = |opcode| opcode == self.wave.pick("S_MOV_B32", "S_MOV_B64");
            match (definer.opcode(self.ir), as_copy(self.ir, definer)) {
                (_, Some(_)) if copies == LONGEST_COPY_CHAIN => {
                    let message =
                        format_args!("this mask is taken to vary: the limit is {copies} copies");
                    self.ir.remark(definer.op(), message);
                    break;
                }
                (_, Some((_, source))) if self.is_mask(source) => mask = source,
                ("IMPLICIT_DEF", _) => return Bits::Undefined,
                (opcode, _) if is_move(opcode) => match definer.operand(self.ir, 1) {
                    Some(Operand::Immediate(0)) => return Bits::Zeros,
                    Some(Operand::Immediate(-1)) => return Bits::Ones,
                    _ => break,
                },
                _ => break,
            }
        }
        Bits::Unknown
    }

    fn merge(
        &mut self,
        place: Place,
        origin: Option<Op>,
        recipe: Recipe,
        before: Value,
        value: Register,
    ) -> Value {
        self.ir.count("masks merged", 1);
        match place {
            Place::Before(op) => self.follow(recipe, Site { before: op, origin }, before, value),
            Place::BeforeDelayed { compare, until } => {
                self.ir.move_op(compare, InsertPoint::Before(until));
                self.new_readers.push(compare);
                self.follow(recipe, Site { before: compare, origin }, before, value)
            }
            Place::SavingConditionBefore(op) => {
                let saved = placement::save_condition(self.ir, op);
                let mask = self.follow(recipe, Site { before: op, origin }, before, value);
                placement::restore_condition(self.ir, op, saved);
                mask
            }
        }
    }

    fn follow(&mut self, recipe: Recipe, site: Site, before: Value, value: Register) -> Value {
        let exec = self.wave.exec();
        match recipe {
            Recipe::Value => self.copy(site, value),
            Recipe::Before => self.copy(site, before),
            Recipe::Exec => self.copy(site, exec),
            Recipe::NotExec => self.logic(site, "XOR", exec, -1),
            Recipe::ValueOverZeros => {
                let new = self.logic(site, "AND", value, exec);
                self.copy(site, new)
            }
            Recipe::ValueOverOnes => self.logic(site, "ORN2", value, exec),
            Recipe::ZerosOverBefore => {
                let kept = self.logic(site, "ANDN2", before, exec);
                self.copy(site, kept)
            }
            Recipe::OnesOverBefore => self.logic(site, "OR", before, exec),
            Recipe::General => {
                let kept = self.logic(site, "ANDN2", before, exec);
                let new = self.logic(site, "AND", value, exec);
                self.logic(site, "OR", kept, new)
            }
        }
    }

    fn copy(&mut self, site: Site, source: impl Into<Operand>) -> Value {
        self.emit(site, Builder::new("COPY").operand(source))
    }

    fn logic(
        &mut self,
        site: Site,
        operation: &str,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Value {
        let opcode = ["S_", operation, self.wave.pick("_B32", "_B64")].concat();
        self.emit(site, Builder::new(&opcode).operand(left).operand(right).implicit_def("scc"))
    }

    fn emit(&mut self, site: Site, builder: Builder) -> Value {
        let builder =
            site.origin.into_iter().fold(builder.result(self.mask_type), Builder::located_at);
        let instruction = builder.insert(self.ir, InsertPoint::Before(site.before));
        self.new_readers.push(instruction.op());
        instruction.result(self.ir)
    }
}
