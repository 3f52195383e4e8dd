//! [`Function`]: the view of a machine function.

use phiral_sdk::{Attr, Ir, Name, Op, OpView, SYM_NAME, name};

use crate::block::PROPERTIES;
use crate::{Instruction, Target, instructions, property};

/// `mir.function`. Its attribute `properties` holds every key of its YAML document but `body`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Function(Op);

impl From<Function> for Op {
    fn from(function: Function) -> Self {
        function.0
    }
}

impl OpView for Function {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.op_name(op) == name!("mir.function")).then_some(Self(op))
    }

    fn names() -> Vec<Name> {
        vec![name!("mir.function")]
    }
}

impl Function {
    /// Its name.
    pub fn name(self, ir: &Ir) -> &'static [u8] {
        let name = ir.attr(self.0, &SYM_NAME);
        name.and_then(|name| name.as_bytes().or(name.as_symbol().map(|s| s.text()))).unwrap_or(b"")
    }

    /// All its instructions, in the written order.
    pub fn instructions(self, ir: &Ir) -> Vec<Instruction> {
        ir.blocks(ir.body(self.0)).flat_map(|block| instructions(ir, block)).collect()
    }

    /// The triple, processor and features that it is compiled for.
    pub fn target(self, ir: &Ir) -> Target {
        Target::of(ir, self.name(ir))
    }

    pub(crate) fn properties(self, ir: &Ir) -> Attr {
        ir.attr(self.0, &PROPERTIES).unwrap_or_else(|| Attr::dict(&[]))
    }

    /// The YAML value that a path of keys leads to, such as `["frameInfo", "hasCalls"]`: a truth
    /// value, an integer, a string, a list or a dictionary.
    pub fn property(self, ir: &Ir, path: &[&str]) -> Option<Attr> {
        path.iter()
            .try_fold(self.properties(ir), |value, &key| value.field(key).map(property::bare))
    }

    /// Whether a key such as `selected` or `tracksRegLiveness` is true.
    pub fn is(self, ir: &Ir, key: &str) -> bool {
        self.property(ir, &[key]).and_then(property::truth) == Some(true)
    }

    /// Moves the entries of `registers:` that have the class `from` to the class `to`. This matters
    /// only for registers that no instruction names: the others take the class of their value.
    pub fn reclassify_unused_registers(self, ir: &mut Ir, from: Name, to: Name) {
        let old = self.properties(ir);
        let new = property::map_entries(old, name!("registers"), |entry| {
            if property::register_class(entry) != Some(from) {
                return entry;
            }
            property::with_field(entry, name!("class"), to.as_attr())
        });
        if new != old {
            ir.set_attr(self.0, &PROPERTIES, new);
        }
    }
}
