//! The ops of `memref` that only compute with descriptors. An unranked memref is its rank and a
//! pointer to a descriptor.

use phiral_ll::types;
use phiral_ll_semantics::Shape;
use phiral_mlir::memref::{self, Arithmetic, Descriptor, View};
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Lane, Terms};
use phiral_sdk::semantics::{Action, Builder, Step, Stop, Storage, Word};
use phiral_sdk::{Ir, Op};

use crate::memory::{Buffer, Words};

struct Lanes<'a>(&'a Terms);

impl<'a> Arithmetic<Lane<'a>> for Lanes<'a> {
    fn constant(&mut self, number: i64) -> Lane<'a> {
        self.0.int(64, number).into()
    }

    fn add(&mut self, a: Lane<'a>, b: Lane<'a>) -> Lane<'a> {
        Lane::computed(a.bits + b.bits, &[a, b])
    }

    fn multiply(&mut self, a: Lane<'a>, b: Lane<'a>) -> Lane<'a> {
        Lane::computed(a.bits * b.bits, &[a, b])
    }

    fn advance(&mut self, pointer: Lane<'a>, bytes: Lane<'a>) -> Lane<'a> {
        Lane { object: pointer.object, ..self.add(pointer, bytes) }
    }

    fn if_equal(&mut self, a: Lane<'a>, b: i64, then: Lane<'a>, otherwise: Lane<'a>) -> Lane<'a> {
        a.map(|bits| bits.equals(bits.like(b))).select(then, otherwise)
    }
}

pub(crate) fn describe(this: &Builder<'_>, ir: &Ir, op: Op) -> Option<Result<(), Stop>> {
    let (name, math) = (ir.op_name(op).as_str(), &mut Lanes(this.terms()));
    let source = ir.type_of(*ir.operands(op).first()?).as_memref()?;
    let lanes = match name {
        "memref.distinct_objects" | "memref.memory_space_cast" => this.operands(0..),
        "memref.rank" if !source.has_rank() => vec![this.operand(0)[0]],
        "memref.rank" => vec![math.constant(source.rank() as i64)],
        _ if !source.has_rank() => return None,
        "memref.dim" => {
            let dimension = this.operand(1)[0];
            let is_inside = dimension
                .decide("the dimension")
                .less(math.constant(source.rank() as i64).bits, false);
            this.terms().undefined_if(!is_inside, "the memref has no such dimension");
            vec![Descriptor::of(source, this.operand(0), math)?.size(dimension, math)?]
        }
        _ => View::of(ir, op)?.apply(this.operand(0), &this.operands(1..), math)?,
    };
    Some(this.produce(&lanes))
}

/// The parts of the first operand. Of an unranked memref, those that it has if its rank is `rank`.
pub(crate) fn ranked_parts(
    step: &mut Step<'_>,
    ty: Shaped,
    rank: usize,
) -> Result<Vec<Word>, Stop> {
    match (ty.has_rank(), step.operand(0)) {
        (false, &[_, pointer]) => in_memory(step.ir(), rank)?.read(step, pointer, 1),
        (_, parts) => Ok(parts.to_vec()),
    }
}

/// Of a descriptor.
fn in_memory(ir: &Ir, rank: usize) -> Result<Shape, Stop> {
    Shape::of(
        ir,
        types::structure(
            &[vec![types::ptr(); 2], vec![types::i64(); 1 + 2 * rank]].concat(),
            false,
        ),
    )
}

fn misfit() -> Stop {
    Stop::unsupported("this view")
}

/// The ops that read or write a descriptor in memory.
pub(crate) fn prepare(ir: &Ir, op: Op) -> Option<Action> {
    let source = ir.type_of(*ir.operands(op).first()?).as_memref()?;
    let result = ir.type_of(*ir.results(op).first()?).as_memref();
    Some(match ir.op_name(op).as_str() {
        "memref.extract_aligned_pointer_as_index" => Action::new(move |step| {
            let aligned = ranked_parts(step, source, 0)?[1];
            step.expose(aligned.object);
            step.chose();
            step.produce(&[Word { object: Default::default(), ..aligned }])
        }),
        "memref.dim" => Action::new(move |step| {
            let (rank, dimension) = (step.integer(0)?, step.integer(1)?);
            if !(0..rank).contains(&dimension) {
                return Err(Stop::undefined("the memref has no such dimension"));
            }
            let address = step.operand(0)[1].offset((3 + dimension as u64).wrapping_mul(8));
            let size = Shape::of(step.ir(), types::i64())?.read(step, address, 8)?;
            step.produce(&size)
        }),
        "memref.cast" if !result?.has_rank() => Action::new(move |step| {
            let parts = Descriptor::of(source, step.operand(0), &mut Words::default())
                .ok_or_else(misfit)?
                .parts();
            let room = step.allocate(Storage::Stack, parts.len() as u64 * 8, 8, false)?;
            in_memory(step.ir(), source.rank())?.store(step, room, 1, &parts)?;
            step.produce(&[Word::new(source.rank() as u64), room])
        }),
        "memref.reshape" => {
            reshape(ir, ir.view(op)?, source, result.filter(|it| it.has_rank())?.shape())?
        }
        name => {
            let view = View::of(ir, op)?;
            Action::new(move |step| {
                if name == "memref.cast" && step.integer(0)? != view.source_rank() as i64 {
                    return Err(Stop::undefined("the memref has another rank"));
                }
                let parts = ranked_parts(step, source, view.source_rank())?;
                step.produce(
                    &view
                        .apply(&parts, step.operands(1..), &mut Words::default())
                        .ok_or_else(misfit)?,
                )
            })
        }
    })
}

fn reshape(ir: &Ir, op: memref::ReshapeOp, source: Shaped, shape: Vec<i64>) -> Option<Action> {
    let list = Buffer::of(ir, phiral_sdk::OpView::op(op), 1)?;
    Some(Action::new(move |step| {
        let (parts, mut dynamic) = (ranked_parts(step, source, 0)?, Vec::new());
        for (_, dimension) in shape.iter().zip(0..).filter(|it| *it.0 == DYNAMIC) {
            let address = list.address(step, &[dimension], 1)?;
            let (size, spare) = (list.load(step, address)?[0], 64 - list.scalars[0].bits.min(64));
            dynamic.push(Word::new(
                ((step.decide(size, "a size")? << spare).cast_signed() >> spare).cast_unsigned(),
            ));
        }
        let new =
            Descriptor::contiguous([parts[0], parts[1]], &shape, &dynamic, &mut Words::default());
        step.produce(&new.ok_or_else(misfit)?.parts())
    }))
}
