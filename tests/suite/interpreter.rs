//! `phiral run`: what instructions compute, what is undefined, and agreement with LLVM.

use phiral_generator::{Recipe, module};

use crate::support::{Ran, phiral, tool};

const PRELUDE: &str = "
@numbers = global [4 x i32] [i32 10, i32 -20, i32 30, i32 40], align 4
@fixed = constant i32 1
@other = alias i32, getelementptr (i32, ptr @numbers, i32 2)
declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @dangling() {
  %slot = alloca i32
  ret ptr %slot
}
define i32 @same(i32 %x) {
  ret i32 %x
}
define void @writes(ptr %p) memory(read) {
  store i32 0, ptr %p
  ret void
}";

/// Runs `body`, in which `;` parts instructions, as `@main`.
fn run(layout: &str, body: &str) -> Ran {
    let body = body.replace(';', "\n");
    let text = format!(
        "target datalayout = \"{layout}\"\n{PRELUDE}\ndefine i32 @main() {{\n{body}\nret i32 0\n}}"
    );
    phiral(&["run", "-x", "ll", "-"], text)
}

/// Each line reads `instructions => type value`, and the last instruction gives that value.
fn check_values(layout: &str, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (body, expected) = line.split_once(" => ").unwrap();
        let (before, last) = body.rsplit_once(';').unwrap_or(("", body));
        let compute = format!("{before}; %result = {last}");
        if let Some((ty, quality @ ("poison" | "undef"))) = expected.rsplit_once(' ') {
            let ran = run(layout, &format!("{compute}; switch {ty} %result, label %end []; end:"));
            assert!(
                ran.stderr.contains(&format!("the switch condition is {quality}")),
                "{line}\n{ran:?}"
            );
        } else {
            let test = format!(
                "%same = icmp eq {expected}, %result; br i1 %same, label %end, label %wrong"
            );
            let ran = run(layout, &format!("{compute}; {test}; wrong: ret i32 1; end:"));
            assert_eq!(ran.status, Some(0), "{line}\n{ran:?}");
        }
    }
}

#[test]
fn each_flag_gives_poison_just_past_its_edge() {
    check_values(
        "e",
        "add nsw i8 126, 1 => i8 127
         add nsw i8 127, 1 => i8 poison
         add nuw i8 -2, 1 => i8 -1
         add nuw i8 -1, 1 => i8 poison
         sub nuw i8 0, 1 => i8 poison
         sub nsw i8 -128, 1 => i8 poison
         mul nsw i8 -64, 2 => i8 -128
         mul nsw i8 64, 2 => i8 poison
         mul nuw i64 4294967296, 4294967296 => i64 poison
         add nsw i129 340282366920938463463374607431768211455, 1 => i129 poison
         shl i8 1, 8 => i8 poison
         shl nuw i8 64, 1 => i8 -128
         shl nsw i8 64, 1 => i8 poison
         shl nuw i8 -128, 1 => i8 poison
         lshr exact i8 6, 1 => i8 3
         ashr exact i8 6, 2 => i8 poison
         sdiv exact i8 -7, 2 => i8 poison
         or disjoint i8 1, 2 => i8 3
         or disjoint i8 3, 2 => i8 poison
         zext nneg i8 -1 to i16 => i16 poison
         trunc nuw i16 255 to i8 => i8 -1
         trunc nsw i16 255 to i8 => i8 poison
         trunc nuw i16 256 to i8 => i8 poison
         icmp samesign ult i8 1, -1 => i1 poison
         fcmp nnan oeq float 0x7FF8000000000000, 0.0 => i1 poison
         %x = fdiv ninf float 1.0, 0.0; bitcast float %x to i32 => i32 poison
         %x = uitofp nneg i8 -1 to float; bitcast float %x to i32 => i32 poison
         br label %b; b: %x = phi nnan float [0x7FF8000000000000, %0]; bitcast float %x to i32 => i32 poison
         fptoui float 255.5 to i8 => i8 -1
         fptoui float 256.0 to i8 => i8 poison
         %p = getelementptr inbounds i32, ptr @numbers, i64 4; icmp eq ptr %p, null => i1 false
         %p = getelementptr inbounds i32, ptr @numbers, i64 5; icmp eq ptr %p, null => i1 poison
         %p = getelementptr inbounds i8, ptr null, i64 1; icmp eq ptr %p, null => i1 poison
         %p = getelementptr nusw i8, ptr @other, i64 -1; icmp eq ptr %p, null => i1 false
         %p = getelementptr nuw i8, ptr @other, i64 -1; icmp eq ptr %p, null => i1 poison
         %p = getelementptr nusw i32, ptr @other, i64 4611686018427387904; icmp eq ptr %p, null => i1 poison
         call i8 @llvm.abs.i8(i8 -128, i1 false) => i8 -128
         call i8 @llvm.abs.i8(i8 -128, i1 true) => i8 poison
         call i8 @llvm.cttz.i8(i8 0, i1 true) => i8 poison
         call range(i32 0, 5) i32 @same(i32 5) => i32 poison
         load i32, ptr @numbers, !range !{i32 0, i32 10} => i32 poison",
    );
}

#[test]
fn poison_and_undef_spread_no_further_than_they_must() {
    check_values(
        "e",
        "select i1 true, i8 1, i8 poison => i8 1
         select i1 poison, i8 1, i8 1 => i8 poison
         and i8 poison, 0 => i8 poison
         and i8 undef, 0 => i8 0
         and i8 undef, 1 => i8 undef
         icmp ult i8 undef, 0 => i1 false
         icmp eq i8 undef, 77 => i1 undef
         add nsw i8 undef, 1 => i8 poison
         %x = freeze i8 poison; sub i8 %x, %x => i8 0
         %v = add nuw <2 x i8> <i8 1, i8 -1>, splat (i8 1); extractelement <2 x i8> %v, i32 0 => i8 2
         %v = add nuw <2 x i8> <i8 1, i8 -1>, splat (i8 1); bitcast <2 x i8> %v to i16 => i16 poison
         extractelement <2 x i8> zeroinitializer, i32 2 => i8 poison
         %v = shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <2 x i32> <i32 1, i32 poison>; extractelement <2 x i8> %v, i32 0 => i8 2
         %s = insertvalue {i8, [2 x i128]} poison, i128 5, 1, 1; extractvalue {i8, [2 x i128]} %s, 1, 1 => i128 5
         %p = alloca i8; load i8, ptr %p => i8 undef
         %p = alloca i16; store i8 7, ptr %p; %x = load i16, ptr %p; trunc i16 %x to i8 => i8 7
         %p = alloca i8; store <2 x i1> <i1 true, i1 poison>, ptr %p; %v = load <2 x i1>, ptr %p; extractelement <2 x i1> %v, i32 0 => i1 true
         %p = alloca i8; call void @llvm.lifetime.start.p0(ptr %p); store i8 1, ptr %p; call void @llvm.lifetime.end.p0(ptr %p); load i8, ptr %p => i8 poison",
    );
}

#[test]
fn undef_is_followed_through_every_computation() {
    check_values(
        "e",
        "sext i8 undef to i32 => i32 undef
         %x = sext i32 undef to i64; icmp eq i64 %x, -123456 => i1 undef
         %x = sext i8 undef to i32; icmp slt i32 %x, 1000 => i1 true
         %x = ashr i8 undef, 4; icmp eq i8 %x, 5 => i1 undef
         %x = mul i8 undef, 3; %y = add i8 %x, 1; icmp eq i8 %y, 100 => i1 undef
         %x = mul i8 undef, 2; trunc i8 %x to i1 => i1 false
         %x = udiv i32 undef, 7; icmp ugt i32 %x, 9 => i1 undef
         select i1 undef, i8 1, i8 2 => i8 undef
         call i16 @llvm.smax.i16(i16 undef, i16 3) => i16 undef
         %x = sitofp i8 undef to float; fcmp ogt float %x, 1.5 => i1 undef
         %x = sext i8 undef to i32; %p = alloca i32; store i32 %x, ptr %p; %y = load i32, ptr %p; icmp eq i32 %y, 5 => i1 undef
         %x = sext i8 undef to i32; %y = freeze i32 %x; icmp eq i32 %y, %y => i1 true
         %x = sext i8 undef to i32; add nuw i32 %x, 1 => i32 poison
         %x = sext i8 undef to i64; %p = getelementptr inbounds i32, ptr @numbers, i64 %x; icmp eq ptr %p, null => i1 poison",
    );
}

#[test]
fn memory_and_formats_follow_the_data_layout() {
    check_values(
        "e",
        "load i32, ptr @other => i32 30
         %p = alloca i32; %n = ptrtoint ptr %p to i64; %q = inttoptr i64 %n to ptr; store i32 3, ptr %q; load i32, ptr %p => i32 3
         bitcast <4 x i1> <i1 1, i1 0, i1 0, i1 0> to i4 => i4 1
         %old = atomicrmw nand ptr @numbers, i32 6 seq_cst; load i32, ptr @numbers => i32 -3
         %pair = cmpxchg ptr @numbers, i32 10, i32 1 seq_cst seq_cst; load i32, ptr @numbers => i32 1
         %x = fadd half 0xH3C00, 0xH1400; bitcast half %x to i16 => i16 15361
         %x = sitofp i8 3 to x86_fp80; %y = fpext x86_fp80 %x to fp128; fptosi fp128 %y to i200 => i200 3
         %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 <ptr @other, ptr null>, <2 x i1> <i1 1, i1 0>, <2 x i32> splat (i32 5)); call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v) => i32 35",
    );
    check_values(
        "E",
        "load i8, ptr @numbers => i8 0
         bitcast <4 x i1> <i1 1, i1 0, i1 0, i1 0> to i4 => i4 -8
         bitcast <2 x i8> <i8 1, i8 2> to i16 => i16 258",
    );
}

#[test]
fn mve_gathers_extend_zero_and_write_back() {
    check_values(
        "e-p:32:32",
        "%v = call <4 x i32> @llvm.arm.mve.vldr.gather.offset.v4i32.p0.v4i32(ptr @numbers, <4 x i32> splat (i32 2), i32 16, i32 1, i32 0); extractelement <4 x i32> %v, i32 0 => i32 -20
         %v = call <4 x i32> @llvm.arm.mve.vldr.gather.offset.v4i32.p0.v4i32(ptr @numbers, <4 x i32> splat (i32 4), i32 8, i32 0, i32 1); extractelement <4 x i32> %v, i32 0 => i32 236
         %v = call <4 x i32> @llvm.arm.mve.vldr.gather.offset.predicated.v4i32.p0.v4i32.v4i1(ptr @numbers, <4 x i32> <i32 3, i32 99, i32 poison, i32 0>, i32 32, i32 2, i32 0, <4 x i1> <i1 1, i1 0, i1 0, i1 1>); call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v) => i32 50
         %w = call {<4 x i32>, <4 x ptr>} @llvm.arm.mve.vldr.gather.base.wb.v4i32.v4p0(<4 x ptr> splat (ptr @other), i32 -4); %b = extractvalue {<4 x i32>, <4 x ptr>} %w, 1; %p = extractelement <4 x ptr> %b, i32 3; load i32, ptr %p => i32 -20
         %b = ptrtoint <4 x ptr> splat (ptr @numbers) to <4 x i32>; %n = call <4 x i32> @llvm.arm.mve.vstr.scatter.base.wb.v4i32.v4i32(<4 x i32> %b, i32 4, <4 x i32> <i32 1, i32 2, i32 3, i32 4>); %v = call <4 x i32> @llvm.arm.mve.vldr.gather.base.v4i32.v4i32(<4 x i32> %n, i32 0); extractelement <4 x i32> %v, i32 0 => i32 4",
    );
}

#[test]
fn undefined_behaviour_is_named_with_its_place() {
    let table = "
        udiv i8 1, 0 => division by zero
        urem i8 1, undef => division by zero
        udiv <2 x i8> zeroinitializer, <i8 1, i8 poison> => the divisor is poison
        srem i8 -128, -1 => a signed division overflows
        unreachable; never: => `unreachable` is reached
        ret i32 poison; never: => the exit status is poison
        load i8, ptr null => reading through a null pointer
        store i8 0, ptr poison => writing through a poison pointer
        store i32 0, ptr @fixed => writing to the constant @fixed
        load i64, ptr getelementptr (i8, ptr @numbers, i64 12), align 4 => reading 8 bytes at offset 12 of @numbers
        load i32, ptr @numbers, align 8 => aligned to 4, not 8
        %a = alloca i8; %b = alloca i8; %p = getelementptr i8, ptr %a, i64 128; load i8, ptr %p => out of bounds
        %p = call ptr @dangling(); load i32, ptr %p => a stack object that no longer exists
        %p = alloca i8; store i8 0, ptr %p; call void @llvm.lifetime.start.p0(ptr %p) => outside its lifetime
        %s = call ptr @llvm.stacksave.p0(); %p = alloca i8; call void @llvm.stackrestore.p0(ptr %s); load i8, ptr %p => no longer exists
        %p = call ptr @malloc(i64 1); call void @free(ptr %p); load i8, ptr %p => reading memory that was freed
        %p = call ptr @malloc(i64 1); call void @free(ptr %p); call void @free(ptr %p) => freeing memory that was freed
        call void @free(ptr @numbers) => not on the heap
        call void @llvm.memcpy.p0.p0.i64(ptr @numbers, ptr @other, i64 8, i1 false); %p = getelementptr i8, ptr @numbers, i64 1; call void @llvm.memcpy.p0.p0.i64(ptr @numbers, ptr %p, i64 2, i1 false) => overlap
        call void @llvm.assume(i1 false) => an assumption is false
        call i32 @same(i32 noundef undef) => argument 1, which is `noundef`, is undef
        call void @free(ptr nonnull noundef null) => breaks its promise of `nonnull`
        call fastcc i32 @same(i32 0) => different calling conventions
        call void @writes(ptr @numbers) => promised not to write memory
        call void null() => calling a null pointer";
    for line in table.trim().lines() {
        let (body, cause) = line.split_once(" => ").unwrap();
        let ran = run("e", body);
        let is_named = ran.stderr.starts_with("<stdin>:")
            && ran.stderr.lines().next().unwrap().contains(cause);
        assert!(ran.status == Some(70) && is_named, "{line}\n{ran:?}");
    }
}

/// Runs `body` as `@main`, beside a destructor that prints `d` and some weak symbols.
fn run_linked(triple: &str, body: &str) -> Ran {
    let text = format!(
        r#"target triple = "{triple}"
        @llvm.global_dtors = appending global [1 x {{i32, ptr, ptr}}] [{{i32, ptr, ptr}} {{i32 1, ptr @last, ptr null}}]
        @absent = extern_weak global i32
        @table = constant [2 x ptr] [ptr @hook, ptr @absent]
        declare extern_weak void @hook()
        declare extern_weak i32 @putchar(i32)
        declare i32 @printf(ptr, ...)
        declare void @exit(i32)
        declare void @_exit(i32)
        declare void @_Exit(i32)
        declare void @quick_exit(i32)
        declare void @abort()
        define void @last() {{
          call i32 @putchar(i32 100)
          ret void
        }}
        define i32 @main() {{
          {}
          ret i32 0
        }}"#,
        body.replace(';', "\n")
    );
    phiral(&["run", "-x", "ll", "-"], text)
}

#[test]
fn only_an_orderly_end_runs_destructors() {
    for (call, status, printed) in [
        ("exit(i32 3)", 3, "d"),
        ("_exit(i32 3)", 3, ""),
        ("_Exit(i32 4)", 4, ""),
        ("quick_exit(i32 5)", 5, ""),
        ("abort()", 134, ""),
        ("llvm.trap()", 134, ""),
    ] {
        let ran = run_linked("", &format!("call void @{call}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(status), printed), "{call}");
    }
}

#[test]
fn a_weak_symbol_is_null_unless_the_library_has_it() {
    let test = "%null = icmp eq ptr %p, null; %n = zext i1 %null to i32; ret i32 %n; end:";
    for (pointer, is_null) in [
        ("freeze ptr @hook", true),
        ("freeze ptr @absent", true),
        ("load ptr, ptr @table", true),
        ("freeze ptr @putchar", false),
    ] {
        let ran = run_linked("", &format!("%p = {pointer}; {test}"));
        assert_eq!(ran.status, Some(is_null.into()), "{pointer}\n{ran:?}");
    }
    for access in ["call void @hook()", "load i32, ptr @absent"] {
        assert!(run_linked("", access).failed(70).contains("a null pointer"), "{access}");
    }
}

#[test]
fn a_length_modifier_is_obeyed_or_refused() {
    let print = |triple: &str, format: &str| {
        let text = format!("[{} x i8] c\"{format}\\00\"", format.len() + 1);
        let call = "call i32 (ptr, ...) @printf(ptr %f, i64 4294967295)";
        run_linked(triple, &format!("%f = alloca i128; store {text}, ptr %f; {call}"))
    };
    assert_eq!(print("x86_64-linux-gnu", "%ld").ok(), "4294967295d");
    assert_eq!(print("x86_64-pc-windows-msvc", "%ld").ok(), "-1d");
    for format in ["%ls", "%lc", "%Lf", "%llf", "%hs", "%lp", "%hld"] {
        assert!(print("", format).failed(1).contains(&format!("the format `{format}`")));
    }
}

#[test]
fn random_programs_are_free_of_undefined_behaviour() {
    for seed in 0..5 {
        let output = phiral(&["run", "-x", "ll", "-"], module(seed, &Recipe::program())).ok();
        assert!(output.lines().count() >= 3 * Recipe::program().functions, "seed {seed}");
    }
}

#[test]
#[ignore = "needs lli-22"]
fn random_programs_print_what_they_print_under_lli() {
    let seeds = std::env::var("SEEDS").map_or(30, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let text = module(seed, &Recipe::program());
        let expected = tool("lli-22", &["-O0"], &text).ok();
        assert!(phiral(&["run", "-x", "ll", "-"], &text).ok() == expected, "seed {seed} differs");
    }
}
