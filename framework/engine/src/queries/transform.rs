//! One entity through the function passes at the start of the pipeline.

use std::sync::Arc;

use phiral_ir::Body;
use phiral_sdk::Traits;

use super::Held;
use super::read::{parsed, source_body, verified};
use super::services::{Queries, Stage};
use crate::db::{Db, Entity, Query};
use crate::runner::{Record, Runner, functions};

pub(crate) struct Transformed {
    /// None if the pipeline has nothing to do here.
    body: Option<Held>,
    pub(crate) record: Option<Arc<Record>>,
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn transformed(db: &dyn Db, entity: Entity) -> Transformed {
    db.count(Query::Transform);
    let has_work =
        !db.controls().job(db).pipeline.steps.is_empty() && verified(db, entity).is_sound() && {
            let body = source_body(db, entity);
            body.may_have(Traits::USE_ORDER) || !functions(&body).is_empty()
        };
    if !has_work {
        return Transformed { body: None, record: None };
    }
    let (body, record) = transform(db, entity);
    Transformed { body: Some(Held::new(body)), record: Some(Arc::new(record)) }
}

fn transform(db: &dyn Db, entity: Entity) -> (Body, Record) {
    let private_copy = || {
        let shared = source_body(db, entity);
        parsed(db, entity).body.release(db);
        Arc::unwrap_or_clone(shared)
    };
    let (job, services) = (db.controls().job(db), Queries::new(db, entity, Stage::Transform));
    let runner = Runner {
        constants: db.constants(),
        job,
        services: &services,
        kind: entity.source(db).kind,
    };
    runner.run(private_copy, job.pipeline.stages().0)
}

/// The IR of `entity` after the pipeline.
pub(crate) fn final_body(db: &dyn Db, entity: Entity) -> Arc<Body> {
    match &transformed(db, entity).body {
        Some(held) => held.get_or(|| transform(db, entity).0),
        None => source_body(db, entity),
    }
}

/// Says that this build has no more use for the IR of `entity`.
pub(crate) fn release(db: &dyn Db, entity: Entity) {
    transformed(db, entity).body.as_ref().unwrap_or_else(|| &parsed(db, entity).body).release(db);
}
