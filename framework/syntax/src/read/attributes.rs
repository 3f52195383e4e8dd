//! The builtin attributes.

use phiral_sdk::{Attr, AttrKind, Field, Name, Subject, Symbol, Type};
use rustc_hash::FxHashSet;

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::print::spell;
use crate::spelling::{integer, unquote};
use crate::vocabulary::*;

/// Reading a decimal number takes quadratic time.
const MOST_DIGITS: usize = 20_000;

impl Reader<'_> {
    pub(super) fn attribute(&mut self, node: Match<'_>) -> Option<Attr> {
        Some(match node.rule() {
            Rule::typeable => self.typeable(node)?,
            Rule::integer => self.integer(node)?,
            Rule::float => Attr::node(&FLOAT, &[Attr::string(node.text())]),
            Rule::string => Attr::string(unquote(node.text())),
            Rule::boolean => Attr::bool(node.text() == b"true"),
            Rule::unit => Attr::unit(),
            Rule::count => self.count(node)?,
            Rule::list => Attr::list(&self.attributes(node)?),
            Rule::dictionary | Rule::resources | Rule::resource_group => {
                Attr::dict(&self.fields(node)?)
            }
            Rule::symbol => Symbol::new(unquote(&node.text()[1..])).into(),
            Rule::symbols => self.symbols(node)?,
            Rule::array => Attr::node(&ARRAY, &self.attributes(node)?),
            Rule::distinct => Attr::node(&DISTINCT, &self.attributes(node)?),
            Rule::dialect_attribute => self.remembered(node, Self::dialect_term)?,
            Rule::elements
            | Rule::affine_map
            | Rule::affine_set
            | Rule::strided
            | Rule::location => {
                self.check_spelled(node)?;
                Attr::node(&SPELLED, &[self.spelling(node)])
            }
            _ => self.ty(node)?.into(),
        })
    }

    fn integer(&self, node: Match<'_>) -> Option<Attr> {
        if node.text().len() > MOST_DIGITS && !node.text().contains(&b'x') {
            let message = format_args!("past the limit of {MOST_DIGITS} digits, write hexadecimal");
            return self.fail(node, message);
        }
        Some(integer(node.text()))
    }

    pub(super) fn attributes(&mut self, node: Match<'_>) -> Option<Vec<Attr>> {
        node.children().map(|item| self.attribute(item)).collect()
    }

    pub(super) fn fields(&mut self, node: Match<'_>) -> Option<Vec<Field>> {
        let field = |field: Match<'_>| {
            let mut parts = field.children();
            let name = Name::new(unquote(parts.next()?.text()));
            let value = parts.next().map_or(Some(Attr::unit()), |value| self.attribute(value))?;
            Some(Field::new(name, value))
        };
        node.children().map(field).collect()
    }

    /// The text of `node` as a string, with the line endings that the printer uses.
    pub(super) fn spelling(&self, node: Match<'_>) -> Attr {
        match node.text() {
            text if text.contains(&b'\r') => {
                Attr::string(text.iter().copied().filter(|&b| b != b'\r').collect::<Vec<_>>())
            }
            text => Attr::string(text),
        }
    }

    /// Checks the names in an attribute that is kept as text.
    fn check_spelled(&mut self, node: Match<'_>) -> Option<()> {
        if matches!(node.rule(), Rule::affine_map | Rule::affine_set) {
            let inputs: FxHashSet<_> = child(node, 0).children().map(Match::text).collect();
            if let Some(name) = node.all(Rule::name).find(|name| !inputs.contains(name.text())) {
                let message = format_args!("`{}` is no dimension or symbol here", name.as_str());
                return self.fail(name, message);
            }
        }
        node.all(Rule::dialect_attribute).try_for_each(|inner| self.dialect_term(inner).map(drop))
    }

    fn symbols(&mut self, node: Match<'_>) -> Option<Attr> {
        let path = self.attributes(node)?;
        if self.wants_mentions {
            self.ir.mention(Subject::Symbol(path[0].as_symbol()?), child(node, 0), false);
        }
        Some(if let [only] = path[..] { only } else { Attr::node(&NESTED_SYMBOL, &path) })
    }

    fn typeable(&mut self, node: Match<'_>) -> Option<Attr> {
        let written = child(node, 0);
        let mut value = self.attribute(written)?;
        let Some(ty) = node.children().nth(1) else {
            if written.rule() == Rule::elements {
                return self.fail(written, "elements need a type, such as `: tensor<4xi32>`");
            }
            return Some(value);
        };
        let ty = self.ty(ty)?;
        let head = ty.head().as_str().strip_prefix("builtin.").unwrap_or_default();
        let is_float = head.starts_with("bf") || head.starts_with("tf") || is_plain_float(head);
        let fits = match written.rule() {
            _ if head == "alias" => true,
            Rule::integer if is_float => {
                // The bits of a float, in hexadecimal.
                value = Attr::node(&FLOAT, &[Attr::string(written.text())]);
                written.text().starts_with(b"0x")
            }
            Rule::integer => integer_fits(value, head, ty),
            Rule::float => is_float,
            _ => true,
        };
        if !fits {
            let (text, ty) = (written.as_str(), spell(Some(self.ir), ty.into()));
            return self.fail(written, format_args!("`{text}` is not a value of type `{ty}`"));
        }
        Some(Attr::typed(value, ty))
    }
}

fn is_plain_float(head: &str) -> bool {
    matches!(head.as_bytes(), [b'f', digit, ..] if digit.is_ascii_digit())
}

fn integer_fits(value: Attr, head: &str, ty: Type) -> bool {
    let top_bits = |top: i64| 64 - i64::from((top ^ (top >> 63)).leading_zeros());
    // How many bits it takes besides the sign.
    let (bits, negative) = match value.kind() {
        AttrKind::Int(number) => (top_bits(number), number < 0),
        AttrKind::BigInt([lower @ .., top]) => {
            (8 * lower.len() as i64 + top_bits(i64::from(*top as i8)), *top >= 0x80)
        }
        _ => return false,
    };
    let width = ty.params().first().and_then(|width| width.as_int()).unwrap_or(64);
    match head {
        "int" | "index" => bits + i64::from(negative) <= width,
        "uint" => !negative && bits <= width,
        "sint" => bits < width.max(1),
        _ => false,
    }
}
