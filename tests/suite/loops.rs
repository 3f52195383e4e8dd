//! The loop passes keep the meaning of their examples, and of random loops whose counters wrap.

use std::fs;
use std::ops::Range;

use crate::support::{phiral, root};

/// Validates `passes` on `text`, and returns the report with the statistics.
fn validate(passes: &str, text: &str, what: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let reproducer = format!("--reproducer={}", folder.path().join("wrong.ll").display());
    let passes = format!("-passes={passes}");
    let options = [
        "--validate",
        "--solver=none",
        &reproducer,
        "--verify-each",
        "--stats",
        "--disable-output",
    ];
    let ran = phiral(&[&["opt", "-x", "ll", "-", &passes], &options[..]].concat(), text);
    assert_eq!(ran.status, Some(0), "{what}: {}", ran.stderr);
    ran.stderr
}

fn validate_random_loops(seeds: Range<u64>, functions: usize) {
    let run = |seed| {
        validate("indvars", &phiral_generator::counters(seed, functions), &format!("seed {seed}"))
    };
    let reports: String = seeds.map(run).collect();
    for rewrite in
        ["counters widened", "counters merged", "exit values replaced", "exit tests rewritten"]
    {
        assert!(reports.contains(rewrite), "no program had {rewrite}");
    }
}

#[test]
fn indvars_keeps_the_meaning_of_its_cases() {
    for name in ["example", "widen", "congruent", "exit-values", "exits", "floats"] {
        let path = root().join(format!("tests/cases/indvars/{name}.ll"));
        validate("indvars", &fs::read_to_string(path).unwrap(), name);
    }
}

/// `LOOP_SEEDS=500`, with `--release`, makes it 20,000 functions.
#[test]
fn indvars_keeps_the_meaning_of_random_loops() {
    let seeds = std::env::var("LOOP_SEEDS").map_or(2, |count| count.parse().unwrap());
    validate_random_loops(0..seeds, 40);
}

#[test]
fn indvars_leaves_its_loops_in_both_forms() {
    let text = phiral_generator::counters(7, 300);
    let once = phiral(&["opt", "-x", "ll", "-", "-passes=indvars"], text).ok();
    let again = phiral(&["opt", "-x", "ll", "-", "-passes=loop-simplify,lcssa"], &once).ok();
    let code = |text: &str| {
        text.lines()
            .map(|line| line.split(';').next().unwrap().trim_end().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(code(&again), code(&once));
}
