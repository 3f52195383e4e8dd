//! The generated parser against pest, and the properties of the splitter and of float literals.

use fastrand::Rng;
use phiral_grammar::Reference;

use super::float;
use super::split::split;
use super::syntax::{Matcher, Rule};
use crate::FloatKind;

fn reference() -> Reference {
    Reference::new(include_str!("ll.pest"))
}

#[test]
fn the_parser_equals_pest_on_random_texts() {
    reference().check_random::<Rule>(22, 10);
}

#[test]
fn the_parser_equals_pest_on_every_item_and_statement() {
    let (reference, mut checked) = (reference(), 0);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/canonical");
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let mut matcher = Matcher::new(text.as_bytes());
        let (mut at, mut rule) = (matcher.end_of(Rule::_s, 0).unwrap(), Rule::item);
        while at < text.len() {
            assert!(reference.check(rule, &text[at..]), "{}", &text[at..]);
            let first = matcher.first(rule, at).unwrap().rule();
            (at, checked) = (matcher.end_of(rule, at).unwrap(), checked + 1);
            rule = match first {
                Rule::definition => Rule::statement,
                Rule::body_end => Rule::item,
                _ => rule,
            };
        }
    }
    assert!(checked > 200);
}

fn pieces(mut text: &str) -> Vec<&str> {
    let (mut pieces, mut kind) = (Vec::new(), 0);
    while !text.is_empty() {
        let piece = split(text.as_bytes(), kind);
        let (first, rest) = text.split_at(piece.length);
        assert_eq!(piece.has_body, first.trim_start().starts_with("define"), "{first}");
        pieces.push(first);
        (text, kind) = (rest, piece.kind);
    }
    pieces
}

#[test]
fn each_function_is_one_entity() {
    let parts = [
        "@define = global { i8 } { i8 1 }",
        "define { i8 } @f({ i8 } %define) prefix { i8 } { i8 1 } !k !{} { ret { i8 } { i8 1 } }",
        "define void @g() {\ndefine:\n  store { i8\n} { i8 1\n}, ptr @define ; }\n  ret void\n}",
        "define void @h(i1 %x) {\n  ret void\n  uselistorder i1 %x, { 1, 0\n}\n}",
        "declare void @i()",
        "!0 = !{!\"}\ndefine\"}",
    ];
    for gap in [" ", "\n", "\r\n\t"] {
        let text = parts.join(gap);
        assert_eq!(pieces(&text).iter().map(|piece| piece.trim()).collect::<Vec<_>>(), parts);
    }
}

#[test]
fn an_edit_moves_no_distant_cut() {
    let nodes: String = (1..8000).map(|n| format!("!{n} = !{{i32 {n}, !{}}}\n", n - 1)).collect();
    let edited = format!("!0 = !{{!\"{}\"}}\n{nodes}", "new".repeat(500));
    let (before, after) = (pieces(&nodes), pieces(&edited));
    assert!(before.len() > 10 && before.iter().all(|piece| piece.len() < 17 << 10));
    assert!(before.iter().filter(|piece| !after.contains(piece)).count() <= 3);
}

#[test]
fn every_float_reads_back_as_its_bits() {
    let mut random = Rng::with_seed(754);
    for format in FloatKind::ALL {
        for _ in 0..300 {
            let bits = random.u128(..) << random.u32(..128) >> (128 - format.bits());
            let mut text = Vec::new();
            float::push(&mut text, bits, format);
            assert_eq!(float::parse(str::from_utf8(&text).unwrap(), format), Ok(bits));
        }
    }
}

#[test]
fn a_narrow_float_must_be_exact() {
    let half = |text| float::parse(text, FloatKind::Half).ok();
    assert_eq!(half("65504.0"), Some(0x7bff));
    assert_eq!(half("0x3E70000000000000"), Some(1));
    assert_eq!(half("-0.0"), Some(0x8000));
    assert_eq!(half("0x7FF4000000000000"), Some(0x7d00));
    for inexact in ["65536.0", "0x3E60000000000000", "0x1", "0.1", "0x7FF8000000000001"] {
        assert_eq!(half(inexact), None, "{inexact}");
    }
}
