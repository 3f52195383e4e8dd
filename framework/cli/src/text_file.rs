//! The bytes of a file, as text.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// A document holds no more.
const MOST_BYTES: u64 = u32::MAX as u64;
/// From this size on, a second thread is worth starting.
const LARGE: u64 = 1 << 20;
/// From this size on, huge pages are worth asking for.
const HUGE: usize = 8 << 20;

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
        found if found.len() >= LARGE => read_large(path, &found, may_use_threads),
        _ => std::fs::read(path),
    }
}

/// Zeros that are about to be overwritten, in huge pages if the system has them. Handing out small
/// ones would take four times as long as reading a file into them.
fn in_huge_pages(length: usize) -> Vec<u8> {
    const HUGE_PAGE: usize = 2 << 20;
    let mut bytes = vec![0_u8; length + HUGE_PAGE];
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    if let Some(pages) = bytes.get(bytes.as_ptr().align_offset(HUGE_PAGE)..) {
        // SAFETY: the range is ours, and this advice changes none of its contents.
        unsafe {
            libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_HUGEPAGE)
        };
    }
    bytes.truncate(length);
    bytes
}

/// Reads a large file, half of it on a second thread if it may.
fn read_large(
    path: &Path,
    found: &std::fs::Metadata,
    may_use_threads: bool,
) -> io::Result<Vec<u8>> {
    let length = found.len() as usize;
    let mut bytes = if length >= HUGE { in_huge_pages(length) } else { vec![0; length] };
    let middle = if may_use_threads { length / 2 } else { length };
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
        let other = (!tail.is_empty())
            .then(|| std::thread::Builder::new().spawn_scoped(scope, || read(middle, tail)));
        is_unchanged(read(0, head))
            && other.is_none_or(|it| it.is_ok_and(|it| it.join().is_ok_and(is_unchanged)))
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
