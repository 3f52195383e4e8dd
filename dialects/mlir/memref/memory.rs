//! What alias analysis is told of buffers. Offsets and sizes count elements.

use phiral_sdk::builtin::{DYNAMIC, Shaped};
use phiral_sdk::memory::{
    Access, Address, Behavior, Index, Memory, ModRef, Object, ObjectKind, PointerUse, Transfer,
};
use phiral_sdk::{Attr, Ir, Op, Origin, Traits, Use, Value, name};

use crate::common::constant_index;

pub(super) struct Buffers;

/// The position of the buffer of a load or a store. Its indices follow.
fn buffer_position(ir: &Ir, op: Op) -> Option<usize> {
    [name!("memref.load"), name!("memref.store")].iter().position(|&it| it == ir.op_name(op))
}

/// Whether the only result of `op` shows a part of the buffer in its first operand.
fn is_view(ir: &Ir, op: Op) -> bool {
    matches!(
        ir.op_name(op).as_bytes().strip_prefix(b"memref.").unwrap_or_default(),
        b"cast"
            | b"memory_space_cast"
            | b"subview"
            | b"reinterpret_cast"
            | b"view"
            | b"transpose"
            | b"reshape"
            | b"collapse_shape"
            | b"expand_shape"
            | b"assume_alignment"
    )
}

fn start_of(ir: &Ir, buffer: Value) -> Address {
    let object = |kind| Object::new(kind, buffer);
    let op = match ir.origin(buffer) {
        Origin::Result(op) => op,
        Origin::Argument(block) if ir.previous_block(block).is_none() => {
            let owner = ir.region_of(block).and_then(|region| ir.owner(region));
            let is_parameter = owner.is_some_and(|owner| ir.has(owner, Traits::FUNCTION));
            return object(if is_parameter { ObjectKind::Parameter } else { ObjectKind::Foreign })
                .into();
        }
        _ => return object(ObjectKind::Foreign).into(),
    };
    match ir.op_name(op).as_bytes() {
        b"memref.alloc" | b"memref.alloca" => object(ObjectKind::Local).into(),
        b"memref.get_global" => {
            let name = ir.attr(op, name!("name"));
            let global = name.and_then(Attr::as_symbol).and_then(|symbol| ir.symbol(symbol));
            let is_constant = global.is_some_and(|it| it.field(name!("constant")).is_some());
            Object { kind: ObjectKind::Global, name, is_constant, ..Object::default() }.into()
        }
        _ if is_view(ir, op) => {
            Address { sources: vec![Use { op, index: 0 }], ..object(ObjectKind::Unknown).into() }
        }
        _ => object(ObjectKind::Foreign).into(),
    }
}

/// The stride of each dimension of `buffer`, if all are fixed.
fn strides(ir: &Ir, buffer: Value) -> Option<Vec<i64>> {
    let strides = Shaped::of(ir.type_of(buffer))?.strides()?.strides;
    (!strides.contains(&DYNAMIC)).then_some(strides)
}

impl Memory for Buffers {
    fn behavior(&self, ir: &Ir, op: Op) -> Option<Behavior> {
        let position = buffer_position(ir, op)?;
        let mod_ref = [ModRef::READ, ModRef::WRITE][position];
        let size = strides(ir, ir.operand(op, position)).map(|_| 1);
        let accesses = vec![Access { size, ..Access::through(op, position, mod_ref) }];
        Some(Behavior { accesses, is_repeatable: mod_ref.reads, ..Behavior::default() })
    }

    fn address(&self, ir: &Ir, site: Use) -> Option<Address> {
        let (&buffer, rest) = ir.operands(site.op)[site.index as usize..].split_first()?;
        let mut address = Address { is_exact: false, ..start_of(ir, buffer) };
        let strides = buffer_position(ir, site.op).and_then(|_| strides(ir, buffer));
        for (&value, scale) in rest.iter().zip(strides.unwrap_or_default()) {
            match constant_index(ir, value) {
                Some(steps) => {
                    address.offset = address.offset.wrapping_add(steps.wrapping_mul(scale))
                }
                None => address.indices.push(Index { value, is_signed: true, scale }),
            }
        }
        Some(address)
    }

    fn pointer_use(&self, ir: &Ir, site: Use) -> PointerUse {
        match (ir.op_name(site.op).as_bytes(), site.index) {
            (_, 0) if is_view(ir, site.op) => PointerUse::Derives,
            (b"memref.load" | b"affine.load" | b"memref.dealloc" | b"memref.dim", 0)
            | (b"memref.store" | b"affine.store", 1)
            | (b"memref.copy" | b"memref.rank", _) => PointerUse::Ends,
            _ => PointerUse::Escapes,
        }
    }

    fn transfer(&self, ir: &Ir, op: Op) -> Option<Transfer> {
        let position = buffer_position(ir, op)?;
        let is_store = position == 1;
        Some(Transfer {
            address: position..ir.operands(op).len(),
            value: if is_store { ir.operand(op, 0) } else { ir.result(op) },
            is_store,
            is_plain: true,
            is_atomic: false,
            is_lossless: false,
            align: 1,
        })
    }
}
