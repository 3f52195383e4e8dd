//! Keeping a variable visible to the debugger once its slot is gone: records of its address
//! become `#dbg_value` records, one at each store and each phi.

use phiral_ll::Metadata;
use phiral_ll::prelude::*;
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
    let fills = record.is_filled_by(ir, ty);
    let plain = Description { variable, expression, location, known: fills, assigned: false };
    let deref = name!("DW_OP_deref").as_attr();
    let description = match record.opcode(ir) {
        Opcode::DbgDeclare => {
            Description { known: steps == [deref] || fills && starts_at_slot(steps), ..plain }
        }
        Opcode::DbgValue => {
            let rest = steps.strip_prefix(&[deref])?;
            let known = fills || !starts_at_slot(rest);
            Description { expression: Metadata::expression(rest), known, ..plain }
        }
        Opcode::DbgAssign if !is_slot(ir, value) => {
            ir.before(record).dbg_value(value, variable, expression, location);
            Description { known: fills && steps.is_empty(), assigned: true, ..plain }
        }
        _ => return None,
    };
    ir.erase(record.op());
    Some(description)
}

fn is_slot(ir: &Ir, value: Value) -> bool {
    ir.opcode_of(value) == Some(Opcode::Alloca)
}

/// Whether the address expression `steps` puts the variable, or a fragment, at the slot's start.
fn starts_at_slot(steps: &[Attr]) -> bool {
    match *steps {
        [step, _, _] => step == name!("DW_OP_LLVM_fragment").as_attr(),
        _ => steps.is_empty(),
    }
}
