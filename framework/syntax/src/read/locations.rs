//! What stands inside `loc(..)`, and the location of an op that has none.

use phiral_sdk::builtin::Location;
use phiral_sdk::{Attr, Ir, Name, name};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::{small_integer, unquote};

/// Where the text of the entity lies in its file.
pub(super) struct Lines {
    file: Name,
    /// The line and the column of its first byte.
    first: (u32, u32),
    newlines: Vec<usize>,
}

impl Lines {
    pub(super) fn if_wanted(ir: &Ir, text: &[u8]) -> Option<Self> {
        let (rest, column) = ir.setting(name!("source-start"))?.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        let newlines = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
        Some(Self {
            file: file.into(),
            first: (line.parse().ok()?, column.parse().ok()?),
            newlines,
        })
    }
}

impl Reader<'_> {
    /// The location of the byte at `offset`, if the user has asked for locations.
    pub(super) fn location_at(&self, offset: usize) -> Option<Attr> {
        let Lines { file, first, newlines } = self.lines.as_ref()?;
        let start = match newlines.partition_point(|&newline| newline < offset) {
            0 => (first.0, first.1 + offset as u32),
            count => (first.0 + count as u32, (offset - newlines[count - 1]) as u32),
        };
        Some(Location::File { file: *file, start, end: start }.attr())
    }

    pub(super) fn place(&mut self, node: Match<'_>) -> Option<Attr> {
        let name = || Name::new(unquote(child(node, 0).text()));
        let location = match node.rule() {
            Rule::attribute_name => Location::Alias(self.location_alias(node)?),
            Rule::file_place => {
                let line = self.position(node.children().nth(1), 0)?;
                let start = (line, self.position(node.all(Rule::natural).nth(1), 0)?);
                let mut last = node.find(Rule::place_end).into_iter().flat_map(Match::children);
                let end = match (last.next(), last.next()) {
                    (column, None) => (line, self.position(column, start.1)?),
                    (end_line, column) => (self.position(end_line, 0)?, self.position(column, 0)?),
                };
                Location::File { file: name(), start, end }
            }
            Rule::named_place => match node.children().nth(1) {
                Some(inner) => Location::Named(name(), Some(self.place(inner)?)),
                None => Location::Named(name(), None),
            },
            Rule::call_site => Location::CallSite {
                callee: self.place(child(node, 0))?,
                caller: self.place(child(node, 1))?,
            },
            Rule::fused => {
                let mut parts = node.children();
                let metadata = match parts.next_if(Rule::fused_metadata) {
                    Some(metadata) => Some(self.attribute(child(metadata, 0))?),
                    None => None,
                };
                Location::Fused(metadata, parts.map(|it| self.place(it)).collect::<Option<_>>()?)
            }
            _ => Location::Unknown,
        };
        Some(location.attr())
    }

    /// A line or a column.
    fn position(&self, node: Option<Match<'_>>, otherwise: u32) -> Option<u32> {
        let Some(node) = node else { return Some(otherwise) };
        let number = small_integer(node.text()).and_then(|number| number.try_into().ok());
        number.or_else(|| self.fail(node, "the number does not fit 32 bits"))
    }
}
