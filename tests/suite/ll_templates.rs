//! The reader of LLVM IR remembers lines that recur, and the verifier and the printer remember their
//! forms. What they have met before must never show.

use std::fs;

use fastrand::Rng;
use phiral_engine::{Document, Job, Options, Pipeline, Registry};
use phiral_ll::prelude::*;
use phiral_sdk::{InsertPoint, Ir, Op, Pass};

use crate::support::root;

/// What `passes` make of `text` in the format `emit`, and what is said of it. One thread does all, so
/// it remembers earlier texts.
fn outcome(text: &str, passes: &str, emit: &str, single_use: bool) -> String {
    let (mut options, mut job) = (Options::default(), Job::default());
    (options.threads, options.single_use, job.emit) = (1, single_use, Some(emit.to_owned()));
    let registry = Registry::bundled().unwrap();
    job.pipeline = Pipeline::parse(passes, &registry).unwrap();
    let mut document = Document::new(&registry, "ll", text.into(), &options).unwrap();
    document.set_job(job).unwrap();
    let build = document.build();
    let said = document.render("file", &build.diagnostics);
    let said: String = said.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    String::from_utf8(build.output()).unwrap() + &said
}

/// A statement that ends in a blank is never remembered, and so its op has no form.
fn assert_comes_out_as_if_new(text: &str, passes: &str, emit: &str) -> String {
    let padded = |line: &str| line.to_owned() + if line.starts_with(' ') { " \n" } else { "\n" };
    let expected = outcome(&text.lines().map(padded).collect::<String>(), passes, emit, false);
    for single_use in [false, true, true, false, true] {
        assert_eq!(outcome(text, passes, emit, single_use), expected, "{text}");
    }
    expected
}

fn assert_reads_as_if_new(text: &str) -> String {
    assert_comes_out_as_if_new(text, "verify", "ll");
    assert_comes_out_as_if_new(text, "verify", "generic")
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
fn a_line_may_differ_from_a_known_one_in_its_literals() {
    let items = "@g = global i8 0\n@\"h$\" = addrspace(1) global i8 0\n@0 = global i8 0\n\
        %struct.s = type { i8, i8 }\ndeclare void @k(i32)\ndeclare void @llvm.dbg.value(...)";
    let literals = "@g @h$ @k @none @0 @llvm.donothing 0 1 -1 2 007 255 256 -129 1.0 0x1 - @ null \
        999999999999999999 -999999999999999999 18446744073709551615";
    let mut random = Rng::with_seed(27);
    for (line, usual) in [
        ("add i32 %a, ?", "5"),
        ("icmp ult i8 ?, ?", "5"),
        ("xor i1 ?, ?", "1"),
        ("mul i128 ?, ?", "-5"),
        ("store ptr ?, ptr ?, align 8", "@g"),
        ("call void ?(i32 3)", "@k"),
        ("getelementptr %struct.s, ptr %p, i64 ?, i32 ?", "1"),
        ("extractvalue { i8, i16, i32 } poison, ?", "1"),
        ("load i8, ptr %p, align ?", "1"),
        ("store <2 x i8> <i8 ?, i8 4>, ptr %p", "1"),
        ("call void asm \"nop ? \", \"\"(i32 ?)", "1"),
        ("call void @llvm.dbg.value(metadata i32 7, i64 ?, metadata !1, metadata !2)", "0"),
    ] {
        let known = line.replace('?', usual);
        let with_literal = |(index, literal): (usize, &str)| {
            let other = line.replacen('?', literal, random.usize(1..3)).replace('?', usual);
            let body = format!("{known}\n  {other}\n  {known}\n  fence acquire\n  ret void");
            let text = format!("define void @f{index}(i32 %a, ptr %p) {{\n  {body}\n}}\n");
            (outcome(&function(&format!("{items}\n{text}"), ""), "verify", "ll", true), text)
        };
        let cases: Vec<_> = literals.split(' ').enumerate().map(with_literal).collect();
        // One mistake would keep all from being printed.
        for is_refused in [false, true] {
            let alike = cases.iter().filter(|(said, _)| said.contains("error:") == is_refused);
            let texts: String = alike.map(|(_, text)| text.as_str()).collect();
            assert_comes_out_as_if_new(&function(&format!("{items}\n{texts}"), ""), "verify", "ll");
        }
    }
}

#[test]
fn a_label_is_read_alike_however_it_is_laid_out() {
    for (label, rest, errors) in [
        ("1:", "; preds = %0\n  ", 0),
        ("01:", ";\n  ", 0),
        ("7:", "; preds = %0\n  ", 1),
        ("0:", "; preds = %0\n  ", 1),
        ("123456789:", ";\n  ", 1),
        ("1: fence acquire", ";\n  ", 0),
        ("1:", "fence acquire\n  ", 0),
        ("1:", "; why\rfence acquire\n  ", 0),
        ("1:", "; why\n  ; why\n  ", 0),
        (":", ";\n  ", 1),
    ] {
        let text = function("", &format!("br label %1\n\n{label:50}{rest}fence release"));
        let said = assert_comes_out_as_if_new(&text, "verify", "ll");
        assert_eq!(said.matches("error:").count(), errors, "{said}");
    }
}

#[test]
fn a_statement_of_several_lines_is_known_as_a_whole() {
    let pad = |clauses: &str| format!("landingpad i32{}", clauses.replace(',', "\n          "));
    for clauses in [",cleanup", ",cleanup,catch ptr null", ",cleanup\n  catch ptr @f", ",cleanup"] {
        let invoke = "invoke void %p()\n          to label %on unwind label %pad";
        let body = format!("{invoke}\npad:\n  %x = {}\n  br label %on\non:", pad(clauses));
        let text = function("", &body).replacen(") {", ") personality ptr @f {", 1);
        let output = assert_comes_out_as_if_new(&text, "verify", "ll");
        assert_eq!(output.contains("catch"), clauses.contains("catch"), "{output}");
        assert!(output.contains(invoke), "{output}");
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

#[test]
fn a_line_is_copied_only_if_it_would_be_printed_so() {
    for (body, printed) in [
        ("%1 = add i32 %a, 1\n  %2 = add i32 %1, 1", "%2 = add i32 %1, 1"),
        ("%1 = add i32 %a, 1\n  %7 = add i32 %1, 1", "%2 = add i32 %1, 1"),
        ("%1 = add i32 %a, 1\n  %2 = add i32 %01, 1", "%2 = add i32 %1, 1"),
        ("%x$ = add i32 %a, 1\n  %y = add i32 %x$, 1", "%y = add i32 %\"x$\", 1"),
        ("%x = add i32 %a, 1\n    %y = add i32 %x, 1", "1\n  %y = add i32 %x, 1"),
        ("%x = add i32 %a, 1\n\t %y = add i32 %x, 1", "1\n  %y = add i32 %x, 1"),
        ("%x = add i32 %a, 1\n  ; why\n  %y = add i32 %x, 1", "1\n  %y = add i32 %x, 1"),
        ("%x = add i32 %a,1\n  %y = add i32 %x,1", "%y = add i32 %x, 1"),
        ("%x = add nsw nuw i32 %a, 01\n  %y = add nsw nuw i32 %x, 01", "nuw nsw i32 %x, 1"),
        ("add i32 %a, 1\n  add i32 %a, 1", "%2 = add i32 %a, 1"),
        ("%x = add i32 %a, %a\n  %y = add i32 %a, %a\n  %z = add i32 %x, %y", "add i32 %x, %y"),
        ("fence acquire, !k !1\n  fence acquire, !k !02", "!k !2"),
        ("br label %1\n1:\n  br label %3\n3:", "br label %2"),
        ("add i32 %a, 1\n  %5 = add i32 %a, 1\n  add i32 %5, 1", "%3 = add i32 %2, 1"),
    ] {
        let output = assert_comes_out_as_if_new(&function("", body), "verify", "ll");
        assert!(output.contains(printed), "{output}");
    }
}

#[test]
fn a_location_is_copied_only_if_it_would_be_printed_so() {
    for written in [
        "!3 = !DILocation(line: 10, scope: !1)",
        "!3 = !DILocation(line: 10, scope: !1) ; why",
        "!3  = !DILocation(line: 10, scope: !1)",
        "!03 = !DILocation(line: 10, scope: !1)",
        "!3 = !DILocation(line: 010, scope: !1)",
        "!3 = !DILocation(line: u0xA, scope: !1)",
        "!3 = !DILocation(line: 10, scope: ! 1)",
    ] {
        let output =
            assert_comes_out_as_if_new(&format!("!1 = !{{}}\n{written}\n"), "verify", "ll");
        assert_eq!(output, "!1 = !{}\n!3 = !DILocation(line: 10, scope: !1)\n");
    }
}

#[test]
fn a_plain_location_is_checked_like_any_other() {
    for (fields, errors) in [
        ("line: 1, column: 2, scope: !1", 0),
        ("line: 1, column: 2, scope: !9", 1),
        ("line: 1, scope: !1, inlinedAt: !3", 0),
        ("line: 1, scope: !1, inlinedAt: !9", 1),
        ("line: 4294967296, scope: !1", 1),
        ("line: 1, column: 65536, scope: !1", 1),
        ("line: 1, column: 2", 1),
    ] {
        let [plain, spaced] = ["", " "].map(|gap| {
            let text = format!("!1 = !{{}}\n!3 = !DILocation({fields}{gap})\n");
            let said = assert_comes_out_as_if_new(&text, "verify", "ll");
            let messages = said.lines().filter_map(|line| line.split_once("error:"));
            messages.map(|(_, message)| message.to_owned()).collect::<Vec<_>>()
        });
        assert_eq!((plain.len(), &plain), (errors, &spaced), "{fields}");
    }
}

#[test]
fn an_op_is_not_excused_by_another_of_its_form() {
    let items = "declare void @llvm.lifetime.start.p0(ptr)\ndeclare void @g(ptr)\n\
        !3 = !{!\"root\"}\n!4 = !{!\"int\", !3}\n!5 = !{!4, !4, i64 0}\n!6 = !{i8 0, i8 2}\n!7 = !{i16 0, i16 2}";
    for (good, bad, slot) in [
        ("store i8 0, ptr %p, !tbaa !5", "store i8 0, ptr %p, !tbaa !1", ""),
        ("store i8 0, ptr %p, !dbg !1", "store i8 0, ptr %p, !dbg !99", ""),
        ("load i8, ptr %p, !range !6", "load i8, ptr %p, !range !7", ""),
        ("store ptr %p, ptr %p", "store ptr %s, ptr %p", "swifterror "),
        ("call void @g(ptr %p)", "call void @g(ptr %s)", "swifterror "),
        ("call void %p(ptr inalloca(i8) %p)", "call void %p(ptr inalloca(i8) %s)", ""),
        (
            "call void @llvm.lifetime.start.p0(ptr %s)",
            "call void @llvm.lifetime.start.p0(ptr %p)",
            "",
        ),
    ] {
        let body = format!("%s = alloca {slot}ptr\n  {good}\n  {good}\n  {good}\n  {bad}");
        let said = assert_reads_as_if_new(&function(items, &body));
        assert!(said.matches("error:").count() == 1 && said.contains(bad), "{said}");
    }
}

phiral_sdk::register!(
    Pass::on_functions("edit-last", "Edits the last op before the return", edit_last)
        .options(&["how"])
);

fn edit_last(ir: &mut Ir, function: Op) {
    let entry = ir.entry_block(ir.body(function)).unwrap();
    let (ops, arguments): (Vec<Op>, _) = (ir.ops(entry).collect(), ir.arguments(entry).to_vec());
    let [.., before, last, _] = ops[..] else { panic!("too few ops") };
    match ir.option("how").unwrap() {
        "other" => ir.set_operand(last, 0, arguments[0]),
        "wider" => ir.replace_uses(ir.result(before), arguments[1]),
        "constant" => {
            let seven = Constant::int(types::i32(), 7).value(ir);
            ir.set_operand(last, 0, seven);
        }
        "flag" => ir.set_attr(last, "nsw", phiral_sdk::Attr::unit()),
        "retype" => ir.set_type(ir.result(last), types::i64()),
        "erase" => ir.erase(before),
        "move" => ir.move_op(before, InsertPoint::After(last)),
        _ => ir.set_operand(before, 0, ir.result(last)),
    }
}

#[test]
fn an_edited_op_is_checked_and_printed_as_it_is_now() {
    let body =
        "%w = add i32 %a, 1\n  %x = add i32 %w, 1\n  %y = add i32 %x, 1\n  %z = add i32 %y, 1";
    for (how, shows) in [
        ("other", "%z = add i32 %a, 1"),
        ("constant", "%z = add i32 7, 1"),
        ("flag", "%z = add nsw i32 %y, 1"),
        ("wider", "needs operands of one type"),
        ("retype", "gives `i32`, not `i64`"),
        ("erase", "was erased, but is still used"),
        ("move", "is used before it is defined"),
        ("later", "is used before it is defined"),
    ] {
        let passes = format!("edit-last<how={how}>");
        let outcome = assert_comes_out_as_if_new(&function("", body), &passes, "ll");
        assert!(outcome.contains(shows), "{how}: {outcome}");
    }
}
