//! Expressions: interned trees of wrapping arithmetic.
//!
//! Invariant: a node carries no promise such as `nsw`. It means the same wherever its leaves are
//! defined, so one node can serve every value that computes it.

use phiral_sdk::{Block, Handle, Loop, Value};

use crate::interval::Bounds;
use crate::recent::Recent;
use crate::{Interval, ScalarEvolution, Sign};

/// An integer or an address of at most 64 bits, as a function of values and loop iterations.
///
/// Equal handles always have equal values. A handle belongs to one [`ScalarEvolution`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Expr(u32);

/// The top of an [`Expr`]. Arithmetic wraps, and operands have the width of the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Node {
    /// These bits, with zeros above the width.
    Constant(u64),
    /// A value that is not taken apart.
    Value(Value),
    /// Addition. A constant is on the right.
    Sum(Expr, Expr),
    /// Multiplication. A constant is on the right.
    Product(Expr, Expr),
    /// Unsigned division. A divisor of zero counts as one.
    Quotient(Expr, Expr),
    /// What that division leaves.
    Remainder(Expr, Expr),
    /// The low bits of something wider.
    Truncate(Expr),
    /// Something narrower, with the same value in this reading.
    Extend(Sign, Expr),
    /// The lesser.
    Min(Sign, Expr, Expr),
    /// The greater.
    Max(Sign, Expr, Expr),
    /// A value that changes with each iteration of a loop.
    Recurrence(Recurrence),
}

/// `{start,+,step}`: `start` in the first iteration, and `step` more in each next one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Recurrence {
    /// The loop.
    pub of: Loop,
    /// Invariant in the loop.
    pub start: Expr,
    /// Invariant in the loop, or another recurrence of it.
    pub step: Expr,
}

/// A lossy set of the leaves and loops that something depends on.
pub(crate) type Mentions = u64;

/// How many of its bits are for leaves. The rest are for loops.
const LEAF_BITS: usize = 47;

pub(crate) fn loop_mention(of: Loop) -> Mentions {
    1 << (LEAF_BITS + of.index() % (64 - LEAF_BITS))
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    node: Node,
    width: u32,
    /// The place in the dominator tree's preorder of the last block that it needs. All such blocks
    /// dominate its uses, so it is invariant in a loop around a use if the header comes later.
    pub(crate) anchor: u32,
    /// How many nodes it has as a tree, which bounds every recursion over it.
    pub(crate) size: u32,
    pub(crate) mentions: Mentions,
    pub(crate) bounds: Bounds,
}

impl Node {
    /// It and `width` in two words, which are quick to hash and to compare.
    #[inline]
    fn key(self, width: u32) -> (u64, u64) {
        let pair = |left: Expr, right: Expr| u64::from(left.0) << 32 | u64::from(right.0);
        let (kind, detail, operands) = match self {
            Self::Constant(bits) => (0, 0, bits),
            Self::Value(value) => (1, 0, value.index() as u64),
            Self::Sum(left, right) => (2, 0, pair(left, right)),
            Self::Product(left, right) => (3, 0, pair(left, right)),
            Self::Quotient(left, right) => (4, 0, pair(left, right)),
            Self::Remainder(left, right) => (5, 0, pair(left, right)),
            Self::Truncate(operand) => (6, 0, operand.0.into()),
            Self::Extend(sign, operand) => (7, sign as u64, operand.0.into()),
            Self::Min(sign, left, right) => (8, sign as u64, pair(left, right)),
            Self::Max(sign, left, right) => (9, sign as u64, pair(left, right)),
            Self::Recurrence(it) => (10, it.of.index() as u64, pair(it.start, it.step)),
        };
        (detail << 32 | kind << 16 | u64::from(width), operands)
    }

    /// The expressions directly under it.
    pub fn operands(self) -> impl Iterator<Item = Expr> {
        let operands = match self {
            Self::Constant(_) | Self::Value(_) => [None, None],
            Self::Truncate(operand) | Self::Extend(_, operand) => [Some(operand), None],
            Self::Sum(left, right)
            | Self::Product(left, right)
            | Self::Quotient(left, right)
            | Self::Remainder(left, right)
            | Self::Min(_, left, right)
            | Self::Max(_, left, right)
            | Self::Recurrence(Recurrence { start: left, step: right, .. }) => {
                [Some(left), Some(right)]
            }
        };
        operands.into_iter().flatten()
    }
}

impl ScalarEvolution {
    /// What `expr` consists of.
    pub fn node(&self, expr: Expr) -> Node {
        self.entry(expr).node
    }

    /// How many bits `expr` has.
    pub fn width(&self, expr: Expr) -> u32 {
        self.entry(expr).width
    }

    /// The number that `expr` stands for, if it is a constant.
    pub fn as_number(&self, expr: Expr, sign: Sign) -> Option<i128> {
        self.as_bits(expr).map(|bits| sign.read(bits, self.width(expr)))
    }

    /// `expr` as a recurrence with an invariant step, in any loop.
    pub fn as_affine(&self, expr: Expr) -> Option<Recurrence> {
        let Node::Recurrence(recurrence) = self.node(expr) else { return None };
        self.is_invariant(recurrence.step, recurrence.of).then_some(recurrence)
    }

    /// Whether `expr`, which describes something in the loop, is the same in all its iterations.
    pub fn is_invariant(&self, expr: Expr, of: Loop) -> bool {
        self.entry(expr).anchor < self.loop_anchor(of)
    }

    /// Whether `expr` is, or has in it, a recurrence of any loop.
    pub fn has_recurrence(&self, expr: Expr) -> bool {
        self.entry(expr).mentions >> LEAF_BITS != 0
    }

    /// The low `width` bits of `number`.
    pub fn constant(&mut self, number: i128, width: u32) -> Expr {
        assert!((1..=64).contains(&width), "an expression has 1 to 64 bits, not {width}");
        let bits = number as u64 & u64::MAX >> (64 - width);
        self.recent_constants.get((bits, width)).unwrap_or_else(|| {
            let constant = self.intern(Node::Constant(bits), width);
            self.recent_constants.insert((bits, width), constant)
        })
    }

    pub(crate) fn as_bits(&self, expr: Expr) -> Option<u64> {
        if let Node::Constant(bits) = self.node(expr) { Some(bits) } else { None }
    }

    pub(crate) fn entry(&self, expr: Expr) -> &Entry {
        &self.entries[expr.0 as usize]
    }

    /// What the shape of `expr` alone says of its value.
    pub(crate) fn bounds(&self, expr: Expr) -> Bounds {
        self.entry(expr).bounds
    }

    pub(crate) fn block_anchor(&self, block: Block) -> u32 {
        self.nest.dominators().position(block).map_or(u32::MAX, |position| position as u32)
    }

    pub(crate) fn loop_anchor(&self, of: Loop) -> u32 {
        self.loop_anchors[of.index()]
    }

    /// The leaf for `value`, which is defined at `anchor`.
    pub(crate) fn leaf(&mut self, value: Value, width: u32, anchor: u32) -> Expr {
        let leaf = self.intern(Node::Value(value), width);
        if std::mem::replace(&mut self.entries[leaf.0 as usize].anchor, anchor) != anchor {
            self.note_change_to(leaf);
        }
        leaf
    }

    pub(crate) fn restrict(&mut self, leaf: Expr, bounds: Bounds) {
        if std::mem::replace(&mut self.entries[leaf.0 as usize].bounds, bounds).zeros
            != bounds.zeros
        {
            self.note_change_to(leaf);
        }
    }

    /// The shape of a sum depends on the anchors and the low zeros of its terms.
    fn note_change_to(&mut self, leaf: Expr) {
        if self.youngest_summand >= Some(leaf) {
            (self.recent_sums, self.youngest_summand) = (Recent::new(), None);
        }
    }

    pub(crate) fn intern(&mut self, node: Node, width: u32) -> Expr {
        let next = Expr(self.entries.len() as u32);
        let expr = *self.interned.entry(node.key(width)).or_insert(next);
        if expr == next {
            self.entries.push(self.describe(node, width));
        }
        expr
    }

    fn describe(&self, node: Node, width: u32) -> Entry {
        let bounds = self.derive_bounds(node, width);
        let mut entry = Entry { node, width, anchor: 0, size: 1, mentions: 0, bounds };
        match node {
            Node::Value(_) => entry.mentions = 1 << (self.entries.len() % LEAF_BITS),
            Node::Recurrence(Recurrence { of, .. }) => {
                entry.anchor = self.loop_anchor(of);
                entry.mentions = loop_mention(of);
            }
            _ => {}
        }
        for operand in node.operands().map(|operand| self.entry(operand)) {
            entry.anchor = entry.anchor.max(operand.anchor);
            entry.size = entry.size.saturating_add(operand.size);
            entry.mentions |= operand.mentions;
        }
        entry
    }

    fn derive_bounds(&self, node: Node, width: u32) -> Bounds {
        let range = |expr: Expr, sign: Sign| self.bounds(expr).get(sign);
        let zeros = |expr: Expr| self.bounds(expr).zeros;
        let divisor = |expr: Expr| {
            let Interval { low, high } = range(expr, Sign::Unsigned);
            Interval::new(low.max(1), high.max(1))
        };
        let extreme = |sign, left, right, pick: fn(i128, i128) -> i128| {
            let (first, second) = (range(left, sign), range(right, sign));
            let picked = Interval::new(pick(first.low, second.low), pick(first.high, second.high));
            self.bounds(left).hull(self.bounds(right)).meet(Bounds::of(picked, width))
        };
        match node {
            Node::Constant(bits) => {
                Bounds::of(Interval::point(bits.into()), width).with_zeros(bits.trailing_zeros())
            }
            Node::Value(_) => Bounds::full(width),
            Node::Sum(left, right) => {
                Bounds::of_each(width, |sign| Some(range(left, sign).plus(range(right, sign))))
                    .with_zeros(zeros(left).min(zeros(right)))
            }
            Node::Product(left, right) => {
                Bounds::of_each(width, |sign| range(left, sign).times(range(right, Sign::Signed)))
                    .with_zeros(zeros(left) + zeros(right))
            }
            Node::Quotient(left, right) => {
                let (left, right) = (range(left, Sign::Unsigned), divisor(right));
                Bounds::of(Interval::new(left.low / right.high, left.high / right.low), width)
            }
            Node::Remainder(left, right) => {
                let high = range(left, Sign::Unsigned).high.min(divisor(right).high - 1);
                Bounds::of(Interval::new(0, high), width)
            }
            Node::Truncate(operand) => {
                Bounds::of_each(width, |sign| Some(range(operand, sign))).with_zeros(zeros(operand))
            }
            Node::Extend(sign, operand) => {
                Bounds::of(range(operand, sign), width).with_zeros(zeros(operand))
            }
            Node::Min(sign, left, right) => extreme(sign, left, right, i128::min),
            Node::Max(sign, left, right) => extreme(sign, left, right, i128::max),
            Node::Recurrence(Recurrence { start, step, .. }) => {
                Bounds::full(width).with_zeros(zeros(start).min(zeros(step)))
            }
        }
    }
}
