//! What generic passes need to know besides the declarations: how ops compute, and where control
//! goes in their regions.

use phiral_sdk::interfaces::{Constants, LoopLike, RegionBranch, RegionEdge};
use phiral_sdk::semantics::arithmetic::IntOp;
use phiral_sdk::{Attachment, Attr, Ir, Methods, Op, Region, Type, Value};

use crate::{AddOp, ConstantOp, LessOp, MulOp, SubOp, compute};

pub(crate) const ATTACHMENTS: &[Attachment] = &[
    Attachment::new("toy", &Methods::<dyn Constants>::of(&Numbers)),
    Attachment::new("toy.if", &Methods::<dyn RegionBranch>::of(&If)),
    Attachment::new("toy.for", &Methods::<dyn RegionBranch>::of(&For)),
    Attachment::new("toy.for", &Methods::<dyn LoopLike>::of(&For)),
];

fn number(constants: &[Option<Attr>], index: usize) -> Option<i64> {
    (*constants.get(index)?)?.as_int()
}

struct Numbers;

impl Numbers {
    fn compute(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Option<Attr> {
        if let Some(constant) = ir.view::<ConstantOp>(op) {
            return constant.number(ir).map(Attr::int);
        }
        let (lhs, rhs) = (number(constants, 0)?, number(constants, 1)?);
        let operation = match () {
            () if ir.view::<LessOp>(op).is_some() => return Some(Attr::bool(lhs < rhs)),
            () if ir.view::<AddOp>(op).is_some() => IntOp::Add,
            () if ir.view::<SubOp>(op).is_some() => IntOp::Sub,
            () if ir.view::<MulOp>(op).is_some() => IntOp::Mul,
            () => return None,
        };
        compute(operation, lhs, rhs, ir.type_of(ir.result(op))).map(Attr::int)
    }
}

impl Constants for Numbers {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        vec![Self::compute(ir, op, &constants)]
    }

    /// No op holds a truth value.
    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, constant: Attr) -> Option<Value> {
        let number = constant.as_int()?;
        Some(ConstantOp::build(&mut ir.before(before), ty, number).result(ir))
    }
}

// ANCHOR: if
struct If;

impl RegionBranch for If {
    fn edges(
        &self,
        ir: &Ir,
        op: Op,
        from: Op,
        constants: Vec<Option<Attr>>,
    ) -> Option<Vec<RegionEdge>> {
        if from != op {
            let operands = 0..ir.operands(from).len();
            return Some(vec![RegionEdge { to: None, operands, first_input: 0 }]);
        }
        let regions = match constants.first().and_then(|&known| condition(ir, op, known)) {
            Some(true) => &ir.regions(op)[..1],
            Some(false) => &ir.regions(op)[1..],
            None => ir.regions(op),
        };
        let enter = |&region: &Region| RegionEdge {
            to: ir.entry_block(region).map(|_| region),
            operands: 0..0,
            first_input: 0,
        };
        Some(regions.iter().map(enter).collect())
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }
}
// ANCHOR_END: if

/// A comparison of constants cannot be folded, so this looks through one.
fn condition(ir: &Ir, op: Op, known: Option<Attr>) -> Option<bool> {
    let compared = || {
        let comparison = ir.defining_op(ir.operand(op, 0))?;
        Numbers::compute(ir, comparison, &ir.constant_operands(comparison))
    };
    known.or_else(compared)?.as_bool()
}

struct For;

fn trip_count(bounds: &[Option<Attr>]) -> Option<u64> {
    let (lower, upper) = (number(bounds, 0)?, number(bounds, 1)?);
    Some(upper.max(lower).abs_diff(lower))
}

impl RegionBranch for For {
    fn edges(
        &self,
        ir: &Ir,
        op: Op,
        from: Op,
        constants: Vec<Option<Attr>>,
    ) -> Option<Vec<RegionEdge>> {
        let operands = if from == op { 2 } else { 0 }..ir.operands(from).len();
        let round =
            RegionEdge { to: Some(ir.body(op)), operands: operands.clone(), first_input: 1 };
        let exit = RegionEdge { to: None, operands, first_input: 0 };
        Some(match trip_count(&constants).filter(|_| from == op) {
            Some(0) => vec![exit],
            Some(_) => vec![round],
            None => vec![round, exit],
        })
    }

    fn can_drop_values(&self, _: &Ir, _: Op) -> bool {
        true
    }
}

impl LoopLike for For {
    fn loop_regions(&self, ir: &Ir, op: Op) -> Vec<Region> {
        ir.regions(op).to_vec()
    }

    fn trip_count(&self, ir: &Ir, op: Op) -> Option<u64> {
        trip_count(&ir.constant_operands(op))
    }
}
