//! Attributes of functions, calls, results and parameters, and calling conventions.

use phiral_sdk::{Attr, AttrKind, Field, name};

use super::{Printer, Role};
use crate::{Attribute, AttributeSet, keys};

impl Printer<'_> {
    /// Each attribute of `set`, after a space.
    #[inline]
    pub(super) fn attributes(&mut self, set: Attr) {
        self.remembered(Role::Attributes, set, |printer| {
            printer.spell_attributes(AttributeSet::of(Some(set)).items(), false)
        });
    }

    /// The attributes that `sets`, a `param_attrs`, holds for one parameter.
    #[inline]
    pub(super) fn param_attributes(&mut self, sets: &[Attr], index: usize) {
        if let Some(&set) = sets.get(index) {
            self.attributes(set);
        }
    }

    pub(super) fn spell_attributes(
        &mut self,
        set: impl Iterator<Item = Attribute>,
        in_group: bool,
    ) {
        for attribute in set {
            self.text(" ");
            match attribute {
                Attribute::Keyword(keyword, params) => {
                    self.word(keyword.into());
                    self.attribute_params(keyword.as_str(), params, in_group);
                }
                Attribute::String(key, value) => {
                    self.string(key.into());
                    if !value.as_bytes().is_empty() {
                        self.text("=");
                        self.string(value.into());
                    }
                }
                Attribute::Group(group) => self.symbol(group),
                Attribute::Foreign => self.is_odd = true,
            }
        }
    }

    fn attribute_params(&mut self, keyword: &str, params: &[Attr], in_group: bool) {
        let [open, close] = match keyword {
            _ if params.is_empty() => return,
            "align" | "alignstack" if in_group => ["=", ""],
            "align" => [" ", ""],
            _ => ["(", ")"],
        };
        self.text(open);
        let each = params.iter().copied();
        match keyword {
            "range" => {
                self.type_attr(params[0]);
                self.text(" ");
                self.list(each.skip(1), Self::integer);
            }
            "initializes" => self.list(each, |printer, range| {
                printer.text("(");
                printer.list(range.items().iter().copied(), Self::integer);
                printer.text(")");
            }),
            "allockind" => self.list(each, Self::string),
            "nofpclass" => self.joined(" ", each, Self::attribute_param),
            "allocsize" | "vscale_range" => self.joined(",", each, Self::unsigned),
            _ => self.list(each, Self::attribute_param),
        }
        self.text(close);
    }

    fn attribute_param(&mut self, param: Attr) {
        match param.kind() {
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Int(_) => self.unsigned(param),
            AttrKind::List(words) => self.joined(": ", words.iter().copied(), Self::word),
            _ => self.word(param),
        }
    }

    /// The convention and the result's attributes of a header or a call, each after a space.
    #[inline]
    pub(super) fn convention_and_result(&mut self, fields: &[Field]) {
        self.optional(fields, &keys::CC, [" ", ""], |printer, convention| {
            if convention.as_int().is_some() {
                printer.text("cc");
                return printer.unsigned(convention);
            }
            printer.word(convention);
            // LLVM spells these two with a space of their own.
            if [name!("avr_intrcc"), name!("avr_signalcc")].map(Attr::from).contains(&convention) {
                printer.text(" ");
            }
        });
        self.optional(fields, &keys::RESULT_ATTRS, ["", ""], Self::attributes);
    }
}
