//! Building the ops of a rule, for a rewrite or for its proof.

use phiral_builtin_terms::BuiltinAttr;
use phiral_rewrite::cast;
use phiral_semantics::arithmetic::Int;
use phiral_views::{Attr, Field, Ir, Label, Op, OpSpec, Type, Value};

use crate::expression::Expression;
use crate::matching::Match;
use crate::rule::{AttrPattern, Node, Operand, Source, TypePattern};

/// Makes the constant that an expression stands for, of a type and an element type.
pub(crate) type Numbers<'a> = &'a dyn Fn(&mut Ir, Expression, Type, Type) -> Option<Value>;

impl Match<'_> {
    /// The type of a value, with the shape of the others.
    pub(crate) fn whole(&self, ir: &Ir, pattern: TypePattern) -> Option<Type> {
        let element = self.element(pattern)?;
        self.shape
            .flatten()
            .map_or(Some(element), |like| self.language.shaped(ir, Some(like), element))
    }

    /// Whether each constant of the result has a value, so that building will not stop half-way.
    pub(crate) fn can_build(&self, ir: &Ir) -> bool {
        let has_value = |operand: &Operand| match operand.source {
            Source::Number(it) => self.compute(ir, it, self.element(operand.ty)).is_some(),
            _ => true,
        };
        let (nodes, results) = (self.rule.after.iter(), self.rule.results.iter());
        nodes.clone().all(|node| self.fields(ir, node).is_some())
            && nodes.flat_map(|node| &node.operands).chain(results).all(has_value)
    }

    fn fields(&self, ir: &Ir, node: &Node) -> Option<Vec<Field>> {
        let field = |&(name, pattern): &(_, AttrPattern)| {
            let value = match pattern {
                AttrPattern::Exact(value) => value,
                AttrPattern::Type(ty) => self.whole(ir, ty)?.into(),
                AttrPattern::Number(expression, None) => {
                    Attr::int(self.compute(ir, expression, None)?.to_i64()?)
                }
                AttrPattern::Number(expression, Some(ty)) => {
                    let ty = self.element(ty)?;
                    Attr::from_int(&self.compute(ir, expression, Some(ty))?, ty)
                }
            };
            Some(Field { name, value })
        };
        node.attrs.iter().map(field).collect()
    }

    /// The value of `operand` before `root`. In a lowering, a cast may give it another type.
    pub(crate) fn value(
        &self,
        ir: &mut Ir,
        operand: &Operand,
        root: Op,
        numbers: Numbers<'_>,
    ) -> Option<Value> {
        let (ty, element) = (self.whole(ir, operand.ty)?, self.element(operand.ty)?);
        match operand.source {
            Source::Value(variable) => {
                Some(cast(&mut ir.before(root), &[self.values[variable]?], &[ty])[0])
            }
            Source::Number(expression) => numbers(ir, expression, ty, element),
            Source::Float(float) => {
                let bits = Int::from(float.convert(self.language.format(element)?));
                self.language.constant(ir, root, ty, &bits)
            }
            Source::Pooled(content) => Some(ir.constant(ty, content)),
        }
    }

    pub(crate) fn node(
        &self,
        ir: &mut Ir,
        node: &Node,
        root: Op,
        numbers: Numbers<'_>,
    ) -> Option<Op> {
        let operands = node.operands.iter().map(|it| self.value(ir, it, root, numbers));
        let operands: Vec<Value> = operands.collect::<Option<_>>()?;
        let types: Vec<Type> =
            node.results.iter().map(|it| self.whole(ir, it.1)).collect::<Option<_>>()?;
        let fields = self.fields(ir, node)?;
        Some(
            ir.before(root)
                .create(OpSpec::new(node.name).operands(&operands).results(&types).attrs(&fields)),
        )
    }

    pub(crate) fn bind_results(&mut self, ir: &Ir, node: &Node, op: Op) {
        for (&(variable, _), &result) in node.results.iter().zip(ir.results(op)) {
            self.values[variable] = Some(result);
        }
    }

    /// Builds what comes after, and gives the values that replace the results of `root`.
    pub(crate) fn build(mut self, ir: &mut Ir, root: Op) -> Option<Vec<Value>> {
        let rule = self.rule;
        let known = |this: &Self, ir: &mut Ir, expression, ty, element| {
            let bits = this.compute(ir, expression, Some(element))?;
            this.language.constant(ir, root, ty, &bits)
        };
        for node in &rule.after {
            let op = self
                .node(ir, node, root, &|ir, it, ty, element| known(&self, ir, it, ty, element))?;
            self.bind_results(ir, node, op);
        }
        let mut results = Vec::new();
        for (operand, old) in rule.results.iter().zip(ir.results(root).to_vec()) {
            let new = self.value(ir, operand, root, &|ir, it, ty, element| {
                known(&self, ir, it, ty, element)
            })?;
            if ir.defining_op(new).is_some()
                && ir.label(new) == Label::None
                && !rule.after.is_empty()
            {
                ir.name_after(new, old, "");
            }
            let ty = ir.type_of(old);
            results.push(cast(&mut ir.before(root), &[new], &[ty])[0]);
        }
        // In a block that nothing reaches, an op may use itself.
        Some(results).filter(|new| !new.iter().any(|it| ir.results(root).contains(it)))
    }

    /// Replaces `root`, and erases at once what only it used, so that the next rule counts uses right.
    pub(crate) fn replace(self, ir: &mut Ir, root: Op) -> Option<()> {
        let results = self.build(ir, root)?;
        let producers: Vec<Op> =
            ir.operands(root).iter().filter_map(|&it| ir.defining_op(it)).collect();
        for (old, new) in ir.results(root).to_vec().into_iter().zip(results) {
            ir.replace_uses(old, new);
        }
        ir.erase(root);
        producers.into_iter().for_each(|producer| _ = ir.erase_if_dead(producer));
        Some(())
    }
}
