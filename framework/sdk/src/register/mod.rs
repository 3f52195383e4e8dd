//! What a plugin offers, and how it says so.

mod analysis;
mod attachment;
mod dialect;
pub(crate) mod entry;
mod format;
mod op;
mod pass;
mod rules;

pub use analysis::Analysis;
pub use attachment::Attachment;
pub use dialect::Dialect;
pub use format::{Format, Source};
pub use op::OpDef;
pub use pass::Pass;
pub use rules::LoadedRules;

use crate::abi::Slice;

/// One thing that an executable or a library offers the host. [`register!`](crate::register)
/// makes these.
#[doc(hidden)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "each one is a static")]
pub enum Plugin {
    /// A transform.
    Pass(Pass),
    /// A cached analysis.
    Analysis(Analysis),
    /// A family of ops.
    Dialect(Dialect),
    /// A file format.
    Format(Format),
    /// An interface for an op, a type or a dialect.
    Attachment(Attachment),
}

inventory::collect!(Plugin);

/// Offers a constant [`Pass`], [`Analysis`], [`Dialect`], [`Format`] or [`Attachment`] to whatever
/// host this crate is linked or loaded into.
///
/// A crate that others depend on must not register: each of them would register it again.
#[macro_export]
macro_rules! register {
    ($($plugin:expr),+ $(,)?) => {
        $($crate::__inventory::submit!($plugin.into_plugin());)+
    };
}

fn slices<'a>(texts: &[&'a str]) -> Vec<Slice<'a, u8>> {
    texts.iter().map(|text| Slice::of_str(text)).collect()
}
