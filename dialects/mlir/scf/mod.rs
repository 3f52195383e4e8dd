//! The `scf` dialect.

mod conditions;
mod edges;
mod grids;
mod loops;
mod regions;
mod syntax;
mod trips;
mod verify;

use phiral_sdk::interfaces::{Canonicalize, Jumps, LoopLike, RegionBranch};
use phiral_sdk::{Attachment, Dialect, Ir, Methods, Op};

phiral_sdk::include_dialect!("scf");

/// The dialect with its interfaces, for an executable to register.
pub const SCF: Dialect = DIALECT.interfaces(&[
    Attachment::new("scf", &Methods::<dyn RegionBranch>::of(&edges::Edges)),
    Attachment::new("scf", &Methods::<dyn Canonicalize>::of(&Patterns)),
    Attachment::new("scf.for", &Methods::<dyn LoopLike>::of(&trips::Counted)),
    Attachment::new("scf.execute_region", &Methods::<dyn Jumps>::of(&crate::cf::Jump)),
    crate::meaning::attachment("scf"),
]);

struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        let outcome = if let Some(op) = ir.view(op) {
            conditions::simplify(ir, op)
        } else if let Some(op) = ir.view(op) {
            loops::simplify_for(ir, op)
        } else if let Some(op) = ir.view(op) {
            loops::simplify_while(ir, op)
        } else if let Some(op) = ir.view(op) {
            grids::simplify_parallel(ir, op)
        } else {
            ir.view(op).and_then(|op| grids::simplify_forall(ir, op))
        };
        outcome.is_some()
    }
}
