//! Removing phis that only pass one value round, alone or with other phis of the loop.
//!
//! ```llvm
//! %x    = phi i32 [ %start, %entry ], [ %same, %latch ]
//! %same = phi i32 [ %x, %left ], [ %x, %right ]            ; both are %start
//! ```

use phiral_ll::prelude::*;
use phiral_ll_scev::Defined;
use phiral_sdk::{Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::Simplifier;

/// How many phis may pass the value on.
const WEB: usize = 32;

impl Simplifier<'_> {
    pub(crate) fn remove_identity_phis(&mut self) {
        for phi in self.header_phis() {
            if !self.ir.is_erased(phi)
                && let Some((web, value)) = self.only_source(phi)
            {
                self.ir.count("identity phis removed", web.len());
                for phi in web {
                    if !self.ir.is_erased(phi) {
                        self.replace_and_fold(phi, value);
                    }
                }
            }
        }
    }

    /// The phis of the loop that feed `root`, and the invariant value that they all are.
    fn only_source(&self, root: Op) -> Option<(SmallVec<[Op; 8]>, Value)> {
        let (mut web, mut next): (SmallVec<[Op; 8]>, _) = (smallvec![root], 0);
        let (mut source, mut has_undef) = (None, false);
        while let Some(&phi) = web.get(next) {
            next += 1;
            for &value in self.ir.operands(phi) {
                match (self.ir.defining_op(value), self.ir.constant_of(value)) {
                    (Some(op), _) if web.contains(&op) => {}
                    (Some(op), _)
                        if web.len() == WEB && self.ir.is_phi(op) && self.contains(op) =>
                    {
                        let message = format_args!(
                            "this phi is taken to vary: the limit is a web of {WEB} phis"
                        );
                        self.ir.remark(web[0], message);
                        return None;
                    }
                    (Some(op), _) if self.contains(op) => {
                        self.ir.is_phi(op).then(|| web.push(op))?
                    }
                    (_, Some(constant)) if constant.is_undef_or_poison() => {
                        has_undef |= constant.is_undef()
                    }
                    _ => (*source.get_or_insert(value) == value).then_some(())?,
                }
            }
        }
        // `undef` may be any value, but not poison.
        let source = source.filter(|&it| !has_undef || Defined::default().contains(self.ir, it))?;
        self.nest
            .is_usable_at(self.ir, source, self.terminator(self.preheader))
            .then_some((web, source))
    }

    /// The value of a phi whose incomings are all the same, unless LCSSA form needs the phi.
    pub(crate) fn sole_incoming(&self, phi: Op) -> Option<Value> {
        let (&first, others) = self.ir.operands(phi).split_first()?;
        let is_settled = others.iter().all(|&other| other == first)
            && self.ir.defining_block(first) != self.ir.block_of(phi)
            && self.ir.opcode_of(first).is_none_or(|opcode| !opcode.is_terminator());
        (is_settled && self.nest.is_usable_at(self.ir, first, phi)).then_some(first)
    }
}
