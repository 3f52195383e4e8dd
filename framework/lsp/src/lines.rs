//! Between byte offsets and the protocol's positions: lines that end in LF, CRLF or CR, and
//! columns in UTF-16 units.

use std::ops::Range;

use lsp_types::Position;

/// Where each line starts.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Lines(Vec<u32>);

/// The starts of the lines that the bytes in `range` end.
fn starts_after(text: &[u8], range: Range<usize>) -> impl Iterator<Item = u32> {
    let ends =
        memchr::memchr2_iter(b'\n', b'\r', &text[range.clone()]).map(move |at| range.start + at);
    ends.filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at as u32 + 1)
}

/// How many UTF-16 units the character that starts with this byte has; 0 for its later bytes.
fn units(byte: u8) -> u32 {
    match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    }
}

impl Lines {
    pub(crate) fn new(text: &[u8]) -> Self {
        Self([0].into_iter().chain(starts_after(text, 0..text.len())).collect())
    }

    /// `text` is the result of putting `inserted` bytes in the place of `replaced`.
    pub(crate) fn edit(&mut self, text: &[u8], replaced: &Range<usize>, inserted: usize) {
        // Whether a CR just before the edit ends a line depends on what follows it.
        let from = replaced.start.saturating_sub(1);
        let first = self.0.partition_point(|&start| start as usize <= from);
        let last = self.0.partition_point(|&start| start as usize <= replaced.end);
        let shift = (inserted as u32).wrapping_sub(replaced.len() as u32);
        self.0[last..].iter_mut().for_each(|start| *start = start.wrapping_add(shift));
        self.0.splice(first..last, starts_after(text, from..replaced.start + inserted));
    }

    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        self.0.partition_point(|&start| start as usize <= offset) as u32 - 1
    }

    pub(crate) fn position(&self, text: &[u8], offset: usize) -> Position {
        let offset = offset.min(text.len());
        let line = self.line_of(offset);
        Position::new(
            line,
            text[self.0[line as usize] as usize..offset].iter().copied().map(units).sum(),
        )
    }

    /// A position past the end of its line, or of the text, means that end.
    pub(crate) fn offset(&self, text: &[u8], position: Position) -> usize {
        let Some(&start) = self.0.get(position.line as usize) else { return text.len() };
        let mut column = 0;
        let is_before = |&&byte: &&u8| {
            column += units(byte);
            column <= position.character && !matches!(byte, b'\n' | b'\r')
        };
        start as usize + text[start as usize..].iter().take_while(is_before).count()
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
            assert_eq!(lines.position(text, offset), Position::new(line, column));
            assert_eq!(lines.offset(text, Position::new(line, column)), offset);
        }
        assert_eq!(lines.offset(text, Position::new(0, 99)), 1);
        assert_eq!(lines.offset(text, Position::new(9, 0)), text.len());
    }

    #[test]
    fn editing_equals_counting_again() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut text, mut lines) = (Vec::new(), Lines::new(b""));
        for _ in 0..5000 {
            let start = random.usize(..=text.len());
            let replaced = start..random.usize(start..=text.len().min(start + 5));
            let inserted: Vec<u8> =
                (0..random.usize(..5)).map(|_| b"\r\na"[random.usize(..3)]).collect();
            text.splice(replaced.clone(), inserted.iter().copied());
            lines.edit(&text, &replaced, inserted.len());
            assert_eq!(lines, Lines::new(&text));
        }
    }
}
