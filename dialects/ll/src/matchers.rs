//! [Matchers](phiral_sdk::matchers) for instructions.
//!
//! ```
//! use phiral_ll::matchers::*;
//!
//! fn is_long_xor(ir: &phiral_sdk::Ir, value: phiral_sdk::Value) -> bool {
//!     let [x, y] = &Var::many();
//!     xor(or(x, y), and(x, y)).matches(ir, value)
//! }
//! ```

pub use phiral_sdk::matchers::{Matcher, Operands, Var, any, constant, from_fn, op};

use crate::prelude::*;

macro_rules! instructions {
    ($operands:tt: $($function:ident $opcode:ident)*) => {$(instructions!(@ $operands $function $opcode);)*};
    (@ ($($operand:ident),*) $function:ident $opcode:ident) => {
        #[doc = concat!("The instruction `", stringify!($function), "`, with any flags.")]
        pub fn $function($($operand: impl Matcher),*) -> impl Matcher {
            op(Opcode::$opcode, ($($operand,)*))
        }
    };
}

instructions! { (source):
    trunc Trunc zext ZExt sext SExt bitcast BitCast ptrtoint PtrToInt inttoptr IntToPtr
    fneg FNeg freeze Freeze
}
instructions! { (lhs, rhs):
    add Add sub Sub mul Mul udiv UDiv sdiv SDiv urem URem srem SRem
    shl Shl lshr LShr ashr AShr and And or Or xor Xor fadd FAdd fsub FSub fmul FMul fdiv FDiv
}
instructions! { (condition, if_true, if_false): select Select }

/// A constant integer, or a splat of one, that is `wanted`, wrapped to its width.
pub fn int(wanted: i64) -> impl Matcher {
    any().when(move |ir, value| {
        let ty = ir.type_of(value);
        ty.scalar().int_width().is_some()
            && ir.constant_of(value) == Some(Constant::int(ty, wanted))
    })
}

/// `xor value, -1`.
pub fn not(value: impl Matcher) -> impl Matcher {
    xor(value, int(-1))
}

/// `sub 0, value`.
pub fn neg(value: impl Matcher) -> impl Matcher {
    sub(int(0), value)
}

/// An instruction that has at least these flags, as in `flagged(Flags::NSW, add(x, y))`.
pub fn flagged(flags: Flags, instruction: impl Matcher) -> impl Matcher {
    instruction
        .when(move |ir, value| ir.defining_op(value).is_some_and(|it| ir.flags(it).contains(flags)))
}

/// An `icmp` that asks this, also if it is written the other way round.
pub fn icmp(predicate: IntPredicate, lhs: impl Matcher, rhs: impl Matcher) -> impl Matcher {
    let operands = (lhs, rhs);
    from_fn(move |ir, value, rest| {
        let Some(compare) = ir.producer::<ICmpOp>(value) else { return false };
        let (found, lhs, rhs) = (compare.predicate(ir), compare.lhs(ir), compare.rhs(ir));
        found == predicate && operands.search_each(ir, &[lhs, rhs], rest)
            || found.swapped() == predicate && operands.search_each(ir, &[rhs, lhs], rest)
    })
}

/// A call of the intrinsic `base`, such as `umax`, with a tuple of arguments in this order.
pub fn intrinsic(base: &'static str, arguments: impl Operands) -> impl Matcher {
    from_fn(move |ir, value, rest| {
        let call = ir.producer::<CallOp>(value).filter(|call| call.is_intrinsic(ir, base));
        call.is_some_and(|call| arguments.search_each(ir, call.arguments(ir), rest))
    })
}
