//! The whole module in one body.

use std::sync::Arc;

use phiral_ir::{Body, Finding, OutlineUses};
use phiral_sdk::{Block, Op, Span};
use rustc_hash::FxHashMap;

use super::outlines::{OutlinedOp, outline};
use crate::db::Db;
use crate::entity::{Entity, Place};
use crate::pipeline::Step;
use crate::queries::stage::release;
use crate::version::{Item, Unit, Version};

/// Room for a pass that makes each op several times over, as a lowering does. Room that is never
/// touched takes no memory, while a table that grows is there twice.
const BYTES_FOR_EACH_OP: usize = 10;
const MOST_OPS_RESERVED: usize = 1 << 22;

/// Spans in a joined body are made up, so that it does not depend on where its entities stand.
/// Those from `start` up to the next stretch are those of `entity` from `offset` on.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) start: u32,
    pub(super) entity: Option<Entity>,
    offset: u32,
}

/// A unit of which only the outline is here.
pub(super) struct Outlined<'db> {
    pub(super) unit: Unit,
    pub(super) block: Block,
    /// Its top-level ops here, and as they were.
    pub(super) ops: Vec<(Op, &'db OutlinedOp)>,
}

pub(crate) struct Joined<'db> {
    pub(crate) body: Body,
    /// The block of each container, and the place in there.
    pub(crate) containers: FxHashMap<Op, (Block, Place)>,
    pub(super) outlined: Vec<Outlined<'db>>,
    /// For each op of an outline, the symbols that the whole op names.
    pub(crate) uses: OutlineUses,
    pub(super) stretches: Vec<Stretch>,
    next_start: u32,
}

impl<'db> Joined<'db> {
    pub(crate) fn bodies(db: &'db dyn Db, version: Version, items: &[Item]) -> Self {
        Self::bodies_then(db, version, items, 0, |_| ())
    }

    /// The same for a pass that makes all units anew, so that their old IR need not stay.
    pub(super) fn taking_bodies(db: &'db dyn Db, version: Version, items: &[Item]) -> Self {
        let entities = db.controls().items(db).iter().filter_map(|item| item.unit()?.entity());
        let bytes: usize = entities.map(|entity| entity.source(db).range.len()).sum();
        let room = (bytes / BYTES_FOR_EACH_OP).min(MOST_OPS_RESERVED);
        Self::bodies_then(db, version, items, room, |unit| _ = release(db, version, unit))
    }

    fn bodies_then(
        db: &'db dyn Db,
        version: Version,
        items: &[Item],
        room: usize,
        done: impl Fn(Unit),
    ) -> Self {
        let mut starts = FxHashMap::default();
        Self::new(items, Body::with_capacity(room), |joined, unit, block| {
            let start = *starts.entry(unit.entity()).or_insert_with(|| {
                let length = unit.entity().map_or(0, |entity| entity.source(db).range.len());
                joined.stretch(unit.entity(), 0, length as u32)
            });
            let (source, length) = (db.body(version, unit), joined.next_start - 1 - start);
            let shift = |offset: u32| start + offset.min(length);
            let moved = |span: Span| Span { start: shift(span.start), end: shift(span.end) };
            let ops: Vec<Op> = source.ops_in(Body::TOP).collect();
            joined.body.append(&source, &ops, block, moved);
            done(unit);
        })
    }

    pub(super) fn outlines(db: &'db dyn Db, version: Version, items: &[Item]) -> Self {
        let units = items.iter().filter_map(Item::unit);
        let outlines: FxHashMap<Unit, _> = units.map(|it| (it, outline(db, version, it))).collect();
        let room = outlines.values().map(|outline| outline.len()).sum();
        Self::new(items, Body::for_definitions(room), |joined, unit, block| {
            let mut add = |outlined: &'db OutlinedOp| {
                let start = joined.stretch(unit.entity(), outlined.start, 0);
                let op = joined.body.add_shell(&outlined.shell, block, Span { start, end: start });
                joined.uses.insert(op, Arc::clone(&outlined.uses));
                (op, outlined)
            };
            let ops = outlines[&unit].iter().map(&mut add).collect();
            joined.outlined.push(Outlined { unit, block, ops });
        })
    }

    fn new(items: &[Item], body: Body, mut add: impl FnMut(&mut Self, Unit, Block)) -> Self {
        let (containers, outlined, uses, stretches) = Default::default();
        let mut joined = Self { body, containers, outlined, uses, stretches, next_start: 0 };
        // The spans of new ops are zero.
        joined.stretch(None, 0, 0);
        let mut open = Vec::new();
        for item in items {
            let block = open.last().copied().unwrap_or(Body::TOP);
            match *item {
                Item::Ops { unit, .. } => add(&mut joined, unit, block),
                Item::Begin { unit, inside } => {
                    add(&mut joined, unit, block);
                    let container = joined.body.last_op(block);
                    let inner = joined.body.only_block(container);
                    joined.containers.extend(inner.map(|inner| (container, (inner, inside))));
                    open.push(inner.unwrap_or(block));
                }
                Item::End { .. } => _ = open.pop(),
            }
        }
        joined.body.forget_edits();
        joined
    }

    fn stretch(&mut self, entity: Option<Entity>, offset: u32, length: u32) -> u32 {
        let start = self.next_start;
        self.stretches.push(Stretch { start, entity, offset });
        self.next_start = start.saturating_add(length).saturating_add(1);
        start
    }

    /// The position of the stretch that `span` starts in.
    pub(super) fn stretch_of(&self, span: Span) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= span.start) - 1
    }

    /// The entity that `span` is in, and its span there.
    pub(super) fn locate(&self, span: Span) -> (Option<Entity>, Span) {
        let Stretch { start, entity, offset } = self.stretches[self.stretch_of(span)];
        let shift = |at: u32| at.saturating_sub(start).saturating_add(offset);
        (entity, Span { start: shift(span.start), end: shift(span.end) })
    }

    /// Has the spans of `finding` count from its entity, which is returned.
    pub(crate) fn relocate(&self, finding: &mut Finding) -> Option<Entity> {
        let (entity, span) = self.locate(finding.span);
        finding.span = span;
        for (related, _) in &mut finding.notes {
            let located = related.map(|span| self.locate(span));
            *related = located.filter(|(other, _)| *other == entity).map(|(_, span)| span);
        }
        entity
    }

    /// The block of the root, or else the top one, and the place in there.
    pub(crate) fn root(&self) -> (Block, Place) {
        let root = self.containers.values().find(|(_, inside)| *inside == Place::IN_ROOT);
        root.copied().unwrap_or((Body::TOP, Place::default()))
    }

    /// The symbol tables that `step` is anchored on, in order.
    pub(crate) fn tables_for(&self, step: &Step) -> Vec<(Block, Place)> {
        if step.anchors.is_empty() {
            return vec![self.root()];
        }
        let is_meant = |(_, inside): &(Block, Place)| {
            let path = inside.container_names();
            path.len() == step.anchors.len() && step.is_anchored_on(&path)
        };
        let mut tables: Vec<_> = self.containers.values().copied().filter(is_meant).collect();
        // Blocks were created in the order of the text.
        tables.sort_by_key(|&(block, _)| block);
        tables
    }
}
