//! Functions: their headers, and the blocks of their bodies.

use phiral_sdk::{Attr, Block, Field, Label, Op, Region, Symbol, Value};

use super::Printer;
use super::layouts::Layouts;
use super::spellings::push_prefix_within;
use crate::form::DENSELY_NUMBERED;
use crate::text::COMMENT_COLUMN;
use crate::{Attribute, AttributeSet, Opcode, TypeExt, keys};

impl Printer<'_> {
    pub(super) fn function(&mut self, op: Op, symbol: Symbol) {
        let (ir, fields) = (self.ir, self.ir.attrs(op));
        self.attribute_comment(fields);
        let body = ir.regions(op).first().copied();
        let Some((body, entry)) = body.zip(body.and_then(|body| ir.entry_block(body))) else {
            self.text("declare");
            self.global_attachments(" ", fields);
            return self.header(symbol, fields, &[]);
        };
        let keeps_labels = ir.form(op) == Some(DENSELY_NUMBERED);
        self.copied_source = ir.source_text().filter(|_| keeps_labels && self.uses_forms());
        if self.copied_source.is_none() {
            self.name_locals(body);
        }
        self.text("define");
        self.header(symbol, fields, ir.arguments(entry));
        self.global_attachments(" ", fields);
        self.text(" {\n");
        self.report_oddity(op);
        if let Label::Text(_) = ir.block_label(entry) {
            self.label(entry);
            self.text("\n");
        }
        Layouts::with(|layouts| self.body(layouts, op, body, entry));
        self.text("}");
    }

    /// With another space for code, the text of a call depends on its module.
    fn uses_forms(&mut self) -> bool {
        self.program_space() == 0
    }

    fn attribute_comment(&mut self, fields: &[Field]) {
        let set = AttributeSet::of(Field::find(fields, &keys::FUNCTION_ATTRS));
        let mut keywords =
            set.iter(self.ir).filter(|item| matches!(item, Attribute::Keyword(..))).peekable();
        if keywords.peek().is_some() {
            self.text("; Function Attrs:");
            self.spell_attributes(keywords, false);
            self.text("\n");
        }
    }

    fn header(&mut self, symbol: Symbol, fields: &[Field], arguments: &[Value]) {
        let ty = Field::find(fields, &keys::FUNCTION_TYPE).and_then(Attr::as_type);
        let Some(signature) = ty.and_then(TypeExt::signature) else { return self.is_odd = true };
        self.linking(fields);
        self.convention_and_result(fields);
        self.text(" ");
        self.ty(signature.result);
        self.text(" ");
        self.symbol(symbol);
        let sets = Field::find(fields, &keys::PARAM_ATTRS).map_or(&[][..], Attr::items);
        self.parameters(signature, |printer, index, ty| {
            printer.ty(ty);
            printer.param_attributes(sets, index);
            if let Some(&argument) = arguments.get(index) {
                printer.text(" ");
                printer.value(argument);
            }
        });
        self.optional(fields, &keys::UNNAMED_ADDR, [" ", ""], Self::word);
        self.optional(fields, &keys::ADDRSPACE, [" addrspace(", ")"], Self::unsigned);
        self.optional(fields, &keys::FUNCTION_ATTRS, ["", ""], Self::attributes);
        self.optional(fields, &keys::SECTION, [" section ", ""], Self::string);
        self.optional(fields, &keys::PARTITION, [" partition ", ""], Self::string);
        self.comdat(" comdat", symbol, fields);
        self.optional(fields, &keys::ALIGN, [" align ", ""], Self::unsigned);
        self.optional(fields, &keys::GC, [" gc ", ""], Self::string);
        self.optional(fields, &keys::PREFIX, [" prefix ", ""], Self::typed_constant_attr);
        self.optional(fields, &keys::PROLOGUE, [" prologue ", ""], Self::typed_constant_attr);
        self.optional(fields, &keys::PERSONALITY, [" personality ", ""], Self::typed_constant_attr);
    }

    #[inline(never)]
    fn body(&mut self, layouts: &mut Layouts, function: Op, body: Region, entry: Block) {
        let (ir, mut orders) = (self.ir, Vec::new());
        let uses_forms = self.uses_forms();
        let mut print = |printer: &mut Self, op: Op| {
            match ir.op_name(op) == Opcode::UseListOrder.name() {
                true => orders.push(op),
                false => printer.statement(op),
            }
            printer.report_oddity(op);
        };
        for block in ir.blocks(body) {
            if block != entry {
                self.block_heading(block);
                self.report_oddity(function);
            }
            if let Some(source) = self.copied_source {
                self.copy_ops(&mut layouts.indents, source, block, &mut print);
                continue;
            }
            for op in ir.ops(block) {
                match ir.form(op).filter(|_| uses_forms) {
                    Some(form) => self.by_form(layouts, op, form),
                    None => print(self, op),
                }
            }
        }
        if !orders.is_empty() {
            self.text("\n; uselistorder directives\n");
        }
        for op in orders {
            self.text("  uselistorder ");
            self.list(ir.operands(op).iter().copied(), Self::typed);
            self.list(ir.block_refs(op).iter().copied(), Self::target);
            self.permutation(ir.attrs(op));
            self.text("\n");
        }
    }

    /// An instruction or a record.
    #[inline(never)]
    pub(super) fn statement(&mut self, op: Op) {
        let parts = self.ir.parts(op);
        match Opcode::from_name(parts.name) {
            Some(opcode) if opcode.is_debug_record() => self.debug_record(op, opcode),
            Some(opcode) => self.instruction(op, opcode, parts),
            None => self.is_odd = true,
        }
    }

    #[inline(never)]
    fn block_heading(&mut self, block: Block) {
        let ir = self.ir;
        self.is_odd |= !ir.arguments(block).is_empty();
        self.text("\n");
        let start = self.out.len();
        self.label(block);
        let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - start).max(1);
        push_prefix_within::<COMMENT_COLUMN>(&mut self.out, &[b' '; COMMENT_COLUMN], padding);
        let mut predecessors = ir.predecessors(block).peekable();
        if predecessors.peek().is_some() {
            self.text("; preds = ");
            self.list(predecessors, Self::block);
        } else {
            self.text("; No predecessors!");
        }
        self.text("\n");
    }
}
