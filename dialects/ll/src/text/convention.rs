//! The numbers of the calling conventions that have a name.

/// Runs of conventions, each with the number of its first. An empty name is a gap.
#[rustfmt::skip]
const RUNS: [(u64, &[&str]); 3] = [
    (8, &[
        "fastcc", "coldcc", "ghccc", "", "", "anyregcc", "preserve_mostcc", "preserve_allcc",
        "swiftcc", "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "preserve_nonecc",
    ]),
    (64, &[
        "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc",
        "msp430_intrcc", "x86_thiscallcc", "ptx_kernel", "ptx_device", "", "", "spir_func",
        "spir_kernel", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc",
        "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "", "amdgpu_vs", "amdgpu_gs",
        "amdgpu_ps", "amdgpu_cs", "amdgpu_kernel", "x86_regcallcc", "amdgpu_hs", "", "amdgpu_ls",
        "amdgpu_es", "aarch64_vector_pcs", "aarch64_sve_vector_pcs", "", "amdgpu_gfx", "",
        "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x2", "amdgpu_cs_chain",
        "amdgpu_cs_chain_preserve", "m68k_rtdcc", "graalcc", "", "", "riscv_vector_cc",
        "aarch64_sme_preservemost_from_x1",
    ]),
    (124, &[
        "amdgpu_gfx_whole_wave", "cheriot_compartmentcallcc", "cheriot_compartmentcalleecc",
        "cheriot_librarycallcc",
    ]),
];

/// The highest number that a convention may have.
pub(super) const HIGHEST: u64 = 1023;

/// The word for `cc number`, if there is one.
pub(super) fn name(number: u64) -> Option<&'static str> {
    let in_run = |&(first, names): &(u64, &[&'static str])| {
        names.get(usize::try_from(number.checked_sub(first)?).ok()?).copied()
    };
    RUNS.iter().find_map(in_run).filter(|name| !name.is_empty())
}
