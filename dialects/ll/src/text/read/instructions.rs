//! Each instruction's operands, blocks, attributes and type.

use phiral_sdk::{Attr, Field, Span, Type};
use smallvec::SmallVec;

use super::Read;
use super::body::Body;
use super::constants::{comparison_of, indexed, result_of};
use super::tokens::{opcode, string};
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{FloatPredicate, IntPredicate, Opcode, TypeExt, keys, types};

/// An opcode, and the type of the result if there is one.
pub(super) type Shape = (Opcode, Option<Type>);

impl Body<'_, '_> {
    /// Gathers the parts of the op for `node`. None if it is an old debug call that LLVM drops.
    #[inline(always)]
    pub(super) fn instruction(
        &mut self,
        node: Node<'_>,
        attachments: Children<'_>,
    ) -> Read<Option<Shape>> {
        let parts = &mut node.children();
        let shape = match node.rule() {
            Rule::load => {
                let is_atomic = self.access_keywords(parts);
                let ty = self.reader.ty(parts)?;
                self.typed(parts)?;
                self.access_modifiers(node.span(), is_atomic, parts)?;
                (Opcode::Load, Some(ty))
            }
            Rule::store => {
                let is_atomic = self.access_keywords(parts);
                self.typed(parts)?;
                self.typed(parts)?;
                self.access_modifiers(node.span(), is_atomic, parts)?;
                (Opcode::Store, None)
            }
            Rule::gep => (Opcode::GetElementPtr, Some(self.gep(parts)?)),
            Rule::br => {
                if let Some(condition) = parts.next_if(Rule::condition) {
                    self.typed(&mut condition.children())?;
                }
                self.targets(parts)?;
                (Opcode::Br, None)
            }
            Rule::call => return self.call_or_record(node, attachments),
            Rule::debug_record => (self.debug_record(node)?, None),
            Rule::phi => (Opcode::Phi, Some(self.phi(parts)?)),
            Rule::binary | Rule::compare | Rule::cast | Rule::unary | Rule::vector => {
                self.computation(node)?
            }
            Rule::alloca => (Opcode::Alloca, Some(self.alloca(parts)?)),
            Rule::select => {
                self.flags(parts, Opcode::Select)?;
                self.typed(parts)?;
                let ty = self.typed(parts)?;
                self.typed(parts)?;
                (Opcode::Select, Some(ty))
            }
            _ => self.rarer_instruction(node)?,
        };
        Ok(Some(shape))
    }

    #[inline(never)]
    fn rarer_instruction(&mut self, node: Node<'_>) -> Read<Shape> {
        let parts = &mut node.children();
        Ok(match node.rule() {
            Rule::invoke => (Opcode::Invoke, self.call(node)?),
            Rule::call_br => (Opcode::CallBr, self.call(node)?),
            Rule::ret => (Opcode::Ret, self.all_typed(parts).map(|()| None)?),
            Rule::resume => (Opcode::Resume, self.all_typed(parts).map(|()| None)?),
            Rule::unreachable => (Opcode::Unreachable, None),
            Rule::switch => {
                while parts.peek().is_some() {
                    self.typed(parts)?;
                    self.target(parts.part())?;
                }
                (Opcode::Switch, None)
            }
            Rule::indirect_br => {
                self.typed(parts)?;
                self.targets(parts)?;
                (Opcode::IndirectBr, None)
            }
            Rule::extract_value => {
                let aggregate = self.typed(parts)?;
                (Opcode::ExtractValue, Some(self.member(aggregate, parts)?))
            }
            Rule::insert_value => {
                let aggregate = self.typed(parts)?;
                self.typed(parts)?;
                self.member(aggregate, parts)?;
                (Opcode::InsertValue, Some(aggregate))
            }
            Rule::va_arg => {
                self.typed(parts)?;
                (Opcode::VaArg, Some(self.reader.ty(parts)?))
            }
            Rule::fence | Rule::cmpxchg | Rule::atomic_rmw => self.atomic(node)?,
            Rule::landing_pad => (Opcode::LandingPad, Some(self.landing_pad(parts)?)),
            _ => self.funclet(node)?,
        })
    }

    #[inline(always)]
    pub(super) fn flags(&mut self, parts: &mut Children<'_>, opcode: Opcode) -> Read {
        let has_flags = matches!(parts.next_rule(), Some(Rule::flag | Rule::gep_flag));
        if has_flags { self.some_flags(parts, opcode) } else { Ok(()) }
    }

    #[inline(never)]
    fn some_flags(&mut self, parts: &mut Children<'_>, opcode: Opcode) -> Read {
        self.reader.flags(parts, opcode)?.fields().for_each(|flag| self.reader.fields.push(flag));
        Ok(())
    }

    #[inline]
    pub(super) fn targets(&mut self, parts: &mut Children<'_>) -> Read {
        while let Some(block) = parts.next_if(Rule::local) {
            self.target(block)?;
        }
        Ok(())
    }

    fn all_typed(&mut self, parts: &mut Children<'_>) -> Read {
        while parts.peek().is_some() {
            self.typed(parts)?;
        }
        Ok(())
    }

    fn computation(&mut self, node: Node<'_>) -> Read<Shape> {
        let parts = &mut node.children();
        let opcode = opcode(parts.part());
        self.flags(parts, opcode)?;
        if let Some(predicate) = parts.next_if(Rule::predicate) {
            self.predicate(opcode, predicate)?;
        }
        let first = self.typed(parts)?;
        let result = match node.rule() {
            Rule::binary => self.operand(first, parts.part()).map(|()| first)?,
            Rule::compare => self.operand(first, parts.part()).map(|()| comparison_of(first))?,
            Rule::cast => self.reader.ty(parts)?,
            Rule::unary => first,
            _ => {
                let mut last = first;
                while parts.peek().is_some() {
                    last = self.typed(parts)?;
                }
                let arity = if opcode == Opcode::ExtractElement { 2 } else { 3 };
                if self.operands.len() != arity {
                    return self
                        .reader
                        .fail(node, format_args!("`{opcode}` takes {arity} operands"));
                }
                result_of(opcode, first, last)
            }
        };
        Ok((opcode, Some(result)))
    }

    fn predicate(&mut self, opcode: Opcode, node: Node<'_>) -> Read {
        let word = self.reader.caches.word(node.text());
        let is_known = match opcode {
            Opcode::ICmp => IntPredicate::from_attr(word).is_some(),
            _ => FloatPredicate::from_attr(word).is_some(),
        };
        if !is_known {
            return self
                .reader
                .fail(node, format_args!("`{opcode}` has no predicate `{}`", node.as_str()));
        }
        self.reader.set(&keys::PREDICATE, word);
        Ok(())
    }

    fn phi(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        self.flags(parts, Opcode::Phi)?;
        let ty = self.reader.ty(parts)?;
        while let Some(value) = parts.next() {
            self.operand(ty, value)?;
            self.target(parts.part())?;
        }
        Ok(ty)
    }

    fn gep(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        self.flags(parts, Opcode::GetElementPtr)?;
        let element = self.reader.type_attr(parts)?;
        self.reader.set(&keys::ELEMENT_TYPE, element);
        let mut ty = self.typed(parts)?;
        while parts.peek().is_some() {
            ty = indexed(ty, self.typed(parts)?);
        }
        Ok(ty)
    }

    fn alloca(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        while let Some(flag) = parts.next_if(Rule::alloca_flag) {
            self.reader.mark(if flag.text() == b"inalloca" {
                &keys::INALLOCA
            } else {
                &keys::SWIFTERROR
            });
        }
        let element = self.reader.type_attr(parts)?;
        self.reader.set(&keys::ELEMENT_TYPE, element);
        if !matches!(parts.next_rule(), None | Some(Rule::alignment | Rule::address_space)) {
            self.typed(parts)?;
        }
        self.modifiers(parts)?;
        Ok(types::ptr_in(self.reader.address_space(parts)?.unwrap_or(0)))
    }

    /// Takes the keywords before the operands of a load or a store, and says if it is `atomic`.
    #[inline(always)]
    fn access_keywords(&mut self, parts: &mut Children<'_>) -> bool {
        let is_atomic = parts.next_if(Rule::atomic).is_some();
        if parts.next_if(Rule::volatile).is_some() {
            self.reader.mark(&keys::VOLATILE);
        }
        is_atomic
    }

    /// Takes what follows those operands. It has an ordering exactly if the access is `atomic`.
    #[inline(never)]
    fn access_modifiers(
        &mut self,
        access: Span,
        is_atomic: bool,
        parts: &mut Children<'_>,
    ) -> Read {
        let is_ordered = matches!(parts.next_rule(), Some(Rule::sync_scope | Rule::ordering));
        if !is_atomic && !is_ordered {
            return parts.try_for_each(|bytes| self.reader.set_alignment(bytes));
        }
        self.modifiers(parts)?;
        let mistake = match (is_atomic, is_ordered) {
            (false, _) => "only an `atomic` access has an ordering",
            (_, false) => "an atomic access needs an ordering, such as `seq_cst`",
            _ if Field::find(&self.reader.fields, &keys::ALIGN).is_some() => return Ok(()),
            _ => "an atomic access needs an `align`",
        };
        self.reader.fail(access, mistake)
    }

    /// Takes the keywords before or after the operands of any memory access.
    #[inline(never)]
    fn modifiers(&mut self, parts: &mut Children<'_>) -> Read {
        let reader = &mut *self.reader;
        let mut ordering = &keys::ORDERING;
        while let Some(node) = parts.peek() {
            match node.rule() {
                Rule::alignment => reader.set_alignment(node)?,
                Rule::volatile => reader.mark(&keys::VOLATILE),
                Rule::weak => reader.mark(&keys::WEAK),
                Rule::rmw_operation => reader.set_word(&keys::OPERATION, node),
                Rule::sync_scope => reader.set(&keys::SYNCSCOPE, string(node)),
                Rule::ordering => {
                    reader.set_word(std::mem::replace(&mut ordering, &keys::FAILURE_ORDERING), node)
                }
                _ => break,
            }
            parts.next();
        }
        Ok(())
    }

    fn atomic(&mut self, node: Node<'_>) -> Read<Shape> {
        let parts = &mut node.children();
        self.modifiers(parts)?;
        if node.rule() == Rule::fence {
            return Ok((Opcode::Fence, None));
        }
        self.typed(parts)?;
        let ty = self.typed(parts)?;
        let shape = match node.rule() {
            Rule::atomic_rmw => (Opcode::AtomicRmw, Some(ty)),
            _ => {
                (Opcode::CmpXchg, Some(types::structure(&[self.typed(parts)?, types::i1()], false)))
            }
        };
        self.modifiers(parts)?;
        Ok(shape)
    }

    /// Takes the indices into `ty`, and returns the type of the member that they lead to.
    fn member(&mut self, mut ty: Type, parts: &mut Children<'_>) -> Read<Type> {
        let mut indices = SmallVec::<[Attr; 4]>::new();
        for node in parts {
            let index = self.reader.count(node, 32)?;
            let Some(member) = ty.member(self.reader.ir_for(ty), index) else {
                return self
                    .reader
                    .fail(node, format_args!("`{}` has no member {index}", ty.display()));
            };
            indices.push(self.reader.caches.integer(index as i64));
            ty = member;
        }
        self.reader.set(&keys::INDICES, Attr::list(&indices));
        Ok(ty)
    }

    fn landing_pad(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        let ty = self.reader.ty(parts)?;
        if parts.next_if(Rule::cleanup).is_some() {
            self.reader.mark(&keys::CLEANUP);
        }
        while let Some(kind) = parts.next() {
            let is_array = matches!(self.typed(parts)?.kind(), crate::TypeKind::Array { .. });
            if is_array != (kind.text() == b"filter") {
                return self.reader.fail(kind, "a `filter` takes an array, and a `catch` does not");
            }
        }
        Ok(ty)
    }

    fn funclet(&mut self, node: Node<'_>) -> Read<Shape> {
        let parts = &mut node.children();
        self.operand(types::token(), parts.part())?;
        let (opcode, has_result) = match node.rule() {
            Rule::catch_switch => (Opcode::CatchSwitch, true),
            Rule::catch_pad => (Opcode::CatchPad, true),
            Rule::cleanup_pad => (Opcode::CleanupPad, true),
            Rule::catch_ret => (Opcode::CatchRet, false),
            _ => (Opcode::CleanupRet, false),
        };
        self.targets(parts)?;
        if opcode == Opcode::CatchSwitch && self.blocks.is_empty() {
            return self.reader.fail(node, "a `catchswitch` needs at least one handler");
        }
        if let Some(unwind) = parts.next_if(Rule::unwind_target) {
            self.target(unwind.children().part())?;
            if opcode == Opcode::CatchSwitch {
                self.reader.mark(&keys::UNWINDS);
            }
        }
        self.plain_operands(parts)?;
        Ok((opcode, has_result.then(types::token)))
    }
}
