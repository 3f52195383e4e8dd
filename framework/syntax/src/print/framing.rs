//! Prints modules, aliases and resources.

use phiral_sdk::{Attr, AttrKind, Field, Op, Part, SYM_NAME};

use super::{Fields, Printer, sort_fields, whole_properties};
use crate::spelling::push_key;
use crate::vocabulary::*;

impl Printer<'_> {
    /// Prints `op` if it only frames the file.
    pub(super) fn framing(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let (name, value) = (ir.op_name(op), ir.attr(op, &VALUE));
        if let (true, Some(symbol), Some(value)) = (name == ALIAS.get(), ir.symbol_of(op), value) {
            self.put(&format!("{symbol} = "));
            self.text.field_value(value);
        } else if let (true, Some(value)) = (name == RESOURCES.get(), value) {
            self.put("\n{-#");
            self.resources(value.fields(), 1);
            self.put("#-}");
        } else {
            return false;
        }
        self.put("\n");
        true
    }

    fn resources(&mut self, entries: &[Field], indent: usize) {
        for (index, entry) in entries.iter().enumerate() {
            self.put(if index > 0 { ",\n" } else { "\n" });
            self.start_line(indent);
            push_key(self.text.out, entry.name.as_bytes());
            self.put(": ");
            if let AttrKind::Dict(inner) = entry.value.kind() {
                self.put("{");
                self.resources(inner, indent + 1);
                self.put("}");
            } else {
                self.text.attribute(entry.value);
            }
        }
        self.put("\n");
        self.start_line(indent - 1);
    }

    /// Prints what stands before the contents of a module, or after them.
    pub(super) fn module_part(&mut self, op: Op, part: Part) {
        let (ir, (properties, attributes)) = (self.ir, sort_fields(self.ir.attrs(op)));
        let whole = whole_properties(ir, op);
        let is_custom = self.custom && whole.is_none();
        self.start_line(self.indent);
        if part == Part::END {
            self.put("}");
            if !is_custom {
                self.put(")");
                self.dictionary(" ", &attributes, "");
                self.put(" : () -> ()");
            }
            self.location(ir.attr(op, &LOCATION));
        } else if is_custom {
            self.module_head(&properties, &attributes);
            self.put("{");
        } else {
            self.put("\"builtin.module\"()");
            if let Some(whole) = whole {
                self.put(" <");
                self.text.attribute(whole);
                self.put(">");
            }
            self.dictionary(" <", &properties, ">");
            self.put(" ({");
        }
        self.put("\n");
    }

    fn module_head(&mut self, properties: &[Field], attributes: &[Field]) {
        let mut fields: Fields = properties.iter().chain(attributes).copied().collect();
        self.put("module ");
        if let Some(name) = Field::find(&fields, &SYM_NAME).and_then(Attr::as_bytes) {
            fields.retain(|field| field.name != SYM_NAME.get());
            self.put("@");
            push_key(self.text.out, name);
            self.put(" ");
        }
        self.dictionary("attributes ", &fields, " ");
    }

    /// Prints `op` if it is a module that the custom syntax can express.
    pub(super) fn custom_module(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let &[body] = ir.regions(op) else { return false };
        let is_plain = ir.op_name(op) == MODULE.get()
            && ir.operands(op).len() + ir.results(op).len() + ir.block_refs(op).len() == 0
            && whole_properties(ir, op).is_none()
            && ir.entry_block(body).is_some_and(|entry| ir.arguments(entry).is_empty());
        if is_plain {
            let (properties, attributes) = sort_fields(ir.attrs(op));
            self.module_head(&properties, &attributes);
            self.region(body, true);
        }
        is_plain
    }
}
