//! The `linalg` dialect.

mod composite;
mod interfaces;
mod maps;
mod named;
mod operands;
mod payload;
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
    Attachment::new("linalg.map", &Methods::<dyn Completion>::of(&payload::AddBody)),
    Attachment::new("linalg.reduce", &Methods::<dyn Completion>::of(&payload::AddBody)),
    Attachment::new("linalg.elementwise", &Methods::<dyn Completion>::of(&syntax::AddMaps)),
    Attachment::new("linalg.matmul", &Methods::<dyn Completion>::of(&syntax::AddMaps)),
    Attachment::new("linalg.batch_matmul", &Methods::<dyn Completion>::of(&syntax::AddMaps)),
    Attachment::new("linalg.batch_reduce_matmul", &Methods::<dyn Completion>::of(&syntax::AddMaps)),
]);
