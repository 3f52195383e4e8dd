//! The commands of the book's page on finding a fault, with the output that it shows.

#[cfg(target_os = "linux")]
mod dialect;

use std::fs;
use std::process::Command;

use crate::files::difference;
use crate::support::{PHIRAL, Ran, library, root, run};

const BROKEN: &str = "-passes=mem2reg,forward<hasty>,dce";

fn on_tally(command: &str, arguments: &[&str]) -> Ran {
    let plugin = library("phiral-test-examples");
    let mut phiral = Command::new(PHIRAL);
    phiral.current_dir(root().join("tests/examples")).args([command, "tally.ll"]);
    let mut ran = run(phiral.arg(format!("--load-pass-plugin={plugin}")).args(arguments), "");
    ran.stderr = ran.stderr.replace(&plugin, "mine.so");
    ran
}

#[track_caller]
fn shows(name: &str, actual: &str) {
    let expected = root().join(format!("tests/examples/tally-{name}.out"));
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&expected, actual).unwrap();
    }
    assert_eq!(difference(&expected, actual), None);
}

fn status_of_running(text: &str) -> Option<i32> {
    crate::support::phiral(&["run", "-x", "ll"], text).status
}

#[test]
fn the_counter_counts_and_the_right_pass_keeps_the_result() {
    let counted = on_tally("opt", &["-passes=count-calls"]).ok();
    shows("counted", &counted[counted.find("define i32 @main").unwrap()..]);
    let returns_count = "%n = load i32, ptr @calls\n ret i32 %n";
    assert_eq!(status_of_running(&counted.replace("ret i32 %six", returns_count)), Some(2));

    let forwarded = on_tally("opt", &["-passes=forward", "--remarks"]);
    shows("remarks", &forwarded.stderr);
    assert_eq!(status_of_running(&forwarded.ok()), Some(6));
}

#[test]
fn validation_bisection_and_reduction_each_find_the_wrong_pass() {
    let folder = tempfile::tempdir().unwrap();
    let inside = format!("{}/", folder.path().display());
    let validate =
        [BROKEN, "--validate", "--solver=none", &format!("--reproducer={inside}wrong.ll")];
    shows("validate", &on_tally("opt", &validate).failed(1).replace(&inside, ""));

    let up_to = |limit: usize| on_tally("opt", &[BROKEN, &format!("--opt-bisect-limit={limit}")]);
    assert_eq!(status_of_running(&up_to(4).ok()), Some(6));
    shows("bisect", &up_to(5).stderr);
    assert_eq!(status_of_running(&up_to(5).ok()), Some(0));

    let small = folder.path().join("small.ll");
    let ran = on_tally("reduce", &[BROKEN, "--validate", "-o", small.to_str().unwrap()]);
    assert!(ran.stderr.ends_with("the pipeline that still fails: forward<hasty>\n"), "{ran:?}");
    shows("reduced", &fs::read_to_string(small).unwrap());
}
