//! Writing results. A file is replaced whole or not at all, and a closed pipe is no error.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use crate::failure::{Failure, Outcome};
use crate::replace::replace;

const BUFFER_BYTES: usize = 256 << 10;

/// Writes to standard error. If nobody listens there, nobody can be told.
pub(crate) fn say(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

/// Runs `write` on the file `path`, or on standard output if that is none or `-`.
pub(crate) fn write(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome<()> {
    let path = path.filter(|&path| path != Path::new("-"));
    let written = match path {
        Some(path) => write_file(path, write),
        None => buffered(io::stdout().lock(), write),
    };
    written.or_else(|error| match (error.kind(), path) {
        (ErrorKind::BrokenPipe, _) => Ok(()),
        (_, Some(path)) => {
            Err(Failure::Error(format!("cannot write `{}`: {error}", path.display())))
        }
        (_, None) => Err(Failure::Error(format!("cannot write to standard output: {error}"))),
    })
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    out.flush()
}

fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A device or a pipe cannot be replaced, nor can the file behind `/dev/stdout`.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|it| path.starts_with(it))
    {
        return buffered(File::options().append(true).open(path)?, write);
    }
    replace(path, |file| buffered(file, write))
}
