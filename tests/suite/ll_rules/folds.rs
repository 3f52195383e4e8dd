//! Folded constants against arithmetic on bit patterns.

use crate::support::phiral;

const OPERATIONS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor";
const PREDICATES: &str = "eq ne ult ule ugt uge slt sle sgt sge";

fn signed(bits: u128, width: u32) -> i128 {
    bits as i128 - if bits >> (width - 1) == 1 { 1 << width } else { 0 }
}

/// How LLVM writes the integer with these low bits.
fn spelled(bits: u128, width: u32) -> String {
    let bits = bits % (1 << width);
    if width == 1 { (bits == 1).to_string() } else { signed(bits, width).to_string() }
}

/// The result as LLVM writes it; none if the operation traps, and so must stay.
fn binary(operation: &str, a: u128, b: u128, width: u32) -> Option<String> {
    let (x, y) = (signed(a, width), signed(b, width));
    let overflows = y == -1 && a == 1 << (width - 1);
    let bits = match operation {
        "shl" | "lshr" | "ashr" if b >= width.into() => return Some("poison".into()),
        "sdiv" | "srem" if overflows => return None,
        "add" => a + b,
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "udiv" => a.checked_div(b)?,
        "urem" => a.checked_rem(b)?,
        "sdiv" => x.checked_div(y)? as u128,
        "srem" => x.checked_rem(y)? as u128,
        "shl" => a << b,
        "lshr" => a >> b,
        "ashr" => (x >> b) as u128,
        "and" => a & b,
        "or" => a | b,
        _ => a ^ b,
    };
    Some(spelled(bits, width))
}

fn compare(predicate: &str, a: u128, b: u128, width: u32) -> bool {
    let order = if predicate.starts_with('s') {
        signed(a, width).cmp(&signed(b, width))
    } else {
        a.cmp(&b)
    };
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// An instruction, the width of its result, and what it folds to.
fn random_case(rng: &mut fastrand::Rng) -> (String, u32, Option<String>) {
    let width = rng.choice([1, 2, 7, 8, 32, 63, 64, 65, 100]).unwrap();
    let mut operand = || {
        let (top, any, small) = (1 << (width - 1), rng.u128(..), rng.u128(..110));
        rng.choice([0, 1, u128::MAX, top, top - 1, any, small]).unwrap() % (1 << width)
    };
    let (a, b) = (operand(), operand());
    let (first, second) = (spelled(a, width), spelled(b, width));
    let mut pick = |words: &'static str| rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    let cast = |name: &str, to: u32, bits: u128| {
        (format!("{name} i{width} {first} to i{to}"), to, Some(spelled(bits, to)))
    };
    match pick("binary binary binary icmp zext sext trunc") {
        "icmp" => {
            let predicate = pick(PREDICATES);
            let answer = compare(predicate, a, b, width).to_string();
            (format!("icmp {predicate} i{width} {first}, {second}"), 1, Some(answer))
        }
        "zext" => cast("zext", width + 9, a),
        "sext" => cast("sext", width + 9, signed(a, width) as u128),
        "trunc" if width > 1 => cast("trunc", width / 2, a),
        _ => {
            let operation = pick(OPERATIONS);
            (
                format!("{operation} i{width} {first}, {second}"),
                width,
                binary(operation, a, b, width),
            )
        }
    }
}

#[test]
#[cfg_attr(not(feature = "passes"), ignore = "needs the bundled passes")]
fn integers_fold_to_their_values() {
    let mut rng = fastrand::Rng::with_seed(22);
    let cases: Vec<_> = (0..2000).map(|_| random_case(&mut rng)).collect();
    let function = |(index, (instruction, width, _)): (usize, &(String, u32, _))| {
        format!("define i{width} @f{index}() {{\n  %r = {instruction}\n  ret i{width} %r\n}}\n")
    };
    let module: String = cases.iter().enumerate().map(function).collect();
    let output = phiral(&["opt", "-passes=fold", "-x", "ll", "-"], module).ok();
    let returns: Vec<&str> =
        output.lines().filter_map(|line| line.strip_prefix("  ret ")).collect();
    assert_eq!(returns.len(), cases.len());
    for ((instruction, width, value), returned) in cases.iter().zip(returns) {
        let wanted = format!("i{width} {}", value.as_deref().unwrap_or("%r"));
        assert_eq!(returned, wanted, "{instruction}");
    }
}
