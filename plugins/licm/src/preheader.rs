//! The one block from which a natural loop is entered, made when it is first needed.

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

    /// The jump that ends the preheader.
    pub(crate) fn end_of(&mut self, ir: &mut Ir, of: Loop) -> Option<Op> {
        if self.ends.get(of).is_none() {
            let end = match &self.entering.get(of)?[..] {
                [only] if is_jump(ir, only.op) => only.op,
                edges => insert_before(ir, self.loops.header(of), edges)?,
            };
            self.ends.insert(of, end);
        }
        self.ends.get(of).copied()
    }
}

/// Leads `edges` to `header` through a new block, and returns the jump that ends it.
fn insert_before(ir: &mut Ir, header: Block, edges: &[Use]) -> Option<Op> {
    let (region, preheader) = (ir.region_of(header)?, ir.create_block());
    ir.move_block(preheader, region, Some(header));
    if let Label::Text(text) = ir.block_label(header) {
        let label = [text, b".preheader"].concat();
        ir.set_block_label(preheader, Label::Text(&label));
    }
    let types: Vec<_> = ir.arguments(header).iter().map(|&it| ir.type_of(it)).collect();
    let arguments: Vec<Value> =
        types.into_iter().map(|ty| ir.add_argument(preheader, ty)).collect();
    let Some(jump) = ir.jump(edges[0].op, preheader, header, &arguments) else {
        ir.erase_block(preheader);
        return None;
    };
    let sources: rustc_hash::FxHashSet<Block> =
        edges.iter().filter_map(|it| ir.block_of(it.op)).collect();
    edges.iter().rev().for_each(|edge| ir.set_block_ref(edge.op, edge.index as usize, preheader));
    for phi in ir.phis(header).collect::<Vec<_>>() {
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
        kept.insert(0, (value, preheader));
        ir.set_incomings(phi, &kept);
    }
    Some(jump)
}
