//! The slots that are about the module around a body.

use std::num::NonZeroU64;

use phiral_sdk::abi::{RawDefinition, Slice};
use phiral_sdk::{Attr, Field, Name, Op, Placement, Symbol};

use super::access::Neighbour;
use super::{lend, stamps};

slots! {
    fn symbol(cx, symbol: Symbol) -> Attr {
        #[inline(never)]
        fn ask(cx: &crate::Context<'_>, symbol: Symbol) -> Attr {
            cx.ask(|| cx.symbol(symbol)).flatten().unwrap_or(Attr::NONE)
        }
        cx.scope.recent_summary(symbol).unwrap_or_else(|| ask(cx, symbol))
    }

    fn symbol_op(cx, symbol: Symbol) -> Name {
        cx.ask(|| cx.symbol_op(symbol)).flatten().unwrap_or(Name::from_raw(0))
    }

    fn definition(cx, symbol: Symbol, transformed: bool) -> RawDefinition {
        let key = (symbol, cx.scope.inner_table());
        let is_answered = !transformed || cx.is_printing.get();
        if is_answered && !cx.neighbours.borrow().contains_key(&key) {
            let found = cx.ask(|| cx.definition(symbol)).flatten();
            cx.neighbours.borrow_mut().insert(key, found.map(|found| Neighbour::new(cx, found)));
        }
        match cx.neighbours.borrow().get(&key) {
            Some(Some(found)) if is_answered => RawDefinition { context: found.context.as_raw(), op: found.op },
            _ => RawDefinition { context: std::ptr::null_mut(), op: Op::NONE },
        }
    }

    fn definition_stamp(cx, symbol: Symbol) -> u64 {
        match cx.neighbours.borrow().get(&(symbol, cx.scope.inner_table())) {
            Some(Some(found)) => stamps::of(&found.body),
            _ => 0,
        }
    }

    fn module_stamp(cx) -> u64 { cx.module_stamp().map_or(0, NonZeroU64::get) }

    fn declare(cx, summary: Attr) { cx.ask(|| cx.declare(summary)); }

    fn fresh_symbol(cx, like: Symbol) -> Symbol {
        let ordinal = cx.fresh_count.replace(cx.fresh_count.get() + 1);
        cx.services().fresh_symbol(like, ordinal).unwrap_or_else(|| {
            cx.fail("asked for a fresh symbol, which only a pass may do");
            like
        })
    }

    fn symbols_used_by(cx, op: Op) -> Slice<'static, Symbol> {
        cx.used_symbols.replace(cx.symbols_used_by(cx.known(op)));
        lend(&cx.used_symbols.borrow())
    }

    fn placement(cx) -> Placement { cx.placement.get() }

    fn record_survey(cx, op: Op, key: Name, value: Attr) {
        cx.survey.found.borrow_mut().push((cx.known(op), Field::new(key, value)));
    }

    fn surveyed(cx, symbol: Symbol, key: Name) -> Attr {
        cx.ask(|| cx.surveyed(symbol, key)).flatten().unwrap_or(Attr::NONE)
    }
}
