//! Replacing a file whole or not at all, by way of a draft beside it.
//!
//! The file keeps its owner, mode, extended attributes and links, and the draft is never open to
//! anyone who may not read the file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::signals::DeferredSignals;

/// As the kernel does, give up on a chain of links after this many.
const MOST_LINKS: usize = 40;

/// Gives the regular file `path`, which need not exist, the contents that `write` makes.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Opening it also shows that the user may write to it, which renaming would not ask.
    let existing = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    let target = follow_links(path);
    let signals = DeferredSignals::start();
    let mut draft = match (create_draft(&target, existing.is_some()), &existing) {
        (Ok(draft), None) => draft,
        (Ok(draft), Some(old)) if take_identity(draft.as_file(), old).is_ok() => draft,
        (Err(error), None) => return Err(error),
        (unfit, Some(old)) => {
            drop(unfit);
            let mut contents = Vec::new();
            write(&mut contents)?;
            return overwrite(old, &contents);
        }
    };
    write(draft.as_file_mut())?;
    if signals.have_arrived() {
        return Err(ErrorKind::Interrupted.into());
    }
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}

/// The file that `path` leads to, which need not exist, so that a link stays a link.
fn follow_links(path: &Path) -> PathBuf {
    let step = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), step);
    chain.take(MOST_LINKS + 1).last().unwrap_or_default()
}

fn create_draft(target: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_private { 0o600 } else { 0o666 });
    let folder = target.with_file_name(".");
    tempfile::Builder::new().prefix(".phiral-").make_in(folder, |path| options.open(path))
}

/// Makes `draft` like `old` in all but its contents. Fails if it cannot stand in for it.
fn take_identity(draft: &File, old: &File) -> io::Result<()> {
    let metadata: Metadata = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if metadata.nlink() > 1 {
            return Err(ErrorKind::TooManyLinks.into());
        }
        let own = draft.metadata()?;
        if (own.uid(), own.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
        }
    }
    #[cfg(target_os = "linux")]
    copy_extended_attributes(old, draft)?;
    draft.set_permissions(metadata.permissions())
}

/// Access control lists are among them.
#[cfg(target_os = "linux")]
fn copy_extended_attributes(from: &File, to: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
    /// The kernel's limit for a value, and for the list of names.
    const MOST_BYTES: usize = 64 << 10;
    // The draft may have inherited a list from its folder. It is no fault if it has not.
    let _ = fremovexattr(to, "system.posix_acl_access");
    let (mut names, mut value) = (vec![0; MOST_BYTES], vec![0; MOST_BYTES]);
    let length = flistxattr(from, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let length = fgetxattr(from, name, &mut value[..])?;
        fsetxattr(to, name, &value[..length], XattrFlags::empty())?;
    }
    Ok(())
}

/// For a file that no new one can stand in for. The part past its old end is written first, so
/// that a full disk leaves it as it was.
fn overwrite(mut file: &File, contents: &[u8]) -> io::Result<()> {
    let old_length = file.seek(io::SeekFrom::End(0))?;
    let (head, tail) = contents.split_at(old_length.min(contents.len() as u64) as usize);
    if let Err(error) = file.write_all(tail) {
        return file.set_len(old_length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(contents.len() as u64)
}
