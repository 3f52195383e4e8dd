//! Widening a narrow counter to the native width, so that its extensions go.
//!
//! ```llvm
//! %i    = phi i32 [ 0, %entry ], [ %next, %loop ]      ; %i    = phi i64 ...
//! %wide = sext i32 %i to i64                           ; gone
//! %next = add nsw i32 %i, 1                            ; %next = add nsw i64 %i, 1
//! ```
//!
//! [`plan`] finds which values have an exact wide twin, and [`build`] makes the twins that an
//! extension, a comparison or the counter itself needs. Every other user gets a truncation.

mod build;
mod plan;

use phiral_ll::prelude::*;
use phiral_ll::{DataLayout, Target};
use phiral_ll_scev::Sign;
use phiral_sdk::{Ir, Op, Value};
use plan::Plan;
use smallvec::SmallVec;

use crate::Simplifier;

/// How many values computed from one counter are considered.
const DERIVED: usize = 128;

/// The reading and the operand of a `sext` or a `zext`.
pub(crate) fn extension(ir: &Ir, op: Op) -> Option<(Sign, Value)> {
    match ir.opcode(op)? {
        Opcode::SExt => Some((Sign::Signed, ir.operand(op, 0))),
        Opcode::ZExt => Some((Sign::Unsigned, ir.operand(op, 0))),
        _ => None,
    }
}

/// What the loop does with a counter.
#[derive(Default)]
struct Uses {
    /// The counter, and the arithmetic on it.
    derived: SmallVec<[Value; 16]>,
    extensions: SmallVec<[Op; 8]>,
    comparisons: SmallVec<[Op; 4]>,
}

impl Simplifier<'_> {
    pub(crate) fn widen_counters(&mut self) {
        let phis = self.header_phis().into_iter();
        let widened =
            phis.filter(|&phi| !self.ir.is_erased(phi) && self.widen(phi).is_some()).count();
        if widened > 0 {
            self.ir.count("counters widened", widened);
            self.scev.forget_loop(self.of);
        }
    }

    fn widen(&mut self, phi: Op) -> Option<()> {
        let counter = self.ir.result(phi);
        let narrow = self.ir.type_of(counter).int_width().filter(|&width| width < 64)?;
        let expr = self.scev.of(self.ir, counter)?;
        self.scev.as_affine(expr).filter(|found| found.of == self.of)?;
        let uses = self.find_uses(counter);
        let widths = uses
            .extensions
            .iter()
            .filter_map(|&op| self.ir.type_of(self.ir.result(op)).int_width());
        let width =
            widths.filter(|&width| width >= narrow + 2 && self.is_cheap_width(width)).max()?;

        let is_signed = |&op: &Op| {
            self.ir.opcode(op) == Some(Opcode::SExt) || self.ir.flags(op).contains(Flags::NNEG)
        };
        let preferred =
            if uses.extensions.iter().any(is_signed) { Sign::Signed } else { Sign::Unsigned };
        let plan = [preferred, preferred.other()]
            .into_iter()
            .find_map(|sign| Plan::new(self, phi, sign, width, &uses))?;
        plan.build(self);
        Some(())
    }

    /// A GPU has 64-bit integers, but computes them in two halves.
    fn is_cheap_width(&self, width: u32) -> bool {
        let is_gpu = |function| {
            let arch = Target::of(self.ir, function).arch();
            arch == "amdgcn" || arch.starts_with("nvptx")
        };
        width <= 64
            && DataLayout::of(self.ir).native_widths().contains(&width)
            && (width <= 32 || !self.ir.owner(self.nest.region()).is_some_and(is_gpu))
    }

    fn find_uses(&self, counter: Value) -> Uses {
        let (mut uses, mut next) = (Uses::default(), 0);
        uses.derived.push(counter);
        while let Some(&value) = uses.derived.get(next) {
            next += 1;
            for user in self.ir.users(value).filter(|&user| self.contains(user)) {
                match self.ir.opcode(user) {
                    Some(Opcode::SExt | Opcode::ZExt) => uses.extensions.push(user),
                    Some(Opcode::ICmp) => uses.comparisons.push(user),
                    Some(opcode) if opcode.is_int_binary() && !opcode.is_division() => {
                        let result = self.ir.result(user);
                        if uses.derived.len() < DERIVED && !uses.derived.contains(&result) {
                            uses.derived.push(result);
                        }
                    }
                    _ => {}
                }
            }
        }
        if let Some(phi) = self.ir.defining_op(counter).filter(|_| uses.derived.len() == DERIVED) {
            let message = format_args!(
                "not all uses of this counter may be widened: the limit is {DERIVED} derived values"
            );
            self.ir.remark(phi, message);
        }
        uses.comparisons.sort_unstable();
        uses.comparisons.dedup();
        uses
    }
}
