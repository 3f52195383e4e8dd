//! From bytes to text. Nothing else knows of encodings or of the byte order mark.

use encoding_rs::{Encoding, UTF_8};

use crate::Error;

/// The encoding that a byte order mark names, and the length of the mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or((UTF_8, 0))
}

/// The text of a file, without its byte order mark. UTF-16 becomes UTF-8. Other bytes stay as they
/// are, since a comment or a string may hold some that are not UTF-8.
pub fn decode(mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    let (encoding, mark) = encoding_of(&bytes);
    bytes.drain(..mark);
    if encoding == UTF_8 {
        return Ok(bytes);
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let damaged = || Error("this starts as UTF-16, but is damaged: save it as UTF-8".to_owned());
    Ok(text.ok_or_else(damaged)?.into_owned().into_bytes())
}

/// Where text that has not been through [`decode`] starts. An editor's or a tool's offsets count
/// the mark, so a document keeps it, outside every entity.
pub(crate) fn text_start(text: &[u8]) -> usize {
    encoding_of(text).1
}
