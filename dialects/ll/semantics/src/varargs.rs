//! Variadic arguments. The caller lays them all out on the stack, and `va_start` says that the
//! registers are used up, so that the code which a C compiler emits for `va_arg` finds them there.

use phiral_ll::prelude::*;
use phiral_ll::{DataLayout, Target};
use phiral_sdk::semantics::{Action, Cell, Scalar, Step, Stop, Storage, Word};
use phiral_sdk::{Ir, Op, Type};
use smallvec::smallvec;

use crate::access;
use crate::compute::{Compute, Site, Values, Words, nothing};
use crate::shape::{Leaf, Shape, unsupported_type};

/// The target's `va_list`.
#[derive(Clone, Copy)]
struct List {
    size: u64,
    /// Where it holds the pointer to the next argument on the stack.
    cursor: u64,
    /// What it starts with when no register is left.
    register_offsets: &'static [u64],
    pointer: Leaf,
    most_align: u64,
}

impl List {
    fn of(ir: &Ir, op: Op) -> Result<Self, Stop> {
        let pointer = Leaf::of(ir, types::ptr()).ok_or_else(|| unsupported_type(types::ptr()))?;
        let target = Target::of(ir, ir.parent_op(op).unwrap_or(op));
        let plain = Self {
            size: pointer.size() as u64,
            cursor: 0,
            register_offsets: &[],
            pointer,
            most_align: 16,
        };
        let is_on = |system| target.triple().contains(system);
        Ok(match target.arch() {
            _ if is_on("windows") => Self { most_align: 1, ..plain },
            "x86_64" | "amd64" => {
                Self { size: 24, cursor: 8, register_offsets: &[48, 304], ..plain }
            }
            "aarch64" if !is_on("apple") => Self { size: 32, ..plain },
            _ if target.is_x86() => Self { most_align: 1, ..plain },
            _ => plain,
        })
    }

    /// The size and the alignment of the slot of a `ty`.
    fn slot(self, ir: &Ir, ty: Type) -> Result<(u64, u64), Stop> {
        let (layout, unit) = (DataLayout::of(ir), self.pointer.size() as u64);
        let (size, align) =
            layout.size(ir, ty).zip(layout.align(ir, ty)).ok_or_else(|| unsupported_type(ty))?;
        Ok((size.next_multiple_of(unit), align.min(self.most_align).max(unit)))
    }
}

enum Slot {
    Value(Shape),
    /// This many bytes behind a `byval` pointer.
    Copy(u64),
}

/// Where one call puts its variadic arguments.
pub(crate) struct Area {
    pub(crate) first: usize,
    slots: Vec<(u64, Slot)>,
    size: u64,
}

impl Area {
    /// The area for the arguments from position `first` on.
    pub(crate) fn of(site: &Site<'_>, call: CallOp, first: usize) -> Result<Self, Stop> {
        let (ir, list) = (site.ir, List::of(site.ir, call.into())?);
        let mut area = Self { first, slots: Vec::new(), size: 0 };
        for (index, &ty) in site.operands.iter().enumerate().skip(first) {
            let copied = call
                .param_attrs(ir, index)
                .get(ir, "byval")
                .and_then(|params| params.first()?.as_type());
            let (size, align) = list.slot(ir, copied.unwrap_or(ty))?;
            let slot = match copied {
                Some(copied) => Slot::Copy(DataLayout::of(ir).size(ir, copied).unwrap_or(0)),
                None => Slot::Value(Shape::of(ir, ty)?),
            };
            let offset =
                area.size.checked_next_multiple_of(align).ok_or_else(|| unsupported_type(ty))?;
            area.size = offset.saturating_add(size);
            area.slots.push((offset, slot));
        }
        Ok(area)
    }

    pub(crate) fn fill(&self, step: &mut Step<'_>, arguments: Values<'_>) -> Result<Word, Stop> {
        let area = step.allocate(Storage::Stack, self.size, 16, false)?;
        for (index, (offset, slot)) in (self.first..).zip(&self.slots) {
            match slot {
                Slot::Value(shape) => {
                    shape.store(step, area.offset(*offset), 1, &arguments[index])?
                }
                Slot::Copy(size) => {
                    access::copy(step, (area.offset(*offset), 1), (arguments[index][0], 1), *size)?
                }
            }
        }
        Ok(area)
    }
}

/// `llvm.va_start`.
pub(crate) fn start(ir: &Ir, op: Op) -> Result<Compute, Stop> {
    let list = List::of(ir, op)?;
    Ok(Box::new(move |step, arguments| {
        let pointer = arguments[0][0];
        let &[area] = step.surplus() else {
            return Err(Stop::unsupported("unknown variadic arguments"));
        };
        access::fill(step, (pointer, 1), Cell::new(0), list.size)?;
        for (at, &offset) in (0..).step_by(4).zip(list.register_offsets) {
            Leaf::new(Scalar::integer(32)).store(
                step,
                pointer.offset(at),
                1,
                &[Word::new(offset)],
            )?;
        }
        list.pointer.store(step, pointer.offset(list.cursor), 1, &[area])?;
        nothing()
    }))
}

/// `llvm.va_copy`.
pub(crate) fn copy(ir: &Ir, op: Op) -> Result<Compute, Stop> {
    let size = List::of(ir, op)?.size;
    Ok(Box::new(move |step, lists| {
        access::copy(step, (lists[0][0], 1), (lists[1][0], 1), size).and(nothing())
    }))
}

/// `va_arg`.
pub(crate) fn take(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let (list, ty) = (List::of(ir, op)?, ir.type_of(ir.result(op)));
    let (shape, (size, align)) = (Shape::of(ir, ty)?, list.slot(ir, ty)?);
    Ok(Action::new(move |step| {
        let (cursor, mut next) = (step.operand(0)[0].offset(list.cursor), [Word::POISON]);
        list.pointer.load(step, cursor, 1, &mut next)?;
        let slot = next[0].offset(next[0].bits.wrapping_neg() % align);
        let mut value: Words = smallvec![Word::POISON; shape.words];
        shape.load(step, slot, 1, &mut value)?;
        list.pointer.store(step, cursor, 1, &[slot.offset(size)])?;
        step.produce(&value)
    }))
}
