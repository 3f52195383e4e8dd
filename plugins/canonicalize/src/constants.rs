//! One op for each constant, at the start of the outermost region that can hold it.

use std::collections::hash_map::Entry;

use phiral_sdk::{Attr, Block, InsertPoint, Ir, Name, Op, Traits, Type};
use rustc_hash::FxHashMap;

/// Returns whether it moved or merged any.
pub(crate) fn gather(ir: &mut Ir, root: Op) -> bool {
    let mut homes = ir.regions(root).to_vec();
    let mut has_changed = false;
    while let Some(home) = homes.pop() {
        let Some(entry) = ir.entry_block(home) else { continue };
        let (mut found, mut regions) = (Vec::new(), vec![home]);
        while let Some(region) = regions.pop() {
            let nested = regions.len();
            for op in ir.blocks(region).flat_map(|block| ir.ops(block)) {
                let traits = ir.declared_traits(op);
                if traits.contains(Traits::UNREGISTERED) {
                    // An unknown op may well be isolated.
                    homes.extend(ir.regions(op));
                } else if !traits.contains(Traits::ISOLATED) {
                    regions.extend(ir.regions(op));
                }
                found.extend(key(ir, op).map(|key| (op, key)));
            }
            regions[nested..].reverse();
        }
        has_changed |= place(ir, entry, found);
    }
    has_changed
}

type Key = (Name, Type, Attr);

fn key(ir: &Ir, op: Op) -> Option<Key> {
    let &[result] = ir.results(op) else { return None };
    let content = ir.constant_value(result).filter(|_| ir.has(op, Traits::PURE))?;
    Some((ir.op_name(op), ir.type_of(result), content))
}

fn place(ir: &mut Ir, entry: Block, constants: Vec<(Op, Key)>) -> bool {
    let mut kept: FxHashMap<Key, Op> = FxHashMap::default();
    let (mut last, mut has_changed) = (None, false);
    for (op, key) in constants {
        match kept.entry(key) {
            Entry::Occupied(earlier) => {
                let value = ir.result(*earlier.get());
                ir.replace(op, value);
                ir.count("constants merged", 1);
                has_changed = true;
            }
            Entry::Vacant(vacant) => {
                if ir.block_of(op) != Some(entry) || ir.previous_op(op) != last {
                    ir.move_op(op, last.map_or(InsertPoint::Start(entry), InsertPoint::After));
                    has_changed = true;
                }
                last = Some(*vacant.insert(op));
            }
        }
    }
    has_changed
}
