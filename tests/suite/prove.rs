//! `phiral prove`: its verdicts, and its encoding against the interpreter.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::{Ran, phiral};

const PRELUDE: &str = "
@global = global i32 0
@table = constant [3 x i16] [i16 5, i16 6, i16 9]
declare void @effect(i32)
declare void @use(ptr)
declare void @total(i32) nounwind willreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare double @cbrt(double) memory(none) nounwind willreturn
";

fn prove(text: &str) -> Ran {
    phiral(&["prove", "--timeout=100", "-x", "ll", "-"], text)
}

/// Each line reads `result type (parameters) before => after`, where `;` parts instructions.
fn check(table: &str, status: i32, verdict: &str) {
    for line in table.trim().lines() {
        let (result, rest) = line.split_once(" (").unwrap();
        let (parameters, versions) = rest.split_once(") ").unwrap();
        let (before, after) = versions.split_once(" => ").unwrap();
        let define = |name, body: &str| {
            format!(
                "define {result} @{name}({parameters}) {{\nentry:\n{}\n}}\n",
                body.replace(';', "\n")
            )
        };
        let ran = prove(&format!("{PRELUDE}{}{}", define("src", before), define("tgt", after)));
        assert!(ran.status == Some(status) && ran.stdout.starts_with(verdict), "{line}\n{ran:?}");
    }
}

#[test]
#[ignore = "needs z3"]
fn refinements_are_proved() {
    let table = "
        i32 (i32 %x) %a = mul nsw i32 %x, 8; ret i32 %a => %a = shl nsw i32 %x, 3; ret i32 %a
        i8 (i8 %x) %a = add i8 %x, undef; ret i8 %a => ret i8 undef
        i8 (i8 %x) %a = freeze i8 poison; %b = add i8 %a, %x; ret i8 %b => ret i8 7
        i8 () br i1 undef, label %a, label %a; a: ret i8 0 => unreachable
        float (float %x) %a = fadd nsz float %x, 0.0; ret float %a => ret float %x
        half (half %x) %a = fmul half %x, 1.0; ret half %a => ret half %x
        i32 () br label %l; l: %i = phi i32 [0, %entry], [%n, %l]; %n = add i32 %i, 1; %c = icmp ult i32 %n, 5; br i1 %c, label %l, label %e; e: ret i32 %n => ret i32 5
        i32 (ptr %p, i32 %x) store i32 %x, ptr %p; %a = load i32, ptr %p; ret i32 %a => store i32 %x, ptr %p; ret i32 %x
        i32 (i32 %x) %s = alloca i32; store i32 %x, ptr %s; call void @effect(i32 0); %a = load i32, ptr %s; ret i32 %a => call void @effect(i32 0); ret i32 %x
        i1 (i8 %i) %p = getelementptr i16, ptr @table, i8 %i; %a = load i16, ptr %p; %c = icmp ugt i16 %a, 4; ret i1 %c => ret i1 true
        void (ptr %p, i64 %n) call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 0); call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 0); ret void => call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 0); ret void
        i32 (i32 %x) %a = call i32 @pure(i32 %x); %b = call i32 @pure(i32 %x); ret i32 %b => %a = call i32 @pure(i32 %x); ret i32 %a
        i8 (i8 %x) call void @total(i32 0); %a = udiv i8 9, %x; ret i8 %a => %a = udiv i8 9, %x; call void @total(i32 0); ret i8 %a";
    check(table, 0, "proved: ");
}

#[test]
#[ignore = "needs z3"]
fn faults_are_refuted() {
    let table = "
        i1 (i1 %x, i1 %y) %a = select i1 %x, i1 %y, i1 false; ret i1 %a => %a = and i1 %x, %y; ret i1 %a
        i8 () %a = mul i8 undef, 2; ret i8 %a => %u = add i8 undef, 0; %a = add i8 %u, %u; ret i8 %a
        i8 () %a = freeze i8 undef; ret i8 %a => ret i8 undef
        float (float %x) %a = fadd float %x, 0.0; ret float %a => ret float %x
        i32 (ptr %p, ptr %q) store i32 7, ptr %q; %a = load i32, ptr %p; ret i32 %a => %a = load i32, ptr %p; store i32 7, ptr %q; ret i32 %a
        void (ptr %p, ptr %q) %a = freeze i8 poison; store i8 %a, ptr %p; store i8 %a, ptr %q; ret void => store i8 1, ptr %p; store i8 2, ptr %q; ret void
        i32 () store i32 1, ptr @global; call void @effect(i32 0); %a = load i32, ptr @global; ret i32 %a => store i32 1, ptr @global; call void @effect(i32 0); ret i32 1
        void () store i32 1, ptr @global; call void @effect(i32 0); ret void => call void @effect(i32 0); store i32 1, ptr @global; ret void
        i8 (i8 %x) call void @effect(i32 0); %a = udiv i8 9, %x; ret i8 %a => %a = udiv i8 9, %x; call void @effect(i32 0); ret i8 %a
        void () call void @effect(i32 0); ret void => call void @effect(i32 0) nounwind; ret void
        void () call void @total(i32 0); ret void => ret void
        void (i32 %x) ret void => %a = call i32 @pure(i32 %x); ret void
        i8 (i8 %x) br label %l; l: %i = phi i8 [0, %entry], [%n, %l]; %n = add i8 %i, 1; %c = icmp ult i8 %n, %x; br i1 %c, label %l, label %e; e: ret i8 %n => ret i8 %x";
    check(table, 3, "wrong: ");
}

#[test]
#[ignore = "needs z3"]
fn what_is_not_modelled_is_undecided() {
    let table = "
        void (i1 %c) ret void => call void asm \"\", \"\"(); ret void
        void (i8 %x) ret void => br label %l; l: br label %l
        void (ptr %p) call void @use(ptr %p); ret void => call void @use(ptr readonly %p); ret void
        void (ptr %p) call void @use(ptr readonly %p); store i8 0, ptr %p; ret void => store i8 0, ptr %p; call void @use(ptr readonly %p); ret void
        i8 (ptr %p) %a = load i8, ptr %p; ret i8 %a => %a = load i8, ptr %p, !invariant.load !{}; ret i8 %a
        i8 (ptr %p) %a = load volatile i8, ptr %p; ret i8 %a => %a = load i8, ptr %p; ret i8 %a
        i32 (ptr noalias %p, ptr %q) store i32 7, ptr %q; %a = load i32, ptr %p; ret i32 %a => %a = load i32, ptr %p; store i32 7, ptr %q; ret i32 %a
        half (half %x) %a = fdiv arcp half %x, 3.0; ret half %a => %a = fmul half %x, 0xH3555; ret half %a
        double () %a = call double @cbrt(double 8.0); ret double %a => ret double 2.0";
    check(table, 4, "undecided: ");
}

#[test]
#[ignore = "needs z3"]
fn a_read_that_nothing_observes_is_no_fault() {
    let ran = prove(
        "define void @src(ptr dereferenceable(1) %p) memory(write) {\n ret void\n}
         define void @tgt(ptr dereferenceable(1) %p) memory(write) {\n %a = load i8, ptr %p\n ret void\n}",
    );
    assert!(ran.status == Some(4) && ran.stdout.contains("promises not to observe"), "{ran:?}");
}

#[test]
#[ignore = "needs z3"]
fn a_counterexample_shows_every_value_and_is_replayed() {
    let ran = prove(include_str!("../examples/prove.ll"));
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(3), include_str!("../examples/prove.out")));
}

#[test]
#[ignore = "needs z3"]
fn two_files_are_compared_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, held: u8| {
        let text = format!(
            "@c = constant i8 {held}\ndefine i8 @same() {{ ret i8 1 }}\n\
             define i8 @read() {{\n%a = load i8, ptr @c\nret i8 %a\n}}"
        );
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let (first, second) = (write("a.ll", 1), write("b.ll", 2));
    assert_eq!(phiral(&["prove", &first, &first], "").ok().matches("proved: ").count(), 2);
    let ran = phiral(&["prove", &first, &second], "");
    assert!(ran.status == Some(3) && ran.stdout.contains("wrong: the second @read"), "{ran:?}");
}

#[test]
#[ignore = "needs z3"]
#[cfg(feature = "passes")]
fn a_dialect_without_a_meaning_gets_that_of_its_lowering() {
    let text = "
        toy.func @src(%x: i32) -> i32 {
          %none = toy.sub %x, %x : i32
          %same = toy.add %x, %none : i32
          toy.return %same
        }
        toy.func @tgt(%x: i32) -> i32 {
          toy.return %x
        }";
    assert_eq!(phiral(&["prove", "-x", "mlir"], text).ok(), "proved: @tgt refines @src\n");
}

#[test]
#[ignore = "needs z3"]
fn the_core_dialects_of_mlir_have_a_meaning() {
    let prove = |flags: &str| {
        let text = format!(
            "func.func @src(%x: i32, %c: i1) -> index {{
              %picked = scf.if %c -> i32 {{
                %twice = arith.addi %x, %x : i32
                scf.yield %twice : i32
              }} else {{
                scf.yield %x : i32
              }}
              %wide = index.casts %picked : i32 to index
              return %wide : index
            }}
            func.func @tgt(%x: i32, %c: i1) -> index {{
              %one = arith.constant 1 : i32
              %twice = arith.shli %x, %one {flags} : i32
              cf.cond_br %c, ^end(%twice : i32), ^end(%x : i32)
            ^end(%picked: i32):
              %wide = arith.index_cast %picked : i32 to index
              return %wide : index
            }}"
        );
        phiral(&["prove", "-x", "mlir"], text).status
    };
    assert_eq!([prove(""), prove("overflow<nsw>")], [Some(0), Some(3)]);
}

#[test]
fn a_missing_solver_is_named_with_the_way_to_install_it() {
    let folder = tempfile::tempdir().unwrap();
    let (absent, text) = (folder.path().join("z3"), include_str!("../examples/prove.ll"));
    let ran = phiral(&["prove", "-x", "ll", "--solver", absent.to_str().unwrap()], text);
    assert!(ran.failed(1).contains("apt-get install z3"));
    assert!(phiral(&["prove", "-x", "ll", "--solver=yices"], text).failed(2).contains("cvc5"));
}

/// Ways to compute `%r` from `%a` and `%b`, all of type `T`. `F` is a float type, `N` a narrower
/// integer type, and one word of each `[a|b]` is picked.
const STEPS: &str = "
    %r = [add|sub|mul|shl] [|||nsw|nuw] T %a, %b
    %r = [and|xor|or|or disjoint|udiv|sdiv|urem|srem|udiv exact] T %a, %b
    %r.s = and T %b, 3; %r = [shl|lshr|ashr|lshr exact|ashr exact] T %a, %r.s
    %r.c = icmp [||samesign] [eq|ne|ult|uge|slt|sgt] T %a, %b; %r = select i1 %r.c, T %b, T [5|5|poison]
    %r.n = trunc [||nsw|nuw] T %a to N; %r = [sext|zext|zext nneg] N %r.n to T
    %r = call T @llvm.[smax|umin|sadd.sat|ssub.sat|uadd.sat|usub.sat|sshl.sat|ushl.sat].T(T %a, T %b)
    %r = call T @llvm.[ctpop|bitreverse].T(T %a)
    %r = call T @llvm.[ctlz|cttz|abs].T(T %a, i1 [false|true])
    %r = call T @llvm.[fshl|fshr].T(T %a, T %b, T %a)
    %r.o = call {T, i1} @llvm.[sadd|usub|smul|umul].with.overflow.T(T %a, T %b); %r.c = extractvalue {T, i1} %r.o, 1; %r = sext i1 %r.c to T
    %r.v = insertelement <2 x T> splat (T 3), T %a, i1 [0|1]; %r.i = and T %b, [1|3]; %r = extractelement <2 x T> %r.v, T %r.i
    %r.x = [sitofp|uitofp] T %a to F; %r.y = sitofp T %b to F; %r.f = [fadd|fsub|fmul|fdiv] [||nnan|ninf] F %r.x, %r.y; %r = [fptosi|fptoui] F %r.f to T
    %r.x = sitofp T %a to F; %r.y = fdiv F %r.x, 4.0; %r.f = call F @llvm.[floor|ceil|round|roundeven|sqrt|fabs](F %r.y); %r = call T @llvm.fptosi.sat(F %r.f)
    %r.x = sitofp T %a to F; %r.y = uitofp T %b to F; %r.c = fcmp [olt|uge|one|ueq] F %r.x, %r.y; %r = zext i1 %r.c to T
    %r.p = alloca <2 x i128>; store <2 x i128> splat (i128 -2), ptr %r.p; store T %a, ptr %r.p; %r.i = and T %b, [1|3|40]; %r.q = getelementptr [|inbounds] i8, ptr %r.p, T %r.i; %r.l = load i8, ptr %r.q; %r.w = zext i8 %r.l to i128; %r = trunc i128 %r.w to T
    %r.c = icmp slt T %a, %b; br i1 %r.c, label %r.t, label %r.e; %r.t: br label %r.j; %r.e: br label %r.j; %r.j: %r = phi T (%a, %r.t), (%b, %r.e)";

fn random_step(random: &mut Rng, index: usize) -> String {
    let template = random.choice(STEPS.trim().lines().collect::<Vec<_>>()).unwrap();
    let pick = |(at, part): (usize, &'static str)| match at % 2 {
        0 => part,
        _ => random.choice(part.split('|').collect::<Vec<_>>()).unwrap(),
    };
    let text: String = template.split(['[', ']']).enumerate().map(pick).collect();
    let text = text.replace("(%a, %r.t), (%b, %r.e)", "[%a, %r.t], [%b, %r.e]");
    let text = text.replace("%a", &format!("%v{}", index - 1));
    let text = text.replace("%b", &format!("%v{}", random.usize(..index)));
    let text = ["t", "e", "j"]
        .iter()
        .fold(text, |text, it| text.replace(&format!("%r.{it}:"), &format!("v{index}.{it}:")));
    text.replace("%r", &format!("%v{index}")).replace(';', "\n") + "\n"
}

/// A random function on known inputs is equivalent to what the interpreter says that it does. The
/// inputs are assumed and not substituted, so that the solver does the computing.
#[test]
#[ignore = "needs z3"]
fn the_encoding_agrees_with_the_interpreter() {
    let seeds = std::env::var("SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let mut outcomes = std::collections::HashSet::new();
    for seed in 0..seeds {
        let mut random = Rng::with_seed(seed).fork();
        let (ty, layout) =
            (random.choice(["i8", "i16", "i64"]).unwrap(), random.choice(["e", "E"]).unwrap());
        let [x, y] =
            [(); 2].map(|()| random.choice([0, 1, 2, 3, 7, -1, -128, 127, 100, -37]).unwrap());
        let steps: String = (2..5).map(|index| random_step(&mut random, index)).collect();
        let float = random.choice(["half", "float"]).unwrap();
        let body =
            format!("{steps}ret T %v4").replace('T', ty).replace('N', "i5").replace('F', float);

        let header = format!("target datalayout = \"{layout}\"\n");
        let program = format!(
            "{header}@format = constant [5 x i8] c\"%lld\\00\"\ndeclare i32 @printf(ptr, ...)
            define {ty} @f({ty} %v0, {ty} %v1) {{\n{body}\n}}
            define i32 @main() {{
              %result = call {ty} @f({ty} {x}, {ty} {y})
              %wide = sext {ty} %result to i128
              %word = trunc i128 %wide to i64
              call i32 (ptr, ...) @printf(ptr @format, i64 %word)
              ret i32 0
            }}"
        );
        let ran = phiral(&["run", "-x", "ll", "-"], &program);
        let expected = match ran.status {
            Some(0) => format!("ret {ty} {}", ran.stdout),
            Some(70) if ran.stderr.contains("a formatted argument is poison") => {
                format!("ret {ty} poison")
            }
            Some(70) => "unreachable".to_owned(),
            _ => panic!("seed {seed}\n{program}\n{ran:?}"),
        };
        outcomes.insert(expected.ends_with(|it: char| it.is_ascii_digit()));

        let mut text = header;
        for (name, body) in
            [("src1", &body), ("tgt1", &expected), ("src2", &expected), ("tgt2", &body)]
        {
            let _ = writeln!(
                text,
                "define {ty} @{name}({ty} %v0, {ty} %v1) {{
                  %is.x = icmp eq {ty} %v0, {x}
                  %is.y = icmp eq {ty} %v1, {y}
                  %both = and i1 %is.x, %is.y
                  call void @llvm.assume(i1 %both)
                  {body}
                }}"
            );
        }
        let proof = prove(&text);
        assert_eq!(proof.status, Some(0), "seed {seed}\n{text}\n{}{}", proof.stdout, proof.stderr);
    }
    assert_eq!(outcomes.len(), 2, "some functions give a number, and some do not");
}
