//! `inline`: replaces calls of small functions by their bodies, in any dialect.
//!
//! ```text
//! func @twice(%x) { return %x + %x }
//! %r = call @twice(%a)                 =>   %r = %a + %a
//! ```
//!
//! Callees come first, so each is judged at the size that it has after its own calls were inlined.
//! One call grows by a bounded number of ops, so neither a deep nor a wide call graph multiplies.

use phiral_sdk::interfaces::{Call, Inline, InlinePolicy};
use phiral_sdk::{Block, InlineLimits, Inliner, Ir, Op, Pass, Region, Symbol, Traits};

phiral_sdk::register!(Pass::on_call_graph(
    "inline",
    "Replaces calls of small functions by their bodies",
    run
));

/// How many more ops one call may grow by, through the calls in its callee.
const MOST_NESTED_OPS: usize = 600;
/// Through how many bodies a call may have come. Each function on a long cycle would take in all.
const MOST_NESTED_CALLS: usize = 8;

struct Site {
    call: Op,
    /// The caller, and each function through whose body this call came into it.
    history: Vec<Symbol>,
}

fn run(ir: &mut Ir, caller: Op) {
    let own = Vec::from_iter(ir.symbol_of(caller));
    let ops = ir.regions(caller).iter().flat_map(|&region| reachable_ops(ir, region)).collect();
    let mut inliner = Inliner::new(ir, caller);
    for call in calls_in(ir, ops) {
        let (mut pending, mut spare) = (vec![Site { call, history: own.clone() }], None);
        while let Some(Site { call, mut history }) = pending.pop() {
            let Some(callee) = callee(ir, call).filter(|it| !history.contains(it)) else {
                continue;
            };
            let Some(mut limits) = limits(ir, call) else { continue };
            if history.len() > MOST_NESTED_CALLS {
                let message = format_args!(
                    "`{callee}` is not inlined: the limit is {MOST_NESTED_CALLS} calls within calls"
                );
                ir.remark(call, message);
                continue;
            }
            limits.ops = limits.ops.min(spare.unwrap_or(usize::MAX));
            let Some(ops) = inliner.inline(ir, call, limits) else { continue };
            let size = 1 + ops.iter().filter(|&&op| !ir.is_debug(op)).count();
            spare = Some(spare.map_or(MOST_NESTED_OPS, |spare: usize| spare.saturating_sub(size)));
            // Constant arguments may have made these direct, or their callees cheap.
            history.push(callee);
            let nested = ops.into_iter().filter(|&op| is_call(ir, op));
            pending.extend(nested.rev().map(|call| Site { call, history: history.clone() }));
        }
    }
    let inlined = inliner.finish(ir);
    ir.count("calls inlined", inlined);
}

fn limits(ir: &Ir, call: Op) -> Option<InlineLimits> {
    let policy = ir.op_interface::<dyn Inline>(call).map(|it| it.policy(ir, call));
    let (cost, ops) = match policy.unwrap_or(InlinePolicy::IfSmall) {
        InlinePolicy::Always => (usize::MAX, 20_000),
        InlinePolicy::Hinted => (120, 1000),
        InlinePolicy::IfSmall => (80, 600),
        InlinePolicy::IfTiny => (20, 200),
        _ => return None,
    };
    // Passing the arguments is saved.
    let arguments = ir.op_interface::<dyn Call>(call)?.arguments(ir, call)?;
    Some(InlineLimits { cost: cost.saturating_add(arguments.len()), ops })
}

fn callee(ir: &Ir, op: Op) -> Option<Symbol> {
    ir.op_interface::<dyn Call>(op).filter(|_| !ir.is_erased(op))?.callee(ir, op)
}

fn is_call(ir: &Ir, op: Op) -> bool {
    callee(ir, op).is_some()
}

/// Definitions before their uses. In unreachable code a call might take its own result.
fn reachable_ops(ir: &Ir, region: Region) -> Vec<Op> {
    let mut blocks: Vec<Block> = ir.blocks(region).take(2).collect();
    if blocks.len() > 1 {
        blocks = ir.reverse_postorder(region);
    }
    blocks.into_iter().flat_map(|block| ir.ops(block)).collect()
}

/// The direct calls among `ops` and inside them, in order.
fn calls_in(ir: &Ir, mut ops: Vec<Op>) -> Vec<Op> {
    let mut calls = Vec::new();
    ops.reverse();
    while let Some(op) = ops.pop() {
        calls.extend(is_call(ir, op).then_some(op));
        if !ir.declared_traits(op).intersects(Traits::ISOLATED | Traits::UNREGISTERED) {
            ops.extend(ir.regions(op).iter().flat_map(|&it| reachable_ops(ir, it)).rev());
        }
    }
    calls
}
