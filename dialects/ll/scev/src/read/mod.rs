//! Reading values as expressions. Only their shapes count here; nothing is proved.

mod extension;
mod leaves;
mod phis;

pub(crate) use extension::{Increment, is_exact};
use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, OpView, Type, Value};

use crate::{Expr, ScalarEvolution, Sign};

/// How many ops deep one question looks. What lies further down becomes a leaf.
const DEPTH: u32 = 48;
/// How many nodes the expression of a value may have. A larger one becomes a leaf.
const SIZE: u32 = 96;

impl ScalarEvolution {
    /// How many bits the expressions of `ty` have. Integers of up to 64 bits have expressions,
    /// and so do pointers that are no more than such an integer.
    pub fn width_of(&self, ty: Type) -> Option<u32> {
        let width = match ty.kind() {
            TypeKind::Int(width) => width,
            TypeKind::Pointer(space) if !self.layout.is_non_integral(space) => {
                let width = self.layout.index_bits(space);
                (width == self.layout.pointer_bits(space)).then_some(width)?
            }
            _ => return None,
        };
        (1..=64).contains(&width).then_some(width)
    }

    /// What `value` equals unless it is poison; none if its type has no expressions.
    pub fn of(&mut self, ir: &Ir, value: Value) -> Option<Expr> {
        if let Some(&known) = self.values.get(value) {
            return Some(known);
        }
        let width = self.width_of(ir.type_of(value))?;
        self.read_depth += 1;
        let expr = self.read(ir, value, width);
        self.read_depth -= 1;
        self.values.insert(value, expr);
        match self.read_depth {
            0 => self.provisional.clear(),
            _ => self.provisional.push(value),
        }
        Some(expr)
    }

    fn read(&mut self, ir: &Ir, value: Value, width: u32) -> Expr {
        let Some(op) = ir.defining_op(value) else {
            return match ir.constant_of(value).map(Constant::kind) {
                Some(ConstantKind::Int(number)) => self.constant(number.into(), width),
                Some(ConstantKind::Null) if ir.type_of(value).address_space() == Some(0) => {
                    self.constant(0, width)
                }
                _ => self.bounded_leaf(ir, value, width, 0),
            };
        };
        let anchor = ir.block_of(op).map_or(u32::MAX, |block| self.block_anchor(block));
        // Unreachable code may use its own result.
        if self.read_depth > DEPTH || anchor == u32::MAX {
            return self.leaf(value, width, anchor);
        }
        let expr = match ir.opcode(op) {
            Some(Opcode::Phi) => return self.read_phi(ir, op, width, anchor),
            Some(opcode) if opcode.is_int_binary() => self.read_binary(ir, op, opcode),
            Some(Opcode::GetElementPtr) => self.read_address(ir, op, width),
            Some(Opcode::Select) => self.read_select(ir, op),
            Some(Opcode::Call) => self.read_intrinsic(ir, op),
            Some(Opcode::ExtractValue) => self.read_checked(ir, op),
            Some(Opcode::SExt | Opcode::ZExt) => self.read_extension(ir, op, width),
            Some(Opcode::Trunc | Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::BitCast) => {
                self.of(ir, ir.operand(op, 0)).map(|it| self.resize(it, Sign::Unsigned, width))
            }
            _ => None,
        };
        let expr = expr.filter(|&expr| self.entry(expr).size <= SIZE);
        expr.unwrap_or_else(|| self.bounded_leaf(ir, value, width, anchor))
    }

    fn pair(&mut self, ir: &Ir, values: &[Value]) -> Option<(Expr, Expr)> {
        let &[left, right] = values else { return None };
        Some((self.of(ir, left)?, self.of(ir, right)?))
    }

    fn read_binary(&mut self, ir: &Ir, op: Op, opcode: Opcode) -> Option<Expr> {
        let (mut left, mut right) = self.pair(ir, ir.operands(op))?;
        if matches!(opcode, Opcode::And | Opcode::Or | Opcode::Xor) && self.as_bits(left).is_some()
        {
            (left, right) = (right, left);
        }
        let (width, bits) = (self.width(left), self.as_bits(right));
        let power = bits.filter(|&shift| shift < width.into()).map(|shift| 1i128 << shift);
        let is_below_zeros =
            bits.is_some_and(|it| 64 - it.leading_zeros() <= self.bounds(left).zeros);
        let is_positive = [left, right].iter().all(|&it| self.bounds(it).is_non_negative());
        Some(match opcode {
            Opcode::Add => self.add(left, right),
            Opcode::Sub => self.subtract(left, right),
            Opcode::Mul => self.multiply(left, right),
            Opcode::UDiv => self.divide(left, right),
            Opcode::URem => self.remainder(left, right),
            Opcode::SDiv if is_positive => self.divide(left, right),
            Opcode::SRem if is_positive => self.remainder(left, right),
            Opcode::Shl => self.scale(left, power?),
            Opcode::AShr if !is_positive => self.read_sign_fill(ir, op)?,
            Opcode::LShr | Opcode::AShr => {
                let divisor = self.constant(power?, width);
                self.divide(left, divisor)
            }
            Opcode::And => self.masked(left, bits?)?,
            Opcode::Or | Opcode::Xor
                if is_below_zeros || ir.flags(op).contains(Flags::DISJOINT) =>
            {
                self.add(left, right)
            }
            Opcode::Xor if bits? == 1 << (width - 1) => self.add(left, right),
            Opcode::Xor if Sign::Signed.read(bits?, width) == -1 => self.subtract(right, left),
            _ => return None,
        })
    }

    /// `expr & mask`, where the mask is one run of ones.
    fn masked(&mut self, expr: Expr, mask: u64) -> Option<Expr> {
        let (width, low) = (self.width(expr), mask.trailing_zeros());
        let run = mask.checked_shr(low).filter(|run| run & run.wrapping_add(1) == 0)?;
        let unit = self.constant(1 << low, width);
        let shifted = self.divide(expr, unit);
        if low + run.count_ones() == width {
            return Some(self.multiply(shifted, unit));
        }
        let kept = self.resize(shifted, Sign::Unsigned, run.count_ones());
        let kept = self.resize(kept, Sign::Unsigned, width);
        Some(self.multiply(kept, unit))
    }

    /// `ashr (shl x, c), c`, which extends the low bits of `x`.
    fn read_sign_fill(&mut self, ir: &Ir, op: Op) -> Option<Expr> {
        let &[shifted, amount] = ir.operands(op) else { return None };
        let shl = ir.producer::<BinaryOp>(shifted)?;
        if shl.opcode(ir) != Opcode::Shl || shl.rhs(ir) != amount {
            return None;
        }
        let source = self.of(ir, shl.lhs(ir))?;
        let width = self.width(source);
        let kept = u64::from(width).checked_sub(ir.uint_of(amount)?).filter(|&kept| kept > 0)?;
        let low = self.resize(source, Sign::Signed, kept as u32);
        Some(self.resize(low, Sign::Signed, width))
    }

    fn read_address(&mut self, ir: &Ir, op: Op, width: u32) -> Option<Expr> {
        let gep = ir.view::<GepOp>(op)?;
        let (mut address, mut ty) = (self.of(ir, gep.base(ir))?, gep.element_type(ir));
        for (position, &index) in gep.indices(ir).iter().enumerate() {
            if position > 0 {
                match ty.resolved(ir) {
                    TypeKind::Array { element, .. } => ty = element,
                    TypeKind::Struct { fields, .. } => {
                        let field = usize::try_from(ir.uint_of(index)?).ok()?;
                        let offset = self.layout.field_offset(ir, ty, field)?;
                        (address, ty) = (self.offset(address, offset.into()), fields.get(field)?);
                        continue;
                    }
                    _ => return None,
                }
            }
            let index = self.extended(ir, index, Sign::Signed, width)?;
            address = self.add_multiple(address, index, self.layout.size(ir, ty)?.into());
            (self.entry(address).size <= SIZE).then_some(())?;
        }
        Some(address)
    }

    /// `a < b ? a + c : b + c` and its like.
    fn read_select(&mut self, ir: &Ir, op: Op) -> Option<Expr> {
        let compare = ir.producer::<ICmpOp>(ir.operand(op, 0))?;
        let predicate = compare.predicate(ir);
        let sign = Sign::of(predicate)?;
        let (mut lesser, mut greater) = self.pair(ir, ir.operands(compare.op()))?;
        let (if_true, if_false) = self.pair(ir, &ir.operands(op)[1..])?;
        if self.width(lesser) != self.width(if_true) {
            return None;
        }
        if predicate.holds(std::cmp::Ordering::Greater) {
            (lesser, greater) = (greater, lesser);
        }
        let rest = self.subtract(if_true, lesser);
        if rest == self.subtract(if_false, greater) {
            let least = self.min(sign, lesser, greater);
            return Some(self.add(least, rest));
        }
        let rest = self.subtract(if_true, greater);
        (rest == self.subtract(if_false, lesser)).then(|| {
            let greatest = self.max(sign, lesser, greater);
            self.add(greatest, rest)
        })
    }

    fn read_intrinsic(&mut self, ir: &Ir, op: Op) -> Option<Expr> {
        let call = ir.view::<CallOp>(op)?;
        let name = call.intrinsic_base(ir)?;
        let (left, right) = self.pair(ir, call.arguments(ir))?;
        Some(match name {
            "umin" => self.min(Sign::Unsigned, left, right),
            "smin" => self.min(Sign::Signed, left, right),
            "umax" => self.max(Sign::Unsigned, left, right),
            "smax" => self.max(Sign::Signed, left, right),
            "usub.sat" => {
                let taken = self.min(Sign::Unsigned, left, right);
                self.subtract(left, taken)
            }
            _ => return None,
        })
    }

    /// The wrapped result of arithmetic that also reports overflow.
    fn read_checked(&mut self, ir: &Ir, op: Op) -> Option<Expr> {
        let extract = ir.view::<ExtractValueOp>(op).filter(|it| it.indices(ir).eq([0]))?;
        let call = ir.producer::<CallOp>(extract.aggregate(ir))?;
        let name = call.intrinsic_base(ir)?.strip_suffix(".with.overflow")?;
        let (left, right) = self.pair(ir, call.arguments(ir))?;
        match name {
            "sadd" | "uadd" => Some(self.add(left, right)),
            "ssub" | "usub" => Some(self.subtract(left, right)),
            "smul" | "umul" => Some(self.multiply(left, right)),
            _ => None,
        }
    }
}
