//! Expressions in which skipping and capturing are explicit, with constructors that simplify.

use crate::byte_set::ByteSet;

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Matcher {
    Literal(Vec<u8>),
    Insensitive(Vec<u8>),
    /// One character. The set has either all bytes beyond ASCII or none of them.
    Class(ByteSet),
    Chars(Vec<(char, char)>),
    Start,
    End,
    Call(usize),
    /// A call that counts toward the nesting limit. Every cycle of calls has one.
    Descend(usize),
    /// Records the match under a rule's name.
    Capture(String, Box<Matcher>),
    Sequence(Vec<Matcher>),
    Choice(Vec<Matcher>),
    Optional(Box<Matcher>),
    Repeat(Box<Matcher>),
    /// Any number of the first, with the second, which cannot fail, between them.
    Separated(Box<Matcher>, Box<Matcher>),
    Ahead(Box<Matcher>),
    NotAhead(Box<Matcher>),
}

impl Matcher {
    pub(crate) const NOTHING: Self = Self::Sequence(Vec::new());

    pub(crate) fn literal(word: &str) -> Self {
        match word.as_bytes() {
            [] => Self::NOTHING,
            &[byte] => Self::Class(ByteSet::of([byte])),
            bytes => Self::Literal(bytes.to_vec()),
        }
    }

    pub(crate) fn chars(ranges: &[(char, char)]) -> Self {
        if ranges.iter().all(|(low, high)| low.is_ascii() && high.is_ascii()) {
            Self::Class(ByteSet::of(ranges.iter().flat_map(|&(low, high)| low as u8..=high as u8)))
        } else {
            Self::Chars(ranges.to_vec())
        }
    }

    pub(crate) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            for mut part in if let Self::Sequence(inner) = part { inner } else { vec![part] } {
                while let Self::Class(set) = &mut part
                    && let Some(Self::NotAhead(refused)) = flat.last()
                    && let Self::Class(refused) = **refused
                {
                    *set = *set & !refused;
                    flat.pop();
                }
                flat.push(part);
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat) }
    }

    pub(crate) fn choice(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            for part in if let Self::Choice(inner) = part { inner } else { vec![part] } {
                match (flat.last_mut(), part) {
                    (Some(Self::Class(earlier)), Self::Class(set)) => *earlier |= set,
                    (_, part) => flat.push(part),
                }
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Choice(flat) }
    }

    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().collect(),
            Self::Separated(item, gap) => vec![item, gap],
            Self::Capture(_, part)
            | Self::Optional(part)
            | Self::Repeat(part)
            | Self::Ahead(part)
            | Self::NotAhead(part) => vec![part],
            _ => Vec::new(),
        }
    }

    /// The repeated parts, if it is nothing but repetitions and the first takes any space by itself.
    pub(crate) fn blanks(&self) -> Option<Vec<&Self>> {
        let all = if let Self::Sequence(parts) = self { parts } else { std::slice::from_ref(self) };
        let repeated =
            all.iter().map(|part| if let Self::Repeat(part) = part { Some(&**part) } else { None });
        let repeated: Vec<_> = repeated.collect::<Option<_>>()?;
        let first = match repeated.first()? {
            Self::Choice(parts) => parts.first()?,
            only => only,
        };
        matches!(first, Self::Class(set) if set.contains(b' ') && !set.meets(ByteSet::NON_ASCII))
            .then_some(repeated)
    }

    pub(crate) fn size(&self) -> usize {
        1 + self.parts().into_iter().map(Self::size).sum::<usize>()
    }
}
