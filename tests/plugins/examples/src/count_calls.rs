//! Counts the calls that a program makes, in the global `calls`.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Pass, register};

fn run(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        if ir.view::<CallOp>(op).is_some_and(|call| call.intrinsic(ir).is_none()) {
            let mut rw = ir.before(op);
            let counter = rw.global("calls", "weak", Constant::zero(types::i64()));
            let one = rw.int(types::i64(), 1);
            rw.atomic_update("add", counter, one);
        }
    }
}

register!(Pass::on_functions("count-calls", "Counts calls", run).for_dialect("ll").required());
