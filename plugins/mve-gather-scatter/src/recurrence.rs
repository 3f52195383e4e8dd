//! Finds the vectors that equal `start + step * iteration` in some loop.
//!
//! Sums, differences and multiples of such vectors are such vectors again, in wrapping arithmetic.
//! The rewritten code carries no `nsw` or `nuw`, so it is defined wherever the original was.

use phiral_ll::prelude::*;
use phiral_sdk::{HandleMap, Ir, Loops, Op, Value};

use crate::counter::{Counter, Frame, is_fixed};
use crate::lanes;

#[derive(Clone, Copy)]
pub(crate) struct Recurrence {
    pub(crate) frame: Frame,
    /// How many low bits are zero in every lane, on every iteration.
    low_zeros: u32,
}

/// The recurrences among the results of `ops`, which are in reverse postorder.
pub(crate) fn find(ir: &Ir, loops: &Loops, ops: &[Op]) -> HandleMap<Value, Recurrence> {
    let mut found = HandleMap::default();
    for &op in ops {
        let &[value] = ir.results(op) else { continue };
        let recurrence = match Counter::of(ir, loops, value) {
            Some(Counter { frame, start, step, .. }) => {
                let low_zeros = constant_zeros(ir, start).min(constant_zeros(ir, step));
                Some(Recurrence { frame, low_zeros })
            }
            None => derived(ir, loops, &found, op),
        };
        if let Some(recurrence) = recurrence {
            found.insert(value, recurrence);
        }
    }
    found
}

fn derived(
    ir: &Ir,
    loops: &Loops,
    found: &HandleMap<Value, Recurrence>,
    op: Op,
) -> Option<Recurrence> {
    let (&[lhs, rhs], block) = (ir.operands(op), ir.block_of(op)?) else { return None };
    let frames = [lhs, rhs].into_iter().filter_map(|operand| Some(found.get(operand)?.frame));
    let around = frames.filter(|frame| loops.contains(frame.id, block));
    let frame = around.max_by_key(|frame| loops.depth(frame.id))?;

    // Whether an operand changes from one iteration to the next, and its low zeros.
    let describe = |operand: Value| match found.get(operand) {
        Some(known) if known.frame.id == frame.id => Some((true, known.low_zeros)),
        _ => is_fixed(ir, loops, frame.id, operand).then(|| (false, constant_zeros(ir, operand))),
    };
    let ((lhs_changes, lhs_zeros), (rhs_changes, rhs_zeros)) = (describe(lhs)?, describe(rhs)?);
    let fits_below =
        |constant, zeros| lanes::constant_bits(ir, constant).is_some_and(|b| b <= zeros);
    let never_carries = || {
        ir.flags(op).contains(Flags::DISJOINT)
            || fits_below(rhs, lhs_zeros)
            || fits_below(lhs, rhs_zeros)
    };
    let low_zeros = match ir.opcode(op)? {
        Opcode::Add | Opcode::Sub => lhs_zeros.min(rhs_zeros),
        Opcode::Or if never_carries() => lhs_zeros.min(rhs_zeros),
        Opcode::Mul if !(lhs_changes && rhs_changes) => lhs_zeros.saturating_add(rhs_zeros),
        // With the counter as the amount, the lanes would grow geometrically.
        Opcode::Shl if !rhs_changes => {
            let least = lanes::unsigned(ir, rhs).and_then(|amounts| amounts.into_iter().min());
            lhs_zeros.saturating_add(least.map_or(0, |amount| amount.min(64) as u32))
        }
        _ => return None,
    };
    Some(Recurrence { frame, low_zeros })
}

fn constant_zeros(ir: &Ir, value: Value) -> u32 {
    let lanes = lanes::signed(ir, value).unwrap_or_default();
    lanes.into_iter().map(i64::trailing_zeros).min().unwrap_or(0)
}
