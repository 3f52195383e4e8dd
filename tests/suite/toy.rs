//! A toy program prints the same however it is run.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::support::{phiral, root, run, tool};

/// The sums of the squares below -1 to 5, with those from 10 on shown as 10 minus the sum.
const PRINTED: &str = "0\n0\n0\n1\n5\n-4\n-20\n";

fn program() -> String {
    fs::read_to_string(root().join("tests/cases/toy/program.mlir")).unwrap()
}

fn transformed(program: &str, passes: &str, emit: &str) -> String {
    phiral(&["opt", "-x", "mlir", "-", "-passes", passes, "--emit", emit], program).ok()
}

fn interpreted(program: &str) -> String {
    phiral(&["run", "-"], program).ok()
}

#[test]
fn the_program_prints_the_same_before_and_after_lowering() {
    assert_eq!(interpreted(&program()), PRINTED);
    for (passes, emit) in [("toy-to-ll", "generic"), ("toy-to-ll,indvars,dce", "ll")] {
        assert_eq!(interpreted(&transformed(&program(), passes, emit)), PRINTED, "{passes}");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn the_program_prints_the_same_built_by_clang() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("program");
    let arguments = ["-O2", "-x", "ir", "-", "-o", executable.to_str().unwrap()];
    tool("clang-22", &arguments, transformed(&program(), "toy-to-ll,indvars,dce", "ll")).ok();
    assert_eq!(run(&mut Command::new(executable), "").ok(), PRINTED);
}

/// Writes random ops over `values`, with loops of a few turns each.
fn random_ops(
    random: &mut fastrand::Rng,
    mut values: Vec<String>,
    depth: u32,
    out: &mut String,
) -> String {
    for _ in 0..random.usize(1..6) {
        let name = format!("%v{}", out.len());
        let [a, b] = [(); 2].map(|()| random.choice(&values).unwrap().clone());
        let mut arm = |random: &mut fastrand::Rng, head: String, more: &[String]| {
            out.push_str(&head);
            let last = random_ops(random, [&values, more].concat(), depth + 1, out);
            writeln!(out, "toy.yield {last}\n}}").unwrap();
        };
        match random.u8(..if depth < 3 { 6 } else { 4 }) {
            kind @ 0..3 => {
                let op = ["add", "sub", "mul"][usize::from(kind)];
                writeln!(out, "{name} = toy.{op} {a}, {b} : i32\ntoy.print {name}").unwrap();
            }
            3 => {
                let number = random.choice([0, 1, -1, 3, i32::MAX, i32::MIN]).unwrap();
                writeln!(out, "{name} = toy.constant {number} : i32").unwrap();
            }
            4 => {
                let test = format!("{name}c = toy.less {a}, {b} : !toy.bool\n");
                arm(random, format!("{test}{name} = toy.if {name}c -> i32 {{\n"), &[]);
                arm(random, "else {\n".to_owned(), &[]);
            }
            _ => {
                let (upper, inner) = (random.i32(-1..4), [format!("{name}i"), format!("{name}s")]);
                let head = format!(
                    "{name}u = toy.constant {upper} : i32\n{name} = toy.for {name}i: i32 = %zero \
                     to {name}u carry({name}s: i32 = {a}) -> i32 {{\n"
                );
                arm(random, head, &inner);
            }
        }
        values.push(name);
    }
    values.pop().unwrap()
}

#[test]
fn random_programs_print_the_same_folded_and_lowered() {
    for seed in 0..20 {
        let mut text = "toy.func @main() -> i32 {\n%zero = toy.constant 0 : i32\n\
                        %seven = toy.constant 7 : i32\n"
            .to_owned();
        let values = vec!["%zero".to_owned(), "%seven".to_owned()];
        let last = random_ops(&mut fastrand::Rng::with_seed(seed), values, 0, &mut text);
        writeln!(text, "toy.print {last}\ntoy.return %zero\n}}").unwrap();
        let expected = interpreted(&text);
        for (passes, emit) in [("fold,cse,dce", "mlir"), ("toy-to-ll,indvars", "ll")] {
            assert_eq!(
                interpreted(&transformed(&text, passes, emit)),
                expected,
                "{passes}\n{text}"
            );
        }
    }
}

#[test]
fn the_reference_page_is_what_the_declarations_give() {
    let (path, page) =
        (root().join("book/src/toy-reference.md"), phiral(&["list", "--dialect=toy"], "").ok());
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), page, "UPDATE_EXPECT=1 rewrites the page");
}
