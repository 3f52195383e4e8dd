//! Branches, returns, phis, and the orders of use lists.

use phiral_sdk::{Attr, Label, Type, Value};
use rustc_hash::FxHashSet;

use super::{Check, Site, Verifier, quoted};
use crate::prelude::*;

impl Verifier<'_> {
    pub(super) fn check_control(&mut self, site: &Site<'_>) -> Check {
        let blocks = || self.ir.block_refs(site.op).len();
        match (site.opcode, site.types) {
            (Opcode::Br, conditions) => {
                let is_whole = blocks() == conditions.len() + 1;
                ensure!(is_whole, "a `br` has one block, or a condition and two");
                if let &[ty] = conditions {
                    ensure!(ty == types::i1(), "a `br` needs an `i1`, not {}", quoted(ty));
                }
            }
            (Opcode::Phi, incomings) => {
                let ty = site.result;
                ensure!(!crate::is_token_like(ty), "a `phi` cannot merge values of {}", quoted(ty));
                if let Some(&other) = incomings.iter().find(|&&other| other != ty) {
                    fail!("this `phi` of {} has an incoming {}", quoted(ty), quoted(other));
                }
            }
            (Opcode::Ret, returned) => {
                let Some(signature) = self.function.signature else { return Ok(()) };
                let ty = returned.first().copied().unwrap_or_else(types::void);
                let (wanted, given) = (quoted(signature.result), quoted(ty));
                ensure!(ty == signature.result, "the function returns {wanted}, not {given}");
            }
            (Opcode::Switch, &[ty, ..]) => {
                ensure!(blocks() == site.operands.len(), "a `switch` needs a block for each case");
                self.check_cases(ty, &site.operands[1..])?;
            }
            (Opcode::IndirectBr, &[ty]) => {
                ensure!(ty.is_pointer(), "an `indirectbr` needs a pointer, not {}", quoted(ty));
            }
            _ => {}
        }
        Ok(())
    }

    fn check_cases(&self, ty: Type, cases: &[Value]) -> Check {
        ensure!(ty.is_int(), "a `switch` needs an integer, not {}", quoted(ty));
        let mut seen = FxHashSet::default();
        for &case in cases {
            let given = self.ir.type_of(case);
            ensure!(given == ty, "this `switch` on {} has a case of {}", quoted(ty), quoted(given));
            let Some(number) = self.ir.constant_of(case).and_then(Constant::as_big_int) else {
                fail!("a case must be a constant integer")
            };
            ensure!(seen.insert(case), "the case {number} appears twice");
        }
        Ok(())
    }

    pub(super) fn check_use_order(&mut self, site: &Site<'_>) -> Check {
        let ir = self.ir;
        let items = site.attr(&keys::INDICES).map_or(&[][..], Attr::items);
        let mut order: Vec<i64> = items.iter().filter_map(|index| index.as_int()).collect();
        ensure!(!order.is_sorted(), "a use-list order must change the order of at least two uses");
        order.sort_unstable();
        let count = order.len();
        let is_permutation = order.into_iter().eq(0..count as i64);
        ensure!(is_permutation, "a use-list order must hold each number below {count} once");
        if let Some(value) = site.attr(&keys::VALUE) {
            let Some(constant) = Constant::from_attr(value) else { fail!("this needs a constant") };
            if site.opcode == Opcode::UseListOrderBb {
                let is_named =
                    matches!(constant.kind(), ConstantKind::BlockAddress(_, Label::Text(_)));
                ensure!(is_named, "`uselistorder_bb` needs a block that has a name");
            }
            return match constant.kind() {
                ConstantKind::BlockAddress(function, label) => {
                    self.check_block_label(function, label)
                }
                _ => self.check_constant(constant),
            };
        }
        // The uses of a constant or of a block may lie in other functions.
        if let Some(&value) = site.operands.first().filter(|&&v| ir.as_constant(v).is_none()) {
            let uses = ir.users(value).count();
            ensure!(uses == count, "the value has {uses} uses, but the order has {count}");
        }
        Ok(())
    }
}
