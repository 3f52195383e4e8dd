//! The plain data that crosses the C interface.
#![allow(missing_docs)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::{Attr, Block, Field, Name, Op, Span, Type, Value};

/// The host's state for one call into a plugin. Opaque.
#[repr(C)]
pub struct Context {
    _opaque: [u8; 0],
}

/// Collects what a plugin registers. Opaque.
#[repr(C)]
pub struct Registrar {
    _opaque: [u8; 0],
}

/// Borrowed items. `data` may be null when `length` is 0.
#[repr(C)]
pub struct Slice<'a, T> {
    data: *const T,
    length: usize,
    borrow: PhantomData<&'a [T]>,
}

// SAFETY: a `Slice` is a shared reference in all but layout.
unsafe impl<T: Sync> Sync for Slice<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Send for Slice<'_, T> {}

impl<T> Clone for Slice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<'_, T> {}

impl<'a, T> Slice<'a, T> {
    #[inline]
    pub const fn new(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), length: items.len(), borrow: PhantomData }
    }

    #[inline]
    pub fn get(self) -> &'a [T] {
        let data = if self.data.is_null() { std::ptr::dangling() } else { self.data };
        // SAFETY: Rust code makes a `Slice` only from a reference, and C code promises the same.
        unsafe { std::slice::from_raw_parts(data, self.length) }
    }

    /// The first item's address and the count, for items whose size is not that of a `T`.
    #[doc(hidden)]
    pub fn raw_parts(self) -> (*const T, usize) {
        (self.data, self.length)
    }

    /// The items of a slice that the host made.
    #[doc(hidden)]
    #[inline]
    pub fn lent(self) -> &'a [T] {
        // SAFETY: the host makes its slices from references, so `data` is not null.
        unsafe { std::slice::from_raw_parts(self.data, self.length) }
    }
}

impl<'a> Slice<'a, u8> {
    pub const fn of_str(text: &'a str) -> Self {
        Self::new(text.as_bytes())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct TermKind(pub u32);

impl TermKind {
    pub const UNIT: Self = Self(0);
    /// `number` is 0 or 1.
    pub const BOOL: Self = Self(1);
    pub const INT: Self = Self(2);
    /// `text` holds more than eight bytes of two's complement, least significant first.
    pub const BIG_INT: Self = Self(3);
    pub const STRING: Self = Self(4);
    /// `head` is the sigil. `number` is -1 if `text` is the name.
    pub const SYMBOL: Self = Self(5);
    pub const TYPE: Self = Self(6);
    pub const LIST: Self = Self(7);
    /// `children` alternates names and values.
    pub const DICT: Self = Self(8);
    pub const NODE: Self = Self(9);
    /// `children` alternates names and values.
    pub const RECORD: Self = Self(10);
}

/// A name, symbol, type or attribute. The fields that its kind does not use are zero or empty.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RawTerm<'a> {
    pub kind: TermKind,
    pub head: Name,
    pub number: i64,
    pub text: Slice<'a, u8>,
    pub children: Slice<'a, Attr>,
}

impl<'a> RawTerm<'a> {
    #[inline]
    pub const fn new(kind: TermKind) -> Self {
        let (text, children) = (Slice::new(&[]), Slice::new(&[]));
        Self { kind, head: Name::from_raw(0), number: 0, text, children }
    }

    #[inline]
    pub(crate) const fn headed(self, head: Name) -> Self {
        Self { head, ..self }
    }

    #[inline]
    pub(crate) const fn numbered(self, number: i64) -> Self {
        Self { number, ..self }
    }

    #[inline]
    pub(crate) const fn with_text(self, text: &'a [u8]) -> Self {
        Self { text: Slice::new(text), ..self }
    }

    #[inline]
    pub(crate) const fn with_children(self, children: &'a [Attr]) -> Self {
        Self { children: Slice::new(children), ..self }
    }

    #[inline]
    pub fn text(&self) -> &'a [u8] {
        self.text.get()
    }

    #[inline]
    pub fn children(&self) -> &'a [Attr] {
        self.children.get()
    }
}

/// Where the host keeps its terms, so that the sdk reads one without a call. The `term` slot
/// gives the same.
#[repr(C)]
pub struct TermDirectory {
    pages: [TermPage; TERM_PAGE_COUNT],
}

/// Null, or the address of a page of terms that live for good. Load it with acquire ordering.
type TermPage = AtomicPtr<RawTerm<'static>>;

/// The terms of one page. A handle's quotient by this is its page, and the remainder its place.
pub const TERM_PAGE_LENGTH: usize = 1 << 12;
/// Enough pages for every handle.
pub const TERM_PAGE_COUNT: usize = 1 << 20;

impl TermDirectory {
    pub const PAGE_LENGTH: usize = TERM_PAGE_LENGTH;

    pub const fn empty() -> Self {
        Self { pages: [const { AtomicPtr::new(std::ptr::null_mut()) }; _] }
    }

    /// The pointer to the page that holds `handle`.
    ///
    /// # Safety
    /// It may be set only once, to `PAGE_LENGTH` valid terms that are never freed, and a term may
    /// be written only before its handle is given out.
    #[inline]
    pub unsafe fn page_of(&self, handle: u32) -> &AtomicPtr<RawTerm<'static>> {
        &self.pages[handle as usize / Self::PAGE_LENGTH]
    }

    /// What `handle` stands for; an unknown handle reads as the unit attribute.
    #[inline]
    pub fn get(&self, handle: Attr) -> &'static RawTerm<'static> {
        static UNKNOWN: RawTerm<'static> = RawTerm::new(TermKind::UNIT);
        let index = handle.raw() as usize;
        let page = self.pages[index / Self::PAGE_LENGTH].load(Ordering::Acquire);
        // SAFETY: a page that is set holds `PAGE_LENGTH` valid terms, for good.
        if page.is_null() { &UNKNOWN } else { unsafe { &*page.add(index % Self::PAGE_LENGTH) } }
    }
}

/// The label of a value or block: `text` if that is not empty, else `number` unless that is -1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RawLabel<'a> {
    pub text: Slice<'a, u8>,
    pub number: i64,
}

/// A tagged handle: where a value comes from, or what a mention or note is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(C)]
pub struct Tagged {
    pub tag: Tag,
    pub handle: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Tag(pub u32);

impl Tag {
    pub const NONE: Self = Self(0);
    pub const OP: Self = Self(1);
    pub const BLOCK: Self = Self(2);
    pub const VALUE: Self = Self(3);
    /// An attribute or a symbol.
    pub const TERM: Self = Self(4);
}

/// A new op. It goes before `before` if that is set, else at the end of `block` if that is set.
#[repr(C)]
pub struct RawOp<'a> {
    pub name: Name,
    pub regions: u32,
    pub operands: Slice<'a, Value>,
    pub result_types: Slice<'a, Type>,
    pub attributes: Slice<'a, Field>,
    pub blocks: Slice<'a, Block>,
    pub span: Span,
    /// If set, the new op takes its span and its location attributes from this one.
    pub origin: Op,
    pub block: Block,
    pub before: Op,
}

/// What nearly every walk over ops reads of each.
#[repr(C)]
pub struct RawOpParts<'a> {
    pub name: Name,
    pub block: Block,
    pub operands: Slice<'a, Value>,
    pub results: Slice<'a, Value>,
    pub attributes: Slice<'a, Field>,
}

/// One block of a tree that is listed parents first. A root has no parent.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct TreeNode {
    pub block: Block,
    pub parent: Block,
}

/// One loop of a forest that is listed parents first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct RawLoop {
    /// The position of the enclosing loop plus one, or 0.
    pub parent: u32,
    /// Its range of `RawLoops::blocks`: the header, its other own blocks, then its inner loops'.
    pub start: u32,
    pub end: u32,
}

#[repr(C)]
pub struct RawLoops<'a> {
    pub loops: Slice<'a, RawLoop>,
    pub blocks: Slice<'a, Block>,
}

/// A place in a file. Both numbers count from 1, and are 0 if it is not known.
#[repr(C)]
pub struct RawPosition {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

/// An op of another entity, to be read through `context`, which is null if there is none.
#[repr(C)]
pub struct RawDefinition {
    pub context: *mut Context,
    pub op: Op,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Level(pub u32);

impl Level {
    pub const ERROR: Self = Self(0);
    pub const WARNING: Self = Self(1);
    pub const REMARK: Self = Self(2);
    /// The plugin itself is broken, as after a panic. The host names it.
    pub const FAILURE: Self = Self(3);
    /// More about the message before it. The span is not used.
    pub const NOTE: Self = Self(4);
    /// A note about another place that has to do with the message before it.
    pub const RELATED: Self = Self(5);
    /// Where the message before it belongs in the program's own source, as `file:line:column`.
    pub const SOURCE_PLACE: Self = Self(6);
}
