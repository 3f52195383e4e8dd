//! What is known of a matcher before it runs: how a match can start, and whether it captures.

use crate::byte_set::ByteSet;
use crate::lower::Program;
use crate::matcher::Matcher;

/// How many leading bytes are tracked.
pub(crate) const REACH: usize = 4;

/// An over-approximation of all matches. The default has no match at all.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Facts {
    /// The bytes that a match can consume at each offset.
    bytes: [ByteSet; REACH],
    /// Bit n: a match can be n bytes long. Bit `REACH` stands for all greater lengths too.
    lengths: u8,
    pub(crate) captures: bool,
}

impl Facts {
    const EMPTY_MATCH: Self = Self { bytes: [ByteSet::EMPTY; REACH], lengths: 1, captures: false };

    /// The bytes that can stand `offset` bytes after the start of a match.
    pub(crate) fn at(&self, offset: usize) -> ByteSet {
        let can_end_before = self.lengths & ((2 << offset) - 1) != 0;
        if can_end_before { ByteSet::ALL } else { self.bytes[offset] }
    }

    fn exactly(sets: impl Iterator<Item = ByteSet>) -> Self {
        let mut facts = Self::EMPTY_MATCH;
        for (offset, set) in sets.take(REACH).enumerate() {
            facts.bytes[offset] = set;
            facts.lengths <<= 1;
        }
        facts
    }

    fn character(first: ByteSet) -> Self {
        let mut facts = Self::exactly([first].into_iter());
        if first.meets(ByteSet::NON_ASCII) {
            facts.bytes[1..].fill(ByteSet::NON_ASCII);
            facts.lengths = (2 << REACH) - 2;
        }
        facts
    }

    fn or(mut self, other: Self) -> Self {
        (0..REACH).for_each(|offset| self.bytes[offset] |= other.bytes[offset]);
        self.lengths |= other.lengths;
        self.captures |= other.captures;
        self
    }

    fn then(self, next: Self) -> Self {
        let mut both = Self { lengths: 0, captures: self.captures || next.captures, ..self };
        for length in (0..=REACH).filter(|length| self.lengths >> length & 1 != 0) {
            (length..REACH).for_each(|offset| both.bytes[offset] |= next.bytes[offset - length]);
            for more in (0..=REACH).filter(|more| next.lengths >> more & 1 != 0) {
                both.lengths |= 1 << REACH.min(length + more);
            }
        }
        both
    }

    fn repeated(self) -> Self {
        let optional = self.or(Self::EMPTY_MATCH);
        let twice = optional.then(optional);
        if twice == optional { twice } else { twice.repeated() }
    }
}

/// The facts of each function of a program.
pub(crate) struct Known(Vec<Facts>);

impl Known {
    pub(crate) fn new(program: &Program) -> Self {
        let mut known = Self(vec![Facts::default(); program.functions.len()]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, function) in program.functions.iter().enumerate().rev() {
                let facts = known.of(&function.body);
                changed |= std::mem::replace(&mut known.0[index], facts) != facts;
            }
        }
        known
    }

    pub(crate) fn of(&self, matcher: &Matcher) -> Facts {
        match matcher {
            Matcher::Literal(word) => Facts::exactly(word.iter().map(|&byte| ByteSet::of([byte]))),
            Matcher::Insensitive(word) => Facts::exactly(
                word.iter().map(|b| ByteSet::of([b.to_ascii_lowercase(), b.to_ascii_uppercase()])),
            ),
            Matcher::Class(set) => Facts::character(*set),
            Matcher::Chars(ranges) => {
                let ascii = ranges.iter().flat_map(|&(low, high)| low..=high.min('\x7f'));
                Facts::character(ByteSet::of(ascii.map(|c| c as u8)) | ByteSet::NON_ASCII)
            }
            Matcher::Start | Matcher::End | Matcher::Ahead(_) | Matcher::NotAhead(_) => {
                Facts::EMPTY_MATCH
            }
            Matcher::Call(function) | Matcher::Descend(function) => self.0[*function],
            Matcher::Capture(_, part) => Facts { captures: true, ..self.of(part) },
            Matcher::Sequence(parts) => {
                parts.iter().fold(Facts::EMPTY_MATCH, |facts, part| facts.then(self.of(part)))
            }
            Matcher::Choice(parts) => {
                parts.iter().fold(Facts::default(), |facts, part| facts.or(self.of(part)))
            }
            Matcher::Optional(part) => self.of(part).or(Facts::EMPTY_MATCH),
            Matcher::Repeat(part) => self.of(part).repeated(),
            Matcher::Separated(item, gap) => {
                let item = self.of(item);
                item.then(self.of(gap).then(item).repeated()).or(Facts::EMPTY_MATCH)
            }
        }
    }

    /// Bytes at which `matcher` is sure to take exactly one character and capture nothing.
    pub(crate) fn single_steps(&self, matcher: &Matcher) -> ByteSet {
        match matcher {
            Matcher::Class(set) => *set,
            Matcher::Choice(parts) => {
                let (mut steps, mut taken) = (ByteSet::EMPTY, ByteSet::EMPTY);
                for part in parts {
                    steps |= self.single_steps(part) & !taken;
                    taken |= self.of(part).at(0);
                }
                steps
            }
            Matcher::Sequence(parts) => match &parts[..] {
                [Matcher::NotAhead(stop), step] => self.single_steps(step) & !self.of(stop).at(0),
                _ => ByteSet::EMPTY,
            },
            _ => ByteSet::EMPTY,
        }
    }
}
