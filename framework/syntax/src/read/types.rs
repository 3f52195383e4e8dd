//! The builtin types.

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, AttrKind, Field, Name, Type};

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::decimal;
use crate::vocabulary::*;

/// MLIR's bound on the width of an integer type.
const WIDEST_INTEGER: u32 = (1 << 24) - 1;

/// Whether what is allowed for it is some dialect's business, or not known yet.
fn is_foreign(head: Name) -> bool {
    head == SPELLED.get() || head == ALIAS.get() || head.dialect() != "builtin"
}

fn is_foreign_attribute(attr: Attr) -> bool {
    attr.head().is_some_and(is_foreign) || attr.as_symbol().is_some_and(is_alias_symbol)
}

/// MLIR's dictionaries have no order, so inside a type they are sorted.
fn sorted(attr: Attr) -> Attr {
    let AttrKind::Dict(fields) = attr.kind() else { return attr };
    let mut fields: Vec<_> =
        fields.iter().map(|it| Field::new(it.name, sorted(it.value))).collect();
    fields.sort_by_key(|field| field.name.as_bytes());
    Attr::dict(&fields)
}

impl Reader<'_> {
    pub(super) fn ty(&mut self, node: Match<'_>) -> Option<Type> {
        Some(match node.rule() {
            Rule::integer_type => self.integer_type(node)?,
            Rule::simple_type => Type::new(Name::new([b"builtin.", node.text()].concat()), &[]),
            Rule::function_type => {
                Type::function(&self.types(child(node, 0))?, &self.types(child(node, 1))?)
            }
            Rule::shaped_type => self.remembered(node, Self::shaped_type)?.as_type()?,
            Rule::complex_type => {
                let fits = |ty: Type| ty.bit_width().is_some() || ty.head() == ALIAS.get();
                Type::complex(self.element(child(node, 0), "complex number", fits)?)
            }
            Rule::tuple_type => {
                Type::tuple(&node.children().map(|ty| self.ty(ty)).collect::<Option<Vec<_>>>()?)
            }
            _ => match self.remembered(node, Self::dialect_term)?.as_type() {
                Some(ty) => ty,
                None => return self.fail(node, "expected a type"),
            },
        })
    }

    fn types(&mut self, node: Match<'_>) -> Option<Vec<Type>> {
        match node.rule() {
            Rule::types => node.children().map(|ty| self.ty(ty)).collect(),
            _ => Some(vec![self.ty(node)?]),
        }
    }

    fn integer_type(&self, node: Match<'_>) -> Option<Type> {
        let (signedness, digits) = match node.text() {
            [b's', _, digits @ ..] => (Signedness::Signed, digits),
            [b'u', _, digits @ ..] => (Signedness::Unsigned, digits),
            text => (Signedness::Signless, &text[1..]),
        };
        match decimal::<u32>(digits) {
            Some(width @ ..=WIDEST_INTEGER) => Some(IntegerType { width, signedness }.ty()),
            _ => self.fail(node, format_args!("the width is over the limit of {WIDEST_INTEGER}")),
        }
    }

    fn element(&mut self, node: Match<'_>, of: &str, fits: impl Fn(Type) -> bool) -> Option<Type> {
        let written = node.as_str();
        Some(self.ty(node)?)
            .filter(|&ty| fits(ty))
            .or_else(|| self.fail(node, format_args!("a {of} cannot hold `{written}`")))
    }

    fn shaped_type(&mut self, node: Match<'_>) -> Option<Attr> {
        let (word, shape) = (child(node, 0).as_str(), child(node, 1));
        let kind = match word {
            "tensor" => ShapedKind::Tensor,
            "memref" => ShapedKind::MemRef,
            _ => ShapedKind::Vector,
        };
        let element = self.element(child(node, 2), word, |ty| match ty.as_shaped() {
            _ if ty.is_scalar() || is_foreign(ty.head()) => true,
            _ if kind == ShapedKind::Vector => false,
            Some(inner) if inner.kind() == ShapedKind::MemRef => kind == ShapedKind::MemRef,
            Some(inner) => inner.kind() == ShapedKind::Vector,
            None => ty.as_complex().is_some(),
        })?;
        let sizes = shape.children().map(|size| self.size(size, kind, word));
        let sizes = sizes.collect::<Option<Vec<_>>>()?;
        let mut shaped = match shape.find(Rule::unranked) {
            Some(_) => Shaped::unranked(kind, element),
            None => Shaped::new(kind, &sizes, element),
        };
        if shape.find(Rule::scalable).is_some() {
            let marks: Vec<_> = shape.children().map(|it| it.rule() == Rule::scalable).collect();
            shaped = shaped.with_scalable(&marks);
        }
        let mut rest = node.children().skip(3).peekable();
        if kind == ShapedKind::Tensor
            && let Some(encoding) = rest.next_if(|_| shaped.has_rank())
        {
            shaped = shaped.with_encoding(Some(sorted(self.attribute(encoding)?)));
        }
        match rest.peek() {
            Some(_) if kind == ShapedKind::MemRef => self.finish_memref(shaped, rest),
            Some(&extra) => self.fail(extra, format_args!("this {word} takes nothing more")),
            None => Some(shaped.ty().into()),
        }
    }

    fn size(&self, node: Match<'_>, kind: ShapedKind, word: &str) -> Option<i64> {
        let is_vector = kind == ShapedKind::Vector;
        let size = match node.rule() {
            Rule::count => self.count(node)?,
            Rule::scalable if is_vector => self.count(child(node, 0))?,
            Rule::dynamic | Rule::unranked if !is_vector => DYNAMIC,
            _ => return self.fail(node, format_args!("a {word} cannot have this dimension")),
        };
        if is_vector && size == 0 {
            return self.fail(node, "the sizes of a vector must be positive");
        }
        Some(size)
    }

    /// Adds what follows the element type: a layout, then a memory space.
    fn finish_memref<'m>(
        &mut self,
        memref: Shaped,
        rest: impl Iterator<Item = Match<'m>>,
    ) -> Option<Attr> {
        let (mut rest, mut layout, mut space) = (rest.peekable(), None, None);
        while let Some(node) = rest.next() {
            let attr = self.attribute(node)?;
            let rank = (attr.as_affine_map().map(AffineMap::dimension_count))
                .or_else(|| Some(Strided::of(attr)?.strides.len()));
            let is_layout = rank.is_some() || is_foreign_attribute(attr) && rest.peek().is_some();
            let is_space = is_foreign_attribute(attr)
                || attr.big_integer_value().is_some()
                || matches!(attr.kind(), AttrKind::String(_) | AttrKind::Dict(_));
            match rank {
                _ if space.is_some() => {
                    return self.fail(node, "a memref has one memory space, and it comes last");
                }
                _ if is_layout && !memref.has_rank() => {
                    return self.fail(node, "a memref without a rank cannot have a layout");
                }
                Some(rank) if rank != memref.rank() => {
                    let own = memref.rank();
                    let message = format_args!("the layout has rank {rank}, and the memref {own}");
                    return self.fail(node, message);
                }
                _ if is_layout => layout = Some(attr),
                _ if is_space => space = Some(sorted(attr)),
                _ => return self.fail(node, "expected a layout or a memory space"),
            }
        }
        Some(memref.with_memory_space(space).with_layout(layout).ty().into())
    }

    pub(super) fn count(&self, node: Match<'_>) -> Option<i64> {
        decimal(node.text()).or_else(|| self.fail(node, "the number does not fit 63 bits"))
    }
}
