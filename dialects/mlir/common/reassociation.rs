//! `[[0, 1], [2]]`: which dimensions of an expanded shape make up each of a collapsed one.

use std::ops::Range;

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Ir, Op, name};

use super::checks::{Checked, ensure};
use super::shapes::{same_element, shaped};
use super::values::replace;

/// The groups of a verified op.
pub(crate) fn groups(ir: &Ir, op: impl Into<Op>) -> Vec<Range<usize>> {
    let lists = ir.attr(op.into(), name!("reassociation")).map_or(&[][..], Attr::items);
    let range = |end: &mut usize, list: &Attr| {
        let start = std::mem::replace(end, *end + list.items().len());
        Some(start..*end)
    };
    lists.iter().scan(0, range).collect()
}

fn attribute(groups: &[Range<usize>]) -> Attr {
    let list = |group: &Range<usize>| {
        Attr::list(&group.clone().map(|it| Attr::int(it as i64)).collect::<Vec<_>>())
    };
    Attr::list(&groups.iter().map(list).collect::<Vec<_>>())
}

pub(crate) fn check_groups(ir: &Ir, op: Op, expanded: Shaped, collapsed: Shaped) -> Checked {
    same_element(ir, expanded, collapsed)?;
    let (groups, sizes) = (groups(ir, op), expanded.shape());
    let (count, rank) = (groups.len(), collapsed.rank());
    ensure!(count == rank, "the collapsed rank is {rank}, but the number of groups is {count}");
    let Some(last) = groups.last() else {
        let is_unit = |&size: &i64| size == 1 || size == DYNAMIC;
        ensure!(sizes.iter().all(is_unit), "only sizes of 1 collapse to rank 0");
        return Ok(());
    };
    ensure!(
        last.end == sizes.len()
            && !groups.iter().any(Range::is_empty)
            && ir.attr(op, name!("reassociation")) == Some(attribute(&groups)),
        "the groups must list each of the {} expanded dimensions once, in order",
        sizes.len()
    );
    for (dimension, (group, size)) in groups.into_iter().zip(collapsed.shape()).enumerate() {
        let product = match &sizes[group] {
            parts if parts.contains(&DYNAMIC) => DYNAMIC,
            parts => parts.iter().copied().fold(1, i64::saturating_mul),
        };
        let wanted = if product == DYNAMIC { "?".to_owned() } else { product.to_string() };
        ensure!(size == product, "the collapsed dimension {dimension} must have the size {wanted}");
    }
    Ok(())
}

pub(crate) fn check_output_shape(output_shape: &[i64], result: Shaped) -> Checked {
    let agrees = |(&given, size): (&i64, i64)| size == DYNAMIC || size == given;
    ensure!(
        output_shape.len() == result.rank() && output_shape.iter().zip(result.shape()).all(agrees),
        "`output_shape` differs from the shape of the result"
    );
    Ok(())
}

/// Removes a collapse or an expansion that changes nothing, or that undoes the op called
/// `inverse`. Merges it with one of its own kind before it.
pub(crate) fn simplify(ir: &mut Ir, op: Op, inverse: &str) -> Option<()> {
    let source = ir.operand(op, 0);
    if replace(ir, op, source).is_some() {
        return Some(());
    }
    let earlier = ir.defining_op(source)?;
    let (origin, own) = (*ir.operands(earlier).first()?, groups(ir, op));
    let expands = ir.attr(op, name!("static_output_shape")).is_some();
    if ir.op_name(earlier).as_str() == inverse {
        // Two dynamic sizes of one group may have been split in another way.
        let sizes = shaped(ir, ir.result(op)).shape();
        let is_forced = |group: &Range<usize>| {
            let sizes = &sizes[group.clone()];
            sizes.iter().filter(|&&size| size == DYNAMIC || size == 0).count() < 2
        };
        let undoes = own == groups(ir, earlier) && (!expands || own.iter().all(is_forced));
        return undoes.then(|| replace(ir, op, origin))?;
    }
    let is_plain = shaped(ir, origin).layout().is_none() && origin != ir.result(op);
    (ir.op_name(earlier) == ir.op_name(op) && is_plain).then_some(())?;
    let (outer, inner) =
        if expands { (groups(ir, earlier), own) } else { (own, groups(ir, earlier)) };
    let joined = |group: &Range<usize>| inner[group.start].start..inner[group.end - 1].end;
    ir.set_attr(
        op,
        name!("reassociation"),
        attribute(&outer.iter().map(joined).collect::<Vec<_>>()),
    );
    ir.set_operand(op, 0, origin);
    Some(())
}
