//! The key of a unit's object: all that goes into it.
//!
//! Headers, macros, plugins and rules need no place of their own. They have done their work by now,
//! and whatever they changed is in the unit's text.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};

use crate::process::cannot;

/// Changes whenever an entry's layout does.
const CONTEXT: &str = "phiral cc: the object of a unit, 1";

/// What all units of a job share: the compiler, the flags, and the files that they name.
pub(super) fn of_setting(
    compiler: &Path,
    version: &str,
    flags: &[OsString],
) -> Result<Hash, String> {
    let mut hasher = Hasher::new_derive_key(CONTEXT);
    let mut add = |bytes: &[u8]| _ = hasher.update(&bytes.len().to_le_bytes()).update(bytes);
    add(version.as_bytes());
    // Reading 200 MB of compiler for each file would take longer than most rebuilds.
    for file in parts_of(compiler) {
        let found =
            file.metadata().map_err(|error| format!("we {}", cannot("read", &file, &error)))?;
        add(format!("{file:?} {} {:?}", found.len(), found.modified().ok()).as_bytes());
    }
    let mut previous = None;
    for flag in flags {
        add(flag.as_encoded_bytes());
        if previous.replace(flag).is_some_and(|it| it == "-main-file-name") {
            continue;
        }
        let text = flag.to_string_lossy();
        let values = text.match_indices('=').map(|(at, _)| Path::new(&text[at + 1..]));
        for file in values.chain([Path::new(flag)]).filter(|it| it.is_file()) {
            let mut content = Hasher::new();
            let read = File::open(file).and_then(|it| content.update_reader(it).map(drop));
            read.map_err(|error| format!("we {}", cannot("read", file, &error)))?;
            add(content.finalize().as_bytes());
        }
    }
    Ok(hasher.finalize())
}

pub(super) fn of_unit(setting: &Hash, unit: &str) -> Hash {
    blake3::keyed_hash(setting.as_bytes(), unit.as_bytes())
}

/// The executable, and the shared libraries beside it that hold most of a packaged clang.
fn parts_of(compiler: &Path) -> Vec<PathBuf> {
    let is_part = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ["libLLVM.", "libLLVM-", "libclang-cpp."].iter().any(|it| name.starts_with(it))
            && path.is_file()
    };
    let libraries = compiler.with_file_name("../lib").read_dir().into_iter().flatten().flatten();
    let mut parts: Vec<_> = libraries.map(|entry| entry.path()).filter(is_part).collect();
    parts.sort();
    parts.push(compiler.to_owned());
    parts
}
