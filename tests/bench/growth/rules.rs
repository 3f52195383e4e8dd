//! Large sets of rules, and long functions to lower.

use crate::each;

/// N rules for one op, which differ in a constant.
pub(crate) fn many(n: usize) -> String {
    let rule = |i: usize| format!("rule r{i}\n  %r = xor i32 %x, {i}\n  to %r = sub i32 {i}, %x\n");
    format!("dialect ll\n{}", each(n, rule))
}

pub(crate) fn one_function_for_each(n: usize) -> String {
    each(n, |i| format!("define i32 @f{i}(i32 %x) {{\n  %r = xor i32 %x, {i}\n  ret i32 %r\n}}\n"))
}

/// N loops in one block, which each become several blocks.
pub(crate) fn loops_in_a_row(n: usize) -> String {
    let one = |_: usize| {
        "  affine.for %i = 0 to 8 {\n    affine.store %x, %m[%i] : memref<8xi32>\n  }\n".to_owned()
    };
    format!("func.func @f(%m: memref<8xi32>, %x: i32) {{\n{}  return\n}}\n", each(n, one))
}
