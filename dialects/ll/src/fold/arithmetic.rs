//! Which of the sdk's arithmetic each opcode, flag and constant stands for.

use phiral_sdk::semantics::arithmetic::{
    Cast, Comparison, FastMath, Float, FloatComparison, FloatFormat, FloatOp, Int, IntFlags, IntOp,
};

use crate::prelude::*;
use crate::{FloatKind, FloatPredicate};

impl Opcode {
    /// What it computes, if it is an op on two integers.
    pub fn int_op(self) -> Option<IntOp> {
        Some(match self {
            Self::Add => IntOp::Add,
            Self::Sub => IntOp::Sub,
            Self::Mul => IntOp::Mul,
            Self::UDiv => IntOp::UDiv,
            Self::SDiv => IntOp::SDiv,
            Self::URem => IntOp::URem,
            Self::SRem => IntOp::SRem,
            Self::Shl => IntOp::Shl,
            Self::LShr => IntOp::LShr,
            Self::AShr => IntOp::AShr,
            Self::And => IntOp::And,
            Self::Or => IntOp::Or,
            Self::Xor => IntOp::Xor,
            _ => return None,
        })
    }

    /// What it computes, if it is an op from floats to a float of the same type.
    pub fn float_op(self) -> Option<FloatOp> {
        Some(match self {
            Self::FNeg => FloatOp::Neg,
            Self::FAdd => FloatOp::Add,
            Self::FSub => FloatOp::Sub,
            Self::FMul => FloatOp::Mul,
            Self::FDiv => FloatOp::Div,
            Self::FRem => FloatOp::Rem,
            _ => return None,
        })
    }

    /// What it computes, if it changes the width of an integer.
    pub fn int_cast(self) -> Option<Cast> {
        Some(match self {
            Self::Trunc => Cast::Trunc,
            Self::ZExt => Cast::ZExt,
            Self::SExt => Cast::SExt,
            _ => return None,
        })
    }
}

impl From<Flags> for IntFlags {
    fn from(flags: Flags) -> Self {
        let pairs = [
            (Flags::NUW, Self::NUW),
            (Flags::NSW, Self::NSW),
            (Flags::EXACT, Self::EXACT),
            (Flags::DISJOINT, Self::DISJOINT),
            (Flags::NNEG, Self::NNEG),
            (Flags::SAMESIGN, Self::SAMESIGN),
        ];
        pairs.into_iter().filter(|pair| flags.contains(pair.0)).map(|pair| pair.1).collect()
    }
}

impl From<Flags> for FastMath {
    fn from(flags: Flags) -> Self {
        let pairs = [
            (Flags::NNAN, Self::NNAN),
            (Flags::NINF, Self::NINF),
            (Flags::NSZ, Self::NSZ),
            (Flags::REASSOC, Self::REASSOC),
            (Flags::ARCP, Self::ARCP),
            (Flags::CONTRACT, Self::CONTRACT),
            (Flags::AFN, Self::AFN),
        ];
        pairs.into_iter().filter(|pair| flags.contains(pair.0)).map(|pair| pair.1).collect()
    }
}

impl From<IntPredicate> for Comparison {
    fn from(predicate: IntPredicate) -> Self {
        Self::named(predicate.keyword()).expect("both have LLVM's keywords")
    }
}

impl From<FloatPredicate> for FloatComparison {
    fn from(predicate: FloatPredicate) -> Self {
        Self::named(predicate.keyword()).expect("both have LLVM's keywords")
    }
}

impl FloatKind {
    /// Its format; none for `ppc_fp128`, which is a pair of doubles.
    pub fn format(self) -> Option<FloatFormat> {
        Some(match self {
            Self::Half => FloatFormat::Half,
            Self::BFloat => FloatFormat::BFloat,
            Self::Float => FloatFormat::Single,
            Self::Double => FloatFormat::Double,
            Self::X86Fp80 => FloatFormat::X87,
            Self::Fp128 => FloatFormat::Quad,
            Self::PpcFp128 => return None,
        })
    }
}

impl Constant {
    /// Its value, if it is a scalar integer.
    pub fn to_int(self) -> Option<Int> {
        let width = self.ty.int_width()?;
        match self.as_i64() {
            Some(small) => Some(Int::new(width, small)),
            None => Some(Int::from_big(width, &self.as_big_int()?)),
        }
    }

    /// Its value, if it is a scalar float.
    pub fn to_float(self) -> Option<Float> {
        match (self.ty.kind(), self.kind()) {
            (TypeKind::Float(kind), ConstantKind::Float(bits)) => {
                Some(Float::from_bits(kind.format()?, bits))
            }
            _ => None,
        }
    }
}

impl From<Int> for Constant {
    fn from(value: Int) -> Self {
        let ty = phiral_sdk::Type::int(value.width());
        value
            .to_i128()
            .map_or_else(|| Self::big_int(ty, &value.to_big(true)), |it| Self::int(ty, it))
    }
}
