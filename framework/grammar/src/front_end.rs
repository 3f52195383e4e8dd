//! pest's own parser of grammars, kept from the input that it takes exponential time to refuse.

use pest::Position;
use pest::error::{Error, ErrorVariant};
use pest::iterators::Pairs;
use pest_meta::parser::{self, Rule as Meta};

pub(crate) fn parse(grammar: &str) -> Result<Pairs<'_, Meta>, Error<Meta>> {
    match unclosed_comment(grammar.as_bytes()).and_then(|start| Position::new(grammar, start)) {
        Some(start) => {
            let message = "this comment has no `*/`; comments nest, so each `/*` needs one".into();
            Err(Error::new_from_pos(ErrorVariant::CustomError { message }, start))
        }
        None => parser::parse(Meta::grammar_rules, grammar),
    }
}

/// Where the outermost one starts. Each `/*` that stays open doubles pest's time.
fn unclosed_comment(text: &[u8]) -> Option<usize> {
    let (mut at, mut open) = (0, Vec::new());
    // What ends the string, character or line comment that `at` is in.
    let mut end = None;
    while at < text.len() {
        match (end, &text[at..]) {
            (Some(b'"' | b'\''), [b'\\', ..]) => at += 1,
            (Some(last), _) => end = end.filter(|_| text[at] != last),
            (None, [b'/', b'*', ..]) => {
                open.push(at);
                at += 1;
            }
            (None, [b'*', b'/', ..]) if open.pop().is_some() => at += 1,
            (None, [b'/', b'/', ..]) if open.is_empty() => end = Some(b'\n'),
            (None, [quote @ (b'"' | b'\''), ..]) if open.is_empty() => end = Some(*quote),
            _ => {}
        }
        at += 1;
    }
    open.first().copied()
}

#[cfg(test)]
mod tests {
    use pest::error::InputLocation;

    #[test]
    fn comments_that_stay_open_are_refused_at_the_first() {
        let grammar = format!("a = {{ \"/*\" }} /* */\n{}*/", "/* it's\n".repeat(200));
        let error = super::parse(&grammar).unwrap_err();
        assert_eq!(error.location, InputLocation::Pos(19));
        assert!(error.variant.message().contains("no `*/`"));
    }

    #[test]
    fn only_a_comment_opens_one() {
        for grammar in [
            r#"a = { "\"/*" ~ '"'..'\'' ~ "\\" ~ "/*" }"#,
            "//! /*\n/// /*\n// /*\na = { ANY }",
            "/* \" /* // */ ' */ a = { \"a\"*/* */ }",
        ] {
            assert!(super::parse(grammar).is_ok(), "{grammar}");
        }
    }
}
