//! Types. A typed pointer becomes `ptr`, and an alias becomes the type that it stands for.

use phiral_sdk::{Attr, NESTING_LIMIT, Name, Symbol, Type};
use smallvec::SmallVec;

use super::{Read, Reader, matching};
use crate::text::escape::unquote;
use crate::text::syntax::{Children, Node, Parts, Rule, unsigned};
use crate::{FloatKind, TypeExt, TypeKind, symbols, types};

const WIDEST_INTEGER: u64 = 1 << 23;
/// Aliases of aliases can double a type's text at each step.
const LONGEST_EXPANSION: usize = 1 << 20;

/// What `%name = type i32` defines.
#[derive(Clone, Copy)]
pub(super) struct Alias {
    ty: Type,
    depth: usize,
    length: usize,
}

/// What each `usual_type` is. A table spares the processor a guess at every operand.
#[derive(Clone, Copy)]
pub(super) struct UsualTypes([Type; 16]);

impl UsualTypes {
    pub(super) fn get() -> Self {
        cached!(UsualTypes, {
            let mut table = [types::ptr(); _];
            for width in [1, 8, 32, 64] {
                table[Self::slot(format!("i{width}").as_bytes())] = types::int(width);
            }
            Self(table)
        })
    }

    /// They differ in the low bits of their second bytes.
    #[inline(always)]
    fn slot(text: &[u8]) -> usize {
        usize::from(text[1] % 16)
    }
}

#[inline]
fn is_suffix(rule: Option<Rule>) -> bool {
    matches!(rule, Some(Rule::parameter_types | Rule::pointer_suffix))
}

impl Reader<'_> {
    /// Takes the type that comes next, which must not be `void`.
    #[inline(always)]
    pub(super) fn ty(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        match parts.next_if(Rule::usual_type) {
            Some(node) => Ok(self.usual_type(node)),
            None => self.rarer_value_type(parts),
        }
    }

    #[inline(never)]
    fn rarer_value_type(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        let base = parts.part();
        let ty = self.type_from(base, parts)?;
        if ty.is_void() {
            self.fail(base, "only a function's result can be `void`")
        } else {
            Ok(ty)
        }
    }

    /// Takes the type that comes next, which may be `void`.
    #[inline]
    pub(super) fn result_type(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        self.type_from(parts.part(), parts)
    }

    #[inline(always)]
    fn usual_type(&self, node: Node<'_>) -> Type {
        self.usual_types.0[UsualTypes::slot(&self.text[node.start()..])]
    }

    #[inline(always)]
    fn type_from(&mut self, base: Node<'_>, parts: &mut Children<'_>) -> Read<Type> {
        if base.rule() == Rule::usual_type {
            Ok(self.usual_type(base))
        } else if base.text() == b"void" && !is_suffix(parts.next_rule()) {
            Ok(types::void())
        } else {
            self.rarer_type(base, parts)
        }
    }

    #[inline(never)]
    fn rarer_type(&mut self, base: Node<'_>, parts: &mut Children<'_>) -> Read<Type> {
        let (suffixes, mut count, mut end) = (parts.clone(), 0, base.end());
        while is_suffix(parts.next_rule()) {
            (count, end) = (count + 1, parts.part().end());
        }
        let term = self.remembered(&self.text[base.start()..end], |reader| {
            let (mut ty, mut last) = (reader.base_type(base)?, base.rule());
            for suffix in suffixes.take(count) {
                ty = match suffix.rule() {
                    Rule::parameter_types => reader.function_type(ty, suffix)?,
                    _ if last == Rule::pointer_type => {
                        return reader.fail(suffix, "`ptr` is a pointer already, and takes no `*`");
                    }
                    _ => reader.pointer_to(ty, suffix)?,
                };
                last = suffix.rule();
            }
            Ok(ty.into())
        })?;
        Ok(types::expect(term))
    }

    fn base_type(&mut self, node: Node<'_>) -> Read<Type> {
        let mut parts = node.children();
        Ok(match node.rule() {
            Rule::integer_type => match unsigned(&node.text()[1..]) {
                Some(width @ 1..=WIDEST_INTEGER) => types::int(width as u32),
                _ => {
                    return self
                        .fail(node, format_args!("an integer has 1 to {WIDEST_INTEGER} bits"));
                }
            },
            Rule::pointer_type => types::ptr_in(self.address_space(&mut parts)?.unwrap_or(0)),
            Rule::named_type => {
                let symbol = self.symbol(symbols::type_space(), node)?;
                self.aliases.get(&symbol).map_or_else(|| types::named(symbol), |alias| alias.ty)
            }
            Rule::array_type => {
                types::array(self.count(parts.part(), 64)?, self.member_type(&mut parts)?)
            }
            Rule::vector_type => self.vector_type(node)?,
            Rule::struct_type | Rule::packed_struct_type => {
                let mut fields = SmallVec::<[Type; 16]>::new();
                while parts.peek().is_some() {
                    fields.push(self.member_type(&mut parts)?);
                }
                types::structure(&fields, node.rule() == Rule::packed_struct_type)
            }
            Rule::target_type => self.target_type(parts)?,
            _ => simple_type(node.as_str()),
        })
    }

    fn member_type(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        let first = parts.part();
        let ty = self.type_from(first, parts)?;
        use TypeKind::*;
        if matches!(ty.kind(), Void | Label | Metadata | Token | Function(_)) {
            return self.fail(first, format_args!("an aggregate cannot hold `{}`", ty.display()));
        }
        Ok(ty)
    }

    fn vector_type(&mut self, node: Node<'_>) -> Read<Type> {
        let mut parts = node.children();
        let make = parts
            .next_if(Rule::scalable)
            .map_or(types::vector as fn(_, _) -> _, |_| types::scalable_vector);
        let (lanes, element) = (self.count(parts.part(), 32)? as u32, self.ty(&mut parts)?);
        use TypeKind::*;
        if lanes == 0 {
            self.fail(node, "a vector needs at least one lane")
        } else if !matches!(element.kind(), Int(_) | Float(_) | Pointer(_) | Target { .. }) {
            self.fail(node, format_args!("a vector cannot hold `{}`", element.display()))
        } else {
            Ok(make(lanes, element))
        }
    }

    fn target_type(&mut self, mut parts: Children<'_>) -> Read<Type> {
        let name = Name::new(unquote(parts.part().text()));
        let mut params = Vec::new();
        while parts.next_rule().is_some_and(|rule| rule != Rule::count) {
            params.push(self.result_type(&mut parts)?);
        }
        let integers = parts.map(|count| Ok(self.count(count, 32)? as u32));
        Ok(types::target(name, &params, &integers.collect::<Read<Vec<_>>>()?))
    }

    fn function_type(&mut self, result: Type, list: Node<'_>) -> Read<Type> {
        let (mut parts, mut params) = (list.children(), SmallVec::<[Type; 16]>::new());
        while parts.next_rule().is_some_and(|rule| rule != Rule::ellipsis) {
            params.push(self.parameter_type(&mut parts)?);
        }
        self.signature(list, result, &params, parts.next().is_some())
    }

    /// The function type that `node` describes.
    pub(super) fn signature(
        &self,
        node: Node<'_>,
        result: Type,
        params: &[Type],
        variadic: bool,
    ) -> Read<Type> {
        if matches!(result.kind(), TypeKind::Function(_) | TypeKind::Label | TypeKind::Metadata) {
            return self
                .fail(node, format_args!("a function cannot return `{}`", result.display()));
        }
        Ok(types::function(result, params, variadic))
    }

    pub(super) fn parameter_type(&mut self, parts: &mut Children<'_>) -> Read<Type> {
        let first = parts.clone().part();
        let ty = self.ty(parts)?;
        if ty.signature().is_some() {
            return self.fail(first, "a parameter cannot be a function; use `ptr`");
        }
        Ok(ty)
    }

    fn pointer_to(&mut self, pointee: Type, suffix: Node<'_>) -> Read<Type> {
        use TypeKind::*;
        if matches!(pointee.kind(), Void | Label | Metadata | Token | X86Amx) {
            return self.fail(
                suffix,
                format_args!("nothing points to `{}`; use `ptr`", pointee.display()),
            );
        }
        Ok(types::ptr_in(self.address_space(&mut suffix.children())?.unwrap_or(0)))
    }

    /// Takes an `addrspace(...)`, if one comes next.
    #[inline]
    pub(super) fn address_space(&mut self, parts: &mut Children<'_>) -> Read<Option<u32>> {
        parts.next_if(Rule::address_space).map(|node| self.space_number(node)).transpose()
    }

    pub(super) fn space_number(&mut self, node: Node<'_>) -> Read<u32> {
        let space = node.children().part();
        self.is_repeatable &= space.rule() == Rule::count;
        match space.text() {
            b"\"A\"" => Ok(self.spaces.stack),
            b"\"G\"" => Ok(self.spaces.globals),
            b"\"P\"" => Ok(self.spaces.program),
            [b'"', ..] => self.fail(space, r#"an address space is a number, "A", "G" or "P""#),
            _ => Ok(self.count(space, 24)? as u32),
        }
    }

    /// Makes `symbol` stand for `ty`, which `item` spells, from here on.
    pub(super) fn alias(&mut self, symbol: Symbol, ty: Type, item: Node<'_>) -> Read {
        let (mut inner_depth, mut length) = (0, item.text().len());
        for name in item.descendants().skip(2).filter(|node| node.rule() == Rule::named_type) {
            let mentioned = self.symbol(symbols::type_space(), name)?;
            if let Some(inner) = self.aliases.get(&mentioned) {
                (inner_depth, length) = (inner_depth.max(inner.depth), length + inner.length);
            } else if mentioned == symbol {
                return self.fail(name, "only a struct type can mention itself");
            }
        }
        let depth = inner_depth + matching::depth(item) - 2;
        if depth > NESTING_LIMIT {
            self.fail(item, matching::too_deep())
        } else if length > LONGEST_EXPANSION {
            self.fail(item, "written out, this type is longer than the limit of 1 MiB")
        } else if self.aliases.insert(symbol, Alias { ty, depth, length }).is_some() {
            self.fail(item, format_args!("`{symbol}` is defined twice"))
        } else {
            Ok(())
        }
    }

    /// As [`ty`](Self::ty), for an attribute.
    #[inline]
    pub(super) fn type_attr(&mut self, parts: &mut Children<'_>) -> Read<Attr> {
        self.ty(parts).map(Type::as_attr)
    }
}

fn simple_type(keyword: &str) -> Type {
    match keyword {
        "void" => types::void(),
        "label" => types::label(),
        "metadata" => types::metadata(),
        "token" => types::token(),
        _ => {
            let format = FloatKind::ALL.into_iter().find(|format| format.keyword() == keyword);
            format.map_or_else(types::x86_amx, types::float)
        }
    }
}
