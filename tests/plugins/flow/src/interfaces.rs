//! What the ops mean to the generic passes.

use std::ops::Range;

use phiral_sdk::interfaces::{
    Branch, Call, Callable, Canonicalize, Constants, Effect, EffectKind, Exit, Inline, Jumps,
    MemoryEffects, RegionBranch, RegionEdge,
};
use phiral_sdk::{
    Attachment, Attr, Block, InsertPoint, Ir, Methods, Op, OpSpec, Symbol, Type, Value,
};

use crate::{AddOp, BranchOp, CellOp, DivideOp, JumpOp, NegOp, NumberOp, ReadOp};

struct Flow;

// ANCHOR: attach
pub(crate) const ATTACHMENTS: &[Attachment] = &[
    Attachment::new("flow", &Methods::<dyn Constants>::of(&Flow)),
    Attachment::new("flow", &Methods::<dyn Jumps>::of(&Flow)),
    Attachment::new("flow.jump", &Methods::<dyn Branch>::of(&Flow)),
    Attachment::new("flow.branch", &Methods::<dyn Branch>::of(&Flow)),
    // ANCHOR_END: attach
    Attachment::new("flow.once", &Methods::<dyn RegionBranch>::of(&Flow)),
    Attachment::new("flow.neg", &Methods::<dyn Canonicalize>::of(&Flow)),
    Attachment::new("flow.call", &Methods::<dyn Call>::of(&Flow)),
    Attachment::new("flow.func", &Methods::<dyn Callable>::of(&Flow)),
    Attachment::new("flow.return", &Methods::<dyn Inline>::of(&Flow)),
    Attachment::new("flow.cell", &Methods::<dyn MemoryEffects>::of(&Flow)),
    Attachment::new("flow.read", &Methods::<dyn MemoryEffects>::of(&Flow)),
    Attachment::new("flow.write", &Methods::<dyn MemoryEffects>::of(&Flow)),
];

impl Constants for Flow {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        if let Some(number) = ir.view::<NumberOp>(op) {
            return vec![Some(number.value(ir))];
        }
        let numbers: Option<Vec<i64>> = constants.into_iter().map(|it| it?.as_int()).collect();
        let results = match numbers.as_deref() {
            Some(&[a, b]) if ir.view::<AddOp>(op).is_some() => vec![a.checked_add(b)],
            Some(&[a, b]) if ir.view::<DivideOp>(op).is_some() => {
                vec![a.checked_div(b), a.checked_rem(b)]
            }
            _ => Vec::new(),
        };
        results.into_iter().map(|number| number.map(Attr::int)).collect()
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, constant: Attr) -> Option<Value> {
        Some(NumberOp::build(&mut ir.before(before), ty, constant).result(ir))
    }
}

// ANCHOR: branch
impl Branch for Flow {
    fn taken_successor(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Option<usize> {
        if ir.view::<BranchOp>(op).is_none() {
            return (ir.block_refs(op).len() == 1).then_some(0);
        }
        Some(usize::from((*constants.first()?)?.as_int()? == 0))
    }
}

impl Jumps for Flow {
    fn jump(
        &self,
        ir: &mut Ir,
        origin: Op,
        from: Block,
        to: Block,
        values: Vec<Value>,
    ) -> Option<Op> {
        let spec = OpSpec::new(JumpOp::name()).operands(&values).located_at(origin);
        Some(ir.create_op(InsertPoint::End(from), spec.blocks(&[to])))
    }
}
// ANCHOR_END: branch

impl RegionBranch for Flow {
    fn edges(&self, ir: &Ir, op: Op, from: Op, _: Vec<Option<Attr>>) -> Option<Vec<RegionEdge>> {
        let to = (from == op).then(|| ir.body(op));
        Some(vec![RegionEdge { to, operands: 0..ir.operands(from).len(), first_input: 0 }])
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }
}

impl Canonicalize for Flow {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        let input = ir.producer::<NegOp>(ir.operand(op, 0)).map(|inner| inner.input(ir));
        input.map(|input| ir.replace(op, input)).is_some()
    }
}

impl Call for Flow {
    fn arguments(&self, ir: &Ir, op: Op) -> Option<Range<usize>> {
        Some(0..ir.operands(op).len())
    }

    fn callee(&self, ir: &Ir, op: Op) -> Option<Symbol> {
        ir.attr(op, "callee")?.as_symbol()
    }
}

impl Callable for Flow {}

impl Inline for Flow {
    fn exit(&self, _: &Ir, _: Op) -> Exit {
        Exit::Returns
    }
}

impl MemoryEffects for Flow {
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        if ir.view::<CellOp>(op).is_some() {
            return Some(vec![Effect { kind: EffectKind::Allocate, on: Some(ir.result(op)) }]);
        }
        let kind =
            if ir.view::<ReadOp>(op).is_some() { EffectKind::Read } else { EffectKind::Write };
        Some(vec![Effect { kind, on: Some(ir.operand(op, 0)) }])
    }
}
