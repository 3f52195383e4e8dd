//! Prints a machine function as `llc` does.

use phiral_sdk::interfaces::Spelling;
use phiral_sdk::{Attr, Block, Field, Ir, Label, Op, OpView, StaticName, Subject, Value, name};

use super::names::Names;
use super::{call_tables, claims, phrases, write_integer, yaml};
use crate::block::{IR_NAME, LISTED, LIVE_INS, PROBABILITIES, PROPERTIES, SuccessorGuess};
use crate::instruction::{ANNOTATIONS, BUNDLED, DEBUG_LOCATION, FLAGS, MEMORY};
use crate::slots::Decoder;
use crate::{End, Flags, Function, Instruction, Operand, Register, RegisterId};
use crate::{class_of, instructions, low_level_type, property};

/// In the order that they are printed, after `implicit`, `implicit-def` or `def`.
const FLAG_WORDS: &[(Flags, &str)] = &[
    (Flags::INTERNAL, "internal "),
    (Flags::DEAD, "dead "),
    (Flags::KILLED, "killed "),
    (Flags::UNDEF, "undef "),
    (Flags::EARLY_CLOBBER, "early-clobber "),
    (Flags::RENAMABLE, "renamable "),
    (Flags::DEBUG_USE, "debug-use "),
];

pub(super) fn function(ir: &Ir, function: Function, out: &mut Vec<u8>) {
    let body = ir.body(function.op());
    let names = Names::new(ir, body, function.properties(ir));
    let properties = claims::withdraw(ir, body, names.properties, names.has_registers());
    let properties = call_tables::with_positions(ir, body, properties);
    out.extend_from_slice(b"---\n");
    if yaml::write_properties(&with_name(properties, function.name(ir)), out).is_none() {
        ir.error(function, "its `properties` cannot be written as YAML");
    }
    if ir.entry_block(body).is_some() {
        out.extend_from_slice(b"body:             |\n");
    }
    let mut printer = Printer { ir, names, out };
    for block in ir.blocks(body) {
        printer.block(block);
    }
    printer.put("...\n");
}

/// Pieces of a machine function, for messages.
pub(crate) struct MirSpelling;

impl Spelling for MirSpelling {
    fn spell_part(&self, ir: &Ir, outermost: Op, part: Subject) -> Option<String> {
        let (whole, mut out) = (ir.view::<Function>(outermost)?, Vec::new());
        let names = Names::new(ir, ir.body(outermost), whole.properties(ir));
        let mut printer = Printer { ir, names, out: &mut out };
        match part {
            Subject::Op(op) if op == outermost => {
                ir.blocks(ir.body(op)).try_for_each(|block| printer.loose_block(block))?;
            }
            Subject::Op(op) => printer.instruction(ir.view(op)?)?,
            Subject::Block(block) => printer.loose_block(block)?,
            Subject::Value(value) => printer.register(value.into(), true)?,
            _ => return None,
        }
        Some(String::from_utf8_lossy(&out).into_owned())
    }
}

/// The properties, with the name that the function has now.
fn with_name(properties: Attr, name: &[u8]) -> Vec<Field> {
    let mut fields = properties.fields().to_vec();
    let stated = fields.iter().position(|field| field.name == name!("name"));
    let stated = stated.map(|position| fields.remove(position).value);
    let kept = stated.filter(|&stated| property::text(stated).is_some_and(|text| *text == *name));
    fields.insert(0, Field::new(name!("name"), kept.unwrap_or_else(|| Attr::string(name))));
    fields
}

/// Its methods yield none where an attribute has a form that no text gives.
struct Printer<'a, 'out> {
    ir: &'a Ir,
    names: Names<'a>,
    out: &'out mut Vec<u8>,
}

impl Printer<'_, '_> {
    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    fn list(&self, op: Op, name: &StaticName) -> &'static [Attr] {
        self.ir.attr(op, name).map_or(&[], Attr::items)
    }

    fn block(&mut self, block: Block) {
        let ir = self.ir;
        let end = End::of_block(ir, block).op();
        if self.header(block, end).is_none() {
            ir.error(end, "the header of this block cannot be written as MIR");
        }
        let is_bundled = |op: Op| ir.attr(op, &BUNDLED).is_some();
        let mut in_bundle = false;
        for op in ir.ops(block).take_while(|&op| op != end) {
            self.put(if in_bundle { "      " } else { "    " });
            if ir.view(op).and_then(|instruction| self.instruction(instruction)).is_none() {
                ir.error(op, format_args!("this `{}` cannot be written as MIR", ir.op_name(op)));
            }
            let was_in_bundle =
                std::mem::replace(&mut in_bundle, ir.next_op(op).is_some_and(is_bundled));
            self.put(match (was_in_bundle, in_bundle) {
                (false, true) => " {\n",
                (true, false) => "\n    }\n",
                _ => "\n",
            });
        }
        if ir.next_block(block).is_some() {
            self.put("  \n");
        }
    }

    /// A block that a pass may not have finished.
    fn loose_block(&mut self, block: Block) -> Option<()> {
        self.block_reference(block)?;
        self.put(":\n");
        instructions(self.ir, block).into_iter().try_for_each(|instruction| {
            self.put("  ");
            self.instruction(instruction).map(|()| self.put("\n"))
        })
    }

    fn header(&mut self, block: Block, end: Op) -> Option<()> {
        self.put("  bb.");
        write_integer(*self.names.blocks.get(block)?, self.out);
        if let Some(name) = self.ir.attr(end, &IR_NAME) {
            self.put(".");
            self.put(name.as_bytes()?);
        }
        self.enclosed(" (", self.list(end, &PROPERTIES), ")")?;
        self.put(":\n");
        let length = self.out.len();
        self.successors(block, end)?;
        self.enclosed("    liveins: ", self.list(end, &LIVE_INS), "\n")?;
        if self.out.len() > length && self.ir.first_op(block) != Some(end) {
            self.put("  \n");
        }
        Some(())
    }

    /// Prints `terms` with commas between them, unless there are none.
    fn enclosed(&mut self, open: &str, terms: &[Attr], close: &str) -> Option<()> {
        if !terms.is_empty() {
            self.put(open);
            phrases::write_all(terms, ", ", self.out)?;
            self.put(close);
        }
        Some(())
    }

    fn successors(&mut self, block: Block, end: Op) -> Option<()> {
        let ir = self.ir;
        let mut successors = ir.block_refs(end);
        if ir.attr(end, &PROBABILITIES).is_none() && is_inferred(ir, block, successors) {
            return Some(());
        }
        let listed = as_listed(successors, self.list(end, &LISTED));
        successors = listed.as_deref().unwrap_or(successors);
        let probabilities =
            Some(self.list(end, &PROBABILITIES)).filter(|list| list.len() == successors.len());
        self.put("    successors:");
        for (index, &successor) in successors.iter().enumerate() {
            self.put(if index == 0 { " " } else { ", " });
            self.block_reference(successor)?;
            if let Some(probability) = probabilities.and_then(|list| list[index].as_int()) {
                let digit =
                    |place: u32| b"0123456789abcdef"[(probability >> (4 * place) & 15) as usize];
                self.put("(0x");
                self.out.extend((0..8).rev().map(digit));
                self.put(")");
            }
        }
        self.put("\n");
        Some(())
    }

    fn block_reference(&mut self, block: Block) -> Option<()> {
        self.put("%bb.");
        write_integer(*self.names.blocks.get(block)?, self.out);
        Some(())
    }

    fn instruction(&mut self, instruction: Instruction) -> Option<()> {
        let (ir, op) = (self.ir, instruction.op());
        let mut operands = Decoder::new(ir, op);
        let def_count = operands.def_count();
        for index in 1..=def_count {
            self.register(operands.next()?.as_register()?, true)?;
            self.put(if index < def_count { ", " } else { " = " });
        }
        for &flag in self.list(op, &FLAGS) {
            self.put(flag.as_bytes()?);
            self.put(" ");
        }
        self.put(instruction.opcode(ir));
        let mut separator = " ";
        for operand in
            operands.chain(self.list(op, &ANNOTATIONS).iter().map(|&term| Operand::Other(term)))
        {
            self.put(std::mem::replace(&mut separator, ", "));
            self.operand(op, operand)?;
        }
        if let Some(location) = ir.attr(op, &DEBUG_LOCATION) {
            self.put(separator);
            self.put("debug-location ");
            phrases::write(location, self.out)?;
        }
        self.enclosed(" :: ", self.list(op, &MEMORY), "")
    }

    fn operand(&mut self, op: Op, operand: Operand) -> Option<()> {
        match operand {
            Operand::Register(register) => return self.register(register, false),
            Operand::Immediate(value) => write_integer(value, self.out),
            Operand::Block(block) => self.block_reference(block)?,
            Operand::FlaggedBlock(flags, block) => {
                self.enclosed("", &[flags], " ")?;
                self.block_reference(block)?;
            }
            Operand::Other(term) if term.head() == Some(name!("mir.repeated_incoming")) => {
                let index = usize::try_from(term.items().first()?.as_int()?).ok()?;
                self.register((*self.ir.operands(op).get(index)?).into(), false)?;
                self.put(", ");
                self.block_reference(*self.ir.block_refs(op).get(index)?)?;
            }
            Operand::Other(term) => phrases::write(term, self.out)?,
        }
        Some(())
    }

    fn register(&mut self, register: Register, is_leading: bool) -> Option<()> {
        self.put(match (register.flags.contains(Flags::IMPLICIT), register.is_def()) {
            (true, true) => "implicit-def ",
            (true, false) => "implicit ",
            (false, true) if !is_leading => "def ",
            _ => "",
        });
        if !(register.flags - Flags::IMPLICIT - Flags::DEF).is_empty() {
            for (_, word) in FLAG_WORDS.iter().filter(|entry| register.flags.contains(entry.0)) {
                self.put(word);
            }
        }
        match register.id {
            RegisterId::Virtual(value) => self.virtual_register(value, register, is_leading)?,
            RegisterId::Physical(name) => {
                self.put("$");
                self.put(name.as_bytes());
                self.tie(register);
            }
        }
        Some(())
    }

    fn virtual_register(
        &mut self,
        value: Value,
        register: Register,
        is_leading: bool,
    ) -> Option<()> {
        let name = *self.names.registers.get(value)?;
        self.put("%");
        match name.label {
            Label::Number(number) => write_integer(number, self.out),
            Label::Text(text) => self.put(text),
            Label::None => return None,
        }
        if let Some(subregister) = register.subregister {
            self.put(".");
            self.put(subregister.as_bytes());
        }
        let shows_all = is_leading || !name.has_class;
        if shows_all || register.shows_class {
            self.put(":");
            self.put(class_of(self.ir, value).as_bytes());
            self.names.note_class(value);
        }
        self.tie(register);
        if shows_all || register.shows_type {
            self.enclosed("(", low_level_type(self.ir, value).as_slice(), ")")?;
        }
        Some(())
    }

    fn tie(&mut self, register: Register) {
        if let Some(index) = register.tied_to {
            self.put("(tied-def ");
            write_integer(index, self.out);
            self.put(")");
        }
    }
}

/// Whether a reader would find these successors without being told.
fn is_inferred(ir: &Ir, block: Block, successors: &[Block]) -> bool {
    let mut guess = SuccessorGuess::default();
    for instruction in instructions(ir, block) {
        guess.pass(
            ir.op_name(instruction.op()),
            instruction.is_inside_bundle(ir),
            ir.block_refs(instruction.op()),
        );
    }
    *guess.finish(ir.next_block(block)) == *successors
}

/// The successors with the repeats that they were read with, if those still fit.
fn as_listed(successors: &[Block], listed: &[Attr]) -> Option<Vec<Block>> {
    let indices: Vec<usize> =
        listed.iter().map(|index| index.as_int()?.try_into().ok()).collect::<Option<_>>()?;
    let fits =
        indices.iter().max().is_some_and(|&last| Some(last) == successors.len().checked_sub(1));
    fits.then(|| indices.iter().map(|&index| successors[index]).collect())
}
