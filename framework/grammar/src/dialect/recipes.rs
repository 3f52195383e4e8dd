//! Resolves the names in a file's recipes.

use phiral_schema::{Constraint, Count, Definition, Expression, Number, Recipe, Role, Sort};

use super::constraints::Context;
use super::declarations::{Declaration, Formula, Term};
use super::scope::Scope;
use super::{File, Outcome, keep, keep_one, refuse};

pub(super) fn resolve<'a>(file: &File<'a>, declared: &Declaration<'a>) -> Outcome<Recipe> {
    let mut scope = Scope::new(file, declared, Sort::Op);
    scope.add_parts(&[declared])?;
    scope.refuse_circles()?;
    let count = |role| scope.parts.iter().filter(|part| part.role == role).count();
    let cause = if !declared.classes.is_empty() || declared.name.text.contains('.') {
        "has a plain name, and no class"
    } else if scope.parts.iter().any(|part| part.count != Count::One) || count(Role::Result) > 1 {
        "takes one value for each parameter, and has at most one result"
    } else if scope.parts.iter().any(|it| it.role == Role::Property && it.default.is_none()) {
        "says what value each of its properties must have, as in `{mode: rounding = up}`"
    } else {
        let value = scope.expression(declared.value.as_ref().expect("a recipe has one"))?;
        if scope.needs_rust {
            return refuse(&declared.name.range, "a recipe cannot use a `function`");
        }
        let signature = Definition::new(Sort::Op, keep(declared.name.text), "");
        return Ok(Recipe {
            signature: Definition { parts: scope.parts.leak(), ..signature },
            value,
        });
    };
    refuse(&declared.name.range, format!("a recipe {cause}"))
}

impl<'a> Scope<'_, 'a> {
    fn expression(&mut self, formula: &Formula<'a>) -> Outcome<Expression> {
        self.grow()?;
        let Formula { name, operands: Some(operands), numbers, ty } = formula else {
            let is_operand = |role| role == Role::Operand;
            return self.find(&formula.name, "parameter", is_operand).map(Expression::Parameter);
        };
        let operands: Outcome<Vec<_>> = operands.iter().map(|it| self.expression(it)).collect();
        let (operands, ty) =
            (operands?.leak(), ty.as_ref().map(|it| self.one_type(it)).transpose()?);
        if !name.text.contains('.') {
            let overloads = self.file.overloads(name)?;
            let fits = |it: &Declaration<'_>| {
                it.recipe_counts() == (operands.len(), usize::from(ty.is_some()))
            };
            if !numbers.is_empty() || !self.file.recipes_in(overloads).any(fits) {
                let (count, gives) = (operands.len(), if ty.is_some() { "a" } else { "no" });
                let message =
                    format!("no recipe `{}` has {count} parameters and {gives} result", name.text);
                return refuse(
                    &name.range,
                    if numbers.is_empty() { &message } else { "only an op has properties" },
                );
            }
            return Ok(Expression::Recipe(overloads, operands, ty.map(keep_one)));
        } else if operands.is_empty() && ty.is_none() {
            return refuse(&name.range, "an op without operands needs a `: type`");
        }
        let mut resolved = Vec::new();
        for (name, digits, ty) in numbers {
            if !digits.text.parse().is_ok_and(f64::is_finite) {
                return refuse(&digits.range, "expected a decimal number");
            }
            resolved.push(Number {
                name: keep(name.text),
                digits: keep(digits.text),
                ty: self.one_type(ty)?,
            });
        }
        Ok(Expression::Op(self.op_name(name)?, operands, resolved.leak(), ty.map(keep_one)))
    }

    /// A constraint that only one type meets, once the recipe's signature has matched.
    fn one_type(&mut self, term: &Term<'a>) -> Outcome<Constraint> {
        let constraint = self.constraint(term, Context::Type, 0)?;
        let given = self.parts.iter().enumerate().filter(|(_, part)| part.role != Role::Variable);
        let known = given.fold(0, |known, (at, part)| known | 1 << at | part.binds(&self.parts));
        match constraint.is_determined(&self.parts, known) {
            true => Ok(constraint),
            false => {
                refuse(&term.range, format!("`{}` does not say which type this is", term.text))
            }
        }
    }
}
