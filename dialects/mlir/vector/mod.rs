//! The `vector` dialect.

mod arithmetic;
mod interfaces;
mod masks;
mod memory;
mod parts;
mod shapes;
mod syntax;
mod transfer;
mod types;

use phiral_sdk::interfaces::MemoryEffects;
use phiral_sdk::syntax::Completion;
use phiral_sdk::{Attachment, Dialect, Ir, Methods};

use crate::common::{check, ensure};

phiral_sdk::include_dialect!("vector");

const ACCESS: &Methods<dyn MemoryEffects> = &Methods::<dyn MemoryEffects>::of(&interfaces::Access);

/// The dialect with its interfaces, for an executable to register.
pub const VECTOR: Dialect = DIALECT.traits(interfaces::traits).interfaces(&[
    Attachment::new("vector.gather", ACCESS),
    Attachment::new("vector.scatter", ACCESS),
    Attachment::new("vector.transfer_read", ACCESS),
    Attachment::new("vector.transfer_write", ACCESS),
    Attachment::new("vector.mask", &Methods::<dyn Completion>::of(&syntax::YieldMasked)),
]);

fn verify_print(ir: &Ir, op: PrintOp) {
    check(ir, op, || {
        let is_alone = op.source(ir).is_none() && op.punctuation(ir) == Punctuation::Newline;
        ensure!(
            op.string_literal(ir).is_none() || is_alone,
            "a text is printed without a value and without punctuation"
        );
        Ok(())
    });
}
