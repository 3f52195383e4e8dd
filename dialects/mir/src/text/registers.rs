//! What the text of one function says about each of its virtual registers.

use phiral_sdk::grammar::Parser;
use phiral_sdk::{Attr, Label, Name, Span, Type, name};
use rustc_hash::FxHashMap;

use super::grammar::Rule;
use super::yaml::Document;
use super::{Result, defined_twice, fault, small_number};
use crate::property;
use crate::register::typed_register;

/// An index into [`Registers`].
pub(super) type RegisterIndex = u32;

pub(super) struct VirtualRegister<'a> {
    pub(super) label: Label<'a>,
    class: Option<Name>,
    low_level_type: Option<Attr>,
    /// How many operands write it.
    pub(super) defs: u32,
    pub(super) is_written_in_parts: bool,
}

impl VirtualRegister<'_> {
    pub(super) fn set_class(&mut self, class: Name, span: Span) -> Result<()> {
        match self.class.replace(class) {
            Some(earlier) if earlier != class => {
                let label = self.label;
                fault(
                    span,
                    format_args!("`%{label}` has the class `{earlier}` elsewhere, not `{class}`"),
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn set_low_level_type(&mut self, ty: Attr, span: Span) -> Result<()> {
        match self.low_level_type.replace(ty) {
            Some(earlier) if earlier != ty => {
                fault(span, format_args!("`%{}` has another type elsewhere", self.label))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
pub(super) struct Registers<'a> {
    /// Those that the body names, in the order of their first mention.
    pub(super) all: Vec<VirtualRegister<'a>>,
    numbered: FxHashMap<u32, RegisterIndex>,
    named: FxHashMap<&'a [u8], RegisterIndex>,
    /// The classes that `registers:` gives.
    declared: FxHashMap<u32, Name>,
    types: FxHashMap<(Name, Option<Attr>), Type>,
}

impl<'a> Registers<'a> {
    pub(super) fn declared_in(document: &Document) -> Result<Self> {
        let mut registers = Self::default();
        let Some(table) =
            document.entry(name!("registers")).filter(|it| !property::is_null(it.value))
        else {
            return Ok(registers);
        };
        let entries = property::bare(table.value).items();
        if entries.is_empty() && property::text(table.value).is_some()
            || !property::bare(table.value).fields().is_empty()
        {
            return fault(table.span, "`registers` must be a list of `{ id: .., class: .. }`");
        }
        registers.declared.reserve(entries.len());
        registers.numbered.reserve(entries.len());
        let mut parser = Parser::new();
        for (&entry, &span) in entries.iter().zip(&table.items) {
            let (Some(number), Some(class)) =
                (property::register_number(entry), property::register_class(entry))
            else {
                return fault(span, "a register needs a number as its `id`, and a `class`");
            };
            // The printer also writes the class in the body, where only a word will do.
            let word = parser.try_parse(Rule::class, class.as_bytes(), 0);
            if word.is_none_or(|word| word.end() < class.as_bytes().len()) {
                return fault(span, format_args!("`{class}` cannot name a register class"));
            }
            if registers.declared.insert(number, class).is_some() {
                let first =
                    entries.iter().position(|&it| property::register_number(it) == Some(number));
                let earlier = table.items[first.unwrap_or(0)];
                return defined_twice(span, earlier, format_args!("`%{number}` is listed twice"));
            }
        }
        Ok(registers)
    }

    /// The register called `name`, if the body has it.
    pub(super) fn known(&self, name: &[u8]) -> Option<RegisterIndex> {
        small_number(name)
            .map_or_else(|| self.named.get(name), |it| self.numbered.get(&it))
            .copied()
    }

    /// The register that is spelled `text`, with its sigil.
    #[inline]
    pub(super) fn find(&mut self, text: &'a [u8], span: Span) -> Result<RegisterIndex> {
        let (name, new) = (&text[1..], self.all.len() as RegisterIndex);
        let (index, label) = match small_number(name) {
            Some(number) => (*self.numbered.entry(number).or_insert(new), Label::Number(number)),
            None if name[0].is_ascii_digit() => {
                return fault(span, "a register's number must fit 32 bits");
            }
            None => (*self.named.entry(name).or_insert(new), Label::Text(name)),
        };
        if index == new {
            let class = if let Label::Number(number) = label {
                self.declared.get(&number).copied()
            } else {
                None
            };
            self.all.push(VirtualRegister {
                label,
                class,
                low_level_type: None,
                defs: 0,
                is_written_in_parts: false,
            });
        }
        Ok(index)
    }

    /// None if nothing gives the register a class.
    pub(super) fn type_of(&mut self, index: RegisterIndex) -> Option<Type> {
        let register = &self.all[index as usize];
        let key = (register.class?, register.low_level_type);
        Some(*self.types.entry(key).or_insert_with(|| typed_register(key.0, key.1)))
    }
}
