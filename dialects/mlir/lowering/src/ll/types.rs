//! Which LLVM types stand for a builtin type, and which constants for its values.

use phiral_ll::{Constant, TypeExt, TypeKind, types};
use phiral_mlir::memref::element_layout;
use phiral_sdk::builtin::{BuiltinAttr, BuiltinType, FloatKind, Shaped};
use phiral_sdk::interfaces::Lower;
use phiral_sdk::{Attr, Ir, NESTING_LIMIT, Type};

const WIDEST_INTEGER: u32 = 1 << 23;

/// The LLVM types that a value of type `ty` is made of: several for a memref. None if it has none.
pub fn converted_types(ir: &Ir, ty: Type) -> Option<Vec<Type>> {
    parts(ir, ty, 0)
}

fn parts(ir: &Ir, ty: Type, steps: usize) -> Option<Vec<Type>> {
    if let Some(buffer) = ty.as_memref() {
        let pointer = pointer_of(buffer)?;
        element(ir, buffer)?;
        if !buffer.has_rank() {
            return Some(vec![types::i64(), types::ptr()]);
        }
        return buffer
            .strides()
            .map(|_| [vec![pointer; 2], vec![types::i64(); 1 + 2 * buffer.rank()]].concat());
    } else if let Some(lower) = ir.type_interface::<dyn Lower>(ty).filter(|_| steps < NESTING_LIMIT)
    {
        let each = lower.lowered_type(ir, ty)?.into_iter().map(|part| parts(ir, part, steps + 1));
        return each.collect::<Option<Vec<_>>>().map(|all| all.concat());
    }
    Some(vec![single(ty)?])
}

fn single(ty: Type) -> Option<Type> {
    if let Some(vector) = ty.as_vector() {
        let lanes =
            u32::try_from(vector.shape().into_iter().try_fold(1, i64::checked_mul)?).ok()?;
        let make = if vector.is_scalable() { types::scalable_vector } else { types::vector };
        return (!vector.is_scalable() || vector.rank() == 1)
            .then_some(make(lanes, single(vector.element())?));
    } else if let Some(integer) = ty.as_integer() {
        return (1..=WIDEST_INTEGER).contains(&integer.width).then(|| types::int(integer.width));
    }
    use phiral_ll::FloatKind::*;
    Some(match ty.as_float() {
        Some(FloatKind::F16) => types::float(Half),
        Some(FloatKind::BF16) => types::float(BFloat),
        Some(FloatKind::F32) => types::float(Float),
        Some(FloatKind::F64) => types::float(Double),
        Some(FloatKind::F80) => types::float(X86Fp80),
        Some(FloatKind::F128) => types::float(Fp128),
        _ if ty.is_index() => types::i64(),
        _ if ty.as_function().is_some() => types::ptr(),
        _ => return (ty.kind() != TypeKind::Foreign).then_some(ty),
    })
}

pub(super) fn pointer_of(buffer: Shaped) -> Option<Type> {
    let space = buffer.memory_space().map_or(Some(0), Attr::integer_value)?;
    (0..1 << 24).contains(&space).then(|| types::ptr_in(space as u32))
}

/// One element of a memref.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) ty: Type,
    pub(super) size: u64,
    pub(super) align: u64,
}

pub(super) fn element(ir: &Ir, buffer: Shaped) -> Option<Element> {
    let stated = phiral_mlir::memref::stored_type(ir, buffer.element())?;
    let (size, align) = element_layout(stated)?;
    Some(Element { ty: single(stated)?, size, align })
}

impl Element {
    /// A type that takes `size` bytes on any target.
    pub(super) fn cell(self) -> Type {
        let bits = self.ty.scalar_bits().filter(|_| !self.ty.is_vector());
        if bits.map(u64::from) == Some(self.size * 8) {
            self.ty
        } else {
            types::array(self.size, types::i8())
        }
    }
}

/// A number as a constant of the LLVM type `ty`.
pub(super) fn number(ty: Type, value: Attr) -> Option<Constant> {
    match value.as_float() {
        Some(float) => Some(Constant::float(ty, float.bits())),
        None => Some(value.to_int()?.resize(ty.int_width()?, true).into()),
    }
}

/// A number, or the elements of a vector.
pub(super) fn constant(ty: Type, value: Attr) -> Option<Constant> {
    let Some(dense) = value.as_dense() else { return number(ty, value) };
    if let Some(lane) = dense.splat() {
        return Some(Constant::splat(ty, number(ty.scalar(), lane)?));
    }
    Some(Constant::vector(
        &dense.elements().map(|it| number(ty.scalar(), it)).collect::<Option<Vec<_>>>()?,
    ))
}
