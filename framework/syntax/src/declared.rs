//! What the reader and the printer ask of the dialect of an op, once for each name.

use std::ptr::from_ref;
use std::rc::Rc;

use phiral_sdk::syntax::{Declarations, Syntax};
use phiral_sdk::{Attr, Ir, Methods, Name, memo};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many kinds of op a function has.
pub(crate) const USUAL_NAMES: usize = 56;

#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) syntax: Option<&'static Syntax>,
    /// Each with its default. The IR has them among the attributes, with no mark.
    pub(crate) properties: Vec<(Name, Option<Attr>)>,
    /// The prefix that the ops directly in its regions may leave out.
    pub(crate) default_dialect: Option<Name>,
    pub(crate) least_regions: u32,
    pub(crate) is_read_by_line: bool,
}

pub(crate) struct DeclaredOps(FxHashMap<Name, Rc<Declared>>);

impl Declared {
    pub(crate) fn is_property(&self, name: Name) -> bool {
        self.properties.iter().any(|property| property.0 == name)
    }
}

impl Default for DeclaredOps {
    fn default() -> Self {
        Self(FxHashMap::with_capacity_and_hasher(USUAL_NAMES, FxBuildHasher))
    }
}

impl DeclaredOps {
    #[inline]
    pub(crate) fn get(&mut self, ir: &Ir, op: Name) -> Rc<Declared> {
        Rc::clone(self.0.entry(op).or_insert_with(|| ask(ir, op)))
    }
}

fn ask(ir: &Ir, op: Name) -> Rc<Declared> {
    // Tables live for good, so their addresses tell them apart.
    memo!(ANSWERS: (Name, [Option<usize>; 2]) => Rc<Declared>);
    let (syntax, table) =
        (ir.interface::<Syntax>(op), ir.interface::<Methods<dyn Declarations>>(op));
    let addresses = [syntax.map(|it| from_ref(it).addr()), table.map(|it| from_ref(it).addr())];
    ANSWERS.get_or((op, addresses), || {
        Rc::new(match table {
            Some(table) => Declared {
                syntax,
                properties: table.properties(ir, op),
                default_dialect: table.default_dialect(ir, op),
                least_regions: table.least_regions(ir, op),
                is_read_by_line: table.is_read_by_line(ir, op),
            },
            None => Declared { syntax, ..Declared::default() },
        })
    })
}
