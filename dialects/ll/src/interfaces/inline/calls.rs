//! The calls in an inlined body: their tail markers and operand bundles.

use phiral_sdk::{Attr, Ir, Name, OpView, Value, name};

use super::{Site, attributes, unwinding};
use crate::prelude::*;

pub(super) fn bundle(ir: &Ir, call: CallOp, tag: Name) -> Option<&[Value]> {
    call.bundles(ir).find(|bundle| bundle.0 == tag).map(|bundle| bundle.1)
}

pub(super) fn adjust(ir: &mut Ir, site: &Site) {
    let marker = |ir: &Ir, call: CallOp| ir.attr(call.op(), &keys::TAIL).and_then(Attr::as_str);
    // `tail` promises that the callee leaves the frame alone, which is now the caller's frame.
    let copies_argument = (0..site.call.arguments(ir).len())
        .any(|index| site.call.param_attr(ir, index, name!("byval")).is_some());
    let keeps_tail = matches!(marker(ir, site.call), Some("tail" | "musttail")) && !copies_argument;
    let funclet = bundle(ir, site.call, name!("funclet")).map(<[Value]>::to_vec);
    let state = bundle(ir, site.call, name!("deopt")).map(<[Value]>::to_vec);
    let is_strict = ir
        .view::<FuncOp>(site.caller)
        .is_some_and(|it| it.function_attrs(ir).has(ir, name!("strictfp")));
    for call in site.calls(ir) {
        match marker(ir, call) {
            Some("tail" | "musttail") if keeps_tail => {
                ir.set_attr(call.op(), &keys::TAIL, name!("tail"))
            }
            Some("tail" | "musttail") => ir.remove_attr(call.op(), &keys::TAIL),
            _ => {}
        }
        if is_strict {
            attributes::add_to_call(ir, call, name!("strictfp"));
        }
        // A heap profile names its calls by the stack that leads to them.
        ir.remove_attr(call.op(), name!("!memprof"));
        ir.remove_attr(call.op(), name!("!callsite"));
        if funclet.is_some() || state.is_some() {
            inherit_bundles(ir, call, funclet.as_deref(), state.as_deref());
        }
    }
}

/// Puts `call` in the site's funclet unless it has its own, and the site's state before its own.
fn inherit_bundles(ir: &mut Ir, call: CallOp, funclet: Option<&[Value]>, state: Option<&[Value]>) {
    let inherit = |(tag, own): (Name, &[Value])| {
        let outer = state.filter(|_| tag == name!("deopt")).unwrap_or_default();
        (tag, [outer, own].concat())
    };
    let mut bundles: Vec<(Name, Vec<Value>)> = call.bundles(ir).map(inherit).collect();
    let is_real_call = call.intrinsic(ir).is_none_or(|name| name.starts_with("objc."))
        || unwinding::may_unwind(ir, call);
    if is_real_call && bundle(ir, call, name!("funclet")).is_none() {
        bundles.extend(funclet.map(|pad| (name!("funclet"), pad.to_vec())));
    }
    if !bundles.is_empty() {
        let mut operands = ir.operands(call.op())[..=call.arguments(ir).len()].to_vec();
        operands.extend(bundles.iter().flat_map(|bundle| &bundle.1));
        let size = |(tag, values): &(Name, Vec<Value>)| {
            Attr::list(&[tag.as_attr(), Attr::int(values.len() as i64)])
        };
        ir.set_operands(call.op(), &operands);
        ir.set_attr(
            call.op(),
            &keys::BUNDLES,
            Attr::list(&bundles.iter().map(size).collect::<Vec<_>>()),
        );
    }
}
