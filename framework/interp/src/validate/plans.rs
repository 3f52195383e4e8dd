//! Which trials are made: random ones, and then some that leave less to chance.

use phiral_sdk::semantics::{Scalar, ScalarKind};

const RANDOM_TRIALS: usize = 320;
/// How many of the functions' constants are tried as they are, and how many in pairs.
const MOST_CONSTANTS: usize = 48;
const MOST_PAIRED: usize = 6;
/// Parameters of at most this many bits in all take every value.
const MOST_EXHAUSTED: u32 = 16;
/// Otherwise this many bits of narrow numbers do.
const MOST_SWEPT: u32 = 9;

/// How one trial goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// The seed, which also says how hard random inputs are.
    pub(super) index: usize,
    pub(super) numbers: Numbers,
    /// Whether every pointer is one that is in use already.
    pub(super) aliases: bool,
    /// Whether callees use memory.
    pub(super) meddles: bool,
    /// How many callees that might not return do so, before one does not.
    pub(super) leaves: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Numbers {
    #[default]
    Random,
    /// Each of this kind is this one, or else every other is.
    Pinned { scalar: Scalar, bits: u64, is_everywhere: bool },
    /// Those of at most `width` bits take theirs from `counter`, of which `left` bits count.
    Swept { width: u32, counter: u64, left: u32 },
}

/// What the random trials have asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub(super) integers: bool,
    pub(super) floats: bool,
    pub(super) pointers: bool,
    pub(super) callees: bool,
    /// The most bits that the integers of at most a byte had in one trial.
    pub(super) narrow_bits: u32,
}

impl Needs {
    pub(super) fn add(&mut self, other: Self) {
        self.integers |= other.integers;
        self.floats |= other.floats;
        self.pointers |= other.pointers;
        self.callees |= other.callees;
        self.narrow_bits = self.narrow_bits.max(other.narrow_bits);
    }
}

pub(super) fn sign_extended(bits: u64, width: u32) -> u64 {
    let unused = 64 - width.clamp(1, 64);
    ((bits << unused).cast_signed() >> unused).cast_unsigned()
}

pub(super) fn random() -> impl Iterator<Item = Plan> {
    let leaves = |index: usize| (index % 7 == 5).then_some(index / 7 % 3);
    (0..RANDOM_TRIALS).map(move |index| Plan {
        index,
        meddles: index % 5 == 3,
        leaves: leaves(index),
        ..Plan::default()
    })
}

/// The integers at which a function with these constants is likeliest to turn.
fn turning_points(constants: &[(Scalar, u64)]) -> Vec<u64> {
    let integers = constants.iter().filter(|it| it.0.kind == ScalarKind::Integer);
    let mut known =
        Vec::from_iter(integers.map(|&(scalar, bits)| sign_extended(bits, scalar.bits)));
    // Chance finds the small ones.
    known.sort_by_key(|&bits| std::cmp::Reverse(bits.cast_signed().unsigned_abs()));
    known.dedup();
    known.truncate(MOST_CONSTANTS);
    let mut points =
        Vec::from_iter(known.iter().flat_map(|&it| [it, it.wrapping_add(1), it.wrapping_sub(1)]));
    let paired = &known[..known.len().min(MOST_PAIRED)];
    for (&a, &b) in paired.iter().flat_map(|a| paired.iter().map(move |b| (a, b))) {
        let quotient = a.cast_signed().checked_div(b.cast_signed()).unwrap_or(0).cast_unsigned();
        points.extend([a.wrapping_sub(b), a.wrapping_add(b), a ^ b, a.wrapping_mul(b), quotient]);
        points.extend([a << (b % 64), a >> (b % 64)].into_iter().filter(|_| b < 64));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    points.retain(|&point| seen.insert(point));
    points
}

/// The trials that suit what the random ones have asked for.
pub(super) fn directed(needs: Needs, constants: &[(Scalar, u64)]) -> Vec<Plan> {
    const FLOATS: [f64; 7] = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let pinned = |(scalar, bits), is_everywhere| Plan {
        numbers: Numbers::Pinned { scalar, bits, is_everywhere },
        ..Plan::default()
    };
    let (integer, mut plans) = (Scalar::integer(64), Vec::new());
    for numbers in [Plan::default(), pinned((integer, 0), true), pinned((integer, 0), false)] {
        for aliases in [false, true].into_iter().filter(|&aliases| needs.pointers || !aliases) {
            plans.extend([Plan { aliases, ..numbers }; 2]);
            let callees = [(true, None), (false, Some(0)), (false, Some(1)), (false, Some(2))];
            let with = |(meddles, leaves)| [Plan { aliases, meddles, leaves, ..numbers }; 2];
            plans.extend(callees.into_iter().filter(|_| needs.callees).flat_map(with));
        }
    }
    let float = Scalar { kind: ScalarKind::Float, ..integer };
    let floats = FLOATS.map(|value| (float, value.to_bits()));
    let own =
        constants.iter().copied().filter(|it| it.0.kind == ScalarKind::Float).take(MOST_CONSTANTS);
    let floats = floats.into_iter().chain(own).filter(|_| needs.floats);
    let integers = turning_points(constants).into_iter().filter(|_| needs.integers);
    for pin in floats.chain(integers.map(|bits| (integer, bits))) {
        plans.extend([pinned(pin, true), pinned(pin, false)]);
    }
    // These indices ask for gentle inputs, and for no other choices.
    plans.iter_mut().zip(0..).for_each(|(plan, count)| plan.index = 24 * count);
    plans
}

/// Trials in which each narrow number takes each value.
pub(super) fn sweep(needs: Needs, parameters: &[Scalar]) -> impl Iterator<Item = Plan> + use<> {
    let total = parameters.iter().map(|scalar| u64::from(scalar.bits)).sum::<u64>();
    let (width, left) = match total {
        1.. if total <= MOST_EXHAUSTED.into() => (MOST_EXHAUSTED, total as u32),
        _ => (8, needs.narrow_bits.min(MOST_SWEPT)),
    };
    let count = if left == 0 { 0 } else { 1_u64 << left };
    // An odd factor spreads the values, should the budget end the sweep early.
    (0..count).map(move |step| Plan {
        index: 24 * step as usize,
        numbers: Numbers::Swept { width, counter: step.wrapping_mul(40_503) % count, left },
        ..Plan::default()
    })
}
