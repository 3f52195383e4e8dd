//! Constant addresses, and what a constant global holds at one.

use phiral_sdk::{Ir, OpView, Symbol, Type};

use crate::prelude::*;
use crate::{DataLayout, symbols};

/// A global or null, and a number of bytes from there.
fn split(ir: &Ir, address: Constant) -> Option<(Constant, i64)> {
    match address.kind() {
        ConstantKind::Global(_) | ConstantKind::Null => Some((address, 0)),
        ConstantKind::Expression(gep)
            if gep.opcode == Opcode::GetElementPtr && gep.in_range.is_none() =>
        {
            add_indices(ir, gep.element_type?, &gep.operands.iter().collect::<Vec<_>>())
        }
        _ => None,
    }
}

/// It declines an offset that an index of 32 bits would not hold, so none wraps.
fn add_indices(ir: &Ir, element_type: Type, operands: &[Constant]) -> Option<(Constant, i64)> {
    let (layout, [base, indices @ ..]) = (DataLayout::of(ir), operands) else { return None };
    base.ty
        .address_space()
        .filter(|&space| base.ty.is_pointer() && layout.index_bits(space) >= 32)?;
    let ((base, mut offset), mut ty) = (split(ir, *base)?, types::array(0, element_type));
    for index in indices {
        let index = index.as_i64()?;
        let step = if let TypeKind::Array { element, .. } = ty.kind() {
            ty = element;
            i64::try_from(layout.size(ir, element)?).ok()?.checked_mul(index)?
        } else {
            let start = layout.field_offset(ir, ty, index.try_into().ok()?)?;
            ty = ty.member(ir, index.try_into().ok()?)?;
            start.try_into().ok()?
        };
        offset = i32::try_from(offset.checked_add(step)?).ok()?.into();
    }
    Some((base, offset))
}

/// What `gep` gives for these operands, as one offset so that a chain of them does not nest.
pub(super) fn offset(ir: &Ir, gep: GepOp, operands: &[Constant]) -> Option<Constant> {
    let (base, offset) = add_indices(ir, gep.element_type(ir), operands)?;
    if offset == 0 {
        return Some(base);
    }
    let index = types::int(DataLayout::of(ir).index_bits(base.ty.address_space()?));
    let flags = if base == operands[0] { ir.flags(gep.op()) } else { Flags::default() };
    Some(Constant::gep(base.ty, flags, None, types::i8(), &[base, Constant::int(index, offset)]))
}

pub(super) fn cast(opcode: Opcode, source: Constant, ty: Type) -> Option<Constant> {
    let pointer = match opcode {
        Opcode::PtrToInt | Opcode::PtrToAddr => source.ty,
        Opcode::IntToPtr => ty,
        _ => return None,
    };
    (source.is_zero() && pointer == types::ptr()).then(|| Constant::zero(ty))
}

pub(super) fn compare(
    ir: &Ir,
    predicate: IntPredicate,
    lhs: Constant,
    rhs: Constant,
) -> Option<Constant> {
    let (lhs, rhs) = (split(ir, lhs)?, split(ir, rhs)?);
    let is_never_null = |(base, offset): (Constant, i64)| {
        let summary = base.as_global().and_then(|global| ir.symbol(global));
        let is_object = |it| matches!(symbols::opcode(it), Some(Opcode::Func | Opcode::Global));
        offset == 0
            && base.ty == types::ptr()
            && summary.is_some_and(|it| is_object(it) && symbols::linkage(it) != "extern_weak")
    };
    let is_null = |(base, offset): (Constant, i64)| base.is_zero() && offset == 0;
    let order = if lhs.0 == rhs.0 && (lhs.1 == rhs.1 || predicate.is_equality()) {
        lhs.1.cmp(&rhs.1)
    } else if predicate.is_equality()
        && (is_null(lhs) && is_never_null(rhs) || is_null(rhs) && is_never_null(lhs))
    {
        std::cmp::Ordering::Less
    } else {
        return None;
    };
    Some(Constant::bool(predicate.holds(order)))
}

/// The address that `global` stands for, if it is an alias that nothing can replace.
fn aliased(ir: &Ir, global: Constant) -> Option<(Constant, i64)> {
    let summary = ir.symbol(global.as_global()?)?;
    let is_fixed =
        symbols::opcode(summary) == Some(Opcode::Alias) && !symbols::is_interposable(ir, summary);
    split(ir, symbols::initializer(ir, global.as_global()?).filter(|_| is_fixed)?)
}

/// What `global` holds for the whole run of any program that this module is linked into.
fn fixed_content(ir: &Ir, global: Symbol) -> Option<Constant> {
    let summary = ir.symbol(global)?;
    let is_fixed = summary.field(&keys::CONSTANT).is_some()
        && summary.field(&keys::EXTERNALLY_INITIALIZED).is_none()
        && symbols::linkage(summary) != "appending"
        && !symbols::is_interposable(ir, summary);
    is_fixed.then(|| symbols::initializer(ir, global))?
}

pub(super) fn load(ir: &Ir, load: LoadOp, address: Constant) -> Option<Constant> {
    let (ty, layout) = (ir.type_of(ir.result(load.op())), DataLayout::of(ir));
    let (base, offset) = split(ir, address).filter(|_| !load.is_volatile(ir))?;
    let (base, offset) = match aliased(ir, base) {
        Some((target, start)) => (target, start + offset),
        None => (base, offset),
    };
    let whole = fixed_content(ir, base.as_global()?)?;
    let (offset, size) = (u64::try_from(offset).ok()?, layout.store_size(ir, ty)?);
    if offset.checked_add(size)? > layout.store_size(ir, whole.ty)? {
        return None;
    }
    if let Some((part, 0)) = part_at(ir, whole, offset, Some(ty)).filter(|it| it.0.ty == ty) {
        return Some(part);
    }
    // Anything else is put together from bytes.
    ty.scalar_bits()
        .filter(|&bits| !ty.is_vector() && bits <= 64 && u64::from(bits) == 8 * size)?;
    let mut bits = 0;
    for index in 0..size {
        let (part, at) = part_at(ir, whole, offset + index, None)?;
        let place = |at: u64, size: u64| if layout.is_big_endian() { size - 1 - at } else { at };
        let length = part.ty.scalar_bits().filter(|bits| bits % 8 == 0 && *bits <= 64)? / 8;
        let content =
            if let ConstantKind::Float(bits) = part.kind() { bits } else { part.as_u128()? };
        let at = Some(at).filter(|&at| at < length.into())?;
        bits |= (content >> (8 * place(at, length.into())) & 0xff) << (8 * place(index, size));
    }
    Some(if ty.is_float() { Constant::float(ty, bits) } else { Constant::int(ty, bits as i128) })
}

/// The member at `offset` that has the type `wanted`, or else the innermost, and the offset in it.
fn part_at(
    ir: &Ir,
    mut part: Constant,
    mut offset: u64,
    wanted: Option<Type>,
) -> Option<(Constant, u64)> {
    let layout = DataLayout::of(ir);
    while offset != 0 || Some(part.ty) != wanted {
        let (index, start) = match part.ty.resolved(ir) {
            TypeKind::Array { element, .. } => {
                let size = layout.size(ir, element)?;
                (offset.checked_div(size)?, offset - offset % size)
            }
            TypeKind::Struct { .. } => {
                let starts = layout.field_offsets(ir, part.ty)?;
                let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
                (index as u64, starts[index])
            }
            _ => break,
        };
        (part, offset) = (part.member(ir, index)?, offset - start);
    }
    Some((part, offset))
}
