//! Erases the definitions that nothing needs.
//!
//! ```text
//! define internal void @unused() { .. }
//! define internal void @helper() { .. }      =>     define internal void @helper() { .. }
//! define void @entry() { call @helper() }           define void @entry() { call @helper() }
//! ```
//!
//! Each one that may go is presumed dead until something live needs it, so dead cycles go too. The
//! pass sees only the module's outline.

use phiral_sdk::interfaces::Linkage;
use phiral_sdk::{HandleMap, HandleSet, Ir, Op, Pass, Symbol, SymbolTables, Traits, Visibility};

phiral_sdk::register!(
    Pass::on_symbols("symbol-dce", "Erases the functions and globals that nothing needs", run)
        .also_named(&["globaldce"])
);

fn run(ir: &mut Ir) {
    let tables = SymbolTables::new(ir);
    let Liveness { live, loose_ends } = Liveness::find(ir, &tables);
    for (op, symbols) in loose_ends {
        let is_dead = |&it: &Symbol| tables.lookup(ir, op, it).is_some_and(|it| !live.contains(it));
        let erased: Vec<Symbol> = symbols.into_iter().filter(is_dead).collect();
        if let Some(linkage) = ir.op_interface::<dyn Linkage>(op).filter(|_| !erased.is_empty()) {
            linkage.forget(ir, op, erased);
        }
    }
    let mut count = 0;
    for &op in tables.members() {
        if !live.contains(op) && !ir.is_erased(op) {
            ir.erase(op);
            count += 1;
        }
    }
    ir.count("symbols erased", count);
}

#[derive(Default)]
struct Liveness {
    live: HandleSet<Op>,
    /// The live ops that may name more than they need, with all that they name.
    loose_ends: Vec<(Op, Vec<Symbol>)>,
}

impl Liveness {
    fn find(ir: &Ir, tables: &SymbolTables) -> Self {
        let (mut pending, hides_nested) = (Vec::new(), is_whole_file(ir));
        // What is live once an op is: the fixed contents of a table, and the members of a group.
        let mut followers: HandleMap<Op, Vec<Op>> = HandleMap::default();
        for &op in tables.members() {
            let linkage = ir.op_interface::<dyn Linkage>(op);
            let leader = match is_discardable(ir, op, hides_nested) {
                true => linkage.and_then(|it| tables.lookup(ir, op, it.stays_with(ir, op)?)),
                false => tables.table_around(ir, op).or_else(|| {
                    pending.push(op);
                    None
                }),
            };
            if let Some(leader) = leader {
                followers.slot(leader).get_or_insert_default().push(op);
            }
        }
        let mut found = Self::default();
        while let Some(op) = pending.pop() {
            if !found.live.insert(op) {
                continue;
            }
            pending.extend(followers.get(op).into_iter().flatten());
            let named = ir.symbols_used_by(op);
            let needed =
                ir.op_interface::<dyn Linkage>(op).and_then(|it| it.needs(ir, op, named.clone()));
            for &symbol in needed.as_ref().unwrap_or(&named) {
                pending.extend(tables.resolve(ir, op, symbol).flatten());
            }
            if needed.is_some_and(|needed| needed != named) {
                found.loose_ends.push((op, named));
            }
        }
        found
    }
}

fn is_discardable(ir: &Ir, op: Op, hides_nested: bool) -> bool {
    let by_visibility = || match ir.visibility(op) {
        Visibility::Public => false,
        Visibility::Nested => hides_nested,
        Visibility::Private => true,
    };
    let by_dialect = || ir.op_interface::<dyn Linkage>(op)?.is_discardable(ir, op);
    ir.symbol_of(op).is_some()
        && !ir.declared_traits(op).contains(Traits::UNREGISTERED)
        && by_dialect().unwrap_or_else(by_visibility)
}

/// Whether the pass sees all who could name a symbol: it is not anchored on a table that others
/// can reach into.
fn is_whole_file(ir: &Ir) -> bool {
    let table = ir.region_of(ir.top()).and_then(|region| ir.owner(region));
    let Some(table) = table.filter(|&table| ir.symbol_of(table).is_some()) else { return true };
    let is_alone =
        |block| ir.ops(block).all(|op| op == table || ir.traits(op).contains(Traits::FRAMING));
    ir.parent_op(table).is_none() && ir.block_of(table).is_some_and(is_alone)
}
