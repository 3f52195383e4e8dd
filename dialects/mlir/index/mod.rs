//! The `index` dialect.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Canonicalize, Constants};
use phiral_sdk::semantics::arithmetic::{Comparison, Int, IntOp};
use phiral_sdk::{Attachment, Attr, Dialect, Ir, Methods, Op, Traits, Type, Value};

use crate::common::*;

phiral_sdk::include_dialect!("index");

/// The dialect with its interfaces, for an executable to register.
pub const INDEX: Dialect = DIALECT.fold(fold).traits(division_traits).interfaces(&[
    Attachment::new("index", &Methods::<dyn Constants>::of(&Rules)),
    Attachment::new("index", &Methods::<dyn Canonicalize>::of(&Rules)),
    crate::meaning::attachment("index"),
]);

fn verify_cast(ir: &Ir, op: CastOp) {
    check(ir, op, || {
        let [from, to] = [op.input(ir), op.output(ir)].map(|it| ir.type_of(it).is_index());
        ensure!(from != to, "just one side must be `index`");
        Ok(())
    });
}

fn division_traits(ir: &Ir, op: Op) -> Traits {
    if is_safe_division(ir, op) { Traits::SPECULATABLE } else { Traits::NONE }
}

impl CmpPredicate {
    fn comparison(self) -> Comparison {
        Comparison::named(self.keyword()).expect("the sdk knows each keyword")
    }

    fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Slt => Self::Sgt,
            Self::Sgt => Self::Slt,
            Self::Sle => Self::Sge,
            Self::Sge => Self::Sle,
            Self::Ult => Self::Ugt,
            Self::Ugt => Self::Ult,
            Self::Ule => Self::Uge,
            Self::Uge => Self::Ule,
        }
    }
}

fn fold(ir: &mut Ir, op: Op) -> Option<Value> {
    if let Some(test) = ir.view::<CmpOp>(op) {
        return fold_comparison(ir, op, test.pred(ir).comparison());
    } else if let Some(cast) = ir.view::<CastOp>(op) {
        let (input, to) = (cast.input(ir), ir.type_of(cast.output(ir)));
        let source = ir.producer::<CastOp>(input)?.input(ir);
        return (ir.type_of(source) == to && survives(to, ir.type_of(input))).then_some(source);
    }
    fold_int(ir, op, int_op(ir, op)?)
}

struct Rules;

impl Constants for Rules {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        let ty = ir.type_of(ir.result(op));
        vec![match ir.op_name(op).as_str() {
            "index.constant" | "index.bool.constant" => ir.attr(op, "value"),
            "index.casts" => evaluate_resize(ty, &constants, true),
            "index.castu" => evaluate_resize(ty, &constants, false),
            _ => match ir.view::<CmpOp>(op) {
                Some(test) => evaluate_comparison(test.pred(ir).comparison(), ty, &constants),
                None => int_op(ir, op).and_then(|kind| evaluate_int(kind, ty, &constants)),
            },
        }]
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        match (value.as_bool(), value.integer_value()) {
            (Some(truth), _) => {
                Some(BoolConstantOp::build(&mut ir.before(before), truth).result(ir))
            }
            (_, Some(number)) if ty.is_index() => {
                Some(ConstantOp::build(&mut ir.before(before), number).result(ir))
            }
            _ => materialize(ir, before, ty, value),
        }
    }

    fn common(&self, _: &Ir, _: Type, first: Attr, second: Attr) -> Option<Attr> {
        unless_poison(first, second)
    }
}

impl Canonicalize for Rules {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        match ir.view(op) {
            Some(test) => simplify_comparison(ir, test).is_some(),
            None => int_op(ir, op).and_then(|kind| merge_constants(ir, op, kind)).is_some(),
        }
    }
}

fn simplify_comparison(ir: &mut Ir, op: CmpOp) -> Option<()> {
    let predicate = op.pred(ir);
    if move_constant_right(ir, op.into()).is_some() {
        op.set_pred(ir, predicate.swapped());
        return Some(());
    }
    // `a - b == 0` becomes `a == b`. The difference may wrap, so it says nothing of their order.
    uniform_int(ir, op.rhs(ir)).filter(Int::is_zero)?;
    let operands = operands_of(ir, op.lhs(ir), IntOp::Sub)?;
    matches!(predicate, CmpPredicate::Eq | CmpPredicate::Ne)
        .then(|| ir.set_operands(op.into(), &operands))
}
