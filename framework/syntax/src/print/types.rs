//! Prints the builtin types.

use phiral_sdk::Type;
use phiral_sdk::builtin::{BuiltinType, DYNAMIC, Shaped, ShapedKind};

use super::terms::Speller;
use crate::spelling::push_integer;

impl Speller<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        self.remembered((None, ty.into()), |speller| {
            let start = speller.out.len();
            if !speller.alias(ty.into()) && speller.builtin_type(ty).is_none() {
                speller.truncate(start);
                speller.dialect_term(ty.into(), ty.head(), ty.params());
            }
        });
    }

    fn builtin_type(&mut self, ty: Type) -> Option<()> {
        let word = ty.head().as_bytes().strip_prefix(b"builtin.")?;
        match (word, ty.params()) {
            (b"int" | b"sint" | b"uint", [width]) => {
                self.out.extend(&word[..word.len() - 2]);
                push_integer(self.out, width.as_int()?);
            }
            (b"spelled", [text]) => self.out.extend(text.as_bytes()?),
            (b"alias", [alias]) => self.put(&alias.as_symbol()?.to_string()),
            (b"function", _) => {
                let (inputs, results) = ty.as_function()?;
                self.signature(inputs, results);
            }
            (b"complex", [_]) | (b"tuple", _) => {
                self.out.extend(word);
                self.enclosed(["<", ">"], ty.params(), Self::attribute);
            }
            (b"tensor" | b"memref" | b"vector", _) => {
                self.out.extend(word);
                self.shaped(ty.as_shaped()?);
            }
            (b"index" | b"none", []) => self.out.extend(word),
            (_, []) if ty.is_float() => self.out.extend(word),
            _ => return None,
        }
        Some(())
    }

    fn shaped(&mut self, ty: Shaped) {
        self.put(if ty.has_rank() { "<" } else { "<*x" });
        for (size, is_scalable) in ty.shape().into_iter().zip(ty.scalable()) {
            self.put(if is_scalable { "[" } else { "" });
            if size == DYNAMIC {
                self.put("?")
            } else {
                push_integer(self.out, size)
            }
            self.put(if is_scalable { "]x" } else { "x" });
        }
        self.ty(ty.element());
        for &attr in &ty.ty().params()[2..] {
            self.put(", ");
            if ty.kind() == ShapedKind::Tensor {
                self.field_value(attr)
            } else {
                self.attribute(attr)
            }
        }
        self.put(">");
    }

    pub(super) fn signature(&mut self, inputs: &[Type], results: &[Type]) {
        self.enclosed(["(", ") -> "], inputs, Self::ty);
        match *results {
            [only] if only.as_function().is_none() => self.ty(only),
            _ => self.enclosed(["(", ")"], results, Self::ty),
        }
    }
}
