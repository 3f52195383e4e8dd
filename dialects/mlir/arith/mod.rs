//! The `arith` dialect.

mod casts;
mod comparisons;
mod evaluate;
mod floats;
mod integers;
mod select;
mod verify;

pub(crate) use evaluate::float_op;
use phiral_sdk::interfaces::{Canonicalize, Constants};
use phiral_sdk::rules::Rules;
use phiral_sdk::{Attachment, Dialect, Ir, Methods, Op, Traits, Value};

use crate::common::{int_op, is_safe_division};

phiral_sdk::include_dialect!("arith");

/// The dialect with its interfaces, for an executable to register.
pub const ARITH: Dialect =
    DIALECT.fold(fold).traits(division_traits).hint_attributes(PROMISES).interfaces(&[
        Attachment::new("arith", &Methods::<dyn Constants>::of(&evaluate::Evaluation)),
        Attachment::new("arith", &Methods::<dyn Canonicalize>::of(&Patterns)),
        crate::meaning::attachment("arith"),
    ]);

const PROMISES: &[&str] = &["overflowFlags", "isExact", "fastmath"];

fn division_traits(ir: &Ir, op: Op) -> Traits {
    if is_safe_division(ir, op) { Traits::SPECULATABLE } else { Traits::NONE }
}

fn fold(ir: &mut Ir, op: Op) -> Option<Value> {
    if let Some(kind) = int_op(ir, op) {
        integers::fold(ir, op, kind)
    } else if let Some(cast) = ir.view(op) {
        casts::fold(ir, cast)
    } else if let Some(comparison) = ir.view(op) {
        comparisons::fold(ir, comparison)
    } else if let Some(select) = ir.view(op) {
        select::fold(ir, select)
    } else {
        floats::fold(ir, op)
    }
}

static RULES: Rules = Rules::new(include_str!("arith.rules"));

struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        let outcome = if let Some(kind) = int_op(ir, op) {
            integers::simplify(ir, op, kind)
        } else if let Some(cast) = ir.view(op) {
            casts::simplify(ir, cast)
        } else if let Some(comparison) = ir.view(op) {
            comparisons::simplify_int(ir, comparison)
        } else if let Some(comparison) = ir.view(op) {
            comparisons::simplify_float(ir, comparison)
        } else if let Some(select) = ir.view(op) {
            select::simplify(ir, select)
        } else if let Some(sum) = ir.view(op) {
            integers::simplify_wide_sum(ir, sum)
        } else if let Some(product) = ir.view(op) {
            integers::simplify_wide_product(ir, product)
        } else {
            floats::cancel_signs(ir, op)
        };
        outcome.is_some() || RULES.get(ir).rewrite(ir, op).is_some()
    }
}
