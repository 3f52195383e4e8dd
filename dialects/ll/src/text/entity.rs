//! What the splitter tells the reader about an entity, packed into the number that the host keeps.
//!
//! An entity is read on its own, yet the data layout decides what `addrspace("A")` and a function
//! without an address space mean. So each entity's kind carries the spaces on to the next.

use super::escape::unquote;
use super::syntax::{Node, Rule, unsigned};

/// What an entity holds. One whose layout is odd may hold other items too, but no function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Sort {
    Header,
    Types,
    Comdats,
    Globals,
    Declarations,
    Function,
    AttributeGroups,
    Metadata,
    Summaries,
    /// All the rest of a file, because it depends on more than a kind can carry: on a type alias,
    /// or on an address space above 255.
    Remainder,
}

const SORTS: [Sort; 10] = {
    use Sort::*;
    [
        Header,
        Types,
        Comdats,
        Globals,
        Declarations,
        Function,
        AttributeGroups,
        Metadata,
        Summaries,
        Remainder,
    ]
};

/// The address spaces that the data layout names.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(super) struct Spaces {
    pub(super) program: u32,
    pub(super) stack: u32,
    pub(super) globals: u32,
}

impl Spaces {
    pub(super) fn of_layout(layout: &[u8]) -> Self {
        let space = |letter: u8| {
            let mut parts = layout.rsplit(|&byte| byte == b'-');
            let digits = parts.find_map(|part| part.strip_prefix(&[letter]));
            digits.and_then(unsigned).and_then(|space| space.try_into().ok()).unwrap_or(0)
        };
        Self { program: space(b'P'), stack: space(b'A'), globals: space(b'G') }
    }

    /// Takes note of `item`, if it says what the spaces are.
    pub(super) fn observe(&mut self, item: Node<'_>) {
        let text = || item.first().map(|string| unquote(string.text())).unwrap_or_default();
        match item.rule() {
            Rule::data_layout if !text().is_empty() => *self = Self::of_layout(&text()),
            // Without a layout the triple's holds, and only AVR keeps its code apart.
            Rule::triple if text().starts_with(b"avr") => self.program = self.program.max(1),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct EntityKind {
    pub(super) sort: Sort,
    pub(super) spaces: Spaces,
}

impl EntityKind {
    pub(super) fn from_raw(raw: u32) -> Self {
        let [sort, program, stack, globals] = raw.to_le_bytes();
        Self {
            sort: SORTS.get(usize::from(sort)).copied().unwrap_or(Sort::Header),
            spaces: Spaces {
                program: program.into(),
                stack: stack.into(),
                globals: globals.into(),
            },
        }
    }

    pub(super) fn raw(self) -> u32 {
        let Spaces { program, stack, globals } = self.spaces;
        u32::from_le_bytes([self.sort as u8, program as u8, stack as u8, globals as u8])
    }

    /// Takes note of an item of this entity.
    pub(super) fn observe(&mut self, item: Node<'_>) {
        self.spaces.observe(item);
        if Self::from_raw(self.raw()) != *self {
            self.sort = Sort::Remainder;
        }
    }
}
