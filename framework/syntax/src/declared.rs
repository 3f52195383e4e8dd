//! What the reader and the printer ask of the dialect of an op, once for each name.

use std::rc::Rc;

use phiral_sdk::syntax::{Declarations, Syntax};
use phiral_sdk::{Attr, Ir, Methods, Name};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) syntax: Option<&'static Syntax>,
    /// Each with its default. The IR has them among the attributes, with no mark.
    pub(crate) properties: Vec<(Name, Option<Attr>)>,
    /// The prefix that the ops directly in its regions may leave out.
    pub(crate) default_dialect: Option<Name>,
    pub(crate) least_regions: u32,
}

#[derive(Default)]
pub(crate) struct DeclaredOps(FxHashMap<Name, Rc<Declared>>);

impl Declared {
    pub(crate) fn is_property(&self, name: Name) -> bool {
        self.properties.iter().any(|property| property.0 == name)
    }
}

impl DeclaredOps {
    pub(crate) fn get(&mut self, ir: &Ir, op: Name) -> Rc<Declared> {
        let ask = || {
            let syntax = ir.interface(op);
            Rc::new(match ir.interface::<Methods<dyn Declarations>>(op) {
                Some(table) => Declared {
                    syntax,
                    properties: table.properties(ir, op),
                    default_dialect: table.default_dialect(ir, op),
                    least_regions: table.least_regions(ir, op),
                },
                None => Declared { syntax, ..Declared::default() },
            })
        };
        Rc::clone(self.0.entry(op).or_insert_with(ask))
    }
}
