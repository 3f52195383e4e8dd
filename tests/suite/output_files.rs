//! What `-o` does to the file that is there, and how the commands meet the system's limits.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::Command;

use crate::support::{PHIRAL, Ran, run};

const MODULE: &str = "@answer = global i32 42\n";

/// Runs a line of shell in `folder`, in which `$0` is the executable.
fn shell(folder: &Path, line: &str) -> Ran {
    run(Command::new("sh").current_dir(folder).args(["-c", line, PHIRAL]), MODULE)
}

#[test]
fn a_file_keeps_its_owner_and_mode() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.ll");
    fs::write(&output, "old").unwrap();
    // Only root may give a file away. For anyone else it stays their own.
    chown(&output, Some(1234), Some(5678)).ok();
    fs::set_permissions(&output, fs::Permissions::from_mode(0o640)).unwrap();
    let identity = || fs::metadata(&output).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = identity();
    shell(folder.path(), r#""$0" opt -o out.ll"#).ok();
    assert_eq!((identity(), fs::read_to_string(&output).unwrap()), (before, MODULE.to_owned()));
}

#[test]
fn every_name_of_a_file_gets_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let [one, other] = ["one.ll", "other.ll"].map(|name| folder.path().join(name));
    fs::write(&one, "").unwrap();
    fs::hard_link(&one, &other).unwrap();
    for old in ["short".to_owned(), "long".repeat(100)] {
        fs::write(&one, old).unwrap();
        shell(folder.path(), r#""$0" opt -o one.ll"#).ok();
        assert_eq!(fs::read_to_string(&other).unwrap(), MODULE);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_link_to_itself_is_an_error_and_stays() {
    let folder = tempfile::tempdir().unwrap();
    symlink("knot.ll", folder.path().join("knot.ll")).unwrap();
    assert!(shell(folder.path(), r#""$0" opt -o knot.ll"#).failed(1).contains("symbolic links"));
    assert!(folder.path().join("knot.ll").is_symlink());
}

#[test]
fn a_long_option_is_never_taken_for_the_name_of_the_output() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["opt -opaque-pointers", "opt -objcarc", "opt -out=x.ll", "view -only-cfg"] {
        shell(folder.path(), &format!(r#""$0" {command}"#)).failed(2);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    shell(folder.path(), r#""$0" opt -j1 -xll -omy-file.ll"#).ok();
    assert_eq!(fs::read_to_string(folder.path().join("my-file.ll")).unwrap(), MODULE);
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge.mir")).unwrap().set_len(1 << 32).unwrap();
    for command in ["opt", "analyze", "view", "run"] {
        let line = format!(r#"ulimit -v 2000000; "$0" {command} huge.mir"#);
        assert!(shell(folder.path(), &line).failed(1).contains("limit of 4 GiB"));
    }
}

#[test]
fn it_goes_on_with_the_threads_that_fit() {
    let folder = tempfile::tempdir().unwrap();
    for limit in ["-v 1000000", "-d 1000000"] {
        assert_eq!(
            shell(folder.path(), &format!(r#"ulimit {limit}; "$0" opt -j200"#)).ok(),
            MODULE
        );
    }
}
