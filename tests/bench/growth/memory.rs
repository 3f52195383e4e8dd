//! Many loads and stores.

use crate::each;

fn in_a_loop(before: &str, body: &str) -> String {
    format!(
        "define void @f(ptr noalias %in, ptr noalias %out, i32 %n) {{
entry:
{before}  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
{body}  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}\n"
    )
}

/// A loop of one block that copies N elements, and then reads each again.
pub(crate) fn accesses(n: usize) -> String {
    let copy = |i: usize| {
        format!(
            "  %p{i} = getelementptr i32, ptr %in, i64 {i}
  %q{i} = getelementptr i32, ptr %out, i64 {i}
  %v{i} = load i32, ptr %p{i}
  store i32 %v{i}, ptr %q{i}\n"
        )
    };
    let again = |i: usize| format!("  %w{i} = load i32, ptr %p{i}\n  store i32 %w{i}, ptr %out\n");
    in_a_loop("", &(each(n, copy) + &each(n, again)))
}

/// A loop of one block that adds to each of N locals.
pub(crate) fn slots(n: usize) -> String {
    let slot = |i: usize| format!("  %s{i} = alloca i32\n  store i32 0, ptr %s{i}\n");
    let add = |i: usize| {
        format!(
            "  %v{i} = load i32, ptr %s{i}
  %w{i} = add i32 %v{i}, %i
  store i32 %w{i}, ptr %s{i}\n"
        )
    };
    in_a_loop(&each(n, slot), &each(n, add))
}

/// An `scf.for` that copies N elements between two buffers.
pub(crate) fn memrefs(n: usize) -> String {
    let copy = |i: usize| {
        format!(
            "    %c{i} = arith.constant {i} : index
    %v{i} = memref.load %in[%c{i}] : memref<{n}xi32>
    memref.store %v{i}, %out[%c{i}] : memref<{n}xi32>\n"
        )
    };
    format!(
        "func.func @f(%in: memref<{n}xi32>, %from: index, %to: index, %step: index) {{
  %out = memref.alloc() : memref<{n}xi32>
  scf.for %i = %from to %to step %step {{
{}  }}
  return
}}\n",
        each(n, copy)
    )
}

/// N loops in a row, which each add a value in memory to another.
pub(crate) fn updating_loops(n: usize) -> String {
    let one = |i: usize| {
        format!(
            "  br label %loop{i}
loop{i}:
  %i{i} = phi i32 [ 0, %before{i} ], [ %next{i}, %loop{i} ]
  %step{i} = load i32, ptr %in
  %old{i} = load i32, ptr %out
  %new{i} = add i32 %old{i}, %step{i}
  store i32 %new{i}, ptr %out
  %next{i} = add i32 %i{i}, 1
  %more{i} = icmp slt i32 %next{i}, %n
  br i1 %more{i}, label %loop{i}, label %before{after}
before{after}:\n",
            after = i + 1
        )
    };
    let loops = each(n, one);
    format!(
        "define void @f(ptr noalias %in, ptr noalias %out, i32 %n) {{\nbefore0:\n{loops}  ret void\n}}\n"
    )
}

/// A value that is handed down through N locals, from the last declared to the first.
pub(crate) fn copied_slots(n: usize) -> String {
    let hand_on = |i: usize| {
        format!(
            "  %v{i} = load i32, ptr %s{}\n  store volatile i32 %v{i}, ptr %out
  store i32 %v{i}, ptr %s{}\n",
            n - i,
            n - i - 1
        )
    };
    format!(
        "define void @f(i32 %x, ptr %out) {{\n{}  store i32 %x, ptr %s{n}\n{}  ret void\n}}\n",
        each(n + 1, |i| format!("  %s{i} = alloca i32\n")),
        each(n, hand_on)
    )
}
