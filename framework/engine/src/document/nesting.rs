//! The tree of a file's entities. A container is one entity, though its contents part its text.

use std::sync::Arc;

use phiral_sdk::{Part, Symbol};
use salsa::Setter;

use super::placed::Placed;
use crate::database::Database;
use crate::db::Db;
use crate::entity::{EntitySource, Place};
use crate::version::{Contents, Item, Unit};

/// Marks `placed` as changed, and adds what it was to `gone`.
fn retire(placed: &mut Placed, gone: &mut Vec<Placed>) {
    if std::mem::take(&mut placed.is_counted) {
        gone.push(placed.clone());
    }
}

/// Gives each container the text of its end.
pub(super) fn pair(
    db: &mut Database,
    text: &[u8],
    entities: &mut [Placed],
    gone: &mut Vec<Placed>,
) {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (index, placed) in entities.iter().enumerate() {
        match placed.part {
            Part::BEGIN => open.push(index),
            Part::END => pairs.extend(open.pop().map(|begin| (begin, Some(placed.range())))),
            _ => {}
        }
    }
    for (begin, end) in pairs.into_iter().chain(open.into_iter().map(|begin| (begin, None))) {
        let placed = &mut entities[begin];
        let whole = [&text[placed.range()], &text[end.clone().unwrap_or_default()]].concat();
        placed.end = end;
        if placed.entity.source(db).text() != whole {
            retire(placed, gone);
            placed.outline = None;
            let (range, buffer) = (0..whole.len(), Arc::new(whole));
            let source = EntitySource { buffer, range, ..placed.entity.source(db).clone() };
            placed.entity.set_source(db).to(source);
        }
    }
}

fn contents(placed: &Placed) -> Contents {
    placed.outline.as_ref().map_or_else(Contents::default, |outline| outline.contents)
}

/// The position of the container that is all of the file, but for its framing.
fn root(entities: &[Placed]) -> Option<usize> {
    let (mut depth, mut found) = (0_usize, None);
    for (index, placed) in entities.iter().enumerate() {
        match placed.part {
            Part::BEGIN if depth == 0 && found.replace(index).is_some() => return None,
            Part::BEGIN => depth += 1,
            Part::END => depth = depth.saturating_sub(1),
            _ if depth == 0 && contents(placed) > Contents::Framing => return None,
            _ => {}
        }
    }
    found
}

/// Gives each entity its place, and the database the order of them all.
pub(super) fn arrange(db: &mut Database, entities: &mut [Placed], gone: &mut Vec<Placed>) {
    let root = root(entities);
    let mut items = Vec::with_capacity(entities.len());
    let (mut place, mut unnamed, mut open) = (Place::default(), 0, Vec::new());
    for (index, placed) in entities.iter_mut().enumerate() {
        let (unit, is_root) = (Unit::Read(placed.entity), root == Some(index));
        if (placed.place, placed.is_root) != (place, is_root) {
            retire(placed, gone);
            (placed.place, placed.is_root) = (place, is_root);
            placed.entity.set_place(db).to(place);
        }
        match placed.part {
            Part::BEGIN => {
                let inside = if is_root { Place::IN_ROOT } else { inside(placed, &mut unnamed) };
                items.push(Item::Begin { unit, inside });
                open.push((unit, place, unnamed));
                (place, unnamed) = (inside, 0);
            }
            Part::END => {
                let Some((unit, outside, earlier)) = open.pop() else { continue };
                items.push(Item::End { unit, inside: place });
                (place, unnamed) = (outside, earlier);
            }
            _ => items.push(Item::Ops { unit, place, contents: contents(placed) }),
        }
    }
    let controls = db.controls();
    if **controls.items(db) != items {
        controls.set_items(db).to(items.into());
    }
}

fn inside(container: &Placed, unnamed: &mut u32) -> Place {
    let outline = container.outline.as_ref();
    let op = outline.and_then(|it| it.first_op).unwrap_or_else(|| "".into());
    let name: Option<Symbol> = outline.and_then(|it| Some(it.symbols.first()?.symbol));
    container.place.inside(op, name, unnamed)
}
