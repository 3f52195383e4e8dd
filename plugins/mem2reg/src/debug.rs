//! Keeping a variable visible to the debugger once its slot is gone: records of its address
//! become `#dbg_value` records, one at each store and each phi.

use phiral_ll::prelude::*;
use phiral_ll::{DataLayout, Metadata};
use phiral_sdk::{Attr, InsertPoint, Ir, Op, OpView, Type, Value, name};

/// The source variables that live in one slot.
pub(crate) struct Descriptions(Vec<Description>);

#[derive(Clone, Copy, PartialEq)]
struct Description {
    variable: Attr,
    expression: Attr,
    location: Attr,
    /// Whether the slot's value tells the variable's. If not, the variable shows as unavailable.
    known: bool,
    /// Whether the stores have records of their own.
    assigned: bool,
}

impl Descriptions {
    /// Erases those of `records` that place a variable in a slot of type `ty`.
    pub(crate) fn take(ir: &mut Ir, records: &[DebugRecordOp], ty: Type) -> Self {
        let mut found: Vec<Description> = Vec::new();
        for &record in records {
            if !ir.is_erased(record.op())
                && let Some(description) = take_record(ir, record, ty)
                && !found.contains(&description)
            {
                found.push(description);
            }
        }
        Self(found)
    }

    pub(crate) fn describe_store(&self, ir: &mut Ir, store: Op) {
        for description in self.0.iter().filter(|description| !description.assigned) {
            description.write(ir, InsertPoint::Before(store), ir.operand(store, 0));
        }
    }

    pub(crate) fn describe_phi(&self, ir: &mut Ir, phi: Op) {
        for description in &self.0 {
            if let Some(point) = ir.block_of(phi).and_then(|b| phiral_ll::first_free_point(ir, b)) {
                description.write(ir, point, ir.result(phi));
            }
        }
    }
}

impl Description {
    fn write(&self, ir: &mut Ir, point: InsertPoint, value: Value) {
        let ty = ir.type_of(value);
        let value = if self.known { value } else { ir.poison(ty) };
        ir.at(point).dbg_value(value, self.variable, self.expression, self.location);
    }
}

fn take_record(ir: &mut Ir, record: DebugRecordOp, ty: Type) -> Option<Description> {
    let (&[value], None) = (record.values(ir), ir.attr(record.op(), &keys::ARG_LIST)) else {
        return None;
    };
    let (variable, expression) = (record.variable(ir), record.expression(ir)?);
    let Metadata::Expression(steps) = Metadata::resolved(ir, expression) else { return None };
    let location = ir.attr(record.op(), &keys::DBG)?;
    let plain = Description { variable, expression, location, known: true, assigned: false };
    let deref = name!("DW_OP_deref").as_attr();
    let description = match record.opcode(ir) {
        Opcode::DbgDeclare => {
            Description { known: steps == [deref] || fills_variable(ir, steps, ty), ..plain }
        }
        Opcode::DbgValue => {
            Description { expression: Metadata::expression(steps.strip_prefix(&[deref])?), ..plain }
        }
        Opcode::DbgAssign if !is_slot(ir, value) => {
            ir.before(record).dbg_value(value, variable, expression, location);
            Description { known: steps.is_empty(), assigned: true, ..plain }
        }
        _ => return None,
    };
    ir.erase(record.op());
    Some(description)
}

fn is_slot(ir: &Ir, value: Value) -> bool {
    ir.opcode_of(value) == Some(Opcode::Alloca)
}

/// Whether the address expression `steps` puts the variable, or its fragment, within one `ty`.
fn fills_variable(ir: &Ir, steps: &[Attr], ty: Type) -> bool {
    match *steps {
        [] => true,
        [step, _, bits] if step == name!("DW_OP_LLVM_fragment").as_attr() => {
            let (bytes, bits) = (DataLayout::of(ir).size(ir, ty), bits.as_int());
            bytes.zip(bits).is_some_and(|(bytes, bits)| (bits as u64).div_ceil(8) <= bytes)
        }
        _ => false,
    }
}
