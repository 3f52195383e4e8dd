//! What several dialects share. It imports none of them.

mod checks;
pub(crate) mod reassociation;
mod shapes;
pub(crate) mod slice;
mod values;

pub(crate) use checks::*;
pub(crate) use shapes::*;
pub(crate) use values::*;
