//! Writes definitions as constant expressions. What many of them share is written once.

use std::collections::HashMap;

use phiral_schema::{
    Clause, Constraint, Definition, Enum, Expression, Literal, Number, Part, Recipe, Role, Step,
};

#[derive(Default)]
pub(super) struct Tables {
    names: HashMap<String, usize>,
    /// The name of the dialect's one list of recipes, once that is written.
    recipes: Option<String>,
    /// The shared constants.
    pub(super) code: String,
}

impl Tables {
    /// The name of a constant that refers to `value`.
    fn shared(&mut self, ty: &str, value: &str) -> String {
        let next = self.names.len();
        let number = self.names.entry(format!("&{ty} = &{value}")).or_insert_with_key(|item| {
            self.code += &format!("const __C{next}: {item};\n");
            next
        });
        format!("__C{number}")
    }

    fn list<T>(
        &mut self,
        ty: &str,
        items: &[T],
        mut write: impl FnMut(&mut Self, &T) -> String,
    ) -> String {
        if items.is_empty() {
            return "&[]".to_owned();
        }
        let items: Vec<_> = items.iter().map(|item| write(self, item)).collect();
        self.shared(&format!("[{ty}]"), &format!("[{}]", items.join(", ")))
    }

    pub(super) fn definition(&mut self, definition: &Definition) -> String {
        let Definition { sort, name, summary, .. } = definition;
        let parts = self.list("__d::Part", definition.parts, Self::part);
        let clauses = self.list("__d::Clause", definition.clauses, |_, it| clause(it));
        let syntax = option(definition.syntax.map(|steps| self.steps(steps)));
        let (traits, recipes) = (definition.traits.bits(), self.recipes(definition.recipes));
        format!(
            "__d::Definition {{ sort: __d::Sort::{sort:?}, name: {name:?}, summary: {summary:?}, \
             parts: {parts}, traits: ::phiral_sdk::Traits::from_bits_retain({traits}), \
             clauses: {clauses}, syntax: {syntax}, recipes: {recipes} }}"
        )
    }

    fn recipes(&mut self, all: &[Recipe]) -> String {
        if let Some(written) = self.recipes.as_ref().filter(|_| !all.is_empty()) {
            return written.clone();
        }
        let written = self.list("__d::Recipe", all, |tables, Recipe { signature, value }| {
            let (signature, value) = (tables.definition(signature), tables.expression(value));
            format!("__d::Recipe {{ signature: {signature}, value: {value} }}")
        });
        if !all.is_empty() {
            self.recipes = Some(written.clone());
        }
        written
    }

    fn expression(&mut self, expression: &Expression) -> String {
        let number = |tables: &mut Self, Number { name, digits, ty }: &Number| {
            let ty = tables.constraint(ty);
            format!("__d::Number {{ name: {name:?}, digits: {digits:?}, ty: {ty} }}")
        };
        let mut operands = |all| self.list("__d::Expression", all, Self::expression);
        let (head, ty) = match *expression {
            Expression::Parameter(part) => return format!("__d::Expression::Parameter({part})"),
            Expression::Op(name, all, numbers, ty) => {
                let (all, numbers) = (operands(all), self.list("__d::Number", numbers, number));
                (format!("Op({name:?}, {all}, {numbers}"), ty)
            }
            Expression::Recipe(overloads, all, ty) => {
                (format!("Recipe({overloads:?}, {}", operands(all)), ty)
            }
        };
        format!("__d::Expression::{head}, {})", option(ty.map(|ty| self.reference(ty))))
    }

    fn part(&mut self, part: &Part) -> String {
        let Part { name, count, written, .. } = part;
        let role = match part.role {
            Role::Region(shape) => format!("Region(__d::{shape:?})"),
            role => format!("{role:?}"),
        };
        let default = option(part.default.map(|default| match default {
            Literal::Int(number) => format!("__d::Literal::Int({number})"),
            Literal::Bool(truth) => format!("__d::Literal::Bool({truth})"),
            Literal::Text(text) => format!("__d::Literal::Text({text:?})"),
            Literal::Built(only) => format!("__d::Literal::Built({})", self.reference(only)),
        }));
        let constraint = self.constraint(&part.constraint);
        format!(
            "__d::Part {{ name: {name:?}, role: __d::Role::{role}, count: __d::Count::{count:?}, \
             constraint: {constraint}, written: {written:?}, default: {default} }}"
        )
    }

    pub(super) fn cases(&mut self, cases: &Enum) -> String {
        self.shared("__d::Enum", &format!("__d::{cases:?}").replace("cases: [", "cases: &["))
    }

    fn reference(&mut self, constraint: &Constraint) -> String {
        let value = self.constraint(constraint);
        self.shared("__d::Constraint", &value)
    }

    fn constraints(&mut self, all: &[Constraint]) -> String {
        self.list("__d::Constraint", all, Self::constraint)
    }

    fn constraint(&mut self, constraint: &Constraint) -> String {
        let (variant, fields) = match *constraint {
            Constraint::Any => return "__d::Constraint::Any".to_owned(),
            Constraint::Part(part) => ("Part", part.to_string()),
            Constraint::Mixed(part) => ("Mixed", part.to_string()),
            Constraint::Number(number) => ("Number", number.to_string()),
            Constraint::Rank(rank) => ("Rank", rank.to_string()),
            Constraint::Is(kind) => ("Is", format!("__d::Kind::{kind:?}")),
            Constraint::AnyOf(all) => ("AnyOf", self.constraints(all)),
            Constraint::AllOf(all) => ("AllOf", self.constraints(all)),
            Constraint::Not(inner) => ("Not", self.reference(inner)),
            Constraint::HasElement(inner) => ("HasElement", self.reference(inner)),
            Constraint::Like(inner) => ("Like", self.reference(inner)),
            Constraint::ElementOf(inner) => ("ElementOf", self.reference(inner)),
            Constraint::SameShape(inner) => ("SameShape", self.reference(inner)),
            Constraint::Wider(inner) => ("Wider", self.reference(inner)),
            Constraint::Typed(inner) => ("Typed", self.reference(inner)),
            Constraint::IntegerOf(inner) => ("IntegerOf", self.reference(inner)),
            Constraint::ArrayOf(inner) => ("ArrayOf", self.reference(inner)),
            Constraint::ListOf(inner) => ("ListOf", self.reference(inner)),
            Constraint::Range(low, high) => {
                ("Range", [low, high].map(|it| self.reference(it)).join(", "))
            }
            Constraint::WithElement(shape, element) => {
                ("WithElement", [shape, element].map(|it| self.reference(it)).join(", "))
            }
            Constraint::Case(cases) => ("Case", self.cases(cases)),
            Constraint::Term(sort, name, all) => {
                let all = option(all.map(|all| self.constraints(all)));
                ("Term", format!("__d::Sort::{sort:?}, {name:?}, {all}"))
            }
            Constraint::Rust(predicate) => {
                let (path, is_on_types) = (predicate.path, predicate.is_on_types);
                let holds = if is_on_types {
                    format!("|it| it.as_type().is_some_and({path})")
                } else {
                    path.to_owned()
                };
                (
                    "Rust",
                    format!(
                        "__d::Predicate {{ path: {path:?}, is_on_types: {is_on_types}, holds: Some({holds}) }}"
                    ),
                )
            }
            Constraint::Computed(function, all) => {
                let (path, all) = (function.path, self.constraints(all));
                let apply = format!("|all| __d::views::computed({path}(all))");
                (
                    "Computed",
                    format!("__d::Function {{ path: {path:?}, apply: Some({apply}) }}, {all}"),
                )
            }
        };
        format!("__d::Constraint::{variant}({fields})")
    }

    fn steps(&mut self, steps: &[Step]) -> String {
        self.list("__d::Step", steps, |tables, &step| {
            let step = match step {
                Step::Choice(all) => {
                    format!("Choice({})", tables.list("&[__d::Step]", all, |it, one| it.steps(one)))
                }
                Step::Optional(inner) => format!("Optional({})", tables.steps(inner)),
                Step::Repeat(inner) => format!("Repeat({})", tables.steps(inner)),
                Step::Ahead(wanted, inner) => format!("Ahead({wanted}, {})", tables.steps(inner)),
                Step::Attribute(part, spelling) => {
                    format!("Attribute({part}, __d::Spelling::{spelling:?})")
                }
                plain => format!("{plain:?}"),
            };
            format!("__d::Step::{step}")
        })
    }
}

fn option(value: Option<String>) -> String {
    value.map_or_else(|| "None".to_owned(), |value| format!("Some({value})"))
}

fn clause(clause: &Clause) -> String {
    match *clause {
        Clause::Effect(access, on) => {
            format!("__d::Clause::Effect(__d::Access::{access:?}, {on:?})")
        }
        _ => format!("__d::Clause::{clause:?}").replace('[', "&["),
    }
}
