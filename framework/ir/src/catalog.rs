//! [`Catalog`]: the dialects, formats, passes and analyses that plugins have registered.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use phiral_sdk::abi::PassKind;
use phiral_sdk::{Arity, Name, Role, Traits};
use rustc_hash::FxHashMap;

use crate::by_name::ByName;
use crate::host::hooks::{AnalysisHooks, Attached, DialectHooks, FormatHooks, PassHooks, Shared};

const USUAL_MOST_OPS: usize = 1 << 10;

/// A registered transform.
#[derive(Clone)]
pub struct PassEntry {
    /// Its name in a pipeline.
    pub name: String,
    /// What it does.
    pub summary: String,
    /// The library that it came from, or "bundled".
    pub origin: String,
    /// The only dialect whose functions it sees.
    pub dialect: Option<String>,
    /// The keys of its options.
    pub options: Vec<String>,
    /// What else a pipeline may call it.
    pub other_names: Vec<String>,
    /// What it runs on.
    pub kind: PassKind,
    /// Whether it also runs on functions that ask not to be optimized, and past a bisection's limit.
    pub is_required: bool,
    /// The format of the files that it surveys before it runs on their functions.
    pub surveyed_format: Option<String>,
    pub(crate) hooks: PassHooks,
}

impl PassEntry {
    /// All that a pipeline may call it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.other_names).map(String::as_str)
    }

    /// Whether `name` is one of those.
    pub fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

/// A registered analysis.
#[derive(Clone)]
pub struct AnalysisEntry {
    /// What plugins ask for.
    pub name: Name,
    /// What it finds.
    pub summary: String,
    /// The library that it came from, or "bundled".
    pub origin: String,
    /// The only dialect whose functions it sees.
    pub dialect: Option<String>,
    pub(crate) hooks: AnalysisHooks,
}

/// A registered file format.
#[derive(Clone)]
pub struct FormatEntry {
    /// Its word for `-x` and `--emit`.
    pub name: String,
    /// The format whose files it prints: itself, unless it is another's style.
    pub family: String,
    /// The library that it came from, or "bundled".
    pub origin: String,
    pub(crate) hooks: FormatHooks,
}

/// A registered dialect.
#[derive(Clone)]
pub struct DialectEntry {
    /// The prefix of its ops.
    pub name: String,
    /// What it is for.
    pub summary: String,
    /// The library that it came from, or "bundled".
    pub origin: String,
    /// Its ops, in the order given.
    pub ops: &'static [OpEntry],
    /// Its name, interned.
    pub(crate) prefix: Name,
    pub(crate) open: bool,
    pub(crate) phi: Option<Name>,
    /// Its hints and its locations.
    pub(crate) roles: ByName<Role>,
    pub(crate) hooks: DialectHooks,
}

/// A registered kind of op.
pub struct OpEntry {
    /// Its full name.
    pub name: Name,
    /// What it does.
    pub summary: String,
    /// What holds of every such op.
    pub traits: Traits,
    /// How many operands it has.
    pub operands: Arity,
    /// How many results it has.
    pub results: Arity,
    /// How many regions it has.
    pub regions: Arity,
    /// How many blocks it refers to.
    pub blocks: Arity,
    /// The attributes that it must have.
    pub attributes: Vec<Name>,
}

/// An op in the catalog, with a copy of what is asked for each of its instances.
#[derive(Clone)]
pub(crate) struct PlacedOp {
    /// The position of its dialect.
    pub(crate) dialect: usize,
    /// Of operands, results, regions and blocks.
    pub(crate) arities: [Arity; 4],
    pub(crate) attributes: &'static [Name],
    pub(crate) entry: &'static OpEntry,
    /// Its own or else its dialect's, by the place of each interface, once one has been asked for.
    interfaces: OnceLock<Box<[Option<Shared>]>>,
}

/// All that is registered. Each list is in the order of its names.
#[derive(Clone, Default)]
pub struct Catalog {
    /// The transforms.
    pub passes: BTreeMap<String, PassEntry>,
    /// The analyses.
    pub analyses: BTreeMap<String, AnalysisEntry>,
    /// The file formats.
    pub formats: BTreeMap<String, FormatEntry>,
    pub(crate) dialects: Vec<DialectEntry>,
    /// By the name of an op, type or dialect, each with the name of its interface.
    interfaces: FxHashMap<Name, Vec<(Name, Attached)>>,
    /// Numbers the interfaces from 0 up.
    interface_places: ByName<u32>,
    interface_count: usize,
    /// The attributes that have a role in some dialect.
    marked: ByName<()>,
    /// The attributes that mean the same on any dialect's ops: those with their dialect's prefix,
    /// and locations with a sigil, which no other dialect can take for a word of its own.
    shared_roles: ByName<Role>,
    /// The ops of all dialects.
    ops: Vec<PlacedOp>,
    /// The position of each in `ops`.
    op_places: ByName<u32>,
    /// Their traits once more, close together: every op that is made asks for its own.
    op_traits: ByName<Traits>,
}

impl Catalog {
    /// The pass that has `name` as one of its names.
    pub fn pass(&self, name: &str) -> Option<&PassEntry> {
        self.passes.values().find(|pass| pass.is_called(name))
    }

    /// The dialects.
    pub fn dialects(&self) -> &[DialectEntry] {
        &self.dialects
    }

    /// The dialect called `name`.
    pub fn dialect(&self, name: &[u8]) -> Option<&DialectEntry> {
        self.dialects.iter().find(|dialect| dialect.name.as_bytes() == name)
    }

    /// The definition of the op called `name`.
    #[inline]
    pub fn op(&self, name: Name) -> Option<&OpEntry> {
        self.placed_op(name).map(|op| op.entry)
    }

    #[inline]
    pub(crate) fn placed_op(&self, name: Name) -> Option<&PlacedOp> {
        self.ops.get(self.op_places.get(name)? as usize)
    }

    /// The position of the dialect that the op or type called `name` belongs to.
    #[inline]
    pub(crate) fn dialect_index(&self, name: Name) -> Option<usize> {
        self.placed_op(name).map(|op| op.dialect).or_else(|| self.dialect_by_prefix(name))
    }

    #[inline(never)]
    fn dialect_by_prefix(&self, name: Name) -> Option<usize> {
        let text = name.as_bytes();
        let is_its = |dialect: &DialectEntry| {
            let prefix = dialect.name.as_bytes();
            text.get(prefix.len()) == Some(&b'.') && prefix.iter().eq(&text[..prefix.len()])
        };
        let first = *text.first()?;
        let start = self.dialects.partition_point(|it| it.name.as_bytes().first() < Some(&first));
        let alike = self.dialects[start..].iter();
        Some(start + alike.take_while(|it| it.name.as_bytes()[0] == first).position(is_its)?)
    }

    #[inline]
    pub(crate) fn dialect_of(&self, name: Name) -> Option<&DialectEntry> {
        Some(&self.dialects[self.dialect_index(name)?])
    }

    /// What the attribute `name` means on an op called `op`.
    #[inline]
    pub(crate) fn role(&self, op: Name, name: Name) -> Role {
        if self.marked.get(name).is_none() {
            return Role::Meaning;
        }
        let own = self.dialect_of(op).and_then(|dialect| dialect.roles.get(name));
        own.unwrap_or_else(|| match self.shared_roles.get(name) {
            // Only its own dialect could say that an op does without something.
            Some(Role::Hint) if self.op(op).is_none() => Role::Meaning,
            found => found.unwrap_or(Role::Meaning),
        })
    }

    /// What is attached to `subject`, or else to its dialect.
    #[inline]
    pub(crate) fn interface(&self, subject: Name, interface: Name) -> Option<Shared> {
        let Some(op) = self.placed_op(subject) else {
            return self.interface_of_other(subject, interface);
        };
        let place = self.interface_places.get(interface)?;
        op.interfaces.get_or_init(|| self.interfaces_by_place(subject))[place as usize]
    }

    #[cold]
    fn interfaces_by_place(&self, subject: Name) -> Box<[Option<Shared>]> {
        let mut tables = vec![None; self.interface_count];
        for (name, table) in self.interfaces_of(subject) {
            if let Some(place) = self.interface_places.get(name) {
                tables[place as usize].get_or_insert(table);
            }
        }
        tables.into()
    }

    #[inline(never)]
    fn interface_of_other(&self, subject: Name, interface: Name) -> Option<Shared> {
        self.interfaces_of(subject).find(|(name, _)| *name == interface).map(|(_, table)| table)
    }

    fn interfaces_of(&self, subject: Name) -> impl Iterator<Item = (Name, Shared)> {
        let dialect = std::iter::once_with(move || self.dialect_of(subject).map(|it| it.prefix));
        let lists = [subject].into_iter().chain(dialect.flatten());
        lists
            .filter_map(|it| self.interfaces.get(&it))
            .flatten()
            .map(|(name, it)| (*name, it.table))
    }

    /// Attaches a table, or else returns the one that `subject` has for `interface` already.
    pub(crate) fn attach(
        &mut self,
        subject: Name,
        interface: Name,
        attached: Attached,
    ) -> Option<&Attached> {
        self.interface_places.slot(interface).get_or_insert_with(|| {
            self.interface_count += 1;
            self.interface_count as u32 - 1
        });
        let all = self.interfaces.entry(subject).or_default();
        let first = all.iter().position(|(name, _)| *name == interface);
        all.extend(first.is_none().then_some((interface, attached)));
        Some(&all[first?].1)
    }

    /// A copy that may still gain interfaces.
    pub(crate) fn draft(&self) -> Self {
        let mut draft = self.clone();
        draft.ops.iter_mut().for_each(|op| drop(op.interfaces.take()));
        draft
    }

    #[inline]
    pub(crate) fn traits_of(&self, name: Name) -> Traits {
        self.op_traits.get(name).unwrap_or_else(|| self.traits_of_undeclared(name))
    }

    #[inline(never)]
    fn traits_of_undeclared(&self, name: Name) -> Traits {
        let is_open = self.dialect_of(name).is_some_and(|dialect| dialect.open);
        if is_open { Traits::DYNAMIC } else { Traits::UNREGISTERED }
    }

    pub(crate) fn add_dialect(&mut self, dialect: DialectEntry) {
        let index = self.dialects.partition_point(|earlier| earlier.name <= dialect.name);
        for later in self.ops.iter_mut().filter(|op| op.dialect >= index) {
            later.dialect += 1;
        }
        // Room that is never touched takes no memory, while a table that grows is copied.
        self.ops.reserve(USUAL_MOST_OPS.saturating_sub(self.ops.len()));
        for op in dialect.ops {
            *self.op_places.slot(op.name) = Some(self.ops.len() as u32);
            *self.op_traits.slot(op.name) = Some(op.traits);
            self.ops.push(PlacedOp {
                dialect: index,
                arities: [op.operands, op.results, op.regions, op.blocks],
                attributes: &op.attributes,
                entry: op,
                interfaces: OnceLock::new(),
            });
        }
        for (name, role) in dialect.roles.iter() {
            *self.marked.slot(name) = Some(());
            let has_sigil = name.as_bytes().first().is_some_and(|it| b"!#$".contains(it));
            if name.dialect() == dialect.name || has_sigil && role == Role::Location {
                self.shared_roles.slot(name).get_or_insert(role);
            }
        }
        self.dialects.insert(index, dialect);
    }
}
