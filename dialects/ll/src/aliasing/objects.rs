//! What is known of the bases of addresses: slots, globals, parameters and results.

use phiral_sdk::memory::{Object, ObjectKind};
use phiral_sdk::{Attr, Ir, Op, OpView, Symbol, Type, Value, name};

use super::{number, operands};
use crate::prelude::*;
use crate::promises::{Keywords, Promises};
use crate::{Attribute, AttributeSet, DataLayout, symbols};

/// Whether a sanitizer watches the accesses of `function`, so that none may be added.
pub(super) fn checks_accesses(ir: &Ir, function: Op, base: &Object) -> bool {
    base.readable > 0 && Promises::of_function(ir, function).has(Keywords::SANITIZED)
}

pub(super) fn of_constant(ir: &Ir, constant: Constant) -> Object {
    let kind = ObjectKind::Foreign;
    let unnamed = || Object { kind, name: Some(constant.as_attr()), ..Object::default() };
    constant.as_global().and_then(|symbol| of_global(ir, symbol)).unwrap_or_else(unnamed)
}

fn of_global(ir: &Ir, symbol: Symbol) -> Option<Object> {
    let global = ir.symbol(symbol).filter(|&it| symbols::opcode(it) == Some(Opcode::Global))?;
    let (layout, ty) = (DataLayout::of(ir), types::expect(global.field(&keys::ELEMENT_TYPE)?));
    let linkage = global.field(&keys::LINKAGE).and_then(Attr::as_bytes).unwrap_or_default();
    let is_final = global.field(&keys::VALUE).is_some()
        && !matches!(linkage, b"weak" | b"linkonce" | b"common" | b"appending");
    let stated_align = global.field(&keys::ALIGN).and_then(Attr::as_int).map(i64::cast_unsigned);
    let readable = layout.store_size(ir, ty).filter(|_| linkage != b"extern_weak").unwrap_or(0);
    let align = stated_align.or_else(|| layout.align(ir, ty)).unwrap_or(1);
    Some(Object {
        kind: ObjectKind::Global,
        name: Some(symbol.into()),
        size: layout.size(ir, ty).filter(|_| is_final).and_then(|it| with_slack(it, align)),
        readable,
        align,
        is_lasting: true,
        is_constant: global.field(&keys::CONSTANT).is_some(),
        ..Object::default()
    })
}

/// LLVM lets a load run on to the end of the aligned block that an object lies in.
fn with_slack(size: u64, align: u64) -> Option<u64> {
    size.checked_next_multiple_of(align)
}

fn first_number(params: Option<&[Attr]>) -> u64 {
    params.and_then(|it| it.first()?.as_int()).map_or(0, i64::cast_unsigned)
}

pub(super) fn of_parameter(ir: &Ir, function: Op, value: Value) -> Object {
    let found = ir.view::<FuncOp>(function).and_then(|function| {
        Some((function, function.params(ir).iter().position(|&it| it == value)?))
    });
    let Some((function, index)) = found else { return Object::new(ObjectKind::Unknown, value) };
    let mut object = Object::new(ObjectKind::Parameter, value);
    let [mut is_copy, mut is_unique, mut is_read_only] = [false; 3];
    let (mut copied, mut returned) = (None, None);
    for attribute in function.param_attrs(ir, index).iter(ir) {
        let Attribute::Keyword(keyword, params) = attribute else { continue };
        match keyword.as_bytes() {
            b"dereferenceable" => object.readable = first_number(Some(params)),
            b"align" => object.align = first_number(Some(params)),
            b"byval" => (is_copy, copied) = (true, params.first()),
            b"sret" => returned = params.first(),
            b"noalias" => is_unique = true,
            b"readonly" => is_read_only = true,
            b"writable" => object.is_writable = true,
            b"dead_on_unwind" => object.dies_on_unwind = true,
            _ => {}
        }
    }
    let size_of = |ty: Option<&Attr>| DataLayout::of(ir).store_size(ir, types::expect(*ty?));
    if copied.or(returned).is_some()
        && let Some(size) = size_of(copied).or_else(|| size_of(returned))
    {
        object.readable = object.readable.max(size);
    }
    if is_copy || is_unique {
        (object.kind, object.is_callers) = (ObjectKind::Local, !is_copy);
        object.is_constant = is_unique && is_read_only;
    }
    let keeps_memory =
        || Promises::of_function(ir, function.op()).has(Keywords::NO_FREE | Keywords::NO_SYNC);
    object.is_lasting = is_copy || object.is_constant || object.readable > 0 && keeps_memory();
    object.is_writable |= is_copy;
    object.dies_on_unwind |= is_copy;
    object
}

pub(super) fn of_result(ir: &Ir, op: Op) -> Object {
    let foreign = Object::new(ObjectKind::Foreign, ir.result(op));
    if let Some(slot) = ir.view::<AllocaOp>(op) {
        of_slot(ir, slot)
    } else if let Some(call) = ir.view::<CallOp>(op) {
        of_call(ir, call, foreign)
    } else {
        let attached = |key| number(*operands(ir, ir.attr(op, key)?)?.first()?);
        let readable = attached(name!("!dereferenceable")).unwrap_or(0);
        Object { readable, align: attached(name!("!align")).unwrap_or(0), ..foreign }
    }
}

fn array_size(ir: &Ir, element: Type, count: Option<Value>) -> Option<u64> {
    DataLayout::of(ir).size(ir, element)?.checked_mul(count.map_or(Some(1), |it| ir.uint_of(it))?)
}

fn of_slot(ir: &Ir, slot: AllocaOp) -> Object {
    let (size, align) = (array_size(ir, slot.element_type(ir), slot.count(ir)), slot.align(ir));
    let is_in_entry = ir.block_of(slot.into()).is_some_and(|it| ir.previous_block(it).is_none());
    let is_fixed = is_in_entry && ir.attr(slot.into(), &keys::INALLOCA).is_none();
    Object {
        size: size.and_then(|size| with_slack(size, align)),
        readable: size.unwrap_or(0),
        align,
        is_lasting: is_fixed,
        is_writable: true,
        dies_on_unwind: true,
        ..Object::new(ObjectKind::Local, slot.result(ir))
    }
}

fn of_call(ir: &Ir, call: CallOp, foreign: Object) -> Object {
    if call.is_intrinsic(ir, "threadlocal.address")
        && let Some(global) = call.arguments(ir).first().and_then(|&it| ir.constant_of(it))
    {
        return of_constant(ir, global);
    }
    let declared = call.callee_summary(ir).and_then(|it| it.field(&keys::RESULT_ATTRS));
    let get = |key| call.result_attrs(ir).get(ir, key).or(AttributeSet::of(declared).get(ir, key));
    let [readable, align] = [name!("dereferenceable"), name!("align")].map(get).map(first_number);
    let object = Object { readable, align, ..foreign };
    match get(name!("noalias")) {
        Some(_) => Object { kind: ObjectKind::Local, is_writable: true, ..object },
        None => object,
    }
}
