//! From findings about entities to diagnostics about the file.

use std::cell::OnceCell;

use phiral_ir::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::document::Placed;
use crate::entity::Entity;

pub(super) struct Locator<'a> {
    entities: &'a [Placed],
    by_entity: OnceCell<FxHashMap<Entity, &'a Placed>>,
    /// A broken plugin tends to fail in the same way on every function, which is said once.
    plugin_faults: FxHashSet<String>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(entities: &'a [Placed]) -> Self {
        Self { entities, by_entity: OnceCell::new(), plugin_faults: FxHashSet::default() }
    }

    /// None if it has been said before. What is about no entity is about the start of the file.
    pub(super) fn diagnose(
        &mut self,
        entity: Option<Entity>,
        finding: &Finding,
    ) -> Option<Diagnostic> {
        (!finding.blames_plugin || self.plugin_faults.insert(finding.message.clone())).then(|| {
            let index = || self.entities.iter().map(|placed| (placed.entity, placed)).collect();
            match entity.and_then(|entity| self.by_entity.get_or_init(index).get(&entity)) {
                Some(placed) => placed.diagnose(finding),
                None => Diagnostic::new(finding, &(0..0)),
            }
        })
    }
}
