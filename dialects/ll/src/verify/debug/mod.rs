//! Debug information. Every specialized node must have the right fields; [`meaning`] holds the
//! rules that relate one node to another.

mod meaning;

use std::fmt;

use phiral_sdk::{Attr, AttrKind, Field, Name, name};

use super::{Check, Site, Verifier};
use crate::Metadata;
use crate::prelude::*;
use crate::text::schema::{Content, Schema};

/// The bit of `spFlags` that marks a definition.
const DEFINITION: i64 = 8;

/// The name of a specialized node as it is written.
fn node_name(head: Name) -> &'static str {
    head.as_str().trim_start_matches("ll.")
}

fn unsigned(term: Attr) -> Option<u64> {
    match term.kind() {
        AttrKind::Int(value) => value.try_into().ok(),
        AttrKind::BigInt([low @ .., 0]) => Some(u64::from_le_bytes(low.try_into().ok()?)),
        _ => None,
    }
}

fn is_integer(term: Attr) -> bool {
    matches!(term.kind(), AttrKind::Int(_) | AttrKind::BigInt(_))
}

/// The keywords and numbers of a field.
fn words(value: &Attr) -> &[Attr] {
    if let Metadata::Words(words) = Metadata::of(*value) {
        words
    } else {
        std::slice::from_ref(value)
    }
}

pub(super) fn check_expression_form(items: &[Attr]) -> Check {
    let is_keyword = |word: &[u8]| word.starts_with(b"DW_OP_") || word.starts_with(b"DW_ATE_");
    let fits = |item: Attr| unsigned(item).is_some() || item.as_bytes().is_some_and(is_keyword);
    match items.iter().find(|&&item| !fits(item)) {
        Some(_) => fail!("a `DIExpression` holds DWARF operations, and numbers below 2^64"),
        None => Ok(()),
    }
}

/// Whether `value` is the sort of term that `content` asks for. The reader of `.ll` files is
/// stricter about ranges and keywords, since it can point at them.
fn fits(content: Content, value: Attr) -> bool {
    let kind = value.kind();
    match content {
        Content::Unsigned(_) => unsigned(value).is_some(),
        Content::Signed(_) | Content::AnyInteger => is_integer(value),
        Content::Boolean => matches!(kind, AttrKind::Bool(_)),
        Content::Text | Content::NonEmptyText => matches!(kind, AttrKind::String(_)),
        Content::Node | Content::List => !is_integer(value),
        Content::NonNullNode => !is_integer(value) && kind != AttrKind::Unit,
        Content::Count => kind != AttrKind::Unit,
        Content::UnsignedOrNode | Content::SignedOrNode => true,
        Content::Dwarf(..) | Content::OneOf(_) | Content::Flags(..) => {
            is_integer(value) || matches!(Metadata::of(value), Metadata::Words(_))
        }
    }
}

fn holds_metadata(content: Content) -> bool {
    use Content::*;
    matches!(content, Node | NonNullNode | List | UnsignedOrNode | SignedOrNode | Count)
}

fn is_definition(fields: &[Field]) -> bool {
    match Field::find(fields, name!("spFlags")) {
        Some(flags) => words(&flags).iter().any(|flag| {
            flag.as_bytes() == Some(b"DISPFlagDefinition")
                || flag.as_int().is_some_and(|bits| bits & DEFINITION != 0)
        }),
        None => Field::find(fields, name!("isDefinition")).and_then(Attr::as_bool) != Some(false),
    }
}

impl Verifier<'_> {
    pub(super) fn check_fields(
        &mut self,
        head: Name,
        fields: &[Field],
        is_distinct: bool,
    ) -> Check {
        let node = fmt::from_fn(|f| write!(f, "`{}`", node_name(head)));
        let Some(schema) = Schema::of_head(head) else { fail!("there is no metadata node {node}") };
        let mut present = 0_u64;
        for &Field { name, value } in fields {
            let Some((index, &content)) = schema.field(name) else {
                fail!("{node} has no field `{name}`")
            };
            ensure!(present >> index & 1 == 0, "the field `{name}` appears twice");
            present |= 1 << index;
            match (content, value.kind()) {
                (Content::Unsigned(_), AttrKind::Int(0..)) => {}
                (Content::Node | Content::NonNullNode, AttrKind::Symbol(node)) => {
                    self.check_reference(node)?
                }
                _ => {
                    ensure!(fits(content, value), "the `{name}` of {node} must be {content}");
                    if holds_metadata(content) && !is_integer(value) {
                        self.check_metadata(value)?;
                    }
                }
            }
        }
        if let Some(name) = schema.missing(present) {
            fail!("{node} needs the field `{name}`");
        }
        let must_be_distinct = head == name!("ll.DICompileUnit")
            || head == name!("ll.DIAssignID")
            || head == name!("ll.DISubprogram") && is_definition(fields);
        ensure!(is_distinct || !must_be_distinct, "this {node} must be `distinct`");
        Ok(())
    }

    pub(super) fn check_debug_record(&mut self, site: &Site<'_>) -> Check {
        let opcode = site.opcode;
        ensure!(site.has(&keys::DBG), "a `#{opcode}` needs a location");
        let has_one_value = site.operands.len() == 1 + usize::from(opcode == Opcode::DbgAssign);
        let fits = has_one_value || opcode == Opcode::DbgLabel || site.has(&keys::ARG_LIST);
        ensure!(fits, "a `#{opcode}` describes one value, unless it has an `arg_list`");
        let parts =
            [&keys::VARIABLE, &keys::EXPRESSION, &keys::ASSIGN_ID, &keys::ADDRESS_EXPRESSION];
        parts
            .into_iter()
            .filter_map(|key| site.attr(key))
            .try_for_each(|node| self.check_node(node))
    }
}
