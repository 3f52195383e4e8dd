//! The `memref` dialect.

mod descriptor;
mod dma;
mod interfaces;
mod layout;
mod memory;
mod patterns;
mod syntax;
mod verify;
mod views;

use phiral_sdk::interfaces::{Canonicalize, Constants, MemorySlot, RegionBranch};
use phiral_sdk::memory::Memory;
use phiral_sdk::{Attachment, Dialect, Methods};

pub use descriptor::{Arithmetic, Descriptor, View, element_layout, stored_type};
pub(crate) use patterns::{load_constant, look_through_casts};

phiral_sdk::include_dialect!("memref");

/// The dialect with its interfaces, for an executable to register.
pub const MEMREF: Dialect = DIALECT.interfaces(&[
    Attachment::new("memref", &Methods::<dyn Constants>::of(&interfaces::Folds)),
    Attachment::new("memref", &Methods::<dyn Canonicalize>::of(&patterns::Patterns)),
    Attachment::new("memref", &Methods::<dyn MemorySlot>::of(&interfaces::Slots)),
    Attachment::new("memref", &Methods::<dyn Memory>::of(&memory::Buffers)),
    Attachment::new("affine.load", &Methods::<dyn Memory>::of(&memory::Buffers)),
    Attachment::new("affine.store", &Methods::<dyn Memory>::of(&memory::Buffers)),
    Attachment::new("memref.alloca_scope", &Methods::<dyn RegionBranch>::of(&interfaces::Scope)),
]);

impl AtomicKind {
    /// The op that combines two values in this way; none for `assign`.
    pub fn op_name(self) -> Option<String> {
        let suffix = if matches!(self, Self::Maxs | Self::Maxu | Self::Mins | Self::Minu) {
            "i"
        } else {
            ""
        };
        (self != Self::Assign).then(|| format!("arith.{}{suffix}", self.keyword()))
    }

    /// Whether it can combine two values of the type `ty`.
    pub fn takes(self, ty: phiral_sdk::Type) -> bool {
        use phiral_sdk::builtin::BuiltinType;
        match self {
            Self::Assign => true,
            Self::Addf | Self::Mulf => ty.is_float(),
            Self::Maximumf | Self::Minimumf | Self::Maxnumf | Self::Minnumf => ty.is_float(),
            _ => ty.as_integer().is_some(),
        }
    }
}
