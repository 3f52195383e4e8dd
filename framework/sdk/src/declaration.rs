//! What [`define_ops!`](crate::define_ops) and [`define_terms!`](crate::define_terms) record of
//! each declaration, and the checks and the reference text that follow from it.
#![allow(missing_docs)]

use crate::syntax::{Reader, Sort, Writer};
use crate::{Attr, Ir, Op, Type, Value};

/// A named operand, result, attribute, parameter, region or successor.
#[derive(Clone, Copy)]
pub struct Part {
    pub name: &'static str,
    /// It takes all that remain.
    pub is_rest: bool,
    pub constraint: Option<Constraint>,
}

#[derive(Clone, Copy)]
pub struct Constraint {
    /// The path of the predicate, such as `Type::is_integer`.
    pub path: &'static str,
    pub holds: fn(Type) -> bool,
}

#[derive(Clone, Copy)]
pub struct Hooks {
    pub read: fn(&mut Reader<'_>) -> Option<()>,
    pub write: fn(&mut Writer<'_>) -> Option<()>,
    /// The rule, as the reference shows it.
    pub show: fn() -> String,
}

/// One declared op, type or attribute.
pub struct Declaration {
    #[doc(hidden)]
    pub sort: Sort,
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    #[doc(hidden)]
    pub operands: &'static [Part],
    #[doc(hidden)]
    pub results: &'static [Part],
    /// An op's attributes, or the parameters of a type or attribute.
    #[doc(hidden)]
    pub attributes: &'static [Part],
    #[doc(hidden)]
    pub regions: &'static [Part],
    #[doc(hidden)]
    pub successors: &'static [Part],
    #[doc(hidden)]
    pub traits: &'static [&'static str],
    #[doc(hidden)]
    pub same_type: &'static [&'static str],
    #[doc(hidden)]
    pub hooks: Option<Hooks>,
    #[doc(hidden)]
    pub verify_term: fn(Attr) -> Result<(), String>,
}

impl Constraint {
    /// `Type::is_integer` is "integer", and `Pair::is` is "Pair".
    fn noun(self) -> String {
        let last = self.path.rsplit("::").map(str::trim).find(|&segment| segment != "is");
        last.unwrap_or_default().trim_start_matches("is_").replace('_', " ")
    }
}

impl Declaration {
    #[doc(hidden)]
    pub const EMPTY: Self = Self {
        sort: Sort::Op,
        name: "",
        summary: "",
        operands: &[],
        results: &[],
        attributes: &[],
        regions: &[],
        successors: &[],
        traits: &[],
        same_type: &[],
        hooks: None,
        verify_term: |_| Ok(()),
    };

    pub(crate) fn constrains_types(&self) -> bool {
        let mut parts = self.operands.iter().chain(self.results);
        !self.same_type.is_empty() || parts.any(|part| part.constraint.is_some())
    }

    /// Reports the first operand or result whose type is not as declared.
    pub(crate) fn check_types(&self, ir: &Ir, op: Op) -> bool {
        let mut first_alike = None;
        let values =
            named(self.operands, ir.operands(op)).chain(named(self.results, ir.results(op)));
        for (part, value) in values {
            let ty = ir.type_of(value);
            let mut wanted = part.constraint.filter(|rule| !(rule.holds)(ty)).map(Constraint::noun);
            if self.same_type.contains(&part.name) {
                let (model, expected) = *first_alike.get_or_insert((part.name, ty));
                let unlike = || format!("`{}`, as `{model}` is", ir.describe_type(expected));
                wanted = wanted.or_else(|| (ty != expected).then(unlike));
            }
            if let Some(wanted) = wanted {
                let (part, name, ty) = (part.name, self.name, ir.describe_type(ty));
                ir.error(op, format_args!("`{part}` of `{name}` is `{ty}`, but must be {wanted}"));
                return false;
            }
        }
        true
    }

    pub(crate) fn check_term(&self, term: Attr) -> Result<(), String> {
        let count = parameters(term).len();
        let fixed = self.attributes.iter().filter(|part| !part.is_rest).count();
        if count < fixed || count > fixed && fixed == self.attributes.len() {
            return Err(format!(
                "the number of parameters of `{}` is {fixed}, not {count}",
                self.name
            ));
        }
        (self.verify_term)(term)
    }

    /// Its section of the dialect's reference page.
    pub(crate) fn reference(&self) -> String {
        let name = format!("{}{}", self.sort.sigil(), self.name);
        let show = |part: &Part| {
            let constraint = part.constraint.map(|rule| format!(" ({})", rule.noun()));
            let rest = if part.is_rest { "..." } else { "" };
            format!("`{}{rest}`{}", part.name, constraint.unwrap_or_default())
        };
        let parts = |parts: &[Part]| parts.iter().map(show).collect::<Vec<_>>();
        let syntax = self.hooks.map(|hooks| format!("`{name} {}`", (hooks.show)()));
        reference_section(
            &name,
            self.summary,
            [
                ("Syntax", Vec::from_iter(syntax)),
                ("Operands", parts(self.operands)),
                ("Results", parts(self.results)),
                (
                    if self.sort == Sort::Op { "Attributes" } else { "Parameters" },
                    parts(self.attributes),
                ),
                ("Regions", parts(self.regions)),
                ("Successors", parts(self.successors)),
                ("Of one type", quoted(self.same_type)),
                ("Traits", quoted(self.traits)),
            ],
        )
    }
}

pub(crate) fn quoted(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| format!("`{word}`")).collect()
}

/// A heading and a summary, then each row that has items.
pub(crate) fn reference_section<const N: usize>(
    name: &str,
    summary: &str,
    rows: [(&str, Vec<String>); N],
) -> String {
    let mut section = format!("\n## `{name}`\n\n{}\n\n", summary.trim());
    let rows = rows.iter().filter(|(_, items)| !items.is_empty());
    section.extend(rows.map(|(title, items)| format!("- {title}: {}\n", items.join(", "))));
    section
}

fn named<'a>(parts: &'a [Part], values: &'a [Value]) -> impl Iterator<Item = (&'a Part, Value)> {
    parts.iter().chain(parts.last().into_iter().cycle()).zip(values.iter().copied())
}

/// The parameters of a type or a node.
pub fn parameters(term: Attr) -> &'static [Attr] {
    term.as_type().map_or_else(|| term.items(), Type::params)
}
