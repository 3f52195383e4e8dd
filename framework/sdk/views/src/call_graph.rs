//! Which functions of a module may call which.

use crate::interfaces::{Call, Callable};
use crate::symbol_tables::is_table;
use crate::{HandleMap, Ir, Op, SymbolTables};

/// The functions of a module and the edges between them, as they were when this was made. It is for
/// passes on the module or on its symbols, and takes time in the size of what those see.
///
/// A function is an op that is [`Callable`], with or without a body. To name one counts as an edge,
/// since whoever has its address may call it.
pub struct CallGraph {
    functions: Vec<Op>,
    positions: HandleMap<Op, usize>,
    /// These three are by position.
    callees: Vec<Vec<usize>>,
    users: Vec<Vec<Op>>,
    calls: Vec<Vec<Op>>,
}

impl CallGraph {
    /// That of [`Ir::top`], with the symbol tables inside it.
    pub fn new(ir: &Ir) -> Self {
        let tables = SymbolTables::new(ir);
        let is_function = |&op: &Op| {
            ir.op_interface::<dyn Callable>(op).is_some_and(|it| it.signature(ir, op).is_some())
        };
        let functions: Vec<Op> = tables.members().iter().copied().filter(is_function).collect();
        let mut positions = HandleMap::default();
        functions.iter().zip(0..).for_each(|(&op, at)| _ = positions.insert(op, at));
        let mut callees = vec![Vec::new(); functions.len()];
        let [mut users, mut calls] = [(); 2].map(|()| vec![Vec::new(); functions.len()]);
        for &member in tables.members() {
            let find = |symbol| positions.get(tables.lookup(ir, member, symbol)?).copied();
            for named in SymbolTables::named_by(ir, member).into_iter().filter_map(find) {
                if users[named].last() != Some(&member) {
                    users[named].push(member);
                    positions.get(member).into_iter().for_each(|&at| callees[at].push(named));
                }
            }
            let inside = if is_table(ir, member) { Vec::new() } else { ir.walk(member) };
            for op in [member].into_iter().chain(inside) {
                let callee = ir.op_interface::<dyn Call>(op).and_then(|it| it.callee(ir, op));
                callee.and_then(find).into_iter().for_each(|at: usize| calls[at].push(op));
            }
        }
        Self { functions, positions, callees, users, calls }
    }

    /// All functions, those of outer tables first.
    pub fn functions(&self) -> &[Op] {
        &self.functions
    }

    /// The functions that `function` names, each once.
    pub fn callees(&self, function: Op) -> impl Iterator<Item = Op> {
        self.row(&self.callees, function).iter().map(|&at| self.functions[at])
    }

    /// All that names `function`, each once: its callers, and such others as a global that holds it.
    pub fn users(&self, function: Op) -> &[Op] {
        self.row(&self.users, function)
    }

    /// The ops that [`Call`] `function` directly. A pass on symbols sees none that lies in a body.
    pub fn calls(&self, function: Op) -> &[Op] {
        self.row(&self.calls, function)
    }

    /// Each function alone, or with the others on its cycles. Callees come before their callers.
    pub fn bottom_up(&self) -> Vec<Vec<Op>> {
        let ops = |members: Vec<usize>| members.into_iter().map(|at| self.functions[at]).collect();
        phiral_cfg::components(&self.callees).into_iter().map(ops).collect()
    }

    fn row<'a, T>(&self, rows: &'a [Vec<T>], function: Op) -> &'a [T] {
        self.positions.get(function).map_or(&[], |&at| &rows[at])
    }
}
