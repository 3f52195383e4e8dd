//! From the units' objects to the one that the build asked for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, SectionKind};
use phiral_ll_units::PROMOTED;

use crate::process;
use crate::tools::Tools;

pub(super) struct Programs {
    linker: PathBuf,
    objcopy: PathBuf,
}

impl Programs {
    pub(super) fn find(tools: &Tools) -> Result<Self, String> {
        Ok(Self { linker: tools.find("ld.lld")?, objcopy: tools.find("llvm-objcopy")? })
    }

    /// `compression` is clang's flag for debug sections, which the linker takes too.
    pub(super) fn join(
        &self,
        objects: &[&[u8]],
        compression: Option<&OsStr>,
        scratch: &Path,
    ) -> Result<Vec<u8>, String> {
        let linked = scratch.join("units.o");
        let mut arguments: Vec<OsString> =
            vec!["-r".into(), "--threads=1".into(), "-o".into(), linked.clone().into()];
        arguments.extend(compression.map(OsStr::to_owned));
        for (index, object) in objects.iter().enumerate() {
            let path = scratch.join(format!("unit-{index}.o"));
            process::write(&path, object)?;
            arguments.push(path.into());
        }
        process::filter(&mut process::command(self.linker.as_ref(), &arguments, scratch)?, b"")?;
        let localize = format!("--localize-symbol=*{PROMOTED}");
        let arguments = ["--wildcard".into(), localize.into(), linked.into(), "-".into()];
        let mut objcopy = process::command(self.objcopy.as_ref(), &arguments, scratch)?;
        let mut object = process::filter(&mut objcopy, b"")?;
        restore_names(&mut object).map_err(|error| error.to_string())?;
        Ok(object)
    }
}

/// Ends each name of a symbol or a section where [`PROMOTED`] starts. Debuggers, profilers and
/// linker scripts then see the names of the source.
fn restore_names(object: &mut [u8]) -> object::Result<()> {
    let file = object::File::parse(&*object)?;
    let is_names = |it: &object::Section<'_, '_>| {
        it.kind() == SectionKind::Metadata && matches!(it.name(), Ok(".strtab" | ".shstrtab"))
    };
    let ending = format!("{PROMOTED}\0");
    let mut ends = Vec::new();
    for table in file.sections().filter(is_names) {
        let start = table.file_range().map_or(0, |(start, _)| start as usize);
        ends.extend(memchr::memmem::find_iter(table.data()?, &ending).map(|at| start + at));
    }
    ends.into_iter().for_each(|at| object[at] = 0);
    Ok(())
}
