//! How often a counted loop runs.

use phiral_sdk::builtin::BuiltinAttr;
use phiral_sdk::interfaces::LoopLike;
use phiral_sdk::semantics::arithmetic::{Int, IntFlags, IntOp};
use phiral_sdk::{Attr, Ir, Op, Region, Type};

use super::ForOp;
use crate::arith::{AddiOp, Overflow};
use crate::common::{at_any_width, is_one, uniform_int};

/// The number of steps from `lower` up to `upper`. Up to one, it does not depend on the step.
pub(super) fn count_trips(
    ty: Type,
    [lower, upper]: [Int; 2],
    step: Option<Int>,
    signed: bool,
) -> Option<u64> {
    let has_step = step.is_some();
    let step = step.unwrap_or_else(|| Int::new(lower.width(), 1));
    at_any_width(ty, [lower, upper, step], |[lower, upper, step]| {
        if upper.compare(&lower, signed).is_le() {
            return Some(0);
        }
        let distance = &upper - &lower;
        (has_step || is_one(&distance)).then_some(())?;
        (!signed || !step.is_negative()).then_some(())?;
        IntOp::UCeilDiv.fold(&distance, &step, IntFlags::empty()).ok()?.to_u64()
    })
}

impl ForOp {
    /// How often it runs, by the `constants` of its operands.
    pub(super) fn trips_by(self, ir: &Ir, constants: &[Option<Attr>]) -> Option<u64> {
        let known = |at: usize| (*constants.get(at)?)?.to_int();
        let ty = ir.type_of(self.lower(ir));
        count_trips(ty, [known(0)?, known(1)?], known(2), !self.unsigned_cmp(ir))
    }

    /// How often it runs, if its bounds are constants or a constant apart.
    pub(super) fn trips(self, ir: &Ir) -> Option<u64> {
        let (lower, upper, signed) = (self.lower(ir), self.upper(ir), !self.unsigned_cmp(ir));
        if lower == upper {
            return Some(0);
        }
        let promise = if signed { Overflow::NSW } else { Overflow::NUW };
        let sum = ir.producer::<AddiOp>(upper).filter(|sum| sum.lhs(ir) == lower);
        let bounds = match sum.filter(|sum| sum.overflow_flags(ir).contains(promise)) {
            Some(sum) => uniform_int(ir, sum.rhs(ir)).map(|it| [Int::zero(it.width()), it])?,
            None => [uniform_int(ir, lower)?, uniform_int(ir, upper)?],
        };
        count_trips(ir.type_of(lower), bounds, uniform_int(ir, self.step(ir)), signed)
    }
}

pub(super) struct Counted;

impl LoopLike for Counted {
    fn loop_regions(&self, ir: &Ir, op: Op) -> Vec<Region> {
        ir.regions(op).to_vec()
    }

    fn trip_count(&self, ir: &Ir, op: Op) -> Option<u64> {
        ir.view::<ForOp>(op)?.trips(ir)
    }
}
