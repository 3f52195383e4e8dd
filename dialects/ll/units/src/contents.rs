//! The symbols of one unit: its own, and what they lead to.

use rustc_hash::FxHashMap;

use crate::module::Module;
use crate::sharing::{Mode, Sharing};
use crate::symbol::{Id, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The unit is its home.
    Own,
    /// The unit has a definition of its own.
    Copy,
    /// The unit may look into it, but does not emit it.
    Import,
    Declaration,
}

pub(crate) struct Contents {
    pub(crate) roles: FxHashMap<Id, Role>,
}

impl Contents {
    pub(crate) fn around(own: &[Id], module: &Module<'_>, sharing: &[Sharing]) -> Self {
        let mut roles: FxHashMap<_, _> = own.iter().map(|&id| (id, Role::Own)).collect();
        let mut pending = own.to_vec();
        while let Some(user) = pending.pop() {
            let is_emitted = roles[&user] != Role::Import;
            let is_code = module.symbols[user].kind == Kind::Function;
            for used in &module.symbols[user].uses {
                let id = used.symbol;
                let is_worth_importing = match module.symbols[id].kind {
                    Kind::Function => used.is_call && (is_emitted || sharing[id].is_absorbed),
                    _ => is_code,
                };
                let role = match sharing[id].mode {
                    Mode::Copied => Role::Copy,
                    Mode::Imported if is_worth_importing => Role::Import,
                    _ => Role::Declaration,
                };
                let known = roles.entry(id).or_insert(Role::Declaration);
                if *known == Role::Declaration && role != Role::Declaration {
                    *known = role;
                    pending.push(id);
                }
            }
        }
        Self { roles }
    }
}
