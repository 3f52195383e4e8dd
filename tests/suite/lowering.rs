//! A program in the core dialects does the same at each step on the way to machine code.
#![cfg(feature = "passes")]

use std::fs;
use std::process::Command;

use crate::support::{library, phiral, root, run, tool};

const STEPS: [&str; 3] = ["lower-affine", "lower-affine,convert-scf-to-cf", "lower-to-ll"];

/// Each program, with what it prints.
fn programs() -> Vec<(String, String)> {
    let read = |name: &str, extension: &str| {
        let path = root().join("tests/cases/lowering/programs").join(name);
        fs::read_to_string(path.with_extension(extension)).unwrap()
    };
    let names = ["affine", "control", "numbers", "views"];
    names.map(|name| (read(name, "mlir"), read(name, "out"))).into()
}

fn lowered(program: &str, passes: &str) -> String {
    let emit = if passes.contains("to-ll") { "ll" } else { "mlir" };
    phiral(&["opt", "-x", "mlir", "-passes", passes, "--emit", emit], program).ok()
}

fn native_output(ll: &str, more: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("program");
    let arguments = ["-x", "ir", "-", "-lm", "-o", executable.to_str().unwrap()];
    tool("clang-22", &[more, &arguments].concat(), ll).ok();
    run(&mut Command::new(executable), "").ok()
}

#[test]
fn programs_print_the_same_after_each_step() {
    for (program, printed) in programs() {
        for passes in STEPS {
            assert_eq!(phiral(&["run", "-"], lowered(&program, passes)).ok(), printed, "{passes}");
        }
    }
}

#[test]
#[ignore = "needs clang-22"]
fn programs_print_the_same_built_by_clang() {
    for (program, printed) in programs() {
        for level in ["-O0", "-O2"] {
            assert_eq!(native_output(&lowered(&program, "lower-to-ll"), &[level]), printed);
        }
    }
}

#[test]
#[ignore = "needs clang-22"]
fn c_code_passes_a_strided_descriptor_and_gets_one_back() {
    let kernel = "
        func.func @second_row(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>)
            -> memref<?xi32, strided<[?], offset: ?>> attributes {llvm.emit_c_interface} {
          %one = arith.constant 1 : index
          %n = memref.dim %m, %one : memref<?x?xi32, strided<[?, ?], offset: ?>>
          %row = memref.subview %m[1, 0] [1, %n] [1, 1]
            : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
          return %row : memref<?xi32, strided<[?], offset: ?>>
        }";
    let caller = root().join("tests/c/descriptors.c");
    let printed = native_output(&lowered(kernel, "lower-to-ll"), &[caller.to_str().unwrap()]);
    assert_eq!(printed, "7 9 11\n");
}

#[test]
fn validation_judges_each_lowering() {
    let path = root().join("tests/cases/lowering/programs/control.mlir");
    let passes = "-passes=convert-scf-to-cf,lower-to-ll";
    let ran = phiral(&["opt", path.to_str().unwrap(), "--validate", "--solver=none", passes], "");
    assert!(ran.status == Some(0) && ran.stderr.contains(" 0 wrong, 0 not judged"), "{ran:?}");
    assert!(!ran.stderr.contains(" 0 tested"), "{ran:?}");
}

#[test]
fn validation_catches_a_lowering_that_is_wrong() {
    let input = "
        func.func @least(%m: memref<2xi8>) -> i8 {
          %x = affine.load %m[0] : memref<2xi8>
          %y = affine.load %m[1] : memref<2xi8>
          %r = arith.minsi %x, %y : i8
          return %r : i8
        }";
    let plugin = format!("--load-pass-plugin={}", library("wrong-passes"));
    let validate = |passes: &str| {
        let options = ["--validate", "--solver=none", "--reproducer=/dev/null", &plugin, passes];
        phiral(&[&["opt", "-x", "mlir"], &options[..]].concat(), input)
    };
    assert!(validate("-passes=lower-to-ll").stderr.contains("1 tested, 0 wrong"));
    let said = validate("-passes=lower-unsigned").failed(1);
    assert!(said.contains("`lower-unsigned`") && said.contains("counterexample"), "{said}");
}
