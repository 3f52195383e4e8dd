//! Takes a pointer apart into a base, a constant offset and scaled indices.

use phiral_sdk::memory::{Address, Index, Object, ObjectKind};
use phiral_sdk::{Ir, Op, Type, Use, Value};
use smallvec::SmallVec;

use super::objects;
use crate::DataLayout;
use crate::prelude::*;

/// How many `getelementptr`s are followed, and how many ops in one index.
const MOST_STEPS: usize = 12;

/// How many incomings a phi may have to be looked through.
const MOST_INCOMINGS: usize = 32;

/// A value, or a constant inside another.
#[derive(Clone, Copy)]
enum Operand {
    Value(Value),
    Constant(Constant),
}

impl Operand {
    fn new(ir: &Ir, value: Value) -> Self {
        ir.constant_of(value).map_or(Self::Value(value), Self::Constant)
    }
}

/// A `getelementptr`, as an op or as a constant.
struct Step {
    flags: Flags,
    element_type: Type,
    /// The base, then the indices.
    operands: SmallVec<[Operand; 4]>,
}

impl Step {
    fn of(ir: &Ir, pointer: Operand) -> Option<Self> {
        match pointer {
            Operand::Value(value) => {
                let gep = ir.producer::<GepOp>(value)?;
                let operands = ir.operands(gep.into()).iter().map(|&it| Operand::new(ir, it));
                let (flags, element_type) = (ir.flags(gep), gep.element_type(ir));
                Some(Self { flags, element_type, operands: operands.collect() })
            }
            Operand::Constant(constant) => {
                let ConstantKind::Expression(gep) = constant.kind() else { return None };
                let operands = gep.operands.iter().map(Operand::Constant).collect();
                Some(Self { flags: gep.flags, element_type: gep.element_type?, operands })
            }
        }
    }
}

pub(super) fn address(ir: &Ir, site: Use) -> Option<Address> {
    let value = ir.operand(site.op, site.index as usize);
    let TypeKind::Pointer(space) = ir.type_of(value).kind() else { return None };
    let (layout, mut pointer) = (DataLayout::of(ir), Operand::new(ir, value));
    let mut address = Address { bits: layout.index_bits(space), ..Object::default().into() };
    for _ in 0..if address.bits <= 64 { MOST_STEPS } else { 0 } {
        let Some(step) = Step::of(ir, pointer) else { break };
        let (before, count) = (
            Address { sources: Vec::new(), indices: Vec::new(), ..address },
            address.indices.len(),
        );
        if add_step(ir, layout, &step, &mut address).is_none() {
            address.indices.truncate(count);
            address = Address { indices: address.indices, ..before };
            break;
        }
        pointer = step.operands[0];
    }
    let function = ir.parent_op(site.op)?;
    address.bits = address.bits.min(64);
    address.base = match pointer {
        Operand::Constant(constant) => objects::of_constant(ir, constant),
        Operand::Value(value) => match ir.defining_op(value).map(|op| (op, sources(ir, op))) {
            None => objects::of_parameter(ir, function, value),
            Some((op, None)) => objects::of_result(ir, op),
            Some((op, Some(sources))) => {
                if sources.len() <= MOST_INCOMINGS {
                    address.sources = sources.map(|index| Use { op, index }).collect();
                }
                Object::new(ObjectKind::Unknown, value)
            }
        },
    };
    address.is_total &= !objects::checks_accesses(ir, function, &address.base);
    Some(address)
}

/// The operands into whose objects the result of `op` points, if it only passes a pointer on.
pub(super) fn sources(ir: &Ir, op: Op) -> Option<std::ops::Range<u32>> {
    let range = match ir.opcode(op)? {
        Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast => 0..1,
        Opcode::Select => 1..3,
        Opcode::Phi => 0..ir.operands(op).len() as u32,
        _ => return None,
    };
    let is_pointer = |value: &Value| ir.type_of(*value).is_pointer();
    (is_pointer(&ir.result(op))
        && ir.operands(op).get(range.start as usize).is_some_and(is_pointer))
    .then_some(range)
}

fn add_step(ir: &Ir, layout: &DataLayout, step: &Step, address: &mut Address) -> Option<()> {
    address.is_exact &= step.flags.contains(Flags::INBOUNDS);
    let mut ty = step.element_type;
    for (position, &index) in step.operands[1..].iter().enumerate() {
        if position > 0 {
            match (ty.resolved(ir), index) {
                (TypeKind::Array { element, .. }, _) => ty = element,
                (TypeKind::Vector { element, .. }, _)
                    if layout.bits(ir, element)? == layout.size(ir, element)? * 8 =>
                {
                    ty = element
                }
                (TypeKind::Struct { fields, .. }, Operand::Constant(field)) => {
                    let field = usize::try_from(field.as_u64()?).ok()?;
                    let offset = i64::try_from(layout.field_offset(ir, ty, field)?).ok()?;
                    address.offset = address.offset.checked_add(offset)?;
                    ty = fields.get(field)?;
                    continue;
                }
                _ => return None,
            }
        }
        match index {
            Operand::Constant(constant) if constant.is_zero() => {}
            Operand::Constant(constant) => {
                let steps = constant.as_i64()?;
                let bytes = steps.checked_mul(layout.size(ir, ty)?.try_into().ok()?)?;
                address.is_total &= steps >= 0;
                address.offset = address.offset.checked_add(bytes)?;
            }
            Operand::Value(value) => {
                add_index(ir, value, layout.size(ir, ty)?.try_into().ok()?, address)?
            }
        }
    }
    Some(())
}

/// Looks through the arithmetic with constants that an extension distributes over.
fn add_index(ir: &Ir, value: Value, scale: i64, address: &mut Address) -> Option<()> {
    let mut index = Index { value, is_signed: true, scale };
    address.is_total = false;
    for _ in 0..MOST_STEPS {
        let Some(op) = ir.defining_op(index.value) else { break };
        let (opcode, flags, operands) = (ir.opcode(op)?, ir.flags(op), ir.operands(op));
        if opcode == Opcode::ZExt || opcode == Opcode::SExt && index.is_signed {
            (index.value, index.is_signed) = (operands[0], opcode == Opcode::SExt);
            continue;
        }
        let (true, &[inner, constant]) = (opcode.is_int_binary(), operands) else { break };
        let number = match index.is_signed {
            true => ir.int_of(constant),
            false => ir.uint_of(constant).and_then(|it| it.try_into().ok()),
        };
        let width = ir.type_of(inner).int_width()?;
        let (factor, addend) = match (opcode, number) {
            (Opcode::Add, Some(number)) => (1, number),
            (Opcode::Or, Some(number)) if flags.contains(Flags::DISJOINT) => (1, number),
            (Opcode::Sub, Some(number)) => (1, number.checked_neg()?),
            (Opcode::Mul, Some(number)) => (number, 0),
            (Opcode::Shl, Some(number @ 0..63)) if number < width.into() => (1 << number, 0),
            _ => break,
        };
        let no_wrap = if index.is_signed { Flags::NSW } else { Flags::NUW };
        let is_exact = opcode == Opcode::Or || flags.contains(no_wrap);
        if !is_exact && width < address.bits {
            break;
        }
        address.is_exact &= is_exact;
        address.offset = address.offset.checked_add(addend.checked_mul(index.scale)?)?;
        (index.value, index.scale) = (inner, index.scale.checked_mul(factor)?);
    }
    address.is_exact &= ir.type_of(value).int_width()? <= address.bits;
    address.indices.push(index);
    Some(())
}
