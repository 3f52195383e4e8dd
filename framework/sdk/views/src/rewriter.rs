//! [`Rewriter`]: an [`Ir`] with a place where new ops go.

use std::ops::{Deref, DerefMut};

use crate::{Block, InsertPoint, Ir, Op, OpSpec, Role, Span, Value};

/// Builds ops one after another at one place. All of [`Ir`] is available through it.
pub struct Rewriter<'ir> {
    ir: &'ir mut Ir,
    point: InsertPoint,
    origin: Option<Op>,
}

impl Ir {
    /// Builds just before `op`. New ops take its span and debug location.
    pub fn before(&mut self, op: impl Into<Op>) -> Rewriter<'_> {
        self.at(InsertPoint::Before(op.into()))
    }

    /// Builds just after `op`. New ops take its span and debug location.
    pub fn after(&mut self, op: impl Into<Op>) -> Rewriter<'_> {
        self.at(InsertPoint::After(op.into()))
    }

    /// Builds before the terminator of `block`, or in an empty block at its end.
    pub fn before_terminator(&mut self, block: Block) -> Rewriter<'_> {
        self.at(self.last_op(block).map_or(InsertPoint::End(block), InsertPoint::Before))
    }

    /// Gives the span and the debug location of `origin`, which may be erased, to those of `ops`
    /// that were made without any.
    pub fn locate_new_ops(&mut self, ops: &[Op], origin: Op) {
        for &op in ops {
            // What defines a symbol is no part of the code that it was made for.
            if self.span(op) == Span::default()
                && !self.is_erased(op)
                && self.symbol_of(op).is_none()
            {
                self.set_span(op, self.span(origin));
                for field in self.attrs(origin).to_vec() {
                    let is_location = |op: Op| self.attr_role(op, field.name) == Role::Location;
                    if is_location(origin) && is_location(op) && self.attr(op, field.name).is_none()
                    {
                        self.set_attr(op, field.name, field.value);
                    }
                }
            }
        }
    }

    /// Builds at `point`.
    pub fn at(&mut self, point: InsertPoint) -> Rewriter<'_> {
        let origin = match point {
            InsertPoint::Before(op) | InsertPoint::After(op) => Some(op),
            _ => None,
        };
        Rewriter { ir: self, point, origin }
    }
}

impl Rewriter<'_> {
    /// Where the next op goes.
    pub fn point(&self) -> InsertPoint {
        self.point
    }

    /// Builds at `point` from now on, with the same span and debug location.
    pub fn move_to(&mut self, point: InsertPoint) {
        self.point = point;
    }

    /// Gives new ops the span and debug location of `origin` from now on.
    pub fn locate_at(&mut self, origin: Op) {
        self.origin = Some(origin);
    }

    /// Creates an op after those that this rewriter has created here.
    pub fn create(&mut self, mut spec: OpSpec<'_>) -> Op {
        spec.origin = spec.origin.or(self.origin);
        let op = self.ir.create_op(self.point, spec);
        self.step_past(op)
    }

    /// Creates an op, and returns its only result.
    pub fn create_value(&mut self, spec: OpSpec<'_>) -> Value {
        let op = self.create(spec);
        self.result(op)
    }

    /// Copies `op` here, as [`Ir::clone_op`] does.
    pub fn copy(&mut self, op: Op) -> Op {
        let copy = self.ir.clone_op(op, self.point);
        self.step_past(copy)
    }

    fn step_past(&mut self, op: Op) -> Op {
        if !matches!(self.point, InsertPoint::Before(_) | InsertPoint::End(_)) {
            self.point = InsertPoint::After(op);
        }
        op
    }
}

impl Deref for Rewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
