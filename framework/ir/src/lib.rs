//! The host's side of the sdk: IR storage, the interner, the verifier and the host table.
//!
//! This crate is internal to phiral. Plugins use `phiral-sdk`, and tools use `phiral-engine`.

mod body;
mod by_name;
mod catalog;
mod context;
mod flow;
mod host;
mod interner;
mod output;
mod report;
mod retained;
mod scope;
mod services;
mod verify;

pub use body::{Body, Shell};
pub use catalog::{AnalysisEntry, Catalog, DialectEntry, FormatEntry, OpEntry, PassEntry};
pub use context::{Context, SurveyState};
pub use host::activity::{Activity, describe_running_plugin};
pub use host::{EntryPoint, HOST_TABLE};
pub use output::Output;
pub use report::{Finding, Mention, Report, Severity};
pub use retained::retained_bytes;
pub use scope::OutlineUses;
pub use services::{Definition, GraphCache, Nowhere, Question, Services, Uncached};
pub use verify::{verify, verify_edits};
