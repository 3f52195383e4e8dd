//! When the metadata of two accesses says that they are independent.

use std::iter::successors;
use std::num::NonZeroU64;

use phiral_sdk::memory::Tags;
use phiral_sdk::{Attr, Ir, Op, memo, name};

use super::{AliasScope, TbaaTag, TbaaType};

/// How far a chain of types is followed, and how many scopes a list may have.
const MOST_NODES: usize = 64;

pub(super) fn of(ir: &Ir, op: Op) -> Tags {
    Tags {
        ty: ir.attr(op, name!("!tbaa")),
        scopes: ir.attr(op, name!("!alias.scope")),
        disjoint_scopes: ir.attr(op, name!("!noalias")),
    }
}

/// Whether the `!tbaa` `tag` says that the memory never changes.
pub(super) fn is_constant(ir: &Ir, tag: Attr) -> bool {
    memo!(CONSTANT: (NonZeroU64, Attr) => bool);
    let find = || TbaaTag::from_node(ir, tag).is_some_and(|tag| tag.is_constant);
    ir.module_stamp().map_or_else(find, |stamp| CONSTANT.get_or((stamp, tag), find))
}

pub(super) fn are_disjoint(ir: &Ir, first: Tags, second: Tags) -> bool {
    let excludes = |one: Tags, other: Tags| excludes(ir, one.disjoint_scopes?, other.scopes?);
    let differ = || {
        memo!(DIFFER: (NonZeroU64, Attr, Attr) => Option<bool>);
        let (first, second) = (first.ty?, second.ty?);
        let find = || types_differ(ir, first, second);
        ir.module_stamp().map_or_else(find, |stamp| DIFFER.get_or((stamp, first, second), find))
    };
    excludes(first, second) == Some(true)
        || excludes(second, first) == Some(true)
        || differ() == Some(true)
}

/// Whether, in some domain, all of `scopes` are among `excluded`.
fn excludes(ir: &Ir, excluded: Attr, scopes: Attr) -> Option<bool> {
    let excluded: Vec<_> = AliasScope::list(ir, excluded).take(MOST_NODES).collect();
    let scopes: Vec<_> = AliasScope::list(ir, scopes).take(MOST_NODES).collect();
    let is_excluded = |scope: &AliasScope| excluded.iter().any(|it| it.is_same(ir, *scope));
    let (covered, open): (Vec<AliasScope>, Vec<_>) = scopes.iter().copied().partition(is_excluded);
    let fills_domain = |scope: &AliasScope| !open.iter().any(|it| it.shares_domain(ir, *scope));
    (scopes.len() < MOST_NODES).then(|| covered.iter().any(fills_domain))
}

fn types_differ(ir: &Ir, first: Attr, second: Attr) -> Option<bool> {
    let (first, second) = (TbaaTag::from_node(ir, first)?, TbaaTag::from_node(ir, second)?);
    let (own, other) = (ancestors(ir, first.access)?, ancestors(ir, second.access)?);
    // Types under different roots are not comparable.
    let common = *own.iter().find(|ty| other.iter().any(|it| it.is_same(ir, **ty)))?;
    match reaches(ir, first, second, common)? {
        Some(overlaps) => Some(!overlaps),
        None => Some(reaches(ir, second, first, common)? != Some(true)),
    }
}

/// `ty` and the types above it, if that ends at a root.
fn ancestors(ir: &Ir, ty: TbaaType) -> Option<Vec<TbaaType>> {
    let chain: Vec<_> = successors(Some(ty), |it| it.parent(ir)).take(MOST_NODES).collect();
    chain.last()?.is_root().then_some(chain)
}

/// If the path of `outer` leads through the base type of `inner`, whether both name one member of
/// it. None if the path cannot be followed.
fn reaches(ir: &Ir, outer: TbaaTag, inner: TbaaTag, common: TbaaType) -> Option<Option<bool>> {
    let is_whole = |tag: TbaaTag| tag.base.is_same(ir, tag.access);
    if is_whole(outer) && outer.access.is_same(ir, common) {
        return Some(Some(true));
    }
    let (mut ty, mut offset) = (outer.base, outer.offset);
    for _ in 0..MOST_NODES {
        if ty.is_same(ir, inner.base) {
            return Some(Some(
                offset == inner.offset || ty.is_same(ir, outer.access) || is_whole(inner),
            ));
        }
        // A sized access may be to a whole struct, and so to any of its members.
        if ty.is_sized() && ty.is_same(ir, outer.access) {
            return Some(holds(ir, ty, inner.base)?.then_some(true));
        }
        if ty.is_root() {
            return Some(None);
        }
        (ty, offset) = ty.field_at(ir, offset)?;
    }
    None
}

/// Whether `part` is the type of a member of `whole`, at any depth.
fn holds(ir: &Ir, whole: TbaaType, part: TbaaType) -> Option<bool> {
    let mut types = vec![whole];
    for next in 0..MOST_NODES {
        let Some(&ty) = types.get(next) else { return Some(false) };
        if ty.is_same(ir, part) {
            return Some(true);
        }
        types.extend(ty.fields(ir).map(|(field, _)| field).take(MOST_NODES));
    }
    None
}
