//! What stands inside `loc(..)`.

use phiral_sdk::builtin::Location;
use phiral_sdk::{Attr, Name};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::{small_integer, unquote};

impl Reader<'_> {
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
