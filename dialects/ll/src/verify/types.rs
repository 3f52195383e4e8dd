//! Which types exist, and which have a size.

use phiral_sdk::{Attr, NESTING_LIMIT, Type};

use super::target_types::{Role, check_parameters, has_role};
use super::{Check, Verifier, quoted};
use crate::{FloatKind, Opcode, Signature, TypeExt, TypeKind, Types, symbols, types};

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

/// Whether `ty` is one of the few types that most values have, which need no check.
#[inline]
fn is_everyday(ty: Type) -> bool {
    let everyday = cached!([Type; 8], {
        use types::{i1, i8, i16, i32, i64, ptr};
        [
            ptr(),
            i1(),
            i8(),
            i16(),
            i32(),
            i64(),
            types::float(FloatKind::Float),
            types::float(FloatKind::Double),
        ]
    });
    everyday.iter().fold(false, |found, &known| found | (known == ty))
}

fn can_be_member(ty: Type) -> bool {
    use TypeKind::*;
    !matches!(ty.kind(), Void | Label | Metadata | Function(_) | Token)
}

impl Verifier<'_> {
    #[inline]
    pub(super) fn check_type(&mut self, ty: Type) -> Check {
        let is_new = !is_everyday(ty) && self.passed.terms.insert(ty.as_attr());
        if is_new { self.nested(|verifier| verifier.check_new_type(ty)) } else { Ok(()) }
    }

    /// Checks the type of a result or a constant.
    #[inline(always)]
    pub(super) fn check_value_type(&mut self, ty: Type) -> Check {
        if is_everyday(ty) { Ok(()) } else { self.check_rarer_value_type(ty) }
    }

    fn check_rarer_value_type(&mut self, ty: Type) -> Check {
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
                let fits = match element.kind() {
                    Target { name, .. } => has_role(name, Role::Lane),
                    kind => matches!(kind, Int(_) | Float(_) | Pointer(_)),
                };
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
            TypeKind::Target { name, types, integers } => {
                check_parameters(name, types.len(), integers.len())?;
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
    #[inline(always)]
    pub(super) fn expect_sized(&mut self, ty: Type, action: &str) -> Check {
        ensure!(self.size(ty) <= Size::Scalable, "cannot {action} {}: it has no size", quoted(ty));
        Ok(())
    }

    #[inline]
    pub(super) fn size(&mut self, ty: Type) -> Size {
        if is_everyday(ty) { Size::Fixed } else { self.rarer_size(ty) }
    }

    fn rarer_size(&mut self, ty: Type) -> Size {
        if self.passed.plainly_sized.contains(ty.into()) {
            return Size::Fixed;
        }
        let size = self.size_within(ty, 2 * NESTING_LIMIT);
        if size == Size::Fixed && !self.has_met_target_type && !self.has_trusted_size {
            self.passed.plainly_sized.insert(ty.into());
        }
        size
    }

    /// Named structs nest without limit, and each entity would follow the whole chain. What lies
    /// more than `depth` deep is therefore trusted to have a size.
    fn size_within(&mut self, ty: Type, depth: usize) -> Size {
        use TypeKind::*;
        let kind = ty.kind();
        match kind {
            Vector { scalable: true, .. } => return Size::Scalable,
            Void | Function(_) | Label | Metadata | Token | Foreign => return Size::Unsized,
            Array { .. } | Struct { .. } | Named(_) if depth > 0 => {}
            Array { .. } | Struct { .. } | Named(_) => {
                self.has_trusted_size = true;
                return Size::Fixed;
            }
            Target { name, .. } => {
                self.has_met_target_type = true;
                let is_known = has_role(name, Role::Global) || has_role(name, Role::Local);
                return if is_known { Size::Fixed } else { Size::Unsized };
            }
            _ => return Size::Fixed,
        }
        if let Some(&known) = self.sizes.get(&ty) {
            return known;
        }
        // Only a type that holds itself meets this entry before it is replaced.
        self.sizes.insert(ty, Size::Endless);
        let body = |symbol| symbols::value(self.ir, symbol).and_then(Attr::as_type);
        let size = match kind {
            Array { element, .. } => self.size_within(element, depth - 1),
            Struct { fields, .. } => self.size_of_fields(fields, depth - 1),
            Named(symbol) if let Some(body) = body(symbol) => self.size_within(body, depth - 1),
            _ => Size::Unsized,
        };
        self.sizes.insert(ty, size);
        size
    }

    fn size_of_fields(&mut self, fields: Types, depth: usize) -> Size {
        let worst = fields.iter().map(|field| self.size_within(field, depth)).max();
        let is_like_first = |field: Type| field.is_vector() && Some(field) == fields.get(0);
        match worst.unwrap_or(Size::Fixed) {
            Size::Scalable if !fields.iter().all(is_like_first) => Size::Unsized,
            size => size,
        }
    }
}
