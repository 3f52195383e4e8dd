//! Debug information of an inlined body. Each location says through which calls it was inlined,
//! and what identifies one assignment or one loop is made anew for the copy.

use std::iter::successors;

use phiral_sdk::{Attr, Field, Ir, Name, Op, OpView, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Site, distinct, node};
use crate::prelude::*;

/// Each level copies the chain of calls below it, so a longer one would take quadratic space.
const DEEPEST: usize = 64;

fn inlined_at(ir: &Ir, location: Attr) -> Option<Attr> {
    node(ir, location).field(name!("inlinedAt")).filter(|&it| it != Attr::unit())
}

pub(crate) fn subprogram(attachments: Option<Attr>) -> Option<Attr> {
    attachments?.items().iter().find_map(|pair| match *pair.items() {
        [kind, node] if kind == keys::DBG.get().as_attr() => Some(node),
        _ => None,
    })
}

pub(super) fn fits(ir: &Ir, site: &Site) -> bool {
    let mut seen = FxHashSet::default();
    let calls = site.ops.iter().filter_map(|&op| inlined_at(ir, ir.attr(op, &keys::DBG)?));
    let fits = calls
        .filter(|&call| seen.insert(call))
        .all(|call| successors(Some(call), |&it| inlined_at(ir, it)).nth(DEEPEST).is_none());
    if !fits {
        let message =
            format_args!("this call is not inlined: the limit is {DEEPEST} nested debug locations");
        ir.remark(site.call, message);
    }
    fits
}

pub(super) fn relocate(ir: &mut Ir, site: &Site) {
    let own = subprogram(ir.attr(site.caller, &keys::ATTACHMENTS));
    let line_zero =
        |scope| Attr::record("ll.DILocation", &[Field::new("line", 0), Field::new("scope", scope)]);
    let call =
        own.map(|scope| ir.attr(site.call.op(), &keys::DBG).unwrap_or_else(|| line_zero(scope)));
    let wants_lines = ir.view::<FuncOp>(site.caller).is_some_and(|it| {
        it.function_attrs(ir).string(ir, name!("no-inline-line-tables")).is_none()
    });
    match call {
        Some(call)
            if wants_lines && subprogram(site.callee.field(&keys::ATTACHMENTS)).is_some() =>
        {
            let content = node(ir, call);
            let mut nesting =
                Nesting { call: distinct(ir, |_| content), renewed: FxHashMap::default() };
            site.ops.iter().for_each(|&op| nesting.nest_op(ir, op));
        }
        _ => site.ops.iter().for_each(|&op| attribute_to(ir, op, call)),
    }
}

fn is_location(ir: &Ir, term: Attr) -> bool {
    node(ir, term).head() == Some(name!("ll.DILocation"))
}

/// The items of the loop id on `op` after the first, if a location is among them.
fn located_loop(ir: &Ir, op: Op) -> Option<(Attr, &'static [Attr])> {
    let id = ir.attr(op, name!("!llvm.loop"))?;
    let hints = node(ir, id).items().get(1..)?;
    hints.iter().any(|&hint| is_location(ir, hint)).then_some((id, hints))
}

/// Makes `op` a part of the call to a debugger, or of nothing.
pub(crate) fn attribute_to(ir: &mut Ir, op: Op, call: Option<Attr>) {
    let intrinsic = ir.view::<CallOp>(op).and_then(|it| it.intrinsic(ir));
    if ir.is_debug(op) || intrinsic.is_some_and(|name| name.starts_with("dbg.")) {
        return ir.erase(op);
    }
    ir.remove_attr(op, name!("!DIAssignID"));
    match call.filter(|_| ir.opcode(op) != Some(Opcode::Alloca)) {
        Some(call) => ir.set_attr(op, &keys::DBG, call),
        None => ir.remove_attr(op, &keys::DBG),
    }
    if let Some((_, hints)) = located_loop(ir, op) {
        let hints: Vec<Attr> = hints.iter().copied().filter(|&it| !is_location(ir, it)).collect();
        let id = distinct(ir, |own| Attr::list(&[&[own], &hints[..]].concat()));
        ir.set_attr(op, name!("!llvm.loop"), id);
    }
}

struct Nesting {
    /// The location of the call, as a node of its own, which tells this copy from any other.
    call: Attr,
    /// The copy of each distinct node.
    renewed: FxHashMap<Attr, Attr>,
}

impl Nesting {
    fn nest_op(&mut self, ir: &mut Ir, op: Op) {
        if let Some(location) = ir.attr(op, &keys::DBG) {
            let nested = self.nest(ir, location);
            ir.set_attr(op, &keys::DBG, nested);
        }
        for key in [name!("!DIAssignID"), keys::ASSIGN_ID.get()] {
            if let Some(id) = ir.attr(op, key) {
                let content = node(ir, id);
                let id = *self.renewed.entry(id).or_insert_with(|| distinct(ir, |_| content));
                ir.set_attr(op, key, id);
            }
        }
        if let Some((id, hints)) = located_loop(ir, op) {
            let nest =
                |&hint: &Attr| if is_location(ir, hint) { self.nest(ir, hint) } else { hint };
            let hints: Vec<Attr> = hints.iter().map(nest).collect();
            let renew = || distinct(ir, |own| Attr::list(&[&[own], &hints[..]].concat()));
            let id = *self.renewed.entry(id).or_insert_with(renew);
            ir.set_attr(op, name!("!llvm.loop"), id);
        }
    }

    /// `location`, with the call at the outer end of its chain of calls.
    fn nest(&mut self, ir: &mut Ir, location: Attr) -> Attr {
        let chain = successors(inlined_at(ir, location), |&call| inlined_at(ir, call));
        let mut outer = self.call;
        for call in chain.take(DEEPEST).collect::<Vec<_>>().into_iter().rev() {
            let content = with_field(node(ir, call), name!("inlinedAt"), outer);
            outer = *self.renewed.entry(call).or_insert_with(|| distinct(ir, |_| content));
        }
        with_field(node(ir, location), name!("inlinedAt"), outer)
    }
}

fn with_field(record: Attr, name: Name, value: Attr) -> Attr {
    let others = record.fields().iter().copied().filter(|field| field.name != name);
    let fields: Vec<Field> = others.chain([Field::new(name, value)]).collect();
    Attr::record(name!("ll.DILocation"), &fields)
}
