//! What `canonicalize` does to `tensor` ops: it looks through the ops that made a tensor, and
//! moves constant sizes into types.

use phiral_sdk::interfaces::Canonicalize;
use phiral_sdk::{Ir, Op, OpView, Value};

use super::*;
use crate::common::reassociation;
use crate::common::slice::{Slice, select};
use crate::common::*;

pub(super) struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        apply(ir, op).is_some()
    }
}

fn apply(ir: &mut Ir, op: Op) -> Option<()> {
    match ir.op_name(op).as_str().strip_prefix("tensor.")? {
        "cast" | "bitcast" => conversion(ir, ir.view(op)?),
        "concat" if ir.operands(op).len() == 1 => replace(ir, op, ir.operand(op, 0)),
        "dim" => dim(ir, ir.view(op)?),
        "empty" | "generate" => constant_sizes(ir, op, 0),
        "splat" => constant_sizes(ir, op, 1),
        "extract" => extract(ir, ir.view(op)?),
        "extract_slice" => extract_slice(ir, ir.view(op)?),
        "insert_slice" | "parallel_insert_slice" => insertion(ir, ir.view(op)?),
        "pad" => pad(ir, ir.view(op)?),
        "reshape" => reshape(ir, ir.view(op)?),
        "collapse_shape" => reassociation::simplify(ir, op, "tensor.expand_shape"),
        "expand_shape" => reassociation::simplify(ir, op, "tensor.collapse_shape"),
        _ => None,
    }
}

/// What `value` is cast from, if that states at least as much of its shape.
fn before_cast(ir: &Ir, value: Value) -> Option<Value> {
    let source = ir.producer::<CastOp>(value)?.source(ir);
    let [from, to] = [source, value].map(|it| shaped(ir, it));
    let keeps_all =
        from.has_rank() && states_at_least(from, to) && from.encoding() == to.encoding();
    (keeps_all && source != value).then_some(source)
}

/// Drops a conversion to the same type, and the first of two.
fn conversion(ir: &mut Ir, op: ConversionOp) -> Option<()> {
    let source = op.source(ir);
    replace(ir, op, source).or_else(|| {
        let earlier = ir.defining_op(source).filter(|&it| ir.op_name(it) == ir.op_name(op.op()))?;
        let origin = Some(ir.operand(earlier, 0)).filter(|&origin| origin != source)?;
        let [first, middle, last] = [origin, source, op.result(ir)].map(|it| shaped(ir, it));
        // The middle type may promise a size that neither end states.
        let adds_nothing = states_at_least(first, middle) || states_at_least(last, middle);
        (adds_nothing && first.is_compatible(last)).then(|| ir.set_operand(op.op(), 0, origin))
    })
}

fn dim(ir: &mut Ir, op: DimOp) -> Option<()> {
    let (source, ty) = (op.source(ir), shaped(ir, op.source(ir)));
    let producer = ir.defining_op(source)?;
    let dimension = || usize::try_from(constant_index(ir, op.dimension(ir))?).ok();
    let of_same_shape = match ir.op_name(producer).as_str() {
        "tensor.cast" | "tensor.bitcast" => ir.operand(producer, 0),
        "tensor.insert" | "tensor.insert_slice" => ir.operand(producer, 1),
        name => {
            let operands = ir.operands(producer);
            let size = match name {
                "tensor.empty" | "tensor.generate" => size_operand(ty, operands, dimension()?),
                "tensor.splat" => size_operand(ty, &operands[1..], dimension()?),
                "tensor.extract_slice" => Slice::of(ir, producer).size_operand(ty, dimension()?),
                _ => None,
            };
            return replace(ir, op, size?);
        }
    };
    let other = shaped(ir, of_same_shape);
    let has_dimensions = other.rank() > 0 || !other.has_rank();
    let loses_nothing = dimension().is_none_or(|it| ty.static_size(it).is_none());
    (has_dimensions && loses_nothing && of_same_shape != source)
        .then(|| ir.set_operand(op.op(), 0, of_same_shape))
}

/// For an op whose operands from `first` on are the dynamic sizes of its result.
fn constant_sizes(ir: &mut Ir, op: Op, first: usize) -> Option<()> {
    let ty = shaped(ir, ir.result(op));
    let (mut shape, (leading, sizes)) = (ty.shape(), ir.operands(op).split_at(first));
    let operands = [leading, &absorb_constants(ir, &mut shape, sizes, 0)].concat();
    (shape != ty.shape()).then(|| {
        ir.set_operands(op, &operands);
        refine_result(ir, op, ty.with_shape(&shape).ty(), "tensor.cast");
    })
}

fn extract(ir: &mut Ir, op: ExtractOp) -> Option<()> {
    let (source, indices) = (op.source(ir), op.indices(ir));
    let element = if let Some(cast) = ir.producer::<CastOp>(source) {
        let origin =
            Some(cast.source(ir)).filter(|&it| it != source && shaped(ir, it).has_rank())?;
        ir.set_operand(op.op(), 0, origin);
        return Some(());
    } else if let Some(list) = ir.producer::<FromElementsOp>(source) {
        let indices = indices.iter().map(|&index| constant_index(ir, index));
        *list.items(ir).get(position(shaped(ir, source), indices)?)?
    } else if let Some(insert) = ir.producer::<InsertOp>(source) {
        (insert.indices(ir) == indices).then(|| insert.scalar(ir))?
    } else {
        ir.producer::<SplatOp>(source)?.input(ir)
    };
    replace(ir, op, element)
}

fn extract_slice(ir: &mut Ir, op: ExtractSliceOp) -> Option<()> {
    let (source, slice) = (op.source(ir), Slice::of(ir, op));
    let (whole, result) = (shaped(ir, source), shaped(ir, op.result(ir)));
    let inserted = ir.producer::<InsertSliceOp>(source).filter(|&it| Slice::of(ir, it) == slice);
    let same = inserted.map(|it| it.source(ir)).or(slice.is_all_of(whole).then_some(source));
    if same.and_then(|same| replace(ir, op, same)).is_some() {
        return Some(());
    }
    if let Some(origin) = before_cast(ir, source)
        && slice.check_inside(shaped(ir, origin)).is_ok()
    {
        ir.set_operand(op.op(), 0, origin);
        return Some(());
    }
    let kept = slice.kept_dimensions(&result.shape(), |_, _| true)?;
    let slice = slice.with_constants(ir, whole)?;
    slice.assign(ir, op.op(), &[source]);
    refine_result(ir, op.op(), result.with_shape(&select(&slice.sizes, &kept)).ty(), "tensor.cast");
    Some(())
}

fn insertion(ir: &mut Ir, op: InsertionOp) -> Option<()> {
    let (source, dest, slice) = (op.source(ir), op.dest(ir), Slice::of(ir, op));
    let has_result = !ir.results(op.op()).is_empty();
    if has_result {
        let taken = ir.producer::<ExtractSliceOp>(source);
        if slice.sizes.contains(&0)
            || taken.is_some_and(|it| it.source(ir) == dest && Slice::of(ir, it) == slice)
        {
            return replace(ir, op, dest);
        } else if slice.is_all_of(shaped(ir, dest)) && replace(ir, op, source).is_some() {
            return Some(());
        }
        let covered = ir.producer::<InsertSliceOp>(dest).filter(|&it| Slice::of(ir, it) == slice);
        if let Some(beneath) = covered.map(|it| it.dest(ir)).filter(|&beneath| beneath != dest) {
            ir.set_operand(op.op(), 1, beneath);
            return Some(());
        }
    }
    let part = shaped(ir, source);
    let kept = slice.kept_dimensions(&part.shape(), |_, _| true)?;
    let slice = slice.with_constants(ir, shaped(ir, dest))?;
    let wanted = part.with_shape(&select(&slice.sizes, &kept));
    // Nothing but insertions may stand in the terminator of a parallel loop.
    let before = if has_result { op.op() } else { ir.parent_op(op.op())? };
    let source = match wanted == part {
        true => source,
        false => CastOp::build(&mut ir.before(before), source, wanted.ty()).result(ir),
    };
    slice.assign(ir, op.op(), &[source, dest]);
    Some(())
}

fn pad(ir: &mut Ir, op: PadOp) -> Option<()> {
    let mut amounts = [op.static_low(ir), op.static_high(ir)].concat();
    absorb_constants(ir, &mut amounts, &ir.operands(op.op())[1..], 0);
    let pads_nothing = !op.nofold(ir) && amounts.iter().all(|&amount| amount == 0);
    pads_nothing.then(|| replace(ir, op, op.source(ir)))?
}

fn reshape(ir: &mut Ir, op: ReshapeOp) -> Option<()> {
    let (source, ty) = (op.source(ir), shaped(ir, op.source(ir)));
    if let Some(origin) = ir.producer::<ReshapeOp>(source).map(|it| it.source(ir)) {
        let counts = [origin, op.result(ir)].map(|it| shaped(ir, it).element_count());
        let agrees = counts[0] == counts[1] || counts.contains(&None);
        return (agrees && origin != source).then(|| ir.set_operand(op.op(), 0, origin));
    }
    (ty.is_static() || ty.rank() == 1).then(|| replace(ir, op, source))?
}
