//! Edits that are larger than one instruction.

use phiral_sdk::control_flow::split_block;
use phiral_sdk::{
    Attr, Block, Field, InsertPoint, Ir, Mapping, Op, OpSpec, OpView, Symbol, Value, copy_op,
};

use crate::prelude::*;
use crate::{DataLayout, can_insert_before};

/// Makes `op` run only if `condition` is true, and returns the block that then holds it. Else its
/// users get `otherwise`, or poison. A poison condition is undefined behaviour, as in any branch.
///
/// It declines where `op` must stay in its block, as a phi, a pad or a terminator must.
pub fn wrap_in_if(
    ir: &mut Ir,
    op: Op,
    condition: Value,
    otherwise: Option<Value>,
) -> Option<Block> {
    let (head, next) = (ir.block_of(op)?, ir.next_op(op)?);
    let result = ir.results(op).first().copied().filter(|&it| ir.uses(it).next().is_some());
    let can_leave = can_insert_before(ir, op) && can_insert_before(ir, next);
    if !can_leave || result.is_some_and(|result| !ir.can_merge(result, head)) {
        return None;
    }
    let (then, tail) = (split_block(ir, op)?, split_block(ir, next)?);
    let jump = ir.last_op(head)?;
    ir.before(jump).cond_br(condition, then, tail);
    ir.erase(jump);
    if let Some(result) = result {
        let ty = ir.type_of(result);
        let otherwise = otherwise.unwrap_or_else(|| ir.poison(ty));
        let merged = ir.at(InsertPoint::Start(tail)).phi(ty, &[]);
        ir.replace_uses(result, merged);
        ir.name_after(merged, result, ".merged");
        let phi = ir.defining_op(merged)?;
        ir.set_incomings(phi, &[(result, then), (otherwise, head)]);
    }
    Some(then)
}

/// In a module pass: adds an `internal` copy of `function`, called `name` and without debug
/// information. It declines for a declaration, and where an `indirectbr` would lead to the original.
pub fn clone_function(ir: &mut Ir, function: FuncOp, name: Symbol) -> Option<FuncOp> {
    let jumps_to_addresses = |op: Op| ir.opcode(op) == Some(Opcode::IndirectBr);
    if function.is_declaration(ir) || ir.walk(function.op()).into_iter().any(jumps_to_addresses) {
        return None;
    }
    let (original, mut mapping) = (function.op(), Mapping::default());
    let copy = copy_op(ir, original, InsertPoint::After(original), &mut mapping);
    ir.set_attr(copy, &keys::SYM_NAME, name);
    ir.set_attr(copy, &keys::LINKAGE, Attr::string("internal"));
    for key in [&keys::DSO_LOCAL, &keys::VISIBILITY, &keys::DLL_STORAGE, &keys::COMDAT] {
        ir.remove_attr(copy, key);
    }
    // A subprogram belongs to one function, and a profile's counts to the original.
    ir.remove_attr(copy, &keys::ATTACHMENTS);
    for op in ir.walk(copy).into_iter().filter(|&op| op != copy) {
        crate::interfaces::attribute_to(ir, op, None);
    }
    ir.view(copy)
}

/// In a module pass: has `function`, which takes nothing, run before `main`. Constructors of a
/// lower `priority` run sooner; C's have 65535.
pub fn add_constructor(ir: &mut Ir, function: Symbol, priority: u16) {
    let list = Symbol::new("llvm.global_ctors");
    let found = ir.ops(ir.top()).find(|&op| ir.symbol_of(op) == Some(list));
    let old = found.and_then(|op| Constant::from_attr(ir.attr(op, &keys::VALUE)?));
    let earlier = (0..).map_while(|index| old?.member(ir, index));
    let mut entries: Vec<Constant> = earlier.collect();

    let code = types::ptr_in(DataLayout::of(ir).program_space());
    let usual = types::structure(&[types::i32(), code, types::ptr()], false);
    let entry = entries.first().map_or(usual, |first| first.ty);
    let priority = Constant::int(types::i32(), priority);
    let members = [priority, Constant::global(code, function), Constant::null(types::ptr())];
    entries.push(Constant::aggregate(entry, &members));

    let ty = types::array(entries.len() as u64, entry);
    let global = found.unwrap_or_else(|| {
        let linkage = Field::new(&keys::LINKAGE, Attr::string("appending"));
        let attrs = [Field::new(&keys::SYM_NAME, list), linkage];
        ir.create_op(InsertPoint::End(ir.top()), OpSpec::new(Opcode::Global).attrs(&attrs))
    });
    ir.set_attr(global, &keys::ELEMENT_TYPE, ty);
    ir.set_attr(global, &keys::VALUE, Constant::aggregate(ty, &entries));
}
