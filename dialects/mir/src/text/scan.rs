//! Reads a body into flat lists. No op is made yet, since a register's class and whether it is an
//! SSA value may show only at its last mention.

use std::ops::Range;

use phiral_sdk::grammar::{Node, Parser};
use phiral_sdk::{Attr, Block, Field, Ir, Name, Span, Subject, name};
use rustc_hash::FxHashMap;

use super::grammar::Rule;
use super::registers::{RegisterIndex, Registers};
use super::yaml::Document;
use super::{Result, defined_twice, fault, phrases, small_number};
use crate::Flags;
use crate::instruction::{ANNOTATIONS, BUNDLED, DEBUG_LOCATION, FLAGS, MEMORY};
use crate::opcodes::{self, Facts};
use crate::slots::{RegisterSlot, Slot};

type Phrase<'a> = Node<'a, Rule>;

#[derive(Default)]
pub(super) struct BlockText {
    pub(super) number: u32,
    pub(super) span: Span,
    pub(super) ir_name: Option<Attr>,
    pub(super) properties: Vec<Attr>,
    pub(super) live_ins: Vec<Attr>,
    /// With their probabilities; none if they are left to be inferred.
    pub(super) successors: Option<Vec<(Block, Attr)>>,
    pub(super) instructions: Range<usize>,
}

/// An instruction, as ranges of the lists in [`Body`].
pub(super) struct InstructionText {
    pub(super) name: Name,
    pub(super) facts: Facts,
    pub(super) span: Span,
    pub(super) is_inside_bundle: bool,
    pub(super) def_count: u32,
    pub(super) slots: Range<u32>,
    pub(super) mentions: Range<u32>,
    pub(super) targets: Range<u32>,
    pub(super) attrs: Range<u32>,
}

/// An operand that names a virtual register.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) register: RegisterIndex,
    pub(super) flags: Flags,
    /// Its index in [`Body::slots`].
    pub(super) slot: u32,
    pub(super) span: Span,
}

pub(super) fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub(super) registers: Registers<'a>,
    pub(super) blocks: Vec<(Block, BlockText)>,
    pub(super) instructions: Vec<InstructionText>,
    pub(super) slots: Vec<Attr>,
    pub(super) mentions: Vec<Mention>,
    pub(super) targets: Vec<Block>,
    pub(super) attrs: Vec<Field>,
}

struct Scanner<'a, 'ir> {
    ir: &'ir mut Ir,
    text: &'a [u8],
    body: Body<'a>,
    /// Each block by its number, with its first mention until it is defined.
    blocks: FxHashMap<u32, (Block, Option<Span>)>,
    open_bundle: Option<Span>,
    wants_mentions: bool,
}

pub(super) fn body<'a>(ir: &mut Ir, text: &'a [u8], document: &Document) -> Result<Body<'a>> {
    let body = Body { registers: Registers::declared_in(document)?, ..Body::default() };
    let (text, wants_mentions) = (&text[..document.body.end], ir.wants_mentions());
    let mut scanner =
        Scanner { ir, text, body, blocks: FxHashMap::default(), open_bundle: None, wants_mentions };
    let (mut parser, mut at) = (Parser::new(), document.body.start);
    loop {
        let line =
            parser.parse(Rule::statement, text, at).or_else(|error| fault(error.span, error))?;
        match line.children().nth(1) {
            Some(statement) if statement.rule() != Rule::EOI => scanner.statement(statement)?,
            _ => return scanner.finish(),
        }
        at = line.end();
    }
}

/// The place of `node` without the blanks that it may end in.
fn trimmed(node: Phrase<'_>) -> Span {
    (node.start()..node.start() + node.text().trim_ascii_end().len()).into()
}

fn number(node: Phrase<'_>) -> Result<u32> {
    let value = match node.rule() {
        Rule::hexadecimal => u32::from_str_radix(&node.as_str()[2..], 16).ok(),
        _ => small_number(node.text()),
    };
    value.map_or_else(|| fault(node.span(), "this number must fit 32 bits"), Ok)
}

/// The first part of a rule that always has one.
fn inner(node: Phrase<'_>) -> Phrase<'_> {
    node.first().unwrap_or(node)
}

fn word(node: Phrase<'_>) -> Name {
    let word = phrases::remembered(node, || Attr::string(node.text()));
    word.as_name().unwrap_or_else(|| Name::new(node.text()))
}

impl<'a> Scanner<'a, '_> {
    fn statement(&mut self, node: Phrase<'_>) -> Result<()> {
        if node.rule() == Rule::block_header {
            return self.block_header(node);
        }
        let Some((_, block)) = self.body.blocks.last() else {
            return fault(trimmed(node), "expected a block's label, such as `bb.0:`, before this");
        };
        match node.rule() {
            Rule::instruction => self.instruction(node),
            Rule::bundle_end if self.open_bundle.take().is_some() => Ok(()),
            Rule::bundle_end => fault(node.span(), "this `}` closes no bundle"),
            _ if block.instructions.start < self.body.instructions.len() => {
                fault(trimmed(node), "this must come before the block's first instruction")
            }
            _ => self.header_list(node),
        }
    }

    fn close_block(&mut self) -> Result<()> {
        if let Some((_, block)) = self.body.blocks.last_mut() {
            block.instructions.end = self.body.instructions.len();
        }
        self.open_bundle.map_or(Ok(()), |span| fault(span, "this bundle is never closed by a `}`"))
    }

    fn finish(mut self) -> Result<Body<'a>> {
        self.close_block()?;
        let missing = self.blocks.iter().filter_map(|(&number, &(_, span))| Some((span?, number)));
        match missing.min_by_key(|(span, _)| span.start) {
            Some((span, number)) => {
                fault(span, format_args!("the block `%bb.{number}` is not defined"))
            }
            None => Ok(self.body),
        }
    }

    /// The block that a label or a reference names.
    fn block(&mut self, node: Phrase<'_>) -> Result<Block> {
        let (number, defines) = (number(inner(node))?, node.rule() == Rule::block_label);
        let create = || (self.ir.create_block(), Some(node.span()));
        let (block, undefined) = self.blocks.entry(number).or_insert_with(create);
        if defines && undefined.take().is_none() {
            let earlier = self.body.blocks.iter().find(|(_, text)| text.number == number);
            let earlier = earlier.map(|(_, text)| text.span).unwrap_or_default();
            let message = format_args!("the block `%bb.{number}` is defined twice");
            return defined_twice(node.span(), earlier, message);
        }
        if self.wants_mentions {
            self.ir.mention(Subject::Block(*block), node.start()..inner(node).end(), defines);
        }
        Ok(*block)
    }

    fn block_header(&mut self, node: Phrase<'_>) -> Result<()> {
        self.close_block()?;
        let (label, first) = (inner(node), self.body.instructions.len());
        let text = BlockText {
            number: number(inner(label))?,
            span: label.span(),
            ir_name: label.find(Rule::block_name).map(|name| Attr::string(name.text())),
            properties: node.children().skip(1).map(phrases::read).collect(),
            instructions: first..first,
            ..BlockText::default()
        };
        let block = self.block(label)?;
        self.body.blocks.push((block, text));
        Ok(())
    }

    /// Reads `successors:` or `liveins:`. A block may have several of each.
    fn header_list(&mut self, node: Phrase<'_>) -> Result<()> {
        let mut successors = Vec::new();
        for entry in node.all(Rule::successor) {
            let probability = entry.children().nth(1).map(number).transpose()?;
            let probability = probability.map_or_else(Attr::unit, |raw| Attr::int(raw.into()));
            successors.push((self.block(inner(entry))?, probability));
        }
        if let Some((_, block)) = self.body.blocks.last_mut() {
            block.live_ins.extend(node.all(Rule::livein).map(phrases::read));
            if node.rule() == Rule::successors {
                block.successors.get_or_insert_default().extend(successors);
            }
        }
        Ok(())
    }

    fn lengths(&self) -> [u32; 4] {
        let Body { slots, mentions, targets, attrs, .. } = &self.body;
        [slots.len(), mentions.len(), targets.len(), attrs.len()].map(|length| length as u32)
    }

    fn instruction(&mut self, node: Phrase<'_>) -> Result<()> {
        let (starts, is_inside_bundle) = (self.lengths(), self.open_bundle.is_some());
        let (mut name, mut def_count, mut is_elaborate) = (name!("mir.end"), 0, false);
        for part in node.children() {
            match part.rule() {
                Rule::definitions => {
                    part.children().try_for_each(|register| self.register(register, true))?;
                    def_count = self.lengths()[0] - starts[0];
                }
                Rule::opcode => name = op_name(part),
                Rule::register => self.register(part, false)?,
                Rule::instruction_flag | Rule::annotation | Rule::debug_location | Rule::memory => {
                    is_elaborate = true
                }
                Rule::bundle_start if is_inside_bundle => {
                    return fault(part.span(), "bundles do not nest");
                }
                Rule::bundle_start => self.open_bundle = Some(part.span()),
                Rule::end_of_the_line => {}
                _ => self.other_operand(part)?,
            }
        }
        if is_elaborate {
            self.instruction_attrs(node);
        }
        if is_inside_bundle {
            self.body.attrs.push(Field::new(&BUNDLED, Attr::unit()));
        }
        let (facts, span, ends) = (opcodes::facts(name), trimmed(node), self.lengths());
        if !facts.contains(Facts::INSTRUCTION) {
            return fault(span, format_args!("`{}` is no opcode", opcodes::opcode_of(name)));
        }
        let [slots, mentions, targets, attrs] =
            std::array::from_fn(|index| starts[index]..ends[index]);
        let text = InstructionText {
            name,
            facts,
            span,
            is_inside_bundle,
            def_count,
            slots,
            mentions,
            targets,
            attrs,
        };
        self.body.instructions.push(text);
        Ok(())
    }

    fn instruction_attrs(&mut self, node: Phrase<'_>) {
        for (rule, name) in [
            (Rule::instruction_flag, &FLAGS),
            (Rule::annotation, &ANNOTATIONS),
            (Rule::memory, &MEMORY),
        ] {
            let items: smallvec::SmallVec<[Attr; 4]> = node.all(rule).map(phrases::read).collect();
            if !items.is_empty() {
                self.body.attrs.push(Field::new(name, Attr::list(&items)));
            }
        }
        let location = node.find(Rule::debug_location).map(inner).map(phrases::read);
        self.body.attrs.extend(location.map(|location| Field::new(&DEBUG_LOCATION, location)));
    }

    fn other_operand(&mut self, node: Phrase<'_>) -> Result<()> {
        let slot = match node.rule() {
            Rule::block | Rule::flagged_block => {
                let block = self.block(node.find(Rule::block).unwrap_or(node))?;
                self.body.targets.push(block);
                Slot::Block(node.find(Rule::target_flags).map(phrases::read)).term()
            }
            Rule::immediate if inner(node).text().len() > 18 => wide_immediate(node)?,
            _ => phrases::read(node),
        };
        self.body.slots.push(slot);
        Ok(())
    }

    fn register(&mut self, node: Phrase<'_>, is_leading: bool) -> Result<()> {
        let flags = if is_leading { Flags::DEF } else { Flags::empty() };
        let (mut slot, mut mention) = (RegisterSlot { flags, ..RegisterSlot::default() }, None);
        for part in node.children() {
            let register = mention.map(|(index, _)| &mut self.body.registers.all[index as usize]);
            match (part.rule(), register) {
                (Rule::register_flag, _) => slot.flags |= register_flag(part.text()),
                (Rule::virtual_register, _) => {
                    mention = Some((
                        self.body.registers.find(&self.text[part.range()], part.span())?,
                        part.span(),
                    ));
                }
                (Rule::physical_register, _) => slot.physical = Some(word(inner(part))),
                (Rule::no_register, _) => slot.physical = Some(name!("noreg")),
                (Rule::tie, _) => slot.tied_to = Some(number(inner(part))?),
                (_, None) => {
                    return fault(
                        part.span(),
                        "only a virtual register has a subregister, a class or a type",
                    );
                }
                (Rule::subregister, _) => slot.subregister = Some(word(part)),
                (Rule::class, Some(register)) => {
                    register.set_class(word(part), part.span())?;
                    slot.shows_class = !is_leading;
                }
                (_, Some(register)) => {
                    register.set_low_level_type(phrases::read(part), part.span())?;
                    slot.shows_type = !is_leading;
                }
            }
        }
        if let Some((index, span)) = mention {
            if slot.flags.contains(Flags::DEF) {
                let register = &mut self.body.registers.all[index as usize];
                register.defs += 1;
                register.is_written_in_parts |= slot.subregister.is_some();
            }
            let slot_index = self.body.slots.len() as u32;
            self.body.mentions.push(Mention {
                register: index,
                flags: slot.flags,
                slot: slot_index,
                span,
            });
        }
        self.body.slots.push(slot.term());
        Ok(())
    }
}

fn op_name(opcode: Phrase<'_>) -> Name {
    let name = phrases::remembered(opcode, || Attr::string([b"mir.", opcode.text()].concat()));
    name.as_name().unwrap_or_else(|| name!("mir.end"))
}

/// An immediate has 64 bits, and may be written with a sign or without.
fn wide_immediate(node: Phrase<'_>) -> Result<Attr> {
    let digits = inner(node).as_str();
    match digits.parse::<u64>() {
        _ if digits.parse::<i64>().is_ok() => Ok(phrases::read(node)),
        Ok(unsigned) => Ok(Attr::int(unsigned.cast_signed())),
        Err(_) => fault(inner(node).span(), "an immediate must fit 64 bits"),
    }
}

fn register_flag(keyword: &[u8]) -> Flags {
    match keyword {
        b"implicit" => Flags::IMPLICIT,
        b"implicit-def" => Flags::IMPLICIT | Flags::DEF,
        b"def" => Flags::DEF,
        b"dead" => Flags::DEAD,
        b"killed" => Flags::KILLED,
        b"undef" => Flags::UNDEF,
        b"internal" => Flags::INTERNAL,
        b"early-clobber" => Flags::EARLY_CLOBBER,
        b"renamable" => Flags::RENAMABLE,
        _ => Flags::DEBUG_USE,
    }
}
