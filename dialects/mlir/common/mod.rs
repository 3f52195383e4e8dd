//! What several dialects share. It imports none of them.

mod checks;
pub(crate) mod destination;
pub(crate) mod dimensions;
mod elements;
mod integers;
mod lists;
pub(crate) mod loop_dictionary;
pub(crate) mod reassociation;
mod shapes;
pub(crate) mod slice;
mod values;

pub(crate) use checks::*;
pub(crate) use elements::*;
pub use integers::int_op;
pub(crate) use integers::*;
pub(crate) use lists::*;
pub(crate) use shapes::*;
pub(crate) use values::*;
