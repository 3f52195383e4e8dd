//! Refuses a group that, where it is left out, would take the text that follows it.
//!
//! `a? ~ b?` prints a lone `b` as `%x`, which reads back as `a`. A group with a look-ahead is its
//! author's to answer for.

use phiral_schema::{Enum, Part, Spelling, Step};

/// A sort of token, or of a piece that is read whole.
#[derive(Clone, Copy, PartialEq)]
enum Token {
    Literal(&'static str),
    Case(&'static Enum),
    Word,
    Value,
    Block,
    Type,
    Integer,
    String,
    Symbol,
    /// Any attribute but a dictionary.
    Attribute,
    Brace,
    /// It may be anything, so nothing is said of it.
    Unknown,
}

/// What comes after some step: the rest of its sequence, and then what comes after that.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a [Step], Option<&'a Rest<'a>>);

/// How many steps the search behind one group may visit.
const LONGEST_SEARCH: usize = 10_000;

pub(super) fn may_be_empty(steps: &[Step]) -> bool {
    steps.iter().all(|step| match *step {
        Step::Choice(all) => all.iter().any(|one| may_be_empty(one)),
        Step::Space(_)
        | Step::Ahead(..)
        | Step::Optional(_)
        | Step::Repeat(_)
        | Step::Dictionary => true,
        _ => false,
    })
}

pub(super) fn check(parts: &[Part], steps: &[Step]) -> Result<(), String> {
    sequence(parts, steps, None)
}

/// Whether `steps` end in a token that is written only before a dictionary.
fn announces_dictionary(steps: &[Step]) -> bool {
    let last = steps.iter().rfind(|step| !matches!(step, Step::Space(_)));
    matches!(last, Some(Step::Token("attributes" | "=")))
}

fn sequence(parts: &[Part], steps: &[Step], outer: Option<&Rest<'_>>) -> Result<(), String> {
    for (position, step) in steps.iter().enumerate() {
        let rest = Rest(&steps[position + 1..], outer);
        match *step {
            Step::Dictionary if announces_dictionary(&steps[..position]) => {}
            Step::Dictionary => compare(parts, &[Token::Brace], rest).map_err(|_| {
                "a region after `attributes` would be read as the dictionary: write \
                 `(\"attributes\" ~ attributes)?`"
            })?,
            Step::Optional(inner) | Step::Repeat(inner) => {
                let wanted = if inner == [Step::Dictionary] {
                    vec![Token::Brace]
                } else {
                    shortest(parts, inner)
                };
                compare(parts, &wanted, rest)?;
                sequence(parts, inner, Some(&rest))?;
            }
            Step::Choice(all) => {
                for (rank, one) in all.iter().enumerate() {
                    for later in &all[rank + 1..] {
                        compare(parts, &shortest(parts, one), Rest(later, Some(&rest)))?;
                    }
                    sequence(parts, one, Some(&rest))?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn compare(parts: &[Part], wanted: &[Token], rest: Rest<'_>) -> Result<(), String> {
    if wanted.is_empty() || !can_start(parts, rest, wanted, &mut { LONGEST_SEARCH }) {
        return Ok(());
    }
    let shown: Vec<_> = wanted.iter().map(|token| token.describe()).collect();
    Err(format!(
        "a group that takes {} would also take what is printed in its place, so the text would \
         not read back: give one of them a keyword",
        shown.join(", then ")
    ))
}

/// The least that `steps` take.
fn shortest(parts: &[Part], steps: &[Step]) -> Vec<Token> {
    let each = steps.iter().flat_map(|&step| match step {
        Step::Choice(all) => {
            all.iter().map(|one| shortest(parts, one)).min_by_key(Vec::len).unwrap_or_default()
        }
        Step::Optional(_) | Step::Repeat(_) | Step::Dictionary => Vec::new(),
        _ => tokens(parts, step),
    });
    each.collect()
}

fn can_start(parts: &[Part], rest: Rest<'_>, wanted: &[Token], budget: &mut usize) -> bool {
    let Some(left) = budget.checked_sub(1).filter(|_| !wanted.is_empty()) else {
        return wanted.is_empty();
    };
    *budget = left;
    let Some((&step, later)) = rest.0.split_first() else {
        return rest.1.is_some_and(|&outer| can_start(parts, outer, wanted, budget));
    };
    let later = Rest(later, rest.1);
    let mut via = |steps, wanted| can_start(parts, Rest(steps, Some(&later)), wanted, budget);
    match step {
        Step::Choice(all) => all.iter().any(|one| via(one, wanted)),
        Step::Optional(inner) | Step::Repeat(inner) => via(inner, wanted) || via(&[], wanted),
        Step::Dictionary => wanted[0] == Token::Brace && via(&[], &wanted[1..]) || via(&[], wanted),
        Step::Ahead(..) => via(&[], wanted),
        _ => {
            let own = tokens(parts, step);
            own.iter().zip(wanted).all(|(own, wanted)| wanted.takes(*own))
                && via(&[], &wanted[own.len().min(wanted.len())..])
        }
    }
}

fn tokens(parts: &[Part], step: Step) -> Vec<Token> {
    vec![match step {
        Step::Space(_) => return Vec::new(),
        Step::Argument(_) => return vec![Token::Value, Token::Literal(":"), Token::Type],
        Step::Token("{") | Step::Region(..) => Token::Brace,
        Step::Token(word) | Step::Flag(_, word) => Token::Literal(word),
        Step::Value(_) => Token::Value,
        Step::Successor(_) => Token::Block,
        Step::Type(_) | Step::ResultTypes(_) | Step::Attribute(_, Spelling::Type) => Token::Type,
        Step::Attribute(_, Spelling::Integer) => Token::Integer,
        Step::Attribute(_, Spelling::String) => Token::String,
        Step::Attribute(_, Spelling::Symbol | Spelling::SymbolName) => Token::Symbol,
        Step::Attribute(_, Spelling::Plain | Spelling::Typed) => Token::Attribute,
        Step::Attribute(_, Spelling::Word) => Token::Word,
        Step::Attribute(part, Spelling::Case) => {
            parts[usize::from(part)].constraint.as_enum().map_or(Token::Unknown, Token::Case)
        }
        _ => Token::Unknown,
    }]
}

impl Token {
    /// Whether reading this would accept where `other` is printed.
    fn takes(self, other: Self) -> bool {
        let has = |cases: &Enum, word| cases.cases.iter().any(|case| case.0 == word);
        match (self, other) {
            (Self::Unknown, _) => false,
            (Self::Case(cases), Self::Literal(word)) | (Self::Literal(word), Self::Case(cases)) => {
                has(cases, word)
            }
            (Self::Case(own), Self::Case(theirs)) => {
                theirs.cases.iter().any(|case| has(own, case.0))
            }
            (Self::Word, Self::Literal(word)) => word.starts_with(char::is_alphabetic),
            (Self::Word, Self::Case(_) | Self::Type) => true,
            (
                Self::Attribute,
                Self::Type | Self::Integer | Self::String | Self::Symbol | Self::Brace,
            ) => true,
            _ => self == other,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Literal(word) => return format!("`{word}`"),
            Self::Case(cases) => return format!("a case of `{}`", cases.name),
            Self::Word | Self::Unknown => "a keyword",
            Self::Value => "a value",
            Self::Block => "a block",
            Self::Type => "a type",
            Self::Integer => "an integer",
            Self::String => "a string",
            Self::Symbol => "a symbol",
            Self::Attribute => "an attribute",
            Self::Brace => "`{`",
        }
        .to_owned()
    }
}
