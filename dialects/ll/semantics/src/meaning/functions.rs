//! Entering a function, and leaving it.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Builder, Stop};
use phiral_sdk::{Ir, Op};

use super::memory;
use crate::control::{self, Parameter};
use crate::effects::Accesses;
use crate::promises::{self, Promises};

pub(super) fn enter(this: &Builder<'_>, ir: &Ir, op: Op) -> Result<(), Stop> {
    let function: FuncOp = ir.view(op).ok_or_else(|| Stop::unsupported("this function"))?;
    let mut arguments = Vec::new();
    for (index, &value) in function.params(ir).iter().enumerate() {
        let (parameter, set) =
            (Parameter::of(ir, function, index)?, function.param_attrs(ir, index));
        let mut lanes = parameter.promises.hold(this, this.operand(index), &parameter.role);
        if let Some((size, align)) = parameter.copied {
            let size = lanes[0].bits.like(size);
            let original = memory::checked(this, lanes[0], 1, !size.is_zero());
            lanes[0] = this.allocate(size, align);
            this.copy(lanes[0], size, original);
        }
        // Only a use can break what is promised of a parameter, unless that is to do something.
        if ir.is_used(value) || set.has(ir, "returned") || set.has(ir, "initializes") {
            promises::unmodelled_attributes(ir, set).for_each(|promise| this.unmodelled(&promise));
        } else if ["dead_on_return", "writable"].into_iter().any(|keyword| set.has(ir, keyword)) {
            this.doubt("what is promised of a pointer is not modelled");
        }
        arguments.extend(lanes);
    }
    promises::unmodelled_attributes(ir, function.result_attrs(ir))
        .for_each(|it| this.unmodelled(&it));
    if function.function_attrs(ir).has(ir, "speculatable") {
        this.unmodelled("the attribute `speculatable`");
    }
    this.restrict(Accesses::of(ir, &[function.function_attrs(ir)]).conduct());
    this.produce(&arguments)
}

pub(super) fn leave(this: &Builder<'_>, ir: &Ir, op: Op) -> Result<(), Stop> {
    let promises: Promises = control::on_return(ir, op)?;
    this.leave(&promises.hold(this, &this.operands(0..), "the returned value"))
}
