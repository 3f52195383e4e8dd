//! Views of a dictionary's children as fields, and back.
#![allow(missing_docs)]

use crate::{Attr, Field, Type};

#[inline]
pub fn flatten_fields(fields: &[Field]) -> &[Attr] {
    // SAFETY: a `Field` is `repr(C)` and holds exactly two transparent wrappers of `Attr`.
    unsafe { std::slice::from_raw_parts(fields.as_ptr().cast(), fields.len() * 2) }
}

#[inline]
pub fn pair_fields(children: &[Attr]) -> &[Field] {
    // SAFETY: as above; an odd last child is left out.
    unsafe { std::slice::from_raw_parts(children.as_ptr().cast(), children.len() / 2) }
}

#[inline]
pub fn types_as_attrs(types: &[Type]) -> &[Attr] {
    // SAFETY: a `Type` is a transparent wrapper of an `Attr`.
    unsafe { std::slice::from_raw_parts(types.as_ptr().cast(), types.len()) }
}

#[inline]
pub fn attrs_as_types(attrs: &[Attr]) -> &[Type] {
    // SAFETY: as above; the host checks every handle that it is given.
    unsafe { std::slice::from_raw_parts(attrs.as_ptr().cast(), attrs.len()) }
}
