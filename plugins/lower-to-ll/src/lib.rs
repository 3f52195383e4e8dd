//! `lower-to-ll`: the core dialects, and any dialect that offers its lowering, become LLVM IR.
//!
//! ```text
//! %y = arith.addi %x, %c1 : index   =>   %y = add i64 %x, 1, !dbg !DILocation(line: 3, ..)
//! ```

use phiral_mlir_lowering::{Goal, to_ll};
use phiral_sdk::{Ir, Pass};

phiral_sdk::register!(
    Pass::on_module(
        "lower-to-ll",
        "Lowers the core dialects, and any that offers its lowering, to LLVM IR",
        run
    )
    .options(&["no-debug-lines"])
    .required()
);

fn run(ir: &mut Ir) {
    to_ll(ir, Goal { is_complete: true, has_debug_lines: ir.option("no-debug-lines").is_none() });
}
