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

/// A switch whose N cases each store, and fall through to the next, which so needs an argument.
pub(crate) fn mlir_fall_through(n: usize) -> String {
    let case = |i: usize| {
        format!(
            "^case{i}:
  %v{i} = memref.load %slot[] : memref<i32>
  %w{i} = arith.addi %v{i}, %x : i32
  memref.store %w{i}, %slot[] : memref<i32>
  cf.br ^case{}\n",
            i + 1
        )
    };
    format!(
        "func.func @f(%x: i32) -> i32 {{
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.switch %x : i32, [
    default: ^case{n}{}
  ]
{}^case{n}:
  %sum = memref.load %slot[] : memref<i32>
  return %sum : i32
}}\n",
        each(n, |i| format!(",\n    {i}: ^case{i}")),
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

/// N neighbours with one condition, each of which reads the result of the one before.
pub(crate) fn ifs_in_a_row(n: usize) -> String {
    let step = |i: usize| {
        format!(
            "  %k{i} = arith.constant {i} : i32
  %v{} = scf.if %c -> i32 {{
    memref.store %k{i}, %m[] : memref<i32>
    %w = arith.muli %v{i}, %v0 : i32
    scf.yield %w : i32
  }} else {{
    scf.yield %v{i} : i32
  }}\n",
            i + 1
        )
    };
    format!(
        "func.func @f(%v0: i32, %c: i1, %m: memref<i32>) -> i32 {{\n{}  return %v{n} : i32\n}}\n",
        each(n, step)
    )
}

/// A switch whose N operands turn into constants one after another.
pub(crate) fn folding_operands(n: usize) -> String {
    format!(
        "func.func @f(%x: i32) -> i32 {{
  %k0 = arith.constant 1 : i32
{}  cf.switch %x : i32, [
    default: ^join(%x : i32){}
  ]
^join(%r: i32):
  return %r : i32
}}\n",
        each(n, |i| format!("  %k{} = arith.addi %k{i}, %k0 : i32\n", i + 1)),
        each(n, |i| format!(",\n    {i}: ^join(%k{i} : i32)"))
    )
}

/// One loop with N counters, each of which is read after it.
pub(crate) fn counters(n: usize) -> String {
    format!(
        "declare void @use(i32)
define void @f(i32 %end) {{
entry:
  br label %loop
loop:
{}{}  %more = icmp slt i32 %next0, %end
  br i1 %more, label %loop, label %done
done:
{}  ret void
}}\n",
        each(n, |i| format!("  %i{i} = phi i32 [ {}, %entry ], [ %next{i}, %loop ]\n", i % 50)),
        each(n, |i| format!("  %next{i} = add nsw i32 %i{i}, 1\n  call void @use(i32 %i{i})\n")),
        each(n, |i| format!("  call void @use(i32 %next{i})\n"))
    )
}

/// N functions that each give the address of one block of another, and a program that calls them.
pub(crate) fn block_addresses(n: usize) -> String {
    let giver =
        |i: usize| format!("define ptr @to{i}() {{\n  ret ptr blockaddress(@f, %b{i})\n}}\n");
    format!(
        "define i32 @f(ptr %to) {{
  indirectbr ptr %to, [ label %last{} ]
{}last:
  ret i32 1
}}
{}define i32 @main() {{
{}  %status = call i32 @f(ptr %to0)
  ret i32 %status
}}\n",
        each(n, |i| format!(", label %b{i}")),
        each(n, |i| format!("b{i}:\n  ret i32 0\n")),
        each(n, giver),
        each(n, |i| format!("  %to{i} = call ptr @to{i}()\n"))
    )
}
