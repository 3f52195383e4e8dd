//! The top-level items other than functions.

use phiral_sdk::{Attr, Field, Op, Symbol};

use super::Printer;
use crate::text::escape::push_metadata_name;
use crate::text::{MODULE_ID, MODULE_ID_COMMENT};
use crate::{AttributeSet, Constant, ConstantKind, Opcode, keys};

impl Printer<'_> {
    pub(super) fn item(&mut self, op: Op) {
        let fields = self.ir.attrs(op);
        match (Opcode::of(self.ir, op), self.ir.symbol_of(op)) {
            (Some(Opcode::Func), Some(symbol)) => self.function(op, symbol),
            (Some(Opcode::SourceFilename), _) => {
                self.module_id(fields);
                self.property("source_filename = ", fields);
            }
            (Some(Opcode::DataLayout), _) => self.property("target datalayout = ", fields),
            (Some(Opcode::Triple), _) => self.property("target triple = ", fields),
            (Some(Opcode::ModuleAsm), _) => self.property("module asm ", fields),
            (Some(Opcode::UseListOrder), _) => {
                self.text("uselistorder ");
                self.required(fields, &keys::VALUE, Self::typed_constant_attr);
                self.permutation(fields);
            }
            (Some(Opcode::UseListOrderBb), _) => self.block_use_list_order(fields),
            (Some(Opcode::NamedMetadata), Some(symbol)) => {
                self.is_odd |= symbol.text().is_empty();
                push_metadata_name(&mut self.out, symbol.text());
                self.required(fields, &keys::VALUE, |printer, nodes| {
                    printer.tuple(" = !{", nodes.items())
                });
            }
            (Some(opcode), Some(symbol)) => self.definition(opcode, symbol, fields),
            _ => self.is_odd = true,
        }
        self.text("\n");
    }

    fn module_id(&mut self, fields: &[Field]) {
        if let Some(name) = Field::find(fields, &MODULE_ID).and_then(Attr::as_bytes) {
            self.out.extend_from_slice(MODULE_ID_COMMENT);
            self.out.extend(name.iter().filter(|byte| !matches!(byte, b'\n' | b'\r')));
            self.text("\n");
        }
    }

    fn property(&mut self, words: &str, fields: &[Field]) {
        self.text(words);
        self.required(fields, &keys::VALUE, Self::string);
    }

    /// An item of the form `symbol = ...`.
    fn definition(&mut self, opcode: Opcode, symbol: Symbol, fields: &[Field]) {
        if opcode == Opcode::Attributes {
            self.text("attributes ");
        }
        self.symbol(symbol);
        self.text(" =");
        match opcode {
            Opcode::Metadata => {
                self.marked(fields, &keys::DISTINCT, " distinct");
                self.text(" ");
                self.required(fields, &keys::VALUE, Self::metadata);
            }
            Opcode::Global => self.variable(symbol, fields),
            Opcode::Alias | Opcode::IFunc => self.indirect_symbol(opcode, fields),
            Opcode::Type => {
                self.text(" type ");
                match Field::find(fields, &keys::VALUE) {
                    Some(body) => self.type_attr(body),
                    None => self.text("opaque"),
                }
            }
            Opcode::Comdat => {
                self.text(" comdat ");
                self.required(fields, &keys::VALUE, Self::word);
            }
            Opcode::Attributes => {
                self.text(" {");
                self.spell_attributes(
                    AttributeSet::of(Field::find(fields, &keys::FUNCTION_ATTRS)).items(),
                    true,
                );
                self.text(" }");
            }
            Opcode::Summary => {
                self.text(" ");
                self.required(fields, &keys::VALUE, Self::summary);
            }
            _ => self.is_odd = true,
        }
    }

    /// The linkage and the keywords that go with it, each after a space.
    pub(super) fn linking(&mut self, fields: &[Field]) {
        self.optional(fields, &keys::LINKAGE, [" ", ""], Self::word);
        self.marked(fields, &keys::DSO_LOCAL, " dso_local");
        self.optional(fields, &keys::VISIBILITY, [" ", ""], Self::word);
        self.optional(fields, &keys::DLL_STORAGE, [" ", ""], Self::word);
    }

    fn storage(&mut self, fields: &[Field]) {
        self.linking(fields);
        self.optional(fields, &keys::THREAD_LOCAL, [" thread_local", ""], |printer, model| {
            if model != Attr::unit() {
                printer.text("(");
                printer.word(model);
                printer.text(")");
            }
        });
        self.optional(fields, &keys::UNNAMED_ADDR, [" ", ""], Self::word);
    }

    fn variable(&mut self, symbol: Symbol, fields: &[Field]) {
        let has = |key: &phiral_sdk::StaticName| Field::find(fields, key).is_some();
        if !has(&keys::VALUE) && !has(&keys::LINKAGE) {
            self.text(" external");
        }
        self.storage(fields);
        self.optional(fields, &keys::ADDRSPACE, [" addrspace(", ")"], Self::unsigned);
        self.marked(fields, &keys::EXTERNALLY_INITIALIZED, " externally_initialized");
        self.text(if has(&keys::CONSTANT) { " constant " } else { " global " });
        match Field::find(fields, &keys::VALUE) {
            Some(value) => self.typed_constant_attr(value),
            None => self.required(fields, &keys::ELEMENT_TYPE, Self::type_attr),
        }
        self.optional(fields, &keys::SECTION, [", section ", ""], Self::string);
        self.optional(fields, &keys::PARTITION, [", partition ", ""], Self::string);
        self.optional(fields, &keys::CODE_MODEL, [", code_model ", ""], Self::string);
        for &sanitizer in Field::find(fields, &keys::SANITIZERS).map_or(&[][..], Attr::items) {
            self.text(", ");
            self.word(sanitizer);
        }
        self.comdat(", comdat", symbol, fields);
        self.optional(fields, &keys::ALIGN, [", align ", ""], Self::unsigned);
        self.global_attachments(", ", fields);
        self.optional(fields, &keys::FUNCTION_ATTRS, ["", ""], Self::attributes);
    }

    fn indirect_symbol(&mut self, opcode: Opcode, fields: &[Field]) {
        self.storage(fields);
        self.text(if opcode == Opcode::Alias { " alias " } else { " ifunc " });
        self.required(fields, &keys::ELEMENT_TYPE, Self::type_attr);
        self.text(", ");
        let Some(target) = Field::find(fields, &keys::VALUE).and_then(Constant::from_attr) else {
            return self.is_odd = true;
        };
        use Opcode::{AddrSpaceCast, BitCast, GetElementPtr, IntToPtr};
        match target.kind() {
            ConstantKind::Expression(expression)
                if matches!(
                    expression.opcode,
                    GetElementPtr | BitCast | AddrSpaceCast | IntToPtr
                ) =>
            {
                self.constant(target);
            }
            _ => self.typed_constant(target),
        }
        self.optional(fields, &keys::PARTITION, [", partition ", ""], Self::string);
        self.global_attachments(", ", fields);
    }

    /// The comdat of `owner`, whose name is left out if it is the owner's.
    pub(super) fn comdat(&mut self, keyword: &str, owner: Symbol, fields: &[Field]) {
        self.optional(fields, &keys::COMDAT, [keyword, ""], |printer, comdat| {
            match comdat.as_symbol() {
                Some(comdat) if comdat.text() == owner.text() && !owner.text().is_empty() => {}
                Some(comdat) => {
                    printer.text("(");
                    printer.symbol(comdat);
                    printer.text(")");
                }
                None => printer.is_odd = true,
            }
        });
    }

    fn block_use_list_order(&mut self, fields: &[Field]) {
        let address = Field::find(fields, &keys::VALUE).and_then(Constant::from_attr);
        let Some(ConstantKind::BlockAddress(function, label)) = address.map(Constant::kind) else {
            return self.is_odd = true;
        };
        self.text("uselistorder_bb ");
        self.symbol(function);
        self.text(", %");
        super::names::push_label(&mut self.out, label);
        self.permutation(fields);
    }

    pub(super) fn permutation(&mut self, fields: &[Field]) {
        self.text(", ");
        self.required(fields, &keys::INDICES, |printer, indices| {
            printer.braced(false, indices.items().iter().copied(), Self::unsigned);
        });
    }
}
