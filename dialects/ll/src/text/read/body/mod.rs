//! A function's body: its blocks, and the names and numbers of its values.
//!
//! As in LLVM, a block or a value without a name takes the next number, numbers that are written
//! may skip but never go back, and blocks and values share their names.

mod by_template;

use phiral_sdk::grammar::Parser;
use phiral_sdk::{Block, InsertPoint, LocalName, Op, OpSpec, Region, Scope, Span, Type, Value};

use super::functions::Header;
use super::instructions::Shape;
use super::line::Line;
use super::templates::Templates;
use super::{Failed, Read, Reader};
use crate::form::DENSELY_NUMBERED;
use crate::text::syntax::{Children, Matcher, Node, Parts, Rule};
use crate::{Opcode, types};

pub(super) struct Body<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    scope: Scope<'a>,
    region: Region,
    block: Block,
    /// Whether `block` still lacks its terminator.
    is_open: bool,
    /// The latest label or instruction.
    latest: Span,
    next_number: u64,
    skips_numbers: bool,
    /// Each use-list order, with how many uses it orders.
    orders: Vec<(Op, usize)>,
    /// The operands and blocks of the op that is being read.
    pub(super) operands: Vec<Value>,
    pub(super) blocks: Vec<Block>,
    /// The locals and the literals that it uses, for its template.
    locals: Vec<(Span, Option<Type>)>,
    literals: Vec<(Span, usize)>,
}

impl<'r, 'a> Body<'r, 'a> {
    /// Reads the body that follows the header `item`, and returns where it ends.
    pub(super) fn read(reader: &'r mut Reader<'a>, header: &Header, item: Node<'_>) -> Read<usize> {
        let mut body = Self {
            scope: Scope::new(reader.ir, "%"),
            region: reader.ir.body(header.op),
            block: reader.ir.top(),
            is_open: false,
            latest: Span::default(),
            next_number: 0,
            skips_numbers: false,
            orders: Vec::new(),
            operands: Vec::with_capacity(16),
            blocks: Vec::with_capacity(16),
            locals: Vec::new(),
            literals: Vec::new(),
            reader,
        };
        let mut parser = std::mem::take(&mut body.reader.caches.statement_parser);
        let start = body.entry(&mut parser, header, item)?;
        let mut templates = body.reader.caches.templates.take().unwrap_or_default();
        let end = body.statements(&mut parser, &mut templates, start);
        body.reader.caches.templates = Some(templates);
        body.reader.caches.statement_parser = parser;
        let end = end?;
        if !body.skips_numbers {
            body.reader.ir.set_form(header.op, DENSELY_NUMBERED);
        }
        body.check_orders();
        body.scope.refuse_shared_names(body.reader.ir);
        body.scope.finish(body.reader.ir);
        Ok(end)
    }

    /// Starts the entry block, whose arguments are numbered before it is.
    fn entry(&mut self, parser: &mut Parser<Rule>, header: &Header, item: Node<'_>) -> Read<usize> {
        let parameters = item.all(Rule::parameters).flat_map(|list| list.all(Rule::parameter));
        let names =
            parameters.map(|parameter| self.value_name(parameter.find(Rule::local), parameter));
        let names: Vec<_> = names.collect::<Read<_>>()?;
        let label = parser.try_parse(Rule::label, self.reader.text, item.end());
        let end = label.map_or(item.end(), Node::end);
        self.start_block(label, end)?;
        for (&ty, (name, span)) in header.params.iter().zip(names) {
            let value = self.reader.ir.add_argument(self.block, ty);
            self.scope.define_value(self.reader.ir, &name, value, span);
        }
        Ok(parser.try_parse(Rule::_s, self.reader.text, end).map_or(end, Node::end))
    }

    #[inline(never)]
    fn statements(
        &mut self,
        parser: &mut Parser<Rule>,
        templates: &mut Templates,
        mut at: usize,
    ) -> Read<usize> {
        let (mut line, uses_templates) = (Line::default(), self.can_use_templates());
        loop {
            let mut wants_template = false;
            if self.is_open && uses_templates && line.scan(self.reader.text, at).is_some() {
                let known = match templates.get(&line) {
                    None => templates.derive(self.reader.text, &line),
                    known => known,
                };
                match known {
                    Some(template) => {
                        if let Some(next) = self.by_template(parser, &line, template)? {
                            at = next;
                            continue;
                        }
                    }
                    None => wants_template = true,
                }
            }
            self.reader.fields.clear();
            self.operands.clear();
            self.blocks.clear();
            if at == self.reader.text.len() {
                return self.unclosed();
            }
            let root = match self.reader.matched(parser, Rule::statement, at) {
                Ok(root) => root,
                Err(Failed) if self.begins_item(at) => return self.unclosed(),
                Err(Failed) => return Err(Failed),
            };
            let mut parts = root.children();
            let first = parts.part();
            self.locals.clear();
            self.literals.clear();
            self.reader.is_repeatable = true;
            match first.rule() {
                Rule::label | Rule::body_end | Rule::use_list_order if self.is_open => {
                    return self.unterminated(first);
                }
                Rule::body_end => return Ok(first.end()),
                Rule::use_list_order => self.use_list_order(first)?,
                _ if !self.orders.is_empty() => {
                    return self
                        .reader
                        .fail(first, "only `uselistorder` may follow `uselistorder`");
                }
                Rule::label => self.start_block(Some(first), at)?,
                rule => {
                    let name = (rule == Rule::local).then_some(first);
                    let node = if name.is_some() { parts.part() } else { first };
                    if let Some(shape) = self.statement(root, name, node, parts)?
                        && wants_template
                    {
                        self.learn(templates, &line, root, shape);
                    }
                }
            }
            at = root.end();
        }
    }

    fn begins_item(&self, at: usize) -> bool {
        Matcher::new(self.reader.text).end_of(Rule::item_start, at).is_some()
    }

    #[cold]
    fn unclosed<T>(&self) -> Read<T> {
        self.reader.ir.error_at(self.latest, "the function has no closing `}` after this");
        Err(Failed)
    }

    #[cold]
    fn unterminated<T>(&self, next: Node<'_>) -> Read<T> {
        let is_empty = self.reader.ir.first_op(self.block).is_none();
        if is_empty && self.latest.start == self.latest.end {
            return self.reader.fail(next, "a function's body needs at least one instruction");
        }
        let message = "the block ends here without a terminator, such as `br` or `ret`";
        self.reader.ir.error_at(self.latest, message);
        Err(Failed)
    }

    /// Appends the op for an instruction or a record, unless it is one that LLVM drops.
    #[inline(never)]
    fn statement(
        &mut self,
        root: Node<'_>,
        name: Option<Node<'_>>,
        node: Node<'_>,
        attachments: Children<'_>,
    ) -> Read<Option<Shape>> {
        if !self.is_open {
            self.start_block(None, root.start())?;
        }
        let Some(shape @ (opcode, ty)) = self.instruction(node, attachments.clone())? else {
            return Ok(None);
        };
        if attachments.peek().is_some() && !opcode.is_debug_record() {
            self.reader.set_attachments(attachments)?;
        }
        let span = self.reader.next_span(root);
        (self.latest, self.is_open) = (span, !opcode.is_terminator());
        let op = self.create(InsertPoint::End(self.block), opcode, ty.as_slice(), span);
        if ty.is_some() {
            let (name, span) = self.value_name(name, node)?;
            let value = self.reader.ir.result(op);
            self.scope.define_value(self.reader.ir, &name, value, span);
        } else if let Some(name) = name {
            return self.reader.fail(name, format_args!("this `{opcode}` has no result to name"));
        }
        Ok(Some(shape))
    }

    #[inline(always)]
    fn create(&mut self, point: InsertPoint, opcode: Opcode, results: &[Type], span: Span) -> Op {
        let spec = OpSpec::new(opcode).operands(&self.operands).blocks(&self.blocks);
        self.reader.ir.create_op(point, spec.results(results).attrs(&self.reader.fields).span(span))
    }

    #[inline(never)]
    fn start_block(&mut self, label: Option<Node<'_>>, at: usize) -> Read {
        let (name, span) = match label {
            Some(label) => {
                let range = label.start()..label.end() - 1;
                (Some(self.reader.name(label.span(), range.clone())?), range.into())
            }
            None => (None, Span::from(at..at)),
        };
        self.start_block_called(name, span)
    }

    #[inline(never)]
    fn start_block_called(&mut self, name: Option<LocalName<'a>>, span: Span) -> Read {
        let name = self.numbered(name, span)?;
        self.block = self.scope.define_block(self.reader.ir, &name, self.region, span);
        (self.is_open, self.latest) = (true, span);
        Ok(())
    }

    /// What the value that `owner` defines is called, and where.
    #[inline(always)]
    fn value_name(
        &mut self,
        name: Option<Node<'_>>,
        owner: Node<'_>,
    ) -> Read<(LocalName<'a>, Span)> {
        let span = name.map_or((owner.start()..owner.start()).into(), Node::span);
        let name = match name {
            Some(name) => Some(self.reader.local_name(name)?),
            None => None,
        };
        Ok((self.numbered(name, span)?, span))
    }

    #[inline(always)]
    fn numbered(&mut self, name: Option<LocalName<'a>>, span: Span) -> Read<LocalName<'a>> {
        let number = match name {
            Some(LocalName::Number(number)) => number.into(),
            Some(LocalName::Text(text)) if !text.is_empty() => return Ok(LocalName::Text(text)),
            _ => self.next_number,
        };
        match u32::try_from(number) {
            Ok(small) if number >= self.next_number => {
                self.skips_numbers |= number > self.next_number;
                self.next_number = number + 1;
                Ok(LocalName::Number(small))
            }
            _ => self.misnumbered(number, span),
        }
    }

    #[cold]
    fn misnumbered<T>(&self, number: u64, span: Span) -> Read<T> {
        let next = self.next_number;
        let message = if number < next {
            format!(
                "numbers must rise, so `%{number}` must be `%{next}` or higher here (blocks and values without a name take one too)"
            )
        } else {
            "no number is left for this".to_owned()
        };
        self.reader.ir.error_at(span, message);
        Err(Failed)
    }

    /// Adds the operand `node`, which is used as a `ty`.
    #[inline(always)]
    pub(super) fn operand(&mut self, ty: Type, node: Node<'_>) -> Read {
        let value = match node.rule() {
            Rule::local => self.local(ty, node.span())?,
            _ => self.constant(ty, &node)?,
        };
        self.operands.push(value);
        Ok(())
    }

    #[inline(never)]
    fn local(&mut self, ty: Type, token: Span) -> Read<Value> {
        self.locals.push((token, Some(ty)));
        match self.reader.number_after_sigil(token) {
            Some(number) => {
                Ok(self.scope.value(self.reader.ir, &LocalName::Number(number), ty, token))
            }
            None => self.named_local(ty, token),
        }
    }

    #[inline(never)]
    fn named_local(&mut self, ty: Type, token: Span) -> Read<Value> {
        let name = self.reader.local_name(token)?;
        Ok(self.scope.value(self.reader.ir, &name, ty, token))
    }

    #[inline(never)]
    fn constant(&mut self, ty: Type, node: &Node<'_>) -> Read<Value> {
        if matches!(node.rule(), Rule::global | Rule::integer) {
            self.literals.push((node.span(), self.operands.len()));
        }
        Ok(self.reader.constant(ty, *node)?.value(self.reader.ir))
    }

    /// Takes a type and a value as the next operand, and returns the type.
    #[inline(never)]
    pub(super) fn typed(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        let ty = self.reader.ty(parts)?;
        self.operand(ty, parts.part())?;
        Ok(ty)
    }

    /// Adds the block that `node` names.
    #[inline]
    pub(super) fn target(&mut self, node: Node<'_>) -> Read {
        let name = self.reader.local_name(node)?;
        self.locals.push((node.span(), None));
        self.blocks.push(self.scope.block(self.reader.ir, &name, node.span()));
        Ok(())
    }

    #[cold]
    fn use_list_order(&mut self, node: Node<'_>) -> Read {
        let mut parts = node.children();
        let (ty, subject) = (self.reader.ty(&mut parts)?, parts.part());
        if ty == types::label() && subject.rule() == Rule::local {
            self.target(subject)?;
        } else {
            self.operand(ty, subject)?;
        }
        let count = self.reader.permutation(parts.part())?;
        let terminator = self.reader.ir.last_op(self.block).ok_or(Failed)?;
        let span = self.reader.span(node);
        let op = self.create(InsertPoint::Before(terminator), Opcode::UseListOrder, &[], span);
        self.orders.push((op, count));
        Ok(())
    }

    /// Only a local value has all of its uses in view.
    fn check_orders(&self) {
        let ir = &*self.reader.ir;
        for &(op, count) in &self.orders {
            if let [value] = *ir.operands(op)
                && ir.defining_block(value).is_some()
                && let uses = ir.users(value).count()
                && uses != count
            {
                ir.error(op, format_args!("this orders {count} uses, but the value has {uses}"));
            }
        }
    }
}
