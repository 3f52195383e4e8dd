//! Keeps a place in memory that a natural loop stores to in a register while the loop runs.
//!
//! All loops are planned first, then all new blocks are made, then the values are rewired, so that
//! the flow graph is analysed twice however many places there are.

mod plan;

use phiral_sdk::memory::{AliasAnalysis, Memory};
use phiral_sdk::{Block, HandleSet, Ir, MergePoints, Op, Region, SsaUpdater, Value};
use rustc_hash::FxHashMap;

use crate::edges::Preheaders;
use plan::{Model, Variable};

/// A loop is searched with all the loops inside it, so only this many levels of a nest are.
const MOST_LEVELS: usize = 8;

/// How many places were promoted.
#[derive(Default)]
pub(crate) struct Promoted {
    pub(crate) all: usize,
    /// Those in loops of which every place was tried.
    pub(crate) within_limit: usize,
}

pub(crate) fn promote(ir: &mut Ir, root: Op, region: Region, promoted: &mut Promoted) {
    let loops = ir.loops(region);
    if loops.iter().len() == 0 {
        return;
    }
    let mut heights = FxHashMap::default();
    for each in loops.iter().rev() {
        let height = *heights.entry(each).or_insert(1);
        if let Some(above) = loops.parent(each).map(|it| heights.entry(it).or_insert(1)) {
            *above = (height + 1).max(*above);
        }
    }
    let (mut preheaders, alias) = (Preheaders::new(ir, &loops), AliasAnalysis::new(root));
    let mut taken = HandleSet::default();
    let lowest_unfit = loops.iter().filter(|it| heights[it] == MOST_LEVELS + 1);
    for op in lowest_unfit.filter_map(|of| ir.first_op(loops.header(of))) {
        let message = format_args!(
            "no memory is promoted in this loop: the limit is a nest of {MOST_LEVELS} levels"
        );
        ir.remark(op, message);
    }
    let fit = loops.iter().filter(|it| heights[it] <= MOST_LEVELS);
    let plans: Vec<_> = fit
        .filter_map(|of| {
            plan::plan(ir, &loops, of, preheaders.entrance(ir, of)?, &alias, &mut taken)
        })
        .collect();

    // An edge may leave one loop and enter the next. Its stores must come before the loads.
    let ends: Vec<_> = plans.iter().map(|plan| preheaders.end_of(ir, plan.of)).collect();
    let exits: Vec<_> = plans.iter().map(|plan| plan.exits.make_blocks(ir)).collect();
    let mut merges = None;
    for ((plan, end), exits) in plans.iter().zip(ends).zip(exits) {
        let Some((end, exits)) = end.zip(exits) else { continue };
        let merges = merges.get_or_insert_with(|| MergePoints::new(ir, region));
        for variable in &plan.variables {
            if rewrite(ir, variable, merges, end, &exits).is_some() {
                promoted.all += 1;
                promoted.within_limit += usize::from(!plan.is_cut_short);
            }
        }
    }
}

fn copy(ir: &mut Ir, model: Model, stored: Option<Value>, before: Op) -> Option<Op> {
    let dialect = ir.op_interface::<dyn Memory>(model.op)?;
    let copy = dialect.copy_transfer(ir, model.op, stored, before)?;
    if !model.keeps_promises {
        dialect.drop_promises(ir, copy);
    }
    Some(copy)
}

fn rewrite(
    ir: &mut Ir,
    variable: &Variable,
    merges: &MergePoints,
    preheader_end: Op,
    exits: &[Block],
) -> Option<()> {
    // Promoting another place may have replaced a value that is stored here.
    let describe = |&op: &Op| {
        Some((op, ir.block_of(op)?, ir.op_interface::<dyn Memory>(op)?.transfer(ir, op)?))
    };
    let accesses: Vec<_> = variable.accesses.iter().map(describe).collect::<Option<_>>()?;
    let mut register = SsaUpdater::new(merges, ir.type_of(accesses.first()?.2.value));
    let mut initial = None;
    if let Some(model) = variable.initial {
        let load = copy(ir, model, None, preheader_end)?;
        if let Some((.., first)) = accesses.iter().find(|it| !it.2.is_store) {
            ir.name_after(ir.result(load), first.value, ".promoted");
        }
        register.define(ir.block_of(preheader_end)?, ir.result(load));
        initial = Some(load);
    }
    for (_, block, store) in accesses.iter().filter(|it| it.2.is_store) {
        register.define(*block, store.value);
    }
    if let Some(model) = variable.last {
        let dialect = ir.op_interface::<dyn Memory>(model.op)?;
        for &exit in exits {
            let value = register.value_at_start(ir, exit);
            let before = dialect.first_free_op(ir, exit)?;
            copy(ir, model, Some(value), before)?;
        }
    }
    let (mut stored, mut loaded) = (FxHashMap::default(), Vec::new());
    for (_, block, access) in &accesses {
        if access.is_store {
            stored.insert(*block, access.value);
        } else {
            let known = stored.get(block).copied();
            loaded
                .push((access.value, known.unwrap_or_else(|| register.value_at_start(ir, *block))));
        }
    }
    // A load may get the result of one that dominates it, so the later ones are replaced first.
    loaded.into_iter().rev().for_each(|(old, new)| ir.replace_uses(old, new));
    for (op, _, access) in accesses {
        if !access.is_store || variable.last.is_some() {
            ir.erase(op);
        }
    }
    if let Some(unused) = initial.filter(|&load| ir.is_dead(load)) {
        ir.erase(unused);
    }
    Some(())
}
