//! Statements that are read by a template, and those that become one.

use memchr::memchr2;
use phiral_sdk::grammar::Parser;
use phiral_sdk::{InsertPoint, LocalName, OpSpec, Span, Value};

use super::Body;
use crate::form::bits;
use crate::text::COMMENT_COLUMN;
use crate::text::read::instructions::Shape;
use crate::text::read::line::{Hole, Line};
use crate::text::read::templates::{Example, Operand, Template, Templates};
use crate::text::read::{Read, Reader};
use crate::text::syntax::{Node, Rule, leading_number};

impl<'a> Body<'_, 'a> {
    /// Whether statements mean here what they mean in most modules, and need no mentions.
    pub(super) fn can_use_templates(&self) -> bool {
        let reader = &self.reader;
        !reader.wants_mentions && reader.aliases.is_empty() && reader.spaces.program == 0
    }

    /// Keeps the statement `root`, which has just been read, if it is all of `line`. Its op is then
    /// the first of the template's form.
    pub(super) fn learn(
        &mut self,
        templates: &mut Templates,
        line: &Line,
        root: Node<'_>,
        shape: Shape,
    ) {
        let Self { operands, locals, literals, reader, .. } = self;
        if reader.is_repeatable && self.latest == line.span {
            let is_named = root.first().is_some_and(|first| first.rule() == Rule::local);
            let example = Example {
                root,
                shape,
                is_named,
                operands,
                locals,
                literals,
                fields: &reader.fields,
            };
            let form = templates.learn(reader.ir, line, &example);
            if let Some((op, form)) = reader.ir.last_op(self.block).zip(form) {
                reader.ir.set_form(op, form);
            }
        }
    }

    /// Reads `line` by its template, and any label after it, and returns where they end. None if
    /// the statement might go on past its line.
    #[inline(always)]
    pub(super) fn by_template(
        &mut self,
        parser: &mut Parser<Rule>,
        line: &Line,
        template: &Template,
    ) -> Read<Option<usize>> {
        let (text, end) = (self.reader.text, line.span.end as usize);
        let heading = template.shape.0.is_terminator().then(|| usual_heading(text, end)).flatten();
        let after = match text[end..] {
            _ if let Some((_, next)) = heading => Some((None, next)),
            [b'\n', b' ', b' ', b'%', ..]
            | [b'\n', b' ', b' ', b'b', b'r', b' ', ..]
            | [b'\n', b' ', b' ', b's', b't', b'o', b'r', b'e', b' ', ..] => Some((None, end + 3)),
            _ if template.shape.0.is_terminator() => {
                parser.try_parse(Rule::after_terminator, text, end).map(|it| (it.first(), it.end()))
            }
            _ => parser.try_parse(Rule::after_instruction, text, end).map(|it| (None, it.end())),
        };
        let Some((label, next)) = after else { return Ok(None) };
        self.fill_in(line, template)?;
        if let Some((Hole { span, number }, _)) = heading {
            self.start_block_called(number.map(LocalName::Number), span)?;
        } else if label.is_some() {
            self.start_block(label, next)?;
        }
        Ok(Some(next))
    }

    #[inline(always)]
    fn fill_in(&mut self, line: &Line, template: &Template) -> Read {
        let Reader { ir, caches, fields, text, .. } = self.reader;
        let (holes, text) = (line.holes(), *text);
        let named =
            |span: Span| LocalName::Text(text[span.start as usize + 1..span.end as usize].into());
        self.operands.clear();
        self.operands.extend(template.operands.iter().map(|&operand| match operand {
            Operand::Local { hole, ty } => match holes[usize::from(hole)] {
                Hole { span, number: Some(number) } => {
                    self.scope.value(ir, &LocalName::Number(number), ty, span)
                }
                Hole { span, .. } => self.scope.value(ir, &named(span), ty, span),
            },
            Operand::Constant(constant) => constant.value(ir),
        }));
        self.blocks.clear();
        let mut block_count = 0;
        for hole in bits(template.block_holes) {
            let Hole { span, number } = holes[hole];
            let name = number.map_or_else(|| named(span), LocalName::Number);
            self.blocks.push(self.scope.block(ir, &name, span));
            block_count += 1;
        }
        let mut attrs = &*template.fields;
        if template.node_holes != 0 {
            fields.clear();
            attrs.iter().for_each(|&field| fields.push(field));
            for (hole, field) in bits(template.node_holes).zip(bits(template.node_fields)) {
                fields[field].value = caches.metadata(holes[hole].number.unwrap_or_default());
            }
            attrs = fields;
        }
        let (opcode, ty) = &template.shape;
        // Loading a length that was just stored, together with its pointer, would stall.
        let operands = &self.operands[..template.operands.len()];
        let blocks = &self.blocks[..block_count];
        let spec = OpSpec::new(*opcode).operands(operands).blocks(blocks);
        let spec = spec.results(ty.as_slice()).attrs(attrs).span(line.span).form(template.form);
        let op = ir.create_op(InsertPoint::End(self.block), spec);
        (self.latest, self.is_open) = (line.span, !opcode.is_terminator());
        if ty.is_none() {
            return Ok(());
        }
        let value = ir.result(op);
        match template.is_named.then(|| holes[0]) {
            Some(Hole { span, number: Some(number) }) if u64::from(number) == self.next_number => {
                self.next_number += 1;
                self.scope.define_value(ir, &LocalName::Number(number), value, span);
                Ok(())
            }
            Some(Hole { span, number }) => self.define(
                Some(number.map_or_else(|| named(span), LocalName::Number)),
                value,
                span,
            ),
            None => self.define(None, value, Span { end: line.span.start, ..line.span }),
        }
    }

    #[inline(never)]
    fn define(&mut self, name: Option<LocalName<'a>>, value: Value, span: Span) -> Read {
        let name = self.numbered(name, span)?;
        self.scope.define_value(self.reader.ir, &name, value, span);
        Ok(())
    }
}

/// The number of the block that begins after `at`, and the start of its first statement, if all up
/// to there is as the printer would write it.
#[inline(never)]
fn usual_heading(text: &[u8], at: usize) -> Option<(Hole, usize)> {
    let start = at + 2;
    let heading = text[at..].strip_prefix(b"\n\n")?;
    let (digits, number) = leading_number(u64::from_le_bytes(*heading.first_chunk()?));
    let (label, comment) = heading.split_at_checked(COMMENT_COLUMN)?;
    let padding = label[digits..].strip_prefix(b":").filter(|_| digits > 0)?;
    (comment.starts_with(b";") && *padding == [b' '; COMMENT_COLUMN][..padding.len()])
        .then_some(())?;
    let length = memchr2(b'\n', b'\r', comment)?;
    let hole = Hole { span: (start..start + digits).into(), number: Some(number) };
    matches!(comment[length..], [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..])
        .then_some((hole, start + COMMENT_COLUMN + length + 3))
}
