//! How an op stores a machine instruction's operands.
//!
//! The attributes `defs` and `operands` list one slot for each operand, before and after the `=`.
//! A slot holds no virtual register and no block: each that needs one takes the op's next result,
//! operand or block reference. So lists are shared, and generic code can rewrite the values.
//!
//! Either list is left out when it would say nothing: results then stand before the `=`, and
//! operands after it, each followed by its block in a phi. Generic code builds phis that way.

use std::slice::Iter;

use phiral_sdk::{
    Attr, AttrKind, Block, Field, Ir, Name, NameMap, Op, StaticName, Value, memo, name,
};
use smallvec::SmallVec;

use crate::register::is_nothing;
use crate::{Flags, Operand, Register, RegisterId};

pub(crate) static DEFS: StaticName = StaticName::new("defs");
pub(crate) static OPERANDS: StaticName = StaticName::new("operands");

/// A register operand without its virtual register: `#mir.reg<killed, subregister = "sub0">`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct RegisterSlot {
    pub(crate) physical: Option<Name>,
    pub(crate) flags: Flags,
    pub(crate) subregister: Option<Name>,
    pub(crate) tied_to: Option<u32>,
    /// It writes a register that is no SSA value, and so takes an operand and not a result.
    pub(crate) assigns: bool,
    pub(crate) shows_class: bool,
    pub(crate) shows_type: bool,
}

#[derive(Clone, Copy)]
enum Key {
    Flag(Flags),
    Physical,
    Subregister,
    TiedTo,
    Assigns,
    ShowsClass,
    ShowsType,
}

const KEYS: &[(&str, Key)] = &[
    ("implicit", Key::Flag(Flags::IMPLICIT)),
    ("def", Key::Flag(Flags::DEF)),
    ("internal", Key::Flag(Flags::INTERNAL)),
    ("dead", Key::Flag(Flags::DEAD)),
    ("killed", Key::Flag(Flags::KILLED)),
    ("undef", Key::Flag(Flags::UNDEF)),
    ("early_clobber", Key::Flag(Flags::EARLY_CLOBBER)),
    ("renamable", Key::Flag(Flags::RENAMABLE)),
    ("debug_use", Key::Flag(Flags::DEBUG_USE)),
    ("physical", Key::Physical),
    ("subregister", Key::Subregister),
    ("tied_to", Key::TiedTo),
    ("assigns", Key::Assigns),
    ("shows_class", Key::ShowsClass),
    ("shows_type", Key::ShowsType),
];

impl RegisterSlot {
    pub(crate) fn term(self) -> Attr {
        memo!(TERMS: RegisterSlot => Attr);
        TERMS.get_or(self, || self.intern())
    }

    fn intern(self) -> Attr {
        let field = |&(name, key): &(&str, Key)| {
            let value = match key {
                Key::Flag(flag) => self.flags.contains(flag).then(Attr::unit),
                Key::Physical => self.physical.map(Name::as_attr),
                Key::Subregister => self.subregister.map(Name::as_attr),
                Key::TiedTo => self.tied_to.map(|index| Attr::int(index.into())),
                Key::Assigns => self.assigns.then(Attr::unit),
                Key::ShowsClass => self.shows_class.then(Attr::unit),
                Key::ShowsType => self.shows_type.then(Attr::unit),
            };
            Some(Field::new(name, value?))
        };
        Attr::record(name!("mir.reg"), &KEYS.iter().filter_map(field).collect::<Vec<_>>())
    }

    fn from_fields(fields: &[Field]) -> Option<Self> {
        static BY_NAME: NameMap<Key> = NameMap::new(KEYS);
        let mut slot = Self::default();
        for field in fields {
            match BY_NAME.get(field.name)? {
                Key::Flag(flag) => slot.flags |= flag,
                Key::Physical => slot.physical = Some(field.value.as_name()?),
                Key::Subregister => slot.subregister = Some(field.value.as_name()?),
                Key::TiedTo => slot.tied_to = Some(field.value.as_int()?.try_into().ok()?),
                Key::Assigns => slot.assigns = true,
                Key::ShowsClass => slot.shows_class = true,
                Key::ShowsType => slot.shows_type = true,
            }
        }
        Some(slot)
    }

    pub(crate) fn takes_result(self) -> bool {
        self.physical.is_none() && self.flags.contains(Flags::DEF) && !self.assigns
    }

    fn filled(self, id: RegisterId) -> Register {
        let Self { flags, subregister, tied_to, shows_class, shows_type, .. } = self;
        Register { id, flags, subregister, tied_to, shows_class, shows_type }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Register(RegisterSlot),
    Immediate(i64),
    /// A block, with its target flags.
    Block(Option<Attr>),
    Other(Attr),
}

impl Slot {
    #[inline]
    pub(crate) fn of(term: Attr) -> Self {
        match term.kind() {
            AttrKind::Int(value) => Self::Immediate(value),
            AttrKind::Record(head, fields) if head == name!("mir.reg") => {
                RegisterSlot::from_fields(fields).map_or(Self::Other(term), Self::Register)
            }
            AttrKind::Node(head, []) if head == name!("mir.reg") => {
                Self::Register(RegisterSlot::default())
            }
            AttrKind::Node(head, flags) if head == name!("mir.block") => {
                Self::Block(flags.first().copied())
            }
            _ => Self::Other(term),
        }
    }

    pub(crate) fn term(self) -> Attr {
        match self {
            Self::Register(register) => register.term(),
            Self::Immediate(value) => Attr::int(value),
            Self::Block(flags) => Attr::node(name!("mir.block"), flags.as_slice()),
            Self::Other(term) => term,
        }
    }
}

/// The slots that the lists can do without.
pub(crate) struct PlainSlots {
    def: Attr,
    read: Attr,
    pub(crate) block: Attr,
}

impl PlainSlots {
    pub(crate) fn new() -> Self {
        let def = RegisterSlot { flags: Flags::DEF, ..RegisterSlot::default() }.term();
        Self { def, read: RegisterSlot::default().term(), block: Slot::Block(None).term() }
    }

    /// The value of `defs` for an op with this many results.
    pub(crate) fn defs(&self, slots: &[Attr], results: usize) -> Option<Attr> {
        let is_plain = slots.len() == results && slots.iter().all(|&slot| slot == self.def);
        (!is_plain).then(|| Attr::list(slots))
    }

    /// The value of `operands`.
    pub(crate) fn operands(&self, slots: &[Attr]) -> Option<Attr> {
        let is_plain = slots.iter().all(|&slot| slot == self.read)
            || slots.chunks(2).all(|pair| pair == [self.read, self.block]);
        (!is_plain).then(|| Attr::list(slots))
    }
}

/// Operands taken apart into what an op stores.
#[derive(Default)]
pub(crate) struct Encoded {
    pub(crate) slots: SmallVec<[Attr; 8]>,
    pub(crate) results: SmallVec<[Value; 2]>,
    pub(crate) values: SmallVec<[Value; 4]>,
    pub(crate) blocks: SmallVec<[Block; 2]>,
}

impl Encoded {
    pub(crate) fn push(&mut self, ir: &Ir, operand: Operand) {
        let slot = match operand {
            Operand::Register(register) => Slot::Register(self.register(ir, register)),
            Operand::Immediate(value) => Slot::Immediate(value),
            Operand::Block(block) => self.block(None, block),
            Operand::FlaggedBlock(flags, block) => self.block(Some(flags), block),
            Operand::Other(term) => Slot::Other(term),
        };
        self.slots.push(slot.term());
    }

    fn block(&mut self, flags: Option<Attr>, block: Block) -> Slot {
        self.blocks.push(block);
        Slot::Block(flags)
    }

    fn register(&mut self, ir: &Ir, register: Register) -> RegisterSlot {
        let Register { flags, subregister, tied_to, shows_class, shows_type, .. } = register;
        let is_pooled = |value: Value| ir.as_constant(value).is_some();
        let assigns = register.is_def() && register.value().is_some_and(is_pooled);
        let physical = register.name();
        let slot = RegisterSlot {
            physical,
            flags,
            subregister,
            tied_to,
            assigns,
            shows_class,
            shows_type,
        };
        match register.value() {
            Some(value) if slot.takes_result() => self.results.push(value),
            value => self.values.extend(value),
        }
        slot
    }
}

/// The operands of an op, put together again.
pub(crate) struct Decoder<'a> {
    ir: &'a Ir,
    /// None if every result stands before the `=`.
    defs: Option<Iter<'static, Attr>>,
    slots: Iter<'static, Attr>,
    results: Iter<'a, Value>,
    values: Iter<'a, Value>,
    blocks: Iter<'a, Block>,
    block_is_next: bool,
    is_debug: bool,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(ir: &'a Ir, op: Op) -> Self {
        let attrs = ir.attrs(op);
        Self {
            ir,
            defs: Field::find(attrs, &DEFS).map(|list| list.items().iter()),
            slots: Field::find(attrs, &OPERANDS).map_or(&[][..], Attr::items).iter(),
            results: ir.results(op).iter(),
            values: ir.operands(op).iter(),
            blocks: ir.block_refs(op).iter(),
            block_is_next: false,
            is_debug: ir.is_debug(op),
        }
    }

    /// How many of the remaining operands stand before the `=`.
    pub(crate) fn def_count(&self) -> usize {
        self.defs.as_ref().map_or(self.results.len(), Iter::len)
    }

    #[inline]
    fn fill(&mut self, term: Attr) -> Option<Operand> {
        Some(match Slot::of(term) {
            Slot::Register(slot) => Operand::Register(match slot.physical {
                Some(name) => slot.filled(RegisterId::Physical(name)),
                None if slot.takes_result() => {
                    slot.filled(RegisterId::Virtual(*self.results.next()?))
                }
                None => self.next_read(slot)?,
            }),
            Slot::Immediate(value) => Operand::Immediate(value),
            Slot::Block(None) => Operand::Block(*self.blocks.next()?),
            Slot::Block(Some(flags)) => Operand::FlaggedBlock(flags, *self.blocks.next()?),
            Slot::Other(term) => Operand::Other(term),
        })
    }

    #[inline]
    fn next_read(&mut self, slot: RegisterSlot) -> Option<Register> {
        let value = *self.values.next()?;
        if self.is_debug && is_nothing(self.ir, value) {
            return Some(Register::physical(name!("noreg")));
        }
        Some(slot.filled(RegisterId::Virtual(value)))
    }

    fn next_unlisted(&mut self) -> Option<Operand> {
        if !std::mem::take(&mut self.block_is_next)
            && let Some(register) = self.next_read(RegisterSlot::default())
        {
            self.block_is_next = self.blocks.len() > 0;
            return Some(register.into());
        }
        self.blocks.next().map(|&block| Operand::Block(block))
    }
}

impl Iterator for Decoder<'_> {
    type Item = Operand;

    #[inline]
    fn next(&mut self) -> Option<Operand> {
        if self.defs.is_none()
            && let Some(&result) = self.results.next()
        {
            return Some(Register::from(result).with(Flags::DEF).into());
        }
        // A phi that generic code took an incoming from has slots to spare.
        while let Some(&term) =
            self.defs.as_mut().and_then(Iter::next).or_else(|| self.slots.next())
        {
            if let Some(operand) = self.fill(term) {
                return Some(operand);
            }
        }
        self.next_unlisted()
    }
}
