//! Which values are not poison, given that some others are not; and where a pointer comes from.

use phiral_ll::prelude::*;
use phiral_ll_loops::LoopNest;
use phiral_sdk::{Ir, Op, Origin, Value, name};
use smallvec::SmallVec;

/// How many values one walk visits.
const VALUES: usize = 48;
/// How many ops deep a value is shown to make no poison of its own.
const DEPTH: u32 = 3;

/// The values that are not poison wherever some *witnesses* are not.
///
/// An expression says nothing about poison. So a value may stand in for another with the same
/// expression only if it is defined wherever that one is.
#[derive(Clone, Default, Debug)]
pub struct Defined {
    values: SmallVec<[Value; 16]>,
}

impl Defined {
    /// What follows from `witnesses` not being poison.
    pub fn by(ir: &Ir, nest: &LoopNest, witnesses: &[Value]) -> Self {
        let start_of = |phi: Op| match *ir.operands(phi) {
            [only] => Some(only),
            // A counter that feeds itself stays poison once it is.
            _ => nest.carried_values(ir, phi).and_then(|(_, start, next)| {
                let feeding = Self::spread(ir, &[next], |_| None);
                feeding.values.contains(&ir.result(phi)).then_some(start)
            }),
        };
        Self::spread(ir, witnesses, start_of)
    }

    fn spread(ir: &Ir, witnesses: &[Value], through_phi: impl Fn(Op) -> Option<Value>) -> Self {
        let mut defined = Self::default();
        defined.extend(ir, witnesses);
        for next in 0..VALUES {
            let Some(&value) = defined.values.get(next) else { break };
            match ir.defining_op(value) {
                Some(op) if ir.is_phi(op) => defined.extend(ir, through_phi(op).as_slice()),
                Some(op) => defined.extend(ir, poisoning_operands(ir, op)),
                None => {}
            }
        }
        defined
    }

    fn extend(&mut self, ir: &Ir, values: &[Value]) {
        for &value in values.iter().take(VALUES) {
            let is_number = ir.as_constant(value).is_some_and(|content| content.as_int().is_some());
            if !is_number && !self.values.contains(&value) {
                self.values.push(value);
            }
        }
    }

    /// The witnesses, and the values whose poison would reach one.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// Whether `value` is among those, or cannot be poison unless one of them is.
    pub fn contains(&self, ir: &Ir, value: Value) -> bool {
        self.contains_within(ir, value, DEPTH)
    }

    fn contains_within(&self, ir: &Ir, value: Value, depth: u32) -> bool {
        self.values.contains(&value)
            || is_never_poison(ir, value)
            || depth > 0
                && ir.defining_op(value).is_some_and(|op| {
                    Self::only_passes_on_poison(ir, op)
                        && ir.flags(op).is_empty()
                        && ir.operands(op).iter().all(|&it| self.contains_within(ir, it, depth - 1))
                })
    }

    /// Whether the result of `op`, without its flags, is poison only if an operand is.
    pub fn only_passes_on_poison(ir: &Ir, op: Op) -> bool {
        use Opcode::*;
        match ir.opcode(op) {
            Some(Shl | LShr | AShr) => {
                let width = ir.type_of(ir.result(op)).int_width().map(u64::from);
                ir.uint_of(ir.operand(op, 1)).is_some_and(|shift| Some(shift) < width)
            }
            Some(Trunc | SExt | ZExt | PtrToInt | BitCast | GetElementPtr | ICmp | Select) => true,
            opcode => opcode.is_some_and(Opcode::is_int_binary),
        }
    }
}

/// The operands whose poison is sure to reach the result.
fn poisoning_operands(ir: &Ir, op: Op) -> &[Value] {
    match ir.opcode(op) {
        Some(Opcode::Select) => &ir.operands(op)[..1],
        Some(Opcode::GetElementPtr | Opcode::ICmp) => ir.operands(op),
        Some(opcode) if opcode.is_int_binary() || opcode.is_cast() => ir.operands(op),
        Some(Opcode::Call) => arithmetic_arguments(ir, ir.result(op)),
        Some(Opcode::ExtractValue) => arithmetic_arguments(ir, ir.operand(op, 0)),
        _ => &[],
    }
}

fn arithmetic_arguments(ir: &Ir, result: Value) -> &[Value] {
    let is_arithmetic = |name: &str| {
        matches!(name, "umin" | "umax" | "smin" | "smax" | "usub.sat")
            || name.ends_with(".with.overflow")
    };
    let call =
        ir.producer::<CallOp>(result).filter(|it| it.intrinsic_base(ir).is_some_and(is_arithmetic));
    call.map_or(&[], |call| call.arguments(ir))
}

fn is_never_poison(ir: &Ir, value: Value) -> bool {
    match ir.origin(value) {
        Origin::Constant(_) => matches!(
            ir.constant_of(value).map(Constant::kind),
            Some(ConstantKind::Int(_) | ConstantKind::Null | ConstantKind::Global(_))
        ),
        Origin::Argument(block) => {
            let index = ir.arguments(block).iter().position(|&argument| argument == value);
            let function = ir.region_of(block).and_then(|body| ir.view::<FuncOp>(ir.owner(body)?));
            function
                .zip(index)
                .is_some_and(|(it, at)| it.param_attrs(ir, at).has(ir, name!("noundef")))
        }
        Origin::Result(op) => match ir.opcode(op) {
            Some(Opcode::Freeze | Opcode::Alloca) => true,
            Some(Opcode::Load) => ir.attr(op, name!("!noundef")).is_some(),
            _ => ir
                .view::<CallOp>(op)
                .is_some_and(|it| it.result_attrs(ir).has(ir, name!("noundef"))),
        },
        _ => false,
    }
}

/// The one pointer that `pointer` is derived from, through `getelementptr`s and phis, looking no
/// further than those that `is_far_enough` accepts.
///
/// Pointers with equal addresses may stand in for each other only if they share one.
pub fn provenance(ir: &Ir, pointer: Value, is_far_enough: impl Fn(Value) -> bool) -> Option<Value> {
    let (mut seen, mut next, mut found) = (SmallVec::<[Value; 8]>::from_slice(&[pointer]), 0, None);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let op = ir.defining_op(value).filter(|_| !is_far_enough(value));
        let sources = match op.map(|op| (ir.opcode(op), ir.operands(op))) {
            Some((Some(Opcode::GetElementPtr | Opcode::BitCast), operands)) => &operands[..1],
            Some((Some(Opcode::Phi), operands)) => operands,
            _ if found.replace(value).is_some() => return None,
            _ => &[],
        };
        if seen.len() + sources.len() > VALUES {
            return None;
        }
        for &source in sources {
            if !seen.contains(&source) {
                seen.push(source);
            }
        }
    }
    found
}
