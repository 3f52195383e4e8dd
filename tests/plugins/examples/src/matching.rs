//! Peepholes written with matchers.

use phiral_sdk::{Op, Pass, Patterns, Rewriter, Value, register};

mod ll {
    // ANCHOR: ll
    use phiral_ll::matchers::*;
    use phiral_ll::prelude::*;
    use phiral_sdk::{Rewriter, Value};

    /// `(x | y) - (x & y)` is `x ^ y`.
    pub(super) fn differing_bits(rw: &mut Rewriter<'_>, op: BinaryOp) -> Option<Value> {
        let [x, y] = &Var::many();
        let found = sub(or(x, y), and(x, y).one_use()).matches(rw, op.result(rw));
        found.then(|| rw.xor(x.get(), y.get()))
    }
    // ANCHOR_END: ll

    /// `x + 1 > x`, without signed overflow, is true.
    pub(super) fn successor_is_greater(rw: &mut Rewriter<'_>, op: ICmpOp) -> Option<Value> {
        let ([x], ty) = (&Var::many(), op.result_type(rw));
        let successor = flagged(Flags::NSW, add(x, int(1)));
        icmp(IntPredicate::Sgt, successor, x).matches(rw, op.result(rw)).then(|| rw.int(ty, 1))
    }
}

// ANCHOR: any
/// `(x + y) - y` and `(x * 1) - 0` are `x`.
fn undone(rw: &mut Rewriter<'_>, root: Op) -> Option<Value> {
    use phiral_sdk::matchers::*;
    let [x, y] = &Var::many();
    let added = op("arith.subi", (op("arith.addi", (x, y)), y));
    let scaled = op("arith.subi", (op("arith.muli", (x, int(1))), int(0)));
    added.or(scaled).matches(rw, *rw.results(root).first()?).then(|| x.get())
}
// ANCHOR_END: any

register!(Pass::on_functions("peepholes", "Applies two peepholes", |ir, function| {
    Patterns::new()
        .with("xors found", ll::differing_bits)
        .with("comparisons decided", ll::successor_is_greater)
        .apply(ir, function);
}));

register!(Pass::on_functions("undo", "Finds arithmetic that is undone", |ir, function| {
    for op in ir.walk(function) {
        if let Some(value) = undone(&mut ir.before(op), op) {
            ir.replace(op, value);
        }
    }
}));
