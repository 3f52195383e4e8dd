//! The builtin types.

use phiral_sdk::{Attr, Name, Type, name};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::decimal;
use crate::vocabulary::DYNAMIC;

/// MLIR's bound on the width of an integer type.
const WIDEST_INTEGER: u32 = (1 << 24) - 1;

fn builtin(word: &[u8]) -> Name {
    Name::new([b"builtin.", word].concat())
}

impl Reader<'_> {
    pub(super) fn ty(&mut self, node: Match<'_>) -> Option<Type> {
        Some(match node.rule() {
            Rule::integer_type => self.integer_type(node)?,
            Rule::simple_type => Type::new(builtin(node.text()), &[]),
            Rule::function_type => {
                Type::function(&self.types(child(node, 0))?, &self.types(child(node, 1))?)
            }
            Rule::shaped_type => self.shaped_type(node)?,
            Rule::complex_type => Type::new(name!("builtin.complex"), &self.attributes(node)?),
            Rule::tuple_type => Type::new(name!("builtin.tuple"), &self.attributes(node)?),
            _ => match self.remembered(node, Self::dialect_term)?.as_type() {
                Some(ty) => ty,
                None => return self.fail(node, "expected a type"),
            },
        })
    }

    fn types(&mut self, node: Match<'_>) -> Option<Vec<Type>> {
        match node.rule() {
            Rule::types => node.children().map(|ty| self.ty(ty)).collect(),
            _ => Some(vec![self.ty(node)?]),
        }
    }

    fn integer_type(&self, node: Match<'_>) -> Option<Type> {
        let (head, digits) = match node.text() {
            [b's', _, digits @ ..] => (name!("builtin.sint"), digits),
            [b'u', _, digits @ ..] => (name!("builtin.uint"), digits),
            text => (name!("builtin.int"), &text[1..]),
        };
        match decimal::<u32>(digits) {
            Some(width @ ..=WIDEST_INTEGER) => Some(Type::new(head, &[Attr::int(width.into())])),
            _ => self.fail(node, format_args!("the width is over the limit of {WIDEST_INTEGER}")),
        }
    }

    /// Its parameters are the shape, the element type, then any layout, encoding or memory space.
    fn shaped_type(&mut self, node: Match<'_>) -> Option<Type> {
        let (word, shape) = (child(node, 0).text(), child(node, 1));
        let is_vector = word == b"vector";
        for dimension in shape.children() {
            let allowed = match dimension.rule() {
                Rule::count => true,
                rule => (rule == Rule::scalable) == is_vector,
            };
            if !allowed {
                let word = String::from_utf8_lossy(word);
                return self.fail(dimension, format_args!("a {word} cannot have this dimension"));
            }
        }
        let mut parameters = vec![match shape.find(Rule::unranked) {
            Some(_) => Attr::unit(),
            None => Attr::list(
                &shape.children().map(|d| self.dimension(d)).collect::<Option<Vec<_>>>()?,
            ),
        }];
        for part in node.children().skip(2) {
            parameters.push(self.attribute(part)?);
        }
        Some(Type::new(builtin(word), &parameters))
    }

    fn dimension(&self, node: Match<'_>) -> Option<Attr> {
        match node.rule() {
            Rule::dynamic => Some(Attr::int(DYNAMIC)),
            Rule::scalable => Some(Attr::list(&[self.count(child(node, 0))?])),
            _ => self.count(node),
        }
    }

    pub(super) fn count(&self, node: Match<'_>) -> Option<Attr> {
        let count = decimal(node.text()).map(Attr::int);
        count.or_else(|| self.fail(node, "the number does not fit 63 bits"))
    }
}
