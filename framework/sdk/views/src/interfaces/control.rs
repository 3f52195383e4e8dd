//! Where control goes, and which values go with it.
//!
//! A method that takes `constants` gets one for each operand, where that is known. An empty list
//! means that none is.

use std::ops::Range;

use crate::{Attr, Ir, Op, Region, Traits, Value};

crate::define_interface! {
    /// A terminator with successors.
    pub trait Branch = "phiral.branch" {
        /// The positions of the operands that become the arguments of one successor; none if its
        /// arguments are not just operands.
        fn successor_operands(&self, ir: &Ir, op: Op, successor: usize) -> Option<Range<usize>> {
            None
        }

        /// Replaces those operands, and says whether it did.
        fn set_successor_operands(
            &self,
            ir: &mut Ir,
            op: Op,
            successor: usize,
            values: Vec<Value>,
        ) -> bool {
            false
        }

        /// The position of the successor that it takes, if `constants` decide that.
        fn taken_successor(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Option<usize> {
            None
        }
    }
}

/// One way into a region of an op, or on to what follows the op.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct RegionEdge {
    /// The region that control enters; none if it leaves the op.
    pub to: Option<Region>,
    /// The positions of the operands that are passed on, in the op that control comes from.
    pub operands: Range<usize>,
    /// The position of the region's argument, or of the op's result, that gets the first of them.
    /// Any that the edge does not set, such as a loop's counter, may then be anything.
    pub first_input: usize,
}

crate::impl_wire!(struct RegionEdge { to, operands, first_input });

crate::define_interface! {
    /// An op that passes control and values between its regions.
    pub trait RegionBranch = "phiral.region-branch" {
        /// Where control may go from `from`, which is `op` itself or a terminator without
        /// successors in one of its regions. `constants` are those of `from`. None if unknown.
        fn edges(
            &self,
            ir: &Ir,
            op: Op,
            from: Op,
            constants: Vec<Option<Attr>>,
        ) -> Option<Vec<RegionEdge>> {
            None
        }
    }
}

crate::define_interface! {
    /// An op that may run its regions again and again.
    pub trait LoopLike = "phiral.loop" {
        /// The regions out of which an op may move to just before `op`; empty if it is no loop.
        fn loop_regions(&self, ir: &Ir, op: Op) -> Vec<Region> { Vec::new() }

        /// How often they run, if that is a constant.
        fn trip_count(&self, ir: &Ir, op: Op) -> Option<u64> { None }
    }
}

impl Ir {
    /// The positions of the operands of `branch` that become the arguments of one successor, by
    /// its [`Branch`] or else by [`Traits::FORWARDS_OPERANDS`].
    pub fn successor_operands(&self, branch: Op, successor: usize) -> Option<Range<usize>> {
        let stated = self.op_interface::<dyn Branch>(branch);
        stated.and_then(|it| it.successor_operands(self, branch, successor)).or_else(|| {
            self.declared_traits(branch).contains(Traits::FORWARDS_OPERANDS).then_some(())?;
            let mut counts = self
                .block_refs(branch)
                .get(successor..)?
                .iter()
                .map(|&to| self.arguments(to).len());
            let own = counts.next()?;
            let end = self.operands(branch).len().checked_sub(counts.sum())?;
            Some(end.checked_sub(own)?..end)
        })
    }
}
