//! A job of `clang -cc1` that makes code, cut in two: from the source to IR, and from IR on.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::driver::Job;

/// Without this, -O0 marks every function as one that passes must skip.
pub(crate) const NO_OPTNONE: &str = "-disable-O0-optnone";

const ACTIONS: [&str; 5] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", "-emit-codegen-only"];

/// Options, each with a value after it, that the front end has dealt with. The back end would do
/// it twice, or have it in the key of every unit for nothing.
const FRONT_OPTIONS: [&str; 16] = [
    "-D",
    "-U",
    "-I",
    "-include",
    "-include-pch",
    "-imacros",
    "-dependency-file",
    "-dependency-dot",
    "-MT",
    "-MQ",
    "-dumpdir",
    "-header-include-file",
    "-serialize-diagnostic-file",
    "-diagnostic-log-file",
    "-mlink-builtin-bitcode",
    "-mlink-bitcode-file",
];
/// How other such options start.
const FRONT_PREFIXES: [&str; 7] = [
    "-MP",
    "-MG",
    "-sys-header-deps",
    "-fdepfile-entry=",
    "-fembed-offload-object=",
    "-fmodule-file=",
    "-fmodule-output=",
];
/// How options start that act as the IR is written, which only the back end may do.
const BACK_PREFIXES: [&str; 4] =
    ["-flto=", "-ffat-lto-objects", "-fembed-bitcode", "-fthin-link-bitcode="];

pub(crate) struct Compile<'a> {
    pub(crate) program: &'a OsString,
    /// All but the action, the input and the output.
    flags: Vec<&'a OsStr>,
    pub(crate) action: &'a str,
    language: &'a OsStr,
    pub(crate) source: &'a OsStr,
    pub(crate) output: &'a OsStr,
}

impl<'a> Compile<'a> {
    pub(crate) fn of(job: &'a Job) -> Option<Self> {
        job.arguments.first().filter(|&it| it == "-cc1")?;
        let (mut flags, mut action, mut input, mut output) = (Vec::new(), None, None, None);
        let mut arguments = job.arguments.iter().map(OsString::as_os_str);
        while let Some(argument) = arguments.next() {
            match argument.to_str().unwrap_or_default() {
                "-o" => output = arguments.next(),
                "-x" => input = arguments.next().zip(arguments.next()),
                word if ACTIONS.contains(&word) => action = Some(word),
                word if FRONT_OPTIONS.contains(&word)
                    || matches!(word, "-mllvm" | "-main-file-name") =>
                {
                    flags.extend([argument, arguments.next()?]);
                }
                _ => flags.push(argument),
            }
        }
        let ((language, source), output) = (input?, output.unwrap_or(OsStr::new("-")));
        Some(Self { program: &job.program, flags, action: action?, language, source, output })
    }

    /// The first flag that starts with `prefix`.
    pub(crate) fn flag(&self, prefix: &str) -> Option<&'a OsStr> {
        self.flags.iter().copied().find(|flag| starts_with(flag, prefix))
    }

    /// Writes the IR, before any pass, as text.
    pub(crate) fn front_end(&self, ir: &Path, runs_passes: bool) -> Job {
        let is_back =
            |flag: &OsStr| flag == "-flto" || BACK_PREFIXES.iter().any(|it| starts_with(flag, it));
        let mut flags: Vec<_> =
            self.flags.iter().filter(|it| !is_back(it)).map(Into::into).collect();
        flags.push("-disable-llvm-passes".into());
        if runs_passes {
            flags.push(NO_OPTNONE.into());
        }
        self.job(flags, "-emit-llvm", [self.language, self.source], ir.as_ref())
    }

    /// The job uncut, for its errors alone.
    pub(crate) fn without_warnings(&self, output: &Path) -> Job {
        let flags = self.flags.iter().map(Into::into).chain(["-w".into()]).collect();
        self.job(flags, self.action, [self.language, self.source], output.as_ref())
    }

    /// The flags that matter from IR on.
    pub(crate) fn back_flags(&self) -> Vec<OsString> {
        let (mut kept, mut flags) = (Vec::new(), self.flags.iter());
        while let Some(&flag) = flags.next() {
            if FRONT_OPTIONS.iter().any(|it| flag == *it) {
                flags.next();
            } else if !FRONT_PREFIXES.iter().any(|it| starts_with(flag, it)) {
                kept.push(flag.to_owned());
            }
        }
        kept
    }

    /// From the IR in `input` to what the user asked for, with `flags` from [`Self::back_flags`].
    pub(crate) fn back_end(&self, flags: Vec<OsString>, input: &OsStr, output: &OsStr) -> Job {
        self.job(flags, self.action, ["ir".as_ref(), input], output)
    }

    /// Runs only the passes that even -O0 needs, such as sanitizers and the lowering of coroutines,
    /// and writes the IR as text.
    pub(crate) fn required_passes(&self, flags: &[OsString], input: &OsStr, ir: &Path) -> Job {
        let is_back = |flag: &OsStr| BACK_PREFIXES.iter().any(|it| starts_with(flag, it));
        let flags = flags.iter().filter(|it| !is_back(it)).cloned().chain(["-O0".into()]);
        self.job(flags.collect(), "-emit-llvm", ["ir".as_ref(), input], ir.as_ref())
    }

    pub(crate) fn reads_ir(&self) -> bool {
        self.language == "ir"
    }

    /// Whether what the user asked for is IR, so that the level of optimisation means only passes.
    pub(crate) fn emits_ir(&self) -> bool {
        self.action.starts_with("-emit-llvm")
    }

    fn job(
        &self,
        mut arguments: Vec<OsString>,
        action: &str,
        input: [&OsStr; 2],
        output: &OsStr,
    ) -> Job {
        let rest = [action.as_ref(), "-o".as_ref(), output, "-x".as_ref(), input[0], input[1]];
        arguments.extend(rest.map(OsStr::to_owned));
        Job { program: self.program.clone(), arguments }
    }
}

pub(crate) fn starts_with(argument: &OsStr, prefix: &str) -> bool {
    argument.as_encoded_bytes().starts_with(prefix.as_bytes())
}
