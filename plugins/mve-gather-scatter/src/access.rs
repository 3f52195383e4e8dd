//! A generic gather or scatter, in either of the forms that LLVM has had.

use phiral_ll::FloatKind;
use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Type, Value, name};

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Gather { pass_through: Value },
    Scatter { data: Value },
}

pub(crate) struct Access {
    pub(crate) call: Op,
    pub(crate) direction: Direction,
    pub(crate) pointers: Value,
    pub(crate) mask: Value,
    /// The vector that it reads or writes.
    pub(crate) ty: Type,
    pub(crate) lanes: u32,
    /// None for the old form's 0, which stands for the element's own alignment.
    align: Option<u64>,
}

impl Access {
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        if ir.is_erased(op) || ir.opcode(op) != Some(Opcode::Call) {
            return None;
        }
        let call = ir.view::<CallOp>(op)?;
        let (direction, ty, position, rest) = match (call.intrinsic_base(ir)?, call.arguments(ir)) {
            ("masked.gather", &[ref rest @ .., pass_through]) => {
                (Direction::Gather { pass_through }, ir.type_of(call.result(ir)?), 0, rest)
            }
            ("masked.scatter", &[data, ref rest @ ..]) => {
                (Direction::Scatter { data }, ir.type_of(data), 1, rest)
            }
            _ => return None,
        };
        let (pointers, align, mask) = match *rest {
            [pointers, align, mask] => (pointers, ir.uint_of(align)?, mask),
            [pointers, mask] => {
                let align = call.param_attrs(ir, position).number(ir, name!("align"));
                (pointers, align.unwrap_or(1), mask)
            }
            _ => return None,
        };
        let TypeKind::Vector { lanes, scalable: false, .. } = ty.kind() else { return None };
        let well_typed = ir.type_of(pointers) == ty.with_scalar(types::ptr())
            && ir.type_of(mask) == ty.with_scalar(types::i1())
            && !matches!(direction, Direction::Gather { pass_through } if ir.type_of(pass_through) != ty);
        let align = (align != 0).then_some(align);
        well_typed.then_some(Self { call: op, direction, pointers, mask, ty, lanes, align })
    }

    /// The width of an element in memory.
    pub(crate) fn element_bits(&self) -> u32 {
        self.ty.scalar_bits().unwrap_or(0)
    }

    /// The width of a lane of the 128-bit register, and so of an offset.
    pub(crate) fn lane_bits(&self) -> u32 {
        128 / self.lanes
    }

    /// The type of the register: narrow integers are extended to fill it.
    pub(crate) fn register_type(&self) -> Type {
        if self.element_bits() == self.lane_bits() {
            return self.ty;
        }
        self.ty.with_scalar(types::int(self.lane_bits()))
    }

    /// Whether it moves four words, as the forms without a scalar base do.
    pub(crate) fn moves_words(&self) -> bool {
        self.lanes == 4 && self.element_bits() == 32
    }

    /// Whether some instruction moves such elements; if not, why.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let supported = matches!(
            (self.lanes, self.ty.scalar().kind()),
            (4, TypeKind::Int(8 | 16 | 32) | TypeKind::Float(FloatKind::Float))
                | (8, TypeKind::Int(8 | 16) | TypeKind::Float(FloatKind::Half))
                | (16, TypeKind::Int(8))
        );
        if !supported {
            return Err("its type is not 4, 8 or 16 numbers that fit one register");
        }
        if self.align.is_some_and(|align| align < u64::from(self.element_bits() / 8)) {
            return Err("its elements may be unaligned");
        }
        Ok(())
    }
}
