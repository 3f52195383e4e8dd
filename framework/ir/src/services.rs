//! What a [`Context`](crate::Context) asks of the engine. A method may unwind, to cancel the work.
//!
//! A symbol is given by its *key*, its name from the outermost module.

use std::num::NonZeroU64;
use std::sync::Arc;

use phiral_cfg::{Forest, Graph, Tree};
use phiral_sdk::{Attr, Name, Op, Region, Symbol};

use crate::body::Body;
use crate::report::Finding;

/// The module around a body.
pub trait Services {
    /// A setting of the command line.
    fn setting(&self, key: Name) -> Option<Name>;

    /// The summary of a symbol.
    fn symbol(&self, key: Symbol) -> Option<Attr>;

    /// The head of that summary.
    fn symbol_op(&self, key: Symbol) -> Option<Name> {
        self.symbol(key)?.head()
    }

    /// A number that only those services share whose settings and summaries are the same. None if
    /// each asker must ask for itself. This never unwinds.
    fn stamp(&self) -> Option<NonZeroU64> {
        None
    }

    /// The op that defines a symbol.
    fn definition(&self, key: Symbol) -> Option<Definition>;

    /// The asker's own fresh symbol with this ordinal; none unless a pass asks.
    fn fresh_symbol(&self, _like: Symbol, _ordinal: u32) -> Option<Symbol> {
        None
    }

    /// The field `name` that the survey before the asking stage has listed for a symbol.
    fn surveyed(&self, _key: Symbol, _name: Name) -> Option<Attr> {
        None
    }

    /// The cached result of an analysis on the unedited body; none to have it computed here.
    fn analysis(&self, _name: Name, _function: Op) -> Option<(Arc<[u8]>, Vec<Finding>)> {
        None
    }

    /// What keeps analyses of the body's control flow, if anything does.
    fn graphs(&self) -> Option<&dyn GraphCache> {
        None
    }
}

/// The op that defines a symbol, in the body that holds it.
pub struct Definition {
    /// That body.
    pub body: Arc<Body>,
    /// The op.
    pub op: Op,
    /// The key of the symbol table that the body's top-level ops are in.
    pub table: Option<Symbol>,
    /// What the body's ops may name although the module lacks it so far.
    pub declarations: Arc<[Attr]>,
}

impl Definition {
    /// The last top-level op of `body` that defines the symbol with this key.
    pub fn in_body(body: Arc<Body>, key: Symbol, declarations: Arc<[Attr]>) -> Option<Self> {
        let name = Some(key.leaf());
        let op = body.ops_in(Body::TOP).filter(|&op| body.symbol_of(op) == name).last()?;
        Some(Self { body, op, table: key.table(), declarations })
    }
}

/// A graph that the engine is asked about.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// Where the graph came from.
    pub region: Region,
    /// Blocks as nodes, in the written order.
    pub graph: &'a Arc<Graph>,
}

/// Keeps answers for as long as a graph is equal. It gives none where that would not pay.
pub trait GraphCache {
    /// The dominator tree.
    fn dominators(&self, question: Question<'_>) -> Option<Arc<Tree>>;

    /// The post-dominator tree.
    fn post_dominators(&self, question: Question<'_>) -> Option<Arc<Tree>>;

    /// The loops.
    fn loops(&self, question: Question<'_>) -> Option<Arc<Forest>>;
}

/// The module of other services without their caches, for a body that is not theirs.
pub struct Uncached<'a>(pub &'a dyn Services);

impl Services for Uncached<'_> {
    fn setting(&self, key: Name) -> Option<Name> {
        self.0.setting(key)
    }

    fn symbol(&self, key: Symbol) -> Option<Attr> {
        self.0.symbol(key)
    }

    fn definition(&self, key: Symbol) -> Option<Definition> {
        self.0.definition(key)
    }
}

/// No module, for a fragment of IR that stands alone.
pub struct Nowhere;

impl Services for Nowhere {
    fn setting(&self, key: Name) -> Option<Name> {
        (key == phiral_sdk::name!("fragment")).then_some(key)
    }

    fn symbol(&self, _: Symbol) -> Option<Attr> {
        None
    }

    fn definition(&self, _: Symbol) -> Option<Definition> {
        None
    }
}
