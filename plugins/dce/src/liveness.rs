//! Which ops and block arguments an effect depends on.
//!
//! An op is live if it cannot be removed and the op around it is live, or if something live reads
//! it. An operand that a branch only forwards is read once the argument that receives it is.

use std::iter::repeat_n;

use phiral_sdk::{Block, HandleMap, HandleSet, Ir, Op, Origin, Traits, Value};

#[derive(Default)]
pub(crate) struct Liveness {
    live: HandleSet<Op>,
    /// The removable ops directly inside live ones.
    candidates: Vec<Op>,
    /// The blocks whose arguments could be removed.
    merge_blocks: Vec<Block>,
    /// Those of their arguments that nothing live reads yet, with what branches pass to them.
    unread: HandleMap<Value, Vec<Value>>,
    pending_ops: Vec<Op>,
    pending_values: Vec<Value>,
}

impl Liveness {
    pub(crate) fn of(ir: &Ir, function: Op) -> Self {
        let mut liveness = Self::default();
        liveness.enter(ir, function);
        loop {
            if let Some(value) = liveness.pending_values.pop() {
                liveness.read(ir, value);
            } else if let Some(op) = liveness.pending_ops.pop() {
                liveness.read_operands(ir, op);
                liveness.enter(ir, op);
            } else {
                return liveness;
            }
        }
    }

    /// The dead ops that are inside no other dead op.
    pub(crate) fn dead_ops(&self) -> impl Iterator<Item = Op> {
        self.candidates.iter().copied().filter(|&op| !self.live.contains(op))
    }

    pub(crate) fn merge_blocks(&self) -> impl Iterator<Item = Block> {
        self.merge_blocks.iter().copied()
    }

    /// Whether `argument` can be removed from its block.
    pub(crate) fn is_dead(&self, argument: Value) -> bool {
        self.unread.get(argument).is_some()
    }

    fn keep(&mut self, op: Op) {
        if self.live.insert(op) {
            self.pending_ops.push(op);
        }
    }

    /// Sorts out the ops directly inside the live `owner`.
    fn enter(&mut self, ir: &Ir, owner: Op) {
        for &region in ir.regions(owner) {
            for (index, block) in ir.blocks(region).enumerate() {
                if index > 0 && has_removable_arguments(ir, block) {
                    self.merge_blocks.push(block);
                    for &argument in ir.arguments(block) {
                        self.unread.insert(argument, Vec::new());
                    }
                }
                ir.ops(block).for_each(|op| self.classify(ir, op));
            }
        }
    }

    fn classify(&mut self, ir: &Ir, op: Op) {
        let traits = ir.traits(op);
        if traits.contains(Traits::DEBUG) {
            // Only erasing an op tells its debug users, so an argument that they read must stay.
            let arguments = ir.operands(op).iter().filter(|&&v| ir.defining_op(v).is_none());
            self.pending_values.extend(arguments);
        } else if traits.contains(Traits::REMOVABLE) && !traits.contains(Traits::TERMINATOR) {
            self.candidates.push(op);
        } else {
            self.keep(op);
        }
    }

    fn read_operands(&mut self, ir: &Ir, op: Op) {
        if self.merge_blocks.is_empty() || !ir.has(op, Traits::FORWARDS_OPERANDS) {
            return ir.operands(op).iter().for_each(|&value| self.read(ir, value));
        }
        for (operand, argument) in forwarded_operands(ir, op) {
            match argument.and_then(|argument| self.unread.get_mut(argument)) {
                Some(passed) => passed.push(operand),
                None => self.read(ir, operand),
            }
        }
    }

    fn read(&mut self, ir: &Ir, value: Value) {
        match ir.origin(value) {
            Origin::Result(op) => self.keep(op),
            Origin::Argument(_) => {
                self.pending_values.extend(self.unread.remove(value).unwrap_or_default());
            }
            _ => {}
        }
    }
}

fn has_removable_arguments(ir: &Ir, block: Block) -> bool {
    !ir.arguments(block).is_empty()
        && ir.block_uses(block).all(|site| ir.has(site.op, Traits::FORWARDS_OPERANDS))
}

/// Each operand of `branch`, with the argument that receives it, if one does.
pub(crate) fn forwarded_operands(
    ir: &Ir,
    branch: Op,
) -> impl Iterator<Item = (Value, Option<Value>)> {
    let arguments = ir.block_refs(branch).iter().flat_map(|&block| ir.arguments(block));
    let own = ir.operands(branch).len().saturating_sub(arguments.clone().count());
    ir.operands(branch).iter().copied().zip(repeat_n(None, own).chain(arguments.copied().map(Some)))
}
