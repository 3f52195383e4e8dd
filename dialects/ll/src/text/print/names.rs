//! What each value and block of a function is called in the text.
//!
//! Those without a name are numbered in order. Of two with one name, a block keeps it before a
//! value and the older before the newer, so the names that the source gave stay. The other gets a
//! number after its name.

use std::collections::hash_map::Entry;
use std::ops::Range;

use phiral_sdk::digits::push_decimal;
use phiral_sdk::{Block, Ir, Label, Region, Symbol, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::spellings::push_prefix;
use crate::Constant;
use crate::text::escape::push_name;

/// Where `i32 %x` or `label %x` stands in the printer's `locals`.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    start: usize,
    /// The lengths of the type with its space, and of the whole.
    type_length: u32,
    length: u32,
}

/// The text of each block's name, by the text of the name that it had in the source.
pub(super) type FinalLabels = FxHashMap<Vec<u8>, (Block, Vec<u8>)>;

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

fn final_labels(ir: &Ir, function: Symbol) -> Option<FinalLabels> {
    let definition = ir.final_definition(function)?;
    let mut labels = FinalLabels::default();
    assign(&definition, *definition.regions(definition.op()).first()?, |local, name| {
        if let Local::Block(block) = local {
            let named = (block, spelled(name));
            let oldest =
                labels.entry(spelled(definition.block_label(block))).or_insert(named.clone());
            if block <= oldest.0 {
                *oldest = named;
            }
        }
    });
    Some(labels)
}

impl Printer<'_> {
    /// Names the values and blocks of `body`.
    #[inline(never)]
    pub(super) fn name_locals(&mut self, body: Region) {
        std::mem::swap(&mut self.out, &mut self.locals);
        assign(
            self.ir,
            body,
            #[inline(always)]
            |local, name| {
                let start = self.out.len();
                match local {
                    Local::Value(value) => self.ty(self.ir.type_of(value)),
                    Local::Block(_) => self.text("label"),
                }
                let type_length = (self.out.len() + 1 - start) as u32;
                self.text(" %");
                push_label(&mut self.out, name);
                let extent = Extent { start, type_length, length: (self.out.len() - start) as u32 };
                match local {
                    Local::Value(value) => self.values.insert(value, extent),
                    Local::Block(block) => self.blocks.insert(block, extent),
                };
            },
        );
        std::mem::swap(&mut self.out, &mut self.locals);
    }

    /// Prints the part of `i32 %x` that `part` picks, given the lengths in its extent.
    #[inline(always)]
    fn value_part(&mut self, value: Value, part: fn(Extent) -> Range<u32>) {
        let Some(&extent) = self.values.get(value) else { return self.constant_part(value, part) };
        let Range { start, end } = part(extent);
        self.copy(extent, start, end);
    }

    #[inline(never)]
    fn constant_part(&mut self, value: Value, part: fn(Extent) -> Range<u32>) {
        let extent = self.spell_constant(value);
        let Range { start, end } = part(extent);
        self.copy(extent, start, end);
    }

    fn spell_constant(&mut self, value: Value) -> Extent {
        std::mem::swap(&mut self.out, &mut self.locals);
        let start = self.out.len();
        self.ty(self.ir.type_of(value));
        self.text(" ");
        let type_length = (self.out.len() - start) as u32;
        match Constant::of(self.ir, value) {
            Some(constant) => self.constant(constant),
            None => self.is_odd = true,
        }
        let extent = Extent { start, type_length, length: (self.out.len() - start) as u32 };
        std::mem::swap(&mut self.out, &mut self.locals);
        self.values.insert(value, extent);
        extent
    }

    #[inline(always)]
    fn copy(&mut self, extent: Extent, from: u32, to: u32) {
        push_prefix(
            &mut self.out,
            &self.locals[extent.start + from as usize..],
            (to - from) as usize,
        );
    }

    /// `i32 %x`.
    #[inline]
    pub(super) fn typed(&mut self, value: Value) {
        self.value_part(value, |extent| 0..extent.length);
    }

    /// `%x`.
    #[inline]
    pub(super) fn value(&mut self, value: Value) {
        self.value_part(value, |extent| extent.type_length..extent.length);
    }

    /// `i32`.
    #[inline]
    pub(super) fn type_of(&mut self, value: Value) {
        self.value_part(value, |extent| 0..extent.type_length - 1);
    }

    /// `label %x` without its first `skipped` bytes.
    #[inline]
    fn block_from(&mut self, block: Block, skipped: usize) {
        match self.blocks.get(block) {
            Some(&extent) => self.copy(extent, skipped as u32, extent.length),
            None => self.is_odd = true,
        }
    }

    /// `label %x`.
    #[inline]
    pub(super) fn target(&mut self, block: Block) {
        self.block_from(block, 0);
    }

    /// `%x`.
    #[inline]
    pub(super) fn block(&mut self, block: Block) {
        self.block_from(block, "label ".len());
    }

    /// `x:`.
    #[inline]
    pub(super) fn label(&mut self, block: Block) {
        self.block_from(block, "label %".len());
        self.text(":");
    }

    /// The address of the block that the source called `label`, whatever has become of it.
    pub(super) fn block_address(&mut self, ty: Type, function: Symbol, label: Label<'_>) {
        let labels =
            self.block_addresses.entry(function).or_insert_with(|| final_labels(self.ir, function));
        let name = match labels {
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
