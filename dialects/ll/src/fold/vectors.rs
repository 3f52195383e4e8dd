//! Folds of the instructions that move lanes and members.

use phiral_sdk::{Ir, Value};

use super::evaluate::MOST_MEMBERS;
use super::{Folded, is_poison};
use crate::prelude::*;

/// How many insertions an extraction looks through, which keeps each fold's time constant.
const MOST_INSERTIONS: usize = 32;

/// Whether `index` is poison, or past the end of `vector`.
fn misses(ir: &Ir, vector: Value, index: Value) -> bool {
    let bounds = ir.uint_of(index).zip(ir.type_of(vector).lanes());
    is_poison(ir, index) || bounds.is_some_and(|(index, lanes)| index >= lanes.into())
}

pub(super) fn extract_element(ir: &Ir, extract: ExtractElementOp) -> Option<Folded> {
    let (mut vector, index) = (extract.vector(ir), extract.index(ir));
    if misses(ir, vector, index) {
        return Some(Constant::poison(extract.result_type(ir)).into());
    }
    if let Some(lane) = ir.constant_of(vector).and_then(Constant::uniform) {
        return Some(lane.into());
    }
    let index = ir.uint_of(index)?;
    for _ in 0..MOST_INSERTIONS {
        let Some(insert) = ir.producer::<InsertElementOp>(vector) else { break };
        if ir.uint_of(insert.index(ir))? == index {
            return Some(insert.element(ir).into());
        }
        vector = insert.vector(ir);
    }
    ir.constant_of(vector)?.lane(index.try_into().ok()?).map(Folded::from)
}

pub(super) fn insert_element(ir: &Ir, insert: InsertElementOp) -> Option<Folded> {
    let (vector, element, index) = (insert.vector(ir), insert.element(ir), insert.index(ir));
    let ty = insert.result_type(ir);
    if misses(ir, vector, index) {
        return Some(Constant::poison(ty).into());
    }
    let index = ir.uint_of(index)?;
    if let Some(extract) = ir.producer::<ExtractElementOp>(element) {
        let puts_back =
            extract.vector(ir) == vector && ir.uint_of(extract.index(ir)) == Some(index);
        return puts_back.then_some(vector.into());
    }
    // Each step of a chain would make a constant of all lanes, so a wide one folds at its end.
    let is_wide = u64::from(ty.lanes()?) > MOST_MEMBERS;
    let is_link = |it: &InsertElementOp| {
        let next = ir.sole_user(it.result(ir)).and_then(|next| ir.view(next));
        is_wide && next.is_some_and(|next| constant_insertion(ir, next).is_some())
    };
    if is_link(&insert) {
        return None;
    }
    let (mut chain, mut start) = (vec![(index, ir.constant_of(element)?)], vector);
    while let Some(earlier) = ir.producer(start).filter(is_link) {
        chain.push(constant_insertion(ir, earlier)?);
        start = earlier.vector(ir);
    }
    let mut lanes = ir.constant_of(start)?.lanes()?;
    for (index, element) in chain.into_iter().rev() {
        *lanes.get_mut(index as usize)? = element;
    }
    Some(Constant::aggregate(ty, &lanes).into())
}

/// The lane and the element, if both are constant and the lane exists.
fn constant_insertion(ir: &Ir, insert: InsertElementOp) -> Option<(u64, Constant)> {
    let lanes = insert.result_type(ir).lanes()?;
    let index = ir.uint_of(insert.index(ir)).filter(|&index| index < lanes.into())?;
    Some((index, ir.constant_of(insert.element(ir))?))
}

pub(super) fn shuffle(ir: &Ir, shuffle: ShuffleOp) -> Option<Folded> {
    let (ty, sources) = (shuffle.result_type(ir), [shuffle.lhs(ir), shuffle.rhs(ir)]);
    let (mask, length) = (shuffle.mask(ir)?, ir.type_of(sources[0]).lanes()?);
    let source = |index: u32| sources[usize::from(index >= length)];
    let constant_lane = |index: &Option<u32>| match *index {
        Some(index) => ir.constant_of(source(index))?.lane(index % length),
        None => Some(Constant::poison(ty.scalar())),
    };
    if let Some(lanes) = mask.iter().map(constant_lane).collect::<Option<Vec<_>>>() {
        return Some(Constant::aggregate(ty, &lanes).into());
    }
    let copies = |&whole: &Value| {
        let stays = |(at, index): (u32, &Option<u32>)| {
            index.is_none_or(|index| source(index) == whole && index % length == at)
        };
        ir.type_of(whole) == ty && (0..).zip(&mask).all(stays)
    };
    sources.into_iter().find(copies).map(Folded::from)
}

pub(super) fn extract_value(ir: &Ir, extract: ExtractValueOp) -> Option<Folded> {
    let mut aggregate = extract.aggregate(ir);
    for _ in 0..MOST_INSERTIONS {
        let Some(insert) = ir.producer::<InsertValueOp>(aggregate) else { break };
        if insert.indices(ir).zip(extract.indices(ir)).all(|(put, taken)| put == taken) {
            return insert.indices(ir).eq(extract.indices(ir)).then(|| insert.member(ir).into());
        }
        aggregate = insert.aggregate(ir);
    }
    let member = |whole: Constant, index: u32| whole.member(ir, index.into());
    extract.indices(ir).try_fold(ir.constant_of(aggregate)?, member).map(Folded::from)
}
