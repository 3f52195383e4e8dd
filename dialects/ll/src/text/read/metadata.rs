//! Metadata nodes, with each field of a specialized one checked against its schema.

use std::sync::LazyLock;

use phiral_sdk::{Attr, Field, Name, name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::tokens::{small_integer, string};
use super::{Read, Reader};
use crate::Metadata;
use crate::text::dwarf;
use crate::text::escape::unescape;
use crate::text::schema::{Content, Schema};
use crate::text::syntax::{Children, Node, Parts, Rule, short_number, unsigned};

type Items = SmallVec<[Attr; 16]>;
type Fields = SmallVec<[Field; 16]>;

/// The fields that a `usual_location` may have, in its order.
static USUAL_LOCATION: LazyLock<[(Name, Content); 6]> = LazyLock::new(|| {
    let schema = Schema::of_head(name!("ll.DILocation"));
    ["line", "column", "scope", "inlinedAt", "atomGroup", "atomRank"].map(Name::new).map(|name| {
        (name, *schema.and_then(|schema| schema.field(name)).expect("the schema has this field").1)
    })
});

impl Reader<'_> {
    /// Takes any metadata, or `null`.
    #[inline]
    pub(super) fn metadata(&mut self, parts: &mut Children<'_>) -> Read<Attr> {
        match parts.next_rule() {
            Some(Rule::metadata_id | Rule::tuple | Rule::specialized_node) => {
                self.node(parts.part())
            }
            Some(Rule::metadata_string) => Ok(string(parts.part())),
            _ if parts.next_if(Rule::null).is_some() => Ok(Attr::unit()),
            _ => Ok(self.typed_constant(parts)?.as_attr()),
        }
    }

    /// A reference to a node, or a node that is written in place.
    #[inline(always)]
    pub(super) fn node(&mut self, node: Node<'_>) -> Read<Attr> {
        match node.rule() {
            Rule::metadata_id => Ok(self.caches.metadata(self.metadata_number(node)?)),
            _ => self.written_node(node, false),
        }
    }

    pub(super) fn written_node(&mut self, node: Node<'_>, is_distinct: bool) -> Read<Attr> {
        let mut parts = node.children();
        if node.rule() == Rule::usual_location {
            return Ok(self.usual_location(node)?.0);
        } else if node.rule() != Rule::specialized_node {
            let mut items = Items::new();
            while parts.peek().is_some() {
                items.push(self.metadata(&mut parts)?);
            }
            return Ok(Attr::list(&items));
        }
        let kind = parts.part();
        match kind.text() {
            b"!DIExpression" => self.dwarf_expression(parts),
            b"!DIArgList" => {
                self.fail(kind, "`!DIArgList` can only be the value of a debug record")
            }
            text => {
                let Some(schema) = Schema::of_token(self.caches.name(text)) else {
                    return self
                        .fail(kind, format_args!("there is no node called `{}`", kind.as_str()));
                };
                let mut fields = Fields::new();
                self.fields_of(kind, schema, parts, &mut fields)?;
                if let Some(mistake) = mistake_among(text, &fields, is_distinct) {
                    return self.fail(kind, format_args!("this `{}` {mistake}", kind.as_str()));
                }
                Ok(Attr::record(schema.head, &fields))
            }
        }
    }

    /// The node for a `usual_location`, and whether its numbers are written as they are printed.
    pub(super) fn usual_location(&mut self, node: Node<'_>) -> Read<(Attr, bool)> {
        let (mut parts, usual) = (node.children(), &*USUAL_LOCATION);
        let (mut fields, mut count, mut is_plain) =
            (usual.map(|it| Field::new(it.0, it.0)), 0, true);
        for &(name, content) in usual {
            let value = match content {
                Content::Unsigned(bits) if let Some(number) = parts.next_if(Rule::integer) => {
                    is_plain &= is_plain_number(number.text());
                    self.unsigned_field(number, bits)?
                }
                Content::Node | Content::NonNullNode
                    if let Some(id) = parts.next_if(Rule::metadata_id) =>
                {
                    is_plain &= is_plain_number(&id.text()[1..]);
                    self.caches.metadata(self.metadata_number(id)?)
                }
                _ => continue,
            };
            fields[count] = Field { name, value };
            count += 1;
        }
        Ok((Attr::record(name!("ll.DILocation"), &fields[..count]), is_plain))
    }

    /// Gives the op that is being read `attachments`. Of two of one kind, the later counts.
    #[inline(never)]
    pub(super) fn set_attachments(&mut self, mut attachments: Children<'_>) -> Read {
        const SEARCHED: usize = 16;
        for node in attachments.by_ref().take(SEARCHED) {
            let field = self.attachment(node)?;
            self.set_field(field);
        }
        if attachments.peek().is_none() {
            return Ok(());
        }
        let mut places: FxHashMap<_, _> =
            self.fields.iter().map(|field| field.name).zip(0..).collect();
        for node in attachments {
            let field = self.attachment(node)?;
            let place = *places.entry(field.name).or_insert(self.fields.len());
            match self.fields.get_mut(place) {
                Some(earlier) => *earlier = field,
                None => self.fields.push(field),
            }
        }
        Ok(())
    }

    /// The attribute for `!kind !12`.
    #[inline(always)]
    pub(super) fn attachment(&mut self, node: Node<'_>) -> Read<Field> {
        let mut parts = node.children();
        let kind = match parts.part().text() {
            b"!dbg" => crate::keys::DBG.get(),
            text if text.iter().all(|&byte| byte != b'\\') => self.caches.name(text),
            text => self.caches.name(&unescape(text)),
        };
        Ok(Field::new(kind, self.node(parts.part())?))
    }

    fn dwarf_expression(&mut self, parts: Children<'_>) -> Read<Attr> {
        if parts.peek().is_none() {
            return Ok(cached!(Attr, Metadata::expression(&[])));
        }
        let mut items = Items::new();
        for item in parts {
            items.push(match item.rule() {
                Rule::integer => self.unsigned_field(item, 64)?,
                Rule::enumerator
                    if [b"DW_OP_", b"DW_ATE"].iter().any(|p| item.text().starts_with(*p))
                        && dwarf::is_known(item.as_str()) =>
                {
                    self.caches.word(item.text())
                }
                _ => return self.fail(item, "expected a `DW_OP_` operation or a number"),
            });
        }
        Ok(Metadata::expression(&items))
    }

    fn fields_of(
        &mut self,
        kind: Node<'_>,
        schema: &Schema,
        mut parts: Children<'_>,
        fields: &mut Fields,
    ) -> Read {
        let mut seen = 0_u64;
        while let Some(token) = parts.next() {
            let name = self.caches.name(token.text());
            let known = schema.field(name).filter(|_| token.rule() == Rule::field_name);
            let Some((index, content)) = known else {
                let (kind, field) = (kind.as_str(), token.as_str());
                return self.fail(token, format_args!("`{kind}` has no field `{field}`"));
            };
            if seen >> index & 1 != 0 {
                return self.fail(token, format_args!("`{}` is given twice", token.as_str()));
            }
            seen |= 1 << index;
            fields.push(Field::new(name, self.usual_field(content, &mut parts)?));
        }
        let Some(missing) = schema.missing(seen) else { return Ok(()) };
        self.fail(kind, format_args!("`{}` needs the field `{missing}`", kind.as_str()))
    }

    #[inline(always)]
    fn usual_field(&mut self, content: &Content, parts: &mut Children<'_>) -> Read<Attr> {
        match *content {
            Content::Unsigned(bits) if let Some(number) = parts.next_if(Rule::integer) => {
                self.unsigned_field(number, bits)
            }
            Content::Node | Content::NonNullNode
                if let Some(id) = parts.next_if(Rule::metadata_id) =>
            {
                self.node(id)
            }
            content => self.field(content, parts),
        }
    }

    #[inline(never)]
    fn field(&mut self, content: Content, parts: &mut Children<'_>) -> Read<Attr> {
        use Content::*;
        let takes_node =
            matches!(content, Node | NonNullNode | UnsignedOrNode | SignedOrNode | Count);
        let value = parts.clone().part();
        let is_plain = matches!(
            value.rule(),
            Rule::integer | Rule::string | Rule::boolean | Rule::flag_set | Rule::operand_list
        );
        if takes_node && !is_plain && (content != NonNullNode || value.rule() != Rule::null) {
            return self.metadata(parts);
        }
        parts.next();
        match (content, value.rule()) {
            (Unsigned(bits) | Dwarf(_, bits), Rule::integer) => self.unsigned_field(value, bits),
            (UnsignedOrNode, Rule::integer) => self.unsigned_field(value, 64),
            (Flags(..), Rule::integer) => self.unsigned_field(value, 32),
            (Signed(bits), Rule::integer) => {
                self.signed_field(value, -1 << (bits - 1), !(-1 << (bits - 1)))
            }
            (SignedOrNode, Rule::integer) => self.signed_field(value, i64::MIN, i64::MAX),
            (Count, Rule::integer) => self.signed_field(value, -1, i64::MAX),
            (OneOf(words), Rule::integer) => self.signed_field(value, 0, words.len() as i64 - 1),
            (AnyInteger, Rule::integer) => self.integer_attr(value),
            (Boolean, Rule::boolean) => Ok(Attr::bool(value.text() == b"true")),
            (Text, Rule::string) => Ok(string(value)),
            (NonEmptyText, Rule::string) if value.text().len() > 2 => Ok(string(value)),
            (List, Rule::operand_list) => self.written_node(value, false),
            (Dwarf(..) | OneOf(_) | Flags(..), Rule::flag_set) => self.words(content, value),
            _ => self.fail(value, format_args!("expected {content}")),
        }
    }

    #[inline(always)]
    fn unsigned_field(&mut self, node: Node<'_>, bits: u32) -> Read<Attr> {
        match short_number(self.text, node.range()).map(i64::from) {
            Some(value) if value >> bits.min(32) == 0 => Ok(self.caches.integer(value)),
            _ => self.long_unsigned_field(node, bits),
        }
    }

    fn long_unsigned_field(&mut self, node: Node<'_>, bits: u32) -> Read<Attr> {
        match i64::try_from(self.count(node, bits)?) {
            Ok(value) => Ok(self.caches.integer(value)),
            Err(_) => self.integer_attr(node),
        }
    }

    fn signed_field(&mut self, node: Node<'_>, least: i64, most: i64) -> Read<Attr> {
        match small_integer(node).filter(|value| (least..=most).contains(value)) {
            Some(value) => Ok(self.caches.integer(value)),
            None => self.fail(node, format_args!("expected a number from {least} to {most}")),
        }
    }

    fn words(&mut self, content: Content, node: Node<'_>) -> Read<Attr> {
        let mut words = Items::new();
        for word in node.children() {
            let text = word.as_str();
            let is_known = match content {
                Content::Flags(_, _) if unsigned(word.text()).is_some() => {
                    words.push(self.unsigned_field(word, 32)?);
                    continue;
                }
                Content::Flags(prefix, names) => {
                    text.strip_prefix(prefix).is_some_and(|name| names.contains(&name))
                }
                Content::Dwarf(prefix, _) => {
                    words.is_empty() && text.starts_with(prefix) && dwarf::is_known(text)
                }
                Content::OneOf(names) => words.is_empty() && names.contains(&text),
                _ => false,
            };
            if !is_known {
                return self.fail(word, format_args!("expected {content}, found `{text}`"));
            }
            words.push(self.caches.word(word.text()));
        }
        Ok(Metadata::words(&words))
    }
}

/// Whether a number that the grammar has matched is decimal, with no sign and no leading zero.
#[inline]
pub(super) fn is_plain_number(digits: &[u8]) -> bool {
    matches!(digits, b"0" | [b'1'..=b'9', ..])
}

/// What is wrong with the fields of a node when they are taken together.
fn mistake_among(kind: &[u8], fields: &[Field], is_distinct: bool) -> Option<&'static str> {
    let field = |name: &str| {
        fields
            .iter()
            .find(|field| field.name.as_bytes() == name.as_bytes())
            .map(|field| field.value)
    };
    let has = |name| field(name).is_some();
    let is_definition = || match field("spFlags") {
        Some(flags) if flags.as_int().is_some() => flags.as_int().is_some_and(|bits| bits & 8 != 0),
        Some(flags) => flags.items().contains(&name!("DISPFlagDefinition").as_attr()),
        None => field("isDefinition").and_then(Attr::as_bool).unwrap_or(true),
    };
    match kind {
        b"!DICompileUnit" | b"!DIAssignID" if !is_distinct => Some("must be `distinct`"),
        b"!DISubprogram" if !is_distinct && is_definition() => {
            Some("is a definition, so it must be `distinct`")
        }
        b"!DICompileUnit" if has("language") == has("sourceLanguageName") => {
            Some("needs either `language` or `sourceLanguageName`")
        }
        b"!DICompileUnit" if has("sourceLanguageVersion") && !has("sourceLanguageName") => {
            Some("has a `sourceLanguageVersion`, so it needs a `sourceLanguageName`")
        }
        b"!DIFile" if has("checksumkind") != has("checksum") => {
            Some("needs both `checksumkind` and `checksum`, or neither")
        }
        b"!DIEnumerator"
            if field("isUnsigned").and_then(Attr::as_bool) == Some(true)
                && field("value").and_then(Attr::as_int).is_some_and(i64::is_negative) =>
        {
            Some("is unsigned, but its value is negative")
        }
        _ => None,
    }
}
