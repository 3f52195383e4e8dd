//! The numbers and types of a `.mlir` file, for rule files.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::{Constants, Frame, Notation};
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::{Attr, Dispatch, Ir, Methods, Op, Type, Value, name};

pub(crate) struct Mlir;

fn elementwise(ty: Type) -> Option<Shaped> {
    ty.as_shaped().filter(|shaped| shaped.kind() != ShapedKind::MemRef)
}

impl Notation for Mlir {
    fn frame(&self, _: &Ir) -> Option<Frame> {
        let around_type =
            ("%it = builtin.unrealized_conversion_cast to ".to_owned(), String::new());
        Some(Frame { language: name!("mlir"), around_ops: Default::default(), around_type })
    }

    fn float_types(&self, _: &Ir) -> Vec<Type> {
        use FloatKind::*;
        [F16, F32, F64, BF16, F80, F128].map(FloatKind::ty).into()
    }

    fn index_type(&self, _: &Ir) -> Option<Type> {
        Some(Type::index())
    }

    fn element_type(&self, _: &Ir, ty: Type) -> Option<Type> {
        elementwise(ty).map(Shaped::element)
    }

    fn shaped_type(&self, _: &Ir, like: Option<Type>, element: Type) -> Option<Type> {
        Some(like.map_or_else(|| Type::vector(&[2], element), |like| like.with_element(element)))
    }

    fn number(&self, ir: &Ir, value: Value) -> Option<Vec<u64>> {
        let constant = ir.constant_value(value)?;
        let element = constant.as_dense().map_or(Some(constant), Dense::splat)?;
        let bits = element
            .as_float()
            .map(|it| Int::from_u128(128, it.bits()))
            .or_else(|| element.to_int())?;
        Some((0..bits.width().div_ceil(64) as usize).map(|at| bits.digit(at)).collect())
    }

    fn constant(&self, ir: &mut Ir, before: Op, ty: Type, bits: Vec<u64>) -> Option<Value> {
        let element = ty.element_or_self();
        let number = match element.as_float() {
            Some(kind) => FloatAttr::from_bits(kind, Int::from_digits(128, bits).to_u128()?).into(),
            None => Attr::from_int(
                &Int::from_digits(IntegerType::of_constants(element)?.width, bits),
                element,
            ),
        };
        let constant = if ty == element { number } else { Dense::new(ty, &[number])?.into() };
        let arith = ir.interface::<Methods<dyn Constants>>(name!("arith"))?;
        <dyn Constants>::caller(arith).materialize(ir, before, ty, constant)
    }
}
