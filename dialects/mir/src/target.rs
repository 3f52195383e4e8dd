//! What a function is compiled for, from the command line and the embedded IR module.
//!
//! The op `mir.targets` holds what the module says. It is a symbol apart from the module's text,
//! so that an edit to that text reruns no pass.

use phiral_sdk::{Attr, Ir, StaticName, Symbol, name};

pub(crate) static TRIPLE: StaticName = StaticName::new("triple");
/// `[name, cpu, features]` for each function that has either, sorted by name.
pub(crate) static FUNCTIONS: StaticName = StaticName::new("functions");

pub(crate) fn targets_symbol() -> Symbol {
    Symbol::named(name!("!"), "mir.targets")
}

/// A function's target, with the precedence of `llc`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Target {
    /// `-mtriple`, or else the module's triple.
    pub triple: Option<&'static str>,
    /// The function's `"target-cpu"`, or else `-mcpu`.
    pub cpu: Option<&'static str>,
    /// The function's `"target-features"` and then `-mattr`, such as `+xnack`.
    pub features: Vec<&'static str>,
}

impl Target {
    pub(crate) fn of(ir: &Ir, function: &[u8]) -> Self {
        let module = ir.symbol(targets_symbol());
        let rows = module.and_then(|module| module.field(&FUNCTIONS)).map_or(&[][..], Attr::items);
        let name_in = |row: &Attr| row.items().first().and_then(|name| name.as_bytes());
        let row = rows.binary_search_by_key(&Some(function), name_in).ok().map(|at| rows[at]);
        let column = |index: usize| row?.items().get(index)?.as_str();
        let given = |text: &&str| !text.is_empty();

        let triple = ir.setting("mtriple").filter(given);
        let features = [column(2), ir.setting("mattr")].into_iter().flatten();
        Self {
            triple: triple.or_else(|| module?.field(&TRIPLE)?.as_str()),
            cpu: column(1).filter(given).or(ir.setting("mcpu")).filter(given),
            features: features
                .flat_map(|list| list.split(','))
                .map(str::trim)
                .filter(given)
                .collect(),
        }
    }

    /// Whether a feature is turned on or off; its last mention counts.
    pub fn feature(&self, name: &str) -> Option<bool> {
        let is_it = |entry: &&&str| entry.trim_start_matches(['+', '-']).eq_ignore_ascii_case(name);
        self.features.iter().rfind(is_it).map(|entry| !entry.starts_with('-'))
    }
}
