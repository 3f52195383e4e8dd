//! The ops that run whenever control enters a natural loop.

use phiral_sdk::interfaces::{Branch, Constants};
use phiral_sdk::memory::AliasAnalysis;
use phiral_sdk::{Attr, Block, HandleMap, HandleSet, Ir, Loop, Loops, Op, Value};

use crate::mobility::completes;

/// The constants that values are in the first round of a loop. They may rule out an early exit.
#[derive(Default)]
struct FirstRound(HandleMap<Value, Attr>);

impl FirstRound {
    fn new(ir: &Ir, loops: &Loops, of: Loop) -> Self {
        let mut round = Self::default();
        for phi in ir.phis(loops.header(of)) {
            let entering = ir.incomings(phi).filter(|&(_, from)| !loops.contains(of, from));
            let constants = entering.map(|(value, _)| ir.constant_value(value));
            if let Some(Some(start)) = constants.reduce(|one, other| one.filter(|_| one == other)) {
                round.0.insert(ir.result(phi), start);
            }
        }
        round
    }

    fn operands(&self, ir: &Ir, op: Op) -> Vec<Option<Attr>> {
        let constant =
            |&value: &Value| self.0.get(value).copied().or_else(|| ir.constant_value(value));
        ir.operands(op).iter().map(constant).collect()
    }

    fn run(&mut self, ir: &Ir, op: Op) {
        if ir.operands(op).iter().any(|&value| self.0.get(value).is_some())
            && !ir.is_phi(op)
            && let Some(dialect) = ir.op_interface::<dyn Constants>(op)
        {
            let constants = dialect.evaluate(ir, op, self.operands(ir, op));
            for (&result, constant) in ir.results(op).iter().zip(constants) {
                *self.0.slot(result) = constant;
            }
        }
    }

    fn successors<'a>(&self, ir: &'a Ir, block: Block) -> &'a [Block] {
        let taken = ir.last_op(block).and_then(|end| {
            ir.op_interface::<dyn Branch>(end)?.taken_successor(ir, end, self.operands(ir, end))
        });
        taken.map_or(ir.successors(block), |it| &ir.successors(block)[it..=it])
    }
}

/// Those among the loop's own blocks.
pub(crate) fn sure_ops(ir: &Ir, loops: &Loops, of: Loop, alias: &AliasAnalysis) -> HandleSet<Op> {
    let (mut sure, mut round) = (HandleSet::default(), FirstRound::new(ir, loops, of));
    // The edges out of the blocks so far that have not led to one of them. A block is sure if all
    // lead to it. One that exits, repeats or enters an inner loop stays open for good.
    let (mut open, mut open_into) = (1, HandleMap::<Block, usize>::default());
    open_into.insert(loops.header(of), 1);
    for &block in loops.own_blocks(of) {
        let Some(arriving) = open_into.remove(block) else { continue };
        open -= arriving;
        for op in ir.ops(block) {
            if open == 0 {
                sure.insert(op);
            }
            if !completes(ir, op, alias) {
                return sure;
            }
            round.run(ir, op);
        }
        for &to in round.successors(ir, block) {
            *open_into.slot(to).get_or_insert(0) += 1;
            open += 1;
        }
    }
    sure
}
