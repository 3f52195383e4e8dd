//! The embedded LLVM IR module. Its text is kept; only what it says of the target is read.

use memchr::memchr;
use phiral_sdk::{Attr, Field, InsertPoint, Ir, Op, OpSpec, SYM_NAME, name};
use rustc_hash::FxHashMap;

use super::Result;
use super::yaml::{self, Reader};
use crate::target::{FUNCTIONS, TRIPLE, targets_symbol};

pub(super) fn read(ir: &mut Ir, reader: Reader<'_>) -> Result<()> {
    let (span, text) = reader.text_document()?;
    let top = InsertPoint::End(ir.top());
    let attrs = [Field::new(name!("text"), Attr::string(&text))];
    ir.create_op(top, OpSpec::new(name!("mir.module")).attrs(&attrs).span(span));

    let targets = Targets::of(&text);
    let mut attrs = vec![Field::new(&SYM_NAME, targets_symbol())];
    attrs.extend(targets.triple.map(|triple| Field::new(&TRIPLE, Attr::string(triple))));
    let row = |(name, cpu, features): &Row<'_>| {
        Attr::list(&[Attr::string(name), Attr::string(cpu), Attr::string(features)])
    };
    let rows: Vec<Attr> = targets.rows().iter().map(row).collect();
    attrs.push(Field::new(&FUNCTIONS, Attr::list(&rows)));
    ir.create_op(top, OpSpec::new(name!("mir.targets")).attrs(&attrs).span(span));
    Ok(())
}

pub(super) fn print(ir: &Ir, module: Op, out: &mut Vec<u8>) {
    let Some(text) = ir.attr(module, name!("text")).and_then(Attr::as_bytes) else {
        return ir.error(module, "the `text` of the module must be a string");
    };
    out.extend_from_slice(b"--- ");
    yaml::write_literal(text, 2, out);
    out.extend_from_slice(b"...\n");
}

/// A function's name, processor and features.
type Row<'a> = (Vec<u8>, &'a [u8], &'a [u8]);

/// The attributes of a function or a group that matter here.
#[derive(Default)]
struct Attributes<'a> {
    cpu: Option<&'a [u8]>,
    features: Option<&'a [u8]>,
    groups: Vec<&'a [u8]>,
}

#[derive(Default)]
struct Targets<'a> {
    triple: Option<&'a [u8]>,
    functions: Vec<(&'a [u8], Attributes<'a>)>,
    groups: FxHashMap<&'a [u8], Attributes<'a>>,
}

impl<'a> Targets<'a> {
    fn of(text: &'a [u8]) -> Self {
        let (mut targets, mut tokens) = (Self::default(), Tokens(text));
        while let Some(token) = tokens.next() {
            match token {
                b"target" if tokens.next() == Some(b"triple") => {
                    targets.triple = tokens.nth(1).map(unquoted)
                }
                b"define" => targets.functions.extend(tokens.function()),
                b"attributes" => {
                    targets.groups.extend(tokens.next().map(|id| (id, tokens.attributes(b"}"))))
                }
                // A definition may follow another on the same line, after its body.
                b"}" => {}
                _ => tokens.skip_to_next_definition(),
            }
        }
        targets
    }

    fn rows(&self) -> Vec<Row<'a>> {
        let row = |(name, own): &(&'a [u8], Attributes<'a>)| {
            let all = || own.groups.iter().rev().filter_map(|&id| self.groups.get(id)).chain([own]);
            let (cpu, features) =
                (all().find_map(|set| set.cpu), all().find_map(|set| set.features));
            cpu.or(features)?;
            Some((unescaped(name), cpu.unwrap_or_default(), features.unwrap_or_default()))
        };
        let mut rows: Vec<Row<'a>> = self.functions.iter().filter_map(row).collect();
        rows.sort();
        rows
    }
}

/// Strings, words with their sigil, and single marks, without comments.
struct Tokens<'a>(&'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.0 = self.0.trim_ascii_start();
        while self.0.first() == Some(&b';') {
            self.0 = self.0[memchr(b'\n', self.0).unwrap_or(self.0.len())..].trim_ascii_start();
        }
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$-:".contains(byte);
        let sigil = usize::from(b"@%#!".contains(self.0.first()?));
        let length = match &self.0[sigil..] {
            [b'"', rest @ ..] => memchr(b'"', rest).map_or(self.0.len(), |end| sigil + end + 2),
            rest => (sigil + rest.iter().take_while(in_word).count()).max(1),
        };
        let (token, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(token)
    }
}

impl<'a> Tokens<'a> {
    fn skip_to_next_definition(&mut self) {
        let matters = |byte: &u8| matches!(byte, b'\n' | b'}' | b'"' | b';');
        let stop = self.0.iter().position(matters).unwrap_or(self.0.len());
        self.0 = &self.0[stop..];
    }

    fn function(&mut self) -> Option<(&'a [u8], Attributes<'a>)> {
        let name = self.find_map(|token| token.strip_prefix(b"@"))?;
        let mut depth = 0_isize;
        self.find(|&token| {
            depth += isize::from(token == b"(") - isize::from(token == b")");
            depth <= 0
        })?;
        Some((unquoted(name), self.attributes(b"{")))
    }

    fn attributes(&mut self, end: &[u8]) -> Attributes<'a> {
        let mut found = Attributes::default();
        while let Some(token) = self.next().filter(|&token| token != end) {
            match token {
                b"\"target-cpu\"" => found.cpu = self.nth(1).map(unquoted),
                b"\"target-features\"" => found.features = self.nth(1).map(unquoted),
                [b'#', ..] => found.groups.push(token),
                _ => {}
            }
        }
        found
    }
}

pub(super) fn unquoted(token: &[u8]) -> &[u8] {
    token.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(token)
}

pub(super) fn unescaped(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let hex = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        let (byte, length) = match (first, rest.get(..2).and_then(hex)) {
            (b'\\', Some(byte)) => (byte, 3),
            (b'\\', None) if rest.starts_with(b"\\") => (b'\\', 2),
            _ => (*first, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_targets_in_groups_and_in_place() {
        let targets = Targets::of(
            br#"
            ; define void @hidden() #0 {
            target triple = "amdgcn--"
            @s = constant [8 x i8] c"} define"
            define { i1 } @"b\2Ec"(ptr byval({ i8 }) %x)
                #0 { define: ret void } define void @a() "target-features"="+xnack" { ret void }
            define void @plain() { ret void }
            attributes #0 = { nounwind "target-cpu"="gfx1100" }"#,
        );
        assert_eq!(targets.triple, Some(&b"amdgcn--"[..]));
        let expected: [Row<'_>; 2] =
            [(b"a".into(), b"", b"+xnack"), (b"b.c".into(), b"gfx1100", b"")];
        assert_eq!(targets.rows(), expected);
    }
}
