//! Promotes the slots of any dialect that implements [`MemorySlot`], to block arguments.
//!
//! ```text
//! %slot = memref.alloca() : memref<i32>
//! memref.store %x, %slot[] : memref<i32>     =>     use(%x)
//! use(memref.load %slot[] : memref<i32>)
//! ```
//!
//! Stores must lie in the slot's own region. A load may also lie inside an op of that region.

use std::collections::{HashMap, HashSet};

use phiral_sdk::interfaces::MemorySlot;
use phiral_sdk::{Block, Ir, MergePoints, Op, Region, SsaUpdater, Traits, Type, Value};

use crate::arguments::{self, Merges, StandIn};
use crate::promote::MOST_READERS_MOVED;
use crate::slot::order;

struct Access {
    op: Op,
    /// The op itself, or the one around it that lies in the slot's region, and its block.
    anchor: Op,
    block: Block,
    stored: Option<Value>,
}

/// A slot whose loads have values to take.
struct Promoted {
    slot: Op,
    initial: Value,
    accesses: Vec<Access>,
    /// The result of each load, with its value.
    loaded: Vec<(Value, Value)>,
}

pub(crate) fn run(ir: &mut Ir, function: Op) {
    let regions: Vec<Region> = [function]
        .into_iter()
        .chain(ir.walk(function))
        .flat_map(|op| ir.regions(op).to_vec())
        .collect();
    for region in regions {
        let ops = ir.blocks(region).flat_map(|block| ir.ops(block));
        let mut slots: Vec<Op> = ops.filter(|&op| slot_type(ir, op).is_some()).collect();
        if slots.is_empty() || !takes_arguments(ir, region) {
            continue;
        }
        let merges = MergePoints::new(ir, region);
        let addresses: HashSet<Type> = slots.iter().map(|&it| ir.type_of(ir.result(it))).collect();
        // From the first busy load on, loads are replaced together, so that no reader moves twice.
        let (mut waiting, mut promoted, mut stand_ins) = (Vec::new(), HashSet::new(), Vec::new());
        while let Some(slot) = slots.pop() {
            let found =
                (!promoted.contains(&slot)).then(|| promote(ir, &merges, slot, &mut stand_ins));
            let Some(found) = found.flatten() else { continue };
            promoted.insert(slot);
            let is_busy =
                |&(load, _): &(Value, Value)| ir.uses(load).nth(MOST_READERS_MOVED).is_some();
            if !addresses.contains(&ir.type_of(found.initial))
                && (!waiting.is_empty() || found.loaded.iter().any(is_busy))
            {
                waiting.push(found);
                continue;
            }
            replace_loads(ir, std::slice::from_ref(&found));
            // The address of a slot may have been kept in this one.
            let is_beside =
                |&op: &Op| ir.block_of(op).and_then(|it| ir.region_of(it)) == Some(region);
            slots.extend(held_slots(ir, &found).filter(is_beside));
            erase(ir, &found);
        }
        replace_loads(ir, &waiting);
        waiting.iter().for_each(|found| erase(ir, found));
        arguments::pass_on(ir, region, &stand_ins);
    }
}

fn slot_type(ir: &Ir, op: Op) -> Option<Type> {
    ir.op_interface::<dyn MemorySlot>(op)?.slot_type(ir, op)
}

/// Whether its ops run in order, and each of its branches can pass on one more value.
fn takes_arguments(ir: &Ir, region: Region) -> bool {
    let mut branches = ir.blocks(region).filter_map(|block| ir.last_op(block));
    !ir.owner(region).is_some_and(|owner| ir.has(owner, Traits::GRAPH_REGIONS))
        && branches.all(|branch| ir.successor_operands(branch).iter().all(Option::is_some))
}

/// Those of one block stand together, in the order that they run. None if one needs the memory.
fn accesses(ir: &Ir, slot: Value, ty: Type) -> Option<Vec<Access>> {
    let region = ir.region_of(ir.defining_block(slot)?);
    let access = |op: Op| {
        let interface = ir.op_interface::<dyn MemorySlot>(op)?;
        let stored = interface.stored(ir, op, slot);
        let value = stored.or_else(|| interface.loads(ir, op, slot).then(|| ir.result(op)))?;
        let mut anchor = op;
        while ir.region_of(ir.block_of(anchor)?) != region {
            // Such an op has run its regions by the time that it ends.
            let runs_at_once = |&parent: &Op| ir.has(parent, Traits::RECURSIVE_EFFECTS);
            anchor = ir.parent_op(anchor).filter(runs_at_once).filter(|_| stored.is_none())?;
        }
        (ir.type_of(value) == ty).then_some(Access {
            op,
            anchor,
            block: ir.block_of(anchor)?,
            stored,
        })
    };
    let mut all: Vec<Access> = ir.users(slot).map(access).collect::<Option<_>>()?;
    all.sort_by(|a, b| a.block.cmp(&b.block).then_with(|| order(ir, a.anchor, b.anchor)));
    Some(all)
}

fn promote(
    ir: &mut Ir,
    merges: &MergePoints,
    op: Op,
    stand_ins: &mut Vec<StandIn>,
) -> Option<Promoted> {
    let home = ir.block_of(op).filter(|_| !ir.is_erased(op))?;
    let ty = slot_type(ir, op)?;
    let accesses = accesses(ir, ir.result(op), ty)?;
    let first = ir.first_op(ir.entry_block(ir.region_of(home)?)?)?;
    let initial = ir.op_interface::<dyn MemorySlot>(op)?.initial_value(ir, op, first)?;
    let mut updater = SsaUpdater::with_builder(merges, ty, Merges { initial, stand_ins });
    updater.define(home, initial);
    for access in &accesses {
        access.stored.into_iter().for_each(|value| updater.define(access.block, value));
    }
    let mut loaded = Vec::new();
    for run in accesses.chunk_by(|a, b| a.block == b.block) {
        let mut current = (run[0].block == home).then_some(initial);
        for access in run {
            current = access.stored.or(current);
            if access.stored.is_none() {
                let value = current.get_or_insert_with(|| updater.value_at_start(ir, access.block));
                loaded.push((ir.result(access.op), *value));
            }
        }
    }
    ir.count("phis added", updater.inserted().len());
    Some(Promoted { slot: op, initial, accesses, loaded })
}

fn held_slots(ir: &Ir, promoted: &Promoted) -> impl Iterator<Item = Op> {
    let held = promoted.accesses.iter().filter_map(|access| ir.defining_op(access.stored?));
    let mut seen = HashSet::new();
    held.filter(move |&held| {
        !ir.is_erased(held) && slot_type(ir, held).is_some() && seen.insert(held)
    })
}

fn erase(ir: &mut Ir, promoted: &Promoted) {
    promoted.accesses.iter().for_each(|access| ir.erase(access.op));
    ir.erase(promoted.slot);
    if let Some(unused) = ir.defining_op(promoted.initial).filter(|&it| !ir.is_erased(it)) {
        ir.erase_if_dead(unused);
    }
    ir.count("slots promoted", 1);
}

/// A load may stand for another. In a block that never runs, it may even stand for itself.
fn replace_loads(ir: &mut Ir, slots: &[Promoted]) {
    let mut values: HashMap<Value, Value> =
        slots.iter().flat_map(|it| &it.loaded).copied().collect();
    for Promoted { loaded, initial, .. } in slots {
        for &(load, _) in loaded {
            let (mut chain, mut value) = (Vec::new(), load);
            while let Some(next) = values.get_mut(&value).map(|it| std::mem::replace(it, *initial))
            {
                chain.push(std::mem::replace(&mut value, next));
            }
            chain.into_iter().for_each(|passed| _ = values.insert(passed, value));
            ir.replace_uses(load, value);
        }
    }
}
