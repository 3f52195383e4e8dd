//! The salsa queries: parsed, verified, transformed and printed, for each entity.

pub(crate) mod print;
pub(crate) mod read;
pub(crate) mod services;
pub(crate) mod transform;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phiral_ir::Body;

use crate::db::Db;

/// A query's IR. A document that is built only once lets go of it as soon as it is printed, so a
/// few functions are in memory at a time; whoever comes later computes the same IR again.
#[derive(Default)]
pub(crate) struct Held(Mutex<Option<Arc<Body>>>);

impl Held {
    fn new(body: Body) -> Self {
        Self(Mutex::new(Some(Arc::new(body))))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Body>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_or(&self, compute_again: impl FnOnce() -> Body) -> Arc<Body> {
        let held = self.lock().clone();
        held.unwrap_or_else(|| {
            let body = Arc::new(compute_again());
            Arc::clone(self.lock().insert(body))
        })
    }

    fn release(&self, db: &dyn Db) {
        if !db.constants().keeps_ir {
            self.lock().take();
        }
    }
}
