//! Branches and calls.

use std::ops::Range;

use phiral_sdk::interfaces::{Branch, Call, Callable, Jumps};
use phiral_sdk::{Attr, Block, InsertPoint, Ir, Op, Symbol, Type, Value, name};

use super::Ll;
use crate::prelude::*;

impl Branch for Ll {
    /// Values travel by phis, so an ordinary edge has no operands. An edge that unwinds, or whose
    /// target's address was taken, is not ordinary; nor are those of an op that also calls.
    fn successor_operands(&self, ir: &Ir, op: Op, _: usize) -> Option<Range<usize>> {
        matches!(ir.opcode(op)?, Opcode::Br | Opcode::Switch).then_some(0..0)
    }

    fn taken_successor(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Option<usize> {
        let (opcode, targets) = (ir.opcode(op)?, ir.block_refs(op));
        let selector = constants.first().copied().flatten();
        let selector =
            selector.map(|content| Constant { ty: ir.type_of(ir.operand(op, 0)), content });
        match (opcode, selector.map(Constant::kind)) {
            (Opcode::Br | Opcode::Switch, _) if targets.iter().all(|&to| to == targets[0]) => {
                Some(0)
            }
            (Opcode::Br, Some(ConstantKind::Int(condition))) => Some(usize::from(condition == 0)),
            (Opcode::Switch, Some(ConstantKind::Int(_) | ConstantKind::BigInt(_))) => {
                let mut cases = ir.operands(op)[1..].iter();
                Some(
                    cases.position(|&case| ir.constant_of(case) == selector).map_or(0, |at| at + 1),
                )
            }
            (Opcode::IndirectBr, Some(ConstantKind::BlockAddress(function, label))) => {
                let is_own = ir.symbol_of(ir.parent_op(op)?) == Some(function);
                targets.iter().position(|&to| is_own && ir.block_label(to) == label)
            }
            _ => None,
        }
    }

    fn cases(&self, ir: &Ir, op: Op) -> Option<Vec<u64>> {
        let (&selector, cases) = ir.operands(op).split_first()?;
        if ir.opcode(op)? != Opcode::Switch || ir.type_of(selector).int_width()? > 64 {
            return None;
        }
        cases.iter().map(|&case| ir.uint_of(case)).collect()
    }
}

impl Jumps for Ll {
    fn jump(&self, ir: &mut Ir, origin: Op, from: Block, to: Block, _: Vec<Value>) -> Option<Op> {
        let mut rewriter = ir.at(InsertPoint::End(from));
        rewriter.locate_at(origin);
        let jump = rewriter.br(to);
        // A latch keeps its loop's hints.
        if let Some(hints) = ir.attr(origin, name!("!llvm.loop"))
            && ir.block_of(origin) == Some(from)
        {
            ir.set_attr(jump, name!("!llvm.loop"), hints);
        }
        Some(jump)
    }
}

impl Call for Ll {
    fn arguments(&self, ir: &Ir, op: Op) -> Option<Range<usize>> {
        Some(1..1 + ir.view::<CallOp>(op)?.signature(ir).params.len())
    }

    fn callee(&self, ir: &Ir, op: Op) -> Option<Symbol> {
        ir.view::<CallOp>(op)?.callee_symbol(ir)
    }
}

impl Callable for Ll {
    fn signature(&self, ir: &Ir, op: Op) -> Option<Type> {
        let signature = ir.view::<FuncOp>(op)?.signature(ir);
        let result = Some(signature.result).filter(|ty| !ty.is_void());
        Some(Type::function(&signature.params.iter().collect::<Vec<_>>(), result.as_slice()))
    }
}
