//! Names that an edit elsewhere does not change.
//!
//! clang numbers `@.str.7`, `@count.8` and `@9` with counters that run through the whole file. Each
//! gets a name from its content, or else from its user.

use rustc_hash::FxHashMap;

use crate::module::Module;
use crate::ties::Ties;
use crate::tokens::{bare, clauses};

/// The bare name that each symbol has in the units.
pub(crate) fn stable(module: &Module<'_>, ties: &Ties) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let mut names: Vec<_> = module.symbols.iter().map(|it| bare(it.name).to_owned()).collect();
    for (id, symbol) in module.live() {
        let own_stem = stem(symbol.name);
        let is_counted = symbol.linkage == "private" || own_stem != bare(symbol.name);
        if !symbol.is_local() || !is_counted || ties.keeps_name[id] {
            continue;
        }
        let mark = match symbol.is_constant() && symbol.uses.is_empty() {
            true => clauses(symbol.header).next(),
            false => module.users[id].iter().map(|it| stem(module.symbols[it.symbol].name)).min(),
        };
        let name = format!("{own_stem}.{:08x}", hash(mark.unwrap_or_default()) as u32);
        let count = counts.entry(name.clone()).or_default();
        names[id] = format!("{name}.{count}");
        *count += 1;
    }
    names
}

fn stem(name: &str) -> &str {
    let name = bare(name);
    match name.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "" => "anon",
        rest if rest.len() < name.len() => rest.strip_suffix('.').unwrap_or(name),
        _ => name,
    }
}

/// The same on every machine.
pub(crate) fn hash(text: &str) -> u64 {
    let digest = blake3::hash(text.as_bytes());
    u64::from_le_bytes(digest.as_bytes().as_chunks().0[0])
}
