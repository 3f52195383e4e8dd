//! Random ops of every dialect file in the project read back the same, from either form.
//!
//! Each file is loaded under another name, so that only its declarations judge the ops. One that
//! is bundled is tried as it is compiled too, with its Rust.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use phiral_grammar::DialectFile;
use phiral_sdk::declaration::{Definition, Sort, Step};

use super::random_ops::Generator;
use crate::support::{Ran, phiral, root};

const CASE: &str = "\"test.case\"";
const TRIES_FOR_EACH_OP: usize = 6;

fn dialect_files() -> Vec<String> {
    let mut pending = Vec::from(
        ["book/src", "dialects", "framework/cli", "tests/plugins"].map(|it| root().join(it)),
    );
    let mut found = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some("pest".as_ref()) {
            found.extend(
                fs::read_to_string(path).ok().filter(|text| text.starts_with("//! dialect")),
            );
        }
    }
    found.into_iter().collect()
}

fn definitions(text: &str) -> Vec<&'static Definition> {
    DialectFile::read(text).unwrap().entries.iter().map(|entry| entry.definition).collect()
}

fn opt(file: Option<&PathBuf>, emit: &str, text: &str) -> Ran {
    let mut arguments =
        ["opt", "-j1", "-x", "mlir", "--allow-unregistered-dialect", "--emit", emit]
            .map(str::to_owned)
            .to_vec();
    arguments.extend(file.map(|file| format!("--load-dialect={}", file.display())));
    phiral(&arguments, text)
}

/// The generic form of those of `cases` that are valid.
fn valid(file: Option<&PathBuf>, mut cases: Vec<String>) -> String {
    loop {
        let ran = opt(file, "generic", &cases.concat());
        if ran.status == Some(0) {
            return ran.stdout;
        }
        assert!(ran.status == Some(1) && !ran.stderr.contains("panicked"), "{}", ran.stderr);
        let line_of = |line: &str| line.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok();
        let refused: BTreeSet<usize> = ran.stderr.lines().filter_map(line_of).collect();
        let (mut next, count) = (1, cases.len());
        cases.retain(|case| {
            let first = next;
            next += case.lines().count();
            refused.range(first..next).next().is_none()
        });
        assert!(cases.len() < count, "{}", ran.stderr);
    }
}

fn needs_rust(rule: &[Step]) -> bool {
    let mut found = false;
    Step::walk(rule, &mut |step| found |= matches!(step, Step::Rust(..)));
    found
}

/// Returns how many of the ops that have a rule without Rust were printed by it, and how many have
/// one.
fn try_ops(
    file: Option<&PathBuf>,
    own: &[&'static Definition],
    all: &[&'static Definition],
    faults: &mut Vec<String>,
) -> (usize, usize) {
    let (mut random, mut cases) = (fastrand::Rng::with_seed(15), Vec::new());
    let ops = own.iter().filter(|it| it.sort == Sort::Op);
    for op in ops.clone() {
        cases.extend((0..TRIES_FOR_EACH_OP).map(|_| Generator::new(&mut random, all, op).case()));
    }
    let generic = valid(file, cases);
    let custom = opt(file, "mlir", &generic).ok();
    for text in [&generic, &custom] {
        let again = opt(file, "generic", text);
        faults.extend((again.status != Some(0)).then_some(again.stderr));
        let (before, after) = (generic.split(CASE), again.stdout.split(CASE));
        let differing = before.zip(after).filter(|(before, after)| before != after);
        faults.extend(differing.map(|(before, after)| format!("{before}came back as{after}")));
    }
    let words: BTreeSet<_> = custom.split([' ', '\n', '(', '[', '<']).collect();
    // A random region is never the one that a recipe makes.
    let ops = ops.filter(|op| op.implied().is_none());
    let with_rule = ops.filter(|op| op.syntax.is_some_and(|rule| !needs_rust(rule)));
    (with_rule.clone().filter(|op| words.contains(op.name)).count(), with_rule.count())
}

#[test]
fn random_ops_read_back_the_same() {
    let (files, folder) = (dialect_files(), tempfile::tempdir().unwrap());
    let originals: Vec<_> = files.iter().flat_map(|text| definitions(text)).collect();
    let bundled = phiral(&["list"], "").ok();
    assert!(files.len() >= 4);
    let mut faults = Vec::new();
    for text in &files {
        let name = DialectFile::read(text).unwrap().name;
        let copy = text
            .replacen("dialect ", "dialect copy_", 1)
            .replace(&format!("default_dialect({name})"), &format!("default_dialect(copy_{name})"));
        let (path, own) = (folder.path().join(name), definitions(&copy));
        fs::write(&path, copy).unwrap();
        let (printed, count) =
            try_ops(Some(&path), &own, &[&own[..], &originals].concat(), &mut faults);
        if 2 * printed < count {
            faults.push(format!("{name}: only {printed} of {count} ops were valid and printed"));
        }
        if bundled.contains(&format!("\n  {name} ")) {
            try_ops(None, &definitions(text), &originals, &mut faults);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A file that is loaded has no syntax for an op that needs a Rust function to be read or printed.
#[test]
fn four_in_five_core_ops_need_no_rust_for_their_syntax() {
    let (mut table, mut with_rust, mut total) = (String::new(), 0, 0);
    for folder in fs::read_dir(root().join("dialects/mlir")).unwrap().map(|it| it.unwrap().path()) {
        let file = folder.join(folder.file_name().unwrap()).with_extension("pest");
        let Ok(text) = fs::read_to_string(file) else { continue };
        let ops: Vec<_> = definitions(&text).into_iter().filter(|it| it.sort == Sort::Op).collect();
        let lacking: Vec<_> =
            ops.iter().filter(|op| op.syntax.is_none()).map(|op| op.name).collect();
        table += &format!("{} of {}: {}\n", lacking.len(), ops.len(), lacking.join(" "));
        (with_rust, total) = (with_rust + lacking.len(), total + ops.len());
    }
    println!("{table}");
    assert!(total > 380 && 5 * with_rust <= total, "{with_rust} of {total}");
}
