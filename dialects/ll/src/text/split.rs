//! Cuts a file into entities: each function is one, and runs of other items share one.
//!
//! Invariant: in a valid file every cut falls between two items. Splitting is serial, so text in
//! LLVM's usual layout is measured by searching for a few bytes. Whenever that could mislead, the
//! grammar decides. Where the grammar fails too, the cut falls where an item seems to begin.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr2};
use phiral_sdk::Piece;
use rustc_hash::FxBuildHasher;

use super::entity::{EntityKind, Sort};
use super::syntax::{Matcher, Rule, is_name_byte, leading_number};

/// A run ends after an item with a chance of the item's length in this many.
const USUAL_RUN: u64 = 8 << 10;
const LONGEST_RUN: usize = 16 << 10;
const LONGEST_PLAIN_LINE: usize = 4 << 10;

static DEFINE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("define"));
static BLOCK_ADDRESS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("blockaddress"));

/// Measures the entity at the start of `text`.
pub(super) fn split(text: &[u8], previous: u32) -> Piece {
    let mut splitter = Splitter { text, matcher: Matcher::new(text) };
    let mut kind = EntityKind::from_raw(previous);
    let start = splitter.skip_blanks(0);
    kind.sort = splitter.sort_at(start).unwrap_or(Sort::Header);
    let mut next = kind;
    let end = match kind.sort {
        Sort::Function => splitter.function_end(start),
        Sort::Remainder => text.len(),
        _ => splitter.run_end(start, &mut next),
    };
    let is_last = next.sort == Sort::Remainder || splitter.skip_blanks(end) == text.len();
    Piece {
        length: if is_last { text.len() } else { end },
        kind: next.raw(),
        has_body: matches!(next.sort, Sort::Function | Sort::Remainder),
    }
}

/// Where to go on after the item at `start`, whether or not it is valid.
pub(super) fn item_end(text: &[u8], start: usize) -> usize {
    let mut splitter = Splitter { text, matcher: Matcher::new(text) };
    match splitter.sort_at(start) {
        Some(Sort::Function) => splitter.function_end(start),
        _ => splitter.matched_item_end(start),
    }
}

struct Splitter<'text> {
    text: &'text [u8],
    matcher: Matcher<'text>,
}

impl Splitter<'_> {
    fn skip_blanks(&mut self, at: usize) -> usize {
        self.matcher.end_of(Rule::_s, at).unwrap_or(at)
    }

    /// The sort of the item that begins at `at`, if one does.
    fn sort_at(&mut self, at: usize) -> Option<Sort> {
        self.matcher.end_of(Rule::item_start, at)?;
        Some(match self.text[at..] {
            [b'!', ..] => Sort::Metadata,
            [b'@', ..] => Sort::Globals,
            [b'$', ..] => Sort::Comdats,
            [b'^', ..] => Sort::Summaries,
            [b'a', ..] => Sort::AttributeGroups,
            [b'd', _, b'f', ..] => Sort::Function,
            [b'd', ..] => Sort::Declarations,
            [b'%', ..] if self.matcher.end_of(Rule::type_alias, at).is_some() => Sort::Remainder,
            [b'%', ..] => Sort::Types,
            _ => Sort::Header,
        })
    }

    /// Whether only blanks lie between `at` and another item, or the end.
    fn is_between_items(&mut self, at: usize) -> bool {
        let next = self.skip_blanks(at);
        next == self.text.len() || self.matcher.end_of(Rule::item_start, next).is_some()
    }

    fn run_end(&mut self, mut start: usize, kind: &mut EntityKind) -> usize {
        let sort = kind.sort;
        let within_reach = &self.text[..self.text.len().min(LONGEST_RUN + LONGEST_PLAIN_LINE)];
        let mut plain_text = &within_reach[..0];
        // Without a quote, a slash or a `%`, a line hides no text, and holds no item that bears on
        // how later ones are read.
        let mut dull_end = 0;
        loop {
            if start >= plain_text.len() {
                // No line with a `define` is plain.
                let rest = within_reach.get(start..).unwrap_or_default();
                plain_text =
                    &within_reach[..DEFINE.find(rest).map_or(within_reach.len(), |at| start + at)];
            }
            if start >= dull_end {
                let rest = plain_text.get(start..).unwrap_or_default();
                dull_end = start + memchr3(b'"', b'/', b'%', rest).unwrap_or(rest.len());
            }
            if sort == Sort::Header
                && let Some(item) = self.matcher.first(Rule::item, start)
            {
                kind.observe(item);
            }
            let followed = |end: usize, splitter: &mut Self| {
                if begins_node(&splitter.text[end..]) {
                    return (end, end, Some(Sort::Metadata));
                }
                let next = splitter.skip_blanks(end);
                (end, next, splitter.sort_at(next))
            };
            let plain = plain_text
                .get(start..)
                .and_then(|text| plain_line_length(text, sort, dull_end - start));
            let (end, next, next_sort) = match plain.map(|length| followed(start + length, self)) {
                Some(found @ (_, _, Some(_))) => found,
                _ => followed(self.matched_item_end(start), self),
            };
            let item = &self.text[start..end];
            let is_cut = FxBuildHasher.hash_one(item) % USUAL_RUN < item.len() as u64;
            let is_full = sort != Sort::Header && is_cut || end >= LONGEST_RUN;
            // An entity that names a block goes through that block's whole function, so such
            // globals stay together.
            let recent = || &self.text[end.saturating_sub(USUAL_RUN as usize)..end];
            let names_blocks = || sort == Sort::Globals && BLOCK_ADDRESS.find(recent()).is_some();
            if is_full && !names_blocks() || next_sort != Some(sort) {
                return end;
            }
            start = next;
        }
    }

    fn matched_item_end(&mut self, start: usize) -> usize {
        let end = self.matcher.end_of(Rule::whole_item, start);
        end.unwrap_or_else(|| self.next_likely_item(start))
    }

    fn function_end(&mut self, start: usize) -> usize {
        self.plain_function_end(start).unwrap_or_else(|| self.matched_function_end(start))
    }

    /// The end of a function that closes with a brace at the start of a line, before the next
    /// `define`, and has no block comment and no string of several lines.
    fn plain_function_end(&mut self, start: usize) -> Option<usize> {
        let text = &self.text[..self.next_define(start + 1)];
        let mut at = start;
        loop {
            let found = at + memchr3(b'}', b'"', b'/', &text[at..])?;
            let line = memrchr2(b'\n', b'\r', &text[at..found]).map_or(at, |end| at + end);
            at = found + 1;
            match text[found] {
                _ if text[line..found].contains(&b';') => at += memchr2(b'\n', b'\r', &text[at..])?,
                b'}' if self.is_between_items(at) => {
                    return (text[found - 1] == b'\n').then_some(at);
                }
                b'}' if text[found - 1] != b'\n' => {}
                b'"' => {
                    at += memchr2(b'"', b'\n', &text[at..])? + 1;
                    (text[at - 1] == b'"').then_some(())?;
                }
                _ => return None,
            }
        }
    }

    /// Where the word `define` next stands, be it in a comment or a string; or else the end.
    fn next_define(&self, from: usize) -> usize {
        let is_word = |&at: &usize| {
            let before = self.text[at - 1];
            let after = self.text.get(at + "define".len()).copied().unwrap_or(b' ');
            !is_name_byte(before) && !matches!(before, b'%' | b'@') && !is_name_byte(after)
        };
        let mut found = DEFINE.find_iter(&self.text[from..]).map(|offset| from + offset);
        found.find(is_word).unwrap_or(self.text.len())
    }

    fn matched_function_end(&mut self, start: usize) -> usize {
        let Some(mut at) = self.matcher.end_of(Rule::definition, start) else {
            return self.next_likely_item(start);
        };
        while self.text.get(at) != Some(&b'}') {
            match self.matcher.end_of(Rule::statement, at) {
                Some(end) => at = end,
                None if self.is_between_items(at) => return at,
                None => return self.next_likely_item(at),
            }
        }
        at + 1
    }

    /// The first place after `broken` where an item seems to begin: first on a line, or after a
    /// closing brace. Quotes cannot be trusted here, so they count only within their line.
    fn next_likely_item(&mut self, broken: usize) -> usize {
        let (mut in_string, mut in_comment) = (false, false);
        let mut at = broken;
        while let Some(&byte) = self.text.get(at) {
            at += 1;
            let may_begin = match byte {
                b'\n' => {
                    (in_string, in_comment) = (false, false);
                    true
                }
                b'"' => {
                    in_string = !in_string;
                    false
                }
                b';' => {
                    in_comment |= !in_string;
                    false
                }
                _ if in_string || in_comment => false,
                b'/' if self.text.get(at) == Some(&b'*') => {
                    let inside = &self.text[at + 1..];
                    at += 1 + memmem::find(inside, b"*/").map_or(inside.len(), |length| length + 2);
                    false
                }
                _ => byte == b'}',
            };
            if may_begin {
                let indent = self.text[at..].iter().take_while(|&&b| b == b' ' || b == b'\t');
                if self.matcher.end_of(Rule::item_start, at + indent.count()).is_some() {
                    return at;
                }
            }
        }
        self.text.len()
    }
}

/// Whether `text` begins like `!12 =`.
fn begins_node(text: &[u8]) -> bool {
    let [b'!', rest @ ..] = text else { return false };
    let digits = rest.first_chunk().map_or(0, |&word| leading_number(u64::from_le_bytes(word)).0);
    digits > 0 && rest[digits..].starts_with(b" =")
}

/// The length of the first line of `text`, if it plainly ends in no string or block comment, and
/// whatever it holds can share an entity with an item of `sort`.
fn plain_line_length(text: &[u8], sort: Sort, dull_length: usize) -> Option<usize> {
    let line = &text[..memchr(b'\n', &text[..text.len().min(LONGEST_PLAIN_LINE)])?];
    let is_dull = line.len() <= dull_length;
    let count = |byte: u8| memchr_iter(byte, line).count();
    let is_one_item = || {
        count(b'=') == usize::from(sort != Sort::Declarations)
            && count(b'"') % 2 == 0
            && memchr2(b';', b'/', line).is_none()
    };
    (sort != Sort::Header && (is_dull || is_one_item())).then_some(line.len() + 1)
}
