//! The ops of `memref` that allocate or access memory.

use phiral_ll::prelude::*;
use phiral_mlir::memref::{self, Arithmetic, AtomicKind, Descriptor};
use phiral_mlir::vector;
use phiral_sdk::builtin::{BuiltinAttr, BuiltinType};
use phiral_sdk::{
    Attr, Conversion, Field, InsertPoint, Lowering, Op, OpSpec, OpView, Rewriter, Type, Value,
};

use super::arithmetic::result_type;
use super::libc::{Library, call, memmove};
use super::types::{Element, element, number, pointer_of};
use super::views::{Instructions, descriptor, in_space, pointers, type_of};
use crate::build::unwrap_block;

/// What `malloc` promises.
const HEAP_ALIGNMENT: u64 = 16;

/// Adds the ops whose regions go before those of `scf` inside them can.
pub(super) fn structured(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion.illegal::<memref::AllocaScopeOp>().with(scope)
}

pub(super) fn patterns<'a>(conversion: Conversion<'a>, library: &'a Library) -> Conversion<'a> {
    conversion
        .with(|lowering, op| allocate(lowering, op, library))
        .with(|lowering, op| free(lowering, op, library))
        .with(global)
        .with(get_global)
        .with(load::<memref::LoadOp>)
        .with(load::<vector::LoadOp>)
        .with(store::<memref::StoreOp>)
        .with(store::<vector::StoreOp>)
        .with(copy)
        .with(prefetch)
        .with(atomic_update)
        .with(generic_atomic_update)
}

fn scope(lowering: &mut Lowering<'_>, op: memref::AllocaScopeOp) -> Option<()> {
    let (block, height) = (
        lowering.entry_block(op.body(lowering))?,
        call(lowering, "llvm.stacksave.p0", types::ptr(), &[]),
    );
    let (end, height) = (unwrap_block(lowering, block, &[])?, lowering.result(height));
    call(lowering, "llvm.stackrestore.p0", types::void(), &[height]);
    let results = lowering.operands(end).to_vec();
    lowering.replace_with(op, &results);
    Some(())
}

fn alignment(lowering: &Lowering<'_>, op: Op) -> Option<u64> {
    lowering.attr(op, "alignment")?.integer_value().map(i64::cast_unsigned)
}

fn product(rw: &mut Rewriter<'_>, factors: &[Value], first: u64) -> Value {
    let math = &mut Instructions(rw);
    factors
        .iter()
        .fold(math.constant(first as i64), |product, &factor| math.multiply(factor, product))
}

fn allocate(
    lowering: &mut Lowering<'_>,
    op: memref::AllocationOp,
    library: &Library,
) -> Option<Value> {
    let ty = result_type(lowering, op).as_memref()?;
    if ty.layout().is_some() {
        return lowering.decline("its memref has a layout");
    }
    let (element, is_on_heap) =
        (element(lowering, ty)?, lowering.view::<memref::AllocOp>(op.op()).is_some());
    let align = alignment(lowering, op.op()).unwrap_or(1).max(element.size.min(64));
    let function = if align > HEAP_ALIGNMENT { "aligned_alloc" } else { "malloc" };
    library.reserve(lowering, &Vec::from_iter(is_on_heap.then_some(function)))?;
    let (dynamic, unknown) = (op.sizes(lowering).to_vec(), lowering.poison(types::ptr()));
    let mut new =
        Descriptor::contiguous([unknown; 2], &ty.shape(), &dynamic, &mut Instructions(lowering))?;
    let pointer = if is_on_heap {
        let mut arguments = vec![product(lowering, &new.sizes, element.size)];
        if align > HEAP_ALIGNMENT {
            // C wants a whole number of such blocks.
            let [align, slack, mask] = [align, align - 1, align.wrapping_neg()]
                .map(|it| lowering.int(types::i64(), it as i64));
            let padded = lowering.add(arguments[0], slack);
            arguments = vec![align, lowering.and(padded, mask)];
        }
        let allocation = call(lowering, function, types::ptr(), &arguments);
        lowering.result(allocation)
    } else {
        let fields = [
            Field::new(&keys::ELEMENT_TYPE, element.cell()),
            Field::new(&keys::ALIGN, align as i64),
        ];
        let count = product(lowering, &new.sizes, 1);
        let count = Some(count).filter(|&count| lowering.int_of(count) != Some(1));
        lowering.instruction(Opcode::Alloca, types::ptr(), count.as_slice(), &fields)
    };
    let result = op.result(lowering);
    lowering.name_after(pointer, result, "");
    new.allocated = in_space(lowering, pointer, pointer_of(ty)?);
    new.aligned = new.allocated;
    Some(lowering.join(ty.ty(), &new.parts()))
}

fn free(lowering: &mut Lowering<'_>, op: memref::DeallocOp, library: &Library) -> Option<()> {
    library.reserve(lowering, &["free"])?;
    let buffer = op.buffer(lowering);
    let [allocated, _] = pointers(lowering, buffer)?;
    let allocated = in_space(lowering, allocated, types::ptr());
    call(lowering, "free", types::void(), &[allocated]);
    lowering.erase(op.op());
    Some(())
}

fn global(lowering: &mut Lowering<'_>, op: memref::GlobalOp) -> Option<()> {
    let stated =
        lowering.attr(op.op(), "type")?.as_type()?.as_memref().filter(|it| it.layout().is_none());
    let parts =
        stated.and_then(|it| Some((element(lowering, it)?, pointer_of(it)?, it.element_count()?)));
    let (element, pointer, count) =
        parts.or_else(|| lowering.decline("its type has no form in LLVM IR"))?;
    // An integer of an odd width is kept in the next wider one that has none.
    let cell =
        element.ty.int_width().map_or(element.cell(), |_| types::int(element.size as u32 * 8));
    let (ty, initial) = (types::array(count as u64, cell), op.initial_value(lowering));
    let widened = |value: Attr| match cell.int_width() {
        Some(width) => Some(value.to_int()?.resize(width, false).into()),
        None => number(cell, value).filter(|_| cell == element.ty),
    };
    let contents = match initial.map(|it| (it, it.as_dense())) {
        None => None,
        Some((value, _)) if value == Attr::unit() => Some(Constant::undef(ty)),
        Some((_, Some(dense)))
            if dense.splat().and_then(widened).is_some_and(Constant::is_zero) =>
        {
            Some(Constant::zero(ty))
        }
        Some((_, dense)) => {
            let members =
                dense.and_then(|it| it.elements().map(widened).collect::<Option<Vec<_>>>());
            Some(Constant::aggregate(
                ty,
                &members.or_else(|| lowering.decline("its value is no `dense` list of numbers"))?,
            ))
        }
    };
    let is_private = op.sym_visibility(lowering).is_some_and(|it| it.as_str() != Some("public"));
    let mut fields = vec![Field::new(&keys::SYM_NAME, lowering.symbol_of(op.op())?)];
    fields
        .extend((is_private && contents.is_some()).then(|| Field::new(&keys::LINKAGE, "private")));
    if let TypeKind::Pointer(space @ 1..) = pointer.kind() {
        fields.push(Field::new(&keys::ADDRSPACE, i64::from(space)));
    }
    fields.extend(op.constant(lowering).then(|| Field::new(&keys::CONSTANT, Attr::unit())));
    fields.push(Field::new(&keys::ELEMENT_TYPE, ty));
    fields.extend(contents.map(|it| Field::new(&keys::VALUE, it)));
    fields.push(Field::new(
        &keys::ALIGN,
        alignment(lowering, op.op()).unwrap_or(1).max(element.size.min(64)) as i64,
    ));
    lowering.create(OpSpec::new(Opcode::Global).attrs(&fields));
    lowering.erase(op.op());
    Some(())
}

fn get_global(lowering: &mut Lowering<'_>, op: memref::GetGlobalOp) -> Option<Value> {
    let (ty, symbol) =
        (result_type(lowering, op).as_memref()?, lowering.attr(op.op(), "name")?.as_symbol()?);
    let pointer = Constant::global(pointer_of(ty)?, symbol).value(lowering);
    let parts =
        Descriptor::contiguous([pointer; 2], &ty.shape(), &[], &mut Instructions(lowering))?
            .parts();
    Some(lowering.join(ty.ty(), &parts))
}

/// Where the element of `buffer` at `indices` is.
pub(super) fn address(
    lowering: &mut Lowering<'_>,
    buffer: Value,
    indices: &[Value],
) -> Option<(Value, Element)> {
    let (element, found) =
        (element(lowering, type_of(lowering, buffer)?)?, descriptor(lowering, buffer)?);
    let position = found.position(indices, &mut Instructions(lowering));
    Some(match lowering.int_of(position) {
        Some(0) => (found.aligned, element),
        _ => (lowering.gep(Flags::INBOUNDS, element.cell(), found.aligned, &[position]), element),
    })
}

/// The same, for an op whose operands from `first` on are a memref and its indices.
fn place(lowering: &mut Lowering<'_>, op: Op, first: usize) -> Option<(Value, Element)> {
    let operands = lowering.operands(op)[first..].to_vec();
    address(lowering, operands[0], &operands[1..])
}

/// Declines for a vector whose lanes are not neighbouring elements.
fn check_row(lowering: &mut Lowering<'_>, op: Op, value: Value, buffer: usize) -> Option<()> {
    let (stated, buffer) =
        (lowering.original_type(value), type_of(lowering, lowering.operand(op, buffer))?);
    let is_row = stated.as_vector().is_some_and(|it| it.rank() <= 1)
        && memref::element_layout(stated).is_some();
    (is_row || stated == buffer.element())
        .then_some(())
        .or_else(|| lowering.decline("its vector is not one row of whole bytes"))
}

fn load<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<Value> {
    let result = lowering.result(op.op());
    check_row(lowering, op.op(), result, 0)?;
    let ((address, element), ty) = (place(lowering, op.op(), 0)?, lowering.type_of(result));
    Some(lowering.load(ty, address, element.align))
}

fn store<V: OpView>(lowering: &mut Lowering<'_>, op: V) -> Option<()> {
    let item = lowering.operand(op.op(), 0);
    check_row(lowering, op.op(), item, 1)?;
    let (address, element) = place(lowering, op.op(), 1)?;
    lowering.store(item, address, element.align);
    lowering.erase(op.op());
    Some(())
}

fn copy(lowering: &mut Lowering<'_>, op: memref::CopyOp) -> Option<()> {
    let (source, target) = (op.source(lowering), op.target(lowering));
    let (from, to) = (descriptor(lowering, source)?, descriptor(lowering, target)?);
    let size = element(lowering, type_of(lowering, source)?)?.size;
    let bytes = product(lowering, &from.sizes, size);
    memmove(lowering, to.aligned, from.aligned, bytes);
    lowering.erase(op.op());
    Some(())
}

fn prefetch(lowering: &mut Lowering<'_>, op: memref::PrefetchOp) -> Option<()> {
    let (address, _) = place(lowering, op.op(), 0)?;
    let hints = [
        op.is_write(lowering).into(),
        op.locality_hint(lowering),
        op.is_data_cache(lowering).into(),
    ];
    let arguments =
        [&[address][..], &hints.map(|hint: i64| lowering.int(types::i32(), hint))].concat();
    let name = format!("llvm.prefetch.{}", types::mangle(lowering.type_of(address)));
    call(lowering, &name, types::void(), &arguments);
    lowering.erase(op.op());
    Some(())
}

fn check_atomic(lowering: &mut Lowering<'_>, ty: Type) -> Option<()> {
    let fits = ty.scalar_bits().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    fits.then_some(()).or_else(|| lowering.decline("no atomic instruction has such a width"))
}

fn atomic_update(lowering: &mut Lowering<'_>, op: memref::AtomicRmwOp) -> Option<Value> {
    use AtomicKind::*;
    let (item, ty) = (op.item(lowering), result_type(lowering, op));
    check_atomic(lowering, ty)?;
    let operation = match op.kind(lowering) {
        Assign => "xchg",
        Addi => "add",
        Andi => "and",
        Ori => "or",
        Xori => "xor",
        Maxs => "max",
        Mins => "min",
        Maxu => "umax",
        Minu => "umin",
        Addf => "fadd",
        Maxnumf => "fmax",
        Minnumf => "fmin",
        Maximumf => "fmaximum",
        Minimumf => "fminimum",
        kind @ (Muli | Mulf) => {
            let opcode = if kind == Muli { Opcode::Mul } else { Opcode::FMul };
            return exchange_loop(lowering, op, 1, |rw, old| {
                Some(rw.binary(opcode, Flags::NONE, old, item))
            });
        }
    };
    let (address, _) = place(lowering, op.op(), 1)?;
    let fields = [Field::new(&keys::OPERATION, operation), Field::new(&keys::ORDERING, "acq_rel")];
    Some(lowering.instruction(Opcode::AtomicRmw, ty, &[address, item], &fields))
}

fn generic_atomic_update(
    lowering: &mut Lowering<'_>,
    op: memref::GenericAtomicRmwOp,
) -> Option<Value> {
    let (ty, block) = (result_type(lowering, op), lowering.entry_block(op.body(lowering))?);
    check_atomic(lowering, ty)?;
    exchange_loop(lowering, op, 0, |rw, old| {
        unwrap_block(rw, block, &[old]).map(|end| rw.operand(end, 0))
    })
}

/// Tries to replace an element by what `update` makes of it, until no one else has come between.
/// Gives the old value.
fn exchange_loop(
    lowering: &mut Lowering<'_>,
    op: impl OpView,
    first: usize,
    update: impl FnOnce(&mut Rewriter<'_>, Value) -> Option<Value>,
) -> Option<Value> {
    let ((address, element), ty) = (place(lowering, op.op(), first)?, result_type(lowering, op));
    let (bits, before) = (types::int(ty.scalar_bits()?), lowering.block_of(op.op())?);
    let retype = |rw: &mut Rewriter<'_>, value: Value, to: Type| {
        if ty == bits { value } else { rw.bitcast(value, to) }
    };
    let seen = lowering.load(bits, address, element.size);
    let last = lowering.defining_op(seen)?;
    lowering.set_attr(last, &keys::ORDERING, "monotonic");
    let end = phiral_sdk::control_flow::split_after(lowering, last)?;
    let again = super::control::block_after(lowering, last)?;
    lowering.move_to(InsertPoint::End(before));
    lowering.br(again);
    lowering.move_to(InsertPoint::End(again));
    let expected = lowering.phi(bits, &[(seen, before)]);
    let old = retype(lowering, expected, ty);
    let new = update(lowering, old)?;
    let new = retype(lowering, new, bits);
    let fields =
        [Field::new(&keys::ORDERING, "acq_rel"), Field::new(&keys::FAILURE_ORDERING, "monotonic")];
    let outcome = lowering.instruction(
        Opcode::CmpXchg,
        types::structure(&[bits, types::i1()], false),
        &[address, expected, new],
        &fields,
    );
    let (found, has_worked) =
        (lowering.extract_value(outcome, 0), lowering.extract_value(outcome, 1));
    let phi = lowering.defining_op(expected)?;
    lowering.add_incoming(phi, found, again);
    lowering.cond_br(has_worked, end, again);
    Some(old)
}
