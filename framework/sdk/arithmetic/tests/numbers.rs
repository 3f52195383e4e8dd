//! The arithmetic against the host's own, and simplified terms against their definitions.

use fastrand::Rng;
use phiral_arithmetic::*;

fn edgy(random: &mut Rng, width: u32) -> Int {
    match random.u8(..6) {
        0 => Int::new(width, random.i8(-2..=2)),
        1 => &Int::least(width, true) + &Int::new(width, random.i8(-1..=1)),
        2 => Int::new(width, random.u32(..=width)),
        _ => Int::from_digits(width, (0..width.div_ceil(64)).map(|_| random.u64(..))),
    }
}

#[test]
fn integer_ops_are_those_of_rust() {
    use IntOp::*;
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        let (a, b) = (edgy(&mut random, 8), edgy(&mut random, 8));
        let (x, y) = (a.digit(0) as i8, b.digit(0) as i8);
        let (u, v) = (x as u8, y as u8);
        let signed = |value: Option<i8>, fault| value.map(|it| Int::new(8, it)).ok_or(fault);
        let unsigned = |value: Option<u8>, fault| signed(value.map(|it| it as i8), fault);
        let (none, poison, undefined) = (IntFlags::empty(), Fault::Poison, Fault::Undefined);
        let ratio = x.checked_div(y).map(|_| f64::from(x) / f64::from(y));
        let widened = (v < 8).then(|| i32::from(x) << v);
        for (op, flags, expected) in [
            (Add, IntFlags::NSW, signed(x.checked_add(y), poison)),
            (Add, IntFlags::NUW, unsigned(u.checked_add(v), poison)),
            (Sub, IntFlags::NSW, signed(x.checked_sub(y), poison)),
            (Mul, IntFlags::NSW, signed(x.checked_mul(y), poison)),
            (Mul, IntFlags::NUW, unsigned(u.checked_mul(v), poison)),
            (Shl, IntFlags::NSW, signed(widened.and_then(|it| it.try_into().ok()), poison)),
            (AShr, none, signed(x.checked_shr(v.into()), poison)),
            (SDiv, none, signed(x.checked_div(y), undefined)),
            (SRem, none, signed(x.checked_rem(y), undefined)),
            (URem, none, unsigned(u.checked_rem(v), undefined)),
            (UCeilDiv, none, unsigned((v != 0).then(|| u.div_ceil(v)), undefined)),
            (SCeilDiv, none, signed(ratio.map(|it| it.ceil() as i8), undefined)),
            (SFloorDiv, none, signed(ratio.map(|it| it.floor() as i8), undefined)),
            (SAddSat, none, Ok(Int::new(8, x.saturating_add(y)))),
            (SSubSat, none, Ok(Int::new(8, x.saturating_sub(y)))),
            (USubSat, none, Ok(Int::new(8, u.saturating_sub(v)))),
            (SShlSat, none, signed(widened.map(|it| it.clamp(-128, 127) as i8), poison)),
            (SMulHigh, none, Ok(Int::new(8, (i32::from(x) * i32::from(y)) >> 8))),
        ] {
            assert_eq!(op.fold(&a, &b, flags), expected, "{op:?} {flags:?} {a:?} {b:?}");
        }
    }
}

#[test]
fn wide_numbers_agree_with_narrow_ones() {
    let mut random = Rng::with_seed(2);
    for _ in 0..500 {
        let (width, signed) = (random.u32(2..=140), random.bool());
        let (a, b) = (edgy(&mut random, width), edgy(&mut random, width));
        let (x, y) = (a.resize(300, signed), b.resize(300, signed));
        assert_eq!((&x * &y).resize(width, false), &a * &b);
        assert_eq!((&x - &y).resize(width, false), &a - &b);
        assert_eq!(x.compare(&y, signed), a.compare(&b, signed));
        let narrowed = |(q, r): (Int, Int)| (q.resize(width, false), r.resize(width, false));
        assert_eq!(x.divide(&y, signed).map(narrowed), a.divide(&b, signed));
        assert_eq!(a.reverse_bits().leading_zeros(), a.trailing_zeros());
        assert_eq!(Int::from_big(width, &a.to_big(signed)), a);
    }
}

#[test]
fn float_ops_are_those_of_the_host() {
    const EDGES: [f32; 8] = [0.0, 1.0, 2.5, 127.9, 128.0, 1e-40, f32::INFINITY, f32::NAN];
    let mut random = Rng::with_seed(3);
    let float = |value: f32| Float::from_bits(FloatFormat::Single, value.to_bits().into());
    for _ in 0..1000 {
        let [x, y] = [(); 2].map(|()| match random.u8(..3) {
            0 => f32::from_bits(random.u32(..)),
            sign => EDGES[random.usize(..8)] * if sign == 1 { 1.0 } else { -1.0 },
        });
        let (a, b) = (float(x), float(y));
        for (op, expected) in [
            (FloatOp::Add, x + y),
            (FloatOp::Div, x / y),
            (FloatOp::Rem, x % y),
            (FloatOp::Fma, x.mul_add(y, x)),
            (FloatOp::Sqrt, x.sqrt()),
            (FloatOp::CopySign, x.copysign(y)),
            (FloatOp::Round(Rounding::NearestAway), x.round()),
        ] {
            let result = op.fold(&[a, b, a][..op.operands()]);
            let both_nan = result.is(FloatClass::NAN) && expected.is_nan();
            assert!(both_nan || result == float(expected), "{op:?} {x} {y}");
        }
        assert_eq!(
            FloatComparison::named("ule").unwrap().holds(a, b),
            x <= y || x.is_nan() || y.is_nan()
        );
        let mode = FloatMode::from(FloatFormat::Single);
        let saturated = fold([a.into()], |[a]| mode.to_int_saturating(a, 8, true));
        assert_eq!(saturated, Ok(Int::new(8, x as i8)), "{x}");
        assert_eq!(FloatMode::fold_to_int(a, 8, false).is_ok(), x > -1.0 && x < 256.0, "{x}");
        let classes = FloatClass::from_bits_truncate(random.u32(..));
        let is = fold([a.into()], |[a]| a.map(|bits| mode.is(bits, classes)));
        assert_eq!(is, Ok(a.is(classes).into()), "{x} {classes:?}");
        if x >= 0.0 {
            let root = a.convert(FloatFormat::Quad).sqrt().convert(FloatFormat::Single);
            assert_eq!(root, float(x.sqrt()), "{x}");
        }
    }
}

/// The value of `term`, where the unknown with parameter `n` is `inputs[n]`.
fn evaluate(term: Term<'_>, inputs: &[Int]) -> Int {
    let node = term.node();
    if node.primitive == Primitive::Unknown {
        return inputs[node.parameter as usize].clone();
    }
    let arguments = node.arguments().iter().map(|&at| evaluate(term.terms().at(at), inputs));
    let arguments: Vec<_> = arguments.collect();
    term.as_constant().or_else(|| node.evaluate(&Vec::from_iter(&arguments))).unwrap()
}

#[test]
fn simplifying_keeps_values() {
    for seed in 0..1500 {
        let (terms, mut random) = (Terms::default(), Rng::with_seed(seed));
        let width = [1, 2, 6][random.usize(..3)];
        let inputs = [(); 4].map(|()| edgy(&mut random, width));
        // Each is a term over unknowns, beside the same computation on constants.
        let leaf = |index: usize| {
            let known = terms.constant(inputs[index].clone());
            [
                if index < 2 {
                    terms.apply(Primitive::Unknown, width, index as u32, &[])
                } else {
                    known
                },
                known,
            ]
        };
        let mut pool = Vec::from_iter((0..4).map(leaf));
        for _ in 0..8 {
            let [first, second, third] = [(); 3].map(|()| pool[random.usize(..pool.len())]);
            let (kind, signed, low) = (random.u8(..14), random.bool(), random.u32(..width));
            let made = [0, 1].map(|side| {
                let (a, b, c) = (first[side], second[side], third[side]);
                let truth = |term| Term::resize(term, width, false);
                match kind {
                    0 => a & !b,
                    1 => a | b,
                    2 => a ^ b,
                    3 | 4 => a + b,
                    5 => a - b,
                    6 => a * b,
                    7 => truth(a.equals(b)),
                    8 => truth(a.less(b, signed)),
                    9 => (!a.sign()).select(b, c),
                    10 => a.concat(b).concat(c).extract(low * 2, width),
                    11 => truth(a.resize(9, signed).equals(b.resize(9, true))),
                    12 => truth(a.mul_overflows(b, signed)),
                    _ => a.resize(2 * width, signed).extract(low + 1, width).quotient(b, signed),
                }
            });
            assert_eq!(Some(evaluate(made[0], &inputs)), made[1].as_constant(), "seed {seed}");
            pool.push(made);
        }
    }
}
