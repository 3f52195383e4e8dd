//! Lists of half-open ranges, as in `!range`.

use num_bigint::BigInt;
use phiral_sdk::{Attr, Name, Type};

use super::{Check, quoted};
use crate::Constant;

/// The ranges in the attachment `kind`, whose `bounds` have type `ty`, must rise and lie apart.
pub(super) fn check_ranges(kind: Name, bounds: &[Attr], ty: Type, may_be_full: bool) -> Check {
    let (pairs, rest) = bounds.as_chunks();
    ensure!(!pairs.is_empty() && rest.is_empty(), "`{kind}` must hold pairs of bounds");
    let read = |bound| Constant::from_attr(bound).filter(|it| it.ty == ty)?.as_big_int();
    let mut ranges = smallvec::SmallVec::<[(BigInt, BigInt); 2]>::new();
    for &[low, high] in pairs {
        let (Some(low), Some(high)) = (read(low), read(high)) else {
            fail!("the bounds of this `{kind}` must be integers of {}", quoted(ty))
        };
        let is_full = may_be_full && low == BigInt::from(-1);
        ensure!(low != high || is_full, "a `{kind}` cannot be empty or full");
        ranges.push((low, high));
    }
    let [first, .., last] = &ranges[..] else { return Ok(()) };
    // Only the last range may wrap, and then it must end before the first starts.
    let are_apart = ranges.windows(2).all(|pair| pair[0].0 < pair[0].1 && pair[0].1 < pair[1].0)
        && (last.0 < last.1 || last.1 < first.0);
    ensure!(are_apart, "the ranges of a `{kind}` must rise, and neither overlap nor touch");
    Ok(())
}
