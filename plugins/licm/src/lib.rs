//! `licm`: moves what a loop computes or reads anew in each round, but always alike, to before the
//! loop, and keeps memory that it updates in a register. It works in any dialect, on natural loops
//! and on ops that are loops.
//!
//! ```text
//! loop { %k = load %q; %s = load %p; store %s + %k, %p }
//!   =>   %k = load %q; %s = load %p; loop { %s = %s + %k }; store %s, %p
//! ```

mod edges;
mod mobility;
mod natural;
mod promote;
mod reads;
mod sink;
mod structured;
mod sure;

use phiral_sdk::memory::AliasAnalysis;
use phiral_sdk::{Ir, Op, Pass, Region, Traits};

use promote::Promoted;
use reads::Reads;

/// A read that has left one loop may be sure to run in the next, or show that more can go.
const MOST_ROUNDS: usize = 8;

phiral_sdk::register!(
    Pass::on_containers(
        "licm",
        "Moves invariant computations and memory accesses out of loops",
        run
    )
    .also_named(&["loop-invariant-code-motion"]),
    reads::LAST_WRITES
);

fn run(ir: &mut Ir, root: Op) {
    let (mut hoisted, mut sunk, mut promoted) = (0, 0, Promoted::default());
    for round in 1..=MOST_ROUNDS {
        let (owners, reads) = (owners(ir, root), Reads::new(root));
        // Inner ones first, so that what leaves one loop may leave the next.
        for &owner in owners.iter().rev() {
            for region in branching_regions(ir, owner) {
                hoisted += natural::hoist(ir, region, &reads);
            }
            if owner != root {
                hoisted += structured::hoist(ir, owner, &reads);
            }
        }
        // A loop with too many places would go through all rounds, for a few more in each.
        let before = sunk + promoted.within_limit;
        for &owner in &owners {
            for region in branching_regions(ir, owner) {
                sunk += sink::sink(ir, region, &AliasAnalysis::new(root));
                promote::promote(ir, root, region, &mut promoted);
            }
        }
        if sunk + promoted.within_limit == before && !reads.has_moved() {
            break;
        } else if round == MOST_ROUNDS {
            ir.remark(
                root,
                format_args!("more might leave these loops: the limit is {round} rounds"),
            );
        }
    }
    ir.count("ops hoisted", hoisted);
    ir.count("reads sunk", sunk);
    ir.count("locations promoted", promoted.all);
}

/// `root` and the ops with regions inside it, each before those that it holds.
fn owners(ir: &Ir, root: Op) -> Vec<Op> {
    let mut owners = vec![root];
    for next in 0.. {
        let Some(&owner) = owners.get(next) else { break };
        let blocks = ir.regions(owner).iter().flat_map(|&region| ir.blocks(region));
        let is_owner = |&op: &Op| !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED);
        owners.extend(blocks.flat_map(|block| ir.ops(block)).filter(is_owner));
    }
    owners
}

fn branching_regions(ir: &Ir, owner: Op) -> Vec<Region> {
    ir.regions(owner).iter().copied().filter(|&it| ir.blocks(it).nth(1).is_some()).collect()
}
