//! `.mlir` files: what comes back from each form, and what bad text gets.

use std::fs;

use phiral_sdk::NESTING_LIMIT;

use crate::support::{Ran, library, phiral, root};

fn opt(more: &[&str], text: impl AsRef<[u8]>) -> Ran {
    phiral(&[&["opt", "-x", "mlir", "--allow-unregistered-dialect", "-"], more].concat(), text)
}

fn case(path: &str) -> String {
    fs::read_to_string(root().join("tests/cases").join(path)).unwrap()
}

#[test]
fn custom_syntax_and_the_generic_form_give_each_other() {
    for (package, path) in
        [("demo-dialect", "dialects/demo-generic.mlir"), ("probe-dialect", "dialects/syntax.mlir")]
    {
        let load = format!("--load-dialect-plugin={}", library(package));
        let custom = opt(&[&load], case(path)).ok();
        let generic = opt(&[&load, "--emit=generic"], &custom).ok();
        assert_ne!(generic, custom);
        assert_eq!(opt(&[&load], &generic).ok(), custom);
        assert_eq!(opt(&[&load], &custom).ok(), custom);
    }
}

#[test]
fn the_printed_form_is_a_fixed_point() {
    for path in ["mlir/builtins.out", "mlir/from-ll.out", "toy/aliases.out"] {
        assert_eq!(opt(&["--emit=generic"], case(path)).ok(), case(path));
    }
}

#[test]
fn llvm_ir_survives_the_generic_form() {
    let direct = phiral(&["opt", "-x", "ll", "-"], case("mlir/from-ll.ll")).ok();
    assert_eq!(opt(&["--emit=ll"], case("mlir/from-ll.out")).ok(), direct);
}

#[test]
fn terms_that_mlir_cannot_spell_come_back() {
    let text = "\"t.op\"() {a = [!phiral.type<\"no dialect\", [1]>, #phiral.node<\"t.x\", {k}>, \
                #phiral.symbol<\"%\", \"\\FF\">, #phiral.symbol<\"@\", 7>, #ll.any<k = unit>, \
                -170141183460469231731687303715884105729]} : () -> ()\n";
    assert_eq!(opt(&[], text).ok(), text);
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    for path in ["mlir/builtins.mlir", "mlir/modules.mlir", "toy/program.mlir"] {
        let text = case(path).split_once('\n').unwrap().1.to_owned();
        let expected = opt(&[], &text).ok();
        for saved in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace("\n  ", "\n\t").trim_end().to_owned(),
            text.replace('\n', " "),
            text.replace(" {\n", " { // a comment with \" and }\n"),
        ] {
            assert_eq!(opt(&[], saved).ok(), expected, "{path}");
        }
    }
}

#[test]
fn the_language_is_told_from_the_text() {
    for text in ["module {\n}\n", "toy.func @f() {\n  toy.return\n}\n", "#a = true\n"] {
        assert_eq!(phiral(&["opt", "-"], text).ok(), text);
    }
}

#[test]
fn nesting_is_limited() {
    let attribute = "\"t.op\"() {a = ";
    for (before, open, middle, close, after) in [
        ("", "\"t.op\"() ({\n", "", "}) : () -> ()\n", ""),
        ("", "module {\n", "", "}\n", ""),
        ("toy.func @f(%c: !toy.bool) {", "toy.if %c {", "", "toy.yield }", "toy.return }"),
        (attribute, "[", "", "]", "} : () -> ()"),
        (attribute, "tuple<", "", ">", "} : () -> ()"),
        (attribute, "#ll.any<", "", ">", "} : () -> ()"),
        ("\"t.op\"() : () -> () loc(", "\"a\"(", "unknown", ")", ")"),
    ] {
        let nested = |depth: usize| {
            [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat()
        };
        opt(&[], nested(NESTING_LIMIT)).ok();
        assert!(opt(&[], nested(20_000)).failed(1).contains("limit"), "{open}");
    }
}

#[test]
fn damaged_text_is_read_or_refused_with_its_place() {
    let mut random = fastrand::Rng::with_seed(5);
    let texts = ["mlir/builtins.mlir", "mlir/modules.mlir", "toy/program.mlir"].map(case);
    for _ in 0..150 {
        let mut text = random.choice(&texts).unwrap().clone().into_bytes();
        let at = random.usize(..text.len());
        match random.u8(..3) {
            0 => text.truncate(at),
            1 => drop(text.drain(at..text.len().min(at + random.usize(1..6)))),
            _ => text.insert(at, *random.choice(b"{}()<>[]\"%^#!@:,\\0\xff").unwrap()),
        }
        let ran = opt(&[], &text);
        let shown = String::from_utf8_lossy(&text);
        if ran.status == Some(0) {
            assert_eq!(opt(&[], &ran.stdout).status, Some(0), "{shown}");
        } else {
            let errors = ran.failed(1);
            assert!(errors.starts_with("<stdin>:") && !errors.contains("panic"), "{errors}{shown}");
        }
    }
}

#[test]
#[cfg(feature = "passes")]
fn canonicalize_says_when_it_stops_early() {
    // Each buffer is dead only once the one that holds it is gone, which takes a round.
    let nested = |count: usize| {
        let ty =
            |depth: usize| format!("{}f32{}", "memref<".repeat(depth + 1), ">".repeat(depth + 1));
        let alloc = |at: usize| format!("%p{at} = memref.alloc() : {}\n", ty(at));
        let link = |at| format!("{}memref.store %p{}, %p{at}[] : {}\n", alloc(at), at - 1, ty(at));
        let links: String = (1..count).map(link).collect();
        let text = format!("func.func @f() {{\n{}{links}return\n}}\n", alloc(0));
        opt(&["-passes=canonicalize"], text).stderr
    };
    assert_eq!(nested(20), "");
    assert!(nested(40).contains("warning: stopped after 32 rounds"));
}
