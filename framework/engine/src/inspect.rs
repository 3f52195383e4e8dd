//! Reading a document's IR through the sdk: the whole module, or one entity with its names.

use std::ops::Range;

use phiral_ir::{Context, Finding, Mention};
use phiral_sdk::{Ir, Name, Op, Span, Subject, Symbol};

use crate::db::{Database, Db};
use crate::diagnostic::absolute;
use crate::document::Placed;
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
        absolute(span, &self.range)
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

/// One definition at the top of the module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SymbolView {
    /// What it defines.
    pub symbol: Symbol,
    /// The name of the defining op.
    pub op: Name,
    /// Its place in the text.
    pub range: Range<usize>,
    /// Whether it is an entity of its own with a body, as a function is.
    pub has_body: bool,
}

impl Snapshot {
    /// Every symbol's definition, in the order of the text. Nothing is parsed for this.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolView> + '_ {
        let defined = self
            .entities
            .iter()
            .flat_map(|placed| placed.symbols.iter().map(move |it| (placed, it)));
        defined.filter_map(|(placed, defined)| {
            let (has_body, mut range) = (
                placed.has_body && placed.symbols.len() == 1,
                absolute(defined.span, &placed.range()),
            );
            if has_body {
                // An outline stops at the body, so the span may too.
                range.end = range
                    .end
                    .max(placed.start + self.text()[placed.range()].trim_ascii_end().len());
            }
            Some(SymbolView {
                symbol: defined.symbol,
                op: defined.summary.head()?,
                range,
                has_body,
            })
        })
    }

    /// Runs `look` on each entity whose text `is_wanted`, in parallel, and returns the results in
    /// order.
    pub fn inspect_entities<R: Send>(
        &self,
        is_wanted: impl Fn(&[u8]) -> bool + Sync,
        look: impl Fn(&EntityView<'_>) -> R + Sync,
    ) -> Vec<R> {
        let text = self.text();
        let view = |db: &Database, placed: &Placed| {
            is_wanted(&text[placed.range()]).then(|| view_entity(db, placed, &look))
        };
        self.workers.map(&self.db, &self.entities, view).into_iter().flatten().collect()
    }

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
}

fn view_entity<R>(db: &dyn Db, placed: &Placed, look: impl FnOnce(&EntityView<'_>) -> R) -> R {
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
