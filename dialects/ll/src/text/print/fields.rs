//! One look at an instruction's attributes, in place of a search for each that it might have.

use phiral_sdk::{Attr, Field, NameMap};

use crate::{Flags, keys};

#[derive(Clone, Copy)]
enum Key {
    Align,
    Location,
    /// It makes a memory access unusual.
    Access,
    /// It is neither a flag nor an attachment.
    Plain,
}

static KEYS: NameMap<Key> = NameMap::new(&[
    ("align", Key::Align),
    ("!dbg", Key::Location),
    ("volatile", Key::Access),
    ("ordering", Key::Access),
    ("element_type", Key::Plain),
    ("predicate", Key::Plain),
    ("function_type", Key::Plain),
    ("param_attrs", Key::Plain),
    ("function_attrs", Key::Plain),
]);

#[derive(Default)]
pub(super) struct Survey {
    pub(super) flags: Flags,
    pub(super) align: Option<Attr>,
    pub(super) location: Option<Attr>,
    pub(super) is_volatile_or_atomic: bool,
    /// Whether it has any besides its location.
    pub(super) has_attachments: bool,
}

impl Survey {
    #[inline(always)]
    pub(super) fn of(fields: &[Field]) -> Self {
        let mut survey = Self::default();
        for &Field { name, value } in fields.iter().rev() {
            match KEYS.get(name) {
                Some(Key::Align) => survey.align = Some(value),
                Some(Key::Location) => survey.location = Some(value),
                Some(Key::Access) => survey.is_volatile_or_atomic = true,
                Some(Key::Plain) => {}
                None if let Some(flag) = Flags::of_attribute(name) => survey.flags |= flag,
                None => survey.has_attachments |= keys::attachment_kind(name).is_some(),
            }
        }
        survey
    }
}
