//! Writes random ops in the generic form, from their declarations alone. It follows constraints
//! only roughly, and leaves it to the verifier to throw out what misses them.

use std::fmt::Write;

use fastrand::Rng;
use phiral_sdk::declaration::{Clause, Constraint, Count, Definition, Kind, Part, Role, Sort};

/// A type or an attribute.
#[derive(Clone)]
enum Term {
    Text(String),
    /// Its keyword, its dimensions with their `x`, and its element.
    Shaped(&'static str, String, Box<Term>),
    List(Vec<Term>),
    Number(i64),
}

impl Term {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Shaped(word, shape, element) => format!("{word}<{shape}{}>", element.text()),
            Self::List(items) => format!("[{}]", joined(items)),
            Self::Number(number) => number.to_string(),
        }
    }

    fn element(&self) -> Self {
        if let Self::Shaped(_, _, element) = self { (**element).clone() } else { self.clone() }
    }

    fn with_element(&self, element: Self) -> Self {
        match self {
            Self::Shaped(word, shape, _) => Self::Shaped(word, shape.clone(), element.into()),
            _ => element,
        }
    }

    fn items(&self) -> Vec<Self> {
        if let Self::List(items) = self { items.clone() } else { vec![self.clone()] }
    }
}

fn joined(terms: &[Term]) -> String {
    terms.iter().map(Term::text).collect::<Vec<_>>().join(", ")
}

pub(super) struct Generator<'a> {
    random: &'a mut Rng,
    /// Those of all files.
    all: &'a [&'static Definition],
    definition: &'static Definition,
    chosen: Vec<Option<Term>>,
}

impl<'a> Generator<'a> {
    pub(super) fn new(
        random: &'a mut Rng,
        all: &'a [&'static Definition],
        definition: &'static Definition,
    ) -> Self {
        Self { random, all, definition, chosen: vec![None; definition.parts.len()] }
    }

    fn one_of(&mut self, texts: &[&str]) -> Term {
        Term::Text(texts[self.random.usize(..texts.len())].to_owned())
    }

    /// The whole value of a part: a list, unless there is exactly one.
    fn part(&mut self, index: usize) -> Term {
        if let Some(chosen) = &self.chosen[index] {
            return chosen.clone();
        }
        let Part { count, constraint, role, .. } = self.definition.parts[index];
        let is_type = !matches!(role, Role::Property | Role::Attribute);
        let length = match count {
            _ if self.definition.clauses.contains(&Clause::SameSizes) => 1,
            Count::Optional => self.random.usize(..2),
            Count::AtLeastOne => self.random.usize(1..3),
            _ => self.random.usize(..3),
        };
        let value = match (count, constraint) {
            (Count::One, _) | (Count::List, Constraint::Part(_) | Constraint::AllOf(_)) => {
                self.meet(&constraint, None, is_type)
            }
            (Count::List, _) => Term::List(Vec::new()),
            _ => Term::List((0..length).map(|_| self.meet(&constraint, None, is_type)).collect()),
        };
        self.chosen[index].insert(value).clone()
    }

    fn ty(&mut self, constraint: &Constraint) -> Term {
        self.meet(constraint, None, true)
    }

    fn shaped(&mut self, words: &[&'static str]) -> Term {
        let word = words[self.random.usize(..words.len())];
        let shapes = if word == "vector" { &["4x", "2x4x"][..] } else { &["", "4x", "?x", "2x?x"] };
        Term::Shaped(word, self.one_of(shapes).text(), self.one_of(&["i32", "f32"]).into())
    }

    /// Something that meets `constraint`, and is as much like `draft` as may be.
    fn meet(&mut self, constraint: &Constraint, draft: Option<Term>, is_type: bool) -> Term {
        match (*constraint, draft) {
            (Constraint::AllOf(all), draft) => {
                let mut draft = draft;
                for one in all.iter().filter(|one| !matches!(one, Constraint::Is(Kind::Type))) {
                    draft = Some(self.meet(one, draft, is_type || constraint.is(Kind::Type)));
                }
                draft.unwrap_or_else(|| self.ty(&Constraint::Any))
            }
            (Constraint::AnyOf(all), draft) => {
                let one = &all[self.random.usize(..all.len())];
                self.meet(one, draft, is_type)
            }
            (Constraint::Part(index), Some(draft)) => {
                self.chosen[usize::from(index)].get_or_insert(draft).clone()
            }
            (Constraint::Part(index), None) => self.part(index.into()),
            (Constraint::Is(Kind::Static), Some(Term::Shaped(word, shape, element))) => {
                Term::Shaped(word, shape.replace('?', "3"), element)
            }
            (Constraint::Is(Kind::Scalable), Some(Term::Shaped(word, _, element))) => {
                Term::Shaped(word, "[4]x".into(), element)
            }
            (Constraint::Is(Kind::Ranked | Kind::Shaped), Some(draft)) => draft,
            (Constraint::Is(kind), _) => self.of_kind(kind),
            (Constraint::Rank(rank), Some(Term::Shaped(word, _, element))) => {
                Term::Shaped(word, "4x".repeat(rank as usize), element)
            }
            (Constraint::HasElement(element) | Constraint::Like(element), Some(draft)) => {
                draft.with_element(self.ty(element))
            }
            (Constraint::Like(element), None) if self.random.bool() => self.ty(element),
            (Constraint::Like(element), None) => {
                self.shaped(&["vector", "tensor"]).with_element(self.ty(element))
            }
            (Constraint::ElementOf(of), _) => self.ty(of).element(),
            (Constraint::WithElement(of, element), _) => self.ty(of).with_element(self.ty(element)),
            (Constraint::SameShape(of), draft) => {
                let element = draft.unwrap_or_else(|| self.one_of(&["i32", "f32"])).element();
                self.ty(of).with_element(element)
            }
            (Constraint::Term(sort, name, parameters), _) => self.term(sort, name, parameters),
            (Constraint::Number(number), _) => Term::Number(number),
            (Constraint::Range(low, high), draft) => {
                let [low, high] =
                    [low, high].map(|bound| match (bound, self.meet(bound, None, false)) {
                        (Constraint::Any, _)
                        | (_, Term::Text(_) | Term::List(_) | Term::Shaped(..)) => None,
                        (_, Term::Number(bound)) => Some(bound),
                    });
                let low = low.unwrap_or(high.unwrap_or(0) - 4);
                let number = self.random.i64(low..=high.unwrap_or(low + 4).max(low));
                match draft.as_ref().map(Term::text).as_deref().and_then(|it| it.split_once(" : "))
                {
                    Some((_, ty)) => Term::Text(format!("{number} : {ty}")),
                    None => Term::Number(number),
                }
            }
            (Constraint::IntegerOf(ty) | Constraint::Typed(ty), _) => {
                let ty = self.ty(ty);
                let number = if ty.element().text().contains('f') { "1.5" } else { "1" };
                let is_shaped = matches!(ty, Term::Shaped(..));
                Term::Text(format!(
                    "{} : {}",
                    if is_shaped { format!("dense<{number}>") } else { number.into() },
                    ty.text()
                ))
            }
            (Constraint::ArrayOf(element), _) => {
                let element = self.ty(element).text();
                let entries = if element == "i1" {
                    ": true".into()
                } else {
                    self.one_of(&["", ": 1", ": 1, 0"]).text()
                };
                Term::Text(format!("array<{element}{entries}>"))
            }
            (Constraint::Mixed(operands), _) => {
                let mut entries =
                    vec![Term::Number(i64::MIN); self.part(operands.into()).items().len()];
                entries.extend(self.random.bool().then_some(Term::Number(2)));
                self.random.shuffle(&mut entries);
                Term::Text(format!(
                    "array<i64{}{}>",
                    if entries.is_empty() { "" } else { ": " },
                    joined(&entries)
                ))
            }
            (Constraint::ListOf(item), _) => Term::List(
                (0..self.random.usize(..3)).map(|_| self.meet(item, None, is_type)).collect(),
            ),
            (Constraint::Case(cases), _) => {
                let mut case = || cases.cases[self.random.usize(..cases.cases.len())].1;
                let number = if cases.is_flags() { case() | case() } else { case() };
                Term::Text(match cases.attribute {
                    "" => format!("{number} : i{}", cases.width),
                    name => format!("#phiral.node<{name:?}, [{number}]>"),
                })
            }
            (_, Some(draft)) => draft,
            (_, None) if is_type => {
                self.one_of(&["i1", "i32", "f32", "index", "vector<4xi32>", "() -> i8"])
            }
            (_, None) => self.one_of(&["7", "7 : i8", "\"a b\"", "[1, @f]", "i32", "true"]),
        }
    }

    fn of_kind(&mut self, kind: Kind) -> Term {
        match kind {
            Kind::Type => self.ty(&Constraint::Any),
            Kind::Integer | Kind::Signless => self.one_of(&["i8", "i32", "i64"]),
            Kind::Signed => self.one_of(&["si8"]),
            Kind::Unsigned => self.one_of(&["ui8"]),
            Kind::Float => self.one_of(&["f16", "f32", "f64"]),
            Kind::Vector | Kind::Scalable => self.shaped(&["vector"]),
            Kind::Tensor => self.shaped(&["tensor"]),
            Kind::MemRef => self.shaped(&["memref"]),
            Kind::Shaped | Kind::Ranked | Kind::Static => {
                self.shaped(&["vector", "tensor", "memref"])
            }
            Kind::Unit => self.one_of(&["unit"]),
            Kind::Bool => self.one_of(&["true", "false"]),
            Kind::String => self.one_of(&["\"private\"", "\"a \\\"b\""]),
            Kind::Symbol => self.one_of(&["@f", "@\"a b\"", "@m::@f"]),
            Kind::Int => Term::Number(self.random.i64(-9..99)),
            Kind::Dictionary => self.one_of(&["{}", "{x.y = 1 : i8}"]),
            Kind::AffineMap => self.one_of(&["affine_map<(d0) -> (d0)>", "affine_map<() -> (1)>"]),
            Kind::AffineSet => self.one_of(&["affine_set<(d0) : (d0 >= 0)>"]),
            Kind::Elements => self.one_of(&["dense<[1, 2]> : tensor<2xi32>"]),
        }
    }

    fn term(&mut self, sort: Sort, name: &str, parameters: Option<&[Constraint]>) -> Term {
        let declared = self.all.iter().find(|it| (it.sort, it.name) == (sort, name));
        let parameters: Vec<Term> = match (parameters, declared) {
            (Some(all), _) => all.iter().map(|one| self.ty(one)).collect(),
            (None, Some(declared)) => {
                let mut inner = Generator::new(self.random, self.all, declared);
                let each = declared.parts_of(Role::Property).flat_map(|(index, part)| {
                    match (part.count, inner.part(index)) {
                        (Count::One, value) => vec![value],
                        (Count::Optional, list) => {
                            vec![list.items().pop().unwrap_or(Term::Text("unit".into()))]
                        }
                        (_, list) => list.items(),
                    }
                });
                each.collect()
            }
            (None, None) => Vec::new(),
        };
        Term::Text(match (name.strip_prefix("builtin."), &parameters[..]) {
            (Some("function"), [inputs, results]) => {
                format!("({}) -> ({})", joined(&inputs.items()), joined(&results.items()))
            }
            (Some("function"), _) => "() -> ()".to_owned(),
            (Some("complex"), []) => "complex<f32>".to_owned(),
            (Some(word @ ("complex" | "tuple")), all) => format!("{word}<{}>", joined(all)),
            (Some(word), [width]) => word.replace("int", "i") + &width.text(),
            (Some(word), _) => word.to_owned(),
            (None, all) if sort == Sort::Type => {
                format!("!phiral.type<{name:?}, [{}]>", joined(all))
            }
            (None, all) => format!("#phiral.node<{name:?}, [{}]>", joined(all)),
        })
    }

    /// The types of each part of `role`.
    fn lists(&mut self, role: Role) -> Vec<Vec<Term>> {
        self.definition.parts_of(role).map(|(index, _)| self.part(index).items()).collect()
    }

    fn region(&mut self, index: usize, out: &mut String) {
        let Role::Region(shape) = self.definition.parts[index].role else { return };
        let (arguments, yielded) = (
            self.lists(Role::Argument(index as u8)).concat(),
            self.lists(Role::Yielded(index as u8)).concat(),
        );
        writeln!(out, "{{\n{}", head("^0", "a", &arguments)).unwrap();
        let values = define("y", &yielded, out);
        let end = if shape.terminator.is_empty() { "test.end" } else { shape.terminator };
        write!(out, "{end:?}({values}) : ({}) -> ()\n}}", joined(&yielded)).unwrap();
    }

    /// One op, in a region of its own that gives it operands and successors.
    pub(super) fn case(mut self) -> String {
        let (definition, mut out) = (self.definition, "\"test.case\"() ({\n".to_owned());
        let mut properties = Vec::new();
        for (index, part) in definition.parts_of(Role::Property) {
            let value = self.part(index);
            let value = if part.count == Count::One { Some(value) } else { value.items().pop() };
            properties.extend(value.map(|value| format!("{} = {}", part.name, value.text())));
        }
        let [operands, results] =
            [(Role::Operand, "operand"), (Role::Result, "result")].map(|(role, word)| {
                let lists = self.lists(role);
                let sizes = joined(&Vec::from_iter(
                    lists.iter().map(|list| Term::Number(list.len() as i64)),
                ));
                properties.extend(
                    definition
                        .has_segments(role)
                        .then(|| format!("{word}SegmentSizes = array<i32: {sizes}>")),
                );
                lists.concat()
            });
        let values = define("v", &operands, &mut out);
        out.extend((!results.is_empty()).then(|| format!("%r:{} = ", results.len())));
        write!(out, "{:?}({values})", definition.name).unwrap();
        let (mut targets, mut blocks) = (Vec::new(), String::new());
        for (index, part) in definition.parts_of(Role::Successor(None)) {
            let given = if let Role::Successor(Some(given)) = part.role {
                self.part(given.into()).items()
            } else {
                Vec::new()
            };
            targets.push(format!("^to{index}"));
            writeln!(
                blocks,
                "{}\n\"test.end\"() : () -> ()",
                head(&format!("^to{index}"), &format!("s{index}_"), &given)
            )
            .unwrap();
        }
        out.extend((!targets.is_empty()).then(|| format!("[{}]", targets.join(", "))));
        out.extend((!properties.is_empty()).then(|| format!(" <{{{}}}>", properties.join(", "))));
        let mut regions = Vec::new();
        for (index, part) in
            definition.parts.iter().enumerate().filter(|(_, it)| matches!(it.role, Role::Region(_)))
        {
            for _ in 0..if part.count.is_many() { self.random.usize(..3) } else { 1 } {
                let region = regions.push_mut(String::new());
                if part.count == Count::Optional && self.random.bool() {
                    region.push_str("{}")
                } else {
                    self.region(index, region)
                }
            }
        }
        out.extend((!regions.is_empty()).then(|| format!(" ({})", regions.join(", "))));
        out += ["", " {test.note = 1 : i8}"][self.random.usize(..2)];
        out + &format!(
            " : ({}) -> ({})\n{blocks}}}) : () -> ()\n",
            joined(&operands),
            joined(&results)
        )
    }
}

fn head(label: &str, prefix: &str, types: &[Term]) -> String {
    let arguments =
        types.iter().enumerate().map(|(at, ty)| format!("%{prefix}{at}: {}", ty.text()));
    if types.is_empty() && label == "^0" {
        String::new()
    } else {
        format!("{label}({}):", arguments.collect::<Vec<_>>().join(", "))
    }
}

/// Writes ops that define values of these types, and returns the list of their names.
fn define(prefix: &str, types: &[Term], out: &mut String) -> String {
    let name = |(at, ty): (usize, &Term)| {
        writeln!(out, "%{prefix}{at} = \"test.make\"() : () -> ({})", ty.text()).unwrap();
        format!("%{prefix}{at}")
    };
    types.iter().enumerate().map(name).collect::<Vec<_>>().join(", ")
}
