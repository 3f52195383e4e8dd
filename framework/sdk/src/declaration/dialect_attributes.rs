//! Attributes such as `bufferization.writable`, which one dialect defines and any op may carry.

use crate::{Attr, Dispatch, Field, Ir, Methods, Op, name};

crate::define_interface! {
    /// A dialect that checks the attributes whose names start with its own. Attach it to the dialect.
    pub trait DialectAttributes = "phiral.dialect-attributes" {
        /// What is wrong with `attribute` on `op`, if anything is.
        fn fault_on_op(&self, ir: &Ir, op: Op, attribute: Field) -> Option<String> { None }

        /// Likewise, for an attribute of an argument of `function`.
        fn fault_on_argument(&self, ir: &Ir, function: Op, attribute: Field) -> Option<String> {
            None
        }
    }
}

/// The first fault that a dialect finds in its attributes on `op` and on the arguments of `op`.
pub(super) fn fault(ir: &Ir, op: Op) -> Option<String> {
    let owner = |field: &Field| {
        let (name, dot) = (field.name.as_bytes(), field.name.as_bytes().iter().position(|&it| it == b'.')?);
        let dialect = (&name[..dot] != b"builtin").then(|| field.name.dialect())?;
        ir.interface::<Methods<dyn DialectAttributes>>(dialect).map(<dyn DialectAttributes>::caller)
    };
    ir.attrs(op).iter().find_map(|field| {
        if field.name != name!("arg_attrs") {
            return owner(field)?.fault_on_op(ir, op, *field);
        }
        let mut all = field.value.items().iter().copied().flat_map(Attr::fields);
        all.find_map(|field| owner(field)?.fault_on_argument(ir, op, *field))
    })
}
