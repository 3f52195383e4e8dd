//! One op, block or value, for a message.

use phiral_sdk::{Ir, Op, Subject};

use super::Printer;
use super::spellings::Spellings;
use crate::Opcode;

/// The text of `part`, which is or lies in the top-level op `item`.
pub(crate) fn part(ir: &Ir, item: Op, part: Subject) -> Option<String> {
    Spellings::with(|spellings| {
        let mut printer = Printer { is_strict: false, ..Printer::new(ir, Vec::new(), spellings) };
        if part != Subject::Op(item) {
            ir.regions(item).iter().for_each(|&body| printer.name_locals(body));
        }
        match part {
            Subject::Op(op) if op == item => printer.item(op),
            Subject::Op(op) => printer.own_statement(op)?,
            Subject::Value(value) => printer.typed(value),
            Subject::Block(block) => {
                printer.label(block);
                printer.text("\n");
                ir.ops(block).try_for_each(|op| printer.own_statement(op))?;
            }
            _ => return None,
        }
        Some(String::from_utf8_lossy(&printer.out).into_owned())
    })
}

impl Printer<'_> {
    fn own_statement(&mut self, op: Op) -> Option<()> {
        Opcode::of(self.ir, op).filter(|&opcode| opcode != Opcode::UseListOrder)?;
        self.statement(op);
        Some(())
    }
}
