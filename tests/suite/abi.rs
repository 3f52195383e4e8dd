//! The C interface: its header is generated from the sdk, and what was released never changes.

use std::fmt::Write;
use std::fs;

use phiral_sdk::Traits;
use phiral_sdk::abi::HostTable;
use syn::{Expr, Fields, GenericArgument, Item, Lit, Meta, PathArguments, ReturnType, Type};

use crate::support::{compile_c, root};

/// In an order in which each struct needs only those before it.
const SOURCES: [&str; 5] = ["handle.rs", "term.rs", "data.rs", "records.rs", "table.rs"];
const HANDLES: [&str; 11] = [
    "Op", "Value", "Block", "Region", "Attr", "Type", "Name", "Symbol", "TermKind", "Tag", "Level",
];
const OPAQUE: [&str; 4] = ["Context", "Registrar", "Slice", "TermDirectory"];

const OPENING: &str = r#"/* phiral's plugin interface for C. Generated from the `abi` module of phiral-sdk: do not edit.
 *
 * Handles are 32-bit, and 0 means "none". A slice that the host returns lives until the next edit,
 * and must not be passed to one. The table and the records only ever grow at their end. */
#ifndef PHIRAL_H
#define PHIRAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PhiralContext PhiralContext;
typedef struct PhiralRegistrar PhiralRegistrar;
typedef struct PhiralTermDirectory PhiralTermDirectory;
typedef uint64_t PhiralTraits;
"#;

const CLOSING: &str = r#"
#define PHIRAL_TEXT(literal) ((PhiralText){(literal), sizeof(literal) - 1})

/* What a plugin exports. It returns the size of the table that it needs, and registers what it has
 * only if `host->size` is at least that. */
size_t phiral_plugin(const PhiralHostTable *host, PhiralRegistrar *registrar);

#ifdef __cplusplus
}
#endif

#endif
"#;

#[derive(Default)]
struct Header {
    text: String,
    slices: Vec<String>,
    /// Each field and constant, in order, without the names of parameters.
    layout: Vec<String>,
}

fn documentation(attributes: &[syn::Attribute], indent: &str) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(literal), .. }) => match &literal.lit
        {
            Lit::Str(line) => Some(line.value().replace("[`Ir`](crate::Ir)", "`Ir`")),
            _ => None,
        },
        _ => None,
    });
    lines.map(|line| format!("{indent}//{line}\n")).collect()
}

impl Header {
    fn generate() -> Self {
        let mut header = Self { text: OPENING.to_owned(), ..Self::default() };
        HANDLES
            .iter()
            .for_each(|name| writeln!(header.text, "typedef uint32_t Phiral{name};").unwrap());
        header.text += "\n";
        for (name, traits) in Traits::all().iter_names() {
            let name = format!("TRAITS_{}", name.to_uppercase().replace(' ', "_"));
            header.constant(&name, &format!("UINT64_C({:#x})", traits.bits()));
        }
        for source in SOURCES {
            let text =
                fs::read_to_string(root().join("framework/sdk/abi/src").join(source)).unwrap();
            syn::parse_file(&text).unwrap().items.iter().for_each(|item| header.item(item));
        }
        header.text += CLOSING;
        header
    }

    fn constant(&mut self, name: &str, value: &str) {
        writeln!(self.text, "#define PHIRAL_{name} {value}").unwrap();
        self.layout.push(format!("{name} = {value}"));
    }

    fn item(&mut self, item: &Item) {
        let is_c = |it: &syn::Attribute| matches!(&it.meta, Meta::List(list) if list.tokens.to_string() == "C");
        match item {
            Item::Struct(it)
                if it.attrs.iter().any(is_c) && !OPAQUE.iter().any(|name| it.ident == name) =>
            {
                let Fields::Named(fields) = &it.fields else {
                    panic!("{} has unnamed fields", it.ident)
                };
                let (name, mut members) = (&it.ident, String::new());
                for (position, field) in fields.named.iter().enumerate() {
                    let field_name = field.ident.as_ref().unwrap().to_string();
                    let (named, bare) = (
                        self.declare(&field.ty, &field_name, true),
                        self.declare(&field.ty, &field_name, false),
                    );
                    writeln!(members, "{}  {named};", documentation(&field.attrs, "  ")).unwrap();
                    self.layout.push(format!("{name} {position}: {bare}"));
                }
                let about = documentation(&it.attrs, "");
                writeln!(
                    self.text,
                    "\n{about}typedef struct Phiral{name} {{\n{members}}} Phiral{name};"
                )
                .unwrap();
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let Type::Path(owner) = &*block.self_ty else { return };
                let Some(prefix) = [("TermKind", "TERM"), ("Tag", "TAG"), ("Level", "LEVEL")]
                    .into_iter()
                    .find_map(|(name, prefix)| owner.path.is_ident(name).then_some(prefix))
                else {
                    return;
                };
                self.text += "\n";
                for member in &block.items {
                    if let syn::ImplItem::Const(constant) = member
                        && let Expr::Call(call) = &constant.expr
                        && let Expr::Lit(syn::ExprLit { lit: Lit::Int(value), .. }) = &call.args[0]
                    {
                        self.text += &documentation(&constant.attrs, "");
                        self.constant(
                            &format!("{prefix}_{}", constant.ident),
                            value.base10_digits(),
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// The C declaration of `name` as a `ty`.
    fn declare(&mut self, ty: &Type, name: &str, names_parameters: bool) -> String {
        let declaration = match ty {
            Type::Reference(to) => {
                format!("const {}", self.declare(&to.elem, &format!("*{name}"), false))
            }
            Type::Ptr(to) if to.mutability.is_some() => {
                self.declare(&to.elem, &format!("*{name}"), false)
            }
            Type::Ptr(to) => {
                format!("const {}", self.declare(&to.elem, &format!("*{name}"), false))
            }
            Type::BareFn(function) => {
                let parameters = function.inputs.iter().map(|input| {
                    let name = input
                        .name
                        .as_ref()
                        .filter(|_| names_parameters)
                        .map(|(name, _)| name.to_string());
                    self.declare(&input.ty, &name.unwrap_or_default(), false)
                });
                let call = format!("(*{name})({})", parameters.collect::<Vec<_>>().join(", "));
                match &function.output {
                    ReturnType::Default => format!("void {call}"),
                    ReturnType::Type(_, result) => self.declare(result, &call, false),
                }
            }
            Type::Path(path) => {
                let last = path.path.segments.last().unwrap();
                let parameter = match &last.arguments {
                    PathArguments::AngleBracketed(list) => {
                        list.args.iter().find_map(|argument| match argument {
                            GenericArgument::Type(ty) => Some(ty),
                            _ => None,
                        })
                    }
                    _ => None,
                };
                match (last.ident.to_string().as_str(), parameter) {
                    ("Option", Some(function)) => self.declare(function, name, names_parameters),
                    ("Slice", Some(item)) => format!("{} {name}", self.slice_of(item)),
                    ("Cx", _) => format!("PhiralContext *{name}"),
                    ("Data", _) => format!("const void *{name}"),
                    ("c_void", _) => format!("void {name}"),
                    ("bool", _) => format!("bool {name}"),
                    ("usize", _) => format!("size_t {name}"),
                    ("u8", _) => format!("char {name}"),
                    ("u32", _) => format!("uint32_t {name}"),
                    ("u64", _) => format!("uint64_t {name}"),
                    ("i64", _) => format!("int64_t {name}"),
                    (own, _) => format!("Phiral{own} {name}"),
                }
            }
            _ => panic!("`{name}` has a type that C lacks"),
        };
        declaration.trim_end().to_owned()
    }

    fn slice_of(&mut self, item: &Type) -> String {
        let item = self.declare(item, "", false);
        let name = if item == "char" { "PhiralText".to_owned() } else { format!("{item}Slice") };
        if !self.slices.contains(&name) {
            writeln!(
                self.text,
                "\ntypedef struct {{ const {item} *data; size_t length; }} {name};"
            )
            .unwrap();
            self.slices.push(name.clone());
        }
        name
    }
}

#[test]
fn the_header_is_what_the_sdk_declares() {
    let (path, generated) =
        (root().join("framework/sdk/include/phiral.h"), Header::generate().text);
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == generated,
        "UPDATE_EXPECT=1 writes the header again"
    );
}

/// `UPDATE_EXPECT=1` only ever adds lines to the pinned layout.
#[test]
fn the_layout_only_grows() {
    let (path, layout) = (root().join("tests/c/layout.txt"), Header::generate().layout);
    let pinned = fs::read_to_string(&path).unwrap();
    for line in pinned.lines() {
        assert!(layout.iter().any(|now| now == line), "`{line}` was promised, and has changed");
    }
    let added: Vec<&String> =
        layout.iter().filter(|line| !pinned.lines().any(|old| old == *line)).collect();
    for (owner, _) in added.iter().filter_map(|line| line.split_once(' ')) {
        let (is_pinned, can_grow) = (
            pinned.contains(&format!("{owner} 0: ")),
            pinned.contains(&format!("{owner} 0: size_t size")),
        );
        assert!(!is_pinned || can_grow, "{owner} does not carry its size, so it cannot grow");
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        return fs::write(path, layout.join("\n") + "\n").unwrap();
    }
    assert!(added.is_empty(), "UPDATE_EXPECT=1 pins what is new: {added:?}");
}

#[test]
fn c_and_rust_agree_on_sizes() {
    use phiral_sdk::abi::{DialectRecord, FormatRecord, OpRecord, PassRecord, RawOp, RawTerm};
    let sizes = [
        ("HostTable", size_of::<HostTable>()),
        ("PassRecord", size_of::<PassRecord<'_>>()),
        ("DialectRecord", size_of::<DialectRecord<'_>>()),
        ("FormatRecord", size_of::<FormatRecord<'_>>()),
        ("OpRecord", size_of::<OpRecord<'_>>()),
        ("RawOp", size_of::<RawOp<'_>>()),
        ("RawTerm", size_of::<RawTerm<'_>>()),
    ];
    let checks = sizes.map(|(name, size)| {
        format!("_Static_assert(sizeof(Phiral{name}) == {size}, \"{name}\");\n")
    });
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("sizes.c");
    fs::write(&source, format!("#include \"phiral.h\"\n{}", checks.concat())).unwrap();
    assert!(compile_c(&source, folder.path(), &[]).exists());
}
