//! What follows from the edges of an op with regions.

use std::ops::Range;

use phiral_sdk::control_flow::{can_splice_blocks, replace_with_blocks};
use phiral_sdk::interfaces::{RegionBranch, RegionEdge};
use phiral_sdk::redundant_phis::{Input, PhiGraph};
use phiral_sdk::{Block, Ir, Op, Region, RegionFlow, Traits, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces `op` by the one region that is sure to run once, or by nothing if none runs.
pub(crate) fn dissolve(ir: &mut Ir, op: Op) -> Option<()> {
    ir.regions(op).first().filter(|_| !ir.has(op, Traits::TERMINATOR))?;
    let branch = ir.op_interface::<dyn RegionBranch>(op).filter(|it| it.can_dissolve(ir, op))?;
    let (region, passed) = only_edge(ir, branch, op, op)?;
    let values = ir.operands(op)[passed].to_vec();
    let Some(region) = region else {
        replace_all(ir, ir.results(op).to_vec(), values);
        ir.erase(op);
        return Some(());
    };
    let blocks: Vec<Block> = ir.blocks(region).collect();
    let mut exits = Vec::new();
    for &block in blocks.iter().filter(|&&block| ir.successors(block).is_empty()) {
        let exit = ir.last_op(block).filter(|&last| ir.has(last, Traits::TERMINATOR))?;
        let (None, results) = only_edge(ir, branch, op, exit)? else { return None };
        exits.push((exit, results));
    }
    if (blocks.len(), exits.len()) != (1, 1) && !can_splice_blocks(ir, op) {
        return None;
    }
    replace_all(ir, ir.arguments(blocks[0]).to_vec(), values);
    replace_with_blocks(ir, op, &blocks, &exits);
    Some(())
}

fn replace_all(ir: &mut Ir, old: Vec<Value>, new: Vec<Value>) {
    old.into_iter().zip(new).for_each(|(old, new)| ir.replace_uses(old, new));
}

/// Where control is sure to go from `from`, with the positions of an operand for each input there.
fn only_edge(
    ir: &Ir,
    branch: &dyn RegionBranch,
    op: Op,
    from: Op,
) -> Option<(Option<Region>, Range<usize>)> {
    let edges = branch.edges(ir, op, from, ir.constant_operands(from))?;
    let [RegionEdge { to, operands, .. }] = &edges[..] else { return None };
    let entry = to.and_then(|region| ir.entry_block(region));
    let inputs = entry.map_or(ir.results(op), |entry| ir.arguments(entry));
    let values = ir.operands(from).get(operands.clone())?;
    let types = |values: &[Value]| ir.types_of(values);
    (types(values) == types(inputs)).then(|| (entry.and(*to), operands.clone()))
}

/// Replaces each result and region argument that can only be one value from outside `op` by that.
pub(crate) fn bypass_passed_values(ir: &mut Ir, op: Op) -> Option<()> {
    ir.regions(op).first().filter(|_| !ir.has(op, Traits::ISOLATED))?;
    let flow = RegionFlow::of(ir, op)?;
    let unset: FxHashSet<Value> = flow.unset.into_iter().collect();
    let mut inputs: Vec<(Value, Vec<Value>)> = Vec::new();
    let mut positions: FxHashMap<Value, u32> = FxHashMap::default();
    for (site, input) in flow.passed.into_iter().filter(|(_, input)| !unset.contains(input)) {
        let position = *positions.entry(input).or_insert_with(|| {
            inputs.push((input, Vec::new()));
            inputs.len() as u32 - 1
        });
        inputs[position as usize].1.push(ir.operand(site.op, site.index as usize));
    }
    let mut graph = PhiGraph::default();
    for (_, sources) in &inputs {
        for source in sources {
            graph.push_input(
                positions.get(source).map_or(Input::Leaf(*source), |&at| Input::Phi(at)),
            );
        }
        graph.finish_phi();
    }
    let mut has_changed = false;
    for (&(input, _), stand_in) in inputs.iter().zip(graph.stand_ins()) {
        if let Input::Leaf(value) = stand_in
            && ir.defining_block(value).and_then(|block| ir.owner(ir.region_of(block)?)) != Some(op)
            && ir.type_of(value) == ir.type_of(input)
            && ir.is_used(input)
        {
            ir.replace_uses(input, value);
            has_changed = true;
        }
    }
    has_changed.then_some(())
}
