//! From the core dialects to `ll`.

mod arithmetic;
mod c_interface;
mod control;
mod debug;
mod fitness;
mod functions;
mod libc;
mod math;
mod memory;
mod types;
mod views;

use phiral_mlir::memref::CopyOp;
use phiral_sdk::{Conversion, Ir, lower_dialects};

use crate::expansions::{is_block_copy, strided_copy};
pub use types::converted_types;

/// The dialects whose ops become `ll` in one step.
const DIRECT: [&str; 8] = ["func", "arith", "math", "index", "ub", "cf", "memref", "vector"];

/// How far [`to_ll`] goes.
#[derive(Clone, Copy)]
pub struct Goal {
    /// Whether an op that has no lowering is an error. If not it stays, with casts around it.
    pub is_complete: bool,
    /// Whether the places of ops become debug lines.
    pub has_debug_lines: bool,
}

/// In a module pass: lowers the core dialects, and all that offer their lowering, to `ll`.
pub fn to_ll(ir: &mut Ir, goal: Goal) {
    if !lower_dialects(ir, |_, _| true) || !fitness::all_fit(ir, goal.is_complete) {
        return;
    }
    c_interface::add_wrappers(ir);
    let structure = crate::scf(crate::affine(Conversion::new()))
        .illegal_if(|ir, op: CopyOp| !is_block_copy(&ir.types_of(ir.operands(op.into()))))
        .with(strided_copy);
    if !memory::structured(structure).apply_to_module(ir) {
        return;
    }
    let library = libc::Library::default();
    let conversion = DIRECT.into_iter().fold(Conversion::new(), Conversion::illegal_dialect);
    let conversion = conversion.expand_types(converted_types).convert_signatures();
    let conversion = arithmetic::patterns(math::patterns(views::patterns(conversion), &library));
    let conversion =
        functions::patterns(control::patterns(memory::patterns(conversion, &library), &library));
    if conversion.apply_to_module(ir) {
        debug::finish(ir, goal);
    }
}
