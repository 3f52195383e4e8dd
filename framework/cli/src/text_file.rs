//! The bytes of a file, as text.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// A document holds no more.
const MOST_BYTES: u64 = u32::MAX as u64;
/// From this size on, threads are worth sharing the reading.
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

/// Reads the file at `path` once `prepare` has succeeded. If it is large, the document's `threads`
/// start on it meanwhile.
pub(crate) fn read_file<T, E>(
    path: &Path,
    threads: usize,
    prepare: impl FnOnce() -> Result<T, E>,
) -> Result<(T, io::Result<Vec<u8>>), E> {
    let is_large = |it: &Metadata| it.is_file() && (LARGE..=MOST_BYTES).contains(&it.len());
    let (prepared, bytes) = match std::fs::metadata(path) {
        Ok(found) if is_large(&found) && threads != 1 => {
            read_in_pieces(path, &found, threads, prepare)
        }
        _ => (prepare(), None),
    };
    Ok((prepared?, bytes.map_or_else(|| read_at_once(path), Ok)))
}

fn read_at_once(path: &Path) -> io::Result<Vec<u8>> {
    match std::fs::metadata(path)? {
        found if !found.is_file() => read_stream(File::open(path)?),
        found if found.len() > MOST_BYTES => Err(too_large()),
        _ => std::fs::read(path),
    }
}

/// Most of the time goes to the kernel handing out memory, which threads share best if they work
/// from both ends. None if a thread has failed, or if the file has changed.
fn read_in_pieces<R>(
    path: &Path,
    found: &Metadata,
    threads: usize,
    meanwhile: impl FnOnce() -> R,
) -> (R, Option<Vec<u8>>) {
    let mut bytes = vec![0; found.len() as usize];
    let (pieces, length) = (Mutex::new(bytes.chunks_mut(PIECE).enumerate()), AtomicU64::new(0));
    let read = |(index, piece): (usize, &mut [u8])| {
        let mut file = File::open(path).ok()?;
        file.seek(SeekFrom::Start((index * PIECE) as u64)).ok()?;
        file.read_exact(piece).ok()?;
        let now = file.metadata().ok()?;
        let is_unchanged = now.len() == found.len() && now.modified().ok() == found.modified().ok();
        is_unchanged.then(|| length.fetch_add(piece.len() as u64, Ordering::Relaxed))
    };
    let work = |thread: usize| {
        let mut left = pieces.lock().unwrap_or_else(PoisonError::into_inner);
        let piece = if thread % 2 == 1 { left.next_back() } else { left.next() };
        drop(left);
        piece.and_then(read).is_some()
    };
    let result = phiral_engine::on_each_worker(threads, work, meanwhile);
    (result, (length.into_inner() == found.len()).then_some(bytes))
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
