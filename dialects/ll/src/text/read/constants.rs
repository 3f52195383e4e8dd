//! Constants, each checked against the type that is written before it.

use phiral_sdk::{Attr, Name, Type};
use smallvec::SmallVec;

use super::tokens::{opcode, small_integer};
use super::{Read, Reader, matching};
use crate::text::escape::unquote;
use crate::text::float;
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{Constant, Flags, InlineAsm, Opcode, TypeExt, TypeKind, symbols, types};

type Members = SmallVec<[Constant; 8]>;

impl Reader<'_> {
    /// Takes a type and the constant after it.
    pub(super) fn typed_constant(&mut self, parts: &mut Children<'_>) -> Read<Constant> {
        let ty = self.ty(parts)?;
        self.constant(ty, parts.part())
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type, node: Node<'_>) -> Read<Constant> {
        if node.rule() == Rule::integer
            && let Some(value) = small_integer(node)
            && let Some(width) = usual_width(ty)
        {
            let wrapped = value << (64 - width) >> (64 - width);
            return Ok(Constant { ty, content: self.caches.integer(wrapped) });
        }
        self.rarer_constant(ty, node)
    }

    #[inline(never)]
    fn rarer_constant(&mut self, ty: Type, node: Node<'_>) -> Read<Constant> {
        let mut parts = node.children();
        let global = |node| self.symbol(symbols::global_space(), node);
        Ok(match (node.rule(), ty.kind()) {
            (Rule::global, TypeKind::Pointer(_)) => Constant::global(ty, global(node)?),
            (Rule::simple_constant, kind) => return self.simple_constant(ty, kind, node),
            (Rule::integer, TypeKind::Int(_)) => match small_integer(node) {
                Some(value) => Constant::int(ty, value),
                None => Constant::big_int(ty, &self.big_integer(node)?),
            },
            (Rule::float, TypeKind::Float(format)) => match float::parse(node.as_str(), format) {
                Ok(bits) => Constant::float(ty, bits),
                Err(why) => {
                    return self
                        .fail(node, format_args!("this is no `{}`: {why}", format.keyword()));
                }
            },
            (Rule::vector_constant, TypeKind::Vector { scalable: false, .. })
            | (Rule::array_constant, TypeKind::Array { .. })
            | (
                Rule::struct_constant,
                TypeKind::Struct { packed: false, .. } | TypeKind::Named(_),
            )
            | (
                Rule::packed_struct_constant,
                TypeKind::Struct { packed: true, .. } | TypeKind::Named(_),
            ) => {
                return self.aggregate(ty, node);
            }
            (Rule::string_constant, TypeKind::Array { length, element })
                if element == types::i8() =>
            {
                let bytes = unquote(parts.part().text());
                if bytes.len() as u64 != length {
                    let (count, ty) = (bytes.len(), ty.display());
                    return self.fail(
                        node,
                        format_args!("this string has {count} bytes, so it is no `{ty}`"),
                    );
                }
                Constant::string(ty, &bytes)
            }
            (Rule::splat, TypeKind::Vector { element, .. }) => {
                Constant::splat(ty, self.member(&mut parts, Some(element))?)
            }
            (Rule::block_address, TypeKind::Pointer(_)) => {
                let (function, block) = (global(parts.part())?, self.local_name(parts.part())?);
                Constant::block_address(ty, function, block.label())
            }
            (Rule::local_equivalent, TypeKind::Pointer(_)) => {
                Constant::dso_local_equivalent(ty, global(parts.part())?)
            }
            (Rule::no_cfi, TypeKind::Pointer(_)) => Constant::no_cfi(ty, global(parts.part())?),
            (Rule::signed_pointer, TypeKind::Pointer(_)) => {
                Constant::ptr_auth(ty, &self.operands(parts)?)
            }
            (
                Rule::gep_expression
                | Rule::cast_expression
                | Rule::binary_expression
                | Rule::vector_expression,
                _,
            ) => {
                let expression = self.expression(node)?;
                if expression.ty != ty {
                    return self.wrong_type(node, expression.ty, ty);
                }
                expression
            }
            (Rule::local, _) => return self.fail(node, "a local value cannot be used here"),
            _ => return self.misfit(ty, node),
        })
    }

    fn simple_constant(&self, ty: Type, kind: TypeKind, node: Node<'_>) -> Read<Constant> {
        let holds_data =
            !matches!(kind, TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_));
        Ok(match (node.text(), kind) {
            (b"null", TypeKind::Pointer(_)) => Constant::null(ty),
            (b"true", TypeKind::Int(1)) => cached!(Constant, Constant::bool(true)),
            (b"false", TypeKind::Int(1)) => cached!(Constant, Constant::bool(false)),
            (b"none", TypeKind::Token) => Constant::none(ty),
            (b"poison", _) if holds_data => Constant::poison(ty),
            (b"undef", _) if holds_data => Constant::undef(ty),
            (b"zeroinitializer", _) if holds_data => Constant::zero(ty),
            _ => return self.misfit(ty, node),
        })
    }

    #[cold]
    fn misfit<T>(&self, ty: Type, node: Node<'_>) -> Read<T> {
        let what = match node.rule() {
            Rule::integer => "an integer",
            Rule::float => "a floating-point number",
            Rule::string_constant => "a string",
            Rule::array_constant => "an array",
            Rule::vector_constant | Rule::splat => "a vector",
            Rule::struct_constant => "a struct that is not packed",
            Rule::packed_struct_constant => "a packed struct",
            Rule::simple_constant => &format!("`{}`", node.as_str()),
            _ => "an address",
        };
        self.fail(node, format_args!("expected a value of type `{}`, found {what}", ty.display()))
    }

    #[cold]
    pub(super) fn wrong_type<T>(&self, node: Node<'_>, found: Type, wanted: Type) -> Read<T> {
        let (found, wanted) = (found.display(), wanted.display());
        self.fail(node, format_args!("expected a value of type `{wanted}`, found one of `{found}`"))
    }

    fn member(&mut self, parts: &mut Children<'_>, wanted: Option<Type>) -> Read<Constant> {
        let first = parts.clone().part();
        let member = self.typed_constant(parts)?;
        match wanted {
            Some(wanted) if wanted != member.ty => self.wrong_type(first, member.ty, wanted),
            _ => Ok(member),
        }
    }

    /// The body of a named struct is known only inside a function. Elsewhere the verifier checks.
    fn aggregate(&mut self, ty: Type, node: Node<'_>) -> Read<Constant> {
        let kind = ty.resolved(self.ir_for(ty));
        let (count, element) = match kind {
            TypeKind::Vector { lanes, element, .. } => (Some(lanes.into()), Some(element)),
            TypeKind::Array { length, element } => (Some(length), Some(element)),
            TypeKind::Struct { packed, .. } if packed == (node.rule() == Rule::struct_constant) => {
                return self.misfit(ty, node);
            }
            TypeKind::Struct { fields, .. } => (Some(fields.len() as u64), None),
            _ => (None, None),
        };
        let (mut parts, mut members) = (node.children(), Members::new());
        while parts.peek().is_some() {
            let wanted = match kind {
                TypeKind::Struct { fields, .. } => fields.get(members.len()),
                _ => element,
            };
            members.push(self.member(&mut parts, wanted)?);
        }
        match count {
            Some(count) if count != members.len() as u64 => {
                let (ty, found) = (ty.display(), members.len());
                self.fail(node, format_args!("`{ty}` has {count} members, but this has {found}"))
            }
            // LLVM gives `[]` this meaning.
            Some(0) if element.is_some() => Ok(Constant::poison(ty)),
            _ => Ok(Constant::aggregate(ty, &members)),
        }
    }

    fn operands(&mut self, mut parts: Children<'_>) -> Read<Members> {
        let mut operands = Members::new();
        while parts.peek().is_some() {
            operands.push(self.typed_constant(&mut parts)?);
        }
        Ok(operands)
    }

    /// A constant expression, at the type that its operands give it.
    pub(super) fn expression(&mut self, node: Node<'_>) -> Read<Constant> {
        let mut parts = node.children();
        if node.rule() == Rule::gep_expression {
            return self.gep_expression(parts);
        }
        let keyword = parts.part();
        let opcode = opcode(keyword);
        use Opcode::*;
        let arity = match opcode {
            Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast => {
                let operand = self.typed_constant(&mut parts)?;
                return Ok(Constant::expression(
                    self.ty(&mut parts)?,
                    opcode,
                    Flags::NONE,
                    &[operand],
                ));
            }
            Add | Sub | Xor | ExtractElement => 2,
            InsertElement | ShuffleVector => 3,
            _ => return self.fail(keyword, matching::retired_expression(opcode)),
        };
        let (flags, operands) = (self.flags(&mut parts, opcode)?, self.operands(parts)?);
        if operands.len() != arity {
            return self.fail(node, format_args!("`{opcode}` takes {arity} operands"));
        }
        let ty = result_of(opcode, operands[0].ty, operands[arity - 1].ty);
        Ok(Constant::expression(ty, opcode, flags, &operands))
    }

    fn gep_expression(&mut self, mut parts: Children<'_>) -> Read<Constant> {
        let flags = self.flags(&mut parts, Opcode::GetElementPtr)?;
        let in_range = parts.next_if(Rule::in_range).map(|range| self.bounds(range)).transpose()?;
        let (element, operands) = (self.ty(&mut parts)?, self.operands(parts)?);
        let ty = operands[1..].iter().fold(operands[0].ty, |ty, index| indexed(ty, index.ty));
        Ok(Constant::gep(ty, flags, in_range, element, &operands))
    }

    fn bounds(&mut self, range: Node<'_>) -> Read<[Attr; 2]> {
        let mut parts = range.children();
        let (start, end) = (parts.part(), parts.part());
        if self.big_integer(start)? >= self.big_integer(end)? {
            return self.fail(range, "this range must end after it starts");
        }
        Ok([self.integer_attr(start)?, self.integer_attr(end)?])
    }
}

pub(super) fn inline_asm(node: Node<'_>) -> Constant {
    let has = |flag: &str| node.all(Rule::asm_flag).any(|found| found.text() == flag.as_bytes());
    let string = |index| {
        let found = node.all(Rule::string).nth(index);
        Name::new(unquote(found.map_or(&[], Node::text)))
    };
    let asm = InlineAsm {
        text: string(0),
        constraints: string(1),
        side_effect: has("sideeffect"),
        align_stack: has("alignstack"),
        intel_dialect: has("inteldialect"),
        unwind: has("unwind"),
    };
    Constant::inline_asm(types::ptr(), asm)
}

#[inline]
fn usual_width(ty: Type) -> Option<u32> {
    let usual = [(types::i32(), 32), (types::i64(), 64), (types::i8(), 8), (types::i16(), 16)];
    usual.into_iter().find(|&(usual, _)| usual == ty).map(|(_, width)| width)
}

/// The type of a binary or a vector op, given those of its first and last operands.
pub(super) fn result_of(opcode: Opcode, first: Type, last: Type) -> Type {
    match opcode {
        Opcode::ExtractElement => first.scalar(),
        Opcode::ShuffleVector => last.with_scalar(first.scalar()),
        _ => first,
    }
}

/// The type of a comparison of two values of type `operand`.
#[inline]
pub(super) fn comparison_of(operand: Type) -> Type {
    if usual_width(operand).is_some() { types::i1() } else { operand.with_scalar(types::i1()) }
}

/// The type of an address once an index of type `index` has been applied to it.
#[inline]
pub(super) fn indexed(address: Type, index: Type) -> Type {
    let is_scalar = index == types::i32() || index == types::i64();
    if is_scalar || address.is_vector() { address } else { index.with_scalar(address) }
}
