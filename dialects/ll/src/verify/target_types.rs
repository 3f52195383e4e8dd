//! The types of `target("name", ..)`: their parameters, and where each may stand.

use phiral_sdk::{NESTING_LIMIT, Name, Type};
use rustc_hash::FxHashSet;

use super::{Check, Verifier, quoted};
use crate::{TypeExt, TypeKind};

/// What a target may let its type be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Global,
    Local,
    Zero,
    Lane,
}

/// A type that LLVM does not know has no role.
pub(super) fn has_role(name: Name, role: Role) -> bool {
    use Role::*;
    let roles: &[Role] = match name.as_str() {
        "spirv.Image" | "spirv.SignedImage" => &[Global, Local],
        "aarch64.svcount" | "riscv.vector.tuple" => &[Local, Zero],
        "amdgcn.named.barrier" | "dx.Padding" | "spirv.Padding" => &[Global],
        "llvm.test.vectorelement" => &[Local, Lane],
        name if name.starts_with("spirv.") => &[Global, Local, Zero],
        name if name.starts_with("dx.") => &[Global, Local],
        _ => &[],
    };
    roles.contains(&role)
}

pub(super) fn check_parameters(name: Name, types: usize, integers: usize) -> Check {
    let wanted = match name.as_str() {
        "aarch64.svcount" => (0, 0),
        "riscv.vector.tuple" => (1, 1),
        "amdgcn.named.barrier" => (0, 1),
        _ => return Ok(()),
    };
    let fits = (types, integers) == wanted;
    ensure!(fits, "the target type \"{name}\" takes {} types and {} integers", wanted.0, wanted.1);
    Ok(())
}

impl Verifier<'_> {
    /// Fails if `ty` is or holds a target's type that cannot be in a global, or on the stack.
    pub(super) fn check_role(&mut self, ty: Type, role: Role) -> Check {
        let place = if role == Role::Global { "in a global" } else { "on the stack" };
        // Finding a size, which is remembered, meets each type within.
        self.size(ty);
        if !self.has_met_target_type {
            return Ok(());
        }
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(part) = pending.pop().filter(|_| seen.len() < NESTING_LIMIT) {
            match part.resolved(self.ir) {
                _ if !seen.insert(part) => {}
                TypeKind::Target { name, .. } => {
                    ensure!(has_role(name, role), "{} cannot be {place}", quoted(part));
                }
                TypeKind::Array { element, .. } => pending.push(element),
                TypeKind::Struct { fields, .. } => pending.extend(fields.iter()),
                _ => {}
            }
        }
        Ok(())
    }
}
