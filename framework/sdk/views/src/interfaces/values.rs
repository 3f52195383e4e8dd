//! What an op gives: constants, types, simpler forms, and values that must not be merged.

use crate::{Attr, Block, Field, Ir, Name, Op, Origin, Traits, Type, Value};

crate::define_interface! {
    /// Ops whose results can be computed ahead of time.
    pub trait Constants = "phiral.constants" {
        /// The constant of each result, where it follows from those of the operands that are
        /// known. An empty list means that none does. A constant op answers with its own value.
        fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
            Vec::new()
        }

        /// A value that holds `constant`, which [`evaluate`](Self::evaluate) gave for a result of
        /// type `ty`. If that takes an op, it goes just before `before`.
        fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, constant: Attr) -> Option<Value> {
            None
        }

        /// A constant of type `ty` that may replace both of two different ones, as any number
        /// may replace an undefined one.
        fn common(&self, ir: &Ir, ty: Type, first: Attr, second: Attr) -> Option<Attr> { None }
    }
}

crate::define_interface! {
    /// An op whose result types follow from the rest of it.
    pub trait InferTypes = "phiral.infer-types" {
        /// The result types of an op called `name` that is about to be built.
        fn result_types(
            &self,
            ir: &Ir,
            name: Name,
            operands: Vec<Type>,
            attributes: Vec<Field>,
        ) -> Option<Vec<Type>> {
            None
        }
    }
}

crate::define_interface! {
    /// An op that has patterns of its own for `canonicalize`.
    pub trait Canonicalize = "phiral.canonicalize" {
        /// Edits, replaces or erases `op`, and says whether it did. Each step must lead towards
        /// a form in which none applies.
        fn canonicalize(&self, ir: &mut Ir, op: Op) -> bool { false }
    }
}

crate::define_interface! {
    /// The rules of a loaded file, which `canonicalize` tries before a dialect's own patterns.
    pub trait CanonicalizeByRules = "phiral.canonicalize-by-rules" {
        /// Replaces `op` by the first rule that applies, and names that rule.
        fn apply_rules(&self, ir: &mut Ir, op: Op) -> Option<Name> { None }
    }
}

crate::define_interface! {
    /// A function in which some values must be used just as they were defined.
    pub trait PhiRules = "phiral.phi-rules" {
        /// Whether the users of `value` must see its definition, so that it cannot reach them
        /// through a phi, a block argument or a select.
        fn is_unmergeable(&self, ir: &Ir, value: Value) -> bool { false }
    }
}

impl Ir {
    /// What `value` holds, if it is a pooled constant or the result of a constant op.
    pub fn constant_value(&self, value: Value) -> Option<Attr> {
        match self.origin(value) {
            Origin::Constant(constant) => Some(constant),
            Origin::Result(op)
                if self.operands(op).is_empty()
                    && self.results(op) == [value]
                    && self.regions(op).is_empty() =>
            {
                *self.op_interface::<dyn Constants>(op)?.evaluate(self, op, Vec::new()).first()?
            }
            _ => None,
        }
    }

    /// The [`constant_value`](Self::constant_value) of each operand of `op`.
    pub fn constant_operands(&self, op: Op) -> Vec<Option<Attr>> {
        self.operands(op).iter().map(|&value| self.constant_value(value)).collect()
    }

    /// The function that holds `block`, at any depth.
    pub fn function_around(&self, block: Block) -> Option<Op> {
        let owner = self.owner(self.region_of(block)?);
        std::iter::successors(owner, |&op| self.parent_op(op))
            .find(|&op| self.declared_traits(op).contains(Traits::FUNCTION))
    }

    /// Whether `value` may reach its users through a phi, a block argument or a select, by the
    /// [`PhiRules`] of the function that holds `block`.
    pub fn can_merge(&self, value: Value, block: Block) -> bool {
        let rules =
            self.function_around(block).and_then(|it| self.op_interface::<dyn PhiRules>(it));
        !rules.is_some_and(|rules| rules.is_unmergeable(self, value))
    }
}
