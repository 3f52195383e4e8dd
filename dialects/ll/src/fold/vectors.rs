//! Folds of the instructions that move lanes and members.

use phiral_sdk::{Ir, Value};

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
    let element = ir.constant_of(element)?;
    let mut lanes = ir.constant_of(vector)?.lanes()?;
    *lanes.get_mut(index as usize)? = element;
    Some(Constant::aggregate(ty, &lanes).into())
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
