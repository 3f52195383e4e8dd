//! [`Output`]: what a hook has written.

use std::io::{self, Write};

/// How many bytes are encoded at a time.
const PIECE: usize = 64 << 10;

/// Text in which interned data stands for its own hexadecimal digits.
#[derive(Default)]
pub struct Output {
    text: Vec<u8>,
    /// Each with the position in `text` at which its digits go.
    data: Vec<(usize, &'static [u8])>,
}

impl Output {
    pub(crate) fn push(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
    }

    pub(crate) fn push_hex(&mut self, data: &'static [u8]) {
        self.data.push((self.text.len(), data));
    }

    /// All of it, unless it has digits that are not encoded yet.
    pub fn as_plain(&self) -> Option<&[u8]> {
        self.data.is_empty().then_some(&self.text)
    }

    /// Writes all of it.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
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
    pub fn into_bytes(self) -> Vec<u8> {
        if self.data.is_empty() {
            return self.text;
        }
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("a vector takes all that is written");
        bytes
    }
}
