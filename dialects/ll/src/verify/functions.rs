//! A function's header, and its agreement with its body.

use phiral_sdk::{Attr, Type, name};

use super::attributes::Owner;
use super::{Check, Site, Verifier, is_one_of, quoted, signature};
use crate::prelude::*;
use crate::{AttributeSet, Signature, intrinsics};

const SHADERS: &str = "amdgpu_vs amdgpu_hs amdgpu_gs amdgpu_ps amdgpu_cs";

/// Refuses the types that only intrinsics may take and return.
pub(super) fn check_ordinary_signature(signature: Signature) -> Check {
    let special = [types::metadata(), types::x86_amx()];
    let mut all = signature.params.iter().chain([signature.result]);
    match all.find(|&ty| special.contains(&ty) || crate::is_token_like(ty)) {
        Some(ty) => fail!("only an intrinsic can take or return {}", quoted(ty)),
        None => Ok(()),
    }
}

impl Verifier<'_> {
    pub(super) fn check_function(&mut self, site: &Site<'_>) -> Check {
        let Some(signature) = signature(site.attrs) else {
            fail!(
                "a function cannot have the type {}",
                quoted(site.type_attr(&keys::FUNCTION_TYPE))
            )
        };
        let is_declaration = site.has(&keys::DECLARATION);
        let symbol = self.check_global_value(site, is_declaration)?;
        let linkage = site.word(&keys::LINKAGE);
        ensure!(!matches!(linkage, "common" | "appending"), "a function cannot be `{linkage}`");
        let params: Vec<Type> = signature.params.iter().collect();
        self.check_body(site, is_declaration, &params)?;
        let is_known = intrinsics::find(symbol).is_some();
        ensure!(
            is_declaration || !intrinsics::is_reserved(symbol),
            "the intrinsic `{symbol}` cannot be defined"
        );
        // LLVM gives an intrinsic its own attributes, whatever is written.
        if !is_known {
            self.check_attribute_lists(site, Owner::Function, signature, &params)?;
        }
        if !intrinsics::is_reserved(symbol) {
            let ty = site.type_attr(&keys::FUNCTION_TYPE).into();
            self.unless_passed(name!("ordinary"), ty, |_| check_ordinary_signature(signature))?;
            if let Some(sets) = site.attr(&keys::PARAM_ATTRS) {
                self.unless_passed(name!("ordinary parameters"), sets, |verifier| {
                    verifier.forbid_intrinsic_attributes(sets)
                })?;
            }
        }
        ensure!(
            !is_declaration || !site.has(&keys::PERSONALITY),
            "a declaration has no `personality`"
        );
        let has_slot = |index| {
            AttributeSet::of_param(site.attr(&keys::PARAM_ATTRS), index).has(self.ir, name!("sret"))
        };
        let returns_twice = !signature.result.is_void() && (has_slot(0) || has_slot(1));
        ensure!(!returns_twice, "a function with an `sret` parameter must return `void`");
        self.check_convention(site, signature)?;
        self.check_function_attachments(site, is_declaration)
    }

    fn check_body(&self, site: &Site<'_>, is_declaration: bool, params: &[Type]) -> Check {
        let ir = self.ir;
        let mut blocks = ir.blocks(ir.body(site.op));
        let Some(entry) = blocks.next() else {
            ensure!(is_declaration, "a function's body needs a block");
            return Ok(());
        };
        ensure!(!is_declaration, "a declaration cannot have a body");
        let arguments = ir.arguments(entry).iter().map(|&argument| ir.type_of(argument));
        let agrees = arguments.eq(params.iter().copied());
        ensure!(agrees, "the arguments of the entry block must be the function's parameters");
        let has_arguments = blocks.any(|block| !ir.arguments(block).is_empty());
        ensure!(!has_arguments, "only the entry block has arguments: values merge in phis");
        Ok(())
    }

    fn forbid_intrinsic_attributes(&self, sets: Attr) -> Check {
        for &set in sets.items() {
            for keyword in [name!("immarg"), name!("elementtype")] {
                let is_there = AttributeSet::of(Some(set)).has(self.ir, keyword);
                ensure!(!is_there, "`{keyword}` is for intrinsics alone");
            }
        }
        Ok(())
    }

    fn check_convention(&self, site: &Site<'_>, signature: Signature) -> Check {
        let convention = site.word(&keys::CC);
        if convention.is_empty() {
            return Ok(());
        }
        let is_kernel = is_one_of(
            convention,
            "amdgpu_kernel spir_kernel amdgpu_cs_chain amdgpu_cs_chain_preserve",
        );
        ensure!(
            !is_kernel || signature.result.is_void(),
            "an `{convention}` function returns `void`"
        );
        let is_gpu_entry = is_kernel || is_one_of(convention, SHADERS);
        let is_fixed = is_gpu_entry
            || is_one_of(convention, "fastcc coldcc intel_ocl_bicc ptx_kernel ptx_device");
        for &set in site.attr(&keys::PARAM_ATTRS).map_or(&[][..], Attr::items) {
            let has = |keyword| AttributeSet::of(Some(set)).has(self.ir, keyword);
            let is_on_stack =
                is_gpu_entry && (has("sret") || has("byval") && convention != "spir_kernel");
            ensure!(!is_on_stack, "an `{convention}` function takes nothing by `sret` or `byval`");
        }
        ensure!(!is_fixed || !signature.variadic, "a `{convention}` function cannot be variadic");
        if convention == "amdgpu_gfx_whole_wave" {
            let active = AttributeSet::of_param(site.attr(&keys::PARAM_ATTRS), 0);
            let fits =
                signature.params.get(0) == Some(types::i1()) && !active.has(self.ir, "inreg");
            ensure!(
                fits && !signature.variadic,
                "an `{convention}` function takes a plain `i1` first"
            );
        }
        if convention == "x86_intrcc" && !signature.params.is_empty() {
            let frame = AttributeSet::of_param(site.attr(&keys::PARAM_ATTRS), 0);
            ensure!(frame.has(self.ir, "byval"), "an interrupt handler takes its frame `byval`");
        }
        Ok(())
    }
}
