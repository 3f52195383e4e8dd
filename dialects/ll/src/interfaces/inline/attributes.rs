//! Function attributes that say how a body is compiled: which must agree between a caller and its
//! callee, and what the caller must take over or give up with the callee's code.

use phiral_sdk::{Attr, Ir, Name, Op, OpView};

use crate::prelude::*;
use crate::{Attribute, AttributeSet, Target};

/// Each is the name of attributes, or the start of their names, that both must have alike.
#[rustfmt::skip]
const ALIKE: &[&str] = &[
    "sanitize_", "safestack", "shadowcallstack", "noprofile", "disable_sanitizer_instrumentation",
    "use-sample-profile", "use-soft-float", "sign-return-address", "branch-protection-pauth-lr",
    "ptrauth-", "amdgpu-ieee", "amdgpu-dx10-clamp", "aarch64_new_", "aarch64_pstate_sm_enabled",
    "aarch64_pstate_sm_body",
];

/// The caller must have each of these that the callee has.
const NEEDED: &[&str] =
    &["null_pointer_is_valid", "no-builtin", "aarch64_in", "aarch64_out_", "aarch64_preserves_"];

/// Promises, which the caller keeps only if the callee makes them too.
#[rustfmt::skip]
const PROMISES: &[&str] = &[
    "mustprogress", "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math",
    "no-signed-zeros-fp-math", "unsafe-fp-math", "approx-func-fp-math", "profile-sample-accurate",
];

/// Precautions, which the caller takes over.
#[rustfmt::skip]
const PRECAUTIONS: &[&str] = &[
    "noimplicitfloat", "no-jump-tables", "speculative_load_hardening", "null_pointer_is_valid",
    "probe-stack",
];

/// From the weakest to the strongest.
const STACK_PROTECTORS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];

/// Features that change what instructions mean, rather than add some.
const MODES: &[&str] = &[
    "thumb-mode",
    "soft-float",
    "wavefrontsize32",
    "wavefrontsize64",
    "16bit-mode",
    "32bit-mode",
    "64bit-mode",
];

/// The attributes of a function, without groups.
#[derive(Clone, PartialEq)]
struct Attributes(Vec<Attribute>);

fn key(attribute: &Attribute) -> &'static str {
    match attribute {
        Attribute::Keyword(key, _) | Attribute::String(key, _) => key.as_str(),
        _ => "",
    }
}

impl Attributes {
    fn of(ir: &Ir, list: Option<Attr>) -> Self {
        Self(AttributeSet::of(list).iter(ir).collect())
    }

    /// One that is set to `"false"` counts as absent.
    fn get(&self, wanted: &str) -> Option<Attribute> {
        let found = self.0.iter().rfind(|it| key(it) == wanted).copied();
        found.filter(|it| !matches!(it, Attribute::String(_, value) if value.as_str() == "false" && !wanted.starts_with("amdgpu")))
    }

    fn text(&self, wanted: &str) -> Option<&'static str> {
        if let Attribute::String(_, value) = self.get(wanted)? {
            Some(value.as_str())
        } else {
            None
        }
    }

    fn number(&self, wanted: &str) -> Option<u64> {
        self.text(wanted)?.parse().ok()
    }

    fn keys_like(&self, starts: &'static [&str]) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(key).filter(|key| starts.iter().any(|start| key.starts_with(start)))
    }

    /// Whether each feature is turned on or off, the last word first.
    fn features(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        let words = self.text("target-features").unwrap_or_default().rsplit(',');
        words.filter_map(|word| Some((word.get(1..)?, word.starts_with('+'))))
    }

    fn feature(&self, name: &str) -> Option<bool> {
        self.features().find(|feature| feature.0 == name).map(|feature| feature.1)
    }

    fn set(&mut self, wanted: &str, attribute: Option<Attribute>) {
        if self.get(wanted) != attribute {
            self.0.retain(|it| key(it) != wanted);
            self.0.extend(attribute);
        }
    }
}

fn both(ir: &Ir, caller: Op, callee: Attr) -> (Attributes, Attributes) {
    let lists = (ir.attr(caller, &keys::FUNCTION_ATTRS), callee.field(&keys::FUNCTION_ATTRS));
    (Attributes::of(ir, lists.0), Attributes::of(ir, lists.1))
}

/// Whether they name no two collectors, and no two personalities.
pub(super) fn have_one_runtime(ir: &Ir, caller: Op, callee: Attr) -> bool {
    let agrees = |key| ir.attr(caller, key).zip(callee.field(key)).is_none_or(|(a, b)| a == b);
    agrees(keys::GC.get()) && agrees(keys::PERSONALITY.get())
}

/// Whether both pass vectors and aggregates in the same registers.
pub(super) fn have_one_target(ir: &Ir, caller: FuncOp, callee: Attr) -> bool {
    let (caller, callee) = both(ir, caller.op(), callee);
    ["target-cpu", "target-features"].iter().all(|key| caller.get(key) == callee.get(key))
}

pub(super) fn are_compatible(ir: &Ir, function: FuncOp, callee: Attr) -> bool {
    let (caller, callee) = both(ir, function.op(), callee);
    let is_alike = |key: &str| caller.get(key) == callee.get(key);
    let denormals = |of: &Attributes, key: &str| {
        let mode = of.text(key).or(of.text("denormal-fp-math")).unwrap_or("ieee");
        mode.split_once(',').unwrap_or((mode, mode))
    };
    let flushes_alike = |key: &str| {
        let (outer, inner) = (denormals(&caller, key), denormals(&callee, key));
        [(outer.0, inner.0), (outer.1, inner.1)]
            .iter()
            .all(|&(outer, inner)| inner == outer || inner == "dynamic")
    };
    let is_given = |key: &str| {
        is_alike(key) || key.starts_with("no-builtin") && caller.get("no-builtins").is_some()
    };
    let is_unprotected = |of: &Attributes| of.get("nossp").is_some();
    caller == callee
        || caller.keys_like(ALIKE).chain(callee.keys_like(ALIKE)).all(is_alike)
            && callee.keys_like(NEEDED).all(is_given)
            && ["denormal-fp-math", "denormal-fp-math-f32"].into_iter().all(flushes_alike)
            && is_unprotected(&caller) == is_unprotected(&callee)
            && has_features(&caller, &callee, Target::of(ir, function).arch())
}

/// Whether the caller's processor can run all that the callee's can. The features that a name of
/// a processor implies are not known here, so the names must match.
fn has_features(caller: &Attributes, callee: &Attributes, arch: &str) -> bool {
    let cpu = callee
        .text("target-cpu")
        .filter(|&cpu| !matches!(cpu, "generic" | "x86-64" if arch.contains("64")));
    (cpu.is_none() || cpu == caller.text("target-cpu"))
        && (caller.text("target-features") == callee.text("target-features")
            || callee.features().all(|(name, _)| {
                callee.feature(name) != Some(true) || caller.feature(name) == Some(true)
            }) && caller.features().all(|(name, _)| {
                caller.feature(name) == Some(true) || callee.feature(name) == Some(false)
            }) && MODES.iter().all(|mode| caller.feature(mode) == callee.feature(mode)))
}

pub(super) fn merge(ir: &mut Ir, function: Op, summary: Attr) {
    for key in [&keys::GC, &keys::PERSONALITY] {
        summary.field(key).into_iter().for_each(|value| ir.set_attr(function, key, value));
    }
    let (old, callee) = both(ir, function, summary);
    let mut caller = old.clone();
    for key in PROMISES.iter().filter(|key| callee.get(key).is_none()) {
        caller.set(key, None);
    }
    for key in PRECAUTIONS.iter().filter(|key| old.get(key).is_none()) {
        caller.set(key, callee.get(key));
    }
    let protection =
        |of: &Attributes| STACK_PROTECTORS.iter().rposition(|key| of.get(key).is_some());
    if protection(&callee) > protection(&old) {
        STACK_PROTECTORS.iter().for_each(|key| caller.set(key, callee.get(key)));
    }
    let (probe, width) = ("stack-probe-size", "min-legal-vector-width");
    if callee.number(probe).is_some_and(|inner| old.number(probe).is_none_or(|outer| inner < outer))
    {
        caller.set(probe, callee.get(probe));
    }
    // Without a width, any is needed.
    if old.number(width).is_some_and(|outer| callee.number(width).is_none_or(|inner| inner > outer))
    {
        caller.set(width, callee.get(width));
    }
    if caller != old {
        let term = |attribute: &Attribute| match *attribute {
            Attribute::Keyword(keyword, params) => Some(Attribute::keyword(keyword, params)),
            Attribute::String(key, value) => {
                Some(Attribute::string(key.as_bytes(), value.as_bytes()))
            }
            _ => None,
        };
        match caller.0.iter().filter_map(term).collect::<Vec<_>>()[..] {
            [] => ir.remove_attr(function, &keys::FUNCTION_ATTRS),
            ref terms => ir.set_attr(function, &keys::FUNCTION_ATTRS, Attr::list(terms)),
        }
    }
}

/// Adds `keyword` to the attributes of a call.
pub(super) fn add_to_call(ir: &mut Ir, call: CallOp, keyword: Name) {
    if !call.function_attrs(ir).has(ir, keyword) {
        let old = ir.attr(call.op(), &keys::FUNCTION_ATTRS).map_or(&[][..], Attr::items);
        ir.set_attr(
            call.op(),
            &keys::FUNCTION_ATTRS,
            Attr::list(&[old, &[keyword.into()]].concat()),
        );
    }
}
