//! Call graphs, and many symbol tables.

use crate::each;

/// Adds to what each of `callees` makes of its argument, in turn.
fn caller(name: &str, callees: &[String]) -> String {
    let calls =
        each(callees.len(), |i| format!("  %v{} = call i32 @{}(i32 %v{i})\n", i + 1, callees[i]));
    let last = callees.len();
    format!("define i32 @{name}(i32 %v0) {{\n{calls}  %r = add i32 %v{last}, 3\n  ret i32 %r\n}}\n")
}

/// N internal functions that each call the one before, starting from a constant.
pub(crate) fn chain(n: usize) -> String {
    let links = each(n, |i| caller(&format!("f{}", i + 1), &[format!("f{i}")]));
    (caller("f0", &[]) + &links).replace("define", "define internal")
        + &format!("define i32 @main() {{\n  %r = call i32 @f{n}(i32 1)\n  ret i32 %r\n}}\n")
}

/// One function that calls N others.
pub(crate) fn fan(n: usize) -> String {
    let names: Vec<String> = (0..n).map(|i| format!("f{i}")).collect();
    each(n, |i| caller(&names[i], &[])) + &caller("all", &names)
}

/// N calls in one block, of a function with a local and several blocks.
pub(crate) fn branching_callees(n: usize) -> String {
    let callee = "define i32 @pick(i32 %x) {
  %local = alloca i32
  store i32 %x, ptr %local
  %low = icmp slt i32 %x, 9
  br i1 %low, label %yes, label %no
yes:
  %y = load i32, ptr %local
  ret i32 %y
no:
  ret i32 4
}
";
    callee.to_owned() + &caller("all", &vec!["pick".to_owned(); n])
}

/// N functions that each call the one before twice.
pub(crate) fn doubling(n: usize) -> String {
    caller("f0", &[]) + &each(n, |i| caller(&format!("f{}", i + 1), &vec![format!("f{i}"); 2]))
}

/// N functions that call each other in a ring.
pub(crate) fn cycle(n: usize) -> String {
    each(n, |i| caller(&format!("f{i}"), &[format!("f{}", (i + 1) % n)]))
}

/// As [`chain`].
pub(crate) fn mlir_chain(n: usize) -> String {
    let link = |i: usize| {
        format!(
            "func.func private @f{}(%x: i32) -> i32 {{
  %y = call @f{i}(%x) : (i32) -> i32
  return %y : i32
}}\n",
            i + 1
        )
    };
    format!(
        "func.func private @f0(%x: i32) -> i32 {{
  return %x : i32
}}
{}func.func @main() -> i32 {{
  %one = arith.constant 1 : i32
  %r = call @f{n}(%one) : (i32) -> i32
  return %r : i32
}}\n",
        each(n, link)
    )
}

const NEST: &str = "module @inner {
func.func private @callee() {
  return
}
func.func @caller() {
  call @callee() : () -> ()
  return
}
}
";

/// N modules side by side, with another in each.
pub(crate) fn modules(n: usize) -> String {
    format!("module {{\n{}}}\n", each(n, |i| format!("module @m{i} {{\n{NEST}}}\n")))
}

/// The same, without names.
pub(crate) fn unnamed_modules(n: usize) -> String {
    format!("module {{\n{}}}\n", each(n, |_| format!("module {{\n{NEST}}}\n")))
}
