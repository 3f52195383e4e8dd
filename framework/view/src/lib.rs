//! Pictures of functions, in any dialect: a page that follows them through a pipeline, and their
//! graphs as SVG or DOT. Nothing here reads or writes a file.
//!
//! This crate is internal to phiral: `phiral view` is its interface.

mod diff;
mod dot;
mod escape;
mod graph;
mod history;
mod layout;
mod page;
mod stage;
mod svg;

pub use history::Histories;
pub use page::page;
pub use stage::{Drawing, Stage};
