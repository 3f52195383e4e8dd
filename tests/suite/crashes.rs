//! However a plugin ends the process or panics, the user is told where to look.

use std::process::Command;

use crate::support::{PHIRAL, Ran, compile_c, library, root, run};

const MODULE: &str = "define i32 @victim(i32 %x) {\n  %y = add i32 1, %x\n  ret i32 %y\n}\n";

/// What is said before a signal ends the process, with `plugin` for the library's path.
fn last_words(flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let plugin = compile_c(&root().join("tests/c/misbehave.c"), folder.path(), flags);
    let mut command = Command::new(PHIRAL);
    command.current_dir(&folder).args(["opt", "-passes=misbehave", "--load-pass-plugin"]);
    let ran = run(command.arg(&plugin), MODULE);
    assert_eq!(ran.status, None, "{ran:?}");
    ran.stderr.replace(plugin.to_str().unwrap(), "plugin")
}

#[test]
fn a_crash_names_the_pass_and_the_function() {
    for (action, cause) in [
        ("*nowhere = 1", "a segmentation fault"),
        ("raise(SIGSEGV)", "a segmentation fault"),
        ("abort()", "an abort"),
        ("raise(SIGFPE)", "an arithmetic fault"),
        ("descend(0)", "has overflowed its stack"),
    ] {
        let said = last_words(&[&format!("-DACTION={action}")]);
        let culprit = "in the pass `misbehave` (plugin), working on `@victim`\n";
        assert!(said.contains(cause) && said.matches(culprit).count() == 1, "{action}: {said}");
    }
}

#[test]
fn a_crash_while_loading_names_the_library() {
    let said = last_words(&["-DACTION=", "-DON_LOAD=abort()"]);
    assert_eq!(said, "error: an abort in the plugin `plugin`\n");
}

fn run_faulty(pass: &str, variables: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(PHIRAL);
    command.current_dir(&folder).env("TMPDIR", folder.path()).envs(variables.iter().copied());
    command.args(["opt", "-passes", pass, "--load-pass-plugin", &library("phiral-test-faulty")]);
    let ran = run(&mut command, MODULE);
    let names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("phiral")).count(), 0);
    ran
}

#[test]
fn a_backtrace_has_the_frames_of_the_plugin() {
    let said = run_faulty("panic", &[("PHIRAL_BACKTRACE", "1"), ("RUST_BACKTRACE", "1")]).failed(1);
    assert!(said.contains("phiral_test_faulty::"), "{said}");
}

#[test]
fn a_panic_that_cannot_be_caught_is_still_shown() {
    let ran = run_faulty("panic-twice", &[("RUST_BACKTRACE", "0")]);
    for part in ["out of ideas", "and out of luck", "an abort in the pass `panic-twice`"] {
        assert!(ran.stderr.contains(part), "{ran:?}");
    }
}
