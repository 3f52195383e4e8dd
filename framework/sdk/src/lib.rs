//! Everything that a phiral pass, dialect or analysis is written against.
//!
//! The IR lives in the host. A plugin holds small handles ([`Op`], [`Value`], [`Block`],
//! [`Region`]) and reads or edits through an [`Ir`]. [`Type`]s, [`Attr`]s, [`Name`]s and
//! [`Symbol`]s are interned for the life of the process and need no context.
//!
//! Bundled and loaded plugins reach the host the same way, through the C table in [`abi`].
//!
//! This crate holds what a plugin declares and registers. The rest comes from the crates beside it.

pub mod abi;
#[doc(hidden)]
pub mod declaration;
#[doc(hidden)]
pub mod digits;
pub mod grammar;
pub mod matchers;
mod register;
mod resources;
pub mod syntax;
mod term_view;
mod view;

/// MLIR's builtin types and attributes: floats, shaped types, constants, affine maps and locations.
///
/// `use phiral_sdk::builtin::*` adds the methods of [`BuiltinType`](builtin::BuiltinType) and
/// [`BuiltinAttr`](builtin::BuiltinAttr) to `Type` and `Attr`, and brings the views that they return.
pub mod builtin {
    #[doc(inline)]
    pub use phiral_builtin_terms::*;

    pub use crate::resources::{Resource, resources_symbol};
}

pub use declaration::{Declaration, DialectAttributes};
#[doc(inline)]
pub use phiral_analysis as dataflow;
#[doc(inline)]
pub use phiral_analysis::memory;
#[doc(inline)]
pub use phiral_rewrite::*;
#[doc(inline)]
pub use phiral_rules as rules;
#[doc(inline)]
pub use phiral_semantics as semantics;
#[doc(inline)]
pub use phiral_views::*;
#[doc(hidden)]
pub use register::LoadedRules;
pub use register::{Analysis, Attachment, Dialect, Format, OpDef, Pass, Plugin, Source};

#[doc(hidden)]
pub use inventory as __inventory;
