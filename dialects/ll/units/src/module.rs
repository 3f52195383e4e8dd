//! An index of a module's text: where each thing is defined, and who uses each symbol.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::symbol::{Id, Kind, Symbol, Use};
use crate::tokens::{bare, number, references, words};

#[derive(Default)]
pub(crate) struct Module<'a> {
    /// The source's name, the data layout and the triple.
    pub(crate) preamble: Vec<&'a str>,
    /// The lines of `module asm`.
    pub(crate) assembly: Vec<&'a str>,
    /// What follows the `=` of each, by its name or number.
    pub(crate) types: FxHashMap<&'a str, &'a str>,
    pub(crate) attributes: FxHashMap<u32, &'a str>,
    pub(crate) metadata: FxHashMap<u32, &'a str>,
    pub(crate) named_metadata: Vec<&'a str>,
    /// The line of each comdat, by its bare name.
    pub(crate) comdats: FxHashMap<&'a str, &'a str>,
    pub(crate) symbols: Vec<Symbol<'a>>,
    /// By bare name.
    ids: FxHashMap<&'a str, Id>,
    /// Whether the object can hold the symbol: it must, or something that must leads to it.
    pub(crate) is_live: Vec<bool>,
    /// For each symbol, its uses by live symbols. There, [`Use::symbol`] is the user.
    pub(crate) users: Vec<Vec<Use>>,
}

impl<'a> Module<'a> {
    pub(crate) fn read(text: &'a str) -> Result<Self, String> {
        let (mut module, mut rest) = (Self::default(), text);
        let function_end = memchr::memmem::Finder::new("\n}\n");
        while !rest.is_empty() {
            let end = match rest.starts_with("define ") {
                true => function_end.find(rest.as_bytes()).map(|at| at + 2),
                false => memchr::memchr(b'\n', rest.as_bytes()),
            };
            let (item, after) = rest.split_at(end.unwrap_or(rest.len()));
            module.add(item).ok_or_else(|| {
                let start: String = item.chars().take_while(|&it| it != '\n').take(40).collect();
                format!("its IR has `{start}`")
            })?;
            rest = after.get(1..).unwrap_or_default();
        }
        let ids = &module.ids;
        module.symbols.par_iter_mut().for_each(|symbol| symbol.uses = uses(symbol, ids));
        module.find_users();
        Ok(module)
    }

    fn add(&mut self, item: &'a str) -> Option<()> {
        let Some(first) = words(item).next().filter(|_| !item.starts_with(';')) else {
            return Some(());
        };
        let value = || item.get(first.len()..)?.strip_prefix(" = ");
        match (first, item.as_bytes()[0]) {
            ("source_filename" | "target", _) => self.preamble.push(item),
            ("module", _) => self.assembly.push(item),
            ("attributes", _) => {
                let (name, group) = item.strip_prefix("attributes ")?.split_once(" = ")?;
                self.attributes.insert(number(name)?, group);
            }
            ("define" | "declare", _) | (_, b'@') => {
                let name = references(item).map(|at| &item[at]).find(|it| it.starts_with('@'))?;
                self.ids.insert(bare(name), self.symbols.len());
                self.symbols.push(Symbol::read(name, item)?);
            }
            // A numbered type could not be told from a numbered value.
            (_, b'%') if number(first).is_none() => _ = self.types.insert(first, value()?),
            (_, b'$') => _ = self.comdats.insert(bare(first), item),
            (_, b'!') => match number(first) {
                Some(number) => _ = self.metadata.insert(number, value()?),
                None => self.named_metadata.push(item),
            },
            _ => return None,
        }
        Some(())
    }

    fn find_users(&mut self) {
        let mut members = FxHashMap::<&str, Vec<Id>>::default();
        let mut pending = Vec::new();
        for (id, symbol) in self.symbols.iter().enumerate() {
            if let Some(comdat) = symbol.comdat {
                members.entry(comdat).or_default().push(id);
            }
            if symbol.is_defined && !symbol.is_discardable() {
                pending.push(id);
            }
        }
        self.is_live = vec![false; self.symbols.len()];
        self.users = vec![Vec::new(); self.symbols.len()];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.is_live[id], true) {
                continue;
            }
            let symbol = &self.symbols[id];
            pending.extend(symbol.comdat.and_then(|it| members.remove(it)).unwrap_or_default());
            for &used in &symbol.uses {
                self.users[used.symbol].push(Use { symbol: id, ..used });
                pending.push(used.symbol);
            }
        }
    }

    pub(crate) fn id(&self, bare_name: &str) -> Option<Id> {
        self.ids.get(bare_name).copied()
    }

    pub(crate) fn live(&self) -> impl Iterator<Item = (Id, &Symbol<'a>)> {
        self.symbols.iter().enumerate().filter(|&(id, _)| self.is_live[id])
    }

    /// The one symbol that refers to `id`, apart from itself.
    pub(crate) fn sole_user(&self, id: Id) -> Option<Id> {
        let mut users = self.users[id].iter().map(|it| it.symbol).filter(|&user| user != id);
        users.next().filter(|&first| users.all(|user| user == first))
    }

    pub(crate) fn is_only_called(&self, id: Id) -> bool {
        self.users[id].iter().all(|it| it.is_call)
    }

    pub(crate) fn has_attribute(&self, function: &Symbol<'_>, attribute: &str) -> bool {
        let group = |word: &str| self.attributes.get(&word.strip_prefix('#')?.parse().ok()?);
        function.kind == Kind::Function
            && words(function.header)
                .find_map(group)
                .is_some_and(|group| group.split(' ').any(|word| word == attribute))
    }

    /// Whether `!llvm.module.flags` sets `flag` to something other than zero.
    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        let (set, unset) = (format!("!\"{flag}\", "), format!("!\"{flag}\", i32 0}}"));
        let lists = self.named_metadata.iter().filter(|it| it.starts_with("!llvm.module.flags "));
        let mut flags = lists.flat_map(|list| self.nodes_in(list));
        flags.any(|node| {
            self.metadata[&node].contains(&set) && !self.metadata[&node].contains(&unset)
        })
    }

    /// The numbers of the metadata nodes that `text` refers to.
    pub(crate) fn nodes_in(&self, text: &str) -> impl Iterator<Item = u32> {
        let nodes = references(text).map(|at| &text[at]).filter(|it| it.starts_with('!'));
        nodes.filter_map(number).filter(|node| self.metadata.contains_key(node))
    }
}

fn uses(symbol: &Symbol<'_>, ids: &FxHashMap<&str, Id>) -> Vec<Use> {
    let text = symbol.text;
    let globals = references(text).filter(|at| text.as_bytes()[at.start] == b'@');
    let after_own_name = globals.skip(1);
    after_own_name
        .filter_map(|at| {
            Some(Use {
                is_call: text[at.end..].starts_with('('),
                is_block_address: text[..at.start].ends_with("blockaddress("),
                symbol: *ids.get(bare(&text[at]))?,
            })
        })
        .collect()
}
