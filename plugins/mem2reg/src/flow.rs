//! What all slots of a function share about its control flow, and how their phis are built.

use phiral_ll::prelude::*;
use phiral_sdk::{
    Block, HandleMap, HandleSet, InsertPoint, Ir, Op, OpSpec, PhiBuilder, Region, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The orders in which LLVM lists a new phi's incomings and numbers a slot's phis. Following them
/// lets the two outputs be compared.
pub(crate) struct Orders {
    /// When a depth-first search from the entry takes each edge.
    edges: FxHashMap<(Block, Block), u32>,
    written: HandleMap<Block, u32>,
}

impl Orders {
    pub(crate) fn new(ir: &Ir, body: Region) -> Self {
        let mut written = HandleMap::default();
        for (block, position) in ir.blocks(body).zip(0..) {
            written.insert(block, position);
        }
        let (mut edges, mut seen) = (FxHashMap::default(), HandleSet::default());
        edges.reserve(ir.blocks(body).count() * 3 / 2);
        let mut pending: Vec<(Block, Block)> = Vec::with_capacity(32);
        pending.extend(ir.entry_block(body).map(|entry| (entry, entry)));
        while let Some((from, to)) = pending.pop() {
            let time = edges.len() as u32;
            edges.entry((from, to)).or_insert(time);
            if seen.insert(to) {
                pending.extend(ir.successors(to).iter().rev().map(|&next| (to, next)));
            }
        }
        Self { edges, written }
    }

    /// Calls the phis of the slot `x` by the names `x.0`, `x.1` and so on.
    pub(crate) fn name_phis(&self, ir: &mut Ir, phis: &mut [Op], slot: Value) {
        phis.sort_by_key(|&phi| ir.block_of(phi).and_then(|block| self.written.get(block)));
        for (version, &phi) in phis.iter().enumerate() {
            ir.name_after(ir.result(phi), slot, &format!(".{version}"));
        }
    }
}

/// Builds one slot's phis.
pub(crate) struct Phis<'a> {
    pub(crate) body: Region,
    /// Computed when the function gets its first phi.
    pub(crate) orders: &'a mut Option<Orders>,
    /// Edges from unreachable blocks. They are filled last, so that they keep no phi alive.
    pub(crate) dead_edges: &'a mut Vec<(Op, Block)>,
}

impl PhiBuilder for Phis<'_> {
    fn undefined(&mut self, ir: &mut Ir, ty: Type, _: Block) -> Value {
        Constant::undef(ty).value(ir)
    }

    fn create(&mut self, ir: &mut Ir, ty: Type, block: Block) -> Value {
        let phi = ir.create_op(InsertPoint::Start(block), OpSpec::new(Opcode::Phi).results(&[ty]));
        ir.result(phi)
    }

    fn fill(&mut self, ir: &mut Ir, phi: Value, incomings: &[(Value, Block)]) {
        let (Some(op), Some(block)) = (ir.defining_op(phi), ir.defining_block(phi)) else { return };
        let orders = self.orders.get_or_insert_with(|| Orders::new(ir, self.body));
        let mut timed = SmallVec::<[_; 8]>::new();
        for &(value, from) in incomings {
            match orders.edges.get(&(from, block)) {
                Some(&time) => timed.push((time, value, from)),
                None => self.dead_edges.push((op, from)),
            }
        }
        timed.sort_unstable();
        ir.set_operands(op, &timed.iter().map(|it| it.1).collect::<SmallVec<[_; 8]>>());
        ir.set_block_refs(op, &timed.iter().map(|it| it.2).collect::<SmallVec<[_; 8]>>());
    }
}

/// Gives the phis that are left an incoming for each edge that never runs.
pub(crate) fn fill_dead_edges(ir: &mut Ir, dead_edges: &[(Op, Block)]) {
    for &(phi, from) in dead_edges {
        if !ir.is_erased(phi) {
            let poison = ir.poison(ir.type_of(ir.result(phi)));
            ir.add_incoming(phi, poison, from);
        }
    }
}
