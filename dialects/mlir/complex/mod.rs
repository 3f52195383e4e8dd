//! The `complex` dialect.

mod fold;
mod syntax;
mod verify;

use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::interfaces::{Canonicalize, Constants};
use phiral_sdk::{Attachment, Attr, Dialect, Methods, Type};

phiral_sdk::include_dialect!("complex");

/// The dialect with its interfaces, for an executable to register.
pub const COMPLEX: Dialect = DIALECT.fold(fold::fold).interfaces(&[
    Attachment::new("complex", &Methods::<dyn Constants>::of(&fold::Rules)),
    Attachment::new("complex", &Methods::<dyn Canonicalize>::of(&fold::Rules)),
]);

fn part_type(arguments: &[Attr]) -> Option<Type> {
    arguments.first()?.as_type()?.as_complex()
}
