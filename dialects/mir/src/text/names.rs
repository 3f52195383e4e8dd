//! The names that a function's registers and blocks are printed with.
//!
//! Each keeps the name it was read with, since the YAML refers to it so. What has none, or one that
//! is taken, gets a number past all others.

use phiral_sdk::{Attr, Block, HandleMap, Ir, Label, Op, Region, Value, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::small_number;
use crate::register::{is_nothing, label_of};
use crate::slots::DEFS;
use crate::{Instruction, class_of, property};

#[derive(Clone, Copy)]
pub(super) struct RegisterName<'a> {
    pub(super) label: Label<'a>,
    /// Whether the text tells its class somewhere: before an `=`, or under `registers`.
    pub(super) has_class: bool,
}

pub(super) struct Names<'a> {
    ir: &'a Ir,
    pub(super) registers: HandleMap<Value, RegisterName<'a>>,
    pub(super) blocks: HandleMap<Block, u32>,
    owners: FxHashMap<Label<'a>, Value>,
    has_nameless: bool,
    /// The function's properties, with the classes that its registers have now.
    pub(super) properties: Attr,
}

impl<'a> Names<'a> {
    pub(super) fn new(ir: &'a Ir, body: Region, properties: Attr) -> Self {
        let (registers, blocks, owners) = Default::default();
        let mut names = Self { ir, registers, blocks, owners, has_nameless: false, properties };
        names.number_blocks(body);
        let ops: Vec<Op> = ir.blocks(body).flat_map(|block| ir.ops(block)).collect();
        names.owners.reserve(ops.len());
        // Pooled registers go first: a result that another syntax numbered afresh may clash.
        let reads = ops.iter().flat_map(|&op| ir.operands(op));
        let pooled =
            reads.filter(|&&value| ir.as_constant(value).is_some() && !is_nothing(ir, value));
        let values = pooled.chain(ops.iter().flat_map(|&op| ir.results(op)));
        let nameless: Vec<Value> = values.copied().filter(|&value| names.claim(value)).collect();
        names.has_nameless = !nameless.is_empty();
        let declared = names.update_properties();
        names.number_registers(&nameless, &declared);
        ops.iter().for_each(|&op| names.note_leading_defs(op));
        names
    }

    pub(super) fn has_registers(&self) -> bool {
        self.has_nameless || !self.owners.is_empty()
    }

    fn number_blocks(&mut self, body: Region) {
        let (mut taken, mut nameless) = (FxHashSet::default(), Vec::new());
        for block in self.ir.blocks(body) {
            let number = match self.ir.block_label(block) {
                Label::Text(text) => text.strip_prefix(b"bb.").and_then(small_number),
                _ => None,
            };
            match number.filter(|&number| taken.insert(number)) {
                Some(number) => _ = self.blocks.insert(block, number),
                None => nameless.push(block),
            }
        }
        let free =
            numbers_past(taken.iter().copied().max()).filter(|number| !taken.contains(number));
        for (block, number) in nameless.into_iter().zip(free) {
            self.blocks.insert(block, number);
        }
    }

    /// Gives `value` its own name. True if it is new and needs another.
    fn claim(&mut self, value: Value) -> bool {
        if self.registers.get(value).is_some() {
            return false;
        }
        let wish = label_of(self.ir, value);
        let is_granted =
            is_register_name(wish) && *self.owners.entry(wish).or_insert(value) == value;
        let label = if is_granted { wish } else { Label::None };
        self.registers.insert(value, RegisterName { label, has_class: false });
        !is_granted
    }

    /// Returns the numbers that `registers` lists.
    fn update_properties(&mut self) -> FxHashSet<u32> {
        let mut declared = FxHashSet::default();
        self.properties = property::map_entries(self.properties, name!("registers"), |entry| {
            let Some(number) = property::register_number(entry) else { return entry };
            declared.insert(number);
            let Some(&value) = self.owners.get(&Label::Number(number)) else { return entry };
            self.note_class(value);
            let class = class_of(self.ir, value);
            if property::register_class(entry) == Some(class) {
                return entry;
            }
            property::with_field(entry, name!("class"), class.as_attr())
        });
        // `llc` refuses a register that has no class, as one has whose definition was erased.
        for (table, key) in [
            (name!("liveins"), name!("virtual-reg")),
            (name!("registers"), name!("preferred-register")),
        ] {
            self.properties = property::map_entries(self.properties, table, |entry| {
                let text = property::bare(entry)
                    .field(key)
                    .and_then(|value| property::bare(value).as_bytes());
                let Some(name) = text.and_then(|text| text.strip_prefix(b"%")) else {
                    return entry;
                };
                let number = small_number(name);
                let is_known = number.is_some_and(|number| declared.contains(&number))
                    || self.owners.contains_key(&number.map_or(Label::Text(name), Label::Number));
                if is_known {
                    entry
                } else {
                    property::with_field(entry, key, property::quoted(b""))
                }
            });
        }
        declared
    }

    fn number_registers(&mut self, nameless: &[Value], declared: &FxHashSet<u32>) {
        if nameless.is_empty() {
            return;
        }
        let owned = self
            .owners
            .keys()
            .filter_map(|label| if let Label::Number(n) = label { Some(n) } else { None });
        let is_free = |number: &u32| {
            !declared.contains(number) && !self.owners.contains_key(&Label::Number(*number))
        };
        let free = numbers_past(owned.chain(declared).copied().max()).filter(is_free);
        for (&value, number) in nameless.iter().zip(free) {
            self.registers
                .insert(value, RegisterName { label: Label::Number(number), has_class: false });
        }
    }

    fn note_leading_defs(&mut self, op: Op) {
        let ir = self.ir;
        if ir.attr(op, &DEFS).is_none() {
            return ir.results(op).iter().for_each(|&result| self.note_class(result));
        }
        let defs = Instruction(op).operands(ir).take(Instruction(op).def_count(ir));
        defs.filter_map(|def| def.as_register()?.value()).for_each(|value| self.note_class(value));
    }

    pub(super) fn note_class(&mut self, value: Value) {
        if let Some(name) = self.registers.get_mut(value) {
            name.has_class = true;
        }
    }
}

fn numbers_past(highest: Option<u32>) -> impl Iterator<Item = u32> {
    let first = highest.map_or(0, |highest| highest.wrapping_add(1));
    (first..=u32::MAX).chain(0..first)
}

fn is_register_name(label: Label<'_>) -> bool {
    let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-$".contains(byte);
    match label {
        Label::None => false,
        Label::Number(_) => true,
        Label::Text(text) => {
            text.first().is_some_and(|first| !first.is_ascii_digit()) && text.iter().all(fits)
        }
    }
}
