//! `dense<..>` and `sparse<..>`: constants of a shaped type.
//!
//! Numbers are kept as little-endian bytes and never as terms, so a constant costs its size. The
//! bytes are cut into chunks, so that building one never holds it twice. Invariant: equal elements
//! are stored once, as a splat; every chunk but the last is full; unused bits are zero.

use num_bigint::{BigInt, Sign};
use phiral_abi::{Attr, Type, name};

use crate::{BuiltinAttr, BuiltinType, FloatAttr, Shaped, parameters};

/// In elements. It is a multiple of 8, since MLIR's text packs eight truth values to a byte.
const CHUNK_LENGTH: usize = 1 << 16;

/// How an element type is stored.
#[derive(Clone, Copy)]
struct Storage {
    /// The element type, or the type of both halves of a complex number.
    scalar: Type,
    width: usize,
    halves: usize,
}

impl Storage {
    /// None where the elements are strings.
    fn of(element: Type) -> Option<Self> {
        let (scalar, halves) = element.as_complex().map_or((element, 1), |half| (half, 2));
        let width = if scalar.is_index() { 64 } else { scalar.bit_width()? };
        Some(Self { scalar, width: width as usize, halves })
    }

    fn scalar_size(self) -> usize {
        self.width.div_ceil(8).max(1)
    }

    fn size(self) -> usize {
        self.halves * self.scalar_size()
    }

    fn decode(self, bytes: &[u8]) -> Attr {
        let word = || bytes.iter().rev().fold(0u128, |word, &byte| word << 8 | u128::from(byte));
        match self.scalar.as_float() {
            Some(kind) => FloatAttr::from_bits(kind, word()).into(),
            None if self.width <= 64 => Attr::integer(word() as i64, self.scalar),
            None => Attr::big_integer(&BigInt::from_bytes_le(Sign::Plus, bytes), self.scalar),
        }
    }
}

/// The elements of `dense<..>`, in row-major order. One is decoded only when it is asked for.
///
/// An element is a constant of the element type, a list of two for a complex number, or a string
/// if the type is no number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Dense(Attr, Shaped);

crate::into_attr!(Dense);

impl Dense {
    /// The constant of type `ty` with these elements, or with one element everywhere. None unless
    /// the shape is static and the elements fit it.
    pub fn new(ty: Type, elements: &[Attr]) -> Option<Self> {
        let mut builder = DenseBuilder::new(ty.as_shaped()?)?;
        elements.iter().try_for_each(|&element| builder.push(element))?;
        builder.finish()
    }

    /// The view of `attr`, if it is one.
    #[inline]
    pub fn of(attr: Attr) -> Option<Self> {
        let ty = parameters(attr, name!("builtin.dense"))?.first()?;
        Some(Self(attr, ty.as_type()?.as_shaped()?))
    }

    /// Its type.
    pub fn ty(self) -> Shaped {
        self.1
    }

    /// How many elements its type has.
    pub fn len(self) -> usize {
        self.1.element_count().unwrap_or(0) as usize
    }

    /// Whether its type has no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    fn stored(self) -> &'static [Attr] {
        &self.0.items()[1..]
    }

    /// Whether all elements are equal.
    pub fn is_splat(self) -> bool {
        let &[only] = self.stored() else { return false };
        Storage::of(self.1.element())
            .is_none_or(|storage| only.as_bytes().is_some_and(|it| it.len() == storage.size()))
    }

    /// The one element, if all are equal.
    pub fn splat(self) -> Option<Attr> {
        self.is_splat().then(|| self.stored_element(0))?
    }

    /// The element at a row-major position.
    pub fn get(self, index: usize) -> Option<Attr> {
        (index < self.len()).then(|| self.splat().or_else(|| self.stored_element(index)))?
    }

    fn stored_element(self, index: usize) -> Option<Attr> {
        let Some(storage) = Storage::of(self.1.element()) else {
            return self.stored().get(index).copied();
        };
        let chunk = self.stored().get(index / CHUNK_LENGTH)?.as_bytes()?;
        let bytes = chunk.chunks_exact(storage.size()).nth(index % CHUNK_LENGTH)?;
        let (first, second) = bytes.split_at(storage.scalar_size());
        Some(match second {
            [] => storage.decode(first),
            _ => Attr::list(&[storage.decode(first), storage.decode(second)]),
        })
    }

    /// Every element. Each becomes a term, so look at [`len`](Self::len) first.
    pub fn elements(self) -> impl Iterator<Item = Attr> {
        (0..self.len()).map_while(move |index| self.get(index))
    }

    /// Every element, if they are integers that fit. A signless one is sign-extended.
    pub fn integers(self) -> Option<Vec<i64>> {
        self.elements().map(Attr::integer_value).collect()
    }

    /// The little-endian bytes of the numbers, in pieces; of one element if it is a splat. Each
    /// number takes whole bytes. None if the elements are strings.
    pub fn bytes(self) -> Option<impl Iterator<Item = &'static [u8]>> {
        Storage::of(self.1.element())?;
        Some(self.stored().iter().filter_map(|chunk| chunk.as_bytes()))
    }

    /// The same elements as a constant of type `ty`, which has the same element type and, unless
    /// this is a splat, as many elements. No bytes are copied.
    pub fn reshape(self, ty: Type) -> Option<Self> {
        let shaped = ty.as_shaped().filter(|shaped| shaped.element() == self.1.element())?;
        let fits = shaped.element_count()? as usize == self.len() || self.is_splat();
        fits.then(|| Self::from_stored(shaped, self.stored()))
    }

    fn from_stored(ty: Shaped, stored: &[Attr]) -> Self {
        Self(Attr::node(name!("builtin.dense"), &[&[ty.ty().into()], stored].concat()), ty)
    }
}

/// Builds a [`Dense`] an element at a time, or from bytes.
pub struct DenseBuilder {
    ty: Shaped,
    storage: Option<Storage>,
    /// Full chunks, or strings.
    stored: Vec<Attr>,
    pending: Vec<u8>,
}

impl DenseBuilder {
    /// A builder with no elements yet. None unless the shape is static.
    pub fn new(ty: Shaped) -> Option<Self> {
        ty.element_count()?;
        let storage = Storage::of(ty.element());
        Some(Self { ty, storage, stored: Vec::new(), pending: Vec::new() })
    }

    /// How many bytes an element takes. None if the elements are strings.
    pub fn element_size(&self) -> Option<usize> {
        self.storage.map(Storage::size)
    }

    /// Adds an element. None if it is not of the element type.
    pub fn push(&mut self, element: Attr) -> Option<()> {
        let Some(storage) = self.storage else {
            return element.as_bytes().map(|_| self.stored.push(element));
        };
        let halves = if storage.halves == 2 { element.items() } else { &[element] };
        let is_scalar = |half: &Attr| half.value_type() == Some(storage.scalar);
        if halves.len() != storage.halves || !halves.iter().all(is_scalar) {
            return None;
        }
        for &half in halves {
            match half.as_float() {
                Some(float) => self.push_bits(float.bits()),
                None => self.push_integer(&half.big_integer_value()?),
            }
        }
        Some(())
    }

    /// Adds a number of at most 128 bits, or half of a complex one, by its bits.
    #[inline]
    pub fn push_bits(&mut self, bits: u128) {
        let size = self.storage.map_or(0, Storage::scalar_size);
        self.push_bytes(&bits.to_le_bytes()[..size.min(16)]);
    }

    /// Adds the low bits of an integer, or of half of a complex one.
    pub fn push_integer(&mut self, value: &BigInt) {
        let mut bytes = value.to_signed_bytes_le();
        let fill = if value.sign() == Sign::Minus { 0xff } else { 0 };
        bytes.resize(self.storage.map_or(0, Storage::scalar_size), fill);
        self.push_bytes(&bytes);
    }

    /// Adds little-endian bytes, which need not end with an element.
    pub fn push_bytes(&mut self, mut bytes: &[u8]) {
        let Some(storage) = self.storage else { return };
        let full = CHUNK_LENGTH * storage.size();
        while let Some(rest) = bytes.split_off(..full - self.pending.len()) {
            self.pending.extend_from_slice(rest);
            self.close_chunk(storage);
        }
        self.pending.extend_from_slice(bytes);
    }

    fn close_chunk(&mut self, storage: Storage) {
        let spare = 8 * storage.scalar_size() - storage.width;
        if spare > 0 {
            for scalar in self.pending.chunks_exact_mut(storage.scalar_size()) {
                scalar[scalar.len() - 1] &= (0xffu16 >> spare) as u8;
            }
        }
        self.stored.push(Attr::string(&self.pending));
        self.pending.clear();
    }

    /// The constant. None unless it was given one element, or as many as the type has.
    pub fn finish(mut self) -> Option<Dense> {
        if let Some(storage) = self.storage.filter(|_| !self.pending.is_empty()) {
            self.close_chunk(storage);
        }
        let pieces = self.stored.iter().filter_map(|piece| piece.as_bytes());
        let (count, splat) = match self.element_size() {
            Some(size) => {
                let total: usize = pieces.clone().map(<[u8]>::len).sum();
                let mut elements = pieces.flat_map(|chunk| chunk.chunks_exact(size));
                let splat = elements.next().filter(|&first| elements.all(|other| other == first));
                (total.is_multiple_of(size).then_some(total / size)?, splat.map(Attr::string))
            }
            None => {
                let is_everywhere = |first: &Attr| self.stored.iter().all(|other| other == first);
                (self.stored.len(), self.stored.first().copied().filter(is_everywhere))
            }
        };
        let stored = if splat.is_some() { splat.as_slice() } else { &self.stored };
        (count == 1 || count as i64 == self.ty.element_count()?)
            .then(|| Dense::from_stored(self.ty, stored))
    }
}

/// `sparse<indices, values> : ty`, whose other elements are zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Sparse {
    /// Its type.
    pub ty: Shaped,
    /// A tensor of `i64`, with a row of coordinates for each value.
    pub indices: Dense,
    /// A tensor of one dimension.
    pub values: Dense,
}

impl Sparse {
    /// The view of `attr`, if it is one.
    pub fn of(attr: Attr) -> Option<Self> {
        let &[ty, indices, values] = parameters(attr, name!("builtin.sparse"))? else {
            return None;
        };
        let ty = ty.as_type()?.as_shaped()?;
        Some(Self { ty, indices: Dense::of(indices)?, values: Dense::of(values)? })
    }
}

impl From<Sparse> for Attr {
    fn from(Sparse { ty, indices, values }: Sparse) -> Self {
        Self::node(name!("builtin.sparse"), &[ty.ty().into(), indices.into(), values.into()])
    }
}
