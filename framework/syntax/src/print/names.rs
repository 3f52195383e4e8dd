//! Chooses the names of values and blocks: their labels where those are free, else fresh ones.

use std::borrow::Cow;

use phiral_sdk::digits::push_decimal;
use phiral_sdk::{Attr, Block, HandleMap, Ir, Label, Op, Value, name};
use rustc_hash::FxHashSet;

use crate::spelling::encode_label;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Spelling<'a> {
    Number(u64),
    Text(Cow<'a, [u8]>),
}

impl Spelling<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Number(number) => push_decimal(out, *number),
            Self::Text(text) => out.extend_from_slice(text),
        }
    }
}

#[derive(Default)]
struct Namespace<'a> {
    taken: FxHashSet<Spelling<'a>>,
    next_number: u64,
    next_suffix: u64,
}

impl<'a> Namespace<'a> {
    fn claim(&mut self, label: Label<'a>) -> Option<Spelling<'a>> {
        let wish = match label {
            Label::None => return None,
            Label::Number(number) => {
                self.next_number = self.next_number.max(u64::from(number) + 1);
                Spelling::Number(number.into())
            }
            Label::Text(text) => Spelling::Text(encode_label(text)),
        };
        self.taken.insert(wish.clone()).then_some(wish)
    }

    fn fresh(&mut self, label: Label<'_>) -> Spelling<'a> {
        loop {
            let candidate = if let Label::Text(text) = label {
                let mut text = [&encode_label(text), &b"_"[..]].concat();
                push_decimal(&mut text, self.next_suffix);
                self.next_suffix += 1;
                Spelling::Text(text.into())
            } else {
                self.next_number += 1;
                Spelling::Number(self.next_number - 1)
            };
            if self.taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    }
}

enum ValueName<'a> {
    /// Its name, which stands for this many results.
    Own(Spelling<'a>, usize),
    /// A result without a label shares the name of the one before it.
    Member(Value, usize),
}

/// What the end of a region restores.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    visible: usize,
    next_number: u64,
}

pub(super) struct Names<'a> {
    ir: &'a Ir,
    /// Whether the text is for comparing, and so must not show how the source named or ordered things.
    pub(super) is_canonical: bool,
    values: HandleMap<Value, ValueName<'a>>,
    blocks: HandleMap<Block, Spelling<'a>>,
    space: Namespace<'a>,
    visible: Vec<Value>,
}

impl<'a> Names<'a> {
    pub(super) fn new(ir: &'a Ir) -> Self {
        let (values, blocks, space, visible) = Default::default();
        let is_canonical = ir.setting(name!("print-canonically")).is_some();
        Self { ir, is_canonical, values, blocks, space, visible }
    }

    fn label(&self, value: Value) -> Label<'a> {
        if self.is_canonical { Label::None } else { self.ir.label(value) }
    }

    pub(super) fn block_label(&self, block: Block) -> Label<'a> {
        if self.is_canonical { Label::None } else { self.ir.block_label(block) }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { visible: self.visible.len(), next_number: self.space.next_number }
    }

    pub(super) fn release(&mut self, mark: Mark) {
        for value in self.visible.drain(mark.visible..) {
            if let Some(ValueName::Own(name, _)) = self.values.remove(value) {
                self.space.taken.remove(&name);
            }
        }
        self.space.next_number = mark.next_number;
    }

    /// Names what one region defines, and returns the constants that it is the first to use.
    pub(super) fn declare(&mut self, blocks: &[Block], ops: &[Op]) -> Vec<(Value, Attr)> {
        let ir = self.ir;
        self.declare_blocks(blocks);
        self.space.taken.reserve(ops.len());
        let arguments = blocks.iter().flat_map(|&block| ir.arguments(block).chunks(1));
        let is_canonical = self.is_canonical;
        let joins = |_: &Value, &next: &Value| is_canonical || ir.label(next) == Label::None;
        let results = ops.iter().flat_map(|&op| ir.results(op).chunk_by(joins));
        // Labels go first, so that no fresh name takes one.
        let mut left = Vec::new();
        for group in arguments.chain(results) {
            if self.values.get(group[0]).is_none() {
                match self.space.claim(self.label(group[0])) {
                    Some(name) => self.bind(group, name),
                    None => left.push(group),
                }
            }
        }
        for group in left {
            let name = self.space.fresh(self.label(group[0]));
            self.bind(group, name);
        }
        let mut constants = Vec::new();
        for &value in ops.iter().flat_map(|&op| ir.operands(op)) {
            if self.values.get(value).is_none()
                && let Some(content) = ir.as_constant(value)
            {
                let name = self.space.fresh("cst".into());
                self.bind(&[value], name);
                constants.push((value, content));
            }
        }
        constants
    }

    /// Names an argument ahead of its region.
    pub(super) fn declare_value(&mut self, value: Value) {
        let label = self.label(value);
        let name = self.space.claim(label).unwrap_or_else(|| self.space.fresh(label));
        self.bind(&[value], name);
    }

    fn declare_blocks(&mut self, blocks: &[Block]) {
        let mut space = Namespace::default();
        for &block in blocks {
            *self.blocks.slot(block) = space.claim(self.block_label(block));
        }
        for &block in blocks {
            let label = self.block_label(block);
            self.blocks.slot(block).get_or_insert_with(|| space.fresh(label));
        }
    }

    fn bind(&mut self, group: &[Value], name: Spelling<'a>) {
        self.values.insert(group[0], ValueName::Own(name, group.len()));
        for (index, &member) in group.iter().enumerate().skip(1) {
            self.values.insert(member, ValueName::Member(group[0], index));
        }
        self.visible.extend(group);
    }

    /// Writes the name of the group that starts with `first`, and returns its size.
    fn write_group(&self, first: Value, out: &mut Vec<u8>) -> usize {
        out.push(b'%');
        let Some(ValueName::Own(name, size)) = self.values.get(first) else {
            out.extend(b"<out of scope>");
            return 1;
        };
        name.write(out);
        *size
    }

    pub(super) fn write_value(&self, value: Value, out: &mut Vec<u8>) {
        let (first, index) = match self.values.get(value) {
            Some(&ValueName::Member(first, index)) => (first, index),
            _ => (value, 0),
        };
        if self.write_group(first, out) > 1 {
            out.push(b'#');
            push_decimal(out, index as u64);
        }
    }

    pub(super) fn write_results(&self, mut results: &[Value], out: &mut Vec<u8>) {
        while let Some(&first) = results.first() {
            let size = self.write_group(first, out);
            if size > 1 {
                out.push(b':');
                push_decimal(out, size as u64);
            }
            results = &results[size..];
            out.extend(if results.is_empty() { &b""[..] } else { b", " });
        }
    }

    pub(super) fn write_block(&self, block: Block, out: &mut Vec<u8>) {
        out.push(b'^');
        match self.blocks.get(block) {
            Some(name) => name.write(out),
            None => out.extend(b"<out of scope>"),
        }
    }
}
