//! The bits that instructions fix, beyond those that follow from their ranges.

use phiral_sdk::dataflow::{IntBits, KnownBits};
use phiral_sdk::{Ir, Op, Value};

use super::Ll;
use crate::prelude::*;

fn unknown(ir: &Ir, value: Value) -> Option<KnownBits> {
    let width = ir.type_of(value).scalar().int_width().filter(|&width| width <= 64)?;
    Some(KnownBits::new(width, 0, 0))
}

impl IntBits for Ll {
    fn of_result(&self, ir: &Ir, op: Op, operands: Vec<Option<KnownBits>>) -> Option<KnownBits> {
        let (opcode, width) = (ir.opcode(op)?, unknown(ir, ir.result(op))?.width());
        let operand =
            |index: usize| operands.get(index)?.or_else(|| unknown(ir, ir.operand(op, index)));
        match opcode {
            _ if opcode.is_int_binary() => binary(opcode, operand(0)?, operand(1)?),
            Opcode::Trunc | Opcode::ZExt => Some(operand(0)?.resize(width, false)),
            Opcode::SExt => Some(operand(0)?.resize(width, true)),
            Opcode::Select => Some(operand(1)?.either(operand(2)?)),
            Opcode::ExtractElement => operand(0),
            Opcode::InsertElement => Some(operand(0)?.either(operand(1)?)),
            Opcode::ICmp => {
                let predicate = ir.view::<ICmpOp>(op)?.predicate(ir);
                let differ = (operand(0)? ^ operand(1)?).ones() != 0;
                let holds = u64::from(predicate == IntPredicate::Ne);
                (differ && predicate.is_equality()).then(|| KnownBits::new(1, !holds, holds))
            }
            Opcode::Call => {
                let permute: fn(u64) -> u64 = match ir.view::<CallOp>(op)?.intrinsic_base(ir)? {
                    "umin" | "umax" | "smin" | "smax" => {
                        return Some(operand(1)?.either(operand(2)?));
                    }
                    "bswap" => u64::swap_bytes,
                    "bitreverse" => u64::reverse_bits,
                    _ => return None,
                };
                let (bits, apply) = (operand(1)?, |mask| permute(mask) >> (64 - width));
                Some(KnownBits::new(width, apply(bits.zeros()), apply(bits.ones())))
            }
            _ => None,
        }
    }
}

fn binary(opcode: Opcode, lhs: KnownBits, rhs: KnownBits) -> Option<KnownBits> {
    // A shift by the width or more is poison.
    let by_any_amount = |shift: &dyn Fn(u32) -> KnownBits| {
        let fits = |&amount: &u32| {
            u64::from(amount) & rhs.zeros() == 0 && !u64::from(amount) & rhs.ones() == 0
        };
        (0..lhs.width()).filter(fits).map(shift).reduce(KnownBits::either)
    };
    match opcode {
        Opcode::And => Some(lhs & rhs),
        Opcode::Or => Some(lhs | rhs),
        Opcode::Xor => Some(lhs ^ rhs),
        Opcode::Add => Some(lhs.sum(rhs, false)),
        Opcode::Sub => Some(lhs.sum(!rhs, true)),
        Opcode::Mul => Some(lhs.product(rhs)),
        Opcode::Shl => by_any_amount(&|amount| lhs.shift_left(amount)),
        Opcode::LShr => by_any_amount(&|amount| lhs.shift_right(amount, false)),
        Opcode::AShr => by_any_amount(&|amount| lhs.shift_right(amount, true)),
        // Taking away a multiple of the divisor leaves the bits below its lowest one.
        Opcode::URem | Opcode::SRem => {
            let kept = !u64::MAX.unbounded_shl(rhs.trailing_zeros());
            Some(KnownBits::new(lhs.width(), lhs.zeros() & kept, lhs.ones() & kept))
        }
        _ => None,
    }
}
