//! What a `blockaddress` needs to know of its function. Any number of entities may hold one, so that
//! is worked out once for as long as the function stays.

use std::rc::Rc;

use phiral_sdk::memo::Memo;
use phiral_sdk::{Attr, Definition, Ir, Label, Op, Symbol, memo};
use rustc_hash::FxHashMap;

/// The latest answer about a function, with the stamp and the op of the definition that it is for.
pub(crate) type Latest<T> = ((u64, Op), Rc<T>);

/// What `compute` makes of `definition`, which `ir` has given for `function`.
pub(crate) fn remembered<T>(
    ir: &Ir,
    (function, definition): (Symbol, &Definition<'_>),
    answers: Memo<Symbol, Latest<T>>,
    compute: impl FnOnce() -> T,
) -> Rc<T> {
    let stamp = (ir.definition_stamp(function), definition.op());
    let known = answers.get(&function).filter(|(its, _)| *its == stamp);
    known.map(|(_, answer)| answer).unwrap_or_else(|| {
        let answer = Rc::new(compute());
        answers.insert(function, (stamp, Rc::clone(&answer)));
        answer
    })
}

/// The position of the first block after the entry that has `label`, in `definition` of `function`.
#[doc(hidden)]
pub fn block_position(
    ir: &Ir,
    (function, definition): (Symbol, &Definition<'_>),
    label: Label<'_>,
) -> Option<u64> {
    memo!(POSITIONS: Symbol => Latest<FxHashMap<Attr, u64>>);
    let positions = remembered(ir, (function, definition), POSITIONS, || {
        let regions = definition.regions(definition.op()).iter();
        let mut positions = FxHashMap::default();
        for (block, at) in regions.flat_map(|&body| definition.blocks(body)).zip(0..).skip(1) {
            positions.entry(key(definition.block_label(block))).or_insert(at);
        }
        positions
    });
    positions.get(&key(label)).copied()
}

fn key(label: Label<'_>) -> Attr {
    match label {
        Label::Number(number) => Attr::int(number.into()),
        Label::Text(text) => Attr::string(text),
        Label::None => Attr::unit(),
    }
}
