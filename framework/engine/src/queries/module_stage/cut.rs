//! From what a module pass left back to units.
//!
//! An op of an outline stays in its unit, which gets a patch. All other ops go to new units.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use phiral_ir::{Body, Finding};
use phiral_sdk::{Attr, Block, HandleMap, Op, Span, Symbol, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::join::{Joined, Outlined};
use crate::db::Db;
use crate::entity::{Entity, Place};
use crate::pipeline::Step;
use crate::record::Record;
use crate::version::{Contents, Item, Module, Revision, Unit, Version};

struct Cutter<'a> {
    db: &'a dyn Db,
    stages: usize,
    step: &'a Step,
    joined: &'a Joined<'a>,
    body: &'a Body,
    /// For each op of an outline, the position of its unit in `joined.outlined`, and the summary
    /// that it had.
    homes: HandleMap<Op, (usize, Attr)>,
    is_listed: Vec<bool>,
    /// How many units have come from each entity.
    ordinals: FxHashMap<Option<Entity>, u32>,
    items: Vec<Item>,
    module: Module,
}

pub(super) fn into_units(
    db: &dyn Db,
    version: Version,
    step: &Step,
    joined: &Joined<'_>,
    mut record: Record,
) -> Module {
    let mut homes = HandleMap::default();
    for (home, outlined) in joined.outlined.iter().enumerate() {
        outlined.ops.iter().for_each(|&(op, was)| _ = homes.insert(op, (home, was.summary)));
    }
    let (stages, body) = (version.stages, &joined.body);
    let is_listed = vec![false; joined.outlined.len()];
    let (ordinals, items, module) = Default::default();
    let mut cutter =
        Cutter { db, stages, step, joined, body, homes, is_listed, ordinals, items, module };
    cutter.module.symbols.reserve(body.ops_in(Body::TOP).count());
    let has_failed = record.has_errors();
    record.findings.drain(..).for_each(|finding| cutter.report(finding));
    if !has_failed {
        cutter.block(Body::TOP, Place::default());
        cutter.patch_outlined_units();
    }
    Module {
        items: cutter.items.into(),
        record,
        stamp: Some(crate::stamp::fresh()),
        ..cutter.module
    }
}

impl Cutter<'_> {
    fn report(&mut self, mut finding: Finding) {
        let entity = self.joined.relocate(&mut finding);
        self.module.findings.push((entity, finding));
    }

    fn blame(&mut self, op: Op, deed: &str) {
        self.report(Finding::blame(self.body.span(op), format!("{} {deed}", self.step.culprit())));
    }

    /// Recurses only into containers that were joined, whose nesting has a limit.
    fn block(&mut self, block: Block, place: Place) {
        let body = self.body;
        let ops: Vec<Op> = body.ops_in(block).collect();
        // Ops that share values must share a body.
        let has_values = ops.iter().any(|&op| !body.results(op).is_empty());
        let may_share = |op: &Op| has_values && body.may_share_values(*op);
        let shared = ops.iter().position(may_share).zip(ops.iter().rposition(may_share));
        let (mut at, mut unnamed) = (0, 0);
        while let Some(&op) = ops.get(at) {
            let is_with = |next: &&Op| self.is_small(**next) && self.is_from_one_entity(op, **next);
            let end = match shared {
                Some((first, last)) if first == at => last + 1,
                _ if !self.is_small(op) => at + 1,
                _ => {
                    let limit = shared.map(|(first, _)| first).filter(|&first| first > at);
                    at + ops[at..limit.unwrap_or(ops.len())].iter().take_while(is_with).count()
                }
            };
            match (&ops[at..end], self.joined.containers.get(&op)) {
                (&[op], Some(&(inner, was))) if body.only_block(op) == Some(inner) => {
                    let inside = match was {
                        Place::IN_ROOT if block == Body::TOP => was,
                        _ => place.inside(body.name(op), body.symbol_of(op), &mut unnamed),
                    };
                    self.container(op, place, inner, inside, was);
                }
                (&[op], _) if self.homes.get(op).is_some() => _ = self.keep(op, place, false),
                (ops, _) if ops.iter().any(|&op| self.homes.get(op).is_some()) => {
                    self.blame(op, "gave values to an op of which it has only the outline");
                }
                (ops, _) => self.add(ops, place),
            }
            at = end;
        }
    }

    /// Whether `op` is no unit's yet, and needs none of its own.
    fn is_small(&self, op: Op) -> bool {
        self.homes.get(op).is_none() && self.body.regions(op).is_empty()
    }

    fn is_from_one_entity(&self, first: Op, other: Op) -> bool {
        self.joined.stretch_of(self.body.span(first))
            == self.joined.stretch_of(self.body.span(other))
    }

    fn container(&mut self, op: Op, place: Place, inner: Block, inside: Place, was: Place) {
        let is_outlined = self.homes.get(op).is_some();
        if is_outlined && inside.depth != was.depth {
            self.blame(op, "moved a symbol table of which it has only the outline");
        }
        // The units in an outlined table stay, and with them its name.
        let inside = if is_outlined { was } else { inside };
        let unit = if is_outlined {
            self.keep(op, place, true)
        } else {
            let mut shell = Body::with_capacity(0);
            let (_, span) = self.joined.locate(self.body.span(op));
            shell.add_shell(&self.body.shell(op), Body::TOP, span);
            self.new_unit(op, shell, place, true)
        };
        if inside != Place::IN_ROOT {
            self.define(op, unit, place);
        }
        self.items.push(Item::Begin { unit, inside });
        self.block(inner, inside);
        self.items.push(Item::End { unit, inside });
    }

    /// Lists the unit of `op`, which is of an outline, where the first of its ops now is.
    fn keep(&mut self, op: Op, place: Place, is_container: bool) -> Unit {
        let home = self.homes.get(op).map_or(0, |home| home.0);
        let Outlined { unit, block, ref ops } = self.joined.outlined[home];
        if self.body.block_of(op) != block {
            self.blame(op, "moved an op of which it has only the outline");
        } else if !is_container && self.body.has_nested_ops(op) {
            self.blame(op, "added to an op of which it has only the outline");
        }
        if !std::mem::replace(&mut self.is_listed[home], true) && !is_container {
            let left = ops.iter().filter(|(op, _)| !self.body.is_erased(*op));
            let contents = Contents::of(left.map(|&(op, _)| self.body.traits(op)));
            self.items.push(Item::Ops { unit, place, contents });
        }
        if !is_container {
            self.define(op, unit, place);
        }
        unit
    }

    fn add(&mut self, ops: &[Op], place: Place) {
        let (joined, mut body) = (self.joined, Body::with_capacity(0));
        let first = self.body.span(ops[0]);
        let is_near = |span: Span| joined.stretch_of(span) == joined.stretch_of(first);
        let moved = |span: Span| joined.locate(if is_near(span) { span } else { first }).1;
        body.append(self.body, ops, Body::TOP, moved);
        let unit = self.new_unit(ops[0], body, place, false);
        let contents = Contents::of(ops.iter().map(|&op| self.body.traits(op)));
        self.items.push(Item::Ops { unit, place, contents });
        ops.iter().for_each(|&op| self.define(op, unit, place));
    }

    fn new_unit(&mut self, first: Op, mut body: Body, place: Place, is_container: bool) -> Unit {
        let (entity, _) = self.joined.locate(self.body.span(first));
        let count = self.ordinals.entry(entity).or_default();
        *count += 1;
        let unit = Unit::Cut { stages: self.stages, place, entity, ordinal: *count, is_container };
        body.forget_edits();
        self.module.revisions.insert(unit, Arc::new(Revision::Body(Arc::new(body))));
        unit
    }

    fn define(&mut self, op: Op, unit: Unit, place: Place) {
        let Some(symbol) = self.body.symbol_of(op) else { return };
        let key = place.key(symbol);
        let kept = self.homes.get(op).map(|home| home.1);
        let kept = kept.filter(|summary| summary.fields() == self.body.attrs(op));
        let summary = kept.unwrap_or_else(|| self.body.summary(op));
        match self.module.symbols.entry(key) {
            Entry::Occupied(_) if !self.body.traits(op).contains(Traits::REDEFINABLE) => {
                self.blame(op, &format!("left invalid IR: `{symbol}` is defined twice"));
            }
            entry => _ = entry.insert_entry((summary, unit)),
        }
        self.module.fresh.extend(self.db.constants().fresh.request(symbol).map(|_| key));
    }

    /// Gives a patch to each unit whose ops have changed, and an empty one to each that names
    /// those ops, so that it is verified again.
    fn patch_outlined_units(&mut self) {
        let (body, mut changed) = (self.body, FxHashSet::<Symbol>::default());
        let mut patch_of = |outlined: &Outlined<'_>| {
            let mut patch = Vec::new();
            for (position, &(op, was)) in outlined.ops.iter().enumerate() {
                if body.is_erased(op) || body.attrs(op) != was.shell.attrs() {
                    changed.extend(was.shell.symbol());
                    patch.push((position, (!body.is_erased(op)).then(|| body.attrs(op).to_vec())));
                }
            }
            patch
        };
        let patches: Vec<_> = self.joined.outlined.iter().map(&mut patch_of).collect();
        for (outlined, patch) in self.joined.outlined.iter().zip(patches) {
            let mut uses = outlined.ops.iter().flat_map(|(_, was)| was.uses.iter());
            let is_changed = |used: &Symbol| used.path().any(|it| changed.contains(&it));
            if !patch.is_empty() || !changed.is_empty() && uses.any(is_changed) {
                self.module.revisions.insert(outlined.unit, Arc::new(Revision::Patch(patch)));
            }
        }
        for (&op, (_, was)) in &self.joined.containers {
            let old_name = was.table.map(Symbol::leaf);
            let is_renamed = body.symbol_of(op).is_some_and(|name| Some(name) != old_name);
            if self.homes.get(op).is_some() && old_name.is_some() && is_renamed {
                self.blame(op, "renamed a symbol table of which it has only the outline");
            }
        }
    }
}
