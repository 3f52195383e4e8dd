//! Tensors, memrefs and vectors.
//!
//! The parameters of each are its shape, its element type, then any encoding, or any layout and
//! any memory space. The shape is unit if there is no rank; a scalable size is a list of one.

use phiral_abi::{Attr, AttrKind, Type, name};

use crate::{AffineMap, BuiltinAttr, DYNAMIC, Strided};

/// How a term holds [`DYNAMIC`]: small integers need no look-up.
const STORED_DYNAMIC: i64 = -1;

/// Which of the three shaped types one is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ShapedKind {
    /// `tensor<..>`, a value.
    Tensor,
    /// `memref<..>`, a view of memory.
    MemRef,
    /// `vector<..>`, a value of a static shape.
    Vector,
}

/// A tensor, memref or vector type. A size is [`DYNAMIC`] where it is written `?`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shaped {
    ty: Type,
    kind: ShapedKind,
    element: Type,
}

impl From<Shaped> for Type {
    fn from(shaped: Shaped) -> Self {
        shaped.ty
    }
}

fn stored(size: i64) -> Attr {
    Attr::int(if size == DYNAMIC { STORED_DYNAMIC } else { size })
}

fn size_of(stored: Attr) -> i64 {
    match stored.as_int().or_else(|| stored.items().first()?.as_int()) {
        Some(STORED_DYNAMIC) | None => DYNAMIC,
        Some(size) => size,
    }
}

fn shape_term(shape: &[i64]) -> Attr {
    Attr::list(&shape.iter().copied().map(stored).collect::<Vec<_>>())
}

impl Shaped {
    /// The type of this kind, shape and element type.
    pub fn new(kind: ShapedKind, shape: &[i64], element: Type) -> Self {
        Self::build(kind, shape_term(shape), element, &[])
    }

    /// `tensor<*xf32>` or `memref<*xf32>`.
    pub fn unranked(kind: ShapedKind, element: Type) -> Self {
        Self::build(kind, Attr::unit(), element, &[])
    }

    fn build(kind: ShapedKind, shape: Attr, element: Type, rest: &[Attr]) -> Self {
        let head = match kind {
            ShapedKind::Tensor => name!("builtin.tensor"),
            ShapedKind::MemRef => name!("builtin.memref"),
            ShapedKind::Vector => name!("builtin.vector"),
        };
        let ty = match rest {
            [] => Type::new(head, &[shape, element.into()]),
            _ => Type::new(head, &[&[shape, element.into()], rest].concat()),
        };
        Self { ty, kind, element }
    }

    /// The view of `ty`, if it is a shaped type.
    #[inline]
    pub fn of(ty: Type) -> Option<Self> {
        let &[_, element, ..] = ty.params() else { return None };
        let kind = match ty.head() {
            head if head == name!("builtin.tensor") => ShapedKind::Tensor,
            head if head == name!("builtin.memref") => ShapedKind::MemRef,
            head if head == name!("builtin.vector") => ShapedKind::Vector,
            _ => return None,
        };
        Some(Self { ty, kind, element: element.as_type()? })
    }

    /// The type.
    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    /// Whether it is a tensor, a memref or a vector.
    #[inline]
    pub fn kind(self) -> ShapedKind {
        self.kind
    }

    /// The type of its elements.
    #[inline]
    pub fn element(self) -> Type {
        self.element
    }

    fn sizes(self) -> &'static [Attr] {
        self.ty.params()[0].items()
    }

    fn rest(self) -> &'static [Attr] {
        &self.ty.params()[2..]
    }

    /// False for `tensor<*xf32>` and `memref<*xf32>`.
    pub fn has_rank(self) -> bool {
        self.ty.params()[0].kind() != AttrKind::Unit
    }

    /// The number of dimensions; 0 if it has no rank.
    pub fn rank(self) -> usize {
        self.sizes().len()
    }

    /// The size of each dimension; empty if it has no rank.
    pub fn shape(self) -> Vec<i64> {
        self.sizes().iter().copied().map(size_of).collect()
    }

    /// The size of one dimension, if it has that dimension and the size is static.
    pub fn static_size(self, dimension: usize) -> Option<i64> {
        Some(size_of(*self.sizes().get(dimension)?)).filter(|&size| size != DYNAMIC)
    }

    /// How many sizes are `?`.
    pub fn dynamic_count(self) -> usize {
        self.sizes().iter().filter(|&&size| size_of(size) == DYNAMIC).count()
    }

    /// Whether it has a rank and no size is `?`.
    pub fn is_static(self) -> bool {
        self.has_rank() && self.dynamic_count() == 0
    }

    /// The product of the sizes, if they are static and it fits 63 bits.
    pub fn element_count(self) -> Option<i64> {
        let mut sizes = self.sizes().iter().copied().map(size_of);
        self.is_static().then(|| sizes.try_fold(1, i64::checked_mul))?
    }

    /// Whether both could have the same shape when the program runs.
    pub fn is_compatible(self, other: Self) -> bool {
        let agree = |(a, b): (&Attr, &Attr)| a == b || [*a, *b].map(size_of).contains(&DYNAMIC);
        !self.has_rank()
            || !other.has_rank()
            || self.rank() == other.rank() && self.sizes().iter().zip(other.sizes()).all(agree)
    }

    /// Whether the ranks and sizes are equal, and the same sizes are scalable.
    pub fn has_shape_of(self, other: Self) -> bool {
        self.ty.params()[0] == other.ty.params()[0]
    }

    /// For each dimension of a vector, whether it is written `[4]`.
    pub fn scalable(self) -> Vec<bool> {
        self.sizes().iter().map(|size| size.as_int().is_none()).collect()
    }

    /// Whether any dimension is scalable.
    pub fn is_scalable(self) -> bool {
        self.sizes().iter().any(|size| size.as_int().is_none())
    }

    /// The encoding of a tensor.
    pub fn encoding(self) -> Option<Attr> {
        self.rest().first().copied().filter(|_| self.kind == ShapedKind::Tensor)
    }

    fn layout_and_space(self) -> (Option<Attr>, Option<Attr>) {
        match *self.rest() {
            _ if self.kind != ShapedKind::MemRef => (None, None),
            [layout, space] => (Some(layout), Some(space)),
            [layout] if Strided::of(layout).is_some() || AffineMap::of(layout).is_some() => {
                (Some(layout), None)
            }
            _ => (None, self.rest().first().copied()),
        }
    }

    /// The layout of a memref, an [`AffineMap`] or a [`Strided`], unless it is the identity.
    pub fn layout(self) -> Option<Attr> {
        self.layout_and_space().0
    }

    /// The memory space of a memref, unless it is the default.
    pub fn memory_space(self) -> Option<Attr> {
        self.layout_and_space().1
    }

    /// The strides and the offset of a ranked memref, if its layout comes down to those.
    pub fn strides(self) -> Option<Strided> {
        match self.layout() {
            _ if !self.has_rank() => None,
            None => Some(Strided::contiguous(&self.shape())),
            Some(layout) => Strided::of(layout).or_else(|| Strided::of_map(AffineMap::of(layout)?)),
        }
    }

    /// The same with other sizes, none of them scalable. A layout stays as it is.
    pub fn with_shape(self, shape: &[i64]) -> Self {
        Self::build(self.kind, shape_term(shape), self.element, self.rest())
    }

    /// The same with another element type.
    pub fn with_element(self, element: Type) -> Self {
        Self::build(self.kind, self.ty.params()[0], element, self.rest())
    }

    /// The same shape and element type as another kind, with no encoding, layout or memory space.
    pub fn with_kind(self, kind: ShapedKind) -> Self {
        Self::build(kind, self.ty.params()[0], self.element, &[])
    }

    /// The same vector, scalable in just the dimensions that `scalable` marks.
    pub fn with_scalable(self, scalable: &[bool]) -> Self {
        let size = |(index, &size): (usize, &Attr)| match scalable.get(index) {
            Some(true) => Attr::list(&[stored(size_of(size))]),
            _ => stored(size_of(size)),
        };
        let sizes: Vec<Attr> = self.sizes().iter().enumerate().map(size).collect();
        Self::build(self.kind, Attr::list(&sizes), self.element, self.rest())
    }

    /// The same tensor with another encoding.
    pub fn with_encoding(self, encoding: Option<Attr>) -> Self {
        Self::build(self.kind, self.ty.params()[0], self.element, encoding.as_slice())
    }

    /// The same memref with another layout. An identity map is no layout.
    pub fn with_layout(self, layout: Option<Attr>) -> Self {
        let layout = layout.filter(|&it| !AffineMap::of(it).is_some_and(AffineMap::is_identity));
        self.with_layout_and_space(layout, self.memory_space())
    }

    /// The same memref in another memory space. An integer 0 is the default space.
    pub fn with_memory_space(self, space: Option<Attr>) -> Self {
        let space = space.filter(|space| space.integer_value() != Some(0));
        self.with_layout_and_space(self.layout(), space)
    }

    fn with_layout_and_space(self, layout: Option<Attr>, space: Option<Attr>) -> Self {
        let rest: Vec<Attr> = layout.into_iter().chain(space).collect();
        Self::build(self.kind, self.ty.params()[0], self.element, &rest)
    }
}
