//! [`Scope`]: the value and block names of one function, while a parser reads it.

use std::borrow::Cow;
use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::{Block, Ir, Label, Region, Span, Subject, Type, Value};

/// Numbers this far past the count of names seen go to a hash map, so `%4000000000` is cheap.
const DENSE_SLACK: usize = 4096;
const DENSE_STEP: usize = 64;
/// The tables of a function with more numbers are not kept.
const MOST_NUMBERS_KEPT: usize = 1 << 14;

type Dense<T> = Vec<Option<Binding<T>>>;

thread_local! {
    /// Empty tables, whose memory the last function has left in the processor's cache.
    static SPARE: Cell<(Dense<Value>, Dense<Block>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

#[derive(Clone, Copy)]
struct Binding<T> {
    item: T,
    defined: bool,
    first_mention: Span,
}

struct Bindings<'text, T> {
    dense: Dense<T>,
    sparse: FxHashMap<u32, Option<Binding<T>>>,
    named: FxHashMap<Cow<'text, [u8]>, Option<Binding<T>>>,
    lookups: usize,
}

impl<'text, T: Copy> Bindings<'text, T> {
    fn new(dense: Dense<T>) -> Self {
        Self { dense, sparse: FxHashMap::default(), named: FxHashMap::default(), lookups: 0 }
    }

    fn into_spare(mut self) -> Dense<T> {
        self.dense.clear();
        self.dense.shrink_to(MOST_NUMBERS_KEPT);
        self.dense
    }

    #[inline(always)]
    fn slot(&mut self, key: &LocalName<'text>) -> &mut Option<Binding<T>> {
        self.lookups += 1;
        match *key {
            LocalName::Number(number)
                if (number as usize) < self.dense.len() && self.sparse.is_empty() =>
            {
                &mut self.dense[number as usize]
            }
            _ => self.rarer_slot(key),
        }
    }

    fn rarer_slot(&mut self, key: &LocalName<'text>) -> &mut Option<Binding<T>> {
        match *key {
            LocalName::Text(ref text) => self.named.entry(text.clone()).or_default(),
            LocalName::Number(number) => {
                let index = number as usize;
                let is_far = index >= self.dense.len() && index > self.lookups * 4 + DENSE_SLACK;
                if is_far || !self.sparse.is_empty() && self.sparse.contains_key(&number) {
                    return self.sparse.entry(number).or_default();
                }
                if index >= self.dense.len() {
                    self.dense.resize(index + DENSE_STEP, None);
                }
                &mut self.dense[index]
            }
        }
    }

    /// The names that are not defined, of which there are `count`.
    fn missing(&self, count: usize) -> Vec<(Span, String)> {
        if count == 0 {
            return Vec::new();
        }
        let dense = self.dense.iter().zip(0..).map(|(slot, n)| (slot, Label::Number(n)));
        let sparse = self.sparse.iter().map(|(&n, slot)| (slot, Label::Number(n)));
        let named = self.named.iter().map(|(text, slot)| (slot, Label::Text(text)));
        let missing = |(slot, label): (&Option<Binding<T>>, Label<'_>)| {
            slot.filter(|found| !found.defined)
                .map(|found| (found.first_mention, label.to_string()))
        };
        dense.chain(sparse).chain(named).filter_map(missing).collect()
    }
}

/// The name of a value or block in the source, without its sigil.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum LocalName<'text> {
    /// `%12`.
    Number(u32),
    /// `%sum`, with any escapes resolved.
    Text(Cow<'text, [u8]>),
}

impl LocalName<'_> {
    /// The label that the named thing gets.
    #[inline]
    pub fn label(&self) -> Label<'_> {
        match self {
            Self::Number(number) => Label::Number(*number),
            Self::Text(text) => Label::Text(text),
        }
    }
}

/// Resolves names, forward references included. It labels what it defines, records mentions for
/// editors, and reports names that are undefined, defined twice or used at the wrong type.
pub struct Scope<'text> {
    values: Bindings<'text, Value>,
    blocks: Bindings<'text, Block>,
    undefined_values: usize,
    undefined_blocks: usize,
    block_sigil: &'static str,
    wants_mentions: bool,
}

impl<'text> Scope<'text> {
    /// An empty scope. Messages put `block_sigil` before the name of a block.
    pub fn new(ir: &Ir, block_sigil: &'static str) -> Self {
        let (values, blocks) = SPARE.take();
        Self {
            values: Bindings::new(values),
            blocks: Bindings::new(blocks),
            undefined_values: 0,
            undefined_blocks: 0,
            block_sigil,
            wants_mentions: ir.wants_mentions(),
        }
    }

    #[inline]
    fn mention(&self, ir: &Ir, subject: Subject, span: Span, defines: bool) {
        if self.wants_mentions {
            ir.mention(subject, span, defines);
        }
    }

    /// The value called `name`, which the text at `span` uses as a `ty`.
    #[inline(always)]
    pub fn value(&mut self, ir: &mut Ir, name: &LocalName<'text>, ty: Type, span: Span) -> Value {
        let value = match self.values.slot(name) {
            Some(Binding { item, .. }) => *item,
            None => self.refer_forward(ir, name, ty, span),
        };
        if ir.type_of(value) != ty {
            report_type_clash(ir, name, span, ir.type_of(value), ty);
        }
        self.mention(ir, Subject::Value(value), span, false);
        value
    }

    #[inline(never)]
    fn refer_forward(&mut self, ir: &mut Ir, name: &LocalName<'text>, ty: Type, at: Span) -> Value {
        let item = ir.placeholder(ty);
        if let LocalName::Text(text) = name {
            ir.set_label(item, Label::Text(text));
        }
        *self.values.slot(name) = Some(Binding { item, defined: false, first_mention: at });
        self.undefined_values += 1;
        item
    }

    /// Gives `value` the name that the text at `span` defines.
    #[inline(always)]
    pub fn define_value(&mut self, ir: &mut Ir, name: &LocalName<'text>, value: Value, span: Span) {
        let slot = self.values.slot(name);
        if let Some(earlier) = slot.filter(|earlier| earlier.defined) {
            return report_repeat(ir, name, span, earlier.first_mention);
        }
        if let Some(forward) =
            slot.replace(Binding { item: value, defined: true, first_mention: span })
        {
            self.undefined_values -= 1;
            resolve_forward(ir, name, forward, value);
        }
        ir.set_label(value, name.label());
        self.mention(ir, Subject::Value(value), span, true);
    }

    /// The block called `name`, which the text at `span` refers to.
    #[inline]
    pub fn block(&mut self, ir: &mut Ir, name: &LocalName<'text>, span: Span) -> Block {
        let block = self.block_binding(ir, name, span).item;
        self.mention(ir, Subject::Block(block), span, false);
        block
    }

    /// Starts the block called `name` at the end of `region`.
    #[inline]
    pub fn define_block(
        &mut self,
        ir: &mut Ir,
        name: &LocalName<'text>,
        region: Region,
        span: Span,
    ) -> Block {
        let binding = self.block_binding(ir, name, span);
        let (block, earlier) = (binding.item, binding.first_mention);
        if std::mem::replace(&mut binding.defined, true) {
            let (sigil, label) = (self.block_sigil, name.label());
            ir.error_at(span, format_args!("the block `{sigil}{label}` is defined twice"));
            ir.attach_note_at(earlier, "first defined here");
            return ir.append_block(region);
        }
        binding.first_mention = span;
        self.undefined_blocks -= 1;
        ir.move_block(block, region, None);
        ir.set_block_label(block, name.label());
        self.mention(ir, Subject::Block(block), span, true);
        block
    }

    #[inline]
    fn block_binding(
        &mut self,
        ir: &mut Ir,
        name: &LocalName<'text>,
        span: Span,
    ) -> &mut Binding<Block> {
        self.blocks.slot(name).get_or_insert_with(|| {
            self.undefined_blocks += 1;
            Binding { item: ir.create_block(), defined: false, first_mention: span }
        })
    }

    /// For a language whose blocks and values share their names: reports those that are both.
    pub fn refuse_shared_names(&self, ir: &Ir) {
        for (text, block) in &self.blocks.named {
            if let (Some(block), Some(Some(value))) = (block, self.values.named.get(text))
                && block.defined
                && value.defined
            {
                let places = [block.first_mention, value.first_mention];
                let later = places[usize::from(places[0].start < places[1].start)];
                let name = Label::Text(text);
                ir.error_at(later, format_args!("`%{name}` names both a block and a value"));
            }
        }
    }

    /// Reports the names that were used and never defined.
    pub fn finish(self, ir: &Ir) {
        let is_fragment = self.undefined_values > 0 && ir.setting("fragment").is_some();
        for (span, name) in self.values.missing(if is_fragment { 0 } else { self.undefined_values })
        {
            ir.error_at(span, format_args!("`%{name}` is not defined"));
        }
        for (span, name) in self.blocks.missing(self.undefined_blocks) {
            ir.error_at(
                span,
                format_args!("the block `{}{name}` is not defined", self.block_sigil),
            );
        }
        SPARE.set((self.values.into_spare(), self.blocks.into_spare()));
    }
}

#[inline(never)]
fn resolve_forward(ir: &mut Ir, name: &LocalName<'_>, forward: Binding<Value>, value: Value) {
    let (actual, wanted) = (ir.type_of(value), ir.type_of(forward.item));
    if actual != wanted {
        report_type_clash(ir, name, forward.first_mention, actual, wanted);
    }
    ir.replace_uses(forward.item, value);
}

#[cold]
fn report_repeat(ir: &Ir, name: &LocalName<'_>, span: Span, earlier: Span) {
    ir.error_at(span, format_args!("`%{}` is defined twice", name.label()));
    ir.attach_note_at(earlier, "first defined here");
}

#[cold]
fn report_type_clash(ir: &Ir, name: &LocalName<'_>, span: Span, actual: Type, wanted: Type) {
    let (name, actual, wanted) = (name.label(), ir.describe_type(actual), ir.describe_type(wanted));
    ir.error_at(span, format_args!("`%{name}` has type `{actual}`, but is used as `{wanted}`"));
}
