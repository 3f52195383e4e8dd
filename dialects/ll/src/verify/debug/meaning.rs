//! What debug nodes must say to make sense.
//!
//! LLVM drops a module's debug information when it breaks these rules, and reads on. It refuses
//! only what it cannot drop, so they are applied to what other named metadata reaches.

use phiral_sdk::{Attr, AttrKind, Field, Name};

use super::{is_integer, node_name, unsigned, words};
use crate::Metadata;
use crate::debug::expression::argument_count;
use crate::verify::{Check, Verifier, choice, is_one_of};

const TYPES: &str = "DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType \
    DISubrangeType DIFixedPointType";
const LOCAL_SCOPES: &str = "DISubprogram DILexicalBlock DILexicalBlockFile";
const SCOPES: &str = "DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType \
    DISubrangeType DIFixedPointType DISubprogram DILexicalBlock DILexicalBlockFile DIFile \
    DICompileUnit DINamespace DIModule DICommonBlock";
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
        ("DISubprogram" | "DIGlobalVariable", "declaration") => {
            ("DISubprogram DIDerivedType", "a declaration")
        }
        ("DITemplateValueParameter" | "DIObjCProperty", "type") => (TYPES, "a type"),
        ("DILexicalBlockFile", "scope") => (LOCAL_SCOPES, "a subprogram or a block"),
        (_, "scope") => (SCOPES, "a scope"),
        (_, "enums" | "retainedTypes" | "globals" | "imports" | "macros" | "nodes") => {
            ("tuple", "a tuple")
        }
        ("DIGlobalVariableExpression", "expr") => ("DIExpression", "a `DIExpression`"),
        ("DIGlobalVariableExpression", "var") => ("DIGlobalVariable", "a `DIGlobalVariable`"),
        _ => return None,
    })
}

/// The kinds of node that the tuple in `field` may hold.
fn members(field: &str) -> Option<&'static str> {
    Some(match field {
        "templateParams" => "DITemplateTypeParameter DITemplateValueParameter",
        "types" | "thrownTypes" => TYPES,
        "retainedNodes" => "DILocalVariable DILabel DIImportedEntity",
        "enums" => "DICompositeType",
        "globals" => "DIGlobalVariableExpression",
        "imports" => "DIImportedEntity",
        "macros" | "nodes" => "DIMacro DIMacroFile",
        _ => return None,
    })
}

/// The tags that `node` may have, without `DW_TAG_`.
fn tags(node: &str) -> Option<&'static str> {
    Some(match node {
        "DIBasicType" => "base_type unspecified_type string_type",
        "DIFixedPointType" => "base_type",
        "DIStringType" => "string_type",
        "DIDerivedType" => {
            "typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type \
             const_type immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type \
             member variable inheritance friend set_type template_alias"
        }
        "DICompositeType" => {
            "array_type structure_type union_type enumeration_type class_type variant_part \
             variant namelist"
        }
        "DITemplateValueParameter" => {
            "template_value_parameter GNU_template_template_param GNU_template_parameter_pack"
        }
        "DIImportedEntity" => "imported_module imported_declaration",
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
            if let Some(kinds) = members(name.as_str()) {
                let fits = |&item: &Attr| match Metadata::resolved(self.ir, item) {
                    Metadata::Specialized(head, _) => is_one_of(node_name(head), kinds),
                    Metadata::Null => name.as_str() == "types",
                    other => matches!(other, Metadata::Reference(_)),
                };
                ensure!(
                    self.tuple(value).iter().all(fits),
                    "`{name}` may hold only {}",
                    choice(kinds)
                );
            }
            match (node_name(head), name.as_str(), Metadata::resolved(self.ir, value)) {
                ("DICompositeType", "elements", Metadata::Tuple(items)) => {
                    ensure!(!items.contains(&Attr::unit()), "`elements` cannot hold `null`");
                }
                ("DILocation" | "DILexicalBlock", "scope", Metadata::Specialized(head, fields)) => {
                    let is_declared =
                        node_name(head) == "DISubprogram" && !super::is_definition(fields);
                    ensure!(!is_declared, "`scope` must be a definition");
                }
                _ => {}
            }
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
    let tag = find("tag").and_then(|tag| words(&tag).first()?.as_str()?.strip_prefix("DW_TAG_"));
    if let Some((tag, tags)) = tag.zip(tags(node)) {
        ensure!(is_one_of(tag, tags), "a `{node}` cannot have the tag `DW_TAG_{tag}`");
    }
    let has_line = find("line").and_then(unsigned).is_some_and(|line| line > 0);
    ensure!(node != "DISubprogram" || !has_line || has("file"), "a `line` needs a `file`");
    let text = |name: &str| find(name).and_then(Attr::as_bytes);
    match node {
        "DIDerivedType" => {
            let points = tag.is_none_or(|it| {
                is_one_of(it, "pointer_type reference_type rvalue_reference_type")
            });
            ensure!(
                points || !has("dwarfAddressSpace"),
                "only a pointer has a `dwarfAddressSpace`"
            );
        }
        "DISubprogram" if super::is_definition(fields) => {
            ensure!(has("unit"), "a definition needs a `unit`");
        }
        "DISubprogram" => {
            ensure!(!has_word("flags", "DIFlagAllCallsDescribed"), "only a definition has calls");
            ensure!(
                !has("unit") && !has("declaration"),
                "only a definition has a `unit` or a `declaration`"
            );
        }
        "DIGlobalVariableExpression" => {
            ensure!(has("var"), "a `DIGlobalVariableExpression` needs a `var`");
        }
        "DIModule" => {
            ensure!(text("name") != Some(b""), "a module needs a `name`");
        }
        "DIMacro" => {
            let fits = !has_word("type", "DW_MACINFO_start_file")
                && !has_word("type", "DW_MACINFO_end_file");
            ensure!(fits, "a `DIMacro` defines or undefines");
        }
        "DIGlobalVariable" => {
            let is_declaration = find("isDefinition").and_then(Attr::as_bool) == Some(false);
            ensure!(is_declaration || has("type"), "a global variable needs a `type`");
        }
        "DIFile" => {
            let lengths = [("CSK_MD5", 32), ("CSK_SHA1", 40), ("CSK_SHA256", 64)];
            let stated = lengths.into_iter().find(|(kind, _)| has_word("checksumkind", kind));
            if let Some(((kind, digits), sum)) = stated.zip(text("checksum")) {
                let fits = sum.len() == digits && sum.iter().all(u8::is_ascii_hexdigit);
                ensure!(fits, "a `{kind}` checksum has {digits} hexadecimal digits");
            }
        }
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
            ensure!(tag != Some("array_type") || has("baseType"), "an array needs a `baseType`");
            ensure!(!has_word("flags", "DIFlagReservedBit4"), "`DIFlagReservedBit4` is retired");
            let fits = !has("discriminator") || may_be("DW_TAG_variant_part");
            ensure!(fits, "only a variant part has a `discriminator`");
        }
        _ => {}
    }
    Ok(())
}

/// Those that have no rule of their own.
const OPERATIONS: &str = "LLVM_implicit_pointer LLVM_convert LLVM_arg LLVM_tag_offset \
    LLVM_extract_bits_sext LLVM_extract_bits_zext constu consts plus_uconst plus minus mul div mod \
    or and xor shl shr shra deref deref_size xderef lit0 not dup regx bregx push_object_address \
    over rot neg abs eq ne gt ge lt le";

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
            // What follows a register is not judged.
            _ if operation.trim_end_matches(char::is_numeric).ends_with("reg") => return Ok(()),
            _ => (
                is_one_of(operation, OPERATIONS),
                "is not among the operations that LLVM evaluates",
            ),
        };
        ensure!(holds, "`{word}` {rule}");
        at = end;
    }
    Ok(())
}
