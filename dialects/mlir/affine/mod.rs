//! The `affine` dialect.

mod bounds;
mod compose;
mod dma;
mod interfaces;
mod parallel;
mod patterns;
mod scope;
mod simplify;
mod syntax;
mod verify;

use phiral_sdk::interfaces::{Canonicalize, Constants, Inline, LoopLike, RegionBranch};
use phiral_sdk::{Attachment, Dialect, Methods};

pub use compose::Application;

phiral_sdk::include_dialect!("affine");

/// The dialect with its interfaces, for an executable to register.
pub const AFFINE: Dialect = DIALECT.interfaces(&[
    Attachment::new("affine", &Methods::<dyn Constants>::of(&interfaces::Folds)),
    Attachment::new("affine", &Methods::<dyn Canonicalize>::of(&patterns::Patterns)),
    Attachment::new("affine", &Methods::<dyn Inline>::of(&interfaces::Inlining)),
    Attachment::new("affine.for", &Methods::<dyn LoopLike>::of(&interfaces::Loop)),
    Attachment::new("affine.for", &Methods::<dyn RegionBranch>::of(&interfaces::Loop)),
    Attachment::new("affine.if", &Methods::<dyn RegionBranch>::of(&interfaces::Condition)),
]);
