//! Function, parameter and call-site attributes.

use phiral_sdk::{Attr, AttrKind, Ir, Name, Symbol, memo, name};

use crate::keys;

/// One item of an [`AttributeSet`].
///
/// | Text | Term |
/// |---|---|
/// | `nounwind` | `"nounwind"` |
/// | `align 8`, `align=8`, `byval(i32)`, `allocsize(0, 1)` | `["align", 8]`, `["byval", i32]`, `["allocsize", 0, 1]` |
/// | `uwtable(sync)`, `allockind("free")`, `nofpclass(nan inf)` | `["uwtable", "sync"]`, `["allockind", "free"]`, `["nofpclass", "nan", "inf"]` |
/// | `memory(read, argmem: write)` | `["memory", "read", ["argmem", "write"]]` |
/// | `captures(address, ret: address, provenance)` | `["captures", "address", ["ret", "address"], "provenance"]` |
/// | `range(i8 0, 5)`, `initializes((0, 4), (8, 12))` | `["range", i8, 0, 5]`, `["initializes", [0, 4], [8, 12]]` |
/// | `"key"="value"`, `"key"` | `#ll.string<"key", "value">`, `#ll.string<"key", "">` |
/// | `#0` | the symbol |
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Attribute {
    /// A keyword, with its parameters.
    Keyword(Name, &'static [Attr]),
    /// A key and its value, which may be empty.
    String(Name, Name),
    /// A reference to a group. As in LLVM, one that is not defined is empty.
    Group(Symbol),
    /// Not an attribute of LLVM's.
    Foreign,
}

impl Attribute {
    /// What `item` is.
    #[inline]
    pub fn of(item: Attr) -> Self {
        let decoded = match item.kind() {
            AttrKind::String(_) => item.as_name().map(|keyword| Self::Keyword(keyword, &[])),
            AttrKind::Symbol(group) => Some(Self::Group(group)),
            AttrKind::List([keyword, params @ ..]) => {
                keyword.as_name().map(|keyword| Self::Keyword(keyword, params))
            }
            AttrKind::Node(head, &[key, value]) if head == name!("ll.string") => {
                key.as_name().zip(value.as_name()).map(|(key, value)| Self::String(key, value))
            }
            _ => None,
        };
        decoded.unwrap_or(Self::Foreign)
    }

    /// The term for `keyword(params)`.
    pub fn keyword(keyword: impl Into<Name>, params: &[Attr]) -> Attr {
        let keyword = keyword.into().as_attr();
        if params.is_empty() {
            return keyword;
        }
        let mut items = smallvec::SmallVec::<[Attr; 8]>::from_slice(&[keyword]);
        items.extend_from_slice(params);
        Attr::list(&items)
    }

    /// The term for `"key"="value"`.
    pub fn string(key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Attr {
        Attr::node(name!("ll.string"), &[Attr::string(key), Attr::string(value)])
    }
}

/// The attributes of one function, call, result or parameter. Its term is a list of
/// [`Attribute`]s in the written order. Questions look through groups, and the last answer counts.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct AttributeSet(&'static [Attr]);

impl AttributeSet {
    /// The set that `list` holds; empty for none.
    #[inline]
    pub fn of(list: Option<Attr>) -> Self {
        Self(list.map_or(&[], Attr::items))
    }

    /// The set of parameter `index`, given a `param_attrs` attribute.
    #[inline]
    pub fn of_param(param_attrs: Option<Attr>, index: usize) -> Self {
        Self::of(param_attrs.and_then(|sets| sets.items().get(index).copied()))
    }

    /// Whether it has no item.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Tells it from any other that is not empty, since terms are unique and live for good.
    pub(crate) fn address(self) -> usize {
        self.0.as_ptr().addr()
    }

    /// Its items as they are written, with references to groups.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Attribute> {
        self.0.iter().map(|&item| Attribute::of(item))
    }

    /// Its attributes, and then those of its groups, which LLVM lets override them.
    pub fn iter(self, ir: &Ir) -> impl Iterator<Item = Attribute> {
        let is_own = |attribute: &Attribute| !matches!(attribute, Attribute::Group(_));
        self.lists(ir).flat_map(Self::items).filter(is_own)
    }

    /// The set itself, and then each group that it refers to.
    pub(crate) fn lists(self, ir: &Ir) -> impl Iterator<Item = Self> {
        let group = move |item: &Attr| ir.symbol(item.as_symbol()?)?.field(&keys::FUNCTION_ATTRS);
        std::iter::once(self).chain(self.0.iter().filter_map(group).map(|list| Self(list.items())))
    }

    /// The parameters of `keyword`, if the set has it.
    pub fn get(self, ir: &Ir, keyword: impl Into<Name>) -> Option<&'static [Attr]> {
        memo!(FOUND: (usize, Name) => Option<&'static [Attr]>);
        let wanted = keyword.into();
        let in_list = |list: Self| match list.0.len() {
            0..=4 => list.own(wanted),
            _ => FOUND.get_or((list.address(), wanted), || list.own(wanted)),
        };
        self.lists(ir).filter_map(in_list).last()
    }

    /// Likewise, but not through groups.
    fn own(self, keyword: Name) -> Option<&'static [Attr]> {
        self.0.iter().rev().find_map(|&item| match item.items() {
            _ if item == keyword.as_attr() => Some(&[][..]),
            [first, params @ ..] if *first == keyword.as_attr() && item.head().is_none() => {
                Some(params)
            }
            _ => None,
        })
    }

    /// Whether the set has `keyword`.
    pub fn has(self, ir: &Ir, keyword: impl Into<Name>) -> bool {
        self.get(ir, keyword).is_some()
    }

    /// The number in an attribute such as `align 8`.
    pub fn number(self, ir: &Ir, keyword: impl Into<Name>) -> Option<u64> {
        Some(self.get(ir, keyword)?.first()?.as_int()? as u64)
    }

    /// The value of the string attribute `key`.
    pub fn string(self, ir: &Ir, key: impl Into<Name>) -> Option<&'static str> {
        let wanted = key.into();
        let value = |attribute| match attribute {
            Attribute::String(key, value) if key == wanted => Some(value.as_str()),
            _ => None,
        };
        self.iter(ir).filter_map(value).last()
    }
}
