//! Constants against their types, and the symbols that they name.

use phiral_sdk::{Attr, Ir, Label, Op, Symbol, Type, Value, name};
use smallvec::SmallVec;

use super::computations::Computation;
use super::target_types::{Role, has_role};
use super::{Check, Verifier, quoted, role_key};
use crate::prelude::*;
use crate::{Constants, DataLayout, Expression, intrinsics, symbols};

/// Where a pooled constant may be an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Anywhere,
    /// Inline assembly, or an intrinsic.
    Callee,
    /// An argument of a call, or the location of a debug record.
    Metadata,
}

fn is_global_value(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Func | Opcode::Global | Opcode::Alias | Opcode::IFunc)
}

/// The type of the address of the global value that `summary` describes.
fn address_type(ir: &Ir, summary: Attr) -> Type {
    if let Some(space) = summary.field(&keys::ADDRSPACE).and_then(Attr::as_int) {
        return types::ptr_in(space as u32);
    }
    match symbols::opcode(summary) {
        Some(Opcode::Func) => types::ptr_in(DataLayout::of(ir).program_space()),
        Some(Opcode::Global) => types::ptr(),
        _ => {
            summary.field(&keys::VALUE).and_then(Constant::from_attr).map_or(types::ptr(), |c| c.ty)
        }
    }
}

fn holds_integer(width: u32, value: i64) -> bool {
    width >= 64 || matches!(value >> (width.max(1) - 1), 0 | -1)
}

impl Verifier<'_> {
    /// Checks an operand that is new here, or that may not stand anywhere.
    #[inline(never)]
    pub(super) fn check_operand(
        &mut self,
        op: Op,
        opcode: Opcode,
        index: usize,
        value: Value,
    ) -> Check {
        let Some(content) = self.ir.as_constant(value) else {
            let is_error = crate::merging::is_swift_error(self.ir, value);
            return if is_error { self.check_swift_error_use(op, opcode, index) } else { Ok(()) };
        };
        let constant = Constant { ty: self.ir.type_of(value), content };
        let usage = usage(constant);
        if usage == Usage::Anywhere {
            self.free_constants.insert(value);
            return self.check_constant(constant);
        }
        if self.constants.insert(value) {
            self.check_pooled(constant, usage)?;
        }
        self.check_usage(op, opcode, index, constant, usage)
    }

    fn check_pooled(&mut self, constant: Constant, usage: Usage) -> Check {
        match (usage, constant.kind()) {
            (Usage::Metadata, ConstantKind::Metadata(_)) if constant.ty == types::metadata() => {
                constant.content.items().iter().try_for_each(|&term| self.check_metadata(term))
            }
            // A call declares its intrinsic.
            (Usage::Callee, ConstantKind::Global(symbol)) if self.ir.symbol(symbol).is_some() => {
                self.check_address(symbol, constant.ty).map(drop)
            }
            (Usage::Callee, _) => Ok(()),
            _ => self.check_new_constant(constant),
        }
    }

    fn check_usage(
        &self,
        op: Op,
        opcode: Opcode,
        index: usize,
        constant: Constant,
        usage: Usage,
    ) -> Check {
        if usage == Usage::Metadata {
            let fits = opcode.is_call() || opcode.is_debug_record() || opcode.is_pad();
            ensure!(fits, "metadata cannot be an operand of `{opcode}`");
            return Ok(());
        }
        if opcode.is_call() && index == 0 {
            return Ok(());
        }
        let Some(symbol) = constant.as_global() else {
            fail!("inline assembly can only be called")
        };
        self.lookup(symbol, "a global value", is_global_value)?;
        let is_bundled = self.ir.view::<CallOp>(op).is_some_and(|call| {
            index > call.arguments(self.ir).len() || call.intrinsic(self.ir).is_some()
        });
        let is_harmless = is_bundled || opcode.is_debug_record() || opcode == Opcode::UseListOrder;
        let has_address = is_harmless || intrinsics::find(symbol).is_none();
        ensure!(has_address, "the intrinsic `{symbol}` has no address: it can only be called");
        Ok(())
    }

    /// Checks a constant that is held in an attribute, or in another constant.
    pub(super) fn check_constant(&mut self, constant: Constant) -> Check {
        // Tables of numbers are common, and quicker to check than to remember.
        if let Some((value, width)) = constant.content.as_int().zip(constant.ty.int_width())
            && holds_integer(width, value)
        {
            return self.check_value_type(constant.ty);
        }
        let key = match self.is_in_metadata {
            true => role_key(name!("held by metadata"), constant.as_attr()),
            false => (constant.ty.into(), constant.content),
        };
        if !self.passed.pairs.insert(key) {
            return Ok(());
        }
        self.nested(|verifier| verifier.check_new_constant(constant))
    }

    fn check_new_constant(&mut self, constant: Constant) -> Check {
        let ty = constant.ty;
        self.check_value_type(ty)?;
        let (fits, what) = match constant.kind() {
            ConstantKind::Int(value) => {
                (ty.int_width().is_some_and(|width| holds_integer(width, value)), "this integer")
            }
            ConstantKind::BigInt(_) => {
                let canonical = constant.as_big_int().map(|value| Constant::big_int(ty, &value));
                (ty.is_int() && canonical == Some(constant), "this integer")
            }
            ConstantKind::Float(bits) => {
                let fits = |width| bits.checked_shr(width).unwrap_or(0) == 0;
                (ty.is_float() && ty.scalar_bits().is_some_and(fits), "this float")
            }
            ConstantKind::Null => (ty.is_pointer(), "`null`"),
            ConstantKind::None => (ty == types::token(), "`none`"),
            ConstantKind::Undef | ConstantKind::Poison => (true, ""),
            ConstantKind::Zero => {
                let is_opaque = match ty.resolved(self.ir) {
                    TypeKind::Target { name, .. } => !has_role(name, Role::Zero),
                    kind => matches!(kind, TypeKind::Named(_)),
                };
                (Constant::zero(ty) == constant && !is_opaque, "`zeroinitializer`")
            }
            ConstantKind::Splat(lane) => {
                self.check_constant(lane)?;
                (ty.is_vector() && ty.scalar() == lane.ty, "this `splat`")
            }
            ConstantKind::String(bytes) => {
                let length = bytes.len();
                let fits = matches!(ty.kind(), TypeKind::Array { length: stated, element }
                    if stated == length as u64 && element == types::i8());
                ensure!(fits, "this string is a `[{length} x i8]`, not {}", quoted(ty));
                return Ok(());
            }
            ConstantKind::Aggregate(members) => return self.check_aggregate(ty, members),
            ConstantKind::Expression(expression) => return self.check_expression(ty, expression),
            ConstantKind::PtrAuth(operands) => return self.check_ptr_auth(ty, operands),
            ConstantKind::Global(symbol) | ConstantKind::NoCfi(symbol) => {
                return self.check_address(symbol, ty).map(drop);
            }
            ConstantKind::DsoLocalEquivalent(symbol) => {
                let is_variable =
                    symbols::opcode(self.check_address(symbol, ty)?) == Some(Opcode::Global);
                ensure!(!is_variable, "`dso_local_equivalent` needs a function, not `{symbol}`");
                return Ok(());
            }
            ConstantKind::BlockAddress(function, label) => {
                self.check_address(function, ty)?;
                return self.check_block_label(function, label);
            }
            ConstantKind::InlineAsm(_) => fail!("inline assembly can only be called"),
            _ => fail!("{:?} is not a constant of LLVM IR", constant.content),
        };
        ensure!(fits, "{what} cannot have the type {}", quoted(ty));
        Ok(())
    }

    /// What the module says of `symbol`, whose address is used as a `ty`.
    fn check_address(&self, symbol: Symbol, ty: Type) -> Check<Attr> {
        let summary = self.lookup(symbol, "a global value", is_global_value)?;
        let actual = address_type(self.ir, summary);
        ensure!(
            actual == ty,
            "`{symbol}` has type {}, but is used as {}",
            quoted(actual),
            quoted(ty)
        );
        let is_hidden = super::globals::is_table(symbol) && !self.is_in_metadata;
        ensure!(!is_hidden, "only metadata may refer to `{symbol}`");
        Ok(summary)
    }

    pub(super) fn check_block_label(&mut self, function: Symbol, label: Label<'_>) -> Check {
        let summary = self.lookup(function, "a function", |opcode| opcode == Opcode::Func)?;
        ensure!(summary.field(&keys::DECLARATION).is_none(), "`{function}` has no body");
        self.can_hand_on = false;
        // A function that cannot be read has errors of its own.
        let Some(definition) = self.ir.definition(function) else { return Ok(()) };
        let exists = crate::block_position(self.ir, (function, &definition), label).is_some();
        ensure!(exists, "`{function}` has no block `%{label}` after its entry");
        Ok(())
    }

    fn check_aggregate(&mut self, ty: Type, members: Constants) -> Check {
        let kind = ty.resolved(self.ir);
        let (count, element) = match kind {
            TypeKind::Array { length, element } => (length, Some(element)),
            TypeKind::Vector { lanes, element, scalable: false } => (lanes.into(), Some(element)),
            TypeKind::Struct { fields, .. } => (fields.len() as u64, None),
            _ => fail!("a list of members cannot have the type {}", quoted(ty)),
        };
        let given = members.len();
        ensure!(count == given as u64, "{} has {count} members, not {given}", quoted(ty));
        for (index, member) in members.iter().enumerate() {
            let field =
                if let TypeKind::Struct { fields, .. } = kind { fields.get(index) } else { None };
            if let Some(wanted) = element.or(field).filter(|&wanted| wanted != member.ty) {
                let (wanted, given) = (quoted(wanted), quoted(member.ty));
                fail!("member {index} of {} is {wanted}, not {given}", quoted(ty));
            }
            self.check_constant(member)?;
        }
        Ok(())
    }

    fn check_expression(&mut self, ty: Type, expression: Expression) -> Check {
        use Opcode::*;
        let Expression { opcode, flags, element_type, operands, .. } = expression;
        let exists = matches!(opcode, Add | Sub | Xor | GetElementPtr | ShuffleVector)
            || matches!(opcode, ExtractElement | InsertElement | Trunc | BitCast | AddrSpaceCast)
            || matches!(opcode, PtrToInt | PtrToAddr | IntToPtr);
        ensure!(exists, "`{opcode}` is not a constant expression in LLVM 22");
        ensure!(Flags::allowed_on(opcode).contains(flags), "`{opcode}` cannot have these flags");
        operands.iter().try_for_each(|operand| self.check_constant(operand))?;
        element_type.map_or(Ok(()), |ty| self.check_type(ty))?;
        let types: SmallVec<[_; 6]> = operands.iter().map(|operand| operand.ty).collect();
        let constant = &|index| operands.get(index);
        self.check_computation(&Computation {
            opcode,
            result: ty,
            types: &types,
            constant,
            element_type,
        })
    }

    fn check_ptr_auth(&mut self, ty: Type, operands: Constants) -> Check {
        ensure!((2..=5).contains(&operands.len()), "`ptrauth` takes two to five operands");
        for (index, operand) in operands.iter().enumerate() {
            self.check_constant(operand)?;
            let is_integer =
                |width| operand.ty.int_width() == Some(width) && operand.as_i64().is_some();
            let (fits, what) = match index {
                0 => (operand.ty == ty && ty.is_pointer(), "a pointer of its own type"),
                1 => (is_integer(32), "an `i32` key"),
                2 => (is_integer(64), "an `i64` discriminator"),
                _ => (operand.ty.is_pointer(), "a pointer"),
            };
            ensure!(fits, "operand {index} of `ptrauth` must be {what}");
        }
        Ok(())
    }
}

fn usage(constant: Constant) -> Usage {
    match constant.kind() {
        ConstantKind::Metadata(_) => Usage::Metadata,
        ConstantKind::InlineAsm(_) => Usage::Callee,
        ConstantKind::Global(symbol) if intrinsics::is_reserved(symbol) => {
            if super::globals::is_table(symbol) {
                Usage::Anywhere
            } else {
                Usage::Callee
            }
        }
        _ => Usage::Anywhere,
    }
}
