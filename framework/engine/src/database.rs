//! The salsa database, which ties the queries together.

use std::sync::Arc;

use phiral_ir::Body;
use phiral_sdk::{Attr, Name, Symbol};

use crate::db::{Constants, Controls, Db};
use crate::entity::Slots;
use crate::queries::{ahead, call_graph, module_stage, stage};
use crate::version::{Ahead, Module, Outcome, Plan, Unit, Version};

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    constants: Arc<Constants>,
    pub(crate) slots: Arc<Slots>,
    // Last, so that a writer who waits for this handle to go finds `slots` unshared.
    storage: salsa::Storage<Self>,
}

impl Database {
    pub(crate) fn new(constants: Constants) -> Self {
        let db = Self {
            constants: Arc::new(constants),
            slots: Arc::default(),
            storage: salsa::Storage::default(),
        };
        let plan = Plan::new(&db, Arc::default());
        let controls =
            Controls::new(&db, plan, crate::stamp::fresh(), Arc::default(), Default::default());
        db.constants.controls.get_or_init(|| controls);
        db
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn constants(&self) -> &Constants {
        &self.constants
    }

    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn body(&self, version: Version, unit: Unit) -> Arc<Body> {
        stage::body(self, version, unit)
    }

    fn surveyed(&self, version: Version, key: Symbol, name: Name) -> Option<Attr> {
        crate::queries::survey::surveyed(self, version, key, name)
    }

    fn outcome(&self, version: Version, unit: Unit) -> &Outcome {
        stage::outcome(self, version, unit)
    }

    fn module(&self, version: Version) -> &Module {
        module_stage::module(self, version)
    }

    fn ahead(&self, version: Version, unit: Unit) -> Option<&Ahead> {
        ahead::confirmed(self, version, unit)
    }

    fn height(&self, version: Version, unit: Unit) -> Option<u32> {
        call_graph::height(self, version, unit)
    }
}
