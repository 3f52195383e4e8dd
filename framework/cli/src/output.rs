//! Writing results. A file is replaced whole or not at all, and a closed pipe is no error.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::signals::DeferredSignals;

const BUFFER_BYTES: usize = 256 << 10;
/// As the kernel does, give up on a chain of links after this many.
const MOST_LINKS: usize = 40;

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
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, nor can the file behind `/dev/stdout`.
    if existing.as_ref().is_some_and(|existing| !existing.is_file())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|it| path.starts_with(it))
    {
        return buffered(File::options().append(true).open(path)?, write);
    }
    if existing.is_some() {
        // Renaming would replace a file that the user may not write to.
        File::options().append(true).open(path)?;
    }
    let target = follow_links(path);
    let folder = target.with_file_name(".");
    let signals = DeferredSignals::start();
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(".phiral-").make_in(folder, create)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    buffered(draft.as_file_mut(), write)?;
    if signals.have_arrived() {
        return Err(ErrorKind::Interrupted.into());
    }
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}

/// The file that `path` leads to, which need not exist, so that a link stays a link.
fn follow_links(path: &Path) -> PathBuf {
    let step = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), step).take(MOST_LINKS).last().unwrap_or_default()
}
