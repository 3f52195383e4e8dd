//! Checks each file under `tests/cases` against the `.out` beside it.
//!
//! A case's first line is a comment such as `; run: opt -passes=dce`: the arguments, to which the
//! file's name is added. `{package}` stands for that package's shared library. The `.out` holds
//! standard output, then standard error, then the status unless that is 0.
//!
//! `UPDATE_EXPECT=1` rewrites the `.out` files, and `CASES=text` keeps the paths that contain it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{PHIRAL, library, root, run};

pub(crate) fn cases() -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![root().join("tests/cases")]);
    let wanted = std::env::var("CASES").unwrap_or_default();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() != Some("out".as_ref())
            && path.strip_prefix(root()).unwrap().to_string_lossy().contains(&wanted)
        {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// What `program` prints for `case`, with `more` arguments after those of its header.
pub(crate) fn transcript(program: &Path, more: &[String], case: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(case).unwrap()).into_owned();
    let header = text.lines().next().and_then(|line| line.split_once("run:"));
    let (_, header) = header.unwrap_or_else(|| panic!("{} has no `run:` line", case.display()));
    let mut libraries = Vec::new();
    let mut expand = |word: &str| match word.strip_suffix('}').and_then(|rest| rest.split_once('{'))
    {
        Some((option, package)) => {
            libraries.push((library(package), format!("{{{package}}}")));
            option.to_owned() + &library(package)
        }
        None => word.to_owned(),
    };
    let mut command = Command::new(program);
    command.current_dir(case.parent().unwrap()).args(header.split_whitespace().map(&mut expand));
    let ran = run(command.args(more).arg(case.file_name().unwrap()), "");
    let status = match ran.status {
        Some(0) => String::new(),
        Some(status) => format!("exit status {status}\n"),
        None => panic!("{} crashed: {}", case.display(), ran.stderr),
    };
    let all = ran.stdout + &ran.stderr + &status;
    libraries.iter().fold(all, |text, (path, package)| text.replace(path, package))
}

/// Says where `actual` first leaves the expected output of `case`, if it does.
pub(crate) fn difference(case: &Path, actual: &str) -> Option<String> {
    let expected = fs::read_to_string(case.with_extension("out")).unwrap_or_default();
    let same =
        expected.lines().zip(actual.lines()).take_while(|(left, right)| left == right).count();
    let line = |text: &str| text.lines().nth(same).unwrap_or("(nothing)").to_owned();
    (expected != actual).then(|| {
        format!(
            "{}, line {}:\n  expected: {}\n  actual:   {}",
            case.display(),
            same + 1,
            line(&expected),
            line(actual)
        )
    })
}

#[test]
#[cfg_attr(not(feature = "passes"), ignore = "needs the bundled passes")]
fn each_case_prints_its_expected_output() {
    let cases = cases();
    assert!(!cases.is_empty(), "no case was found");
    let mut differences = Vec::new();
    for case in cases {
        let actual = transcript(PHIRAL.as_ref(), &[], &case);
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(case.with_extension("out"), &actual).unwrap();
        }
        differences.extend(difference(&case, &actual));
    }
    assert!(
        differences.is_empty(),
        "{}\nUPDATE_EXPECT=1 accepts the new output",
        differences.join("\n")
    );
}
