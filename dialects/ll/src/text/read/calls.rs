//! `call`, `invoke` and `callbr`.

use phiral_sdk::{Attr, Type};
use smallvec::SmallVec;

use super::Read;
use super::attributes::ParamSets;
use super::body::Body;
use super::constants::inline_asm;
use super::tokens::string;
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{Constant, Opcode, Signature, TypeExt, keys, types};

type ArgumentTypes = SmallVec<[Type; 16]>;

impl Body<'_, '_> {
    /// Gathers the parts of a call, and returns the type of its result.
    pub(super) fn call(&mut self, node: Node<'_>) -> Read<Option<Type>> {
        let parts = &mut node.children();
        let tail = parts.next_if(Rule::tail_kind);
        if let Some(tail) = tail {
            self.reader.set_word(&keys::TAIL, tail);
        }
        self.flags(parts, Opcode::Call)?;
        self.reader.convention_and_result(parts)?;
        let usual_space = if node.rule() == Rule::call_br { 0 } else { self.reader.spaces.program };
        let space = self.reader.address_space(parts)?.unwrap_or(usual_space);
        let (written, callee, list) = (self.reader.result_type(parts)?, parts.part(), parts.part());
        match callee.rule() {
            Rule::inline_asm => self.operands.push(inline_asm(callee).value(self.reader.ir)),
            _ => self.operand(types::ptr_in(space), callee)?,
        }
        let signature = written.signature();
        let fixed = signature.map_or(usize::MAX, |signature| signature.params.len());
        let arguments =
            self.arguments(list, fixed, tail.is_some_and(|tail| tail.text() == b"musttail"))?;
        let (ty, result) = match signature {
            Some(signature) => self
                .check_arguments(signature, &arguments, list)
                .map(|()| (written, signature.result))?,
            None => (self.reader.signature(node, written, &arguments, false)?, written),
        };
        self.reader.set(&keys::FUNCTION_TYPE, ty);
        if let Some(list) = parts.next_if(Rule::function_attributes) {
            let set = self.reader.attributes(list)?;
            self.reader.set(&keys::FUNCTION_ATTRS, set);
        }
        self.bundles(parts)?;
        self.targets(parts)?;
        Ok((!result.is_void()).then_some(result))
    }

    /// Those after the first `fixed` are variadic.
    fn arguments(
        &mut self,
        list: Node<'_>,
        fixed: usize,
        is_must_tail: bool,
    ) -> Read<ArgumentTypes> {
        let (mut parts, mut types, mut sets) =
            (list.children(), ArgumentTypes::new(), ParamSets::default());
        while let Some(next) = parts.peek() {
            match next.rule() {
                Rule::ellipsis if is_must_tail => self.reader.mark(&keys::FORWARDS_VARARGS),
                Rule::ellipsis => {
                    return self.reader.fail(next, "only a `musttail` call can pass `...`");
                }
                Rule::metadata_argument => {
                    match next.find(Rule::local) {
                        Some(local) if types.len() >= fixed => {
                            return self.reader.fail(
                                local,
                                "a local value cannot be passed as metadata to `...`",
                            );
                        }
                        Some(_) => self.typed(&mut next.children()).map(drop)?,
                        None => self.metadata_operand(&mut next.children())?,
                    }
                    types.push(types::metadata());
                }
                _ => {
                    let ty = self.reader.ty(&mut parts)?;
                    if let Some(attributes) = parts.next_if(Rule::value_attributes) {
                        sets.set(types.len(), self.reader.attributes(attributes)?);
                    }
                    self.operand(ty, parts.clone().part())?;
                    types.push(ty);
                }
            }
            parts.next();
        }
        self.reader.set_param_attributes(&sets);
        Ok(types)
    }

    fn check_arguments(&self, signature: Signature, arguments: &[Type], list: Node<'_>) -> Read {
        let (wanted, given) = (signature.params.len(), arguments.len());
        if given < wanted || given > wanted && !signature.variadic {
            let message =
                format_args!("the function type takes {wanted} arguments, but this passes {given}");
            return self.reader.fail(list, message);
        }
        let mut pairs = (1..).zip(signature.params.iter().zip(arguments));
        match pairs.find(|(_, (wanted, given))| wanted != *given) {
            Some((position, (wanted, given))) => {
                let (wanted, given) = (wanted.display(), given.display());
                self.reader.fail(list, format_args!("argument {position} has type `{given}`, but the function type takes `{wanted}`"))
            }
            None => Ok(()),
        }
    }

    #[inline]
    fn bundles(&mut self, parts: &mut Children<'_>) -> Read {
        let mut bundles = Vec::new();
        while let Some(bundle) = parts.next_if(Rule::bundle) {
            let (mut operands, before) = (bundle.children(), self.operands.len());
            let tag = string(operands.part());
            self.plain_operands(&mut operands)?;
            bundles.push(Attr::list(&[tag, Attr::int((self.operands.len() - before) as i64)]));
        }
        if !bundles.is_empty() {
            self.reader.set(&keys::BUNDLES, Attr::list(&bundles));
        }
        Ok(())
    }

    /// Takes the operands of a bundle or a pad.
    pub(super) fn plain_operands(&mut self, parts: &mut Children<'_>) -> Read {
        while parts.peek().is_some() {
            match parts.next_if(Rule::metadata_argument) {
                Some(argument) => self.metadata_operand(&mut argument.children())?,
                None => self.typed(parts).map(drop)?,
            }
        }
        Ok(())
    }

    /// Takes metadata as the next operand.
    pub(super) fn metadata_operand(&mut self, parts: &mut Children<'_>) -> Read {
        let metadata = self.reader.metadata(parts)?;
        self.operands.push(Constant::metadata(metadata).value(self.reader.ir));
        Ok(())
    }
}
