//! Runs phiral with this plugin on each file in `tests/cases`, and compares what it prints with
//! the `.out` beside the file. A case's first line gives the arguments, after `run:`.
//!
//! `UPDATE_EXPECT=1 cargo test` rewrites the `.out` files.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;
use std::{env, fs};

#[test]
fn each_case_prints_its_expected_output() {
    let name = env!("CARGO_PKG_NAME").replace('-', "_");
    let file = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    let library = env::current_exe().unwrap().with_file_name(file);
    let phiral = env::var_os("PHIRAL").unwrap_or("phiral".into());
    let entries = fs::read_dir("tests/cases").unwrap();
    let cases = entries.map(|entry| entry.unwrap().path());
    for case in cases.filter(|path| path.extension() != Some("out".as_ref())) {
        let text = fs::read_to_string(&case).unwrap();
        let header = text.lines().next().and_then(|line| line.split_once("run:"));
        let (_, arguments) = header.expect("a case starts with a `run:` comment");
        let ran = Command::new(&phiral)
            .args(arguments.split_whitespace())
            .arg(format!("--load-pass-plugin={}", library.display()))
            .arg(&case)
            .output()
            .expect("phiral is on the PATH, or PHIRAL names it");
        let actual = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        let expected = case.with_extension("out");
        if env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&expected, &actual).unwrap();
        }
        let expected = fs::read_to_string(expected).unwrap_or_default();
        assert!(actual == expected, "{case:?} now prints:\n{actual}");
    }
}
