//! A body as a plain list of ops. Reading builds it, and printing compares a region with it before
//! leaving that out.

use phiral_sdk::syntax::with_defaults;
use phiral_sdk::{Field, InsertPoint, Ir, Name, Op, OpSpec, Type, Value};

use super::YieldOp;
use crate::common::is_location;

/// An argument of a [`Body`] or the result of one of its ops, counted in that order.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    position: usize,
    pub(super) ty: Type,
}

struct Step {
    name: Name,
    operands: Vec<Scalar>,
    fields: Vec<Field>,
    result: Option<Type>,
}

pub(super) struct Body<'a> {
    pub(super) ir: &'a Ir,
    pub(super) arguments: Vec<Scalar>,
    steps: Vec<Step>,
}

/// A body that has its `linalg.yield`.
pub(super) struct Finished {
    arguments: Vec<Scalar>,
    steps: Vec<Step>,
}

impl<'a> Body<'a> {
    pub(super) fn new(ir: &'a Ir, types: Vec<Type>) -> Self {
        let arguments = types.into_iter().zip(0..).map(|(ty, position)| Scalar { position, ty });
        Self { ir, arguments: arguments.collect(), steps: Vec::new() }
    }

    pub(super) fn add(&mut self, name: &str, operands: &[Scalar], ty: Type) -> Scalar {
        self.add_with(name, operands, &[], ty)
    }

    pub(super) fn add_with(
        &mut self,
        name: &str,
        operands: &[Scalar],
        fields: &[Field],
        ty: Type,
    ) -> Scalar {
        let (name, position) = (Name::new(name), self.arguments.len() + self.steps.len());
        let fields = with_defaults(self.ir, name, fields);
        self.steps.push(Step { name, operands: operands.to_vec(), fields, result: Some(ty) });
        Scalar { position, ty }
    }

    pub(super) fn finish(mut self, yielded: Scalar) -> Finished {
        let (name, operands) = (YieldOp::name(), vec![yielded]);
        self.steps.push(Step { name, operands, fields: Vec::new(), result: None });
        Finished { arguments: self.arguments, steps: self.steps }
    }
}

impl Step {
    fn operands(&self, values: &[Value]) -> Vec<Value> {
        self.operands.iter().map(|operand| values[operand.position]).collect()
    }

    fn is(&self, ir: &Ir, op: Op, values: &[Value]) -> bool {
        let mut fields = with_defaults(ir, self.name, ir.attrs(op));
        fields.retain(|field| !is_location(field));
        ir.op_name(op) == self.name
            && ir.operands(op) == self.operands(values)
            && ir.results(op).iter().map(|&result| ir.type_of(result)).eq(self.result)
            && (ir.regions(op).is_empty() && ir.block_refs(op).is_empty())
            && (fields.len() == self.fields.len()
                && fields.iter().all(|it| self.fields.contains(it)))
    }
}

impl Finished {
    /// Fills the empty region of `owner`.
    pub(super) fn build(&self, ir: &mut Ir, owner: Op) {
        let (block, span) = (ir.append_block(ir.body(owner)), ir.span(owner));
        let mut values: Vec<_> =
            self.arguments.iter().map(|it| ir.add_argument(block, it.ty)).collect();
        for step in &self.steps {
            let operands = step.operands(&values);
            let spec = OpSpec::new(step.name).operands(&operands).results(step.result.as_slice());
            let op = ir.create_op(InsertPoint::End(block), spec.attrs(&step.fields).span(span));
            values.extend(ir.results(op));
        }
    }

    /// Whether the region of `owner` is just what [`build`](Self::build) would make.
    pub(super) fn is_body_of(&self, ir: &Ir, owner: Op) -> bool {
        let only = ir.entry_block(ir.body(owner)).filter(|&entry| ir.next_block(entry).is_none());
        let Some(block) = only else { return false };
        let (mut values, mut ops) = (ir.arguments(block).to_vec(), ir.ops(block));
        values.iter().map(|&it| ir.type_of(it)).eq(self.arguments.iter().map(|it| it.ty))
            && self.steps.iter().all(|step| {
                let found = ops.next().filter(|&op| step.is(ir, op, &values));
                found.inspect(|&op| values.extend(ir.results(op))).is_some()
            })
            && ops.next().is_none()
    }
}
