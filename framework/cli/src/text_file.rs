//! The bytes of a file, as text.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// Reads a large file on two threads. Most of the time goes to the kernel handing out memory.
pub(crate) fn read_in_halves(path: &Path) -> io::Result<Vec<u8>> {
    const LARGE: u64 = 1 << 20;
    let large =
        |found: &std::fs::Metadata| found.is_file() && (LARGE..1 << 32).contains(&found.len());
    let Some(found) = std::fs::metadata(path).ok().filter(large) else {
        return std::fs::read(path);
    };
    let mut bytes = vec![0; found.len() as usize];
    let middle = bytes.len() / 2;
    let (head, tail) = bytes.split_at_mut(middle);
    let read = |start: usize, part: &mut [u8]| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start as u64))?;
        file.read_exact(part).and_then(|()| file.metadata())
    };
    let is_unchanged = |now: io::Result<std::fs::Metadata>| {
        now.is_ok_and(|now| {
            now.len() == found.len() && now.modified().ok() == found.modified().ok()
        })
    };
    let is_whole = std::thread::scope(|scope| {
        let other = std::thread::Builder::new().spawn_scoped(scope, || read(middle, tail));
        is_unchanged(read(0, head)) && other.is_ok_and(|other| other.join().is_ok_and(is_unchanged))
    });
    if is_whole { Ok(bytes) } else { std::fs::read(path) }
}

/// Turns UTF-16, as Windows shells save it, into UTF-8, and refuses what is not text at all.
pub(crate) fn as_text(bytes: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    type ReadUnit = fn([u8; 2]) -> u16;
    let (unit, rest): (ReadUnit, &[u8]) = match bytes.as_slice() {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            return Err("this is LLVM bitcode, and phiral reads text: convert it with `llvm-dis`");
        }
        [b'M', b'L', 0xef, b'R', ..] => {
            return Err(
                "this is MLIR bytecode, and phiral reads text: convert it with `mlir-opt --mlir-print-op-generic`",
            );
        }
        [0x7f, b'E', b'L', b'F', ..] => {
            return Err("this is an object file or an executable, not IR");
        }
        [0x1f, 0x8b, ..] => return Err("this is compressed: pipe it through `gzip -dc`"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err("this is UTF-32: save it as UTF-8");
        }
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        all @ [1..=0x7f, 0, 1..=0x7f, 0, ..] => (u16::from_le_bytes, all),
        all @ [0, 1..=0x7f, 0, 1..=0x7f, ..] => (u16::from_be_bytes, all),
        _ => return Ok(bytes),
    };
    let (pairs, odd_byte) = rest.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|_| odd_byte.is_empty());
    text.map(String::into_bytes).ok_or("this starts as UTF-16, but is damaged: save it as UTF-8")
}
