//! One op, block or value, for a message.

use phiral_sdk::{Block, Ir, Op, Subject};

use super::Printer;

/// An op, a block or a value as a `.mlir` file has it.
pub fn spell_part(ir: &Ir, part: Subject) -> Option<String> {
    let home = match part {
        Subject::Op(op) => ir.block_of(op),
        Subject::Block(block) => Some(block),
        Subject::Value(value) => {
            ir.defining_block(value).or_else(|| ir.block_of(ir.users(value).next()?))
        }
        _ => None,
    };
    let mut out = Vec::new();
    let mut printer = Printer::new(ir, true, 0, &mut out);
    printer.name_all_seen_from(home?);
    match part {
        Subject::Op(op) => printer.op(op),
        Subject::Block(block) => {
            printer.indent = 1;
            printer.block_head(block);
            ir.ops(block).for_each(|op| printer.op(op));
        }
        Subject::Value(value) => {
            printer.value(value);
            printer.put(" : ");
            printer.text.ty(ir.type_of(value));
        }
        _ => return None,
    }
    drop(printer);
    Some(String::from_utf8_lossy(&out).into_owned())
}

impl Printer<'_> {
    fn name_all_seen_from(&mut self, home: Block) {
        let ir = self.ir;
        let outward = |&block: &Block| ir.block_of(ir.owner(ir.region_of(block)?)?);
        let around: Vec<Block> = std::iter::successors(Some(home), outward).collect();
        for &block in around.iter().rev() {
            let blocks = ir.region_of(block).map_or(vec![block], |it| ir.blocks(it).collect());
            let ops: Vec<Op> = blocks.iter().flat_map(|&block| ir.ops(block)).collect();
            self.names.declare(&blocks, &ops);
        }
    }
}
