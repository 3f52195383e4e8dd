//! Prints ops as LLVM does, down to the blank lines and the comments.
//!
//! The generic form can make ops that LLVM cannot spell. Each is an error, and never a panic.

mod attributes;
mod calls;
mod constants;
mod copying;
mod fields;
mod functions;
mod instructions;
mod items;
mod layouts;
mod metadata;
mod names;
mod part;
mod spellings;
mod types;

use phiral_sdk::digits::push_decimal;
use phiral_sdk::{Attr, AttrKind, Field, Ir, Name, Op, StaticName, Symbol};

use super::escape::{push_name, push_quoted};
use crate::form::PLAIN_LOCATION;
use crate::{Opcode, symbols};
pub(crate) use part::part;
use spellings::{Role, Spellings};

/// Appends the text of top-level ops.
pub(super) fn entity(ir: &Ir, ops: &[Op], _kind: u32, out: &mut Vec<u8>) {
    Spellings::with(|spellings| {
        let mut printer = Printer::new(ir, std::mem::take(out), spellings);
        let (mut above, source) = (None, ir.source_text());
        for &op in ops {
            let name = ir.op_name(op);
            printer.text(above.replace(name).map_or("", |above| separator(above, name)));
            let as_printed = source.filter(|_| ir.form(op) == Some(PLAIN_LOCATION));
            match as_printed
                .and_then(|it| it.get(ir.span(op).start as usize..ir.span(op).end as usize))
            {
                Some(text) => {
                    printer.out.extend_from_slice(text);
                    printer.text("\n");
                }
                None => printer.item(op),
            }
            printer.report_oddity(op);
        }
        *out = printer.out;
    });
}

/// A blank line stands between groups of items, and around each function and comdat.
pub(super) fn separator(above: Name, below: Name) -> &'static str {
    use Opcode::*;
    let group = |name| match Opcode::from_name(name) {
        Some(SourceFilename | DataLayout | Triple) => Some(Triple),
        Some(UseListOrderBb) => Some(UseListOrder),
        Some(Func | Comdat) => None,
        other => other,
    };
    let first = group(above);
    if first.is_some() && first == group(below) { "" } else { "\n" }
}

struct Printer<'a> {
    ir: &'a Ir,
    out: Vec<u8>,
    spellings: &'a mut Spellings,
    /// The text of the entity, if the function at hand is as it was read from there, and its values
    /// and blocks keep their labels. They are then named only when they are needed.
    copied_source: Option<&'a [u8]>,
    /// Some while the text of an op is to become a layout.
    mentions: Option<layouts::Mentions>,
    program_space: Option<u32>,
    /// Whether the op that is being printed holds something that LLVM has no spelling for.
    is_odd: bool,
    /// Whether that is an error. It is not while a pass only looks at its unfinished work.
    is_strict: bool,
}

impl<'a> Printer<'a> {
    fn new(ir: &'a Ir, out: Vec<u8>, spellings: &'a mut Spellings) -> Self {
        spellings.names.clear();
        Self {
            ir,
            out,
            spellings,
            copied_source: None,
            mentions: None,
            program_space: None,
            is_odd: false,
            is_strict: true,
        }
    }
}

impl Printer<'_> {
    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    fn number(&mut self, number: impl Into<i128>) {
        let number: i128 = number.into();
        if number < 0 {
            self.text("-");
        }
        push_decimal(&mut self.out, number.unsigned_abs() as u64);
    }

    /// An integer that is held by its 64 bits.
    #[inline]
    fn unsigned(&mut self, number: Attr) {
        self.remembered(Role::Unsigned, number, |printer| match number.as_int() {
            Some(number) => printer.number(number as u64),
            None => printer.is_odd = true,
        });
    }

    /// A signed integer of any size.
    fn integer(&mut self, number: Attr) {
        match number.kind() {
            AttrKind::Int(number) => self.number(number),
            AttrKind::BigInt(bytes) => {
                self.text(&num_bigint::BigInt::from_signed_bytes_le(bytes).to_string());
            }
            _ => self.is_odd = true,
        }
    }

    /// A keyword that is held as a string. Nothing else may slip into the text this way.
    #[inline]
    fn word(&mut self, word: Attr) {
        let is_plain =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'(' | b')');
        self.remembered(Role::Word, word, |printer| match word.as_bytes() {
            Some(text @ [_, ..]) if text.iter().all(is_plain) => {
                printer.out.extend_from_slice(text)
            }
            _ => printer.is_odd = true,
        });
    }

    fn string(&mut self, string: Attr) {
        match string.as_bytes() {
            Some(text) => push_quoted(&mut self.out, text),
            None => self.is_odd = true,
        }
    }

    #[inline]
    fn symbol(&mut self, symbol: Symbol) {
        self.out.extend_from_slice(symbol.space().as_bytes());
        match symbol.number() {
            Some(number) => push_decimal(&mut self.out, number.into()),
            None if symbol.space() == symbols::metadata_space() => self.is_odd = true,
            None => push_name(&mut self.out, symbol.text()),
        }
    }

    /// Each of `items`, with `gap` between them.
    #[inline]
    fn joined<T>(
        &mut self,
        gap: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(gap);
            }
            print(self, item);
        }
    }

    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        self.joined(", ", items, print);
    }

    /// The attribute `key` between `before` and `after`, if `fields` has it.
    #[inline]
    fn optional(
        &mut self,
        fields: &[Field],
        key: &StaticName,
        [before, after]: [&str; 2],
        print: impl FnOnce(&mut Self, Attr),
    ) {
        if let Some(value) = Field::find(fields, key) {
            self.text(before);
            print(self, value);
            self.text(after);
        }
    }

    /// The attribute `key`, which `fields` must have.
    #[inline]
    fn required(
        &mut self,
        fields: &[Field],
        key: &StaticName,
        print: impl FnOnce(&mut Self, Attr),
    ) {
        match Field::find(fields, key) {
            Some(value) => print(self, value),
            None => self.is_odd = true,
        }
    }

    /// `text`, if `fields` has the mark `key`.
    #[inline]
    fn marked(&mut self, fields: &[Field], key: &StaticName, text: &str) {
        if Field::find(fields, key).is_some() {
            self.text(text);
        }
    }

    #[inline]
    fn report_oddity(&mut self, op: Op) {
        if self.is_odd && self.is_strict {
            self.refuse(op);
        }
    }

    #[cold]
    fn refuse(&mut self, op: Op) {
        self.is_odd = false;
        let name = self.ir.op_name(op);
        self.ir.error(op, format_args!("this `{name}` cannot be written as LLVM IR"));
    }
}
