//! The symbols of a whole module, for passes that see all of it.

use rustc_hash::FxHashMap;

use crate::{Block, Ir, Op, Symbol, Traits, name};

/// Who may name a symbol, as the attribute `sym_visibility` says.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// Anyone, also from outside the file.
    Public,
    /// The tables around its own, but nobody outside the file.
    Nested,
    /// Only its own table.
    Private,
}

impl Ir {
    /// Who may name the symbol that `op` defines.
    pub fn visibility(&self, op: Op) -> Visibility {
        match self.attr(op, name!("sym_visibility")).and_then(|it| it.as_bytes()) {
            Some(b"private") => Visibility::Private,
            Some(b"nested") => Visibility::Nested,
            _ => Visibility::Public,
        }
    }
}

/// The symbol table in [`Ir::top`] and those nested in it, as they were when this was made.
pub struct SymbolTables {
    top: Block,
    /// The ops directly in a table, each table's before those of the tables in it.
    members: Vec<Op>,
    /// By the op of a table, or none for the top one.
    definitions: FxHashMap<(Option<Op>, Symbol), Op>,
}

impl SymbolTables {
    /// Finds the tables and their symbols. Of two definitions of one symbol, the last counts.
    pub fn new(ir: &Ir) -> Self {
        let (top, mut definitions) = (ir.top(), FxHashMap::<_, Op>::default());
        let mut members: Vec<Op> = ir.ops(top).collect();
        let mut done = 0;
        definitions.reserve(members.len());
        while let Some(&op) = members.get(done) {
            let table = ir.parent_op(op).filter(|_| ir.block_of(op) != Some(top));
            definitions.extend(ir.symbol_of(op).map(|symbol| ((table, symbol), op)));
            if is_table(ir, op) {
                let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
                members.extend(blocks.flat_map(|block| ir.ops(block)));
            }
            done += 1;
        }
        Self { top, members, definitions }
    }

    /// The ops that stand directly in any of the tables, outer tables' first.
    pub fn members(&self) -> &[Op] {
        &self.members
    }

    /// The nearest table around `op`; none for the top one.
    pub fn table_around(&self, ir: &Ir, op: Op) -> Option<Op> {
        let outer = |&op: &Op| ir.parent_op(op).filter(|_| ir.block_of(op) != Some(self.top));
        std::iter::successors(outer(&op), outer).find(|&op| is_table(ir, op))
    }

    /// The op that `symbol` means where `user` names it.
    pub fn lookup(&self, ir: &Ir, user: Op, symbol: Symbol) -> Option<Op> {
        self.resolve(ir, user, symbol).last().flatten()
    }

    /// The op that each name in the path of `symbol` means where `user` names it.
    pub fn resolve(&self, ir: &Ir, user: Op, symbol: Symbol) -> impl Iterator<Item = Option<Op>> {
        let mut table = self.table_around(ir, user);
        // Only a name with `@` stops at the nearest table.
        while let Some(inner) = table.filter(|_| symbol.space() != name!("@"))
            && !self.definitions.contains_key(&(table, symbol))
        {
            table = self.table_around(ir, inner);
        }
        symbol.path().scan(Some(table), |table, name| {
            let found = table.and_then(|table| self.definitions.get(&(table, name)).copied());
            *table = found.map(Some);
            Some(found)
        })
    }

    /// The members that name `definition`, in their attributes or anywhere inside them, alone or as
    /// a part of a path. This takes time in the size of the module.
    pub fn users(&self, ir: &Ir, definition: Op) -> Vec<Op> {
        let names_it = |&user: &Op| {
            let mut used = Self::named_by(ir, user).into_iter();
            used.any(|symbol| self.resolve(ir, user, symbol).any(|op| op == Some(definition)))
        };
        self.members.iter().copied().filter(|&op| !ir.is_erased(op)).filter(names_it).collect()
    }

    /// What a member names in its own table. What is inside a table names things in that one.
    pub(crate) fn named_by(ir: &Ir, member: Op) -> Vec<Symbol> {
        if !is_table(ir, member) {
            return ir.symbols_used_by(member);
        }
        let mut pending: Vec<_> = ir.attrs(member).iter().map(|field| field.value).collect();
        let mut found = Vec::new();
        while let Some(term) = pending.pop() {
            found.extend(term.as_symbol());
            pending.extend(term.as_type().map_or(term.items(), |ty| ty.params()));
            pending.extend(term.fields().iter().map(|field| field.value));
        }
        found
    }

    /// Gives what `definition` defines the name `new`, there and in all its users, unless its table
    /// has that name. This needs the bodies, so it is for a pass on the whole module.
    pub fn rename(&mut self, ir: &mut Ir, definition: Op, new: Symbol) -> bool {
        let table = self.table_around(ir, definition);
        let old =
            ir.symbol_of(definition).filter(|_| !self.definitions.contains_key(&(table, new)));
        let Some(old) = old else { return false };
        for user in self.users(ir, definition) {
            let renamed = |symbol: Symbol| {
                let names = symbol.path().zip(self.resolve(ir, user, symbol));
                let names = names.map(|(name, op)| if op == Some(definition) { new } else { name });
                (symbol, names.reduce(|table, name| name.inside(table)).unwrap_or(symbol))
            };
            let names: FxHashMap<_, _> =
                Self::named_by(ir, user).into_iter().map(renamed).collect();
            let mut ops = if is_table(ir, user) { Vec::new() } else { ir.walk(user) };
            ops.push(user);
            ir.replace_symbols_in_each(&ops, |symbol| names.get(&symbol).copied());
        }
        ir.replace_symbols_in_each(&[definition], |symbol| (symbol == old).then_some(new));
        self.definitions.remove(&(table, old));
        self.definitions.insert((table, new), definition);
        true
    }
}

pub(crate) fn is_table(ir: &Ir, op: Op) -> bool {
    ir.declared_traits(op).contains(Traits::SYMBOL_TABLE)
}
