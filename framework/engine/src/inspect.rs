//! Reading a document's IR through the sdk: the whole module, or one entity with its names.

use std::ops::Range;

use phiral_ir::{Context, Finding, Mention};
use phiral_sdk::{Ir, Op, Span, Subject};

use crate::db::Db;
use crate::queries::read::{Depth, parse, source_body, verified};
use crate::queries::services::{Queries, Stage};
use crate::runner::functions;
use crate::whole_module::WholeModule;
use crate::{Diagnostic, Snapshot};

/// One entity as it was read, even if it has errors.
#[non_exhaustive]
pub struct EntityView<'a> {
    /// Its IR.
    pub ir: &'a Ir,
    /// Its place in the text.
    pub range: Range<usize>,
    /// The names in its text, in order.
    pub mentions: &'a [Mention],
    /// Its functions that have a body.
    pub functions: &'a [Op],
    /// Whether it is free of errors. If not, an op may lack what its definition promises.
    pub is_sound: bool,
}

impl EntityView<'_> {
    /// Where a span of this entity is in the text.
    pub fn range_of(&self, span: Span) -> Range<usize> {
        let offset = |relative: u32| (self.range.start + relative as usize).min(self.range.end);
        offset(span.start)..offset(span.end.max(span.start))
    }

    /// What the registered analyses say of `function`; nothing unless the entity is sound.
    pub fn notes(&self, function: Op) -> Vec<(Subject, String)> {
        if self.is_sound {
            Context::behind(self.ir, |context| context.describe_all(function).notes)
        } else {
            Vec::new()
        }
    }
}

impl Snapshot {
    /// Runs `look` on the whole module as it was read, and returns its result with all that it
    /// reported. If the module has errors, returns those.
    pub fn inspect<R: Send>(
        &self,
        look: impl FnOnce(&Ir) -> R + Send,
    ) -> Result<(R, Vec<Diagnostic>), Vec<Diagnostic>> {
        let diagnostics = self.diagnostics();
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        let (entities, everywhere) = (self.entities.as_slice(), 0..self.text().len());
        Ok(self.workers.run(&self.db, |db| {
            let module = WholeModule::join(db, entities, source_body, &[]);
            let context = Context::reading(&module.body, db.catalog(), &module);
            let result = context.with_ir(look);
            let place = |finding: &Finding| Diagnostic::new(finding, &everywhere);
            (result, context.take_report().findings.iter().map(place).collect())
        }))
    }

    /// How many entities the text has.
    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// The position of the entity that holds the byte at `offset`, or of the last one.
    pub fn entity_at(&self, offset: usize) -> Option<usize> {
        let after = self.entities.partition_point(|placed| placed.start <= offset);
        (!self.entities.is_empty()).then(|| after.saturating_sub(1))
    }

    /// Parses the entity at `position` afresh, and runs `look` on it.
    pub fn inspect_entity<R: Send>(
        &self,
        position: usize,
        look: impl FnOnce(&EntityView<'_>) -> R + Send,
    ) -> Option<R> {
        let placed = self.entities.get(position)?;
        Some(self.workers.run(&self.db, |db| view_entity(db, placed, look)))
    }

    /// Runs `look` on every entity, in parallel, and returns the results in order.
    pub fn inspect_entities<R: Send>(&self, look: impl Fn(&EntityView<'_>) -> R + Sync) -> Vec<R> {
        self.workers.map(&self.db, &self.entities, |db, placed| view_entity(db, placed, &look))
    }
}

fn view_entity<R>(
    db: &dyn Db,
    placed: &crate::document::Placed,
    look: impl FnOnce(&EntityView<'_>) -> R,
) -> R {
    let is_sound = verified(db, placed.entity).is_sound();
    let (body, mut report) = parse(db, placed.entity, Depth::WithMentions);
    report.mentions.sort_by_key(|mention| mention.span.start);
    let (services, functions) = (Queries::of_module(db, Stage::Transform), functions(&body));
    Context::reading(&body, db.catalog(), &services).with_ir(|ir| {
        look(&EntityView {
            ir,
            range: placed.range(),
            mentions: &report.mentions,
            functions: &functions,
            is_sound,
        })
    })
}
