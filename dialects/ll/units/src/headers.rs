//! A symbol's first line, as each role needs it. Names and numbers are still the module's.

use crate::contents::Role;
use crate::symbol::{Kind, Symbol};
use crate::tokens::{clauses, references, words};

/// How a definition appears in one unit.
pub(crate) struct Appearance {
    pub(crate) role: Role,
    /// Whether a unit other than its home refers to it.
    pub(crate) is_shared: bool,
    /// Whether the object may become part of a shared library.
    pub(crate) is_for_library: bool,
}

impl Appearance {
    pub(crate) fn first_line(&self, symbol: &Symbol<'_>) -> String {
        let (name, prefix) = (symbol.name, self.prefix(symbol));
        match (self.role, symbol.kind) {
            (Role::Declaration, Kind::Function) => format!("declare {prefix}{}", signature(symbol)),
            (Role::Declaration, Kind::Variable) => {
                format!("{name} = external {prefix}{}", without_value(symbol))
            }
            // Only calls reach an alias or an ifunc from another unit.
            (Role::Declaration, _) => {
                let (result, parameters) = function_type(symbol).unwrap_or(("void".into(), "()"));
                format!("declare {prefix}{result} {name}{parameters}")
            }
            (Role::Import, Kind::Function) => {
                let kept: Vec<_> = words(symbol.header).filter(|it| !is_comdat(it)).collect();
                format!("define {prefix}{} {{", kept.join(" "))
            }
            (_, Kind::Function) => format!("define {prefix}{} {{", symbol.header),
            (Role::Own, _) => format!("{name} = {prefix}{}", symbol.header),
            (Role::Import | Role::Copy, _) => {
                let is_kept = |clause: &&str| !is_comdat(clause) && !clause.starts_with("!dbg");
                let kept: Vec<_> = clauses(symbol.header).filter(is_kept).collect();
                format!("{name} = {prefix}{}", kept.join(", "))
            }
        }
    }

    /// The linkage, `dso_local` and the visibility, each with a space after it.
    fn prefix(&self, symbol: &Symbol<'_>) -> String {
        let linkage = match (self.role, symbol.linkage) {
            (Role::Declaration, _) => "",
            (Role::Import, _) => "available_externally",
            (_, "private" | "internal") if self.is_shared => "",
            // These must now be emitted, even if their own unit has no use for them.
            (_, "linkonce_odr") if self.is_shared => "weak_odr",
            (_, "linkonce") if self.is_shared => "weak",
            (_, linkage) => linkage,
        };
        // A library reaches its own exported symbol through a local alias, which only the home has.
        let is_direct = !self.is_for_library || matches!(self.role, Role::Own | Role::Copy);
        let dso_local = if symbol.is_dso_local && is_direct { "dso_local" } else { "" };
        let visibility =
            if symbol.is_local() && self.is_shared { "hidden" } else { symbol.visibility };
        let words = [linkage, dso_local, visibility].into_iter().filter(|it| !it.is_empty());
        words.flat_map(|word| [word, " "]).collect()
    }
}

fn is_comdat(clause: &str) -> bool {
    clause.starts_with("comdat")
}

/// What a declaration keeps of a function's header. The names of its parameters are left out, so
/// that changing them changes no caller.
fn signature(function: &Symbol<'_>) -> String {
    let mut is_past_name = false;
    let kept = words(function.header).filter_map(|word| {
        if is_past_name {
            let is_kept = word.ends_with("unnamed_addr")
                || word.starts_with("addrspace(")
                || word.starts_with('#');
            return is_kept.then(|| word.to_owned());
        }
        let Some(list) = word.strip_prefix(function.name) else { return Some(word.to_owned()) };
        is_past_name = true;
        let parameters = clauses(list.strip_prefix('(')?.strip_suffix(')')?).map(|parameter| {
            let name = references(parameter).last().filter(|it| it.end == parameter.len());
            parameter[..name.map_or(parameter.len(), |it| it.start)].trim_end()
        });
        Some(format!("{}({})", function.name, parameters.collect::<Vec<_>>().join(", ")))
    });
    kept.collect::<Vec<_>>().join(" ")
}

/// What a declaration keeps of a variable's header: its type, and what decides how it is addressed.
fn without_value(variable: &Symbol<'_>) -> String {
    let mut clauses = clauses(variable.header);
    let mut head: Vec<_> = clauses.next().into_iter().flat_map(words).collect();
    let keyword = head.iter().position(|&it| matches!(it, "global" | "constant")).unwrap_or(0);
    let has_address_space = head.get(keyword + 2).is_some_and(|it| it.starts_with("addrspace("));
    head.truncate(keyword + 2 + usize::from(has_address_space));
    let is_kept =
        |it: &&str| ["section ", "code_model ", "align "].iter().any(|kind| it.starts_with(kind));
    clauses.filter(is_kept).fold(head.join(" "), |text, clause| text + ", " + clause)
}

/// The result and the parameters of `alias i32 (ptr), ptr @f`.
fn function_type<'a>(alias: &Symbol<'a>) -> Option<(String, &'a str)> {
    let head = words(clauses(alias.header).next()?);
    let mut ty: Vec<_> = head.skip_while(|&it| !matches!(it, "alias" | "ifunc")).skip(1).collect();
    let parameters = ty.pop().filter(|it| it.starts_with('('))?;
    Some((ty.join(" "), parameters))
}
