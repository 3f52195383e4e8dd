//! Reserving, reading and writing memory, for the prover.

use phiral_ll::prelude::*;
use phiral_ll::{AttributeSet, DataLayout};
use phiral_sdk::semantics::arithmetic::{Lane, Term};
use phiral_sdk::semantics::{Builder, ScalarKind, Stop};
use phiral_sdk::{Ir, Op, Type};

use super::Lanes;
use super::vectors::regroup;
use crate::access;
use crate::compute::Site;
use crate::promises::{self, Promises};
use crate::shape::{Leaf, Shape, unsupported_type};

/// The formulas take null to lie outside every object, which holds only in the usual address space.
pub(super) fn check_null(this: &Builder<'_>, site: &Site<'_>, pointer: Type) -> Result<(), Stop> {
    let ir = site.ir;
    let attributes = site.op.and_then(|op| ir.attr(ir.parent_op(op)?, &keys::FUNCTION_ATTRS));
    if AttributeSet::of(attributes).has(ir, "null_pointer_is_valid") {
        return Err(Stop::unsupported("memory at null"));
    }
    if pointer.scalar().address_space() != Some(0) {
        let is_null = |constant: &Constant| constant.ty.scalar().is_pointer() && constant.is_zero();
        if site.constants.iter().flatten().any(is_null) {
            return Err(Stop::unsupported("memory at null"));
        }
        this.doubt("an object may lie at null in another address space");
    }
    Ok(())
}

/// `pointer` as that of an access, which happens if `condition` holds.
pub(super) fn checked<'a>(
    this: &Builder<'a>,
    pointer: Lane<'a>,
    align: u64,
    condition: Term<'a>,
) -> Lane<'a> {
    let (terms, bits) = (this.terms(), pointer.bits.frozen());
    let definite = Lane { bits, object: pointer.object.frozen(), ..bits.into() };
    terms.undefined_if(condition & pointer.poison, "an access through a poison pointer");
    terms.undefined_if(condition & pointer.bits.varies(), "an access through an undef pointer");
    terms.undefined_if(condition & this.bounds(definite).base.is_zero(), "an access to no object");
    let is_misaligned = !(bits & bits.like(align.max(1) - 1)).is_zero();
    terms.undefined_if(condition & is_misaligned, "a misaligned access");
    definite
}

pub(super) fn describe(this: &Builder<'_>, ir: &Ir, op: Op, opcode: Opcode) -> Result<(), Stop> {
    let site = Site::of(ir, op)?;
    if let Some(alloca) = ir.view(op) {
        return allocate(this, &site, alloca);
    }
    if [&keys::VOLATILE, &keys::ORDERING].into_iter().any(|key| ir.attr(op, key).is_some()) {
        return Err(Stop::unsupported("a volatile or atomic access"));
    }
    let (ty, address) =
        if opcode == Opcode::Load { (site.result, 0) } else { (site.operands[0], 1) };
    check_null(this, &site, site.operands[address])?;
    promises::unmodelled_metadata(ir, op).for_each(|promise| this.unmodelled(&promise));
    let (shape, always) = (Shape::of(ir, ty)?, this.terms().constant(true));
    if shape.size == 0 {
        return Err(unsupported_type(ty));
    }
    let pointer = checked(this, this.operand(address)[0], access::align(ir, op, ty), always);
    if opcode == Opcode::Store {
        this.store(pointer, &encode(&shape, this.operand(0)).ok_or_else(|| unsupported_type(ty))?);
        return Ok(());
    }
    let (bytes, mut value) = (this.load(pointer, shape.size), Vec::new());
    for leaf in shape.leaves() {
        let lanes = decode(this, leaf, &bytes[leaf.offset..][..leaf.size()]);
        value.extend(lanes.ok_or_else(|| unsupported_type(ty))?);
    }
    let promises = Promises::of_attributes(ir, ty, &[]).with_metadata(ir, op);
    this.produce(&promises.hold(this, &value, "the loaded value"))
}

fn allocate(this: &Builder<'_>, site: &Site<'_>, alloca: AllocaOp) -> Result<(), Stop> {
    let (ir, element, width) = (site.ir, alloca.element_type(site.ir), site.output()?.bits);
    let size = DataLayout::of(ir).size(ir, element).ok_or_else(|| unsupported_type(element))?;
    let mut size = this.terms().int(width, size);
    if alloca.count(ir).is_some() {
        let count = this.operand(0)[0].decide("the count of an `alloca`");
        let is_huge =
            !count.fits(width, false) | size.mul_overflows(count.resize(width, false), false);
        this.terms().undefined_if(is_huge, "an `alloca` is larger than all memory");
        size = size * count.resize(width, false);
    }
    let pointer = this.allocate(size, alloca.align(ir));
    if access::starts_dead(ir, alloca) {
        this.lifetime(pointer, false);
    }
    this.produce(&[pointer])
}

/// `items`, from or to the order in which the least significant comes first.
fn ordered<T>(leaf: Leaf, items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    if leaf.scalar.big_endian {
        items.reverse();
    }
    items
}

/// Whether each lane has bytes of its own.
fn has_whole_bytes(leaf: Leaf) -> bool {
    leaf.lanes == 1 || leaf.scalar.bits.is_multiple_of(8)
}

/// The bytes of a value, with poison as its padding.
pub(super) fn encode<'a>(shape: &Shape, mut value: &[Lane<'a>]) -> Option<Lanes<'a>> {
    let mut bytes = vec![Lane::poison(value.first()?.bits.terms(), 8); shape.size];
    for leaf in shape.leaves() {
        let lanes = value.split_off(..leaf.lanes).filter(|_| has_whole_bytes(leaf))?;
        let bytes_of = |lane: &Lane<'a>| {
            let whole = lane.map(|bits| bits.resize(bits.width().next_multiple_of(8), false));
            ordered(
                leaf,
                regroup(&[whole], 8).into_iter().map(|byte| Lane { object: lane.object, ..byte }),
            )
        };
        bytes.splice(leaf.offset..leaf.offset + leaf.size(), lanes.iter().flat_map(bytes_of));
    }
    Some(bytes)
}

fn decode<'a>(this: &Builder<'a>, leaf: Leaf, bytes: &[Lane<'a>]) -> Option<Lanes<'a>> {
    let width = leaf.scalar.bits;
    let lane = |bytes: &[Lane<'a>]| {
        let whole = regroup(&ordered(leaf, bytes.iter().copied()), width.next_multiple_of(8))[0];
        // Bits above the type's width show that it was written as another type.
        let number =
            whole.map(|bits| bits.resize(width, false)).poison_if(!whole.bits.fits(width, false));
        if leaf.scalar.kind != ScalarKind::Pointer {
            bytes.iter().for_each(|&byte| this.observe(byte));
            return number;
        }
        let object = bytes[0].object;
        let is_mixed =
            bytes.iter().fold(object.is_zero(), |any, byte| any | !byte.object.equals(object));
        this.locate(is_mixed & !number.poison, Lane { object, ..number })
    };
    has_whole_bytes(leaf).then(|| bytes.chunks(leaf.scalar.bytes()).map(lane).collect())
}

/// An intrinsic that uses memory; none if `name` is no such one. `aligns` are those of its arguments.
pub(super) fn intrinsic<'a>(
    this: &Builder<'a>,
    site: &Site<'_>,
    name: &str,
    arguments: &[Lanes<'a>],
    aligns: &[u64],
) -> Option<Result<(), Stop>> {
    let name = name.trim_end_matches(".inline");
    if let Some(moment) = name.strip_prefix("lifetime.").filter(|_| site.matches("vp")) {
        this.lifetime(arguments[0][0], moment == "start");
        return Some(Ok(()));
    }
    let fills = name == "memset" && site.matches("vpiii");
    let copies = matches!(name, "memcpy" | "memmove") && site.matches("vppii");
    if !fills && !copies || site.immediate(3) != Some(0) {
        return None;
    }
    let length = arguments[2][0].decide("the length");
    let pointer =
        |index: usize| checked(this, arguments[index][0], aligns[index], !length.is_zero());
    let to = pointer(0);
    if fills {
        this.fill(to, length, arguments[1][0]);
        return Some(check_null(this, site, site.operands[0]));
    }
    let from = pointer(1);
    if name == "memcpy" {
        let [start, end, length] = [from.bits, to.bits, length].map(|bits| bits.resize(64, false));
        let distance = start.less(end, false).select(end - start, start - end);
        let overlaps =
            to.object.equals(from.object) & !distance.is_zero() & distance.less(length, false);
        this.terms().undefined_if(overlaps, "the source and the destination of `memcpy` overlap");
    }
    this.copy(to, length, from);
    Some(site.operands[..2].iter().try_for_each(|&ty| check_null(this, site, ty)))
}
