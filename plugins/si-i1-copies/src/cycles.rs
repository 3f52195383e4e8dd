//! Finds the values that are defined in a cycle and read after it.
//!
//! Lanes leave a loop at different times, and each must take along the bit of its own last round,
//! so such a value is merged into what the earlier rounds left. Natural loops are too coarse to
//! tell, since cycles that share a header count as one. Instead the search widens from the defining
//! block to each of its post-dominators in turn, where lanes meet again, until it has covered
//! every reader or has come back to its start.

use phiral_sdk::{Block, Ir, Loop, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::Flow;

/// The blocks that the start reaches without going past one of its post-dominators.
#[derive(Clone, Copy)]
struct Level {
    /// That post-dominator; none for the function's exit.
    limit: Option<Block>,
    /// The nearest block that dominates them all.
    dominator: Block,
}

struct Search {
    start: Block,
    /// The first holds only the start.
    levels: Vec<Level>,
    /// The first level of each block.
    reached: FxHashMap<Block, usize>,
    /// The first level in which control comes back to the start.
    cycle: Option<usize>,
}

impl Search {
    fn new(start: Block) -> Self {
        let levels = vec![Level { limit: Some(start), dominator: start }];
        Self { start, levels, reached: FxHashMap::from_iter([(start, 0)]), cycle: None }
    }

    /// Searches as far as `index`, which is at most one past a level that has a limit.
    fn level(&mut self, ir: &Ir, flow: &Flow, index: usize) -> Level {
        if let Some(&known) = self.levels.get(index) {
            return known;
        }
        let Level { limit: passed, mut dominator } = self.levels[index - 1];
        let limit = passed.and_then(|passed| flow.post_dominators.parent(passed));
        let mut pending: Vec<Block> = passed.into_iter().collect();
        while let Some(block) = pending.pop() {
            for &next in ir.successors(block) {
                if next == self.start {
                    self.cycle.get_or_insert(index);
                } else if let std::collections::hash_map::Entry::Vacant(new) =
                    self.reached.entry(next)
                {
                    new.insert(index);
                    dominator =
                        flow.dominators.common_dominator(dominator, next).unwrap_or(dominator);
                    pending.extend((Some(next) != limit).then_some(next));
                }
            }
        }
        self.levels.push(Level { limit, dominator });
        Level { limit, dominator }
    }

    /// The first level whose limit is `enough`, or that is the first with a cycle if that will do.
    fn widen(
        &mut self,
        ir: &Ir,
        flow: &Flow,
        stops_at_cycle: bool,
        enough: impl Fn(Block) -> bool,
    ) -> usize {
        let mut index = 0;
        loop {
            let is_enough = self.level(ir, flow, index).limit.is_none_or(&enough);
            if is_enough || stops_at_cycle && self.cycle == Some(index) {
                return index;
            }
            index += 1;
        }
    }
}

pub(crate) struct Cycles<'a> {
    flow: &'a Flow,
    /// By their start. Values of one block, or of one plain loop, share a search.
    searches: FxHashMap<Block, Search>,
    /// How many blocks those have reached in all.
    size: usize,
}

impl<'a> Cycles<'a> {
    pub(crate) fn new(flow: &'a Flow) -> Self {
        Self { flow, searches: FxHashMap::default(), size: 0 }
    }

    /// If `value` is read after a cycle through `block`, which defines it: the blocks before that
    /// cycle, and before the blocks `writers`, at whose end its mask holds nothing yet.
    pub(crate) fn entries(
        &mut self,
        ir: &Ir,
        block: Block,
        value: Value,
        writers: &[Block],
    ) -> Option<Vec<Block>> {
        let flow = self.flow;
        if flow.runs_once(block) {
            return None;
        }
        if self.size > 4 * flow.dominators.preorder().len() {
            *self = Self::new(flow);
        }
        let start = flow.bottom_of_loop(block).unwrap_or(block);
        let search = self.searches.entry(start).or_insert_with(|| Search::new(start));
        let size_before = search.reached.len();
        let level = level_for(ir, flow, search, block, value);
        self.size += search.reached.len() - size_before;
        level.map(|level| entries_of(flow, search, level, writers))
    }
}

fn level_for(
    ir: &Ir,
    flow: &Flow,
    search: &mut Search,
    block: Block,
    value: Value,
) -> Option<usize> {
    let tree = &flow.post_dominators;
    // A subtree is a run of the preorder, so the two ends speak for all readers.
    let readers = || ir.uses(value).filter_map(|site| ir.block_of(site.op));
    let position = |reader: &Block| tree.position(*reader);
    let ends = [readers().min_by_key(position)?, readers().max_by_key(position)?];
    let covering =
        search.widen(ir, flow, true, |limit| ends.iter().all(|&end| tree.dominates(limit, end)));
    let innermost = search.cycle.filter(|&cycle| cycle <= covering);

    // A reader may be several loops further out, when no phi at each exit hands the value on.
    let places =
        ir.uses(value).filter(|site| !ir.is_debug(site.op)).filter_map(|site| ir.use_block(site));
    let past =
        |left: Loop| search.widen(ir, flow, false, |limit| !flow.loops.contains(left, limit));
    innermost.max(flow.divergent_loop_left(block, places).map(past))
}

fn entries_of(flow: &Flow, search: &Search, level: usize, writers: &[Block]) -> Vec<Block> {
    let above = |top, &writer| flow.dominators.common_dominator(top, writer).unwrap_or(top);
    let top = writers.iter().fold(search.levels[level].dominator, above);
    let writers: FxHashSet<Block> = writers.iter().copied().collect();
    let is_inside = |block: &Block| {
        writers.contains(block) || search.reached.get(block).is_some_and(|&first| first <= level)
    };
    if is_inside(&top) {
        flow.predecessors(top).filter(|block| !is_inside(block)).collect()
    } else {
        vec![top]
    }
}
