//! The bytes of a file, as text.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// A document holds no more.
const MOST_BYTES: u64 = u32::MAX as u64;
/// From this size on, a second thread is worth starting.
const LARGE: u64 = 1 << 20;
/// How much a thread reads at a time, so that one which starts late holds nothing up.
const PIECE: usize = 1 << 17;

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than the limit of 4 GiB")
}

/// Reads what has no size to ask for, and may have no end.
pub(crate) fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = stream.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_file(path: &Path, may_use_threads: bool) -> io::Result<Vec<u8>> {
    match std::fs::metadata(path)? {
        found if !found.is_file() => read_stream(File::open(path)?),
        found if found.len() > MOST_BYTES => Err(too_large()),
        found if found.len() >= LARGE && may_use_threads => read_from_both_ends(path, &found),
        _ => std::fs::read(path),
    }
}

/// Reads a large file on two threads. Most of the time goes to the kernel handing out memory.
fn read_from_both_ends(path: &Path, found: &std::fs::Metadata) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; found.len() as usize];
    let pieces = Mutex::new(bytes.chunks_mut(PIECE).enumerate());
    let take = |is_backward: bool| {
        let mut left = pieces.lock().unwrap_or_else(PoisonError::into_inner);
        if is_backward { left.next_back() } else { left.next() }
    };
    let read = |is_backward: bool| {
        let mut file = File::open(path)?;
        while let Some((index, piece)) = take(is_backward) {
            file.seek(SeekFrom::Start((index * PIECE) as u64))?;
            file.read_exact(piece)?;
        }
        file.metadata()
    };
    let is_unchanged = |now: io::Result<std::fs::Metadata>| {
        now.is_ok_and(|now| {
            now.len() == found.len() && now.modified().ok() == found.modified().ok()
        })
    };
    let is_whole = std::thread::scope(|scope| {
        let other = std::thread::Builder::new().spawn_scoped(scope, || read(true));
        is_unchanged(read(false)) && other.is_ok_and(|other| other.join().is_ok_and(is_unchanged))
    });
    if is_whole { Ok(bytes) } else { std::fs::read(path) }
}

/// Disassembles the toolchain's binary form, and refuses what else is not text, with a word on what to do.
pub(crate) fn as_text(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    let bytes = crate::toolchain::disassemble(bytes)?;
    let refusal = match bytes.as_slice() {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            "this is LLVM bitcode, and phiral reads text: convert it with `llvm-dis`"
        }
        [b'M', b'L', 0xef, b'R', ..] => {
            "this is MLIR bytecode, and phiral reads text: convert it with `mlir-opt --mlir-print-op-generic`"
        }
        [0x7f, b'E', b'L', b'F', ..] => "this is an object file or an executable, not IR",
        [0x1f, 0x8b, ..] => "this is compressed: pipe it through `gzip -dc`",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "this is UTF-32: save it as UTF-8",
        _ => return phiral_engine::decode(bytes).map_err(|error| error.to_string()),
    };
    Err(refusal.to_owned())
}
