//! `licm`: moves what a loop computes anew in each round, but always alike, to before the loop. It
//! works in any dialect, on natural loops and on ops that are loops.
//!
//! ```text
//! for %i { %s = %x * %x; use %s }   =>   %s = %x * %x; for %i { use %s }
//! ```

mod mobility;
mod natural;
mod preheader;
mod structured;

use phiral_sdk::{Ir, Op, Pass, Traits};

phiral_sdk::register!(
    Pass::on_containers("licm", "Moves invariant computations out of loops", run)
        .also_named(&["loop-invariant-code-motion"])
);

fn run(ir: &mut Ir, root: Op) {
    let mut owners = vec![root];
    for next in 0.. {
        let Some(&owner) = owners.get(next) else { break };
        let blocks = ir.regions(owner).iter().flat_map(|&region| ir.blocks(region));
        let is_owner = |&op: &Op| !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED);
        owners.extend(blocks.flat_map(|block| ir.ops(block)).filter(is_owner));
    }
    // Inner ones first, so that what leaves one loop may leave the next.
    let mut hoisted = 0;
    for owner in owners.into_iter().rev() {
        for region in ir.regions(owner).to_vec() {
            hoisted += natural::hoist(ir, region);
        }
        if owner != root {
            hoisted += structured::hoist(ir, owner);
        }
    }
    ir.count("ops hoisted", hoisted);
}
