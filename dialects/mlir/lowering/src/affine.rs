//! `affine` to `scf`, `arith` and `memref`.

use phiral_mlir::affine::*;
use phiral_mlir::arith::IntPredicate;
use phiral_mlir::memref::AtomicKind;
use phiral_mlir::scf;
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::Int;
use phiral_sdk::{
    Attr, Conversion, Field, InsertPoint, Lowering, Op, OpSpec, OpView, Region, Rewriter, Type,
    Value,
};

use crate::build::*;

/// Adds the lowering of `affine` to `conversion`.
pub fn affine(conversion: Conversion<'_>) -> Conversion<'_> {
    conversion
        .illegal_dialect("affine")
        .with(evaluation)
        .with(delinearize)
        .with(linearize)
        .with(for_loop)
        .with(parallel)
        .with(branch)
        .with(|lowering, op: LoadOp| access(lowering, op, "memref.load"))
        .with(|lowering, op: StoreOp| access(lowering, op, "memref.store"))
        .with(|lowering, op: VectorLoadOp| access(lowering, op, "vector.load"))
        .with(|lowering, op: VectorStoreOp| access(lowering, op, "vector.store"))
        .with(|lowering, op: PrefetchOp| access(lowering, op, "memref.prefetch"))
        .with(|lowering, op: DmaStartOp| access(lowering, op, "memref.dma_start"))
        .with(|lowering, op: DmaWaitOp| access(lowering, op, "memref.dma_wait"))
}

fn floor_mod(rw: &mut Rewriter<'_>, a: Value, b: Value) -> Value {
    let (rest, zero) = (compute(rw, "arith.remsi", &[a, b]), index(rw, 0));
    let (is_negative, raised) =
        (compare(rw, IntPredicate::Slt, rest, zero), compute(rw, "arith.addi", &[rest, b]));
    select(rw, is_negative, raised, rest)
}

/// Recurses as deep as an expression is, which has a limit.
fn expression(rw: &mut Rewriter<'_>, it: AffineExpr, inputs: (&[Value], &[Value])) -> Value {
    match it.kind() {
        AffineKind::Constant(number) => index(rw, number),
        AffineKind::Dimension(position) => inputs.0[position],
        AffineKind::Symbol(position) => inputs.1[position],
        AffineKind::Binary(kind, left, right) => {
            let operands = [expression(rw, left, inputs), expression(rw, right, inputs)];
            match kind {
                AffineOp::Add => compute(rw, "arith.addi", &operands),
                AffineOp::Mul => compute(rw, "arith.muli", &operands),
                AffineOp::FloorDiv => compute(rw, "arith.floordivsi", &operands),
                AffineOp::CeilDiv => compute(rw, "arith.ceildivsi", &operands),
                AffineOp::Mod => floor_mod(rw, operands[0], operands[1]),
            }
        }
    }
}

fn results(rw: &mut Rewriter<'_>, map: AffineMap, inputs: &[Value]) -> Option<Vec<Value>> {
    let inputs = inputs.split_at_checked(map.dimension_count())?;
    Some(map.results().into_iter().map(|it| expression(rw, it, inputs)).collect())
}

fn combined(rw: &mut Rewriter<'_>, name: &str, values: &[Value]) -> Option<Value> {
    values.iter().copied().reduce(|a, b| compute(rw, name, &[a, b]))
}

fn extreme(rw: &mut Rewriter<'_>, name: &str, map: Attr, inputs: Vec<Value>) -> Option<Value> {
    let values = results(rw, map.as_affine_map()?, &inputs)?;
    combined(rw, name, &values)
}

fn evaluation(lowering: &mut Lowering<'_>, op: EvaluationOp) -> Option<Value> {
    let name =
        if lowering.view::<MaxOp>(op.op()).is_some() { "arith.maxsi" } else { "arith.minsi" };
    let (map, inputs) = (op.map(lowering), op.inputs(lowering).to_vec());
    extreme(lowering, name, map, inputs)
}

/// The sizes of all but the outermost of `count` indices, which never matters.
fn inner_sizes(
    rw: &mut Rewriter<'_>,
    basis: Vec<i64>,
    operands: Vec<Value>,
    count: usize,
) -> Option<Vec<Value>> {
    let mut operands = operands.into_iter();
    let size = |size: i64| if size == DYNAMIC { operands.next() } else { Some(index(rw, size)) };
    let mut sizes: Vec<Value> = basis.into_iter().map(size).collect::<Option<_>>()?;
    Some(sizes.split_off((sizes.len() + 1).checked_sub(count)?))
}

fn delinearize(lowering: &mut Lowering<'_>, op: DelinearizeIndexOp) -> Option<()> {
    let (basis, operands) = (op.static_basis(lowering), op.basis(lowering).to_vec());
    let (count, mut indices) = (op.indices(lowering).len(), vec![op.linear(lowering)]);
    for size in inner_sizes(lowering, basis, operands, count)?.into_iter().rev() {
        let rest = indices.pop()?;
        indices.extend([
            floor_mod(lowering, rest, size),
            compute(lowering, "arith.floordivsi", &[rest, size]),
        ]);
    }
    indices.reverse();
    lowering.replace_with(op, &indices);
    Some(())
}

fn linearize(lowering: &mut Lowering<'_>, op: LinearizeIndexOp) -> Option<Value> {
    let (basis, operands) = (op.static_basis(lowering), op.basis(lowering).to_vec());
    let indices = op.indices(lowering).to_vec();
    let Some((&first, others)) = indices.split_first() else { return Some(index(lowering, 0)) };
    let sizes = inner_sizes(lowering, basis, operands, indices.len())?;
    Some(others.iter().zip(sizes).fold(first, |sum, (&next, size)| {
        let scaled = compute(lowering, "arith.muli", &[sum, size]);
        compute(lowering, "arith.addi", &[scaled, next])
    }))
}

/// Moves the blocks of `from` to `to`, with an `scf.yield` for their `affine.yield`.
fn move_body(lowering: &mut Lowering<'_>, from: Region, to: Region) {
    if let Some(end) = lowering.entry_block(from).and_then(|block| lowering.last_op(block)) {
        let values = lowering.operands(end).to_vec();
        scf::YieldOp::build(&mut lowering.before(end), &values);
        lowering.erase(end);
    }
    lowering.move_region(from, to);
}

fn take_over(lowering: &mut Lowering<'_>, old: Op, new: Op) {
    for (from, to) in lowering.regions(old).to_vec().into_iter().zip(lowering.regions(new).to_vec())
    {
        move_body(lowering, from, to);
    }
    let results = lowering.results(new).to_vec();
    lowering.replace_with(old, &results);
}

fn for_loop(lowering: &mut Lowering<'_>, op: ForOp) -> Option<()> {
    let (map, inputs) = (op.lower_bound_map(lowering), op.lower_inputs(lowering).to_vec());
    let lower = extreme(lowering, "arith.maxsi", map, inputs)?;
    let (map, inputs) = (op.upper_bound_map(lowering), op.upper_inputs(lowering).to_vec());
    let upper = extreme(lowering, "arith.minsi", map, inputs)?;
    let (step, inits) = (op.step(lowering), op.inits(lowering).to_vec());
    let step = index(lowering, step);
    let new = scf::ForOp::build(lowering, lower, upper, step, &inits);
    take_over(lowering, op.op(), new.op());
    Some(())
}

fn branch(lowering: &mut Lowering<'_>, op: IfOp) -> Option<()> {
    let (set, inputs) = (op.condition(lowering).as_integer_set()?, op.inputs(lowering).to_vec());
    let (values, zero) = (results(lowering, set.map(), &inputs)?, index(lowering, 0));
    let test = |(value, (_, is_equality)): (Value, (AffineExpr, bool))| {
        compare(
            lowering,
            if is_equality { IntPredicate::Eq } else { IntPredicate::Sge },
            value,
            zero,
        )
    };
    let tests: Vec<Value> = values.into_iter().zip(set.constraints()).map(test).collect();
    let holds = combined(lowering, "arith.andi", &tests);
    let operands = [holds.unwrap_or_else(|| filled(lowering, Type::int(1), Attr::bool(true)))];
    let types = lowering.types_of(op.outputs(lowering));
    let new = lowering
        .create(OpSpec::new(scf::IfOp::name()).operands(&operands).results(&types).regions(2));
    take_over(lowering, op.op(), new);
    Some(())
}

/// What combines with any value of type `ty` to give that value.
fn identity(kind: AtomicKind, ty: Type) -> Option<Attr> {
    use AtomicKind::*;
    if let Some(format) = ty.as_float() {
        let number = match kind {
            Addf => 0.0,
            Mulf => 1.0,
            Maximumf => f64::NEG_INFINITY,
            Minimumf => f64::INFINITY,
            Maxnumf | Minnumf => f64::NAN,
            _ => return None,
        };
        return Some(FloatAttr::from_f64(format, number).into());
    }
    let width = IntegerType::of_constants(ty)?.width;
    let number = match kind {
        Addi | Ori | Xori | Maxu => Int::zero(width),
        Muli => Int::new(width, 1),
        Andi | Minu => Int::ones(width),
        Maxs => Int::least(width, true),
        Mins => Int::greatest(width, true),
        _ => return None,
    };
    Some(Attr::from_int(&number, ty))
}

pub(crate) fn parallel(lowering: &mut Lowering<'_>, op: ParallelOp) -> Option<()> {
    let types = lowering.types_of(op.outputs(lowering));
    let reduction = |(&kind, &ty): (&Attr, &Type)| {
        AtomicKind::of(kind).and_then(|it| it.op_name().zip(identity(it, ty)))
    };
    let reductions: Option<Vec<_>> =
        op.reductions(lowering).items().iter().zip(&types).map(reduction).collect();
    let reductions =
        reductions.or_else(|| lowering.decline("a reduction has no value to start from"))?;
    let (inputs, mut bounds) = (op.inputs(lowering).to_vec(), Vec::new());
    let mut rest = &inputs[..];
    for (map, groups, name) in [
        (op.lower_bounds_map(lowering), op.lower_bounds_groups(lowering), "arith.maxsi"),
        (op.upper_bounds_map(lowering), op.upper_bounds_groups(lowering), "arith.minsi"),
    ] {
        let map = map.as_affine_map()?;
        let values = results(lowering, map, rest.split_off(..map.input_count())?)?;
        let mut values = &values[..];
        let bound = |size: i64| combined(lowering, name, values.split_off(..size as usize)?);
        bounds.push(
            groups.as_dense()?.integers()?.into_iter().map(bound).collect::<Option<Vec<_>>>()?,
        );
    }
    let steps =
        op.steps(lowering).items().iter().map(|step| Some(index(lowering, step.integer_value()?)));
    let steps: Vec<Value> = steps.collect::<Option<_>>()?;
    let inits: Vec<Value> =
        reductions.iter().zip(&types).map(|(it, &ty)| filled(lowering, ty, it.1)).collect();
    let block = lowering.entry_block(op.body(lowering))?;
    let end = lowering.last_op(block)?;
    let yielded = lowering.operands(end).to_vec();
    // An `scf.parallel` needs a dimension.
    let results = if steps.is_empty() {
        unwrap_block(lowering, block, &[]);
        let once = |((name, _), (&init, &value)): (&(String, Attr), (&Value, &Value))| {
            compute(lowering, name, &[init, value])
        };
        reductions.iter().zip(inits.iter().zip(&yielded)).map(once).collect()
    } else {
        let new = scf::ParallelOp::build(lowering, &bounds[0], &bounds[1], &steps, &inits);
        let (from, to) = (op.body(lowering), new.body(lowering));
        lowering.move_region(from, to);
        let spec =
            OpSpec::new(scf::ReduceOp::name()).operands(&yielded).regions(yielded.len() as u32);
        let reduce = lowering.before(end).create(spec);
        for (position, (name, _)) in reductions.iter().enumerate() {
            let region = lowering.regions(reduce)[position];
            let (block, pair) = block_with(lowering, region, &[types[position]; 2]);
            lowering.move_to(InsertPoint::End(block));
            let value = compute(lowering, name, &pair);
            scf::ReduceReturnOp::build(lowering, value);
        }
        lowering.erase(end);
        new.outputs(lowering).to_vec()
    };
    lowering.replace_with(op, &results);
    Some(())
}

/// An op whose memrefs each have the inputs of a map after them gets that map's results instead.
fn access(lowering: &mut Lowering<'_>, op: impl OpView, name: &str) -> Option<()> {
    const MAPS: [&str; 4] = ["map", "src_map", "dst_map", "tag_map"];
    let (op, mut groups) = (op.op(), Vec::new());
    let maps =
        Vec::from_iter(MAPS.iter().filter_map(|&key| lowering.attr(op, key)?.as_affine_map()));
    let old = lowering.operands(op).to_vec();
    let (stored, mut rest) = old.split_at(usize::from(name.ends_with("store")));
    for map in maps {
        let buffer = *rest.split_off_first()?;
        groups.push(
            [vec![buffer], results(lowering, map, rest.split_off(..map.input_count())?)?].concat(),
        );
    }
    // The number of elements comes before the tag here, and after it there.
    if name == "memref.dma_start" {
        groups.insert(2, vec![*rest.split_off_first()?]);
    }
    let (operands, types) =
        ([stored, &groups.concat(), rest].concat(), lowering.types_of(lowering.results(op)));
    let fields: Vec<Field> =
        lowering.attrs(op).iter().filter(|it| !MAPS.contains(&it.name.as_str())).copied().collect();
    let new = lowering.create(OpSpec::new(name).operands(&operands).results(&types).attrs(&fields));
    take_over(lowering, op, new);
    Some(())
}
