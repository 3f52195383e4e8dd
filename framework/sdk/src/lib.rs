//! Everything that a phiral pass, dialect or analysis is written against.
//!
//! The IR lives in the host. A plugin holds small handles ([`Op`], [`Value`], [`Block`],
//! [`Region`]) and reads or edits through an [`Ir`]. [`Type`]s, [`Attr`]s, [`Name`]s and
//! [`Symbol`]s are interned for the life of the process and need no context.
//!
//! Bundled and loaded plugins reach the host the same way, through the C table in [`abi`].

pub mod abi;
mod builtin;
mod conversion;
#[doc(hidden)]
pub mod declaration;
mod equivalence;
pub mod grammar;
mod graph;
mod handle;
mod handle_map;
mod ir;
mod name;
mod patterns;
mod register;
mod rewriter;
mod scope;
pub mod semantics;
mod ssa;
pub mod syntax;
mod term;
mod term_view;
mod traits;
mod view;

pub use conversion::{Conversion, Lowering};
pub use declaration::Declaration;
pub use graph::{DominatorTree, Loop, Loops};
pub use handle::{Block, Handle, Op, Region, Span, Use, Value};
pub use handle_map::{HandleMap, HandleSet};
pub use ir::{Definition, InsertPoint, Ir, Label, OpParts, OpSpec, Origin, Role, Subject};
pub use name::{Name, NameMap, StaticName, Symbol};
pub use patterns::{Outcome, Patterns};
pub use register::{
    Analysis, Arity, Dialect, Format, Interface, OpDef, Pass, Piece, Plugin, Source,
};
pub use rewriter::Rewriter;
pub use scope::{LocalName, Scope};
pub use ssa::{DialectPhis, MergePoints, PhiBuilder, SsaUpdater};
pub use term::{Attr, AttrKind, Field, Type};
pub use traits::Traits;
pub use view::OpView;

/// How deep types, attributes, constants and regions may nest in any input.
pub const NESTING_LIMIT: usize = 256;

/// The attribute by which a top-level op defines a [`Symbol`]: a string, or a symbol itself.
pub static SYM_NAME: StaticName = StaticName::new("sym_name");

#[doc(hidden)]
pub use inventory as __inventory;
