//! Resolves the clauses of a declaration: traits, interfaces and Rust functions.

use phiral_abi::Traits;
use phiral_schema::{Access, Clause, Constraint, Count, Definition, Kind as Is, Role, Sort};

use super::declarations::Declaration;
use super::scope::Scope;
use super::tokens::Word;
use super::{Entry, Outcome, keep, refuse};

const TRAITS: [(&str, Traits); 14] = [
    ("pure", Traits::SPECULATABLE),
    ("no_effects", Traits::PURE),
    ("removable", Traits::REMOVABLE),
    ("recursive_effects", Traits::RECURSIVE_EFFECTS),
    ("commutative", Traits::COMMUTATIVE),
    ("terminator", Traits::TERMINATOR),
    ("isolated", Traits::ISOLATED),
    ("function", Traits::FUNCTION),
    ("symbol_table", Traits::SYMBOL_TABLE),
    ("graph_regions", Traits::GRAPH_REGIONS),
    ("no_terminator", Traits::NO_TERMINATOR),
    ("framing", Traits::FRAMING),
    ("redefinable", Traits::REDEFINABLE),
    ("dynamic_traits", Traits::DYNAMIC),
];

const ACCESSES: [(&str, Access); 4] = [
    ("reads", Access::Reads),
    ("writes", Access::Writes),
    ("allocates", Access::Allocates),
    ("frees", Access::Frees),
];

const OTHERS: &str = "region NAME, successor NAME, reads(x), writes(x), allocates(x), frees(x), \
                      parent(op), symbol, constant(value), call(callee, arguments), callable(body), \
                      returns, loop(body), implied(body, recipe, operands), cached(attribute), \
                      same_sizes, default_dialect(name), verify(path), fold(path)";

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

impl Scope<'_, '_> {
    pub(super) fn add_clauses(
        &mut self,
        lineage: &[&Declaration<'_>],
        definition: &mut Definition,
        entry: &mut Entry,
    ) -> Outcome<()> {
        let mut clauses = Vec::new();
        for (position, declared) in lineage.iter().enumerate() {
            let class = if position + 1 < lineage.len() { declared.name.text } else { "" };
            for (keyword, arguments) in &declared.clauses {
                let hook = |path: &Word<'_>| (class.to_owned(), path.text.to_owned());
                match (keyword.text, &arguments[..], named(&TRAITS, keyword.text)) {
                    ("verify", [path], _) => entry.verify.push(hook(path)),
                    _ if self.sort != Sort::Op => {
                        return refuse(
                            &keyword.range,
                            "a type or an attribute takes only `verify(path)`",
                        );
                    }
                    ("fold", [path], _) => entry.fold.push(hook(path)),
                    (_, [], Some(traits)) => definition.traits |= traits,
                    ("symbol", [], _) => {
                        let string = Constraint::Is(Is::String);
                        self.imply("sym_name", Count::One, "string", string)?;
                        self.imply("sym_visibility", Count::Optional, "string", string)?;
                    }
                    ("returns", [], _) => {
                        definition.traits |= Traits::TERMINATOR;
                        clauses.push(Clause::Returns);
                    }
                    _ => clauses.extend(self.clause(keyword, arguments)?),
                }
            }
        }
        let count = |role| self.parts.iter().filter(|part| part.role == role).count();
        let has_region = self.parts.iter().any(|part| matches!(part.role, Role::Region(_)));
        let has_effects = clauses.iter().any(|clause| matches!(clause, Clause::Effect(..)));
        let cause = if definition.traits.contains(Traits::PURE) && has_effects {
            "has effects, so it is neither `pure` nor `no_effects`"
        } else if definition.traits.contains(Traits::FUNCTION) && !has_region {
            "is a `function`, so it needs a region"
        } else if definition.traits.contains(Traits::COMMUTATIVE) && count(Role::Operand) != 2 {
            "is `commutative`, so it needs two operands"
        } else if clauses.iter().filter(|it| matches!(it, Clause::Implied(..))).count() > 1 {
            "has more than one `implied`"
        } else {
            definition.clauses = clauses.leak();
            definition.recipes = definition.implied().map_or(&[], |_| self.file.recipes);
            return Ok(());
        };
        refuse(&self.declared.name.range, format!("{} {cause}", self.name()))
    }

    fn implied(
        &self,
        body: &Word<'_>,
        recipe: &Word<'_>,
        operands: &[Word<'_>],
    ) -> Outcome<Clause> {
        let is_fit =
            |role| matches!(role, Role::Region(it) if it.is_single && !it.terminator.is_empty());
        let region = self.find(body, "region with `ends` that is called", is_fit)?;
        let regions = self.parts.iter().filter(|part| matches!(part.role, Role::Region(_)));
        if regions.count() > 1 || self.part(region).count != Count::One {
            return refuse(
                &body.range,
                "an implied region is the only one of its op, and is not optional",
            );
        }
        let operands = operands.iter().try_fold(0, |all, name| {
            Ok(all | 1 << self.find(name, "operand", |role| role == Role::Operand)?)
        })?;
        Ok(Clause::Implied(region, self.file.overloads(recipe)?, operands))
    }

    fn clause(&self, keyword: &Word<'_>, arguments: &[Word<'_>]) -> Outcome<Vec<Clause>> {
        let region = |name| self.find(name, "region", |role| matches!(role, Role::Region(_)));
        if let Some(access) = named(&ACCESSES, keyword.text) {
            let is_value = |role| matches!(role, Role::Operand | Role::Result);
            let on = |name| {
                Ok(Clause::Effect(access, Some(self.find(name, "operand or result", is_value)?)))
            };
            return match arguments {
                [] => Ok(vec![Clause::Effect(access, None)]),
                _ => arguments.iter().map(on).collect(),
            };
        }
        Ok(vec![match (keyword.text, arguments) {
            ("parent", [_, ..]) => {
                let names: Outcome<Vec<_>> =
                    arguments.iter().map(|name| self.op_name(name)).collect();
                Clause::Parent(names?.leak())
            }
            ("same_sizes", []) => Clause::SameSizes,
            ("default_dialect", [name]) => Clause::DefaultDialect(keep(name.text)),
            ("constant", [value]) => {
                Clause::Constant(self.find(value, "property", |it| it == Role::Property)?)
            }
            ("call", [callee, arguments]) => {
                let is_callee = |role| matches!(role, Role::Property | Role::Operand);
                let callee = self.find(callee, "property or operand", is_callee)?;
                Clause::Call(callee, self.find(arguments, "operand", |role| role == Role::Operand)?)
            }
            ("cached", [name]) => Clause::Cached(keep(name.text)),
            ("implied", [body, recipe, operands @ ..]) => self.implied(body, recipe, operands)?,
            ("callable", [body]) => Clause::Callable(region(body)?),
            ("loop", [_, ..]) => {
                return arguments.iter().map(|it| region(it).map(Clause::Loop)).collect();
            }
            _ => {
                let traits = TRAITS.map(|entry| entry.0).join(", ");
                return refuse(
                    &keyword.range,
                    format!("this is not one of the clauses: {traits}, {OTHERS}"),
                );
            }
        }])
    }
}
