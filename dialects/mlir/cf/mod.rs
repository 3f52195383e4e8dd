//! The `cf` dialect.

mod branches;
mod patterns;
mod switch;
mod syntax;
mod verify;

pub(crate) use branches::Jump;
use phiral_sdk::interfaces::{Branch, Canonicalize, Jumps};
use phiral_sdk::{Attachment, Dialect, Methods};

phiral_sdk::include_dialect!("cf");

/// The dialect with its interfaces, for an executable to register.
pub const CF: Dialect = DIALECT.hint_attributes(&["branch_weights"]).interfaces(&[
    Attachment::new("cf", &Methods::<dyn Branch>::of(&branches::Branches)),
    Attachment::new("cf", &Methods::<dyn Jumps>::of(&Jump)),
    Attachment::new("cf", &Methods::<dyn Canonicalize>::of(&patterns::Patterns)),
    crate::meaning::attachment("cf"),
]);
