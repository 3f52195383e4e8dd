//! The intrinsics that only compute. Each is found by its name without type suffixes, and only if
//! its types are the expected ones.

use phiral_ll::prelude::*;
use phiral_sdk::semantics::Builder;
use phiral_sdk::semantics::arithmetic::{Int, IntFlags, IntOp, Lane, Term};

use super::{Lanes, floats, values, vectors};
use crate::compute::Site;

pub(crate) fn compute<'a>(
    this: &Builder<'a>,
    site: &Site<'_>,
    name: &str,
    operands: &[Lanes<'a>],
) -> Option<Lanes<'a>> {
    if let Some(operation) = name.strip_prefix("vector.reduce.") {
        return reduction(this, site, operation, operands);
    }
    if let Some(name) = name.strip_suffix(".with.overflow") {
        return with_overflow(name, operands).filter(|_| site.matches("*ii"));
    }
    let returns_first = site.operands.first() == Some(&site.result);
    match name {
        "expect" | "expect.with.probability" | "ssa.copy" | "annotation" | "arithmetic.fence" => {
            return returns_first.then(|| operands[0].clone());
        }
        "donothing" | "sideeffect" | "fake.use" | "pseudoprobe" | "dbg.value" | "dbg.declare"
        | "dbg.assign" | "dbg.label" => return site.matches("v.").then(Vec::new),
        _ => {}
    }
    let moved =
        vectors::intrinsic(site, name, operands, this.terms().int(site.output().ok()?.bits, 0));
    moved.or_else(|| match site.matches("*f.") {
        true => floats::intrinsic(site, name, operands),
        false => integer(site, name, operands),
    })
}

/// Whether a name such as `sadd` is signed, and the rest of it.
fn signedness(name: &str) -> Option<(bool, &str)> {
    name.strip_prefix('s')
        .map(|rest| (true, rest))
        .or_else(|| Some((false, name.strip_prefix('u')?)))
}

fn of_two(name: &str) -> Option<IntOp> {
    let (signed, name) = signedness(name)?;
    let both = match name {
        "max" => [IntOp::UMax, IntOp::SMax],
        "min" => [IntOp::UMin, IntOp::SMin],
        "add.sat" => [IntOp::UAddSat, IntOp::SAddSat],
        "sub.sat" => [IntOp::USubSat, IntOp::SSubSat],
        "shl.sat" => [IntOp::UShlSat, IntOp::SShlSat],
        _ => return None,
    };
    Some(both[usize::from(signed)])
}

fn integer<'a>(site: &Site<'_>, name: &str, operands: &[Lanes<'a>]) -> Option<Lanes<'a>> {
    let output = site.output().ok().filter(|_| site.matches("ii."))?.bits;
    // The flag of `abs`, `ctlz` and `cttz` makes one operand poison.
    let flagged = |compute: fn(Term<'a>) -> Term<'a>, banned: fn(u32) -> Int| {
        Builder::zip(operands, |x| {
            let is_banned = x[0].bits.equals(x[0].bits.terms().constant(banned(x[0].bits.width())));
            x[0].map(compute).poison_if(x[1].bits & is_banned)
        })
    };
    let result = match name {
        "ctpop" if site.matches("ii") => Builder::zip(operands, |x| x[0].map(Term::count_ones)),
        "bswap" if site.matches("ii") => Builder::zip(operands, |x| x[0].map(Term::swap_bytes)),
        "bitreverse" if site.matches("ii") => {
            Builder::zip(operands, |x| x[0].map(Term::reverse_bits))
        }
        "fshl" | "fshr" if site.matches("iiii") => Builder::zip(operands, |x| {
            let (high, low, width) = (x[0].bits, x[1].bits, x[2].bits.like(output));
            let amount = x[2].bits.remainder(width, false);
            let left = if name == "fshl" { amount } else { width - amount };
            Lane::computed(high << left | low >> (width - left), x)
        }),
        _ if !site.matches("iii") => return None,
        "ctlz" | "cttz" | "abs" if site.operands[1] != types::i1() => return None,
        "ctlz" => flagged(Term::leading_zeros, Int::zero),
        "cttz" => flagged(Term::trailing_zeros, Int::zero),
        "abs" => flagged(Term::magnitude, |width| Int::least(width, true)),
        _ if site.operands[0] != site.operands[1] => return None,
        "scmp" | "ucmp" => Builder::zip(operands, |x| {
            let less = |a: Lane<'a>, b: Lane<'a>| {
                a.bits.less(b.bits, name == "scmp").resize(output, false)
            };
            Lane::computed(less(x[1], x[0]) - less(x[0], x[1]), x)
        }),
        _ => {
            let op = of_two(name)?;
            Builder::zip(operands, |x| op.apply(x[0], x[1], IntFlags::empty()))
        }
    };
    result.ok()
}

/// `name` is what precedes `.with.overflow`.
fn with_overflow<'a>(name: &str, operands: &[Lanes<'a>]) -> Option<Lanes<'a>> {
    let (signed, name) = signedness(name).filter(|_| operands.len() == 2)?;
    let (op, overflows): (_, fn(Term<'a>, Term<'a>, bool) -> Term<'a>) = match name {
        "add" => (IntOp::Add, Term::add_overflows),
        "sub" => (IntOp::Sub, Term::sub_overflows),
        "mul" => (IntOp::Mul, Term::mul_overflows),
        _ => return None,
    };
    let values = Builder::zip(operands, |x| op.apply(x[0], x[1], IntFlags::empty()));
    let flags =
        Builder::zip(operands, |x| Lane::computed(overflows(x[0].bits, x[1].bits, signed), x));
    Some([values.ok()?, flags.ok()?].concat())
}

fn reduction<'a>(
    this: &Builder<'a>,
    site: &Site<'_>,
    operation: &str,
    operands: &[Lanes<'a>],
) -> Option<Lanes<'a>> {
    if site.operands.iter().any(|ty| ty.scalar() != site.result) {
        return None;
    }
    let pair = site.retyped(&[site.result; 2], site.result).ok()?;
    // A start value, if there is one, comes just before the lanes.
    let mut lanes = operands.concat().into_iter().map(|lane| vec![lane]);
    let first = lanes.next()?;
    lanes.try_fold(first, |total, lane| combine(this, &pair, operation, &[total, lane]))
}

/// One step of a reduction or of an `atomicrmw`, which name their operations alike.
pub(crate) fn combine<'a>(
    this: &Builder<'a>,
    pair: &Site<'_>,
    operation: &str,
    operands: &[Lanes<'a>],
) -> Option<Lanes<'a>> {
    match (operation, Opcode::from_keyword(operation)) {
        (_, Some(opcode)) if opcode.is_binary() => {
            values::compute(this, pair, opcode, operands).ok()
        }
        ("fmax", _) => compute(this, pair, "maxnum", operands),
        ("fmin", _) => compute(this, pair, "minnum", operands),
        _ => compute(this, pair, operation.trim_start_matches('f'), operands),
    }
}
