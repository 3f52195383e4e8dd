//! Ops in custom syntax: `module`, and those whose dialect reads them and calls back.

use phiral_sdk::syntax::{Outcome, ReadHost, ReadRequest, RegionStyle, Sort};
use phiral_sdk::{
    Attr, Field, InsertPoint, Ir, Name, OpSpec, SYM_NAME, Span, Subject, Symbol, Traits,
};

use super::ops::{Parts, misfit, repeated};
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
            ReadRequest::Operand(span) => reader.add_operand(span, None, parts)?,
            ReadRequest::TypedOperand(span, ty) => reader.add_operand(span, Some(ty), parts)?,
            ReadRequest::Result(ty) => parts.results.push(ty),
            ReadRequest::Field(field) => parts.fields.push(field),
            ReadRequest::Dictionary(span) => {
                parts.fields.extend_from_slice(reader.op_dictionary_at(span)?.fields());
            }
            ReadRequest::OpDictionary(span) => return reader.op_dictionary_at(span),
            ReadRequest::Successor(span) => reader.add_successor(span, parts),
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
            ReadRequest::Literal(span, ty) => {
                return reader.matching_all(Rule::attribute, span, |reader, root| {
                    reader.literal(child(root, 0), ty)
                });
            }
            ReadRequest::Stripped(span, name) => return reader.stripped(span, name),
            ReadRequest::NamedArgument(name, ty) => {
                parts.arguments.push((name, ty));
                parts.argument_locations.push(reader.location_at(name.start as usize));
            }
            ReadRequest::ArgumentLocation(location) => {
                *parts.argument_locations.last_mut()? = Some(location);
            }
            ReadRequest::RegionAt(start, style, terminator) => {
                let end = reader.region(start as usize + 1, true, parts)?;
                if style == RegionStyle::OneBlock && !reader.outline {
                    reader.complete(parts, terminator, (end - 1..end).into());
                }
                return Some(Attr::from_raw(end as u32));
            }
            ReadRequest::MoveRegion(position) => {
                parts.regions.get_mut(position as usize..)?.rotate_right(1);
            }
        }
        Some(Attr::unit())
    }
}

impl Reader<'_> {
    /// Matches `rule` unless the same text has been read before.
    fn term_at(&mut self, rule: Rule, span: Span) -> Option<Attr> {
        let text = self.text_at(span);
        match self.known(text) {
            Some(known) if rule == Rule::attribute || known.as_type().is_some() => Some(known),
            _ => self.matching_all(rule, span, |reader, root| {
                reader.remembered(child(root, 0), Self::attribute)
            }),
        }
    }

    fn op_dictionary_at(&mut self, span: Span) -> Option<Attr> {
        match self.known(self.text_at(span)) {
            Some(known) if misfit(known.fields()).is_none() => Some(known),
            _ => self.matching_all(Rule::dictionary, span, Self::op_dictionary),
        }
    }

    /// Gives the last region the block and the terminator that its text leaves out.
    fn complete(&mut self, parts: &mut Parts, terminator: Name, span: Span) {
        let Some(blocks) = parts.regions.last_mut() else { return };
        if blocks.is_empty() {
            blocks.push(self.ir.create_block());
        }
        let last = blocks[blocks.len() - 1];
        let ends = |end| self.ir.declared_traits(end).contains(Traits::TERMINATOR);
        if terminator.as_attr().some().is_some() && !self.ir.last_op(last).is_some_and(ends) {
            let regions = self.declared.get(self.ir, terminator).least_regions;
            let spec = OpSpec::new(terminator).regions(regions).span(span);
            let end = self.ir.create_op(InsertPoint::End(last), spec);
            for region in self.ir.regions(end).to_vec() {
                self.ir.append_block(region);
            }
        }
    }

    fn attribute_at(&mut self, span: Span, parts: &mut Parts) -> Option<Attr> {
        if !self.wants_mentions {
            return self.term_at(Rule::attribute, span);
        }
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
            _ => {
                let name = self.full_name(written);
                (name, self.dialect_op(name, written, parts)?)
            }
        };
        if let Some(index) = repeated(parts.fields.iter()) {
            return self
                .fail(written, format_args!("`{}` is given twice", parts.fields[index].name));
        }
        self.mention_symbols(parts);
        let end = self.text[..end].trim_ascii_end().len();
        if matches!(self.text[end..].trim_ascii_start(), [] | [b'%' | b'}', ..]) {
            return Some((name, end));
        }
        Some((name, self.after_op(end, parts)?))
    }

    /// A name without a `.` is in the region's default dialect, or else in `builtin`.
    fn full_name(&mut self, written: Match<'_>) -> Name {
        let (text, default) = (self.text_at(written), self.default_dialect);
        *self.op_names.entry((default, text)).or_insert_with(|| match default {
            _ if text.contains(&b'.') => Name::new(text),
            _ if text == b"unrealized_conversion_cast" => Name::new([b"builtin.", text].concat()),
            Some(dialect) => Name::new([dialect.as_bytes(), b".", text].concat()),
            None => Name::new(text),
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
        let outer = self.default_dialect.take();
        let end = self.region(open, true, parts)?;
        self.default_dialect = outer;
        if parts.regions[0].is_empty() {
            parts.regions[0].push(self.ir.create_block());
        }
        Some(end)
    }

    fn dialect_op(&mut self, name: Name, written: Match<'_>, parts: &mut Parts) -> Option<usize> {
        let (text, mut at) = (self.text, written.end());
        let declared = self.declared.get(self.ir, name);
        if let Some(syntax) = declared.syntax {
            let outer = std::mem::replace(&mut self.default_dialect, declared.default_dialect);
            let answers = &mut Answers { reader: self, parts };
            let outcome = syntax.read(answers, Sort::Op, name, text, &mut at);
            self.default_dialect = outer;
            match outcome {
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
                 use `--load-dialect` or `--load-dialect-plugin`, or the generic form \
                 (`mlir-opt --mlir-print-op-generic`) with `--allow-unregistered-dialect`"
            ),
        };
        self.fail(written, message)
    }
}
