//! Constants that cross calls. One solution of the whole module finds them, and each function then
//! starts from those of its parameters and its callees.
//!
//! ```text
//! func private @next(%x) { return %x + 1 }   =>   func private @next(%x) { return 3 }
//! func @f() { return call @next(2) }              func @f() { call @next(2); return 3 }
//! ```

use phiral_sdk::dataflow::{Dataflow, direct_callee};
use phiral_sdk::interfaces::{Callable, Linkage};
use phiral_sdk::{Attr, Field, Ir, Op, StaticName, Symbol, SymbolTables, Value};
use rustc_hash::FxHashMap;

use crate::lattice::{Constant, Fact, Propagation};

/// Lists with an encoded constant or a unit for each.
static PARAMETERS: StaticName = StaticName::new("parameters");
static RESULTS: StaticName = StaticName::new("results");

pub(crate) fn survey(ir: &Ir) -> Vec<(Op, Field)> {
    let (solution, mut found) = (Propagation::default().solve_module(ir), Vec::new());
    for &function in SymbolTables::new(ir).members() {
        let of_parameter = |&value: &Value| solution.fact(value).filter(|_| is_used(ir, value));
        let parameters = encode(parameters(ir, function).iter().map(of_parameter));
        let results = encode(solution.returned(function).iter().map(Some));
        for (name, list) in [(&PARAMETERS, parameters), (&RESULTS, results)] {
            found.extend(list.map(|list| (function, Field::new(name, list))));
        }
    }
    found
}

/// None unless one is a constant.
fn encode<'a>(facts: impl Iterator<Item = Option<&'a Fact>>) -> Option<Attr> {
    let constants = facts.map(|fact| fact.and_then(|it| it.constant));
    let all: Vec<Attr> = constants.map(|it| it.map_or_else(Attr::unit, Constant::encode)).collect();
    all.iter().any(|&it| it != Attr::unit()).then(|| Attr::list(&all))
}

/// The values in `root` that the survey has found constant.
pub(crate) fn given(ir: &Ir, root: Op) -> FxHashMap<Value, Constant> {
    let mut given = FxHashMap::default();
    // The survey follows no call of such a function, so its dialect need not pay for the search.
    if ir.op_interface::<dyn Linkage>(root).is_some() {
        return given;
    }
    let mut add = |values: &[Value], symbol: Symbol, name: &'static StaticName| {
        let listed = ir.surveyed(symbol, name).map_or(&[][..], Attr::items);
        let decode = |(&value, &term)| Some((value, Constant::decode(ir, term)?));
        given.extend(values.iter().zip(listed).filter_map(decode));
    };
    if let Some(own) = ir.symbol_of(root).filter(|_| ir.block_of(root) == Some(ir.top())) {
        add(parameters(ir, root), own, &PARAMETERS);
    }
    for call in ir.walk(root) {
        if let Some(callee) = direct_callee(ir, call)
            && ir.results(call).iter().any(|&result| is_used(ir, result))
        {
            add(ir.results(call), callee, &RESULTS);
        }
    }
    given
}

fn parameters(ir: &Ir, function: Op) -> &[Value] {
    let body = ir.op_interface::<dyn Callable>(function).and_then(|it| it.body(ir, function));
    body.and_then(|body| ir.entry_block(body)).map_or(&[], |entry| ir.arguments(entry))
}

fn is_used(ir: &Ir, value: Value) -> bool {
    ir.uses(value).next().is_some()
}
