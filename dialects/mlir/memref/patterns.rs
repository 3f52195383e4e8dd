//! What `canonicalize` does to `memref` ops: it moves constant sizes into types, lets each op see
//! the most precise type of its memrefs, and drops views that change nothing.

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Canonicalize;
use phiral_sdk::{Ir, Op, OpView, Value, name};

use super::views::{castable, ends, subview_dimensions, subview_type};
use super::*;
use crate::common::reassociation;
use crate::common::slice::Slice;
use crate::common::*;

pub(super) struct Patterns;

impl Canonicalize for Patterns {
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        apply(ir, op).is_some()
    }
}

fn apply(ir: &mut Ir, op: Op) -> Option<()> {
    match ir.op_name(op).as_str().strip_prefix("memref.")? {
        "alloc" | "alloca" => allocation(ir, ir.view(op)?),
        "load" => look_through_casts(ir, op).or_else(|| {
            let indices = ir.operands(op)[1..].iter().map(|&index| constant_index(ir, index));
            load_constant(ir, op, indices.collect())
        }),
        "store" | "prefetch" | "dealloc" | "dma_start" | "dma_wait" => look_through_casts(ir, op),
        "atomic_rmw" | "rank" | "extract_strided_metadata" => look_through_casts(ir, op),
        "extract_aligned_pointer_as_index" => look_through_casts(ir, op),
        "copy" => copy(ir, ir.view(op)?),
        "dim" => dim(ir, ir.view(op)?),
        "cast" | "memory_space_cast" => conversion(ir, ir.view(op)?),
        "assume_alignment" => {
            let [own, earlier]: [AssumeAlignmentOp; 2] =
                [ir.view(op)?, ir.producer(ir.operand(op, 0))?];
            (earlier.alignment(ir) >= own.alignment(ir)).then(|| replace(ir, op, own.source(ir)))?
        }
        "subview" => subview(ir, ir.view(op)?),
        "reinterpret_cast" => reinterpret_cast(ir, ir.view(op)?),
        "view" => view(ir, ir.view(op)?),
        "transpose" => transpose(ir, ir.view(op)?),
        "collapse_shape" => reassociation::simplify(ir, op, "memref.expand_shape"),
        "expand_shape" => reassociation::simplify(ir, op, "memref.collapse_shape"),
        _ => None,
    }
}

/// What `value` is cast from, if that states at least as much of its shape and layout.
fn before_cast(ir: &Ir, value: Value) -> Option<Value> {
    let source = ir.producer::<CastOp>(value)?.source(ir);
    let [from, to] = [source, value].map(|it| shaped(ir, it));
    let keeps_layout = match (from.strides(), to.strides()) {
        (Some(from), Some(to)) => {
            let pairs = from.strides.into_iter().zip(to.strides);
            pairs.chain([(from.offset, to.offset)]).all(|(from, to)| to == DYNAMIC || to == from)
        }
        _ => !to.has_rank() || from.layout() == to.layout(),
    };
    (source != value && from.has_rank() && states_at_least(from, to) && keeps_layout)
        .then_some(source)
}

/// For an op that takes any type of the same rank and element for each memref that it accesses.
pub(crate) fn look_through_casts(ir: &mut Ir, op: Op) -> Option<()> {
    // What a store writes may be a memref too, and must keep its type.
    let first = usize::from(ir.op_name(op).as_bytes().ends_with(b"store"));
    let mut operands = ir.operands(op).iter().enumerate().skip(first);
    let (position, source) = operands.find_map(|(at, &it)| Some((at, before_cast(ir, it)?)))?;
    ir.set_operand(op, position, source);
    Some(())
}

/// For an op that loads from its first operand: the element of a constant global, where the
/// indices are known or do not matter.
pub(crate) fn load_constant(ir: &mut Ir, op: Op, indices: Vec<Option<i64>>) -> Option<()> {
    let symbol = ir.producer::<GetGlobalOp>(ir.operand(op, 0))?.name_(ir).as_symbol()?;
    let global = ir.symbol(symbol).filter(|global| global.field(name!("constant")).is_some())?;
    let elements = global.field(name!("initial_value"))?.as_dense()?;
    let element = || elements.get(position(elements.ty(), indices.into_iter())?);
    let value = materialize(ir, op, ir.type_of(ir.result(op)), elements.splat().or_else(element)?)?;
    replace(ir, op, value)
}

fn allocation(ir: &mut Ir, op: AllocationOp) -> Option<()> {
    let ty = shaped(ir, op.result(ir));
    let mut shape = ty.shape();
    let sizes = absorb_constants(ir, &mut shape, op.sizes(ir), 0);
    (shape != ty.shape()).then(|| {
        op.set_sizes(ir, &sizes);
        refine_result(ir, op.op(), ty.with_shape(&shape).ty(), "memref.cast");
    })
}

fn copy(ir: &mut Ir, op: CopyOp) -> Option<()> {
    let ends = [op.source(ir), op.target(ir)];
    if ends[0] == ends[1] || ends.iter().any(|&end| shaped(ir, end).shape().contains(&0)) {
        ir.erase(op.op());
        return Some(());
    }
    let [source, target] = ends.map(|end| before_cast(ir, end).unwrap_or(end));
    let is_valid = shaped(ir, source).is_compatible(shaped(ir, target));
    (is_valid && [source, target] != ends).then(|| ir.set_operands(op.op(), &[source, target]))
}

fn dim(ir: &mut Ir, op: DimOp) -> Option<()> {
    let (source, ty) = (op.source(ir), shaped(ir, op.source(ir)));
    if let Some(origin) = before_cast(ir, source) {
        return (shaped(ir, origin).rank() > 0).then(|| ir.set_operand(op.op(), 0, origin));
    }
    let dimension = constant_index(ir, op.dimension(ir))?.try_into().ok()?;
    let size = if let Some(allocation) = ir.producer::<AllocationOp>(source) {
        size_operand(ty, allocation.sizes(ir), dimension)
    } else if let Some(view) = ir.producer::<ViewOp>(source) {
        size_operand(ty, view.sizes(ir), dimension)
    } else {
        Slice::of(ir, ir.producer::<SubviewOp>(source)?).size_operand(ty, dimension)
    };
    replace(ir, op, size?)
}

/// Drops a cast to the same type, and the first of two.
fn conversion(ir: &mut Ir, op: ConversionOp) -> Option<()> {
    let source = op.source(ir);
    replace(ir, op, source).or_else(|| {
        let origin = match ir.view::<CastOp>(op.op()) {
            Some(_) => before_cast(ir, source)
                .filter(|&it| castable(ir, shaped(ir, it), shaped(ir, op.result(ir))).is_ok())?,
            None => Some(ir.producer::<MemorySpaceCastOp>(source)?.source(ir))
                .filter(|&it| it != source)?,
        };
        ir.set_operand(op.op(), 0, origin);
        Some(())
    })
}

fn subview(ir: &mut Ir, op: SubviewOp) -> Option<()> {
    let ([whole, result], old) = (ends(ir, op), Slice::of(ir, op));
    let source = op.source(ir);
    if old.is_all_of(whole) && castable(ir, whole, result).is_ok() && source != op.result(ir) {
        let cast = CastOp::build(&mut ir.before(op), source, result.ty());
        return replace(ir, op, cast.result(ir));
    }
    let kept = subview_dimensions(whole, &old, result)?;
    let origin = before_cast(ir, source).filter(|&it| old.check_inside(shaped(ir, it)).is_ok());
    let (source, slice) = match origin {
        Some(origin) => (origin, old),
        None => (source, old.with_constants(ir, whole)?),
    };
    let ty = subview_type(shaped(ir, source), &slice, &kept);
    castable(ir, ty, result).ok()?;
    slice.assign(ir, op.op(), &[source]);
    refine_result(ir, op.op(), ty.ty(), "memref.cast");
    Some(())
}

/// It sets the whole layout anew, so it need not see another view of the same allocation.
fn reinterpret_cast(ir: &mut Ir, op: ReinterpretCastOp) -> Option<()> {
    let (source, [from, to], old) = (op.source(ir), ends(ir, op), Slice::of(ir, op));
    let views = ["memref.cast", "memref.reinterpret_cast", "memref.extract_strided_metadata"];
    let view = ir.defining_op(source).filter(|&it| views.contains(&ir.op_name(it).as_str()));
    if let Some(origin) = view.map(|it| ir.operand(it, 0)).filter(|&origin| origin != source) {
        ir.set_operand(op.op(), 0, origin);
        return Some(());
    }
    let slice = old.absorbing_constants(ir);
    let layout = Strided { strides: slice.strides.clone(), offset: slice.offsets[0] };
    let is_same =
        from.has_rank() && from.shape() == slice.sizes && from.strides() == Some(layout.clone());
    if is_same && slice.is_static() && castable(ir, from, to).is_ok() && source != op.result(ir) {
        let cast = CastOp::build(&mut ir.before(op), source, to.ty());
        return replace(ir, op, cast.result(ir));
    }
    let ty = to.with_shape(&slice.sizes).with_layout(Some(layout.attr()));
    (slice != old && castable(ir, ty, to).is_ok()).then(|| {
        slice.assign(ir, op.op(), &[source]);
        refine_result(ir, op.op(), ty.ty(), "memref.cast");
    })
}

fn view(ir: &mut Ir, op: ViewOp) -> Option<()> {
    if let Some(origin) =
        before_cast(ir, op.source(ir)).filter(|&it| shaped(ir, it).layout().is_none())
    {
        ir.set_operand(op.op(), 0, origin);
        return Some(());
    }
    let ty = shaped(ir, op.result(ir));
    let mut shape = ty.shape();
    let sizes = absorb_constants(ir, &mut shape, op.sizes(ir), 0);
    (shape != ty.shape()).then(|| {
        op.set_sizes(ir, &sizes);
        refine_result(ir, op.op(), ty.with_shape(&shape).ty(), "memref.cast");
    })
}

fn transpose(ir: &mut Ir, op: TransposeOp) -> Option<()> {
    let (source, map) = (op.source(ir), op.permutation(ir).as_affine_map()?);
    let Some(earlier) = ir.producer::<TransposeOp>(source).filter(|&earlier| earlier != op) else {
        return map.is_identity().then(|| replace(ir, op, source))?;
    };
    op.set_permutation(ir, map.compose(earlier.permutation(ir).as_affine_map()?));
    ir.set_operand(op.op(), 0, earlier.source(ir));
    Some(())
}
