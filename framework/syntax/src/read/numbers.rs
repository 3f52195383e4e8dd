//! Numbers, checked against their types.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Span, Type};

use super::{Match, Reader};
use crate::print::spell;
use crate::spelling::{big_integer, small_integer};

/// Reading a decimal number takes quadratic time.
const MOST_DIGITS: usize = 20_000;

/// A number that is no term yet: the many in a `dense` never become terms.
pub(super) enum Number {
    Small(i64),
    Big(BigInt),
    Float(FloatAttr),
}

impl Number {
    pub(super) fn attr(&self, ty: Type) -> Attr {
        match self {
            Self::Small(value) => Attr::integer(*value, ty),
            Self::Big(value) => Attr::big_integer(value, ty),
            Self::Float(value) => (*value).into(),
        }
    }
}

impl Reader<'_> {
    /// An integer without a type. LLVM IR in the generic form has some of more than 64 bits.
    pub(super) fn plain_integer(&self, node: Match<'_>) -> Option<Attr> {
        Some(match small_integer(node.text()) {
            Some(value) => Attr::int(value),
            None => Attr::big_int(&self.big(node.span())?.to_signed_bytes_le()),
        })
    }

    fn big(&self, span: Span) -> Option<BigInt> {
        let text = self.text_at(span);
        if text.len() > MOST_DIGITS && !text.contains(&b'x') {
            let message = format_args!("past the limit of {MOST_DIGITS} digits, write hexadecimal");
            return self.fail(span, message);
        }
        Some(big_integer(text))
    }

    /// The integer, float or truth value at `span`, as a value of `ty`.
    pub(super) fn number(&self, span: Span, ty: Type) -> Option<Number> {
        let text = self.text_at(span);
        let (integer, float) = (IntegerType::of_constants(ty), ty.as_float());
        let mut advice = "";
        let number = match (text, integer, float) {
            ([b't' | b'f', ..], Some(integer), _) if integer.width == 1 => {
                Some(Number::Small((text[0] == b't').into()))
            }
            ([b't' | b'f' | b'"', ..], ..) => None,
            (_, _, Some(kind)) if text.contains(&b'.') => {
                let value = str::from_utf8(text).ok()?.parse::<f64>().ok()?;
                let has_sign = kind != FloatKind::F8E8M0FNU;
                (has_sign || value >= 0.0).then(|| Number::Float(FloatAttr::from_f64(kind, value)))
            }
            ([b'0', b'x', ..], _, Some(kind)) => {
                let bits = Some(self.big(span)?).filter(|it| it.bits() <= kind.width().into());
                bits.and_then(|bits| {
                    Some(Number::Float(FloatAttr::from_bits(kind, bits.try_into().ok()?)))
                })
            }
            (_, _, Some(_)) => {
                advice = "; a float has a `.`, or is its bits in hexadecimal";
                None
            }
            (_, Some(integer), _) if !text.contains(&b'.') => match small_integer(text) {
                Some(value) => integer.holds(value).then_some(Number::Small(value)),
                None => Some(self.big(span)?).filter(|it| integer.holds_big(it)).map(Number::Big),
            },
            _ => None,
        };
        number.or_else(|| {
            let (text, ty) = (String::from_utf8_lossy(text), spell(Some(self.ir), ty.into()));
            self.fail(span, format_args!("`{text:.80}` is not a value of type `{ty}`{advice}"))
        })
    }
}
