//! Turns a rule into steps: writes out the rules that it uses, and resolves names to parts.

use std::ops::Range;

use phiral_schema::{
    Constraint, Count, Kind as Is, Literal, Part, PartIndex, PartSet, Role, Sort, Spelling, Step,
};

use super::declarations::{Declaration, Kind};
use super::scope::Scope;
use super::source::{DEEPEST, Expression, Form, Rule, uses_itself};
use super::tokens::Word;
use super::{Outcome, keep, lookahead, proof, refuse};

/// Where an expression stands.
#[derive(Clone, Copy, Default)]
struct Site {
    depth: usize,
    /// At the start of an optional group, where a list is not empty.
    leads: bool,
    is_tight: bool,
}

/// `step` any number of times, with commas between.
fn list(step: Step, may_be_empty: bool) -> Vec<Step> {
    let filled = vec![step, Step::Repeat(vec![Step::Token(","), step].leak())];
    if may_be_empty { vec![Step::Optional(filled.leak())] } else { filled }
}

impl<'a> Scope<'_, 'a> {
    pub(super) fn rule(&mut self, rule: &Rule<'a>) -> Outcome<&'static [Step]> {
        let steps =
            &*self.steps(&rule.body, Site { is_tight: rule.is_tight, ..Site::default() })?.leak();
        lookahead::check(&self.parts, steps).or_else(|cause| {
            refuse(&rule.name.range, format!("in the syntax of {}, {cause}", self.name()))
        })?;
        Ok(steps)
    }

    fn steps(&mut self, expression: &Expression<'a>, outer: Site) -> Outcome<Vec<Step>> {
        self.grow()?;
        let (range, site) = (&expression.range, Site { depth: outer.depth + 1, ..outer });
        let group = Site { leads: true, ..site };
        Ok(match &expression.form {
            Form::Literal(text) if text.bytes().all(|byte| matches!(byte, b' ' | b'\n')) => {
                vec![Step::Space(keep(text))]
            }
            Form::Literal(text) => vec![Step::Token(token(text, range)?)],
            Form::Name(text) => self.name_in_rule(&Word { text, range: range.clone() }, site)?,
            Form::Tagged(tag, inner) => self.tagged(tag, inner, site)?,
            Form::Sequence(all) => {
                let mut steps = Vec::new();
                for one in all {
                    let leads = site.leads && steps.iter().all(|it| matches!(it, Step::Space(_)));
                    steps.extend((site.is_tight && !steps.is_empty()).then_some(Step::Space("")));
                    steps.extend(self.steps(one, Site { leads, ..site })?);
                }
                steps
            }
            Form::Choice(all) => {
                let mut alternatives: Vec<&'static [Step]> = Vec::new();
                for one in all {
                    let steps = self.steps(one, group)?.leak();
                    let is_alike = |it: &&[Step]| proof::carried(it) == proof::carried(steps);
                    // Parentheses that may be left out say nothing.
                    let is_unwrapped = |it: &&[Step]| {
                        matches!(it, [Step::Token("("), .., Step::Token(")")])
                            && !steps.iter().any(|step| matches!(step, Step::Token(_)))
                    };
                    if alternatives.iter().any(|it| is_alike(it) && !is_unwrapped(it)) {
                        let message = "printing could not tell these alternatives apart, and would \
                                       lose the choice: keep it in a property, such as an enum";
                        return refuse(range, message);
                    }
                    alternatives.push(steps);
                }
                vec![Step::Choice(alternatives.leak())]
            }
            Form::Optional(inner) | Form::Repeat(inner, _) => {
                let steps = &*self.steps(inner, group)?.leak();
                if proof::carried(steps).is_empty() {
                    let message = "printing would lose this, since nothing keeps whether it is \
                                   there: declare `{flag: unit}`, and write `(#flag = \"keyword\")?`";
                    return refuse(range, message);
                }
                match expression.form {
                    Form::Repeat(..) if lookahead::may_be_empty(steps) => {
                        return refuse(
                            range,
                            "this repeats what may be empty, so it would never end",
                        );
                    }
                    Form::Repeat(_, true) => [steps, &[Step::Repeat(steps)]].concat(),
                    Form::Repeat(_, false) => vec![Step::Repeat(steps)],
                    _ => vec![Step::Optional(steps)],
                }
            }
            Form::Ahead(wanted, inner) => {
                let steps = self.steps(inner, group)?.leak();
                if proof::carried(steps).iter().any(|step| matches!(step, Step::Region(..))) {
                    return refuse(range, "a look-ahead cannot hold a region: use `\"{\"`");
                }
                vec![Step::Ahead(*wanted, steps)]
            }
        })
    }

    /// `step` once for each that the part stands for.
    fn each(&self, part: PartIndex, step: Step, site: Site) -> Vec<Step> {
        match self.part(part).count {
            Count::One | Count::Optional => vec![step],
            count => list(step, count != Count::AtLeastOne && !site.leads),
        }
    }

    fn name_in_rule(&mut self, name: &Word<'a>, site: Site) -> Outcome<Vec<Step>> {
        let (file, is_op) = (self.file, self.sort == Sort::Op);
        if let Some(part) = self.position(name.text) {
            let step = match self.part(part).role {
                Role::Operand | Role::Argument(_) => Step::Value(part),
                Role::Region(_) => Step::Region(part, false),
                Role::Successor(_) => Step::Successor(part),
                Role::Variable if !self.attribute_variables.contains(&part) => Step::Type(part),
                Role::Property => Step::Attribute(part, self.usual_spelling(part, name)?),
                _ => {
                    return refuse(
                        &name.range,
                        format!(
                            "`{0}` has no spelling of its own; its type is `#{0} = type`",
                            name.text
                        ),
                    );
                }
            };
            return Ok(self.each(part, step, site));
        } else if let Some(position) =
            file.all(Kind::Syntax).position(|it| it.name.text == name.text)
        {
            let declared = file.all(Kind::Syntax).nth(position).expect("it was just found");
            self.needs_rust = true;
            return Ok(vec![Step::Rust(position as u16, self.carried_by(declared)?)]);
        } else if let Some(rule) = file.source.rules.get(name.text) {
            if site.depth > 2 * DEEPEST {
                return uses_itself(name);
            }
            return self
                .steps(&rule.body, Site { is_tight: site.is_tight || rule.is_tight, ..site });
        }
        Ok(match name.text {
            "attributes" if is_op => vec![Step::Dictionary],
            "signature" if is_op => {
                let function = Constraint::Term(Sort::Type, "builtin.function", None);
                let dictionaries = Constraint::ListOf(&Constraint::Is(Is::Dictionary));
                self.imply("function_type", Count::One, "type<function>", function)?;
                self.imply("arg_attrs", Count::Optional, "list<dictionary>", dictionaries)?;
                self.imply("res_attrs", Count::Optional, "list<dictionary>", dictionaries)?;
                vec![Step::Signature]
            }
            "visibility" if is_op => {
                let part = self.imply(
                    "sym_visibility",
                    Count::Optional,
                    "string",
                    Constraint::Is(Is::String),
                )?;
                vec![Step::Attribute(part, Spelling::Visibility)]
            }
            "functional_type" if is_op => {
                let [operands, results] =
                    [Role::AllOperands, Role::AllResults].map(|role| self.together(role, name));
                let inputs = list(Step::Type(operands?), true);
                let arrow = [Step::Token(")"), Step::Token("->"), Step::ResultTypes(results?)];
                [&[Step::Token("(")], &inputs[..], &arrow].concat()
            }
            "value" | "type" | "types" | "region" | "successor" | "argument" | "attribute"
            | "integer" | "string" | "symbol" | "keyword" => {
                return refuse(
                    &name.range,
                    format!("say which part this is: `#name = {}`", name.text),
                );
            }
            text => {
                return refuse(
                    &name.range,
                    format!("`{text}` is neither a part of {} nor a rule", self.name()),
                );
            }
        })
    }

    fn carried_by(&self, syntax: &Declaration<'_>) -> Outcome<PartSet> {
        let Some(names) = &syntax.carried else { return Ok(PartSet::MAX) };
        names.iter().try_fold(0, |all, name| Ok(all | 1 << self.find(name, "part", |_| true)?))
    }

    /// The part that stands for all operands, or for all results.
    fn together(&mut self, role: Role, at: &Word<'_>) -> Outcome<PartIndex> {
        let varying =
            self.parts.iter().filter(|it| it.role == Role::Result && it.count != Count::One);
        if role == Role::AllResults && varying.count() > 1 {
            return refuse(
                &at.range,
                "one list of types does not say where each list of results starts",
            );
        }
        let name = if role == Role::AllResults { "results" } else { "operands" };
        match self.parts.iter().position(|part| part.role == role) {
            Some(index) => Ok(index as PartIndex),
            None => self.add(Part { count: Count::Any, ..Part::new(name, role) }),
        }
    }

    fn usual_spelling(&self, index: PartIndex, at: &Word<'_>) -> Outcome<Spelling> {
        let part = self.part(index);
        if part.constraint.is(Is::Unit) {
            return refuse(
                &at.range,
                format!("a unit needs a keyword: `(#{} = \"keyword\")?`", part.name),
            );
        }
        let found = part.constraint.find(&|one| match *one {
            Constraint::Case(_) => Some(Spelling::Case),
            Constraint::Is(Is::String) if part.name == "sym_name" => Some(Spelling::SymbolName),
            Constraint::Is(Is::String) => Some(Spelling::String),
            Constraint::Is(Is::Symbol) => Some(Spelling::Symbol),
            Constraint::Is(Is::Type) | Constraint::Term(Sort::Type, ..) => Some(Spelling::Type),
            Constraint::Is(Is::Int) | Constraint::IntegerOf(_) => Some(Spelling::Integer),
            Constraint::Is(Is::Elements) | Constraint::Typed(_) => Some(Spelling::Typed),
            Constraint::Mixed(operands) => Some(Spelling::Mixed(operands)),
            Constraint::ArrayOf(&Constraint::Term(
                _,
                "builtin.int",
                Some(&[Constraint::Number(width @ 2..)]),
            )) => Some(Spelling::Array(width as u32)),
            _ => None,
        });
        Ok(found.unwrap_or(Spelling::Plain))
    }

    fn tagged(&mut self, tag: &Word<'a>, inner: &Expression<'a>, site: Site) -> Outcome<Vec<Step>> {
        let index = match (self.position(tag.text), tag.text) {
            (None, "operands") => self.together(Role::AllOperands, tag)?,
            (None, "results") => self.together(Role::AllResults, tag)?,
            _ => self.find(tag, "part", |_| true)?,
        };
        let part = *self.part(index);
        let has_types = !matches!(part.role, Role::Property | Role::Region(_) | Role::Successor(_));
        let step = match (&inner.form, part.role) {
            (Form::Literal(keyword), Role::Property)
                if part.constraint.is(Is::Unit)
                    || matches!(part.default, Some(Literal::Bool(_))) =>
            {
                Some(Step::Flag(index, token(keyword, &inner.range)?))
            }
            (Form::Literal(_), _) => {
                return refuse(
                    &tag.range,
                    "a keyword stands for a `unit`, or for a `bool` that has a default",
                );
            }
            (Form::Name("value"), Role::Operand | Role::Argument(_)) => Some(Step::Value(index)),
            (Form::Name("argument"), Role::Argument(_)) => Some(Step::Argument(index)),
            (Form::Name("region"), Role::Region(_)) => Some(Step::Region(index, false)),
            (Form::Name("full_region"), Role::Region(_)) => Some(Step::Region(index, true)),
            (Form::Name("successor"), Role::Successor(_)) => Some(Step::Successor(index)),
            (Form::Name("target"), Role::Successor(Some(operands))) => {
                let filled = Site { leads: true, ..site };
                let [values, types] = [Step::Value, Step::Type]
                    .map(|step| self.each(operands, step(operands), filled));
                let given = [
                    &[Step::Token("(")],
                    &values[..],
                    &[Step::Token(":")],
                    &types,
                    &[Step::Token(")")],
                ]
                .concat();
                return Ok(vec![Step::Successor(index), Step::Optional(given.leak())]);
            }
            (Form::Name("type"), _) if has_types => Some(Step::Type(index)),
            (Form::Name("types"), _) if has_types => {
                return Ok(self.each(index, Step::Type(index), site));
            }
            (Form::Name("result_types"), _) if has_types => Some(Step::ResultTypes(index)),
            (Form::Name(rule), Role::Property) => {
                spelling(&part, rule).map(|it| Step::Attribute(index, it))
            }
            _ => None,
        };
        let message = || format!("`{}` cannot be written as this", tag.text);
        step.map_or_else(|| refuse(&inner.range, message()), |step| Ok(vec![step]))
    }
}

fn spelling(part: &Part, rule: &str) -> Option<Spelling> {
    Some(match rule {
        "attribute" => Spelling::Plain,
        "typed_attribute" => Spelling::Typed,
        "type" => Spelling::Type,
        "integer" => Spelling::Integer,
        "string" => Spelling::String,
        "keyword" if part.constraint.as_enum().is_some() => Spelling::Case,
        "keyword" => Spelling::Word,
        "symbol" if part.constraint.is(Is::String) => Spelling::SymbolName,
        "symbol" => Spelling::Symbol,
        "stripped" => Spelling::Stripped(part.constraint.find(&|one| match *one {
            Constraint::Case(cases) => Some(cases.attribute).filter(|name| !name.is_empty()),
            Constraint::Term(Sort::Attribute, name, _) => Some(name),
            _ => None,
        })?),
        _ => return None,
    })
}

fn token(text: &str, range: &Range<usize>) -> Outcome<&'static str> {
    if text.is_empty() || text.contains(char::is_whitespace) || text.contains("//") {
        return refuse(range, "a literal is one token, or only spaces and `\\n`");
    }
    Ok(keep(text))
}
