//! `convert-scf-to-cf`: structured loops and conditions become blocks and branches.
//!
//! ```text
//! scf.if %c { .. }   =>   cf.cond_br %c, ^if.then, ^if.end
//! ```

use phiral_sdk::{Conversion, Ir, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions("convert-scf-to-cf", "Lowers `scf` to `cf`", run).required()
);

fn run(ir: &mut Ir, function: Op) {
    phiral_mlir_lowering::scf(Conversion::new()).apply(ir, function);
}
