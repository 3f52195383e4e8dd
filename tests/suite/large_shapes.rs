//! Inputs that are just large enough for the ways that keep passes linear, and for their limits.

use crate::support::Ran;

fn each(n: usize, piece: impl Fn(usize) -> String) -> String {
    (0..n).map(piece).collect()
}

fn phiral(arguments: &str, text: &str) -> Ran {
    crate::support::phiral(&arguments.split(' ').chain(["-"]).collect::<Vec<_>>(), text)
}

#[test]
fn a_value_or_an_address_comes_through_many_slots() {
    let copy = |i: usize| {
        format!(
            "  %v{i} = load ptr, ptr %s{}\n  store ptr %v{i}, ptr %s{}\n  %w{i} = load i32, ptr %v{i}\n  call void @use(i32 %w{i})\n",
            80 - i,
            79 - i
        )
    };
    let text = format!(
        "declare void @use(i32)\ndefine void @f(i32 %x) {{\n{}  %cell = alloca i32\n  store i32 %x, ptr %cell\n  store ptr %cell, ptr %s80\n{}  ret void\n}}\n",
        each(81, |i| format!("  %s{i} = alloca ptr\n")),
        each(80, copy)
    );
    let output = phiral("opt -x ll -passes=mem2reg", &text).ok();
    let calls = "  call void @use(i32 %x)\n".repeat(80);
    assert!(output.ends_with(&format!("(i32 %x) {{\n{calls}  ret void\n}}\n")), "{output}");

    let copy = |i: usize| {
        format!(
            "  %s{0} = memref.alloca() : memref<i32>\n  %v{i} = memref.load %s{i}[] : memref<i32>\n  memref.store %v{i}, %s{0}[] : memref<i32>\n  call @use(%v{i}) : (i32) -> ()\n",
            i + 1
        )
    };
    let text = format!(
        "func.func private @use(i32)\nfunc.func @f(%x: i32) {{\n  %s0 = memref.alloca() : memref<i32>\n  memref.store %x, %s0[] : memref<i32>\n{}  return\n}}\n",
        each(80, copy)
    );
    let output = phiral("opt -x mlir -passes=mem2reg", &text).ok();
    let calls = "  call @use(%x) : (i32) -> ()\n".repeat(80);
    assert!(output.ends_with(&format!("(%x: i32) {{\n{calls}  return\n}}\n")), "{output}");
}

#[test]
fn a_wide_vector_folds_with_its_last_insertions_winning() {
    let insert = |i: usize| {
        format!("  %v{} = insertelement <70 x i8> %v{i}, i8 {i}, i32 {}\n", i + 1, i % 70)
    };
    let body = each(100, insert).replacen("%v0", "poison", 1);
    let text = format!("define <70 x i8> @f() {{\n{body}  ret <70 x i8> %v100\n}}\n");
    let lanes: Vec<String> = (70..100).chain(30..70).map(|it| format!("i8 {it}")).collect();
    let wanted = format!("define <70 x i8> @f() {{\n  ret <70 x i8> <{}>\n}}\n", lanes.join(", "));
    assert_eq!(phiral("opt -x ll -passes=fold", &text).ok(), wanted);
}

#[test]
fn a_wide_switch_runs_its_case_or_its_default() {
    let program = |selector: &str| {
        format!(
            "define i32 @main() {{\n  switch i8 {selector}, label %other [\n{}  ]\n{}other:\n  ret i32 99\n}}\n",
            each(20, |i| format!("    i8 -{i}, label %case{i}\n")),
            each(20, |i| format!("case{i}:\n  ret i32 {i}\n"))
        )
    };
    for (selector, status) in [("0", 0), ("-19", 19), ("5", 99), ("poison", 70), ("undef", 70)] {
        assert_eq!(phiral("run -x ll", &program(selector)).status, Some(status), "{selector}");
    }
    let text = format!(
        "func.func @main() -> i32 {{\n  %k = arith.constant -7 : i8\n{}  cf.switch %k : i8, [\n    default: ^end(%c0 : i32){}\n  ]\n^end(%r: i32):\n  return %r : i32\n}}\n",
        each(20, |i| format!("  %c{i} = arith.constant {i} : i32\n")),
        each(20, |i| format!(",\n    -{}: ^end(%c{i} : i32)", i + 1))
    );
    assert_eq!(phiral("run -x mlir", &text).status, Some(6));
}

#[test]
fn a_wide_struct_is_measured_anew_for_another_module() {
    let module = |inner: &str| {
        format!(
            "%inner = type {{ {inner} }}\n%wide = type {{ {}i8 }}\n@g = external global i8\ndefine ptr @f() {{\n  %p = getelementptr %wide, ptr @g, i32 0, i32 40\n  ret ptr %p\n}}\n",
            "%inner, ".repeat(40)
        )
    };
    let text = [module("i8"), module("i32")].join("; -----\n");
    let output = phiral("opt -x ll -j1 -passes=sccp --split-input-file", &text).ok();
    let returned: Vec<&str> = output.lines().filter(|line| line.contains("ret ")).collect();
    assert_eq!(
        returned,
        [40, 160].map(|it| format!("  ret ptr getelementptr (i8, ptr @g, i64 {it})"))
    );
}

#[test]
fn a_pass_says_when_it_stops_at_a_limit() {
    let stores = each(520, |i| {
        format!("  %p{i} = getelementptr i8, ptr %out, i64 {i}\n  store i8 %a, ptr %p{i}\n")
    });
    let memory = format!(
        "define void @f(ptr noalias %in, ptr %out, i1 %c) {{\n  br label %loop\nloop:\n  %a = load i8, ptr %in\n{stores}  %b = load i8, ptr %in\n  br i1 %c, label %loop, label %end\nend:\n  ret void\n}}\n"
    );
    let ring = each(12, |i| {
        format!("define void @f{i}() {{\n  call void @f{}()\n  ret void\n}}\n", (i + 1) % 12)
    });
    let shuffles = format!(
        "declare void @use(<2 x i8>)\ndefine void @f(i8 %k) {{\n  switch i8 %k, label %join [ {}]\n{}join:\n  %p = phi <2 x i8> [ zeroinitializer, %0 ]{}\n{}  ret void\n}}\n",
        each(70, |i| format!("i8 {i}, label %c{i} ")),
        each(70, |i| format!("c{i}:\n  br label %join\n")),
        each(70, |i| format!(", [ <i8 {i}, i8 1>, %c{i} ]")),
        each(9, |i| format!(
            "  %s{i} = shufflevector <2 x i8> %p, <2 x i8> poison, <2 x i32> <i32 1, i32 0>\n  call void @use(<2 x i8> %s{i})\n"
        ))
    );
    let tags = format!(
        "define void @f(ptr %p, i1 %c) {{\n  br label %loop\nloop:\n{}  br i1 %c, label %loop, label %end\nend:\n  ret void\n}}\n!0 = !{{!\"root\"}}\n{}",
        each(5, |i| format!("  store i8 {i}, ptr %p, !tbaa !1{i}\n")),
        each(5, |i| format!("!1{i} = !{{!2{i}, !2{i}, i64 0}}\n!2{i} = !{{!\"t{i}\", !0}}\n"))
    );
    let nest = format!(
        "target triple = \"thumbv8.1m.main\"\ndefine void @f(ptr %base, <4 x i32> %k, i1 %c) \"target-features\"=\"+mve\" {{\n{}  br label %loop\nloop:
  %i = phi <4 x i32> [ %next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %head16 ]
  %offsets = mul nsw <4 x i32> %k, %i
  %p = getelementptr i32, ptr %base, <4 x i32> %offsets
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %k, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  %next = add <4 x i32> %i, splat (i32 4)
  br i1 %c, label %loop, label %end0\n{}end17:\n  ret void\n}}\n",
        each(17, |i| format!("  br label %head{i}\nhead{i}:\n")),
        each(17, |i| format!("end{i}:\n  br i1 %c, label %head{}, label %end{}\n", 16 - i, i + 1))
    );
    for (pass, text, limit) in [
        ("cse", &memory, "256 writes and edges back"),
        ("licm", &memory, "512 in a loop"),
        ("inline", &ring, "8 calls within calls"),
        ("licm", &tags, "4 different ones"),
        ("shuffle-fold", &shuffles, "64 incomings"),
        ("shuffle-fold", &shuffles, "8 users"),
        ("mve-gather-scatter", &nest, "16 loops"),
    ] {
        let said = |flag| phiral(&format!("opt -x ll -passes={pass} {flag}"), text).stderr;
        assert!(said("--remarks").contains(&format!("the limit is {limit}")), "{pass}");
        assert_eq!(said("--disable-output"), "");
    }
}
