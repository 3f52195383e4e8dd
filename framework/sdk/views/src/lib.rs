//! Reading and editing IR through the host's table. Plugins reach this through `phiral-sdk`.

#[doc(hidden)]
pub mod abi;
mod call_graph;
mod equivalence;
mod graph;
mod handle_map;
mod interface;
pub mod interfaces;
mod ir;
#[doc(hidden)]
pub mod memo;
mod op_view;
#[doc(hidden)]
pub mod redundant_phis;
mod rewriter;
mod scope;
mod symbol_tables;

pub use call_graph::CallGraph;
pub use graph::{DominatorTree, Loop, Loops};
pub use handle_map::{HandleMap, HandleSet};
pub use interface::{Dispatch, Interface, Methods, Wire, WireReader, WireWriter};
pub use ir::{Definition, InsertPoint, Ir, Label, OpParts, OpSpec, Origin, Role, Show, Subject};
pub use op_view::OpView;
pub use phiral_abi::{
    Arity, Attr, AttrKind, Block, Field, Handle, Name, NameMap, Op, Part, Piece, Placement, Region,
    Span, StaticName, Symbol, Traits, Type, Use, Value, name,
};
pub use rewriter::Rewriter;
pub use scope::{LocalName, Scope};
pub use symbol_tables::{SymbolTables, Visibility};

/// How deep types, attributes, constants and regions may nest in any input.
pub const NESTING_LIMIT: usize = 256;

/// The attribute by which a top-level op defines a [`Symbol`]: a string, or a symbol itself.
pub static SYM_NAME: StaticName = StaticName::new("sym_name");
