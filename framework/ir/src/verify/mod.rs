//! The verifier: structure, then dominance, then each dialect's rules.
//!
//! A stage runs only if those before it found nothing, so it may rely on them. Each reports all
//! that it finds.

mod dominance;
mod structure;

use phiral_sdk::{Block, Label, Op, Traits, Value};
use smallvec::SmallVec;

use crate::{Body, Context};

/// Verifies the whole body, and says whether it is sound. Errors go to the context's report.
pub fn verify(context: &Context<'_>) -> bool {
    verify_with(context, false)
}

/// The same, for a body that was sound as it was read, in a module that has not changed since.
pub fn verify_edits(context: &Context<'_>) -> bool {
    verify_with(context, !context.body().is_rearranged)
}

fn verify_with(context: &Context<'_>, trusts_unedited: bool) -> bool {
    let errors =
        || context.report.borrow().findings.iter().filter(|found| found.is_error()).count();
    let errors_before = errors();
    let inventory = structure::check(context, trusts_unedited);
    if errors() == errors_before {
        dominance::check(context, &inventory.far_users);
    }
    if errors() == errors_before {
        for (dialect, ops) in context.catalog.dialects().iter().zip(&inventory.ops_by_dialect) {
            for ops in by_table(context.body(), ops) {
                context.look_from(context.body().parent_op(ops[0]));
                context.verify_dialect(dialect, ops);
            }
        }
        context.look_from(None);
    }
    errors() == errors_before
}

/// `ops` in runs that look symbols up in one table.
fn by_table<'a>(body: &Body, ops: &'a [Op]) -> SmallVec<[&'a [Op]; 1]> {
    let table = |op: Op| body.table_from(body.parent_op(op));
    match body.may_have(Traits::SYMBOL_TABLE) {
        true => ops.chunk_by(|&first, &next| table(first) == table(next)).collect(),
        false => Some(ops).into_iter().filter(|ops| !ops.is_empty()).collect(),
    }
}

/// What the structural check has walked over, for the later stages.
struct Inventory {
    /// The ops of which only a dominator tree or the regions around them can tell whether they see
    /// their operands.
    far_users: Vec<Op>,
    ops_by_dialect: Vec<Vec<Op>>,
}

fn value_name(body: &Body, value: Value) -> String {
    match body.value_label(value) {
        Label::None => "an unnamed value".to_owned(),
        label => format!("`%{label}`"),
    }
}

fn block_name(body: &Body, block: Block) -> String {
    match body.block_label(block) {
        Label::None => "an unnamed block".to_owned(),
        label => format!("the block `{label}`"),
    }
}
