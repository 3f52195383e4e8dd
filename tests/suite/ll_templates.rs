//! The reader of LLVM IR remembers lines that recur. What it has read before must never show.

use std::fs;

use fastrand::Rng;
use phiral_engine::{Document, Job, Options, Registry};

use crate::support::root;

/// The IR of `text` and what is said of it. One thread reads all, so it remembers earlier texts.
fn reading(text: &str) -> String {
    let (mut options, mut job) = (Options::default(), Job::default());
    (options.threads, job.emit) = (1, Some("generic".to_owned()));
    let registry = Registry::bundled().unwrap();
    let mut document = Document::new(&registry, "ll", text.into(), &options).unwrap();
    document.set_job(job).unwrap();
    let build = document.build();
    let said = document.render("file", &build.diagnostics);
    let all = String::from_utf8(build.output()).unwrap() + &said;
    all.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// A statement that ends in a blank is never remembered. Others may be, once seen twice.
fn assert_reads_as_if_new(text: &str) -> String {
    let padded = |line: &str| line.to_owned() + if line.starts_with(' ') { " \n" } else { "\n" };
    let expected = reading(&text.lines().map(padded).collect::<String>());
    for _ in 0..3 {
        assert_eq!(reading(text), expected, "{text}");
    }
    expected
}

fn function(items: &str, body: &str) -> String {
    let header = "define void @f(i32 %a, i64 %b, ptr %p) {";
    format!("{items}\n{header}\n  {body}\n  ret void\n}}\n\n!1 = !{{}}\n!2 = !{{!1}}\n")
}

#[test]
fn a_known_line_may_go_on_in_the_next() {
    for (line, rest) in [
        ("%x = load i32, ptr %p", ", align 8"),
        ("%x = bitcast ptr %p to ptr", "addrspace(0)"),
        ("call void %p()", "nounwind"),
        ("call void %p()", "\"key\"=\"value\""),
        ("call void %p()", "[ \"tag\"(i32 %a) ]"),
        ("br label %next", ", !note !1\nnext:"),
    ] {
        let label = if line.starts_with("br") { "\nnext:" } else { "" };
        assert_reads_as_if_new(&function("", &format!("{line}{label}")));
        let longer = assert_reads_as_if_new(&function("", &format!("{line}\n  {rest}")));
        assert!(!longer.contains("error"), "{longer}");
    }
}

#[test]
fn a_known_line_may_mean_something_else_in_another_module() {
    for (first, second, line) in [
        (
            "%struct.s = type { i8 }",
            "%struct.s = type { i16 }",
            "%x = extractvalue %struct.s poison, 0",
        ),
        ("%struct.s = type { i8 }", "%struct.s = type { i16 }", "store %struct.s { i8 1 }, ptr %p"),
        ("%struct.s = type { i8 }", "%struct.s = type i8", "%x = load %struct.s, ptr %p"),
        ("", "target datalayout = \"A5\"", "%x = alloca i8, addrspace(\"A\")"),
        ("", "target datalayout = \"P1\"", "call void null()"),
    ] {
        assert_reads_as_if_new(&function(first, line));
        assert_reads_as_if_new(&function(second, line));
    }
}

#[test]
fn only_what_the_grammar_takes_for_a_local_or_an_attachment_may_vary() {
    let items = "%t = type { i8 }\n%u = type { i16 }\ndeclare void @llvm.note(metadata)";
    for [first, second] in [
        ["%x = load %t, ptr %p", "%x = load %u, ptr %p"],
        ["call void asm \"%1\", \"\"()", "call void asm \"%2\", \"\"()"],
        ["call void @llvm.note(metadata !1)", "call void @llvm.note(metadata !2)"],
        ["fence acquire, !k !{!1}", "fence acquire, !k !{!2}"],
        ["fence acquire, !k !1, !k !1", "fence acquire, !k !1, !k !2"],
        ["%x = mul i32 %b, 77", "%x = mul i32 %a, 77"],
        [
            "br label %c\nc:\n  store ptr blockaddress(@f, %c), ptr %p\n  br label %d\nd:",
            "br label %c\nc:\n  store ptr blockaddress(@f, %d), ptr %p\n  br label %d\nd:",
        ],
    ] {
        let readings = [first, second].map(|line| assert_reads_as_if_new(&function(items, line)));
        assert!(readings[0] != readings[1] && !readings[1].contains("error"), "{}", readings[1]);
    }
}

#[test]
fn random_mistakes_in_known_lines_get_the_same_errors() {
    let mut random = Rng::with_seed(26);
    for name in ["instructions.ll", "calls.ll", "metadata.ll"] {
        let text = fs::read_to_string(root().join("tests/canonical").join(name)).unwrap();
        assert!(!assert_reads_as_if_new(&text).contains("error:"));
        for _ in 0..12 {
            let mut pieces: Vec<_> = text.split_inclusive([' ', ',', '\n']).collect();
            let is_hole =
                |&at: &usize| pieces[at].starts_with(['%', '!']) && pieces[at].ends_with(',');
            let holes: Vec<_> = (0..pieces.len()).filter(is_hole).collect();
            let mut hole = || holes[random.usize(..holes.len())];
            (0..4).for_each(|_| pieces.swap(hole(), hole()));
            assert_reads_as_if_new(&pieces.concat());
        }
    }
}
