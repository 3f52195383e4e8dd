//! How control and values pass between the regions of each op. The loops whose runs have no order
//! say nothing of that.

use phiral_sdk::builtin::{BuiltinAttr, BuiltinType};
use phiral_sdk::interfaces::{RegionBranch, RegionEdge};
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::{Attr, Ir, Op, Region, Type};

use super::*;
use crate::common::{WIDE_INDEX, at_any_width};

pub(super) struct Edges;

impl RegionBranch for Edges {
    fn edges(
        &self,
        ir: &Ir,
        op: Op,
        from: Op,
        constants: Vec<Option<Attr>>,
    ) -> Option<Vec<RegionEdge>> {
        let (regions, count) = (ir.regions(op), ir.operands(from).len());
        // Each edge passes on the operands of `from` after the first `skipped`.
        let edge = |to: Option<Region>, skipped: usize| RegionEdge {
            to: to.filter(|&region| ir.entry_block(region).is_some()),
            operands: skipped..count,
            first_input: 0,
        };
        let decider = constants.first().copied().flatten();
        let either = |truth: Option<bool>, yes, no| match truth {
            Some(true) => vec![yes],
            Some(false) => vec![no],
            None => vec![yes, no],
        };
        let truth = decider.and_then(Attr::as_bool);
        Some(match (ir.op_name(op).as_str(), from == op) {
            ("scf.if", true) => either(truth, edge(Some(regions[0]), 1), edge(Some(regions[1]), 1)),
            ("scf.index_switch", true) => match decider.and_then(|it| chosen(ir, op, it)) {
                Some(region) => vec![edge(Some(region), 1)],
                None => regions.iter().map(|&region| edge(Some(region), 1)).collect(),
            },
            ("scf.execute_region" | "scf.while", true) => vec![edge(Some(regions[0]), 0)],
            ("scf.if" | "scf.index_switch" | "scf.execute_region", false) => {
                ir.view::<YieldOp>(from).map(|_| vec![edge(None, 0)])?
            }
            ("scf.while", false) => match ir.view::<ConditionOp>(from) {
                Some(_) => either(truth, edge(Some(regions[1]), 1), edge(None, 1)),
                None => vec![edge(Some(regions[0]), 0)],
            },
            ("scf.for", is_entry) => {
                let skipped = count.checked_sub(ir.results(op).len())?;
                let trips = ir.view::<ForOp>(op).filter(|_| is_entry);
                let runs = trips.and_then(|it| it.trips_by(ir, &constants)).map(|trips| trips > 0);
                let enter = RegionEdge { first_input: 1, ..edge(Some(regions[0]), skipped) };
                either(runs, enter, edge(None, skipped))
            }
            _ => return None,
        })
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }

    fn can_dissolve(&self, ir: &Ir, op: Op) -> bool {
        !ir.view::<ExecuteRegionOp>(op).is_some_and(|op| op.no_inline(ir))
    }
}

/// The region that an `scf.index_switch` runs for a constant.
fn chosen(ir: &Ir, op: Op, flag: Attr) -> Option<Region> {
    let op = ir.view::<IndexSwitchOp>(op)?;
    for (case, &region) in op.cases(ir).into_iter().zip(op.case_regions(ir)) {
        let numbers = [flag.to_int()?, Int::new(WIDE_INDEX, case)];
        if at_any_width(Type::index(), numbers, |[flag, case]| Some(flag == case))? {
            return Some(region);
        }
    }
    flag.to_int().map(|_| op.default_region(ir))
}
