//! The constant that an instruction gives, if some of its operands are presumed to be constants.

use phiral_sdk::semantics::arithmetic::{Int, IntFlags, IntOp};
use phiral_sdk::{Ir, Op, Type};

use super::{addresses, constants};
use crate::FloatPredicate;
use crate::prelude::*;

/// Larger aggregates are not built, since a chain of insertions would copy one at each link.
pub(super) const MOST_MEMBERS: u64 = 64;

pub(crate) fn evaluate(ir: &Ir, op: Op, operands: &[Option<Constant>]) -> Option<Constant> {
    let ty = ir.type_of(*ir.results(op).first()?);
    let all = || operands.iter().copied().collect::<Option<Vec<Constant>>>();
    let predicate = || ir.attr(op, &keys::PREDICATE);
    match (ir.opcode(op)?, operands) {
        (opcode, &[lhs, rhs]) if opcode.is_binary() => {
            let exact = lhs.zip(rhs).and_then(|(lhs, rhs)| constants::binary(opcode, lhs, rhs));
            exact.or_else(|| absorbing(opcode, lhs, rhs))
        }
        (opcode, &[Some(source)]) if opcode.is_cast() => {
            addresses::cast(opcode, source, ty).or_else(|| constants::cast(opcode, source, ty))
        }
        (Opcode::ICmp, &[Some(lhs), Some(rhs)]) => {
            let predicate = IntPredicate::from_attr(predicate()?)?;
            constants::icmp(predicate, ty, [lhs, rhs])
                .or_else(|| addresses::compare(ir, predicate, lhs, rhs))
        }
        (Opcode::FCmp, &[Some(lhs), Some(rhs)]) => {
            constants::fcmp(FloatPredicate::from_attr(predicate()?)?, ty, [lhs, rhs])
        }
        (Opcode::FNeg, &[Some(operand)]) => constants::fneg(operand),
        (Opcode::Freeze, &[operand]) => operand.filter(|&it| constants::is_well_defined(it)),
        (Opcode::Select, &[condition, if_true, if_false]) => {
            match condition.and_then(|it| it.uniform()?.as_i64()) {
                Some(0) => if_false,
                Some(_) => if_true,
                None => common(if_true?, if_false?),
            }
        }
        (Opcode::GetElementPtr, _) => addresses::offset(ir, ir.view(op)?, &all()?),
        (Opcode::Load, &[Some(address)]) => addresses::load(ir, ir.view(op)?, address),
        (Opcode::ExtractElement, &[Some(vector), Some(index)]) => {
            vector.lane(index.as_u64()?.try_into().ok()?)
        }
        (Opcode::InsertElement, &[Some(vector), Some(element), Some(index)]) => {
            ty.lanes().filter(|&count| u64::from(count) <= MOST_MEMBERS)?;
            let mut lanes = vector.lanes()?;
            *lanes.get_mut(usize::try_from(index.as_u64()?).ok()?)? = element;
            Some(Constant::aggregate(ty, &lanes))
        }
        (Opcode::ExtractValue, &[Some(aggregate)]) => {
            let mut indices = ir.view::<ExtractValueOp>(op)?.indices(ir);
            indices.try_fold(aggregate, |whole, index| whole.member(ir, index.into()))
        }
        (Opcode::InsertValue, &[aggregate, Some(member)]) => {
            let replaces_all = || ty.member(ir, 1).is_none() && ty.member(ir, 0) == Some(member.ty);
            let aggregate = aggregate.or_else(|| replaces_all().then(|| Constant::poison(ty)))?;
            let indices: Vec<u32> = ir.view::<InsertValueOp>(op)?.indices(ir).collect();
            insert_member(ir, aggregate, &indices, member)
        }
        (Opcode::Call, [_, _, ..]) => {
            let call = ir.view::<CallOp>(op).filter(|call| !call.must_return_at_once(ir))?;
            intrinsic(call.intrinsic_base(ir)?, ty, &all()?[1..])
        }
        _ => None,
    }
}

/// A constant that refines both.
pub(crate) fn common(first: Constant, second: Constant) -> Option<Constant> {
    let refines = |new: Constant, old: Constant| {
        new == old || old.is_poison() || old.is_undef() && constants::is_well_defined(new)
    };
    [(first, second), (second, first)].into_iter().find(|&(a, b)| refines(a, b)).map(|it| it.0)
}

/// The operand that is the result whatever the other one is.
fn absorbing(opcode: Opcode, lhs: Option<Constant>, rhs: Option<Constant>) -> Option<Constant> {
    let is =
        |number: i64| move |it: &Constant| it.uniform().and_then(Constant::as_i64) == Some(number);
    match opcode {
        Opcode::And | Opcode::Mul => lhs.filter(is(0)).or(rhs.filter(is(0))),
        Opcode::Or => lhs.filter(is(-1)).or(rhs.filter(is(-1))),
        _ if opcode.is_shift() || opcode.is_division() && rhs.is_none() => lhs.filter(is(0)),
        _ => None,
    }
}

fn insert_member(ir: &Ir, whole: Constant, indices: &[u32], member: Constant) -> Option<Constant> {
    let mut levels: Vec<(Type, Vec<Constant>, usize)> = Vec::new();
    let mut part = whole;
    for &index in indices {
        let count = match part.ty.resolved(ir) {
            TypeKind::Struct { fields, .. } => fields.len() as u64,
            TypeKind::Array { length, .. } => length,
            _ => return None,
        };
        let members =
            (0..Some(count).filter(|&it| it <= MOST_MEMBERS)?).map(|at| part.member(ir, at));
        let members: Vec<Constant> = members.collect::<Option<_>>()?;
        let next = *members.get(index as usize)?;
        levels.push((part.ty, members, index as usize));
        part = next;
    }
    Some(levels.into_iter().rev().fold(member, |member, (ty, mut members, index)| {
        members[index] = member;
        Constant::aggregate(ty, &members)
    }))
}

fn intrinsic(name: &str, ty: Type, arguments: &[Constant]) -> Option<Constant> {
    let int = |index: usize| constants::int(*arguments.get(index)?);
    let binary = |op: IntOp| Some(op.fold(&int(0)?, &int(1)?, IntFlags::empty()).ok()?.into());
    let with_overflow = |op: IntOp, signed: bool| {
        let (lhs, rhs) = (int(0)?, int(1)?);
        let widen = |value: &Int| value.resize(2 * lhs.width(), signed);
        let exact = op.fold(&widen(&lhs), &widen(&rhs), IntFlags::empty()).ok()?;
        let wrapped = exact.resize(lhs.width(), signed);
        let overflows = Constant::bool(widen(&wrapped) != exact);
        Some(Constant::aggregate(ty, &[wrapped.into(), overflows]))
    };
    // Where a flag makes the result poison, the plain result refines that.
    Some(match name {
        // Without a NaN, a comparison raises no exception.
        "experimental.constrained.fcmp" | "experimental.constrained.fcmps" => {
            let &[lhs, rhs, predicate, _] = arguments else { return None };
            let predicate = FloatPredicate::from_attr(*predicate.content.items().first()?)?;
            constants::fcmp(FloatPredicate::Uno, ty, [lhs, rhs]).filter(|it| it.is_zero())?;
            constants::fcmp(predicate, ty, [lhs, rhs])?
        }
        "ctpop" => Constant::int(ty, int(0)?.count_ones()),
        "ctlz" => Constant::int(ty, int(0)?.leading_zeros()),
        "cttz" => Constant::int(ty, int(0)?.trailing_zeros()),
        "abs" => int(0)?.magnitude().into(),
        "bswap" => int(0)?.swap_bytes().into(),
        "bitreverse" => int(0)?.reverse_bits().into(),
        "expect" | "expect.with.probability" => int(0)?.into(),
        "umin" => binary(IntOp::UMin)?,
        "smin" => binary(IntOp::SMin)?,
        "umax" => binary(IntOp::UMax)?,
        "smax" => binary(IntOp::SMax)?,
        "uadd.sat" => binary(IntOp::UAddSat)?,
        "sadd.sat" => binary(IntOp::SAddSat)?,
        "usub.sat" => binary(IntOp::USubSat)?,
        "ssub.sat" => binary(IntOp::SSubSat)?,
        "uadd.with.overflow" => with_overflow(IntOp::Add, false)?,
        "sadd.with.overflow" => with_overflow(IntOp::Add, true)?,
        "usub.with.overflow" => with_overflow(IntOp::Sub, false)?,
        "ssub.with.overflow" => with_overflow(IntOp::Sub, true)?,
        "umul.with.overflow" => with_overflow(IntOp::Mul, false)?,
        "smul.with.overflow" => with_overflow(IntOp::Mul, true)?,
        _ => return None,
    })
}
