//! The results of `tensor` ops on constants. None makes a constant much larger than its inputs.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Constants;
use phiral_sdk::{Attr, Ir, Op, Type, Value};

use crate::common::{materialize, position, shaped, static_extent};

/// Reshaping copies a constant in the output, so only one of at most so many elements is folded.
const MOST_COPIED: usize = 1024;

pub(super) struct Folds;

impl Constants for Folds {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        evaluate(ir, op, &constants).into_iter().map(Some).collect()
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }
}

fn evaluate(ir: &Ir, op: Op, constants: &[Option<Attr>]) -> Option<Attr> {
    let ty = ir.type_of(*ir.results(op).first()?);
    let known = |position: usize| *constants.get(position)?;
    let dense = |position: usize| known(position)?.as_dense();
    let is_splat = |dense: &Dense| dense.is_splat();
    let elements = match ir.op_name(op).as_str() {
        "tensor.dim" | "tensor.rank" => return static_extent(ir, op, constants),
        "tensor.extract" => {
            let source = dense(0)?;
            let at_indices = || {
                let indices = constants[1..].iter().map(|&index| index?.integer_value());
                source.get(position(shaped(ir, ir.operand(op, 0)), indices)?)
            };
            // A complex number or a string is no `arith.constant`.
            return source.splat().or_else(at_indices).filter(|it| it.value_type() == Some(ty));
        }
        "tensor.splat" => Dense::new(ty, &[known(0)?]),
        "tensor.from_elements" if constants.len() == ir.operands(op).len() => {
            Dense::new(ty, &constants.iter().copied().collect::<Option<Vec<_>>>()?)
        }
        "tensor.insert" => {
            dense(1).filter(|dest| dest.splat().is_some_and(|it| known(0) == Some(it)))
        }
        "tensor.extract_slice" | "tensor.gather" => dense(0).filter(is_splat)?.reshape(ty),
        "tensor.collapse_shape" | "tensor.expand_shape" | "tensor.reshape" => {
            dense(0).filter(|it| is_splat(it) || it.len() <= MOST_COPIED)?.reshape(ty)
        }
        _ => None,
    };
    elements.map(Attr::from)
}
