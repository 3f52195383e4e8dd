//! Putting a counterexample into words.

use phiral_sdk::semantics::arithmetic::{Float, FloatFormat, Lane};
use phiral_sdk::semantics::{Conduct, Scalar, ScalarKind, Word, scalars_of};
use phiral_sdk::{Label, Value};

use crate::Counterexample;
use crate::refine::Difference;
use crate::run::{Call, Run, Shown, is_local};
use crate::smt::Model;

struct Report<'a, 't> {
    model: &'a Model,
    run: &'a Run<'a, 't>,
}

pub(crate) fn counterexample<'t>(
    model: &Model,
    runs: [&Run<'_, 't>; 2],
    arguments: &[Lane<'t>],
    differences: &[Difference<'t>],
) -> Counterexample {
    let [source, target] = runs.map(|run| Report { model, run });
    let found = differences.iter().find(|difference| model.holds(difference.condition));
    let mut difference = found.map(|it| it.text.clone()).unwrap_or_default();
    if let Some((place, bytes)) = found.and_then(|it| it.byte) {
        let [before, after] = bytes.map(|byte| source.scalar(Scalar::integer(8), byte));
        difference += &format!(": the byte at {} is {after}, not {before}", target.pointer(place));
    }
    let (ir, mut rest) = (runs[0].ir, arguments);
    let parameters =
        ir.entry_block(ir.body(runs[0].function)).map_or(&[][..], |it| ir.arguments(it));
    let line = |(position, &parameter): (usize, &Value)| {
        let lanes = rest.split_off(..source.scalars(parameter).len()).unwrap_or_default();
        source.named(parameter, &format!("argument {}", position + 1), lanes)
    };
    let words = |lane: &Lane<'t>| {
        let (bits, is_poison) = (model.value(lane.bits), model.holds(lane.poison));
        let word = move |at| if is_poison { Word::POISON } else { Word::new(bits.digit(at)) };
        (0..lane.bits.width().div_ceil(64) as usize).map(word)
    };
    let has_pointers = arguments.iter().any(|lane| !lane.object.is(0));
    Counterexample {
        difference,
        input: parameters.iter().enumerate().map(line).collect(),
        before: source.lines(),
        after: target.lines(),
        arguments: (!has_pointers).then(|| arguments.iter().flat_map(words).collect()),
    }
}

impl<'t> Report<'_, 't> {
    fn lines(&self) -> Vec<String> {
        let (ir, mut lines) = (self.run.ir, Vec::new());
        for (_, shown) in self.run.shown.iter().filter(|shown| self.model.holds(shown.0)) {
            lines.push(match shown {
                Shown::Value(value, lanes) => {
                    let op = ir.defining_op(*value).map(|op| format!("`{}`", ir.op_name(op)));
                    self.named(*value, op.as_deref().unwrap_or("an argument"), lanes)
                }
                Shown::Call(call) => self.call(&self.run.calls[*call]),
                Shown::Undefined(op, cause) => {
                    lines.push(format!("undefined behaviour: {cause}, at `{}`", ir.op_name(*op)));
                    return lines;
                }
            });
        }
        let returned = self.run.returns.iter().find(|way| self.model.holds(way.0));
        lines.extend(returned.map(|(_, lanes)| match self.result_scalars(lanes) {
            _ if lanes.is_empty() => "returns".to_owned(),
            scalars => format!("returns {}", self.value(&scalars, lanes)),
        }));
        lines
    }

    /// Those of what the function's last ops pass on, if they fit `lanes`.
    fn result_scalars(&self, lanes: &[Lane<'t>]) -> Vec<Scalar> {
        let (ir, function) = (self.run.ir, self.run.function);
        let ends = ir.blocks(ir.body(function)).filter_map(|block| ir.last_op(block));
        let mut lists = ends.filter(|&op| ir.block_refs(op).is_empty()).map(|op| {
            Vec::from_iter(ir.operands(op).iter().flat_map(|&operand| self.scalars(operand)))
        });
        lists.find(|scalars| scalars.len() == lanes.len()).unwrap_or_else(|| guessed(lanes))
    }

    fn call(&self, call: &Call<'t>) -> String {
        let scalars = guessed(&call.arguments);
        let arguments =
            scalars.iter().zip(&call.arguments).map(|(&it, &lane)| self.scalar(it, lane));
        let deeds = [
            (Conduct::DIVERGES, ", which does not return"),
            (Conduct::UNWINDS, ", which throws"),
            (Conduct::WRITES_ARGUMENTS | Conduct::WRITES_OTHER, ", which writes memory"),
        ];
        let deed = deeds.into_iter().find(|deed| self.model.holds(call.does(deed.0)));
        let arguments = Vec::from_iter(arguments).join(", ");
        format!("calls {}({arguments}){}", call.name, deed.map_or("", |deed| deed.1))
    }

    fn scalars(&self, value: Value) -> Vec<Scalar> {
        scalars_of(self.run.ir, self.run.function, self.run.ir.type_of(value)).unwrap_or_default()
    }

    fn named(&self, value: Value, otherwise: &str, lanes: &[Lane<'t>]) -> String {
        let ir = self.run.ir;
        let name = match ir.label(value) {
            Label::None => otherwise.to_owned(),
            label => format!("%{label}"),
        };
        let ty = ir.describe_type(ir.type_of(value));
        format!("{name} = {ty} {}", self.value(&self.scalars(value), lanes))
    }

    fn value(&self, scalars: &[Scalar], lanes: &[Lane<'t>]) -> String {
        let parts: Vec<_> =
            scalars.iter().zip(lanes).map(|(&it, &lane)| self.scalar(it, lane)).collect();
        if let [only] = &parts[..] { only.clone() } else { format!("<{}>", parts.join(", ")) }
    }

    fn scalar(&self, scalar: Scalar, lane: Lane<'t>) -> String {
        let bits = self.model.value(lane.bits);
        let formats = [FloatFormat::Single, FloatFormat::Double, FloatFormat::X87];
        let format = formats.into_iter().find(|format| format.width() == scalar.bits);
        let text = match (scalar.kind, format) {
            _ if self.model.holds(lane.poison) => return "poison".to_owned(),
            (ScalarKind::Pointer, _) => self.pointer(lane),
            (ScalarKind::Float, Some(format)) => {
                Float::from_bits(format, bits.to_u128().unwrap_or(0)).to_string()
            }
            (ScalarKind::Float, None) => format!("{:#x}", bits.to_big(false)),
            _ if scalar.bits == 1 => (!bits.is_zero()).to_string(),
            _ => bits.to_string(),
        };
        if self.run.world.has_undef(lane.bits) { format!("{text} (from undef)") } else { text }
    }

    fn pointer(&self, pointer: Lane<'t>) -> String {
        let (address, object) = (self.model.value(pointer.bits), self.model.value(pointer.object));
        let bounds = self.run.place(pointer.object);
        let [base, size] = [bounds.base, bounds.size]
            .map(|it| self.model.value(it).resize(address.width(), false));
        let global =
            self.run.globals.iter().find(|it| it.0.as_constant().as_ref() == Some(&object));
        let name = match global {
            _ if address.is_zero() => return "null".to_owned(),
            _ if base.is_zero() => return format!("{:#x}", address.to_big(false)),
            Some(global) => global.1.to_string(),
            None if self.model.holds(is_local(pointer.object)) => "a stack object".to_owned(),
            None => format!("the {size} bytes at {:#x}", base.to_big(false)),
        };
        match &address - &base {
            offset if offset.is_zero() => name,
            offset => format!("offset {offset} of {name}"),
        }
    }
}

/// Scalars for lanes whose types are not at hand.
fn guessed(lanes: &[Lane<'_>]) -> Vec<Scalar> {
    let kind =
        |lane: &Lane<'_>| if lane.object.is(0) { ScalarKind::Integer } else { ScalarKind::Pointer };
    lanes
        .iter()
        .map(|lane| Scalar { kind: kind(lane), ..Scalar::integer(lane.bits.width()) })
        .collect()
}
