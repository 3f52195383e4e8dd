//! `flow`: a dialect with block arguments and nested regions, and passes that exercise the sdk's
//! SSA updater and pattern driver on it. The generic passes know it by its interfaces alone.

mod interfaces;

use phiral_sdk::{
    Block, Dialect, InsertPoint, Ir, MergePoints, Op, OpView, Pass, Patterns, Rewriter, SsaUpdater,
    Type, Value,
};

phiral_sdk::define_ops! {
    const OPS;

    /// A function.
    FuncOp = "flow.func" { regions(body) traits(FUNCTION) }
    /// Jumps to one of its successors.
    JumpOp = "flow.jump" { operands(; values) successors(; targets) traits(TERMINATOR, FORWARDS_OPERANDS) }
    /// Jumps without saying which operand goes where.
    LeapOp = "flow.leap" { operands(; values) successors(; targets) traits(TERMINATOR) }
    /// Leaves its region.
    YieldOp = "flow.yield" { operands(; values) traits(TERMINATOR, PURE) }
    /// Runs its region, and has no effect of its own.
    ScopeOp = "flow.scope" { results(result) regions(body) traits(REMOVABLE) }
    /// Runs its region, which sees nothing outside.
    IslandOp = "flow.island" { regions(body) traits(ISOLATED) }
    /// The operand that belongs to the block that control came from.
    PhiOp = "flow.phi" { operands(; values) results(result) successors(; from) traits(PHI, PURE) }
    /// Some number.
    AnyOp = "flow.any" { results(result) traits(SPECULATABLE) }
    /// Adds.
    AddOp = "flow.add" { operands(lhs, rhs) results(sum) traits(SPECULATABLE, COMMUTATIVE) }
    /// Negates.
    NegOp = "flow.neg" { operands(input) results(output) traits(SPECULATABLE) }
    /// Writes the function's one variable.
    SetOp = "flow.set" { operands(value) }
    /// Reads the function's one variable.
    GetOp = "flow.get" { results(value) }
    /// A number.
    NumberOp = "flow.number" { results(result) attributes(value) traits(SPECULATABLE) }
    /// Divides, and traps on zero.
    DivideOp = "flow.divide" { operands(lhs, rhs) results(quotient, remainder) traits(PURE) }
    /// Goes to its first successor unless the condition is zero.
    BranchOp = "flow.branch" { operands(condition; values) successors(; targets) traits(TERMINATOR, FORWARDS_OPERANDS) }
    /// Runs its region once.
    OnceOp = "flow.once" { results(; outputs) regions(body) traits(RECURSIVE_EFFECTS) }
    /// Calls a function.
    CallOp = "flow.call" { operands(; arguments) results(; outputs) attributes(callee) }
    /// Ends a function.
    ReturnOp = "flow.return" { operands(; values) traits(TERMINATOR) }
    /// Makes a cell of memory.
    CellOp = "flow.cell" { results(cell) }
    /// Reads a cell.
    ReadOp = "flow.read" { operands(cell) results(value) }
    /// Writes a cell.
    WriteOp = "flow.write" { operands(cell, value) }
}

phiral_sdk::register!(
    Dialect::new("flow", "Control flow for tests", OPS)
        .undefined(undefined)
        .interfaces(interfaces::ATTACHMENTS),
    Pass::on_functions("flow-ssa", "Puts the variable into SSA form", promote),
    Pass::on_functions("flow-simplify", "Removes double negations", |ir, function| {
        let patterns = Patterns::new().with("builds, then declines", build_and_decline);
        patterns.with("double negation", double_negation).apply(ir, function);
    }),
    Pass::on_functions("flow-halve", "Replaces `x + x` by `x`", |ir, function| {
        let halve = |rw: &mut Rewriter<'_>, add: Doubling| Some(rw.operand(add.0, 0));
        Patterns::new().with("halved", halve).apply(ir, function);
    }),
    Pass::on_functions("flow-quarrel", "Runs two patterns that undo each other", |ir, function| {
        let patterns = Patterns::new().with("double negation", double_negation);
        let patterns = patterns.with("older first", |rw, add| order_operands(rw, add, true));
        patterns.with("newer first", |rw, add| order_operands(rw, add, false)).apply(ir, function);
    }),
);

fn undefined(ir: &mut Ir, ty: Type, block: Block) -> Option<Value> {
    Some(AnyOp::build(&mut ir.at(InsertPoint::Start(block)), ty).result(ir))
}

/// No block reads the variable after writing it, or writes what it has read.
// ANCHOR: ssa
fn promote(ir: &mut Ir, function: Op) {
    let merges = MergePoints::new(ir, ir.body(function));
    let mut variable = SsaUpdater::new(&merges, Type::int(32));
    let mut reads = Vec::new();
    for op in ir.walk(function) {
        let Some(block) = ir.block_of(op) else { continue };
        if let Some(set) = SetOp::of(ir, op) {
            variable.define(block, set.value(ir));
            ir.erase(op);
        } else if let Some(get) = GetOp::of(ir, op) {
            reads.push((get, block));
        }
    }
    for (get, block) in reads {
        let value = variable.value_at_start(ir, block);
        ir.replace(get, value);
    }
}
// ANCHOR_END: ssa

fn double_negation(rw: &mut Rewriter<'_>, outer: NegOp) -> Option<Value> {
    Some(rw.producer::<NegOp>(outer.input(rw))?.input(rw))
}

/// Any op that adds a value to itself. It lists no names, as the view of an open dialect cannot.
#[derive(Clone, Copy)]
struct Doubling(Op);

impl From<Doubling> for Op {
    fn from(view: Doubling) -> Self {
        view.0
    }
}

impl OpView for Doubling {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        AddOp::of(ir, op).filter(|add| add.lhs(ir) == add.rhs(ir)).map(|_| Self(op))
    }

    fn names() -> Vec<phiral_sdk::Name> {
        Vec::new()
    }
}

fn build_and_decline(rw: &mut Rewriter<'_>, neg: NegOp) -> bool {
    let input = neg.input(rw);
    NegOp::build(rw, input, Type::int(32));
    false
}

fn order_operands(rw: &mut Rewriter<'_>, add: AddOp, older_first: bool) -> bool {
    let (lhs, rhs) = (add.lhs(rw), add.rhs(rw));
    let is_misordered = (lhs < rhs) != older_first;
    if is_misordered {
        rw.set_operands(add.op(), &[rhs, lhs]);
    }
    is_misordered
}
