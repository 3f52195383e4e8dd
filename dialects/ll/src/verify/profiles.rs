//! What profiles attach: weights, counts and call stacks.

use phiral_sdk::Attr;

use super::{Check, Site, Verifier};
use crate::aliasing::{is_node, number};
use crate::prelude::*;

fn is_number(term: &Attr) -> bool {
    Constant::from_attr(*term).is_some_and(|constant| constant.ty.is_int())
}

fn is_reason(items: &[Attr]) -> bool {
    matches!(items, [reason] if reason.as_bytes().is_some_and(|text| !text.is_empty()))
}

impl Verifier<'_> {
    pub(super) fn check_profile(&self, site: &Site<'_>, node: Attr) -> Check {
        let [kind, rest @ ..] = self.tuple(node) else { fail!("`!prof` cannot be empty") };
        let opcode = site.opcode;
        let weights = match opcode {
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr | Opcode::CallBr | Opcode::Invoke => {
                Some(self.ir.block_refs(site.op).len())
            }
            Opcode::Select => Some(2),
            Opcode::Call => Some(1),
            _ => None,
        };
        match (kind.as_bytes(), weights) {
            (Some(b"branch_weights"), Some(wanted)) => {
                let is_origin = rest.first().is_some_and(|origin| origin.as_bytes().is_some());
                let weights = &rest[usize::from(is_origin)..];
                let given = weights.len();
                let fits = given == wanted || opcode == Opcode::Invoke && given == 1;
                ensure!(fits, "this `{opcode}` needs {wanted} branch weights, not {given}");
                ensure!(weights.iter().all(is_number), "a branch weight must be an integer");
            }
            (Some(b"unknown"), Some(_)) => {
                ensure!(is_reason(rest), "an \"unknown\" `!prof` must name the pass that lost it");
            }
            (Some(b"branch_weights" | b"unknown"), None) => fail!("`{opcode}` has no weights"),
            (Some(b"VP"), _) => {
                let kind = rest.first().and_then(|&kind| number(kind));
                let fits = matches!(kind, Some(0..=2)) && rest.len().is_multiple_of(2);
                ensure!(fits, "a value profile holds a kind below 3, a total, and pairs");
                ensure!(
                    opcode.is_call() || kind == Some(2),
                    "this value profile belongs on a call"
                );
            }
            _ => fail!("a `!prof` must start with \"branch_weights\", \"VP\" or \"unknown\""),
        }
        Ok(())
    }

    pub(super) fn check_entry_count(&self, node: Attr) -> Check {
        let fits = match self.tuple(node) {
            [kind, rest @ ..] if kind.as_bytes() == Some(b"unknown") => is_reason(rest),
            [kind, count, ..] => {
                matches!(
                    kind.as_bytes(),
                    Some(b"function_entry_count" | b"synthetic_function_entry_count")
                ) && Constant::from_attr(*count).is_some()
            }
            _ => false,
        };
        ensure!(fits, "a function's `!prof` must hold \"function_entry_count\" and a count");
        Ok(())
    }

    pub(super) fn is_call_stack(&self, node: Attr) -> bool {
        !self.tuple(node).is_empty() && self.tuple(node).iter().all(is_number)
    }

    /// One entry of a `!memprof`: a call stack, a string, and perhaps pairs of sizes.
    pub(super) fn is_allocation_context(&self, node: Attr) -> bool {
        let [stack, kind, sizes @ ..] = self.tuple(node) else { return false };
        let is_pair = |&pair: &Attr| self.tuple(pair).len() == 2 && self.is_call_stack(pair);
        self.is_call_stack(*stack)
            && kind.as_bytes().is_some()
            && sizes.iter().skip_while(|&&item| !is_node(item)).all(is_pair)
    }
}
