//! Wide switches, and many loops.

use crate::each;

fn cases(n: usize) -> String {
    each(n, |i| format!("    i32 {i}, label %case{i}\n"))
}

/// A program that takes each of the N cases of a switch once. They meet in one phi.
pub(crate) fn switch(n: usize) -> String {
    let case = |i: usize| {
        format!(
            "case{i}:\n  %v{i} = load i32, ptr @step\n  %w{i} = add i32 %i, %v{i}\n  br label %latch\n"
        )
    };
    format!(
        "@step = global i32 1
define i32 @main() {{
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %i, label %other [
{}  ]
{}other:
  br label %latch
latch:
  %next = phi i32 [ -1, %other ]{}
  %more = icmp sge i32 %next, 0
  br i1 %more, label %head, label %done
done:
  ret i32 0
}}\n",
        cases(n),
        each(n, case),
        each(n, |i| format!(", [ %w{i}, %case{i} ]"))
    )
}

/// A switch whose N edges each pass a value to a block that only passes it on.
pub(crate) fn mlir_switch(n: usize) -> String {
    let case = |i: usize| {
        let store =
            if i.is_multiple_of(2) { "  memref.store %y, %slot[] : memref<i32>\n" } else { "" };
        format!("^case{i}(%v{i}: i32):\n{store}  cf.br ^join(%v{i} : i32)\n")
    };
    format!(
        "func.func @f(%x: i32, %y: i32) -> (i32, i32) {{
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.switch %x : i32, [
    default: ^join(%x : i32){}
  ]
{}^join(%r: i32):
  %s = memref.load %slot[] : memref<i32>
  return %r, %s : i32, i32
}}\n",
        each(n, |i| format!(",\n    {i}: ^case{i}(%y : i32)")),
        each(n, case)
    )
}

/// An interpreter's loop before `mem2reg`: each of N cases has a local of its own.
pub(crate) fn interpreter(n: usize) -> String {
    let case = |i: usize| {
        format!(
            "case{i}:
  store i32 {i}, ptr %s{i}
  br i1 %flag, label %set{i}, label %use{i}
set{i}:
  store i32 %op, ptr %s{i}
  br label %use{i}
use{i}:
  %v{i} = load i32, ptr %s{i}
  store i32 %v{i}, ptr %code
  br i1 %flag, label %head, label %done\n"
        )
    };
    format!(
        "define void @f(ptr %code, i1 %flag) {{
{}  br label %head
head:
  %op = load i32, ptr %code
  switch i32 %op, label %done [
{}  ]
{}done:
  ret void
}}\n",
        each(n, |i| format!("  %s{i} = alloca i32\n")),
        cases(n),
        each(n, case)
    )
}

/// A program that jumps to each of N unnamed blocks, whose addresses are in globals.
pub(crate) fn labels(n: usize) -> String {
    format!(
        "{}@to{end} = global ptr blockaddress(@main, %{end})
define i32 @main() {{
  br label %jump
{}{end}:
  ret i32 0
jump:
  %from = phi ptr [ @to1, %0 ]{}
  %to = load ptr, ptr %from
  indirectbr ptr %to, [ {}label %{end} ]
}}\n",
        each(n, |i| format!("@to{0} = global ptr blockaddress(@main, %{0})\n", i + 1)),
        each(n, |i| format!("{}:\n  br label %jump\n", i + 1)),
        each(n, |i| format!(", [ @to{}, %{} ]", i + 2, i + 1)),
        each(n, |i| format!("label %{}, ", i + 1)),
        end = n + 1
    )
}

/// N loops in a row, whose counters each start where the last one ended.
pub(crate) fn relay(n: usize) -> String {
    let leg = |i: usize| {
        format!(
            "loop{now}:
  %i{now} = phi i32 [ %next{i}, %loop{i} ], [ %next{now}, %loop{now} ]
  %next{now} = add nsw i32 %i{now}, 1
  %more{now} = icmp slt i32 %next{now}, %n
  br i1 %more{now}, label %loop{now}, label %loop{after}\n",
            now = i + 1,
            after = i + 2
        )
    };
    format!(
        "define i32 @f(i32 %next0, i32 %n) {{\nloop0:\n  br label %loop1\n{}loop{}:\n  ret i32 %next{n}\n}}\n",
        each(n, leg),
        n + 1
    )
}
