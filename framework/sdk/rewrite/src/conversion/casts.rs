//! The casts that bridge between what is converted and what is not.

use phiral_views::{Ir, Name, Op, OpSpec, Rewriter, Type, Value, name};
use smallvec::SmallVec;

/// The values that one value becomes.
pub type Parts = SmallVec<[Value; 8]>;

pub(super) fn is_cast(ir: &Ir, op: Op) -> bool {
    ir.op_name(op) == cast_name()
}

fn cast_name() -> Name {
    name!("builtin.unrealized_conversion_cast")
}

fn have_types(ir: &Ir, values: &[Value], types: impl Iterator<Item = Type>) -> bool {
    values.iter().map(|&value| ir.type_of(value)).eq(types)
}

/// `values` as values of `types`: themselves, what they were cast from, or a new cast's results.
pub fn cast(rewriter: &mut Rewriter<'_>, values: &[Value], types: &[Type]) -> Parts {
    let fits = |values: &&[Value]| have_types(rewriter, values, types.iter().copied());
    if let Some(found) = [values].into_iter().chain(sources(rewriter, values)).find(fits) {
        return Parts::from_slice(found);
    }
    new_cast(rewriter, values, types)
}

pub(super) fn new_cast(rewriter: &mut Rewriter<'_>, values: &[Value], types: &[Type]) -> Parts {
    let op = rewriter.create(OpSpec::new(cast_name()).operands(values).results(types));
    Parts::from_slice(rewriter.results(op))
}

/// What `values` were cast from, if they are all results of one cast.
fn sources<'ir>(ir: &'ir Ir, values: &[Value]) -> Option<&'ir [Value]> {
    let op = ir.defining_op(*values.first()?)?;
    (is_cast(ir, op) && ir.results(op) == values).then(|| ir.operands(op))
}

/// Removes each cast among `ops` that changes no type, undoes another, or is unused.
pub(super) fn remove_needless(ir: &mut Ir, ops: &[Op]) {
    let mut casts: Vec<Op> = ops.iter().copied().filter(|&op| is_cast(ir, op)).collect();
    // Removing one may make two others neighbours.
    loop {
        let count = casts.len();
        casts.retain(|&op| !ir.is_erased(op) && !bypass(ir, op));
        if casts.len() == count {
            break;
        }
    }
    for op in casts.into_iter().rev() {
        if !ir.results(op).iter().any(|&result| ir.is_used(result)) {
            ir.erase(op);
        }
    }
}

fn bypass(ir: &mut Ir, op: Op) -> bool {
    let (inputs, outputs) = (ir.operands(op), Parts::from_slice(ir.results(op)));
    let fits = |values: &&[Value]| {
        have_types(ir, values, outputs.iter().map(|&output| ir.type_of(output)))
            && !values.iter().any(|value| outputs.contains(value))
    };
    let Some(values) = [inputs].into_iter().chain(sources(ir, inputs)).find(fits) else {
        return false;
    };
    for (output, value) in outputs.iter().copied().zip(Parts::from_slice(values)) {
        ir.replace_uses(output, value);
    }
    ir.erase(op);
    true
}
