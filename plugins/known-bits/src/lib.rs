//! The `known-bits` analysis: the bits and the range of each integer, in any dialect, as
//! `phiral analyze` and an editor's hover show them.

use phiral_sdk::dataflow::{IntFacts, IntRange};
use phiral_sdk::{Analysis, Ir, Op, Subject};

phiral_sdk::register!(
    Analysis::new(
        IntFacts::ANALYSIS,
        "The known bits and the ranges of integers",
        IntFacts::encode_all
    )
    .describe(describe)
);

fn describe(ir: &Ir, _function: Op, result: &[u8]) {
    for (value, IntFacts { bits, range }) in IntFacts::decode_all(result) {
        // A dialect may also bound what is no integer, such as a pointer.
        if ir.type_of(value).int_width().is_none() {
            continue;
        }
        let (low, high) = range.bounds(
            range.bounds(true).1 - range.bounds(true).0
                < range.bounds(false).1 - range.bounds(false).0,
        );
        let mut parts = Vec::new();
        if Some(range) != IntRange::full(range.width()) {
            parts.push(if low == high {
                format!("is {low}")
            } else {
                format!("lies in {low}..={high}")
            });
        }
        if bits != range.into() {
            parts.push(format!("has the bits {bits}"));
        }
        if !parts.is_empty() {
            ir.note(Subject::Value(value), parts.join(" and "));
        }
    }
}
