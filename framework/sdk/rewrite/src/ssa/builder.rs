//! How an [`SsaUpdater`](crate::SsaUpdater) makes phis and undefined values.

use std::ops::Range;

use phiral_views::interfaces::Branch;
use phiral_views::{Block, HandleSet, InsertPoint, Ir, Op, OpSpec, Origin, Type, Value};

/// Builds what an [`SsaUpdater`](crate::SsaUpdater) needs. Every method has a default that asks
/// the function's dialect, so override only what differs.
pub trait PhiBuilder {
    /// A value for paths with no definition, available throughout `entry`. It is asked for once.
    fn undefined(&mut self, ir: &mut Ir, ty: Type, entry: Block) -> Value {
        let Some(value) = ir.undefined(ty, entry) else {
            let ty_name = ir.describe_type(ty);
            report(ir, entry, &format!("a path defines no {ty_name}, and none can be made up"));
            return ir.placeholder(ty);
        };
        if let Some(op) = ir.defining_op(value)
            && ir.operands(op).is_empty()
            && ir.first_op(entry) != Some(op)
            && ir.phis(entry).next().is_none()
        {
            ir.move_op(op, InsertPoint::Start(entry));
        }
        value
    }

    /// Adds a phi with no incomings, or an argument, to `block`.
    fn create(&mut self, ir: &mut Ir, ty: Type, block: Block) -> Value {
        let Some(name) = ir.phi_name(block) else { return add_passed_argument(ir, block, ty) };
        let phi = ir.create_op(InsertPoint::Start(block), OpSpec::new(name).results(&[ty]));
        ir.result(phi)
    }

    /// Gives what [`create`](Self::create) made its value on each edge.
    fn fill(&mut self, ir: &mut Ir, phi: Value, incomings: &[(Value, Block)]) {
        match ir.origin(phi) {
            Origin::Result(op) => ir.set_incomings(op, incomings),
            Origin::Argument(block) => pass_as_last_argument(ir, block, incomings),
            _ => {}
        }
    }
}

/// The [`PhiBuilder`] that leaves everything to the function's dialect.
#[derive(Clone, Copy, Default, Debug)]
pub struct DialectPhis;

impl PhiBuilder for DialectPhis {}

/// Adds an argument, and has every edge pass the argument itself for now. That keeps each
/// terminator's operands in step with its successors while other blocks gain arguments.
fn add_passed_argument(ir: &mut Ir, to: Block, ty: Type) -> Value {
    let mut predecessors: Vec<Block> = ir.predecessors(to).collect();
    predecessors.sort_unstable();
    predecessors.dedup();
    let edges: Vec<_> = predecessors.iter().map(|&from| edges(ir, from, to)).collect();
    let argument = ir.add_argument(to, ty);
    for (from, edges) in predecessors.into_iter().zip(edges) {
        let Some((branch, edges)) = edges else {
            report(ir, from, "this terminator cannot pass on a new block argument");
            continue;
        };
        let longer = |ir: &Ir, passed: &Range<usize>| {
            [&ir.operands(branch)[passed.clone()], &[argument]].concat()
        };
        let changes =
            edges.iter().map(|(successor, passed)| (*successor, longer(ir, passed))).collect();
        let stated = ir.op_interface::<dyn Branch>(branch);
        if !stated.is_some_and(|it| it.set_many_successor_operands(ir, branch, changes)) {
            for (successor, passed) in edges {
                let values = longer(ir, &passed);
                ir.set_successor_operands(branch, successor, passed, values);
            }
        }
    }
    argument
}

fn pass_as_last_argument(ir: &mut Ir, to: Block, incomings: &[(Value, Block)]) {
    let mut done = HandleSet::default();
    for &(value, from) in incomings.iter().filter(|(_, from)| done.insert(*from)) {
        let Some((branch, edges)) = edges(ir, from, to) else { continue };
        edges.into_iter().for_each(|(_, passed)| ir.set_operand(branch, passed.end - 1, value));
    }
}

/// The position of a successor, and those of the operands that it is given.
type Edge = (usize, Range<usize>);

/// The terminator of `from`, and its edges to `to`, the last first.
fn edges(ir: &Ir, from: Block, to: Block) -> Option<(Op, Vec<Edge>)> {
    let branch = ir.last_op(from)?;
    let all = ir.successor_operands(branch).into_iter().enumerate().rev();
    let wanted = all.filter(|&(successor, _)| ir.block_refs(branch)[successor] == to);
    Some((
        branch,
        wanted.map(|(successor, passed)| Some((successor, passed?))).collect::<Option<_>>()?,
    ))
}

fn report(ir: &Ir, block: Block, message: &str) {
    ir.error_at(ir.last_op(block).map(|op| ir.span(op)).unwrap_or_default(), message);
}
