//! A vector counter: a phi in a loop's header that grows by the same step on every iteration.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, InsertPoint, Ir, Loop, Loops, Op, Value};

/// A loop with one way in and one way round, so that a counter has two incomings.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) id: Loop,
    pub(crate) header: Block,
    /// What is computed before the loop goes here. It cannot trap, so the block may branch
    /// elsewhere too.
    pub(crate) entering: Block,
    pub(crate) latch: Block,
}

impl Frame {
    /// A phi that holds `start` on the first iteration. Its value from the latch is yet to be added.
    pub(crate) fn open_phi(self, ir: &mut Ir, start: Value) -> Op {
        let ty = ir.type_of(start);
        let phi = ir.at(InsertPoint::Start(self.header)).phi(ty, &[(start, self.entering)]);
        ir.defining_op(phi).expect("a phi was just created")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) frame: Frame,
    pub(crate) phi: Op,
    pub(crate) increment: Op,
    pub(crate) start: Value,
    pub(crate) step: Value,
}

impl Counter {
    pub(crate) fn of(ir: &Ir, loops: &Loops, value: Value) -> Option<Self> {
        let phi = ir.defining_op(value).filter(|&op| ir.is_phi(op))?;
        let header = ir.block_of(phi)?;
        let id = loops.innermost(header).filter(|&id| loops.header(id) == header)?;
        let (&[first, second], &[from_first, from_second]) = (ir.operands(phi), ir.block_refs(phi))
        else {
            return None;
        };
        let (start, entering, next, latch) = if loops.contains(id, from_first) {
            (second, from_second, first, from_first)
        } else {
            (first, from_first, second, from_second)
        };
        let increment = ir.defining_op(next).filter(|&op| ir.opcode(op) == Some(Opcode::Add))?;
        let step = match *ir.operands(increment) {
            [counted, step] | [step, counted] if counted == value => step,
            _ => return None,
        };
        let has_room =
            takes_setup(ir, entering) && phiral_ll::can_insert_before(ir, ir.last_op(latch)?);
        let frame = Frame { id, header, entering, latch };
        (has_room && ir.type_of(value).is_vector() && is_fixed(ir, loops, id, step))
            .then_some(Self { frame, phi, increment, start, step })
    }

    /// Whether nothing but the phi reads the increment.
    pub(crate) fn hides_increment(self, ir: &Ir) -> bool {
        ir.sole_user(ir.result(self.increment)) == Some(self.phi)
    }

    /// Whether nothing but the increment reads the phi.
    pub(crate) fn hides_phi(self, ir: &Ir) -> bool {
        ir.sole_user(ir.result(self.phi)) == Some(self.increment)
    }
}

/// Whether a loop's setup can go at the end of `block`, which enters it. Nothing can follow an
/// `invoke`, whose result the setup may need, or precede a `catchswitch`.
pub(crate) fn takes_setup(ir: &Ir, block: Block) -> bool {
    ir.last_op(block).is_some_and(|terminator| ir.results(terminator).is_empty())
}

/// Whether `value` is the same on every iteration. Each read of `undef` may differ.
pub(crate) fn is_fixed(ir: &Ir, loops: &Loops, id: Loop, value: Value) -> bool {
    match ir.constant_of(value) {
        Some(_) => crate::lanes::signed(ir, value).is_some(),
        None => loops.is_invariant(ir, id, value),
    }
}
