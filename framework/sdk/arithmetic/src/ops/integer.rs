//! Ops on integers.

use super::{Fault, Lane, fold};
use crate::{Int, Term};

bitflags::bitflags! {
    /// Promises about an integer op. A broken one makes the result poison, and an op ignores those
    /// that do not concern it.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct IntFlags: u8 {
        /// The result fits as an unsigned number.
        const NUW = 1;
        /// The result fits as a signed number.
        const NSW = 2;
        /// A division or a shift to the right loses nothing.
        const EXACT = 4;
        /// No bit is set in both operands of an `or`.
        const DISJOINT = 8;
        /// The operand of an extension is not negative.
        const NNEG = 16;
        /// The operands of a comparison have one sign.
        const SAMESIGN = 32;
    }
}

impl IntFlags {
    /// `lane`, made poison if `flag` is among these and is broken.
    fn promise<'a>(
        self,
        flag: Self,
        lane: Lane<'a>,
        broken: impl FnOnce() -> Term<'a>,
    ) -> Lane<'a> {
        if self.contains(flag) { lane.poison_if(broken()) } else { lane }
    }

    /// The same for both kinds of wrapping. `wraps` is told whether to read numbers as signed.
    fn no_wrap<'a>(self, lane: Lane<'a>, wraps: impl Fn(bool) -> Term<'a>) -> Lane<'a> {
        self.promise(Self::NSW, self.promise(Self::NUW, lane, || wraps(false)), || wraps(true))
    }
}

/// An op from two integers to a third of the same width. `U` reads them as unsigned, and `S` as
/// signed.
///
/// A shift by the width or more is poison. A division by zero or by poison is undefined behaviour,
/// and so is one of the least signed number by -1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
#[non_exhaustive]
#[rustfmt::skip]
pub enum IntOp {
    Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr,
    UDiv, SDiv, URem, SRem, UCeilDiv, SCeilDiv, SFloorDiv,
    UMin, SMin, UMax, SMax,
    UAddSat, SAddSat, USubSat, SSubSat, UShlSat, SShlSat,
    /// The upper half of the product.
    UMulHigh, SMulHigh,
}

impl IntOp {
    /// What it gives for two constants.
    pub fn fold(self, a: &Int, b: &Int, flags: IntFlags) -> Result<Int, Fault> {
        fold([a.clone(), b.clone()], |[a, b]| self.apply(a, b, flags))
    }

    fn is_signed(self) -> bool {
        use IntOp::*;
        matches!(self, AShr | SDiv | SRem | SCeilDiv | SFloorDiv | SMin | SMax)
            || matches!(self, SAddSat | SSubSat | SShlSat | SMulHigh)
    }

    /// What it gives for two lanes.
    pub fn apply<'a>(self, first: Lane<'a>, second: Lane<'a>, flags: IntFlags) -> Lane<'a> {
        use IntOp::*;
        let (a, b, signed) = (first.bits, second.bits, self.is_signed());
        let (terms, width) = (a.terms(), a.width());
        let lane = |bits| Lane::computed(bits, &[first, second]);
        let shifted = |bits| lane(bits).poison_if(!b.less(b.like(width), false));
        let shift_wraps = |signed| !shift_right(a << b, b, signed).equals(a);
        // Where a signed result saturates, it does so on the side of the first operand.
        let bound = |unsigned| match signed {
            true => a.sign().select(
                terms.constant(Int::least(width, true)),
                terms.constant(Int::greatest(width, true)),
            ),
            false => a.like(unsigned),
        };
        match self {
            Add => flags.no_wrap(lane(a + b), |signed| a.add_overflows(b, signed)),
            Sub => flags.no_wrap(lane(a - b), |signed| a.sub_overflows(b, signed)),
            Mul => flags.no_wrap(lane(a * b), |signed| a.mul_overflows(b, signed)),
            And => lane(a & b),
            Or => flags.promise(IntFlags::DISJOINT, lane(a | b), || !(a & b).is_zero()),
            Xor => lane(a ^ b),
            Shl => flags.no_wrap(shifted(a << b), shift_wraps),
            LShr | AShr => {
                let result = shift_right(a, b, signed);
                flags.promise(IntFlags::EXACT, shifted(result), || !(result << b).equals(a))
            }
            UDiv | SDiv | URem | SRem | UCeilDiv | SCeilDiv | SFloorDiv => {
                self.divide(first, second, flags)
            }
            UMin | SMin => lane(a.less(b, signed).select(a, b)),
            UMax | SMax => lane(a.less(b, signed).select(b, a)),
            UAddSat | SAddSat => lane(a.add_overflows(b, signed).select(bound(-1), a + b)),
            USubSat | SSubSat => lane(a.sub_overflows(b, signed).select(bound(0), a - b)),
            UShlSat | SShlSat => shifted(shift_wraps(signed).select(bound(-1), a << b)),
            UMulHigh | SMulHigh => lane(
                (a.resize(2 * width, signed) * b.resize(2 * width, signed)).extract(width, width),
            ),
        }
    }

    fn divide<'a>(self, dividend: Lane<'a>, divisor: Lane<'a>, flags: IntFlags) -> Lane<'a> {
        let (a, b, signed) = (dividend.bits, divisor.bits, self.is_signed());
        let (terms, width) = (a.terms(), a.width());
        terms.undefined_if(divisor.poison, "the divisor is poison");
        terms.undefined_if(b.is_zero(), "division by zero");
        if signed {
            let negates = b.equals(b.like(-1));
            let cause = "a signed division of poison by -1 may overflow";
            terms.undefined_if(negates & dividend.poison, cause);
            let is_least = a.equals(terms.constant(Int::least(width, true)));
            terms.undefined_if(negates & is_least, "a signed division overflows");
        }
        let lane = |bits| Lane::computed(bits, &[dividend]);
        let is_inexact = || !a.remainder(b, signed).is_zero();
        let step = |applies: Term<'a>| (applies & is_inexact()).resize(width, false);
        match self {
            Self::URem | Self::SRem => lane(a.remainder(b, signed)),
            Self::UCeilDiv => lane(a.quotient(b, false) + step(terms.constant(true))),
            Self::SCeilDiv => lane(a.quotient(b, true) + step(!(a ^ b).sign())),
            Self::SFloorDiv => lane(a.quotient(b, true) - step((a ^ b).sign())),
            _ => flags.promise(IntFlags::EXACT, lane(a.quotient(b, signed)), is_inexact),
        }
    }
}

fn shift_right<'a>(value: Term<'a>, amount: Term<'a>, signed: bool) -> Term<'a> {
    if signed { value.shift_signed(amount) } else { value >> amount }
}

/// A change of width. Where the new width is less, each of them drops the high bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cast {
    /// To fewer bits.
    Trunc,
    /// With zeros.
    ZExt,
    /// With the sign.
    SExt,
}

impl Cast {
    /// What it gives for a constant.
    pub fn fold(self, value: &Int, width: u32, flags: IntFlags) -> Result<Int, Fault> {
        fold([value.clone()], |[value]| self.apply(value, width, flags))
    }

    /// What it gives for a lane.
    pub fn apply(self, value: Lane<'_>, width: u32, flags: IntFlags) -> Lane<'_> {
        let result = value.map(|bits| bits.resize(width, self == Self::SExt));
        let result = flags.no_wrap(result, |signed| !value.bits.fits(width, signed));
        flags.promise(IntFlags::NNEG, result, || value.bits.sign())
    }
}

/// What a comparison of integers asks. `U` reads them as unsigned, and `S` as signed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Comparison {
    Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
}

impl Comparison {
    /// The one that LLVM and MLIR spell `keyword`, such as `ult`.
    pub fn named(keyword: &str) -> Option<Self> {
        use Comparison::*;
        let keywords = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
        let position = keywords.iter().position(|&known| known == keyword)?;
        Some([Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][position])
    }

    /// Whether it holds of two constants.
    pub fn holds(self, a: &Int, b: &Int) -> bool {
        fold([a.clone(), b.clone()], |[a, b]| self.apply(a, b, IntFlags::empty()))
            == Ok(true.into())
    }

    /// The truth that it gives for two lanes.
    pub fn apply<'a>(self, first: Lane<'a>, second: Lane<'a>, flags: IntFlags) -> Lane<'a> {
        use Comparison::*;
        let (a, b, signed) = (first.bits, second.bits, matches!(self, Sgt | Sge | Slt | Sle));
        let holds = match self {
            Eq => a.equals(b),
            Ne => !a.equals(b),
            Ugt | Sgt => b.less(a, signed),
            Uge | Sge => b.at_most(a, signed),
            Ult | Slt => a.less(b, signed),
            Ule | Sle => a.at_most(b, signed),
        };
        flags
            .promise(IntFlags::SAMESIGN, Lane::computed(holds, &[first, second]), || (a ^ b).sign())
    }
}
