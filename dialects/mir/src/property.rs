//! YAML values as attributes. They keep their style, so that `llc`'s output prints as it was.
//!
//! | YAML | Attribute |
//! |---|---|
//! | nothing, `true`, `12`, `word` | unit, a truth value, an integer, a string |
//! | `'text'`, `"text"` | `mir.quoted_scalar<"text">` |
//! | a block of text after a bar | `mir.literal<"text">` |
//! | an indented mapping or sequence | a dictionary or a list |
//! | `{ .. }`, `[ .. ]` | `mir.flow<dictionary or list>` |

use std::borrow::Cow;

use phiral_sdk::{Attr, AttrKind, Field, Name, name};

pub(crate) fn flow(collection: Attr) -> Attr {
    Attr::node(name!("mir.flow"), &[collection])
}

pub(crate) fn quoted(text: &[u8]) -> Attr {
    Attr::node(name!("mir.quoted_scalar"), &[Attr::string(text)])
}

/// A value without the node that records its style.
#[inline]
pub(crate) fn bare(value: Attr) -> Attr {
    if let AttrKind::Node(_, &[inner]) = value.kind() { inner } else { value }
}

/// The text of a scalar.
pub(crate) fn text(value: Attr) -> Option<Cow<'static, [u8]>> {
    match bare(value).kind() {
        AttrKind::String(text) => Some(text.into()),
        AttrKind::Int(number) => Some(number.to_string().into_bytes().into()),
        AttrKind::Bool(truth) => Some(truth.to_string().into_bytes().into()),
        _ => None,
    }
}

/// A truth value in any of YAML's spellings.
pub(crate) fn truth(value: Attr) -> Option<bool> {
    match &*text(value)?.to_ascii_lowercase() {
        b"true" | b"yes" | b"y" | b"on" => Some(true),
        b"false" | b"no" | b"n" | b"off" => Some(false),
        _ => None,
    }
}

/// Whether it is one of YAML's words for nothing, which may stand for an empty list.
pub(crate) fn is_null(value: Attr) -> bool {
    matches!(bare(value).as_bytes(), Some(b"~" | b"null" | b"Null" | b"NULL"))
}

/// The `id` of an entry of `registers:`.
#[inline]
pub(crate) fn register_number(entry: Attr) -> Option<u32> {
    let id = bare(bare(entry).field(name!("id"))?);
    if let Some(number) = id.as_int() {
        return number.try_into().ok();
    }
    let digits = id.as_str()?;
    digits.strip_prefix("0x").map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
}

/// The `class` of an entry of `registers:`.
#[inline]
pub(crate) fn register_class(entry: Attr) -> Option<Name> {
    bare(bare(entry).field(name!("class"))?).as_name()
}

/// `collection` in brackets if `old` is.
pub(crate) fn restyle(old: Attr, collection: Attr) -> Attr {
    if bare(old) == old { collection } else { flow(collection) }
}

/// `mapping` with another value for `key`, which goes last if it is new.
pub(crate) fn with_field(mapping: Attr, key: Name, value: Attr) -> Attr {
    let mut fields = bare(mapping).fields().to_vec();
    match fields.iter_mut().find(|field| field.name == key) {
        Some(field) => field.value = value,
        None => fields.push(Field::new(key, value)),
    }
    restyle(mapping, Attr::dict(&fields))
}

/// `mapping` with `change` applied to each entry of the sequence under `key`.
pub(crate) fn map_entries(mapping: Attr, key: Name, change: impl FnMut(Attr) -> Attr) -> Attr {
    let Some(sequence) = mapping.field(key) else { return mapping };
    let entries: Vec<Attr> = bare(sequence).items().iter().copied().map(change).collect();
    if entries == bare(sequence).items() {
        return mapping;
    }
    with_field(mapping, key, restyle(sequence, Attr::list(&entries)))
}
