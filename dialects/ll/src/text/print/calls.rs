//! Calls and debug records.

use phiral_sdk::{Attr, Field, Op, OpView, Value};

use super::Printer;
use super::instructions::CONTINUATION;
use crate::{CallOp, DataLayout, Opcode, TypeExt, keys, types};

impl Printer<'_> {
    /// What follows the keyword and the flags of a `call`, an `invoke` or a `callbr`.
    #[inline(never)]
    pub(super) fn call(&mut self, op: Op, opcode: Opcode) {
        let (ir, fields) = (self.ir, self.ir.attrs(op));
        let ty = Field::find(fields, &keys::FUNCTION_TYPE).and_then(Attr::as_type);
        let parts =
            (CallOp::of(ir, op), ir.operands(op).first(), ty, ty.and_then(TypeExt::signature));
        let (Some(call), Some(&callee), Some(ty), Some(signature)) = parts else {
            return self.is_odd = true;
        };
        self.convention_and_result(fields);
        if opcode != Opcode::CallBr {
            self.callee_space(callee);
        }
        self.text(" ");
        self.ty(if signature.variadic { ty } else { signature.result });
        self.text(" ");
        self.value(callee);
        self.text("(");
        let sets = Field::find(fields, &keys::PARAM_ATTRS).map_or(&[][..], Attr::items);
        let arguments = call.arguments(ir);
        self.list(arguments.iter().enumerate(), |printer, (index, &argument)| {
            let metadata = types::metadata();
            if signature.params.get(index) == Some(metadata) && ir.type_of(argument) != metadata {
                printer.text("metadata ");
            }
            printer.type_of(argument);
            printer.param_attributes(sets, index);
            printer.text(" ");
            printer.value(argument);
        });
        self.marked(
            fields,
            &keys::FORWARDS_VARARGS,
            if arguments.is_empty() { "..." } else { ", ..." },
        );
        self.text(")");
        self.optional(fields, &keys::FUNCTION_ATTRS, ["", ""], Self::attributes);
        self.optional(fields, &keys::BUNDLES, [" [ ", " ]"], |printer, _| printer.bundles(call));
        if let [first, rest @ ..] = ir.block_refs(op) {
            self.text(CONTINUATION);
            self.text("to ");
            self.target(*first);
            if opcode == Opcode::Invoke {
                self.text(" unwind ");
                self.list(rest.iter().copied(), Self::target);
            } else {
                self.text(" ");
                self.targets(rest);
            }
        }
    }

    pub(super) fn program_space(&mut self) -> u32 {
        *self.program_space.get_or_insert_with(|| DataLayout::of(self.ir).program_space())
    }

    fn callee_space(&mut self, callee: Value) {
        let ty = self.ir.type_of(callee);
        if ty != types::ptr() || self.program_space() != 0 {
            self.text(" ");
            self.address_space(ty.address_space().unwrap_or(0));
        }
    }

    fn bundles(&mut self, call: CallOp) {
        self.list(call.bundles(self.ir), |printer, (tag, operands)| {
            printer.string(tag.into());
            printer.text("(");
            printer.list(operands.iter().copied(), Self::typed);
            printer.text(")");
        });
    }

    #[inline(never)]
    pub(super) fn debug_record(&mut self, op: Op, opcode: Opcode) {
        let (fields, operands) = (self.ir.attrs(op), self.ir.operands(op));
        let addresses = usize::from(opcode == Opcode::DbgAssign);
        let (values, address) = operands.split_at(operands.len().saturating_sub(addresses));
        self.text("    #");
        self.text(opcode.keyword());
        self.text("(");
        match *values {
            _ if opcode == Opcode::DbgLabel => {}
            [value] if Field::find(fields, &keys::ARG_LIST).is_none() => self.described(value),
            _ => {
                self.text("!DIArgList(");
                self.list(values.iter().copied(), Self::typed);
                self.text("), ");
            }
        }
        for key in [&keys::VARIABLE, &keys::EXPRESSION, &keys::ASSIGN_ID] {
            self.optional(fields, key, ["", ", "], Self::metadata);
        }
        for &address in address {
            self.described(address);
            self.optional(fields, &keys::ADDRESS_EXPRESSION, ["", ", "], Self::metadata);
        }
        self.required(fields, &keys::DBG, Self::metadata);
        self.text(")\n");
    }

    /// A value of a debug record, and the comma after it.
    #[inline]
    fn described(&mut self, value: Value) {
        if self.ir.type_of(value) == types::metadata() {
            self.value(value)
        } else {
            self.typed(value)
        }
        self.text(", ");
    }
}
