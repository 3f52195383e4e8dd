//! [`Output`]: what a hook has written.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

/// How many bytes are encoded at a time.
const PIECE: usize = 64 << 10;

/// Text in which interned data stands for its own hexadecimal digits.
#[derive(Default)]
pub struct Output {
    text: Vec<u8>,
    /// Each with the position in `text` at which its digits go.
    data: Vec<(usize, &'static [u8])>,
    /// Until something is written: a range of a file, which it may repeat.
    expected: Option<Source>,
    /// Instead of `text`: what it repeats, before a line break.
    repeated: Option<Source>,
}

type Source = (Arc<Vec<u8>>, Range<usize>);

fn trimmed((buffer, range): &Source) -> &[u8] {
    buffer[range.clone()].trim_ascii()
}

impl Output {
    /// An empty one, which shares `range` of `buffer` if it becomes just that, without the blanks
    /// around it and with a line break. Most of a compiler's output prints as it was read.
    pub fn expecting(buffer: Arc<Vec<u8>>, range: Range<usize>) -> Self {
        Self { expected: Some((buffer, range)), ..Self::default() }
    }

    pub(crate) fn push(&mut self, text: &[u8]) {
        match self.expected.take() {
            Some(source) if text.strip_suffix(b"\n") == Some(trimmed(&source)) => {
                self.repeated = Some(source)
            }
            _ => self.own_text().extend_from_slice(text),
        }
    }

    pub(crate) fn push_hex(&mut self, data: &'static [u8]) {
        let position = self.own_text().len();
        self.data.push((position, data));
    }

    fn own_text(&mut self) -> &mut Vec<u8> {
        self.expected = None;
        if let Some(source) = self.repeated.take() {
            self.text = [trimmed(&source), b"\n"].concat();
        }
        &mut self.text
    }

    /// All of it, unless it has digits that are not encoded yet.
    pub fn as_plain(&self) -> Option<[&[u8]; 2]> {
        match &self.repeated {
            Some(source) => Some([trimmed(source), b"\n"]),
            None => self.data.is_empty().then_some([&self.text, b""]),
        }
    }

    /// Writes all of it.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(parts) = self.as_plain() {
            return parts.into_iter().try_for_each(|part| out.write_all(part));
        }
        let (mut written, mut digits) = (0, Vec::new());
        for &(at, data) in &self.data {
            out.write_all(&self.text[std::mem::replace(&mut written, at)..at])?;
            for piece in data.chunks(PIECE) {
                digits.resize(2 * piece.len(), 0);
                // The lengths agree, so this cannot fail.
                _ = const_hex::encode_to_slice_upper(piece, &mut digits);
                out.write_all(&digits)?;
            }
        }
        out.write_all(&self.text[written..])
    }

    /// All of it, in one piece.
    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.data.is_empty() {
            return std::mem::take(self.own_text());
        }
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("a vector takes all that is written");
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_was_written_whatever_was_expected() {
        for writes in [&[][..], &["a b\n"], &["a b"], &["a b\n", "c"], &["", "a b\n"], &["x\n"]] {
            let mut output = Output::expecting(Arc::new(b"_\na b _".to_vec()), 1..6);
            writes.iter().for_each(|text| output.push(text.as_bytes()));
            assert_eq!(output.repeated.is_some(), writes == ["a b\n"]);
            assert_eq!(output.as_plain().unwrap().concat(), writes.concat().as_bytes());
            output.push_hex(&[0xab]);
            assert_eq!(output.into_bytes(), format!("{}AB", writes.concat()).as_bytes());
        }
    }
}
