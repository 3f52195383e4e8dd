//! Large constants and types.

use crate::each;

fn constant(name: &str, n: usize) -> String {
    let rest = each(n - 1, |i| format!(", {}", i % 1000));
    format!("  %{name} = arith.constant dense<[7{rest}]> : tensor<{n}xi32>\n")
}

/// The sum of two equal constants of N elements.
pub(crate) fn dense(n: usize) -> String {
    format!(
        "func.func @f() -> tensor<{n}xi32> {{
{}{}  %sum = arith.addi %a, %b : tensor<{n}xi32>
  return %sum : tensor<{n}xi32>
}}\n",
        constant("a", n),
        constant("b", n)
    )
}

/// Each element of such a constant, taken alone.
pub(crate) fn dense_extracts(n: usize) -> String {
    let extract = |i: usize| {
        format!(
            "  %c{i} = arith.constant {i} : index
  %e{i} = tensor.extract %all[%c{i}] : tensor<{n}xi32>
  %v{} = arith.muli %v{i}, %e{i} : i32\n",
            i + 1
        )
    };
    let (all, extracts) = (constant("all", n), each(n, extract));
    format!("func.func @f(%v0: i32) -> i32 {{\n{all}{extracts}  return %v{n} : i32\n}}\n")
}

/// A vector of N lanes that is set lane by lane, from the last.
pub(crate) fn lanes(n: usize) -> String {
    let ty = format!("<{n} x i16>");
    let set = |i: usize| {
        let before = if i == 0 { "zeroinitializer".to_owned() } else { format!("%v{i}") };
        format!("  %v{} = insertelement {ty} {before}, i16 {}, i64 {}\n", i + 1, i % 99, n - 1 - i)
    };
    format!("define {ty} @f() {{\n{}  ret {ty} %v{n}\n}}\n", each(n, set))
}

/// A program that writes and reads each of the N fields of a struct.
pub(crate) fn fields(n: usize) -> String {
    let touch = |i: usize| {
        format!(
            "  %p{i} = getelementptr %record, ptr @record, i32 0, i32 {i}
  store i16 5, ptr %p{i}
  %v{i} = load i16, ptr %p{i}\n"
        )
    };
    format!(
        "%record = type {{ i16{} }}
@record = global %record zeroinitializer
define i32 @main() {{
{}  ret i32 0
}}\n",
        each(n, |i| [", i32", ", i16"][i % 2].to_owned()),
        each(n, touch)
    )
}
