//! Which symbols must be in one unit for the object to be right.
//!
//! The first unit is the *anchor*. It holds what exists once in an object or depends on order:
//! module assembly, the lists of constructors, and variables in named sections.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::assembly::Assembly;
use crate::module::Module;
use crate::symbol::{Id, Kind};
use crate::tokens::bare;

pub(crate) struct Ties {
    /// A union-find forest over the symbols, and then the anchor.
    parents: Vec<Id>,
    /// One unit must define it, whatever copies there are.
    pub(crate) needs_home: Vec<bool>,
    /// Its body makes sense only in that unit.
    pub(crate) is_confined: Vec<bool>,
    /// Something other than IR knows it by name.
    pub(crate) keeps_name: Vec<bool>,
}

impl Ties {
    pub(crate) fn of(module: &Module<'_>) -> Result<Self, String> {
        let none = vec![false; module.symbols.len()];
        let mut ties = Self {
            parents: (0..=module.symbols.len()).collect(),
            needs_home: none.clone(),
            is_confined: none.clone(),
            keeps_name: none,
        };
        ties.tie_comdats(module);
        for (id, symbol) in module.live().filter(|(_, symbol)| symbol.is_defined) {
            if symbol.kind != Kind::Function && symbol.header.contains(", !associated !") {
                return Err(format!("`{}` is associated with another symbol", symbol.name));
            }
            if symbol.linkage == "appending" || symbol.kind == Kind::Variable && symbol.has_section
            {
                ties.tie(id, ties.anchor());
            }
            let stands_for_others = matches!(symbol.kind, Kind::Alias | Kind::IFunc);
            for used in &symbol.uses {
                if stands_for_others || symbol.linkage == "appending" {
                    ties.tie(used.symbol, id);
                } else if used.is_block_address {
                    ties.confine(module, vec![id, used.symbol], id);
                }
            }
            // Elsewhere it would look like an object of its own, at another address.
            if stands_for_others && !module.is_only_called(id) {
                ties.confine_users(module, id, id);
            }
        }
        ties.tie_assembly(module)?;
        for id in 0..ties.parents.len() {
            ties.parents[id] = ties.root(id);
        }
        Ok(ties)
    }

    pub(crate) fn anchor(&self) -> Id {
        self.parents.len() - 1
    }

    /// The same for all symbols that are tied together. It is [`Self::anchor`] for the anchor's.
    pub(crate) fn group(&self, id: Id) -> Id {
        self.parents[id]
    }

    fn root(&mut self, mut id: Id) -> Id {
        while self.parents[id] != id {
            self.parents[id] = self.parents[self.parents[id]];
            id = self.parents[id];
        }
        id
    }

    fn tie(&mut self, one: Id, other: Id) {
        for id in [one, other] {
            if let Some(needs_home) = self.needs_home.get_mut(id) {
                *needs_home = true;
            }
        }
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.min(other)] = one.max(other);
    }

    /// Keeps the bodies of `pending` in the unit of `place`, and with them those that must inline
    /// them.
    fn confine(&mut self, module: &Module<'_>, mut pending: Vec<Id>, place: Id) {
        while let Some(id) = pending.pop() {
            self.tie(id, place);
            if !std::mem::replace(&mut self.is_confined[id], true)
                && module.has_attribute(&module.symbols[id], "alwaysinline")
            {
                pending.extend(module.users[id].iter().map(|it| it.symbol));
            }
        }
    }

    fn confine_users(&mut self, module: &Module<'_>, id: Id, place: Id) {
        self.tie(id, place);
        self.confine(module, module.users[id].iter().map(|it| it.symbol).collect(), place);
    }

    fn tie_comdats(&mut self, module: &Module<'_>) {
        let mut first_members = FxHashMap::default();
        for (id, symbol) in module.live() {
            let Some(comdat) = symbol.comdat else { continue };
            let first = *first_members.entry(comdat).or_insert(id);
            if first != id {
                self.tie(id, first);
            }
            // The linker may drop the group, so no other unit may lean on its local symbols.
            if symbol.is_local() {
                self.confine_users(module, id, id);
                self.keeps_name[id] = module.comdats.contains_key(bare(symbol.name));
            }
        }
    }

    fn tie_assembly(&mut self, module: &Module<'_>) -> Result<(), String> {
        let inline = module.symbols.par_iter().enumerate().filter(|&(id, _)| module.is_live[id]);
        let inline = inline.filter_map(|(id, symbol)| Some((Some(id), Assembly::inside(symbol)?)));
        let mut pieces: Vec<_> = inline.collect();
        pieces.extend(Assembly::of_lines(module.assembly.iter().copied()).map(|it| (None, it)));
        if pieces.iter().any(|(_, assembly)| assembly.reads_a_file()) {
            return Err("its assembly reads a file".to_owned());
        }
        let is_shared = pieces.iter().any(|(_, assembly)| assembly.has_lasting_effect())
            || !module.assembly.is_empty();
        let anchor = self.anchor();
        for (function, assembly) in pieces {
            let mut is_anchored = is_shared;
            for id in assembly.names().filter_map(|name| module.id(name)) {
                let symbol = &module.symbols[id];
                is_anchored |= symbol.is_local();
                if !is_shared && !symbol.is_local()
                    || std::mem::replace(&mut self.keeps_name[id], true) && self.root(id) == anchor
                {
                    continue;
                }
                // What IR only declares, the assembly may define, and not as a global symbol.
                if symbol.is_local() || !symbol.is_defined {
                    self.confine_users(module, id, anchor);
                }
                self.tie(id, anchor);
            }
            if is_anchored {
                self.confine(module, Vec::from_iter(function), anchor);
            }
        }
        Ok(())
    }
}
