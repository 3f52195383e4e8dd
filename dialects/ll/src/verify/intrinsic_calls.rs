//! What particular intrinsics ask beyond their signatures.

use phiral_sdk::{Type, name};

use super::calls::Call;
use super::{Check, Verifier, choice, is_one_of};
use crate::prelude::*;
use crate::{Metadata, intrinsics};

const ROUNDINGS: &str = "round.dynamic round.tonearest round.tonearestaway round.downward \
    round.upward round.towardzero";
const EXCEPTIONS: &str = "fpexcept.ignore fpexcept.maytrap fpexcept.strict";

/// The known intrinsics that may unwind, or stand for nothing.
const INVOKABLE: &str = "donothing experimental.gc.statepoint";

fn least_lanes(ty: Type) -> u64 {
    if let TypeKind::Vector { lanes, .. } = ty.kind() { lanes.into() } else { 1 }
}

impl Verifier<'_> {
    /// `name` is the intrinsic's without `llvm.` and suffixes. If it is in the table of
    /// intrinsics, the call fits one of its signatures.
    pub(super) fn check_intrinsic_call(&mut self, call: &Call<'_>, name: &str) -> Check {
        let ir = self.ir;
        if call.site.opcode == Opcode::Invoke && !is_one_of(name, INVOKABLE) {
            let is_known = call.view.callee_symbol(ir).and_then(intrinsics::find).is_some();
            ensure!(!is_known, "`llvm.{name}` cannot be invoked");
        }
        let number = |index: usize| call.arguments.get(index).and_then(|&value| ir.uint_of(value));
        let (result, types) = (call.signature.result, call.argument_types());
        let (holds, rule) = match name {
            "bswap" => {
                (result.scalar_bits().unwrap_or(0) % 16 == 0, "needs an even number of bytes")
            }
            "ptrmask" => {
                let fits = result.scalar().is_pointer()
                    && result.with_scalar(types[1].scalar()) == types[1];
                (fits, "needs pointers, and a mask for each")
            }
            "scmp" | "ucmp" => {
                let same_lanes = result.with_scalar(types[0].scalar()) == types[0];
                (
                    same_lanes && result.scalar_bits() >= Some(2),
                    "gives two bits or more for each lane",
                )
            }
            "get.active.lane.mask" => (result.scalar() == types::i1(), "gives a vector of `i1`"),
            "experimental.get.vector.length" => {
                (ir.int_of(call.arguments[1]) > Some(0), "needs a positive number of lanes")
            }
            "vector.extract" => (is_aligned_part(result, number(1)), ALIGNED_PART),
            "vector.insert" => (is_aligned_part(types[1], number(2)), ALIGNED_PART),
            "matrix.transpose" => {
                let cells = number(1).zip(number(2)).map(|(rows, columns)| rows * columns);
                (cells == Some(least_lanes(result)), "needs a lane for each row and column")
            }
            "masked.load" | "masked.gather" if types.len() == 4 => {
                (is_alignment(number(1)), ALIGNMENT)
            }
            "masked.store" | "masked.scatter" if types.len() == 4 => {
                (is_alignment(number(2)), ALIGNMENT)
            }
            "lifetime.start" | "lifetime.end" if types.len() == 1 => {
                let slot = call.arguments[0];
                let is_poison = ir.constant_of(slot).is_some_and(Constant::is_poison);
                (
                    is_poison || ir.opcode_of(slot) == Some(Opcode::Alloca),
                    "needs an `alloca`, or poison",
                )
            }
            "prefetch" => {
                let fits = number(1) < Some(2) && number(2) < Some(4) && number(3) < Some(2);
                (fits, "needs a kind below 2, a locality below 4 and a cache below 2")
            }
            "gcroot" | "gcread" | "gcwrite" => {
                let has_collector =
                    self.function.op.is_none() || self.function_attr(&keys::GC).is_some();
                (has_collector, "needs a function with a `gc`")
            }
            "localescape" => {
                let is_first = !std::mem::replace(&mut self.function.has_local_escape, true);
                (is_first, "can be called only once in a function")
            }
            "experimental.deoptimize" => {
                let following =
                    std::iter::successors(ir.next_op(call.site.op), |&op| ir.next_op(op));
                let next = following.into_iter().find(|&op| !ir.is_debug(op));
                (
                    next.and_then(|op| ir.opcode(op)) == Some(Opcode::Ret),
                    "must be followed by a `ret`",
                )
            }
            "experimental.gc.statepoint" => (self.has_element_type(call, 2), ELEMENT_TYPE),
            "arm.ldrex" | "arm.ldaex" | "aarch64.ldxr" | "aarch64.ldaxr" => {
                (self.has_element_type(call, 0), ELEMENT_TYPE)
            }
            "arm.strex" | "arm.stlex" | "aarch64.stxr" | "aarch64.stlxr" => {
                (self.has_element_type(call, 1), ELEMENT_TYPE)
            }
            "experimental.convergence.entry" | "experimental.convergence.anchor" => {
                let is_controlled =
                    call.view.bundles(ir).any(|(tag, _)| tag == name!("convergencectrl"));
                (!is_controlled, "cannot have a \"convergencectrl\" bundle")
            }
            "experimental.noalias.scope.decl" => {
                let scopes = self.metadata_argument(call, 0);
                (matches!(scopes, Some(Metadata::Tuple([_]))), "needs a list of one scope")
            }
            _ if name.starts_with("experimental.constrained.") => return self.check_modes(call),
            _ => return Ok(()),
        };
        ensure!(holds, "`llvm.{name}` {rule}");
        Ok(())
    }

    fn has_element_type(&self, call: &Call<'_>, index: usize) -> bool {
        call.view.param_attrs(self.ir, index).has(self.ir, name!("elementtype"))
    }

    fn metadata_argument(&self, call: &Call<'_>, index: usize) -> Option<Metadata> {
        let constant = self.ir.constant_of(*call.arguments.get(index)?)?;
        let term = constant.content.items().first().filter(|_| constant.ty == types::metadata())?;
        Some(Metadata::resolved(self.ir, *term))
    }

    /// The rounding mode and the exception behaviour of a constrained operation.
    fn check_modes(&self, call: &Call<'_>) -> Check {
        for index in 0..call.arguments.len() {
            let Some(Metadata::String(mode)) = self.metadata_argument(call, index) else {
                continue;
            };
            let mode = String::from_utf8_lossy(mode);
            let is_last = index + 1 == call.arguments.len();
            let known = if is_last { EXCEPTIONS } else { ROUNDINGS };
            // A comparison has its predicate, which holds no dot, where others have a rounding.
            let is_predicate = !is_last && !mode.contains('.');
            ensure!(is_predicate || is_one_of(&mode, known), "`{mode}` must be {}", choice(known));
        }
        Ok(())
    }
}

const ALIGNED_PART: &str = "needs an index that is a multiple of the part's length";
const ALIGNMENT: &str = "needs an alignment that is a power of two";
const ELEMENT_TYPE: &str = "needs an `elementtype` on its pointer";

fn is_aligned_part(part: Type, index: Option<u64>) -> bool {
    index.is_some_and(|index| index.is_multiple_of(least_lanes(part)))
}

/// Zero is the old way to leave an alignment unstated.
fn is_alignment(bytes: Option<u64>) -> bool {
    bytes.is_some_and(|bytes| bytes == 0 || bytes.is_power_of_two())
}
