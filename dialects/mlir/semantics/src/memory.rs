//! Allocating, reading and writing memrefs. Each index is checked against its own dimension.

use phiral_ll_semantics::Shape;
use phiral_mlir::memref::{self, Arithmetic, Descriptor, element_layout, stored_type};
use phiral_mlir_lowering::converted_types;
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{FloatMode, FloatOp, Int, IntFlags, IntOp};
use phiral_sdk::semantics::*;
use phiral_sdk::{Attr, Ir, Op, OpView, Type};

use crate::affine::results;
use crate::views::ranked_parts;

const HEAP_ALIGNMENT: u64 = 16;
const LARGEST_ALLOCATION: u64 = 1 << 46;

/// Computes with words, and notes if a signed number overflows.
#[derive(Default)]
pub(crate) struct Words {
    has_overflowed: bool,
}

impl Words {
    fn combine(&mut self, a: Word, b: Word, compute: fn(i64, i64) -> (i64, bool)) -> Word {
        let (bits, overflows) = compute(a.bits.cast_signed(), b.bits.cast_signed());
        self.has_overflowed |= overflows;
        let loose = if a.loose | b.loose == 0 { 0 } else { u64::MAX };
        Word { loose, quality: a.quality.max(b.quality), ..Word::new(bits.cast_unsigned()) }
    }
}

impl Arithmetic<Word> for Words {
    fn constant(&mut self, number: i64) -> Word {
        Word::new(number.cast_unsigned())
    }

    fn add(&mut self, a: Word, b: Word) -> Word {
        self.combine(a, b, i64::overflowing_add)
    }

    fn multiply(&mut self, a: Word, b: Word) -> Word {
        self.combine(a, b, i64::overflowing_mul)
    }

    fn advance(&mut self, pointer: Word, bytes: Word) -> Word {
        Word { object: pointer.object, ..self.add(pointer, bytes) }
    }

    fn if_equal(&mut self, a: Word, b: i64, then: Word, otherwise: Word) -> Word {
        if a.bits.cast_signed() == b { then } else { otherwise }
    }
}

fn shape_of(ir: &Ir, ty: Type) -> Option<Shape> {
    Shape::of(ir, *converted_types(ir, ty)?.first()?).ok()
}

/// A memref that is an operand of some op.
#[derive(Clone)]
pub(crate) struct Buffer {
    operand: usize,
    ty: Shaped,
    pub(crate) scalars: Vec<Scalar>,
    shape: Shape,
    size: u64,
    align: u64,
}

impl Buffer {
    pub(crate) fn of(ir: &Ir, op: Op, operand: usize) -> Option<Self> {
        Self::new(ir, op, ir.type_of(*ir.operands(op).get(operand)?), operand)
    }

    fn new(ir: &Ir, op: Op, ty: Type, operand: usize) -> Option<Self> {
        let ty = ty.as_memref().filter(|it| it.has_rank())?;
        let stored = stored_type(ir, ty.element())?;
        let (size, align) = element_layout(stored)?;
        Some(Self {
            operand,
            ty,
            scalars: scalars_of(ir, op, stored)?,
            shape: shape_of(ir, stored)?,
            size,
            align,
        })
    }

    fn descriptor(&self, step: &Step<'_>) -> Result<Descriptor<Word>, Stop> {
        Descriptor::of(self.ty, step.operand(self.operand), &mut Words::default())
            .ok_or_else(|| Stop::unsupported("this layout"))
    }

    fn sizes(&self, step: &mut Step<'_>) -> Result<Vec<i64>, Stop> {
        let sizes = self.descriptor(step)?.sizes.into_iter();
        sizes.map(|size| step.decide(size, "a size of the memref").map(u64::cast_signed)).collect()
    }

    /// Of the first of `count` elements in a row.
    pub(crate) fn address(
        &self,
        step: &mut Step<'_>,
        indices: &[i64],
        count: i64,
    ) -> Result<Word, Stop> {
        for (dimension, (&index, size)) in indices.iter().zip(self.sizes(step)?).enumerate() {
            let last = if dimension + 1 == indices.len() {
                index.saturating_add(count - 1)
            } else {
                index
            };
            if let Some(index) = [index, last].into_iter().find(|it| !(0..size).contains(it)) {
                return Err(Stop::undefined(format!(
                    "out of bounds: index {index} of dimension {dimension}, whose size is {size}"
                )));
            }
        }
        let (descriptor, math) = (self.descriptor(step)?, &mut Words::default());
        let position =
            descriptor.position(&Vec::from_iter(indices.iter().map(|&it| math.constant(it))), math);
        let bytes = math.multiply(position, Word::new(self.size));
        let address = math.advance(descriptor.aligned, bytes);
        // The pointer that the offset counts from lies in the same object.
        let is_inside = |it: Extent| descriptor.aligned.bits.wrapping_sub(it.base) <= it.size;
        if math.has_overflowed || !step.extent(address).is_none_or(is_inside) {
            return Err(Stop::undefined("out of bounds: the memref lies outside its memory"));
        }
        Ok(address)
    }

    pub(crate) fn load(&self, step: &mut Step<'_>, address: Word) -> Result<Vec<Word>, Stop> {
        self.shape.read(step, address, self.align)
    }

    fn store(&self, step: &mut Step<'_>, address: Word, words: &[Word]) -> Result<(), Stop> {
        self.shape.store(step, address, self.align, words)
    }
}

/// An element, or a row of them, that an op names by the operands after its memref.
struct Place {
    buffer: Buffer,
    map: Option<AffineMap>,
    count: i64,
}

impl Place {
    /// `ty` is that of the value which is read or written there.
    fn of(ir: &Ir, op: Op, operand: usize, ty: Type) -> Option<Self> {
        let (mut buffer, mut count) = (Buffer::of(ir, op, operand)?, 1);
        if ty != buffer.ty.element() {
            count = ty
                .as_vector()
                .filter(|it| it.rank() <= 1 && element_layout(ty).is_some())?
                .element_count()?;
            buffer.shape = shape_of(ir, ty)?;
        }
        let is_affine = ir.op_name(op).dialect() == "affine";
        Some(Self {
            buffer,
            map: ir.attr(op, "map").filter(|_| is_affine).and_then(Attr::as_affine_map),
            count,
        })
    }

    fn address(&self, step: &mut Step<'_>) -> Result<Word, Stop> {
        let first = self.buffer.operand + 1;
        let indices = match self.map {
            Some(map) => results(step, map, first)?,
            None => {
                let index = |at: usize| {
                    step.decide(step.operand(first + at)[0], "an index").map(u64::cast_signed)
                };
                (0..self.buffer.ty.rank()).map(index).collect::<Result<_, _>>()?
            }
        };
        self.buffer.address(step, &indices, self.count)
    }
}

pub(crate) fn prepare(ir: &Ir, op: Op) -> Option<Action> {
    let result_type = || Some(ir.type_of(*ir.results(op).first()?));
    Some(match ir.op_name(op).as_str() {
        "memref.load" | "affine.load" | "vector.load" | "affine.vector_load" => {
            let place = Place::of(ir, op, 0, result_type()?)?;
            Action::new(move |step| {
                let words =
                    place.address(step).and_then(|address| place.buffer.load(step, address))?;
                step.produce(&words)
            })
        }
        "memref.store" | "affine.store" | "vector.store" | "affine.vector_store" => {
            let place = Place::of(ir, op, 1, ir.type_of(ir.operand(op, 0)))?;
            Action::new(move |step| {
                let address = place.address(step)?;
                place.buffer.store(step, address, step.operand(0)).map(|()| Flow::Next)
            })
        }
        "memref.alloc" => allocation(ir, op, Storage::Heap)?,
        "memref.alloca" => allocation(ir, op, Storage::Stack)?,
        "memref.dealloc" => {
            let ty = ir.type_of(ir.operand(op, 0)).as_memref()?;
            Action::new(move |step| {
                ranked_parts(step, ty, 0).and_then(|parts| step.free(parts[0])).map(|()| Flow::Next)
            })
        }
        "memref.alloca_scope" => Action::new(scope),
        "memref.global" => initializer(ir, ir.view(op)?)?,
        "memref.get_global" => {
            let (symbol, shape) =
                (ir.attr(op, "name")?.as_symbol()?, result_type()?.as_memref()?.shape());
            Action::new(move |step| {
                let pointer = step.address_of(symbol)?;
                let new = Descriptor::contiguous([pointer; 2], &shape, &[], &mut Words::default());
                step.produce(&new.map(|it| it.parts()).unwrap_or_default())
            })
        }
        "memref.copy" => {
            let (from, to) = (Buffer::of(ir, op, 0)?, Buffer::of(ir, op, 1)?);
            Action::new(move |step| copy(step, &from, &to).map(|()| Flow::Next))
        }
        "memref.prefetch" | "affine.prefetch" => Action::new(|_| Ok(Flow::Next)),
        "memref.atomic_rmw" => atomic_update(ir, ir.view(op)?)?,
        "memref.generic_atomic_rmw" => {
            let place = Place::of(ir, op, 0, result_type()?)?;
            Action::new(move |step| {
                let address = place.address(step)?;
                let old = place.buffer.load(step, address)?;
                let Some(new) = step.resumed() else {
                    step.pass(&old);
                    return Ok(Flow::Enter(0));
                };
                place.buffer.store(step, address, new).and_then(|()| step.produce(&old))
            })
        }
        _ => return None,
    })
}

fn alignment(ir: &Ir, op: Op, buffer: &Buffer) -> u64 {
    ir.attr(op, "alignment")
        .and_then(Attr::integer_value)
        .map_or(1, i64::cast_unsigned)
        .max(buffer.size.min(64))
}

fn allocation(ir: &Ir, op: Op, storage: Storage) -> Option<Action> {
    let buffer =
        Buffer::new(ir, op, ir.type_of(ir.result(op)), 0).filter(|it| it.ty.layout().is_none())?;
    let align =
        alignment(ir, op, &buffer).max(if storage == Storage::Heap { HEAP_ALIGNMENT } else { 1 });
    Some(Action::new(move |step| {
        let (dynamic, math) = (step.operands(0..), &mut Words::default());
        let mut new = Descriptor::contiguous([Word::POISON; 2], &buffer.ty.shape(), dynamic, math)
            .ok_or_else(|| Stop::unsupported("this shape"))?;
        let mut bytes = buffer.size;
        for &size in &new.sizes {
            let size = step.decide(size, "a size of the memref")?;
            if size.cast_signed() < 0 {
                return Err(Stop::undefined("a size of the memref is negative"));
            }
            bytes = bytes.saturating_mul(size);
        }
        if bytes > LARGEST_ALLOCATION || math.has_overflowed {
            return Err(Stop::unsupported("so large a memref"));
        }
        new.allocated = step.allocate(storage, bytes, align, false)?;
        new.aligned = new.allocated;
        step.produce(&new.parts())
    }))
}

fn scope(step: &mut Step<'_>) -> Result<Flow, Stop> {
    let Some(results) = step.resumed() else {
        *step.counter() = step.stack_height();
        return Ok(Flow::Enter(0));
    };
    let height = *step.counter();
    step.cut_stack(height);
    step.produce(results)
}

fn contents(ir: &Ir, op: memref::GlobalOp) -> Option<Buffer> {
    Buffer::new(ir, op.op(), ir.attr(op.op(), "type")?.as_type()?, 0)
        .filter(|it| it.ty.layout().is_none())
}

pub(crate) fn global(ir: &Ir, op: memref::GlobalOp) -> Option<Global> {
    let buffer = contents(ir, op)?;
    Some(Global {
        size: u64::try_from(buffer.ty.element_count()?).ok()?.checked_mul(buffer.size)?,
        align: alignment(ir, op.op(), &buffer),
        constant: op.constant(ir),
        initialized: op.initial_value(ir).is_some(),
    })
}

fn initializer(ir: &Ir, op: memref::GlobalOp) -> Option<Action> {
    let (buffer, value) = (contents(ir, op)?, op.initial_value(ir)?);
    let dense = if value == Attr::unit() { None } else { Some(value.as_dense()?) };
    let bits = |element: Attr| {
        element.as_float().map(|it| Int::from_u128(128, it.bits())).or_else(|| element.to_int())
    };
    // It starts as zeros.
    let dense = dense.filter(|it| !it.splat().and_then(bits).is_some_and(|it| it.is_zero()));
    Some(Action::new(move |step| {
        for (element, index) in dense.iter().flat_map(|it| it.elements()).zip(0..) {
            let bits = bits(element).ok_or_else(|| Stop::unsupported("this element"))?;
            let words =
                Vec::from_iter((0..buffer.scalars[0].words()).map(|at| Word::new(bits.digit(at))));
            buffer.store(step, step.operand(0)[0].offset(index * buffer.size), &words)?;
        }
        Ok(Flow::Next)
    }))
}

/// Rows without gaps are read whole before they are written, as by `memmove`.
fn copy(step: &mut Step<'_>, from: &Buffer, to: &Buffer) -> Result<(), Stop> {
    let sizes = from.sizes(step)?;
    if sizes != to.sizes(step)? || sizes.iter().any(|&size| size < 0) {
        return Err(Stop::undefined("the two memrefs have different sizes"));
    }
    let (is_block, mut waiting) =
        (from.ty.layout().is_none() && to.ty.layout().is_none(), Vec::new());
    let mut next = (!sizes.contains(&0)).then(|| vec![0; sizes.len()]);
    while let Some(indices) = &mut next {
        step.charge(1)?;
        let (source, target) = (from.address(step, indices, 1)?, to.address(step, indices, 1)?);
        let mut cells = vec![Cell::UNDEF; from.size as usize];
        step.read(source, 1, from.scalars[0], &mut cells)?;
        if is_block {
            waiting.push((target, cells));
        } else {
            step.write(target, 1, &cells)?;
        }
        match (0..sizes.len()).rfind(|&dimension| indices[dimension] + 1 < sizes[dimension]) {
            Some(dimension) => {
                indices[dimension] += 1;
                indices[dimension + 1..].fill(0);
            }
            None => next = None,
        }
    }
    waiting.into_iter().try_for_each(|(target, cells)| step.write(target, 1, &cells))
}

fn atomic_update(ir: &Ir, op: memref::AtomicRmwOp) -> Option<Action> {
    use memref::AtomicKind::*;
    let (ty, kind) = (ir.type_of(op.item(ir)), op.kind(ir));
    let (place, mode) = (
        Place::of(ir, op.op(), 1, ty)?,
        ty.as_float().and_then(FloatKind::format).map(FloatMode::from),
    );
    let scalars = &place.buffer.scalars;
    let formula = Formula::new(&[scalars.clone(), scalars.clone()], scalars.clone(), |this| {
        let (old, item) = (this.operand(0)[0], this.operand(1)[0]);
        let integer = |kind: IntOp| Some(kind.apply(old, item, IntFlags::empty()));
        let float = |kind: FloatOp| mode.map(|mode| kind.apply(mode, &[old, item]));
        let new = match kind {
            Assign => Some(item),
            Addi => integer(IntOp::Add),
            Muli => integer(IntOp::Mul),
            Andi => integer(IntOp::And),
            Ori => integer(IntOp::Or),
            Xori => integer(IntOp::Xor),
            Maxs => integer(IntOp::SMax),
            Maxu => integer(IntOp::UMax),
            Mins => integer(IntOp::SMin),
            Minu => integer(IntOp::UMin),
            Addf => float(FloatOp::Add),
            Mulf => float(FloatOp::Mul),
            Maximumf => float(FloatOp::Maximum),
            Minimumf => float(FloatOp::Minimum),
            Maxnumf => float(FloatOp::MaxNum),
            Minnumf => float(FloatOp::MinNum),
        };
        this.produce(&[new.ok_or_else(|| Stop::unsupported("this float"))?])
    });
    let routine = Routine::new(formula).ok()?;
    Some(Action::new(move |step| {
        let address = place.address(step)?;
        let old = place.buffer.load(step, address)?;
        let (_, new) = routine.compute(step, &[&old, step.operand(0)].concat())?;
        place.buffer.store(step, address, &new).and_then(|()| step.produce(&old))
    }))
}
