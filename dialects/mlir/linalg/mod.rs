//! The `linalg` dialect.

mod body;
mod composite;
mod formulas;
mod interfaces;
mod maps;
mod named;
mod operands;
mod products;
mod relayout;
mod syntax;
mod verify;

use phiral_sdk::interfaces::MemoryEffects;
use phiral_sdk::syntax::Completion;
use phiral_sdk::{Attachment, Dialect, Methods};

phiral_sdk::include_dialect!("linalg");

/// The dialect with its interfaces, for an executable to register.
pub const LINALG: Dialect = DIALECT.traits(interfaces::traits).interfaces(&[
    Attachment::new("linalg", &Methods::<dyn MemoryEffects>::of(&interfaces::Access)),
    Attachment::new("linalg", &Methods::<dyn Completion>::of(&syntax::AddImplied)),
]);
