//! Prints the builtin types.

use phiral_sdk::{Attr, AttrKind, Type};

use super::terms::Speller;
use crate::spelling::push_integer;
use crate::vocabulary::DYNAMIC;

impl Speller<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        self.remembered((None, ty.into()), |speller| {
            let start = speller.out.len();
            if speller.builtin_type(ty).is_none() {
                speller.out.truncate(start);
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
            (b"function", _) => {
                let (inputs, results) = ty.as_function()?;
                self.signature(inputs, results);
            }
            (b"complex", [_]) | (b"tuple", _) => {
                self.out.extend(word);
                self.enclosed(["<", ">"], ty.params(), Self::attribute);
            }
            (b"tensor" | b"memref" | b"vector", [shape, rest @ ..]) if !rest.is_empty() => {
                self.out.extend(word);
                self.put("<");
                self.shape(*shape)?;
                self.enclosed(["", ">"], rest, Self::attribute);
            }
            (b"index" | b"none" | b"bf16" | b"tf32" | [b'f', b'0'..=b'9', ..], []) => {
                self.out.extend(word);
            }
            _ => return None,
        }
        Some(())
    }

    fn shape(&mut self, shape: Attr) -> Option<()> {
        let dimensions = match shape.kind() {
            AttrKind::List(dimensions) => dimensions,
            AttrKind::Unit => {
                self.put("*x");
                &[]
            }
            _ => return None,
        };
        for &dimension in dimensions {
            match dimension.as_int() {
                Some(DYNAMIC) => self.put("?"),
                _ => self.attribute(dimension),
            }
            self.put("x");
        }
        Some(())
    }

    pub(super) fn signature(&mut self, inputs: &[Type], results: &[Type]) {
        self.enclosed(["(", ") -> "], inputs, Self::ty);
        match *results {
            [only] if only.as_function().is_none() => self.ty(only),
            _ => self.enclosed(["(", ")"], results, Self::ty),
        }
    }
}
