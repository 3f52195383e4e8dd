//! In a one-shot build, the reader of MLIR remembers lines that recur. That must never show.

use std::fs;

use fastrand::Rng;

use crate::files::cases;
use crate::support::phiral;

/// The output for `text`, and what is said of it.
fn reading(text: &str) -> String {
    let ran = phiral(&["opt", "-x", "mlir", "-j1", "--allow-unregistered-dialect"], text);
    (ran.stdout + &ran.stderr).replace(" //!\n", "\n")
}

/// A line that ends in a comment is never remembered.
fn assert_reads_as_if_new(text: &str) -> String {
    let padded = |line: &str| line.to_owned() + if line.starts_with(' ') { " //!\n" } else { "\n" };
    let expected = reading(&text.lines().map(padded).collect::<String>());
    assert_eq!(reading(text), expected, "{text}");
    expected
}

/// A function for each of `bodies`, so that later ones meet the lines of earlier ones.
fn functions(aliases: &str, bodies: &[&str]) -> String {
    let function = |(index, body)| {
        format!(
            "func.func @f{index}(%a: i32, %b: i32, %w: i64, %i: index, %j: index, %m: memref<?xi32>) {{\n  \
             \"x.start\"() : () -> ()\n  {body}\n  return\n}}\n"
        )
    };
    aliases.to_owned() + &bodies.iter().enumerate().map(function).collect::<String>()
}

#[test]
fn a_known_line_takes_other_names() {
    for bodies in [
        ["%x = arith.subi %a, %a : i32", "%y = arith.subi %b, %a : i32"],
        [
            "%x = affine.load %m[%i + %i] : memref<?xi32>",
            "%x = affine.load %m[%i + %j] : memref<?xi32>",
        ],
        ["\"x.say\"(%a) {f = \"%d\"} : (i32) -> ()", "\"x.say\"(%b) {f = \"%s\"} : (i32) -> ()"],
        [
            "%p:2, %q = \"x.three\"() : () -> (i8, i16, i1)\n  \"x.use\"(%p#1, %q) : (i16, i1) -> ()",
            "%0:2, %1 = \"x.three\"() : () -> (i8, i16, i1)\n  \"x.use\"(%0#1, %1) : (i16, i1) -> ()",
        ],
        [
            "cf.br ^one loc(unknown)\n^two:\n  return\n^one:",
            "cf.br ^two loc(unknown)\n^one:\n  return\n^two:",
        ],
    ] {
        let read = assert_reads_as_if_new(&functions("", &bodies));
        assert!(!read.contains("error"), "{read}");
    }
}

#[test]
fn a_known_line_may_go_on_in_the_next() {
    for (line, rest) in [
        ("%x = arith.addi %a, %b : i32", "loc(\"here\")"),
        ("%x = memref.alloca() : memref<i8>", "loc(unknown)"),
        ("%x = ub.poison : i32", "// note\n  loc(unknown)"),
        ("scf.execute_region {\n  \"x.a\"() : () -> ()\n  scf.yield", "{note}"),
        ("%x = arith.constant true", "loc(unknown)"),
    ] {
        let end = if line.contains('{') { "\n  }" } else { "" };
        let bodies = [format!("{line}{end}"), format!("{line}\n  {rest}{end}")];
        let read = assert_reads_as_if_new(&functions("", &[&bodies[0], &bodies[1], &bodies[0]]));
        assert!(!read.contains("error"), "{read}");
    }
}

#[test]
fn each_function_keeps_just_the_aliases_that_it_wrote() {
    let aliases = "!pair = tuple<i8, i8>\n#list = [1, 2]\n#here = loc(\"a\":1:2)\n";
    let named = "\"x.a\"() {k = #list} : () -> !pair";
    let spelled = "\"x.b\"() {k = [1, 2]} : () -> tuple<i8, i8>";
    let fused = "\"x.c\"() : () -> () loc(fused<#list>[#here])";
    let plain = format!("\"x.c\"() : () -> () loc(#here)\n  {spelled}");
    let read = assert_reads_as_if_new(&functions(aliases, &[named, spelled, named, fused, &plain]));
    assert_eq!(read.matches("{k = #list} : () -> !pair").count(), 2, "{read}");
    assert_eq!(read.matches(spelled).count(), 2, "{read}");
}

#[test]
fn a_mistake_in_a_known_line_is_reported_there() {
    let known = "%x = arith.addi %a, %b : i32";
    for (wrong, cause) in [
        ("%x = arith.addi %a, %w : i32", "`%w` has type `i64`, but is used as `i32`"),
        ("%x = arith.addi %a, %none : i32", "`%none` is not defined"),
        ("%a = arith.addi %a, %b : i32", "`%a` is defined twice"),
    ] {
        let read = assert_reads_as_if_new(&functions("", &[known, wrong]));
        assert!(read.starts_with("<stdin>:8:") && read.contains(cause), "{read}");
    }
}

#[test]
fn a_case_with_two_names_swapped_reads_alike_after_the_original() {
    let mut random = Rng::with_seed(21);
    let texts = cases().into_iter().filter(|case| case.extension() == Some("mlir".as_ref()));
    let is_valid = |text: &String| text.contains("func.func") && !reading(text).contains("error:");
    for text in texts.filter_map(|case| fs::read_to_string(case).ok()).filter(is_valid) {
        let mut pieces: Vec<_> = text.split_inclusive([' ', ',', '\n']).collect();
        let is_name = |&at: &usize| pieces[at].starts_with('%') && pieces[at].ends_with(',');
        let names: Vec<_> = (0..pieces.len()).filter(is_name).collect();
        if let [Some(&first), Some(&second)] = [(); 2].map(|()| random.choice(&names)) {
            pieces.swap(first, second);
            let body = pieces.concat().replace('@', "@again_");
            let body = body.lines().filter(|line| !line.starts_with(['#', '!']));
            assert_reads_as_if_new(&format!("{text}{}\n", body.collect::<Vec<_>>().join("\n")));
        }
    }
}
