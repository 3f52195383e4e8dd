//! [`LoopNest`]: the ways into, round and out of every loop, found in one walk.

use std::cell::OnceCell;
use std::rc::Rc;

use phiral_ll::prelude::*;
use phiral_sdk::{Block, DominatorTree, Handle, HandleSet, Ir, Loop, Loops, Op, Region, Value};
use smallvec::SmallVec;

/// Whether any edge of `region` leads backwards in the written order. If none does there is no
/// loop, and this finds that out without a dominator tree.
pub fn may_have_loops(ir: &Ir, region: Region) -> bool {
    let mut seen = HandleSet::default();
    ir.blocks(region).any(|block| {
        seen.insert(block);
        ir.successors(block).iter().any(|&to| seen.contains(to))
    })
}

/// The loops of a function. It holds until a block or an edge changes.
#[derive(Debug)]
pub struct LoopNest {
    region: Region,
    dominators: Rc<DominatorTree>,
    loops: Rc<Loops>,
    shapes: Vec<Shape>,
    pub(crate) is_reducible: OnceCell<bool>,
}

#[derive(Debug)]
struct Shape {
    entering: Option<Block>,
    preheader: Option<Block>,
    latch: Option<Block>,
    exits: SmallVec<[(Block, Block); 2]>,
}

impl LoopNest {
    /// Surveys `region`, which is the body of a function.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let (dominators, loops) = (ir.dominators(region), ir.loops(region));
        let shape = |of| {
            let entering = loops.entering_block(ir, of);
            let preheader = entering.filter(|&block| only_jumps(ir, block));
            Shape { entering, preheader, latch: loops.latch(ir, of), exits: SmallVec::new() }
        };
        let mut shapes: Vec<Shape> = loops.iter().map(shape).collect();
        for innermost in loops.iter() {
            for &from in loops.own_blocks(innermost) {
                for &to in ir.successors(from) {
                    let around = std::iter::successors(Some(innermost), |&of| loops.parent(of));
                    for left in around.take_while(|&of| !loops.contains(of, to)) {
                        shapes[left.index()].exits.push((from, to));
                    }
                }
            }
        }
        for Shape { exits, .. } in shapes.iter_mut().filter(|shape| shape.exits.len() > 1) {
            exits.sort_by_cached_key(|&(from, to)| [from, to].map(|end| dominators.position(end)));
            exits.dedup();
        }
        Self { region, dominators, loops, shapes, is_reducible: OnceCell::new() }
    }

    /// The body of the function.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The function's dominator tree.
    pub fn dominators(&self) -> &DominatorTree {
        &self.dominators
    }

    /// The function's loops.
    pub fn loops(&self) -> &Loops {
        &self.loops
    }

    /// The only block outside the loop that branches to its header.
    pub fn entering_block(&self, of: Loop) -> Option<Block> {
        self.shapes[of.index()].entering
    }

    /// The entering block, if it ends in a plain jump.
    pub fn preheader(&self, of: Loop) -> Option<Block> {
        self.shapes[of.index()].preheader
    }

    /// The only block inside the loop that branches to its header.
    pub fn latch(&self, of: Loop) -> Option<Block> {
        self.shapes[of.index()].latch
    }

    /// The distinct edges that leave the loop, as (inside, outside), dominating ones first.
    pub fn exit_edges(&self, of: Loop) -> &[(Block, Block)] {
        &self.shapes[of.index()].exits
    }

    /// Whether every iteration that goes round passes `block`.
    pub fn is_on_every_round(&self, of: Loop, block: Block) -> bool {
        self.latch(of).is_some_and(|latch| self.dominators.dominates(block, latch))
    }

    /// The loop whose header holds `phi`, the value that enters it and the value that comes
    /// round; none unless there is exactly one of each.
    pub fn carried_values(&self, ir: &Ir, phi: Op) -> Option<(Loop, Value, Value)> {
        let header = ir.block_of(phi)?;
        let of = self.loops.innermost(header).filter(|&of| self.loops.header(of) == header)?;
        let mut found = [None; 2];
        for (value, from) in ir.incomings(phi) {
            if *found[usize::from(self.loops.contains(of, from))].get_or_insert(value) != value {
                return None;
            }
        }
        Some((of, found[0]?, found[1]?))
    }

    /// Whether `op`, which is no phi, may read `value` without breaking dominance or LCSSA form.
    pub fn is_usable_at(&self, ir: &Ir, value: Value, op: Op) -> bool {
        let home = ir.defining_block(value).and_then(|block| self.loops.innermost(block));
        self.dominators.is_available_at(ir, value, op)
            && home.is_none_or(|of| ir.block_of(op).is_some_and(|at| self.loops.contains(of, at)))
    }
}

pub(crate) fn only_jumps(ir: &Ir, block: Block) -> bool {
    let branch = ir.last_op(block).and_then(|op| ir.view::<BranchOp>(op));
    branch.is_some_and(|branch| branch.condition(ir).is_none())
}
