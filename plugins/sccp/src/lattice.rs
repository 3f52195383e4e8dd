//! The lattice of constants: a value is one constant, or varies.

use phiral_sdk::dataflow::Dataflow;
use phiral_sdk::interfaces::Constants;
use phiral_sdk::{Attr, Ir, Op, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fact {
    Constant(Constant),
    Varying,
}

#[derive(Clone, Copy)]
pub(crate) struct Constant {
    content: Attr,
    /// Who made it, and so can build it again.
    dialect: &'static dyn Constants,
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Constant {
    pub(crate) fn materialize(self, ir: &mut Ir, before: Op, ty: Type) -> Option<Value> {
        self.dialect.materialize(ir, before, ty, self.content)
    }
}

pub(crate) struct ConstantPropagation {
    /// Pooled constants have no op of their own, and belong to the dialect of the function.
    pool_owner: Option<&'static dyn Constants>,
}

impl ConstantPropagation {
    pub(crate) fn new(ir: &Ir, root: Op) -> Self {
        Self { pool_owner: ir.op_interface::<dyn Constants>(root) }
    }
}

fn fact(content: Option<Attr>, dialect: Option<&'static dyn Constants>) -> Fact {
    let constant = content.zip(dialect).map(|(content, dialect)| Constant { content, dialect });
    constant.map_or(Fact::Varying, Fact::Constant)
}

// ANCHOR: dataflow
impl Dataflow for ConstantPropagation {
    type Fact = Fact;

    fn boundary(&mut self, ir: &Ir, value: Value) -> Fact {
        fact(ir.as_constant(value), self.pool_owner)
    }

    fn transfer(&mut self, ir: &Ir, op: Op, operands: &[Fact]) -> Vec<Fact> {
        let Some(dialect) = ir.op_interface::<dyn Constants>(op) else { return Vec::new() };
        let constants = operands.iter().map(|fact| self.constant(fact)).collect();
        let results = dialect.evaluate(ir, op, constants).into_iter();
        results.map(|content| fact(content, Some(dialect))).collect()
    }

    fn join(&mut self, ir: &Ir, value: Value, old: &Fact, new: &Fact) -> Fact {
        let (Fact::Constant(old), Fact::Constant(new)) = (old, new) else { return Fact::Varying };
        let common = |asked: &Constant| {
            asked.dialect.common(ir, ir.type_of(value), old.content, new.content)
        };
        // Only one of the two will do, so that a value rises a bounded number of times.
        match common(old).or_else(|| common(new)) {
            Some(content) if content == old.content => Fact::Constant(*old),
            Some(content) if content == new.content => Fact::Constant(*new),
            _ => Fact::Varying,
        }
    }

    fn constant(&self, fact: &Fact) -> Option<Attr> {
        if let Fact::Constant(constant) = fact { Some(constant.content) } else { None }
    }
}
// ANCHOR_END: dataflow
