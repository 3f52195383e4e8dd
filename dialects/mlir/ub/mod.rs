//! The `ub` dialect.

use phiral_sdk::interfaces::{Constants, Exit, Inline};
use phiral_sdk::{Attachment, Attr, Dialect, Ir, Methods, Op, Type, Value};

use crate::common::{materialize, unless_poison};

phiral_sdk::include_dialect!("ub");

/// The dialect with its interfaces, for an executable to register.
pub const UB: Dialect = DIALECT.interfaces(&[
    Attachment::new("ub.poison", &Methods::<dyn Constants>::of(&Poison)),
    Attachment::new("ub.unreachable", &Methods::<dyn Inline>::of(&Unreachable)),
    crate::meaning::attachment("ub"),
]);

struct Poison;

impl Constants for Poison {
    fn evaluate(&self, ir: &Ir, op: Op, _: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        // Another dialect's attribute may poison only some of the value.
        vec![ir.view::<PoisonOp>(op).map(|it| it.value(ir)).filter(|&it| PoisonAttr::is(it))]
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, value: Attr) -> Option<Value> {
        materialize(ir, before, ty, value)
    }

    fn common(&self, _: &Ir, _: Type, first: Attr, second: Attr) -> Option<Attr> {
        unless_poison(first, second)
    }
}

struct Unreachable;

impl Inline for Unreachable {
    fn exit(&self, _: &Ir, _: Op) -> Exit {
        Exit::Diverges
    }
}
