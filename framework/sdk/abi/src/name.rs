//! Interned strings, and the symbols by which functions refer to their module.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::term::{Attr, intern};
use crate::{RawTerm, TermKind};

/// An interned string of bytes. Handles differ between runs, so sort and print by the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Name(pub(crate) Attr);

impl Name {
    /// Interns `text`. For a literal on a hot path, use [`name!`](crate::name).
    #[inline]
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        Self(Attr::string(text))
    }

    /// The text.
    #[inline]
    pub fn as_bytes(self) -> &'static [u8] {
        self.0.term().text.lent()
    }

    /// The text, or a replacement character if it is not UTF-8.
    pub fn as_str(self) -> &'static str {
        std::str::from_utf8(self.as_bytes()).unwrap_or("\u{fffd}")
    }

    /// What precedes the first dot: `ll` for `ll.add`.
    pub fn dialect(self) -> &'static str {
        self.as_str().split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// The same text as a string attribute.
    #[inline]
    pub const fn as_attr(self) -> Attr {
        self.0
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        Self(Attr::from_raw(raw))
    }

    #[doc(hidden)]
    #[inline]
    pub const fn raw(self) -> u32 {
        self.0.raw()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.as_bytes()))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// A [`Name`] for a `static`: it is interned on first use.
pub struct StaticName {
    text: &'static str,
    interned: AtomicU32,
}

impl StaticName {
    /// A name that is not interned yet.
    pub const fn new(text: &'static str) -> Self {
        Self { text, interned: AtomicU32::new(0) }
    }

    /// The interned name.
    #[inline]
    pub fn get(&self) -> Name {
        match self.interned.load(Ordering::Acquire) {
            0 => self.intern(),
            raw => Name::from_raw(raw),
        }
    }

    #[cold]
    fn intern(&self) -> Name {
        let name = Name::new(self.text);
        self.interned.store(name.raw(), Ordering::Release);
        name
    }
}

impl From<&StaticName> for Name {
    #[inline]
    fn from(name: &StaticName) -> Self {
        name.get()
    }
}

/// The [`Name`] of a literal, interned once.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        static NAME: $crate::StaticName = $crate::StaticName::new($text);
        NAME.get()
    }};
}

/// A constant table from names to values, for a `static`. It turns an op's name into an enum
/// that a `match` can take.
pub struct NameMap<T: 'static> {
    entries: &'static [(&'static str, T)],
    /// Open addressing, mostly empty so that one probe nearly always decides.
    slots: OnceLock<Box<[Slot<T>]>>,
}

type Slot<T> = Option<(Name, T)>;

impl<T: Copy> NameMap<T> {
    /// A table of `entries`.
    pub const fn new(entries: &'static [(&'static str, T)]) -> Self {
        Self { entries, slots: OnceLock::new() }
    }

    /// The value listed for `name`.
    #[inline]
    pub fn get(&self, name: Name) -> Option<T> {
        let slots = self.slots.get_or_init(|| self.fill());
        match slots[Self::home(slots, name)]? {
            (held, value) if held == name => Some(value),
            _ => Some(slots[Self::place(slots, name)]?.1),
        }
    }

    #[inline]
    fn home(slots: &[Slot<T>], name: Name) -> usize {
        let spread = u64::from(name.raw().wrapping_mul(0x9e37_79b9));
        ((spread * slots.len() as u64) >> 32) as usize
    }

    /// The slot that holds `name`, or the empty one where it would go.
    #[cold]
    fn place(slots: &[Slot<T>], name: Name) -> usize {
        let mut at = Self::home(slots, name);
        while slots[at].is_some_and(|(held, _)| held != name) {
            at = at.checked_sub(1).unwrap_or(slots.len() - 1);
        }
        at
    }

    #[cold]
    fn fill(&self) -> Box<[Slot<T>]> {
        let mut slots = vec![None; self.entries.len() * 8 + 1];
        for &(text, value) in self.entries {
            let name = Name::new(text);
            let place = Self::place(&slots, name);
            slots[place] = Some((name, value));
        }
        slots.into()
    }
}

/// The name of something in a module: `@f`, or in another space `%T`, `#0` or `!12`. One in a
/// nested symbol table has the names of the tables before its own, as in `@outer::@inner::@f`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Symbol(pub(crate) Attr);

impl Symbol {
    /// `@text`.
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        Self::named(name!("@"), text)
    }

    /// `text` in the space that the sigil `space` introduces.
    #[inline]
    pub fn named(space: Name, text: impl AsRef<[u8]>) -> Self {
        let term = RawTerm::new(TermKind::SYMBOL).headed(space).numbered(-1);
        Self(intern(&term.with_text(text.as_ref())))
    }

    /// An unnamed symbol, such as `!12`. It differs from the one named "12".
    #[inline]
    pub fn numbered(space: Name, number: u32) -> Self {
        Self(intern(&RawTerm::new(TermKind::SYMBOL).headed(space).numbered(number.into())))
    }

    /// What the value of a `sym_name` attribute defines.
    #[inline]
    pub fn defined_by(sym_name: Attr) -> Option<Self> {
        sym_name.as_symbol().or_else(|| sym_name.as_bytes().map(Self::new))
    }

    /// What the op defines that `summary`, an answer of `Ir::symbol`, describes.
    pub fn of_summary(summary: Attr) -> Option<Self> {
        summary.head().and_then(|_| Self::defined_by(summary.field(name!("sym_name"))?))
    }

    /// The sigil.
    #[inline]
    pub fn space(self) -> Name {
        self.0.term().head
    }

    /// The name without the sigil; empty if it has a number.
    #[inline]
    pub fn text(self) -> &'static [u8] {
        self.0.term().text.lent()
    }

    /// The number, if it has no name.
    #[inline]
    pub fn number(self) -> Option<u32> {
        u32::try_from(self.0.term().number).ok()
    }

    /// This symbol of `table`, as it is named from beside that table: `@table::@self`.
    #[must_use]
    pub fn inside(self, table: Self) -> Self {
        self.under(&[table.tables(), &[table.leaf().0], self.tables()].concat())
    }

    /// All of a nested symbol but its last name.
    #[inline]
    pub fn table(self) -> Option<Self> {
        let (&innermost, outer) = self.tables().split_last()?;
        Some(Self(innermost).under(outer))
    }

    /// The last name of a nested symbol; any other symbol is its own.
    #[must_use]
    #[inline]
    pub fn leaf(self) -> Self {
        if self.tables().is_empty() { self } else { self.under(&[]) }
    }

    /// Each of its names, the outermost first.
    pub fn path(self) -> impl DoubleEndedIterator<Item = Self> {
        self.tables().iter().map(|&table| Self(table)).chain([self.leaf()])
    }

    #[inline]
    fn tables(self) -> &'static [Attr] {
        self.0.term().children.lent()
    }

    fn under(self, tables: &[Attr]) -> Self {
        let term = RawTerm::new(TermKind::SYMBOL).headed(self.space());
        Self(intern(
            &term.numbered(self.0.term().number).with_text(self.text()).with_children(tables),
        ))
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        Self(Attr::from_raw(raw))
    }

    /// A reference to this symbol.
    #[inline]
    pub const fn as_attr(self) -> Attr {
        self.0
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tables().iter().try_for_each(|&table| write!(f, "{}::", Self(table)))?;
        match self.number() {
            Some(number) => write!(f, "{}{number}", self.space()),
            None => write!(f, "{}{}", self.space(), String::from_utf8_lossy(self.text())),
        }
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
