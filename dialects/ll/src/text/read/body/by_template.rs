//! Statements that are read by a template, and those that become one.

use phiral_sdk::grammar::Parser;
use phiral_sdk::{Field, LocalName, Span};

use super::Body;
use crate::text::read::instructions::Shape;
use crate::text::read::line::{Hole, Line};
use crate::text::read::templates::{Example, Step, Template, Templates};
use crate::text::read::{Read, Reader};
use crate::text::syntax::{Node, Rule};

impl Body<'_, '_> {
    /// Whether statements mean here what they mean in most modules, and need no mentions.
    pub(super) fn can_use_templates(&self) -> bool {
        let reader = &self.reader;
        !reader.wants_mentions && reader.aliases.is_empty() && reader.spaces.program == 0
    }

    /// Keeps the statement `root`, which has just been read, if it is all of `line`.
    pub(super) fn learn(
        &self,
        templates: &mut Templates,
        line: &Line,
        root: Node<'_>,
        shape: Shape,
    ) {
        let Self { operands, locals, reader, .. } = self;
        if reader.is_repeatable && self.latest == line.span {
            let is_named = root.first().is_some_and(|first| first.rule() == Rule::local);
            let example =
                Example { root, shape, is_named, operands, locals, fields: &reader.fields };
            templates.learn(reader.ir, line, &example);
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
        steps: &[Step],
    ) -> Read<Option<usize>> {
        let (text, end) = (self.reader.text, line.span.end as usize);
        let after = match text[end..] {
            [b'\n', b' ', b' ', b'%', ..] => Some((None, end + 3)),
            _ if template.shape.0.is_terminator() => {
                parser.try_parse(Rule::after_terminator, text, end).map(|it| (it.first(), it.end()))
            }
            _ => parser.try_parse(Rule::after_instruction, text, end).map(|it| (None, it.end())),
        };
        let Some((label, next)) = after else { return Ok(None) };
        self.fill_in(line, template, steps)?;
        if label.is_some() {
            self.start_block(label, next)?;
        }
        Ok(Some(next))
    }

    #[inline(always)]
    fn fill_in(&mut self, line: &Line, template: &Template, steps: &[Step]) -> Read {
        let text = self.reader.text;
        let local = |hole: u8| {
            let Hole { span, number } = line.holes()[usize::from(hole)];
            let spelled =
                || LocalName::Text(text[span.start as usize + 1..span.end as usize].into());
            (number.map_or_else(spelled, LocalName::Number), span)
        };
        for &step in steps {
            let Reader { ir, caches, fields, .. } = self.reader;
            match step {
                Step::Local { hole, ty } => {
                    let (name, span) = local(hole);
                    self.operands.push(self.scope.value(ir, &name, ty, span));
                }
                Step::Constant(constant) => self.operands.push(constant.value(ir)),
                Step::Block { hole } => {
                    let (name, span) = local(hole);
                    self.blocks.push(self.scope.block(ir, &name, span));
                }
                Step::Field(field) => fields.push(field),
                Step::Reference { hole, name } => {
                    let number = line.holes()[usize::from(hole)].number.unwrap_or_default();
                    fields.push(Field::new(name, caches.metadata(number)));
                }
            }
        }
        let op = self.append(template.shape, line.span);
        if template.shape.1.is_none() {
            return Ok(());
        }
        let (name, span) = match template.is_named.then(|| local(0)) {
            Some((name, span)) => (Some(name), span),
            None => (None, Span { end: line.span.start, ..line.span }),
        };
        let name = self.numbered(name, span)?;
        let value = self.reader.ir.result(op);
        self.scope.define_value(self.reader.ir, &name, value, span);
        Ok(())
    }
}
