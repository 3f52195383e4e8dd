//! The dialect's op definitions and hooks.

use phiral_sdk::interfaces::Spelling;
use phiral_sdk::{
    Arity, Attr, Block, Dialect, InsertPoint, Ir, Methods, Op, OpDef, Traits, Type, Use, Value,
    name,
};

use crate::instruction::ANNOTATIONS;
use crate::opcodes::{self, Facts};
use crate::register::{class_in, nothing};
use crate::slots::{DEFS, OPERANDS, Slot};
use crate::{Builder, End, Flags, Instruction, Register, text};

/// The `mir` dialect.
pub const DIALECT: Dialect = Dialect::new("mir", "LLVM's machine IR, of any target", OPS)
    .open(true)
    .phi("mir.PHI")
    .location_attributes(&["debug_location"])
    .verify(verify)
    .traits(traits)
    .undefined(undefined)
    .drop_debug_use(drop_debug_use)
    .implements(&Methods::<dyn Spelling>::of(&text::MirSpelling))
    .describe_type(text::describe_type);

const OPS: &[OpDef] = &[
    // The entry block may be a loop's header, and `verify` asks for `mir.end` by name.
    OpDef::new("mir.function", "A machine function.")
        .traits(Traits::FUNCTION.with(Traits::NO_TERMINATOR))
        .regions(Arity::exactly(1))
        .attributes(&["sym_name"]),
    OpDef::new("mir.module", "The text of the embedded LLVM IR module.").attributes(&["text"]),
    OpDef::new("mir.targets", "The triple, processors and features that the module names."),
    OpDef::new("mir.end", "Closes a block, and names its successors.")
        .traits(Traits::TERMINATOR)
        .blocks(Arity::ANY),
    phi("mir.PHI"),
    phi("mir.G_PHI"),
    debug("mir.DBG_VALUE"),
    debug("mir.DBG_VALUE_LIST"),
    debug("mir.DBG_INSTR_REF"),
    debug("mir.DBG_PHI"),
    debug("mir.DBG_LABEL"),
];

const fn phi(name: &'static str) -> OpDef {
    OpDef::new(name, "Takes the register that belongs to the edge by which control came.")
        .traits(Traits::PHI.with(Traits::DYNAMIC))
        .results(Arity::exactly(1))
        .operands(Arity::ANY)
        .blocks(Arity::ANY)
}

const fn debug(name: &'static str) -> OpDef {
    OpDef::new(name, "Tells a debugger where a variable or a label is.")
        .traits(Traits::DEBUG)
        .operands(Arity::ANY)
}

/// No instruction is pure, since reusing a register would leave its kill flags stale.
fn traits(ir: &Ir, op: Op) -> Traits {
    if is_removable(ir, Instruction(op)) { Traits::REMOVABLE } else { Traits::NONE }
}

fn is_removable(ir: &Ir, instruction: Instruction) -> bool {
    let (op, facts) = (instruction.0, opcodes::facts(ir.op_name(instruction.0)));
    let is_bundled = |op: Op| Instruction(op).is_inside_bundle(ir);
    let is_unseen = |register: Register| match register.value() {
        _ if !register.is_def() => true,
        Some(value) => ir.defining_op(value) == Some(op),
        None => register.flags.contains(Flags::DEAD) && !opcodes::is_always_live(register),
    };
    facts.contains(Facts::EFFECT_FREE)
        && (!facts.contains(Facts::MAY_RAISE) || instruction.has_flag(ir, name!("nofpexcept")))
        && instruction.memory_operands(ir).is_empty()
        && ir.attr(op, &ANNOTATIONS).is_none()
        && !is_bundled(op)
        && !ir.next_op(op).is_some_and(is_bundled)
        // With no definition at all, it may have left out the implicit one that is its purpose.
        && instruction.registers(ir).any(Register::is_def)
        && instruction.registers(ir).all(is_unseen)
}

fn undefined(ir: &mut Ir, ty: Type, block: Block) -> Option<Value> {
    let opcode = if ty.params().len() > 1 { "G_IMPLICIT_DEF" } else { "IMPLICIT_DEF" };
    // First, so that it serves for a read anywhere in the block.
    Some(Builder::new(opcode).result(ty).insert_value(ir, InsertPoint::AfterPhis(block)))
}

fn drop_debug_use(ir: &mut Ir, site: Use) {
    let nothing = nothing(ir);
    ir.set_use(site, nothing);
}

fn verify(ir: &Ir, ops: &[Op]) {
    for &op in ops {
        if let Some(instruction) = ir.view::<Instruction>(op) {
            verify_instruction(ir, instruction);
        } else if ir.op_name(op) == name!("mir.function") {
            ir.blocks(ir.body(op)).for_each(|block| verify_block(ir, op, block));
        }
    }
}

fn verify_block(ir: &Ir, function: Op, block: Block) {
    let last = ir.last_op(block);
    if last.and_then(|op| ir.view::<End>(op)).is_none() {
        ir.error(last.unwrap_or(function), "a machine block must close with `mir.end`");
    }
    if !ir.arguments(block).is_empty() {
        ir.error(function, "a machine block has no arguments; phis take their place");
    }
    if let Some(first) = ir.first_op(block).filter(|&op| Instruction(op).is_inside_bundle(ir)) {
        ir.error(first, "a bundled instruction needs one before it");
    }
}

fn verify_instruction(ir: &Ir, instruction: Instruction) {
    let op = instruction.0;
    if ir.results(op).iter().any(|&result| class_in(ir.type_of(result)).is_none()) {
        return ir.error(op, "the result of a machine instruction must have a type `!mir.reg`");
    }
    if ir.is_phi(op) {
        return;
    }
    let (defs, operands) = (ir.attr(op, &DEFS), ir.attr(op, &OPERANDS));
    let mut wanted = [if defs.is_some() { 0 } else { ir.results(op).len() }, 0, 0];
    for &term in defs.into_iter().chain(operands).flat_map(Attr::items) {
        match Slot::of(term) {
            Slot::Register(slot) if slot.takes_result() => wanted[0] += 1,
            Slot::Register(slot) if slot.physical.is_none() => wanted[1] += 1,
            Slot::Block(_) => wanted[2] += 1,
            _ => {}
        }
    }
    let actual = [ir.results(op).len(), ir.operands(op).len(), ir.block_refs(op).len()];
    let may_be_more = |index: usize| index > 0 && operands.is_none();
    for (index, what) in ["results", "operands", "blocks"].into_iter().enumerate() {
        let (wanted, actual) = (wanted[index], actual[index]);
        if actual < wanted || actual > wanted && !may_be_more(index) {
            ir.error(
                op,
                format_args!(
                    "the number of its {what} is {actual}, but its slots call for {wanted}"
                ),
            );
        }
    }
}
