//! The `phiral` executable: the commands, with this repository's dialects and passes bundled.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

phiral_sdk::register!(phiral_builtin::DIALECT, phiral_syntax::MLIR, phiral_syntax::GENERIC);
phiral_mlir::register_dialects!();
phiral_mlir_lowering::register_expansions!();
phiral_mlir_semantics::register_semantics!();
phiral_sdk::register!(phiral_toy::DIALECT);
phiral_sdk::register!(
    phiral_ll::DIALECT.implements(&phiral_ll_semantics::SEMANTICS),
    phiral_ll_semantics::MEANING,
    phiral_ll::FORMAT
);
phiral_sdk::register!(phiral_mir::DIALECT, phiral_mir::FORMAT);

/// A pass registers itself, but only if something names its crate.
#[cfg(feature = "passes")]
mod passes {
    use phiral_canonicalize as _;
    use phiral_convert_scf_to_cf as _;
    use phiral_cse as _;
    use phiral_dce as _;
    use phiral_fold as _;
    use phiral_indvars as _;
    use phiral_inline as _;
    use phiral_known_bits as _;
    use phiral_lcssa as _;
    use phiral_licm as _;
    use phiral_loop_simplify as _;
    use phiral_lower_affine as _;
    use phiral_lower_to_ll as _;
    use phiral_mem2reg as _;
    use phiral_mve_gather_scatter as _;
    use phiral_scalar_evolution as _;
    use phiral_sccp as _;
    use phiral_shrink as _;
    use phiral_shuffle_fold as _;
    use phiral_si_i1_copies as _;
    use phiral_sink_operands as _;
    use phiral_symbol_dce as _;
    use phiral_toy_to_ll as _;
}

fn main() -> ExitCode {
    phiral_cli::main_with(phiral_ll_toolchain::llvm)
}
