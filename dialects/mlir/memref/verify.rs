//! The rules for allocations, globals and accesses that their declarations cannot say.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, OpView, Traits, Type, Value, name};

use super::views::{ends, same_memory, without_layouts};
use super::*;
use crate::common::*;

pub(super) fn is_strided(ty: Type) -> bool {
    ty.as_memref()
        .is_some_and(|it| it.has_rank() && (it.layout().is_none() || it.strides().is_some()))
}

pub(super) fn is_power_of_two(number: Attr) -> bool {
    number.integer_value().is_some_and(|number| number > 0 && number.count_ones() == 1)
}

pub(super) fn allocation(ir: &Ir, op: AllocationOp) {
    let ty = shaped(ir, op.result(ir));
    let symbols = |layout: Attr| match Strided::of(layout) {
        Some(it) => {
            Some(it.strides.iter().chain([&it.offset]).filter(|&&it| it == DYNAMIC).count())
        }
        None => layout.as_affine_map().map(AffineMap::symbol_count),
    };
    check(ir, op, || {
        let count = op.symbols(ir).len();
        let wanted = ty.layout().map_or(Some(0), symbols).unwrap_or(count);
        ensure!(count == wanted, "the number of the layout's symbols is {wanted}, not {count}");
        one_size_each(ty, op.sizes(ir))
    });
}

pub(super) fn alloca(ir: &Ir, op: AllocaOp) {
    check(ir, op, || {
        let is_inside = ir.parent_op(op.op()).is_some_and(|it| !ir.has(it, Traits::SYMBOL_TABLE));
        ensure!(is_inside, "there is no stack outside a function");
        Ok(())
    });
}

pub(super) fn realloc(ir: &Ir, op: ReallocOp) {
    let [source, result] = ends(ir, op);
    check(ir, op, || {
        without_layouts([source, result]).and(same_memory(ir, source, result))?;
        one_size_each(result, op.size(ir).as_slice())
    });
}

pub(super) fn global(ir: &Ir, op: GlobalOp) {
    let ty = op.r#type(ir).as_type().and_then(Type::as_memref);
    check(ir, op, || {
        let visibility = op.sym_visibility(ir).map_or(Some("public"), Attr::as_str);
        ensure!(
            matches!(visibility, Some("public" | "private" | "nested")),
            r#"the visibility must be "public", "private" or "nested""#
        );
        let value = op.initial_value(ir).filter(|&value| value != Attr::unit());
        let (Some(ty), Some(value)) = (ty, value) else { return Ok(()) };
        let is_text = value.as_typed().is_some_and(|(inner, _)| inner.as_bytes().is_some());
        let elements = value.value_type().and_then(Type::as_shaped).filter(|_| !is_text);
        let elements = elements.ok_or("the initial value must be elements, such as `dense<0>`")?;
        ensure!(elements.has_shape_of(ty), "the initial value has another shape");
        same_element(ir, elements, ty)
    });
}

pub(super) fn get_global(ir: &Ir, op: GetGlobalOp) {
    let Some(symbol) = op.name_(ir).as_symbol() else { return };
    let global = ir.symbol(symbol).filter(|it| it.head() == Some(GlobalOp::name()));
    check(ir, op, || {
        let ty = global.and_then(|global| global.field(name!("type"))?.as_type());
        let ty = ty.ok_or_else(|| format!("`{symbol}` is no `memref.global`"))?;
        let agrees = ty == ir.type_of(op.result(ir));
        ensure!(agrees, "`{symbol}` has the type `{}`", ir.describe_type(ty));
        Ok(())
    });
}

fn place(ir: &Ir, op: impl Into<Op>, buffer: Value, indices: &[Value]) {
    check(ir, op, || one_index_each(shaped(ir, buffer), indices.len()));
}

pub(super) fn load(ir: &Ir, op: LoadOp) {
    place(ir, op, op.buffer(ir), op.indices(ir));
}

pub(super) fn store(ir: &Ir, op: StoreOp) {
    place(ir, op, op.buffer(ir), op.indices(ir));
}

pub(super) fn prefetch(ir: &Ir, op: PrefetchOp) {
    place(ir, op, op.buffer(ir), op.indices(ir));
}

pub(super) fn dma_wait(ir: &Ir, op: DmaWaitOp) {
    place(ir, op, op.buffer(ir), op.indices(ir));
}

pub(super) fn copy(ir: &Ir, op: CopyOp) {
    let [source, target] = [op.source(ir), op.target(ir)].map(|it| shaped(ir, it));
    check(ir, op, || same_element(ir, source, target).and(compatible(ir, source, target)));
}

pub(super) fn atomic_rmw(ir: &Ir, op: AtomicRmwOp) {
    let (kind, ty) = (op.kind(ir), ir.type_of(op.item(ir)));
    check(ir, op, || {
        ensure!(kind.takes(ty), "`{}` does not take `{}`", kind.keyword(), ir.describe_type(ty));
        one_index_each(shaped(ir, op.buffer(ir)), op.indices(ir).len())
    });
}

pub(super) fn generic_atomic_rmw(ir: &Ir, op: GenericAtomicRmwOp) {
    place(ir, op, op.buffer(ir), op.indices(ir));
    for inner in ir.blocks(op.body(ir)).flat_map(|block| ir.ops(block)) {
        let is_known = ir.has_dialect(ir.op_name(inner).dialect());
        if is_known && !ir.effects(inner).is_some_and(|effects| effects.is_empty()) {
            ir.error(inner, "an op in a `memref.generic_atomic_rmw` must have no effects");
        }
    }
}

pub(super) fn extract_strided_metadata(ir: &Ir, op: ExtractStridedMetadataOp) {
    let (source, results) = (shaped(ir, op.source(ir)), ir.results(op.op()));
    let base = source.with_shape(&[]).with_layout(None).ty();
    check(ir, op, || {
        let wanted = 2 + 2 * source.rank();
        ensure!(results.len() == wanted, "this source gives {wanted} results");
        let agrees = ir.type_of(results[0]) == base;
        ensure!(agrees, "the first result must have the type `{}`", ir.describe_type(base));
        Ok(())
    });
}

pub(super) fn distinct_objects(ir: &Ir, op: DistinctObjectsOp) {
    let is_memref = |&it: &Value| ir.type_of(it).as_memref().is_some_and(Shaped::has_rank);
    check(ir, op, || {
        let inputs = op.inputs(ir);
        ensure!(!inputs.is_empty() && inputs.iter().all(is_memref), "expected some ranked memrefs");
        Ok(())
    });
}
