//! The `func` dialect.

mod verify;

use phiral_sdk::interfaces::{Canonicalize, Inline, InlinePolicy, Jumps};
use phiral_sdk::{Attachment, Dialect, Ir, Methods, Op};

use crate::common::replace_results;

phiral_sdk::include_dialect!("func");

/// The dialect with its interfaces, for an executable to register.
pub const FUNC: Dialect = DIALECT.interfaces(&[
    Attachment::new("func.func", &Methods::<dyn Jumps>::of(&crate::cf::Jump)),
    Attachment::new("func.call", &Methods::<dyn Inline>::of(&Calls)),
    Attachment::new("func.call_indirect", &Methods::<dyn Canonicalize>::of(&Calls)),
    crate::meaning::attachment("func"),
]);

struct Calls;

impl Inline for Calls {
    fn policy(&self, ir: &Ir, call: Op) -> InlinePolicy {
        let Some(call) = ir.view::<CallOp>(call) else { return InlinePolicy::Never };
        let callee = call.callee(ir).as_symbol().and_then(|callee| ir.symbol(callee));
        match call.no_inline(ir) || callee.is_none_or(|it| it.field("no_inline").is_some()) {
            true => InlinePolicy::Never,
            false => InlinePolicy::IfSmall,
        }
    }
}

impl Canonicalize for Calls {
    /// A call of a `func.constant` becomes a direct one.
    fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool {
        let Some(call) = ir.view::<CallIndirectOp>(op) else { return false };
        let Some(constant) = ir.producer::<ConstantOp>(call.callee(ir)) else { return false };
        let (callee, arguments) = (constant.value(ir), call.arguments(ir).to_vec());
        let types = ir.types_of(call.outputs(ir));
        let direct = CallOp::build(&mut ir.before(op), &arguments, &types, callee);
        direct.set_arg_attrs(ir, call.arg_attrs(ir));
        direct.set_res_attrs(ir, call.res_attrs(ir));
        replace_results(ir, op, direct.outputs(ir).to_vec());
        true
    }
}
