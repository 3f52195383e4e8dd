//! A cursor over the flat array of captures, which lists a tree in preorder.

use std::fmt;
use std::ops::Range;

use super::Grammar;
use super::runtime::Capture;
use crate::Span;

/// One match of a rule, with the matches inside it.
#[derive(Clone, Copy)]
pub struct Node<'a, R> {
    source: &'a [u8],
    own: &'a Capture<R>,
    /// Its descendants.
    inner: &'a [Capture<R>],
}

impl<'a, R: Grammar> Node<'a, R> {
    /// The node that `captures` starts with.
    #[inline(always)]
    pub(super) fn first_of(source: &'a [u8], captures: &'a [Capture<R>]) -> Option<Self> {
        let (own, later) = captures.split_first()?;
        Some(Self { source, own, inner: &later[..own.descendants as usize] })
    }

    /// The rule that matched.
    #[inline]
    pub fn rule(self) -> R {
        self.own.rule
    }

    /// The offset of the first byte.
    #[inline]
    pub fn start(self) -> usize {
        self.own.start as usize
    }

    /// The offset past the last byte.
    #[inline]
    pub fn end(self) -> usize {
        self.own.end as usize
    }

    /// The offsets of the match, for slicing the text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// The place of the match, for errors and locations.
    #[inline]
    pub fn span(self) -> Span {
        Span { start: self.own.start, end: self.own.end }
    }

    /// The bytes that matched.
    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.source[self.range()]
    }

    /// The match as a string: empty unless it is UTF-8.
    #[inline]
    pub fn as_str(self) -> &'a str {
        str::from_utf8(self.text()).unwrap_or_default()
    }

    /// The nodes directly inside this one.
    #[inline]
    pub fn children(self) -> Children<'a, R> {
        Children { source: self.source, rest: self.inner }
    }

    /// The first child.
    #[inline]
    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// The first child that matched `rule`.
    #[inline]
    pub fn find(self, rule: R) -> Option<Self> {
        self.children().find(|child| child.rule() == rule)
    }

    /// Each child that matched `rule`.
    #[inline]
    pub fn all(self, rule: R) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.rule() == rule)
    }

    /// This node and all that are inside it, in preorder.
    pub fn descendants(self) -> impl Iterator<Item = Self> + Clone {
        let at = move |index: usize| Self::first_of(self.source, &self.inner[index..]);
        (0..=self.inner.len())
            .map(move |position| position.checked_sub(1).and_then(at).unwrap_or(self))
    }
}

impl<R: Grammar> fmt::Debug for Node<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.rule().name())?;
        match self.first() {
            None => write!(formatter, "({:?})", String::from_utf8_lossy(self.text())),
            Some(_) => formatter.debug_list().entries(self.children()).finish(),
        }
    }
}

/// The children of a [`Node`], in the order of the text.
#[derive(Clone)]
pub struct Children<'a, R> {
    source: &'a [u8],
    rest: &'a [Capture<R>],
}

impl<'a, R: Grammar> Children<'a, R> {
    /// The next child, without taking it.
    #[inline(always)]
    pub fn peek(&self) -> Option<Node<'a, R>> {
        Node::first_of(self.source, self.rest)
    }

    /// Takes the next child if it matched `rule`.
    #[inline(always)]
    pub fn next_if(&mut self, rule: R) -> Option<Node<'a, R>> {
        if self.rest.first()?.rule == rule { self.next() } else { None }
    }
}

impl<'a, R: Grammar> Iterator for Children<'a, R> {
    type Item = Node<'a, R>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a, R>> {
        let node = self.peek()?;
        self.rest = &self.rest[1 + node.inner.len()..];
        Some(node)
    }
}

impl<R: Grammar> From<Node<'_, R>> for Span {
    #[inline]
    fn from(node: Node<'_, R>) -> Self {
        node.span()
    }
}
