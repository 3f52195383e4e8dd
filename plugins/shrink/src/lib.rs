//! `shrink`: takes parts out of a module, whatever that does to its meaning. `phiral reduce` drives it.
//!
//! `shrink<kind=K;from=A;to=B>` numbers the parts of the `K`th kind in the order of the text, and
//! takes out those from `A` up to `B`. It counts the `kinds` and the `parts` as statistics.

mod blocks;
mod definitions;
mod ops;
mod stand_in;

use std::ops::Range;

use phiral_sdk::{Ir, Op, Pass, Traits};

phiral_sdk::register!(
    Pass::on_module("shrink", "Takes parts out of a module, for `phiral reduce`", run)
        .options(&["kind", "from", "to"])
        .required()
);

/// The coarsest come first, since each makes all later tries cheaper.
const KINDS: [fn(&mut Ir, &Choice); 8] = [
    definitions::erase_functions,
    definitions::erase_others,
    ops::erase,
    blocks::leave_early,
    blocks::fold_branches,
    blocks::merge,
    blocks::dissolve_regions,
    ops::remove_attributes,
];

/// Which parts are to go, by their positions.
struct Choice(Range<usize>);

impl Choice {
    /// The chosen ones among `parts`, which are all of their kind.
    fn among<T>(&self, ir: &Ir, parts: impl IntoIterator<Item = T>) -> Vec<T> {
        let parts: Vec<T> = parts.into_iter().collect();
        ir.count("parts", parts.len());
        parts.into_iter().take(self.0.end).skip(self.0.start).collect()
    }
}

fn run(ir: &mut Ir) {
    let number = |key: &str| ir.option(key).map_or(Ok(0), str::parse::<usize>);
    let (Ok(kind), Ok(from), Ok(to)) = (number("kind"), number("from"), number("to")) else {
        return ir.error_at(0..0, "the options of `shrink` are numbers");
    };
    ir.count("kinds", KINDS.len());
    if let Some(shrink) = KINDS.get(kind) {
        shrink(ir, &Choice(from..to));
    }
}

/// Every op of the module that is no framing, in the order of the text.
fn all_ops(ir: &Ir) -> impl Iterator<Item = Op> {
    let ops = ir.ops(ir.top()).flat_map(|op| [op].into_iter().chain(ir.walk(op)));
    ops.filter(|&op| !ir.has(op, Traits::FRAMING))
}

/// Whether `op` stands directly in the file or in a symbol table.
fn is_definition(ir: &Ir, op: Op) -> bool {
    ir.results(op).is_empty()
        && (ir.block_of(op) == Some(ir.top())
            || ir.parent_op(op).is_some_and(|parent| ir.has(parent, Traits::SYMBOL_TABLE)))
}
