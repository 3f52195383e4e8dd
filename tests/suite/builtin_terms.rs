//! The builtin types and attributes of the sdk, against plain arithmetic.

use fastrand::Rng;
use phiral_engine::Registry;
use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Type};

/// Terms live in the host.
fn connect() {
    Registry::bundled().unwrap();
}

/// A random expression, and its value at `point` as it was before any simplification.
fn expression(rng: &mut Rng, depth: u32, point: [i64; 3]) -> (AffineExpr, i64) {
    let number = rng.i64(1..=8);
    if depth == 0 {
        return match rng.usize(..4) {
            at @ ..2 => (AffineExpr::dimension(at), point[at]),
            2 => (AffineExpr::symbol(0), point[2]),
            _ => (number.into(), number),
        };
    }
    let [(left, x), (right, y)] =
        [depth - 1, rng.u32(..depth)].map(|it| expression(rng, it, point));
    match rng.u8(..7) {
        0 => (left + right, x + y),
        1 => (left - right, x - y),
        2 => (left * (number - 4), x * (number - 4)),
        3 => (left % number, x.rem_euclid(number)),
        4 => (left.floor_div(number), x.div_euclid(number)),
        5 => (left.ceil_div(number), -(-x).div_euclid(number)),
        _ => (right + left - left.floor_div(number) * number, y + x.rem_euclid(number)),
    }
}

#[test]
fn building_and_composing_affine_maps_keeps_their_values() {
    connect();
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let point = [(); 3].map(|()| rng.i64(-20..20));
        let [(first, x), (second, y)] = [3, 2].map(|depth| expression(&mut rng, depth, point));
        let inner = AffineMap::new(2, 1, &[first, second]);
        assert_eq!(inner.evaluate(&point), Some(vec![x, y]), "{inner} at {point:?}");
        let (result, value) = expression(&mut rng, 2, [x, y, 5]);
        let whole = AffineMap::new(2, 1, &[result]).compose(inner);
        let inputs = [point[0], point[1], 5, point[2]];
        assert_eq!(whole.evaluate(&inputs), Some(vec![value]), "{whole} at {inputs:?}");
    }
}

#[test]
fn a_permutation_and_its_inverse_give_the_identity() {
    connect();
    let map = AffineMap::projection(3, &[2, 0, 1]);
    assert!(map.is_permutation() && !map.is_identity());
    assert!(map.inverse_permutation().unwrap().compose(map).is_identity());
    assert_eq!(AffineMap::projection(3, &[2, 0]).inverse_permutation(), None);
}

#[test]
fn each_narrow_float_is_the_nearest_to_its_own_value() {
    connect();
    for &kind in FloatKind::ALL.iter().filter(|kind| kind.width() <= 8) {
        for float in (0..1 << kind.width()).map(|bits| FloatAttr::from_bits(kind, bits)) {
            assert_eq!(Attr::from(float).as_float(), Some(float));
            let value = float.to_f64();
            for near in [value, value * 0.99].into_iter().filter(|_| !value.is_nan()) {
                assert_eq!(FloatAttr::from_f64(kind, near), float, "{near} as {kind:?}");
            }
        }
    }
}

#[test]
fn a_large_constant_is_the_same_however_its_bytes_arrive() {
    connect();
    let (count, element) = (70_000, Type::int(12));
    let ty = Shaped::new(ShapedKind::Tensor, &[count], element);
    let bytes: Vec<u8> = (0..count).flat_map(|at| (at as u16).to_le_bytes()).collect();
    let [whole, in_pieces] = [bytes.len(), 1001].map(|length| {
        let mut builder = DenseBuilder::new(ty).unwrap();
        bytes.chunks(length).for_each(|piece| builder.push_bytes(piece));
        builder.finish().unwrap()
    });
    assert_eq!(whole, in_pieces);
    for at in [0, 4095, 65_535, 65_536, count - 1] {
        assert_eq!(whole.get(at as usize), Some(Attr::integer(at, element)));
    }
    assert_eq!(whole.get(count as usize), None);
}
