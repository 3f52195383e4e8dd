//! The builtin attributes, besides those that have a file of their own.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Field, NESTING_LIMIT, Name, Subject, Symbol, Type};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::{small_integer, unquote};
use crate::vocabulary::*;

impl Reader<'_> {
    pub(super) fn attribute(&mut self, node: Match<'_>) -> Option<Attr> {
        Some(match node.rule() {
            Rule::typeable => self.typeable(node)?,
            Rule::integer => self.plain_integer(node)?,
            Rule::float => self.literal(node, Type::float(FloatKind::F64))?,
            Rule::string => Attr::string(unquote(node.text())),
            Rule::boolean => Attr::bool(node.text() == b"true"),
            Rule::unit => Attr::unit(),
            Rule::list => Attr::list(&self.attributes(node)?),
            Rule::dictionary => Attr::dict(&self.fields(node)?),
            Rule::resources => self.resources(node)?,
            Rule::symbol => Symbol::new(unquote(&node.text()[1..])).into(),
            Rule::symbols => self.symbols(node)?,
            Rule::array => self.array(node)?,
            Rule::distinct => self.distinct(node)?,
            Rule::dialect_attribute => self.remembered(node, Self::dialect_term)?,
            Rule::affine_map | Rule::affine_set => self.remembered(node, Self::affine)?,
            Rule::strided => self.strided(node)?,
            Rule::location => self.place(child(node, 0))?,
            Rule::dense | Rule::sparse | Rule::dense_resource => {
                return self.fail(node, "elements need a type, such as `: tensor<4xi32>`");
            }
            _ => self.ty(node)?.into(),
        })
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

    fn symbols(&mut self, node: Match<'_>) -> Option<Attr> {
        if let Some(too_far) = node.children().nth(NESTING_LIMIT) {
            return self.too_deep(too_far);
        }
        let mut path = None;
        for name in node.children() {
            let leaf = Symbol::new(unquote(&name.text()[1..]));
            let symbol = path.map_or(leaf, |table| leaf.inside(table));
            if self.wants_mentions {
                self.ir.mention(Subject::Symbol(symbol), name, false);
            }
            path = Some(symbol);
        }
        path.map(Attr::from)
    }

    fn typeable(&mut self, node: Match<'_>) -> Option<Attr> {
        let Some(ty) = node.children().nth(1) else { return self.attribute(child(node, 0)) };
        let ty = self.ty(ty)?;
        self.literal(child(node, 0), ty)
    }

    /// The attribute `node : ty`. `node` may be any attribute that is written without a type.
    pub(super) fn literal(&mut self, node: Match<'_>, ty: Type) -> Option<Attr> {
        if self.outline && is_unresolved(ty) {
            return Some(Attr::typed(Attr::node(&SPELLED, &[self.spelling(node)]), ty));
        }
        match node.rule() {
            Rule::typeable if node.children().count() == 1 => self.literal(child(node, 0), ty),
            Rule::integer | Rule::float => Some(self.number(node.span(), ty)?.attr(ty)),
            Rule::dense | Rule::sparse | Rule::dense_resource => self.elements(node, ty),
            Rule::string | Rule::dialect_attribute if ty != Type::none() => {
                let value = self.attribute(node)?;
                Some(if value.value_type().is_some() { value } else { Attr::typed(value, ty) })
            }
            _ => self.attribute(node),
        }
    }

    fn array(&mut self, node: Match<'_>) -> Option<Attr> {
        let element = self.ty(child(node, 0))?;
        if self.outline && is_unresolved(element) {
            return Some(Attr::node(&SPELLED, &[self.spelling(node)]));
        } else if !element.bit_width().is_some_and(|width| width == 1 || width % 8 == 0) {
            let message = "an array holds `i1`, or integers or floats of whole bytes";
            return self.fail(child(node, 0), message);
        }
        // MLIR lets an element of any integer type be written in either reading.
        let written_as = element.as_integer().map_or(element, |integer| Type::int(integer.width));
        let value = |value: Match<'_>| match self.number(value.span(), written_as)? {
            _ if written_as == Type::int(1) && value.rule() != Rule::boolean => {
                self.fail(value, "expected `true` or `false`")
            }
            number if written_as == Type::int(1) => Some(number.attr(written_as)),
            number => Some(number.attr(element)),
        };
        let values = node.children().skip(1).map(value).collect::<Option<Vec<_>>>()?;
        Some(Attr::array(element, &values))
    }

    fn distinct(&mut self, node: Match<'_>) -> Option<Attr> {
        let number = self.count(child(node, 0))?;
        let inner = node.children().nth(1).map_or(Some(Attr::unit()), |it| self.attribute(it))?;
        if *self.distinct.entry(number).or_insert(inner) != inner && !self.outline {
            let message = format_args!("`distinct[{number}]` holds something else further up");
            return self.fail(node, message);
        }
        Some(Attr::node(&DISTINCT, &[Attr::int(number), inner]))
    }

    fn strided(&self, node: Match<'_>) -> Option<Attr> {
        let stride = |node: Match<'_>| match node.rule() {
            Rule::dynamic => Some(DYNAMIC),
            _ => small_integer(node.text())
                .or_else(|| self.fail(node, "the number does not fit 63 bits")),
        };
        let strides = child(node, 0).children().map(stride).collect::<Option<_>>()?;
        Some(Strided { strides, offset: node.children().nth(1).map_or(Some(0), stride)? }.attr())
    }
}
