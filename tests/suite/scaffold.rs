//! `phiral new`, as a newcomer uses it.

use std::path::Path;
use std::process::Command;

use crate::support::{PHIRAL, Ran, root, run, scratch_target};

fn new(folder: &Path, arguments: &[&str]) -> Ran {
    run(Command::new(PHIRAL).current_dir(folder).arg("new").args(arguments), "")
}

/// Writes, builds and tests a crate, then runs `phiral opt` with its library on its first case.
fn try_out(kind: &str, name: &str, more: &[&str], arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    new(folder.path(), &[&[kind, name], more].concat()).ok();
    let (home, target) = (folder.path().join(name), scratch_target("new"));
    let cargo = |command: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        run(
            cargo
                .current_dir(&home)
                .env("CARGO_TARGET_DIR", &target)
                .env_remove("UPDATE_EXPECT")
                .args([command, "--offline"]),
            "",
        )
    };
    let built = cargo("build");
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    built.ok();
    assert!(cargo("test").ok().contains("test each_case_prints_its_expected_output ... ok"));
    let library =
        target.join(format!("debug/lib{}{}", name.replace('-', "_"), std::env::consts::DLL_SUFFIX));
    let load = format!("--load-{kind}-plugin={}", library.display());
    run(Command::new(PHIRAL).current_dir(home).args(["opt", &load]).args(arguments), "").ok()
}

#[test]
fn a_new_pass_builds_passes_its_test_and_runs() {
    let output = try_out(
        "pass",
        "demo",
        &["--sdk", root().to_str().unwrap()],
        &["-passes=demo", "tests/cases/first.ll"],
    );
    assert!(output.contains("shl i32 %x, 3"), "{output}");
}

#[test]
fn a_new_pass_finds_the_sdk_by_itself_and_may_have_a_dash() {
    let output = try_out("pass", "my-fold", &[], &["-passes=my-fold", "tests/cases/first.ll"]);
    assert!(output.contains("shl i32 %x, 3"), "{output}");
}

#[test]
fn a_new_dialect_builds_passes_its_test_and_runs() {
    let output = try_out(
        "dialect",
        "shapes",
        &["--sdk", root().to_str().unwrap()],
        &["--emit=generic", "tests/cases/first.mlir"],
    );
    assert!(output.contains("\"shapes."), "{output}");
}

#[test]
fn nothing_is_written_for_a_bad_name_or_over_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    assert!(new(folder.path(), &["pass", "../up"]).failed(2).contains("will not do"));
    assert!(new(folder.path(), &["dialect", "ll"]).failed(2).contains("is taken"));
    assert!(
        new(folder.path(), &["pass", "demo", "--sdk", "."]).failed(1).contains("not a checkout")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    std::fs::create_dir(folder.path().join("demo")).unwrap();
    assert!(new(folder.path(), &["pass", "demo"]).failed(1).contains("exists already"));
}

#[test]
fn a_crate_around_a_dialect_file_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (home, around) = (folder.path().join("mine"), ["dialect", "mine/fx.pest"]);
    assert!(new(folder.path(), &around).failed(1).contains("there is no dialect file"));
    std::fs::create_dir(&home).unwrap();
    for file in ["fx.pest", "build.rs", ".gitignore"] {
        std::fs::write(home.join(file), "kept").unwrap();
    }
    assert!(new(folder.path(), &around).failed(1).contains("build.rs` exists already"));
    assert_eq!(home.read_dir().unwrap().count(), 3);

    std::fs::remove_file(home.join("build.rs")).unwrap();
    new(folder.path(), &around).ok();
    let text = |file: &str| std::fs::read_to_string(home.join(file)).unwrap();
    assert!(text("build.rs").contains("compile_dialect(\"fx.pest\")"));
    assert_eq!([text("fx.pest"), text(".gitignore")], ["kept", "kept"]);
}

#[test]
fn among_packaged_crates_a_new_one_is_patched_to_just_those_that_it_needs() {
    let (folder, version) = (tempfile::tempdir().unwrap(), env!("CARGO_PKG_VERSION"));
    for (name, manifest) in [
        ("sdk", "[dependencies.phiral-abi]\n[dependencies.memchr]\n"),
        ("ll", "[dependencies.phiral-sdk]\n[build-dependencies.phiral-grammar]\n"),
        ("abi", "[dev-dependencies.phiral-mlir]\n"),
        ("grammar", ""),
        ("mlir", ""),
    ] {
        let home = folder.path().join(format!("crates/phiral-{name}-{version}"));
        std::fs::create_dir_all(&home).unwrap();
        std::fs::write(home.join("Cargo.toml"), manifest).unwrap();
    }
    new(folder.path(), &["pass", "demo", "--sdk", "crates"]).ok();
    let manifest = std::fs::read_to_string(folder.path().join("demo/Cargo.toml")).unwrap();
    let (own, patches) = manifest.split_once("[patch.crates-io]\n").unwrap();
    assert!(own.contains(&format!("phiral-ll = \"={version}\"")), "{own}");
    let patched: Vec<_> = patches.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(patched, ["phiral-abi", "phiral-grammar", "phiral-ll", "phiral-sdk"]);
    assert!(patches.contains(&format!("phiral-abi-{version}\" }}")), "{patches}");
}
