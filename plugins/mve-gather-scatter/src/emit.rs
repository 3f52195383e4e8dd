//! Replaces a generic access by the intrinsic of its form.

use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Label, Op, Rewriter, Type, Value};

use crate::access::{Access, Direction};
use crate::form::Form;
use crate::lanes;
use crate::leftovers::Leftovers;

pub(crate) fn replace(ir: &mut Ir, access: &Access, form: Form, leftovers: &mut Leftovers) {
    let operands = ir.operands(access.call).to_vec();
    match access.direction {
        Direction::Gather { pass_through } => gather(ir, access, form, pass_through, leftovers),
        Direction::Scatter { data } => scatter(ir, access, form, data),
    }
    operands.into_iter().for_each(|operand| leftovers.add(operand));
}

/// An intrinsic's name and arguments, as they are put together.
struct Intrinsic {
    name: String,
    /// The types that the name ends in.
    overloads: Vec<Type>,
    arguments: Vec<Value>,
}

impl Intrinsic {
    /// Starts with the operands that give the addresses.
    fn new(ir: &mut Ir, family: &str, form: Form) -> Self {
        let (mode, arguments) = match form {
            Form::Offsets { base, offsets, .. } => ("offset", vec![base, offsets]),
            Form::Addresses { addresses, immediate } => {
                ("base", vec![addresses, ir.int(types::i32(), immediate)])
            }
            Form::WriteBack { phi, immediate, .. } => {
                ("base.wb", vec![ir.result(phi), ir.int(types::i32(), immediate)])
            }
        };
        let overloaded = if matches!(form, Form::Offsets { .. }) { 2 } else { 1 };
        let overloads = arguments[..overloaded].iter().map(|&value| ir.type_of(value)).collect();
        Self { name: format!("llvm.arm.mve.{family}.{mode}"), overloads, arguments }
    }

    fn push_numbers(&mut self, ir: &mut Ir, numbers: &[u32]) {
        self.arguments.extend(numbers.iter().map(|&number| ir.int(types::i32(), number)));
    }

    fn call(mut self, rw: &mut Rewriter<'_>, access: &Access, result: Type) -> Op {
        if is_predicated(rw, access) {
            self.name.push_str(".predicated");
            self.overloads.push(rw.type_of(access.mask));
            self.arguments.push(access.mask);
        }
        let suffixes = self.overloads.into_iter().map(types::mangle);
        let name = suffixes.fold(self.name, |name, suffix| name + "." + &suffix);
        rw.call_intrinsic(&name, result, &self.arguments)
    }
}

fn is_predicated(ir: &Ir, access: &Access) -> bool {
    ir.uint_of(access.mask) != Some(1)
}

fn gather(ir: &mut Ir, access: &Access, form: Form, pass_through: Value, dead: &mut Leftovers) {
    let (old, register) = (ir.result(access.call), access.register_type());
    // The load extends for free, in the way that a reader of the narrow lanes wants.
    let widens = |&user: &Op| {
        matches!(ir.opcode(user), Some(Opcode::SExt | Opcode::ZExt))
            && ir.type_of(ir.result(user)) == register
    };
    let mut extensions: Vec<Op> = ir.users(old).filter(widens).collect();
    let signed = extensions.iter().any(|&user| ir.opcode(user) == Some(Opcode::SExt));
    let extension = if signed { Opcode::SExt } else { Opcode::ZExt };
    extensions.retain(|&user| ir.opcode(user) == Some(extension));

    let rw = &mut ir.before(access.call);
    let mut loaded = load(rw, access, form, signed);
    // MVE zeroes the lanes that are off.
    let zero_will_do = |lanes: Constant| lanes.is_zero() || lanes.is_undef_or_poison();
    if is_predicated(rw, access) && !rw.constant_of(pass_through).is_some_and(zero_will_do) {
        let otherwise = lanes::resize(rw, pass_through, access.lane_bits(), extension);
        loaded = rw.select(access.mask, loaded, otherwise);
    }
    let narrow = if register == access.ty { loaded } else { rw.trunc(loaded, access.ty) };
    for user in extensions {
        hand_over(ir, ir.result(user), loaded);
        dead.add(ir.result(user));
    }
    hand_over(ir, old, narrow);
    ir.erase(access.call);
    dead.add(narrow);
}

/// Makes `new` take the uses of `old`, and its name.
fn hand_over(ir: &mut Ir, old: Value, new: Value) {
    ir.name_after(new, old, "");
    ir.set_label(old, Label::None);
    ir.replace_uses(old, new);
}

fn load(rw: &mut Rewriter<'_>, access: &Access, form: Form, signed: bool) -> Value {
    let register = access.register_type();
    let mut intrinsic = Intrinsic::new(rw, "vldr.gather", form);
    intrinsic.overloads.insert(0, register);
    if let Form::Offsets { shift, .. } = form {
        intrinsic.push_numbers(rw, &[access.element_bits(), shift, u32::from(!signed)]);
    }
    let Form::WriteBack { phi, latch, .. } = form else {
        let call = intrinsic.call(rw, access, register);
        return rw.result(call);
    };
    let both = types::structure(&[register, rw.type_of(rw.result(phi))], false);
    let call = intrinsic.call(rw, access, both);
    let both = rw.result(call);
    let (loaded, stepped) = (rw.extract_value(both, 0), rw.extract_value(both, 1));
    close_cursor(rw, phi, stepped, latch);
    loaded
}

fn scatter(ir: &mut Ir, access: &Access, form: Form, data: Value) {
    let (rw, register) = (&mut ir.before(access.call), access.register_type());
    // The store truncates for free.
    let source = lanes::cast_source(rw, data, Opcode::Trunc).filter(|_| register != access.ty);
    let data = match source {
        Some(source) if rw.type_of(source) == register => source,
        _ => lanes::resize(rw, data, access.lane_bits(), Opcode::ZExt),
    };
    let mut intrinsic = Intrinsic::new(rw, "vstr.scatter", form);
    intrinsic.overloads.push(register);
    intrinsic.arguments.push(data);
    if let Form::Offsets { shift, .. } = form {
        intrinsic.push_numbers(rw, &[access.element_bits(), shift]);
    }
    if let Form::WriteBack { phi, latch, .. } = form {
        let addresses = rw.type_of(rw.result(phi));
        let call = intrinsic.call(rw, access, addresses);
        let stepped = rw.result(call);
        close_cursor(rw, phi, stepped, latch);
    } else {
        intrinsic.call(rw, access, types::void());
    }
    ir.erase(access.call);
}

fn close_cursor(ir: &mut Ir, phi: Op, stepped: Value, latch: phiral_sdk::Block) {
    ir.add_incoming(phi, stepped, latch);
    ir.name_after(stepped, ir.result(phi), ".next");
}
