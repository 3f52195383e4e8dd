//! Calls against their function types, and what they ask of their callees.

use phiral_sdk::{Symbol, Type, Value, name};

use super::attributes::Owner;
use super::{Check, Site, Verifier, is_one_of, quoted, signature};
use crate::prelude::*;
use crate::{AttributeSet, Signature, intrinsics, symbols};

/// The conventions of entry points, which only a driver starts.
const UNCALLABLE: &str = "amdgpu_kernel amdgpu_cs amdgpu_es amdgpu_gs amdgpu_hs amdgpu_ls \
    amdgpu_ps amdgpu_vs amdgpu_cs_chain amdgpu_cs_chain_preserve amdgpu_gfx_whole_wave \
    spir_kernel";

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
                let ty = site.type_attr(&keys::FUNCTION_TYPE).into();
                self.unless_passed(name!("ordinary"), ty, |_| {
                    super::functions::check_ordinary_signature(signature)
                })?;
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
        let callee = match self.passed.callees.get(&key) {
            Some(&callee) => callee,
            None => {
                let callee = self.learn_intrinsic(symbol, key.1, call.signature)?;
                *self.passed.callees.entry(key).or_insert(callee)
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
