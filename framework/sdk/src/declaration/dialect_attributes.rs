//! Attributes such as `bufferization.writable`, which one dialect defines and any op may carry.

use crate::{Attr, Dispatch, Field, Ir, Methods, Name, Op, name};

crate::define_interface! {
    /// A dialect that checks the attributes whose names start with its own. Attach it to the dialect.
    pub trait DialectAttributes = "phiral.dialect-attributes" {
        /// Reports what is wrong with `attribute` on `op`.
        fn verify_on_op(&self, ir: &Ir, op: Op, attribute: Field) -> () {}

        /// Likewise, for an attribute of an argument of `function`.
        fn verify_on_argument(&self, ir: &Ir, function: Op, attribute: Field) -> () {}
    }
}

fn owner(ir: &Ir, attribute: Name) -> Option<&'static dyn DialectAttributes> {
    let text = attribute.as_bytes();
    let dialect =
        (text.contains(&b'.') && !text.starts_with(b"builtin.")).then(|| attribute.dialect())?;
    ir.interface::<Methods<dyn DialectAttributes>>(dialect).map(<dyn DialectAttributes>::caller)
}

/// Has each dialect check its attributes on `op` and on the arguments of `op`.
pub(super) fn verify(ir: &Ir, op: Op) {
    for &field in ir.attrs(op) {
        if field.name == name!("arg_attrs") {
            for &inner in field.value.items().iter().copied().flat_map(Attr::fields) {
                owner(ir, inner.name).inspect(|owner| owner.verify_on_argument(ir, op, inner));
            }
        } else if let Some(owner) = owner(ir, field.name) {
            owner.verify_on_op(ir, op, field);
        }
    }
}
