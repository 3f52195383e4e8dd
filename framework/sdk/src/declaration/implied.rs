//! The region that an op's syntax leaves out, as its recipes make it.
//!
//! Reading builds the region, and printing compares it with what would be built.

use std::ops::Range;

use super::{Bindings, Constraint, Expression, Instance, Linked, Number, Overloads, Role};
use crate::builtin::{BuiltinAttr, BuiltinType, FloatAttr, ShapedKind};
use crate::syntax::with_defaults;
use crate::{Attr, Field, InsertPoint, Ir, Name, Op, OpSpec, Type, Value, name};

/// Recipes may use each other without end, so there are limits on how deep and how often they do.
const DEEPEST: usize = 128;
const MOST_EXPRESSIONS: usize = 4096;

/// An argument of the region or the result of one of its ops, counted in that order.
#[derive(Clone, Copy)]
struct Scalar {
    position: usize,
    ty: Type,
}

struct Planned {
    name: Name,
    operands: Vec<Scalar>,
    fields: Vec<Field>,
    result: Option<Type>,
}

/// One block, as a plain list of ops.
pub(crate) struct ImpliedRegion<'a> {
    linked: &'a Linked,
    owner: Op,
    arguments: Vec<Scalar>,
    ops: Vec<Planned>,
    expressions: usize,
}

/// A recipe whose signature fits.
struct Frame<'a> {
    bindings: Bindings<'a>,
    /// Its parameters are its first parts.
    parameters: &'a [Scalar],
}

impl<'a> ImpliedRegion<'a> {
    /// None if `op` has no such region, and an error if no recipe fits its operands.
    pub(crate) fn of(linked: &'a Linked, ir: &Ir, op: Op) -> Option<Result<Self, String>> {
        let (region, recipes, fed) = linked.definition.implied()?;
        let Role::Region(shape) = linked.definition.parts[usize::from(region)].role else {
            return None;
        };
        let (instance, mut arguments, mut given) =
            (Instance::of_op(linked, ir, op), Vec::new(), Vec::new());
        for (index, _) in linked.definition.parts_of(Role::Operand) {
            for &operand in instance.values[index] {
                let scalar = Scalar { position: arguments.len(), ty: element(ir.type_of(operand)) };
                arguments.push(scalar);
                given.extend((fed & 1 << index != 0).then_some(scalar));
            }
        }
        let mut this = Self { linked, owner: op, arguments, ops: Vec::new(), expressions: 0 };
        Some(this.apply(ir, recipes, &given, None, 0).map(|yielded| {
            let (name, operands) = (Name::new(shape.terminator), vec![yielded]);
            let fields = with_defaults(ir, name, &[]);
            this.ops.push(Planned { name, operands, fields, result: None });
            this
        }))
    }

    fn apply(
        &mut self,
        ir: &Ir,
        (first, end): Overloads,
        parameters: &[Scalar],
        wanted: Option<Type>,
        depth: usize,
    ) -> Result<Scalar, String> {
        let (linked, all): (_, Range<usize>) = (self.linked, first.into()..end.into());
        let (recipes, attrs) = (linked.definition.recipes, ir.attrs(self.owner));
        for index in all.clone() {
            let signature =
                linked.recipes[index].get_or_init(|| Linked::of(&recipes[index].signature));
            if let Some(bindings) = fit(signature, parameters, wanted, attrs) {
                return self.evaluate(
                    ir,
                    &recipes[index].value,
                    &Frame { bindings, parameters },
                    depth,
                );
            }
        }
        let show = |ty: Type| format!("`{}`", ir.describe_type(ty));
        let takes: Vec<_> = parameters.iter().map(|it| show(it.ty)).collect();
        let gives = wanted.map(|ty| format!(" to {}", show(ty))).unwrap_or_default();
        let (op, recipe) = (linked.definition.name, recipes[all.start].signature.name);
        Err(format!(
            "`{op}` has no body for these operands: no recipe `{recipe}` takes ({}){gives}",
            takes.join(", ")
        ))
    }

    fn evaluate(
        &mut self,
        ir: &Ir,
        expression: &Expression,
        frame: &Frame<'_>,
        depth: usize,
    ) -> Result<Scalar, String> {
        let owner = self.linked.definition.name;
        self.expressions += 1;
        if depth > DEEPEST || self.expressions > MOST_EXPRESSIONS {
            return Err(format!(
                "the recipes of `{owner}` nest more than {DEEPEST} deep, or have more than {MOST_EXPRESSIONS} steps"
            ));
        }
        let mut each = |all: &[Expression]| -> Result<Vec<_>, _> {
            all.iter().map(|operand| self.evaluate(ir, operand, frame, depth + 1)).collect()
        };
        let stated = |ty: Option<&Constraint>| ty.map(|it| frame.ty(it)).transpose();
        let (name, operands, numbers, ty) = match *expression {
            Expression::Parameter(part) => return Ok(frame.parameters[usize::from(part)]),
            Expression::Recipe(recipes, operands, ty) => {
                let operands = each(operands)?;
                return self.apply(ir, recipes, &operands, stated(ty)?, depth + 1);
            }
            Expression::Op(name, operands, numbers, ty) => {
                (Name::new(name), each(operands)?, numbers, stated(ty)?)
            }
        };
        let fields: Result<Vec<_>, _> =
            numbers.iter().map(|number| frame.field(ir, number)).collect();
        let (ty, position) =
            (ty.unwrap_or_else(|| operands[0].ty), self.arguments.len() + self.ops.len());
        let fields = with_defaults(ir, name, &fields?);
        self.ops.push(Planned { name, operands, fields, result: Some(ty) });
        Ok(Scalar { position, ty })
    }

    /// Fills the region, which is empty.
    pub(crate) fn build(&self, ir: &mut Ir) {
        let (block, span) = (ir.append_block(ir.body(self.owner)), ir.span(self.owner));
        let mut values: Vec<_> =
            self.arguments.iter().map(|it| ir.add_argument(block, it.ty)).collect();
        for planned in &self.ops {
            let operands = planned.operands(&values);
            let spec =
                OpSpec::new(planned.name).operands(&operands).results(planned.result.as_slice());
            let op = ir.create_op(InsertPoint::End(block), spec.attrs(&planned.fields).span(span));
            values.extend(ir.results(op));
        }
    }

    /// Whether the region is just what [`build`](Self::build) would make.
    pub(crate) fn is_there(&self, ir: &Ir) -> bool {
        let only =
            ir.entry_block(ir.body(self.owner)).filter(|&entry| ir.next_block(entry).is_none());
        let Some(block) = only else { return false };
        let (mut values, mut ops) = (ir.arguments(block).to_vec(), ir.ops(block));
        values.iter().map(|&it| ir.type_of(it)).eq(self.arguments.iter().map(|it| it.ty))
            && self.ops.iter().all(|planned| {
                let found = ops.next().filter(|&op| planned.is(ir, op, &values));
                found.inspect(|&op| values.extend(ir.results(op))).is_some()
            })
            && ops.next().is_none()
    }
}

/// A vector is one value, as any other type that is no tensor or memref.
fn element(ty: Type) -> Type {
    ty.as_shaped().filter(|it| it.kind() != ShapedKind::Vector).map_or(ty, |it| it.element())
}

/// The variables of a recipe, if it takes `parameters`, gives `wanted` and suits an op with `attrs`.
fn fit<'a>(
    signature: &'a Linked,
    parameters: &[Scalar],
    wanted: Option<Type>,
    attrs: &[Field],
) -> Option<Bindings<'a>> {
    let (mut bindings, parts) = (Bindings::new(signature), signature.definition.parts);
    let (mut parameters, mut wanted) = (parameters.iter(), wanted);
    for (index, part) in parts.iter().enumerate() {
        match part.role {
            Role::Operand => bindings.set(index, parameters.next()?.ty.into()),
            Role::Result => bindings.set(index, wanted.take()?.into()),
            Role::Property
                if Field::find(attrs, signature.names[index]) != signature.defaults[index] =>
            {
                return None;
            }
            _ => {}
        }
    }
    let fits = |index| bindings.get(index).is_none_or(|value| bindings.fits(index, value));
    (parameters.next().is_none() && wanted.is_none() && (0..parts.len()).all(fits))
        .then_some(bindings)
}

impl Frame<'_> {
    fn ty(&self, constraint: &Constraint) -> Result<Type, String> {
        let recipe = self.bindings.linked.definition.name;
        let built = self.bindings.build(constraint).and_then(Attr::as_type);
        built.ok_or_else(|| format!("the recipe `{recipe}` names a type that is none"))
    }

    fn field(&self, ir: &Ir, &Number { name, digits, ref ty }: &Number) -> Result<Field, String> {
        let ty = self.ty(ty)?;
        let value = match ty.as_float() {
            Some(kind) => digits.parse().ok().map(|it| FloatAttr::from_f64(kind, it).into()),
            None if ty.is_index() || ty.as_integer().is_some() => {
                digits.parse().ok().map(|it| Attr::integer(it, ty))
            }
            None => None,
        };
        let refusal = || format!("{digits} is no `{}`", ir.describe_type(ty));
        value.map(|value: Attr| Field::new(name, value)).ok_or_else(refusal)
    }
}

impl Planned {
    fn operands(&self, values: &[Value]) -> Vec<Value> {
        self.operands.iter().map(|operand| values[operand.position]).collect()
    }

    fn is(&self, ir: &Ir, op: Op, values: &[Value]) -> bool {
        let mut fields = with_defaults(ir, self.name, ir.attrs(op));
        fields.retain(|field| field.name != name!("builtin.loc"));
        ir.op_name(op) == self.name
            && ir.operands(op) == self.operands(values)
            && ir.results(op).iter().map(|&result| ir.type_of(result)).eq(self.result)
            && (ir.regions(op).is_empty() && ir.block_refs(op).is_empty())
            && (fields.len() == self.fields.len()
                && fields.iter().all(|it| self.fields.contains(it)))
    }
}
