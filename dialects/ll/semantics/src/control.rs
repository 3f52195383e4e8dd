//! Entering a function, leaving it, and `indirectbr`.

use std::collections::HashMap;

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Action, Effects, Flow, Step, Stop, Storage, Word};
use phiral_sdk::{Ir, Label, Op, Symbol};

use crate::access;
use crate::compute::{Site, Words};
use crate::effects::Accesses;
use crate::promises::Promises;
use crate::shape::unsupported_type;

fn function_around(ir: &Ir, op: Op) -> Result<FuncOp, Stop> {
    let function = ir.parent_op(op).and_then(|parent| ir.view(parent));
    function.ok_or_else(|| Stop::unsupported("this op outside an `ll.func`"))
}

/// How far the address of a block lies from its function's. It is counted in the function as it
/// was read, so that it is the same before and after a pass.
pub(crate) fn block_offset(ir: &Ir, function: Symbol, label: Label<'_>) -> Option<u64> {
    phiral_ll::block_position(ir, (function, &ir.definition(function)?), label)
}

pub(crate) fn indirect_branch(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let function = function_around(ir, op)?.symbol(ir);
    let (mut successors, mut has_new_block) = (HashMap::new(), false);
    for (&block, successor) in ir.block_refs(op).iter().zip(0..) {
        match block_offset(ir, function, ir.block_label(block)) {
            Some(offset) => _ = successors.entry(offset).or_insert(successor),
            None => has_new_block = true,
        }
    }
    Ok(Action::new(move |step| {
        let address = step.decide(step.operand(0)[0], "the address of an `indirectbr`")?;
        match successors.get(&address.wrapping_sub(step.address_of(function)?.bits)) {
            Some(&successor) => Ok(Flow::Jump(successor)),
            None if has_new_block => Err(Stop::unsupported("the address of a new block")),
            None => Err(Stop::undefined("an `indirectbr` goes to none of its blocks")),
        }
    }))
}

/// What is promised of the value that the `ret` `op` returns.
pub(crate) fn on_return(ir: &Ir, op: Op) -> Result<Promises, Stop> {
    let function = function_around(ir, op)?;
    if function.function_attrs(ir).has(ir, "noreturn") {
        return Err(Stop::undefined("a `noreturn` function returns"));
    }
    Ok(Promises::of_attributes(ir, function.signature(ir).result, &[function.result_attrs(ir)]))
}

pub(crate) fn leave(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let promises = on_return(ir, op)?;
    Ok(Action::new(move |step| {
        let mut value = Words::from_slice(step.operands(0..));
        promises.apply(step, &mut value, "the returned value")?;
        step.pass(&value);
        Ok(Flow::Return)
    }))
}

pub(crate) struct Parameter {
    pub(crate) role: String,
    pub(crate) promises: Promises,
    /// The size and the alignment of a `byval` copy.
    pub(crate) copied: Option<(u64, u64)>,
    is_unaliased: bool,
    is_unwritten: bool,
    is_dead_on_return: bool,
}

impl Parameter {
    pub(crate) fn of(ir: &Ir, function: FuncOp, index: usize) -> Result<Self, Stop> {
        let (set, layout) = (function.param_attrs(ir, index), DataLayout::of(ir));
        let mut promises =
            Promises::of_attributes(ir, ir.type_of(function.params(ir)[index]), &[set]);
        let mut copied = None;
        if let Some(ty) = set.get(ir, "byval").and_then(|params| params.first()?.as_type()) {
            let (size, align) = layout
                .size(ir, ty)
                .zip(layout.align(ir, ty))
                .ok_or_else(|| unsupported_type(ty))?;
            copied = Some((size, align.max(std::mem::take(&mut promises.align))));
        }
        Ok(Self {
            role: format!("argument {}", index + 1),
            promises,
            copied,
            is_unaliased: set.has(ir, "noalias"),
            is_unwritten: set.has(ir, "readonly") || set.has(ir, "readnone"),
            is_dead_on_return: set.has(ir, "dead_on_return"),
        })
    }

    fn receive(&self, step: &mut Step<'_>, value: &mut [Word]) -> Result<(), Stop> {
        self.promises.apply(step, value, &self.role)?;
        if let Some((size, align)) = self.copied {
            let copy = step.allocate(Storage::Stack, size, align, false)?;
            access::copy(step, (copy, 1), (value[0], 1), size)?;
            value[0] = copy;
        }
        if self.is_unaliased {
            step.trust_no_aliasing();
        }
        if self.is_unwritten && value[0].object.storage() == Storage::Input {
            step.trust_unchanged(value[0].object);
        }
        if self.is_dead_on_return {
            step.doubt("`dead_on_return` is not modelled");
        }
        Ok(())
    }
}

pub(crate) fn enter(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let function: FuncOp = ir.view(op).ok_or_else(|| Stop::unsupported("this function"))?;
    let types = ir.types_of(function.params(ir));
    let ends = Site::new(ir, types, types::void())?.ends;
    let parameters = (0..ends.len()).map(|index| Parameter::of(ir, function, index));
    let parameters = parameters.collect::<Result<Vec<_>, _>>()?;
    let mut effects = Accesses::of(ir, &[function.function_attrs(ir)]).effects();
    effects.reads |= parameters.iter().any(|parameter| parameter.copied.is_some());
    Ok(Action::new(move |step| {
        if effects != Effects::ANY {
            step.promise(effects);
        }
        let (mut arguments, mut start) = (Words::from_slice(step.operands(0..)), 0);
        for (parameter, &end) in parameters.iter().zip(&ends) {
            parameter.receive(step, &mut arguments[start..end])?;
            start = end;
        }
        step.produce(&arguments)
    }))
}
