//! The ops of `memref` that only compute with descriptors. An unranked memref is its rank and a
//! pointer to a descriptor on the stack.

use phiral_ll::prelude::*;
use phiral_mlir::memref::{self, Arithmetic, Descriptor};
use phiral_sdk::builtin::{BuiltinAttr, BuiltinType, DYNAMIC, Shaped};
use phiral_sdk::{Conversion, Lowering, Op, OpView, Rewriter, Type, Value};

use super::arithmetic::{resize, result_type};
use super::c_interface::{load_parts, store_parts};
use super::types::{converted_types, element, pointer_of};

pub(super) fn patterns(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion
        .with(view::<memref::CastOp>)
        .with(view::<memref::WindowOp>)
        .with(view::<memref::ViewOp>)
        .with(view::<memref::TransposeOp>)
        .with(view::<memref::CollapseShapeOp>)
        .with(view::<memref::ExpandShapeOp>)
        .with(view::<memref::AssumeAlignmentOp>)
        .with(view::<memref::ExtractStridedMetadataOp>)
        .with(distinct_objects)
        .with(memory_space_cast)
        .with(reshape)
        .with(dim)
        .with(rank)
        .with(aligned_pointer)
}

/// Builds instructions, and leaves out those whose result is plain.
pub(super) struct Instructions<'a, 'ir>(pub(super) &'a mut Rewriter<'ir>);

impl Instructions<'_, '_> {
    /// A constant may not have been lowered yet.
    fn known(&self, value: Value) -> Option<i64> {
        self.0.int_of(value).or_else(|| self.0.constant_value(value)?.integer_value())
    }
}

impl Arithmetic<Value> for Instructions<'_, '_> {
    fn constant(&mut self, number: i64) -> Value {
        self.0.int(types::i64(), number)
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => self.constant(a.wrapping_add(b)),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.0.add(a, b),
        }
    }

    fn multiply(&mut self, a: Value, b: Value) -> Value {
        match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => self.constant(a.wrapping_mul(b)),
            (Some(1), _) | (_, Some(0)) => b,
            (Some(0), _) | (_, Some(1)) => a,
            _ => self.0.mul(a, b),
        }
    }

    fn advance(&mut self, pointer: Value, bytes: Value) -> Value {
        self.0.gep(Flags::NONE, types::i8(), pointer, &[bytes])
    }

    fn if_equal(&mut self, a: Value, b: i64, then: Value, otherwise: Value) -> Value {
        if let Some(a) = self.known(a) {
            return if a == b { then } else { otherwise };
        }
        let b = self.constant(b);
        let is_equal = self.0.icmp(IntPredicate::Eq, a, b);
        self.0.select(is_equal, then, otherwise)
    }
}

pub(super) fn type_of(lowering: &Lowering<'_>, buffer: Value) -> Option<Shaped> {
    lowering.type_of(buffer).as_memref()
}

/// The parts of `buffer`. Of an unranked one, those that it has if its rank is `rank`.
fn ranked_parts(lowering: &mut Lowering<'_>, buffer: Value, rank: usize) -> Option<Vec<Value>> {
    let (ty, parts) = (type_of(lowering, buffer)?, lowering.parts(buffer));
    if ty.has_rank() {
        return Some(parts.to_vec());
    }
    Some(load_parts(
        lowering,
        &[vec![pointer_of(ty)?; 2], vec![types::i64(); 1 + 2 * rank]].concat(),
        parts[1],
    ))
}

pub(super) fn descriptor(lowering: &mut Lowering<'_>, buffer: Value) -> Option<Descriptor<Value>> {
    let (ty, parts) = (type_of(lowering, buffer)?, lowering.parts(buffer));
    Descriptor::of(ty, &parts, &mut Instructions(lowering))
}

/// The pointer to free, and the aligned one.
pub(super) fn pointers(lowering: &mut Lowering<'_>, buffer: Value) -> Option<[Value; 2]> {
    ranked_parts(lowering, buffer, 0)?.first_chunk().copied()
}

/// Replaces the results of `op` by values that are made of `parts`.
fn replace(lowering: &mut Lowering<'_>, op: Op, mut parts: &[Value]) -> Option<()> {
    let mut results = Vec::new();
    for result in lowering.results(op).to_vec() {
        let ty = lowering.type_of(result);
        let own = parts.split_off(..converted_types(lowering, ty)?.len())?;
        results.push(lowering.join(ty, own));
    }
    lowering.replace_with(op, &results);
    Some(())
}

fn view<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<()> {
    let (op, operands) = (op.op(), lowering.operands(op.op()).to_vec());
    let (from, to) = (type_of(lowering, operands[0])?, type_of(lowering, lowering.result(op))?);
    if !to.has_rank() {
        let parts = descriptor(lowering, operands[0])?.parts();
        let room = lowering.alloca(types::array(parts.len() as u64, types::i64()), 8);
        store_parts(lowering, &parts, room);
        let rank = lowering.int(types::i64(), from.rank() as i64);
        return replace(lowering, op, &[rank, room]);
    }
    let view = memref::View::of(lowering, op)?;
    let source = ranked_parts(lowering, operands[0], view.source_rank())?;
    let parts = view.apply(&source, &operands[1..], &mut Instructions(lowering))?;
    replace(lowering, op, &parts)
}

fn distinct_objects(lowering: &mut Lowering<'_>, op: memref::DistinctObjectsOp) -> bool {
    let inputs = op.inputs(lowering).to_vec();
    lowering.replace_with(op, &inputs);
    true
}

pub(super) fn in_space(rw: &mut Rewriter<'_>, pointer: Value, ty: Type) -> Value {
    if rw.type_of(pointer) == ty {
        pointer
    } else {
        rw.cast(Opcode::AddrSpaceCast, Flags::NONE, pointer, ty)
    }
}

fn memory_space_cast(lowering: &mut Lowering<'_>, op: memref::MemorySpaceCastOp) -> Option<()> {
    let to = result_type(lowering, op).as_memref().filter(|it| it.has_rank());
    let pointer = pointer_of(to.or_else(|| lowering.decline("its memref has no rank"))?)?;
    let source = op.source(lowering);
    let mut parts = lowering.parts(source);
    parts[..2].iter_mut().for_each(|part| *part = in_space(lowering, *part, pointer));
    replace(lowering, op.op(), &parts)
}

fn reshape(lowering: &mut Lowering<'_>, op: memref::ReshapeOp) -> Option<()> {
    let to = result_type(lowering, op).as_memref().filter(|it| it.has_rank());
    let shape = to.or_else(|| lowering.decline("its result has no rank"))?.shape();
    let (source, list, mut dynamic) = (op.source(lowering), op.shape(lowering), Vec::new());
    let entry = element(lowering, type_of(lowering, list)?)?;
    for (_, dimension) in shape.iter().zip(0..).filter(|it| *it.0 == DYNAMIC) {
        let position = lowering.int(types::i64(), dimension);
        let (address, _) = super::memory::address(lowering, list, &[position])?;
        let size = lowering.load(entry.ty, address, entry.align);
        dynamic.push(resize(lowering, size, types::i64(), true));
    }
    let pointers = pointers(lowering, source)?;
    let parts =
        Descriptor::contiguous(pointers, &shape, &dynamic, &mut Instructions(lowering))?.parts();
    replace(lowering, op.op(), &parts)
}

fn dim(lowering: &mut Lowering<'_>, op: memref::DimOp) -> Option<Value> {
    let (source, dimension) = (op.source(lowering), op.dimension(lowering));
    if type_of(lowering, source)?.has_rank() {
        // The constant has not been lowered yet, since it comes earlier.
        let known = lowering
            .constant_value(dimension)
            .and_then(phiral_sdk::builtin::BuiltinAttr::integer_value);
        let dimension = known.map_or(dimension, |number| lowering.int(types::i64(), number));
        return descriptor(lowering, source)?.size(dimension, &mut Instructions(lowering));
    }
    let (parts, first_size) = (lowering.parts(source), lowering.int(types::i64(), 3));
    let position = lowering.add(dimension, first_size);
    let address = lowering.gep(Flags::NONE, types::i64(), parts[1], &[position]);
    Some(lowering.load(types::i64(), address, 8))
}

fn rank(lowering: &mut Lowering<'_>, op: memref::RankOp) -> Option<Value> {
    let source = op.source(lowering);
    let ty = type_of(lowering, source)?;
    Some(if ty.has_rank() {
        lowering.int(types::i64(), ty.rank() as i64)
    } else {
        lowering.parts(source)[0]
    })
}

fn aligned_pointer(
    lowering: &mut Lowering<'_>,
    op: memref::ExtractAlignedPointerAsIndexOp,
) -> Option<Value> {
    let source = op.source(lowering);
    let [_, aligned] = pointers(lowering, source)?;
    Some(lowering.ptrtoint(aligned, types::i64()))
}
