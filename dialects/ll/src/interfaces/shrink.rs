//! Smaller forms of definitions, signatures, switches, constants and types, for `phiral reduce`.

use phiral_sdk::interfaces::Shrink;
use phiral_sdk::{Attr, Block, Field, InsertPoint, Ir, Op, OpSpec, StaticName, Type, name};

use super::Ll;
use crate::prelude::*;

/// What a declaration keeps of its definition.
static DECLARED: [&StaticName; 11] = [
    &keys::SYM_NAME,
    &keys::FUNCTION_TYPE,
    &keys::ELEMENT_TYPE,
    &keys::CC,
    &keys::FUNCTION_ATTRS,
    &keys::RESULT_ATTRS,
    &keys::PARAM_ATTRS,
    &keys::ADDRSPACE,
    &keys::THREAD_LOCAL,
    &keys::CONSTANT,
    &keys::ALIGN,
];

impl Shrink for Ll {
    fn declare(&self, ir: &mut Ir, op: Op) -> Option<Op> {
        let is_kept = |field: &&Field| DECLARED.iter().any(|key| key.get() == field.name);
        let mut attrs: Vec<Field> = ir.attrs(op).iter().filter(is_kept).copied().collect();
        let value = ir.attr(op, &keys::VALUE).and_then(Constant::from_attr);
        let is_function = match ir.opcode(op)? {
            Opcode::Func if ir.attr(op, &keys::DECLARATION).is_none() => true,
            Opcode::Global if value.is_some() => false,
            Opcode::Alias | Opcode::IFunc => {
                let space = value?.ty.address_space().filter(|&space| space != 0);
                attrs.extend(space.map(|it| Field::new(&keys::ADDRSPACE, Attr::int(it.into()))));
                let held = attrs.iter_mut().find(|it| it.name == keys::ELEMENT_TYPE.get())?;
                let is_function = held.value.as_type()?.signature().is_some();
                if is_function {
                    held.name = keys::FUNCTION_TYPE.get();
                }
                is_function
            }
            _ => return None,
        };
        attrs.extend(is_function.then(|| Field::new(&keys::DECLARATION, Attr::unit())));
        let opcode = if is_function { Opcode::Func } else { Opcode::Global };
        let spec = OpSpec::new(opcode).attrs(&attrs).regions(is_function.into());
        Some(ir.create_op(InsertPoint::Before(op), spec))
    }

    fn leave(&self, ir: &mut Ir, function: Op, block: Block) -> bool {
        let Some(function) = ir.view::<FuncOp>(function) else { return false };
        let result = Some(function.signature(ir).result).filter(|ty| !ty.is_void());
        let value = result.map(|ty| Constant::zero(ty).value(ir));
        ir.at(InsertPoint::End(block)).ret(value);
        true
    }

    fn drop_debug_info(&self, ir: &mut Ir, definition: Op) {
        let attachments = ir.attr(definition, &keys::ATTACHMENTS).map_or(&[][..], Attr::items);
        let is_other = |it: &&Attr| it.items().first() != Some(&keys::DBG.get().as_attr());
        let others: Vec<Attr> = attachments.iter().filter(is_other).copied().collect();
        set_list(ir, definition, &keys::ATTACHMENTS, &others);
        // These name locations too.
        for op in ir.walk(definition) {
            ir.remove_attr(op, name!("!llvm.loop"));
            ir.remove_attr(op, name!("!DIAssignID"));
        }
    }

    fn has_fixed_signature(&self, ir: &Ir, function: Op) -> bool {
        ir.symbol_of(function).is_some_and(|name| name.text().starts_with(b"llvm."))
    }

    fn set_signature(&self, ir: &mut Ir, op: Op, signature: Type, kept: Vec<usize>) -> bool {
        let old = ir.attr(op, &keys::FUNCTION_TYPE).and_then(|it| it.as_type()?.signature());
        let Some((old, (params, results))) = old.zip(signature.as_function()) else { return false };
        let result = results.first().copied().unwrap_or_else(types::void);
        ir.set_attr(op, &keys::FUNCTION_TYPE, types::function(result, params, old.variadic));
        if results.is_empty() {
            ir.remove_attr(op, &keys::RESULT_ATTRS);
        }
        let sets = ir.attr(op, &keys::PARAM_ATTRS).map_or(&[][..], Attr::items);
        let kept = kept.into_iter().chain(old.params.len()..sets.len());
        let sets: Vec<Attr> = kept.map_while(|at| sets.get(at).copied()).collect();
        set_list(ir, op, &keys::PARAM_ATTRS, &sets);
        true
    }

    fn drop_successors(&self, ir: &mut Ir, op: Op, positions: Vec<usize>) -> bool {
        fn without<T: Copy>(all: &[T], positions: &[usize]) -> Vec<T> {
            let kept =
                all.iter().enumerate().filter(|(at, _)| positions.binary_search(at).is_err());
            kept.map(|(_, &item)| item).collect()
        }
        match ir.opcode(op) {
            Some(Opcode::Switch) => ir.set_operands(op, &without(ir.operands(op), &positions)),
            Some(Opcode::IndirectBr) => {}
            Some(Opcode::Invoke) => return make_plain_call(ir, op).is_some(),
            _ => return false,
        }
        ir.set_block_refs(op, &without(ir.block_refs(op), &positions));
        ir.remove_attr(op, name!("!prof"));
        true
    }

    fn plain_constant(&self, ir: &Ir, op: Op, operand: usize) -> Option<Attr> {
        let (opcode, constant) = (ir.opcode(op)?, ir.constant_of(ir.operand(op, operand))?);
        let is_fixed = operand == 0
            && ir.view::<CallOp>(op).is_some_and(|it| it.intrinsic(ir).is_some())
            || opcode == Opcode::Switch && operand > 0
            || constant.ty == types::metadata();
        (!is_fixed).then(|| Constant::zero(constant.ty).content)
    }

    fn simpler_attributes(&self, ir: &Ir, op: Op) -> Vec<Vec<Field>> {
        let (byte, value) = (types::i8(), ir.attr(op, &keys::VALUE));
        let holds_byte = Field::new(&keys::ELEMENT_TYPE, byte);
        let zero = |ty: Type| Field::new(&keys::VALUE, Constant::zero(ty));
        match (ir.opcode(op), value.and_then(Constant::from_attr)) {
            (Some(Opcode::Global), Some(old)) => {
                vec![vec![zero(old.ty)], vec![holds_byte, zero(byte)]]
            }
            (Some(Opcode::Global | Opcode::Alloca), _) => vec![vec![holds_byte]],
            (Some(Opcode::GetElementPtr), _) if ir.operands(op).len() <= 2 => {
                vec![vec![holds_byte]]
            }
            (Some(Opcode::Func), _) => {
                let personality = ir.attr(op, &keys::PERSONALITY).and_then(Constant::from_attr);
                let null =
                    |old: Constant| vec![Field::new(&keys::PERSONALITY, Constant::zero(old.ty))];
                personality.map(null).into_iter().collect()
            }
            (Some(Opcode::Type), _) => match value.and_then(Attr::as_type).map(TypeExt::kind) {
                Some(TypeKind::Struct { fields, packed }) => {
                    let fields: Vec<Type> = fields.iter().collect();
                    let shorter = [fields.len() / 2, fields.len().saturating_sub(1)];
                    let bodies = [vec![byte; fields.len()]].into_iter();
                    let bodies = bodies.chain(shorter.map(|count| fields[..count].to_vec()));
                    let set =
                        |body: Vec<Type>| Field::new(&keys::VALUE, types::structure(&body, packed));
                    bodies.map(|body| vec![set(body)]).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

fn make_plain_call(ir: &mut Ir, invoke: Op) -> Option<()> {
    let (block, normal) = (ir.block_of(invoke)?, ir.block_refs(invoke)[0]);
    let (operands, attrs) = (ir.operands(invoke).to_vec(), ir.attrs(invoke).to_vec());
    let result = ir.results(invoke).first().copied();
    let ty = result.map(|it| ir.type_of(it));
    let spec = OpSpec::new(Opcode::Call).operands(&operands).attrs(&attrs).results(ty.as_slice());
    let call = ir.create_op(InsertPoint::Before(invoke), spec);
    ir.remove_attr(call, name!("!prof"));
    if let Some(old) = result {
        ir.name_after(ir.result(call), old, "");
        ir.replace_uses(old, ir.result(call));
    }
    ir.erase(invoke);
    ir.at(InsertPoint::End(block)).br(normal);
    Some(())
}

fn set_list(ir: &mut Ir, op: Op, key: &'static StaticName, items: &[Attr]) {
    match items {
        [] => ir.remove_attr(op, key),
        _ => ir.set_attr(op, key, Attr::list(items)),
    }
}
