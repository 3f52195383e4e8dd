//! Constants, and the globals that they initialize.

use phiral_ll::prelude::*;
use phiral_ll::{DataLayout, Expression, symbols};
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::semantics::{Action, Cell, Flow, Global, Quality, Step, Stop, Word};
use phiral_sdk::{Ir, NESTING_LIMIT, Op, Symbol, Type};
use smallvec::smallvec;

use crate::compute::{Site, Values, Words, one};
use crate::meaning::values;
use crate::shape::{Leaf, Shape, unsupported_type};
use crate::{access, control, libc, pointer};

/// The size of a declared global whose type has none.
const UNKNOWN_SIZE: u64 = 1 << 16;
/// A larger global that is undef or poison holds zeros, which refine both.
const MOST_UNDEFINED_BYTES: u64 = 1 << 20;

pub(crate) fn evaluate(step: &mut Step<'_>, constant: Constant) -> Result<Words, Stop> {
    evaluate_at(step, constant, 0)
}

fn evaluate_at(step: &mut Step<'_>, constant: Constant, depth: usize) -> Result<Words, Stop> {
    if depth > NESTING_LIMIT {
        return Err(Stop::unsupported("constants and aliases that nest beyond the limit"));
    }
    // Aliases can share their parts, so the work is not bounded by the text.
    step.charge(1)?;
    let ir = step.ir();
    let shape = Shape::of(ir, constant.ty)?;
    let scalar = |value: Int| Ok((0..shape.words).map(|at| Word::new(value.digit(at))).collect());
    match constant.kind() {
        _ if let Some(value) = constant.to_int() => scalar(value),
        ConstantKind::Float(bits) => scalar(Int::from_u128(128, bits)),
        ConstantKind::Null | ConstantKind::Zero | ConstantKind::InlineAsm(_) => {
            Ok(smallvec![Word::new(0); shape.words])
        }
        ConstantKind::Poison => Ok(smallvec![Word::POISON; shape.words]),
        ConstantKind::Undef => Ok(shape
            .masks()
            .map(|loose| Word { loose, quality: Quality::Undef, ..Word::new(0) })
            .collect()),
        ConstantKind::String(bytes) => {
            Ok(bytes.iter().map(|&byte| Word::new(byte.into())).collect())
        }
        ConstantKind::Splat(lane) => Ok(evaluate_at(step, lane, depth + 1)?
            .iter()
            .copied()
            .cycle()
            .take(shape.words)
            .collect()),
        ConstantKind::Aggregate(members) => concatenate(step, members.iter(), depth),
        ConstantKind::Global(symbol)
        | ConstantKind::DsoLocalEquivalent(symbol)
        | ConstantKind::NoCfi(symbol) => {
            address(step, symbol, shape.masks().next().unwrap_or(0), depth)
        }
        ConstantKind::BlockAddress(function, label) => {
            let offset = control::block_offset(ir, function, label)
                .ok_or_else(|| Stop::unsupported("this `blockaddress`"))?;
            one(step.address_of(function)?.offset(offset))
        }
        ConstantKind::Expression(expression) => compute(step, constant.ty, expression, depth),
        _ => Err(Stop::unsupported("this kind of constant")),
    }
}

fn concatenate(
    step: &mut Step<'_>,
    parts: impl Iterator<Item = Constant>,
    depth: usize,
) -> Result<Words, Stop> {
    let mut words = Words::new();
    for part in parts {
        words.extend(evaluate_at(step, part, depth + 1)?);
    }
    Ok(words)
}

/// Whether `symbol` is `extern_weak`, and not one that the C library supplies.
pub(crate) fn is_optional(ir: &Ir, symbol: Symbol) -> bool {
    let linkage = ir.symbol(symbol).and_then(|summary| summary.field(&keys::LINKAGE)?.as_str());
    linkage == Some("extern_weak") && !libc::defines(symbol)
}

fn address(step: &mut Step<'_>, symbol: Symbol, mask: u64, depth: usize) -> Result<Words, Stop> {
    let ir = step.ir();
    let opcode = ir.symbol(symbol).and_then(symbols::opcode);
    // An intrinsic has no address, and needs no declaration.
    if symbol.text().starts_with(b"llvm.") && opcode != Some(Opcode::Global) {
        return one(Word::new(0));
    }
    if let (Some(Opcode::Alias), Some(target)) = (opcode, symbols::initializer(ir, symbol)) {
        return evaluate_at(step, target, depth + 1);
    }
    if is_optional(ir, symbol) && !step.has_weak_symbols() {
        return one(Word::new(0));
    }
    let pointer = step.address_of(symbol)?;
    if pointer.bits > mask {
        Err(Stop::unsupported("globals that are too large for their pointers"))
    } else {
        one(pointer)
    }
}

fn compute(
    step: &mut Step<'_>,
    ty: Type,
    expression: Expression,
    depth: usize,
) -> Result<Words, Stop> {
    let (site, opcode) = (Site::of_expression(step.ir(), ty, expression)?, expression.opcode);
    let compute = match pointer::kernel(&site, opcode)? {
        Some(kernel) => site.lanewise(kernel)?,
        None => site.routine(|this, operands| values::compute(this, &site, opcode, operands))?,
    };
    let words = concatenate(step, expression.operands.iter(), depth)?;
    compute(step, Values { words: &words, ends: &site.ends })
}

fn value_of(ir: &Ir, global: Op) -> Option<Constant> {
    Constant::from_attr(ir.attr(global, &keys::VALUE)?)
}

pub(crate) fn global(ir: &Ir, op: Op) -> Option<Global> {
    let ty = ir
        .attr(op, &keys::ELEMENT_TYPE)?
        .as_type()
        .filter(|_| ir.opcode(op) == Some(Opcode::Global))?;
    let (layout, is_defined) = (DataLayout::of(ir), value_of(ir, op).is_some());
    let stated = ir.attr(op, &keys::ALIGN).and_then(|align| Some(align.as_int()? as u64));
    let is_stream = ir.symbol_of(op).is_some_and(libc::is_standard_output) && ty.is_pointer();
    Some(Global {
        size: layout.size(ir, ty).filter(|&size| size > 0 || is_defined).unwrap_or(UNKNOWN_SIZE),
        align: stated.unwrap_or_else(|| layout.preferred_align(ir, ty).unwrap_or(1).max(16)),
        constant: ir.attr(op, &keys::CONSTANT).is_some(),
        initialized: is_defined || is_stream,
    })
}

pub(crate) fn initializer(ir: &Ir, op: Op) -> Result<Action, Stop> {
    if let Some(value) = value_of(ir, op) {
        return Ok(Action::new(move |step| {
            write(step, step.operand(0)[0], value).map(|()| Flow::Next)
        }));
    }
    // C's `stdout` points to itself, which is how the library knows it.
    let pointer = Leaf::of(ir, types::ptr()).ok_or_else(|| unsupported_type(types::ptr()))?;
    Ok(Action::new(move |step| {
        pointer.store(step, step.operand(0)[0], 1, step.operand(0)).map(|()| Flow::Next)
    }))
}

/// Writes a constant over zeros, a member at a time, since it may be too large to be one value.
fn write(step: &mut Step<'_>, pointer: Word, constant: Constant) -> Result<(), Stop> {
    let (ir, ty) = (step.ir(), constant.ty);
    let layout = DataLayout::of(ir);
    let size = |ty| layout.size(ir, ty).ok_or_else(|| unsupported_type(ty));
    match (constant.kind(), ty.resolved(ir)) {
        (ConstantKind::Zero, _) => Ok(()),
        (ConstantKind::Undef | ConstantKind::Poison, _) => {
            let cell = if constant.is_undef() { Cell::UNDEF } else { Cell::of(Word::POISON, 0) };
            access::fill(
                step,
                (pointer, 1),
                cell,
                Some(size(ty)?).filter(|&size| size <= MOST_UNDEFINED_BYTES).unwrap_or(0),
            )
        }
        (ConstantKind::String(bytes), _) => libc::write_bytes(step, pointer, bytes),
        (ConstantKind::Aggregate(members), TypeKind::Array { element, .. }) => {
            let stride = size(element)?;
            (0..)
                .zip(members.iter())
                .try_for_each(|(index, member)| write(step, pointer.offset(index * stride), member))
        }
        (ConstantKind::Aggregate(members), TypeKind::Struct { .. }) => {
            let offsets = layout.field_offsets(ir, ty).ok_or_else(|| unsupported_type(ty))?;
            offsets
                .into_iter()
                .zip(members.iter())
                .try_for_each(|(offset, member)| write(step, pointer.offset(offset), member))
        }
        _ => {
            let words = evaluate(step, constant)?;
            Shape::of(ir, ty)?.store(step, pointer, 1, &words)
        }
    }
}

/// The functions of `llvm.global_ctors` or `llvm.global_dtors`, by rising priority.
fn listed_functions(ir: &Ir, list: &str) -> Vec<Symbol> {
    let Some(ConstantKind::Aggregate(entries)) =
        symbols::initializer(ir, Symbol::new(list)).map(Constant::kind)
    else {
        return Vec::new();
    };
    let entry =
        |entry: Constant| Some((entry.member(ir, 0)?.as_u64()?, entry.member(ir, 1)?.as_global()?));
    let mut entries: Vec<_> = entries.iter().filter_map(entry).collect();
    entries.sort_by_key(|&(priority, _)| priority);
    entries.into_iter().map(|(_, function)| function).collect()
}

pub(crate) fn program(ir: &Ir, main: Symbol) -> Vec<Symbol> {
    let destructors = listed_functions(ir, "llvm.global_dtors").into_iter().rev();
    listed_functions(ir, "llvm.global_ctors").into_iter().chain([main]).chain(destructors).collect()
}
