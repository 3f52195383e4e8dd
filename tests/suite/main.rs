//! The tests of the executable, in one binary so that they link once.

mod abi;
mod builtin_terms;
mod command_line;
#[cfg(target_os = "linux")]
mod crashes;
mod dialect_files;
mod files;
mod incremental;
mod interpreter;
#[cfg(feature = "passes")]
mod lane_masks;
mod language_server;
#[cfg(feature = "passes")]
mod large_shapes;
#[cfg(feature = "passes")]
mod launcher;
mod ll_rules;
#[cfg(feature = "passes")]
mod ll_templates;
mod ll_text;
#[cfg(feature = "passes")]
mod loops;
mod lowering;
mod memory;
mod mir;
mod mlir;
mod mlir_templates;
#[cfg(feature = "passes")]
mod mve;
mod one_shot;
#[cfg(target_os = "linux")]
mod output_files;
mod pipelines;
mod plugins;
mod prove;
#[cfg(feature = "passes")]
mod reduce;
mod rules;
mod scaffold;
mod scalar_like_llvm;
mod shuffle_fold;
#[cfg(feature = "passes")]
mod ssa;
mod support;
mod toy;
#[cfg(feature = "passes")]
mod tutorial;
mod validate;
#[cfg(feature = "passes")]
mod view;
mod watch;
