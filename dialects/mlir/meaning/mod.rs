//! What the ops that compute and branch mean, for `phiral run`, `phiral prove` and `--validate`.
//! Each means what it lowers to in LLVM IR, where an `index` has 64 bits.

mod control;
mod floats;
mod integers;

use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{Int, Lane};
use phiral_sdk::semantics::{Builder, Formula, Meaning, Stop};
use phiral_sdk::{Attachment, Attr, Ir, Methods, Op};

use crate::common::is_poison;

/// For the list of interfaces of `dialect`.
pub(crate) const fn attachment(dialect: &'static str) -> Attachment {
    const TABLE: &Methods<dyn Meaning> = &Methods::<dyn Meaning>::of(&Formulas);
    Attachment::new(dialect, TABLE)
}

struct Formulas;

impl Meaning for Formulas {
    fn of_op(&self, ir: &Ir, op: Op) -> Formula {
        Formula::of(ir, op, |this| {
            let name = ir.op_name(op).as_str();
            let described = match name {
                "arith.constant" | "index.constant" | "index.bool.constant" | "ub.poison" => {
                    constant(this, ir.attr(op, "value").filter(|_| name != "ub.poison"))
                }
                "arith.select" => Some(this.lanewise(|x| x[0].select(x[1], x[2]))),
                "arith.bitcast" => Some(this.produce(this.operand(0))),
                _ => control::describe(this, ir, op)
                    .or_else(|| integers::describe(this, ir, op))
                    .or_else(|| floats::describe(this, ir, op)),
            };
            described.unwrap_or_else(|| Err(Stop::unsupported(format!("`{name}`"))))
        })
    }
}

/// How describing an op went; none if it is not one of those in question.
type Described = Option<Result<(), Stop>>;

/// Without a value, it is poison.
fn constant(this: &Builder<'_>, value: Option<Attr>) -> Described {
    let lane = |(index, scalar): (usize, &phiral_sdk::semantics::Scalar)| {
        let Some(value) = value.filter(|&value| !is_poison(value)) else {
            return Some(Lane::poison(this.terms(), scalar.bits));
        };
        let element = value.as_dense().map_or(Some(value), |dense| dense.get(index))?;
        let float = element.as_float().map(|float| Int::from_u128(scalar.bits, float.bits()));
        let number =
            float.or_else(|| element.to_int()).or_else(|| element.as_bool().map(Int::from));
        Some(this.terms().constant(number?).into())
    };
    let lanes: Option<Vec<_>> = this.results().iter().enumerate().map(lane).collect();
    Some(this.produce(&lanes?))
}
