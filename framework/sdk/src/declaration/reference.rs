//! The text of a dialect's reference page.

use super::{
    Clause, Constraint, Count, Declaration, Definition, Literal, Part, RegionShape, Role, Sort,
    Spelling, Step,
};
use crate::Traits;

/// What the page says of one op, type or attribute.
#[derive(Default)]
pub(crate) struct Section {
    pub(crate) name: String,
    pub(crate) summary: &'static str,
    pub(crate) rows: Vec<(&'static str, Vec<String>)>,
}

impl Section {
    /// A heading and a summary, then each row that has items.
    pub(crate) fn markdown(&self, traits: Traits) -> String {
        let mut text = format!("\n## `{}`\n\n", self.name);
        text.extend((!self.summary.is_empty()).then(|| format!("{}\n\n", self.summary.trim())));
        let traits =
            ("Traits", Vec::from_iter((traits != Traits::NONE).then(|| traits.to_string())));
        let rows = self.rows.iter().chain([&traits]).filter(|(_, items)| !items.is_empty());
        text.extend(rows.map(|(title, items)| format!("- {title}: {}\n", items.join(", "))));
        text
    }
}

pub(crate) fn section(declaration: &Declaration) -> Section {
    let definition = declaration.definition;
    let name = format!("{}{}", definition.sort.sigil(), definition.name);
    let rule = definition.syntax.map(|steps| show_steps(definition, steps));
    let rule = rule.or_else(|| declaration.hooks.map(|hooks| (hooks.show)()));
    let parts = |role| definition.parts_of(role).map(|(at, _)| show_part(definition, at)).collect();
    let clauses = definition.clauses.iter().map(|clause| show_clause(definition, clause));
    let variables = definition.parts_of(Role::Variable).filter(|(_, it)| !it.written.is_empty());
    let rows = vec![
        (
            "Syntax",
            Vec::from_iter(rule.map(|rule| format!("`{}`", [&*name, &rule].join(" ").trim()))),
        ),
        ("Operands", parts(Role::Operand)),
        ("Results", parts(Role::Result)),
        (
            if definition.sort == Sort::Op { "Properties" } else { "Parameters" },
            parts(Role::Property),
        ),
        ("Attributes", parts(Role::Attribute)),
        ("Regions", parts(Role::Region(RegionShape::ANY))),
        ("Successors", parts(Role::Successor(None))),
        ("Where", variables.map(|(index, _)| show_part(definition, index)).collect()),
        ("Clauses", clauses.collect()),
    ];
    Section { name, summary: definition.summary, rows }
}

/// `Type::is_integer` is "integer", and `Pair::is` is "Pair".
fn noun(path: &str) -> String {
    let last = path.rsplit("::").map(str::trim).find(|&segment| segment != "is");
    last.unwrap_or_default().trim_start_matches("is_").replace('_', " ")
}

fn constraint(part: &Part) -> String {
    match (part.constraint, part.constraint.as_enum()) {
        (Constraint::Rust(predicate), _) if part.written.is_empty() => noun(predicate.path),
        (_, Some(cases)) => {
            let keywords: Vec<_> = cases.cases.iter().map(|case| case.0).collect();
            keywords.join(if cases.is_flags() { " + " } else { " | " })
        }
        _ => part.written.to_owned(),
    }
}

/// What a message says that `part` must be.
pub(super) fn wanted(definition: &Definition, part: &Part) -> String {
    match (part.constraint, part.written) {
        (Constraint::Part(model), _) => wanted(definition, &definition.parts[usize::from(model)]),
        (Constraint::Case(cases), _) if cases.attribute.is_empty() => {
            format!("an `i{}` that stands for `{}`", cases.width, constraint(part))
        }
        (Constraint::Case(cases), _) => format!("`#{}<{}>`", cases.attribute, constraint(part)),
        (_, "") => constraint(part),
        (_, written) => format!("`{written}`"),
    }
}

/// The constraint of `part` with its count, as a dialect file has it.
pub(super) fn counted(part: &Part) -> String {
    let text = Some(constraint(part)).filter(|text| !text.is_empty());
    let text = text.unwrap_or_else(|| "any".to_owned());
    let is_compound = text.contains(['|', '&', '+']) && !text.ends_with('>');
    match part.count {
        Count::One => text,
        Count::List => format!("..{text}"),
        count if is_compound => format!("({text}){}", suffix(count)),
        count => text + suffix(count),
    }
}

fn suffix(count: Count) -> &'static str {
    match count {
        Count::One => "",
        Count::Optional => "?",
        Count::AtLeastOne => "+",
        Count::Any | Count::List => "*",
    }
}

fn show_part(definition: &Definition, index: usize) -> String {
    let part = &definition.parts[index];
    let list = |role| {
        let show = |(_, part): (_, &Part)| match part.name {
            "" => counted(part),
            name => format!("{name}: {}", counted(part)),
        };
        format!("({})", definition.parts_of(role).map(show).collect::<Vec<_>>().join(", "))
    };
    let mut text = part.name.to_owned();
    match part.role {
        Role::Region(shape) => {
            text += suffix(part.count);
            text.extend(shape.lists_arguments.then(|| list(Role::Argument(index as u8))));
            text += match (shape.terminator, shape.is_implicit, shape.is_single) {
                ("", _, false) => "",
                ("", _, true) => " single",
                (_, true, _) => " implicit ",
                (_, _, true) => " ends ",
                _ => " exits ",
            };
            text += shape.terminator;
            text.extend(shape.lists_yielded.then(|| list(Role::Yielded(index as u8))));
        }
        Role::Successor(operands) => {
            text += suffix(part.count);
            text.extend(operands.map(|at| format!("({})", definition.parts[usize::from(at)].name)));
        }
        Role::Variable => text += &format!(": {}", part.written),
        _ if part.count == Count::One && matches!(part.constraint, Constraint::Any) => {}
        _ => text += &format!(": {}", counted(part)),
    }
    let keywords = |number| part.constraint.as_enum()?.keywords(number);
    let default = match part.default {
        Some(Literal::Int(number)) => {
            keywords(number).map_or(number.to_string(), |it| it.join(", "))
        }
        Some(Literal::Bool(truth)) => truth.to_string(),
        Some(Literal::Text(text)) => format!("{text:?}"),
        Some(Literal::Built(_)) => return format!("`{text}` (has a default)"),
        None => return format!("`{text}`"),
    };
    format!("`{text} = {default}`")
}

fn show_clause(definition: &Definition, clause: &Clause) -> String {
    let name = |index: u8| definition.parts[usize::from(index)].name;
    let text = match *clause {
        Clause::Parent(names) => format!("parent({})", names.join(", ")),
        Clause::SameType(names) => format!("same_type({})", names.join(", ")),
        Clause::Returns => "returns".to_owned(),
        Clause::SameSizes => "same_sizes".to_owned(),
        Clause::DefaultDialect(dialect) => format!("default_dialect({dialect})"),
        Clause::Effect(access, on) => {
            let on = on.map(|index| format!("({})", name(index))).unwrap_or_default();
            format!("{access:?}").to_lowercase() + &on
        }
        Clause::Constant(value) => format!("constant({})", name(value)),
        Clause::Call(callee, arguments) => format!("call({}, {})", name(callee), name(arguments)),
        Clause::Callable(body) => format!("callable({})", name(body)),
        Clause::Loop(body) => format!("loop({})", name(body)),
        Clause::Implied(body, (recipe, _), _) => {
            format!(
                "implied({}, {})",
                name(body),
                definition.recipes[usize::from(recipe)].signature.name
            )
        }
        Clause::Cached(attribute) => format!("cached({attribute})"),
    };
    format!("`{text}`")
}

fn show_steps(definition: &Definition, steps: &[Step]) -> String {
    let name = |index: u8| definition.parts[usize::from(index)].name;
    let group = |inner: &[Step], suffix: &str| match (inner, show_steps(definition, inner)) {
        (&[first, Step::Repeat(&[Step::Token(","), next])], _) if first == next => {
            show_steps(definition, inner) + suffix
        }
        ([_], text) => text + suffix,
        (_, text) => format!("({text}){suffix}"),
    };
    let (mut shown, mut rest) = (Vec::new(), steps);
    while let Some(&step) = rest.split_off_first() {
        let mut text = match step {
            Step::Token(word) | Step::Flag(_, word) => format!("{word:?}"),
            Step::Space(_) | Step::Ahead(..) => continue,
            Step::Choice(all) => {
                let all: Vec<_> = all.iter().map(|one| show_steps(definition, one)).collect();
                format!("({})", all.join(" | "))
            }
            Step::Optional(inner) => group(inner, "?"),
            Step::Repeat(inner) => group(inner, "*"),
            Step::Value(part) => format!("%{}", name(part)),
            Step::Argument(part) => format!("%{}: type", name(part)),
            Step::Type(part) | Step::ResultTypes(part) => {
                match definition.parts[part as usize].role {
                    Role::Variable => name(part).to_owned(),
                    _ => format!("type({})", name(part)),
                }
            }
            Step::Attribute(part, Spelling::Symbol | Spelling::SymbolName) => {
                format!("@{}", name(part))
            }
            Step::Attribute(part, Spelling::Stripped(_)) => format!("<{}>", name(part)),
            Step::Attribute(part, _) => name(part).to_owned(),
            Step::Region(part, _) => format!("{{{}}}", name(part)),
            Step::Successor(part) => format!("^{}", name(part)),
            Step::Dictionary => "attributes".to_owned(),
            Step::Signature => "signature".to_owned(),
            Step::Rust(..) => "..".to_owned(),
        };
        if matches!(rest.first(), Some(&Step::Repeat(&[Step::Token(","), next])) if next == step) {
            text += ",..";
            rest = &rest[1..];
        }
        shown.push(text);
    }
    shown.join(" ")
}
