//! The ops that are short for other ops of the core dialects. They are run and lowered as those.

use phiral_mlir::arith::IntPredicate;
use phiral_mlir::{affine, math, memref, scf};
use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Conversion, Field, Lowering, OpSpec, OpView, Rewriter, Type, Value};

use crate::build::*;

/// The conversion that writes them out.
pub fn expansions() -> Conversion<'static> {
    Conversion::new()
        .illegal::<affine::ParallelOp>()
        .with(crate::affine::parallel)
        .illegal::<scf::ParallelOp>()
        .with(parallel)
        .illegal::<scf::ForallOp>()
        .with(forall)
        .illegal::<memref::ReallocOp>()
        .with(realloc)
        .illegal::<math::IpowiOp>()
        .with(integer_power)
        .illegal::<math::FpowiOp>()
        .with(float_power)
        .illegal::<math::RsqrtOp>()
        .with(reciprocal_root)
        .illegal::<math::SincosOp>()
        .with(sine_and_cosine)
        .illegal::<math::ClampfOp>()
        .with(clamp)
}

/// Offers [`expansions`] as the lowering of each of their ops.
#[macro_export]
macro_rules! register_expansions {
    () => {
        $crate::register_expansions!(
            "affine.parallel" "scf.parallel" "scf.forall" "memref.realloc" "math.ipowi" "math.fpowi"
            "math.rsqrt" "math.sincos" "math.clampf"
        );
    };
    ($($op:literal)+) => {
        ::phiral_sdk::register!($(::phiral_sdk::lowering!($op, $crate::expansions)),+);
    };
}

pub(crate) fn parallel(lowering: &mut Lowering<'_>, op: scf::ParallelOp) -> Option<()> {
    let (lower, upper, steps) = (op.lower(lowering), op.upper(lowering), op.steps(lowering));
    let bounds: Vec<_> = (0..steps.len()).map(|at| [lower[at], upper[at], steps[at]]).collect();
    let (inits, block) = (op.inits(lowering).to_vec(), lowering.entry_block(op.body(lowering))?);
    let results = loop_nest(lowering, &bounds, &inits, |rw, counters, carried| {
        let reduce = unwrap_block(rw, block, counters)?;
        let combine = |(position, &so_far): (usize, &Value)| {
            let (block, value) =
                (rw.entry_block(rw.regions(reduce)[position])?, rw.operand(reduce, position));
            unwrap_block(rw, block, &[so_far, value]).map(|end| rw.operand(end, 0))
        };
        carried.iter().enumerate().map(combine).collect()
    })?;
    lowering.replace_with(op, &results);
    Some(())
}

pub(crate) fn forall(lowering: &mut Lowering<'_>, op: scf::ForallOp) -> Option<()> {
    if !op.inits(lowering).is_empty() {
        return lowering.decline("it shares tensors, which must be bufferized first");
    }
    let numbers = [
        op.static_lower_bound(lowering),
        op.static_upper_bound(lowering),
        op.static_step(lowering),
    ];
    let mut operands = lowering.operands(op.op()).to_vec().into_iter();
    let mut value = |number: i64| {
        if number == DYNAMIC { operands.next() } else { Some(index(lowering, number)) }
    };
    let [lower, upper, steps] =
        numbers.map(|all| all.into_iter().filter_map(&mut value).collect::<Vec<_>>());
    let bounds: Vec<_> = (0..steps.len()).map(|at| [lower[at], upper[at], steps[at]]).collect();
    let block = lowering.entry_block(op.body(lowering))?;
    loop_nest(lowering, &bounds, &[], |rw, counters, _| {
        unwrap_block(rw, block, counters).map(|_| Vec::new())
    })?;
    lowering.erase(op.op());
    Some(())
}

fn size_of(rw: &mut Rewriter<'_>, buffer: Value, dimension: usize) -> Value {
    let dimension = index(rw, dimension as i64);
    memref::DimOp::build(rw, buffer, dimension).result(rw)
}

/// Copies the elements of `from` that are below `sizes`, one by one.
fn copy_elements(rw: &mut Rewriter<'_>, from: Value, to: Value, sizes: &[Value]) -> Option<()> {
    let (zero, one) = (index(rw, 0), index(rw, 1));
    let bounds: Vec<_> = sizes.iter().map(|&size| [zero, size, one]).collect();
    let copy = |rw: &mut Rewriter<'_>, indices: &[Value], _: &[Value]| {
        let item = memref::LoadOp::build(rw, from, indices).result(rw);
        memref::StoreOp::build(rw, item, to, indices);
        Some(Vec::new())
    };
    loop_nest(rw, &bounds, &[], copy).map(drop)
}

/// Whether a copy between memrefs of these types is one of neighbouring bytes.
pub(crate) fn is_block_copy(types: &[Type]) -> bool {
    types.iter().all(|ty| ty.as_memref().is_some_and(|it| it.has_rank() && it.layout().is_none()))
}

pub(crate) fn strided_copy(lowering: &mut Lowering<'_>, op: memref::CopyOp) -> Option<()> {
    let ends = [op.source(lowering), op.target(lowering)];
    let ranks = ends
        .map(|it| lowering.type_of(it).as_memref().filter(|it| it.has_rank()).map(Shaped::rank));
    let rank =
        ranks[0].and(ranks[1]).or_else(|| lowering.decline("one of its memrefs has no rank"))?;
    let sizes: Vec<Value> =
        (0..rank).map(|dimension| size_of(lowering, ends[0], dimension)).collect();
    copy_elements(lowering, ends[0], ends[1], &sizes)?;
    lowering.erase(op.op());
    Some(())
}

fn realloc(lowering: &mut Lowering<'_>, op: memref::ReallocOp) -> Option<Value> {
    let (old, ty, size) =
        (op.source(lowering), lowering.type_of(op.result(lowering)), op.size(lowering));
    let new = memref::AllocOp::build(lowering, size.as_slice(), &[], ty);
    if let Some(alignment) = lowering.attr(op.op(), "alignment") {
        lowering.set_attr(new.op(), "alignment", alignment);
    }
    let new = new.result(lowering);
    let sizes = [old, new].map(|buffer| size_of(lowering, buffer, 0));
    let kept = compute(lowering, "arith.minsi", &sizes);
    copy_elements(lowering, old, new, &[kept])?;
    memref::DeallocOp::build(lowering, old);
    Some(new)
}

/// `base` to the power of the magnitude of `exponent`, by squaring, and whether that is negative.
fn power(
    rw: &mut Rewriter<'_>,
    multiply: &str,
    one: Value,
    base: Value,
    exponent: Value,
) -> Option<[Value; 2]> {
    let ty = rw.type_of(exponent);
    let width = IntegerType::of_constants(ty.element_or_self())?.width;
    let (zero, low_bit, magnitude) =
        (integer(rw, ty, 0), integer(rw, ty, 1), compute(rw, "math.absi", &[exponent]));
    let bounds = [[0, width.into(), 1].map(|it| index(rw, it))];
    let results = loop_nest(rw, &bounds, &[one, base, magnitude], |rw, _, carried| {
        let &[product, square, rest] = carried else { return None };
        let (bit, more) = (
            compute(rw, "arith.andi", &[rest, low_bit]),
            compute(rw, multiply, &[product, square]),
        );
        let is_set = compare(rw, IntPredicate::Ne, bit, zero);
        let product = select(rw, is_set, more, product);
        Some(vec![
            product,
            compute(rw, multiply, &[square, square]),
            compute(rw, "arith.shrui", &[rest, low_bit]),
        ])
    })?;
    Some([results[0], compare(rw, IntPredicate::Slt, exponent, zero)])
}

fn integer_power(lowering: &mut Lowering<'_>, op: math::IpowiOp) -> Option<Value> {
    let (base, exponent) = (op.lhs(lowering), op.rhs(lowering));
    let ty = lowering.type_of(base);
    let (zero, one) = (integer(lowering, ty, 0), integer(lowering, ty, 1));
    let [product, is_negative] = power(lowering, "arith.muli", one, base, exponent)?;
    // One over a whole number is zero, unless that is 1 or -1.
    let magnitude = compute(lowering, "math.absi", &[base]);
    let is_unit = compare(lowering, IntPredicate::Eq, magnitude, one);
    let reciprocal = select(lowering, is_unit, product, zero);
    Some(select(lowering, is_negative, reciprocal, product))
}

fn float_one(rw: &mut Rewriter<'_>, like: Value) -> Option<Value> {
    let ty = rw.type_of(like);
    Some(filled(rw, ty, Attr::from(FloatAttr::from_f64(ty.element_or_self().as_float()?, 1.0))))
}

fn float_power(lowering: &mut Lowering<'_>, op: math::FpowiOp) -> Option<Value> {
    let (base, exponent) = (op.lhs(lowering), op.rhs(lowering));
    let one = float_one(lowering, base)?;
    let [product, is_negative] = power(lowering, "arith.mulf", one, base, exponent)?;
    let reciprocal = compute(lowering, "arith.divf", &[one, product]);
    Some(select(lowering, is_negative, reciprocal, product))
}

/// An op on floats with the fast-math flags of `like`.
fn relaxed(rw: &mut Rewriter<'_>, like: impl OpView, name: &str, operands: &[Value]) -> Value {
    let flags = rw.attr(like.op(), "fastmath").map(|flags| Field::new("fastmath", flags));
    let types = [rw.type_of(operands[0])];
    rw.create_value(OpSpec::new(name).operands(operands).results(&types).attrs(flags.as_slice()))
}

fn reciprocal_root(lowering: &mut Lowering<'_>, op: math::RsqrtOp) -> Option<Value> {
    let operand = op.operand(lowering);
    let (one, root) =
        (float_one(lowering, operand)?, relaxed(lowering, op, "math.sqrt", &[operand]));
    Some(relaxed(lowering, op, "arith.divf", &[one, root]))
}

fn sine_and_cosine(lowering: &mut Lowering<'_>, op: math::SincosOp) -> bool {
    let operand = op.operand(lowering);
    let both = ["math.sin", "math.cos"].map(|name| relaxed(lowering, op, name, &[operand]));
    lowering.replace_with(op, &both);
    true
}

fn clamp(lowering: &mut Lowering<'_>, op: math::ClampfOp) -> Option<Value> {
    let (operand, least, greatest) = (op.operand(lowering), op.min(lowering), op.max(lowering));
    let capped = relaxed(lowering, op, "arith.minimumf", &[operand, greatest]);
    Some(relaxed(lowering, op, "arith.maximumf", &[capped, least]))
}
