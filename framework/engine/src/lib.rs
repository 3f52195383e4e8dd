//! phiral's incremental engine, for tools to embed.
//!
//! A [`Registry`] holds the plugins. A [`Document`] holds one file: set or edit its text, then ask
//! for diagnostics, analyses or output. After an edit, only what the edit touched is done again.
//! The engine reads no file but plugin libraries, and writes none but their private copies.

mod build;
mod cores;
mod database;
mod db;
mod diagnostic;
mod document;
mod encoding;
mod entity;
mod error;
mod facts;
mod fresh;
mod growth;
mod inspect;
mod job;
mod library;
mod needs;
mod outside;
mod pipeline;
mod printed;
mod queries;
mod record;
mod registry;
mod render;
mod rules;
mod runner;
mod schedule;
mod stamp;
mod version;
mod workers;

pub use build::{Build, IdlePass};
pub use db::QueryCounts;
pub use diagnostic::{Diagnostic, Note};
pub use document::{Document, Options, Snapshot};
pub use encoding::decode;
pub use error::Error;
pub use facts::{FunctionFacts, LoopFacts};
pub use growth::Growth;
pub use inspect::{EntityView, SymbolView};
pub use job::{Job, PassChecker, Passes, Printer, Verdict};
pub use outside::OutsidePass;
pub use phiral_ir::{Mention, Severity, describe_running_plugin};
pub use pipeline::Pipeline;
pub use record::{Change, Dump, Judgement, NumberedRun};
pub use registry::{Listing, PluginKind, Registry};
#[doc(hidden)]
pub use workers::on_each_worker;
