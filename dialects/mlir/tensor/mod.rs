//! The `tensor` dialect.

mod fold;
mod patterns;
mod verify;

use phiral_sdk::interfaces::{Canonicalize, Constants};
use phiral_sdk::{Attachment, Dialect, Methods};

phiral_sdk::include_dialect!("tensor");

/// The dialect with its interfaces, for an executable to register.
pub const TENSOR: Dialect = DIALECT.interfaces(&[
    Attachment::new("tensor", &Methods::<dyn Constants>::of(&fold::Folds)),
    Attachment::new("tensor", &Methods::<dyn Canonicalize>::of(&patterns::Patterns)),
]);
