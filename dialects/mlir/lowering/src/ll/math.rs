//! `math`: an intrinsic where LLVM has one, and else a call of the C library.

use phiral_ll::FloatKind;
use phiral_ll::prelude::*;
use phiral_mlir::math::*;
use phiral_sdk::{Conversion, Lowering, OpView, Rewriter, Value};

use super::arithmetic::{flagged, operands, result_type};
use super::libc::{Library, call, intrinsic};

const IN_THE_LIBRARY: [&str; 8] =
    ["cbrt", "expm1", "log1p", "asinh", "acosh", "atanh", "erf", "erfc"];

pub(super) fn patterns<'a>(conversion: Conversion<'a>, library: &'a Library) -> Conversion<'a> {
    conversion
        .with(count_bits)
        .with(|lowering, op: UnaryOp| function(lowering, op, library))
        .with(|lowering, op: phiral_mlir::math::BinaryOp| function(lowering, op, library))
        .with(|lowering, op: FmaOp| function(lowering, op, library))
        .with(classify)
}

fn short_name(lowering: &Lowering<'_>, op: impl OpView) -> &'static str {
    &lowering.op_name(op.op()).as_str()["math.".len()..]
}

fn count_bits(lowering: &mut Lowering<'_>, op: IntUnaryOp) -> Option<Value> {
    let (operand, has_poison) = (op.operand(lowering), lowering.zero(types::i1()));
    Some(match short_name(lowering, op) {
        "ctpop" => intrinsic(lowering, "ctpop", &[operand]),
        name => intrinsic(lowering, name.trim_end_matches('i'), &[operand, has_poison]),
    })
}

fn function(lowering: &mut Lowering<'_>, op: impl OpView, library: &Library) -> Option<Value> {
    let (arguments, ty) = (lowering.operands(op.op()).to_vec(), result_type(lowering, op));
    let base = match short_name(lowering, op) {
        "absf" => "fabs",
        "powf" => "pow",
        name => name,
    };
    if !IN_THE_LIBRARY.contains(&base) {
        let value = intrinsic(lowering, base, &arguments);
        return Some(flagged(lowering, op.op(), value));
    }
    let name = match ty.scalar_bits()? {
        ..=32 => format!("{base}f"),
        64 => base.to_owned(),
        _ => {
            return lowering
                .decline("the C library's function for such floats depends on the target");
        }
    };
    library.reserve(lowering, &[&name])?;
    match ty.kind() {
        TypeKind::Vector { scalable: true, .. } => lowering.decline("its vector is scalable"),
        TypeKind::Vector { lanes, .. } => {
            let start = lowering.poison(ty);
            Some((0..lanes).fold(start, |vector, lane| {
                let position = lowering.int(types::i64(), lane);
                let element = lowering.extract_element(arguments[0], position);
                let result = scalar_call(lowering, &name, element);
                lowering.insert_element(vector, result, position)
            }))
        }
        _ => Some(scalar_call(lowering, &name, arguments[0])),
    }
}

/// A float of 16 bits goes by way of one of 32.
fn scalar_call(rw: &mut Rewriter<'_>, name: &str, argument: Value) -> Value {
    let ty = rw.type_of(argument);
    let wide = if ty.scalar_bits() == Some(16) { types::float(FloatKind::Float) } else { ty };
    let argument =
        if wide == ty { argument } else { rw.cast(Opcode::FPExt, Flags::NONE, argument, wide) };
    let op = call(rw, name, wide, &[argument]);
    let result = rw.result(op);
    if wide == ty { result } else { rw.cast(Opcode::FPTrunc, Flags::NONE, result, ty) }
}

fn classify(lowering: &mut Lowering<'_>, op: TestOp) -> Option<Value> {
    let ([operand], ty) = (operands(lowering, op.op())?, result_type(lowering, op));
    // The bits of `llvm.is.fpclass`.
    let classes = match short_name(lowering, op) {
        "isnan" => 0x003,
        "isinf" => 0x204,
        "isnormal" => 0x108,
        _ => 0x1f8,
    };
    let (name, classes) = (
        format!("llvm.is.fpclass.{}", types::mangle(lowering.type_of(operand))),
        lowering.int(types::i32(), classes),
    );
    let test = call(lowering, &name, ty, &[operand, classes]);
    Some(lowering.result(test))
}
