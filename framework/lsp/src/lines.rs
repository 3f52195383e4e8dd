//! Between byte offsets and the protocol's positions: lines that end in LF, CRLF or CR, and
//! columns in UTF-16 units.
//!
//! An index cannot be edited, so the text is cut into chunks of whole lines with an index each, and
//! an edit indexes again only the chunks that it touches.

use std::ops::Range;
use std::sync::Arc;

use line_index::LineIndex;
use lsp_types::Position;

/// A chunk ends at the first LF past this many bytes.
const CHUNK_BYTES: usize = if cfg!(test) { 8 } else { 64 << 10 };

#[derive(Clone)]
struct Chunk {
    start: usize,
    first_line: u32,
    index: Arc<Index>,
}

/// Each question takes logarithmic time, however long a line is.
struct Index {
    /// Made of ASCII alone, since it would search all other characters of a line one by one.
    lines: LineIndex,
    wide: Vec<WideCharacter>,
}

/// A character of several bytes.
struct WideCharacter {
    bytes: Range<u32>,
    /// The same place, in units from the start of the chunk.
    units: Range<u32>,
}

impl Index {
    fn new(chunk: &[u8]) -> Self {
        let (mut ascii, mut wide, mut unit) = (chunk.to_vec(), Vec::new(), 0);
        // A `LineIndex` knows only LF.
        for at in memchr::memchr_iter(b'\r', chunk).filter(|at| chunk.get(at + 1) != Some(&b'\n')) {
            ascii[at] = b'\n';
        }
        if !chunk.is_ascii() {
            for (at, character) in String::from_utf8_lossy(chunk).char_indices() {
                let bytes = at as u32..(at + character.len_utf8()) as u32;
                let units = unit..unit + character.len_utf16() as u32;
                unit = units.end;
                wide.extend((!character.is_ascii()).then_some(WideCharacter { bytes, units }));
            }
            ascii.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
        }
        Self { lines: LineIndex::new(&String::from_utf8_lossy(&ascii)), wide }
    }

    /// An offset inside a character means its start.
    fn unit_at(&self, offset: u32) -> u32 {
        match self.wide[..self.wide.partition_point(|it| it.bytes.start <= offset)].last() {
            Some(last) if offset < last.bytes.end => last.units.start,
            Some(last) => last.units.end + (offset - last.bytes.end),
            None => offset,
        }
    }

    fn offset_at(&self, unit: u32) -> u32 {
        match self.wide[..self.wide.partition_point(|it| it.units.start <= unit)].last() {
            Some(last) if unit < last.units.end => last.bytes.start + (unit - last.units.start),
            Some(last) => last.bytes.end.saturating_add(unit - last.units.end),
            None => unit,
        }
    }
}

/// The chunks of a text, of which there is at least one.
#[derive(Clone)]
pub(crate) struct Lines(Vec<Chunk>);

impl Lines {
    pub(crate) fn new(text: &[u8]) -> Self {
        let empty = Chunk { start: 0, first_line: 0, index: Arc::new(Index::new(b"")) };
        let mut lines = Self(vec![empty]);
        lines.edit(text, &(0..0), text.len());
        lines
    }

    /// `text` is the result of putting `inserted` bytes in the place of `replaced`.
    pub(crate) fn edit(&mut self, text: &[u8], replaced: &Range<usize>, inserted: usize) {
        let touched = self.chunk_at(replaced.start)..self.chunk_at(replaced.end) + 1;
        let moved = |offset: usize| offset - replaced.len() + inserted;
        let end = self.0.get(touched.end).map_or(text.len(), |next| moved(next.start));
        let Chunk { mut start, mut first_line, .. } = self.0[touched.start];
        let mut fresh = Vec::new();
        while start < end || fresh.is_empty() {
            let least = end.min(start + CHUNK_BYTES);
            let next = memchr::memchr(b'\n', &text[least..end]).map_or(end, |at| least + at + 1);
            let index = Arc::new(Index::new(&text[start..next]));
            let lines = index.lines.line_col(index.lines.len()).line;
            fresh.push(Chunk { start, first_line, index });
            (start, first_line) = (next, first_line + lines);
        }
        let old_line = self.0.get(touched.end).map_or(0, |next| next.first_line);
        for later in &mut self.0[touched.end..] {
            later.start = moved(later.start);
            later.first_line = later.first_line - old_line + first_line;
        }
        self.0.splice(touched, fresh);
    }

    fn chunk_at(&self, offset: usize) -> usize {
        self.0.partition_point(|chunk| chunk.start <= offset) - 1
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let chunk = &self.0[self.chunk_at(offset)];
        let offset = u32::from(chunk.index.lines.len()).min((offset - chunk.start) as u32);
        let place = chunk.index.lines.line_col(offset.into());
        let column = chunk.index.unit_at(offset) - chunk.index.unit_at(offset - place.col);
        Position::new(chunk.first_line + place.line, column)
    }

    pub(crate) fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line, or of the text, means that end. One between the two
    /// units of a character gives an offset inside that character.
    pub(crate) fn offset(&self, text: &[u8], position: Position) -> usize {
        let chunk = &self.0[self.0.partition_point(|it| it.first_line <= position.line) - 1];
        let line = position.line - chunk.first_line;
        let Some(range) = chunk.index.lines.line(line) else { return text.len() };
        let start = chunk.start + usize::from(range.start());
        let bytes = &text[start..][..usize::from(range.len())];
        let line_end = bytes.iter().rev().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        let unit = chunk.index.unit_at(range.start().into()).saturating_add(position.character);
        let column = chunk.index.offset_at(unit) - u32::from(range.start());
        start + (column as usize).min(bytes.len() - line_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = "a\r\né😀x\ry".as_bytes();
        let lines = Lines::new(text);
        for (offset, line, column) in [(0, 0, 0), (3, 1, 0), (5, 1, 1), (9, 1, 3), (11, 2, 0)] {
            assert_eq!(lines.position(offset), Position::new(line, column));
            assert_eq!(lines.offset(text, Position::new(line, column)), offset);
        }
        assert_eq!(lines.position(7), Position::new(1, 1));
        assert_eq!(lines.offset(text, Position::new(0, 99)), 1);
        assert_eq!(lines.offset(text, Position::new(9, 0)), text.len());
    }

    #[test]
    fn editing_equals_counting_from_the_start() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut text, mut lines) = (Vec::new(), Lines::new(b""));
        for _ in 0..400 {
            let start = random.usize(..=text.len());
            let replaced = start..random.usize(start..=text.len().min(start + 12));
            let inserted: Vec<u8> =
                (0..random.usize(..14)).map(|_| b"\r\na"[random.usize(..3)]).collect();
            text.splice(replaced.clone(), inserted.iter().copied());
            lines.edit(&text, &replaced, inserted.len());
            let mut expected = Position::new(0, 0);
            for offset in 0..=text.len() {
                assert_eq!(lines.position(offset), expected);
                if !text[offset.saturating_sub(1)..].starts_with(b"\r\n") {
                    assert_eq!(lines.offset(&text, expected), offset);
                }
                expected = match text[offset..] {
                    [b'\r', b'\n', ..] | [b'a', ..] => {
                        Position::new(expected.line, expected.character + 1)
                    }
                    _ => Position::new(expected.line + 1, 0),
                };
            }
        }
    }
}
