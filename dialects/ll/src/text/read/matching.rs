//! Runs the grammar, and sees to what every match needs: a clear error, the limit on nesting, and
//! the mentions of symbols that an editor asks for.

use phiral_sdk::grammar::{Parser, SyntaxError};
use phiral_sdk::{NESTING_LIMIT, Span, Subject};

use super::{Failed, Read, Reader};
use crate::text::syntax::{Node, Rule};
use crate::{Opcode, symbols};

/// How many nodes enclose a type or a constant that is not nested at all.
const FRAMING_DEPTH: usize = 6;
const DEEPEST: usize = NESTING_LIMIT + FRAMING_DEPTH;

impl<'a> Reader<'a> {
    /// The match of `rule`, which is an item or a statement, at `at`.
    #[inline(always)]
    pub(super) fn matched<'p>(
        &mut self,
        parser: &'p mut Parser<Rule>,
        rule: Rule,
        at: usize,
    ) -> Read<Node<'p>>
    where
        'a: 'p,
    {
        let root = parser.parse(rule, self.text, at).map_err(|error| self.refuse(error))?;
        if root.descendants().size_hint().0 > DEEPEST || self.wants_mentions {
            self.look_through(root)?;
        }
        Ok(root)
    }

    #[inline(never)]
    fn look_through(&mut self, root: Node<'_>) -> Read {
        if root.descendants().size_hint().0 > DEEPEST && depth(root) > DEEPEST {
            self.ir.error_at(root.start()..root.start() + 1, too_deep());
            return Err(Failed);
        }
        if self.wants_mentions { self.mention_symbols(root) } else { Ok(()) }
    }

    /// Text on the line of `item` that begins no other item is a mistake in this one.
    #[inline]
    pub(super) fn refuse_stray_text(&self, item: Node<'_>) -> Read {
        let blanks = &item.text()[item.text().trim_ascii_end().len()..];
        if blanks.contains(&b'\n') || item.end() == self.text.len() {
            return Ok(());
        }
        let mut parser = Parser::new();
        let whole = parser.parse(Rule::whole_item, self.text, item.start());
        whole.map(drop).map_err(|error| self.refuse(error))
    }

    #[cold]
    fn refuse(&self, error: SyntaxError) -> Failed {
        let Span { start, end } = error.span;
        let (found, rest) = self.text[start as usize..].split_at((end - start) as usize);
        let opcode = Opcode::from_keyword(found);
        let message = match opcode {
            Some(opcode) if error.message.contains("constant") && opens_soon(rest) => {
                retired_expression(opcode)
            }
            _ if found.starts_with(b"\"") && !rest.contains(&b'"') => {
                "this string has no closing quote".to_owned()
            }
            _ if found == b"/" && rest.starts_with(b"*") => "this comment has no `*/`".to_owned(),
            _ => error.message,
        };
        self.ir.error_at(error.span, message);
        Failed
    }

    fn mention_symbols(&mut self, root: Node<'_>) -> Read {
        let defined = root.first().and_then(|item| match item.rule() {
            Rule::definition | Rule::declaration => item.find(Rule::global),
            Rule::global_definition
            | Rule::type_definition
            | Rule::comdat
            | Rule::attribute_group
            | Rule::metadata_definition
            | Rule::summary => item.first(),
            _ => None,
        });
        for node in root.descendants() {
            let space = match node.rule() {
                Rule::global => symbols::global_space(),
                Rule::named_type => symbols::type_space(),
                Rule::comdat_name => symbols::comdat_space(),
                Rule::group_id => symbols::group_space(),
                Rule::metadata_id => symbols::metadata_space(),
                Rule::summary_id => symbols::summary_space(),
                _ => continue,
            };
            let defines = defined.is_some_and(|name| name.start() == node.start());
            self.ir.mention(Subject::Symbol(self.symbol(space, node)?), node.span(), defines);
        }
        Ok(())
    }
}

pub(super) fn too_deep() -> String {
    format!("the nesting is deeper than the limit of {NESTING_LIMIT}")
}

pub(super) fn retired_expression(opcode: Opcode) -> String {
    format!("LLVM 22 has no `{opcode}` constant expression; use an instruction")
}

/// Whether a `(` follows, after any flags.
fn opens_soon(rest: &[u8]) -> bool {
    rest.iter().find(|byte| !byte.is_ascii_lowercase() && **byte != b' ') == Some(&b'(')
}

/// The height of the tree below `root`.
pub(super) fn depth(root: Node<'_>) -> usize {
    let (mut open_until, mut deepest) = (Vec::new(), 0);
    for node in root.descendants() {
        while open_until.last().is_some_and(|&end| end <= node.start()) {
            open_until.pop();
        }
        open_until.push(node.end());
        deepest = deepest.max(open_until.len());
    }
    deepest
}
