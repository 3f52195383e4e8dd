//! What x86 gains from: shift amounts that are splats, or casts of constant expressions.
//!
//! Before AVX2, x86 shifts all lanes by one scalar amount and has no shift by a vector, so it pays
//! to show that an amount is a splat. The tables hold what LLVM 22 decides for each of its
//! processors and features.

use phiral_ll::Target;
use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op};

use crate::Policy;

/// Which extensions with lane-by-lane shifts a function may use.
#[derive(Clone, Copy)]
pub(crate) struct X86 {
    xop: bool,
    avx2: bool,
    avx512bw: bool,
}

#[rustfmt::skip]
const XOP_CPUS: &[&str] = &["bdver1", "bdver2", "bdver3", "bdver4"];
/// Those with AVX512BW have AVX2 as well.
#[rustfmt::skip]
const AVX2_CPUS: &[&str] = &[
    "alderlake", "arrowlake", "arrowlake-s", "arrowlake_s", "bdver4", "broadwell",
    "clearwaterforest", "core-avx2", "core_4th_gen_avx", "core_4th_gen_avx_tsx", "core_5th_gen_avx",
    "core_5th_gen_avx_tsx", "gracemont", "grandridge", "haswell", "knl", "knm", "lunarlake",
    "meteorlake", "mic_avx512", "pantherlake", "raptorlake", "sierraforest", "skylake",
    "wildcatlake", "x86-64-v3", "znver1", "znver2", "znver3",
];
#[rustfmt::skip]
const AVX512BW_CPUS: &[&str] = &[
    "cannonlake", "cascadelake", "cooperlake", "diamondrapids", "emeraldrapids", "graniterapids",
    "graniterapids-d", "graniterapids_d", "icelake-client", "icelake-server", "icelake_client",
    "icelake_server", "novalake", "rocketlake", "sapphirerapids", "skx", "skylake-avx512",
    "skylake_avx512", "tigerlake", "x86-64-v4", "znver4", "znver5",
];

/// Whatever implies AVX512BW implies AVX2 as well.
#[rustfmt::skip]
const IMPLY_AVX2: &[&str] = &[
    "avx2", "avx512cd", "avx512dq", "avx512f", "avx512ifma", "avx512vl", "avx512vnni",
    "avx512vp2intersect", "avx512vpopcntdq", "avxifma", "avxneconvert", "avxvnni", "avxvnniint16",
    "avxvnniint8", "sha512", "sm4", "vaes",
];
#[rustfmt::skip]
const IMPLY_AVX512BW: &[&str] = &[
    "avx10.1", "avx10.1-512", "avx10.2", "avx10.2-512", "avx512bf16",
    "avx512bitalg", "avx512bw", "avx512fp16", "avx512vbmi", "avx512vbmi2",
];

/// To turn a feature off is to turn off all that needs it.
const NEEDED_BY_ALL: &[&str] = &["sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx"];
const NEEDED_BY_XOP: &[&str] = &["sse4a", "fma4", "xop"];
const NEEDED_BY_AVX512BW: &[&str] = &["f16c", "fma", "avx2", "avx512f", "avx512bw"];

impl X86 {
    pub(crate) fn of(target: &Target) -> Self {
        let is_among = |cpus: &[&str]| cpus.contains(&target.cpu());
        let avx512bw = is_among(AVX512BW_CPUS);
        let cpu = Self { xop: is_among(XOP_CPUS), avx2: avx512bw || is_among(AVX2_CPUS), avx512bw };
        target.features().fold(cpu, |so_far, (feature, on)| match on {
            true => so_far.with(feature),
            false => so_far.without(feature),
        })
    }

    fn with(self, feature: &str) -> Self {
        let avx512bw = IMPLY_AVX512BW.contains(&feature);
        Self {
            xop: self.xop || feature == "xop",
            avx2: self.avx2 || avx512bw || IMPLY_AVX2.contains(&feature),
            avx512bw: self.avx512bw || avx512bw,
        }
    }

    fn without(self, feature: &str) -> Self {
        let survives =
            |needs: &[&str]| !NEEDED_BY_ALL.contains(&feature) && !needs.contains(&feature);
        Self {
            xop: self.xop && survives(NEEDED_BY_XOP),
            avx2: self.avx2 && survives(&["avx2"]),
            avx512bw: self.avx512bw && survives(NEEDED_BY_AVX512BW),
        }
    }

    fn shifts_lane_by_lane(self, lane_bits: u32) -> bool {
        match lane_bits {
            8 => self.xop,
            16 => self.xop || self.avx512bw,
            32 | 64 => self.xop || self.avx2,
            _ => false,
        }
    }
}

impl Policy for X86 {
    fn foldable_operand(&self, ir: &Ir, user: Op) -> Option<usize> {
        match ir.opcode(user)? {
            opcode if opcode.is_shift() => Some(1),
            Opcode::Call => {
                let call = ir.view::<CallOp>(user)?;
                let is_funnel = matches!(call.intrinsic_base(ir)?, "fshl" | "fshr");
                (is_funnel && call.arguments(ir).len() == 3).then_some(3)
            }
            _ => None,
        }
    }

    fn gains_from(&self, ir: &Ir, _: Op, producer: Op) -> bool {
        if let Some(cast) = ir.view::<CastOp>(producer) {
            // The linker can work such an amount out, so it can be an immediate.
            let source = ir.constant_of(cast.source(ir)).map(Constant::kind);
            return matches!(source, Some(ConstantKind::Expression(_)));
        }
        ir.view::<ShuffleOp>(producer).is_some_and(|shuffle| {
            let ty = shuffle.result_type(ir);
            let is_slow = |bits| !self.shifts_lane_by_lane(bits);
            ty.lanes().is_some() && ty.scalar_bits().is_some_and(is_slow) && is_splat(ir, shuffle)
        })
    }
}

/// Whether the lanes that are not poison all take one lane, and there is such a lane.
fn is_splat(ir: &Ir, shuffle: ShuffleOp) -> bool {
    let Some(mask) = ir.constant_of(shuffle.mask_value(ir)) else { return false };
    let ConstantKind::Aggregate(lanes) = mask.kind() else {
        return mask.uniform().is_some_and(|lane| lane.as_i64().is_some());
    };
    let mut taken = lanes.iter().filter_map(Constant::as_i64);
    taken.next().is_some_and(|first| taken.all(|other| other == first))
}
