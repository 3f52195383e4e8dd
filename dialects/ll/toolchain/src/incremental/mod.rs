//! `phiral cc --incremental`: splits a module, compiles the units that the cache lacks, and joins
//! the objects.
//!
//! Invariant: the object depends on the IR, the compiler and its flags, and never on what the cache
//! held or on the order in which units finished.

mod cache;
mod join;
mod key;
mod obstacles;
mod slots;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use phiral_ll_units::{Limits, PROMOTED};
use phiral_toolchain::Launch;
use rayon::prelude::*;

pub(crate) use self::slots::Slots;

use self::cache::{Cache, Compiled};
use crate::compile::{Compile, starts_with};
use crate::process::{self, cannot, say};
use crate::signals;
use crate::tools::Tools;

/// Units take a few tenths of a second each, so starting clang for one costs little beside it.
const DEFAULT_LIMITS: Limits = Limits { units: 64, small_unit: 2000 };

pub(crate) struct Incremental<'a> {
    pub(crate) launch: &'a Launch<'a>,
    pub(crate) settings: phiral_toolchain::Incremental,
    pub(crate) slots: &'a Slots,
    pub(crate) tools: &'a Tools,
    pub(crate) scratch: &'a Path,
    /// The compiler's.
    pub(crate) version: &'a str,
    pub(crate) compile: &'a Compile<'a>,
}

/// Why no object came of the units.
enum Setback {
    /// The file must be compiled whole, for this reason.
    Whole(String),
    Error(String),
}

impl Incremental<'_> {
    /// Whether the job's flags allow units.
    pub(crate) fn suits_the_job(&self) -> bool {
        obstacles::in_job(self.compile).inspect(|reason| self.tell_why_whole(reason)).is_none()
    }

    /// Writes the object for `ir`, or gives false if the file must be compiled whole.
    pub(crate) fn compile(&self, flags: &[OsString], ir: &Path) -> Result<bool, String> {
        match self.object(flags, ir) {
            Ok(object) => write_output(self.compile.output.as_ref(), &object).map(|()| true),
            Err(Setback::Error(cause)) => Err(cause),
            Err(Setback::Whole(reason)) => {
                self.tell_why_whole(&reason);
                Ok(false)
            }
        }
    }

    fn object(&self, flags: &[OsString], ir: &Path) -> Result<Vec<u8>, Setback> {
        let limits = self.settings.units.map(|most| Limits { units: most.get(), small_unit: 0 });
        let text = process::read(ir).map_err(Setback::Error)?;
        let text =
            String::from_utf8(text).map_err(|_| Setback::Whole("its IR is not UTF-8".into()))?;
        let units = phiral_ll_units::split(&text, limits.unwrap_or(DEFAULT_LIMITS));
        let units = units.map_err(Setback::Whole)?;
        // The table of `-faddrsig` would not survive the join, and each unit would write the trace.
        let is_kept = |flag: &&OsString| *flag != "-faddrsig" && !starts_with(flag, "-ftime-trace");
        let unit_flags: Vec<_> = flags.iter().filter(is_kept).cloned().collect();
        let compiled = self.compile_units(&units, &unit_flags)?;
        let object = match &compiled[..] {
            [only] => only.object.clone(),
            _ => self.join(&compiled)?,
        };
        let mut said = HashSet::new();
        compiled.iter().map(|it| &it.messages).filter(|&it| said.insert(it)).for_each(say);
        Ok(object)
    }

    fn join(&self, units: &[Compiled]) -> Result<Vec<u8>, Setback> {
        let objects: Vec<_> = units.iter().map(|it| &it.object[..]).collect();
        let compression = self.compile.flag("--compress-debug-sections");
        let programs = join::Programs::find(self.tools).map_err(Setback::Error)?;
        let object = programs.join(&objects, compression, self.scratch);
        object.map_err(|cause| Setback::Error(format!("cannot join the units: {cause}")))
    }

    fn compile_units(
        &self,
        units: &[String],
        flags: &[OsString],
    ) -> Result<Vec<Compiled>, Setback> {
        let cache = Cache::open(self.settings.cache_size)
            .inspect_err(|cause| say(format!("warning: compiling without a cache: {cause}\n")))
            .ok();
        let setting = key::of_setting(self.compile.program.as_ref(), self.version, flags);
        let setting = setting.map_err(Setback::Whole)?;
        let look_up = |unit: &String| {
            let key = key::of_unit(&setting, unit);
            (key, cache.as_ref().and_then(|cache| cache.get(&key)))
        };
        let (keys, mut compiled): (Vec<_>, Vec<_>) = units.par_iter().map(look_up).unzip();
        let mut missing: Vec<_> = (0..units.len()).filter(|&it| compiled[it].is_none()).collect();
        // The largest first, so that none is left running alone at the end.
        missing.sort_by_key(|&index| std::cmp::Reverse(units[index].len()));
        let (compile, scratch) = (self.compile, self.scratch);
        let fresh = self.slots.map(&missing, |&index| {
            let unit = compile_unit(compile, flags, &units[index], scratch)?;
            let stored = cache.as_ref().map_or(Ok(()), |cache| cache.put(&keys[index], &unit));
            Ok((index, unit, stored))
        });
        if let Some(cache) = &cache {
            cache.evict(missing.iter().map(|&index| &keys[index]));
        }
        let mut trouble = None;
        for (index, unit, stored) in fresh? {
            compiled[index] = Some(unit);
            trouble = trouble.or(stored.err());
        }
        if let Some(error) = trouble {
            say(format!("warning: cannot add to the cache: {error}\n"));
        }
        self.show_counts(units.len() - missing.len(), missing.len());
        Ok(compiled.into_iter().flatten().collect())
    }

    fn tell_why_whole(&self, reason: &str) {
        if signals::has_arrived() {
            return;
        }
        if self.launch.remarks {
            let source = self.compile.source.display();
            say(format!("{source}: remark: compiled whole, because {reason}\n"));
        }
        self.show_counts(0, 1);
    }

    fn show_counts(&self, reused: usize, compiled: usize) {
        if self.launch.stats {
            let source = self.compile.source.display();
            say(format!("Units of {source}\n{reused:>9} reused\n{compiled:>9} compiled\n"));
        }
    }
}

fn compile_unit(
    compile: &Compile<'_>,
    flags: &[OsString],
    unit: &str,
    scratch: &Path,
) -> Result<Compiled, Setback> {
    let job = compile.back_end(flags.to_vec(), "-".as_ref(), "-".as_ref());
    let output = job.command(scratch).and_then(|mut it| process::capture(&mut it, unit.as_bytes()));
    let output = output.map_err(Setback::Error)?;
    let said = String::from_utf8_lossy(&output.stderr).replace(PROMOTED, "");
    if output.status.success() {
        return Ok(Compiled { object: output.stdout, messages: said.into_bytes() });
    }
    let first_line = said.lines().next().unwrap_or_default();
    Err(match output.status.code() {
        // Some code compiles only once it is inlined. If it is wrong, clang will say so again.
        Some(_) => Setback::Whole(format!("a unit does not compile alone: {first_line}")),
        // Falling back after a kill would give an object that the next build does not.
        None => {
            say(&output.stderr);
            signals::adopt(output.status);
            Setback::Error(format!("the compiler ended with {}", output.status))
        }
    })
}

/// Replaces a file whole or not at all.
fn write_output(path: &Path, object: &[u8]) -> Result<(), String> {
    let replace = || {
        let create = |draft: &Path| std::fs::File::create_new(draft);
        let mut draft = tempfile::Builder::new().make_in(path.with_file_name("."), create)?;
        draft.write_all(object)?;
        Ok(draft.persist(path).map(drop)?)
    };
    let written = if path == Path::new("-") {
        std::io::stdout().write_all(object).and_then(|()| std::io::stdout().flush())
    } else if process::is_plain_file(path) || path.symlink_metadata().is_err() {
        replace()
    } else {
        std::fs::write(path, object)
    };
    written.map_err(|error| cannot("write", path, &error))
}
