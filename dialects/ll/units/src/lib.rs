//! Splits a module of LLVM IR into units that compile apart.
//!
//! Invariant: linking the units' objects, then making each symbol that ends in [`PROMOTED`] local
//! and dropping that ending, gives an object that means what the module's own would. The text of a
//! unit depends only on what is in it, so an edit leaves the other units the same, byte for byte.
//!
//! The module must be laid out as LLVM prints it. Only headers and references are read, since
//! building and printing IR for every unit would take longer than compiling the one that changed.

mod assembly;
mod contents;
mod debug_info;
mod headers;
mod module;
mod names;
mod partition;
mod sharing;
mod symbol;
#[cfg(test)]
mod tests;
mod ties;
mod tokens;
mod writer;

use rayon::prelude::*;

use crate::contents::Contents;
use crate::module::Module;
use crate::ties::Ties;

/// Ends the name of a local symbol that is hidden instead, so that other units can reach it.
/// Without it, LLVM would take a `static` function named `log` for the C library's.
pub const PROMOTED: &str = ".phiral.promoted";

/// How finely to split.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most units.
    pub units: usize,
    /// A unit of at most about this many instructions is not split further.
    pub small_unit: u64,
}

/// The text of each unit, or why the module must be compiled whole.
pub fn split(text: &str, limits: Limits) -> Result<Vec<String>, String> {
    let module = Module::read(text)?;
    let ties = Ties::of(&module)?;
    let names = names::stable(&module, &ties);
    let sharing = sharing::decide(&module, &ties);
    let homes = partition::partition(&module, &ties, &sharing, &names, limits);
    let units: Vec<_> =
        homes.par_iter().map(|own| Contents::around(own, &module, &sharing)).collect();
    let whole = writer::Whole::new(&module, &names, &units);
    let write = |(index, unit)| whole.write(unit, index == 0);
    Ok(units.par_iter().enumerate().with_max_len(1).map(write).collect())
}
