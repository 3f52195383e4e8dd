//! `phiral cc`, and the other uses of LLVM's tools.

mod cache;
mod driver;
mod recipes;
mod tools;
mod units;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{PHIRAL, Ran, root, run};

const SUM: &str = "#include <stdio.h>\n\
    int sum(int n) { int total = 0; while (n) total += n--; return total; }\n\
    int main(void) { printf(\"%d\\n\", sum(4)); }\n";

/// A folder to build in, with its own cache and its own temporary files.
struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("temporary")).unwrap();
        project
    }

    fn with(name: &str, text: &str) -> Self {
        let project = Self::new();
        project.write(name, text);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Copies a file of the repository here.
    fn copy(&self, path: &str) {
        let from = root().join(path);
        fs::copy(&from, self.0.path().join(from.file_name().unwrap())).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `line` is cut at spaces, and may start with `phiral` or `./`.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = match words.next().unwrap() {
            "phiral" => Command::new(PHIRAL),
            here if here.starts_with("./") => Command::new(self.path(here)),
            program => Command::new(program),
        };
        command
            .args(words)
            .current_dir(self.0.path())
            .env_remove("MAKEFLAGS")
            .env_remove("CARGO_MAKEFLAGS");
        command.env("PHIRAL_CACHE_DIR", self.path("cache")).env("TMPDIR", self.path("temporary"));
        command
    }

    fn run(&self, line: &str) -> Ran {
        run(&mut self.command(line), "")
    }

    /// Runs a launcher that has `--stats`, and gives the units that it reused and compiled.
    #[track_caller]
    fn counts(&self, line: &str) -> (usize, usize) {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        assert!(!ran.stderr.contains("compiled whole"), "{}", ran.stderr);
        let count = |what| {
            let line = ran.stderr.lines().rev().find_map(|line| line.strip_suffix(what));
            line.unwrap().trim().parse().unwrap()
        };
        (count(" reused"), count(" compiled"))
    }

    fn has_temporary_files(&self) -> bool {
        self.path("temporary").read_dir().unwrap().next().is_some()
    }
}

/// A program of `count` functions that stay apart, each on one line and with a string of its own.
fn many_functions(count: usize) -> String {
    let define = |n| {
        format!(
            "__attribute__((noinline)) static void f{n}(void) {{ printf(\"f{n} %d\\n\", {n}); }}\n"
        )
    };
    let definitions: String = (0..count).map(define).collect();
    let calls: String = (0..count).map(|n| format!("f{n}(); ")).collect();
    format!("int printf(const char *, ...);\n{definitions}int main(void) {{ {calls}}}\n")
}
