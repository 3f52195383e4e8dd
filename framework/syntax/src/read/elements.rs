//! `dense`, `sparse` and `dense_resource`.
//!
//! A literal may have millions of numbers, so the grammar checks it and captures nothing inside.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Name, Span, Type};

use super::numbers::Number;
use super::{Match, Reader};
use crate::grammar::Rule;
use crate::print::spell;
use crate::spelling::{hex_pieces, unquote};

/// The brackets, parentheses and values of a literal that the grammar has accepted.
fn tokens(literal: Match<'_>) -> impl Iterator<Item = (u8, Span)> {
    let (text, mut at) = (literal.text(), 0);
    let until = move |from: usize, ends: fn(u8) -> bool| {
        text[from..].iter().position(|&byte| ends(byte)).map_or(text.len(), |length| from + length)
    };
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (at, *text.get(at)?);
            at += 1;
            match first {
                b'/' => at = until(at, |byte| matches!(byte, b'\n' | b'\r')),
                b'"' => {
                    at = until(at, |byte| matches!(byte, b'"' | b'\\')) + 1;
                    while text[at - 1] == b'\\' {
                        at = until(at + 1, |byte| matches!(byte, b'"' | b'\\')) + 1;
                    }
                }
                b'-' | b'0'..=b'9' | b't' | b'f' => {
                    at = until(at, |it| !it.is_ascii_alphanumeric() && !b".+-".contains(&it));
                }
                _ => {}
            }
            if first.is_ascii_graphic() && !matches!(first, b'/' | b',') {
                return Some((first, (literal.start() + start..literal.start() + at).into()));
            }
        }
    })
}

impl Reader<'_> {
    pub(super) fn elements(&mut self, node: Match<'_>, ty: Type) -> Option<Attr> {
        let is_resource = node.rule() == Rule::dense_resource;
        let shaped = ty.as_shaped().filter(|it| is_resource || it.element_count().is_some());
        let Some(shaped) = shaped else {
            let ty = spell(Some(self.ir), ty.into());
            return self
                .fail(node, format_args!("elements need a static shape, and `{ty}` has none"));
        };
        match (node.rule(), node.first()) {
            (Rule::dense_resource, Some(key)) => {
                Some(Attr::dense_resource(Name::new(unquote(key.text())), ty))
            }
            (Rule::sparse, _) => self.sparse(node, shaped),
            (_, Some(literal)) => self.dense(literal, shaped).map(Attr::from),
            (_, None) => Dense::new(ty, &[])
                .map(Attr::from)
                .or_else(|| self.fail(node, "there are no elements, but the type has some")),
        }
    }

    /// The shape that the brackets spell; empty for one value.
    fn literal_shape(&self, literal: Match<'_>) -> Option<Vec<i64>> {
        if literal.text().first() != Some(&b'[') {
            return Some(Vec::new());
        }
        // By depth: the length of its lists, and how many items the open one has so far.
        let (mut shape, mut open) = (Vec::<Option<i64>>::new(), Vec::<i64>::new());
        let (mut value_depth, mut in_pair) = (None, false);
        for (first, span) in tokens(literal) {
            if let (false, Some(count)) = (in_pair || first == b']', open.last_mut()) {
                *count += 1;
            }
            let agrees = match first {
                b'[' => {
                    open.push(0);
                    shape.resize(shape.len().max(open.len()), None);
                    value_depth.is_none_or(|depth| open.len() <= depth)
                }
                b']' => {
                    let count = open.pop()?;
                    *shape[open.len()].get_or_insert(count) == count
                }
                _ => {
                    in_pair = first == b'(' || in_pair && first != b')';
                    *value_depth.get_or_insert(shape.len()) == open.len()
                }
            };
            if !agrees {
                return self.fail(span, "the lists of these elements differ in length or depth");
            }
        }
        shape.into_iter().collect()
    }

    fn dense(&self, literal: Match<'_>, ty: Shaped) -> Option<Dense> {
        let mut builder = DenseBuilder::new(ty)?;
        let holds_numbers = builder.element_size().is_some();
        if holds_numbers && literal.text().starts_with(b"\"") {
            return self.dense_bytes(literal, builder, ty);
        }
        let shape = self.literal_shape(literal)?;
        if !shape.is_empty() && shape != ty.shape() {
            let ty = spell(Some(self.ir), ty.ty().into());
            let message = format_args!("the elements have the shape {shape:?}, unlike `{ty}`");
            return self.fail(literal.start()..literal.start() + 1, message);
        }
        let half = ty.element().as_complex();
        let scalar = half.unwrap_or(ty.element());
        let (is_narrow, mut in_pair) = (scalar.bit_width().is_none_or(|width| width <= 128), false);
        for (first, span) in tokens(literal) {
            match first {
                b'[' | b']' => {}
                b'(' if half.is_none() => return self.fail(span, "the elements are not complex"),
                b'(' | b')' => in_pair = first == b'(',
                _ if half.is_some() && !in_pair => {
                    return self.fail(span, "expected a complex number, such as `(1, 2)`");
                }
                b'"' if !holds_numbers => {
                    builder.push(Attr::string(unquote(self.text_at(span))))?
                }
                _ => match self.number(span, scalar)? {
                    Number::Small(value) if is_narrow => builder.push_bits(value as u128),
                    Number::Small(value) => builder.push_integer(&value.into()),
                    Number::Big(value) => builder.push_integer(&value),
                    Number::Float(value) => builder.push_bits(value.bits()),
                },
            }
        }
        builder.finish()
    }

    /// `"0x.."`, in which truth values are packed eight to a byte.
    fn dense_bytes(
        &self,
        string: Match<'_>,
        mut builder: DenseBuilder,
        ty: Shaped,
    ) -> Option<Dense> {
        let (start, mut left) = (string.start()..string.start() + 1, ty.element_count()? as usize);
        let (size, is_packed) = (string.text().len() / 2, ty.element().bit_width() == Some(1));
        let fits = !is_packed || size == 2 + left.div_ceil(8);
        let is_hex = hex_pieces(string.text(), |bytes| match bytes {
            _ if !is_packed => builder.push_bytes(bytes),
            &[splat @ (0 | 0xff)] if size == 3 => builder.push_bytes(&[splat]),
            _ if fits => {
                let bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit));
                let bits: Vec<u8> = bits.take(left).collect();
                builder.push_bytes(&bits);
                left -= bits.len();
            }
            _ => {}
        });
        if !is_hex {
            return self
                .fail(start, "expected `0x` and pairs of hexadecimal digits in this string");
        }
        builder.finish().or_else(|| {
            let (size, ty) = (size - 2, spell(Some(self.ir), ty.ty().into()));
            self.fail(start, format_args!("{size} bytes are not the elements of `{ty}`"))
        })
    }

    fn sparse(&self, node: Match<'_>, ty: Shaped) -> Option<Attr> {
        let rank = ty.rank() as i64;
        let part = |index: usize, element: Type, otherwise: &[i64]| {
            let Some(literal) = node.children().nth(index) else {
                return Dense::new(Type::tensor(&[&[0], &otherwise[1..]].concat(), element), &[]);
            };
            let shape = self.literal_shape(literal)?;
            let shape = if shape.is_empty() { otherwise } else { &shape };
            self.dense(literal, Shaped::new(ShapedKind::Tensor, shape, element))
        };
        let mut indices = part(0, Type::int(64), &[1, rank])?;
        let count = indices.ty().static_size(0)?;
        let values = part(1, ty.element(), &[count])?;
        let shape = indices.ty().shape();
        if values.ty().shape() != [count] || shape != [count, rank] && (shape.len(), rank) != (1, 1)
        {
            let message = format_args!("expected {rank} coordinates for each of a list of values");
            return self.fail(node, message);
        }
        for (index, size) in indices.integers()?.into_iter().zip(ty.shape().into_iter().cycle()) {
            if !(0..size).contains(&index) {
                let message = format_args!("the coordinate {index} is outside a size of {size}");
                return self.fail(node, message);
            }
        }
        if count == 0 || indices.len() == 1 {
            indices = indices.reshape(Type::tensor(&[count, rank], Type::int(64)))?;
        }
        Some(Sparse { ty, indices, values }.into())
    }
}
