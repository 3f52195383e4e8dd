//! What becomes of a debug record whose value is erased: it computes the value from the erased
//! instruction's operands, or else says that the variable is unknown.
//!
//! ```llvm
//! %next = add i64 %n, 8
//! #dbg_value(i64 %next, !1, !DIExpression(), !2)
//! ; becomes
//! #dbg_value(i64 %n, !1, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !2)
//! ```

use phiral_sdk::{Attr, Ir, Op, OpView, Type, Use, Value, name};

use super::expression::{self, number};
use crate::prelude::*;
use crate::{DataLayout, Metadata, is_token_like};

/// A record stops growing at these, so that a long dead chain takes linear time.
const MOST_VALUES: usize = 16;
const MOST_ITEMS: usize = 128;

/// The record stays in any case, so that the debugger stops showing the variable's earlier value.
pub(crate) fn drop_debug_use(ir: &mut Ir, site: Use) {
    let Some(record) = DebugRecordOp::of(ir, site.op) else { return ir.erase(site.op) };
    if salvage(ir, record, site).is_none() {
        let ty = ir.type_of(ir.operand(site.op, site.index as usize));
        let poison = ir.poison(if is_token_like(ty) { types::i1() } else { ty });
        ir.set_use(site, poison);
    }
}

fn salvage(ir: &mut Ir, record: DebugRecordOp, site: Use) -> Option<()> {
    let (op, index, count) = (site.op, site.index as usize, record.values(ir).len());
    let lost = ir.defining_op(ir.operand(op, index))?;
    let recipe = Recipe::of(ir, lost, count)?;
    let is_gone = |value| ir.defining_op(value).is_some_and(|op| op == lost || ir.is_erased(op));
    let can_grow =
        record.opcode(ir) == Opcode::DbgValue && count + recipe.more.len() <= MOST_VALUES;
    if is_gone(recipe.first)
        || recipe.more.iter().any(|&value| is_gone(value))
        || !recipe.more.is_empty() && !can_grow
    {
        return None;
    }
    if !recipe.items.is_empty() {
        let key = if index < count { &keys::EXPRESSION } else { &keys::ADDRESS_EXPRESSION };
        let is_address = index >= count || record.opcode(ir) == Opcode::DbgDeclare;
        let argument = if index < count { index } else { 0 };
        let Metadata::Expression(old) = Metadata::resolved(ir, ir.attr(op, key)?) else {
            return None;
        };
        let new = recipe.inserted_in(old, argument, is_address)?;
        ir.set_attr(op, key, Metadata::expression(&new));
    }
    ir.set_use(site, recipe.first);
    if !recipe.more.is_empty() {
        let operands = [ir.operands(op), &recipe.more].concat();
        ir.set_operands(op, &operands);
        ir.set_attr(op, &keys::ARG_LIST, Attr::unit());
    }
    Some(())
}

/// How a debugger computes an instruction's result.
struct Recipe {
    /// The value that it starts from.
    first: Value,
    items: Vec<Attr>,
    /// The values that `items` read, which are numbered from `next_argument`.
    more: Vec<Value>,
    next_argument: usize,
}

impl Recipe {
    fn of(ir: &Ir, op: Op, next_argument: usize) -> Option<Self> {
        let (opcode, &first) = (ir.opcode(op)?, ir.operands(op).first()?);
        let (from, to) = (ir.type_of(first), ir.type_of(ir.result(op)));
        let mut recipe = Self { first, items: Vec::new(), more: Vec::new(), next_argument };
        match opcode {
            Opcode::BitCast => {}
            _ if from.is_vector() || to.is_vector() => return None,
            Opcode::Trunc | Opcode::ZExt | Opcode::SExt | Opcode::PtrToInt | Opcode::IntToPtr => {
                recipe.convert([bits(ir, from)?, bits(ir, to)?], opcode == Opcode::SExt);
            }
            Opcode::GetElementPtr => recipe.index(ir, GepOp::of(ir, op)?)?,
            Opcode::ICmp if bits(ir, from)? <= 64 => {
                let predicate = IntPredicate::from_attr(ir.attr(op, &keys::PREDICATE)?)?;
                recipe.compare(ir, predicate, ir.operand(op, 1));
            }
            _ if opcode.is_int_binary() && bits(ir, from)? <= 64 => {
                recipe.combine(ir, opcode, ir.operand(op, 1))?;
            }
            _ => return None,
        }
        Some(recipe)
    }

    fn step(&mut self, operation: &str, arguments: &[u64]) {
        self.items.push(Attr::string(format!("DW_OP_{operation}")));
        self.items.extend(arguments.iter().map(|&argument| number(argument)));
    }

    fn read(&mut self, value: Value) {
        self.step("LLVM_arg", &[(self.next_argument + self.more.len()) as u64]);
        self.more.push(value);
    }

    fn offset(&mut self, amount: i64) {
        if amount > 0 {
            self.step("plus_uconst", &[amount.unsigned_abs()]);
        } else if amount < 0 {
            self.step("constu", &[amount.unsigned_abs()]);
            self.step("minus", &[]);
        }
    }

    fn convert(&mut self, widths: [u32; 2], is_signed: bool) {
        for width in widths.into_iter().filter(|_| widths[0] != widths[1]) {
            self.step("LLVM_convert", &[width.into()]);
            self.items.push(if is_signed { "DW_ATE_signed" } else { "DW_ATE_unsigned" }.into());
        }
    }

    fn combine(&mut self, ir: &Ir, opcode: Opcode, right: Value) -> Option<()> {
        let operation = match opcode {
            Opcode::Add => "plus",
            Opcode::Sub => "minus",
            Opcode::SDiv => "div",
            Opcode::SRem => "mod",
            Opcode::LShr => "shr",
            Opcode::AShr => "shra",
            Opcode::Mul | Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Shl => opcode.keyword(),
            _ => return None,
        };
        match (opcode, ir.int_of(right)) {
            (Opcode::Add, Some(amount)) => self.offset(amount),
            (Opcode::Sub, Some(amount)) => self.offset(amount.wrapping_neg()),
            (_, constant) => {
                match constant {
                    Some(constant) => self.step("constu", &[constant as u64]),
                    None => self.read(right),
                }
                self.step(operation, &[]);
            }
        }
        Some(())
    }

    fn compare(&mut self, ir: &Ir, predicate: IntPredicate, right: Value) {
        let (sign, relation) = predicate.keyword().split_at(predicate.keyword().len() - 2);
        match (sign, ir.int_of(right).zip(ir.uint_of(right))) {
            ("s", Some((signed, _))) => self.step("consts", &[signed as u64]),
            ("u", Some((_, unsigned))) => self.step("constu", &[unsigned]),
            (_, Some((signed, _))) => self.step("constu", &[signed as u64]),
            (_, None) => self.read(right),
        }
        self.step(relation, &[]);
    }

    fn index(&mut self, ir: &Ir, gep: GepOp) -> Option<()> {
        let (layout, mut ty, mut offset) = (DataLayout::of(ir), gep.element_type(ir), 0_i64);
        for (position, &index) in gep.indices(ir).iter().enumerate() {
            match ty.resolved(ir) {
                _ if position == 0 => {}
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => ty = element,
                _ => {
                    let field = ir.uint_of(index)?;
                    let start = layout.field_offset(ir, ty, field as usize)?;
                    (offset, ty) = (offset.wrapping_add(start as i64), ty.member(ir, field)?);
                    continue;
                }
            }
            let stride = layout.size(ir, ty)?;
            if let Some(count) = ir.int_of(index) {
                offset = offset.wrapping_add(count.wrapping_mul(stride as i64));
            } else {
                self.read(index);
                self.step("constu", &[stride]);
                self.step("mul", &[]);
                self.step("plus", &[]);
            }
        }
        self.offset(offset);
        Some(())
    }

    /// The expression `old`, with the recipe applied wherever it reads the value `argument`.
    fn inserted_in(&self, old: &[Attr], argument: usize, is_address: bool) -> Option<Vec<Attr>> {
        let reader = [name!("DW_OP_LLVM_arg").as_attr(), number(argument as u64)];
        let stack_value = [name!("DW_OP_stack_value").as_attr()];
        let (old, own) = (expression::steps(old)?, expression::steps(&self.items)?);
        let mut steps: Vec<&[Attr]> = Vec::new();
        if old.iter().all(|step| step[0] != reader[0]) {
            steps.extend((!self.more.is_empty()).then_some(&reader[..]));
            steps.extend(&own);
        }
        for &step in &old {
            steps.push(step);
            steps.extend(if step == reader { &own[..] } else { &[] });
        }
        if !is_address && !steps.contains(&&stack_value[..]) {
            let end = steps.iter().position(|step| step[0] == expression::fragment());
            steps.insert(end.unwrap_or(steps.len()), &stack_value);
        }
        Some(expression::join(steps)).filter(|items| items.len() <= MOST_ITEMS)
    }
}

fn bits(ir: &Ir, ty: Type) -> Option<u32> {
    ty.int_width().or_else(|| Some(DataLayout::of(ir).pointer_bits(ty.address_space()?)))
}
