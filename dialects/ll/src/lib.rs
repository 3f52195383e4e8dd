//! LLVM IR as a phiral dialect.
//!
//! | LLVM | Here |
//! |---|---|
//! | an instruction, a debug record, anything at the top of a module | an op; [`Opcode`] gives each layout |
//! | flags, alignment, linkage and the like | the op's attributes, named in [`keys`] |
//! | a type | a [`Type`](phiral_sdk::Type): see [`types`] |
//! | a constant, inline assembly, a `metadata` argument | a pooled value: see [`Constant`] |
//! | function, parameter and call-site attributes | an [`AttributeSet`] |
//! | metadata | a term: see [`Metadata`] |
//! | `@g`, `%T`, `#0`, `!12`, `$c` | a [`Symbol`](phiral_sdk::Symbol): see [`symbols`] |
//!
//! A pass starts with `use phiral_ll::prelude::*`, reads ops through typed views such as
//! [`CallOp`], and creates them through [`Build`]. Views assume verified IR.

/// The value of `$make`, computed once.
macro_rules! cached {
    ($type:ty, $make:expr) => {{
        static CACHE: std::sync::OnceLock<$type> = std::sync::OnceLock::new();
        *CACHE.get_or_init(|| $make)
    }};
}

mod addressed;
mod aliasing;
mod attributes;
mod builder;
mod constant;
mod debug;
mod dialect;
mod editing;
mod effects;
mod ext;
mod flags;
mod fold;
mod form;
mod interfaces;
mod intrinsics;
pub mod keys;
mod layout;
pub mod matchers;
mod merging;
mod metadata;
mod opcode;
mod placement;
mod poison;
mod predicate;
mod promises;
mod reach;
pub mod symbols;
mod target;
mod text;
pub mod types;
mod verify;
mod views;

pub use addressed::block_position;
pub use aliasing::{AliasScope, TbaaTag, TbaaType};
pub use attributes::{Attribute, AttributeSet};
pub use builder::Build;
pub use constant::{Constant, ConstantKind, Constants, Expression, InlineAsm};
pub use dialect::DIALECT;
pub use editing::{add_constructor, clone_function, wrap_in_if};
pub use ext::IrExt;
pub use flags::Flags;
pub use layout::DataLayout;
pub use merging::{can_pass_through_phi, can_read_phi, is_token_like};
pub use metadata::Metadata;
pub use opcode::Opcode;
pub use placement::{can_insert_before, first_free_point};
pub use poison::is_never_poison;
pub use predicate::{FloatPredicate, IntPredicate};
pub use target::Target;
pub use text::FORMAT;
pub use types::{FloatKind, Signature, TypeExt, TypeKind, Types};
pub use views::*;

/// The extension traits, and the names that nearly every pass needs.
pub mod prelude {
    pub use crate::views::*;
    pub use crate::{
        Build, Constant, ConstantKind, Flags, IntPredicate, IrExt, Opcode, TypeExt, TypeKind, keys,
        types,
    };
}
