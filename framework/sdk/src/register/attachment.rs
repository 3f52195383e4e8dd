//! Interfaces for ops, types and dialects, from their owners or from anyone else.

use super::Plugin;
use crate::Interface;
use crate::abi::{AttachmentRecord, InterfaceRecord, Registrar, Slice, host};

/// One implementation of an interface, with what it is for. A dialect lists its own in
/// [`Dialect::interfaces`](crate::Dialect::interfaces), and anyone else registers theirs.
#[derive(Clone, Copy)]
#[must_use]
pub struct Attachment {
    subject: &'static str,
    interface: &'static str,
    table: &'static dyn Sync,
}

impl Attachment {
    /// Attaches `table` to `subject`: the full name of an op or a type, or the name of a dialect,
    /// which answers for those of its ops and types that have no table of their own.
    pub const fn new<I: Interface>(subject: &'static str, table: &'static I) -> Self {
        Self { subject, interface: I::NAME, table }
    }

    /// What [`register!`](crate::register) submits.
    #[doc(hidden)]
    pub const fn into_plugin(self) -> Plugin {
        Plugin::Attachment(self)
    }

    /// Whether it answers where `other` would, which is attached to an op of `dialect`.
    pub(super) fn covers(&self, other: &Self, dialect: &str) -> bool {
        self.interface == other.interface && [other.subject, dialect].contains(&self.subject)
    }

    pub(super) fn interface_record(&self) -> InterfaceRecord<'static> {
        let table = std::ptr::from_ref(self.table).cast();
        InterfaceRecord { name: Slice::of_str(self.interface), table }
    }

    pub(super) fn register(&self, registrar: *mut Registrar) {
        let record = AttachmentRecord {
            size: size_of::<AttachmentRecord<'_>>(),
            subject: Slice::of_str(self.subject),
            interface: self.interface_record(),
        };
        host!(register_attachment(registrar, &record));
    }
}
