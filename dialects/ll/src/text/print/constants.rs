//! Constants.

use phiral_sdk::{Attr, Type};

use super::Printer;
use crate::text::float;
use crate::{
    Constant, ConstantKind, Constants, Expression, Flags, InlineAsm, Opcode, TypeExt, TypeKind,
    types,
};

/// LLVM writes out each lane of some splats. Past this many lanes we write `splat` all the same.
const MOST_REPEATED_LANES: u32 = 1 << 10;

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Constant) {
        self.ty(constant.ty);
        self.text(" ");
        self.constant(constant);
    }

    /// The constant in an attribute, with its type.
    pub(super) fn typed_constant_attr(&mut self, constant: Attr) {
        match Constant::from_attr(constant) {
            Some(constant) => self.typed_constant(constant),
            None => self.is_odd = true,
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) {
        let ty = constant.ty;
        match constant.kind() {
            ConstantKind::Int(value) if ty == types::i1() => {
                self.text(if value == 0 { "false" } else { "true" })
            }
            ConstantKind::Int(value) => self.number(value),
            ConstantKind::BigInt(_) => self.integer(constant.content),
            ConstantKind::Float(bits) => match ty.kind() {
                TypeKind::Float(format) => float::push(&mut self.out, bits, format),
                _ => self.is_odd = true,
            },
            ConstantKind::Null => self.text("null"),
            ConstantKind::None => self.text("none"),
            ConstantKind::Undef => self.text("undef"),
            ConstantKind::Poison => self.text("poison"),
            ConstantKind::Zero => self.text("zeroinitializer"),
            ConstantKind::Splat(lane) => self.splat(ty, lane),
            ConstantKind::Aggregate(members) => self.aggregate(ty, members),
            ConstantKind::String(_) => {
                self.text("c");
                self.string(constant.content);
            }
            ConstantKind::Global(symbol) => self.symbol(symbol),
            ConstantKind::BlockAddress(function, label) => self.block_address(ty, function, label),
            ConstantKind::DsoLocalEquivalent(function) => {
                self.text("dso_local_equivalent ");
                self.symbol(function);
            }
            ConstantKind::NoCfi(function) => {
                self.text("no_cfi ");
                self.symbol(function);
            }
            ConstantKind::PtrAuth(operands) => self.enclosed(["ptrauth (", ")"], operands.iter()),
            ConstantKind::Expression(expression) => self.expression(ty, expression),
            ConstantKind::InlineAsm(asm) => self.inline_asm(asm),
            ConstantKind::Metadata(_) => {
                self.list(constant.content.items().iter().copied(), Self::metadata)
            }
            ConstantKind::Foreign => self.is_odd = true,
        }
    }

    fn enclosed(&mut self, [open, close]: [&str; 2], members: impl IntoIterator<Item = Constant>) {
        self.text(open);
        self.list(members, Self::typed_constant);
        self.text(close);
    }

    fn splat(&mut self, ty: Type, lane: Constant) {
        use ConstantKind::{BigInt, Float, Int};
        let is_number = matches!(lane.kind(), Int(_) | BigInt(_) | Float(_));
        match ty.lanes() {
            Some(lanes @ ..=MOST_REPEATED_LANES) if !is_number => {
                self.enclosed(["<", ">"], std::iter::repeat_n(lane, lanes as usize));
            }
            _ => self.enclosed(["splat (", ")"], [lane]),
        }
    }

    /// The mask of a shuffle, whose lanes LLVM writes out even if they are equal.
    pub(super) fn shuffle_mask(&mut self, mask: Constant) {
        self.text(", ");
        self.ty(mask.ty);
        self.text(" ");
        match (mask.kind(), mask.ty.lanes()) {
            (ConstantKind::Splat(lane), Some(lanes @ ..=MOST_REPEATED_LANES)) => {
                self.enclosed(["<", ">"], std::iter::repeat_n(lane, lanes as usize));
            }
            _ => self.constant(mask),
        }
    }

    fn aggregate(&mut self, ty: Type, members: Constants) {
        match ty.resolved(self.ir) {
            TypeKind::Vector { .. } => self.enclosed(["<", ">"], members.iter()),
            TypeKind::Array { .. } => self.enclosed(["[", "]"], members.iter()),
            TypeKind::Struct { packed, .. } => {
                self.braced(packed, members.iter(), Self::typed_constant)
            }
            _ => self.is_odd = true,
        }
    }

    fn expression(&mut self, ty: Type, expression: Expression) {
        self.text(expression.opcode.keyword());
        self.flags(expression.flags);
        if let Some(bounds) = expression.in_range {
            self.text(" inrange(");
            self.list(bounds, Self::integer);
            self.text(")");
        }
        self.text(" (");
        if let Some(element) = expression.element_type {
            self.ty(element);
            self.text(", ");
        }
        match expression.operands.get(2).filter(|_| expression.opcode == Opcode::ShuffleVector) {
            Some(mask) => {
                self.list(expression.operands.iter().take(2), Self::typed_constant);
                self.shuffle_mask(mask);
            }
            None => self.list(expression.operands.iter(), Self::typed_constant),
        }
        if expression.opcode.is_cast() {
            self.text(" to ");
            self.ty(ty);
        }
        self.text(")");
    }

    /// Each flag, after a space.
    #[inline]
    pub(super) fn flags(&mut self, mut flags: Flags) {
        if flags.contains(Flags::FAST) {
            self.text(" fast");
            flags = flags.without(Flags::FAST);
        }
        for keyword in flags.keywords() {
            self.text(" ");
            self.text(keyword);
        }
    }

    fn inline_asm(&mut self, asm: InlineAsm) {
        let words = [
            (true, "asm "),
            (asm.side_effect, "sideeffect "),
            (asm.align_stack, "alignstack "),
            (asm.intel_dialect, "inteldialect "),
            (asm.unwind, "unwind "),
        ];
        words.into_iter().filter(|&(is_set, _)| is_set).for_each(|(_, word)| self.text(word));
        self.list([asm.text.into(), asm.constraints.into()], Self::string);
    }
}
