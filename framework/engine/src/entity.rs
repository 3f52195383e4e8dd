//! The inputs that stand for a file: the text of each entity, its place, and each symbol.

use std::ops::Range;
use std::sync::Arc;

use phiral_ir::Body;
use phiral_sdk::{Attr, Field, Name, Op, Part, SYM_NAME, Symbol, name};

/// One entity of the file. Its offset is not here, so text that moves costs nothing.
#[salsa::input(debug)]
pub(crate) struct Entity {
    #[returns(ref)]
    pub(crate) source: EntitySource,
    #[returns(copy)]
    pub(crate) place: Place,
    /// `FILE:LINE:COLUMN`, only where the options name the file.
    #[default]
    #[returns(copy)]
    pub(crate) start: Option<Name>,
}

/// A container's is the text of its beginning, and after it that of its end.
#[derive(Clone, Default, Debug)]
pub(crate) struct EntitySource {
    pub(crate) buffer: Arc<Vec<u8>>,
    pub(crate) range: Range<usize>,
    /// How much of the text is not the end of a container.
    pub(crate) length: usize,
    pub(crate) kind: u32,
    pub(crate) has_body: bool,
    pub(crate) part: Part,
}

impl EntitySource {
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

/// What the module says of each symbol that it has ever had, by its name from the root.
///
/// Invariant: a slot changes only together with its stamp, or with `Controls::symbols` if it has none.
#[derive(Clone, Default)]
pub(crate) struct Slots {
    /// By the handle of a symbol, its position in `all` plus one, or 0.
    places: Vec<u32>,
    all: Vec<Slot>,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// The definition that counts.
    pub(crate) winner: Option<(Summary, Entity)>,
    /// How many definitions there are.
    pub(crate) count: u32,
    /// None in a document that is built once, where it would not repay its cost.
    pub(crate) stamp: Option<Stamp>,
}

/// What a query reads, to depend on one part of a slot.
#[salsa::input]
pub(crate) struct Stamp {
    #[returns(copy)]
    pub(crate) summary: (),
    #[returns(copy)]
    pub(crate) owner: (),
}

impl Slots {
    #[inline]
    fn position(&self, key: Symbol) -> Option<usize> {
        (*self.places.get(key.as_attr().raw() as usize)? as usize).checked_sub(1)
    }

    #[inline]
    pub(crate) fn get(&self, key: Symbol) -> Option<&Slot> {
        self.position(key).map(|position| &self.all[position])
    }

    pub(crate) fn get_mut(&mut self, key: Symbol) -> Option<&mut Slot> {
        self.position(key).map(|position| &mut self.all[position])
    }

    /// Makes room for these symbols at once.
    pub(crate) fn reserve(&mut self, keys: impl Iterator<Item = Symbol>) {
        let (count, end) =
            keys.fold((0, 0), |(count, end), key| (count + 1, (key.as_attr().raw() + 1).max(end)));
        self.all.reserve(count);
        self.places.resize(self.places.len().max(end as usize), 0);
    }

    pub(crate) fn add(&mut self, key: Symbol, slot: Slot) {
        let handle = key.as_attr().raw() as usize;
        self.all.push(slot);
        self.places.resize(self.places.len().max(handle + 1), 0);
        self.places[handle] = self.all.len() as u32;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Summary {
    /// The name of the defining op.
    pub(crate) op: Name,
    attrs: Attributes,
    /// Whether its reader asked for another symbol, and had to go on without it.
    pub(crate) is_provisional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attributes {
    /// Any, in a record with the op's name.
    Record(Attr),
    /// A numbered symbol and this one. Most of a file with debug information is such definitions, and
    /// nobody asks for the records of most.
    Pair(Field),
}

impl Summary {
    /// That of `op`, which defines `symbol`.
    pub(crate) fn of(body: &Body, op: Op, symbol: Symbol, is_provisional: bool) -> Self {
        let attrs = match *body.attrs(op) {
            [first, other]
                if symbol.number().is_some()
                    && first == Field::new(&SYM_NAME, symbol)
                    && symbol.leaf() == symbol =>
            {
                Attributes::Pair(other)
            }
            _ => Attributes::Record(body.summary(op)),
        };
        Self { op: body.name(op), attrs, is_provisional }
    }

    /// The name and the attributes of the op, where `key` is that of its symbol.
    #[inline]
    pub(crate) fn record(self, key: Symbol) -> Attr {
        match self.attrs {
            Attributes::Record(record) => record,
            Attributes::Pair(other) => {
                Attr::record(self.op, &[Field::new(&SYM_NAME, key.leaf()), other])
            }
        }
    }
}

/// Where something is among the containers of a file.
///
/// A container that is all of its file is the *root*: it counts only towards `depth`, so that its
/// contents have the names and anchors that they would have without it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub(crate) struct Place {
    /// The symbol table, by its path from the root.
    pub(crate) table: Option<Symbol>,
    /// A list of the op names of the containers, the outermost first.
    containers: Option<Attr>,
    pub(crate) depth: u32,
}

impl Place {
    pub(crate) const IN_ROOT: Self = Self { table: None, containers: None, depth: 1 };

    /// The place inside a container here. One without a `name` goes by the count of `unnamed`
    /// ones before it.
    pub(crate) fn inside(self, op: Name, name: Option<Symbol>, unnamed: &mut u32) -> Self {
        let name = name.unwrap_or_else(|| {
            *unnamed += 1;
            Symbol::numbered(name!("unnamed table "), *unnamed)
        });
        let outer = self.containers.map_or(&[][..], Attr::items);
        let containers = Some(Attr::list(&[outer, &[op.as_attr()]].concat()));
        Self { table: Some(self.key(name)), containers, depth: self.depth + 1 }
    }

    /// The name from the root of what is called `symbol` here.
    #[inline]
    pub(crate) fn key(self, symbol: Symbol) -> Symbol {
        self.table.map_or(symbol, |table| symbol.inside(table))
    }

    pub(crate) fn container_names(self) -> Vec<Name> {
        self.containers.iter().flat_map(|list| list.items()).filter_map(|it| it.as_name()).collect()
    }
}
