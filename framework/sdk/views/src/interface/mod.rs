//! Interfaces: tables of functions through which generic code asks about ops, types and dialects.

mod methods;
mod wire;

pub use methods::{Dispatch, Methods};
pub use wire::{Wire, WireReader, WireWriter};

use crate::abi::host;
use crate::{Ir, Name, Op, Type};

/// A table of C functions that can be attached to an op, a type or a dialect.
/// [`define_interface!`](crate::define_interface) makes one without `unsafe`.
///
/// # Safety
/// The type is `#[repr(C)]`, and every table that is ever offered under `NAME` has its layout.
#[allow(unsafe_code)]
pub unsafe trait Interface: Sync + 'static {
    /// The name that it is offered under. A changed layout needs a new name.
    const NAME: &'static str;

    #[doc(hidden)]
    fn name() -> Name {
        Name::new(Self::NAME)
    }
}

impl Ir {
    /// The table for `I` of `subject`: a dialect, or an op or a type, which falls back on its
    /// dialect's.
    #[allow(unsafe_code)]
    #[inline]
    pub fn interface<I: Interface>(&self, subject: impl Into<Name>) -> Option<&'static I> {
        let (subject, interface) = (subject.into(), I::name());
        let table = host!(self.interface(subject, interface));
        // SAFETY: `Interface` promises one layout for each name, and tables live for good.
        unsafe { table.cast::<I>().as_ref() }
    }

    /// How `op` implements the trait `I`, as in `ir.op_interface::<dyn Call>(op)`.
    #[inline]
    pub fn op_interface<I: Dispatch + ?Sized>(&self, op: Op) -> Option<&'static I> {
        self.interface::<Methods<I>>(self.op_name(op)).map(Methods::caller)
    }

    /// How `ty` implements the trait `I`.
    #[inline]
    pub fn type_interface<I: Dispatch + ?Sized>(&self, ty: Type) -> Option<&'static I> {
        self.interface::<Methods<I>>(ty.head()).map(Methods::caller)
    }
}
