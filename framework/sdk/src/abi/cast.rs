//! Views of a dictionary's children as fields, and back.

use crate::{Attr, Field};

#[inline]
pub(crate) fn flatten_fields(fields: &[Field]) -> &[Attr] {
    // SAFETY: a `Field` is `repr(C)` and holds exactly two transparent wrappers of `Attr`.
    unsafe { std::slice::from_raw_parts(fields.as_ptr().cast(), fields.len() * 2) }
}

#[inline]
pub(crate) fn pair_fields(children: &[Attr]) -> &[Field] {
    // SAFETY: as above; an odd last child is left out.
    unsafe { std::slice::from_raw_parts(children.as_ptr().cast(), children.len() / 2) }
}
