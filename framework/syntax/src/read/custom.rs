//! Ops in custom syntax: `module`, and those whose dialect reads them and calls back.

use phiral_sdk::syntax::{Outcome, ReadHost, ReadRequest, Sort, Syntax};
use phiral_sdk::{Attr, Field, Ir, Name, SYM_NAME, Span, Subject, Symbol};

use super::ops::{Parts, repeated};
use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::vocabulary::*;

/// Answers a dialect that is reading one op, type or attribute.
pub(super) struct Answers<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    pub(super) parts: &'r mut Parts,
}

impl ReadHost for Answers<'_, '_> {
    fn ir(&self) -> &Ir {
        self.reader.ir
    }

    fn answer(&mut self, request: ReadRequest) -> Option<Attr> {
        let Self { reader, parts } = self;
        match request {
            ReadRequest::Operand(span) => parts.operands.push(reader.use_value(span, None)?),
            ReadRequest::TypedOperand(span, ty) => {
                parts.operands.push(reader.use_value(span, Some(ty))?);
            }
            ReadRequest::Result(ty) => parts.results.push(ty),
            ReadRequest::Field(field) => parts.fields.push(field),
            ReadRequest::Dictionary(span) => {
                let dictionary =
                    reader.matching_all(Rule::dictionary, span, Reader::op_dictionary)?;
                parts.fields.extend_from_slice(dictionary.fields());
            }
            ReadRequest::Successor(span) => parts.successors.push(reader.use_block(span)),
            ReadRequest::Argument(span) => {
                let argument = reader.matching_all(Rule::argument, span, |reader, node| {
                    reader.argument(node, parts)
                })?;
                parts.arguments.push(argument);
                return Some(argument.1.into());
            }
            ReadRequest::Region(span) => {
                let start = span.start as usize;
                let open =
                    reader.matching(Rule::region_start, start, |_, node| Some(node.end()))?;
                reader.region(open, true, parts)?;
            }
            ReadRequest::EmptyRegion => parts.regions.push(Vec::new()),
            ReadRequest::Type(span) => return reader.term_at(Rule::r#type, span),
            ReadRequest::Attribute(span) => return reader.attribute_at(span, parts),
        }
        Some(Attr::unit())
    }
}

impl Reader<'_> {
    fn term_at(&mut self, rule: Rule, span: Span) -> Option<Attr> {
        self.matching_all(rule, span, |reader, root| reader.attribute(child(root, 0)))
    }

    fn attribute_at(&mut self, span: Span, parts: &mut Parts) -> Option<Attr> {
        self.matching_all(Rule::attribute, span, |reader, root| {
            let node = child(root, 0);
            if node.rule() != Rule::symbols || node.children().count() > 1 {
                return reader.attribute(node);
            }
            let symbol = reader.attribute(child(node, 0))?;
            parts.symbols.push((symbol.as_symbol()?, span));
            Some(symbol)
        })
    }

    pub(super) fn mention_symbols(&self, parts: &Parts) {
        let mut defined = Field::find(&parts.fields, &SYM_NAME).and_then(Symbol::defined_by);
        for &(symbol, span) in parts.symbols.iter().filter(|_| self.wants_mentions) {
            let defines = defined.take_if(|defined| *defined == symbol).is_some();
            self.ir.mention(Subject::Symbol(symbol), span, defines);
        }
    }

    /// Reads what follows the name `written`. Returns the op's full name and where it ends.
    pub(super) fn custom(
        &mut self,
        written: Match<'_>,
        parts: &mut Parts,
    ) -> Option<(Name, usize)> {
        let (name, end) = match written.text() {
            b"module" | b"builtin.module" => (MODULE.get(), self.module(written.end(), parts)?),
            name => (Name::new(name), self.dialect_op(Name::new(name), written, parts)?),
        };
        if let Some(index) = repeated(parts.fields.iter()) {
            return self
                .fail(written, format_args!("`{}` is given twice", parts.fields[index].name));
        }
        self.mention_symbols(parts);
        self.matching(Rule::after_custom, end, |reader, rest| match rest.first() {
            Some(location) => {
                parts.fields.push(Field::new(&LOCATION, reader.attribute(location)?));
                Some((name, location.end()))
            }
            None => Some((name, reader.text[..end].trim_ascii_end().len())),
        })
    }

    fn module(&mut self, at: usize, parts: &mut Parts) -> Option<usize> {
        let open = self.matching(Rule::module_head, at, |reader, head| {
            if let Some(name) = reader.module_name(head) {
                parts.add_properties(&[name]);
            }
            if let Some(dictionary) = head.find(Rule::dictionary) {
                parts.fields.extend_from_slice(reader.op_dictionary(dictionary)?.fields());
            }
            Some(head.end())
        })?;
        let end = self.region(open, true, parts)?;
        if parts.regions[0].is_empty() {
            parts.regions[0].push(self.ir.create_block());
        }
        Some(end)
    }

    fn dialect_op(&mut self, name: Name, written: Match<'_>, parts: &mut Parts) -> Option<usize> {
        let (text, mut at) = (self.text, written.end());
        if let Some(syntax) = self.ir.interface::<Syntax>(name.dialect()) {
            match syntax.read(&mut Answers { reader: self, parts }, Sort::Op, name, text, &mut at) {
                Outcome::Done if (written.end()..=text.len()).contains(&at) => return Some(at),
                Outcome::Failed => return None,
                _ => {}
            }
        }
        let message = match name.dialect() {
            "" => format!("expected an op, found `{name}`; the name of an op has a `.` in it"),
            dialect if self.ir.has_dialect(dialect) => {
                format!("the dialect `{dialect}` has no custom syntax for an op called `{name}`")
            }
            dialect => format!(
                "`{name}` is in the custom syntax of the dialect `{dialect}`, which is not loaded; \
                 use `--load-dialect-plugin`, or the generic form \
                 (`mlir-opt --mlir-print-op-generic`) with `--allow-unregistered-dialect`"
            ),
        };
        self.fail(written, message)
    }
}
