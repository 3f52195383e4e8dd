//! What stands at the top of an entity: aliases, resources and the ends of the outermost module.

use phiral_sdk::{Attr, Field, InsertPoint, Name, OpSpec, SYM_NAME, Span, Subject};

use super::aliases::alias_symbol;
use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::unquote;
use crate::split::kind;
use crate::vocabulary::*;

impl Reader<'_> {
    pub(super) fn entity(&mut self, kind: u32) -> Option<()> {
        let mut at = 0;
        if kind & kind::BEGIN != 0 {
            at = self.matching(Rule::module_begin, 0, Self::module_begin)?;
        } else if kind & kind::END != 0 {
            let rule = if kind & kind::CUSTOM != 0 { Rule::custom_end } else { Rule::generic_end };
            at = self.matching(rule, 0, Self::module_end)?;
        }
        let inside = kind & (kind::BEGIN | kind::INSIDE) != 0;
        let rule = if inside { Rule::module_statement } else { Rule::file_statement };
        while at < self.text.len() {
            at = self.matching(rule, at, |reader, root| reader.top_statement(child(root, 0)))?;
        }
        if kind & kind::UNCLOSED != 0 {
            let end = self.text.trim_ascii_end().len();
            return self
                .fail(end..end, "expected `}` to close the module, found the end of the text");
        }
        self.finish_blocks()?;
        self.finish_values()
    }

    fn top_statement(&mut self, node: Match<'_>) -> Option<usize> {
        match node.rule() {
            Rule::operation => return self.operation(node, self.ir.top()),
            Rule::alias => self.alias(node)?,
            Rule::resources => {
                let value = self.attribute(node)?;
                self.frame(&RESOURCES, &[Field::new(&VALUE, value)], node.span());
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
        let name = unquote(&head.find(Rule::symbol)?.text()[1..]);
        Some(Field::new(&SYM_NAME, Attr::string(name)))
    }

    fn module_begin(&mut self, node: Match<'_>) -> Option<usize> {
        let mut fields = vec![Field::new(&SYM_NAME, module_ends()[0])];
        let head = node.find(Rule::module_head).unwrap_or_else(|| child(node, 0));
        if let Some(name) = self.module_name(head) {
            fields.push(Field::new(&PROPERTIES, Attr::dict(&[name])));
        }
        if let Some(dictionary) = head.find(Rule::dictionary) {
            let key = if head.rule() == Rule::module_head { &ATTRIBUTES } else { &PROPERTIES };
            fields.push(Field::new(key, self.op_dictionary(dictionary)?));
        }
        self.frame(&MODULE_BEGIN, &fields, child(node, 0).span());
        Some(node.end())
    }

    fn module_end(&mut self, node: Match<'_>) -> Option<usize> {
        let mut fields = vec![Field::new(&SYM_NAME, module_ends()[1])];
        if let Some(dictionary) = node.find(Rule::dictionary) {
            fields.push(Field::new(&ATTRIBUTES, self.op_dictionary(dictionary)?));
        }
        if let Some(location) = node.find(Rule::location) {
            fields.push(Field::new(&LOCATION, self.attribute(location)?));
        }
        self.frame(&MODULE_END, &fields, node.span());
        Some(node.end())
    }
}
