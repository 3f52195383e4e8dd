//! What stands at the top of an entity: ops, aliases, resources, or a module cut open.

use phiral_sdk::builtin::resources_symbol;
use phiral_sdk::{Attr, Field, InsertPoint, Name, OpSpec, Part, SYM_NAME, Span, Subject, Symbol};

use super::aliases::alias_symbol;
use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::unquote;
use crate::split::{self, Kind};
use crate::vocabulary::*;

impl Reader<'_> {
    pub(super) fn entity(&mut self, kind: u32) -> Option<()> {
        let Kind { part, depth } = Kind::from_raw(kind);
        let rule = if depth > 0 { Rule::module_statement } else { Rule::file_statement };
        if part == Part::BEGIN {
            return self.container();
        }
        let (mut at, mut is_sound) = (0, true);
        while at < self.text.len() {
            let end = self.matching(rule, at, |reader, root| reader.top_statement(child(root, 0)));
            at = end.unwrap_or_else(|| {
                // The statements after it are read too, for errors and symbols of their own.
                (self.names, self.region_depth, self.term_depth) = Default::default();
                is_sound = false;
                split::statement(self.text, at, depth > 0).end.max(at + 1)
            });
        }
        is_sound.then_some(())?;
        self.finish_blocks()?;
        self.finish_values()
    }

    /// Reads a module whose contents are entities of their own, and so are not in this text.
    fn container(&mut self) -> Option<()> {
        let start = split::skip_blank(self.text, 0);
        if let Some(end) = split::module_begin(self.text, 0) {
            return self.fail(start..end, "this module has no `}` to close it");
        }
        let read = |reader: &mut Self, root: Match<'_>| reader.top_statement(child(root, 0));
        let end = split::skip_blank(self.text, self.matching(Rule::module_statement, 0, read)?);
        if end < self.text.len() {
            return self.fail(end..self.text.len(), "expected a new line after the module");
        }
        let body = self.ir.body(self.ir.last_op(self.ir.top())?);
        if self.ir.entry_block(body).is_none() {
            let block = self.ir.create_block();
            self.ir.move_block(block, body, None);
        }
        Some(())
    }

    fn top_statement(&mut self, node: Match<'_>) -> Option<usize> {
        match node.rule() {
            Rule::operation => return self.operation(node, self.ir.top()),
            Rule::alias => self.alias(node)?,
            Rule::resources => {
                let value = self.attribute(node)?;
                let fields = [Field::new(&SYM_NAME, resources_symbol()), Field::new(&VALUE, value)];
                self.frame(&RESOURCES, &fields, node.span());
            }
            _ => {}
        }
        Some(node.end())
    }

    fn frame(&mut self, name: impl Into<Name>, fields: &[Field], span: Span) {
        let end = InsertPoint::End(self.ir.top());
        let fields = [fields, self.used_aliases().as_slice()].concat();
        self.ir.create_op(end, OpSpec::new(name).attrs(&fields).span(span));
    }

    fn alias(&mut self, node: Match<'_>) -> Option<()> {
        let name = child(node, 0);
        if name.text().contains(&b'.') {
            return self.fail(name, "the name of an alias cannot contain `.`");
        }
        let symbol = alias_symbol(name);
        if self.wants_mentions {
            self.ir.mention(Subject::Symbol(symbol), name, true);
        }
        let mut fields = vec![Field::new(&SYM_NAME, symbol)];
        fields.extend(self.alias_definition(child(node, 1))?);
        self.frame(&ALIAS, &fields, name.span());
        Some(())
    }

    /// The name in `module @name`, as the property that the generic form has.
    pub(super) fn module_name(&self, head: Match<'_>) -> Option<Field> {
        let written = head.find(Rule::symbol)?;
        let name = unquote(&written.text()[1..]);
        if self.wants_mentions {
            self.ir.mention(Subject::Symbol(Symbol::new(&name)), written, true);
        }
        Some(Field::new(&SYM_NAME, Attr::string(name)))
    }
}
