//! Running the executable and other programs, and building plugin libraries.
#![allow(dead_code, reason = "which helpers are used depends on the features")]

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

pub(crate) const PHIRAL: &str = env!("CARGO_BIN_EXE_phiral");

/// How long to wait for another process before calling it hung. No test measures time.
pub(crate) const PATIENCE: std::time::Duration = std::time::Duration::from_secs(120);

/// The root of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// How a program ended.
#[derive(Debug)]
pub(crate) struct Ran {
    /// None if a signal ended it.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    /// Its output, after checking that it succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stderr, self.stdout);
        self.stdout
    }

    /// Its errors, after checking that it ended with `status`, and printed nothing else.
    #[track_caller]
    pub(crate) fn failed(self, status: i32) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{}", self.stderr);
        self.stderr
    }
}

/// Runs `command` with `input` on its standard input.
pub(crate) fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        piped.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A program may end without reading all of it.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Runs the executable with `input` on its standard input.
pub(crate) fn phiral(arguments: &[impl AsRef<OsStr>], input: impl AsRef<[u8]>) -> Ran {
    run(Command::new(PHIRAL).args(arguments), input)
}

/// Runs a program of the `PATH`, such as `opt-22`. A test that does so is marked ignored.
pub(crate) fn tool(program: &str, arguments: &[impl AsRef<OsStr>], input: impl AsRef<[u8]>) -> Ran {
    run(Command::new(program).args(arguments), input)
}

/// The shared library of a package of this workspace, built now in the debug profile.
pub(crate) fn library(package: &str) -> String {
    static BUILT: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let build = || {
        let is_library =
            |path: &PathBuf| path.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref());
        let library = cargo_build(&["--lib", "--package", package]).into_iter().find(is_library);
        library.expect("the package is a cdylib").display().to_string()
    };
    built.entry(package.to_owned()).or_insert_with(build).clone()
}

/// Runs `cargo build` in the repository, and returns the files of the last thing that it built.
pub(crate) fn cargo_build(arguments: &[&str]) -> Vec<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(root())
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(arguments);
    let messages = run(&mut cargo, "").ok();
    let messages =
        messages.lines().rev().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let files =
        messages.filter_map(|message| message["filenames"].as_array().cloned()).next().unwrap();
    files.iter().map(|file| PathBuf::from(file.as_str().unwrap())).collect()
}

/// Builds a C file as a shared library in `folder`, against the sdk's header.
pub(crate) fn compile_c(source: &Path, folder: &Path, flags: &[&str]) -> PathBuf {
    let library =
        folder.join(source.with_extension(std::env::consts::DLL_EXTENSION).file_name().unwrap());
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]).args(flags);
    run(
        compiler
            .arg("-I")
            .arg(root().join("framework/sdk/include"))
            .arg(source)
            .arg("-o")
            .arg(&library),
        "",
    )
    .ok();
    library
}

/// Where tests build what must not replace the files of the usual target folder.
pub(crate) fn scratch_target(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}
