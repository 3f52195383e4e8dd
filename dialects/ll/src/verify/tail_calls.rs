//! `musttail`: the callee takes over its caller's frame, so the two must agree in how it is laid out.

use phiral_sdk::{Attr, Field, Ir, Value};

use super::calls::Call;
use super::{Check, Verifier, is_one_of};
use crate::AttributeSet;
use crate::prelude::*;

/// The attributes that decide how an argument is passed.
const ABI_ATTRIBUTES: &str = "sret byval inalloca inreg alignstack swiftself swiftasync \
    swifterror preallocated byref";

/// Those that the conventions which always allow a tail call cannot honour.
const FRAME_BOUND: &str = "inalloca inreg swifterror preallocated byref";

/// How the function or call with `attrs` passes argument `index`.
fn passing(ir: &Ir, attrs: &[Field], index: usize) -> Vec<(&'static str, &'static [Attr])> {
    let set = AttributeSet::of_param(Field::find(attrs, &keys::PARAM_ATTRS), index);
    let is_in_memory = set.has(ir, "byval") || set.has(ir, "byref");
    let keywords = ABI_ATTRIBUTES.split(' ').chain(is_in_memory.then_some("align"));
    keywords.filter_map(|keyword| Some((keyword, set.get(ir, keyword)?))).collect()
}

impl Verifier<'_> {
    pub(super) fn check_must_tail(&self, call: &Call<'_>) -> Check {
        let (ir, site, callee) = (self.ir, call.site, call.signature);
        let (Some(function), Some(caller)) = (self.function.op, self.function.signature) else {
            return Ok(());
        };
        let target = ir.constant_of(site.operands[0]).map(Constant::kind);
        let is_asm = matches!(target, Some(ConstantKind::InlineAsm(_)));
        ensure!(!is_asm, "inline assembly cannot be called `musttail`");
        let forwards = site.has(&keys::FORWARDS_VARARGS);
        ensure!(caller.variadic || !forwards, "there is no `...` to pass on");
        ensure!(forwards || !caller.variadic, "a `musttail` call must pass on its caller's `...`");
        let matches = caller.variadic == callee.variadic && caller.result == callee.result;
        ensure!(matches, "a `musttail` call needs its caller's result type and `...`");
        let same_convention = site.attr(&keys::CC) == self.function_attr(&keys::CC);
        ensure!(same_convention, "a `musttail` call needs its caller's calling convention");
        self.check_returns_at_once(call)?;
        let convention = site.word(&keys::CC);
        let is_free = matches!(convention, "tailcc" | "swifttailcc");
        ensure!(
            !is_free || !caller.variadic,
            "a `musttail` call of `{convention}` cannot pass `...`"
        );
        let is_intrinsic = call.view.intrinsic(ir).is_some();
        for index in 0..caller.params.len().max(callee.params.len()) {
            let [own, given] = [ir.attrs(function), site.attrs].map(|it| passing(ir, it, index));
            if is_free {
                let mut words = own.iter().chain(&given).map(|attribute| attribute.0);
                if let Some(word) = words.find(|word| is_one_of(word, FRAME_BOUND)) {
                    fail!("`{word}` does not go with a `musttail` call of `{convention}`");
                }
            } else {
                let same_type =
                    is_intrinsic || caller.params.get(index) == callee.params.get(index);
                ensure!(
                    same_type && (own == given || index >= caller.params.len()),
                    "a `musttail` call must pass argument {index} as its caller takes it"
                );
            }
        }
        Ok(())
    }

    fn check_returns_at_once(&self, call: &Call<'_>) -> Check {
        let ir = self.ir;
        let mut result = call.view.result(ir);
        let following = std::iter::successors(ir.next_op(call.site.op), |&op| ir.next_op(op));
        let mut following = following.filter(|&op| !ir.is_debug(op)).peekable();
        let casts_result = |&op: &_| {
            ir.opcode(op) == Some(Opcode::BitCast) && ir.operands(op) == result.as_slice()
        };
        if let Some(cast) = following.next_if(casts_result) {
            result = ir.results(cast).first().copied();
        }
        let is_result = |value: Value| {
            Some(value) == result || ir.constant_of(value).is_some_and(Constant::is_undef_or_poison)
        };
        let ret = following.next().and_then(|op| ir.view::<ReturnOp>(op));
        let returns = ret.is_some_and(|ret| ret.value(ir).is_none_or(is_result));
        ensure!(returns, "a `musttail` call must be followed by a `ret` of its result");
        Ok(())
    }
}
