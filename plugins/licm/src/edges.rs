//! The blocks on the edges of a natural loop, made when they are first needed: the one from which
//! it is entered, and those that only its exits lead to.

use phiral_sdk::control_flow::is_jump;
use phiral_sdk::{Block, HandleMap, InsertPoint, Ir, Label, Loop, Loops, Op, OpSpec, Use, Value};
use rustc_hash::FxHashMap;

pub(crate) struct Preheaders<'a> {
    loops: &'a Loops,
    /// The edges into each loop that has a preheader, or can get one.
    entering: HandleMap<Loop, Vec<Use>>,
    ends: HandleMap<Loop, Op>,
}

impl<'a> Preheaders<'a> {
    pub(crate) fn new(ir: &Ir, loops: &'a Loops) -> Self {
        let (mut entering, mut branches) = (HandleMap::default(), FxHashMap::default());
        for each in loops.iter() {
            let header = loops.header(each);
            let edges = ir.block_uses(header).take_while(|site| !ir.is_phi(site.op));
            let is_outside =
                |edge: &Use| ir.block_of(edge.op).is_some_and(|it| !loops.contains(each, it));
            let edges: Vec<Use> = edges.filter(is_outside).collect();
            let mut can_redirect = |edge: &Use| {
                let ranges =
                    branches.entry(edge.op).or_insert_with(|| ir.successor_operands(edge.op));
                ranges[edge.index as usize].is_some() && ir.can_jump(edge.op)
            };
            if !edges.is_empty() && edges.iter().all(&mut can_redirect) {
                entering.insert(each, edges);
            }
        }
        Self { loops, entering, ends: HandleMap::default() }
    }

    pub(crate) fn is_possible(&self, of: Loop) -> bool {
        self.entering.get(of).is_some()
    }

    /// If the loop can get a preheader, an op by whose end all that may precede that has happened.
    pub(crate) fn entrance(&self, ir: &Ir, of: Loop) -> Option<Op> {
        match &self.entering.get(of)?[..] {
            [only] => Some(only.op),
            _ => ir.first_op(self.loops.header(of)),
        }
    }

    /// The jump that ends the preheader.
    pub(crate) fn end_of(&mut self, ir: &mut Ir, of: Loop) -> Option<Op> {
        if self.ends.get(of).is_none() {
            let end = match &self.entering.get(of)?[..] {
                [only] if is_jump(ir, only.op) => only.op,
                edges => insert_before(ir, self.loops.header(of), edges, ".preheader")?,
            };
            self.ends.insert(of, end);
        }
        self.ends.get(of).copied()
    }
}

/// The ways out of one loop.
#[derive(Default)]
pub(crate) struct Exits {
    /// The blocks that only the loop leads to.
    dedicated: Vec<Block>,
    /// The edges to any other block.
    shared: Vec<Use>,
}

impl Exits {
    /// None unless each leads to a block of its own that `has_room`, or can be made to.
    pub(crate) fn new(
        ir: &Ir,
        loops: &Loops,
        of: Loop,
        has_room: impl Fn(Block) -> bool,
    ) -> Option<Self> {
        let (mut exits, mut is_dedicated) = (Self::default(), FxHashMap::default());
        for op in loops.blocks(of).iter().filter_map(|&block| ir.last_op(block)) {
            let mut ranges = None;
            for (&to, index) in ir.block_refs(op).iter().zip(0..) {
                if loops.contains(of, to) {
                    continue;
                }
                let is_dedicated = *is_dedicated.entry(to).or_insert_with(|| {
                    let is_own =
                        ir.predecessors(to).all(|from| loops.contains(of, from)) && has_room(to);
                    exits.dedicated.extend(is_own.then_some(to));
                    is_own
                });
                if !is_dedicated {
                    let ranges = ranges.get_or_insert_with(|| ir.successor_operands(op));
                    ranges[index as usize].as_ref().filter(|_| ir.can_jump(op))?;
                    exits.shared.push(Use { op, index });
                }
            }
        }
        Some(exits)
    }

    /// Gives the shared edges blocks of their own, wherever they lead by now, and returns all.
    pub(crate) fn make_blocks(&self, ir: &mut Ir) -> Option<Vec<Block>> {
        let (mut targets, mut edges) = (Vec::new(), FxHashMap::<Block, Vec<Use>>::default());
        for &edge in &self.shared {
            let to = ir.block_refs(edge.op)[edge.index as usize];
            targets.extend((!edges.contains_key(&to)).then_some(to));
            edges.entry(to).or_default().push(edge);
        }
        let mut blocks = self.dedicated.clone();
        for to in targets {
            let jump = insert_before(ir, to, &edges[&to], ".exit")?;
            blocks.extend(ir.block_of(jump));
        }
        Some(blocks)
    }
}

/// Leads `edges` to `target` through a new block, and returns the jump that ends it.
fn insert_before(ir: &mut Ir, target: Block, edges: &[Use], suffix: &str) -> Option<Op> {
    let (region, between) = (ir.region_of(target)?, ir.create_block());
    ir.move_block(between, region, Some(target));
    if let Label::Text(text) = ir.block_label(target) {
        let label = [text, suffix.as_bytes()].concat();
        ir.set_block_label(between, Label::Text(&label));
    }
    let types: Vec<_> = ir.types_of(ir.arguments(target));
    let arguments: Vec<Value> = types.into_iter().map(|ty| ir.add_argument(between, ty)).collect();
    let Some(jump) = ir.jump(edges[0].op, between, target, &arguments) else {
        ir.erase_block(between);
        return None;
    };
    let sources: rustc_hash::FxHashSet<Block> =
        edges.iter().filter_map(|it| ir.block_of(it.op)).collect();
    edges.iter().rev().for_each(|edge| ir.set_block_ref(edge.op, edge.index as usize, between));
    for phi in ir.phis(target).collect::<Vec<_>>() {
        let (moved, mut kept): (Vec<_>, Vec<_>) =
            ir.incomings(phi).partition(|it| sources.contains(&it.1));
        let (values, blocks): (Vec<Value>, Vec<Block>) = moved.into_iter().unzip();
        let mut value = values[0];
        if values.iter().any(|&other| other != value) {
            let (result, types) = (ir.result(phi), [ir.type_of(value)]);
            let spec =
                OpSpec::new(ir.op_name(phi)).operands(&values).blocks(&blocks).results(&types);
            value = ir.at(InsertPoint::Before(jump)).create_value(spec);
            ir.name_after(value, result, ".merged");
        }
        kept.insert(0, (value, between));
        ir.set_incomings(phi, &kept);
    }
    Some(jump)
}
