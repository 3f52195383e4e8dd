//! The rules of LLVM IR: what the verifier refuses and why, and what the folds compute.

mod folds;
mod layout;

use crate::support::{phiral, tool};

const VERIFY: [&str; 5] = ["opt", "--disable-output", "-x", "ll", "-"];

fn lines(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Spells out the function that a line ends in.
fn module(line: &str) -> String {
    let Some((before, body)) = line.split_once("F{") else { return line.to_owned() };
    let header = "define void @f(i32 %x, i64 %l, float %f, ptr %p, <2 x i32> %v, i1 %c)";
    format!("{before}{header} {{{} ret void }}", body.strip_suffix('}').unwrap_or(body))
}

/// Each invalid module, after a part of its message.
fn invalid() -> impl Iterator<Item = (&'static str, String)> {
    let rows = lines(include_str!("invalid.txt")).map(|line| line.split_once(" <= ").unwrap());
    rows.map(|(message, line)| (message, module(line)))
}

fn valid() -> impl Iterator<Item = String> {
    lines(include_str!("valid.txt")).map(module)
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_broken_rule_is_named() {
    assert_none(invalid().filter_map(|(message, module)| {
        let ran = phiral(&VERIFY, &module);
        let is_named = ran.stderr.lines().any(|line| line.contains(message));
        (ran.status != Some(1) || !is_named)
            .then(|| format!("no `{message}` for {module}: {ran:?}"))
    }));
}

#[test]
fn near_misses_are_accepted() {
    let runs = valid().map(|module| phiral(&VERIFY, module));
    assert_none(runs.filter(|ran| ran.status != Some(0)).map(|ran| ran.stderr));
}

#[test]
#[ignore = "needs opt-22"]
fn llvm_draws_the_same_line() {
    let accepts = |module: &String| tool("opt-22", &["-disable-output"], module).status == Some(0);
    let accepted = invalid().map(|(_, module)| module).filter(accepts);
    assert_none(accepted.chain(valid().filter(|module| !accepts(module))));
}

#[test]
fn a_long_chain_of_named_structs_needs_no_deep_stack() {
    let count = 5_000;
    let types: String = (0..count).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
    let user = module("F{ %r = alloca %t0 }");
    phiral(&VERIFY, format!("{types}%t{count} = type {{ i8 }}\n{user}")).ok();
}
