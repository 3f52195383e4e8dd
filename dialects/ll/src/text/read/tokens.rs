//! Names, strings and numbers.

use std::borrow::Cow;
use std::ops::Range;

use num_bigint::{BigInt, Sign};
use phiral_sdk::{Attr, LocalName, Name, Span, Symbol};

use super::{Read, Reader};
use crate::text::escape::unquote;
use crate::text::syntax::{Children, Node, Parts, Rule, short_number, unsigned};
use crate::{Flags, Opcode, keys};

const GREATEST_ALIGNMENT: u64 = 1 << 32;
/// No integer type is wide enough for more decimal digits than this.
const MOST_DIGITS: usize = 2_600_000;

impl<'a> Reader<'a> {
    /// The number in a token such as `%12`, unless it takes a closer look.
    #[inline(always)]
    pub(super) fn number_after_sigil(&self, token: impl Into<Span>) -> Option<u32> {
        short_number(self.text, after_sigil(token.into()))
    }

    /// The name that stands in `range`, which is `token` without its sigil or colon.
    #[inline(always)]
    pub(super) fn name(&self, token: Span, range: Range<usize>) -> Read<LocalName<'a>> {
        match short_number(self.text, range.clone()) {
            Some(number) => Ok(LocalName::Number(number)),
            None => self.rarer_name(token, &self.text[range]),
        }
    }

    fn rarer_name(&self, token: Span, text: &'a [u8]) -> Read<LocalName<'a>> {
        if text[0] == b'"' {
            let name = unquote(text);
            if name.contains(&0) {
                return self.fail(token, "a name cannot hold a null byte");
            }
            return Ok(LocalName::Text(name));
        }
        if text.iter().all(u8::is_ascii_digit) {
            let number = unsigned(text).and_then(|number| number.try_into().ok());
            return number.map_or_else(
                || self.fail(token, "this number is too large"),
                |it| Ok(LocalName::Number(it)),
            );
        }
        Ok(LocalName::Text(Cow::Borrowed(text)))
    }

    /// The name in a token such as `%x`.
    #[inline(always)]
    pub(super) fn local_name(&self, token: impl Into<Span>) -> Read<LocalName<'a>> {
        let token = token.into();
        self.name(token, after_sigil(token))
    }

    /// The symbol of `space` that a token such as `@f` or `#0` names.
    pub(super) fn symbol(&self, space: Name, node: Node<'_>) -> Read<Symbol> {
        if node.rule() == Rule::metadata_id {
            return Ok(Symbol::numbered(space, self.metadata_number(node)?));
        }
        Ok(match self.local_name(node)? {
            LocalName::Number(number) => Symbol::numbered(space, number),
            LocalName::Text(text) => Symbol::named(space, text),
        })
    }

    #[inline(always)]
    pub(super) fn metadata_number(&self, node: Node<'_>) -> Read<u32> {
        self.number_after_sigil(node).map_or_else(|| self.rarer_metadata_number(node), Ok)
    }

    fn rarer_metadata_number(&self, node: Node<'_>) -> Read<u32> {
        let text = node.text();
        let after_blanks = || text.rsplit(|byte| !byte.is_ascii_digit()).next().and_then(unsigned);
        match unsigned(&text[1..]).or_else(after_blanks).map(u32::try_from) {
            Some(Ok(number)) => Ok(number),
            _ => self.fail(node, "this number is too large"),
        }
    }

    /// The unsigned number `node`, which must fit `bits`.
    #[inline]
    pub(super) fn count(&self, node: Node<'_>, bits: u32) -> Read<u64> {
        let most = u64::MAX >> (64 - bits);
        match unsigned(node.text()) {
            Some(value) if value <= most => Ok(value),
            _ => self.fail(node, format_args!("expected a number from 0 to {most}")),
        }
    }

    /// As [`count`](Self::count), for an attribute.
    #[inline]
    pub(super) fn count_attr(&mut self, node: Node<'_>, bits: u32) -> Read<Attr> {
        Ok(self.caches.integer(self.count(node, bits)? as i64))
    }

    #[inline(always)]
    pub(super) fn alignment(&mut self, node: Node<'_>) -> Read<Attr> {
        match unsigned(node.text()) {
            Some(bytes @ ..=GREATEST_ALIGNMENT) if bytes.is_power_of_two() => {
                Ok(self.caches.integer(bytes as i64))
            }
            _ => self.fail(node, "an alignment must be a power of two, up to 4294967296"),
        }
    }

    #[inline(always)]
    pub(super) fn set_alignment(&mut self, node: Node<'_>) -> Read {
        let bytes = self.alignment(node)?;
        self.set(&keys::ALIGN, bytes);
        Ok(())
    }

    /// The value of an `integer` of any size.
    pub(super) fn big_integer(&self, node: Node<'_>) -> Read<BigInt> {
        let value = match node.text() {
            text if text.len() > MOST_DIGITS => None,
            [b'u', b'0', b'x', hex @ ..] => BigInt::parse_bytes(hex, 16),
            // The highest bit that is set is the sign, however many zeros precede it.
            [b's', b'0', b'x', hex @ ..] => BigInt::parse_bytes(hex, 16).map(|value| {
                if value.sign() == Sign::NoSign {
                    value
                } else {
                    &value - (BigInt::from(1) << value.bits())
                }
            }),
            decimal => BigInt::parse_bytes(decimal, 10),
        };
        value.map_or_else(|| self.fail(node, "this number is too large"), Ok)
    }

    #[inline]
    pub(super) fn integer_attr(&mut self, node: Node<'_>) -> Read<Attr> {
        match small_integer(node) {
            Some(value) => Ok(self.caches.integer(value)),
            None => Ok(Attr::big_int(&self.big_integer(node)?.to_signed_bytes_le())),
        }
    }

    /// Takes the flags that come next, which `opcode` must allow.
    #[inline(always)]
    pub(super) fn flags(&self, parts: &mut Children<'_>, opcode: Opcode) -> Read<Flags> {
        let mut flags = Flags::NONE;
        while matches!(parts.next_rule(), Some(Rule::flag | Rule::gep_flag)) {
            let node = parts.part();
            let flag = match node.text() {
                b"inbounds" => Flags::INBOUNDS,
                b"nuw" => Flags::NUW,
                b"nsw" => Flags::NSW,
                text => {
                    let listed = Flags::KEYWORDS.iter().find(|flag| flag.0.as_bytes() == text);
                    listed.map_or(Flags::FAST, |&(_, flag)| flag)
                }
            };
            if !Flags::allowed_on(opcode).contains(flag) {
                return self.fail(node, format_args!("`{opcode}` has no flag `{}`", node.as_str()));
            }
            flags |= flag;
        }
        Ok(flags)
    }
}

#[inline(always)]
fn after_sigil(token: Span) -> Range<usize> {
    token.start as usize + 1..token.end as usize
}

/// The value of an `integer`, if it fits.
#[inline]
pub(super) fn small_integer(node: Node<'_>) -> Option<i64> {
    match node.text() {
        [b'-', digits @ ..] => 0_i64.checked_sub_unsigned(unsigned(digits)?),
        digits => unsigned(digits)?.try_into().ok(),
    }
}

/// The text of a `string`, or of the one inside `node`.
pub(super) fn string(node: Node<'_>) -> Attr {
    Attr::string(unquote(node.first().unwrap_or(node).text()))
}

/// The opcode that the keyword `node` is.
#[inline]
pub(super) fn opcode(node: Node<'_>) -> Opcode {
    Opcode::from_keyword(node.text()).expect("the grammar lists only opcodes here")
}
