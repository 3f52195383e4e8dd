//! `phiral opt --validate`: what it catches, what it must let pass, and the bundled passes under it.

use phiral_generator::{Recipe, module};

use crate::support::{Ran, library, phiral};

fn validate_wrong(pass: &str, more: &[&str], text: &str) -> Ran {
    let (plugin, passes) = (library("wrong-passes"), format!("-passes={pass}"));
    let arguments = ["opt", "-x", "ll", "--validate", "--load-pass-plugin", &plugin, &passes];
    phiral(&[&arguments, more].concat(), text)
}

const CALLEES: &str = "
@global = global i32 0
declare void @effect(i32)
declare void @use(ptr)
declare void @total(i32) nounwind willreturn
declare void @hang() memory(none)
declare void @ignore(ptr readnone) memory(inaccessiblemem: readwrite)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @putchar(i32)
declare void @exit(i32)
declare void @_exit(i32)
declare extern_weak void @hook()
declare double @tgamma(double) memory(none)
";

/// Each line reads `result type (parameters) before => after`, where `;` parts instructions.
/// Returns each line with the summary of its validation.
fn judge(table: &str) -> impl Iterator<Item = (&str, String)> {
    judge_with("none", table)
}

fn judge_with<'a>(solver: &'a str, table: &'a str) -> impl Iterator<Item = (&'a str, String)> {
    table.trim().lines().map(move |line| {
        let (result, rest) = line.split_once(" (").unwrap();
        let (parameters, versions) = rest.split_once(") ").unwrap();
        let (before, after) = versions.split_once(" => ").unwrap();
        let body =
            format!("br i1 true, label %before, label %after; before: {before}; after: {after}");
        let text = format!(
            "{CALLEES}define {result} @f({parameters}) {{\n{}\n}}",
            body.replace(';', "\n")
        );
        (
            line,
            validate_wrong("second-version", &["--reproducer=-", "--solver", solver], &text).stderr,
        )
    })
}

#[test]
fn wrong_rewrites_are_caught() {
    let table = "
        i32 (i32 %x) %a = freeze i32 %x; ret i32 %a => ret i32 %x
        i1 (i1 %x, i1 %y) %a = select i1 %x, i1 %y, i1 false; ret i1 %a => %b = and i1 %x, %y; ret i1 %b
        i32 () ret i32 0 => ret i32 undef
        i32 () ret i32 undef => ret i32 poison
        i32 () ret i32 0 => %b = freeze i32 poison; ret i32 %b
        i1 (i32 %x) %a = icmp sgt i32 %x, 123456; ret i1 %a => %b = icmp sge i32 %x, 123456; ret i1 %b
        i64 (i32 %x) %a = sext i32 %x to i64; ret i64 %a => %b = zext i32 %x to i64; ret i64 %b
        <2 x i8> (<2 x i8> %x) ret <2 x i8> %x => %b = insertelement <2 x i8> %x, i8 poison, i32 1; ret <2 x i8> %b
        float (float %x) %a = fadd float %x, 0.0; ret float %a => ret float %x
        float () %a = fdiv float 0.0, 0.0; ret float %a => ret float 0x7FF8000020000000
        i1 (float %x) %a = fcmp oeq float %x, %x; ret i1 %a => ret i1 true
        i32 () br label %c; c: %i = phi i32 [0, %before], [%n, %c]; %n = add i32 %i, 1; %m = icmp ult i32 %n, 20000; br i1 %m, label %c, label %d; d: ret i32 %i => ret i32 20000
        i1 () %a = icmp eq ptr @hook, null; ret i1 %a => ret i1 false
        i1 () %a = icmp eq ptr @hook, null; ret i1 %a => ret i1 true
        void () call void @exit(i32 1); unreachable => call void @_exit(i32 1); unreachable
        void (i32 %x) call void @effect(i32 %x); ret void => ret void
        void () call void @effect(i32 1); call void @effect(i32 2); ret void => call void @effect(i32 2); call void @effect(i32 1); ret void
        void () call i32 @putchar(i32 65); ret void => call i32 @putchar(i32 66); ret void
        void () store i32 1, ptr @global; call void @effect(i32 0); store i32 2, ptr @global; ret void => call void @effect(i32 0); store i32 2, ptr @global; ret void
        void () %a = alloca i32; store i32 1, ptr %a; call void @use(ptr %a); ret void => %b = alloca i32; call void @use(ptr %b); ret void
        i32 (ptr %p) call void @use(ptr %p); %a = load i32, ptr %p; ret i32 %a => %b = load i32, ptr %p; call void @use(ptr %p); ret i32 %b
        i32 (ptr %p) store i32 99, ptr %p; %a = call i32 @peek(ptr %p); ret i32 %a => %b = call i32 @peek(ptr %p); store i32 99, ptr %p; ret i32 %b
        i32 (ptr %p, ptr %q) store i32 1, ptr %p; store i32 2, ptr %q; %a = load i32, ptr %p; ret i32 %a => store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1
        void (ptr %p) %a = load i8, ptr %p; ret void => %b = load i64, ptr %p, align 1; ret void
        void (ptr %p) %a = load volatile i8, ptr %p; ret void => ret void
        void (ptr %p) ret void => call void @free(ptr %p); ret void
        ptr () %a = call ptr @malloc(i64 4); store i32 1, ptr %a; ret ptr %a => %b = call ptr @malloc(i64 4); store i32 2, ptr %b; ret ptr %b";
    for (line, summary) in judge(table) {
        assert!(summary.contains(" 1 wrong"), "{line}\n{summary}");
    }
}

/// Rewrites that a few hundred random inputs would let pass.
const SUBTLE: &str = "
    half (half %x) %a = fadd half %x, 0.0; ret half %a => ret half %x
    double (double %x, double %y) %a = fadd double %x, 0.0; ret double %a => ret double %x
    i1 (i8 %c, i32 %n) %a = add i8 %c, -48; %d = icmp ult i8 %a, 10; ret i1 %d => %b = add i8 %c, -48; %e = icmp ule i8 %b, 10; ret i1 %e
    i8 (i8 %x) %a = mul i8 %x, %x; %c = mul i8 %a, %x; %d = icmp eq i8 %c, 77; %e = zext i1 %d to i8; ret i8 %e => ret i8 0
    i32 (i32 %x) ret i32 %x => %b = icmp eq i32 %x, 48879123; %c = select i1 %b, i32 0, i32 %x; ret i32 %c
    i1 (i32 %x) %a = add i32 %x, 70001; %c = icmp eq i32 %a, 9000017; ret i1 %c => ret i1 false
    i1 (i64 %x, i64 %y) %a = xor i64 %x, 555555555; %c = icmp ne i64 %a, 31337; ret i1 %c => ret i1 true
    i32 (ptr %p, ptr %q) store i32 7, ptr %q; %a = load i32, ptr %p; ret i32 %a => %b = load i32, ptr %p; store i32 7, ptr %q; ret i32 %b
    i32 (ptr %q) store i32 70, ptr %q; %a = load i32, ptr @global; ret i32 %a => %b = load i32, ptr @global; store i32 70, ptr %q; ret i32 %b
    i32 () store i32 1, ptr @global; call void @effect(i32 0); %a = load i32, ptr @global; ret i32 %a => store i32 1, ptr @global; call void @effect(i32 0); ret i32 1
    i32 (ptr %p) call void @effect(i32 0); %a = load i32, ptr %p; ret i32 %a => %b = load i32, ptr %p; call void @effect(i32 0); ret i32 %b
    i32 (i32 %x, i32 %y) call void @effect(i32 %y); %a = udiv i32 %x, %y; ret i32 %a => %b = udiv i32 %x, %y; call void @effect(i32 %y); ret i32 %b
    i32 (i32 %x, i32 %y) call void @hang(); %a = udiv i32 %x, %y; ret i32 %a => %b = udiv i32 %x, %y; call void @hang(); ret i32 %b
    void () ret void => br label %c; c: %i = phi i32 [0, %after], [%n, %c]; %n = add i32 %i, 1; br label %c
    void (i32 %x) ret void => %p = alloca i32; br label %c; c: store i32 %x, ptr %p; %m = icmp eq i32 %x, 4242; br i1 %m, label %c, label %d; d: ret void";

#[test]
fn subtle_rewrites_are_caught_without_a_solver() {
    for (line, summary) in judge(SUBTLE) {
        assert!(summary.contains(" 1 wrong"), "{line}\n{summary}");
    }
}

#[test]
#[ignore = "needs z3"]
fn the_prover_settles_what_testing_cannot() {
    let rare =
        "i1 (i32 %x) %a = mul i32 %x, 77777; %c = icmp eq i32 %a, 123; ret i1 %c => ret i1 false";
    let open = "i32 () %a = freeze i32 poison; ret i32 %a => ret i32 42";
    for (line, alone, proving) in
        [(rare, " 1 tested", " 1 wrong"), (open, " 1 not judged", " 1 proved")]
    {
        assert!(judge(line).all(|(_, summary)| summary.contains(alone)), "{line}");
        assert!(judge_with("z3", line).all(|(_, summary)| summary.contains(proving)), "{line}");
    }
}

#[test]
fn refinements_show_no_difference() {
    let table = "
        i32 (i32 %x) %a = add nsw i32 %x, 1; ret i32 %a => %b = add i32 %x, 1; ret i32 %b
        i1 (i32 %x) %a = add nsw i32 %x, 1; %c = icmp sgt i32 %a, %x; ret i1 %c => ret i1 true
        i32 (i32 %x) %a = udiv i32 %x, %x; ret i32 %a => ret i32 1
        i32 () %a = alloca i32; %c = load i32, ptr %a; ret i32 %c => ret i32 42
        i32 () %a = and i32 undef, 6; ret i32 %a => ret i32 4
        i32 (i32 %x) ret i32 %x => %b = freeze i32 %x; ret i32 %b
        void (ptr %p) %a = load i32, ptr %p; store i32 %a, ptr %p; ret void => ret void
        i32 (i32 %x) %a = call i32 @pure(i32 %x); %c = call i32 @pure(i32 %x); ret i32 %c => %b = call i32 @pure(i32 %x); ret i32 %b
        void (ptr %p) store i8 1, ptr %p; call void @ignore(ptr %p); ret void => call void @ignore(ptr %p); store i8 1, ptr %p; ret void
        void () %a = alloca i64; %c = alloca i8; call void @use(ptr %c); ret void => %b = alloca i8; call void @use(ptr %b); ret void
        void () %a = call ptr @malloc(i64 4); store i32 1, ptr %a; call void @free(ptr %a); ret void => ret void
        i32 (ptr noalias %p, ptr %q) store i32 1, ptr %p; store i32 2, ptr %q; %a = load i32, ptr %p; ret i32 %a => store i32 1, ptr %p; store i32 2, ptr %q; ret i32 1
        i32 (ptr readonly %p) call void @use(ptr %p) nounwind willreturn; %a = load i32, ptr %p; ret i32 %a => %b = load i32, ptr %p; call void @use(ptr %p) nounwind willreturn; ret i32 %b
        i32 (i32 %x, i32 %y) call void @total(i32 %y); %a = udiv i32 %x, %y; ret i32 %a => %b = udiv i32 %x, %y; call void @total(i32 %y); ret i32 %b
        i32 (ptr noalias %p) call void @total(i32 0); %a = load i32, ptr %p; ret i32 %a => %b = load i32, ptr %p; call void @total(i32 0); ret i32 %b
        i1 (ptr nonnull %p) %a = icmp eq ptr %p, null; ret i1 %a => ret i1 false";
    for (line, summary) in judge(table) {
        assert!(summary.contains(" 1 tested"), "{line}\n{summary}");
    }
}

#[test]
fn what_cannot_be_decided_is_not_judged() {
    let table = "
        i32 () %a = freeze i32 poison; ret i32 %a => ret i32 42
        i32 () %a = freeze i1 undef; br i1 %a, label %c, label %d; c: ret i32 1; d: ret i32 2 => ret i32 1
        float () %a = fdiv float 0.0, 0.0; ret float %a => ret float 0xFFF8000000000000
        float (float %x) %a = fadd nsz float %x, 0.0; ret float %a => ret float %x
        float (float %x) %a = fdiv arcp float %x, 3.0; ret float %a => %b = fmul float %x, 0x3FD5555560000000; ret float %b
        i64 () %a = alloca i8; %c = alloca i8; %d = ptrtoint ptr %c to i64; ret i64 %d => %b = alloca i8; %e = ptrtoint ptr %b to i64; ret i64 %e
        double () %a = call double @tgamma(double 3.0); ret double %a => ret double 2.0
        void () ret void => br label %c; c: %i = phi i64 [1, %after], [%n, %c]; %n = add i64 %i, 1; %m = icmp ne i64 %n, 0; br i1 %m, label %c, label %d; d: ret void";
    for (line, summary) in judge(table) {
        assert!(summary.contains(" 1 not judged"), "{line}\n{summary}");
    }
}

#[test]
fn the_reproducer_is_small_and_fails_in_the_same_way() {
    let text = r#"
        target datalayout = "E-p:32:32"
        %Pair = type { i32, i32 }
        @unrelated = global i32 0
        @pair = constant %Pair { i32 5, i32 6 }
        define i32 @innocent() { ret i32 0 }
        define i32 @callee() #0 {
          %value = load i32, ptr getelementptr (%Pair, ptr @pair, i32 0, i32 1), !noundef !0
          ret i32 %value
        }
        define i32 @victim(i32 %x) {
          %y = call i32 @callee()
          %z = sub i32 %x, %y
          ret i32 %z
        }
        attributes #0 = { nounwind }
        !0 = !{}"#;
    let folder = tempfile::tempdir().unwrap();
    let (reproducer, output) = (folder.path().join("small.ll"), folder.path().join("out.ll"));
    let options = ["--reproducer", reproducer.to_str().unwrap(), "-o", output.to_str().unwrap()];
    let counterexample = |errors: String| errors.lines().skip(1).take(3).collect::<String>();

    let first = counterexample(validate_wrong("swap-sub", &options, text).failed(1));
    let small = std::fs::read_to_string(&reproducer).unwrap();
    assert!(first.contains("before: returns") && !output.exists(), "{first}");
    assert!(
        small.contains("E-p:32:32") && !small.contains("unrelated") && !small.contains("innocent"),
        "{small}"
    );
    assert_eq!(counterexample(validate_wrong("swap-sub", &options, &small).failed(1)), first);
}

/// Validates `passes` on random functions. They must change some, and most changes
/// must be judged. `SEEDS` asks for more modules.
#[cfg(feature = "passes")]
fn keeps_meaning(passes: &str, recipe: &Recipe) {
    let seeds = std::env::var("SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    let (mut changes, mut agreeing) = (0, 0);
    for seed in 0..seeds {
        let ran = phiral(
            &["opt", "-x", "ll", "--validate", "--solver=none", "--disable-output", "-p", passes],
            module(seed, recipe),
        );
        assert_eq!(ran.status, Some(0), "seed {seed}: {}", ran.stderr);
        let mut numbers = ran.stderr.split(' ').filter_map(|word| word.parse::<u32>().ok());
        changes += numbers.next().unwrap();
        agreeing += numbers.nth(1).unwrap();
    }
    assert!(changes >= 4 && 2 * agreeing > changes, "{agreeing} of {changes} changes were judged");
}

macro_rules! properties {
    ($($test:ident: $passes:literal, { $($knob:ident: $value:expr),* };)*) => {$(
        #[test]
        #[cfg(feature = "passes")]
        fn $test() {
            keeps_meaning($passes, &Recipe { $($knob: $value,)* ..Recipe::default() });
        }
    )*};
}

properties! {
    mem2reg_keeps_meaning: "mem2reg", { memory: 14, branches: 4 };
    cse_keeps_meaning: "cse", { repeats: 8 };
    dce_keeps_meaning: "dce", {};
    fold_keeps_meaning: "fold", {};
    canonicalize_keeps_meaning: "canonicalize", { branches: 6 };
    sccp_keeps_meaning: "mem2reg,sccp", { branches: 6, memory: 8 };
    licm_keeps_meaning: "licm", { loops: 6 };
    indvars_keeps_meaning: "indvars", { loops: 6, vectors: 0, floats: 0 };
    loop_forms_keep_meaning: "loop-simplify,lcssa", { loops: 6 };
    sink_operands_keeps_meaning: "sink-operands", { vectors: 14, branches: 5 };
    shuffle_fold_keeps_meaning: "shuffle-fold", { vectors: 14, branches: 4 };
}

#[test]
#[cfg(feature = "passes")]
fn inlined_programs_print_the_same() {
    let recipe = Recipe { main: true, flags: 0, statements: 6, ..Recipe::default() };
    for seed in 0..std::env::var("SEEDS").map_or(2, |seeds| seeds.parse().unwrap()) {
        let observed = "\n  call void @observe(i64 %r";
        let text = module(seed, &recipe)
            .replace(&format!("){observed}"), &format!(") alwaysinline{observed}"));
        let inlined = phiral(&["opt", "-x", "ll", "-passes=inline,sccp,canonicalize"], &text);
        let calls = |text: &str| text.matches("call i64 @f").count();
        assert!(calls(&inlined.stdout) < calls(&text), "seed {seed}: {}", inlined.stderr);
        let [before, after] =
            [&text, &inlined.stdout].map(|it| phiral(&["run", "-x", "ll", "-"], it));
        assert!(!before.stdout.is_empty(), "seed {seed}: {}", before.stderr);
        assert_eq!((before.status, before.stdout), (after.status, after.stdout), "seed {seed}");
    }
}
