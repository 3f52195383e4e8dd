//! Types.

use phiral_sdk::{Attr, Type};

use super::{Printer, Role};
use crate::{Signature, TypeExt, TypeKind, types};

impl Printer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) {
        self.remembered(Role::Type, ty.into(), |printer| printer.spell_type(ty));
    }

    #[inline]
    pub(super) fn type_attr(&mut self, ty: Attr) {
        self.remembered(Role::Type, ty, |printer| printer.spell_type(types::expect(ty)));
    }

    fn spell_type(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Vector { lanes, element, scalable } => {
                self.sequence(
                    [if scalable { "<vscale x " } else { "<" }, ">"],
                    lanes.into(),
                    element,
                );
            }
            TypeKind::Array { length, element } => self.sequence(["[", "]"], length, element),
            TypeKind::Struct { fields, packed } => self.braced(packed, fields.iter(), Self::ty),
            TypeKind::Named(symbol) => self.symbol(symbol),
            TypeKind::Function(signature) => {
                self.ty(signature.result);
                self.text(" ");
                self.parameters(signature, |printer, _, ty| printer.ty(ty));
            }
            TypeKind::Target { name, types, integers } => {
                self.text("target(");
                self.string(name.into());
                for ty in types.iter() {
                    self.text(", ");
                    self.ty(ty);
                }
                for &integer in integers {
                    self.text(", ");
                    self.unsigned(integer);
                }
                self.text(")");
            }
            TypeKind::Foreign => self.is_odd = true,
            _ => self.text(&ty.display().to_string()),
        }
    }

    fn sequence(&mut self, [open, close]: [&str; 2], length: u64, element: Type) {
        self.text(open);
        self.number(length);
        self.text(" x ");
        self.ty(element);
        self.text(close);
    }

    /// The members of a struct type or constant, in their braces.
    pub(super) fn braced<T>(
        &mut self,
        packed: bool,
        members: impl ExactSizeIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        let pad = if members.len() == 0 { "" } else { " " };
        self.text(if packed { "<{" } else { "{" });
        self.text(pad);
        self.list(members, print);
        self.text(pad);
        self.text(if packed { "}>" } else { "}" });
    }

    /// The parentheses of `signature`. `print` gets each parameter's index and type.
    pub(super) fn parameters(
        &mut self,
        signature: Signature,
        mut print: impl FnMut(&mut Self, usize, Type),
    ) {
        self.text("(");
        self.list(signature.params.iter().enumerate(), |printer, (index, ty)| {
            print(printer, index, ty)
        });
        if signature.variadic {
            self.text(if signature.params.is_empty() { "..." } else { ", ..." });
        }
        self.text(")");
    }

    pub(super) fn address_space(&mut self, space: u32) {
        self.text("addrspace(");
        self.number(space);
        self.text(")");
    }
}
