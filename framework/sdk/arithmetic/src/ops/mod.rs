//! What the ops that dialects share do to one lane.

mod float;
mod float_mode;
mod integer;

pub use float::FloatOp;
pub use float_mode::{FastMath, FloatComparison, FloatMode};
pub use integer::{Cast, Comparison, IntFlags, IntOp};

use crate::{Int, Term, Terms};

/// A scalar, or one lane of a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Lane<'a> {
    /// Its bits, which mean nothing if it is poison.
    pub bits: Term<'a>,
    /// Whether it is poison.
    pub poison: Term<'a>,
    /// The object that a pointer was derived from, in 32 bits. It is zero for a number.
    pub object: Term<'a>,
}

impl<'a> From<Term<'a>> for Lane<'a> {
    fn from(bits: Term<'a>) -> Self {
        Self { bits, poison: bits.terms().constant(false), object: bits.terms().int(32, 0) }
    }
}

#[allow(clippy::return_self_not_must_use)]
impl<'a> Lane<'a> {
    /// Poison.
    pub fn poison(terms: &'a Terms, width: u32) -> Self {
        Self::from(terms.int(width, 0)).poison_if(terms.constant(true))
    }

    /// The number `bits`, which is poison if any of `operands` is.
    pub fn computed(bits: Term<'a>, operands: &[Self]) -> Self {
        operands.iter().fold(bits.into(), |result, operand| result.poison_if(operand.poison))
    }

    /// A number that is computed from this one alone.
    pub fn map(self, compute: impl FnOnce(Term<'a>) -> Term<'a>) -> Self {
        Self::computed(compute(self.bits), &[self])
    }

    /// Itself, or poison if `condition` holds.
    pub fn poison_if(self, condition: Term<'a>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    /// `if_true` if the truth `condition` holds, and else `if_false`.
    pub fn either(condition: Term<'a>, if_true: Self, if_false: Self) -> Self {
        Self {
            bits: condition.select(if_true.bits, if_false.bits),
            poison: condition.select(if_true.poison, if_false.poison),
            object: condition.select(if_true.object, if_false.object),
        }
    }

    /// The lane that this truth picks. Poison in the other one does not matter.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        Self::either(self.bits, if_true, if_false).poison_if(self.poison)
    }

    /// Itself, or any one value in place of poison or undef.
    pub fn freeze(self) -> Self {
        let any = Self::from(self.bits.terms().choose(self.bits.width()));
        let (poison, bits, object) =
            (self.poison.frozen(), self.bits.frozen(), self.object.frozen());
        Self::either(poison, any, Self { bits, object, ..any })
    }

    /// Its bits, where poison or undef is undefined behaviour. `role` names it in the message: "the
    /// branch condition".
    pub fn decide(self, role: &str) -> Term<'a> {
        let terms = self.bits.terms();
        terms.undefined_if(self.poison, format!("{role} is poison"));
        terms.undefined_if(self.bits.varies(), format!("{role} is undef"));
        self.bits.frozen()
    }
}

/// Why an op on constants has no number as its result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fault {
    /// The result is poison, which any value refines.
    Poison,
    /// Running the op is undefined behaviour.
    Undefined,
}

/// What `compute` gives for known operands. Where it allows several results, such as any NaN, this
/// is the usual one.
///
/// ```
/// # use phiral_arithmetic::{Int, fold};
/// let count = fold([Int::new(8, 5)], |[x]| x.map(|bits| bits.count_ones()));
/// assert_eq!(count, Ok(Int::new(8, 2)));
/// ```
pub fn fold<const N: usize>(
    operands: [Int; N],
    compute: impl for<'a> FnOnce([Lane<'a>; N]) -> Lane<'a>,
) -> Result<Int, Fault> {
    let terms = Terms::settled();
    let result = compute(operands.map(|operand| terms.constant(operand).into()));
    if !terms.take_hazards().is_empty() {
        return Err(Fault::Undefined);
    }
    if result.poison.is(1) {
        return Err(Fault::Poison);
    }
    Ok(result.bits.as_constant().expect("all that is computed from constants is one"))
}
