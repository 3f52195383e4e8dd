//! Loading a plugin library: part of the plugin boundary.
//!
//! The loader gets a private copy, and never unloads it. A path that was loaded before would give
//! the old code again, and a library that is overwritten or cut short while mapped raises SIGBUS.
//! On Linux the copy is a file in memory that stays open, where a backtrace finds its symbols.
#![allow(unsafe_code)]

use std::io::Write;
use std::path::Path;

use object::{Object, ObjectKind, ObjectSegment};
use phiral_ir::{Activity, Catalog, EntryPoint};

const ENTRY_POINT: &str = "phiral_plugin";

/// An error completes "cannot load the plugin: ".
pub(crate) fn load(catalog: &mut Catalog, path: &Path) -> Result<(), String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    check_whole_plugin(&bytes)?;
    let name = &path.display().to_string();
    Activity { kind: "plugin", name, origin: None, subject: None }
        .during(|| register(catalog, &bytes, name))
}

fn register(catalog: &mut Catalog, bytes: &[u8], origin: &str) -> Result<(), String> {
    // A system may have no `/proc`, or forbid running code from memory.
    let library = open_in_memory(bytes).map_or_else(|| open_temporary_copy(bytes), Ok)?;
    let library = Box::leak(Box::new(library));
    // SAFETY: a library that exports this name promises this signature.
    let entry =
        *unsafe { library.get::<EntryPoint>(ENTRY_POINT) }.map_err(|error| cause(&error))?;
    // SAFETY: the user has chosen to trust this library, and it is never unloaded.
    match unsafe { catalog.add_from(entry, origin) }? {
        0 => Err("it registers nothing; does it call `phiral_sdk::register!`?".to_owned()),
        _ => Ok(()),
    }
}

/// Reads the file as data first, so that no code of a stranger's library runs.
fn check_whole_plugin(bytes: &[u8]) -> Result<(), String> {
    const TRUNCATED: &str = "the file is truncated or damaged";
    if object::FileKind::parse(bytes).is_err()
        && !b"\x7fELF".starts_with(&bytes[..bytes.len().min(4)])
    {
        return Err("it is not a shared library".to_owned());
    }
    let file = object::File::parse(bytes).map_err(|_| TRUNCATED)?;
    if file.segments().any(|segment| segment.data().is_err()) {
        return Err(TRUNCATED.to_owned());
    }
    if file.kind() != ObjectKind::Dynamic {
        return Err("it is not a shared library".to_owned());
    }
    let exports = file.exports().map_err(|_| TRUNCATED)?;
    let is_entry = |name: &[u8]| name.strip_prefix(b"_").unwrap_or(name) == ENTRY_POINT.as_bytes();
    // A library whose section table was stripped lists no exports, and is left to the loader.
    if file.sections().next().is_some() && !exports.iter().any(|export| is_entry(export.name())) {
        return Err(format!("it is not a phiral plugin: it does not export `{ENTRY_POINT}`"));
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn open_in_memory(bytes: &[u8]) -> Option<libloading::Library> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{MemfdFlags, memfd_create};

    let mut copy = std::fs::File::from(memfd_create("phiral-plugin", MemfdFlags::CLOEXEC).ok()?);
    copy.write_all(bytes).ok()?;
    // By our number, since to a debugger `/proc/self` is the debugger.
    let path = std::fs::canonicalize("/proc/self").ok()?.join(format!("fd/{}", copy.as_raw_fd()));
    // SAFETY: the user has chosen to trust this library, initializers included.
    let library = unsafe { open_now(&path) }.ok()?;
    std::mem::forget(copy);
    Some(library)
}

#[cfg(not(target_os = "linux"))]
fn open_in_memory(_: &[u8]) -> Option<libloading::Library> {
    None
}

fn open_temporary_copy(bytes: &[u8]) -> Result<libloading::Library, String> {
    let folder = &std::env::temp_dir();
    let write_copy = || {
        let mut names = tempfile::Builder::new();
        let mut copy = names
            .prefix("phiral-plugin-")
            .suffix(std::env::consts::DLL_SUFFIX)
            .tempfile_in(folder)?;
        copy.write_all(bytes).map(|()| copy.into_temp_path())
    };
    let copy = write_copy()
        .map_err(|error| format!("cannot copy it to `{}`: {error}", folder.display()))?;
    // SAFETY: the user has chosen to trust this library, initializers included.
    unsafe { open_now(&copy) }
        .map_err(|error| cause(&error).replace(&format!("{}: ", copy.display()), ""))
}

/// Binds every symbol at once: a missing one is then an error here, not an abort in a pass.
unsafe fn open_now(path: &Path) -> Result<libloading::Library, libloading::Error> {
    #[cfg(unix)]
    {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        // SAFETY: the caller trusts the library.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
    }
    #[cfg(not(unix))]
    // SAFETY: the caller trusts the library.
    unsafe {
        libloading::Library::new(path)
    }
}

fn cause(error: &libloading::Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), ToString::to_string)
}
