//! Where control goes, and which values go with it.
//!
//! A method that takes `constants` gets one for each operand, where that is known. An empty list
//! means that none is.

use std::ops::Range;

use crate::{Attr, Block, Ir, Op, Region, Traits, Value};

crate::define_interface! {
    /// A terminator with successors.
    pub trait Branch = "phiral.branch" {
        /// The positions of the operands that become the arguments of one successor; none if its
        /// arguments are not just operands, or if the edge cannot be pointed at another block.
        fn successor_operands(&self, ir: &Ir, op: Op, successor: usize) -> Option<Range<usize>> {
            None
        }

        /// Replaces those operands, and says whether it did. If not, they are replaced in the
        /// list of operands, which is right unless an attribute counts them.
        fn set_successor_operands(
            &self,
            ir: &mut Ir,
            op: Op,
            successor: usize,
            values: Vec<Value>,
        ) -> bool {
            false
        }

        /// The position of the successor that it takes, if `constants` decide that. An op that
        /// answers does nothing but branch, so that a jump can replace it.
        fn taken_successor(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Option<usize> {
            None
        }

        /// Of a switch on its first operand, an integer of at most 64 bits: the unsigned value
        /// that leads to each successor but the first, which takes all others.
        fn cases(&self, ir: &Ir, op: Op) -> Option<Vec<u64>> { None }

        /// As [`set_successor_operands`](Self::set_successor_operands), for many successors in
        /// one edit, which a wide branch needs to stay linear.
        fn set_many_successor_operands(
            &self,
            ir: &mut Ir,
            op: Op,
            changes: Vec<(usize, Vec<Value>)>,
        ) -> bool {
            false
        }
    }
}

crate::define_interface! {
    /// A branch whose dialect can jump, or a function whose body may have jumps.
    pub trait Jumps = "phiral.jumps" {
        /// Builds an unconditional branch at the end of `from`. It is located at `origin`.
        fn jump(
            &self,
            ir: &mut Ir,
            origin: Op,
            from: Block,
            to: Block,
            arguments: Vec<Value>,
        ) -> Option<Op> {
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
        ///
        /// Without constants it lists every edge that the op's form has, even one that cannot be
        /// taken, such as the back edge of a loop that runs once.
        fn edges(
            &self,
            ir: &Ir,
            op: Op,
            from: Op,
            constants: Vec<Option<Attr>>,
        ) -> Option<Vec<RegionEdge>> {
            None
        }

        /// Whether a result or a region's argument that nothing needs may go, together with the
        /// operand that each edge passes for it.
        fn can_drop_values(&self, ir: &Ir, op: Op) -> bool { false }

        /// Removes such operands from `op` itself, and says whether it did. If not, they are
        /// removed from the list of operands, which is right unless an attribute counts them.
        fn drop_operands(&self, ir: &mut Ir, op: Op, positions: Vec<usize>) -> bool { false }

        /// Whether the ops of a region that runs exactly once may take the place of `op`. They
        /// may not if it does more than pass control, such as end the life of what they allocate.
        fn can_dissolve(&self, ir: &Ir, op: Op) -> bool {
            ir.has(op, Traits::RECURSIVE_EFFECTS)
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
    /// For each successor of `branch`, the positions of the operands that become its arguments,
    /// by the op's [`Branch`] or else by [`Traits::FORWARDS_OPERANDS`].
    pub fn successor_operands(&self, branch: Op) -> Vec<Option<Range<usize>>> {
        let (stated, targets) = (self.op_interface::<dyn Branch>(branch), self.block_refs(branch));
        let counts = targets.iter().map(|&to| self.arguments(to).len());
        let mut next = (self.operands(branch).len().checked_sub(counts.clone().sum()))
            .filter(|_| self.declared_traits(branch).contains(Traits::FORWARDS_OPERANDS));
        let range = |(successor, count): (usize, usize)| {
            let forwarded = next.map(|start| start..start + count);
            next = next.map(|start| start + count);
            let range = stated.and_then(|it| it.successor_operands(self, branch, successor));
            range.or(forwarded).filter(|range| range.len() == count)
        };
        counts.enumerate().map(range).collect()
    }

    /// Replaces the operands at `old`, which `branch` passes to one successor.
    pub fn set_successor_operands(
        &mut self,
        branch: Op,
        successor: usize,
        old: Range<usize>,
        values: Vec<Value>,
    ) {
        if old.len() == values.len() {
            return old.zip(values).for_each(|(at, value)| self.set_operand(branch, at, value));
        }
        let stated = self.op_interface::<dyn Branch>(branch);
        if !stated
            .is_some_and(|it| it.set_successor_operands(self, branch, successor, values.clone()))
        {
            let mut operands = self.operands(branch).to_vec();
            operands.splice(old, values);
            self.set_operands(branch, &operands);
        }
    }

    /// The same for several successors, each of which has [operands](Self::successor_operands).
    pub fn set_many_successor_operands(
        &mut self,
        branch: Op,
        mut changes: Vec<(usize, Vec<Value>)>,
    ) {
        let stated = self.op_interface::<dyn Branch>(branch);
        if stated.is_some_and(|it| it.set_many_successor_operands(self, branch, changes.clone())) {
            return;
        }
        let ranges = self.successor_operands(branch);
        // From the back, so that the positions of the others still hold.
        changes.sort_by_key(|&(at, _)| (ranges[at].as_ref().map(|range| range.start), at));
        for (successor, values) in changes.into_iter().rev() {
            if let Some(old) = ranges[successor].clone() {
                self.set_successor_operands(branch, successor, old, values);
            }
        }
    }

    /// The position of the successor that `branch` is sure to take, by its constant operands.
    pub fn taken_successor(&self, branch: Op) -> Option<usize> {
        let stated = self.op_interface::<dyn Branch>(branch)?;
        let taken = stated.taken_successor(self, branch, self.constant_operands(branch));
        taken.filter(|&taken| taken < self.block_refs(branch).len())
    }

    /// Builds a jump at the end of `from`, by the [`Jumps`] of `origin` or else by those of the
    /// function around it.
    pub fn jump(&mut self, origin: Op, from: Block, to: Block, arguments: &[Value]) -> Option<Op> {
        self.jumps_near(origin)?.jump(self, origin, from, to, arguments.to_vec())
    }

    /// Whether [`jump`](Self::jump) has someone to ask.
    pub fn can_jump(&self, origin: Op) -> bool {
        self.jumps_near(origin).is_some()
    }

    fn jumps_near(&self, origin: Op) -> Option<&'static dyn Jumps> {
        let of_function =
            || self.op_interface::<dyn Jumps>(self.function_around(self.block_of(origin)?)?);
        self.op_interface::<dyn Jumps>(origin).or_else(of_function)
    }
}
