//! Erasing every op, argument and result that no effect depends on.
//!
//! All is presumed dead until something live reads it, so dead cycles go too. Control flow stays
//! as it is: no block and no edge is removed.

mod liveness;

use phiral_views::interfaces::{Branch, RegionBranch};
use phiral_views::{Block, InsertPoint, Ir, Op, OpSpec, Type, Value};

use liveness::Liveness;

/// Erases the dead code inside `root`, apart from what is inside isolated ops, and returns whether
/// there was any.
pub fn eliminate_dead_code(ir: &mut Ir, root: Op) -> bool {
    let liveness = Liveness::of(ir, root);
    let dead: Vec<Op> = liveness.dead_ops().collect();
    // Users go first, so a debug op can be re-expressed through each link of a dead chain.
    for &op in dead.iter().rev() {
        ir.erase(op);
    }
    ir.count("ops erased", dead.len());
    for (op, positions) in liveness.dead_operands() {
        drop_operands(ir, op, &positions);
    }
    let arguments: usize = liveness.blocks().map(|it| drop_arguments(ir, it, &liveness)).sum();
    ir.count("block arguments removed", arguments);
    let results: usize = liveness.owners().map(|it| drop_results(ir, it, &liveness)).sum();
    ir.count("results removed", results);
    dead.len() + arguments + results > 0
}

/// `positions` is sorted.
fn drop_operands(ir: &mut Ir, op: Op, positions: &[usize]) {
    let kept = |ir: &Ir, range: std::ops::Range<usize>| -> Vec<Value> {
        range
            .filter(|at| positions.binary_search(at).is_err())
            .map(|at| ir.operand(op, at))
            .collect()
    };
    if ir.op_interface::<dyn Branch>(op).is_some() && !ir.block_refs(op).is_empty() {
        let change = |(successor, range): (usize, Option<std::ops::Range<usize>>)| {
            let values = kept(ir, range.clone()?);
            (values.len() < range?.len()).then_some((successor, values))
        };
        let changes =
            ir.successor_operands(op).into_iter().enumerate().filter_map(change).collect();
        return ir.set_many_successor_operands(op, changes);
    }
    let stated = ir.op_interface::<dyn RegionBranch>(op).filter(|_| !ir.regions(op).is_empty());
    if !stated.is_some_and(|it| it.drop_operands(ir, op, positions.to_vec())) {
        let operands = kept(ir, 0..ir.operands(op).len());
        ir.set_operands(op, &operands);
    }
}

fn drop_arguments(ir: &mut Ir, block: Block, liveness: &Liveness) -> usize {
    let count = ir.arguments(block).len();
    for index in (0..count).rev() {
        if liveness.is_dead(ir.arguments(block)[index]) {
            ir.remove_argument(block, index);
        }
    }
    count - ir.arguments(block).len()
}

/// An op's results are fixed, so this builds it anew around its regions.
fn drop_results(ir: &mut Ir, op: Op, liveness: &Liveness) -> usize {
    let kept: Vec<Value> =
        ir.results(op).iter().copied().filter(|&it| !liveness.is_dead(it)).collect();
    let dropped = ir.results(op).len() - kept.len();
    if dropped == 0 {
        return 0;
    }
    let types: Vec<Type> = ir.types_of(&kept);
    let (operands, attrs) = (ir.operands(op).to_vec(), ir.attrs(op).to_vec());
    let regions = ir.regions(op).to_vec();
    let spec = OpSpec::new(ir.op_name(op)).operands(&operands).results(&types).attrs(&attrs);
    let new =
        ir.create_op(InsertPoint::Before(op), spec.regions(regions.len() as u32).located_at(op));
    for (from, to) in regions.into_iter().zip(ir.regions(new).to_vec()) {
        while let Some(block) = ir.entry_block(from) {
            ir.move_block(block, to, None);
        }
    }
    for (old, value) in kept.into_iter().zip(ir.results(new).to_vec()) {
        ir.name_after(value, old, "");
        ir.replace_uses(old, value);
    }
    ir.erase(op);
    dropped
}
