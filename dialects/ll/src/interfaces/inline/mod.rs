//! Inlining LLVM IR: what forbids it, and what makes a copied body mean the same in its caller.

mod attributes;
mod calls;
mod funclets;
mod locations;
mod policy;
mod scopes;
mod stack;
mod unwinding;

use phiral_sdk::interfaces::{Exit, Inline, InlinePolicy};
use phiral_sdk::{Attr, Block, Field, Ir, Op, OpView, Symbol, name};

use super::Ll;
use crate::prelude::*;
use crate::symbols;
pub(crate) use locations::{attribute_to, subprogram};

/// A call, with the unreachable copy of its callee's body.
struct Site {
    call: CallOp,
    caller: Op,
    /// The callee's attributes, as they are after its own calls were inlined.
    callee: Attr,
    entry: Block,
    ops: Vec<Op>,
}

impl Site {
    fn each<'a>(&'a self, ir: &'a Ir, opcode: Opcode) -> impl DoubleEndedIterator<Item = Op> + 'a {
        self.ops
            .iter()
            .copied()
            .filter(move |&op| !ir.is_erased(op) && ir.opcode(op) == Some(opcode))
    }

    fn has(&self, ir: &Ir, opcode: Opcode) -> bool {
        self.each(ir, opcode).next().is_some()
    }

    fn calls(&self, ir: &Ir) -> Vec<CallOp> {
        self.ops.iter().filter(|&&op| !ir.is_erased(op)).filter_map(|&op| ir.view(op)).collect()
    }
}

impl Inline for Ll {
    fn exit(&self, ir: &Ir, op: Op) -> Exit {
        if ir.opcode(op) == Some(Opcode::Ret) { Exit::Returns } else { Exit::Diverges }
    }

    fn policy(&self, ir: &Ir, call: Op) -> InlinePolicy {
        ir.view(call).and_then(|call| policy::of(ir, call)).unwrap_or(InlinePolicy::Never)
    }

    fn cost(&self, ir: &Ir, op: Op) -> u32 {
        policy::cost(ir, op)
    }

    fn can_inline(&self, ir: &Ir, op: Op, call: Op) -> bool {
        ir.view(call).is_some_and(|call| policy::can_move(ir, op, call))
    }

    fn converts_argument(&self, ir: &Ir, call: Op, argument: usize) -> bool {
        ir.view::<CallOp>(call)
            .is_some_and(|it| it.param_attr(ir, argument, name!("byval")).is_some())
    }

    fn adapt(&self, ir: &mut Ir, call: Op, blocks: Vec<Block>) -> Option<Op> {
        let call: CallOp = ir.view(call)?;
        let site = Site {
            call,
            caller: ir.parent_op(call.op())?,
            callee: current_summary(ir, call)?,
            entry: *blocks.first()?,
            ops: blocks.iter().flat_map(|&block| ir.ops(block)).collect(),
        };
        let fits = attributes::have_one_runtime(ir, site.caller, site.callee)
            && unwinding::pads_agree(ir, &site, &blocks)
            && stack::fits(ir, &site)
            && unwinding::fits(ir, &site)
            && locations::fits(ir, &site);
        fits.then_some(())?;
        attributes::merge(ir, site.caller, site.callee);
        locations::relocate(ir, &site);
        scopes::renew(ir, &site);
        calls::adjust(ir, &site);
        stack::move_to_caller(ir, &site);
        unwinding::connect(ir, &site)
    }
}

/// [`Ir::symbol`] would miss what the callee has taken over from its own, such as a personality.
fn current_summary(ir: &Ir, call: CallOp) -> Option<Attr> {
    let callee = ir.definition(call.callee_symbol(ir)?)?;
    Some(Attr::record(Opcode::Func, callee.attrs(callee.op())))
}

/// Defines a distinct metadata node, which `content` makes from the reference to it.
fn distinct(ir: &mut Ir, content: impl FnOnce(Attr) -> Attr) -> Attr {
    let symbol = ir.fresh_symbol(Symbol::numbered(symbols::metadata_space(), 0));
    let fields = [
        Field::new(&keys::SYM_NAME, symbol),
        Field::new(&keys::DISTINCT, Attr::unit()),
        Field::new(&keys::VALUE, content(symbol.as_attr())),
    ];
    ir.declare(Attr::record(Opcode::Metadata, &fields));
    symbol.as_attr()
}

/// The node that `term` is or refers to.
fn node(ir: &Ir, term: Attr) -> Attr {
    term.as_symbol().and_then(|symbol| symbols::value(ir, symbol)).unwrap_or(term)
}
