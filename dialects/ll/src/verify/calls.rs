//! Calls against their function types, and what they ask of their callees.

use phiral_sdk::{Attr, Field, Name, Symbol, Type, Value, name};

use super::attributes::Owner;
use super::{Check, Site, Verifier, is_one_of, quoted, signature};
use crate::prelude::*;
use crate::{AttributeSet, Signature, intrinsics, symbols};

/// The conventions of entry points, which only a driver starts.
const UNCALLABLE: &str = "amdgpu_kernel amdgpu_cs amdgpu_es amdgpu_gs amdgpu_hs amdgpu_ls \
    amdgpu_ps amdgpu_vs amdgpu_cs_chain amdgpu_cs_chain_preserve spir_kernel";

/// The tags of which a call may have one bundle at most.
const SINGLE_BUNDLES: &str = "deopt gc-transition gc-live funclet cfguardtarget ptrauth kcfi \
    preallocated convergencectrl clang.arc.attachedcall";

/// The attributes that decide how an argument is passed.
const ABI_ATTRIBUTES: &str = "sret byval inalloca inreg swiftself swiftasync swifterror \
    preallocated byref";

/// What the calls of one intrinsic at one type must respect.
#[derive(Clone, Copy, Default)]
pub(super) struct Callee {
    /// A bit for each argument that must be a literal.
    literal_params: u64,
    /// The intrinsic's name without its suffixes.
    base: &'static str,
}

/// A call, taken apart.
pub(super) struct Call<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) view: CallOp,
    pub(super) signature: Signature,
    pub(super) arguments: &'a [Value],
}

impl Call<'_> {
    pub(super) fn argument_types(&self) -> &[Type] {
        &self.site.types[1..=self.arguments.len()]
    }
}

impl<'ir> Verifier<'ir> {
    pub(super) fn check_call(&mut self, site: &Site<'_>) -> Check {
        let ir = self.ir;
        let (Some(view), Some(signature)) = (ir.view::<CallOp>(site.op), signature(site.attrs))
        else {
            fail!(
                "a call needs a function type, not {}",
                quoted(site.type_attr(&keys::FUNCTION_TYPE))
            )
        };
        ensure!(site.types[0].is_pointer(), "cannot call {}", quoted(site.types[0]));
        if let Some(bundles) = site.attr(&keys::BUNDLES) {
            self.check_bundles(site, view, bundles)?;
        }
        let call = Call { site, view, signature, arguments: view.arguments(ir) };
        check_arguments(&call)?;
        site.expect_result(signature.result)?;
        self.check_attribute_lists(site, Owner::Call, signature, call.argument_types())?;
        self.check_in_alloca(&call)?;
        match ir.constant_of(site.operands[0]).map(Constant::kind) {
            Some(ConstantKind::Global(symbol)) if intrinsics::is_reserved(symbol) => {
                self.check_intrinsic_use(&call, symbol)?;
            }
            Some(ConstantKind::InlineAsm(asm)) => self.check_inline_asm(&call, asm)?,
            _ => {
                ensure!(site.opcode != Opcode::CallBr, "a `callbr` can only call inline assembly");
                super::functions::check_ordinary_signature(signature)?;
            }
        }
        let convention = site.word(&keys::CC);
        let is_callable = convention.is_empty() || !is_one_of(convention, UNCALLABLE);
        ensure!(is_callable, "a function of the `{convention}` convention cannot be called");
        if site.attr(&keys::TAIL) == Some(name!("musttail").into()) {
            self.check_must_tail(&call)?;
        } else {
            ensure!(!site.has(&keys::FORWARDS_VARARGS), "only a `musttail` call can pass `...`");
        }
        if site.opcode == Opcode::Invoke { self.check_invoke_edges(site) } else { Ok(()) }
    }

    fn check_bundles(&self, site: &Site<'_>, call: CallOp, bundles: Attr) -> Check {
        let bundles = bundles.items();
        let is_whole = call.bundles(self.ir).count() == bundles.len();
        ensure!(is_whole, "`bundles` must give each bundle's tag and its number of operands");
        let mut seen: Vec<Name> = Vec::new();
        for (tag, operands) in call.bundles(self.ir) {
            if !is_one_of(tag.as_str(), SINGLE_BUNDLES) {
                continue;
            }
            ensure!(!seen.contains(&tag), "a `{}` can have only one \"{tag}\" bundle", site.opcode);
            seen.push(tag);
            let types: Vec<Type> = operands.iter().map(|&value| self.ir.type_of(value)).collect();
            let (fits, what) = match tag.as_str() {
                "funclet" | "preallocated" | "convergencectrl" => {
                    (types == [types::token()], "a token")
                }
                "ptrauth" => (types == [types::i32(), types::i64()], "an `i32` and an `i64`"),
                "kcfi" => (types == [types::i32()], "an `i32`"),
                "cfguardtarget" => (types.len() == 1, "one operand"),
                _ => continue,
            };
            ensure!(fits, "a \"{tag}\" bundle holds {what}");
        }
        Ok(())
    }

    fn check_in_alloca(&self, call: &Call<'_>) -> Check {
        let ir = self.ir;
        let Some(slot) = call.arguments.last().and_then(|&last| ir.producer::<AllocaOp>(last))
        else {
            return Ok(());
        };
        let is_passed =
            call.view.param_attrs(ir, call.arguments.len() - 1).has(ir, &keys::INALLOCA);
        let is_marked = ir.attr(slot.into(), &keys::INALLOCA).is_some();
        ensure!(is_marked || !is_passed, "an `inalloca` argument needs an `alloca inalloca`");
        Ok(())
    }

    fn check_intrinsic_use(&mut self, call: &Call<'_>, symbol: Symbol) -> Check {
        let key = (symbol, call.site.type_attr(&keys::FUNCTION_TYPE));
        let callee = match self.callees.get(&key) {
            Some(&callee) => callee,
            None => {
                let callee = self.learn_intrinsic(symbol, key.1, call.signature)?;
                *self.callees.entry(key).or_insert(callee)
            }
        };
        for (index, &argument) in call.arguments.iter().enumerate().take(64) {
            if callee.literal_params >> index & 1 != 0 {
                use ConstantKind::*;
                let kind =
                    self.ir.constant_of(argument).and_then(Constant::uniform).map(Constant::kind);
                // LLVM folds an expression as it reads it.
                let is_literal =
                    matches!(kind, Some(Int(_) | BigInt(_) | Float(_) | Expression(_)));
                ensure!(is_literal, "argument {index} of `{symbol}` must be a literal number");
            }
        }
        if call.view.wraps_local(self.ir) {
            self.check_dominance(call)?;
        }
        self.check_intrinsic_call(call, callee.base)
    }

    fn learn_intrinsic(&self, symbol: Symbol, ty: Type, signature: Signature) -> Check<Callee> {
        let summary = self.ir.symbol(symbol).filter(|&s| symbols::opcode(s) == Some(Opcode::Func));
        let declared = summary.and_then(|summary| summary.field(&keys::FUNCTION_TYPE)?.as_type());
        let known = intrinsics::find(symbol);
        let base = intrinsics::base_of(symbol).unwrap_or_default();
        let Some((_, family)) = known else {
            // LLVM turns these into `atomicrmw`, whatever their declarations say.
            let is_replaced = base.starts_with("amdgcn.atomic.") || base.starts_with("amdgcn.ds.f");
            let sets = summary
                .filter(|_| !is_replaced)
                .and_then(|summary| summary.field(&keys::PARAM_ATTRS));
            let is_literal =
                |&index: &usize| AttributeSet::of_param(sets, index).has(self.ir, name!("immarg"));
            let literal = (0..signature.params.len().min(64)).filter(is_literal);
            return Ok(Callee { literal_params: literal.map(|index| 1 << index).sum(), base });
        };
        if let Some(declared) = declared.filter(|&declared| declared != ty) {
            fail!("`{symbol}` is declared as {}, but called as {}", quoted(declared), quoted(ty));
        }
        match family.literal_params(signature) {
            Ok(literal) => Ok(Callee { literal_params: literal.into(), base }),
            Err(wanted) => fail!("`{symbol}` has the form `{wanted}`, not {}", quoted(ty)),
        }
    }

    fn check_must_tail(&self, call: &Call<'_>) -> Check {
        let (ir, site) = (self.ir, call.site);
        let (Some(function), Some(caller)) = (self.function.op, self.function.signature) else {
            return Ok(());
        };
        let callee = call.signature;
        ensure!(
            site.has(&keys::FORWARDS_VARARGS) <= caller.variadic,
            "there is no `...` to pass on"
        );
        let matches = caller.variadic == callee.variadic && caller.result == callee.result;
        ensure!(matches, "a `musttail` call needs its caller's result type and `...`");
        let same_convention = site.attr(&keys::CC) == self.function_attr(&keys::CC);
        ensure!(same_convention, "a `musttail` call needs its caller's calling convention");
        self.check_returns_at_once(call)?;
        let passing = |attrs: &[Field], index: usize| -> Vec<&'static str> {
            let set = AttributeSet::of_param(Field::find(attrs, &keys::PARAM_ATTRS), index);
            ABI_ATTRIBUTES.split(' ').filter(|&keyword| set.has(ir, keyword)).collect()
        };
        let (own, given) = (ir.attrs(function), site.attrs);
        let convention = site.word(&keys::CC);
        for index in 0..caller.params.len().max(callee.params.len()) {
            let (own, given) = (passing(own, index), passing(given, index));
            if matches!(convention, "tailcc" | "swifttailcc") {
                let is_banned =
                    |word: &&&str| is_one_of(word, "inalloca inreg swifterror preallocated byref");
                if let Some(word) = own.iter().chain(&given).find(is_banned) {
                    fail!("`{word}` does not go with a `musttail` call of `{convention}`");
                }
            } else if call.view.intrinsic(ir).is_none() {
                let is_same = caller.params.get(index) == callee.params.get(index) && own == given;
                ensure!(
                    is_same,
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
        if let Some(cast) = following.next_if(|&op| ir.opcode(op) == Some(Opcode::BitCast)) {
            result = Some(ir.result(cast)).filter(|_| result == Some(ir.operand(cast, 0)));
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

fn check_arguments(call: &Call<'_>) -> Check {
    let Signature { params, variadic, .. } = call.signature;
    let (wanted, given) = (params.len(), call.arguments.len());
    let at_least = if variadic { "at least " } else { "" };
    let fits = given == wanted || variadic && given > wanted;
    ensure!(fits, "the callee takes {at_least}{wanted} arguments, not {given}");
    for (index, (param, &ty)) in params.iter().zip(call.argument_types()).enumerate() {
        let fits = param == ty || param == types::metadata();
        ensure!(fits, "argument {index} must be {}, not {}", quoted(param), quoted(ty));
    }
    Ok(())
}
