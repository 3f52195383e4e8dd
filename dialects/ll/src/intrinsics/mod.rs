//! What LLVM knows of intrinsics without being told.

/// Whether one dotted part of a name starts the way that a mangled type does.
fn is_type_suffix(part: &str) -> bool {
    let numbered = |prefix| {
        let rest = part.strip_prefix(prefix).unwrap_or_default();
        rest.starts_with(|first: char| first.is_ascii_digit())
    };
    ["i", "f", "p", "v", "nxv", "bf", "ppcf", "a"].into_iter().any(numbered)
        || ["sl_", "s_", "f_", "triscv"].into_iter().any(|prefix| part.starts_with(prefix))
}

/// `name` without its type suffixes.
pub(crate) fn base_name(name: &str) -> &str {
    let mut dots = name.match_indices('.').map(|(at, _)| at);
    dots.find(|&at| is_type_suffix(&name[at + 1..])).map_or(name, |at| &name[..at])
}
