//! Replacing a call by the body of its callee, in any dialect, through [`Inline`].

mod copy;
mod plan;

use phiral_views::interfaces::{Call, Inline, InlinePolicy};
use phiral_views::{Attr, Block, Ir, Label, Op, Value};
use rustc_hash::FxHashSet;

use crate::RegionCopy;
use crate::control_flow::remove_unreachable_blocks;
use plan::Plan;

/// Inlines `call` whatever the size of its callee, and returns the ops that took its place. It
/// returns none, and the call stays, if the dialect forbids it or the callee calls itself.
///
/// It takes time in the size of the caller, so use an [`Inliner`] for many calls.
pub fn inline_call(ir: &mut Ir, call: Op) -> Option<Vec<Op>> {
    let mut inliner = Inliner::new(ir, ir.function_around(ir.block_of(call)?)?);
    let ops = inliner.inline(ir, call, InlineLimits::NONE)?;
    inliner.finish(ir);
    Some(ops.into_iter().filter(|&op| !ir.is_erased(op)).collect())
}

/// How large the part of a callee that one call can reach may be.
#[derive(Clone, Copy, Debug)]
pub struct InlineLimits {
    /// In the units of [`Inline::cost`]. An op that constant arguments decide is free.
    pub cost: usize,
    /// Free ops count here too. Debug ops do not, so that they never change the code.
    pub ops: usize,
}

impl InlineLimits {
    /// Any size will do.
    pub const NONE: Self = Self { cost: usize::MAX, ops: usize::MAX };
}

/// Inlines calls in one function. The function is valid again only after [`finish`](Self::finish).
#[must_use]
pub struct Inliner {
    caller: Op,
    /// The names of the caller's blocks.
    labels: FxHashSet<Vec<u8>>,
    inlined: usize,
}

impl Inliner {
    /// An inliner for the calls in `caller`.
    pub fn new(ir: &Ir, caller: Op) -> Self {
        let blocks = ir.regions(caller).iter().flat_map(|&region| ir.blocks(region));
        Self { caller, labels: blocks.filter_map(|block| label(ir, block)).collect(), inlined: 0 }
    }

    /// As [`inline_call`], if the callee is within `limits`. The call must be reachable. Taking
    /// the calls of a block from first to last is quickest.
    pub fn inline(&mut self, ir: &mut Ir, call: Op, limits: InlineLimits) -> Option<Vec<Op>> {
        let (plan, body) = prepare(ir, call, limits)?;
        let ops = copy::inline(ir, call, &plan, &body, &mut self.labels)?;
        self.inlined += 1;
        Some(ops.into_iter().filter(|&op| !ir.is_erased(op)).collect())
    }

    /// Erases the blocks and the incomings of phis that inlining has cut off, and returns how many
    /// calls were inlined.
    pub fn finish(self, ir: &mut Ir) -> usize {
        if self.inlined > 0 {
            for region in ir.regions(self.caller).to_vec() {
                remove_unreachable_blocks(ir, region);
            }
        }
        self.inlined
    }
}

/// The answers for an op whose dialect gives none.
struct Unstated;

impl Inline for Unstated {}

fn rules(ir: &Ir, op: Op) -> &'static dyn Inline {
    ir.op_interface::<dyn Inline>(op).unwrap_or(&Unstated)
}

fn label(ir: &Ir, block: Block) -> Option<Vec<u8>> {
    if let Label::Text(text) = ir.block_label(block) { Some(text.to_vec()) } else { None }
}

fn arguments(ir: &Ir, call: Op) -> Option<&[Value]> {
    ir.operands(call).get(ir.op_interface::<dyn Call>(call)?.arguments(ir, call)?)
}

/// The part of its callee that `call` needs, if that may be copied.
fn prepare(ir: &Ir, call: Op, limits: InlineLimits) -> Option<(Plan, RegionCopy)> {
    let symbol = ir.op_interface::<dyn Call>(call)?.callee(ir, call)?;
    let (rules, arguments) = (rules(ir, call), arguments(ir, call)?);
    if rules.policy(ir, call) == InlinePolicy::Never {
        return None;
    }
    let constant = |(index, &value): (usize, &Value)| -> Option<Attr> {
        ir.constant_value(value).filter(|_| !rules.converts_argument(ir, call, index))
    };
    let constants: Vec<Option<Attr>> = arguments.iter().enumerate().map(constant).collect();
    let callee = ir.definition(symbol)?;
    let plan = Plan::of(&callee, callee.op(), &constants, limits, |limit| {
        ir.remark(call, format_args!("`{symbol}` is not inlined: the limit is {limit}"));
    })?;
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
    Some((plan, body))
}
