//! The numbers and types of a `.ll` file, for rule files.

use phiral_sdk::interfaces::{Frame, Notation};
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::{Ir, Op, Type, Value, name};

use super::Ll;
use crate::FloatKind;
use crate::prelude::*;

impl Notation for Ll {
    fn frame(&self, _: &Ir) -> Option<Frame> {
        Some(Frame {
            language: name!("ll"),
            around_ops: ("define void @rule() {\n".to_owned(), "unreachable\n}\n".to_owned()),
            around_type: ("%it = freeze ".to_owned(), " poison".to_owned()),
        })
    }

    fn float_types(&self, _: &Ir) -> Vec<Type> {
        use FloatKind::*;
        [Half, Float, Double, BFloat, X86Fp80, Fp128].map(types::float).into()
    }

    fn element_type(&self, _: &Ir, ty: Type) -> Option<Type> {
        ty.is_vector().then(|| ty.scalar())
    }

    fn shaped_type(&self, _: &Ir, like: Option<Type>, element: Type) -> Option<Type> {
        Some(like.map_or_else(|| types::vector(2, element), |like| like.with_scalar(element)))
    }

    fn number(&self, ir: &Ir, value: Value) -> Option<Vec<u64>> {
        let element = ir.constant_of(value)?.uniform()?;
        let bits = element.to_int().or_else(|| element.to_float().map(Int::from))?;
        Some((0..bits.width().div_ceil(64) as usize).map(|at| bits.digit(at)).collect())
    }

    fn constant(&self, ir: &mut Ir, _: Op, ty: Type, bits: Vec<u64>) -> Option<Value> {
        let bits = Int::from_digits(ty.scalar_bits()?, bits);
        let lane = if ty.scalar().is_float() {
            Constant::float(ty.scalar(), bits.to_u128()?)
        } else {
            bits.into()
        };
        Some(if ty.is_vector() { Constant::splat(ty, lane) } else { lane }.value(ir))
    }
}
