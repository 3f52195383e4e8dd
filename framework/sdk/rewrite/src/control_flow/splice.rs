//! Putting blocks in the place of an op: the body of a callee, or a region that runs once.
//!
//! The block of the op keeps the ops after it, and those before it move out. So when the ops of a
//! block are replaced from first to last, each other op moves only once.

use std::ops::Range;

use phiral_views::{Block, InsertPoint, Ir, Label, Op, OpSpec, Traits, Use, Value};

use super::absorb_successor;

/// Whether the region around `op` may have several blocks, with jumps between them.
pub fn can_splice_blocks(ir: &Ir, op: Op) -> bool {
    let Some(region) = ir.block_of(op).and_then(|block| ir.region_of(block)) else { return false };
    let is_body = ir.owner(region).is_some_and(|owner| ir.has(owner, Traits::FUNCTION));
    (is_body || ir.blocks(region).nth(1).is_some()) && ir.can_jump(op)
}

/// Replaces `op`, which is no terminator, by `blocks`. The first is their entry, whose arguments
/// must be unused. Each of `exits` is a terminator among them that leads on to what follows `op`,
/// with the positions of its operands that become the results.
///
/// Unless there is one block and one exit, [`can_splice_blocks`] must hold.
pub fn replace_with_blocks(ir: &mut Ir, op: Op, blocks: &[Block], exits: &[(Op, Range<usize>)]) {
    if let ([block], [(exit, passed)]) = (blocks, exits) {
        while let Some(next) = ir.first_op(*block).filter(|next| next != exit) {
            ir.move_op(next, InsertPoint::Before(op));
        }
        replace_results(ir, op, *exit, passed);
        ir.erase_block(*block);
        return ir.erase(op);
    }
    let (Some(tail), Some(&entry)) = (ir.block_of(op), blocks.first()) else { return };
    let (Some(region), head) = (ir.region_of(tail), ir.create_block()) else { return };
    ir.move_block(head, region, Some(tail));
    move_start(ir, tail, op, head);
    blocks.iter().for_each(|&block| ir.move_block(block, region, Some(tail)));
    for index in (0..ir.arguments(entry).len()).rev() {
        ir.remove_argument(entry, index);
    }
    ir.jump(op, head, entry, &[]);
    match exits {
        [(exit, passed)] if let Some(last) = ir.block_of(*exit) => {
            replace_results(ir, op, *exit, passed);
            move_start(ir, last, *exit, tail);
            ir.erase_block(last);
        }
        _ => join_exits(ir, op, tail, exits),
    }
    ir.erase(op);
    if ir.region_of(entry).is_some() {
        absorb_successor(ir, head);
    }
}

fn replace_results(ir: &mut Ir, op: Op, exit: Op, passed: &Range<usize>) {
    for (result, index) in ir.results(op).to_vec().into_iter().zip(passed.clone()) {
        let value = ir.operand(exit, index);
        ir.replace_uses(result, value);
    }
}

/// Gives `to` the name, the arguments and the predecessors of `from`, and its ops before `until`.
fn move_start(ir: &mut Ir, from: Block, until: Op, to: Block) {
    match ir.block_label(from) {
        Label::None => {}
        Label::Number(number) => ir.set_block_label(to, Label::Number(number)),
        Label::Text(text) => {
            let text = text.to_vec();
            ir.set_block_label(to, Label::Text(&text));
        }
    }
    ir.set_block_label(from, Label::None);
    for old in ir.arguments(from).to_vec() {
        let ty = ir.type_of(old);
        let new = ir.add_argument(to, ty);
        ir.name_after(new, old, "");
        ir.replace_uses(old, new);
    }
    for index in (0..ir.arguments(from).len()).rev() {
        ir.remove_argument(from, index);
    }
    let edges: Vec<Use> = ir.block_uses(from).take_while(|site| !ir.is_phi(site.op)).collect();
    for site in edges.into_iter().rev() {
        ir.set_block_ref(site.op, site.index as usize, to);
    }
    let point = ir.first_op(to).map_or(InsertPoint::End(to), InsertPoint::Before);
    while let Some(op) = ir.first_op(from).filter(|&op| op != until) {
        ir.move_op(op, point);
    }
}

/// Turns each exit into a jump to `tail`, where phis or arguments become the results of `op`.
fn join_exits(ir: &mut Ir, op: Op, tail: Block, exits: &[(Op, Range<usize>)]) {
    let phi = ir.phi_name(tail);
    let sources: Vec<Block> = exits.iter().filter_map(|&(exit, _)| ir.block_of(exit)).collect();
    for (index, result) in ir.results(op).to_vec().into_iter().enumerate() {
        let types = [ir.type_of(result)];
        let merged = match phi {
            Some(phi) => {
                let values: Vec<Value> = exits
                    .iter()
                    .map(|(exit, passed)| ir.operand(*exit, passed.start + index))
                    .collect();
                let spec = OpSpec::new(phi).operands(&values).blocks(&sources).results(&types);
                ir.before(op).create_value(spec)
            }
            None => ir.add_argument(tail, types[0]),
        };
        ir.name_after(merged, result, "");
        ir.replace_uses(result, merged);
    }
    for (&(exit, ref passed), from) in exits.iter().zip(sources) {
        let values = ir.operands(exit)[passed.clone()].to_vec();
        ir.jump(exit, from, tail, if phi.is_some() { &[] } else { &values });
        ir.erase(exit);
    }
}
