//! [`Reader`]: builds one op, type or attribute from the match of its rule.

use std::fmt::Display;

use super::{ReadRequest, Sort};
use crate::declaration::Definition;
use crate::grammar::{Grammar, Node, Parser};
use crate::{Attr, Field, Ir, Name, SYM_NAME, Span, Type};

/// Adds the parts of the op, type or attribute that is being read, in order.
///
/// A method takes the [`Node`] of a shared rule. It returns `None` once an error is reported.
pub struct Reader<'a> {
    ir: &'a Ir,
    ask: &'a dyn Fn(ReadRequest) -> Option<Attr>,
    pub(super) definition: &'static Definition,
    text: &'a [u8],
    offset: usize,
    pub(super) attributes: usize,
    regions: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        ir: &'a Ir,
        ask: &'a dyn Fn(ReadRequest) -> Option<Attr>,
        definition: &'static Definition,
        text: &'a [u8],
        offset: usize,
    ) -> Self {
        Self { ir, ask, definition, text, offset, attributes: 0, regions: 0 }
    }

    /// Matches `rule` after the name, and hands the match to `read`.
    #[doc(hidden)]
    pub fn run<R: Grammar>(
        &mut self,
        rule: R,
        read: impl FnOnce(&mut Self, Node<'_, R>) -> Option<()>,
    ) -> Option<()> {
        let mut parser = Parser::new();
        let blank = R::ALL.iter().find(|rule| rule.name() == "_blank");
        let blank = blank.and_then(|&rule| parser.try_parse(rule, self.text, self.offset));
        let start = blank.map_or(self.offset, Node::end);
        match parser.parse(rule, self.text, start) {
            Ok(node) => {
                self.offset = if node.end() > start { node.end() } else { self.offset };
                read(self, node)
            }
            Err(error) => self.error(error.span, error),
        }
    }

    /// Adds the regions that the text left out, and returns where it ended.
    pub(super) fn finish(self) -> Option<usize> {
        for _ in self.regions..self.definition.arities()[2].least as usize {
            self.add(ReadRequest::EmptyRegion)?;
        }
        Some(self.offset)
    }

    fn add(&self, request: ReadRequest) -> Option<()> {
        (self.ask)(request).map(drop)
    }

    /// Reports an error, and returns `None`.
    pub fn error<T>(&self, span: impl Into<Span>, message: impl Display) -> Option<T> {
        self.ir.error_at(span, message);
        None
    }

    /// The type that a `type` matched.
    pub fn parse_type(&mut self, span: impl Into<Span>) -> Option<Type> {
        (self.ask)(ReadRequest::Type(span.into()))?.as_type()
    }

    /// The attribute that an `attribute`, `integer`, `string` or `symbol` matched.
    pub fn parse_attribute(&mut self, span: impl Into<Span>) -> Option<Attr> {
        (self.ask)(ReadRequest::Attribute(span.into()))
    }

    /// Adds a `value` as an operand.
    pub fn operand(&mut self, span: impl Into<Span>) -> Option<()> {
        self.add(ReadRequest::Operand(span.into()))
    }

    /// Adds a `value` as an operand, which must have the type `ty`.
    pub fn typed_operand(&mut self, span: impl Into<Span>, ty: Type) -> Option<()> {
        self.add(ReadRequest::TypedOperand(span.into(), ty))
    }

    /// Adds a result.
    pub fn result(&mut self, ty: Type) -> Option<()> {
        self.add(ReadRequest::Result(ty))
    }

    /// Adds an attribute, or the next parameter. A symbol given as `sym_name` defines it.
    pub fn attribute(&mut self, name: impl Into<Name>, value: impl Into<Attr>) -> Option<()> {
        let mut field = Field::new(name, value);
        if let Some(symbol) = field.value.as_symbol()
            && (self.definition.sort, field.name) == (Sort::Op, SYM_NAME.get())
        {
            field.value = Attr::string(symbol.text());
        }
        self.attributes += 1;
        self.add(ReadRequest::Field(field))
    }

    /// Adds the attributes of a `dictionary`.
    pub fn dictionary(&mut self, span: impl Into<Span>) -> Option<()> {
        self.add(ReadRequest::Dictionary(span.into()))
    }

    /// Adds a `successor`.
    pub fn successor(&mut self, span: impl Into<Span>) -> Option<()> {
        self.add(ReadRequest::Successor(span.into()))
    }

    /// Adds an `argument` to the entry block of the next region, and returns its type.
    pub fn argument(&mut self, span: impl Into<Span>) -> Option<Type> {
        (self.ask)(ReadRequest::Argument(span.into()))?.as_type()
    }

    /// Adds a `region`.
    pub fn region(&mut self, span: impl Into<Span>) -> Option<()> {
        self.regions += 1;
        self.add(ReadRequest::Region(span.into()))
    }
}
