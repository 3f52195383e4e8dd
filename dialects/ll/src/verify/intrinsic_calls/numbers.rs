//! The intrinsics of arithmetic, conversion and comparison.

use phiral_sdk::Type;

use super::{Ruling, same_shape};
use crate::DataLayout;
use crate::prelude::*;
use crate::verify::calls::Call;
use crate::verify::{Check, Verifier, choice};

const ROUNDINGS: &str = "round.dynamic round.tonearest round.tonearestaway round.downward \
    round.upward round.towardzero";
const EXCEPTIONS: &str = "fpexcept.ignore fpexcept.maytrap fpexcept.strict";
const FLOAT_PREDICATES: &str = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une";
const INT_PREDICATES: &str = "eq ne ugt uge ult ule sgt sge slt sle";

impl Verifier<'_> {
    pub(super) fn number_ruling(&self, call: &Call<'_>, name: &str) -> Ruling {
        let (result, types) = (call.signature.result, call.argument_types());
        let number = |index| self.number_argument(call, index);
        let bits = || u64::from(result.scalar_bits().unwrap_or(0));
        Some(match name {
            "bswap" => (bits() % 16 == 0, "needs an even number of bytes"),
            "ptrmask" => {
                let wanted =
                    result.address_space().map(|it| DataLayout::of(self.ir).index_bits(it));
                (
                    wanted == types[1].scalar_bits() && same_shape(result, types[1]),
                    "needs pointers, and for each a mask of its index width",
                )
            }
            "scmp" | "ucmp" => (
                same_shape(result, types[0]) && bits() >= 2,
                "gives two bits or more for each lane",
            ),
            "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => {
                (number(2) < Some(bits()), "needs a scale below its width")
            }
            "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => {
                (number(2) <= Some(bits()), "needs a scale within its width")
            }
            "lrint" | "llrint" | "lround" | "llround" => {
                (same_shape(result, types[0]), "gives an integer for each float")
            }
            "is.fpclass" | "vp.is.fpclass" => {
                (number(1) < Some(1 << 10), "has ten classes to test")
            }
            "fptrunc.round" => (
                self.is_word_argument(call, 1, ROUNDINGS.trim_start_matches("round.dynamic ")),
                "needs a fixed rounding mode",
            ),
            "vp.icmp" => (self.is_word_argument(call, 2, INT_PREDICATES), "needs a predicate"),
            "vp.fcmp" => (self.is_word_argument(call, 2, FLOAT_PREDICATES), "needs a predicate"),
            _ => {
                let constrained = name.strip_prefix("experimental.constrained.");
                let operation = constrained.or_else(|| name.strip_prefix("vp."))?;
                let from = *types.first()?;
                if constrained.is_some()
                    && matches!(operation, "lrint" | "llrint" | "lround" | "llround")
                {
                    return Some((!from.is_vector() && !result.is_vector(), "takes no vectors"));
                }
                (self.converts(operation, from, result)?, "cannot convert between these types")
            }
        })
    }

    /// None unless `operation` is a conversion.
    fn converts(&self, operation: &str, from: Type, to: Type) -> Option<bool> {
        let opcode = match operation {
            "lrint" | "llrint" => Opcode::FPToSI,
            // That of floats rounds, and keeps its type.
            "trunc" if from == to && from.scalar().is_float() => return None,
            _ => Opcode::from_keyword(operation).filter(|opcode| opcode.is_cast())?,
        };
        Some(self.check_cast(opcode, from, to).is_ok())
    }

    /// The predicate or the rounding mode, and the exception behaviour, of a constrained operation.
    pub(super) fn check_modes(&self, call: &Call<'_>) -> Check {
        let compares = call.signature.result.scalar() == types::i1() && call.arguments.len() == 4;
        for (index, param) in call.signature.params.iter().enumerate() {
            let known = match index + 1 == call.arguments.len() {
                true => EXCEPTIONS,
                false if compares => FLOAT_PREDICATES,
                false => ROUNDINGS,
            };
            let fits = param != types::metadata() || self.is_word_argument(call, index, known);
            ensure!(fits, "argument {index} must be {}", choice(known));
        }
        Ok(())
    }
}
