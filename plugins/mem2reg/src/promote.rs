//! Replacing the loads of one slot by the values that were stored.

use std::iter::successors;
use std::mem::take;

use phiral_ll::prelude::*;
use phiral_sdk::{
    Block, InsertPoint, Ir, Label, MergePoints, Op, OpSpec, OpView, Region, SsaUpdater, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::debug::Descriptions;
use crate::flow::{Orders, Phis};
use crate::slot::{Access, Slot, respelled_address};

/// A load with more readers than this hands them to no other load, which might hand them on again.
pub(crate) const MOST_READERS_MOVED: usize = 32;

pub(crate) struct Promoter {
    body: Region,
    entry: Block,
    merges: Option<MergePoints>,
    orders: Option<Orders>,
    round: Round,
    /// For the slot at hand: the loads that no store precedes in their block.
    exposed: Vec<Access>,
    /// For the slot at hand: the last store of each block.
    last_stores: Vec<Access>,
    /// Until the round ends, each of these stands for its operand, in the place of a busy load.
    relays: Vec<Op>,
}

/// What a round of promotions leaves to do.
#[derive(Default)]
pub(crate) struct Round {
    pub(crate) phis: Vec<Op>,
    pub(crate) dead_edges: Vec<(Op, Block)>,
    /// The slots whose addresses were stored in the promoted ones.
    pub(crate) uncovered: Vec<AllocaOp>,
}

impl Promoter {
    pub(crate) fn new(body: Region, entry: Block) -> Self {
        let (round, exposed, last_stores, relays) = Default::default();
        Self { body, entry, merges: None, orders: None, round, exposed, last_stores, relays }
    }

    pub(crate) fn promote(&mut self, ir: &mut Ir, alloca: AllocaOp, slot: &Slot) {
        let (ty, known_phis) = (alloca.element_type(ir), self.round.phis.len());
        slot.drop_markers(ir);
        self.forward_within_blocks(ir, &slot.accesses);
        self.forward_between_blocks(ir, ty);

        let phis = &mut self.round.phis[known_phis..];
        if let Some(orders) = &self.orders
            && matches!(ir.label(alloca.result(ir)), Label::Text(_))
        {
            orders.name_phis(ir, phis, alloca.result(ir));
        }
        let descriptions = Descriptions::take(ir, &slot.records, ty);
        for &phi in phis.iter() {
            descriptions.describe_phi(ir, phi);
        }
        for store in slot.accesses.iter().filter(|access| access.stores) {
            self.round.uncovered.extend(slot_at(ir, ir.operand(store.op, 0)));
            descriptions.describe_store(ir, store.op);
            ir.erase(store.op);
        }
        ir.erase(alloca.op());
    }

    pub(crate) fn finish_round(&mut self, ir: &mut Ir) -> Round {
        remove_relays(ir, take(&mut self.relays));
        let mut round = take(&mut self.round);
        round.uncovered.retain(|alloca| ir.block_of(alloca.op()) == Some(self.entry));
        round.uncovered.sort_unstable_by_key(|alloca| alloca.op());
        round.uncovered.dedup();
        round
    }

    fn forward_within_blocks(&mut self, ir: &mut Ir, accesses: &[Access]) {
        self.exposed.clear();
        self.last_stores.clear();
        for in_block in accesses.chunk_by(|a, b| a.block == b.block) {
            let mut last_store: Option<Access> = None;
            for &access in in_block {
                match last_store {
                    _ if access.stores => last_store = Some(access),
                    Some(store) => {
                        forward(ir, access.op, ir.operand(store.op, 0), &mut self.relays)
                    }
                    None => self.exposed.push(access),
                }
            }
            self.last_stores.extend(last_store);
        }
    }

    fn forward_between_blocks(&mut self, ir: &mut Ir, ty: Type) {
        if self.exposed.is_empty() {
            return;
        }
        if let Some(value) = self.value_everywhere(ir, ty) {
            return self
                .exposed
                .iter()
                .for_each(|load| forward(ir, load.op, value, &mut self.relays));
        }
        let merges = self.merges.get_or_insert_with(|| MergePoints::new(ir, self.body));
        let (orders, dead_edges) = (&mut self.orders, &mut self.round.dead_edges);
        let builder = Phis { body: self.body, orders, dead_edges };
        let mut updater = SsaUpdater::with_builder(merges, ty, builder);
        for store in &self.last_stores {
            updater.define(store.block, ir.operand(store.op, 0));
        }
        // One load's value may be another of the loads. Each holds its value as its operand until
        // it goes, so that replacing one updates the rest.
        for load in &self.exposed {
            let value = updater.value_at_start(ir, load.block);
            ir.set_operand(load.op, 0, value);
        }
        self.round.phis.extend(updater.inserted().iter().filter_map(|&phi| ir.defining_op(phi)));
        for load in &self.exposed {
            forward(ir, load.op, ir.operand(load.op, 0), &mut self.relays);
        }
    }

    /// The one value that all exposed loads may take, where the slot has one store at most.
    fn value_everywhere(&self, ir: &mut Ir, ty: Type) -> Option<Value> {
        let store = match self.last_stores[..] {
            [] => return Some(Constant::undef(ty).value(ir)),
            [store] => store,
            _ => return None,
        };
        let value = ir.operand(store.op, 0);
        let runs_first =
            store.block == self.entry && self.exposed.iter().all(|load| load.block != self.entry);
        // A load that comes before the store reads `undef`, which may be anything but poison.
        let fits_undef =
            || ir.defining_op(value).is_none() && phiral_ll::is_never_poison(ir, value);
        let dominates = || {
            let tree = ir.dominators(self.body);
            self.exposed
                .iter()
                .all(|it| it.block != store.block && tree.dominates(store.block, it.block))
        };
        (runs_first || fits_undef() || dominates()).then_some(value)
    }
}

fn forward(ir: &mut Ir, load: Op, mut value: Value, relays: &mut Vec<Op>) {
    let result = ir.result(load);
    if value != result
        && ir.producer::<LoadOp>(value).is_some()
        && ir.uses(result).nth(MOST_READERS_MOVED).is_some()
    {
        let (operands, results) = ([value], [ir.type_of(value)]);
        let relay = OpSpec::new(Opcode::Freeze).operands(&operands).results(&results);
        let relay = ir.create_op(InsertPoint::Before(load), relay);
        relays.push(relay);
        value = ir.result(relay);
    }
    replace_load(ir, load, value);
}

/// Each goes after the one that feeds it, so its readers move once.
fn remove_relays(ir: &mut Ir, relays: Vec<Op>) {
    let mut left: FxHashSet<Op> = relays.iter().copied().collect();
    for relay in relays {
        if !left.contains(&relay) {
            continue;
        }
        let feeders =
            successors(Some(relay), |&it| ir.defining_op(ir.operands(it).first().copied()?));
        let chain: Vec<Op> = feeders.take_while(|it| left.remove(it)).collect();
        chain.into_iter().rev().for_each(|it| replace_load(ir, it, ir.operand(it, 0)));
    }
}

fn replace_load(ir: &mut Ir, load: Op, mut value: Value) {
    // Only in an unreachable block can a load read what it stored itself.
    if value == ir.result(load) {
        value = ir.poison(ir.type_of(value));
    }
    ir.replace(load, value);
}

fn slot_at(ir: &Ir, address: Value) -> Option<AllocaOp> {
    let op = ir.defining_op(address)?;
    ir.view(op).or_else(|| ir.producer(respelled_address(ir, op)?))
}
