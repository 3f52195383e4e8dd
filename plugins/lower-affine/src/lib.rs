//! `lower-affine`: loops, conditions and accesses of `affine` become those of `scf` and `memref`.
//!
//! ```text
//! affine.load %m[%i + 1]   =>   %j = arith.addi %i, %c1;  memref.load %m[%j]
//! ```

use phiral_sdk::{Conversion, Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_containers("lower-affine", "Lowers `affine` to `scf`, `arith` and `memref`", run)
        .required()
);

fn run(ir: &mut Ir, root: Op) {
    phiral_mlir_lowering::affine(Conversion::new()).apply(ir, root);
}
