//! Putting a variable into SSA form, in any dialect.
//!
//! A question walks only the variable's own definitions and merge points, never the blocks
//! between them. Phis are planned first and built afterwards, so a redundant one never exists.

mod builder;
mod frontier;
mod merge_points;
mod small_frontier;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use builder::{DialectPhis, PhiBuilder};
use frontier::{Frontier, Source};
pub use merge_points::MergePoints;
use phiral_views::redundant_phis::{Input, PhiGraph};
use small_frontier::SmallFrontier;

use phiral_views::{Block, Ir, Op, Origin, Type, Use, Value};

/// One variable with several definitions. It tells which value the variable has in any block,
/// and adds the phis, or block arguments, that this takes.
///
/// ```no_run
/// # use phiral_sdk::*;
/// /// Lets every reader of `original` see `copy` on the paths where that came later.
/// fn repair(ir: &mut Ir, body: Region, original: Value, copy: Value) {
///     let merges = MergePoints::new(ir, body);
///     let mut variable = SsaUpdater::new(&merges, ir.type_of(original));
///     for value in [original, copy] {
///         variable.define(ir.defining_block(value).unwrap(), value);
///     }
///     for site in ir.uses(original).collect::<Vec<_>>() {
///         variable.rewrite_use(ir, site);
///     }
/// }
/// ```
///
/// It remembers the values that it was given and that it made, so erase none of them until the
/// last question is asked. Blocks that the entry does not reach pass no value on.
pub struct SsaUpdater<'a, B = DialectPhis> {
    merges: &'a MergePoints,
    builder: B,
    ty: Type,
    definitions: FxHashMap<Block, Value>,
    /// None until the first question.
    sources: Option<Sources<'a>>,
    /// The value at the start of each merge point that a question has reached.
    merged: FxHashMap<Block, Value>,
    undefined: Option<Value>,
    inserted: Vec<Value>,
}

enum Sources<'a> {
    Small(SmallFrontier<'a>),
    Any(Frontier),
}

/// The phis that one question may need.
#[derive(Default)]
struct Plan {
    blocks: SmallVec<[Block; 4]>,
    indices: FxHashMap<Block, u32>,
    /// An input of `None` is the undefined value.
    graph: PhiGraph<Option<Value>>,
}

impl<'a> SsaUpdater<'a> {
    /// A variable of type `ty` with no definition yet. This takes constant time.
    pub fn new(merges: &'a MergePoints, ty: Type) -> Self {
        Self::with_builder(merges, ty, DialectPhis)
    }
}

impl<'a, B: PhiBuilder> SsaUpdater<'a, B> {
    /// Like [`new`](SsaUpdater::new), but `builder` makes the phis and the undefined value.
    pub fn with_builder(merges: &'a MergePoints, ty: Type, builder: B) -> Self {
        Self {
            merges,
            builder,
            ty,
            definitions: FxHashMap::default(),
            sources: None,
            merged: FxHashMap::default(),
            undefined: None,
            inserted: Vec::new(),
        }
    }

    /// Says that the variable holds `value` at the end of `block`. Give every definition before
    /// asking: one that comes later makes the updater forget its earlier answers.
    pub fn define(&mut self, block: Block, value: Value) {
        self.definitions.insert(block, value);
        if self.sources.take().is_some() {
            self.merged = FxHashMap::default();
        }
    }

    /// What [`define`](Self::define) last said of `block`.
    pub fn definition(&self, block: Block) -> Option<Value> {
        self.definitions.get(&block).copied()
    }

    /// The value on entering `block`, before any definition in it.
    pub fn value_at_start(&mut self, ir: &mut Ir, block: Block) -> Value {
        let source = match (self.merges, self.sources()) {
            (merges, Sources::Small(frontier)) => frontier.source_at_start(merges, block),
            (merges, Sources::Any(frontier)) => frontier.source_at_start(merges, block),
        };
        self.value_of(ir, source)
    }

    /// The value on leaving `block`.
    pub fn value_at_end(&mut self, ir: &mut Ir, block: Block) -> Value {
        self.definition(block).unwrap_or_else(|| self.value_at_start(ir, block))
    }

    /// Points `site` at the value that the variable has there. The definition of the reader's own
    /// block counts only if it is an argument of that block, or made by an earlier op in it.
    pub fn rewrite_use(&mut self, ir: &mut Ir, site: Use) {
        let Some(block) = ir.use_block(site) else { return };
        let value = match self.definition(block) {
            Some(value) if ir.is_phi(site.op) || is_made_before(ir, value, site.op) => value,
            _ => self.value_at_start(ir, block),
        };
        ir.set_use(site, value);
    }

    /// The results of the phis, or the block arguments, that it has added.
    pub fn inserted(&self) -> &[Value] {
        &self.inserted
    }

    #[inline]
    fn sources(&mut self) -> &mut Sources<'a> {
        self.sources.get_or_insert_with(|| {
            let defining = self.definitions.keys().filter_map(|&block| self.merges.position(block));
            match &self.merges.small {
                Some(region) => Sources::Small(region.frontier_of(defining)),
                None => Sources::Any(Frontier::new(self.merges, defining)),
            }
        })
    }

    fn source_at_end(&mut self, block: Block) -> Source {
        match (self.merges, self.sources()) {
            (merges, Sources::Small(frontier)) => frontier.source_at_end(merges, block),
            (merges, Sources::Any(frontier)) => frontier.source_at_end(merges, block),
        }
    }

    fn value_of(&mut self, ir: &mut Ir, source: Source) -> Value {
        match source {
            Source::Undefined => self.undefined(ir),
            Source::Definition(block) => self.definitions[&block],
            Source::Merge(block) => {
                if !self.merged.contains_key(&block) {
                    let plan = self.plan(ir, block);
                    self.build(ir, &plan);
                }
                self.merged[&block]
            }
        }
    }

    fn undefined(&mut self, ir: &mut Ir) -> Value {
        let make = || self.builder.undefined(ir, self.ty, self.merges.entry());
        *self.undefined.get_or_insert_with(make)
    }

    /// Finds the merge points that feed `first` and have no value yet.
    fn plan(&mut self, ir: &Ir, first: Block) -> Plan {
        let mut plan = Plan::default();
        plan.index_of(first);
        while let Some(&block) = plan.blocks.get(plan.graph.len()) {
            if block == self.merges.entry() {
                plan.graph.push_input(Input::Leaf(None));
            }
            let merges = self.merges;
            for from in ir.predecessors(block).filter(|&from| merges.reaches(from)) {
                let input = match self.source_at_end(from) {
                    Source::Undefined => Input::Leaf(None),
                    Source::Definition(block) => Input::Leaf(self.definition(block)),
                    Source::Merge(block) => match self.merged.get(&block) {
                        Some(&value) => Input::Leaf(Some(value)),
                        None => Input::Phi(plan.index_of(block)),
                    },
                };
                let is_undefined = input == Input::Leaf(self.undefined);
                plan.graph.push_input(if is_undefined { Input::Leaf(None) } else { input });
            }
            plan.graph.finish_phi();
        }
        plan
    }

    fn build(&mut self, ir: &mut Ir, plan: &Plan) {
        let stand_ins = plan.graph.stand_ins();
        let mut built = SmallVec::<[_; 4]>::new();
        for ((&block, &stand_in), index) in plan.blocks.iter().zip(&stand_ins).zip(0..) {
            if stand_in == Input::Phi(index) {
                let phi = self.builder.create(ir, self.ty, block);
                self.merged.insert(block, phi);
                built.push((block, phi));
            }
        }
        for (&block, &stand_in) in plan.blocks.iter().zip(&stand_ins) {
            let value = match stand_in {
                Input::Phi(index) => self.merged[&plan.blocks[index as usize]],
                Input::Leaf(value) => value.unwrap_or_else(|| self.undefined(ir)),
            };
            self.merged.insert(block, value);
        }
        let mut incomings = SmallVec::<[_; 8]>::new();
        for (block, phi) in built {
            incomings.clear();
            incomings.extend(ir.predecessors(block).map(|from| (phi, from)));
            for (value, from) in &mut incomings {
                let source = self.source_at_end(*from);
                *value = self.value_of(ir, source);
            }
            self.builder.fill(ir, phi, &incomings);
            self.inserted.push(phi);
        }
    }
}

impl Plan {
    fn index_of(&mut self, block: Block) -> u32 {
        *self.indices.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() as u32 - 1
        })
    }
}

fn is_made_before(ir: &Ir, value: Value, op: Op) -> bool {
    match ir.origin(value) {
        Origin::Result(definer) => ir.precedes(definer, op),
        Origin::Argument(block) => ir.block_of(op) == Some(block),
        _ => false,
    }
}
