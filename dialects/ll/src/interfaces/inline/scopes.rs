//! Alias scopes hold within one run of their function. Two copies of a body in one caller are two
//! runs, so each gets scopes of its own.

use phiral_sdk::{Attr, Ir, OpView, name};
use rustc_hash::FxHashMap;

use super::{Site, distinct, node};
use crate::prelude::*;

pub(super) fn renew(ir: &mut Ir, site: &Site) {
    let mut renewed = Renewed::default();
    for &op in &site.ops {
        for key in [name!("!alias.scope"), name!("!noalias")] {
            if let Some(list) = ir.attr(op, key).filter(|_| !ir.is_erased(op)) {
                let list = renewed.list(ir, list);
                ir.set_attr(op, key, list);
            }
        }
    }
    for call in site.calls(ir) {
        if call.is_intrinsic(ir, "experimental.noalias.scope.decl")
            && let Some(&list) =
                ir.as_constant(ir.operand(call.op(), 1)).and_then(|it| it.items().first())
        {
            let list = Constant::metadata(renewed.list(ir, list)).value(ir);
            ir.set_operand(call.op(), 1, list);
        }
    }
}

/// The copy of each scope and each domain.
#[derive(Default)]
struct Renewed(FxHashMap<Attr, Attr>);

impl Renewed {
    fn list(&mut self, ir: &mut Ir, list: Attr) -> Attr {
        let scopes: Vec<Attr> =
            node(ir, list).items().iter().map(|&scope| self.scope(ir, scope)).collect();
        Attr::list(&scopes)
    }

    /// A scope is its identity, its domain and perhaps a name. A domain lacks the second.
    fn scope(&mut self, ir: &mut Ir, scope: Attr) -> Attr {
        let [_, domain, name @ ..] = node(ir, scope).items() else { return scope };
        let domain = self.copy(ir, *domain, node(ir, *domain).items().get(1..).unwrap_or_default());
        self.copy(ir, scope, &[&[domain], name].concat())
    }

    fn copy(&mut self, ir: &mut Ir, old: Attr, rest: &[Attr]) -> Attr {
        *self
            .0
            .entry(old)
            .or_insert_with(|| distinct(ir, |own| Attr::list(&[&[own], rest].concat())))
    }
}
