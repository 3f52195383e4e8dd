//! Which types exist, and which have a size.

use phiral_sdk::{Attr, Type};

use super::{Check, Verifier, quoted};
use crate::{Opcode, Signature, TypeExt, TypeKind, symbols, types};

const WIDEST_INTEGER: u32 = 1 << 23;

/// What is known of a type's size, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Fixed,
    Scalable,
    Unsized,
    /// It holds a struct that holds itself.
    Endless,
}

fn can_be_member(ty: Type) -> bool {
    use TypeKind::*;
    !matches!(ty.kind(), Void | Label | Metadata | Function(_) | Token)
}

impl Verifier<'_> {
    #[inline]
    pub(super) fn check_type(&mut self, ty: Type) -> Check {
        if self.seen.insert(ty.as_attr()) { self.nested(|v| v.check_new_type(ty)) } else { Ok(()) }
    }

    /// Checks the type of a result or a constant.
    #[inline]
    pub(super) fn check_value_type(&mut self, ty: Type) -> Check {
        self.check_type(ty)?;
        let is_value =
            !matches!(ty.kind(), TypeKind::Void | TypeKind::Function(_) | TypeKind::Label);
        ensure!(is_value, "no value has the type {}", quoted(ty));
        Ok(())
    }

    fn check_new_type(&mut self, ty: Type) -> Check {
        match ty.kind() {
            TypeKind::Int(width) => {
                ensure!((1..=WIDEST_INTEGER).contains(&width), "an integer has 1 to 2^23 bits");
            }
            TypeKind::Pointer(space) => {
                ensure!(space < 1 << 24, "an address space must be below 2^24");
            }
            TypeKind::Vector { lanes, element, .. } => {
                use TypeKind::*;
                ensure!(lanes > 0, "a vector needs at least one lane");
                let fits = matches!(element.kind(), Int(_) | Float(_) | Pointer(_) | Target { .. });
                ensure!(fits, "a vector cannot hold {}", quoted(element));
                self.check_type(element)?;
            }
            TypeKind::Array { element, .. } => {
                let fits = can_be_member(element) && element != types::x86_amx();
                ensure!(fits, "an array cannot hold {}", quoted(element));
                self.check_type(element)?;
            }
            TypeKind::Struct { fields, .. } => {
                for field in fields.iter() {
                    ensure!(can_be_member(field), "a struct cannot hold {}", quoted(field));
                    self.check_type(field)?;
                }
            }
            TypeKind::Named(symbol) => {
                self.lookup(symbol, "a type", |opcode| opcode == Opcode::Type)?;
            }
            TypeKind::Function(signature) => self.check_signature(signature)?,
            TypeKind::Target { types, integers, .. } => {
                let is_small =
                    |item: &Attr| item.as_int().is_some_and(|i| u32::try_from(i).is_ok());
                ensure!(integers.iter().all(is_small), "a target type takes types, then integers");
                types.iter().try_for_each(|ty| self.check_type(ty))?;
            }
            TypeKind::Foreign => fail!("{} is not a type of LLVM IR", quoted(ty)),
            _ => {}
        }
        Ok(())
    }

    fn check_signature(&mut self, Signature { result, params, .. }: Signature) -> Check {
        use TypeKind::*;
        self.check_type(result)?;
        let can_return = !matches!(result.kind(), Function(_) | Label | Metadata);
        ensure!(can_return, "a function cannot return {}", quoted(result));
        for param in params.iter() {
            self.check_type(param)?;
            let can_take =
                !matches!(param.resolved(self.ir), Void | Function(_) | Label | Named(_));
            ensure!(can_take, "a function cannot take {}", quoted(param));
        }
        Ok(())
    }

    /// Fails unless `ty` has a size. `action` completes "cannot ...".
    #[inline]
    pub(super) fn expect_sized(&mut self, ty: Type, action: &str) -> Check {
        ensure!(self.size(ty) <= Size::Scalable, "cannot {action} {}: it has no size", quoted(ty));
        Ok(())
    }

    /// The types directly inside `ty`.
    fn members(&self, ty: Type) -> Vec<Type> {
        match ty.kind() {
            TypeKind::Array { element, .. } => vec![element],
            TypeKind::Struct { fields, .. } => fields.iter().collect(),
            TypeKind::Named(symbol) => {
                symbols::value(self.ir, symbol).and_then(Attr::as_type).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The size of `ty`, if that needs no walk.
    #[inline]
    fn known_size(&self, ty: Type) -> Option<Size> {
        use TypeKind::*;
        match ty.kind() {
            Vector { scalable: true, .. } => Some(Size::Scalable),
            Int(_) | Pointer(_) | Float(_) | Vector { .. } | X86Amx | Target { .. } => {
                Some(Size::Fixed)
            }
            Array { .. } | Struct { .. } | Named(_) => self.sizes.get(&ty).copied(),
            _ => Some(Size::Unsized),
        }
    }

    /// Named structs nest without limit, so this keeps its own stack.
    pub(super) fn size(&mut self, root: Type) -> Size {
        if let Some(size) = self.known_size(root) {
            return size;
        }
        let mut pending: Vec<(Type, Option<Vec<Type>>)> = vec![(root, None)];
        while let Some((ty, members)) = pending.pop() {
            if let Some(members) = members {
                self.sizes.insert(ty, self.size_of_members(ty, &members));
            } else if self.known_size(ty).is_none() {
                // Only a type that holds itself meets this entry before it is replaced.
                self.sizes.insert(ty, Size::Endless);
                let (members, at) = (self.members(ty), pending.len());
                let unknown = members.iter().filter(|&&member| self.known_size(member).is_none());
                pending.extend(unknown.map(|&member| (member, None)));
                pending.insert(at, (ty, Some(members)));
            }
        }
        self.sizes[&root]
    }

    fn size_of_members(&self, ty: Type, members: &[Type]) -> Size {
        let worst = members.iter().filter_map(|&member| self.known_size(member)).max();
        match (ty.kind(), worst) {
            (TypeKind::Named(_), None) => Size::Unsized,
            (TypeKind::Struct { .. }, Some(Size::Scalable)) => {
                let is_uniform = members[0].is_vector() && members.iter().all(|&m| m == members[0]);
                if is_uniform { Size::Scalable } else { Size::Unsized }
            }
            _ => worst.unwrap_or(Size::Fixed),
        }
    }
}
