//! `phiral reduce`.

use std::fs;
use std::process::Command;

use crate::support::{PHIRAL, Ran, library, run};

const LL: &str = "@unused = global i32 0
@limit = global i32 9

define i32 @helper(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define i32 @f(i32 %n, i1 %early) nounwind {
entry:
  %limit = load i32, ptr @limit
  br i1 %early, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = call i32 @helper(i32 %i)
  %rest = srem i32 %square, %n
  %next = add nsw i32 %i, %rest
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}
";

/// How the command ended, and what it left in its output.
fn reduce(name: &str, text: &str, arguments: &[&str]) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let mut command = Command::new(PHIRAL);
    command.current_dir(&folder).args(["reduce", name, "-o", "out"]).args(arguments);
    let ran = run(&mut command, "");
    (ran, fs::read_to_string(folder.path().join("out")).unwrap_or_default())
}

#[test]
fn all_goes_but_what_the_test_needs_whatever_the_threads() {
    for threads in ["-j1", "-j3"] {
        let (ran, left) = reduce("in.ll", LL, &["--test=grep -q '= srem'", threads]);
        ran.ok();
        let wanted = "define void @f() {\nentry:\n  %rest = srem i32 0, 0\n  ret void\n}\n";
        assert_eq!(left, wanted);
    }
}

#[test]
fn a_callee_becomes_a_declaration_and_loses_what_it_does_not_need() {
    let (ran, left) = reduce("in.ll", LL, &["--test=grep -q 'call.*@helper'"]);
    ran.ok();
    let wanted = "declare void @helper()\n\ndefine void @f() {\nentry:\n  call void @helper()\n  ret void\n}\n";
    assert_eq!(left, wanted);
}

#[test]
fn initializers_types_attributes_and_metadata_shrink() {
    let text = r#"%inner = type { i64, i64 }
%outer = type { i32, %inner }
@other = global i32 1
@kept = global %outer { i32 7, %inner { i64 1, i64 2 } }, align 8, !note !0
declare void @g(ptr noundef align 4, i32 signext) nounwind cold
!0 = !{!1, !"wanted", ptr @other}
!1 = !{!"unwanted"}
"#;
    for (pattern, wanted) in [
        ("'kept = global'", "@kept = global i8 0\n"),
        ("'kept.*outer'", "%outer = type opaque\n\n@kept = external global %outer\n"),
        ("'align 4'", "declare void @g(ptr align 4)\n"),
        (r#"'"wanted'"#, "!0 = !{!\"wanted\"}\n"),
    ] {
        let (ran, left) = reduce("in.ll", text, &[&format!("--test=grep -q {pattern}")]);
        ran.ok();
        assert_eq!(left, wanted);
    }
}

#[test]
fn cases_and_unwinding_edges_go() {
    let text = "declare i32 @g()
define void @f(i32 %x) personality ptr @g {
entry:
  %y = invoke i32 @g() to label %next unwind label %pad
next:
  switch i32 %y, label %pad2 [ i32 1, label %one  i32 2, label %two ]
one:
  ret void
two:
  br label %one
pad2:
  unreachable
pad:
  %caught = landingpad i32 cleanup
  ret void
}
";
    let (ran, left) = reduce("in.ll", text, &["--test=grep -q 'switch i32 %y'"]);
    ran.ok();
    let wanted = "define void @f(i32 %y) {\nentry:\n  switch i32 %y, label %pad2 [\n  ]\n";
    assert!(left.starts_with(wanted) && left.lines().count() == 8, "{left}");
}

#[test]
fn values_become_parameters_in_mlir() {
    let text = "func.func private @make() -> memref<2xf32> {
  %m = memref.alloc() : memref<2xf32>
  return %m : memref<2xf32>
}
func.func @f(%unused: i1) -> f32 {
  %m = call @make() : () -> memref<2xf32>
  %i = arith.constant 1 : index
  %v = memref.load %m[%i] : memref<2xf32>
  return %v : f32
}
";
    let (ran, left) = reduce("in.mlir", text, &["--test=grep -q memref.load"]);
    ran.ok();
    let wanted = "func.func @f(%m: memref<2xf32>, %i: index) {\n  %v = memref.load %m[%i] : memref<2xf32>\n  return\n}\n";
    assert_eq!(left, wanted);
}

#[test]
fn regions_dissolve_in_a_dialect_without_undefined_values() {
    let text = "module {
  toy.func @other() {
    toy.return
  }
  toy.func @f(%x: i64) {
    %one = toy.constant 1 : i64
    toy.for %i: i64 = %one to %x {
      %sum = toy.add %i, %one : i64
      %product = toy.mul %sum, %i : i64
      toy.print %product
      toy.yield
    }
    toy.return
  }
}
";
    let (ran, left) = reduce("in.mlir", text, &["--test=grep -q toy.mul"]);
    ran.ok();
    let wanted = "module {\n  toy.func @f(%x: i64) {\n    %product = toy.mul %x, %x : i64\n    toy.return\n  }\n}\n";
    assert_eq!(left, wanted);
}

#[test]
fn machine_ir_keeps_its_properties_and_implicit_operands() {
    let kept = "S_AND_B64 %0, %0, implicit-def dead $scc";
    let text = format!(
        "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    %0:sreg_64 = IMPLICIT_DEF\n    %1:sreg_64 = {kept}\n    S_NOP 0\n...\n"
    );
    let (ran, left) = reduce("in.mir", &text, &["--test=grep -q 'S_AND_B64 %0, %0'"]);
    ran.ok();
    assert!(left.contains(kept) && !left.contains("S_NOP"), "{left}");
    assert!(left.contains("tracksRegLiveness: true"), "{left}");
}

#[test]
fn a_test_must_hold_of_the_input_and_end_in_time() {
    let (ran, left) = reduce("in.ll", LL, &["--test=grep -q absent"]);
    assert!(ran.failed(1).contains("the test must exit with 0 on the input"));
    assert_eq!(left, "");
    let (ran, _) = reduce("in.ll", LL, &["--test=sh -c 'sleep 600'", "--timeout=0.1"]);
    assert!(ran.failed(1).contains("ran out of time"));
    let (ran, _) = reduce("in.ll", LL, &["--test=./missing"]);
    assert!(ran.failed(1).contains("cannot run `./missing`"));
}

#[test]
fn a_crash_is_kept_and_the_pipeline_shrinks() {
    let load = format!("--load-pass-plugin={}", library("phiral-test-faulty"));
    let (ran, left) =
        reduce("in.ll", LL, &[&load, "-passes=mem2reg,function(panic),dce", "--crash"]);
    assert!(ran.stderr.ends_with("the pipeline that still fails: panic\n"), "{}", ran.stderr);
    assert_eq!(left.matches("define").count(), 1, "{left}");
    assert!(left.lines().count() <= 4, "{left}");
    let (ran, _) = reduce("in.ll", LL, &["-passes=dce", "--crash"]);
    assert!(ran.failed(1).contains("the passes do not fail on the input"));
}
