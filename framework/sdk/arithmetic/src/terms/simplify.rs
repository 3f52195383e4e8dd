//! Identities that keep terms small. Each holds for every value, and does bounded work.

use super::{Node, Primitive, Term};
use Primitive::*;

/// How many concatenations an extraction looks through.
const MOST_PARTS: usize = 64;

pub(super) fn simplify<'a>(node: &Node, arguments: &[Term<'a>]) -> Option<Term<'a>> {
    let terms = arguments.first()?.terms();
    let again = |arguments: &[Term<'a>]| {
        Some(terms.apply(node.primitive, node.width, node.parameter, arguments))
    };
    let is_constant = |term: Term<'_>| term.node().primitive == Constant;
    let rank = |term: Term<'_>| (is_constant(term), term.position());
    match (node.primitive, arguments) {
        (Not, &[a]) => a.matches(Not).map(|[inner]| inner),
        (And | Or | Xor | Add | Mul | Equal | UMulOverflows | SMulOverflows, &[a, b])
            if rank(a) > rank(b) =>
        {
            again(&[b, a])
        }
        (And | Or, &[a, b]) => {
            let absorbing = -i128::from(node.primitive == Or);
            if a == b || b.is(!absorbing) {
                return Some(a);
            }
            (b.is(absorbing) || b.matches(Not) == Some([a])).then(|| a.like(absorbing))
        }
        (Xor | Sub, &[a, b]) if a == b => Some(a.like(0)),
        (Xor | Add | Shl | LShr | AShr, &[a, b]) if b.is(0) => Some(a),
        (Xor, &[a, b]) if b.is(-1) => Some(!a),
        (Mul | UDiv, &[a, b]) if b.is(1) => Some(a),
        (Mul, &[_, b]) if b.is(0) => Some(b),
        (UMulOverflows | SMulOverflows, &[a, b]) if b.is(0) || b.is(1) && a.width() > 1 => {
            Some(terms.constant(false))
        }
        (Add, &[a, b]) if is_constant(b) => {
            let [base, offset] = a.matches(Add).filter(|both| is_constant(both[1]))?;
            Some(base + (offset + b))
        }
        (Sub, &[a, b]) => difference(a, b),
        (Equal, &[a, b]) => equal(a, b),
        (ULess | SLess, &[a, b]) if a == b || node.primitive == ULess && b.is(0) => {
            Some(terms.constant(false))
        }
        (Select, &[condition, if_true, if_false]) => select(condition, if_true, if_false),
        (Extract, &[whole]) => extract(whole, node.parameter, node.width),
        (Concat, &[high, low]) => {
            let ([whole], [other]) = (high.matches(Extract)?, low.matches(Extract)?);
            let start = low.node().parameter;
            (whole == other && high.node().parameter == start + low.width())
                .then(|| whole.extract(start, node.width))
        }
        (WithNan | Unknown | FromSigned | FromUnsigned, _) => None,
        // A float operation does not care which NaN it is given.
        _ if node.format().is_some() => {
            let floats = if node.primitive == FScale { 1 } else { arguments.len() };
            let (index, [plain, _]) =
                arguments[..floats].iter().enumerate().find_map(|(at, it)| {
                    Some((at, it.matches(WithNan).filter(|_| it.node().format() == node.format())?))
                })?;
            let mut arguments = arguments.to_vec();
            arguments[index] = plain;
            again(&arguments)
        }
        _ => None,
    }
}

/// `term` as something plus a constant.
fn split(term: Term<'_>) -> [Term<'_>; 2] {
    let sum = term.matches(Add).filter(|both| both[1].node().primitive == Constant);
    sum.unwrap_or_else(|| [term, term.like(0)])
}

fn difference<'a>(a: Term<'a>, b: Term<'a>) -> Option<Term<'a>> {
    if let Some(constant) = b.as_constant() {
        return Some(a + a.terms().constant(-&constant));
    }
    let ([base, offset], [other, other_offset]) = (split(a), split(b));
    let rest = match base.matches(Add) {
        _ if base == other => a.like(0),
        Some([first, rest] | [rest, first]) if first == other => rest,
        _ => return None,
    };
    Some(rest + (offset - other_offset))
}

fn equal<'a>(a: Term<'a>, b: Term<'a>) -> Option<Term<'a>> {
    if a.width() == 1 && b.as_constant().is_some() {
        return Some(if b.is(0) { !a } else { a });
    }
    let ([base, offset], [other, other_offset]) = (split(a), split(b));
    if base == other {
        return Some(offset.equals(other_offset));
    }
    let constant = b.as_constant()?;
    let [narrow] = a.matches(ZExt)?;
    (constant.leading_zeros() < a.width() - narrow.width()).then(|| a.terms().constant(false))
}

fn select<'a>(condition: Term<'a>, if_true: Term<'a>, if_false: Term<'a>) -> Option<Term<'a>> {
    if condition.is(1) || if_true == if_false {
        return Some(if_true);
    }
    if condition.is(0) {
        return Some(if_false);
    }
    if let Some([inverse]) = condition.matches(Not) {
        return Some(inverse.select(if_false, if_true));
    }
    match if_true.width() {
        1 if if_true.is(1) => Some(condition | if_false),
        1 if if_true.is(0) => Some(!condition & if_false),
        1 if if_false.is(1) => Some(!condition | if_true),
        1 if if_false.is(0) => Some(condition & if_true),
        _ => None,
    }
}

fn extract(whole: Term<'_>, mut low: u32, width: u32) -> Option<Term<'_>> {
    let mut part = whole;
    for _ in 0..MOST_PARTS {
        if let Some([inner]) = part.matches(Extract) {
            (low, part) = (low + part.node().parameter, inner);
        } else if let Some([narrow]) = part.matches(ZExt).or(part.matches(SExt))
            && low + width <= narrow.width()
        {
            part = narrow;
        } else if let Some([high, rest]) = part.matches(Concat)
            && (low >= rest.width() || low + width <= rest.width())
        {
            (low, part) =
                if low >= rest.width() { (low - rest.width(), high) } else { (low, rest) };
        } else if part.matches(ZExt).is_some_and(|[narrow]| low >= narrow.width()) {
            return Some(whole.terms().int(width, 0));
        } else {
            break;
        }
    }
    if width == part.width() {
        return Some(part);
    }
    let extracted = super::node(Extract, width, low, &[part]);
    let value = part.as_constant().map(|it| whole.terms().constant(it.extract(low, width)));
    Some(value.unwrap_or_else(|| whole.terms().intern(extracted)))
}
