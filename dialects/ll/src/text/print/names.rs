//! What each value and block of a function is called in the text.
//!
//! Those without a name are numbered in order. Of two with one name, a block keeps it before a
//! value and the older before the newer, so the names that the source gave stay. The other gets a
//! number after its name.

use std::collections::hash_map::Entry;
use std::num::NonZeroU32;
use std::rc::Rc;

use phiral_sdk::digits::push_decimal;
use phiral_sdk::{Block, HandleMap, Ir, Label, Region, Symbol, Type, Value, memo};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::layouts::Mention;
use super::spellings::push_prefix;
use crate::Constant;
use crate::addressed::{Latest, remembered};
use crate::text::escape::push_name;

/// The buffers of a larger function are not kept.
const MOST_BYTES_KEPT: usize = 1 << 16;

/// The text of each value and block that has been named: `%x`, or a constant without its type.
#[derive(Default)]
pub(super) struct Names {
    text: Vec<u8>,
    values: HandleMap<Value, Extent>,
    blocks: HandleMap<Block, Extent>,
}

/// A range of the text.
#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    length: NonZeroU32,
}

impl Extent {
    /// Of what `text` holds from `start` on.
    #[inline(always)]
    fn of_tail(text: &[u8], start: usize) -> Option<Self> {
        let end = u32::try_from(text.len()).ok()?;
        Some(Self { start: start as u32, length: NonZeroU32::new(end - start as u32)? })
    }
}

impl Names {
    pub(super) fn clear(&mut self) {
        if self.text.len() > MOST_BYTES_KEPT {
            *self = Self::default();
        }
        self.text.clear();
        self.values.clear();
        self.blocks.clear();
    }

    /// Appends `extent` without its first `skipped` bytes.
    #[inline(always)]
    fn copy(&self, out: &mut Vec<u8>, Extent { start, length }: Extent, skipped: usize) {
        push_prefix(out, &self.text[start as usize + skipped..], length.get() as usize - skipped);
    }
}

/// The text of each block's name, by the text of the name that it had in the source.
type FinalLabels = FxHashMap<Vec<u8>, (Block, Vec<u8>)>;

/// Ordered by who keeps a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Local {
    Block(Block),
    Value(Value),
}

/// Who has which name so far.
#[derive(Default)]
struct Claims<'ir> {
    holders: FxHashMap<&'ir [u8], Local>,
    losers: Vec<(Local, &'ir [u8])>,
    next_number: u32,
}

impl<'ir> Claims<'ir> {
    /// The name of `local`, unless it loses that to another.
    #[inline(always)]
    fn claim(&mut self, local: Local, wish: Label<'ir>) -> Label<'ir> {
        if let Label::Text(text) = wish {
            self.claim_text(local, text);
            return wish;
        }
        self.next_number += 1;
        Label::Number(self.next_number - 1)
    }

    fn claim_text(&mut self, local: Local, text: &'ir [u8]) {
        match self.holders.entry(text) {
            Entry::Vacant(free) => drop(free.insert(local)),
            Entry::Occupied(held) if *held.get() < local => self.losers.push((local, text)),
            Entry::Occupied(mut held) => self.losers.push((held.insert(local), text)),
        }
    }
}

/// Calls `give` with the name of each local of `body`. A later call overrides an earlier one.
fn assign(ir: &Ir, body: Region, mut give: impl FnMut(Local, Label<'_>)) {
    let mut claims = Claims::default();
    for block in ir.blocks(body) {
        for &value in ir.arguments(block) {
            give(Local::Value(value), claims.claim(Local::Value(value), ir.label(value)));
        }
        give(Local::Block(block), claims.claim(Local::Block(block), ir.block_label(block)));
        for op in ir.ops(block) {
            for &value in ir.results(op) {
                give(Local::Value(value), claims.claim(Local::Value(value), ir.label(value)));
            }
        }
    }
    let (mut invented, mut suffixes) = (FxHashSet::default(), 1_u64..);
    for (local, wish) in claims.losers {
        let mut candidates =
            suffixes.by_ref().map(|suffix| [wish, suffix.to_string().as_bytes()].concat());
        let is_free =
            |name: &Vec<u8>| !claims.holders.contains_key(&name[..]) && !invented.contains(name);
        if let Some(name) = candidates.find(is_free) {
            give(local, Label::Text(&name));
            invented.insert(name);
        }
    }
}

#[inline(always)]
pub(super) fn push_label(out: &mut Vec<u8>, label: Label<'_>) {
    match label {
        Label::Number(number) => push_decimal(out, number.into()),
        Label::Text(text) => push_name(out, text),
        Label::None => push_name(out, b""),
    }
}

fn spelled(label: Label<'_>) -> Vec<u8> {
    let mut text = Vec::new();
    push_label(&mut text, label);
    text
}

fn final_labels(ir: &Ir, function: Symbol) -> Option<Rc<FinalLabels>> {
    memo!(LABELS: Symbol => Latest<FinalLabels>);
    let definition = ir.final_definition(function)?;
    let body = *definition.regions(definition.op()).first()?;
    Some(remembered(ir, (function, &definition), LABELS, || labels_in(&definition, body)))
}

fn labels_in(definition: &Ir, body: Region) -> FinalLabels {
    let mut labels = FinalLabels::default();
    assign(definition, body, |local, name| {
        if let Local::Block(block) = local {
            let named = (block, spelled(name));
            let oldest =
                labels.entry(spelled(definition.block_label(block))).or_insert(named.clone());
            if block <= oldest.0 {
                *oldest = named;
            }
        }
    });
    labels
}

impl Printer<'_> {
    /// Names the values and blocks of `body`.
    #[inline(never)]
    pub(super) fn name_locals(&mut self, body: Region) {
        let Names { text, values, blocks } = &mut self.spellings.names;
        assign(
            self.ir,
            body,
            #[inline(always)]
            |local, name| {
                let start = text.len();
                text.push(b'%');
                push_label(text, name);
                let extent = Extent::of_tail(text, start);
                match local {
                    Local::Value(value) => *values.slot(value) = extent,
                    Local::Block(block) => *blocks.slot(block) = extent,
                }
            },
        );
        // The last names can then be copied as quickly as the others.
        text.extend_from_slice(&[0; 32]);
    }

    /// `%x`, for a value that is no constant.
    #[inline(always)]
    pub(super) fn local(&mut self, value: Value) {
        match self.spellings.names.values.get(value) {
            Some(&extent) => self.spellings.names.copy(&mut self.out, extent, 0),
            None => self.is_odd = true,
        }
    }

    /// `%x`, or a constant.
    pub(super) fn value(&mut self, value: Value) {
        let start = self.out.len();
        match self.spellings.names.values.get(value) {
            Some(&extent) => self.spellings.names.copy(&mut self.out, extent, 0),
            None => self.unnamed_value(value),
        }
        if self.mentions.is_some() && self.ir.as_constant(value).is_none() {
            self.mention(start, Mention::Local(value));
        }
    }

    #[inline(never)]
    fn unnamed_value(&mut self, value: Value) {
        let Some(constant) = Constant::of(self.ir, value) else {
            return self.by_label(self.ir.label(value), 0);
        };
        // All ops of a form have the same constants.
        let (start, mentions) = (self.out.len(), self.mentions.take());
        self.constant(constant);
        self.mentions = mentions;
        let Names { text, values, .. } = &mut self.spellings.names;
        let kept = text.len();
        text.extend_from_slice(&self.out[start..]);
        *values.slot(value) = Extent::of_tail(text, kept);
    }

    /// `i32 %x`.
    pub(super) fn typed(&mut self, value: Value) {
        self.type_of(value);
        self.text(" ");
        self.value(value);
    }

    /// `i32`.
    #[inline]
    pub(super) fn type_of(&mut self, value: Value) {
        self.ty(self.ir.type_of(value));
    }

    /// `%x` without its first `skipped` bytes.
    #[inline(always)]
    fn block_from(&mut self, block: Block, skipped: usize) {
        match self.spellings.names.blocks.get(block) {
            Some(&extent) => self.spellings.names.copy(&mut self.out, extent, skipped),
            None => self.by_label(self.ir.block_label(block), skipped),
        }
    }

    /// The same for what has not been named, which is odd unless labels are kept.
    #[inline(never)]
    fn by_label(&mut self, label: Label<'_>, skipped: usize) {
        if self.copied_source.is_none() {
            return self.is_odd = true;
        }
        if skipped == 0 {
            self.text("%");
        }
        push_label(&mut self.out, label);
    }

    /// `label %x`.
    pub(super) fn target(&mut self, block: Block) {
        self.text("label ");
        self.block(block);
    }

    /// `%x`.
    #[inline]
    pub(super) fn block(&mut self, block: Block) {
        let start = self.out.len();
        self.block_from(block, 0);
        self.mention(start, Mention::Block(block));
    }

    /// `x:`.
    #[inline]
    pub(super) fn label(&mut self, block: Block) {
        self.block_from(block, "%".len());
        self.text(":");
    }

    /// The address of the block that the source called `label`, whatever has become of it.
    pub(super) fn block_address(&mut self, ty: Type, function: Symbol, label: Label<'_>) {
        let name = match final_labels(self.ir, function) {
            Some(labels) => labels.get(&spelled(label)).map(|(_, name)| name.clone()),
            None => Some(spelled(label)),
        };
        if let Some(name) = name {
            self.text("blockaddress(");
            self.symbol(function);
            self.text(", %");
            self.out.extend(name);
        } else {
            self.text("inttoptr (i32 1 to ");
            self.ty(ty);
        }
        self.text(")");
    }
}
