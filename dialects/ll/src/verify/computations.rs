//! The types of what computes a value, whether it is an instruction or a constant expression.

use phiral_sdk::{Attr, Type};

use super::types::Size;
use super::{Check, Site, Verifier, expect_result, quoted};
use crate::prelude::*;
use crate::{DataLayout, FloatPredicate};

/// An instruction or a constant expression, with as many operands as its opcode takes.
pub(super) struct Computation<'a> {
    pub(super) opcode: Opcode,
    pub(super) result: Type,
    pub(super) types: &'a [Type],
    /// An operand, if it is a constant.
    pub(super) constant: &'a dyn Fn(usize) -> Option<Constant>,
    pub(super) element_type: Option<Type>,
}

fn same_shape(first: Type, second: Type) -> bool {
    first.with_scalar(second.scalar()) == second
}

fn expect_alike(opcode: Opcode, first: Type, second: Type) -> Check {
    let (a, b) = (quoted(first), quoted(second));
    ensure!(first == second, "`{opcode}` needs operands of one type, not {a} and {b}");
    Ok(())
}

fn expect_floats(opcode: Opcode, ty: Type) -> Check {
    ensure!(ty.scalar().is_float(), "`{opcode}` needs floats, not {}", quoted(ty));
    Ok(())
}

fn expect_lane(opcode: Opcode, vector: Type, index: Type) -> Check {
    ensure!(vector.is_vector(), "`{opcode}` needs a vector, not {}", quoted(vector));
    ensure!(index.is_int(), "a lane's index must be an integer, not {}", quoted(index));
    Ok(())
}

impl Verifier<'_> {
    pub(super) fn check_computing_op(&mut self, site: &Site<'_>) -> Check {
        let (ir, opcode) = (self.ir, site.opcode);
        let predicate = || site.attr(&keys::PREDICATE);
        match (opcode, site.types) {
            (Opcode::ICmp, &[lhs, rhs]) => {
                let is_known = predicate().and_then(IntPredicate::from_attr).is_some();
                ensure!(is_known, "`icmp` has no predicate `{}`", site.word(&keys::PREDICATE));
                let fits = lhs.scalar().is_int() || lhs.scalar().is_pointer();
                ensure!(fits, "`icmp` needs integers or pointers, not {}", quoted(lhs));
                expect_alike(opcode, lhs, rhs)?;
                site.expect_result(lhs.with_scalar(types::i1()))
            }
            (Opcode::FCmp, &[lhs, rhs]) => {
                let is_known = predicate().and_then(FloatPredicate::from_attr).is_some();
                ensure!(is_known, "`fcmp` has no predicate `{}`", site.word(&keys::PREDICATE));
                expect_floats(opcode, lhs)?;
                expect_alike(opcode, lhs, rhs)?;
                site.expect_result(lhs.with_scalar(types::i1()))
            }
            (Opcode::ExtractValue, &[whole]) => site.expect_result(self.member_at(site, whole)?),
            (Opcode::InsertValue, &[whole, member]) => {
                let wanted = self.member_at(site, whole)?;
                ensure!(
                    member == wanted,
                    "that member is {}, not {}",
                    quoted(wanted),
                    quoted(member)
                );
                site.expect_result(whole)
            }
            (_, types) => self.check_computation(&Computation {
                opcode,
                result: site.result,
                types,
                constant: &|index| ir.constant_of(site.operands[index]),
                element_type: site.attr(&keys::ELEMENT_TYPE).and_then(Attr::as_type),
            }),
        }
    }

    fn member_at(&self, site: &Site<'_>, mut ty: Type) -> Check<Type> {
        let indices = site.attr(&keys::INDICES).map_or(&[][..], Attr::items);
        ensure!(!indices.is_empty(), "`{}` needs an index", site.opcode);
        for index in indices.iter().filter_map(|index| index.as_int()) {
            let Some(member) = ty.member(self.ir, index as u64) else {
                fail!("{} has no member {index}", quoted(ty))
            };
            ty = member;
        }
        Ok(ty)
    }

    pub(super) fn check_computation(&mut self, computation: &Computation<'_>) -> Check {
        let Computation { opcode, result, .. } = *computation;
        let wanted = match (opcode, computation.types) {
            (Opcode::GetElementPtr, &[base, ..]) => self.check_gep(computation, base)?,
            (_, &[lhs, rhs]) if opcode.is_int_binary() => {
                ensure!(lhs.scalar().is_int(), "`{opcode}` needs integers, not {}", quoted(lhs));
                expect_alike(opcode, lhs, rhs).map(|()| lhs)?
            }
            (_, &[lhs, rhs]) if opcode.is_binary() => {
                expect_floats(opcode, lhs)?;
                expect_alike(opcode, lhs, rhs).map(|()| lhs)?
            }
            (_, &[source]) if opcode.is_cast() => return self.check_cast(opcode, source, result),
            (Opcode::FNeg, &[ty]) => expect_floats(opcode, ty).map(|()| ty)?,
            (Opcode::Freeze, &[ty]) => ty,
            (Opcode::Select, &[condition, ty, other]) => {
                expect_alike(opcode, ty, other)?;
                ensure!(ty != types::token(), "`select` cannot choose between tokens");
                let fits = condition == types::i1() || condition == ty.with_scalar(types::i1());
                ensure!(fits, "{} cannot choose between {}s", quoted(condition), quoted(ty));
                ty
            }
            (Opcode::ExtractElement, &[vector, index]) => {
                expect_lane(opcode, vector, index).map(|()| vector.scalar())?
            }
            (Opcode::InsertElement, &[vector, element, index]) => {
                expect_lane(opcode, vector, index)?;
                let fits = vector.scalar() == element;
                ensure!(fits, "{} cannot hold {}", quoted(vector), quoted(element));
                vector
            }
            (Opcode::ShuffleVector, &[lhs, rhs, mask]) => {
                expect_alike(opcode, lhs, rhs)?;
                check_mask(lhs, (computation.constant)(2))?;
                mask.with_scalar(lhs.scalar())
            }
            (_, types) => fail!("`{opcode}` cannot take {} operands", types.len()),
        };
        expect_result(opcode, result, wanted)
    }

    pub(super) fn check_cast(&self, opcode: Opcode, from: Type, to: Type) -> Check {
        use TypeKind::{Float, Int, Pointer};
        let kinds = (from.scalar().kind(), to.scalar().kind());
        let (fits, rule) = match opcode {
            Opcode::BitCast => (is_bitcast(from, to), "keeps the size, and the kind of pointer"),
            Opcode::Trunc => (matches!(kinds, (Int(a), Int(b)) if a > b), "narrows integers"),
            Opcode::ZExt | Opcode::SExt => {
                (matches!(kinds, (Int(a), Int(b)) if a < b), "widens integers")
            }
            Opcode::FPTrunc => {
                (matches!(kinds, (Float(a), Float(b)) if a.bits() > b.bits()), "narrows floats")
            }
            Opcode::FPExt => {
                (matches!(kinds, (Float(a), Float(b)) if a.bits() < b.bits()), "widens floats")
            }
            Opcode::FPToUI | Opcode::FPToSI => {
                (matches!(kinds, (Float(_), Int(_))), "makes integers of floats")
            }
            Opcode::UIToFP | Opcode::SIToFP => {
                (matches!(kinds, (Int(_), Float(_))), "makes floats of integers")
            }
            Opcode::PtrToInt => {
                (matches!(kinds, (Pointer(_), Int(_))), "makes integers of pointers")
            }
            Opcode::IntToPtr => {
                (matches!(kinds, (Int(_), Pointer(_))), "makes pointers of integers")
            }
            Opcode::PtrToAddr => {
                let width = |space| DataLayout::of(self.ir).index_bits(space);
                let fits = matches!(kinds, (Pointer(space), Int(bits)) if bits == width(space));
                (fits, "makes integers of the index width of pointers")
            }
            _ => {
                let fits = matches!(kinds, (Pointer(a), Pointer(b)) if a != b);
                (fits, "moves pointers to another address space")
            }
        };
        let (source, target) = (quoted(from), quoted(to));
        ensure!(fits, "cannot `{opcode}` {source} to {target}: it {rule}");
        let keeps_lanes = opcode == Opcode::BitCast || same_shape(from, to);
        ensure!(keeps_lanes, "cannot `{opcode}` {source} to {target}: the lanes differ");
        Ok(())
    }

    /// The type that the `getelementptr` gives.
    fn check_gep(&mut self, gep: &Computation<'_>, base: Type) -> Check<Type> {
        ensure!(
            base.scalar().is_pointer(),
            "`getelementptr` needs a pointer, not {}",
            quoted(base)
        );
        let Some(mut ty) = gep.element_type else { fail!("`getelementptr` needs a type to index") };
        if gep.types.len() > 1 {
            self.expect_sized(ty, "index")?;
        }
        let is_struct =
            |ty: Type| matches!(ty.kind(), TypeKind::Struct { .. } | TypeKind::Named(_));
        let is_scalable = is_struct(ty) && self.size(ty) == Size::Scalable;
        ensure!(!is_scalable, "cannot index {}: it holds scalable vectors", quoted(ty));
        let mut result = base;
        for (position, &index) in gep.types.iter().enumerate().skip(1) {
            ensure!(index.scalar().is_int(), "an index must be an integer, not {}", quoted(index));
            if index.is_vector() {
                let fits = !result.is_vector() || same_shape(result, index);
                ensure!(fits, "{} and {} differ in their lanes", quoted(result), quoted(index));
                result = index.with_scalar(base.scalar());
            }
            if position > 1 {
                ty = self.step_into(ty, || (gep.constant)(position))?;
            }
        }
        Ok(result)
    }

    fn step_into(&self, ty: Type, index: impl Fn() -> Option<Constant>) -> Check<Type> {
        match ty.resolved(self.ir) {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Ok(element),
            TypeKind::Struct { fields, .. } => {
                let is_fixed = |index: &Constant| index.ty.lanes().is_some() || index.ty.is_int();
                let index = index().filter(is_fixed).and_then(Constant::uniform);
                let Some(index) = index.filter(|c| c.ty == types::i32()).and_then(Constant::as_i64)
                else {
                    fail!("an index into the struct {} must be a constant `i32`", quoted(ty))
                };
                let field = usize::try_from(index).ok().and_then(|index| fields.get(index));
                let Some(field) = field else { fail!("{} has no field {index}", quoted(ty)) };
                Ok(field)
            }
            _ => fail!("there are too many indices: {} has no members", quoted(ty)),
        }
    }
}

fn is_bitcast(from: Type, to: Type) -> bool {
    let shape = |ty: Type| match ty.kind() {
        TypeKind::Vector { lanes, scalable, .. } => (u64::from(lanes), scalable),
        _ => (1, false),
    };
    let size = |ty: Type| {
        let bits = if ty == types::x86_amx() { 8192 } else { ty.scalar_bits()? };
        Some((shape(ty).0 * u64::from(bits), shape(ty).1))
    };
    let is_target = |ty: Type| matches!(ty.scalar().kind(), TypeKind::Target { .. });
    if from.scalar().is_pointer() {
        return from.scalar() == to.scalar() && shape(from) == shape(to);
    }
    size(from).is_some() && size(from) == size(to) || is_target(from) && is_target(to)
}

fn check_mask(source: Type, mask: Option<Constant>) -> Check {
    let TypeKind::Vector { lanes, scalable, .. } = source.kind() else {
        fail!("`shufflevector` needs vectors, not {}", quoted(source))
    };
    let Some(mask) = mask else { fail!("the mask of a `shufflevector` must be a constant") };
    let fits = mask.ty.head() == source.head() && mask.ty.scalar() == types::i32();
    ensure!(fits, "{} cannot be the mask for {}", quoted(mask.ty), quoted(source));
    let check_lane = |lane: Constant| {
        let count = 2 * u64::from(lanes);
        match lane.as_u64() {
            Some(index) if index >= count => fail!("the mask picks lane {index} of only {count}"),
            Some(1..) if scalable => fail!("a scalable mask must be all zeros or poison"),
            None if !lane.is_undef_or_poison() => fail!("a mask must hold plain integers"),
            _ => Ok(()),
        }
    };
    match mask.kind() {
        ConstantKind::Aggregate(members) => members.iter().try_for_each(check_lane),
        _ => check_lane(mask.uniform().unwrap_or(mask)),
    }
}
