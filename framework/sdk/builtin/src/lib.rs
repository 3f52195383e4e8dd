//! MLIR's builtin types and attributes: floats, shaped types, constants, affine maps and locations.
//!
//! Invariant: each constructor here gives the one canonical term for its value, so `==` on handles
//! is equality of meaning. The reader of `.mlir` files builds through them too.

mod affine;
mod attributes;
mod dense;
mod float;
mod integer;
mod location;
mod shaped;
mod strided;
mod types;

pub use affine::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};
pub use attributes::BuiltinAttr;
pub use dense::{Dense, DenseBuilder, Sparse};
pub use float::{FloatAttr, FloatKind, Round};
pub use integer::{IntegerType, Signedness};
pub use location::Location;
pub use num_bigint::BigInt;
pub use shaped::{Shaped, ShapedKind};
pub use strided::Strided;
pub use types::BuiltinType;

/// A size, stride or offset that is written `?`. MLIR's ops use this number in their attributes.
pub const DYNAMIC: i64 = i64::MIN;

/// The parameters of `attr`, if it is a node called `head`.
#[inline]
fn parameters(
    attr: phiral_abi::Attr,
    head: phiral_abi::Name,
) -> Option<&'static [phiral_abi::Attr]> {
    (attr.head() == Some(head)).then(|| attr.items())
}

/// Makes views that wrap an `Attr` convert to it.
macro_rules! into_attr {
    ($($view:ty),*) => {$(
        impl From<$view> for phiral_abi::Attr {
            #[inline]
            fn from(view: $view) -> Self {
                view.0
            }
        }
    )*};
}
use into_attr;
