//! Tables of functions through which plugins answer each other.

/// A table of C functions that a dialect can offer, and that [`Ir::interface`](crate::Ir::interface) finds.
///
/// # Safety
/// The type is `#[repr(C)]`, and every table that is ever offered under `NAME` has its layout.
#[allow(unsafe_code)]
pub unsafe trait Interface: Sync + 'static {
    /// The name that dialects offer it under. A changed layout needs a new name.
    const NAME: &'static str;
}
