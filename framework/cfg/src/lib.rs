//! Dominators, post-dominators, loops and components of plain graphs. Nothing here recurses.
//!
//! This crate is internal to phiral: plugins get these results through `phiral-sdk`.

mod components;
mod dominators;
mod graph;
mod loops;
mod post_dominators;
#[cfg(test)]
mod tests;

pub use components::components;
pub use dominators::Tree;
pub use graph::Graph;
pub use loops::{Forest, LoopExtent};

/// A vertex. Node 0 is the entry.
pub type Node = u32;

const NONE: u32 = u32::MAX;
