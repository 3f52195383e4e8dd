//! Loop-simplify form: a preheader, one latch, and exit blocks that only the loop reaches.
//!
//! Each step reroutes only the edges into one block, so the loops that were found before any
//! edit still describe every block that those edges come from.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, HandleSet, Ir, Loop, Loops, Region, name};

use crate::nest::only_jumps;
use crate::split::{Group, can_reroute, pad_of, split};

/// Puts every loop of `region` in simplified form, and returns how many blocks that took.
///
/// The edges of an `indirectbr`, and those into a funclet pad or into a header that is a landing
/// pad, cannot be rerouted. A loop with such edges gets as much of the form as it can have.
pub fn simplify(ir: &mut Ir, region: Region) -> usize {
    let loops = ir.loops(region);
    let (mut exits, mut seen) = (Vec::new(), HandleSet::default());
    for of in loops.iter() {
        seen.insert(loops.header(of));
    }
    for of in loops.iter() {
        let targets = loops.own_blocks(of).iter().flat_map(|&block| ir.successors(block));
        exits.extend(targets.filter(|&&to| !loops.contains(of, to) && seen.insert(to)));
    }
    let for_headers: usize = loops.iter().map(|of| simplify_header(ir, &loops, of)).sum();
    for_headers + exits.into_iter().map(|exit| dedicate(ir, &loops, exit, exit)).sum::<usize>()
}

fn predecessors(ir: &Ir, block: Block) -> Vec<Block> {
    let mut found: Vec<Block> = ir.predecessors(block).collect();
    found.sort_unstable();
    found
}

fn simplify_header(ir: &mut Ir, loops: &Loops, of: Loop) -> usize {
    let header = loops.header(of);
    if pad_of(ir, header).is_some() {
        return 0;
    }
    let (inside, outside): (Vec<Block>, Vec<Block>) =
        predecessors(ir, header).into_iter().partition(|&from| loops.contains(of, from));
    let has_preheader = matches!(outside[..], [from] if only_jumps(ir, from));
    let has_latch = matches!(inside[..], [from] if loops.innermost(from) == Some(of));
    let mut added = 0;
    for (is_fine, sources, is_latch) in [(has_preheader, outside, false), (has_latch, inside, true)]
    {
        if is_fine || !sources.iter().all(|&from| can_reroute(ir, from)) {
            continue;
        }
        let suffix = if is_latch { ".backedge" } else { ".preheader" };
        let group = [Group { sources, suffix }];
        let block = split(ir, header, &group)[0];
        if is_latch {
            adopt_latches(ir, loops, of, &group[0].sources, block);
        }
        added += 1 + dedicate(ir, loops, block, header);
    }
    added
}

/// Puts the new `latch` after the last of the old ones, and gives it the loop's hints.
fn adopt_latches(ir: &mut Ir, loops: &Loops, of: Loop, old: &[Block], latch: Block) {
    if let (Some(&last), Some(region)) = (old.last(), ir.region_of(latch))
        && ir.next_block(last) != Some(latch)
    {
        ir.move_block(latch, region, ir.next_block(last));
    }
    let key = name!("!llvm.loop");
    // The loop's own latches come last, so that their hints count.
    let (own, inner): (Vec<Block>, Vec<Block>) =
        old.iter().partition(|&&block| loops.innermost(block) == Some(of));
    for block in inner.into_iter().chain(own) {
        if let (Some(from), Some(to)) = (ir.last_op(block), ir.last_op(latch))
            && let Some(hints) = ir.attr(from, key)
        {
            // One branch may be the latch of several loops, and then its hints belong to each.
            let goes_round = |&to: &Block| {
                let heads =
                    |&other: &Loop| loops.header(other) == to && loops.contains(other, block);
                loops.innermost(to).filter(heads).is_some()
            };
            if !ir.successors(block).iter().filter(|&&to| to != latch).any(goes_round) {
                ir.remove_attr(from, key);
            }
            ir.set_attr(to, key, hints);
        }
    }
}

/// Gives each loop that leaves to `exit` a block of its own, unless nothing else comes there.
/// `exit` is `original` or was split from it.
fn dedicate(ir: &mut Ir, loops: &Loops, exit: Block, original: Block) -> usize {
    let left = |from: Block| loops.innermost(from).filter(|&of| !loops.contains(of, original));
    let mut sources = predecessors(ir, exit);
    if sources.iter().all(|&from| left(from) == left(sources[0])) {
        return 0;
    }
    sources.sort_by_key(|&from| left(from));
    let pad = pad_of(ir, exit);
    let is_mergeable = |pad| {
        ir.opcode(pad) == Some(Opcode::LandingPad)
            && phiral_ll::can_pass_through_phi(ir, ir.result(pad))
    };
    if pad.is_some_and(|pad| !is_mergeable(pad)) {
        return 0;
    }
    let group = |sources: &[Block]| {
        let leaves_loop = left(sources[0]).is_some();
        let suffix = if leaves_loop { ".loopexit" } else { ".split" };
        let is_rerouted = leaves_loop && sources.iter().all(|&from| can_reroute(ir, from));
        (is_rerouted || pad.is_some()).then(|| Group { sources: sources.to_vec(), suffix })
    };
    let groups: Vec<Group> =
        sources.chunk_by(|&first, &second| left(first) == left(second)).filter_map(group).collect();
    split(ir, exit, &groups).len()
}
