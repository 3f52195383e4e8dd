//! Erasing what a module defines, or leaving only its declaration.

use phiral_sdk::{Attr, HandleSet, InsertPoint, Ir, Op, Symbol, SymbolTables, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Choice, has_body, is_definition, rules};

/// The definitions of a module. Names of all tables count alike, which at worst keeps too much.
struct Definitions {
    all: Vec<Op>,
    by_name: FxHashMap<Symbol, Vec<Op>>,
}

impl Definitions {
    fn new(ir: &Ir) -> Self {
        let all = SymbolTables::new(ir).members().to_vec();
        let mut by_name: FxHashMap<Symbol, Vec<Op>> = FxHashMap::default();
        for &op in &all {
            ir.symbol_of(op).into_iter().for_each(|name| by_name.entry(name).or_default().push(op));
        }
        Self { all, by_name }
    }

    fn parts(&self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.all.iter().copied().filter(|&op| is_definition(ir, op))
    }

    /// Calls `visit` once on each definition that is named by one of `pending`, or by what an
    /// earlier call returned.
    fn follow(
        &self,
        ir: &mut Ir,
        mut pending: Vec<Op>,
        mut visit: impl FnMut(&mut Ir, Op) -> Option<Op>,
    ) {
        let mut seen = FxHashSet::default();
        while let Some(op) = pending.pop() {
            for name in names(ir, op).filter(|&name| seen.insert(name)) {
                let named = self.by_name.get(&name).into_iter().flatten();
                pending.extend(named.filter_map(|&it| visit(ir, it)));
            }
        }
    }

    /// Takes all that something else needs out of `doomed`. Where `may_declare`, a declaration will do.
    fn spare_named(&self, ir: &mut Ir, doomed: &mut HandleSet<Op>, may_declare: &HandleSet<Op>) {
        let kept = self.all.iter().copied().filter(|&op| !doomed.contains(op)).collect();
        self.follow(ir, kept, |ir, op| {
            let declaration = may_declare.contains(op).then(|| declaration(ir, op)).flatten();
            declaration.or_else(|| doomed.remove(op).then_some(op))
        });
    }

    fn erase(&self, ir: &mut Ir, doomed: &HandleSet<Op>) {
        self.all.iter().rev().filter(|&&op| doomed.contains(op)).for_each(|&op| ir.erase(op));
    }
}

/// What is inside a table speaks for itself.
fn names(ir: &Ir, op: Op) -> impl Iterator<Item = Symbol> + use<> {
    let used = if ir.has(op, Traits::SYMBOL_TABLE) { Vec::new() } else { ir.symbols_used_by(op) };
    used.into_iter().flat_map(Symbol::path)
}

fn set_of(ops: &[Op]) -> HandleSet<Op> {
    let mut set = HandleSet::default();
    ops.iter().for_each(|&op| _ = set.insert(op));
    set
}

fn is_function(ir: &Ir, op: Op) -> bool {
    has_body(ir, op) && !ir.has(op, Traits::SYMBOL_TABLE)
}

fn declaration(ir: &mut Ir, op: Op) -> Option<Op> {
    rules(ir, op).declare(ir, op).or_else(|| {
        (has_body(ir, op) && ir.has(op, Traits::FUNCTION)).then(|| {
            let copy = ir.clone_op(op, InsertPoint::Before(op));
            ir.set_attr(copy, "sym_visibility", Attr::string("private"));
            copy
        })
    })
}

/// Erases functions, with the data that holds them and all that only they need. Of what is still
/// named, a declaration stays.
pub(crate) fn drop_functions_with_their_needs(ir: &mut Ir, choice: &Choice) {
    let definitions = Definitions::new(ir);
    let mut chosen = choice.among(ir, definitions.parts(ir).filter(|&op| is_function(ir, op)));
    let gone: FxHashSet<Symbol> = chosen.iter().filter_map(|&op| ir.symbol_of(op)).collect();
    let holds_one = |&op: &Op| !has_body(ir, op) && names(ir, op).any(|it| gone.contains(&it));
    chosen.extend(definitions.parts(ir).filter(holds_one));
    erase_with_needs(ir, &definitions, chosen);
}

/// The same for what has no body and is named by nothing.
pub(crate) fn drop_roots_with_their_needs(ir: &mut Ir, choice: &Choice) {
    let definitions = Definitions::new(ir);
    let named: FxHashSet<Symbol> = definitions.all.iter().flat_map(|&op| names(ir, op)).collect();
    let is_root =
        |&op: &Op| !has_body(ir, op) && ir.symbol_of(op).is_none_or(|it| !named.contains(&it));
    let chosen = choice.among(ir, definitions.parts(ir).filter(is_root));
    erase_with_needs(ir, &definitions, chosen);
}

fn erase_with_needs(ir: &mut Ir, definitions: &Definitions, chosen: Vec<Op>) {
    let (may_declare, mut doomed) = (set_of(&chosen), set_of(&chosen));
    definitions.follow(ir, chosen, |ir, op| (!has_body(ir, op) && doomed.insert(op)).then_some(op));
    definitions.spare_named(ir, &mut doomed, &may_declare);
    definitions.erase(ir, &doomed);
}

/// Erases what has no body, unless something else names it.
pub(crate) fn erase_unnamed(ir: &mut Ir, choice: &Choice) {
    erase(ir, choice, false);
}

/// The same for functions and symbol tables.
pub(crate) fn erase_unnamed_bodies(ir: &mut Ir, choice: &Choice) {
    erase(ir, choice, true);
}

fn erase(ir: &mut Ir, choice: &Choice, with_body: bool) {
    let definitions = Definitions::new(ir);
    let unnamed = |ir: &mut Ir, ops: &[Op]| {
        let mut doomed = set_of(ops);
        definitions.spare_named(ir, &mut doomed, &HandleSet::default());
        doomed
    };
    let mut parts: Vec<Op> =
        definitions.parts(ir).filter(|&op| has_body(ir, op) == with_body).collect();
    let may_go = unnamed(ir, &parts);
    parts.retain(|&op| may_go.contains(op));
    let chosen = choice.among(ir, parts);
    let doomed = unnamed(ir, &chosen);
    definitions.erase(ir, &doomed);
}

pub(crate) fn declare(ir: &mut Ir, choice: &Choice) {
    let definitions = Definitions::new(ir);
    let mut pairs = Vec::new();
    for op in definitions.parts(ir).collect::<Vec<_>>() {
        pairs.extend(declaration(ir, op).map(|declaration| (op, declaration)));
    }
    let chosen = set_of(&choice.among(ir, pairs.iter().map(|&(op, _)| op)));
    for (op, declaration) in pairs {
        ir.erase(if chosen.contains(op) { op } else { declaration });
    }
}
