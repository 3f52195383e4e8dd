//! Rerouting some of the edges into a block through new blocks.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, InsertPoint, Ir, Label, Op, Use, Value};
use rustc_hash::FxHashMap;

/// The blocks whose edges go through one new block, and what that adds to its target's name.
pub(crate) struct Group {
    pub(crate) sources: Vec<Block>,
    pub(crate) suffix: &'static str,
}

/// The pad that starts `block`, if only unwinding reaches it.
pub(crate) fn pad_of(ir: &Ir, block: Block) -> Option<Op> {
    let first = ir.ops(block).find(|&op| !ir.is_phi(op) && !ir.is_debug(op));
    first.filter(|&op| ir.opcode(op).is_some_and(Opcode::is_pad))
}

/// An `indirectbr` jumps to an address that was taken elsewhere, whatever blocks it lists.
pub(crate) fn can_reroute(ir: &Ir, from: Block) -> bool {
    ir.last_op(from).and_then(|op| ir.opcode(op)).is_some_and(|it| it != Opcode::IndirectBr)
}

/// Makes a block for each of `groups`, between it and `target`. If `target` is a landing pad,
/// the groups must hold all its predecessors: each new block then lands in its stead.
pub(crate) fn split(ir: &mut Ir, target: Block, groups: &[Group]) -> Vec<Block> {
    let Some(region) = ir.region_of(target) else { return Vec::new() };
    let edges: Vec<Use> = ir.block_uses(target).filter(|site| !ir.is_phi(site.op)).collect();
    let mut group_of = FxHashMap::default();
    let mut blocks = Vec::with_capacity(groups.len());
    for (index, group) in groups.iter().enumerate() {
        let block = ir.create_block();
        ir.move_block(block, region, Some(target));
        if let Label::Text(text) = ir.block_label(target) {
            let label = [text, group.suffix.as_bytes()].concat();
            ir.set_block_label(block, Label::Text(&label));
        }
        let mut rewriter = ir.at(InsertPoint::End(block));
        if let Some(branch) = rewriter.last_op(group.sources[0]) {
            rewriter.locate_at(branch);
        }
        rewriter.br(target);
        group_of.extend(group.sources.iter().map(|&source| (source, index)));
        blocks.push(block);
    }
    for site in edges {
        if let Some(&index) = ir.block_of(site.op).and_then(|from| group_of.get(&from)) {
            ir.set_block_ref(site.op, site.index as usize, blocks[index]);
        }
    }
    for phi in ir.phis(target).collect::<Vec<_>>() {
        split_phi(ir, phi, &group_of, &blocks);
    }
    if let Some(pad) = pad_of(ir, target) {
        split_pad(ir, pad, &blocks);
    }
    blocks
}

fn split_phi(ir: &mut Ir, phi: Op, group_of: &FxHashMap<Block, usize>, blocks: &[Block]) {
    let mut rerouted: Vec<Vec<(Value, Block)>> = vec![Vec::new(); blocks.len()];
    let (mut kept, mut places) = (Vec::new(), vec![0; blocks.len()]);
    for (value, from) in ir.incomings(phi) {
        let Some(&index) = group_of.get(&from) else {
            kept.push((value, from));
            continue;
        };
        if rerouted[index].is_empty() {
            places[index] = kept.len();
            kept.push((value, blocks[index]));
        }
        rerouted[index].push((value, from));
    }
    let result = ir.result(phi);
    for ((incomings, &block), place) in rerouted.iter().zip(blocks).zip(places) {
        if incomings.iter().any(|incoming| incoming.0 != incomings[0].0) {
            let ty = ir.type_of(result);
            kept[place].0 = ir.at(InsertPoint::AfterPhis(block)).phi(ty, incomings);
            ir.name_after(kept[place].0, result, ".merged");
        }
    }
    ir.set_incomings(phi, &kept);
}

fn split_pad(ir: &mut Ir, pad: Op, blocks: &[Block]) {
    let result = ir.result(pad);
    let mut copy = |&block: &Block| {
        let copy = ir.clone_op(pad, InsertPoint::AfterPhis(block));
        ir.name_after(ir.result(copy), result, ".split");
        (ir.result(copy), block)
    };
    let incomings: Vec<(Value, Block)> = blocks.iter().map(&mut copy).collect();
    let (ty, target) = (ir.type_of(result), ir.block_of(pad).unwrap_or(Block::NONE));
    let merged = ir.at(InsertPoint::AfterPhis(target)).phi(ty, &incomings);
    ir.name_after(merged, result, "");
    ir.replace(pad, merged);
}
