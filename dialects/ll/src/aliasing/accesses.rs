//! The dialect's answers about memory.

use phiral_sdk::memory::{Access, Address, Behavior, Memory, ModRef, PointerUse, Tags, Transfer};
use phiral_sdk::{Attr, Block, InsertPoint, Ir, Name, Op, Type, Use, Value, name};

use super::{address, calls, tags};
use crate::prelude::*;
use crate::{DataLayout, can_insert_before};

/// How many users of a pointer are searched for a promise that its memory stays as it is.
const MOST_USERS: usize = 32;

/// The attachments that are undefined behaviour if they are false, or that speak of other accesses.
#[rustfmt::skip]
const PROMISES: &[&str] = &[
    "!noundef", "!dereferenceable", "!dereferenceable_or_null", "!invariant.load",
    "!invariant.group", "!tbaa", "!tbaa.struct", "!alias.scope", "!noalias", "!noalias.addrspace",
    "!llvm.access.group", "!llvm.mem.parallel_loop_access",
];

pub(crate) struct Accesses;

#[inline]
fn ordering(ir: &Ir, op: Op) -> &'static [u8] {
    ir.attr(op, &keys::ORDERING).and_then(Attr::as_bytes).unwrap_or_default()
}

fn is_plain(ir: &Ir, op: Op) -> bool {
    let (volatile, ordering) = (keys::VOLATILE.get(), keys::ORDERING.get());
    let is_weak = |word: Attr| matches!(word.as_bytes(), None | Some(b"" | b"unordered"));
    ir.attrs(op).iter().all(|it| it.name != volatile && (it.name != ordering || is_weak(it.value)))
}

fn does_nothing(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Br | Switch | IndirectBr | Ret | Unreachable | LandingPad | Alloca)
}

/// What an ordering lets other threads do: see what came before it, and change what comes after.
fn with_ordering(ir: &Ir, op: Op, behavior: Behavior) -> Behavior {
    let on_failure = ir.attr(op, &keys::FAILURE_ORDERING).and_then(Attr::as_bytes);
    let shared = |ordering: &[u8]| match ordering {
        b"" | b"unordered" | b"monotonic" => ModRef::NONE,
        b"release" => ModRef::READ,
        _ => ModRef::BOTH,
    };
    let shared = shared(ordering(ir, op)) | shared(on_failure.unwrap_or_default());
    Behavior { shared, hidden: behavior.hidden | shared, may_free: shared.reads, ..behavior }
}

fn access(ir: &Ir, op: Op, pointer: usize, value: Value, mod_ref: ModRef) -> Behavior {
    let size = DataLayout::of(ir).store_size(ir, ir.type_of(value)).filter(|&size| size > 0);
    let mut access =
        Access { size, tags: tags::of(ir, op), ..Access::through(op, pointer, mod_ref) };
    if is_plain(ir, op) {
        let has_constant_tag = || access.tags.ty.is_some_and(|tag| tags::is_constant(ir, tag));
        let is_load = mod_ref == ModRef::READ;
        access.is_invariant =
            is_load && (ir.attr(op, name!("!invariant.load")).is_some() || has_constant_tag());
        return Behavior { accesses: vec![access], is_repeatable: is_load, ..Behavior::default() };
    }
    // Atomic accesses to one place keep their order.
    if !ordering(ir, op).is_empty() {
        access.mod_ref = ModRef::BOTH;
    }
    let mut behavior = Behavior { accesses: vec![access], ..Behavior::default() };
    if ir.attr(op, &keys::VOLATILE).is_some() {
        (behavior.hidden, behavior.may_stop) = (ModRef::BOTH, mod_ref.writes);
    }
    with_ordering(ir, op, behavior)
}

impl Memory for Accesses {
    fn behavior(&self, ir: &Ir, op: Op) -> Option<Behavior> {
        let operands = ir.operands(op);
        Some(match ir.opcode(op)? {
            Opcode::Load => access(ir, op, 0, ir.result(op), ModRef::READ),
            Opcode::Store => access(ir, op, 1, operands[0], ModRef::WRITE),
            Opcode::AtomicRmw | Opcode::CmpXchg => access(ir, op, 0, operands[1], ModRef::BOTH),
            Opcode::Fence => with_ordering(ir, op, Behavior::default()),
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
                let Some(call) = ir.view::<CallOp>(op) else { return Some(Behavior::unknown()) };
                let mut behavior = calls::behavior(ir, call);
                behavior.tags = tags::of(ir, op);
                behavior.accesses.iter_mut().for_each(|access| access.tags = behavior.tags);
                // An invoke unwinds along an edge.
                behavior.may_unwind &= ir.block_refs(op).is_empty();
                behavior
            }
            opcode if does_nothing(opcode) => Behavior::default(),
            Opcode::VaArg => Behavior::unknown(),
            opcode if opcode.is_pad() => Behavior::unknown(),
            _ => return None,
        })
    }

    fn address(&self, ir: &Ir, site: Use) -> Option<Address> {
        address::address(ir, site)
    }

    fn pointer_use(&self, ir: &Ir, site: Use) -> PointerUse {
        let ends = match (ir.opcode(site.op), site.index) {
            (Some(Opcode::Load | Opcode::AtomicRmw | Opcode::CmpXchg), 0)
            | (Some(Opcode::Store), 1) => ir.attr(site.op, &keys::VOLATILE).is_none(),
            (Some(Opcode::ICmp | Opcode::Ret), _) => true,
            _ if address::sources(ir, site.op).is_some() => return PointerUse::Derives,
            (_, index) => {
                let call = ir.view::<CallOp>(site.op);
                call.is_some_and(|call| !calls::may_capture(ir, call, index as usize))
            }
        };
        if ends { PointerUse::Ends } else { PointerUse::Escapes }
    }

    fn are_disjoint(&self, ir: &Ir, first: Tags, second: Tags) -> bool {
        tags::are_disjoint(ir, first, second)
    }

    fn transfer(&self, ir: &Ir, op: Op) -> Option<Transfer> {
        let (is_store, value, align) = match ir.view::<LoadOp>(op) {
            Some(load) => (false, load.result(ir), load.align(ir)),
            None => ir.view::<StoreOp>(op).map(|it| (true, it.value(ir), it.align(ir)))?,
        };
        let (ty, pointer) = (ir.type_of(value), usize::from(is_store));
        let is_usual = ty == types::ptr() || ty == types::i32() || ty == types::i64();
        let has_whole_bytes =
            |ty: Type| ty.is_pointer() || ty.scalar_bits().is_some_and(|bits| bits % 8 == 0);
        let is_atomic = !ordering(ir, op).is_empty();
        Some(Transfer {
            address: pointer..pointer + 1,
            value,
            is_store,
            is_plain: ir.attr(op, &keys::VOLATILE).is_none() && (!is_atomic || is_plain(ir, op)),
            is_atomic,
            is_lossless: is_usual || has_whole_bytes(ty.scalar()),
            align,
        })
    }

    fn unchanged_since(&self, ir: &Ir, read: Op) -> Option<Op> {
        let load = ir.view::<LoadOp>(read)?;
        let (pointer, ty, region) =
            (load.pointer(ir), load.result_type(ir), ir.region_of(ir.block_of(read)?)?);
        let is_in_group = |op| ir.attr(op, name!("!invariant.group")).is_some();
        let has_peers = is_in_group(read);
        let is_peer = |op| {
            let is_alike = |it: Transfer| {
                ir.operand(op, it.address.start) == pointer && ir.type_of(it.value) == ty
            };
            has_peers && is_in_group(op) && self.transfer(ir, op).is_some_and(is_alike)
        };
        let freezes = |op| {
            let call = ir.view::<CallOp>(op).filter(|it| it.is_intrinsic(ir, "invariant.start"))?;
            let covered = u64::try_from(ir.int_of(*call.arguments(ir).first()?)?).ok()?;
            Some(
                !ir.is_used(call.result(ir)?)
                    && covered >= DataLayout::of(ir).store_size(ir, ty)?,
            )
        };
        let users = ir.users(pointer).take(MOST_USERS);
        let is_before = |first, second| ir.dominators(region).op_dominates(ir, first, second);
        users
            .filter(|&op| op != read && (is_peer(op) || freezes(op) == Some(true)))
            .filter(|&op| is_before(op, read))
            .reduce(|first, second| if is_before(first, second) { first } else { second })
    }

    fn drop_promises(&self, ir: &mut Ir, op: Op) {
        PROMISES.iter().for_each(|&key| ir.remove_attr(op, key));
    }

    fn copy_transfer(
        &self,
        ir: &mut Ir,
        model: Op,
        stored: Option<Value>,
        before: Op,
    ) -> Option<Op> {
        let Transfer { address, value, align, .. } = self.transfer(ir, model)?;
        let (pointer, ty) = (ir.operand(model, address.start), ir.type_of(value));
        let mut rewriter = ir.at(InsertPoint::Before(before));
        rewriter.locate_at(model);
        let copy = match stored {
            Some(value) => rewriter.store(value, pointer, align),
            None => {
                let loaded = rewriter.load(ty, pointer, align);
                ir.defining_op(loaded)?
            }
        };
        let kept: [Name; 3] = [keys::ORDERING.get(), keys::SYNCSCOPE.get(), name!("!tbaa")];
        for key in kept {
            if let Some(value) = ir.attr(model, key) {
                ir.set_attr(copy, key, value);
            }
        }
        Some(copy)
    }

    fn first_free_op(&self, ir: &Ir, block: Block) -> Option<Op> {
        ir.ops(block).find(|&op| can_insert_before(ir, op))
    }

    fn touches(&self, ir: &Ir, op: Op) -> Option<ModRef> {
        match ir.opcode(op)? {
            Opcode::Load => is_plain(ir, op).then_some(ModRef::READ),
            Opcode::Store => is_plain(ir, op).then_some(ModRef::WRITE),
            Opcode::Call | Opcode::Invoke => calls::touches(ir, ir.view(op)?),
            opcode => does_nothing(opcode).then_some(ModRef::NONE),
        }
    }
}
