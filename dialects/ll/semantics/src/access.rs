//! The instructions that reserve, read and write memory. There is one thread, so an atomic access
//! is a plain one.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::semantics::{
    Action, Argument, Builder, Cell, Flow, Scalar, Step, Stop, Storage, Word,
};
use phiral_sdk::{Ir, Op, Type};
use smallvec::smallvec;

use crate::compute::{Compute, Site, Words};
use crate::meaning::intrinsics;
use crate::pointer;
use crate::promises::Promises;
use crate::shape::{Shape, unsupported_type};

/// How many bytes a long copy moves at a time.
const CHUNK: u64 = 1024;

pub(crate) fn prepare(ir: &Ir, op: Op, opcode: Opcode) -> Result<Action, Stop> {
    match opcode {
        Opcode::Load => load(ir, op),
        Opcode::Store => store(ir, op),
        Opcode::CmpXchg => compare_exchange(ir, op),
        Opcode::AtomicRmw => update(ir, op),
        _ => alloca(ir, ir.view(op).ok_or_else(|| Stop::unsupported("this op"))?),
    }
}

fn alloca(ir: &Ir, alloca: AllocaOp) -> Result<Action, Stop> {
    let element = alloca.element_type(ir);
    let size = DataLayout::of(ir).size(ir, element).ok_or_else(|| unsupported_type(element))?;
    let (align, is_counted) = (alloca.align(ir), alloca.count(ir).is_some());
    let starts_dead = starts_dead(ir, alloca);
    let mask = Site::of(ir, alloca.into())?.output()?.mask(0);
    Ok(Action::new(move |step| {
        let count = if is_counted {
            step.decide(step.operand(0)[0], "the count of an `alloca`")?
        } else {
            1
        };
        let pointer = step.allocate(Storage::Stack, size.saturating_mul(count), align, false)?;
        if pointer.bits > mask {
            return Err(Stop::unsupported("a stack that is too large for its pointers"));
        }
        if starts_dead {
            step.set_alive(pointer.object, false);
        }
        step.produce(&[pointer])
    }))
}

/// Whether a marker starts the object's lifetime.
pub(crate) fn starts_dead(ir: &Ir, alloca: AllocaOp) -> bool {
    let starts_it =
        |user| ir.view::<CallOp>(user).is_some_and(|call| call.is_intrinsic(ir, "lifetime.start"));
    ir.users(alloca.result(ir)).any(starts_it)
}

/// The alignment that an access of type `ty` promises.
pub(crate) fn align(ir: &Ir, op: Op, ty: Type) -> u64 {
    let stated = ir.attr(op, &keys::ALIGN).and_then(|align| Some(align.as_int()? as u64));
    stated.or_else(|| DataLayout::of(ir).align(ir, ty)).unwrap_or(1)
}

/// What every access to memory has.
struct Access {
    shape: Shape,
    align: u64,
    /// The name under which it is observed, and the types of its operands, if it is volatile.
    volatile: Option<(String, Vec<Type>)>,
    has_alias_tags: bool,
}

impl Access {
    fn of(ir: &Ir, op: Op, ty: Type) -> Result<Self, Stop> {
        let observed = |_| {
            let name = format!("volatile {}", ir.opcode(op).map_or("access", Opcode::keyword));
            (name, ir.types_of(ir.operands(op)))
        };
        Ok(Self {
            shape: Shape::of(ir, ty)?,
            align: align(ir, op, ty),
            volatile: ir.attr(op, &keys::VOLATILE).map(observed),
            has_alias_tags: has_alias_tags(ir, op),
        })
    }

    #[inline]
    fn begin(&self, step: &mut Step<'_>) -> Result<(), Stop> {
        if self.has_alias_tags {
            step.trust_no_aliasing();
        }
        let Some((name, types)) = &self.volatile else { return Ok(()) };
        let operands =
            types.iter().enumerate().map(|(index, &ty)| Argument::new(ty, step.operand(index)));
        let operands: Vec<_> = operands.collect();
        step.observe(name, &operands)
    }

    #[inline]
    fn load(&self, step: &mut Step<'_>, pointer: Word) -> Result<Words, Stop> {
        self.begin(step)?;
        let mut value = smallvec![Word::POISON; self.shape.words];
        self.shape.load(step, pointer, self.align, &mut value)?;
        Ok(value)
    }
}

pub(crate) fn has_alias_tags(ir: &Ir, op: Op) -> bool {
    let is_tag = |name| {
        matches!(
            name,
            "!tbaa" | "!tbaa.struct" | "!alias.scope" | "!noalias" | "!llvm.access.group"
        )
    };
    ir.attrs(op).iter().any(|field| is_tag(field.name.as_str()))
}

fn load(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let ty = ir.type_of(ir.result(op));
    let (access, promises) =
        (Access::of(ir, op, ty)?, Promises::of_attributes(ir, ty, &[]).with_metadata(ir, op));
    let is_invariant =
        ["!invariant.load", "!invariant.group"].into_iter().any(|kind| ir.attr(op, kind).is_some());
    Ok(Action::new(move |step| {
        let pointer = step.operand(0)[0];
        if is_invariant {
            step.trust_unchanged(pointer.object);
        }
        let mut value = match access.load(step, pointer) {
            Err(_) if is_out_of_lifetime(step, pointer, access.shape.size) => {
                smallvec![Word::POISON; access.shape.words]
            }
            loaded => loaded?,
        };
        promises.apply(step, &mut value, "the loaded value")?;
        step.produce(&value)
    }))
}

/// A load from a stack object outside its lifetime gives poison, so that it may be speculated.
fn is_out_of_lifetime(step: &mut Step<'_>, pointer: Word, size: usize) -> bool {
    let extent = step
        .extent(pointer)
        .filter(|extent| !extent.alive && extent.object.storage() == Storage::Stack);
    extent.is_some_and(|extent| {
        pointer.bits.wrapping_sub(extent.base).saturating_add(size as u64) <= extent.size
    })
}

fn store(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let access = Access::of(ir, op, ir.type_of(ir.operand(op, 0)))?;
    Ok(Action::new(move |step| {
        access.begin(step)?;
        access.shape.store(step, step.operand(1)[0], access.align, step.operand(0))?;
        Ok(Flow::Next)
    }))
}

fn compare_exchange(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let site = Site::of(ir, op)?;
    let access = Access::of(ir, op, site.operands[1])?;
    let equal = pointer::compare(IntPredicate::Eq, Flags::NONE, site.operand(1)?.scalar);
    let is_weak = ir.attr(op, &keys::WEAK).is_some();
    Ok(Action::new(move |step| {
        let (pointer, mut matched) = (step.operand(0)[0], [Word::POISON]);
        let mut result = access.load(step, pointer)?;
        equal(step, &[&result, step.operand(1)], &mut matched)?;
        if step.decide(matched[0], "the comparison of a `cmpxchg`")? != 0 {
            access.shape.store(step, pointer, access.align, step.operand(2))?;
        }
        if is_weak {
            step.chose();
        }
        result.push(matched[0]);
        step.produce(&result)
    }))
}

fn update(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let site = Site::of(ir, op)?;
    let (ty, operation) =
        (site.result, ir.attr(op, &keys::OPERATION).and_then(|word| word.as_str()));
    let (access, site) = (Access::of(ir, op, ty)?, site.retyped(&[ty, ty], ty)?);
    let (compute, ends) = (operation_of(&site, operation.unwrap_or_default())?, site.ends);
    Ok(Action::new(move |step| {
        let pointer = step.operand(0)[0];
        let old = access.load(step, pointer)?;
        let words = [&old, step.operand(1)].concat();
        let new = compute(step, crate::compute::Values { words: &words, ends: &ends })?;
        access.shape.store(step, pointer, access.align, &new)?;
        step.produce(&old)
    }))
}

fn operation_of(site: &Site<'_>, operation: &str) -> Result<Compute, Stop> {
    site.routine(|this, operands| {
        let plain = |compute: for<'a> fn(Term<'a>, Term<'a>) -> Term<'a>| {
            Builder::zip(operands, |x| Lane::computed(compute(x[0].bits, x[1].bits), x))
        };
        let name = match operation {
            "xchg" => return Ok(operands[1].clone()),
            "nand" => return plain(|old, mask| !(old & mask)),
            "uinc_wrap" => {
                return plain(|old, top| {
                    old.less(top, false).select(old + old.like(1), old.like(0))
                });
            }
            "udec_wrap" => {
                return plain(|old, top| {
                    (old.is_zero() | top.less(old, false)).select(top, old - old.like(1))
                });
            }
            "usub_cond" => {
                return plain(|old, amount| old.less(amount, false).select(old, old - amount));
            }
            "usub_sat" => "usub.sat",
            "max" => "smax",
            "min" => "smin",
            _ => operation,
        };
        intrinsics::combine(this, site, name, operands)
            .ok_or_else(|| Stop::unsupported(format!("`atomicrmw {operation}`")))
    })
}

/// A pointer with the alignment that is promised of it.
pub(crate) type Aligned = (Word, u64);

/// Copies as `memmove` does.
pub(crate) fn copy(
    step: &mut Step<'_>,
    to: Aligned,
    from: Aligned,
    length: u64,
) -> Result<(), Stop> {
    let mut cells = vec![Cell::UNDEF; length.min(CHUNK) as usize];
    let (chunks, backwards) =
        (length.div_ceil(CHUNK), to.0.bits.wrapping_sub(from.0.bits) < length);
    for chunk in 0..chunks {
        let start = if backwards { chunks - 1 - chunk } else { chunk } * CHUNK;
        let cells = &mut cells[..(length - start).min(CHUNK) as usize];
        step.read(from.0.offset(start), from.1.min(CHUNK), Scalar::integer(32), cells)?;
        step.write(to.0.offset(start), to.1.min(CHUNK), cells)?;
    }
    Ok(())
}

/// Copies as `memcpy` does.
pub(crate) fn copy_apart(
    step: &mut Step<'_>,
    to: Aligned,
    from: Aligned,
    length: u64,
) -> Result<(), Stop> {
    copy(step, to, from, length)?;
    let overlaps = (1..length).contains(&to.0.bits.abs_diff(from.0.bits));
    if overlaps {
        Err(Stop::undefined("the source and the destination of `memcpy` overlap"))
    } else {
        Ok(())
    }
}

pub(crate) fn fill(step: &mut Step<'_>, to: Aligned, cell: Cell, length: u64) -> Result<(), Stop> {
    let cells = vec![cell; length.min(CHUNK) as usize];
    for start in (0..length).step_by(CHUNK as usize) {
        step.write(
            to.0.offset(start),
            to.1.min(CHUNK),
            &cells[..(length - start).min(CHUNK) as usize],
        )?;
    }
    Ok(())
}
