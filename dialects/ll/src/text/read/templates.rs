//! Remembers what statements stand for, since nine in ten differ from an earlier one only in
//! their locals and their numbers of metadata.
//!
//! Invariant: what a thread has read before never shows. Filling in a template creates the same
//! values, and the same blocks, each in the order that reading its line by the grammar would.

use std::ops::Range;

use phiral_sdk::{Field, Ir, Name, Span, Type, Value};

use super::instructions::Shape;
use super::line::Line;
use crate::text::syntax::{Node, Rule};
use crate::{Constant, symbols};

const SLOT_BITS: u32 = 13;
const SLOTS: usize = 1 << SLOT_BITS;
const MOST_TEMPLATES: usize = 1 << 12;

/// One thing to do for a line. Holes go by their index.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Local {
        hole: u8,
        ty: Type,
    },
    Constant(Constant),
    Block {
        hole: u8,
    },
    Field(Field),
    /// A field that holds a reference to metadata.
    Reference {
        hole: u8,
        name: Name,
    },
}

pub(super) struct Template {
    words: Range<u32>,
    gaps: u32,
    steps: Range<u32>,
    pub(super) shape: Shape,
    /// Whether its first hole names its result.
    pub(super) is_named: bool,
}

/// A hash that has been seen, and the index of its template plus one, or 0. As plain numbers, the
/// slots that a small file never uses are never written.
type Slot = [u16; 2];

pub(super) struct Templates {
    slots: Vec<Slot>,
    templates: Vec<Template>,
    words: Vec<u64>,
    steps: Vec<Step>,
}

pub(super) enum Lookup<'a> {
    Known(&'a Template, &'a [Step]),
    /// It has come before, so it is worth a template.
    Repeated,
    New,
}

/// A statement, as the reader has taken it from the grammar.
pub(super) struct Example<'a> {
    pub(super) root: Node<'a>,
    pub(super) shape: Shape,
    pub(super) is_named: bool,
    pub(super) operands: &'a [Value],
    /// The token of each local that it uses, and the type that it wants unless that is a block.
    pub(super) locals: &'a [(Span, Option<Type>)],
    pub(super) fields: &'a [Field],
}

impl Default for Templates {
    fn default() -> Self {
        let (templates, words, steps) = Default::default();
        Self { slots: vec![[0; 2]; SLOTS], templates, words, steps }
    }
}

impl Templates {
    #[inline(always)]
    pub(super) fn look_up(&mut self, line: &Line) -> Lookup<'_> {
        let (index, hash) = slot_of(line);
        let [seen, template] = self.slots[index];
        if seen != hash {
            self.slots[index] = [hash, 0];
            return Lookup::New;
        }
        match self.templates.get(usize::from(template).wrapping_sub(1)) {
            Some(found)
                if found.gaps == line.gaps
                    && part(&self.words, &found.words).iter().eq(line.words()) =>
            {
                Lookup::Known(found, part(&self.steps, &found.steps))
            }
            _ => Lookup::Repeated,
        }
    }

    /// Makes a template of `line`, if its holes are just what varies in `example`.
    #[inline(never)]
    pub(super) fn learn(&mut self, ir: &Ir, line: &Line, example: &Example<'_>) {
        let varies = |node: &Node<'_>| matches!(node.rule(), Rule::local | Rule::metadata_id);
        let tokens = example.root.descendants().filter(varies).map(Node::span);
        if !tokens.eq(line.holes().iter().map(|hole| hole.span)) {
            return;
        }
        if self.templates.len() == MOST_TEMPLATES {
            *self = Self::default();
        }
        let (first_word, first_step) = (self.words.len() as u32, self.steps.len() as u32);
        if explain(ir, line, example, &mut self.steps).is_none() {
            return self.steps.truncate(first_step as usize);
        }
        self.words.extend_from_slice(line.words());
        let (index, hash) = slot_of(line);
        self.slots[index] = [hash, self.templates.len() as u16 + 1];
        self.templates.push(Template {
            words: first_word..self.words.len() as u32,
            gaps: line.gaps,
            steps: first_step..self.steps.len() as u32,
            shape: example.shape,
            is_named: example.is_named,
        });
    }
}

#[inline(always)]
fn slot_of(line: &Line) -> (usize, u16) {
    (line.hash as usize % SLOTS, (line.hash >> SLOT_BITS) as u16)
}

#[inline(always)]
fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

/// Adds the steps that make `example`. None if a hole has gone into something else, such as a
/// `blockaddress` or a node that is written in place.
fn explain(ir: &Ir, line: &Line, example: &Example<'_>, steps: &mut Vec<Step>) -> Option<()> {
    let holes = || (0..).zip(line.holes()).skip(example.is_named.into());
    let hole_at = |token: Span| Some(holes().find(|(_, hole)| hole.span == token)?.0);
    let mut values = example.locals.iter().filter_map(|&(token, ty)| Some((token, ty?)));
    for &value in example.operands {
        steps.push(match Constant::of(ir, value) {
            Some(constant) => Step::Constant(constant),
            None => {
                values.next().and_then(|(at, ty)| Some(Step::Local { hole: hole_at(at)?, ty }))?
            }
        });
    }
    for &(token, _) in example.locals.iter().filter(|(_, ty)| ty.is_none()) {
        steps.push(Step::Block { hole: hole_at(token)? });
    }
    let mut others = holes().filter(|(_, hole)| example.locals.iter().all(|it| it.0 != hole.span));
    for &field in example.fields {
        let symbol = field.value.as_symbol();
        steps.push(match symbol.filter(|symbol| symbol.space() == symbols::metadata_space()) {
            Some(symbol) => {
                let (hole, _) = others.next().filter(|(_, hole)| hole.number == symbol.number())?;
                Step::Reference { hole, name: field.name }
            }
            None => Step::Field(field),
        });
    }
    others.next().is_none().then_some(())
}
