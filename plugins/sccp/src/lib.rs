//! `sccp`: sparse conditional constant propagation, in any dialect.
//!
//! ```text
//! %r = for %i carry(%x = 5) { yield %x }
//! return %r + 5                            =>   return 10
//! ```
//!
//! It presumes each value constant and each block dead until the solver finds otherwise, so it
//! sees through cycles that folding cannot.

mod assumptions;
mod calls;
mod lattice;

use phiral_sdk::control_flow::{fold_branch, remove_unreachable_blocks};
use phiral_sdk::dataflow::{Dataflow, Solution};
use phiral_sdk::{Block, Ir, Op, Pass, Region, Traits, Use, Value, fold_op};

use lattice::{Fact, Propagation};

phiral_sdk::register!(
    Pass::on_containers("sccp", "Propagates constants through branches, loops and calls", run)
        .with_survey("mlir", calls::survey)
);

fn run(ir: &mut Ir, root: Op) {
    let assumed: Vec<_> =
        ir.regions(root).iter().flat_map(|&it| assumptions::at_uses(ir, it)).collect();
    let mut analysis = Propagation::new(ir, root, calls::given(ir, root), &assumed);
    let solution = analysis.solve(ir, root);
    for (site, _) in assumed {
        replace_use(ir, site, &analysis, &solution);
    }
    let mut regions = ir.regions(root).to_vec();
    while let Some(region) = regions.pop() {
        let blocks: Vec<Block> = ir.blocks(region).filter(|&it| solution.is_live(it)).collect();
        for &block in &blocks {
            replace_constants(ir, block, &solution);
        }
        remove_dead_edges(ir, region, &blocks);
        fold_leftovers(ir, region);
        let ops = ir.blocks(region).flat_map(|block| ir.ops(block));
        let owners = ops.filter(|&op| !ir.declared_traits(op).contains(Traits::ISOLATED));
        regions.extend(owners.flat_map(|op| ir.regions(op)));
    }
}

/// Replaces one operand, if the branches before it leave it only one value.
fn replace_use(
    ir: &mut Ir,
    site: Use,
    analysis: &Propagation,
    solution: &Solution<Fact>,
) -> Option<()> {
    let value = ir.operand(site.op, site.index as usize);
    let fact = solution.fact(value).filter(|fact| fact.constant.is_none())?;
    let (constant, ty) = (analysis.at_use(ir, site, *fact).constant?, ir.type_of(value));
    let before = if ir.is_phi(site.op) { ir.last_op(ir.use_block(site)?)? } else { site.op };
    let replacement = constant.materialize(ir, before, ty)?;
    ir.set_use(site, replacement);
    Some(())
}

fn replace_constants(ir: &mut Ir, block: Block, solution: &Solution<Fact>) {
    let ops: Vec<Op> = ir.ops(block).collect();
    let Some(&start) = ops.iter().find(|&&op| !ir.is_phi(op)) else { return };
    for argument in ir.arguments(block).to_vec() {
        replace(ir, argument, start, solution);
    }
    for op in ops {
        let (mut is_constant, before) = (false, if ir.is_phi(op) { start } else { op });
        for index in 0..ir.results(op).len() {
            let result = ir.results(op)[index];
            is_constant |= replace(ir, result, before, solution);
        }
        if is_constant && ir.is_dead(op) {
            ir.erase(op);
        }
    }
}

/// Returns whether `value` was found to be a constant.
fn replace(ir: &mut Ir, value: Value, before: Op, solution: &Solution<Fact>) -> bool {
    let Some(constant) = solution.fact(value).and_then(|fact| fact.constant) else { return false };
    if ir.constant_value(value).is_some() {
        return false;
    }
    let ty = ir.type_of(value);
    if ir.uses(value).next().is_some()
        && let Some(replacement) = constant.materialize(ir, before, ty)
    {
        ir.replace_uses(value, replacement);
        ir.count("values replaced", 1);
    }
    true
}

fn remove_dead_edges(ir: &mut Ir, region: Region, live: &[Block]) {
    for &block in live {
        if let Some(branch) = ir.last_op(block).filter(|_| ir.successors(block).len() > 1)
            && let Some(taken) = ir.taken_successor(branch)
            && fold_branch(ir, branch, taken)
        {
            ir.count("branches folded", 1);
        }
    }
    let removed = remove_unreachable_blocks(ir, region);
    ir.count("blocks removed", removed);
}

/// A phi that has lost an edge may have one value left, and a new constant may be an identity.
fn fold_leftovers(ir: &mut Ir, region: Region) {
    let blocks = ir.reverse_postorder(region);
    for op in blocks.into_iter().flat_map(|block| ir.ops(block)).collect::<Vec<_>>() {
        if !ir.is_erased(op)
            && (ir.is_phi(op) || ir.constant_operands(op).iter().any(Option::is_some))
        {
            fold_op(ir, op);
        }
    }
}
