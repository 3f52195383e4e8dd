//! `shrink` and `shrink-symbols`: take parts out of a module, whatever that does to its meaning.
//! `phiral reduce` drives them. The second sees only the outline, and so is cheap on a large file.
//!
//! `shrink<kind=K;from=A;to=B>` numbers the parts of the `K`th kind, and takes out those from `A` up
//! to `B`. It counts the `kinds` and the `parts` as statistics.

mod attributes;
mod blocks;
mod definitions;
mod ops;
mod signatures;
mod stand_in;

use std::ops::Range;

use phiral_sdk::interfaces::Shrink;
use phiral_sdk::{Ir, Op, Pass, Traits};

const OPTIONS: &[&str] = &["kind", "from", "to"];

phiral_sdk::register!(
    Pass::on_symbols(
        "shrink-symbols",
        "Takes definitions out of a module, for `phiral reduce`",
        |ir| run(ir, SYMBOL_KINDS)
    )
    .options(OPTIONS)
    .required(),
    Pass::on_module(
        "shrink",
        "Takes smaller parts out of a module, for `phiral reduce`",
        |ir| run(ir, KINDS)
    )
    .options(OPTIONS)
    .required()
);

type Kind = fn(&mut Ir, &Choice);

/// The coarsest come first, since each makes all later tries cheaper.
const SYMBOL_KINDS: &[Kind] = &[
    definitions::drop_functions_with_their_needs,
    definitions::drop_roots_with_their_needs,
    definitions::erase_unnamed,
    definitions::erase_unnamed_bodies,
    definitions::declare,
];

const KINDS: &[Kind] = &[
    ops::drop_debug_info,
    attributes::cut_references,
    ops::erase,
    blocks::leave_early,
    blocks::fold_branches,
    blocks::drop_edges,
    blocks::merge,
    blocks::dissolve_regions,
    signatures::take_as_parameters,
    signatures::drop_parameters,
    signatures::drop_results,
    ops::simplify_constants,
    attributes::remove,
    attributes::simplify,
    attributes::remove_items,
    blocks::strand_successors,
    blocks::erase_stranded,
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

fn run(ir: &mut Ir, kinds: &[Kind]) {
    let number = |key: &str| ir.option(key).map_or(Ok(0), str::parse::<usize>);
    let (Ok(kind), Ok(from), Ok(to)) = (number("kind"), number("from"), number("to")) else {
        return ir.error_at(0..0, "the options of `shrink` are numbers");
    };
    ir.count("kinds", kinds.len());
    if let Some(shrink) = kinds.get(kind) {
        shrink(ir, &Choice(from..to));
    }
}

/// What the dialect of `op` knows, if anything.
fn rules(ir: &Ir, op: Op) -> &'static dyn Shrink {
    struct Unstated;
    impl Shrink for Unstated {}
    ir.op_interface::<dyn Shrink>(op).unwrap_or(&Unstated)
}

fn has_body(ir: &Ir, op: Op) -> bool {
    ir.regions(op).iter().any(|&region| ir.entry_block(region).is_some())
}

/// Every op of the module that is no framing, in the order of the text.
fn all_ops(ir: &Ir) -> impl Iterator<Item = Op> {
    ir.module_ops().into_iter().filter(|&op| !ir.has(op, Traits::FRAMING))
}

/// Whether `op` stands directly in the file or in a symbol table.
fn is_definition(ir: &Ir, op: Op) -> bool {
    ir.results(op).is_empty()
        && (ir.block_of(op) == Some(ir.top())
            || ir.parent_op(op).is_some_and(|parent| ir.has(parent, Traits::SYMBOL_TABLE)))
}
