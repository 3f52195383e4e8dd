//! Puts the texts of units together.

use std::sync::Arc;

use phiral_sdk::Name;
use rustc_hash::FxHashMap;

use super::result::Piece;
use crate::database::Database;
use crate::db::Db;
use crate::document::Snapshot;
use crate::entity::{Entity, Place};
use crate::job::Job;
use crate::printed::Printed;
use crate::queries::lookup::items;
use crate::queries::print::printed;
use crate::runner::{function_name, functions};
use crate::version::{Item, Unit, Version};

/// The output, and the units whose printer had something to say.
pub(super) type Text = (Vec<Piece>, Vec<(Unit, Arc<Printed>)>);

/// The units that have been printed on the way, each in a version and a format.
pub(super) type Ready = FxHashMap<(Version, Unit, Name), Arc<Printed>>;

/// None wants all.
pub(super) type Filter<'a> = Option<&'a (dyn Fn(&Database, Unit) -> bool + Sync)>;

/// The text of the `items` of `version`, with all containers and the other units that are wanted.
pub(super) fn pieces(
    snapshot: &Snapshot,
    ready: &Ready,
    (version, mut items): (Version, Vec<Item>),
    language: Name,
    is_wanted: Filter<'_>,
) -> Text {
    let Snapshot { db, workers, .. } = snapshot;
    let is_own = db.catalog().formats[language.as_str()].family == db.constants().format.family;
    // Another format has no root. A table inside it is an op like any other, which it may refuse.
    items.retain(|item| match *item {
        Item::Begin { inside, .. } | Item::End { inside, .. } => is_own || inside != Place::IN_ROOT,
        Item::Ops { .. } => true,
    });
    let unit_of = |item: &Item| match *item {
        Item::Ops { unit, .. } | Item::Begin { unit, .. } | Item::End { unit, .. } => unit,
    };
    let made = |item: &Item| ready.get(&(version, unit_of(item), language));
    let print = |db: &Database, &item: &&Item| match *item {
        Item::Ops { unit, .. } if is_wanted.is_some_and(|it| !it(db, unit)) => Arc::default(),
        _ => made(item).cloned().unwrap_or_else(|| printed(db, version, unit_of(item), language)),
    };
    let at_hand: Vec<_> = items.iter().map(|it| made(it).filter(|_| is_wanted.is_none())).collect();
    let others = items.iter().zip(&at_hand).filter(|(_, text)| text.is_none()).map(|it| it.0);
    let mut others = workers.map(db, &others.collect::<Vec<_>>(), print).into_iter();
    let texts = at_hand.into_iter().filter_map(|text| text.cloned().or_else(|| others.next()));
    join(snapshot, language, items.iter().zip(texts), is_own)
}

/// The text of what `entity` has become.
pub(super) fn pieces_of(
    snapshot: &Snapshot,
    version: Version,
    language: Name,
    entity: Entity,
) -> Text {
    let found: Vec<_> = snapshot.workers.run(&snapshot.db, |db| {
        let print = |item: &Item| match *item {
            Item::Ops { unit, .. } if unit.entity() == Some(entity) => {
                Some((*item, printed(db, version, unit, language)))
            }
            _ => None,
        };
        items(db, version).iter().filter_map(print).collect()
    });
    join(snapshot, language, found.iter().map(|(item, text)| (item, Arc::clone(text))), false)
}

fn join<'a>(
    snapshot: &Snapshot,
    language: Name,
    texts: impl Iterator<Item = (&'a Item, Arc<Printed>)>,
    has_frames: bool,
) -> Text {
    let format = &snapshot.db.catalog().formats[language.as_str()];
    let (mut pieces, mut findings, mut above) = (Vec::<Piece>::new(), Vec::new(), None);
    for (item, printed) in texts {
        let unit = item.unit().filter(|_| !printed.findings.is_empty());
        findings.extend(unit.map(|unit| (unit, Arc::clone(&printed))));
        let Some((first, last)) = printed.ends else { continue };
        let half = match item {
            Item::Ops { .. } => None,
            Item::Begin { .. } => has_frames.then_some(0),
            Item::End { .. } if !has_frames => continue,
            Item::End { .. } => match pieces.last_mut().filter(|piece| piece.half == Some(0)) {
                Some(empty) => {
                    empty.half = None;
                    continue;
                }
                None => Some(1),
            },
        };
        let separator = above.replace(last).map_or(&[][..], |above| format.separator(above, first));
        pieces.push(Piece { separator, printed, half });
    }
    (pieces, findings)
}

pub(super) fn has_shown_function(db: &Database, version: Version, unit: Unit, job: &Job) -> bool {
    job.printed_functions.is_empty() || {
        let body = db.body(version, unit);
        functions(&body).into_iter().any(|op| job.prints_function(&function_name(&body, op)))
    }
}
