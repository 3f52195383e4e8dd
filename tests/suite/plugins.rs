//! Loading plugin libraries: those that must work, and those that must be refused clearly.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::files::{cases, difference, transcript};
use crate::support::{cargo_build, compile_c, library, phiral, root, run, scratch_target};

const PASSES: [&str; 10] = [
    "cse",
    "dce",
    "indvars",
    "lcssa",
    "loop-simplify",
    "mem2reg",
    "mve-gather-scatter",
    "shuffle-fold",
    "si-i1-copies",
    "sink-operands",
];

const FUNCTION: &str = "define i32 @f(i32 %x) {\n  %y = add i32 1, %x\n  ret i32 %y\n}\n";

fn load(library: &Path) -> String {
    format!("--load-pass-plugin={}", library.display())
}

fn refusal(library: &Path) -> String {
    let error = phiral(&["list", &load(library)], "").failed(1);
    assert_eq!(error.lines().count(), 1, "{error}");
    assert!(error.contains(&library.display().to_string()), "{error}");
    error
}

/// The packages under `plugins/`.
fn plugin_packages() -> Vec<String> {
    let entries = fs::read_dir(root().join("plugins")).unwrap().map(|entry| entry.unwrap());
    entries
        .filter(|it| it.path().is_dir())
        .map(|it| format!("phiral-{}", it.file_name().display()))
        .collect()
}

/// A crate that nothing names is left out of the executable without a word.
#[test]
#[cfg(feature = "passes")]
fn every_plugin_of_the_repository_is_bundled() {
    let listing = phiral(&["list"], "").ok();
    let folders = plugin_packages().into_iter().map(|package| package.replace("phiral-", ""));
    for name in folders.chain(PASSES.map(str::to_owned)) {
        assert!(
            listing.lines().any(|line| line.split_whitespace().take(2).eq([&name, "[bundled]"])),
            "{name}"
        );
    }
}

/// Runs each file test with no bundled pass, and with the library that `wrap` makes of each.
fn assert_libraries_serve_alike(wrap: impl Fn(String) -> String) {
    let target = format!("--target-dir={}", scratch_target("without-passes").display());
    let bare = cargo_build(&["--package=phiral", "--no-default-features", &target]).remove(0);
    let listing = run(Command::new(&bare).arg("list"), "").ok();
    assert!(listing.ends_with("Passes:\nAnalyses:\n"), "{listing}");
    let libraries: Vec<String> = plugin_packages().iter().map(|it| wrap(library(it))).collect();
    let options: Vec<String> = libraries.iter().map(|library| load(library.as_ref())).collect();
    let mut differences = Vec::new();
    // That case loads a bundled pass again, which here is the first time.
    for case in cases().into_iter().filter(|case| !case.ends_with("registered-twice.ll")) {
        let actual = transcript(&bare, &options, &case);
        differences.extend(difference(
            &case,
            &libraries.iter().fold(actual, |text, it| text.replace(it, "bundled")),
        ));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn without_bundled_passes_the_libraries_give_the_same_output() {
    assert_libraries_serve_alike(|library| library);
}

#[test]
#[cfg(target_os = "linux")]
fn the_libraries_also_work_in_a_host_that_keeps_bodies_in_another_layout() {
    let folder = tempfile::tempdir().unwrap();
    assert_libraries_serve_alike(|library| {
        let home = folder.path().join(Path::new(&library).file_stem().unwrap());
        fs::create_dir(&home).unwrap();
        let flags = [&format!("-DINNER=\"{library}\""), "-Wl,--no-as-needed", "-ldl"];
        compile_c(&root().join("tests/c/other_layout.c"), &home, &flags).display().to_string()
    });
}

#[test]
#[ignore = "builds the executable in the release profile"]
fn a_debug_plugin_loads_into_a_release_host() {
    let host = cargo_build(&["--package=phiral", "--release"]).remove(0);
    let arguments = ["opt", "-passes=mul-to-shl", &load(library("mul-to-shl").as_ref())];
    let output =
        run(Command::new(host).args(arguments), FUNCTION.replace("add i32 1, %x", "mul i32 %x, 8"))
            .ok();
    assert!(output.contains("%y = shl i32 %x, 3"), "{output}");
}

#[test]
fn a_pass_in_c_runs() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = compile_c(&root().join("tests/c/swap.c"), folder.path(), &[]);
    let ran = phiral(&["opt", "-passes=swap", "--stats", &load(&plugin)], FUNCTION);
    assert!(ran.stderr.contains("1 swap - swapped"), "{}", ran.stderr);
    assert!(ran.ok().contains("%y = add i32 %x, 1"));
}

#[test]
fn a_plugin_that_knows_a_shorter_table_runs() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = compile_c(&root().join("tests/c/short_table.c"), folder.path(), &[]);
    assert!(
        phiral(&["opt", "-passes=idle", &load(&plugin)], FUNCTION).ok().contains("add i32 1, %x")
    );
}

#[test]
fn a_plugin_for_a_newer_host_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let plugin =
        compile_c(&root().join("tests/c/short_table.c"), folder.path(), &["-DNEEDS=1000000"]);
    assert!(refusal(&plugin).contains("built for a newer phiral"));
}

#[test]
fn what_is_no_plugin_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(refusal(&folder.path().join("missing.so")).contains("No such file"));
    assert!(refusal(folder.path()).contains("directory"));
    let source = folder.path().join("other.c");
    fs::write(&source, "int answer(void) { return 42; }\n").unwrap();
    assert!(refusal(&source).contains("not a shared library"));
    assert!(
        refusal(&compile_c(&source, folder.path(), &[]))
            .contains("does not export `phiral_plugin`")
    );
    fs::write(&source, "long missing(void);\nlong phiral_plugin(void) { return missing(); }\n")
        .unwrap();
    assert!(refusal(&compile_c(&source, folder.path(), &[])).contains("undefined symbol: missing"));
}

#[test]
fn a_truncated_library_is_refused_wherever_it_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, path) =
        (fs::read(library("phiral-test-faulty")).unwrap(), folder.path().join("cut.so"));
    for length in [0, 3, 40, 1000, whole.len() / 2, whole.len() - 1] {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(refusal(&path).contains("truncated"), "cut at {length}");
    }
}

#[test]
fn a_panic_is_one_error_that_names_the_pass() {
    let plugin = library("phiral-test-faulty");
    let input = FUNCTION.to_owned() + &FUNCTION.replace("@f", "@g");
    let error = phiral(&["opt", "-passes=panic", &load(plugin.as_ref())], input).failed(1);
    assert!(
        error.starts_with(&format!("<stdin>:1:1: error: the pass `panic` ({plugin}) panicked at ")),
        "{error}"
    );
    assert_eq!(error.matches("out of ideas").count(), 1, "{error}");
}
