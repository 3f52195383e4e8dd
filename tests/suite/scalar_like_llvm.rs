//! `mem2reg` and `sink-operands` against LLVM's own passes.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::{phiral, tool};

/// A function whose blocks branch anywhere, and load and store three slots at random.
fn tangle(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let blocks = random.usize(2..14);
    let mut text = format!("define void @f{seed}(i32 %x, i32 noundef %y, ptr %out) {{\n");
    text += "  %s0 = alloca i32\n  %s1 = alloca i32\n  %s2 = alloca i32\n  br label %b0\n";
    for block in 0..blocks {
        writeln!(text, "b{block}:").unwrap();
        for step in 0..random.usize(..4) {
            let (from, to, value) = (random.u8(..3), random.u8(..3), format!("%v{block}.{step}"));
            let load = format!("{value} = load i32, ptr %s{from}");
            let lines = match random.u8(..6) {
                0 => format!("store i32 {}, ptr %s{to}", ["%x", "%y", "1"][usize::from(from)]),
                1 => format!("{value} = add i32 %y, {from}\n  store i32 {value}, ptr %s{to}"),
                2 => format!("{load}\n  store i32 {value}, ptr %s{to}"),
                _ => format!("{load}\n  store i32 {value}, ptr %out"),
            };
            writeln!(text, "  {lines}").unwrap();
        }
        let cases =
            (0..random.u8(..3)).map(|n| format!("i32 {n}, label %b{} ", random.usize(..=blocks)));
        let cases: String = cases.collect();
        let default = if random.u8(..8) == 0 { blocks } else { block + 1 };
        writeln!(text, "  switch i32 %y, label %b{default} [ {cases}]").unwrap();
    }
    text + &format!("b{blocks}:\n  ret void\n}}\n")
}

fn functions(module: &str) -> impl Iterator<Item = &str> {
    module.split("define ").skip(1)
}

#[test]
#[ignore = "needs opt-22"]
fn mem2reg_leaves_no_more_phis() {
    let module: String = (0..1000).map(tangle).collect();
    let ours = phiral(&["opt", "-x", "ll", "-", "-passes=mem2reg"], &module).ok();
    let ours = tool("opt-22", &["-S"], ours).ok();
    let theirs = tool("opt-22", &["-S", "-passes=mem2reg"], &module).ok();
    assert!(!ours.contains("alloca") && ours.contains(" = phi "));
    for (ours, theirs) in functions(&ours).zip(functions(&theirs)) {
        let phis = |function: &str| function.matches(" = phi ").count();
        assert!(phis(ours) <= phis(theirs), "{ours}\n{theirs}");
    }
}

/// Every x86 processor, every feature, and every feature turned off after each that matters.
fn x86_attributes() -> Vec<String> {
    let help = tool("llc-22", &["-mtriple=i686", "-mcpu=help"], "").stderr;
    let (cpus, features) = help.split_once("Available features").unwrap();
    let names = |list: &str| -> Vec<String> {
        let entries = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        entries.filter(|name| !name.ends_with("bit-mode")).map(str::to_owned).collect()
    };
    let mut all: Vec<_> =
        names(cpus).iter().map(|cpu| format!(r#""target-cpu"="{cpu}""#)).collect();
    for feature in names(features) {
        for before in ["+", "+xop,-", "+avx2,-", "+avx512bw,-"] {
            all.push(format!(r#""target-features"="{before}{feature}""#));
        }
    }
    all.extend(
        names(cpus).iter().map(|cpu| format!(r#""target-cpu"="{cpu}" "target-features"="-xop""#)),
    );
    all
}

#[test]
#[ignore = "needs opt-22 and llc-22"]
fn splats_sink_for_the_same_processors_and_features() {
    let attributes = x86_attributes();
    let configurations = || attributes.iter().flat_map(|a| [8, 16, 32, 64].map(|bits| (a, bits)));
    let mut module = "target triple = \"i686-linux\"\n".to_owned();
    for (index, (attributes, bits)) in configurations().enumerate() {
        let ty = format!("<4 x i{bits}>");
        let splat = format!("shufflevector {ty} %x, {ty} poison, <4 x i32> zeroinitializer");
        writeln!(
            module,
            "define {ty} @f{index}({ty} %x, i1 %c) {attributes} {{\n  %by = {splat}\n  \
             br i1 %c, label %use, label %skip\nskip:\n  ret {ty} %x\n\
             use:\n  %r = shl {ty} %x, %by\n  ret {ty} %r\n}}"
        )
        .unwrap();
    }
    let ours = phiral(&["opt", "-x", "ll", "-", "-passes=sink-operands"], &module).ok();
    let passes = "-passes=require<profile-summary>,function(codegenprepare)";
    let theirs = tool("opt-22", &["-S", passes], &module).ok();
    let sank = |function: &str| function.split_once("\nuse:").unwrap().1.contains("shufflevector");
    assert!(functions(&ours).filter(|function| sank(function)).count() > 100);
    for (configuration, (ours, theirs)) in
        configurations().zip(functions(&ours).zip(functions(&theirs)))
    {
        assert_eq!(sank(ours), sank(theirs), "{configuration:?}");
    }
}
