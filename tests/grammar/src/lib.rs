//! Holds generated parsers equal to pest, and checks what they say about bad text.
#![cfg(test)]

use phiral_grammar::Reference;
use phiral_sdk::NESTING_LIMIT;
use phiral_sdk::grammar::Parser;

phiral_sdk::include_grammar!("features");

mod trivia {
    phiral_sdk::include_grammar!("trivia");
}

fn error(text: &[u8]) -> (u32, String) {
    let error = Parser::new().parse(Rule::file, text, 0).unwrap_err();
    (error.span.start, error.message)
}

#[test]
fn spans_equal_pests() {
    Reference::new(include_str!("features.pest")).check_random::<Rule>(1, 300);
    Reference::new(include_str!("trivia.pest")).check_random::<trivia::Rule>(2, 300);
}

#[test]
fn a_rule_matches_at_an_offset_in_any_bytes() {
    let mut parser = Parser::new();
    let node = parser.parse(Rule::item, b"??let a: \"\xff\xc3\" = 1 rest", 2).unwrap();
    assert_eq!((node.rule(), node.range()), (Rule::item, 2..17));
    let ty = node.first().and_then(|binding| binding.find(Rule::r#type)).unwrap();
    assert_eq!(ty.text(), b"\"\xff\xc3\"");
}

#[test]
fn an_error_names_the_farthest_place() {
    assert_eq!(error(b"let a 12"), (6, "expected `:` or `=`, found `12`".to_owned()));
    assert_eq!(error(b"[1, "), (4, "expected item, found the end of the text".to_owned()));
    assert_eq!(error(b"let \xff"), (4, "expected name, found the byte 0xFF".to_owned()));
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| ["[".repeat(depth), "]".repeat(depth)].concat().into_bytes();
    assert!(Parser::new().parse(Rule::file, &nested(NESTING_LIMIT), 0).is_ok());
    // Both alternatives of `list` recurse, so backtracking from the limit would never end.
    assert!(error(&nested(1_000_000)).1.contains("limit"));
}

#[test]
fn a_mistake_in_a_grammar_is_reported_at_its_line() {
    for grammar in ["a = { \"a\" }\nb = { c }", "\nb = { \"a\" ~ }", "\nb = { PUSH(\"a\") }"] {
        let message = phiral_grammar::to_rust(grammar, "g.pest").unwrap_err();
        assert!(message.contains("g.pest:2:"), "{message}");
    }
}
