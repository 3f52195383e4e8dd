//! Entering a function, branching in it, and leaving it.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Action, Effects, Flow, Step, Stop, Storage, Word};
use phiral_sdk::{Ir, Label, Op, Symbol};
use rustc_hash::FxHashMap;

use crate::access;
use crate::compute::{Site, Words, number};
use crate::effects::Accesses;
use crate::promises::Promises;
use crate::shape::unsupported_type;

pub(crate) fn prepare(ir: &Ir, op: Op, opcode: Opcode) -> Result<Action, Stop> {
    Ok(match opcode {
        Opcode::Br if ir.operands(op).is_empty() => Action::new(|_| Ok(Flow::Jump(0))),
        Opcode::Br => Action::new(|step| {
            let condition = step.decide(step.operand(0)[0], "the branch condition")?;
            Ok(Flow::Jump((condition == 0).into()))
        }),
        Opcode::Switch => switch(ir, op),
        Opcode::IndirectBr => indirect_branch(ir, op)?,
        Opcode::Ret => leave(ir, op)?,
        _ => return Err(Stop::undefined("`unreachable` is reached")),
    })
}

fn function_around(ir: &Ir, op: Op) -> Result<FuncOp, Stop> {
    let function = ir.parent_op(op).and_then(|parent| ir.view(parent));
    function.ok_or_else(|| Stop::unsupported("this op outside an `ll.func`"))
}

fn switch(ir: &Ir, op: Op) -> Action {
    let cases = ir.operands(op).len() - 1;
    let low_bits =
        (1..).zip(&ir.operands(op)[1..]).map(|(case, &value)| Some((ir.uint_of(value)?, case)));
    let table: Option<FxHashMap<u64, u32>> = low_bits.collect();
    Action::new(move |step| {
        let condition = step.operand(0);
        for &word in condition {
            step.decide(word, "the switch condition")?;
        }
        let case = match (&table, condition) {
            (Some(table), [word]) => table.get(&word.bits).copied(),
            _ => (1..=cases)
                .find(|&case| number(step.operand(case)) == number(condition))
                .map(|case| case as u32),
        };
        Ok(Flow::Jump(case.unwrap_or(0)))
    })
}

/// How far the address of a block lies from its function's. It is counted in the function as it
/// was read, so that it is the same before and after a pass.
pub(crate) fn block_offset(ir: &Ir, function: Symbol, label: Label<'_>) -> Option<u64> {
    let definition = ir.definition(function)?;
    let mut blocks = definition.blocks(definition.body(definition.op()));
    Some(blocks.position(|block| definition.block_label(block) == label)? as u64)
}

fn indirect_branch(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let function = function_around(ir, op)?.symbol(ir);
    let offset = |&block| block_offset(ir, function, ir.block_label(block));
    let offsets: Vec<_> = ir.block_refs(op).iter().map(offset).collect();
    Ok(Action::new(move |step| {
        let address = step.decide(step.operand(0)[0], "the address of an `indirectbr`")?;
        let offset = address.wrapping_sub(step.address_of(function)?.bits);
        match offsets.iter().position(|&known| known == Some(offset)) {
            Some(successor) => Ok(Flow::Jump(successor as u32)),
            None if offsets.contains(&None) => Err(Stop::unsupported("the address of a new block")),
            None => Err(Stop::undefined("an `indirectbr` goes to none of its blocks")),
        }
    }))
}

fn leave(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let function = function_around(ir, op)?;
    if function.function_attrs(ir).has(ir, "noreturn") {
        return Err(Stop::undefined("a `noreturn` function returns"));
    }
    let promises =
        Promises::of_attributes(ir, function.signature(ir).result, &[function.result_attrs(ir)]);
    Ok(Action::new(move |step| {
        let mut value = Words::from_slice(step.operands(0..));
        promises.apply(step, &mut value, "the returned value")?;
        step.pass(&value);
        Ok(Flow::Return)
    }))
}

struct Parameter {
    role: String,
    promises: Promises,
    /// The size and the alignment of a `byval` copy.
    copied: Option<(u64, u64)>,
    is_unaliased: bool,
    is_unwritten: bool,
    is_dead_on_return: bool,
}

impl Parameter {
    fn of(ir: &Ir, function: FuncOp, index: usize) -> Result<Self, Stop> {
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
    let types = function.params(ir).iter().map(|&value| ir.type_of(value)).collect();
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
