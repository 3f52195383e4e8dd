//! Prints an op by the text of an earlier one of its [form](crate::form).
//!
//! Invariant: a layout is what the printer wrote for one op, cut wherever it named a local, a block
//! or a node. So whether an op has a form never shows.

use std::cell::Cell;
use std::ops::Range;

use phiral_sdk::{Attr, Block, Ir, Op, Value};

use super::Printer;
use super::copying::Indents;
use super::spellings::push_prefix;
use crate::form::{ByForm, Form};

const MOST_BYTES: usize = 1 << 20;

thread_local!(static SPARE: Cell<Option<Box<Layouts>>> = const { Cell::new(None) });

/// What the printer has named in the text of an op.
#[derive(Clone, Copy)]
pub(super) enum Mention {
    Local(Value),
    Block(Block),
    Node(Attr),
}

/// Each with its place in the output.
pub(super) type Mentions = Vec<(Range<usize>, Mention)>;

/// Which part of an op is named after a piece of text.
#[derive(Clone, Copy)]
enum Hole {
    Result,
    Operand(u8),
    Block(u8),
    Attribute(u8),
    /// The text ends here.
    End,
}

#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    length: u16,
    hole: Hole,
}

#[derive(Default)]
pub(super) struct Layouts {
    first_pieces: ByForm<u32>,
    pieces: Vec<Piece>,
    text: Vec<u8>,
    /// Those of the op that is being cut.
    mentions: Mentions,
    pub(super) indents: Indents,
}

impl Layouts {
    /// Runs `work` with this thread's layouts.
    pub(super) fn with(work: impl FnOnce(&mut Self)) {
        let mut layouts = SPARE.take().unwrap_or_default();
        work(&mut layouts);
        SPARE.set(Some(layouts));
    }

    /// Adds the pieces of `op`, whose text is `out` from `start` on.
    fn cut(&mut self, ir: &Ir, op: Op, out: &[u8], start: usize) -> Option<()> {
        let holes =
            self.mentions.drain(..).map(|(place, mention)| (place, hole_of(ir, op, mention)));
        let mut at = start;
        for (place, hole) in holes.chain([(out.len()..out.len(), Some(Hole::End))]) {
            let text = &out[std::mem::replace(&mut at, place.end)..place.start];
            let (start, length) = (self.text.len() as u32, text.len().try_into().ok()?);
            self.pieces.push(Piece { start, length, hole: hole? });
            self.text.extend_from_slice(text);
        }
        Some(())
    }
}

/// None if `op` has that in several places, which other ops of its form may not.
fn hole_of(ir: &Ir, op: Op, mention: Mention) -> Option<Hole> {
    fn only<T: PartialEq>(all: impl Iterator<Item = T>, wanted: T) -> Option<usize> {
        let mut found = all.enumerate().filter(|(_, it)| *it == wanted).map(|(index, _)| index);
        found.next().filter(|_| found.next().is_none())
    }
    Some(match mention {
        Mention::Local(value) => {
            let (operands, result) = (ir.operands(op), ir.results(op).first());
            match only(operands.iter().chain(result), &value)? {
                index if index == operands.len() => Hole::Result,
                index => Hole::Operand(index.try_into().ok()?),
            }
        }
        Mention::Block(block) => {
            Hole::Block(only(ir.block_refs(op).iter(), &block)?.try_into().ok()?)
        }
        Mention::Node(node) => {
            Hole::Attribute(only(ir.attrs(op).iter().map(|it| it.value), node)?.try_into().ok()?)
        }
    })
}

impl Printer<'_> {
    /// Notes that the output from `start` on names `mention`, while a layout is being learned.
    #[inline(always)]
    pub(super) fn mention(&mut self, start: usize, mention: Mention) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push((start..self.out.len(), mention));
        }
    }

    #[inline(always)]
    pub(super) fn by_form(&mut self, layouts: &mut Layouts, op: Op, form: Form) {
        match layouts.first_pieces.get(form) {
            Some(&first) => self.fill_in(layouts, op, first),
            None => self.learn_layout(layouts, op, form),
        }
        self.report_oddity(op);
    }

    #[inline(always)]
    fn fill_in(&mut self, layouts: &Layouts, op: Op, first: u32) {
        let ir = self.ir;
        let operands = ir.operands(op);
        for &Piece { start, length, hole } in &layouts.pieces[first as usize..] {
            push_prefix(&mut self.out, &layouts.text[start as usize..], length.into());
            match hole {
                Hole::Result => self.local(ir.result(op)),
                Hole::Operand(index) => self.local(operands[usize::from(index)]),
                Hole::Block(index) => self.block(ir.block_refs(op)[usize::from(index)]),
                Hole::Attribute(index) => self.metadata(ir.attrs(op)[usize::from(index)].value),
                Hole::End => return,
            }
        }
    }

    #[inline(never)]
    fn learn_layout(&mut self, layouts: &mut Layouts, op: Op, form: Form) {
        let start = self.out.len();
        self.mentions = Some(std::mem::take(&mut layouts.mentions));
        self.statement(op);
        let Some(mentions) = self.mentions.take().filter(|_| !self.is_odd) else { return };
        if layouts.text.len() > MOST_BYTES {
            *layouts = Layouts::default();
        }
        let (pieces, bytes) = (layouts.pieces.len(), layouts.text.len());
        layouts.mentions = mentions;
        if layouts.cut(self.ir, op, &self.out, start).is_some() {
            return layouts.first_pieces.insert(form, pieces as u32);
        }
        layouts.pieces.truncate(pieces);
        layouts.text.truncate(bytes);
    }
}
