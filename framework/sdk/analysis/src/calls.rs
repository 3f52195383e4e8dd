//! Which calls of a module an analysis may follow, and which functions have no other callers.

use std::ops::Range;

use phiral_views::interfaces::{Call, Callable, Exit, Inline, Linkage};
use phiral_views::{
    Attr, Block, HandleMap, HandleSet, Ir, Op, SYM_NAME, Symbol, SymbolTables, Traits, Type, Value,
    Visibility,
};
use rustc_hash::FxHashSet;

/// The symbol that `op` calls, if that is sure to be one of the nearest symbol table. An op that no
/// dialect knows may be a table itself.
pub fn direct_callee(ir: &Ir, op: Op) -> Option<Symbol> {
    let callee = ir.op_interface::<dyn Call>(op)?.callee(ir, op)?;
    let mut around = std::iter::successors(ir.parent_op(op), |&it| ir.parent_op(it))
        .map(|it| ir.declared_traits(it))
        .take_while(|traits| !traits.contains(Traits::SYMBOL_TABLE));
    (callee.table().is_none() && !around.any(|traits| traits.contains(Traits::UNREGISTERED)))
        .then_some(callee)
}

/// A function whose body is the one that its calls run.
pub(crate) struct Callee {
    pub(crate) entry: Block,
    /// Whether all that name it are calls which are followed.
    pub(crate) is_closed: bool,
    /// The operands of one of its returns, unless a call may get anything else than those.
    pub(crate) returned: Option<Vec<Value>>,
    results: &'static [Type],
}

#[derive(Default)]
pub(crate) struct Calls {
    pub(crate) callees: HandleMap<Op, Callee>,
    /// For each call that is followed, its function and the positions of its arguments.
    pub(crate) sites: HandleMap<Op, (Op, Range<usize>)>,
    /// The ops that return from a callee whose results are followed.
    pub(crate) returns: HandleSet<Op>,
}

impl Calls {
    pub(crate) fn of_module(ir: &Ir) -> Self {
        let (tables, mut calls) = (SymbolTables::new(ir), Self::default());
        tables.members().iter().for_each(|&op| _ = calls.add_callee(ir, op));
        let mut other_uses = Mentions::default();
        for op in ir.module_ops() {
            other_uses.add(ir, op, calls.add_site(ir, &tables, op));
        }
        for &op in tables.members() {
            if let Some((callee, symbol)) = calls.callees.get_mut(op).zip(ir.symbol_of(op)) {
                callee.is_closed &= !other_uses.names.contains(&symbol);
            }
        }
        calls
    }

    fn add_callee(&mut self, ir: &Ir, op: Op) -> Option<()> {
        let callable = ir.op_interface::<dyn Callable>(op)?;
        // Under a dialect's own rules of linkage, another definition may take the place of this one.
        let is_final = ir.op_interface::<dyn Linkage>(op).is_none();
        let is_plain = ir.has(op, Traits::ISOLATED) && !ir.has(op, Traits::NO_OPTIMIZE);
        let body =
            callable.body(ir, op).filter(|&it| is_final && is_plain && ir.regions(op) == [it])?;
        let results = callable.signature(ir, op)?.as_function()?.1;
        let is_closed = ir.visibility(op) == Visibility::Private;
        let mut callee =
            Callee { entry: ir.entry_block(body)?, is_closed, returned: None, results };
        let returns = returns_of(ir, op, results).unwrap_or_default();
        callee.returned = returns.first().map(|&first| ir.operands(first).to_vec());
        returns.into_iter().for_each(|it| _ = self.returns.insert(it));
        self.callees.insert(op, callee);
        Some(())
    }

    /// Returns the symbol that `op` calls, if the call is followed.
    fn add_site(&mut self, ir: &Ir, tables: &SymbolTables, op: Op) -> Option<Symbol> {
        let symbol = direct_callee(ir, op)?;
        let function = tables.lookup(ir, op, symbol)?;
        let callee = self.callees.get_mut(function)?;
        let Some(arguments) = callee.arguments_of(ir, op) else {
            // What is said of a function's results must hold at each of its direct calls.
            callee.returned = None;
            return None;
        };
        self.sites.insert(op, (function, arguments));
        Some(symbol)
    }
}

impl Callee {
    /// The positions of the arguments of `call`, if it passes values both ways just as they are.
    fn arguments_of(&self, ir: &Ir, call: Op) -> Option<Range<usize>> {
        let arguments = ir.op_interface::<dyn Call>(call)?.arguments(ir, call)?;
        let given = ir.operands(call).get(arguments.clone())?;
        let inline = ir.op_interface::<dyn Inline>(call);
        let converts = |at| inline.is_some_and(|it| it.converts_argument(ir, call, at));
        let fits = ir.types_of(given) == ir.types_of(ir.arguments(self.entry))
            && ir.types_of(ir.results(call)) == self.results
            && !(0..given.len()).any(converts)
            && ir.regions(call).is_empty();
        fits.then_some(arguments)
    }
}

/// None if control may come back from `function` in any other way than by a return in its body.
fn returns_of(ir: &Ir, function: Op, results: &[Type]) -> Option<Vec<Op>> {
    let exit = |op| ir.op_interface::<dyn Inline>(op).map_or(Exit::Unknown, |it| it.exit(ir, op));
    let mut returns = Vec::new();
    for block in ir.blocks(ir.body(function)).filter(|&it| ir.successors(it).is_empty()) {
        let last = ir.last_op(block)?;
        match exit(last) {
            Exit::Returns if ir.types_of(ir.operands(last)) == results => {
                returns.push(last);
            }
            Exit::Diverges => {}
            _ => return None,
        }
    }
    let is_return = |&op: &Op| ir.has(op, Traits::TERMINATOR) && exit(op) == Exit::Returns;
    (ir.walk(function).into_iter().filter(is_return).count() == returns.len()).then_some(returns)
}

/// The names in the symbols that ops hold, in whichever table.
#[derive(Default)]
struct Mentions {
    names: FxHashSet<Symbol>,
    seen: FxHashSet<Attr>,
    pending: Vec<Attr>,
}

impl Mentions {
    /// Adds all that `op` itself names, but for one mention of `callee`.
    fn add(&mut self, ir: &Ir, op: Op, callee: Option<Symbol>) {
        let pending = &mut self.pending;
        pending
            .extend(ir.attrs(op).iter().filter(|it| it.name != SYM_NAME.get()).map(|it| it.value));
        pending.extend(ir.operands(op).iter().filter_map(|&it| ir.as_constant(it)));
        if let Some(at) =
            callee.and_then(|it| pending.iter().position(|&term| term == it.as_attr()))
        {
            pending.swap_remove(at);
        }
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let values = ir.results(op).iter().chain(blocks.flat_map(|block| ir.arguments(block)));
        pending.extend(values.map(|&value| ir.type_of(value).as_attr()));
        while let Some(term) = pending.pop() {
            if self.seen.insert(term) {
                self.names.extend(term.as_symbol().into_iter().flat_map(Symbol::path));
                pending.extend(term.as_type().map_or(term.items(), Type::params));
                pending.extend(term.fields().iter().map(|field| field.value));
            }
        }
    }
}
