//! [`Scope`]: gathers the parts of one op, type or attribute from its declaration and its classes.

use phiral_schema::{
    Constraint, Count, Definition, Kind as Is, MOST_PARTS, Part, PartIndex, RegionShape, Role,
    Sort, Spelling, Step,
};

use super::constraints::Context;
use super::declarations::{Declaration, Kind, PartDeclaration, Place};
use super::source::DEEPEST;
use super::tokens::Word;
use super::{Entry, File, Outcome, keep, keep_one, proof, refuse};

/// How many constraints and steps one definition may come to, with all names written out.
const LARGEST: usize = 4096;

pub(super) struct Scope<'f, 'a> {
    pub(super) file: &'f File<'a>,
    pub(super) declared: &'f Declaration<'a>,
    pub(super) sort: Sort,
    pub(super) parts: Vec<Part>,
    /// The variables that stand for attributes.
    pub(super) attribute_variables: Vec<PartIndex>,
    /// Whether reading it takes a function that only a compiled dialect has.
    pub(super) needs_rust: bool,
    size: usize,
}

/// The classes of `declared`, each after its own, and then `declared` itself.
pub(super) fn lineage<'f, 'a>(
    file: &'f File<'a>,
    declared: &'f Declaration<'a>,
) -> Outcome<Vec<&'f Declaration<'a>>> {
    fn add<'f, 'a>(
        file: &'f File<'a>,
        declared: &'f Declaration<'a>,
        depth: usize,
        found: &mut Vec<&'f Declaration<'a>>,
    ) -> Outcome<()> {
        for name in &declared.classes {
            let Some(class) = file.find(Kind::Class, name.text) else {
                let message =
                    format!("there is no class `{}`; clauses come after a `;`", name.text);
                return refuse(&name.range, message);
            };
            if depth > DEEPEST {
                return refuse(&name.range, format!("the class `{}` includes itself", name.text));
            } else if !found.iter().any(|earlier| std::ptr::eq(*earlier, class)) {
                add(file, class, depth + 1, found)?;
            }
        }
        found.push(declared);
        Ok(())
    }
    let mut found = Vec::new();
    add(file, declared, 0, &mut found).map(|()| found)
}

/// Its own rule, or that of the first class that has one.
fn rule_of<'a>(file: &File<'a>, declared: &Declaration<'a>) -> Option<&'a str> {
    let mut classes = declared.classes.iter().filter_map(|name| file.find(Kind::Class, name.text));
    declared.rule.or_else(|| classes.find_map(|class| rule_of(file, class)))
}

impl<'f, 'a> Scope<'f, 'a> {
    pub(super) fn new(file: &'f File<'a>, declared: &'f Declaration<'a>, sort: Sort) -> Self {
        let (parts, attribute_variables) = (Vec::new(), Vec::new());
        Self { file, declared, sort, parts, attribute_variables, needs_rust: false, size: 0 }
    }

    pub(super) fn resolve(
        file: &'f File<'a>,
        declared: &'f Declaration<'a>,
        sort: Sort,
    ) -> Outcome<Entry> {
        let mut scope = Self::new(file, declared, sort);
        let lineage = lineage(file, declared)?;
        let name = file.full_name(declared.name.text);
        let mut definition = Definition::new(sort, name, keep(&declared.documentation));
        let own_enum =
            file.enums.iter().find(|it| declared.kind == Kind::Enum && it.attribute == name);
        if let Some(&cases) = own_enum {
            let constraint =
                Constraint::Case(keep_one(phiral_schema::Enum { attribute: "", ..*cases }));
            scope.parts.push(Part {
                constraint,
                written: cases.name,
                ..Part::new("value", Role::Property)
            });
            definition.syntax =
                Some(&[Step::Token("<"), Step::Attribute(0, Spelling::Case), Step::Token(">")]);
        }
        scope.add_parts(&lineage)?;
        let mut entry = Entry {
            definition: const { &Definition::new(Sort::Op, "", "") },
            range: declared.name.range.clone(),
            classes: lineage.iter().rev().skip(1).map(|class| class.name.text.to_owned()).collect(),
            verify: Vec::new(),
            fold: Vec::new(),
        };
        if own_enum.is_none() {
            scope.add_clauses(&lineage, &mut definition, &mut entry)?;
        }
        scope.refuse_circles()?;
        if let Some(rule) = rule_of(file, declared).map(|name| &file.source.rules[name]) {
            let steps = scope.rule(rule)?;
            let implied = definition.implied().map_or(0, |(region, ..)| 1 << region);
            proof::check(&scope, steps, implied)
                .or_else(|cause| refuse(&rule.name.range, cause))?;
            definition.syntax = (file.is_compiled || !scope.needs_rust).then_some(steps);
        }
        definition.parts = scope.parts.leak();
        Ok(Entry { definition: keep_one(definition), ..entry })
    }

    pub(super) fn name(&self) -> String {
        format!("`{}{}.{}`", self.sort.sigil(), self.file.source.dialect, self.declared.name.text)
    }

    /// Counts one more constraint or step.
    pub(super) fn grow(&mut self) -> Outcome<()> {
        self.size += 1;
        if self.size <= LARGEST {
            return Ok(());
        }
        refuse(
            &self.declared.name.range,
            format!("{} is larger than the limit of {LARGEST} constraints and steps", self.name()),
        )
    }

    pub(super) fn position(&self, name: &str) -> Option<PartIndex> {
        let is_it = |part: &Part| {
            part.name == name && !matches!(part.role, Role::AllOperands | Role::AllResults)
        };
        self.parts.iter().position(is_it).map(|index| index as PartIndex)
    }

    pub(super) fn part(&self, index: PartIndex) -> &Part {
        &self.parts[usize::from(index)]
    }

    /// The part called `name`, which must be `noun`.
    pub(super) fn find(
        &self,
        name: &Word<'_>,
        noun: &str,
        is_fit: impl Fn(Role) -> bool,
    ) -> Outcome<PartIndex> {
        match self.position(name.text) {
            Some(index) if is_fit(self.part(index).role) => Ok(index),
            _ => refuse(&name.range, format!("{} has no {noun} `{}`", self.name(), name.text)),
        }
    }

    pub(super) fn add(&mut self, part: Part) -> Outcome<PartIndex> {
        if self.parts.len() == MOST_PARTS {
            return refuse(
                &self.declared.name.range,
                format!("{} has more than {MOST_PARTS} parts", self.name()),
            );
        }
        self.parts.push(part);
        Ok((self.parts.len() - 1) as PartIndex)
    }

    /// Adds a property that a clause or a shared rule brings, unless it is declared.
    pub(super) fn imply(
        &mut self,
        name: &'static str,
        count: Count,
        written: &'static str,
        constraint: Constraint,
    ) -> Outcome<PartIndex> {
        let part = Part { count, constraint, written, ..Part::new(name, Role::Property) };
        self.position(name).map_or_else(|| self.add(part), Ok)
    }

    /// The full name of an op of this dialect or of another.
    pub(super) fn op_name(&self, name: &Word<'_>) -> Outcome<&'static str> {
        let own =
            name.text.strip_prefix(self.file.source.dialect).and_then(|it| it.strip_prefix('.'));
        match self.file.find(Kind::Op, own.unwrap_or(name.text)) {
            Some(op) => Ok(self.file.full_name(op.name.text)),
            None if own.is_none() && name.text.contains('.') => Ok(keep(name.text)),
            None => refuse(&name.range, format!("this dialect has no op `{}`", name.text)),
        }
    }

    /// All names come first, so that a constraint may use any of them.
    pub(super) fn add_parts(&mut self, lineage: &[&'f Declaration<'a>]) -> Outcome<()> {
        let declared = || lineage.iter().flat_map(|it| &it.parts);
        let (first, mut region) = (self.parts.len(), 0);
        for part in declared() {
            let name = &part.name;
            if name.text.starts_with(char::is_uppercase) || name.text.contains([':', '.']) {
                return refuse(
                    &name.range,
                    "the name of a part is one word, and starts with no capital",
                );
            } else if !name.text.is_empty() && self.position(name.text).is_some() {
                return refuse(
                    &name.range,
                    format!("{} has two parts called `{}`", self.name(), name.text),
                );
            }
            let role = match &part.place {
                Place::Operand => Role::Operand,
                Place::Result => Role::Result,
                Place::Property | Place::Variable => Role::Property,
                Place::Argument => Role::Argument(region),
                Place::Yielded => Role::Yielded(region),
                Place::Successor(_) => Role::Successor(None),
                Place::Region(shape, end) => {
                    region = self.parts.len() as PartIndex;
                    let terminator = end.as_ref().map_or(Ok(""), |name| self.op_name(name))?;
                    Role::Region(RegionShape { terminator, ..*shape })
                }
            };
            self.add(Part { count: part.count, ..Part::new(keep(name.text), role) })?;
        }
        for (part, index) in declared().zip(first..) {
            if let Place::Successor(Some(operands)) = &part.place {
                let operands = self.find(operands, "operand", |role| role == Role::Operand)?;
                self.parts[index].role = Role::Successor(Some(operands));
            }
            self.constrain(index, part)?;
            self.check_count(index, part)?;
        }
        for variable in lineage.iter().flat_map(|it| &it.variables) {
            let index = match self.position(variable.name.text) {
                Some(index) => index,
                None => self.variable(&variable.name, Context::Type, false)?,
            };
            if variable.count != Count::One {
                return refuse(
                    &variable.name.range,
                    "`where` takes a plain constraint, which holds of each item of a list",
                );
            }
            self.constrain(index.into(), variable)?;
        }
        Ok(())
    }

    /// Adds what `declared` says to what holds of a part already.
    fn constrain(&mut self, index: usize, declared: &PartDeclaration<'a>) -> Outcome<()> {
        let Some(term) = &declared.constraint else { return Ok(()) };
        let part = self.parts[index];
        let context = match part.role {
            _ if declared.count == Count::List => Context::List,
            Role::Property => Context::Attribute,
            _ if self.attribute_variables.contains(&(index as PartIndex)) => Context::Attribute,
            _ => Context::Type,
        };
        let mut added = self.constraint(term, context, 0)?;
        if part.count == Count::List && declared.count != Count::List {
            added = Constraint::ListOf(keep_one(added));
        }
        let written =
            term.text.split_whitespace().filter(|&it| it != "///").collect::<Vec<_>>().join(" ");
        (self.parts[index].constraint, self.parts[index].written) = match part.constraint {
            Constraint::Any => (added, keep(&written)),
            earlier => {
                let bracketed = |it: &str| {
                    if it.contains('|') && !it.ends_with('>') {
                        format!("({it})")
                    } else {
                        it.to_owned()
                    }
                };
                let both = format!("{} & {}", bracketed(part.written), bracketed(&written));
                (Constraint::AllOf(vec![earlier, added].leak()), keep(&both))
            }
        };
        if added.is(Is::Unit) && part.role == Role::Property {
            self.parts[index].count = Count::Optional;
        }
        if let Some(default) = &declared.default {
            if !matches!(part.role, Role::Property | Role::Variable) || part.count != Count::One {
                return refuse(&default.range, "only a single property or variable has a default");
            }
            self.parts[index].default = Some(self.default(default, index, context)?);
        }
        Ok(())
    }

    fn check_count(&self, index: usize, declared: &PartDeclaration<'a>) -> Outcome<()> {
        let part = &self.parts[index];
        let is_alike = |other: &&Part| match (other.role, part.role) {
            (Role::Region(_), Role::Region(_)) | (Role::Successor(_), Role::Successor(_)) => true,
            (theirs, own) => theirs == own,
        };
        let mut earlier = self.parts[..index].iter().filter(is_alike);
        let varies = |it: &Part| match it.role {
            Role::Region(_) => it.count.is_many(),
            _ => !matches!(it.count, Count::One | Count::List),
        };
        let cause = match part.role {
            Role::Property if self.sort == Sort::Op && part.count.is_many() => {
                "a property is one attribute: use `list<..>` or `array<..>`"
            }
            Role::Property if part.count == Count::List => {
                "a parameter that may be many is written `C*`"
            }
            Role::Property if earlier.any(|it| it.count.is_many()) => {
                "only the last parameter may be many"
            }
            Role::Successor(Some(_)) if part.count.is_many() => {
                "a list of successors cannot share one list of operands"
            }
            Role::Operand | Role::Result | Role::Property => return Ok(()),
            _ if varies(part) && earlier.any(varies) => {
                "an earlier part varies in number too, and nothing says where this one starts"
            }
            _ => return Ok(()),
        };
        refuse(&declared.name.range, cause)
    }

    /// Constraints that lead back to their own part, or that grow without bound, would not end.
    pub(super) fn refuse_circles(&self) -> Outcome<()> {
        let mut sizes = vec![0; self.parts.len()];
        for _ in 0..self.parts.len() {
            for (index, part) in self.parts.iter().enumerate() {
                let mut size = Some(0usize);
                part.constraint.walk(&mut |one| {
                    let own = if let Constraint::Part(named) = *one {
                        sizes[usize::from(named)]
                    } else {
                        1
                    };
                    size = size.filter(|_| own > 0).map(|size| size.saturating_add(own));
                });
                sizes[index] = size.unwrap_or(0);
            }
            if !sizes.contains(&0) {
                break;
            }
        }
        let Some(index) = sizes.iter().rposition(|&size| size == 0 || size > LARGEST) else {
            return Ok(());
        };
        let (part, name) = (self.parts[index].name, self.name());
        let cause = if sizes[index] == 0 { "leads back to itself" } else { "is too large" };
        refuse(&self.declared.name.range, format!("the constraint on `{part}` of {name} {cause}"))
    }
}
