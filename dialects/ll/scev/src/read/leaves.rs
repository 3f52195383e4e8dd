//! The ranges of values that are not taken apart.

use phiral_ll::Metadata;
use phiral_ll::prelude::*;
use phiral_sdk::{Attr, Ir, Op, Origin, Value, name};

use crate::interval::Bounds;
use crate::{Expr, Interval, ScalarEvolution, Sign};

impl ScalarEvolution {
    pub(super) fn bounded_leaf(&mut self, ir: &Ir, value: Value, width: u32, anchor: u32) -> Expr {
        let bounds = match ir.origin(value) {
            Origin::Result(op) => self.result_bounds(ir, op, width),
            Origin::Argument(block) => {
                let index = ir.arguments(block).iter().position(|&argument| argument == value);
                let function = ir.owner(self.nest.region()).and_then(|op| ir.view::<FuncOp>(op));
                let attrs = function.zip(index).map(|(it, index)| it.param_attrs(ir, index));
                attrs.and_then(|attrs| attribute_bounds(attrs.get(ir, name!("range"))?, width))
            }
            _ => None,
        };
        let leaf = self.leaf(value, width, anchor);
        self.restrict(leaf, bounds.unwrap_or_else(|| Bounds::full(width)));
        leaf
    }

    fn result_bounds(&mut self, ir: &Ir, op: Op, width: u32) -> Option<Bounds> {
        match ir.opcode(op)? {
            Opcode::Load => metadata_bounds(ir, op, width),
            Opcode::Call | Opcode::Invoke => {
                let call = ir.view::<CallOp>(op)?;
                if matches!(call.intrinsic_base(ir), Some("ctpop" | "ctlz" | "cttz")) {
                    return Some(Bounds::of(Interval::new(0, width.into()), width));
                }
                let stated = || call.result_attrs(ir).get(ir, name!("range"));
                metadata_bounds(ir, op, width).or_else(|| attribute_bounds(stated()?, width))
            }
            Opcode::Select => {
                let (first, second) = self.pair(ir, &ir.operands(op)[1..])?;
                Some(self.bounds(first).hull(self.bounds(second)))
            }
            opcode if opcode.is_int_binary() => {
                let (left, right) = self.pair(ir, ir.operands(op))?;
                let numbers = binary_range(opcode, self.bounds(left), self.bounds(right), width)?;
                Some(Bounds::of(numbers, width))
            }
            _ => None,
        }
    }
}

fn binary_range(opcode: Opcode, left: Bounds, right: Bounds, width: u32) -> Option<Interval> {
    let (first, second) = (left.get(Sign::Unsigned), right.get(Sign::Unsigned));
    let (signed, divisor) = (left.get(Sign::Signed), right.get(Sign::Signed));
    let least_shift = second.low.min((width - 1).into());
    let with_zero = |low: i128, high: i128| Interval::new(low.min(0), high.max(0));
    Some(match opcode {
        Opcode::And => Interval::new(0, first.high.min(second.high)),
        Opcode::Or | Opcode::Xor => {
            let ones = ((first.high | second.high) as u128 + 1).next_power_of_two() as i128 - 1;
            Interval::new(if opcode == Opcode::Or { first.low.max(second.low) } else { 0 }, ones)
        }
        Opcode::LShr => Interval::new(0, first.high >> least_shift),
        Opcode::AShr => with_zero(signed.low >> least_shift, signed.high >> least_shift),
        Opcode::SDiv if divisor.low > 0 => {
            with_zero(signed.low / divisor.low, signed.high / divisor.low)
        }
        Opcode::SRem => {
            let most = divisor.low.abs().max(divisor.high.abs()) - 1;
            with_zero(signed.low.max(-most), signed.high.min(most))
        }
        _ => return None,
    })
}

/// From `first` up to `end`, which is left out, wrapping if need be.
fn span(first: i64, end: i64, width: u32) -> Bounds {
    let last = Sign::Unsigned.read(end.wrapping_sub(first).wrapping_sub(1) as u64, width);
    Bounds::of(Interval::new(first.into(), i128::from(first) + last), width)
}

fn attribute_bounds(parameters: &[Attr], width: u32) -> Option<Bounds> {
    let [_, first, end] = parameters else { return None };
    Some(span(first.as_int()?, end.as_int()?, width))
}

fn metadata_bounds(ir: &Ir, op: Op, width: u32) -> Option<Bounds> {
    let Metadata::Tuple(ends) = Metadata::resolved(ir, ir.attr(op, name!("!range"))?) else {
        return None;
    };
    let number = |end: Attr| Constant::from_attr(end)?.as_i64();
    let spans = ends.as_chunks().0.iter().map(|&[a, b]| Some(span(number(a)?, number(b)?, width)));
    spans.reduce(|all, next| Some(all?.hull(next?)))?
}
