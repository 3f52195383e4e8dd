//! `canonicalize`: folds, each op's own patterns and simpler control flow, to a fixed point, in
//! any dialect.
//!
//! ```text
//! %r = if true { yield 2 * %x } else { yield 0 }   =>   %r = %x * 2
//! ```

mod allocations;
mod blocks;
mod constants;
mod regions;

use phiral_sdk::interfaces::{Canonicalize, CanonicalizeByRules};
use phiral_sdk::{
    Ir, Name, Op, OpView, Pass, Patterns, Region, Rewriter, Traits, eliminate_dead_code,
};

phiral_sdk::register!(Pass::on_containers(
    "canonicalize",
    "Brings ops and control flow into their simplest form",
    run
));

/// Each step follows its own chains of consequences to the end, so real code needs a few rounds.
const MOST_ROUNDS: usize = 32;

fn run(ir: &mut Ir, root: Op) {
    let patterns = Patterns::new()
        .with_rules(|ir, op| ir.op_interface::<dyn CanonicalizeByRules>(op)?.apply_rules(ir, op))
        .with("constants moved right", move_constant_right)
        .with("own patterns applied", apply_own_patterns)
        .with("regions dissolved", |rw, AnyOp(op)| regions::dissolve(rw, op))
        .with("passed values bypassed", |rw, AnyOp(op)| regions::bypass_passed_values(rw, op));
    constants::gather(ir, root);
    let (mut is_pending, mut may_have_dead_code) = (patterns.sweep(ir, root), true);
    for _ in 0..MOST_ROUNDS {
        let is_reshaped = reshape(ir, root);
        let has_erased = (is_reshaped || may_have_dead_code) && eliminate_dead_code(ir, root);
        if !is_pending && !is_reshaped && !has_erased {
            return;
        }
        (is_pending, may_have_dead_code) = (false, patterns.apply(ir, root));
    }
    let message = format!("stopped after {MOST_ROUNDS} rounds, before it reached a fixed point");
    ir.warning(root, message);
    ir.attach_note("the result is right, and another `canonicalize` may simplify it further");
}

/// Gathers constants, and simplifies each region. Returns whether that changed anything.
fn reshape(ir: &mut Ir, root: Op) -> bool {
    let mut has_changed = constants::gather(ir, root);
    let mut regions: Vec<Region> = ir.regions(root).to_vec();
    while let Some(region) = regions.pop() {
        has_changed |= blocks::simplify(ir, region);
        has_changed |= allocations::erase_unread(ir, region);
        let ops = ir.blocks(region).flat_map(|block| ir.ops(block));
        let owners = ops.filter(|&op| !ir.declared_traits(op).contains(Traits::ISOLATED));
        regions.extend(owners.flat_map(|op| ir.regions(op)));
    }
    has_changed
}

#[derive(Clone, Copy)]
struct AnyOp(Op);

impl From<AnyOp> for Op {
    fn from(view: AnyOp) -> Self {
        view.0
    }
}

impl OpView for AnyOp {
    fn of(_: &Ir, op: Op) -> Option<Self> {
        Some(Self(op))
    }

    fn names() -> Vec<Name> {
        Vec::new()
    }
}

fn move_constant_right(rw: &mut Rewriter<'_>, AnyOp(op): AnyOp) -> bool {
    let &[lhs, rhs] = rw.operands(op) else { return false };
    let is_misordered = rw.constant_value(lhs).is_some()
        && rw.constant_value(rhs).is_none()
        && rw.has(op, Traits::COMMUTATIVE);
    if is_misordered {
        rw.set_operands(op, &[rhs, lhs]);
    }
    is_misordered
}

fn apply_own_patterns(rw: &mut Rewriter<'_>, AnyOp(op): AnyOp) -> bool {
    rw.op_interface::<dyn Canonicalize>(op).is_some_and(|own| own.canonicalize(rw, op))
}
