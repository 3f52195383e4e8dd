//! The module's symbol spaces. A top-level op's `sym_name` is one of these symbols, and
//! [`Ir::symbol`] finds its attributes.

use phiral_sdk::{Attr, Ir, Name, Symbol, name};

use crate::{Constant, Metadata, Opcode, keys};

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

/// The linkage of the global value that `summary` describes, such as `internal`.
pub(crate) fn linkage(summary: Attr) -> &'static str {
    summary.field(&keys::LINKAGE).and_then(Attr::as_str).unwrap_or("external")
}

/// Whether the linker or the loader may replace the definition by one that means something else.
pub(crate) fn is_interposable(ir: &Ir, summary: Attr) -> bool {
    let is_asked_for = |&flag: &Attr| match Metadata::resolved(ir, flag) {
        Metadata::Tuple(&[_, key, setting]) => {
            key == name!("SemanticInterposition").as_attr()
                && !Constant::from_attr(setting).is_some_and(Constant::is_zero)
        }
        _ => false,
    };
    let flags = || value(ir, Symbol::named(metadata_space(), "llvm.module.flags"));
    match linkage(summary) {
        "weak" | "linkonce" | "common" | "extern_weak" => true,
        "internal" | "private" => false,
        _ => {
            summary.field(&keys::DSO_LOCAL).or(summary.field(&keys::VISIBILITY)).is_none()
                && flags().is_some_and(|flags| flags.items().iter().any(is_asked_for))
        }
    }
}
