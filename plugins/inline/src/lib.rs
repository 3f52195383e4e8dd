//! `inline`: replaces calls of small functions by their bodies, in any dialect.
//!
//! ```text
//! func @twice(%x) { return %x + %x }
//! %r = call @twice(%a)                 =>   %r = %a + %a
//! ```
//!
//! Callees come first, so each is judged at the size that it has after its own calls were inlined.
//! One call grows by a bounded number of ops, so neither a deep nor a wide call graph multiplies.

mod copy;
mod plan;

use phiral_sdk::control_flow::remove_unreachable_blocks;
use phiral_sdk::interfaces::{Call, Inline, InlinePolicy};
use phiral_sdk::{Attr, Block, Ir, Label, Op, Pass, Region, RegionCopy, Symbol, Traits, Value};
use rustc_hash::FxHashSet;

use plan::{Limits, Plan};

phiral_sdk::register!(Pass::on_call_graph(
    "inline",
    "Replaces calls of small functions by their bodies",
    run
));

/// How many more ops one call may grow by, through the calls in its callee.
const MOST_NESTED_OPS: usize = 600;

/// The answers for an op whose dialect gives none.
struct Unstated;

impl Inline for Unstated {}

fn rules(ir: &Ir, op: Op) -> &'static dyn Inline {
    ir.op_interface::<dyn Inline>(op).unwrap_or(&Unstated)
}

struct Site {
    call: Op,
    /// The caller, and each function through whose body this call came into it.
    history: Vec<Symbol>,
}

fn run(ir: &mut Ir, caller: Op) {
    let own = Vec::from_iter(ir.symbol_of(caller));
    let calls =
        calls_in(ir, ir.regions(caller).iter().flat_map(|&it| reachable_ops(ir, it)).collect());
    let blocks = ir.regions(caller).iter().flat_map(|&region| ir.blocks(region));
    let mut labels: FxHashSet<Vec<u8>> = blocks.filter_map(|block| label(ir, block)).collect();
    let mut inlined = 0;
    for call in calls {
        let (mut pending, mut spare) = (vec![Site { call, history: own.clone() }], None);
        while let Some(Site { call, mut history }) = pending.pop() {
            if ir.is_erased(call) {
                continue;
            }
            let Some((callee, plan, body)) = prepare(ir, call, &history, spare) else { continue };
            let Some(ops) = copy::inline(ir, call, &plan, &body, &mut labels) else { continue };
            spare = Some(spare.map_or(MOST_NESTED_OPS, |spare: usize| spare - plan.size));
            inlined += 1;
            // Constant arguments may have made these direct, or their callees cheap.
            history.push(callee);
            let nested = ops.into_iter().filter(|&op| !ir.is_erased(op) && is_call(ir, op));
            pending.extend(nested.rev().map(|call| Site { call, history: history.clone() }));
        }
    }
    if inlined > 0 {
        for region in ir.regions(caller).to_vec() {
            remove_unreachable_blocks(ir, region);
        }
    }
    ir.count("calls inlined", inlined);
}

fn label(ir: &Ir, block: Block) -> Option<Vec<u8>> {
    if let Label::Text(text) = ir.block_label(block) { Some(text.to_vec()) } else { None }
}

fn is_call(ir: &Ir, op: Op) -> bool {
    ir.op_interface::<dyn Call>(op).is_some_and(|it| it.callee(ir, op).is_some())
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

fn arguments(ir: &Ir, call: Op) -> Option<&[Value]> {
    ir.operands(call).get(ir.op_interface::<dyn Call>(call)?.arguments(ir, call)?)
}

/// The callee, and the part of it that `call` needs, if that is worth copying.
fn prepare(
    ir: &Ir,
    call: Op,
    history: &[Symbol],
    most_ops: Option<usize>,
) -> Option<(Symbol, Plan, RegionCopy)> {
    let symbol =
        ir.op_interface::<dyn Call>(call)?.callee(ir, call).filter(|it| !history.contains(it))?;
    let (rules, arguments) = (rules(ir, call), arguments(ir, call)?);
    let policy = Some(rules.policy(ir, call)).filter(|&policy| policy != InlinePolicy::Never)?;
    let mut limits = Limits::of(policy, arguments.len());
    limits.ops = limits.ops.min(most_ops.unwrap_or(usize::MAX));
    let constant = |(index, &value): (usize, &Value)| -> Option<Attr> {
        ir.constant_value(value).filter(|_| !rules.converts_argument(ir, call, index))
    };
    let constants: Vec<Option<Attr>> = arguments.iter().enumerate().map(constant).collect();
    let callee = ir.definition(symbol)?;
    let plan = Plan::of(&callee, callee.op(), &constants, limits)?;
    let parameters = callee.arguments(plan.blocks[0]).iter().map(|&it| callee.type_of(it));
    let returns_alike = |&exit: &Op| {
        let returned = callee.operands(exit).iter().map(|&it| callee.type_of(it));
        returned.eq(ir.results(call).iter().map(|&it| ir.type_of(it)))
    };
    // Names in another symbol table mean something else here, or are private to it.
    let names_neighbours = || {
        callee
            .symbols_used_by(callee.op())
            .iter()
            .any(|it| it.leaf().space() == symbol.leaf().space())
    };
    let fits = parameters.eq(arguments.iter().map(|&it| ir.type_of(it)))
        && plan.returns.iter().all(returns_alike)
        && !(symbol.table().is_some() && names_neighbours());
    let body = fits.then(|| RegionCopy::of_blocks(&callee, &plan.blocks))?;
    Some((symbol, plan, body))
}
