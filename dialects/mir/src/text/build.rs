//! Makes the ops of a body that has been scanned.

use phiral_sdk::{
    Attr, Block, Field, InsertPoint, Ir, Label, Name, Op, OpSpec, Subject, Type, Value, name,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scan::{BlockText, Body, InstructionText, Mention, part};
use super::yaml::Document;
use super::{Result, fault, mentions, small_number, values, write_integer};
use crate::Flags;
use crate::block::{IR_NAME, LISTED, LIVE_INS, PROBABILITIES, PROPERTIES, SuccessorGuess};
use crate::opcodes::{ASSIGNING, Facts};
use crate::register::pooled_register;
use crate::slots::{DEFS, OPERANDS, PlainSlots, RegisterSlot, Slot};

pub(super) fn body(
    ir: &mut Ir,
    function: Op,
    source: &[u8],
    document: &Document,
    mut body: Body<'_>,
) -> Result<()> {
    let region = ir.body(function);
    let mut ends = Vec::with_capacity(body.blocks.len());
    for (position, (block, text)) in body.blocks.iter().enumerate() {
        let mut label = b"bb.".to_vec();
        write_integer(text.number, &mut label);
        ir.move_block(*block, region, None);
        ir.set_block_label(*block, Label::Text(&label));
        ends.push(close_block(ir, &body, position));
    }
    let is_value = values::choose(ir, region, document, &body)?;
    let types = register_types(&mut body)?;
    let (values, plain) = (vec![None; types.len()], PlainSlots::new());
    let wants_mentions = ir.wants_mentions();
    let mut maker = Maker { ir, body: &body, is_value, types, values, plain, wants_mentions };
    for ((_, text), end) in body.blocks.iter().zip(ends) {
        for instruction in &body.instructions[text.instructions.clone()] {
            maker.instruction(instruction, end);
        }
    }
    if wants_mentions {
        maker.mention_in_properties(source, document);
    }
    Ok(())
}

fn register_types(body: &mut Body<'_>) -> Result<Vec<Type>> {
    let type_of = |index| match body.registers.type_of(index) {
        Some(ty) => Ok(ty),
        None => {
            let first = body.mentions.iter().find(|mention| mention.register == index);
            let register = &body.registers.all[index as usize];
            let what = if register.defs == 0 {
                "is not defined"
            } else {
                "has no class, here or under `registers`"
            };
            fault(
                first.map(|m| m.span).unwrap_or_default(),
                format_args!("`%{}` {what}", register.label),
            )
        }
    };
    let count = body.mentions.iter().map(|mention| mention.register + 1).max().unwrap_or(0);
    (0..count).map(type_of).collect()
}

fn close_block(ir: &mut Ir, body: &Body<'_>, position: usize) -> Op {
    let (block, text) = &body.blocks[position];
    let mut attrs = SmallVec::<[Field; 4]>::new();
    attrs.extend(text.ir_name.map(|name| Field::new(&IR_NAME, name)));
    for (name, list) in [(&PROPERTIES, &text.properties), (&LIVE_INS, &text.live_ins)] {
        if !list.is_empty() {
            attrs.push(Field::new(name, Attr::list(list)));
        }
    }
    let successors = match &text.successors {
        Some(stated) => stated_successors(stated, &mut attrs),
        None => inferred_successors(body, text, body.blocks.get(position + 1).map(|next| next.0)),
    };
    let spec = OpSpec::new(name!("mir.end")).attrs(&attrs).blocks(&successors).span(text.span);
    ir.create_op(InsertPoint::End(*block), spec)
}

fn stated_successors(
    stated: &[(Block, Attr)],
    attrs: &mut SmallVec<[Field; 4]>,
) -> SmallVec<[Block; 2]> {
    let probabilities: SmallVec<[Attr; 2]> = stated.iter().map(|entry| entry.1).collect();
    attrs.push(Field::new(&PROBABILITIES, Attr::list(&probabilities)));
    let blocks: SmallVec<[Block; 2]> = stated.iter().map(|entry| entry.0).collect();
    let Some(firsts) = first_positions(&blocks) else { return blocks };
    let (mut distinct, mut listed) = (SmallVec::new(), Vec::new());
    for (position, &first) in firsts.iter().enumerate() {
        listed.push(if first == position {
            Attr::int(distinct.len() as i64)
        } else {
            listed[first]
        });
        distinct.extend((first == position).then_some(blocks[position]));
    }
    attrs.push(Field::new(&LISTED, Attr::list(&listed)));
    distinct
}

/// Where each block comes first in the list; none if no block comes twice.
fn first_positions(blocks: &[Block]) -> Option<Vec<usize>> {
    if blocks.len() <= 2 && (blocks.len() < 2 || blocks[0] != blocks[1]) {
        return None;
    }
    let mut seen = FxHashMap::default();
    let firsts =
        blocks.iter().enumerate().map(|(at, block)| *seen.entry(block).or_insert(at)).collect();
    (seen.len() < blocks.len()).then_some(firsts)
}

fn inferred_successors(
    body: &Body<'_>,
    text: &BlockText,
    next: Option<Block>,
) -> SmallVec<[Block; 2]> {
    let mut guess = SuccessorGuess::default();
    for instruction in &body.instructions[text.instructions.clone()] {
        guess.pass(
            instruction.name,
            instruction.is_inside_bundle,
            part(&body.targets, &instruction.targets),
        );
    }
    guess.finish(next)
}

struct Maker<'a> {
    ir: &'a mut Ir,
    body: &'a Body<'a>,
    is_value: Vec<bool>,
    types: Vec<Type>,
    /// Each register's result, placeholder or pooled constant.
    values: Vec<Option<Value>>,
    plain: PlainSlots,
    wants_mentions: bool,
}

/// What an op is made of.
#[derive(Default)]
struct Parts {
    slots: SmallVec<[Attr; 12]>,
    defined: SmallVec<[Mention; 2]>,
    operands: SmallVec<[Value; 6]>,
    blocks: SmallVec<[Block; 2]>,
}

impl Maker<'_> {
    /// The YAML names registers and blocks too, as in `liveins` and `jumpTable`.
    fn mention_in_properties(&self, source: &[u8], document: &Document) {
        let blocks: FxHashMap<u32, Block> =
            self.body.blocks.iter().map(|(block, text)| (text.number, *block)).collect();
        let parts = [0..document.body.start, document.body.end..source.len()];
        for place in parts.into_iter().flat_map(|part| mentions::names(source, part, b"%")) {
            let name = &source[place.start + 1..place.end];
            if let Some(rest) = name.strip_prefix(b"bb.") {
                let digits = rest.split(|&byte| byte == b'.').next().unwrap_or(rest);
                if let Some(&block) = small_number(digits).and_then(|number| blocks.get(&number)) {
                    let end = place.end - (rest.len() - digits.len());
                    self.ir.mention(Subject::Block(block), place.start..end, false);
                }
            } else if let Some(register) = self.body.registers.known(name)
                && let Some(value) = self.values[register as usize]
            {
                self.ir.mention(Subject::Value(value), place, false);
            }
        }
    }

    fn instruction(&mut self, text: &InstructionText, end: Op) {
        let (mut parts, mut name) = (self.parts(text), text.name);
        if text.facts.contains(Facts::PHI) && parts.defined.is_empty() {
            name = Name::new([name.as_bytes(), ASSIGNING.as_bytes()].concat());
        } else if text.facts.contains(Facts::PHI) {
            fold_repeated_incomings(&mut parts);
        }
        let (defs, operands) = parts.slots.split_at(text.def_count as usize);
        let mut attrs = SmallVec::<[Field; 6]>::new();
        attrs
            .extend(self.plain.defs(defs, parts.defined.len()).map(|list| Field::new(&DEFS, list)));
        let listed = self
            .plain
            .operands(operands)
            .or_else(|| (name != text.name).then(|| Attr::list(operands)));
        attrs.extend(listed.map(|list| Field::new(&OPERANDS, list)));
        attrs.extend_from_slice(part(&self.body.attrs, &text.attrs));
        let types: SmallVec<[Type; 2]> =
            parts.defined.iter().map(|def| self.types[def.register as usize]).collect();
        let spec = OpSpec::new(name).operands(&parts.operands).results(&types).attrs(&attrs);
        let op =
            self.ir.create_op(InsertPoint::Before(end), spec.blocks(&parts.blocks).span(text.span));
        for (index, mention) in parts.defined.iter().enumerate() {
            self.define(mention, self.ir.results(op)[index]);
        }
    }

    fn parts(&mut self, text: &InstructionText) -> Parts {
        let mut parts = Parts::default();
        parts.slots.extend_from_slice(part(&self.body.slots, &text.slots));
        parts.blocks.extend_from_slice(part(&self.body.targets, &text.targets));
        for mention in part(&self.body.mentions, &text.mentions) {
            let writes = mention.flags.contains(Flags::DEF);
            if writes && self.is_value[mention.register as usize] {
                parts.defined.push(*mention);
                continue;
            }
            let term = &mut parts.slots[(mention.slot - text.slots.start) as usize];
            if writes && let Slot::Register(slot) = Slot::of(*term) {
                *term = RegisterSlot { assigns: true, ..slot }.term();
            }
            let value = self.value(mention.register as usize);
            parts.operands.push(value);
            if self.wants_mentions {
                self.ir.mention(Subject::Value(value), mention.span, writes);
            }
        }
        parts
    }

    fn value(&mut self, register: usize) -> Value {
        let (ty, label) = (self.types[register], self.body.registers.all[register].label);
        *self.values[register].get_or_insert_with(|| match self.is_value[register] {
            true => self.ir.placeholder(ty),
            false => self.ir.constant(ty, pooled_register(label)),
        })
    }

    fn define(&mut self, mention: &Mention, result: Value) {
        let register = mention.register as usize;
        if let Some(placeholder) = self.values[register].replace(result) {
            self.ir.replace_uses(placeholder, result);
        }
        self.ir.set_label(result, self.body.registers.all[register].label);
        if self.wants_mentions {
            self.ir.mention(Subject::Value(result), mention.span, true);
        }
    }
}

/// An edge is listed once, so an incoming that repeats an earlier one becomes the one slot
/// `mir.repeated_incoming<block reference>`.
fn fold_repeated_incomings(parts: &mut Parts) {
    let Some(firsts) = first_positions(&parts.blocks) else { return };
    let all = std::mem::take(parts);
    let mut kept_at = Vec::new();
    parts.slots.push(all.slots[0]);
    for (position, &first) in firsts.iter().enumerate() {
        kept_at.push(parts.blocks.len() as i64);
        if first != position && all.operands[first] == all.operands[position] {
            parts
                .slots
                .push(Attr::node(name!("mir.repeated_incoming"), &[Attr::int(kept_at[first])]));
        } else {
            parts.slots.extend_from_slice(&all.slots[1 + 2 * position..][..2]);
            parts.operands.push(all.operands[position]);
            parts.blocks.push(all.blocks[position]);
        }
    }
    parts.defined = all.defined;
}
