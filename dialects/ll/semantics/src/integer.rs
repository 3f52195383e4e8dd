//! Integer arithmetic, comparisons and conversions.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Quality, Scalar, Step, Stop, Word};

use crate::compute::{Kernel, Taint, Words, number, put};
use crate::number::Number;
use crate::shape::{merged, without_undef};

/// A lane with the undef bits of each word set as `pattern` has them.
fn choose(lane: &[Word], pattern: &Number) -> Number {
    Number::from_digits(lane.iter().enumerate().map(|(index, word)| {
        let undef = if word.has_undef() { word.loose } else { 0 };
        word.bits & !undef | pattern.digit(index) & undef
    }))
}

/// What `function` gives for some other choices of its operands' undef bits.
#[cold]
fn other_outcomes(
    width: u32,
    lanes: [&[Word]; 2],
    function: impl Fn(&Number, &Number) -> Option<Number>,
) -> Vec<Option<Number>> {
    if !lanes.iter().any(|lane| lane.iter().any(|word| word.has_undef())) {
        return Vec::new();
    }
    let [first, second] = lanes.map(number);
    let extremes =
        [Number::ZERO, Number::ones(width), Number::ones(width - 1), &Number::ONE << (width - 1)];
    let patterns = extremes.iter().chain([&first, &second]);
    let outcomes = |pattern| {
        [
            function(&choose(lanes[0], pattern), &second),
            function(&first, &choose(lanes[1], pattern)),
        ]
    };
    patterns.flat_map(outcomes).collect()
}

/// The kernel of a function of one or two `width`-bit lanes, which gives none for poison and may
/// do so only if `risks_poison`. For loose operands, `sharpen` may narrow the result's loose bits.
#[inline]
fn kernel(
    (width, output): (u32, Scalar),
    risks_poison: bool,
    function: impl Fn(&Number, &Number) -> Option<Number> + 'static,
    sharpen: impl Fn([&[Word]; 2], &mut [Word]) + 'static,
) -> Kernel {
    Box::new(move |_, lanes, result| {
        let lanes = [lanes[0], lanes.get(1).copied().unwrap_or_default()];
        let taint = Taint::of_all(&lanes).risking_poison(risks_poison);
        let value = function(&number(lanes[0]), &number(lanes[1]));
        let Some(value) = value.filter(|_| taint != Taint::Poison) else {
            result.fill(Word::POISON);
            return Ok(());
        };
        put(output, &value, result);
        if taint == Taint::Exact {
            return Ok(());
        }
        let others = other_outcomes(width, lanes, &function);
        if others.contains(&None) {
            result.fill(Word::POISON);
            return Ok(());
        }
        taint.spread(output, result);
        if taint == Taint::Loose {
            sharpen(lanes, result);
            let differs = |other: &Number| other.unsigned(1) != value.unsigned(1);
            if output.bits == 1 && others.iter().flatten().any(differs) {
                (result[0].loose, result[0].quality) = (1, Quality::Undef);
            }
        }
        Ok(())
    })
}

/// The kernel of any function of one or two lanes.
pub(crate) fn plain(
    types: (u32, Scalar),
    risks_poison: bool,
    function: impl Fn(&Number, &Number) -> Option<Number> + 'static,
) -> Kernel {
    kernel(types, risks_poison, function, |_, _| {})
}

fn loose_bits(lane: &[Word]) -> Number {
    Number::from_digits(lane.iter().map(|word| word.loose))
}

fn is_all_undef(lane: &[Word]) -> bool {
    lane.iter().all(|word| word.loose == 0 || word.has_undef())
}

/// For an op that only moves bits: `moved` are the loose ones. They stay undef unless `copied`.
fn move_loose_bits(source: &[Word], moved: &Number, copied: bool, result: &mut [Word]) {
    let quality = if is_all_undef(source) && !copied { Quality::Undef } else { Quality::Defined };
    for (index, word) in result.iter_mut().enumerate() {
        (word.loose, word.quality) = (word.loose & moved.digit(index), quality);
    }
}

/// `add`, `sub` or `mul`, before wrapping.
#[inline]
pub(crate) fn exactly(opcode: Opcode, a: &Number, b: &Number) -> Number {
    match opcode {
        Opcode::Add => a + b,
        Opcode::Sub => a - b,
        _ => a * b,
    }
}

pub(crate) fn binary(opcode: Opcode, flags: Flags, scalar: Scalar) -> Kernel {
    let kernel = match opcode {
        Opcode::Add | Opcode::Sub | Opcode::Mul => arithmetic(opcode, flags, scalar),
        Opcode::And | Opcode::Or | Opcode::Xor => return bitwise(opcode, flags, scalar),
        _ if opcode.is_shift() => return shift(opcode, flags, scalar),
        _ => division(opcode, flags, scalar),
    };
    if scalar.words() <= 4 {
        return kernel;
    }
    // Wide products take more than linear time.
    Box::new(move |step, lanes, result| {
        step.charge((scalar.words() * scalar.words() / 64) as u64)?;
        kernel(step, lanes, result)
    })
}

fn arithmetic(opcode: Opcode, flags: Flags, scalar: Scalar) -> Kernel {
    let (width, nuw, nsw) = (scalar.bits, flags.contains(Flags::NUW), flags.contains(Flags::NSW));
    let function = move |a: &Number, b: &Number| {
        let result = exactly(opcode, a, b);
        let signed_fits = || exactly(opcode, &a.signed(width), &b.signed(width)).fits(width, true);
        ((!nuw || result.fits(width, false)) && (!nsw || signed_fits())).then_some(result)
    };
    kernel((width, scalar), nuw || nsw, function, move |lanes, result| {
        let is_wholly_undef =
            |lane: &&[Word]| is_all_undef(lane) && loose_bits(lane) == Number::ones(width);
        if opcode != Opcode::Mul && lanes.iter().any(is_wholly_undef) {
            result.iter_mut().for_each(|word| word.quality = Quality::Undef);
        }
    })
}

fn bitwise(opcode: Opcode, flags: Flags, scalar: Scalar) -> Kernel {
    let disjoint = flags.contains(Flags::DISJOINT);
    let function = move |a: &Number, b: &Number| match opcode {
        Opcode::And => Some(a & b),
        Opcode::Or => (!disjoint || (a & b).is_zero()).then(|| a | b),
        _ => Some(a ^ b),
    };
    kernel((scalar.bits, scalar), disjoint, function, move |[first, second], result| {
        for ((word, a), b) in result.iter_mut().zip(first).zip(second) {
            // The bits at which this operand does not settle the result alone.
            let open = |operand: &Word| match opcode {
                Opcode::And => operand.bits | operand.loose,
                Opcode::Or => !operand.bits | operand.loose,
                _ => u64::MAX,
            };
            let (from_a, from_b) = (a.loose & open(b), b.loose & open(a));
            word.loose = from_a | from_b;
            word.quality = merged((a.quality, from_a != 0), (b.quality, from_b != 0));
        }
    })
}

fn shift(opcode: Opcode, flags: Flags, scalar: Scalar) -> Kernel {
    let width = scalar.bits;
    let shifted = move |value: &Number, amount: u32| match opcode {
        Opcode::Shl => value << amount,
        Opcode::LShr => value >> amount,
        _ => &value.signed(width) >> amount,
    };
    let function = move |value: &Number, amount: &Number| {
        let amount = amount.as_shift(width)?;
        let broken = flags.contains(Flags::NUW) && !(value << amount).fits(width, false)
            || flags.contains(Flags::NSW) && !(&value.signed(width) << amount).fits(width, true)
            || flags.contains(Flags::EXACT) && !value.unsigned(amount).is_zero();
        (!broken).then(|| shifted(value, amount))
    };
    let by_loose_amount = plain((width, scalar), true, function);
    let by_exact_amount =
        kernel((width, scalar), !flags.is_empty(), function, move |[value, amount], result| {
            let moved = shifted(&loose_bits(value), amount[0].bits as u32).unsigned(width);
            move_loose_bits(value, &moved, opcode == Opcode::AShr, result);
        });
    Box::new(move |step, lanes, result| {
        let chosen =
            if Taint::of(lanes[1]) == Taint::Exact { &by_exact_amount } else { &by_loose_amount };
        chosen(step, lanes, result)
    })
}

fn division(opcode: Opcode, flags: Flags, scalar: Scalar) -> Kernel {
    let (width, exact) = (scalar.bits, flags.contains(Flags::EXACT));
    let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let divide = plain((width, scalar), exact, move |a, b| {
        let (a, b) =
            (a.wrapped(width, signed), Some(b.wrapped(width, signed)).filter(|b| !b.is_zero())?);
        let is_remainder = matches!(opcode, Opcode::URem | Opcode::SRem);
        if is_remainder { Some(&a % &b) } else { (!exact || (&a % &b).is_zero()).then(|| &a / &b) }
    });
    Box::new(move |step, lanes, result| {
        check_division(step, lanes[0], lanes[1], width, signed)?;
        divide(step, lanes, result)
    })
}

fn check_division(
    step: &mut Step<'_>,
    dividend: &[Word],
    divisor: &[Word],
    width: u32,
    signed: bool,
) -> Result<(), Stop> {
    match Taint::of(divisor) {
        Taint::Poison => return Err(Stop::undefined("the divisor is poison")),
        _ if choose(divisor, &Number::ZERO).is_zero() => {
            return Err(Stop::undefined("division by zero"));
        }
        Taint::Exact => {}
        _ => step.chose(),
    }
    let minus_one = Number::ones(width);
    if signed && choose(divisor, &minus_one) == minus_one {
        let least = &Number::ONE << (width - 1);
        match Taint::of(dividend) {
            Taint::Poison => {
                return Err(Stop::undefined("a signed division of poison by -1 may overflow"));
            }
            _ if choose(dividend, &least) == least => {
                return Err(Stop::undefined("a signed division overflows"));
            }
            Taint::Exact => {}
            _ => step.chose(),
        }
    }
    Ok(())
}

pub(crate) fn compare(predicate: IntPredicate, flags: Flags, width: u32) -> Kernel {
    let (signed, same_sign) = (predicate.is_signed(), flags.contains(Flags::SAMESIGN));
    let function = move |a: &Number, b: &Number| {
        let signs_differ = || a.signed(width).is_negative() != b.signed(width).is_negative();
        let order = if signed { a.signed(width).cmp(&b.signed(width)) } else { a.cmp(b) };
        (!same_sign || !signs_differ()).then(|| predicate.holds(order).into())
    };
    kernel((width, Scalar::integer(1)), same_sign, function, move |[first, second], result| {
        let surely_differ = |(a, b): (&Word, &Word)| (a.bits ^ b.bits) & !(a.loose | b.loose) != 0;
        if predicate.is_equality() && first.iter().zip(second).any(surely_differ) {
            result[0].loose = 0;
        }
    })
}

/// `trunc`, `zext` or `sext`.
pub(crate) fn resize(opcode: Opcode, flags: Flags, from: u32, to: Scalar) -> Kernel {
    let signed = opcode == Opcode::SExt;
    let function = move |value: &Number, _: &Number| {
        let broken = flags.contains(Flags::NUW) && !value.fits(to.bits, false)
            || flags.contains(Flags::NSW) && !value.signed(from).fits(to.bits, true)
            || flags.contains(Flags::NNEG) && value.signed(from).is_negative();
        (!broken).then(|| value.wrapped(from, signed))
    };
    kernel((from, to), !flags.is_empty(), function, move |[value, _], result| {
        move_loose_bits(
            value,
            &loose_bits(value).wrapped(from, signed).unsigned(to.bits),
            signed,
            result,
        );
    })
}

/// The word of `picked` where a loose condition could have picked `other`.
pub(crate) fn either(picked: Word, other: Word, mask: u64) -> Word {
    let quality = match (picked.quality, other.quality) {
        (Quality::Poison, _) => return picked,
        (_, Quality::Poison) => Quality::MaybePoison,
        (first, second) => without_undef(first.max(second)),
    };
    let differing = if picked.object == other.object { picked.bits ^ other.bits } else { mask };
    Word { loose: picked.loose | other.loose | differing, quality, ..picked }
}

/// Runs a kernel on two scalars.
pub(crate) fn apply(
    kernel: &Kernel,
    step: &mut Step<'_>,
    a: &[Word],
    b: &[Word],
) -> Result<Words, Stop> {
    let mut result = Words::from_slice(a);
    kernel(step, &[a, b], &mut result)?;
    Ok(result)
}
