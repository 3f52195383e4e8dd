//! Terms by their text, which files repeat a great deal.

use phiral_sdk::{Attr, memo};

use super::{Match, Reader};

const LONGEST_SHARED: usize = 128;

memo! {
    /// Those that all entities share.
    BUILTIN: Box<[u8]> => Attr
}

/// Whether `text` means the same anywhere: it names no alias, dialect's term or `distinct` number.
fn is_builtin(text: &[u8]) -> bool {
    text.len() <= LONGEST_SHARED
        && !text.iter().any(|byte| matches!(byte, b'#' | b'!'))
        && !text.windows("distinct".len()).any(|word| word == b"distinct")
}

impl Reader<'_> {
    /// What `text` has stood for before. A reader that records mentions must read all.
    #[inline]
    pub(super) fn known(&self, text: &[u8]) -> Option<Attr> {
        (!self.wants_mentions)
            .then(|| BUILTIN.get(text).or_else(|| self.known.get(text).copied()))?
    }

    pub(super) fn remembered(
        &mut self,
        node: Match<'_>,
        build: impl FnOnce(&mut Self, Match<'_>) -> Option<Attr>,
    ) -> Option<Attr> {
        let text = self.text_at(node);
        if let Some(known) = self.known(text) {
            return Some(known);
        }
        let built = build(self, node)?;
        if is_builtin(text) {
            BUILTIN.insert(text.into(), built);
        } else if !self.wants_mentions {
            self.known.insert(text, built);
        }
        Some(built)
    }
}
