//! The order of a bottom-up walk.
//!
//! A unit's *height* is the longest chain of callees below it, with each cycle counted as one node.
//! It goes through a stage after all lower units, and sees those as the stage leaves them. An edit
//! changes the heights of its callers at most, and units of one height run in parallel.

use phiral_ir::Body;
use phiral_sdk::{Traits, name};
use rustc_hash::FxHashMap;

use super::lookup::{Lookup, is_sound, items};
use crate::db::Db;
use crate::version::{Plan, Unit, Version};

/// The units that define what `unit` names; none if it has no function. Taking an address counts
/// as a call, since inlining may make it one.
#[salsa::tracked(returns(ref))]
pub(crate) fn callees(db: &dyn Db, version: Version, unit: Unit) -> Option<Vec<Unit>> {
    let body = is_sound(db, version, unit).then(|| db.body(version, unit))?;
    body.may_have(Traits::FUNCTION).then_some(())?;
    let (lookup, place) = (Lookup::new(db, version), unit.place(db));
    let used = body.symbols_used_by(body.ops_in(Body::TOP));
    let globals = used.into_iter().filter(|symbol| symbol.space() == name!("@"));
    Some(globals.filter_map(|symbol| lookup.owner(place.key(symbol))).collect())
}

/// Each unit that has a function with its height, for the stage that leaves `version`. The lowest
/// come first, and equals in the order of the module.
pub(crate) fn bottom_up(db: &dyn Db, version: Version) -> &[(Unit, u32)] {
    bottom_up_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref))]
fn bottom_up_query(db: &dyn Db, plan: Plan, stages: usize) -> Vec<(Unit, u32)> {
    let version = Version { plan, stages };
    let before = version.previous();
    let units = items(db, before).iter().filter_map(|item| item.unit());
    let nodes: Vec<(Unit, &Vec<Unit>)> =
        units.filter_map(|unit| Some((unit, callees(db, before, unit).as_ref()?))).collect();
    let index: FxHashMap<Unit, usize> = nodes.iter().map(|node| node.0).zip(0..).collect();
    let edges = |callees: &[Unit]| callees.iter().filter_map(|it| index.get(it).copied()).collect();
    let edges: Vec<Vec<usize>> = nodes.iter().map(|(_, callees)| edges(callees)).collect();
    let mut order: Vec<_> = nodes.iter().map(|node| node.0).zip(heights_of(&edges)).collect();
    order.sort_by_key(|&(_, height)| height);
    order
}

fn heights(db: &dyn Db, version: Version) -> &FxHashMap<Unit, u32> {
    heights_query(db, version.plan, version.stages)
}

#[salsa::tracked(returns(ref))]
fn heights_query(db: &dyn Db, plan: Plan, stages: usize) -> FxHashMap<Unit, u32> {
    let version = Version { plan, stages };
    bottom_up(db, version).iter().copied().collect()
}

#[salsa::tracked(returns(copy))]
pub(crate) fn height(db: &dyn Db, version: Version, unit: Unit) -> Option<u32> {
    heights(db, version).get(&unit).copied()
}

fn heights_of(edges: &[Vec<usize>]) -> Vec<u32> {
    let mut heights: Vec<Option<u32>> = vec![None; edges.len()];
    for component in phiral_cfg::components(edges) {
        let callees = component.iter().flat_map(|&member| &edges[member]);
        let height = callees.filter_map(|&it| Some(heights[it]? + 1)).max().unwrap_or(0);
        component.into_iter().for_each(|member| heights[member] = Some(height));
    }
    heights.into_iter().map(Option::unwrap_or_default).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cycle_is_one_level_above_its_highest_callee() {
        let edges = [vec![1, 5], vec![2], vec![3, 1, 4], vec![], vec![3, 4], vec![], vec![0, 3]];
        assert_eq!(super::heights_of(&edges), [3, 2, 2, 0, 1, 0, 4]);
    }
}
