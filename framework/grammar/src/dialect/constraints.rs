//! Resolves the names in a constraint or a default.

use phiral_schema::{
    Constraint, Count, Function, Kind as Is, Literal, Part, PartIndex, Predicate, Role, Sort,
};

use super::declarations::{Kind, Term, TermForm};
use super::scope::Scope;
use super::source::DEEPEST;
use super::tokens::Word;
use super::{Outcome, keep, keep_one, refuse};

/// What a constraint is on. `i32` is a type in one place, and an integer of that type in another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Type,
    Attribute,
    /// A parameter, which is a type if it can be read as one.
    Either,
    /// A list of types.
    List,
}

const TYPE_KINDS: [(&str, Is); 12] = [
    ("integer", Is::Integer),
    ("signless", Is::Signless),
    ("signed", Is::Signed),
    ("unsigned", Is::Unsigned),
    ("float", Is::Float),
    ("ranked", Is::Ranked),
    ("static", Is::Static),
    ("scalable", Is::Scalable),
    ("vector", Is::Vector),
    ("tensor", Is::Tensor),
    ("memref", Is::MemRef),
    ("shaped", Is::Shaped),
];

const ATTRIBUTE_KINDS: [(&str, Is); 10] = [
    ("unit", Is::Unit),
    ("bool", Is::Bool),
    ("string", Is::String),
    ("symbol", Is::Symbol),
    ("int", Is::Int),
    ("type", Is::Type),
    ("dictionary", Is::Dictionary),
    ("affine_map", Is::AffineMap),
    ("affine_set", Is::AffineSet),
    ("elements", Is::Elements),
];

const FLOATS: [&str; 18] = [
    "f16",
    "f32",
    "f64",
    "f80",
    "f128",
    "bf16",
    "tf32",
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E3M4",
    "f8E4M3",
    "f8E4M3FN",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E5M2",
    "f8E5M2FNUZ",
    "f8E8M0FNU",
];

fn builtin(name: &str, parameters: Option<Vec<Constraint>>) -> Constraint {
    Constraint::Term(
        Sort::Type,
        format!("builtin.{name}").leak(),
        parameters.map(|all| &*all.leak()),
    )
}

fn both(first: Constraint, second: Constraint) -> Constraint {
    Constraint::AllOf(vec![first, second].leak())
}

/// `i32`, `si8`, `ui8` or `index`.
fn integer_type(name: &str) -> Option<Constraint> {
    let sized =
        [("i", "int"), ("si", "sint"), ("ui", "uint")].into_iter().find_map(|(prefix, head)| {
            let width: u32 = name.strip_prefix(prefix)?.parse().ok()?;
            Some(builtin(head, Some(vec![Constraint::Number(width.into())])))
        });
    sized.or_else(|| (name == "index").then(|| builtin(name, Some(Vec::new()))))
}

fn float_type(name: &str) -> Option<Constraint> {
    FLOATS.contains(&name).then(|| builtin(name, Some(Vec::new())))
}

impl<'a> Scope<'_, 'a> {
    /// The variable called `name`, which its first use declares.
    pub(super) fn variable(
        &mut self,
        name: &Word<'_>,
        context: Context,
        is_use: bool,
    ) -> Outcome<PartIndex> {
        let is_list = context == Context::List;
        if let Some(index) = self.position(name.text) {
            if is_use && context != Context::Either && self.part(index).count.is_many() != is_list {
                return refuse(
                    &name.range,
                    format!("`{}` stands for a list in one place and not in another", name.text),
                );
            }
            return Ok(index);
        } else if !name.text.starts_with(char::is_uppercase) {
            return refuse(
                &name.range,
                format!(
                    "{} has no part `{}`, and a variable starts with a capital",
                    self.name(),
                    name.text
                ),
            );
        }
        let count = if is_list { Count::Any } else { Count::One };
        let index = self.add(Part { count, ..Part::new(keep(name.text), Role::Variable) })?;
        self.attribute_variables.extend((context == Context::Attribute).then_some(index));
        Ok(index)
    }

    pub(super) fn constraint(
        &mut self,
        term: &Term<'a>,
        context: Context,
        depth: usize,
    ) -> Outcome<Constraint> {
        self.grow()?;
        if depth > DEEPEST {
            return refuse(&term.range, "this constraint is defined by way of itself");
        }
        let mut each = |all: &[Term<'a>]| -> Outcome<&'static [Constraint]> {
            let all: Outcome<Vec<_>> =
                all.iter().map(|one| self.constraint(one, context, depth + 1)).collect();
            Ok(all?.leak())
        };
        Ok(match &term.form {
            TermForm::AnyOf(all) => Constraint::AnyOf(each(all)?),
            TermForm::AllOf(all) => Constraint::AllOf(each(all)?),
            TermForm::Number(number) if matches!(context, Context::Either | Context::Attribute) => {
                Constraint::Number(*number)
            }
            TermForm::Within(integer, bounds)
                if matches!(context, Context::Either | Context::Attribute) =>
            {
                let [low, high] = bounds.each_ref().map(|bound| match bound {
                    Some(bound) => self.operand(bound, Context::Attribute, depth),
                    None => Ok(&Constraint::Any),
                });
                both(
                    self.constraint(integer, Context::Attribute, depth + 1)?,
                    Constraint::Range(low?, high?),
                )
            }
            TermForm::Number(_) | TermForm::Within(..) | TermForm::Text(_) => {
                return refuse(&term.range, format!("`{}` is no constraint here", term.text));
            }
            TermForm::Name(Some(sort), name, arguments) => match name.contains('.') {
                true => self.term(*sort, keep(name), arguments.as_deref(), depth)?,
                false => {
                    return refuse(
                        &term.range,
                        "a name with a sigil is written in full, as `!dialect.name`",
                    );
                }
            },
            TermForm::Name(None, name, arguments) => {
                self.named(term, name, arguments.as_deref(), context, depth)?
            }
        })
    }

    /// What stands where a value is wanted. There, a part hides a constraint of the same name.
    fn operand(
        &mut self,
        term: &Term<'a>,
        context: Context,
        depth: usize,
    ) -> Outcome<&'static Constraint> {
        if let TermForm::Name(None, name, None) = term.form
            && let Some(index) = self.position(name)
        {
            return Ok(keep_one(Constraint::Part(index)));
        }
        self.constraint(term, context, depth + 1).map(keep_one)
    }

    fn term(
        &mut self,
        sort: Sort,
        name: &'static str,
        arguments: Option<&[Term<'a>]>,
        depth: usize,
    ) -> Outcome<Constraint> {
        let each = |all: &[Term<'a>]| -> Outcome<Vec<_>> {
            all.iter().map(|one| self.constraint(one, Context::Either, depth + 1)).collect()
        };
        Ok(Constraint::Term(sort, name, arguments.map(each).transpose()?.map(|all| &*all.leak())))
    }

    fn named(
        &mut self,
        term: &Term<'a>,
        name: &'a str,
        arguments: Option<&[Term<'a>]>,
        context: Context,
        depth: usize,
    ) -> Outcome<Constraint> {
        let word = Word { text: name, range: term.range.clone() };
        let is_part = self.position(name).is_some();
        if arguments.is_none()
            && (name.starts_with(char::is_uppercase) || is_part && context == Context::List)
        {
            return self.variable(&word, context, true).map(Constraint::Part);
        }
        let contexts: &[Context] = match context {
            Context::Either => &[Context::Type, Context::Attribute],
            _ => &[context],
        };
        for &context in contexts {
            let found = match (
                self.declared_constraint(term, name, arguments, context, depth)?,
                name,
                arguments,
            ) {
                (Some(found), ..) => Some(found),
                (_, "any", None) => Some(Constraint::Any),
                (_, "not", Some([inner])) => {
                    Some(Constraint::Not(keep_one(self.constraint(inner, context, depth + 1)?)))
                }
                _ if context == Context::Type => self.on_types(name, arguments, depth)?,
                _ if context == Context::Attribute => self.on_attributes(name, arguments, depth)?,
                _ => None,
            };
            if let Some(found) = found {
                return Ok(found);
            }
        }
        if is_part && arguments.is_none() {
            return self.variable(&word, context, true).map(Constraint::Part);
        }
        refuse(
            &term.range,
            match context {
                Context::Type => format!("`{}` is no constraint on a type", term.text),
                Context::List => format!(
                    "`{}` is no list of types; for any number of one type, write `{0}*`",
                    term.text
                ),
                _ => format!(
                    "`{}` is no constraint on an attribute; a type is written `type<..>`",
                    term.text
                ),
            },
        )
    }

    fn declared_constraint(
        &mut self,
        term: &Term<'a>,
        name: &str,
        arguments: Option<&[Term<'a>]>,
        context: Context,
        depth: usize,
    ) -> Outcome<Option<Constraint>> {
        let (file, is_on_types) = (self.file, context == Context::Type);
        if let Some((function, arguments)) = file.find(Kind::Function, name).zip(arguments) {
            let each =
                arguments.iter().map(|one| self.operand(one, Context::Either, depth).copied());
            let arguments = each.collect::<Outcome<Vec<_>>>()?.leak();
            self.needs_rust = true;
            return Ok(Some(Constraint::Computed(
                Function { path: keep(function.paths[0].text), apply: None },
                arguments,
            )));
        } else if context == Context::List {
            return Ok(None);
        }
        let alias =
            file.find(Kind::Constraint, name).filter(|it| it.storage.is_none() == is_on_types);
        if let (Some(alias), None) = (alias, arguments) {
            return Ok(Some(match &alias.meaning {
                Some(meaning) => self.constraint(meaning, context, depth + 1)?,
                None => Constraint::Rust(Predicate {
                    path: keep(alias.paths[0].text),
                    is_on_types,
                    holds: None,
                }),
            }));
        } else if let Some(cases) = file.enums.iter().find(|it| it.name == name && !is_on_types) {
            return Ok(arguments.is_none().then_some(Constraint::Case(cases)));
        }
        let (kind, sort) =
            if is_on_types { (Kind::Type, Sort::Type) } else { (Kind::Attribute, Sort::Attribute) };
        let Some(declared) = file.find(kind, name) else { return Ok(None) };
        let (count, is_open) =
            (declared.parts.len(), declared.parts.iter().any(|it| it.count.is_many()));
        if arguments.is_some_and(|all| all.len() != count && !is_open) {
            return refuse(&term.range, format!("the number of parameters of `{name}` is {count}"));
        }
        let arguments = arguments.or((count == 0).then_some(&[]));
        self.term(sort, file.full_name(name), arguments, depth).map(Some)
    }

    fn on_types(
        &mut self,
        name: &str,
        arguments: Option<&[Term<'a>]>,
        depth: usize,
    ) -> Outcome<Option<Constraint>> {
        let kind =
            TYPE_KINDS.iter().find(|entry| entry.0 == name).map(|entry| Constraint::Is(entry.1));
        let Some(arguments) = arguments else {
            let other = || match name {
                "complex" | "tuple" | "function" => Some(builtin(name, None)),
                "none" => Some(builtin(name, Some(Vec::new()))),
                _ => None,
            };
            return Ok(kind
                .or_else(|| integer_type(name))
                .or_else(|| float_type(name))
                .or_else(other));
        };
        let mut inner = |term, context| self.constraint(term, context, depth + 1);
        Ok(Some(match (name, arguments, kind) {
            ("vector" | "tensor" | "memref" | "shaped", [element], Some(kind)) => {
                both(kind, Constraint::HasElement(keep_one(inner(element, Context::Type)?)))
            }
            ("complex", [element], _) => builtin(name, Some(vec![inner(element, Context::Type)?])),
            ("function", [inputs, results], _) => builtin(
                name,
                Some(vec![inner(inputs, Context::List)?, inner(results, Context::List)?]),
            ),
            ("like", [element], _) => Constraint::Like(keep_one(inner(element, Context::Type)?)),
            ("rank", [Term { form: TermForm::Number(rank), .. }], _) => Constraint::Rank(*rank),
            ("element", [of], _) => {
                Constraint::ElementOf(self.operand(of, Context::Type, depth)?)
            }
            ("same_shape", [of], _) => {
                Constraint::SameShape(self.operand(of, Context::Type, depth)?)
            }
            ("wider", [than], _) => Constraint::Wider(self.operand(than, Context::Type, depth)?),
            ("with_element", [of, element], _) => {
                let element = keep_one(inner(element, Context::Type)?);
                Constraint::WithElement(self.operand(of, Context::Type, depth)?, element)
            }
            _ => return Ok(None),
        }))
    }

    fn on_attributes(
        &mut self,
        name: &str,
        arguments: Option<&[Term<'a>]>,
        depth: usize,
    ) -> Outcome<Option<Constraint>> {
        let Some(arguments) = arguments else {
            let kind = ATTRIBUTE_KINDS.iter().find(|entry| entry.0 == name);
            let kind = kind.map(|entry| Constraint::Is(entry.1));
            let integer = || integer_type(name).map(|ty| Constraint::IntegerOf(keep_one(ty)));
            let float = || float_type(name).map(|ty| Constraint::Typed(keep_one(ty)));
            let list = (name == "list").then_some(Constraint::ListOf(&Constraint::Any));
            return Ok(kind.or_else(integer).or_else(float).or(list));
        };
        let [only] = arguments else { return Ok(None) };
        let mut inner = |context| self.constraint(only, context, depth + 1).map(keep_one);
        Ok(Some(match name {
            "type" => both(Constraint::Is(Is::Type), *inner(Context::Type)?),
            "typed" => Constraint::Typed(inner(Context::Type)?),
            "array" => Constraint::ArrayOf(inner(Context::Type)?),
            "list" => Constraint::ListOf(inner(Context::Attribute)?),
            "mixed" => {
                let operands = Word { text: only.text, range: only.range.clone() };
                Constraint::Mixed(self.find(&operands, "operand", |role| role == Role::Operand)?)
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn default(
        &mut self,
        term: &Term<'a>,
        index: usize,
        context: Context,
    ) -> Outcome<Literal> {
        let constraint = self.parts[index].constraint;
        if let Some(cases) = constraint.as_enum() {
            let found = cases.cases.iter().find(|case| case.0 == term.text);
            let message = || format!("`{}` has no case `{}`", cases.name, term.text);
            return found
                .map_or_else(|| refuse(&term.range, message()), |case| Ok(Literal::Int(case.1)));
        }
        let is_integer = constraint.is(Is::Int)
            || constraint
                .find(&|one| matches!(one, Constraint::IntegerOf(_)).then_some(()))
                .is_some();
        match (&term.form, term.text) {
            (TermForm::Number(number), _) if is_integer => return Ok(Literal::Int(*number)),
            (TermForm::Text(text), _) if constraint.is(Is::String) => {
                return Ok(Literal::Text(keep(text)));
            }
            (_, "true" | "false") if constraint.is(Is::Bool) => {
                return Ok(Literal::Bool(term.text == "true"));
            }
            (TermForm::Name(..), _)
                if !is_integer && !constraint.is(Is::Bool) && !constraint.is(Is::String) =>
            {
                let built = self.constraint(
                    term,
                    if constraint.is(Is::Type) { Context::Type } else { context },
                    0,
                )?;
                if built.references() == 0 && built.is_determined(&[], 0) {
                    return Ok(Literal::Built(keep_one(built)));
                }
            }
            _ => {}
        }
        let written = self.parts[index].written;
        refuse(&term.range, format!("`{}` is not one value that meets `{written}`", term.text))
    }
}
