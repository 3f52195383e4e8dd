//! What debug nodes must say to make sense.
//!
//! LLVM drops a module's debug information when it breaks these rules, and reads on. It refuses
//! only what it cannot drop, so they are applied to what other named metadata reaches.

use phiral_sdk::{Attr, AttrKind, Field, Name};

use super::{is_integer, node_name, unsigned, words};
use crate::Metadata;
use crate::debug::expression::argument_count;
use crate::verify::{Check, Verifier, is_one_of};

const TYPES: &str = "DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType \
    DISubrangeType DIFixedPointType";
const LOCAL_SCOPES: &str = "DISubprogram DILexicalBlock DILexicalBlockFile";
const BOUNDS: &str = "constant DILocalVariable DIGlobalVariable DIExpression DIDerivedType";

/// The kinds of node that `field` of `node` may refer to, and a word for them.
fn allowed(node: &str, field: &str) -> Option<(&'static str, &'static str)> {
    Some(match (node, field) {
        ("DIModule", _) => return None,
        (_, "file") => ("DIFile", "a `DIFile`"),
        (_, "baseType" | "vtableHolder" | "containingType") => (TYPES, "a type"),
        ("DISubprogram", "type") => ("DISubroutineType", "a `DISubroutineType`"),
        ("DILocalVariable" | "DIGlobalVariable" | "DITemplateTypeParameter", "type") => {
            (TYPES, "a type")
        }
        ("DILocation" | "DILocalVariable" | "DILabel" | "DILexicalBlock", "scope") => {
            (LOCAL_SCOPES, "a subprogram or a block")
        }
        ("DILocation", "inlinedAt") => ("DILocation", "a `DILocation`"),
        ("DISubprogram", "unit") => ("DICompileUnit", "a `DICompileUnit`"),
        (_, "templateParams" | "elements" | "types" | "retainedNodes") => ("tuple", "a tuple"),
        ("DISubrange" | "DIGenericSubrange", _) => {
            (BOUNDS, "a number, a variable or an expression")
        }
        ("DIGlobalVariableExpression", "var") => ("DIGlobalVariable", "a `DIGlobalVariable`"),
        _ => return None,
    })
}

impl Verifier<'_> {
    pub(in crate::verify) fn check_meaning(&self, node: Metadata) -> Check {
        match node {
            Metadata::Expression(items) => check_expression(items),
            Metadata::Specialized(head, fields) => {
                self.check_references(head, fields)?;
                check_combination(node_name(head), fields)
            }
            _ => Ok(()),
        }
    }

    fn check_references(&self, head: Name, fields: &[Field]) -> Check {
        for &Field { name, value } in fields.iter().filter(|field| !is_integer(field.value)) {
            let Some((kinds, wanted)) = allowed(node_name(head), name.as_str()) else { continue };
            let kind = match Metadata::resolved(self.ir, value) {
                Metadata::Null | Metadata::Reference(_) => continue,
                Metadata::Specialized(head, _) => node_name(head),
                Metadata::Expression(_) => "DIExpression",
                Metadata::Tuple(_) => "tuple",
                Metadata::Constant(_) => "constant",
                _ => "",
            };
            ensure!(is_one_of(kind, kinds), "`{name}` must be {wanted}");
        }
        Ok(())
    }
}

fn check_combination(node: &str, fields: &[Field]) -> Check {
    let find = |name: &str| Field::find(fields, name);
    let has = |name: &str| find(name).is_some_and(|value| value.kind() != AttrKind::Unit);
    let has_word = |name: &str, word: &str| {
        find(name)
            .is_some_and(|value| words(&value).iter().any(|found| found.as_str() == Some(word)))
    };
    // A tag that is written as a number is not judged.
    let may_be = |tag: &str| has_word("tag", tag) || find("tag").is_some_and(is_integer);
    let both_references =
        has_word("flags", "DIFlagLValueReference") && has_word("flags", "DIFlagRValueReference");
    ensure!(!both_references, "a reference cannot be both an lvalue and an rvalue");
    match node {
        "DISubrange" | "DIGenericSubrange" => {
            ensure!(
                !has("count") || !has("upperBound"),
                "`count` and `upperBound` do not go together"
            );
            let is_whole = node == "DISubrange" || has("lowerBound") && has("stride");
            ensure!(is_whole, "a `DIGenericSubrange` needs a `lowerBound` and a `stride`");
        }
        "DICompositeType" => {
            let both_passings = has_word("flags", "DIFlagTypePassByValue")
                && has_word("flags", "DIFlagTypePassByReference");
            ensure!(!both_passings, "a type cannot be passed both by value and by reference");
            for field in ["rank", "dataLocation", "associated", "allocated"] {
                ensure!(!has(field) || may_be("DW_TAG_array_type"), "only an array has `{field}`");
            }
            let fits = !has("discriminator") || may_be("DW_TAG_variant_part");
            ensure!(fits, "only a variant part has a `discriminator`");
        }
        _ => {}
    }
    Ok(())
}

fn check_expression(items: &[Attr]) -> Check {
    let mut at = 0;
    // An operation that is written as a number ends the check.
    while let Some(word) = items.get(at).and_then(|item| item.as_str()) {
        let operation = word.trim_start_matches("DW_OP_");
        let end = at + 1 + argument_count(operation);
        ensure!(end <= items.len(), "`{word}` lacks an argument");
        let next = items.get(end).and_then(|item| item.as_str());
        let (holds, rule) = match operation {
            "LLVM_fragment" => (end == items.len(), "must come last"),
            "stack_value" => (
                end == items.len() || next == Some("DW_OP_LLVM_fragment"),
                "must come last, or before a fragment",
            ),
            "swap" => (items.len() > 1, "needs two values"),
            "LLVM_entry_value" => {
                let is_first = at == 0 || at == 2 && items[0].as_str() == Some("DW_OP_LLVM_arg");
                (
                    is_first && unsigned(items[at + 1]) == Some(1),
                    "must come first, and cover one operation",
                )
            }
            _ => (true, ""),
        };
        ensure!(holds, "`{word}` {rule}");
        at = end;
    }
    Ok(())
}
