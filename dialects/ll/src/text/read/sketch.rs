//! [`Sketch`]: a line without its literals, so that one template can be made from another.
//!
//! Most lines that have no template differ from an earlier one only in a callee or an integer. What
//! is a literal here is a guess, which [`templates`](super::templates) holds against the grammar.

use std::ops::Range;

use phiral_sdk::{Span, Symbol, Type};
use wide::u8x16;

use super::line::Line;
use crate::text::syntax::{is_name_byte, unsigned};
use crate::{Constant, symbols};

/// Any number of so many fits an `i64`.
const MOST_DIGITS: usize = 18;

#[derive(Default)]
pub(super) struct Sketch {
    /// Each run of text between two cuts, then its length and what kind of token was cut.
    pub(super) key: Vec<u8>,
    /// Each is `@name` or a decimal integer.
    pub(super) literals: Vec<Span>,
}

impl Sketch {
    /// Becomes the sketch of `line`, which is in `text`.
    pub(super) fn draw(&mut self, text: &[u8], line: &Line) {
        self.key.clear();
        self.literals.clear();
        let end = Span { start: line.span.end, ..line.span };
        let mut at = line.span.start as usize;
        for hole in line.holes().iter().map(|hole| hole.span).chain([end]) {
            while let Some(literal) = next_literal(text, at..hole.start as usize) {
                let kind = if text[literal.start as usize] == b'@' { b'@' } else { b'0' };
                self.add(&text[at..literal.start as usize], kind);
                self.literals.push(literal);
                at = literal.end as usize;
            }
            self.add(&text[at..hole.start as usize], text[hole.start as usize]);
            at = hole.end as usize;
        }
    }

    /// No [`Line`] is longer than a byte can count.
    fn add(&mut self, run: &[u8], kind: u8) {
        self.key.extend_from_slice(run);
        self.key.extend_from_slice(&[run.len() as u8, kind]);
    }
}

/// The first literal in `run` that follows a space. One at the very end of `text` may be missed.
fn next_literal(text: &[u8], mut run: Range<usize>) -> Option<Span> {
    loop {
        let starts = run.clone().step_by(16).find_map(|at| {
            let bytes = |at: usize| text.get(at..)?.first_chunk().copied().map(u8x16::from_array);
            let (before, own, all) = (bytes(at)?, bytes(at + 1)?, u8x16::splat);
            let is_digit = own.max(all(b'0')).min(all(b'9')).simd_eq(own);
            let may_begin = is_digit | own.simd_eq(all(b'-')) | own.simd_eq(all(b'@'));
            let found = (before.simd_eq(all(b' ')) & may_begin).to_bitmask();
            (found != 0).then(|| at + 1 + found.trailing_zeros() as usize)
        });
        run.start = starts.filter(|&at| at < run.end)?;
        let length = match &text[run.clone()] {
            [b'@', name @ ..] => name_length(name).map(|length| length + 1),
            [b'-', digits @ ..] => integer_length(digits).map(|length| length + 1),
            digits => integer_length(digits).filter(|_| !text[..run.start].ends_with(b"align ")),
        };
        if let Some(length) = length {
            return Some((run.start..run.start + length).into());
        }
    }
}

/// The name of an intrinsic may decide how its call is read.
fn name_length(text: &[u8]) -> Option<usize> {
    let length = text.iter().take_while(|&&byte| is_name_byte(byte)).count();
    (length > 0 && !text[0].is_ascii_digit() && !text.starts_with(b"llvm.")).then_some(length)
}

fn integer_length(text: &[u8]) -> Option<usize> {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_float = matches!(text.get(length), Some(b'.' | b'x'));
    ((1..=MOST_DIGITS).contains(&length) && !is_float).then_some(length)
}

/// The value of one of a sketch's literals, where one of its kind has been read as a `ty`.
pub(super) fn constant(ty: Type, literal: &[u8]) -> Option<Constant> {
    Some(match literal {
        [b'@', name @ ..] => Constant::global(ty, Symbol::named(symbols::global_space(), name)),
        [b'-', digits @ ..] => Constant::int(ty, -(unsigned(digits)? as i64)),
        digits => Constant::int(ty, unsigned(digits)? as i64),
    })
}
