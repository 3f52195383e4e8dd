//! Writes a dialect file as Rust: its definitions as statics, `DIALECT`, and the typed views.

mod tables;
mod views;

use phiral_schema::Sort;

use super::{DialectFile, Entry};
use tables::Tables;

pub(crate) fn module(file: &DialectFile) -> String {
    let (mut tables, mut items) = (Tables::default(), String::new());
    let (mut ops, mut terms) = (String::new(), String::new());
    for (index, entry) in file.entries.iter().enumerate() {
        let definition = tables.definition(entry.definition);
        items += &format!("static __D{index}: __d::Definition = {definition};\n");
        match entry.definition.sort {
            Sort::Op => {
                items += &format!(
                    "static __B{index}: __d::views::Builder = __d::views::Builder::new(&__D{index});\n"
                );
                items += &views::op(file, index);
                ops += &format!("::phiral_sdk::OpDef::of(&__D{index}){},\n", op_hooks(file, entry));
            }
            _ => {
                items += &views::term(file, entry);
                let view = views::name_of(file, entry);
                let checks: String = entry
                    .verify
                    .iter()
                    .map(|(_, path)| format!("{path}({view}(_term))?; "))
                    .collect();
                terms += &format!(
                    "__d::Declaration {{ verify_term: |_term| {{ {checks}Ok(()) }}, ..__d::Declaration::of(&__D{index}) }},\n"
                );
            }
        }
    }
    items.extend(file.classes.iter().map(|class| views::class(file, class)));
    items.extend(
        file.enums.iter().map(|&(cases, about)| views::cases(cases, about, &tables.cases(cases))),
    );
    let syntax = file
        .rust_syntax
        .iter()
        .map(|[_, read, print]| format!("__d::RustSyntax {{ read: {read}, print: {print} }},\n"));
    let (name, summary, syntax) = (file.name, file.summary, syntax.collect::<String>());
    format!(
        "use ::phiral_sdk::declaration as __d;

/// The `{name}` dialect, for an executable or a library to register.
#[allow(unreachable_pub)]
pub const DIALECT: ::phiral_sdk::Dialect =
    ::phiral_sdk::Dialect::new({name:?}, {summary:?}, __OPS).terms(__TERMS).rust_syntax(__SYNTAX);
const __OPS: &[::phiral_sdk::OpDef] = &[\n{ops}];
const __TERMS: &[__d::Declaration] = &[\n{terms}];
const __SYNTAX: &[__d::RustSyntax] = &[\n{syntax}];
{items}{}",
        tables.code
    )
}

/// The calls that give an `OpDef` its functions.
fn op_hooks(file: &DialectFile, entry: &Entry) -> String {
    let calls = |hooks: &[(String, String)]| -> Vec<String> {
        let view = |class: &str| match class {
            "" => views::name_of(file, entry),
            class => views::class_name(file, class),
        };
        hooks.iter().map(|(class, path)| format!("{path}(ir, {}(op))", view(class))).collect()
    };
    let (verify, mut fold, mut code) = (calls(&entry.verify), calls(&entry.fold), String::new());
    if !verify.is_empty() {
        code += &format!(".verify(|ir, op| {{ {}; }})", verify.join("; "));
    }
    // An op's own folder comes before those of its classes.
    if let Some(own) = fold.pop() {
        let others: String = fold.iter().map(|call| format!(".or_else(|| {call})")).collect();
        code += &format!(".fold(|ir, op| {own}{others})");
    }
    code
}
