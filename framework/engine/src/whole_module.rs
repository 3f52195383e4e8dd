//! The whole module in one body: for module passes, the passes after them, and inspection.
//!
//! This work is not cached, and runs on one thread.

use std::sync::Arc;

use phiral_ir::{Body, Services};
use phiral_sdk::{Attr, Name, Op, Symbol, Traits};
use rustc_hash::FxHashMap;

use crate::Job;
use crate::db::{Db, Entity};
use crate::document::Placed;
use crate::pipeline::Step;
use crate::queries::read::symbols_in;
use crate::queries::services::{Queries, Stage};
use crate::runner::{Record, Runner};

/// A module that answers for its own symbols. Its spans count from the start of the file.
pub(crate) struct WholeModule<'db> {
    pub(crate) body: Arc<Body>,
    symbols: FxHashMap<Symbol, (Attr, Op)>,
    settings: Queries<'db>,
}

impl<'db> WholeModule<'db> {
    pub(crate) fn join(
        db: &'db dyn Db,
        entities: &[Placed],
        body_of: fn(&dyn Db, Entity) -> Arc<Body>,
        declarations: &[Attr],
    ) -> Self {
        let mut body = Body::with_capacity(0);
        for placed in entities {
            body.append(&body_of(db, placed.entity), placed.start as u32);
        }
        Self::new(db, body, declarations)
    }

    fn new(db: &'db dyn Db, mut body: Body, declarations: &[Attr]) -> Self {
        let top: Vec<Op> = body.ops_in(Body::TOP).collect();
        let last_function = top.iter().rposition(|&op| body.traits(op).contains(Traits::FUNCTION));
        let last_content =
            || top.iter().rposition(|&op| !body.traits(op).contains(Traits::FRAMING));
        let before =
            last_function.or_else(last_content).and_then(|position| top.get(position + 1)).copied();
        declarations.iter().for_each(|&summary| body.declare(db.catalog(), summary, before));

        let definers = body.ops_in(Body::TOP).filter(|&op| body.symbol_of(op).is_some());
        let symbols =
            symbols_in(&body).zip(definers).map(|(it, op)| (it.symbol, (it.summary, op))).collect();
        Self { body: Arc::new(body), symbols, settings: Queries::of_module(db, Stage::Outline) }
    }

    /// Runs `steps`, a part of the job's pipeline. A pass is verified against the symbols that it
    /// leaves, so each runs apart.
    pub(crate) fn run(mut self, db: &'db dyn Db, job: &Job, steps: &[Step]) -> (Self, Vec<Record>) {
        let mut records = Vec::new();
        for step in steps {
            let runner = Runner { constants: db.constants(), job, services: &self, kind: 0 };
            let (body, mut record) = match step.pass.on_module {
                true => runner.run_unverified(Body::clone(&self.body), step),
                false => runner.run(|| Body::clone(&self.body), std::slice::from_ref(step)),
            };
            let is_changed = body.edits() != self.body.edits();
            self =
                Self::new(db, body, &sorted_declarations(std::mem::take(&mut record.declarations)));
            if step.pass.on_module && is_changed && !record.has_errors() {
                let runner = Runner { constants: db.constants(), job, services: &self, kind: 0 };
                runner.review_module(&self.body, step, &mut record);
            }
            let has_failed = record.has_errors();
            records.push(record);
            if has_failed {
                break;
            }
        }
        (self, records)
    }
}

/// One summary for each symbol, in the order of the names, so that threads do not matter.
pub(crate) fn sorted_declarations(mut summaries: Vec<Attr>) -> Vec<Attr> {
    let symbol = |summary: &Attr| summary.field(&phiral_sdk::SYM_NAME).and_then(Symbol::defined_by);
    summaries.sort_by_cached_key(|summary| symbol(summary).map(|symbol| symbol.to_string()));
    summaries.dedup_by_key(|summary| symbol(summary));
    summaries
}

impl Services for WholeModule<'_> {
    fn setting(&self, key: Name) -> Option<Name> {
        self.settings.setting(key)
    }

    fn symbol(&self, symbol: Symbol) -> Option<Attr> {
        self.symbols.get(&symbol).map(|&(summary, _)| summary)
    }

    fn definition(&self, symbol: Symbol, _transformed: bool) -> Option<(Arc<Body>, Op)> {
        self.symbols.get(&symbol).map(|&(_, op)| (Arc::clone(&self.body), op))
    }
}
