//! A cached analysis, and a pass with an option, a statistic and a remark that uses it.

use phiral_sdk::{Analysis, Ir, Op, Pass, Subject, register};

// ANCHOR: analysis
const LOOP_SIZE: Analysis =
    Analysis::new("loop-size", "Counts the ops of each loop", measure).describe(describe);

/// One number for each loop, in the order of `Loops::iter`.
fn measure(ir: &Ir, function: Op) -> Vec<u8> {
    let loops = ir.loops(ir.body(function));
    let ops = |this| loops.blocks(this).iter().flat_map(|&block| ir.ops(block));
    loops.iter().flat_map(|this| ops(this).count().to_le_bytes()).collect()
}

fn sizes(result: &[u8]) -> impl Iterator<Item = usize> {
    result.as_chunks().0.iter().copied().map(usize::from_le_bytes)
}

fn describe(ir: &Ir, function: Op, result: &[u8]) {
    let loops = ir.loops(ir.body(function));
    for (this, size) in loops.iter().zip(sizes(result)) {
        ir.note(Subject::Block(loops.header(this)), format!("the loop has {size} ops"));
    }
}
// ANCHOR_END: analysis

// ANCHOR: pass
const BIG_LOOPS: Pass =
    Pass::on_functions("big-loops", "Points out large loops", run).options(&["over"]);

fn run(ir: &mut Ir, function: Op) {
    let Ok(limit) = ir.option("over").map_or(Ok(100), str::parse::<usize>) else {
        return ir.error(function, "`over` must be a number");
    };
    let loops = ir.loops(ir.body(function));
    for (this, size) in loops.iter().zip(sizes(&ir.analysis("loop-size", function))) {
        if let Some(first) = ir.first_op(loops.header(this)).filter(|_| size > limit) {
            ir.remark(first, format!("this loop has {size} ops"));
            ir.count("large loops", 1);
        }
    }
}

register!(LOOP_SIZE, BIG_LOOPS);
// ANCHOR_END: pass
