//! What a function is compiled for.

use phiral_sdk::{Attr, Ir, Op, name};

use crate::{AttributeSet, keys, symbols};

/// The triple, the processor and the features of one function.
///
/// As in LLVM, `-mtriple` replaces the module's triple, `-mcpu` counts unless the function names
/// a processor, and `-mattr` follows the function's own features.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Target {
    triple: &'static str,
    cpu: &'static str,
    features: [&'static str; 2],
}

fn setting(ir: &Ir, key: phiral_sdk::Name) -> Option<&'static str> {
    ir.setting(key).filter(|value| !value.is_empty())
}

/// The module's triple, or the one that replaces it; empty if there is none.
pub(crate) fn triple(ir: &Ir) -> &'static str {
    let stated = || symbols::value(ir, symbols::triple()).and_then(Attr::as_str);
    setting(ir, name!("mtriple")).or_else(stated).unwrap_or_default()
}

impl Target {
    /// The target of `function`.
    pub fn of(ir: &Ir, function: impl Into<Op>) -> Self {
        let attributes = AttributeSet::of(ir.attr(function.into(), &keys::FUNCTION_ATTRS));
        let cpu = attributes.string(ir, name!("target-cpu")).or_else(|| setting(ir, name!("mcpu")));
        let features =
            [attributes.string(ir, name!("target-features")), setting(ir, name!("mattr"))];
        Self {
            triple: triple(ir),
            cpu: cpu.unwrap_or_default(),
            features: features.map(Option::unwrap_or_default),
        }
    }

    /// The whole triple; empty if there is none.
    pub fn triple(&self) -> &'static str {
        self.triple
    }

    /// The first part of the triple, such as `x86_64` or `thumbv8.1m.main`.
    pub fn arch(&self) -> &'static str {
        self.triple.split('-').next().unwrap_or_default()
    }

    /// Whether the architecture is x86, of 32 or 64 bits.
    pub fn is_x86(&self) -> bool {
        matches!(self.arch(), "x86_64" | "x86_64h" | "amd64" | "i386" | "i486" | "i586" | "i686")
    }

    /// The processor; empty if there is none.
    pub fn cpu(&self) -> &'static str {
        self.cpu
    }

    /// Each feature that is named, and whether it is turned on. A later one overrides an earlier.
    /// What the processor or another feature implies is not among them.
    pub fn features(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        let named = self.features.into_iter().flat_map(|list| list.split(','));
        named.filter(|feature| !feature.is_empty()).map(|feature| match feature.strip_prefix('-') {
            Some(name) => (name, false),
            None => (feature.strip_prefix('+').unwrap_or(feature), true),
        })
    }

    /// Whether the last mention of `name` turns it on; none if it is not named.
    pub fn feature(&self, name: &str) -> Option<bool> {
        self.features().filter(|&(feature, _)| feature == name).last().map(|(_, on)| on)
    }
}
