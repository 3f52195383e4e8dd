//! Reads an op as an earlier one was read, if their [`Line`]s differ only in names. Few are new.
//!
//! Invariant: this never shows. A template is made from what the grammar has read, and only if that
//! took the whole line and each of its names. It serves its own module alone, and knows the aliases
//! that it uses, which the op around it must list. Syntax in Rust may look at names, so it has none.

use std::rc::Rc;

use memchr::memmem;
use phiral_sdk::{Attr, Block, Field, InsertPoint, Name, Op, OpSpec, Span, Type, Value, memo};
use smallvec::SmallVec;

use super::aliases::AliasUse;
use super::line::Line;
use super::ops::{Parts, result_groups};
use super::{Match, Reader};
use crate::grammar::Rule;

memo!(TEMPLATES: Box<[u8]> => Rc<Template>);

struct Template {
    name: Name,
    /// How many results each of the line's first names stands for.
    groups: Box<[usize]>,
    results: Box<[Type]>,
    uses: Box<[Use]>,
    fields: Box<[Field]>,
    aliases: Vec<AliasUse>,
}

/// What an op does with one of the names in its line.
#[derive(Clone, Copy)]
struct Use {
    position: usize,
    /// The length of the `#1` after it.
    suffix: u32,
    role: Role,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// With the type that the op states for it.
    Operand(Option<Type>),
    Successor,
}

/// What became of the text at the start of a statement.
pub(super) enum Attempt {
    /// It was an op that ends here, or had an error.
    Read(Option<usize>),
    /// It may be worth a template.
    New(Line),
    Unfit,
}

impl Reader<'_> {
    /// Appends the op at `start` to `block`, if there is a template for it.
    #[inline]
    pub(super) fn by_template(&mut self, start: usize, block: Block) -> Attempt {
        let Some(stamp) = self.stamp else { return Attempt::Unfit };
        let dialect = self.default_dialect.map_or(Attr::NONE, Name::as_attr);
        let prefix = u128::from(stamp.get()) << 32 | u128::from(dialect.raw());
        let mut line = std::mem::take(&mut self.line);
        let attempt = match line.scan(self.text, start, &prefix.to_le_bytes()) {
            Some(()) => match TEMPLATES.get(&line.key[..]) {
                Some(template) => Attempt::Read(self.instance(&template, &line, start, block)),
                None => return Attempt::New(line),
            },
            None => Attempt::Unfit,
        };
        self.line = line;
        attempt
    }

    fn instance(
        &mut self,
        template: &Template,
        line: &Line,
        start: usize,
        block: Block,
    ) -> Option<usize> {
        template.aliases.iter().for_each(|&alias| self.aliases.list(alias));
        let (mut operands, mut successors) = (SmallVec::<[Value; 8]>::new(), Vec::new());
        for &Use { position, suffix, role } in &template.uses {
            let name = line.names[position];
            match role {
                Role::Operand(ty) => {
                    operands.push(self.use_value(Span { end: name.end + suffix, ..name }, ty)?);
                }
                Role::Successor => successors.push(self.use_block(name)),
            }
        }
        let (mut end, mut fields, mut located) = (line.end, &template.fields[..], None);
        if line.has_location {
            let parts = located.insert(Parts { fields: fields.into(), ..Parts::default() });
            end = self.after_op(end, parts)?;
            fields = &parts.fields;
        }
        let spec = OpSpec::new(template.name).operands(&operands).results(&template.results);
        let spec = spec.attrs(fields).blocks(&successors).span(start..end);
        let (op, mut first) = (self.ir.create_op(InsertPoint::End(block), spec), 0);
        for (&name, &size) in line.names.iter().zip(&template.groups) {
            let group = SmallVec::<[Value; 2]>::from_slice(&self.ir.results(op)[first..][..size]);
            self.define_values(name, &group)?;
            first += size;
        }
        Some(end)
    }

    /// Reads the op that starts with `head` by the grammar, and makes a template of it if it can.
    pub(super) fn learn(&mut self, line: Line, head: Match<'_>, block: Block) -> Option<usize> {
        // A term that is known by its text would hide the aliases in it.
        let known = std::mem::take(&mut self.known);
        self.aliases.start_log(line.end);
        let mut parts = Parts::default();
        let end = self.operation_with(head, block, &mut parts);
        self.known = known;
        if let (Some(aliases), Some(end)) = (self.aliases.take_log(), end)
            && let Some(op) =
                self.ir.last_op(block).filter(|&op| self.follows_from(&line, op, &parts, end))
            && (head.find(Rule::custom_name).is_none()
                || self.declared.get(self.ir, self.ir.op_name(op)).is_read_by_line)
            && let Some(template) = template(&line, self.ir.op_name(op), head, &parts, aliases)
        {
            TEMPLATES.insert(line.key[..].into(), Rc::new(template));
        }
        self.line = line;
        end
    }

    /// Whether `op` is what was read up to `end`, and any line like `line` would give its like.
    fn follows_from(&self, line: &Line, op: Op, parts: &Parts, end: usize) -> bool {
        let is_whole = match line.has_location {
            true => parts.location_start == Some(line.end + 1),
            false => end == line.end,
        };
        is_whole
            && self.ir.span(op).end as usize == end
            && self.ir.regions(op).is_empty()
            && memmem::find(&line.key, b"distinct").is_none()
    }
}

/// None unless each name in `line` is that of results or is used.
fn template(
    line: &Line,
    name: Name,
    head: Match<'_>,
    parts: &Parts,
    aliases: Vec<AliasUse>,
) -> Option<Template> {
    let groups: Vec<(Span, usize)> = result_groups(head).collect();
    let use_of = |&(span, role): &(Span, Role)| {
        let position = line.names.iter().position(|name| name.start == span.start)?;
        Some(Use { position, suffix: span.end.checked_sub(line.names[position].end)?, role })
    };
    let uses: Box<[Use]> = parts.uses.iter().map(use_of).collect::<Option<_>>()?;
    let is_taken = |(position, name): (usize, &Span)| match groups.get(position) {
        Some(group) => group.0 == *name,
        None => uses.iter().any(|it| it.position == position),
    };
    line.names.iter().enumerate().all(is_taken).then(|| Template {
        name,
        groups: groups.iter().map(|group| group.1).collect(),
        results: parts.results[..].into(),
        fields: parts.fields[..parts.fields.len() - usize::from(line.has_location)].into(),
        uses,
        aliases,
    })
}
