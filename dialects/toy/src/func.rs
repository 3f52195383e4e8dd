//! The syntax of `toy.func`, whose type is put together from its arguments and its result.

use phiral_sdk::grammar::Node;
use phiral_sdk::syntax::{Reader, Writer};
use phiral_sdk::{Ir, Type};

use crate::FuncOp;
use crate::grammar::Rule;

impl FuncOp {
    /// The types of its parameters and of its results.
    pub fn signature(self, ir: &Ir) -> Option<(&'static [Type], &'static [Type])> {
        self.function_type(ir).as_type()?.as_function()
    }
}

// ANCHOR: hooks
pub(crate) fn read(reader: &mut Reader<'_>, node: Node<'_, Rule>) -> Option<()> {
    let (mut inputs, mut results) = (Vec::new(), Vec::new());
    for part in node.children() {
        match part.rule() {
            Rule::argument => inputs.push(reader.argument(part)?),
            Rule::r#type => results.push(reader.parse_type(part)?),
            _ => reader.parts(part)?,
        }
    }
    reader.attribute("function_type", Type::function(&inputs, &results))
}

pub(crate) fn write(writer: &mut Writer<'_>, op: FuncOp) -> Option<()> {
    let ir = writer.ir();
    let arguments = ir.arguments(ir.entry_block(op.body(ir))?);
    writer.term(ir.symbol_of(op.into())?).word("(").list(arguments, Writer::argument).word(")");
    if let &[result] = op.signature(ir)?.1 {
        writer.word("->").term(result);
    }
    writer.region(op.body(ir));
    Some(())
}
// ANCHOR_END: hooks
