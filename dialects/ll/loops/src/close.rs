//! Loop-closed SSA form: outside a loop, only the phis of its exit blocks read its values.

use std::cell::OnceCell;

use phiral_ll::prelude::*;
use phiral_sdk::{Block, InsertPoint, Ir, Loop, MergePoints, Op, SsaUpdater, Use, Value};
use rustc_hash::FxHashMap;

use crate::LoopNest;

/// Puts every loop of `nest` in LCSSA form, and returns how many phis that took.
///
/// Uses that [cannot read a phi](phiral_ll::can_read_phi) stay as they are. So do those that the
/// entry does not reach.
/// A debug record reads a phi that is there anyway, and never causes one.
pub fn close(ir: &mut Ir, nest: &LoopNest) -> usize {
    let mut closer = Closer { nest, merges: OnceCell::new(), added: Vec::new() };
    let mut checked = 0;
    for of in nest.loops().iter().rev() {
        let mut exits = None;
        for &block in nest.loops().own_blocks(of) {
            let mut next = ir.first_op(block);
            while let Some(op) = next {
                next = ir.next_op(op);
                closer.close_op(ir, op, block, of, &mut exits);
            }
        }
    }
    // A new phi may itself be in a loop that its readers are not in.
    let mut exits = FxHashMap::default();
    while let Some(&phi) = closer.added.get(checked) {
        checked += 1;
        if let Some(block) = ir.block_of(phi)
            && let Some(of) = nest.loops().innermost(block)
        {
            closer.close_op(ir, phi, block, of, exits.entry(of).or_default());
        }
    }
    for &phi in closer.added.iter().rev() {
        if ir.is_dead(phi) {
            ir.erase(phi);
        }
    }
    closer.added.iter().filter(|&&phi| !ir.is_erased(phi)).count()
}

struct Closer<'a> {
    nest: &'a LoopNest,
    merges: OnceCell<MergePoints>,
    added: Vec<Op>,
}

impl Closer<'_> {
    /// `exits` caches the loop's exit blocks, in the dominator tree's preorder.
    fn close_op(
        &mut self,
        ir: &mut Ir,
        op: Op,
        block: Block,
        of: Loop,
        exits: &mut Option<Vec<Block>>,
    ) {
        let &[value] = ir.results(op) else { return };
        let (tree, loops) = (self.nest.dominators(), self.nest.loops());
        let is_outside = |at: Block| at != block && !loops.contains(of, at) && tree.contains(at);
        let escapes = |site: &Use| {
            ir.use_block(*site).is_some_and(is_outside)
                && !ir.is_debug(site.op)
                && phiral_ll::can_read_phi(ir, *site)
        };
        if !ir.uses(value).any(|site| escapes(&site)) {
            return;
        }
        let sites: Vec<Use> = ir.uses(value).filter(escapes).collect();
        let exits = exits.get_or_insert_with(|| {
            let mut exits: Vec<Block> =
                self.nest.exit_edges(of).iter().map(|edge| edge.1).collect();
            exits.sort_by_cached_key(|&exit| tree.position(exit));
            exits.dedup();
            exits
        });
        // The result of an `invoke` exists only on its normal edge.
        let home = if ir.opcode(op) == Some(Opcode::Invoke) { ir.block_refs(op)[0] } else { block };
        self.reroute(ir, Escape { value, home, of }, exits, sites);
    }

    fn reroute(&mut self, ir: &mut Ir, escape: Escape, exits: &[Block], mut sites: Vec<Use>) {
        let tree = self.nest.dominators();
        let (mut phis, mut merging) = (FxHashMap::default(), Vec::new());
        let exit_before = |ir: &Ir, site: Use| {
            let at = ir.use_block(site)?;
            let before = exits.partition_point(|&exit| tree.position(exit) <= tree.position(at));
            let nearest = exits[..before].last().copied();
            nearest.filter(|&exit| tree.dominates(exit, at) && tree.dominates(escape.home, exit))
        };
        while let Some(site) = sites.pop() {
            match exit_before(ir, site) {
                Some(exit) => {
                    let add = || self.add_phi(ir, escape, exit, &mut sites);
                    let phi = *phis.entry(exit).or_insert_with(add);
                    ir.set_use(site, phi);
                }
                None => merging.push(site),
            }
        }
        let records: Vec<Use> = ir.uses(escape.value).filter(|site| ir.is_debug(site.op)).collect();
        for site in records {
            if let Some(&phi) = exit_before(ir, site).and_then(|exit| phis.get(&exit)) {
                ir.set_use(site, phi);
            }
        }
        if merging.is_empty() {
            return;
        }
        let mut definitions = Vec::new();
        for &exit in exits.iter().filter(|&&exit| tree.dominates(escape.home, exit)) {
            let add = || self.add_phi(ir, escape, exit, &mut merging);
            definitions.push((exit, *phis.entry(exit).or_insert_with(add)));
        }
        let merges = self.merges.get_or_init(|| MergePoints::new(ir, self.nest.region()));
        let mut variable = SsaUpdater::new(merges, ir.type_of(escape.value));
        definitions.into_iter().for_each(|(exit, phi)| variable.define(exit, phi));
        merging.into_iter().for_each(|site| variable.rewrite_use(ir, site));
        for &merged in variable.inserted() {
            ir.name_after(merged, escape.value, ".merged");
            self.added.extend(ir.defining_op(merged));
        }
    }

    /// Where other blocks than the loop's lead to `exit`, the phi's own uses join `sites`.
    fn add_phi(&mut self, ir: &mut Ir, escape: Escape, exit: Block, sites: &mut Vec<Use>) -> Value {
        let Escape { value, of, .. } = escape;
        let mut incomings: Vec<(Value, Block)> =
            ir.predecessors(exit).map(|from| (value, from)).collect();
        incomings.reverse();
        let ty = ir.type_of(value);
        let result = ir.at(InsertPoint::Start(exit)).phi(ty, &incomings);
        ir.name_after(result, value, ".lcssa");
        let op = ir.defining_op(result).unwrap_or(Op::NONE);
        for (&(_, from), index) in incomings.iter().zip(0..) {
            if !self.nest.loops().contains(of, from) && self.nest.dominators().contains(from) {
                sites.push(Use { op, index });
            }
        }
        self.added.push(op);
        result
    }
}

/// A value that is read outside its loop.
#[derive(Clone, Copy)]
struct Escape {
    value: Value,
    /// The first block in which it exists.
    home: Block,
    of: Loop,
}
