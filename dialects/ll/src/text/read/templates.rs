//! Remembers what statements stand for, since nine in ten differ from an earlier one only in
//! their locals and their numbers of metadata.
//!
//! Invariant: what a thread has read before never shows. Filling in a template creates the same
//! values, and the same blocks, each in the order that reading its line by the grammar would.

use std::num::NonZeroU16;

use phiral_sdk::{Field, Ir, Span, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::instructions::Shape;
use super::line::Line;
use super::sketch::{self, Sketch};
use crate::Constant;
use crate::form::{Form, SERIES_LENGTH, Series, is_reference};
use crate::text::slots::Slots;
use crate::text::syntax::{Node, Rule};

const MOST_TEMPLATES: usize = SERIES_LENGTH;
const FEW_TEMPLATES: usize = 32;
/// At least half stay free, so that a search soon ends.
const SLOTS: usize = 2 * MOST_TEMPLATES;

/// Holes go by their index.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Local { hole: u8, ty: Type },
    Constant(Constant),
}

/// Its lists are in place, so that reading it waits for memory once and not for each.
pub(super) struct Template {
    words: SmallVec<[u64; 9]>,
    gaps: u32,
    pub(super) operands: Operands,
    pub(super) fields: SmallVec<[Field; 3]>,
    /// A bit for each hole that names a block.
    pub(super) block_holes: u16,
    /// A bit for each hole that names a node, and one for each field that holds such a reference.
    pub(super) node_holes: u16,
    pub(super) node_fields: u16,
    pub(super) shape: Shape,
    /// Whether its first hole names its result.
    pub(super) is_named: bool,
    pub(super) form: Option<Form>,
}

type Operands = SmallVec<[Operand; 2]>;

/// A part of a hash, and the index of its template plus one.
type Slot = Option<(u16, NonZeroU16)>;

pub(super) struct Templates {
    slots: Slots<Slot, SLOTS>,
    series: Series,
    templates: Vec<Template>,
    /// That of the latest line without a template.
    sketch: Sketch,
    models: FxHashMap<Box<[u8]>, Model>,
}

/// The template of the first line of a sketch, and which of its operands each literal is.
struct Model {
    template: u16,
    operands: SmallVec<[u8; 16]>,
}

/// A statement, as the reader has taken it from the grammar.
pub(super) struct Example<'a> {
    pub(super) root: Node<'a>,
    pub(super) shape: Shape,
    pub(super) is_named: bool,
    pub(super) operands: &'a [Value],
    /// The token of each local that it uses, and the type that it wants unless that is a block.
    pub(super) locals: &'a [(Span, Option<Type>)],
    /// The token of each operand that is a global or an integer, and its position.
    pub(super) literals: &'a [(Span, usize)],
    pub(super) fields: &'a [Field],
}

impl Default for Templates {
    fn default() -> Self {
        let (slots, templates, sketch, models) = Default::default();
        Self { slots, series: Series::fresh(), templates, sketch, models }
    }
}

impl Templates {
    /// The slot that has the part `mark` of a hash, or else a free one. Lines whose hashes agree so
    /// far share it, so no choice of lines makes a search long.
    #[inline(always)]
    fn slot(&self, line: &Line) -> (usize, u16) {
        const MOST_STEPS: usize = 8;
        let (mut index, mark) = (line.hash as usize, (line.hash >> 16) as u16);
        for _ in 0..MOST_STEPS {
            if self.slots.get(index).is_none_or(|(held, _)| held == mark) {
                break;
            }
            index = index.wrapping_add(1);
        }
        (index, mark)
    }

    #[inline(always)]
    pub(super) fn get(&self, line: &Line) -> Option<&Template> {
        let (_, number) = self.slots.get(self.slot(line).0)?;
        let template = self.templates.get(usize::from(number.get() - 1))?;
        let words = &*template.words;
        // `memcmp` would load many words at once, and wait until all that were just stored are there.
        let is_same = || std::iter::zip(words, line.words()).all(|(own, its)| own == its);
        (template.gaps == line.gaps && words.len() == line.words().len() && is_same())
            .then_some(template)
    }

    /// Makes a template of `line`, if it differs from one that was learned only in its literals.
    #[inline(never)]
    pub(super) fn derive(&mut self, text: &[u8], line: &Line) -> Option<&Template> {
        self.sketch.draw(text, line);
        let model = self.models.get(self.sketch.key.as_slice())?;
        let like = &self.templates[usize::from(model.template)];
        let mut operands = Operands::from_slice(&like.operands);
        for (&index, token) in std::iter::zip(&model.operands, &self.sketch.literals) {
            let Operand::Constant(constant) = &mut operands[usize::from(index)] else {
                return None;
            };
            *constant =
                sketch::constant(constant.ty, &text[token.start as usize..token.end as usize])?;
        }
        let (words, fields) =
            (SmallVec::from_slice(line.words()), SmallVec::from_slice(&like.fields));
        Some(self.add(line, Template { words, gaps: line.gaps, operands, fields, ..*like }))
    }

    /// Makes a template of the `line` that [`derive`](Self::derive) has just refused, if its holes
    /// are just what varies in `example`, and gives its form.
    #[inline(never)]
    pub(super) fn learn(&mut self, ir: &Ir, line: &Line, example: &Example<'_>) -> Option<Form> {
        let varies = |node: &Node<'_>| matches!(node.rule(), Rule::local | Rule::metadata_id);
        let tokens = example.root.descendants().filter(varies).map(Node::span);
        tokens.eq(line.holes().iter().map(|hole| hole.span)).then_some(())?;
        let mut operands = Operands::new();
        let [block_holes, node_holes, node_fields] = explain(ir, line, example, &mut operands)?;
        let template = Template {
            words: SmallVec::from_slice(line.words()),
            gaps: line.gaps,
            operands,
            fields: SmallVec::from_slice(example.fields),
            block_holes,
            node_holes,
            node_fields,
            shape: example.shape,
            is_named: example.is_named,
            form: None,
        };
        let form = self.add(line, template).form;
        self.make_model(example);
        form
    }

    /// Keeps the `template` of `line`, with a new form.
    #[inline(always)]
    fn add(&mut self, line: &Line, template: Template) -> &Template {
        if self.templates.len() == MOST_TEMPLATES {
            *self = Self::default();
        }
        let count = self.templates.len();
        if count == FEW_TEMPLATES {
            // Room that is never touched takes no memory, while a table that grows is copied.
            self.templates.reserve_exact(MOST_TEMPLATES - FEW_TEMPLATES);
        }
        let (index, mark) = self.slot(line);
        self.slots.set(index, Some((mark, NonZeroU16::MIN.saturating_add(count as u16))));
        self.templates.push(Template { form: self.series.get(count), ..template });
        &self.templates[count]
    }

    /// Makes the latest template the model of its sketch, if each literal is an operand.
    fn make_model(&mut self, example: &Example<'_>) {
        let position = |token: &Span| {
            let (_, position) = example.literals.iter().find(|(span, _)| span == token)?;
            u8::try_from(*position).ok()
        };
        if !self.sketch.literals.is_empty()
            && let Some(operands) = self.sketch.literals.iter().map(position).collect()
        {
            let model = Model { template: self.templates.len() as u16 - 1, operands };
            self.models.insert(self.sketch.key.as_slice().into(), model);
        }
    }
}

/// Adds the operands of `example`, and returns the bits of its template. None if a hole has gone into
/// something else, such as a `blockaddress` or a node that is written in place.
fn explain(
    ir: &Ir,
    line: &Line,
    example: &Example<'_>,
    operands: &mut Operands,
) -> Option<[u16; 3]> {
    let holes = || (0_u8..).zip(line.holes()).skip(example.is_named.into());
    let hole_at = |token: Span| Some(holes().find(|(_, hole)| hole.span == token)?.0);
    let mut values = example.locals.iter().filter_map(|&(token, ty)| Some((token, ty?)));
    for &value in example.operands {
        operands.push(match Constant::of(ir, value) {
            Some(constant) => Operand::Constant(constant),
            None => values
                .next()
                .and_then(|(at, ty)| Some(Operand::Local { hole: hole_at(at)?, ty }))?,
        });
    }
    let [mut block_holes, mut node_holes, mut node_fields] = [0_u16; 3];
    for &(token, _) in example.locals.iter().filter(|(_, ty)| ty.is_none()) {
        // Bits are read from the lowest up, which must be the order of the blocks.
        block_holes |= Some(1 << hole_at(token)?).filter(|&bit| bit > block_holes)?;
    }
    let mut others = holes().filter(|(_, hole)| example.locals.iter().all(|it| it.0 != hole.span));
    for (index, field) in (0..).zip(example.fields).filter(|(_, it)| is_reference(it.value)) {
        let number = field.value.as_symbol()?.number();
        node_holes |= 1 << others.next().filter(|(_, hole)| hole.number == number)?.0;
        node_fields |= 1_u16.checked_shl(index)?;
    }
    others.next().is_none().then_some([block_holes, node_holes, node_fields])
}
