//! Rule files: proving them, and loading them as people save them.
#![cfg(feature = "passes")]

use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::files::difference;
use crate::support::{PHIRAL, Ran, phiral, root, run};

const FX: &str = "--load-dialect=../../../book/src/fx/fx.pest";

fn prove(arguments: &[&str]) -> Ran {
    let mut command = Command::new(PHIRAL);
    command.current_dir(root().join("tests/examples/rules")).args(["prove", "--timeout=120"]);
    run(command.args(arguments), "")
}

fn prove_text(rules: &str) -> Ran {
    let file = tempfile::Builder::new().suffix(".rules").tempfile().unwrap();
    fs::write(&file, rules).unwrap();
    prove(&[file.path().to_str().unwrap()])
}

fn apply(rules: impl AsRef<[u8]>, input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rules");
    fs::write(&path, rules).unwrap();
    phiral(&["opt", "-x", "ll", "-passes=mine", "--load-rules", path.to_str().unwrap()], input).ok()
}

#[test]
#[ignore = "needs z3"]
fn the_bundled_rules_are_proved() {
    for file in ["dialects/ll/src/fold/ll.rules", "dialects/mlir/arith/arith.rules"] {
        let path = root().join(file);
        let rules = fs::read_to_string(&path).unwrap().matches("\nrule ").count();
        assert_eq!(prove(&[path.to_str().unwrap()]).ok().matches("proved: ").count(), rules);
    }
}

#[test]
#[ignore = "needs z3"]
fn the_books_proofs_come_out_as_it_shows() {
    let lowered = [FX, "--load-rules=fx-lower.rules"];
    for (name, more, status) in [("tidy", &[][..], 0), ("hasty", &[], 3), ("fx-fold", &lowered, 4)]
    {
        let ran = prove(&[more, &[&format!("{name}.rules")]].concat());
        assert_eq!(ran.status, Some(status), "{ran:?}");
        // Which counterexample it is depends on the solver's version.
        let said = ran.stdout + &ran.stderr;
        let expected = root().join(format!("tests/examples/rules/{name}.out"));
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&expected, &said).unwrap();
        }
        match status {
            3 => assert_eq!(
                fs::read_to_string(expected).unwrap().lines().next(),
                said.lines().next()
            ),
            _ => assert_eq!(difference(&expected, &said), None),
        }
    }
}

#[test]
#[ignore = "needs z3"]
fn a_rule_that_is_wrong_in_a_corner_is_refuted() {
    for (heading, before, guard, after) in [
        ("", "%r = add $T %x, %x", "", "%r = shl $T %x, 1"),
        ("", "%r = mul $T %x, $c", "if is_power_of_two($c)", "%r = shl nuw $T %x, $(log2($c))"),
        ("", "%r = udiv $T %x, %x", "", "%r = sdiv $T %x, $(-1)"),
        ("", "%r = and $T %x, $c", "if ($c | known_ones(%x)) == -1", "%r = %x"),
        ("", "%r = add $T %x, $c", "if width($T) == 64 && $c == 0x123456789", "%r = %x"),
        ("", "%r = select i1 %a, i1 %b, i1 false", "", "%r = and i1 %a, %b"),
        ("where $F: float", "%r = fadd $F %x, 0.0", "", "%r = %x"),
    ] {
        let ran =
            prove_text(&format!("dialect ll\nrule r {heading}\n{before}\n{guard}\nto {after}"));
        assert!(ran.status == Some(3) && ran.stdout.contains("input:"), "{before}: {ran:?}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = fs::read_to_string(root().join("tests/examples/rules/tidy.rules")).unwrap();
    let input = fs::read_to_string(root().join("tests/cases/rules/tidy.ll")).unwrap();
    let expected = apply(&clean, &input);
    assert!(expected.contains("shl i32 %x, 3"), "{expected}");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}// déjà vu\n{clean}").into_bytes(),
        clean.replace("    ", "\t").replace('\n', " \n").trim_end().into(),
        utf16,
    ] {
        assert_eq!(apply(saved, &input), expected);
    }
}

#[test]
fn of_many_rules_the_first_that_fits_applies() {
    let mut rules = "dialect ll\n".to_owned();
    for n in 1..=300 {
        writeln!(rules, "rule r{n}\n%r = xor i32 %x, {}\nto %r = sub i32 {n}, %x", n / 2).unwrap();
    }
    let output = apply(rules, "define i32 @f(i32 %x) {\n%r = xor i32 111, %x\nret i32 %r\n}");
    assert!(output.contains("%r = sub i32 222, %x"), "{output}");
}
