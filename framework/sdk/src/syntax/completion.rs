//! What the text of an op leaves out, and only its dialect can supply.

use super::Declarations;
use crate::{Field, Ir, Methods, Name, Op};

crate::define_interface! {
    /// An op with regions whose custom syntax implies some of the ops inside.
    pub trait Completion = "phiral.completion" {
        /// Adds them to an op that has just been read in that syntax, and is not yet verified.
        fn complete(&self, ir: &mut Ir, op: Op) {}
    }
}

/// `fields` and the default properties that they lack, as the reader gives them to an op called
/// `name`.
pub fn with_defaults(ir: &Ir, name: Name, fields: &[Field]) -> Vec<Field> {
    let table = ir.interface::<Methods<dyn Declarations>>(name);
    let declared = table.map(|table| table.properties(ir, name)).unwrap_or_default();
    let properties = declared.iter().filter_map(|&(name, default)| {
        Some(Field::new(name, Field::find(fields, name).or(default)?))
    });
    let others = fields.iter().filter(|field| declared.iter().all(|it| it.0 != field.name));
    properties.chain(others.copied()).collect()
}
