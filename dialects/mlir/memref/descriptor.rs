//! A memref at run time, and how each view derives one from another. The interpreter and the
//! lowering both go by this, each with its own kind of numbers.

use std::ops::Range;

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::Lower;
use phiral_sdk::{Ir, NESTING_LIMIT, Op, Type};

use super::views::subview_dimensions;
use super::*;
use crate::common::reassociation::groups;
use crate::common::slice::Slice;

/// Where the elements of a memref are. Its parts come in this order in memory and in calls.
#[derive(Clone)]
pub struct Descriptor<T> {
    /// The pointer to free.
    pub allocated: T,
    /// The pointer from which `offset` counts.
    pub aligned: T,
    /// In elements, as the strides are.
    pub offset: T,
    /// One for each dimension.
    pub sizes: Vec<T>,
    /// One for each dimension.
    pub strides: Vec<T>,
}

/// Numbers and pointers of 64 bits, as someone computes with them.
#[allow(missing_docs)]
pub trait Arithmetic<T> {
    fn constant(&mut self, number: i64) -> T;
    fn add(&mut self, a: T, b: T) -> T;
    fn multiply(&mut self, a: T, b: T) -> T;
    fn advance(&mut self, pointer: T, bytes: T) -> T;
    /// `then` if `a` equals `b`, and else `otherwise`.
    fn if_equal(&mut self, a: T, b: i64, then: T, otherwise: T) -> T;
}

/// The builtin type that memory holds for an `element`: itself, or the one type that it is lowered to.
pub fn stored_type(ir: &Ir, mut element: Type) -> Option<Type> {
    for _ in 0..NESTING_LIMIT {
        let Some(lower) = ir.type_interface::<dyn Lower>(element) else { return Some(element) };
        [element] = lower.lowered_type(ir, element)?.try_into().ok()?;
    }
    None
}

/// The bytes from one element to the next, and those to which an access is aligned.
pub fn element_layout(element: Type) -> Option<(u64, u64)> {
    let (scalar, lanes) = match element.as_vector() {
        Some(vector) if vector.rank() > 1 || vector.is_scalable() => return None,
        Some(vector) => (vector.element(), u64::try_from(vector.element_count()?).ok()?),
        None => (element, 1),
    };
    let bits = if scalar.is_index() {
        64
    } else {
        u64::from(scalar.bit_width().filter(|_| scalar.is_scalar())?)
    };
    // LLVM packs the lanes of a vector.
    let is_plain = lanes == 1 || bits >= 8 && bits.is_power_of_two();
    let bytes = |bits: u64| bits.div_ceil(8).checked_next_power_of_two();
    Some((bytes(bits.checked_mul(lanes)?)?, bytes(bits)?.min(16))).filter(|_| is_plain && bits > 0)
}

fn mixed<T: Copy>(
    numbers: &[i64],
    values: &mut impl Iterator<Item = T>,
    math: &mut impl Arithmetic<T>,
) -> Option<Vec<T>> {
    numbers
        .iter()
        .map(|&it| if it == DYNAMIC { values.next() } else { Some(math.constant(it)) })
        .collect()
}

impl<T: Copy> Descriptor<T> {
    /// That of a memref of type `ty` with these parts. What the type states counts instead.
    pub fn of(ty: Shaped, parts: &[T], math: &mut impl Arithmetic<T>) -> Option<Self> {
        let (layout, rank) = (ty.strides().filter(|_| ty.has_rank())?, ty.rank());
        let mut pick = |(&part, number): (&T, i64)| {
            if number == DYNAMIC { part } else { math.constant(number) }
        };
        Some(Self {
            allocated: *parts.first()?,
            aligned: *parts.get(1)?,
            offset: pick((parts.get(2)?, layout.offset)),
            sizes: parts.get(3..3 + rank)?.iter().zip(ty.shape()).map(&mut pick).collect(),
            strides: parts.get(3 + rank..)?.iter().zip(layout.strides).map(&mut pick).collect(),
        })
    }

    /// Of rows without gaps. `dynamic` has the sizes that `shape` lacks.
    pub fn contiguous(
        pointers: [T; 2],
        shape: &[i64],
        dynamic: &[T],
        math: &mut impl Arithmetic<T>,
    ) -> Option<Self> {
        let sizes = mixed(shape, &mut dynamic.iter().copied(), math)?;
        let (mut strides, mut stride) = (sizes.clone(), math.constant(1));
        for dimension in (0..sizes.len()).rev() {
            strides[dimension] = stride;
            if dimension > 0 {
                stride = math.multiply(stride, sizes[dimension]);
            }
        }
        Some(Self {
            allocated: pointers[0],
            aligned: pointers[1],
            offset: math.constant(0),
            sizes,
            strides,
        })
    }

    /// Its parts, in order.
    pub fn parts(&self) -> Vec<T> {
        [&[self.allocated, self.aligned, self.offset][..], &self.sizes, &self.strides].concat()
    }

    /// How many elements after `aligned` the one at `indices` is.
    pub fn position(&self, indices: &[T], math: &mut impl Arithmetic<T>) -> T {
        indices.iter().zip(&self.strides).fold(self.offset, |sum, (&index, &stride)| {
            let step = math.multiply(index, stride);
            math.add(sum, step)
        })
    }

    /// The size of the dimension with this number.
    pub fn size(&self, dimension: T, math: &mut impl Arithmetic<T>) -> Option<T> {
        let (&last, others) = self.sizes.split_last()?;
        Some(
            others
                .iter()
                .zip(0..)
                .fold(last, |rest, (&size, at)| math.if_equal(dimension, at, size, rest)),
        )
    }
}

/// An op that only takes a view of a memref, or takes it apart.
pub struct View {
    /// An unranked source is taken to have a rank, and nothing else that is known.
    from: Shaped,
    shape: Vec<i64>,
    kind: Kind,
}

enum Kind {
    Same,
    Metadata,
    /// With the dimensions that it keeps.
    Subview(Slice, Vec<usize>),
    Reinterpret(Slice),
    Bytes,
    Transpose(Vec<usize>),
    Collapse(Vec<Range<usize>>),
    Expand(Vec<Range<usize>>, Vec<i64>),
}

impl View {
    /// None for any other op, and for a result without a rank.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let name = ir.op_name(op).as_str().strip_prefix("memref.")?;
        let from = ir.type_of(*ir.operands(op).first()?).as_memref()?;
        let to = ir.type_of(*ir.results(op).first()?).as_memref().filter(|it| it.has_rank())?;
        let kind = match name {
            "cast" | "assume_alignment" => Kind::Same,
            "extract_strided_metadata" => Kind::Metadata,
            "subview" => {
                Kind::Subview(Slice::of(ir, op), subview_dimensions(from, &Slice::of(ir, op), to)?)
            }
            "reinterpret_cast" => Kind::Reinterpret(Slice::of(ir, op)),
            "view" => Kind::Bytes,
            "transpose" => Kind::Transpose(
                ir.view::<TransposeOp>(op)?.permutation(ir).as_affine_map()?.as_projection()?,
            ),
            "collapse_shape" => Kind::Collapse(groups(ir, op)),
            "expand_shape" => {
                Kind::Expand(groups(ir, op), ir.view::<ExpandShapeOp>(op)?.static_output_shape(ir))
            }
            _ => return None,
        };
        let from = match kind {
            _ if from.has_rank() => from,
            Kind::Same => to,
            _ => Shaped::new(ShapedKind::MemRef, &[], to.element()),
        };
        Some(Self { from, shape: to.shape(), kind })
    }

    /// How many dimensions of its source it reads.
    pub fn source_rank(&self) -> usize {
        self.from.rank()
    }

    /// The parts of its results, given those of its source, and its other operands.
    pub fn apply<T: Copy>(
        &self,
        source: &[T],
        rest: &[T],
        math: &mut impl Arithmetic<T>,
    ) -> Option<Vec<T>> {
        let (from, mut rest) = (Descriptor::of(self.from, source, math)?, rest.iter().copied());
        let mut window = |slice: &Slice, math: &mut _| {
            Some((
                mixed(&slice.offsets, &mut rest, math)?,
                mixed(&slice.sizes, &mut rest, math)?,
                mixed(&slice.strides, &mut rest, math)?,
            ))
        };
        let pick = |all: &[T], positions: &[usize]| positions.iter().map(|&it| all[it]).collect();
        let new = match &self.kind {
            Kind::Same => from,
            Kind::Metadata => {
                let base = [from.allocated, from.aligned, math.constant(0)];
                return Some([&base, &from.parts()[2..]].concat());
            }
            Kind::Subview(slice, kept) => {
                let (offsets, sizes, steps) = window(slice, math)?;
                let strides =
                    kept.iter().map(|&it| math.multiply(from.strides[it], steps[it])).collect();
                Descriptor {
                    offset: from.position(&offsets, math),
                    sizes: pick(&sizes, kept),
                    strides,
                    ..from
                }
            }
            Kind::Reinterpret(slice) => {
                let (offsets, sizes, strides) = window(slice, math)?;
                Descriptor { offset: offsets[0], sizes, strides, ..from }
            }
            Kind::Bytes => {
                let aligned = math.advance(from.aligned, rest.next()?);
                Descriptor::contiguous(
                    [from.allocated, aligned],
                    &self.shape,
                    &Vec::from_iter(rest),
                    math,
                )?
            }
            Kind::Transpose(order) => Descriptor {
                sizes: pick(&from.sizes, order),
                strides: pick(&from.strides, order),
                ..from
            },
            Kind::Collapse(groups) => {
                let (mut sizes, mut strides) = (Vec::new(), Vec::new());
                for group in groups {
                    let (mut size, mut stride) =
                        (from.sizes[group.start], from.strides[group.start]);
                    for dimension in group.clone().skip(1) {
                        size = math.multiply(size, from.sizes[dimension]);
                        // The stride of a dimension of size 1 means nothing.
                        stride = math.if_equal(
                            from.sizes[dimension],
                            1,
                            stride,
                            from.strides[dimension],
                        );
                    }
                    sizes.push(size);
                    strides.push(stride);
                }
                Descriptor { sizes, strides, ..from }
            }
            Kind::Expand(groups, shape) => {
                let sizes = mixed(shape, &mut rest, math)?;
                let mut strides = vec![math.constant(1); sizes.len()];
                for (group, &outer) in groups.iter().zip(&from.strides) {
                    strides[group.end - 1] = outer;
                    for dimension in group.clone().rev().skip(1) {
                        strides[dimension] =
                            math.multiply(strides[dimension + 1], sizes[dimension + 1]);
                    }
                }
                Descriptor { sizes, strides, ..from }
            }
        };
        Some(new.parts())
    }
}
