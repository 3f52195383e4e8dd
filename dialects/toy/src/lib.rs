//! The `toy` dialect: integers, functions, and structured `if` and `for`.

mod fold;
mod func;
mod semantics;
mod verify;

use phiral_sdk::semantics::SemanticsTable;
use phiral_sdk::{Dialect, Type};

use grammar::Rule;

mod grammar {
    phiral_sdk::include_grammar!("toy");
}

// ANCHOR: dialect
/// The dialect, for an executable or a thin library to register.
pub const DIALECT: Dialect = Dialect::new("toy", "Integers, functions, `if` and `for`", OPS)
    .terms(TERMS)
    .implements(&SemanticsTable::of::<semantics::Toy>());

phiral_sdk::define_terms! {
    pub const TERMS;

    /// True or false.
    Type Bool = "toy.bool" {}
}

fn is_i32_or_i64(ty: Type) -> bool {
    matches!(ty.int_width(), Some(32 | 64))
}
// ANCHOR_END: dialect

phiral_sdk::define_ops! {
    pub const OPS;

    /// A number.
    ConstantOp = "toy.constant" {
        results(result: is_i32_or_i64) attributes(value) traits(SPECULATABLE)
        syntax(Rule::constant) verify(verify::constant)
    }

    // ANCHOR: add
    /// Adds two numbers, wrapping around.
    AddOp = "toy.add" {
        operands(lhs, rhs) results(sum: is_i32_or_i64) traits(SPECULATABLE, COMMUTATIVE)
        same_type(lhs, rhs, sum) syntax(Rule::binary) fold(fold::add)
    }
    // ANCHOR_END: add

    /// Subtracts one number from another, wrapping around.
    SubOp = "toy.sub" {
        operands(lhs, rhs) results(difference: is_i32_or_i64) traits(SPECULATABLE)
        same_type(lhs, rhs, difference) syntax(Rule::binary) fold(fold::sub)
    }

    /// Multiplies two numbers, wrapping around.
    MulOp = "toy.mul" {
        operands(lhs, rhs) results(product: is_i32_or_i64) traits(SPECULATABLE, COMMUTATIVE)
        same_type(lhs, rhs, product) syntax(Rule::binary) fold(fold::mul)
    }

    /// Whether one signed number is less than another.
    LessOp = "toy.less" {
        operands(lhs: is_i32_or_i64, rhs) results(answer: Bool::is) traits(SPECULATABLE)
        same_type(lhs, rhs) syntax(Rule::binary)
    }

    /// Prints a number on a line of its own.
    PrintOp = "toy.print" { operands(number: is_i32_or_i64) syntax(Rule::operands) }

    // ANCHOR: control
    /// Runs one of two regions, and gives what that yields. Without results, the second may be empty.
    IfOp = "toy.if" {
        operands(condition: Bool::is) results(; outputs) regions(then, otherwise)
        syntax(Rule::if_else) verify(verify::if_else)
    }

    /// Runs its region for each number from `lower` up to but excluding `upper`. The region takes that
    /// number and the carried values, and yields the next carried values.
    ForOp = "toy.for" {
        operands(lower: is_i32_or_i64, upper; initial) results(; outputs) regions(body)
        same_type(lower, upper) syntax(Rule::for_loop) verify(verify::for_loop)
    }

    /// Ends a region of a `toy.if` or a `toy.for`.
    YieldOp = "toy.yield" { operands(; values) traits(TERMINATOR) syntax(Rule::operands) }
    // ANCHOR_END: control

    /// A function, with at most one result.
    FuncOp = "toy.func" {
        attributes(sym_name, function_type) regions(body) traits(FUNCTION)
        syntax(Rule::func, func::read, func::write) verify(verify::func)
    }

    /// Calls a function.
    CallOp = "toy.call" {
        operands(; arguments) results(; outputs) attributes(callee)
        syntax(Rule::call) verify(verify::call)
    }

    /// Ends a function.
    ReturnOp = "toy.return" { operands(; values) traits(TERMINATOR) syntax(Rule::operands) }
}

/// `number` cut to the width of `ty`, with its sign.
fn wrapped(number: i64, ty: Type) -> i64 {
    if ty.int_width() == Some(32) { (number as i32).into() } else { number }
}
