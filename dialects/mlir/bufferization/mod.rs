//! The `bufferization` dialect.

mod attributes;
mod interfaces;
mod verify;

use phiral_sdk::interfaces::{Canonicalize, MemoryEffects};
use phiral_sdk::{Attachment, Attr, Dialect, DialectAttributes, Methods, Type};

phiral_sdk::include_dialect!("bufferization");

/// The dialect with its interfaces, for an executable to register.
pub const BUFFERIZATION: Dialect = DIALECT.interfaces(&[
    Attachment::new("bufferization", &Methods::<dyn Canonicalize>::of(&interfaces::Patterns)),
    Attachment::new("bufferization", &Methods::<dyn DialectAttributes>::of(&attributes::Hints)),
    Attachment::new(
        "bufferization.materialize_in_destination",
        &Methods::<dyn MemoryEffects>::of(&interfaces::Materialization),
    ),
]);

/// An `i1` for each of a list of types.
fn truths(arguments: &[Attr]) -> Option<Attr> {
    Some(Attr::list(&vec![Type::int(1).into(); arguments.first()?.items().len()]))
}
