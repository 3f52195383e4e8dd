//! All that a pass on symbols sees of a unit. Most edits to a function leave it equal.

use std::sync::Arc;

use phiral_ir::{Body, Shell};
use phiral_sdk::{Attr, Span, Symbol};

use crate::db::Db;
use crate::version::{Unit, Version};

#[derive(PartialEq)]
pub(crate) struct OutlinedOp {
    pub(super) shell: Shell,
    /// Made here, where all threads share the work.
    pub(super) summary: Attr,
    /// Where it starts in its entity.
    pub(super) start: u32,
    /// The symbols that it names, inside its regions too.
    pub(crate) uses: Arc<[Symbol]>,
}

#[salsa::tracked(returns(ref))]
pub(crate) fn outline(db: &dyn Db, version: Version, unit: Unit) -> Vec<OutlinedOp> {
    let body = db.body(version, unit);
    let outlined = |op| {
        let Span { start, .. } = body.span(op);
        let (shell, summary) = (body.shell(op), body.summary(op));
        OutlinedOp { shell, summary, start, uses: body.symbols_used_at_top(op).into() }
    };
    body.ops_in(Body::TOP).map(outlined).collect()
}
