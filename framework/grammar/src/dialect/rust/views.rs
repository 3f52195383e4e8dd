//! Writes the typed views of ops, classes, types, attributes and enums.

use phiral_schema::{Constraint, Count, Definition, Enum, Kind, Part, PartSet, Role, Sort};

use super::super::{DialectFile, Entry};

const IMPL: &str = "#[allow(dead_code, unreachable_pub, clippy::all)] impl";
const IR: &str = "&::phiral_sdk::Ir";

fn camel_case(name: &str) -> String {
    let capitalized = |word: &str| {
        word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
    };
    let name: String = name.split(['_', '.']).map(capitalized).collect();
    if name == "Self" { name + "_" } else { name }
}

fn snake_case(name: &str) -> String {
    let (mut snake, mut previous) = (String::new(), '_');
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && previous.is_lowercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
        previous = letter;
    }
    snake
}

/// The name of a part in Rust, clear of what every view and builder has.
fn identifier(part: &Part) -> String {
    match &*snake_case(part.name) {
        name @ ("self" | "super" | "crate" | "_" | "name" | "names" | "of" | "is" | "new"
        | "op" | "build" | "rewriter") => {
            format!("{name}_")
        }
        name => format!("r#{name}"),
    }
}

pub(super) fn name_of(file: &DialectFile, entry: &Entry) -> String {
    let definition = entry.definition;
    camel_case(&definition.name[file.name.len() + 1..])
        + ["Op", "Type", "Attr"][definition.sort as usize]
}

/// A class gives way to an op of its name.
pub(super) fn class_name(file: &DialectFile, class: &str) -> String {
    let name = camel_case(class) + "Op";
    if file.entries.iter().any(|entry| name_of(file, entry) == name) {
        name + "Class"
    } else {
        name
    }
}

fn about(summary: &str, name: &str) -> String {
    if summary.is_empty() { format!("`{name}`.") } else { summary.to_owned() }
}

pub(super) fn op(file: &DialectFile, index: usize) -> String {
    let (entry, definition) = (&file.entries[index], file.entries[index].definition);
    let (view, name) = (name_of(file, entry), definition.name);
    let accessors: String =
        (0..definition.parts.len()).map(|part| accessors(definition, index, part)).collect();
    format!(
        "::phiral_sdk::__view!([{:?}] pub {view}, {name:?});
{IMPL} {view} {{
/// The interfaces that its declaration gives it.
pub const DECLARED: __d::DeclaredInterfaces = __d::DeclaredInterfaces(&__D{index});
/// The op's full name.
#[inline] pub fn name() -> ::phiral_sdk::Name {{ ::phiral_sdk::name!({name:?}) }}
{accessors}{}}}\n",
        about(definition.summary, name),
        builder(definition, index),
    )
}

/// Its accessors are those of its first op, for the parts that lie alike in all.
pub(super) fn class(
    file: &DialectFile,
    (class, summary, own): &(String, String, Vec<String>),
) -> String {
    let members: Vec<_> =
        file.entries.iter().enumerate().filter(|(_, it)| it.classes.contains(class)).collect();
    let names: Vec<_> = members.iter().map(|(_, it)| format!("{:?}", it.definition.name)).collect();
    let (view, mut methods) = (class_name(file, class), String::new());
    if let Some(&(index, first)) = members.first() {
        for (position, part) in first.definition.parts.iter().enumerate() {
            let layout = |it: &Definition| {
                it.parts_of(part.role).map(|(_, it)| (it.name, it.count)).collect::<Vec<_>>()
            };
            let is_alike =
                || members.iter().all(|(_, it)| layout(it.definition) == layout(first.definition));
            if own.iter().any(|name| name == part.name) && (part.is_attribute() || is_alike()) {
                methods += &accessors(first.definition, index, position);
            }
        }
    }
    let about = about(summary, class);
    format!(
        "::phiral_sdk::__view!([{about:?}] pub {view}, {});\n{IMPL} {view} {{\n{methods}}}\n",
        names.join(", ")
    )
}

fn accessors(definition: &Definition, index: usize, position: usize) -> String {
    let part = &definition.parts[position];
    let (list, item) = match part.role {
        Role::Operand => ("operands", "::phiral_sdk::Value"),
        Role::Result => ("results", "::phiral_sdk::Value"),
        Role::Region(_) => ("regions", "::phiral_sdk::Region"),
        Role::Successor(_) => ("block_refs", "::phiral_sdk::Block"),
        Role::Property => return property(part, index, position),
        _ => return String::new(),
    };
    let is_single = |it: &Part| {
        it.count == Count::One || matches!(it.role, Role::Region(_)) && !it.count.is_many()
    };
    let earlier: Vec<_> = definition.parts_of(part.role).take_while(|it| it.0 < position).collect();
    let all = format!("ir.{list}(self.0)[__d::views::range(&__D{index}, ir, self.0, {position})]");
    let (ty, body) = match is_single(part) {
        true if earlier.iter().all(|it| is_single(it.1)) => {
            (item.to_owned(), format!("ir.{list}(self.0)[{}]", earlier.len()))
        }
        true => (item.to_owned(), format!("{all}[0]")),
        false if part.count == Count::Optional => {
            (format!("Option<{item}>"), format!("{all}.first().copied()"))
        }
        false => (format!("&[{item}]"), format!("&{all}")),
    };
    let (name, method) = (part.name, identifier(part));
    let mut code = format!(
        "/// Its `{name}`.\n#[inline] pub fn {method}(self, ir: {IR}) -> {ty} {{ {body} }}\n"
    );
    if part.role == Role::Operand && !is_single(part) {
        code += &format!(
            "/// Replaces its `{name}`.\n#[inline] pub fn set_{}(self, ir: &mut ::phiral_sdk::Ir, new: &[{item}]) \
             {{ __d::views::set_operands(&__D{index}, ir, self.0, {position}, new) }}\n",
            snake_case(name)
        );
    }
    code
}

/// The Rust form of a property: the type that is given, with its expression from the attribute
/// `it`; and the type that is taken, with the attribute for `it`.
fn conversion(part: &Part, index: usize, position: usize) -> [String; 4] {
    let typed = part.constraint.find(&|one| {
        let array = |width| {
            let built = format!(
                "<::phiral_sdk::Attr as ::phiral_sdk::builtin::BuiltinAttr>::int_array({width}, it)"
            );
            [
                "Vec<i64>",
                "::phiral_sdk::builtin::BuiltinAttr::as_int_array(it).unwrap_or_default()",
                "&[i64]",
                &built,
            ]
            .map(str::to_owned)
        };
        Some(match *one {
            Constraint::Is(Kind::Bool) => {
                ["bool", "it.as_bool() == Some(true)", "bool", "it.into()"].map(str::to_owned)
            }
            Constraint::Case(cases) => {
                let name = camel_case(cases.name);
                [
                    name.clone(),
                    format!("{name}::of(it).unwrap_or({name}::CASES[0])"),
                    name,
                    "it.into()".to_owned(),
                ]
            }
            Constraint::IntegerOf(_) => {
                let built = format!("__B{index}.integer({position}, it)");
                [
                    "i64",
                    "::phiral_sdk::builtin::BuiltinAttr::integer_value(it).unwrap_or(0)",
                    "i64",
                    &built,
                ]
                .map(str::to_owned)
            }
            Constraint::Mixed(_) => array(64),
            Constraint::ArrayOf(&Constraint::Term(
                _,
                "builtin.int",
                Some(&[Constraint::Number(width)]),
            )) => array(width),
            _ => return None,
        })
    });
    typed.unwrap_or_else(|| {
        ["::phiral_sdk::Attr", "it", "impl Into<::phiral_sdk::Attr>", "it.into()"]
            .map(str::to_owned)
    })
}

fn property(part: &Part, index: usize, position: usize) -> String {
    let (name, method, setter) = (part.name, identifier(part), snake_case(part.name));
    let key = format!("__B{index}.name({position})");
    let [given, get, taken, set] = conversion(part, index, position);
    let [given, get, taken, set] = if part.constraint.is(Kind::Unit) {
        [
            "bool",
            &format!("ir.attr(self.0, {key}).is_some()"),
            "bool",
            "it.then(::phiral_sdk::Attr::unit)",
        ]
        .map(str::to_owned)
    } else if part.count == Count::Optional {
        let taken = if taken.starts_with("impl") { &given } else { &taken };
        [
            format!("Option<{given}>"),
            format!("ir.attr(self.0, {key}).map(|it| {get})"),
            format!("Option<{taken}>"),
            format!("it.map(|it| {set})"),
        ]
    } else {
        [
            given,
            format!("let it = __B{index}.property(ir, self.0, {position}); {get}"),
            taken,
            format!("Some({set})"),
        ]
    };
    format!(
        "/// Its `{name}`.\n#[inline] pub fn {method}(self, ir: {IR}) -> {given} {{ {get} }}
/// Sets its `{name}`.\n#[inline] pub fn set_{setter}(self, ir: &mut ::phiral_sdk::Ir, it: {taken}) \
         {{ __d::views::set_attribute(ir, self.0, {key}, {set}) }}\n"
    )
}

fn builder(definition: &Definition, index: usize) -> String {
    let parts = definition.parts;
    let learn = |known: PartSet, at: usize| known | 1 << at | parts[at].binds(parts);
    let is_given = |part: &Part| match part.role {
        Role::Operand | Role::Property => part.count != Count::Optional,
        _ => false,
    };
    let mut known = (0..parts.len()).filter(|&at| is_given(&parts[at])).fold(0, learn);
    let (mut parameters, mut lists) = (String::new(), Vec::new());
    for role in [Role::Operand, Role::Result, Role::Property, Role::Successor(None)] {
        let mut list = Vec::new();
        for (position, part) in definition.parts_of(role) {
            let name = identifier(part);
            let (ty, argument) = match (role, part.count) {
                (Role::Property, _) if !part.is_required() => (String::new(), "None".to_owned()),
                (Role::Property, _) => {
                    let [_, _, taken, set] = conversion(part, index, position);
                    (taken, format!("{{ let it = {name}; Some({set}) }}"))
                }
                (Role::Result, _) if part.is_determined(parts, known) => {
                    (String::new(), "None".to_owned())
                }
                (_, count) => {
                    let item = match role {
                        Role::Operand => "::phiral_sdk::Value",
                        Role::Result => "::phiral_sdk::Type",
                        _ => "::phiral_sdk::Block",
                    };
                    let (ty, slice) = match count {
                        Count::One => (item.to_owned(), format!("&[{name}]")),
                        Count::Optional => {
                            (format!("Option<{item}>"), format!("{name}.as_slice()"))
                        }
                        _ => (format!("&[{item}]"), name.clone()),
                    };
                    known = if count == Count::Optional { known } else { learn(known, position) };
                    (ty, if role == Role::Result { format!("Some({slice})") } else { slice })
                }
            };
            parameters.extend((!ty.is_empty()).then(|| format!(", {name}: {ty}")));
            list.push(argument);
        }
        lists.push(format!("&[{}]", list.join(", ")));
    }
    format!(
        "/// Creates this op, with empty regions.
#[inline] pub fn build(rewriter: &mut ::phiral_sdk::Rewriter<'_>{parameters}) -> Self \
         {{ Self(__B{index}.build(rewriter, Self::name(), {})) }}\n",
        lists.join(", ")
    )
}

pub(super) fn term(file: &DialectFile, entry: &Entry) -> String {
    let definition = entry.definition;
    if file
        .enums
        .iter()
        .any(|(cases, _)| cases.attribute == definition.name && definition.sort == Sort::Attribute)
    {
        return String::new();
    }
    let names = |is_many: bool| {
        let chosen =
            definition.parts_of(Role::Property).filter(|(_, part)| part.count.is_many() == is_many);
        chosen.map(|(_, part)| identifier(part)).collect::<Vec<_>>().join(", ")
    };
    let rest = Some(names(true))
        .filter(|it| !it.is_empty())
        .map(|it| format!("; {it}"))
        .unwrap_or_default();
    let (about, view) = (about(definition.summary, definition.name), name_of(file, entry));
    let Definition { sort, name, .. } = definition;
    format!(
        "::phiral_sdk::__term_view!([{about:?}] pub {sort:?} {view} {name:?} ({}{rest}));\n",
        names(false)
    )
}

pub(super) fn cases(cases: &Enum, summary: &str, table: &str) -> String {
    let (form, case): (_, fn(&str) -> String) = if cases.is_flags() {
        ("flags", |it| snake_case(it).to_uppercase())
    } else {
        ("enum", camel_case)
    };
    let all: Vec<_> = cases
        .cases
        .iter()
        .map(|&(keyword, number)| format!("{} {keyword:?} {number}", case(keyword)))
        .collect();
    let (about, name) = (about(summary, cases.name), camel_case(cases.name));
    format!("::phiral_sdk::__cases!({about:?} {form} {name} {table}, {});\n", all.join(", "))
}
