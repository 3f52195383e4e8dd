//! Instructions other than calls.

use phiral_sdk::{Attr, Block, Field, Op, OpParts, Value};

use super::Printer;
use super::fields::Survey;
use crate::{Constant, Opcode, TypeExt, TypeKind, keys};

/// How the later lines of an instruction begin.
pub(super) const CONTINUATION: &str = "\n          ";

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, op: Op, opcode: Opcode, parts: OpParts<'_>) {
        let ir = self.ir;
        let (fields, operands, result) =
            (parts.attrs, parts.operands, parts.results.first().copied());
        self.text("  ");
        if let Some(result) = result {
            self.value(result);
            self.text(" = ");
        }
        if opcode == Opcode::Call {
            self.optional(fields, &keys::TAIL, ["", " "], Self::word);
        }
        // The commonest are spelled here, where their lengths are known.
        match opcode {
            Opcode::Load => self.text("load"),
            Opcode::Store => self.text("store"),
            Opcode::GetElementPtr => self.text("getelementptr"),
            Opcode::Br => self.text("br"),
            _ => self.text(opcode.keyword()),
        }
        let survey = Survey::of(fields);
        if !survey.flags.is_empty() {
            self.flags(survey.flags);
        }
        use Opcode::*;
        match (opcode, operands, result) {
            (Load, &[pointer], Some(result)) => {
                self.access_keywords(fields, &survey);
                self.type_of(result);
                self.access_pointer(pointer, fields, &survey);
            }
            (Store, &[value, pointer], _) => {
                self.access_keywords(fields, &survey);
                self.typed(value);
                self.access_pointer(pointer, fields, &survey);
            }
            (GetElementPtr, ..) => self.element_and_operands(fields, operands),
            (Br, ..) => {
                self.text(" ");
                for &condition in operands {
                    self.typed(condition);
                    self.text(", ");
                }
                self.list(ir.block_refs(op).iter().copied(), Self::target);
            }
            (Call | Invoke | CallBr, ..) => self.call(op, opcode),
            (Phi, _, Some(result)) => self.phi(op, result),
            (ICmp | FCmp, &[left, right], _) => {
                self.text(" ");
                self.required(fields, &keys::PREDICATE, Self::word);
                self.alike(left, right);
            }
            (_, &[left, right], _) if opcode.is_binary() => self.alike(left, right),
            (_, &[source], Some(result)) if opcode.is_cast() || opcode == VaArg => {
                self.text(" ");
                self.typed(source);
                self.text(if opcode == VaArg { ", " } else { " to " });
                self.type_of(result);
            }
            _ => self.rarer_instruction(op, opcode, result),
        }
        if let Some(location) = survey.location {
            self.text(", !dbg ");
            self.metadata(location);
        }
        if survey.has_attachments {
            self.attachments(fields);
        }
        self.text("\n");
    }

    #[inline(never)]
    fn rarer_instruction(&mut self, op: Op, opcode: Opcode, result: Option<Value>) {
        let ir = self.ir;
        let (fields, operands, blocks) = (ir.attrs(op), ir.operands(op), ir.block_refs(op));
        use Opcode::*;
        match (opcode, operands, result) {
            (Alloca, _, Some(result)) => {
                self.marked(fields, &keys::INALLOCA, " inalloca");
                self.marked(fields, &keys::SWIFTERROR, " swifterror");
                self.element_and_operands(fields, operands);
                self.ordering_and_alignment(fields);
                if let Some(space @ 1..) = ir.type_of(result).address_space() {
                    self.text(", ");
                    self.address_space(space);
                }
            }
            (Ret, [], _) => self.text(" void"),
            (Unreachable, ..) => {}
            (ShuffleVector, &[left, right, mask], _) if let Some(mask) = Constant::of(ir, mask) => {
                self.all_typed(&[left, right]);
                self.shuffle_mask(mask);
            }
            (Ret | Resume | Select | Freeze | FNeg | ExtractElement | InsertElement, ..) => {
                self.all_typed(operands);
            }
            (ExtractValue | InsertValue, ..) => {
                self.all_typed(operands);
                for &index in Field::find(fields, &keys::INDICES).map_or(&[][..], Attr::items) {
                    self.text(", ");
                    self.unsigned(index);
                }
            }
            (Switch, ..) => self.switch(op),
            (IndirectBr, ..) => {
                self.all_typed(operands);
                self.text(", ");
                self.targets(blocks);
            }
            (Fence, ..) => self.ordering_and_alignment(fields),
            (CmpXchg | AtomicRmw, ..) => {
                self.marked(fields, &keys::WEAK, " weak");
                self.marked(fields, &keys::VOLATILE, " volatile");
                self.optional(fields, &keys::OPERATION, [" ", ""], Self::word);
                self.all_typed(operands);
                self.ordering_and_alignment(fields);
            }
            (LandingPad, _, Some(result)) => self.landing_pad(fields, operands, result),
            (
                CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet,
                [pad, arguments @ ..],
                _,
            ) => {
                self.text(if result.is_some() { " within " } else { " from " });
                self.value(*pad);
                self.funclet(opcode, fields, arguments, blocks);
            }
            _ => self.is_odd = true,
        }
    }

    fn all_typed(&mut self, operands: &[Value]) {
        self.text(" ");
        self.list(operands.iter().copied(), Self::typed);
    }

    #[inline]
    fn alike(&mut self, left: Value, right: Value) {
        self.text(" ");
        self.typed(left);
        self.text(", ");
        self.value(right);
    }

    #[inline]
    fn element_and_operands(&mut self, fields: &[Field], operands: &[Value]) {
        self.text(" ");
        self.required(fields, &keys::ELEMENT_TYPE, Self::type_attr);
        for &operand in operands {
            self.text(", ");
            self.typed(operand);
        }
    }

    #[inline(always)]
    fn access_keywords(&mut self, fields: &[Field], survey: &Survey) {
        if survey.is_volatile_or_atomic {
            self.marked(fields, &keys::ORDERING, " atomic");
            self.marked(fields, &keys::VOLATILE, " volatile");
        }
        self.text(" ");
    }

    #[inline(always)]
    fn access_pointer(&mut self, pointer: Value, fields: &[Field], survey: &Survey) {
        self.text(", ");
        self.typed(pointer);
        if survey.is_volatile_or_atomic {
            self.ordering_and_alignment(fields);
        } else if let Some(bytes) = survey.align {
            self.text(", align ");
            self.unsigned(bytes);
        }
    }

    fn ordering_and_alignment(&mut self, fields: &[Field]) {
        if let Some(ordering) = Field::find(fields, &keys::ORDERING) {
            self.optional(fields, &keys::SYNCSCOPE, [" syncscope(", ")"], Self::string);
            self.text(" ");
            self.word(ordering);
            self.optional(fields, &keys::FAILURE_ORDERING, [" ", ""], Self::word);
        }
        self.optional(fields, &keys::ALIGN, [", align ", ""], Self::unsigned);
    }

    fn phi(&mut self, op: Op, result: Value) {
        self.text(" ");
        self.type_of(result);
        self.text(" ");
        self.list(self.ir.incomings(op), |printer, (value, block)| {
            printer.text("[ ");
            printer.value(value);
            printer.text(", ");
            printer.block(block);
            printer.text(" ]");
        });
    }

    fn switch(&mut self, op: Op) {
        for (index, (value, block)) in self.ir.incomings(op).enumerate() {
            self.text(if index == 0 { " " } else { "\n    " });
            self.typed(value);
            self.text(", ");
            self.target(block);
            if index == 0 {
                self.text(" [");
            }
        }
        self.text("\n  ]");
    }

    pub(super) fn targets(&mut self, blocks: &[Block]) {
        self.text("[");
        self.list(blocks.iter().copied(), Self::target);
        self.text("]");
    }

    fn landing_pad(&mut self, fields: &[Field], clauses: &[Value], result: Value) {
        self.text(" ");
        self.type_of(result);
        self.optional(fields, &keys::CLEANUP, [CONTINUATION, "cleanup"], |_, _| {});
        for &clause in clauses {
            let is_filter = matches!(self.ir.type_of(clause).kind(), TypeKind::Array { .. });
            self.text(CONTINUATION);
            self.text(if is_filter { "filter " } else { "catch " });
            self.typed(clause);
        }
    }

    /// What follows the pad in the instructions of Windows exception handling.
    fn funclet(&mut self, opcode: Opcode, fields: &[Field], arguments: &[Value], blocks: &[Block]) {
        let unwind = match opcode {
            Opcode::CatchRet => {
                self.text(" to ");
                return self.list(blocks.iter().copied(), Self::target);
            }
            Opcode::CleanupRet => blocks,
            Opcode::CatchSwitch => {
                let unwinds = Field::find(fields, &keys::UNWINDS).is_some();
                let (handlers, unwind) =
                    blocks.split_at(blocks.len().saturating_sub(unwinds.into()));
                self.text(" ");
                self.targets(handlers);
                unwind
            }
            _ => {
                self.text(" [");
                self.list(arguments.iter().copied(), Self::typed);
                return self.text("]");
            }
        };
        self.text(if unwind.is_empty() { " unwind to caller" } else { " unwind " });
        self.list(unwind.iter().copied(), Self::target);
    }
}
