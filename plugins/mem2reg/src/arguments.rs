//! New block arguments, which the branches of a region are given all at once.
//!
//! Lengthening a branch's operands takes time in their number, so a wide switch must not be edited
//! for each target. Until the end an op stands for the argument, as a phi would.

use std::collections::HashMap;

use phiral_sdk::{
    Block, DialectPhis, InsertPoint, Ir, Op, OpSpec, PhiBuilder, Region, Type, Value, name,
};

pub(crate) struct StandIn {
    op: Op,
    block: Block,
    /// Where each of its operands comes from.
    sources: Vec<Block>,
}

/// Builds one slot's stand-ins, or its phis in a dialect that has such.
pub(crate) struct Merges<'a> {
    pub(crate) initial: Value,
    pub(crate) stand_ins: &'a mut Vec<StandIn>,
}

impl PhiBuilder for Merges<'_> {
    fn undefined(&mut self, _: &mut Ir, _: Type, _: Block) -> Value {
        self.initial
    }

    fn create(&mut self, ir: &mut Ir, ty: Type, block: Block) -> Value {
        if ir.phi_name(block).is_some() {
            return DialectPhis.create(ir, ty, block);
        }
        let (name, results) = (name!("builtin.unrealized_conversion_cast"), [ty]);
        let op = ir.create_op(InsertPoint::Start(block), OpSpec::new(name).results(&results));
        ir.result(op)
    }

    fn fill(&mut self, ir: &mut Ir, phi: Value, incomings: &[(Value, Block)]) {
        match ir.defining_op(phi).zip(ir.defining_block(phi)) {
            Some((op, block)) if !ir.is_phi(op) => {
                let (values, sources): (Vec<_>, _) = incomings.iter().copied().unzip();
                ir.set_operands(op, &values);
                self.stand_ins.push(StandIn { op, block, sources });
            }
            _ => DialectPhis.fill(ir, phi, incomings),
        }
    }
}

/// Turns the `stand_ins` of `region` into arguments, in their order.
pub(crate) fn pass_on(ir: &mut Ir, region: Region, stand_ins: &[StandIn]) {
    let mut added: HashMap<(Block, Block), Vec<Value>> = HashMap::new();
    for StandIn { op, block, sources } in stand_ins {
        let by_source: HashMap<_, _> = sources.iter().zip(ir.operands(*op)).collect();
        for (&from, &value) in by_source {
            added.entry((from, *block)).or_default().push(value);
        }
    }
    for from in ir.blocks(region).collect::<Vec<_>>() {
        let Some(branch) = ir.last_op(from) else { continue };
        let edges = ir.block_refs(branch).iter().zip(ir.successor_operands(branch)).enumerate();
        let longer = edges.filter_map(|(successor, (&to, passed))| {
            Some((successor, [&ir.operands(branch)[passed?], added.get(&(from, to))?].concat()))
        });
        let changes: Vec<_> = longer.collect();
        if !changes.is_empty() {
            ir.set_many_successor_operands(branch, changes);
        }
    }
    for &StandIn { op, block, .. } in stand_ins {
        let argument = ir.add_argument(block, ir.type_of(ir.result(op)));
        ir.replace(op, argument);
    }
}
