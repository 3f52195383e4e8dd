//! The name under the cursor, and the other places that name the same thing.

use std::ops::Range;

use phiral_engine::{EntityView, Mention, Snapshot};
use phiral_sdk::{Subject, Symbol};

/// What may stand before a name.
pub(super) const SIGILS: [char; 6] = ['%', '@', '!', '#', '^', '$'];

#[derive(Clone)]
pub(super) struct Occurrence {
    pub(super) range: Range<usize>,
    pub(super) defines: bool,
}

pub(super) struct Named {
    pub(super) subject: Subject,
    /// The name under the cursor.
    pub(super) range: Range<usize>,
    /// Those in the cursor's entity, which for a value or block is all of them.
    pub(super) nearby: Vec<Occurrence>,
}

/// The mention that holds `offset`, else one that ends there.
pub(super) fn mention_at<'a>(entity: &EntityView<'a>, offset: usize) -> Option<&'a Mention> {
    let touches = |mention: &&Mention| {
        let range = entity.range_of(mention.span);
        !range.is_empty() && (range.start..=range.end).contains(&offset)
    };
    entity.mentions.iter().rfind(touches)
}

fn occurrences(entity: &EntityView<'_>, subject: Subject) -> Vec<Occurrence> {
    let same = entity.mentions.iter().filter(|mention| mention.subject == subject);
    let mut found: Vec<_> = same
        .map(|it| Occurrence { range: entity.range_of(it.span), defines: it.defines })
        .collect();
    found.dedup_by(|later, earlier| later.range == earlier.range);
    found
}

impl Named {
    pub(super) fn at(snapshot: &Snapshot, offset: usize) -> Option<Self> {
        snapshot.inspect_entity(snapshot.entity_at(offset)?, |entity| {
            let &Mention { subject, span, .. } = mention_at(entity, offset)?;
            Some(Self {
                subject,
                range: entity.range_of(span),
                nearby: occurrences(entity, subject),
            })
        })?
    }

    pub(super) fn everywhere(&self, snapshot: &Snapshot) -> Vec<Occurrence> {
        let subject @ Subject::Symbol(symbol) = self.subject else { return self.nearby.clone() };
        let spelling = symbol
            .number()
            .map_or_else(|| symbol.text().to_vec(), |number| number.to_string().into_bytes());
        let finder = memchr::memmem::Finder::new(&spelling);
        // An escape can spell a name in another way.
        let may_name_it =
            |text: &[u8]| finder.find(text).is_some() || memchr::memchr(b'\\', text).is_some();
        snapshot.inspect_entities(may_name_it, |entity| occurrences(entity, subject)).concat()
    }

    pub(super) fn definition(&self, snapshot: &Snapshot) -> Option<Range<usize>> {
        match self.subject {
            Subject::Symbol(symbol) => symbol_definition(snapshot, symbol),
            _ => defining(&self.nearby),
        }
    }
}

fn defining(occurrences: &[Occurrence]) -> Option<Range<usize>> {
    occurrences.iter().find(|it| it.defines).map(|it| it.range.clone())
}

fn symbol_definition(snapshot: &Snapshot, symbol: Symbol) -> Option<Range<usize>> {
    let whole = snapshot.symbols().find(|it| it.symbol == symbol)?.range;
    let name = |entity: &EntityView<'_>| defining(&occurrences(entity, Subject::Symbol(symbol)));
    Some(snapshot.inspect_entity(snapshot.entity_at(whole.start)?, name)?.unwrap_or(whole))
}
