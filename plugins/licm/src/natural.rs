//! Hoisting out of the natural loops of a region.
//!
//! One walk from the entry plans the outermost loop that each op can leave, so that it moves once
//! however deep the nest is, and only the loops that lose an op get a preheader.

use phiral_sdk::memory::LastWrite;
use phiral_sdk::{Block, HandleMap, HandleSet, InsertPoint, Ir, Loop, Loops, Op, Region, Value};

use crate::edges::Preheaders;
use crate::mobility::{Mobility, completes, inputs, mobility};
use crate::reads::{Reads, drop_promises};
use crate::sure::sure_ops;

struct Move {
    op: Op,
    out_of: Loop,
    keeps_promises: bool,
}

/// Returns how many ops left a loop.
pub(crate) fn hoist(ir: &mut Ir, region: Region, reads: &Reads) -> usize {
    let loops = ir.loops(region);
    if loops.iter().len() == 0 {
        return 0;
    }
    let mut preheaders = Preheaders::new(ir, &loops);
    let (nest, sure, left) = Default::default();
    let planner = Planner { ir, loops: &loops, preheaders: &preheaders, reads, nest, sure, left };
    let moves = planner.plan(region);
    for &Move { op, out_of, keeps_promises } in &moves {
        if let Some(end) = preheaders.end_of(ir, out_of) {
            ir.move_op(op, InsertPoint::Before(end));
            if !keeps_promises {
                drop_promises(ir, op);
            }
        }
    }
    moves.len()
}

struct Planner<'a> {
    ir: &'a Ir,
    loops: &'a Loops,
    preheaders: &'a Preheaders<'a>,
    reads: &'a Reads,
    /// The loops around the current block, the outermost first.
    nest: Vec<Loop>,
    sure: HandleMap<Loop, HandleSet<Op>>,
    left: HandleMap<Op, Loop>,
}

impl Planner<'_> {
    fn plan(mut self, region: Region) -> Vec<Move> {
        let (ir, alias, mut moves) = (self.ir, &self.reads.alias, Vec::new());
        for block in ir.reverse_postorder(region) {
            let Some(innermost) = self.loops.innermost(block) else { continue };
            self.update_nest(innermost);
            // Whether an op that leaves the function here would find all as before the loop.
            let mut is_untouched = self.loops.header(innermost) == block;
            for op in ir.ops(block) {
                match self.find_move(op, region, is_untouched) {
                    Some(found) => {
                        self.left.insert(op, found.out_of);
                        moves.push(found);
                    }
                    None if is_untouched => {
                        is_untouched = !alias.touches(ir, op).writes && completes(ir, op, alias);
                    }
                    None => {}
                }
            }
        }
        moves
    }

    fn find_move(&mut self, op: Op, region: Region, is_untouched: bool) -> Option<Move> {
        let mobility = mobility(self.ir, op, &self.reads.alias)?;
        let depths = inputs(self.ir, op).into_iter().map(|value| self.depth_of(value));
        let (first, last) = (depths.max().unwrap_or(0), self.nest.len() - 1);
        let outermost = match mobility {
            _ if first > last => return None,
            Mobility::Anywhere => first,
            Mobility::WhereSureToRun if self.is_sure(op) => last,
            Mobility::Guard if is_untouched => last,
            Mobility::Read => return self.move_read(op, region, first),
            _ => return None,
        };
        let &out_of = self.nest[outermost..].iter().find(|&&it| self.preheaders.is_possible(it))?;
        if mobility == Mobility::Guard {
            self.reads.note_move();
        }
        Some(Move { op, out_of, keeps_promises: true })
    }

    fn move_read(&mut self, op: Op, region: Region, first: usize) -> Option<Move> {
        let (ir, loops) = (self.ir, self.loops);
        let written_in = match self.reads.last_write(ir, op)? {
            LastWrite::Entry => None,
            LastWrite::At(write) => loops.innermost(ir.block_of(write)?),
            LastWrite::Around(header) => loops.innermost(header),
            LastWrite::Before(block) => loops
                .innermost(block)
                .and_then(|it| if loops.header(it) == block { loops.parent(it) } else { Some(it) }),
        };
        let first = first.max(self.depth(written_in));
        let is_sure = first < self.nest.len() && self.is_sure(op);
        // Where it is sure to run it keeps its promises, so it goes no further in one round.
        let choices = &self.nest[if is_sure { self.nest.len() - 1 } else { first }..];
        let is_safe = |of: Loop| {
            let at = self.preheaders.entrance(ir, of);
            at.is_some_and(|at| self.reads.is_safe_at(ir, op, at, |it| !loops.contains(of, it)))
        };
        let possible = choices.iter().copied().filter(|&it| self.preheaders.is_possible(it));
        // Only the outermost and the innermost are tried, so that a deep nest costs no more.
        let out_of = possible
            .clone()
            .take(1)
            .chain(possible.rev().take(1))
            .find(|&it| is_sure || is_safe(it))?;
        let before = ir.dominators(region).parent(loops.header(out_of))?;
        self.reads.note_move();
        Some(Move {
            op,
            out_of,
            keeps_promises: is_sure && self.reads.keeps_scopes(ir, op, before),
        })
    }

    /// Whether `op` runs whenever its innermost loop is entered.
    fn is_sure(&mut self, op: Op) -> bool {
        let of = self.nest[self.nest.len() - 1];
        let find = || sure_ops(self.ir, self.loops, of, &self.reads.alias);
        self.sure.slot(of).get_or_insert_with(find).contains(op)
    }

    /// How many loops of the nest hold the definition of `value`, once the planned moves are made.
    fn depth_of(&self, value: Value) -> usize {
        let innermost = |block: Block| self.loops.innermost(block);
        self.depth(match self.ir.defining_op(value).and_then(|definer| self.left.get(definer)) {
            Some(&out_of) => self.loops.parent(out_of),
            None => self.ir.defining_block(value).and_then(innermost),
        })
    }

    fn depth(&self, home: Option<Loop>) -> usize {
        home.map_or(0, |home| self.nest.partition_point(|&it| self.loops.encloses(it, home)))
    }

    fn update_nest(&mut self, innermost: Loop) {
        let (loops, kept) = (self.loops, self.depth(Some(innermost)));
        self.nest.truncate(kept);
        let around = std::iter::successors(Some(innermost), |&inner| loops.parent(inner));
        self.nest.extend(around.take(loops.depth(innermost) - kept));
        self.nest[kept..].reverse();
    }
}
