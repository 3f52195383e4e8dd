//! Calls of the C library and of intrinsics.

use std::cell::RefCell;

use phiral_ll::prelude::*;
use phiral_sdk::{Lowering, Op, Rewriter, Symbol, Type, Value};
use rustc_hash::FxHashMap;

/// What one module has been given.
#[derive(Default)]
pub(super) struct Library {
    strings: RefCell<FxHashMap<Vec<u8>, Value>>,
}

impl Library {
    pub(super) fn string(&self, rw: &mut Rewriter<'_>, text: &[u8]) -> Value {
        *self.strings.borrow_mut().entry(text.to_vec()).or_insert_with(|| rw.c_string(text))
    }

    /// Declines if the module has given one of `names` a meaning of its own.
    pub(super) fn reserve(&self, lowering: &mut Lowering<'_>, names: &[&str]) -> Option<()> {
        let is_taken = |name: &&&str| {
            lowering.definition(Symbol::new(name)).is_some_and(|it| {
                it.regions(it.op()).first().is_none_or(|&body| it.entry_block(body).is_some())
            })
        };
        match names.iter().find(is_taken) {
            Some(name) => lowering.decline(format_args!(
                "it needs the C library's `@{name}`, and the module defines that name"
            )),
            None => Some(()),
        }
    }
}

/// A call of a function that takes just these arguments.
pub(super) fn call(rw: &mut Rewriter<'_>, name: &str, result: Type, arguments: &[Value]) -> Op {
    let ty = types::function(result, &rw.types_of(arguments), false);
    rw.call_function(name, ty, arguments)
}

/// The result of `llvm.BASE`, overloaded on the type of its first argument, which it also gives.
pub(super) fn intrinsic(rw: &mut Rewriter<'_>, base: &str, arguments: &[Value]) -> Value {
    let ty = rw.type_of(arguments[0]);
    let op = call(rw, &format!("llvm.{base}.{}", types::mangle(ty)), ty, arguments);
    rw.result(op)
}

pub(super) fn memmove(rw: &mut Rewriter<'_>, to: Value, from: Value, bytes: Value) {
    let [first, second] = [to, from].map(|pointer| types::mangle(rw.type_of(pointer)));
    let is_volatile = rw.zero(types::i1());
    call(
        rw,
        &format!("llvm.memmove.{first}.{second}.i64"),
        types::void(),
        &[to, from, bytes, is_volatile],
    );
}
