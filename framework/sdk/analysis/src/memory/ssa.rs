//! Memory as one variable in SSA form: each op that may write gives it a new state.
//!
//! Building takes one walk. A question then steps back from state to state, past the writes that
//! cannot matter to it, and gives a safe answer once it has taken a fixed number of steps.

use std::cell::OnceCell;

use phiral_views::{Block, HandleMap, Ir, Op, Region, Traits};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{AliasAnalysis, Footprint, Location, Memory, Rounds};

/// How many writes and edges one question looks at.
const MOST_STEPS: usize = 256;

/// The latest point at which what an op reads may have changed. It dominates the op, or holds it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LastWrite {
    /// Before the function began.
    Entry,
    /// At this op, or inside it.
    At(Op),
    /// On one of the ways into this block, but not in a loop that it heads.
    Before(Block),
    /// In the loop that this block heads.
    Around(Block),
}

/// An index into the nodes.
type State = u32;

enum Node {
    Entry,
    Write {
        op: Op,
        previous: State,
        /// Found when a walk first passes.
        footprint: OnceCell<Option<Footprint>>,
    },
    Merge(Block),
    /// The start of a region that need not run as a part of this op.
    Detached(Op),
}

/// A question about one read.
struct Walk {
    read: Op,
    footprint: Option<Footprint>,
    steps_left: usize,
}

impl Walk {
    /// Says whether that many steps were left.
    fn spend(&mut self, ir: &Ir, steps: usize) -> bool {
        let Some(left) = self.steps_left.checked_sub(steps) else {
            let message = format_args!(
                "this read is taken to see a write: the limit is {MOST_STEPS} writes and edges back"
            );
            ir.remark(self.read, message);
            return false;
        };
        self.steps_left = left;
        true
    }
}

/// The states of memory in one function. Like its [`AliasAnalysis`], it stays right while values
/// are replaced by equal ones and reads are erased.
pub struct MemorySsa<'a> {
    alias: &'a AliasAnalysis,
    nodes: Vec<Node>,
    /// The states before and after each op that touches memory and can be reached.
    around: HandleMap<Op, (State, State)>,
    at_end: HandleMap<Block, State>,
}

impl<'a> MemorySsa<'a> {
    /// For the ops inside `root`, apart from those in isolated ops.
    pub fn new(ir: &Ir, root: Op, alias: &'a AliasAnalysis) -> Self {
        let (around, at_end) = Default::default();
        let mut ssa = Self { alias, nodes: vec![Node::Entry], around, at_end };
        let mut pending: Vec<_> = ir.regions(root).iter().map(|&region| (region, 0)).collect();
        while let Some((region, state)) = pending.pop() {
            ssa.add_region(ir, region, state, &mut pending);
        }
        ssa
    }

    fn add(&mut self, node: Node) -> State {
        self.nodes.push(node);
        self.nodes.len() as State - 1
    }

    fn add_region(
        &mut self,
        ir: &Ir,
        region: Region,
        entry: State,
        inner: &mut Vec<(Region, State)>,
    ) {
        let order = match ir.blocks(region).nth(1) {
            None => ir.blocks(region).collect(),
            Some(_) => ir.reverse_postorder(region),
        };
        for (position, block) in order.into_iter().enumerate() {
            let ends = ir.predecessors(block).map(|from| self.at_end.get(from).copied());
            let ends = (position == 0).then_some(Some(entry)).into_iter().chain(ends);
            let agreed = ends.reduce(|first, second| first.filter(|_| first == second)).flatten();
            let mut state = agreed.unwrap_or_else(|| self.add(Node::Merge(block)));
            for op in ir.ops(block) {
                let (touches, before) = (self.alias.touches(ir, op), state);
                if touches.writes {
                    state =
                        self.add(Node::Write { op, previous: before, footprint: OnceCell::new() });
                }
                if touches.reads || touches.writes {
                    self.around.insert(op, (before, state));
                }
                if !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED) {
                    // Any write of the op may come before any point inside it.
                    let runs_in_place = ir.has(op, Traits::RECURSIVE_EFFECTS);
                    let start = if runs_in_place { state } else { self.add(Node::Detached(op)) };
                    inner.extend(ir.regions(op).iter().map(|&region| (region, start)));
                }
            }
            self.at_end.insert(block, state);
        }
    }

    fn walk_from(&self, ir: &Ir, read: Op) -> Walk {
        Walk { read, footprint: Footprint::of(ir, read, self.alias), steps_left: MOST_STEPS }
    }

    /// The state before `state`, if that is a write which cannot matter to the read.
    #[inline]
    fn pass_write(&self, ir: &Ir, state: State, walk: &mut Walk, rounds: Rounds) -> Option<State> {
        let Node::Write { op, previous, ref footprint } = self.nodes[state as usize] else {
            return None;
        };
        let is_apart = walk.footprint.as_ref().is_some_and(|read| {
            let written = footprint.get_or_init(|| Footprint::of(ir, op, self.alias));
            written.as_ref().is_some_and(|written| written.is_apart_from(read))
        });
        (walk.spend(ir, 1) && (is_apart || !self.alias.may_clobber(ir, op, walk.read, rounds)))
            .then_some(previous)
    }

    /// Which write `read` may see; none if it touches no memory or cannot be reached.
    pub fn last_write(&self, ir: &Ir, read: Op) -> Option<LastWrite> {
        let (mut state, _) = *self.around.get(read)?;
        if self.reads_only_constants(ir, read) {
            return Some(LastWrite::Entry);
        }
        let promised = unchanged_since(ir, read);
        let walk = &mut self.walk_from(ir, read);
        let found = loop {
            state = match self.nodes[state as usize] {
                Node::Entry => return Some(LastWrite::Entry),
                Node::Write { op, .. } => match self.pass_write(ir, state, walk, Rounds::Same) {
                    Some(previous) => previous,
                    None => break LastWrite::At(op),
                },
                Node::Merge(block) => match self.step_over(ir, block, state, walk) {
                    Ok(above) => above,
                    Err(found) => break found,
                },
                Node::Detached(op) => break LastWrite::At(op),
            };
        };
        let is_earlier = |&since: &Op| match found {
            LastWrite::At(op) => dominates(ir, since, op),
            LastWrite::Before(block) | LastWrite::Around(block) => {
                ir.first_op(block).is_some_and(|it| dominates(ir, since, it))
            }
            LastWrite::Entry => false,
        };
        Some(promised.filter(is_earlier).map_or(found, LastWrite::At))
    }

    /// The state after the immediate dominator of `block`, if the read sees no write since then.
    fn step_over(
        &self,
        ir: &Ir,
        block: Block,
        merged: State,
        walk: &mut Walk,
    ) -> Result<State, LastWrite> {
        let tree = ir.dominators(ir.region_of(block).ok_or(LastWrite::Around(block))?);
        let dominator = tree.parent(block).ok_or(LastWrite::Around(block))?;
        let above = *self.at_end.get(dominator).ok_or(LastWrite::Around(block))?;
        let (latches, entries): (Vec<Block>, Vec<Block>) = ir
            .predecessors(block)
            .take(walk.steps_left + 1)
            .partition(|&from| tree.dominates(block, from));
        if !walk.spend(ir, latches.len() + entries.len()) {
            return Err(LastWrite::Around(block));
        }
        let sides = [
            (latches, merged, LastWrite::Around(block)),
            (entries, above, LastWrite::Before(block)),
        ];
        for (sources, goal, found) in sides {
            let starts =
                sources.into_iter().filter_map(|from| self.at_end.get(from).copied()).collect();
            if !self.is_clear(ir, starts, (goal, dominator), Rounds::After(dominator), walk) {
                return Err(found);
            }
        }
        Ok(above)
    }

    /// Whether what `read` reads is still as it was just after `earlier`, which touches memory and
    /// dominates it.
    pub fn is_unchanged(&self, ir: &Ir, earlier: Op, read: Op) -> bool {
        let (Some(&(_, goal)), Some(&(start, _)), Some(block)) =
            (self.around.get(earlier), self.around.get(read), ir.block_of(earlier))
        else {
            return false;
        };
        start == goal
            || self.reads_only_constants(ir, read)
            || unchanged_since(ir, read)
                .is_some_and(|it| it == earlier || dominates(ir, it, earlier))
            || self.is_clear(
                ir,
                smallvec![start],
                (goal, block),
                Rounds::Same,
                &mut self.walk_from(ir, read),
            )
    }

    /// Whether no write on any path from `goal` to one of the `pending` states matters to the read.
    /// No such path passes through `goal_block`.
    fn is_clear(
        &self,
        ir: &Ir,
        mut pending: SmallVec<[State; 8]>,
        (goal, goal_block): (State, Block),
        mut rounds: Rounds,
        walk: &mut Walk,
    ) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(state) = pending.pop() {
            if state == goal || rounds != Rounds::Same && !seen.insert(state) {
                continue;
            }
            match self.nodes[state as usize] {
                Node::Write { .. }
                    if let Some(previous) = self.pass_write(ir, state, walk, rounds) =>
                {
                    pending.push(previous);
                }
                Node::Merge(block) if ir.previous_block(block).is_some() => {
                    rounds = Rounds::After(goal_block);
                    seen.insert(state);
                    for from in ir.predecessors(block) {
                        if !walk.spend(ir, 1) {
                            return false;
                        }
                        pending.extend(self.at_end.get(from).copied());
                    }
                }
                _ => return false,
            }
        }
        true
    }

    fn reads_only_constants(&self, ir: &Ir, read: Op) -> bool {
        let behavior = self.alias.behavior(ir, read);
        !(behavior.shared | behavior.hidden | behavior.anywhere).reads
            && self.alias.locations(ir, read).iter().all(Location::is_constant)
    }
}

fn unchanged_since(ir: &Ir, read: Op) -> Option<Op> {
    ir.op_interface::<dyn Memory>(read)?.unchanged_since(ir, read)
}

fn dominates(ir: &Ir, first: Op, second: Op) -> bool {
    let region = |op| ir.region_of(ir.block_of(op)?);
    let common = region(first).filter(|&it| Some(it) == region(second));
    common.is_some_and(|it| ir.dominators(it).op_dominates(ir, first, second))
}
