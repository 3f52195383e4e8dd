//! Prints the builtin attributes that are nodes, byte for byte as MLIR does.

use phiral_sdk::builtin::*;
use phiral_sdk::digits::push_decimal;
use phiral_sdk::{Attr, Name};

use super::terms::Speller;
use crate::spelling::{push_integer, push_key, push_quoted};

/// MLIR prints more elements than this as their bytes.
const MOST_LISTED: usize = 100;

impl Speller<'_> {
    /// Prints nothing unless it returns `Some`.
    pub(super) fn builtin_node(&mut self, attr: Attr, head: Name, items: &[Attr]) -> Option<()> {
        match (head.as_bytes().strip_prefix(b"builtin.")?, items) {
            (b"spelled", [text]) => self.out.extend(text.as_bytes()?),
            (b"typed" | b"dense" | b"sparse" | b"dense_resource", _) => {
                let ty = attr.value_type()?;
                self.literal(attr);
                if !has_default_type(attr) {
                    self.put(" : ");
                    self.ty(ty);
                }
            }
            (b"array", _) => {
                let (element, values) = attr.as_array()?;
                self.put("array<");
                self.ty(element);
                self.enclosed(
                    [if values.is_empty() { "" } else { ": " }, ">"],
                    values,
                    Self::literal,
                );
            }
            (b"distinct", &[number, inner]) => {
                self.enclosed(["distinct[", "]"], &[number], Self::attribute);
                let shown = if inner == Attr::unit() { &[][..] } else { &[inner] };
                self.enclosed(["<", ">"], shown, Self::field_value);
            }
            (b"affine_map", _) => self.put(&format!("affine_map<{}>", attr.as_affine_map()?)),
            (b"affine_set", _) => self.put(&format!("affine_set<{}>", attr.as_integer_set()?)),
            (b"strided", _) => self.strided(&Strided::of(attr)?),
            (b"location", _) => self.enclosed(["loc(", ")"], &[attr], Self::place),
            (b"blob", _) => self.bytes(items.iter().filter_map(|piece| piece.as_bytes())),
            _ => return None,
        }
        Some(())
    }

    /// An attribute without its `: type`.
    pub(super) fn literal(&mut self, attr: Attr) {
        if let Some(float) = attr.as_float() {
            self.put(&float.to_string());
        } else if let Some((value, _)) = attr.as_typed() {
            self.unaliased(value);
        } else if let Some(dense) = attr.as_dense() {
            self.enclosed(["dense<", ">"], &[dense], Self::dense);
        } else if let Some(sparse) = Sparse::of(attr) {
            self.enclosed(["sparse<", ">"], &[sparse], Self::sparse);
        } else if let Some((key, _)) = attr.as_dense_resource() {
            self.enclosed(["dense_resource<", ">"], &[key], |it, key| {
                push_key(it.out, key.as_bytes())
            });
        } else {
            self.attribute(attr);
        }
    }

    fn sparse(&mut self, Sparse { indices, values, .. }: Sparse) {
        if values.is_empty() {
            return;
        }
        // A splat would read back as one row.
        match indices.splat().filter(|_| values.len() == 1) {
            Some(index) => self.element(index),
            None => self.lists(indices),
        }
        self.put(", ");
        self.dense(values);
    }

    fn dense(&mut self, dense: Dense) {
        match (dense.splat(), dense.bytes().filter(|_| dense.len() > MOST_LISTED)) {
            (Some(element), _) => self.element(element),
            (_, Some(pieces)) if dense.ty().element().bit_width() == Some(1) => {
                let pack = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
                self.bytes(pieces.map(|piece| piece.chunks(8).map(pack).collect::<Vec<u8>>()));
            }
            (_, Some(pieces)) => self.bytes(pieces),
            (_, None) => self.lists(dense),
        }
    }

    fn bytes(&mut self, pieces: impl Iterator<Item = impl AsRef<[u8]>>) {
        self.put("\"0x");
        pieces.for_each(|piece| self.hex(piece.as_ref()));
        self.put("\"");
    }

    fn lists(&mut self, dense: Dense) {
        // How many elements a list holds at each depth, innermost first.
        let spans = dense.ty().shape().into_iter().rev().scan(1usize, |span, size| {
            *span = span.saturating_mul(size as usize);
            Some(*span)
        });
        let spans: Vec<usize> = spans.collect();
        let borders = |at: usize| spans.iter().take_while(|&&span| at.is_multiple_of(span)).count();
        for (index, element) in dense.elements().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            self.out.extend(std::iter::repeat_n(b'[', borders(index)));
            self.element(element);
            self.out.extend(std::iter::repeat_n(b']', borders(index + 1)));
        }
    }

    fn element(&mut self, element: Attr) {
        match (element.head(), element.items()) {
            (None, &[real, imaginary]) => {
                self.enclosed(["(", ","], &[real], Self::element);
                self.enclosed(["", ")"], &[imaginary], Self::element);
            }
            _ if element.value_type().and_then(|ty| ty.bit_width()) == Some(1) => {
                self.put(if element.integer_value() == Some(0) { "false" } else { "true" });
            }
            _ => self.literal(element),
        }
    }

    fn strided(&mut self, layout: &Strided) {
        let stride = |speller: &mut Self, stride: i64| match stride {
            DYNAMIC => speller.put("?"),
            _ => push_integer(speller.out, stride),
        };
        self.enclosed(["strided<[", "]"], &layout.strides, stride);
        if layout.offset != 0 {
            self.enclosed([", offset: ", ""], &[layout.offset], stride);
        }
        self.put(">");
    }

    fn place(&mut self, place: Attr) {
        match Location::of(place).unwrap_or(Location::Unknown) {
            Location::Unknown => self.put("unknown"),
            Location::Alias(alias) => {
                self.put("#");
                self.out.extend(alias.text());
            }
            Location::File { file, start, end } => {
                push_quoted(self.out, file.as_bytes());
                let parts = [(":", start.0), (":", start.1), (" to ", end.0), (":", end.1)];
                let parts = match end {
                    _ if end == start => &parts[..2],
                    (line, column) if line == start.0 => &[parts[0], parts[1], (" to :", column)],
                    _ => &parts[..],
                };
                for &(before, number) in parts {
                    self.put(before);
                    push_decimal(self.out, number.into());
                }
            }
            Location::Named(name, inner) => {
                push_quoted(self.out, name.as_bytes());
                inner
                    .into_iter()
                    .for_each(|inner| self.enclosed(["(", ")"], &[inner], Self::place));
            }
            Location::CallSite { callee, caller } => {
                self.enclosed(["callsite(", " at "], &[callee], Self::place);
                self.enclosed(["", ")"], &[caller], Self::place);
            }
            Location::Fused(metadata, places) => {
                self.put("fused");
                metadata
                    .into_iter()
                    .for_each(|it| self.enclosed(["<", ">"], &[it], Self::field_value));
                self.enclosed(["[", "]"], &places, Self::place);
            }
        }
    }
}

/// Whether it is an `f64` in decimal, whose type MLIR leaves out in a list.
pub(super) fn has_default_type(attr: Attr) -> bool {
    attr.as_float().is_some_and(|it| it.kind() == FloatKind::F64 && it.decimal().is_some())
}
