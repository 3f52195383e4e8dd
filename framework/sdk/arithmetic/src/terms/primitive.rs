//! The operations that terms are made of, and what each gives on numbers.

use std::cmp::Ordering;

use crate::{Float, FloatClass, FloatFormat, Int, MathFunction, Rounding};

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident)*) => {
        /// What a [`Node`] computes. Each is total: division and shifts are those of SMT-LIB, and a
        /// float operation whose result is a NaN gives [`Float::nan`]. A truth is one bit.
        ///
        /// The numbers cross the plugin boundary, so the list only grows at its end.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[allow(missing_docs)]
        pub enum Primitive {
            $($(#[$doc])* $name,)*
        }

        impl Primitive {
            /// The one for which `as u32` gives `number`.
            pub fn from_number(number: u32) -> Option<Self> {
                [$(Self::$name),*].get(number as usize).copied()
            }
        }
    };
}

primitives! {
    Constant
    /// A value, or a function of its arguments, that the parameter names.
    Unknown
    /// Any bits, chosen anew each time that the op runs.
    Choice
    Not And Or Xor Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr
    Equal ULess SLess UMulOverflows SMulOverflows
    Select Concat
    /// The bits from the parameter up.
    Extract
    ZExt SExt CountOnes LeadingZeros ReverseBits
    /// Its argument, with one value for any undef in it.
    Frozen
    /// Whether another use of its argument could see other bits, because of an undef.
    Varies
    /// Something near its first argument, which depends on nothing but its second.
    Approximate
    /// Its first argument, or its second, a NaN, if the first is a NaN too.
    WithNan
    IsNan FLess FEqual FAdd FSub FMul FDiv FRem FMulAdd FSqrt FRound FScale FConvert
    FromUnsigned FromSigned
    /// The low bits of the integer part; unspecified if that does not fit.
    ToUnsigned
    ToSigned
    /// A [`MathFunction`].
    FMath
}

/// One step of a computation. Its arguments come before it in their [`Terms`](crate::Terms).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Node {
    /// What it computes.
    pub primitive: Primitive,
    /// How many bits it has.
    pub width: u32,
    /// What else the primitive needs to know.
    pub parameter: u32,
    pub(super) arguments: [u32; 3],
    pub(super) count: u8,
}

/// The parameter of a float primitive. `detail` is a second format, a rounding or a function.
pub(crate) fn float_parameter(format: FloatFormat, detail: u8) -> u32 {
    format as u32 | u32::from(detail) << 8
}

impl Node {
    /// The positions of its arguments.
    #[inline]
    pub fn arguments(&self) -> &[u32] {
        &self.arguments[..self.count.into()]
    }

    /// The format that a float primitive reads, or makes from an integer.
    pub fn format(&self) -> Option<FloatFormat> {
        let is_float = self.primitive as u32 >= Primitive::WithNan as u32;
        FloatFormat::ALL.get(self.parameter as usize & 0xff).copied().filter(|_| is_float)
    }

    /// The format that `FConvert` makes.
    pub fn target_format(&self) -> Option<FloatFormat> {
        FloatFormat::ALL.get(self.parameter as usize >> 8).copied()
    }

    /// How `FRound` rounds.
    pub fn rounding(&self) -> Option<Rounding> {
        Rounding::ALL.get(self.parameter as usize >> 8).copied()
    }

    /// Its value, given those of its arguments; none if they do not determine it.
    pub fn evaluate(&self, arguments: &[&Int]) -> Option<Int> {
        use Primitive::*;
        let (a, b) = (*arguments.first()?, *arguments.get(1).or(arguments.first())?);
        let width = self.width;
        let amount = || b.to_u64().map_or(u32::MAX, |amount| amount.min(u32::MAX.into()) as u32);
        let overflows = |signed| {
            let product = &a.resize(2 * a.width(), signed) * &b.resize(2 * a.width(), signed);
            Int::from((a * b).resize(2 * a.width(), signed) != product)
        };
        Some(match self.primitive {
            Constant | Unknown | Choice => return None,
            Not => !a,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            UDiv => a.divide(b, false).map_or_else(|| Int::ones(width), |both| both.0),
            SDiv => {
                let by_zero = || Int::new(width, if a.is_negative() { 1 } else { -1 });
                a.divide(b, true).map_or_else(by_zero, |both| both.0)
            }
            URem | SRem => a.divide(b, self.primitive == SRem).map_or_else(|| a.clone(), |it| it.1),
            Shl => a << amount(),
            LShr => a >> amount(),
            AShr => a.shift_signed(amount()),
            Equal => (a == b).into(),
            ULess | SLess => a.compare(b, self.primitive == SLess).is_lt().into(),
            UMulOverflows => overflows(false),
            SMulOverflows => overflows(true),
            Select => arguments[if a.is_zero() { 2 } else { 1 }].clone(),
            Concat => a.concat(b),
            Extract => a.extract(self.parameter, width),
            ZExt | SExt => a.resize(width, self.primitive == SExt),
            CountOnes => Int::new(width, a.count_ones()),
            LeadingZeros => Int::new(width, a.leading_zeros()),
            ReverseBits => a.reverse_bits(),
            Frozen | Approximate => a.clone(),
            Varies => false.into(),
            _ => return self.evaluate_float(a, b, arguments[arguments.len() - 1]),
        })
    }

    fn evaluate_float(&self, first: &Int, second: &Int, last: &Int) -> Option<Int> {
        use Primitive::*;
        let format = self.format()?;
        let float = |bits: &Int| Float::from_bits(format, bits.to_u128().unwrap_or(0));
        let (a, b) = (float(first), float(second));
        let result = match self.primitive {
            WithNan => return Some(if a.is(FloatClass::NAN) { second } else { first }.clone()),
            IsNan => return Some(a.is(FloatClass::NAN).into()),
            FLess => return Some((a.compare(b) == Some(Ordering::Less)).into()),
            FEqual => return Some((a.compare(b) == Some(Ordering::Equal)).into()),
            ToUnsigned | ToSigned => {
                return Some(Int::from_big(self.width, &a.to_big().unwrap_or_default()));
            }
            FAdd => a + b,
            FSub => a - b,
            FMul => a * b,
            FDiv => a / b,
            FRem => a % b,
            FMulAdd => a.mul_add(b, float(last)),
            FSqrt => a.sqrt(),
            FRound => a.round(self.rounding()?),
            FScale => {
                let far = if second.is_negative() { i64::MIN } else { i64::MAX };
                a.scale(second.to_i64().unwrap_or(far).clamp(-1 << 20, 1 << 20) as i32)
            }
            FConvert => a.convert(self.target_format()?),
            FromUnsigned | FromSigned => {
                Float::from_int(format, first, self.primitive == FromSigned)
            }
            FMath => Some(MathFunction((self.parameter >> 8) as u8))
                .filter(|it| it.is_known())?
                .apply(a, b),
            _ => return None,
        };
        Some(if result.is(FloatClass::NAN) { Float::nan(result.format()) } else { result }.into())
    }
}
