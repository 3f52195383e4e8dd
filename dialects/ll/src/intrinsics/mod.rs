//! What LLVM knows of an intrinsic whatever its declaration says: its effects and its signature.
//!
//! The table covers the target-independent intrinsics. Any other `llvm.*` function
//! is taken at its declaration's word.

mod convergent;
mod signature;
mod table;

use std::sync::LazyLock;

pub(crate) use convergent::is_convergent;
use phiral_sdk::{Symbol, Traits, memo};
use rustc_hash::FxHashMap;

/// Intrinsics that share their effects and their signatures.
pub(crate) struct Family {
    /// The names, without `llvm.` and type suffixes, between spaces.
    names: &'static str,
    /// What holds of every call.
    pub(crate) traits: Traits,
    /// Today's signature, then those that LLVM upgrades; none if they are not checked.
    signatures: &'static [&'static str],
}

/// Whether `symbol` has a name that is reserved for intrinsics.
pub(crate) fn is_reserved(symbol: Symbol) -> bool {
    symbol.text().starts_with(b"llvm.")
}

/// The base name and the family of the intrinsic that `symbol` names.
pub(crate) fn find(symbol: Symbol) -> Option<(&'static str, &'static Family)> {
    let (name, family) = look_up(symbol)?;
    Some((name, family?))
}

/// The name of the intrinsic that `symbol` names, without `llvm.` and type suffixes.
pub(crate) fn base_of(symbol: Symbol) -> Option<&'static str> {
    Some(look_up(symbol)?.0)
}

type Meaning = (&'static str, Option<&'static Family>);

/// Taking a name apart is slow, and a module calls the same few again and again.
fn look_up(symbol: Symbol) -> Option<Meaning> {
    memo!(MEANINGS: Symbol => Option<Meaning>);
    let name = symbol.text().strip_prefix(b"llvm.")?;
    MEANINGS.get_or(symbol, || take_apart(name))
}

fn take_apart(name: &'static [u8]) -> Option<Meaning> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Family>> = LazyLock::new(|| {
        let names =
            |family: &'static Family| family.names.split(' ').map(move |name| (name, family));
        table::FAMILIES.iter().flat_map(names).collect()
    });
    let name = base_name(std::str::from_utf8(name).ok()?);
    Some((name, BY_NAME.get(name).copied()))
}

/// What follows `prefix` and at least one digit.
fn after_number<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let digits = text.strip_prefix(prefix)?;
    let rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
    (rest.len() < digits.len()).then_some(rest)
}

/// Whether one dotted part of a name is a mangled type, or the start of one.
fn is_type_suffix(mut part: &str) -> bool {
    while let Some(element) = ["v", "nxv", "a"].iter().find_map(|outer| after_number(part, outer)) {
        part = element;
    }
    ["i", "f", "bf", "ppcf"].iter().any(|scalar| after_number(part, scalar) == Some(""))
        || after_number(part, "p").is_some()
        || ["sl_", "s_", "f_", "triscv"].iter().any(|prefix| part.starts_with(prefix))
        || part == "isVoid"
}

/// `name` without its type suffixes.
fn base_name(name: &str) -> &str {
    let mut parts = name.split('.');
    let first = parts.next().map_or(0, str::len);
    let rest: usize = parts.take_while(|part| !is_type_suffix(part)).map(|p| p.len() + 1).sum();
    &name[..first + rest]
}

#[cfg(test)]
mod tests {
    use super::base_name;

    #[test]
    fn type_suffixes_are_told_from_words() {
        for (name, base) in [
            ("umax.i32", "umax"),
            ("memcpy.inline.p0.p0.i64", "memcpy.inline"),
            ("masked.gather.v4i32.v4p0i32", "masked.gather"),
            ("arm.mve.pred.i2v.v4i1", "arm.mve.pred.i2v"),
            ("arm.mve.pred.v2i.v4i1", "arm.mve.pred.v2i"),
            ("vector.reduce.fadd.nxv2bf16", "vector.reduce.fadd"),
            ("ssa.copy.s_struct.pairs", "ssa.copy"),
            ("trap", "trap"),
            ("", ""),
        ] {
            assert_eq!(base_name(name), base);
        }
    }
}
