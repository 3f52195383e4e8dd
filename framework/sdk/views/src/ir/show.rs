//! [`Ir::show`]: IR as its dialect's users write it.

use std::iter::successors;

use crate::interfaces::Spelling;
use crate::{Attr, Block, Ir, Methods, Op, OpView, Origin, Subject, Type, Value, name};

/// What [`Ir::show`] takes: an op or a view of one, a block, a value, a type or an attribute.
pub trait Show {
    #[doc(hidden)]
    fn show(self, ir: &Ir) -> String;
}

impl Ir {
    /// The text of `what`, as in `eprintln!("{}", ir.show(op))`. A value comes with its type, and
    /// a block with its ops. The IR need not be valid.
    ///
    /// It names all values of the function first, so keep it off a hot path.
    pub fn show(&self, what: impl Show) -> String {
        what.show(self)
    }

    fn show_part(&self, part: Subject, near: Option<Op>) -> String {
        let mut around = successors(near, |&op| self.parent_op(op)).collect::<Vec<_>>();
        around.retain(|&op| !self.is_erased(op));
        // In a module pass, a function may stand in a module of another dialect.
        let own = |&op: &Op| self.op_interface::<dyn Spelling>(op)?.spell_part(self, op, part);
        let foreign = around
            .iter()
            .rev()
            .filter(|&&op| !self.op_name(op).as_bytes().starts_with(b"builtin."));
        let as_mlir = || {
            let builtin = self.interface::<Methods<dyn Spelling>>(name!("builtin"))?;
            builtin.spell_part(self, *around.last()?, part)
        };
        let spelled = foreign.take(1).find_map(own).or_else(as_mlir);
        spelled.map_or_else(|| format!("{part:?}"), |text| text.trim().to_owned())
    }

    fn owner_of(&self, block: Block) -> Option<Op> {
        self.region_of(block).and_then(|region| self.owner(region)).or(self.first_op(block))
    }
}

impl Show for Op {
    fn show(self, ir: &Ir) -> String {
        match ir.is_erased(self) {
            true => format!("(an erased `{}`)", ir.op_name(self)),
            false => ir.show_part(Subject::Op(self), Some(self)),
        }
    }
}

impl<V: OpView> Show for V {
    fn show(self, ir: &Ir) -> String {
        self.op().show(ir)
    }
}

impl Show for Block {
    fn show(self, ir: &Ir) -> String {
        ir.show_part(Subject::Block(self), ir.owner_of(self))
    }
}

impl Show for Value {
    fn show(self, ir: &Ir) -> String {
        let near = match ir.origin(self) {
            Origin::Result(op) => Some(op),
            Origin::Argument(block) => ir.owner_of(block),
            _ => ir.users(self).next().or(ir.first_op(ir.top())),
        };
        ir.show_part(Subject::Value(self), near)
    }
}

impl Show for Type {
    fn show(self, ir: &Ir) -> String {
        ir.describe_type(self).to_owned()
    }
}

impl Show for Attr {
    fn show(self, ir: &Ir) -> String {
        ir.describe_attribute(self).to_owned()
    }
}
