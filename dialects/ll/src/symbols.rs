//! The module's symbol spaces. A top-level op's `sym_name` is one of these symbols, and
//! [`Ir::symbol`] finds its attributes.

use phiral_sdk::{Attr, Ir, Name, Symbol, name};

use crate::{Constant, Opcode, keys};

/// `@`: functions, globals, aliases and ifuncs.
#[inline]
pub fn global_space() -> Name {
    name!("@")
}

/// `%`: named structs.
#[inline]
pub fn type_space() -> Name {
    name!("%")
}

/// `#`: attribute groups.
#[inline]
pub fn group_space() -> Name {
    name!("#")
}

/// `!`: metadata nodes by number, and named metadata by name.
#[inline]
pub fn metadata_space() -> Name {
    name!("!")
}

/// `$`: comdats.
#[inline]
pub fn comdat_space() -> Name {
    name!("$")
}

/// `^`: summary entries.
#[inline]
pub fn summary_space() -> Name {
    name!("^")
}

fn property(name: &str) -> Symbol {
    Symbol::named(name!("target."), name)
}

/// What an `ll.datalayout` defines.
pub fn datalayout() -> Symbol {
    cached!(Symbol, property("datalayout"))
}

/// What an `ll.triple` defines.
pub fn triple() -> Symbol {
    cached!(Symbol, property("triple"))
}

/// What an `ll.source_filename` defines.
pub fn source_filename() -> Symbol {
    cached!(Symbol, property("source_filename"))
}

/// The `value` attribute of the op that defines `symbol`.
#[inline]
pub fn value(ir: &Ir, symbol: Symbol) -> Option<Attr> {
    ir.symbol(symbol)?.field(&keys::VALUE)
}

/// The opcode of the op that `summary`, an answer of [`Ir::symbol`], describes.
#[inline]
pub fn opcode(summary: Attr) -> Option<Opcode> {
    Opcode::from_name(summary.head()?)
}

/// The initializer of a global, or the target of an alias or an ifunc.
pub fn initializer(ir: &Ir, global: Symbol) -> Option<Constant> {
    Constant::from_attr(value(ir, global)?)
}
