//! Verifiers that stop at the first rule that fails.

use phiral_sdk::{Ir, Op};

/// What a verifier finds.
pub(crate) type Checked = Result<(), String>;

/// Returns an error with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use ensure;

/// Reports what `rules` finds, at `op`.
pub(crate) fn check(ir: &Ir, op: impl Into<Op>, rules: impl FnOnce() -> Checked) {
    if let Err(message) = rules() {
        let op = op.into();
        ir.error(op, format_args!("`{}`: {message}", ir.op_name(op)));
    }
}
