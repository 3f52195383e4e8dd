//! Ops and regions. An op is created last, once its regions are read.

use phiral_sdk::syntax::{Completion, Declarations};
use phiral_sdk::{
    Attr, Block, Field, InsertPoint, Methods, NESTING_LIMIT, Name, OpSpec, SYM_NAME, Span, Subject,
    Symbol, Type, Value,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::templates::{Attempt, Role};
use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::decimal;
use crate::split::{group_end, skip_blank};
use crate::vocabulary::*;

/// An op that is being read.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) operands: SmallVec<[Value; 4]>,
    pub(super) results: SmallVec<[Type; 2]>,
    pub(super) fields: SmallVec<[Field; 8]>,
    pub(super) successors: SmallVec<[Block; 2]>,
    /// Where its operands and successors are named.
    pub(super) uses: SmallVec<[(Span, Role); 4]>,
    pub(super) location_start: Option<usize>,
    pub(super) regions: Vec<Vec<Block>>,
    /// In custom syntax: the arguments of the next region, which come before it.
    pub(super) arguments: Vec<(Span, Type)>,
    /// In custom syntax: symbols to mention, once it is known which of them the op defines.
    pub(super) symbols: Vec<(Symbol, Span)>,
    pub(super) argument_locations: SmallVec<[Option<Attr>; 4]>,
}

impl Reader<'_> {
    /// Appends the op that starts with `head` to `block`, and returns where it ends.
    pub(super) fn operation(&mut self, head: Match<'_>, block: Block) -> Option<usize> {
        self.operation_with(head, block, &mut Parts::default())
    }

    /// Likewise, and leaves its `parts`.
    pub(super) fn operation_with(
        &mut self,
        head: Match<'_>,
        block: Block,
        parts: &mut Parts,
    ) -> Option<usize> {
        let written = head.children().find(|part| part.rule() != Rule::result)?;
        let (name, end) = match written.rule() {
            Rule::custom_name => self.custom(written, parts)?,
            _ => self.generic(head, written, parts)?,
        };
        let span = Span::from(head.start()..end);
        if name == CONSTANT.get() {
            return self.pooled_constant(head, parts).map(|()| end);
        }
        if let Some(location) = self.location_at(written.start())
            && Field::find(&parts.fields, &LOCATION).is_none()
        {
            parts.fields.push(Field::new(&LOCATION, location));
        }
        if parts.argument_locations.iter().any(Option::is_some) {
            let all = parts.argument_locations.iter().map(|at| at.unwrap_or_else(Attr::unit));
            parts
                .fields
                .push(Field::new(&ARGUMENT_LOCATIONS, Attr::list(&all.collect::<Vec<_>>())));
        }
        if self.region_depth == 0 {
            parts.fields.extend(self.used_aliases());
        }
        let spec = OpSpec::new(name).operands(&parts.operands).results(&parts.results);
        let spec = spec.attrs(&parts.fields).blocks(&parts.successors).span(span);
        let op =
            self.ir.create_op(InsertPoint::End(block), spec.regions(parts.regions.len() as u32));
        for (index, blocks) in parts.regions.iter().enumerate() {
            let region = self.ir.regions(op)[index];
            blocks.iter().for_each(|&block| self.ir.move_block(block, region, None));
        }
        if !parts.regions.is_empty() && written.rule() == Rule::custom_name && !self.outline {
            if let Some(declarations) = self.ir.interface::<Methods<dyn Declarations>>(name) {
                declarations.add_implied_region(self.ir, op);
            }
            if let Some(completion) = self.ir.op_interface::<dyn Completion>(op) {
                completion.complete(self.ir, op);
            }
        }
        let results = SmallVec::<[Value; 2]>::from_slice(self.ir.results(op));
        self.name_results(head, &results).map(|()| end)
    }

    fn name_results(&mut self, head: Match<'_>, results: &[Value]) -> Option<()> {
        let named: usize = result_groups(head).map(|group| group.1).sum();
        let mut rest = results;
        for (name, size) in result_groups(head) {
            if size == 0 {
                return self.fail(name, "a name must stand for at least one result");
            } else if named != results.len() {
                let count = counted(results.len(), "result");
                return self.fail(name, format_args!("the op's type has {count}, not {named}"));
            }
            self.define_values(name, rest.split_off(..size)?)?;
        }
        Some(())
    }

    pub(super) fn add_operand(
        &mut self,
        name: Span,
        ty: Option<Type>,
        parts: &mut Parts,
    ) -> Option<()> {
        parts.operands.push(self.use_value(name, ty)?);
        parts.uses.push((name, Role::Operand(ty)));
        Some(())
    }

    pub(super) fn add_successor(&mut self, name: Span, parts: &mut Parts) {
        parts.successors.push(self.use_block(name));
        parts.uses.push((name, Role::Successor));
    }

    /// Reads the location that may follow an op's text at `end`, and returns the end of both.
    pub(super) fn after_op(&mut self, end: usize, parts: &mut Parts) -> Option<usize> {
        self.matching(Rule::after_op, end, |reader, rest| {
            rest.first().map_or(Some(end), |location| reader.op_location(location, parts))
        })
    }

    /// Returns where it ends.
    pub(super) fn op_location(&mut self, location: Match<'_>, parts: &mut Parts) -> Option<usize> {
        parts.fields.push(Field::new(&LOCATION, self.attribute(location)?));
        parts.location_start = Some(location.start());
        Some(location.end())
    }

    fn pooled_constant(&mut self, head: Match<'_>, parts: &Parts) -> Option<()> {
        let content = Field::find(&parts.fields, &VALUE);
        let (Some(result), &[ty], Some(content)) =
            (head.find(Rule::result), &parts.results[..], content)
        else {
            return self.fail(head, "`phiral.constant` needs one named result and a `value`");
        };
        let value = self.ir.constant(ty, content);
        self.bind(child(result, 0).span(), &[value]).map(drop)
    }

    /// The attributes or properties of an op.
    pub(super) fn op_dictionary(&mut self, node: Match<'_>) -> Option<Attr> {
        let dictionary = self.remembered(node, Self::attribute)?;
        if let Some((index, cause)) = misfit(dictionary.fields()) {
            let name = dictionary.fields()[index].name;
            return self.fail(child(child(node, index), 0), format_args!("`{name}` {cause}"));
        }
        if self.wants_mentions {
            for (field, written) in dictionary.fields().iter().zip(node.children()) {
                if let Some(symbol) = Symbol::defined_by(field.value)
                    && field.name == SYM_NAME.get()
                {
                    let name = written.descendants().last()?;
                    self.ir.mention(Subject::Symbol(symbol), name, true);
                }
            }
        }
        Some(dictionary)
    }

    /// Reads the region whose `{` ends at `at`, and returns the offset past its `}`.
    pub(super) fn region(
        &mut self,
        mut at: usize,
        custom: bool,
        parts: &mut Parts,
    ) -> Option<usize> {
        let arguments = std::mem::take(&mut parts.arguments);
        let mut blocks = Vec::new();
        if self.outline {
            parts.regions.push(blocks);
            return Some(group_end(self.text, at));
        } else if self.region_depth > NESTING_LIMIT {
            return self.too_deep(at - 1..at);
        }
        self.region_depth += 1;
        let outer = self.enter_scope(custom);
        if !arguments.is_empty() {
            blocks.push(self.ir.create_block());
            self.define_arguments(blocks[0], &arguments)?;
        }
        let mut done = false;
        while !done {
            at = skip_blank(self.text, at);
            let attempt = blocks.last().map(|&block| self.by_template(at, block));
            if let Some(Attempt::Read(end)) = attempt {
                at = end?;
                continue;
            }
            at = self.matching(Rule::statement, at, |reader, root| {
                let node = child(root, 0);
                match node.rule() {
                    Rule::operation => {
                        if blocks.is_empty() {
                            blocks.push(reader.ir.create_block());
                        }
                        return match attempt {
                            Some(Attempt::New(line)) => reader.learn(line, node, *blocks.last()?),
                            _ => reader.operation(node, *blocks.last()?),
                        };
                    }
                    Rule::block_head => blocks.push(reader.block_head(node, parts)?),
                    _ => done = true,
                }
                Some(node.end())
            })?;
        }
        self.leave_scope(outer)?;
        self.region_depth -= 1;
        parts.regions.push(blocks);
        Some(at)
    }

    fn block_head(&mut self, node: Match<'_>, parts: &mut Parts) -> Option<Block> {
        let block = self.define_block(child(node, 0).span())?;
        for argument in node.all(Rule::argument) {
            let argument = self.argument(argument, parts)?;
            self.define_arguments(block, &[argument])?;
        }
        Some(block)
    }

    pub(super) fn argument(&mut self, node: Match<'_>, parts: &mut Parts) -> Option<(Span, Type)> {
        let location = match node.find(Rule::location) {
            Some(location) => Some(self.attribute(location)?),
            None => self.location_at(node.start()),
        };
        parts.argument_locations.push(location);
        Some((child(node, 0).span(), self.ty(child(node, 1))?))
    }

    fn define_arguments(&mut self, block: Block, arguments: &[(Span, Type)]) -> Option<()> {
        arguments.iter().try_for_each(|&(name, ty)| {
            let value = self.ir.add_argument(block, ty);
            self.define_values(name, &[value])
        })
    }
}

impl Parts {
    pub(super) fn add_properties(&mut self, fields: &[Field]) {
        let names: SmallVec<[Attr; 8]> = fields.iter().map(|field| field.name.into()).collect();
        self.fields.extend_from_slice(fields);
        self.fields.push(Field::new(&PROPERTIES, Attr::list(&names)));
    }
}

/// The names that an op gives to its results, each with how many it stands for.
pub(super) fn result_groups(head: Match<'_>) -> impl Iterator<Item = (Span, usize)> {
    head.all(Rule::result).map(|group| {
        let count = group.find(Rule::count).map(|count| decimal::<u32>(count.text()));
        (child(group, 0).span(), count.map_or(1, |count| count.unwrap_or(u32::MAX) as usize))
    })
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The position of a field that an op cannot be given, and why.
pub(super) fn misfit(fields: &[Field]) -> Option<(usize, &'static str)> {
    let reserved = [&PROPERTIES, &LOCATION, &ARGUMENT_LOCATIONS, &ALIASES].map(|name| name.get());
    let taken = fields.iter().position(|field| reserved.contains(&field.name));
    let taken =
        taken.map(|index| (index, "is reserved, so no attribute of an op may have this name"));
    taken.or_else(|| Some((repeated(fields.iter())?, "is given twice")))
}

/// The position of the first field whose name an earlier one has.
pub(super) fn repeated<'a>(mut fields: impl Iterator<Item = &'a Field>) -> Option<usize> {
    // Most ops have a few, and then nothing is allocated.
    let (mut first, mut later) = (SmallVec::<[Name; 8]>::new(), FxHashSet::default());
    fields.position(|field| {
        let is_repeated = first.contains(&field.name);
        if first.len() < first.inline_size() {
            first.push(field.name);
            return is_repeated;
        }
        is_repeated || !later.insert(field.name)
    })
}
