//! The callee's stack. Its fixed slots and its `byval` copies become slots of the caller that live
//! while the body runs, and what it allocates on the way is given back when it returns.

use phiral_sdk::{Attr, Field, InsertPoint, Ir, Op, OpView, Symbol, Type, Value, name};

use super::Site;
use crate::DataLayout;
use crate::prelude::*;

/// How many bytes one call may add to the frame of its caller.
const MOST_BYTES: u64 = 64 << 10;
/// The same for a caller that refers to itself, whose frame may be on the stack many times.
const MOST_BYTES_IF_RECURSIVE: u64 = 1 << 10;

fn is_fixed(ir: &Ir, site: &Site, alloca: Op) -> bool {
    ir.block_of(alloca) == Some(site.entry)
        && ir.operands(alloca).iter().all(|&count| ir.uint_of(count).is_some())
        && ir.attr(alloca, &keys::INALLOCA).is_none()
}

fn copied_type(ir: &Ir, site: &Site, index: usize) -> Option<Type> {
    site.call.param_attr(ir, index, name!("byval"))?.first()?.as_type()
}

pub(super) fn fits(ir: &mut Ir, site: &Site) -> bool {
    let layout = DataLayout::of(ir);
    let own_address = ir
        .symbol_of(site.caller)
        .map(|it| Constant::global(types::ptr_in(layout.program_space()), it).value(ir));
    let size = |alloca: Op| {
        let count = ir.operands(alloca).first().map_or(Some(1), |&count| ir.uint_of(count))?;
        Some(layout.size(ir, ir.view::<AllocaOp>(alloca)?.element_type(ir))?.saturating_mul(count))
    };
    let slots = site.each(ir, Opcode::Alloca).filter(|&it| is_fixed(ir, site, it)).filter_map(size);
    let copies = (0..ir.arguments(site.entry).len())
        .filter_map(|index| layout.size(ir, copied_type(ir, site, index)?));
    let most = if own_address.is_some_and(|it| ir.is_used(it)) {
        MOST_BYTES_IF_RECURSIVE
    } else {
        MOST_BYTES
    };
    // Nothing gives memory back on the way to a handler, so a loop through one would pile it up.
    let piles_up = site.call.opcode(ir) == Opcode::Invoke
        && site.each(ir, Opcode::Alloca).any(|it| !is_fixed(ir, site, it));
    if site.call.has_function_attr(ir, name!("alwaysinline")) {
        return true;
    }
    let is_small = slots.chain(copies).fold(0, u64::saturating_add) <= most;
    if !is_small {
        ir.remark(
            site.call.op(),
            format_args!("this call is not inlined: the limit is {most} bytes of stack"),
        );
    }
    is_small && !piles_up
}

pub(super) fn move_to_caller(ir: &mut Ir, site: &Site) {
    let Some(frame) = ir.entry_block(ir.body(site.caller)) else { return };
    let (mut slots, dynamic): (Vec<Op>, Vec<Op>) =
        site.each(ir, Opcode::Alloca).partition(|&it| is_fixed(ir, site, it));
    slots.iter().rev().for_each(|&slot| ir.move_op(slot, InsertPoint::Start(frame)));
    for index in (0..ir.arguments(site.entry).len()).rev() {
        slots.extend(copy_argument(ir, site, index, InsertPoint::Start(frame)));
    }
    let returns: Vec<Op> = site.each(ir, Opcode::Ret).collect();
    let at_start = InsertPoint::Start(site.entry);
    for slot in slots.into_iter().rev() {
        let (address, ends) = (ir.result(slot), returns.iter().map(|&it| InsertPoint::Before(it)));
        let is_marker = |user: Op| {
            ir.view::<CallOp>(user).is_some_and(|it| {
                it.is_intrinsic(ir, "lifetime.start") || it.is_intrinsic(ir, "lifetime.end")
            })
        };
        if ir.attr(slot, &keys::SWIFTERROR).is_none() && !ir.users(address).any(is_marker) {
            mark(ir, site, at_start, "start", address);
            ends.for_each(|end| mark(ir, site, end, "end", address));
        }
    }
    if !dynamic.is_empty() {
        let space = DataLayout::of(ir).alloca_space();
        let save = call(
            ir,
            site,
            at_start,
            &format!("llvm.stacksave.p{space}"),
            types::ptr_in(space),
            &[],
        );
        let (restore, saved) = (format!("llvm.stackrestore.p{space}"), ir.result(save));
        for end in returns {
            call(ir, site, InsertPoint::Before(end), &restore, types::void(), &[saved]);
        }
    }
}

/// Gives a `byval` parameter a slot with a copy of the argument, and returns that.
fn copy_argument(ir: &mut Ir, site: &Site, index: usize, frame: InsertPoint) -> Option<Op> {
    let (ty, layout) = (copied_type(ir, site, index)?, DataLayout::of(ir));
    let (parameter, source) = (ir.arguments(site.entry)[index], site.call.arguments(ir)[index]);
    let sets = [
        site.call.param_attrs(ir, index),
        crate::AttributeSet::of_param(site.callee.field(&keys::PARAM_ATTRS), index),
    ];
    let align = sets
        .iter()
        .filter_map(|set| set.number(ir, name!("align")))
        .fold(layout.preferred_align(ir, ty)?, u64::max);
    let attrs =
        [Field::new(&keys::ELEMENT_TYPE, ty), Field::new(&keys::ALIGN, Attr::int(align as i64))];
    let (pointer, size, space) = (ir.type_of(source), layout.size(ir, ty)?, layout.alloca_space());
    let slot = ir.at(frame).instruction(Opcode::Alloca, pointer, &[], &attrs);
    ir.name_after(slot, parameter, "");
    ir.replace_uses(parameter, slot);
    let arguments = [slot, source, ir.int(types::i64(), size), ir.zero(types::i1())];
    let name = format!("llvm.memcpy.p{space}.p{space}.i64");
    call(ir, site, InsertPoint::Start(site.entry), &name, types::void(), &arguments);
    ir.defining_op(slot)
}

fn mark(ir: &mut Ir, site: &Site, point: InsertPoint, which: &str, slot: Value) {
    let name = format!("llvm.lifetime.{which}.p{}", ir.type_of(slot).address_space().unwrap_or(0));
    // A module from an older LLVM declares the marker with a size.
    let declared = ir
        .symbol(Symbol::new(&name))
        .and_then(|it| it.field(&keys::FUNCTION_TYPE)?.as_type()?.signature());
    let size = declared.filter(|it| it.params.len() == 2).map(|_| ir.int(types::i64(), -1));
    call(ir, site, point, &name, types::void(), &[size.as_slice(), &[slot]].concat());
}

fn call(
    ir: &mut Ir,
    site: &Site,
    point: InsertPoint,
    name: &str,
    result: Type,
    arguments: &[Value],
) -> Op {
    let mut rewriter = ir.at(point);
    rewriter.locate_at(site.call.op());
    rewriter.call_intrinsic(name, result, arguments)
}
