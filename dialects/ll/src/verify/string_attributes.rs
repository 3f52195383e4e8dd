//! The `"key"="value"` attributes of functions that LLVM gives a meaning.

use super::{Check, choice, is_one_of};

const SWITCHES: &str = "less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math \
    no-jump-tables no-inline-line-tables profile-sample-accurate use-sample-profile \
    loader-replaceable branch-target-enforcement branch-protection-pauth-lr guarded-control-stack";
const DENORMAL_MODES: &str = "ieee preserve-sign positive-zero dynamic";

/// A function may have only one key of each list.
pub(super) const EXCLUSIVE_KEYS: &[&[&str]] = &[
    &["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"],
    &[
        "aarch64_new_za",
        "aarch64_in_za",
        "aarch64_out_za",
        "aarch64_inout_za",
        "aarch64_preserves_za",
        "aarch64_za_state_agnostic",
    ],
    &[
        "aarch64_new_zt0",
        "aarch64_in_zt0",
        "aarch64_out_zt0",
        "aarch64_inout_zt0",
        "aarch64_preserves_zt0",
        "aarch64_za_state_agnostic",
    ],
];

pub(super) fn check_string(key: &str, value: &str) -> Check {
    let words = match key {
        "frame-pointer" => "all non-leaf non-leaf-no-reserve reserved none",
        "sign-return-address" => "none all non-leaf",
        "sign-return-address-key" => "a_key b_key",
        "patchable-function-entry" | "patchable-function-prefix" | "warn-stack-size" => {
            ensure!(value.parse::<u32>().is_ok(), "\"{key}\" must be a number, not \"{value}\"");
            return Ok(());
        }
        "patchable-function-entry-section" | "alloc-variant-zeroed" => {
            ensure!(!value.is_empty(), "\"{key}\" cannot be empty");
            return Ok(());
        }
        "denormal-fp-math" | "denormal-fp-math-f32" => {
            let is_mode = |mode: &str| mode.is_empty() || is_one_of(mode, DENORMAL_MODES);
            let fits = value.splitn(2, ',').all(is_mode);
            ensure!(fits, "\"{key}\" must be one or two of {}", choice(DENORMAL_MODES));
            return Ok(());
        }
        "modular-format" => {
            ensure!(value.split(',').count() >= 5, "\"{key}\" needs five parts or more");
            return Ok(());
        }
        "vector-function-abi-variant" => {
            let fits = value.split(',').all(|name| name.is_empty() || name.starts_with("_ZGV"));
            ensure!(fits, "\"{key}\" must list names that start with `_ZGV`");
            return Ok(());
        }
        _ if is_one_of(key, SWITCHES) && !value.is_empty() => "true false",
        _ => return Ok(()),
    };
    ensure!(is_one_of(value, words), "\"{key}\" must be {}, not \"{value}\"", choice(words));
    Ok(())
}
