//! The operands whose rules depend on what they are: `swifterror` slots, values that are
//! passed as `metadata`, and arguments whose attributes only some callees accept.

use phiral_sdk::{Attr, Ir, Op, Value};

use super::calls::Call;
use super::{Check, Site, Verifier};
use crate::AttributeSet;
use crate::merging::is_swift_error;
use crate::prelude::*;

/// The parameter that the `param_attrs` in `sets` mark as `swifterror`.
pub(super) fn swift_error_index(sets: Attr) -> Option<usize> {
    sets.items().iter().position(|set| set.items().contains(&keys::SWIFTERROR.get().as_attr()))
}

impl Verifier<'_> {
    /// Operand `index` of `op` is `swifterror`.
    pub(super) fn check_swift_error_use(&self, op: Op, opcode: Opcode, index: usize) -> Check {
        let ir = self.ir;
        let fits = match opcode {
            Opcode::Load | Opcode::UseListOrder => true,
            Opcode::Store => index == 1,
            _ if let Some(call) = ir.view::<CallOp>(op) => {
                let is_argument = (1..=call.arguments(ir).len()).contains(&index);
                !is_argument
                    || call.intrinsic(ir).is_some() && self.is_metadata_argument(op, index - 1)
                    || call.param_attr(ir, index - 1, &keys::SWIFTERROR).is_some()
            }
            _ => opcode.is_debug_record(),
        };
        ensure!(
            fits,
            "a `swifterror` value can only be loaded, stored to, or passed as `swifterror`"
        );
        Ok(())
    }

    pub(super) fn check_swift_error_argument(&self, argument: Value) -> Check {
        let fits = is_swift_error(self.ir, argument);
        ensure!(fits, "a `swifterror` argument must be a `swifterror` slot or parameter");
        Ok(())
    }

    /// The attributes of parameters that depend on the callee, or on the function's own.
    pub(super) fn check_bound_attributes(&self, site: &Site<'_>, sets: &[Attr]) -> Check {
        let ir = self.ir;
        let has = |keyword| sets.iter().any(|&set| AttributeSet::of(Some(set)).has(ir, keyword));
        let own = AttributeSet::of(site.attr(&keys::FUNCTION_ATTRS));
        let memory = own.get(ir, "memory");
        let only_reads = own.has(ir, "readonly") || own.has(ir, "readnone");
        let is_for_arguments =
            |effect: &&Attr| effect.items().first().is_none_or(|it| it.as_str() == Some("argmem"));
        let writes = |effects: &[Attr]| {
            let effect = effects.iter().rfind(is_for_arguments);
            effect
                .and_then(|it| it.items().last().unwrap_or(it).as_str())
                .is_some_and(|it| it.ends_with("write"))
        };
        ensure!(
            !has("writable") || memory.is_none_or(writes) && !only_reads,
            "`writable` needs `memory(argmem: write)`"
        );
        let Some(call) = ir.view::<CallOp>(site.op).filter(|call| call.intrinsic(ir).is_none())
        else {
            return Ok(());
        };
        ensure!(!has("immarg"), "`immarg` is for intrinsics alone");
        let callee = ir.constant_of(call.callee(ir)).map(Constant::kind);
        let is_asm = matches!(callee, Some(ConstantKind::InlineAsm(_)));
        ensure!(
            is_asm || !has("elementtype"),
            "`elementtype` is for intrinsics and inline assembly"
        );
        let is_set_up = call.bundles(ir).any(|(tag, _)| tag.as_str() == "preallocated");
        let fits = !has("preallocated") || is_set_up != call.must_return_at_once(ir);
        ensure!(fits, "a `preallocated` argument needs either that bundle or `musttail`");
        Ok(())
    }

    fn is_metadata_argument(&self, call: Op, index: usize) -> bool {
        let signature = super::signature(self.ir.attrs(call));
        signature.and_then(|it| it.params.get(index)) == Some(types::metadata())
    }

    /// A value in `metadata` may be defined anywhere, so such a call has
    /// [`OWN_DOMINANCE`](phiral_sdk::Traits::OWN_DOMINANCE), and its other operands are checked here.
    pub(super) fn check_dominance(&self, call: &Call<'_>) -> Check {
        let (ir, op) = (self.ir, call.site.op);
        let Some((block, region)) = ir.block_of(op).and_then(|it| Some((it, ir.region_of(it)?)))
        else {
            return Ok(());
        };
        let tree = ir.dominators(region);
        for (index, &value) in call.site.operands.iter().enumerate().skip(1) {
            let is_defined = self.is_metadata_argument(op, index - 1)
                || !tree.contains(block)
                || tree.is_available_at(ir, value, op);
            ensure!(is_defined, "argument {} does not dominate this call", index - 1);
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn is_swift_error_slot(ir: &Ir, op: Op) -> bool {
    ir.op_name(op) == Opcode::Alloca.name() && ir.attr(op, &keys::SWIFTERROR).is_some()
}

/// Whether `op` is such a slot, or a function that takes one.
pub(super) fn defines_swift_error(ir: &Ir, op: Op) -> bool {
    is_swift_error_slot(ir, op)
        || ir.op_name(op) == Opcode::Func.name()
            && ir.attr(op, &keys::PARAM_ATTRS).and_then(swift_error_index).is_some()
}
