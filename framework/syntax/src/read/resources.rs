//! `{-# .. #-}`: the data that `dense_resource` and other attributes refer to.

use phiral_sdk::{Attr, Field, Name};

use super::{Match, Reader, child};
use crate::spelling::{hex_pieces, unquote};
use crate::vocabulary::BLOB;

impl Reader<'_> {
    /// A dictionary of sections, each a dictionary of owners, each a dictionary of resources.
    pub(super) fn resources(&mut self, node: Match<'_>) -> Option<Attr> {
        // Their summary leaves them out, since they may be most of the file.
        if self.outline {
            return Some(Attr::dict(&[]));
        }
        entries(node, |key, section| {
            let of_dialects = match &*unquote(key.text()) {
                b"dialect_resources" => true,
                b"external_resources" => false,
                _ => return self.fail(key, "expected `dialect_resources` or `external_resources`"),
            };
            entries(section, |owner, resources| {
                if of_dialects {
                    self.require_dialect(owner.as_str(), owner.span())?;
                }
                entries(resources, |_, value| match value.text() {
                    _ if of_dialects && owner.text() == b"builtin" => self.blob(value),
                    _ => self.attribute(value),
                })
            })
        })
    }

    /// Its bytes, in pieces, so that they are never held twice.
    fn blob(&self, node: Match<'_>) -> Option<Attr> {
        let mut pieces = Vec::new();
        let is_hex = hex_pieces(node.text(), |bytes| pieces.push(Attr::string(bytes)));
        let alignment = pieces.first().and_then(|piece| piece.as_bytes()?.first_chunk().copied());
        if !is_hex || alignment.is_none_or(|bytes| u32::from_le_bytes(bytes).count_ones() > 1) {
            let message = "expected \"0x..\", whose first four bytes are an alignment";
            return self.fail(node.start()..node.start() + 1, message);
        }
        Some(Attr::node(&BLOB, &pieces))
    }
}

fn entries(
    group: Match<'_>,
    mut value: impl FnMut(Match<'_>, Match<'_>) -> Option<Attr>,
) -> Option<Attr> {
    let entry = |entry: Match<'_>| {
        let key = child(entry, 0);
        Some(Field::new(Name::new(unquote(key.text())), value(key, child(entry, 1))?))
    };
    Some(Attr::dict(&group.children().map(entry).collect::<Option<Vec<_>>>()?))
}
