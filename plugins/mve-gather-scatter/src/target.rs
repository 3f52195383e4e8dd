//! Whether a function may use MVE.

use phiral_ll::{DataLayout, Target};
use phiral_sdk::{Ir, Op};

const PROCESSORS: [&str; 4] = ["cortex-m52", "cortex-m55", "cortex-m85", "star-mc3"];
/// Turning one of these off turns MVE off.
const NEEDED: [&str; 6] = ["mve", "dsp", "fpregs", "fpregs16", "fpregs64", "v8.1m.main"];

pub(crate) fn has_mve(ir: &Ir, function: Op) -> bool {
    let target = Target::of(ir, function);
    // LLVM takes `armv8.1m.main` for Thumb too, as M-profile cores have no other mode.
    if !["thumb", "armv8.1m", "armebv8.1m"].iter().any(|arch| target.arch().starts_with(arch)) {
        return false;
    }
    let apply = |enabled, (feature, on)| match (feature, on) {
        ("mve" | "mve.fp", true) => true,
        (_, false) if NEEDED.contains(&feature) => false,
        _ => enabled,
    };
    let layout = DataLayout::of(ir);
    target.features().fold(PROCESSORS.contains(&target.cpu()), apply)
        && layout.pointer_bits(0) == 32
        && layout.index_bits(0) == 32
}
