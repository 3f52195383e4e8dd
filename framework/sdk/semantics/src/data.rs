//! The data of a run. A value is a list of [`Word`]s, and memory is made of [`Cell`]s.
//!
//! A run is always one execution that the program allows. Where the program allows several, as
//! with `undef`, the bits that another could have given differently are marked loose. Validation
//! never reports a difference in those.

use phiral_views::Type;
use phiral_views::abi::Slice;

/// An allocation. A pointer may only reach the one that it was derived from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
#[repr(transparent)]
pub struct Object(u32);

/// Where an [`Object`] lives.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Storage {
    /// A variable or a function of the module.
    Global,
    /// A buffer that validation made up.
    Input,
    /// Until its function returns.
    Stack,
    /// Until it is freed.
    Heap,
}

impl Object {
    /// What a number has. Used as a pointer, it reaches any exposed object at its address.
    pub const NONE: Self = Self(0);

    #[doc(hidden)]
    pub const fn new(storage: Storage, serial: u32) -> Self {
        Self(serial << 2 | storage as u32)
    }

    #[doc(hidden)]
    pub const fn serial(self) -> u32 {
        self.0 >> 2
    }

    #[inline]
    pub(crate) const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    #[inline]
    pub(crate) const fn raw(self) -> u32 {
        self.0
    }

    /// Where it lives.
    #[inline]
    pub const fn storage(self) -> Storage {
        [Storage::Global, Storage::Input, Storage::Stack, Storage::Heap][self.0 as usize & 3]
    }

    /// Whether the run itself allocated it, so that its address is an arbitrary choice.
    #[inline]
    pub const fn is_local(self) -> bool {
        self.0 & 2 != 0
    }
}

/// How far a [`Word`] or a [`Cell`] can be relied on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
#[repr(u8)]
pub enum Quality {
    /// Every use sees the same bits.
    #[default]
    Defined,
    /// Each loose bit may be anything, whatever the others are, and anew at each use.
    Undef,
    /// Another execution could have made it poison.
    MaybePoison,
    /// Poison.
    Poison,
}

/// Up to 64 bits of a scalar. A wider scalar takes several words, the least significant first.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
pub struct Word {
    /// The bits in this execution. Those above the scalar's width are zero.
    pub bits: u64,
    /// The bits that could differ in another execution.
    pub loose: u64,
    /// What a pointer was derived from.
    pub object: Object,
    /// How far it can be relied on.
    pub quality: Quality,
}

impl Word {
    /// Poison.
    pub const POISON: Self = Self { quality: Quality::Poison, ..Self::new(0) };

    /// A plain number.
    #[inline]
    pub const fn new(bits: u64) -> Self {
        Self { bits, loose: 0, object: Object::NONE, quality: Quality::Defined }
    }

    /// Whether every execution gives these bits.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.loose == 0 && self.quality <= Quality::Undef
    }

    /// Whether some bit is undef.
    #[inline]
    pub fn has_undef(self) -> bool {
        self.quality == Quality::Undef && self.loose != 0
    }

    /// The pointer that is `bytes` further on.
    #[inline]
    #[must_use]
    pub fn offset(self, bytes: u64) -> Self {
        Self { bits: self.bits.wrapping_add(bytes), ..self }
    }
}

/// One byte of memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
pub struct Cell {
    /// The bits in this execution.
    pub bits: u8,
    /// The bits that could differ in another execution.
    pub loose: u8,
    /// The bits that are poison.
    pub poison: u8,
    /// How far the other bits can be relied on; never [`Quality::Poison`].
    pub quality: Quality,
    /// What the pointer that it is a part of was derived from.
    pub object: Object,
}

impl Cell {
    /// A byte that was never written.
    pub const UNDEF: Self = Self { loose: 0xff, quality: Quality::Undef, ..Self::new(0) };

    /// A plain byte.
    #[inline]
    pub const fn new(bits: u8) -> Self {
        Self { bits, loose: 0, poison: 0, quality: Quality::Defined, object: Object::NONE }
    }

    /// The byte of `word` that is `index` above its least significant.
    #[inline]
    pub fn of(word: Word, index: usize) -> Self {
        if word.quality == Quality::Poison {
            return Self { poison: 0xff, ..Self::new(0) };
        }
        let (bits, loose) = ((word.bits >> (index * 8)) as u8, (word.loose >> (index * 8)) as u8);
        Self { bits, loose, poison: 0, quality: word.quality, object: word.object }
    }

    /// The byte as a word of its own.
    #[inline]
    pub fn word(self) -> Word {
        let quality = if self.poison == 0 { self.quality } else { Quality::Poison };
        Word { bits: self.bits.into(), loose: self.loose.into(), object: self.object, quality }
    }
}

/// What the bits of a [`Scalar`] stand for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
#[non_exhaustive]
pub enum ScalarKind {
    /// An integer.
    Integer,
    /// A floating-point number.
    Float,
    /// A pointer.
    Pointer,
}

/// One indivisible part of a value. The machine makes up inputs by it, and prints by it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Scalar {
    /// Its width.
    pub bits: u32,
    /// What the bits stand for.
    pub kind: ScalarKind,
    /// Whether its most significant byte comes first in memory.
    pub big_endian: bool,
}

impl Scalar {
    /// A little-endian integer.
    pub const fn integer(bits: u32) -> Self {
        Self { bits, kind: ScalarKind::Integer, big_endian: false }
    }

    /// How many words it takes.
    #[inline]
    pub const fn words(self) -> usize {
        self.bits.div_ceil(64) as usize
    }

    /// How many cells it takes.
    #[inline]
    pub const fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// The bits that it uses of its word at `index`.
    #[inline]
    pub const fn mask(self, index: usize) -> u64 {
        let left = self.bits as usize - index * 64;
        if left >= 64 { u64::MAX } else { (1 << left) - 1 }
    }
}

/// A variable of the module.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
pub struct Global {
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment, a power of two.
    pub align: u64,
    /// Whether writing to it is undefined behaviour.
    pub constant: bool,
    /// Whether the module gives its contents: zeros, and then what its initializer writes.
    pub initialized: bool,
}

/// What the machine knows of an [`Object`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(C)]
pub struct Extent {
    /// Which one it is.
    pub object: Object,
    /// Whether it may be accessed now.
    pub alive: bool,
    /// Its first address.
    pub base: u64,
    /// Its size in bytes.
    pub size: u64,
}

/// What a function may do to memory that is not its own, as its attributes promise.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Effects {
    /// It may read some.
    pub reads: bool,
    /// It may read every variable of the module.
    pub reads_globals: bool,
    /// It may write some, or do anything else that can be seen.
    pub writes: bool,
    /// It may return.
    pub returns: bool,
}

impl Effects {
    /// No promise.
    pub const ANY: Self = Self { reads: true, reads_globals: true, writes: true, returns: true };
}

/// One argument of a call that the machine cannot follow.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Argument<'a> {
    pub(super) words: Slice<'a, Word>,
    /// Its type.
    pub ty: Type,
    /// Whether it is a pointer that the callee may read through.
    pub read: bool,
    /// Whether it is a pointer that the callee may write through.
    pub written: bool,
}

impl<'a> Argument<'a> {
    /// An argument that the callee accesses no memory through.
    pub fn new(ty: Type, words: &'a [Word]) -> Self {
        Self { words: Slice::new(words), ty, read: false, written: false }
    }

    /// Its value.
    pub fn words(&self) -> &'a [Word] {
        self.words.get()
    }
}
